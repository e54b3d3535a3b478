//! Differential tests: `native` finds the same solutions as varisat on the plain rules.

mod common;

use std::cell::RefCell;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use cagesat::encode::{AtMostOne, Encoding};
use cagesat::model::RuleSet;
use cagesat::puzzle::{Board, Clue, Givens, Killer};
use cagesat::{Backend, Cell, Grid, Options, Puzzle};
use common::{list_solutions, random};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

/// Solution sets are compared up to this size. Beyond it, both solvers must report more.
const MAX_SOLUTIONS: u64 = 40;

/// The timeout of the long run for a search on the plain rules. A few unsatisfiable puzzles need a
/// counting argument over many clues, which takes clause learning millions of conflicts.
const PLAIN_TIMEOUT: Duration = Duration::from_secs(1);

/// The native solver propagates a cage with more combinations than this by `LargeCage`.
const MAX_TABLE_SIZE: usize = 528;

#[derive(Debug, Default)]
struct Coverage {
    conflicts: u64,
    /// Searches with a conflict whose whole solution set was compared: empty sets, and nonempty ones.
    complete_with_conflicts: [usize; 2],
    /// Puzzles with several solutions, all of which were compared.
    complete_with_several: usize,
    /// Puzzles on which varisat timed out, and was given the implied rules.
    varisat_timeouts: u64,
    /// Puzzles on which `native` timed out, and was compared only on the implied rules.
    native_timeouts: u64,
}

/// `timeout` applies to the searches on the plain rules.
fn compare_solvers(puzzle: &Puzzle, timeout: Option<Duration>, coverage: &mut Coverage) {
    let implied = Options::default();
    // The pairwise encoding of a 25x25 has 750,000 clauses.
    let is_large = puzzle.board().max_digit() > 9;
    let at_most_one = if is_large { AtMostOne::Product } else { AtMostOne::Pairwise };
    let encoding = Encoding { rules: RuleSet::Plain, at_most_one, ..Encoding::default() };
    let plain = Options { encoding, timeout, ..Options::default() };
    // `presolve` applies at the root the implied constraints that a search adds only in stages.
    let presolved = Options { presolve: true, ..Options::default() };
    let list_with_varisat = |options: &Options| {
        let options = Options { backend: Backend::Varisat, ..options.clone() };
        list_solutions(puzzle, Some(MAX_SOLUTIONS), &options)
    };
    let (mut expected_grids, mut expected) = list_with_varisat(&plain);
    if expected.timed_out {
        coverage.varisat_timeouts += 1;
        (expected_grids, expected) = list_with_varisat(&implied);
    }
    coverage.complete_with_several += usize::from(expected.complete && expected_grids.len() > 1);
    for options in [&plain, &implied, &presolved] {
        let context = || format!("{options:?}: {}", cagesat::format::to_json(puzzle));
        let (grids, listing) = list_solutions(puzzle, Some(MAX_SOLUTIONS), options);
        let count = cagesat::count(puzzle, Some(MAX_SOLUTIONS), options).unwrap();
        if options.timeout.is_some() && (listing.timed_out || count.timed_out) {
            coverage.native_timeouts += 1;
            continue;
        }
        assert_eq!(listing.complete, expected.complete, "{}", context());
        assert!(!expected.complete || grids == expected_grids, "{}", context());
        assert_eq!(count.count, expected.count, "{}", context());
        assert_eq!(count.complete, expected.complete, "{}", context());

        let conflicts = listing.stats.counters.conflicts.unwrap();
        coverage.conflicts += conflicts;
        coverage.complete_with_conflicts[grids.len().min(1)] +=
            usize::from(expected.complete && conflicts > 0);
    }
}

fn compare_seeds(
    seeds: Range<u64>,
    timeout: Option<Duration>,
    generate: impl Fn(u64) -> Puzzle,
) -> Coverage {
    let mut coverage = Coverage::default();
    seeds.for_each(|seed| compare_solvers(&generate(seed), timeout, &mut coverage));
    coverage
}

fn assert_coverage(coverage: &Coverage, min_conflicts: u64) {
    assert!(coverage.conflicts >= min_conflicts, "{coverage:?}");
    assert!(!coverage.complete_with_conflicts.contains(&0), "{coverage:?}");
}

/// Killers with a planted solution, in which all but the first `free_row_count` rows are givens.
/// The cages are disjoint sets of the free cells, with at most `cage_len` cells each.
fn generate_planted(
    board: Killer,
    free_row_count: usize,
    cage_len: usize,
    cage_counts: RangeInclusive<usize>,
) -> impl Strategy<Value = Puzzle> {
    let empty = Puzzle::new(Board::Killer(board.clone()), Vec::new(), Givens::new()).unwrap();
    // `solve_first` checks its grid with the verifier, so this does not rely on the solver.
    let base_grid = cagesat::solve_first(&empty, &Options::default()).unwrap().solutions.remove(0);
    let permutations = Just((1..=board.size as u8).collect_vec()).prop_shuffle();
    let free_cells = Just(board.cells().take(free_row_count * board.size).collect_vec());
    (permutations, free_cells.prop_shuffle(), cage_counts).prop_map(
        move |(digits, cells, cage_count)| {
            let mut grid = base_grid.clone();
            board.cells().for_each(|cell| grid[cell] = digits[usize::from(grid[cell]) - 1]);
            let cages =
                cells.chunks(cage_len).take(cage_count).map(|cells| build_cage(&grid, cells));
            let givens = board.cells().skip(cells.len()).map(|cell| (cell, grid[cell])).collect();
            let puzzle =
                Puzzle::new(Board::Killer(board.clone()), cages.collect(), givens).unwrap();
            puzzle.verify(&grid).unwrap();
            puzzle
        },
    )
}

