//! Commands finish with the correct answer when the system cannot supply the requested threads.

#![cfg(target_os = "linux")]

mod common;

use common::command::{BINARY, CommandOutput, KILLER, TestDirectory};
use itertools::iproduct;
use serde_json::json;

const EMPTY_9X9: &str = r#"{"kind":"killer","size":9,"cages":[]}"#;
const COUNT: [&str; 3] = ["count", "--limit=20000", EMPTY_9X9];
/// No thread with the default stack size can be spawned.
const FAIL_SPAWNS: &str = "export RUST_MIN_STACK=4611686018427387904";

/// Runs `cagesat ARGUMENTS --json --threads THREAD_COUNT` after the shell command `setup`.
fn run_limited(setup: &str, arguments: &[&str], thread_count: &str) -> CommandOutput {
    let script = format!("{setup}; exec \"$0\" \"$@\" --json --threads {thread_count}");
    TestDirectory::new().run("sh", &[&["-c", &script, BINARY], arguments].concat())
}

#[test]
fn count_continues_after_a_failed_spawn() {
    let run = run_limited(FAIL_SPAWNS, &COUNT, "100");
    assert_eq!((run.exit_code, &run.json()["count"], run.stderr.as_str()), (0, &json!(20000), ""));
}

#[test]
fn every_command_answers_under_a_memory_limit() {
    let cases: [(&[&str], &str); 7] = [
        (&COUNT, r#""count":20000"#),
        (&["solve", KILLER, KILLER, EMPTY_9X9], r#""verdict":"multiple""#),
        (&["check", KILLER], r#""verdict":"unique""#),
        (&["explain", KILLER], r#""grade":"easy""#),
        (&["certify", KILLER, "-o", "proof"], r#""verdict":"unique""#),
        (&["compare", KILLER, "--solver=varisat"], r#""verdict":"unique""#),
        (&["generate", "killer", "--size=6", "--count=100", "--seed=1"], "no. 100"),
    ];
    let limits = ["ulimit -v 150000", "ulimit -v 1000000", "ulimit -d 100000"];
    for ((arguments, expected), limit, thread_count) in iproduct!(cases, limits, ["100", "1024"]) {
        let run = run_limited(limit, arguments, thread_count);
        assert!(
            run.exit_code == 0 && run.stdout.contains(expected),
            "{limit}, {arguments:?}: {run:?}"
        );
        assert!(
            run.stderr.starts_with(&format!("warning: --threads {thread_count} is reduced to"))
        );
    }
}
