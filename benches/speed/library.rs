//! The library's entry points, each on every puzzle of a set.

use std::hint::black_box;
use std::io;

use cagesat::format::{self, Target};
use cagesat::render::Sheet;
use cagesat::{Backend, Options, Puzzle, diagnose, explain};
use divan::Bencher;

use crate::sets::{RECIPES, Recipe, SETS, Set};
use crate::{COUNT_LIMIT, Result, get_thread_count, get_timeout, measure};

fn get_options() -> Options {
    Options { threads: get_thread_count(), timeout: Some(get_timeout()), ..Options::default() }
}

/// Times `work` on each of `puzzles`. It returns whether it finished before the timeout.
fn measure_each(
    bencher: Bencher,
    puzzles: &[Puzzle],
    work: impl Fn(&Puzzle, &Options) -> Result<bool>,
) {
    let options = get_options();
    let run = |puzzle| if work(puzzle, &options)? { Ok(()) } else { Err("timeout".into()) };
    measure(bencher, puzzles.len(), || puzzles.iter().try_for_each(run));
}

fn measure_reading(bencher: Bencher, set: &Set, target: Target) {
    let texts: Vec<_> =
        set.puzzles().iter().flat_map(|puzzle| format::write(puzzle, target)).collect();
    measure(bencher, texts.len(), || {
        texts.iter().try_for_each(|text| Ok(black_box(cagesat::read(text)).map(drop)?))
    });
}

fn measure_writing(bencher: Bencher, set: &Set, target: Target) {
    measure_each(
        bencher,
        set.puzzles(),
        |puzzle, _| Ok(!format::write(puzzle, target)?.is_empty()),
    );
}

fn measure_solving(bencher: Bencher, puzzles: &[Puzzle], backend: &Backend) {
    measure_each(bencher, puzzles, |puzzle, options| {
        let options = Options { backend: backend.clone(), ..options.clone() };
        Ok(!cagesat::solve(puzzle, &options)?.timed_out)
    });
}

fn run_check(puzzle: &Puzzle, options: &Options) -> Result<bool> {
    Ok(diagnose::check(puzzle, options)?.finding.is_complete())
}

#[divan::bench(args = &*SETS)]
fn read_json(bencher: Bencher, set: &Set) {
    measure_reading(bencher, set, Target::Json);
}

#[divan::bench(args = &*SETS)]
fn read_text(bencher: Bencher, set: &Set) {
    measure_reading(bencher, set, Target::Text);
}

#[divan::bench(args = &*SETS)]
fn write_json(bencher: Bencher, set: &Set) {
    measure_writing(bencher, set, Target::Json);
}

#[divan::bench(args = &*SETS)]
fn write_text(bencher: Bencher, set: &Set) {
    measure_writing(bencher, set, Target::Text);
}

#[divan::bench(args = &*SETS)]
fn solve(bencher: Bencher, set: &Set) {
    measure_solving(bencher, set.puzzles(), &Backend::Native);
}

#[divan::bench(args = &*SETS)]
fn solve_with_varisat(bencher: Bencher, set: &Set) {
    measure_solving(bencher, set.get_sample(), &Backend::Varisat);
}

#[divan::bench(args = &*SETS)]
fn solve_with_splr(bencher: Bencher, set: &Set) {
    measure_solving(bencher, set.get_sample(), &Backend::Splr);
}

#[divan::bench(args = &*SETS)]
fn solve_first(bencher: Bencher, set: &Set) {
    measure_each(bencher, set.puzzles(), |puzzle, options| {
        Ok(!cagesat::solve_first(puzzle, options)?.timed_out)
    });
}

#[divan::bench(args = &*SETS)]
fn count_relaxed(bencher: Bencher, set: &Set) {
    measure_each(bencher, &set.build_relaxed(), |puzzle, options| {
        Ok(!cagesat::count(puzzle, Some(COUNT_LIMIT), options)?.timed_out)
    });
}

#[divan::bench(args = &*SETS)]
fn export(bencher: Bencher, set: &Set) {
    measure_each(bencher, set.puzzles(), |puzzle, options| {
        Ok(cagesat::export(puzzle, false, options, &mut io::sink()).map(|_| true)?)
    });
}

#[divan::bench(args = &*SETS)]
fn check_mistyped(bencher: Bencher, set: &Set) {
    measure_each(bencher, &set.build_mistyped(), run_check);
}

#[divan::bench(args = &*SETS)]
fn check_relaxed(bencher: Bencher, set: &Set) {
    measure_each(bencher, &set.build_relaxed(), run_check);
}

#[divan::bench(args = &*SETS)]
fn check_spare(bencher: Bencher, set: &Set) {
    measure_each(bencher, set.puzzles(), |puzzle, options| {
        Ok(diagnose::check_spare(puzzle, options)?.finding.is_complete())
    });
}

#[divan::bench(args = &*SETS)]
fn explain(bencher: Bencher, set: &Set) {
    measure_each(bencher, set.puzzles(), |puzzle, options| {
        let summary = explain::steps(puzzle, options, &mut |_| Ok(()))?;
        Ok(summary.rating.is_some() || summary.solution.is_none())
    });
}

#[divan::bench(args = &*SETS)]
fn render_svg(bencher: Bencher, set: &Set) {
    measure_each(bencher, set.puzzles(), |puzzle, _| Ok(!Sheet::new(puzzle).svg().is_empty()));
}

#[divan::bench(args = RECIPES)]
fn generate(bencher: Bencher, recipe: Recipe) {
    let (count, options) = (recipe.get_sample_size(), get_options());
    measure(bencher, count as usize, || recipe.generate(count, &options).map(drop));
}
