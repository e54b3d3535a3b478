//! On small puzzles, every solver and encoding lists exactly the solutions that brute force finds.

mod common;

use std::collections::BTreeSet;

use cagesat::encode::{AtMostOne, Encoding, Sums};
use cagesat::model::RuleSet;
use cagesat::{Backend, Grid, Options, Puzzle, Verdict};
use common::{brute, list_solutions, strategy};
use itertools::{Itertools, iproduct};
use proptest::prop_oneof;
use strum::VariantArray;

/// Asserts `property` on small puzzles with their solutions. The cases must include every verdict.
fn for_each_case(case_count: u32, max_solutions: usize, property: impl Fn(&Puzzle, &[Grid])) {
    let puzzles = prop_oneof![
        2 => strategy::killer(4..=4, 3),
        1 => strategy::killer(5..=6, 2),
        1 => strategy::kakuro(4, 4, 0.85),
        1 => strategy::kakuro(5, 6, 0.55),
    ];
    let mut solution_counts = BTreeSet::new();
    strategy::run(case_count, puzzles, |puzzle| {
        if let Some(expected) = brute::find_solutions(puzzle, max_solutions) {
            solution_counts.insert(expected.len().min(2));
            property(puzzle, &expected);
        }
    });
    assert_eq!(solution_counts.len(), 3);
}

fn assert_matches_brute_force(puzzle: &Puzzle, expected: &[Grid], backend: &Backend) {
    for (&rules, presolve) in iproduct!(RuleSet::VARIANTS, [false, true]) {
        let encoding = Encoding { rules, ..Encoding::default() };
        let options =
            &Options { backend: backend.clone(), encoding, presolve, ..Options::default() };
        let (grids, count) = list_solutions(puzzle, None, options);
        assert_eq!((&grids[..], count.complete), (expected, true), "{options:?}");

        let count = cagesat::count(puzzle, None, options).unwrap();
        assert_eq!((count.count, count.complete), (expected.len().into(), true), "{options:?}");

        let (answer, grid_count) =
            (cagesat::solve(puzzle, options).unwrap(), expected.len().min(2));
        let verdict = [Verdict::None, Verdict::Unique, Verdict::Multiple][grid_count];
        let valid_grids = answer.solutions.iter().unique().filter(|grid| expected.contains(grid));
        assert_eq!((answer.verdict, valid_grids.count()), (verdict, grid_count), "{options:?}");
    }
}

#[test]
fn native_lists_every_solution() {
    for_each_case(1500, 300, |puzzle, grids| {
        assert_matches_brute_force(puzzle, grids, &Backend::Native)
    });
}

#[test]
fn varisat_lists_every_solution() {
    for_each_case(100, 30, |puzzle, grids| {
        assert_matches_brute_force(puzzle, grids, &Backend::Varisat)
    });
}

#[test]
fn splr_lists_every_solution() {
    for_each_case(40, 8, |puzzle, grids| assert_matches_brute_force(puzzle, grids, &Backend::Splr));
}

#[test]
fn every_pair_of_encodings_preserves_the_solutions() {
    assert_eq!(Sums::VARIANTS.len() * AtMostOne::VARIANTS.len(), 20);
    for_each_case(25, 30, |puzzle, expected| {
        for (&sums, &at_most_one) in iproduct!(Sums::VARIANTS, AtMostOne::VARIANTS) {
            let encoding = Encoding { sums, at_most_one, ..Encoding::default() };
            let options = Options { backend: Backend::Varisat, encoding, ..Options::default() };
            assert_eq!(list_solutions(puzzle, None, &options).0, expected, "{encoding:?}");
        }
    });
}

#[test]
fn count_is_complete_only_when_no_solution_remains() {
    for_each_case(200, 50, |puzzle, grids| {
        for limit in 1..5 {
            let expected = (grids.len().min(limit).into(), grids.len() <= limit);
            let (limit, options) = (Some(limit as u64), &Options::default());
            for count in [
                cagesat::count(puzzle, limit, options).unwrap(),
                list_solutions(puzzle, limit, options).1,
            ] {
                assert_eq!((count.count, count.complete), expected);
            }
        }
    });
}

#[test]
fn verifier_accepts_exactly_the_solutions() {
    for_each_case(200, 50, |puzzle, expected| {
        let digits = 0..=puzzle.board().max_digit() + 1;
        for (solution, cell, digit) in iproduct!(expected.first(), puzzle.cells(), digits) {
            let mut grid = solution.clone();
            grid[cell] = digit;
            assert_eq!(puzzle.verify(&grid).is_ok(), expected.contains(&grid), "{cell}={digit}");
        }
    });
}

#[test]
fn failing_puzzle_shrinks_to_its_cause() {
    let (_, puzzle) = strategy::find_counterexample(50, strategy::killer(9..=9, 3), |puzzle| {
        assert!(puzzle.clues().iter().all(|cage| !cage.repeats));
    })
    .unwrap();
    assert_eq!((puzzle.clues().len(), puzzle.givens().len()), (1, 0));
}