/// The cage on those of `cells` that do not repeat a digit in `grid`.
fn build_cage(grid: &Grid, cells: &[Cell]) -> Clue {
    let cells = cells.iter().copied().unique_by(|&cell| grid[cell]).collect_vec();
    Clue::new(Some(cells.iter().map(|&cell| u32::from(grid[cell])).sum()), cells)
}

/// Compares the solvers on `case_count` of `puzzles`. It uses only those that satisfy `is_target`.
fn compare_planted(
    case_count: u32,
    puzzles: impl Strategy<Value = Puzzle>,
    is_target: impl Fn(&Puzzle) -> bool,
) {
    let coverage = RefCell::new(Coverage::default());
    // A fixed seed keeps the coverage assertions deterministic.
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let config =
        ProptestConfig { cases: case_count, failure_persistence: None, ..Default::default() };
    let puzzles = puzzles.prop_filter("the puzzle lacks the tested feature", is_target);
    let result = TestRunner::new_with_rng(config, rng).run(&puzzles, |puzzle| {
        compare_solvers(&puzzle, None, &mut coverage.borrow_mut());
        Ok(())
    });
    result.unwrap();
    let coverage = coverage.into_inner();
    assert!(coverage.complete_with_conflicts[1] > 0, "{coverage:?}");
    assert!(coverage.complete_with_several > 0, "{coverage:?}");
}

/// Whether some cage has more than `count` combinations.
fn has_more_combinations(puzzle: &Puzzle, count: usize) -> bool {
    puzzle.clues().iter().any(|cage| {
        let sets = (1..=u32::from(puzzle.board().max_digit())).combinations(cage.cells.len());
        sets.filter(|set| Some(set.iter().sum()) == cage.sum).nth(count).is_some()
    })
}

#[test]
fn solvers_agree_on_12x12_and_16x16_killers() {
    for size in [12, 16] {
        let puzzles = generate_planted(Killer::standard(size), 4, 5, size / 3..=size / 2);
        // The propagators process 16 combinations at a time.
        compare_planted(10, puzzles, |puzzle| has_more_combinations(puzzle, 16));
    }
}

#[test]
fn solvers_agree_on_large_cages_above_16x16() {
    for size in [20, 25] {
        let puzzles = generate_planted(Killer::standard(size), 3, 7, size / 5..=size * 3 / 10);
        compare_planted(6, puzzles, |puzzle| has_more_combinations(puzzle, MAX_TABLE_SIZE));
    }
}

#[test]
fn solvers_agree_on_diagonals_above_6x6() {
    let count_solutions =
        |puzzle: &Puzzle| cagesat::count(puzzle, Some(1000), &Options::default()).unwrap().count;
    let needs_diagonals = |puzzle: &Puzzle| {
        let board = Board::Killer(Killer::standard(puzzle.board().max_digit().into()));
        let relaxed = Puzzle::new(board, puzzle.clues().to_vec(), puzzle.givens().clone()).unwrap();
        count_solutions(&relaxed) > count_solutions(puzzle)
    };
    for (size, free_row_count) in [(8, 6), (9, 6), (12, 5)] {
        let board = Killer { diagonals: true, ..Killer::standard(size) };
        compare_planted(10, generate_planted(board, free_row_count, 4, 4..=8), needs_diagonals);
    }
}

#[test]
fn solvers_agree_on_6x6_killers() {
    assert_coverage(&compare_seeds(0..150, None, |seed| random::killer(seed, 6, 5)), 1000);
}

#[test]
fn solvers_agree_on_9x9_killers() {
    assert_coverage(&compare_seeds(0..40, None, |seed| random::killer(seed, 9, 4)), 2000);
}

#[test]
fn solvers_agree_on_7x8_kakuro() {
    assert_coverage(&compare_seeds(0..100, None, |seed| random::kakuro(seed, 7, 8, 0.8)), 500);
}

#[test]
fn solvers_agree_on_kakuro_with_a_missing_sum() {
    let generate = |seed| {
        let mut puzzle = random::kakuro(seed, 6, 6, 0.8);
        puzzle.set_sum(0, None).unwrap();
        puzzle
    };
    assert_coverage(&compare_seeds(0..100, None, generate), 200);
}

#[test]
fn an_infeasible_area_balance_is_refuted_without_conflicts() {
    let options = Options { timeout: Some(Duration::from_secs(60)), ..Options::default() };
    for seed in [25_883, 48_136, 96_197] {
        let (grids, count) = list_solutions(&random::kakuro(seed, 6, 7, 0.8), None, &options);
        assert!(grids.is_empty() && count.complete, "seed {seed}");
        assert_eq!(count.stats.counters.conflicts, Some(0), "seed {seed}");
    }
}

#[test]
#[ignore = "slow; CAGESAT_PUZZLES sets the puzzle count"]
fn solvers_agree_on_many_puzzles() {
    let count = std::env::var("CAGESAT_PUZZLES").map_or(3000, |count| count.parse().unwrap());
    let coverage = compare_seeds(1000..1000 + count, Some(PLAIN_TIMEOUT), |seed| match seed % 50 {
        0 => random::killer(seed, 9, 3),
        1 => random::killer(seed, 8, 3),
        2..30 => random::killer(seed, 6, 3 + seed as usize % 2),
        _ => random::kakuro(seed, 6, 7, 0.8),
    });
    assert_coverage(&coverage, count);
    assert!(coverage.varisat_timeouts.max(coverage.native_timeouts) <= count / 50, "{coverage:?}");
    println!("{count} puzzles: {coverage:?}");
}
