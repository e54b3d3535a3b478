//! proptest strategies for the puzzles of [`super::random`].
//!
//! Invariant: runs are seeded, and a failing puzzle shrinks by losing cages, sums and givens.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use cagesat::Puzzle;
use cagesat::puzzle::Clue;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

use super::random;

/// Killers whose cages have about `cage_size` cells.
pub fn killer(sizes: RangeInclusive<usize>, cage_size: usize) -> BoxedStrategy<Puzzle> {
    let puzzles =
        (any::<u64>(), sizes).prop_map(move |(seed, size)| random::killer(seed, size, cage_size));
    add_shrinking(puzzles)
}

/// Kakuro in which about `white_share` of the inner squares are white.
pub fn kakuro(rows: usize, cols: usize, white_share: f64) -> BoxedStrategy<Puzzle> {
    add_shrinking(any::<u64>().prop_map(move |seed| random::kakuro(seed, rows, cols, white_share)))
}

fn add_shrinking(puzzles: impl Strategy<Value = Puzzle> + 'static) -> BoxedStrategy<Puzzle> {
    let shrinkable = puzzles.no_shrink().prop_flat_map(|puzzle| {
        // Each flag starts as true, and shrinks to false.
        let flags = |count| prop::collection::vec(prop::bool::weighted(1.0), count);
        (flags(puzzle.clues().len()), flags(puzzle.givens().len()))
            .prop_map(move |(clues, givens)| select_rules(&puzzle, &clues, &givens))
    });
    shrinkable.boxed()
}

/// A run that is not selected loses only its sum, since it defines white cells.
fn select_rules(puzzle: &Puzzle, clue_flags: &[bool], given_flags: &[bool]) -> Puzzle {
    let is_kakuro = puzzle.board().as_killer().is_none();
    let clues = puzzle.clues().iter().zip(clue_flags).filter(|(_, flag)| **flag || is_kakuro);
    let clues = clues.map(|(clue, &flag)| Clue { sum: clue.sum.filter(|_| flag), ..clue.clone() });
    let givens = puzzle.givens().clone().into_iter().zip(given_flags);
    let givens = givens.filter_map(|(given, flag)| flag.then_some(given));
    Puzzle::new(puzzle.board().clone(), clues.collect(), givens.collect()).unwrap()
}

/// The smallest puzzle found on which `property` panics, if it does on one of `case_count`.
pub fn find_counterexample(
    case_count: u32,
    puzzles: impl Strategy<Value = Puzzle>,
    property: impl FnMut(&Puzzle),
) -> Option<(String, Puzzle)> {
    let config = Config {
        cases: case_count,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_shrink_iters: 2000,
        ..Config::default()
    };
    let property = RefCell::new(property);
    let result = TestRunner::new(config).run(&puzzles, |puzzle| {
        property.borrow_mut()(&puzzle);
        Ok(())
    });
    result.err().map(|error| match error {
        TestError::Fail(reason, puzzle) => (reason.to_string(), puzzle),
        TestError::Abort(reason) => panic!("{reason}"),
    })
}

/// Asserts `property` on `case_count` puzzles, and prints a counterexample as JSON.
pub fn run(case_count: u32, puzzles: impl Strategy<Value = Puzzle>, property: impl FnMut(&Puzzle)) {
    if let Some((reason, puzzle)) = find_counterexample(case_count, puzzles, property) {
        panic!("{reason}\nminimal failing puzzle: {}", cagesat::format::to_json(&puzzle));
    }
}
