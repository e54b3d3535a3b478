//! divan benchmarks of the library's entry points and of every command, on sets of puzzles.
//!
//! Invariant: a time is reported only for work that finished without an error or a timeout.

mod commands;
mod library;
mod sets;
mod variants;

use std::env;
use std::str::FromStr;
use std::time::Duration;

use divan::{Bencher, Divan};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Counting stops at this many solutions.
const COUNT_LIMIT: u64 = 1000;

fn main() {
    let divan = Divan::default().sample_size(1).max_time(Duration::from_millis(500));
    divan.config_with_args().main();
}

/// The value of the environment variable `name`, or `default`.
fn get_setting<T: FromStr>(name: &str, default: T) -> T {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name}={text} is invalid"));
    env::var(name).map_or(default, parse)
}

fn get_thread_count() -> usize {
    get_setting("CAGESAT_THREADS", 1)
}

fn get_timeout() -> Duration {
    Duration::from_secs(get_setting("CAGESAT_TIMEOUT", 5))
}

/// Times `work` on `puzzle_count` puzzles, unless a first, untimed run fails.
fn measure(bencher: Bencher, puzzle_count: usize, work: impl Fn() -> Result) {
    match work() {
        Ok(()) => bencher.counter(puzzle_count).bench_local(|| work().expect("a timed run failed")),
        Err(error) => print!("{error}"),
    }
}
