//! Compares every claim of `check` with brute force, on small puzzles.

mod common;

use std::collections::BTreeMap;

use cagesat::diagnose::{self, Conflict, Finding, Spare, simple_cause};
use cagesat::encode::Encoding;
use cagesat::format::{read, to_json};
use cagesat::model::{Digits, RuleSet};
use cagesat::{Backend, CancellationToken, Cell, Options, Puzzle, Verdict};
use common::command::{AMBIGUOUS, KAKURO as UNIQUE, UNSOLVABLE, cagesat};
use common::strategy;
use common::{brute, random};
use itertools::Itertools;
use proptest::prop_oneof;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::{Value, json};

/// Checks `property` on 500 small puzzles. It returns which of `N` situations a puzzle covers, and
/// each must occur more often than its entry in `min_counts`.
fn check_property<const N: usize>(min_counts: [usize; N], property: impl Fn(&Puzzle) -> [bool; N]) {
    let mut counts = [0; N];
    let puzzles = prop_oneof![
        strategy::killer(4..=4, 2),
        strategy::killer(4..=4, 3),
        strategy::kakuro(3, 4, 0.9),
        strategy::kakuro(4, 4, 0.65)
    ];
    strategy::run(500, puzzles, |puzzle| {
        for (count, is_covered) in counts.iter_mut().zip(property(puzzle)) {
            *count += usize::from(is_covered);
        }
    });
    assert!(counts.iter().zip(min_counts).all(|(&count, min)| count > min), "{counts:?}");
}

fn list_options() -> [Options; 2] {
    [RuleSet::Plain, RuleSet::Implied].map(|rules| Options {
        encoding: Encoding { rules, ..Encoding::default() },
        ..Options::default()
    })
}

fn get_expected_verdict(puzzle: &Puzzle) -> Verdict {
    match brute::find_solutions(puzzle, 1).map(|grids| grids.len()) {
        Some(0) => Verdict::None,
        Some(_) => Verdict::Unique,
        None => Verdict::Multiple,
    }
}

fn list_clues_with_sums(puzzle: &Puzzle) -> Vec<usize> {
    puzzle.clues().iter().positions(|clue| clue.sum.is_some()).collect()
}

fn replace_sum(puzzle: &Puzzle, index: usize, sum: Option<u32>) -> Puzzle {
    let mut changed = puzzle.clone();
    changed.set_sum(index, sum).unwrap();
    changed
}

fn remove_given(puzzle: &Puzzle, cell: Cell) -> Puzzle {
    let mut givens = puzzle.givens().clone();
    givens.remove(&cell);
    puzzle.clone().with_givens(givens).unwrap()
}

/// Changes up to two sums, and sometimes adds a random given. The result depends only on `puzzle`.
fn inject_errors(puzzle: &Puzzle) -> Puzzle {
    let sums = puzzle.clues().iter().filter_map(|clue| clue.sum);
    let rng = &mut random::rng(sums.fold(0, |seed: u64, sum| seed.rotate_left(5) ^ u64::from(sum)));
    let (mut puzzle, error_count) = (puzzle.clone(), rng.random_range(0..=2));
    for index in (0..puzzle.clues().len()).sample(rng, error_count) {
        let delta = rng.random_range(-2..=2);
        let sum = puzzle.clues()[index].sum.map(|sum| sum.saturating_add_signed(delta));
        puzzle.set_sum(index, sum).unwrap();
    }
    let mut givens = puzzle.givens().clone();
    if rng.random_bool(0.3) {
        givens.insert(*puzzle.cells().choose(rng).unwrap(), rng.random_range(1..=4));
    }
    puzzle.with_givens(givens).unwrap()
}

fn remove_every_third_sum(puzzle: &Puzzle) -> Puzzle {
    let indices = (0..puzzle.clues().len()).step_by(3);
    indices.fold(puzzle.clone(), |puzzle, index| replace_sum(&puzzle, index, None))
}

/// Returns whether `puzzle` has a repair, a given in its conflict, and a simple cause.
fn assert_conflict_is_minimal_and_repairs_are_complete(puzzle: &Puzzle) -> [bool; 3] {
    let (json, verdict) = (to_json(puzzle), get_expected_verdict(puzzle));
    let diagnoses = list_options().map(|options| diagnose::check(puzzle, &options).unwrap());
    assert!(diagnoses.iter().all(|diagnosis| diagnosis.answer.verdict == verdict), "{json}");
    if verdict != Verdict::None {
        assert_eq!(simple_cause(puzzle), None, "{json}");
        return [false; 3];
    }
    let max_digit = u32::from(puzzle.board().max_digit());
    let list_sums = |index: usize| 0..=max_digit * puzzle.clues()[index].cells.len() as u32;
    let expected_repairs = (0..puzzle.clues().len())
        .flat_map(|index| list_sums(index).map(move |sum| (index, sum)))
        .map(|(index, sum)| {
            (index, sum, get_expected_verdict(&replace_sum(puzzle, index, Some(sum))))
        })
        .filter(|repair| repair.2 != Verdict::None)
        .collect_vec();

    let mut has_given = false;
    for diagnosis in diagnoses {
        let Finding::Broken { conflict, repairs } = diagnosis.finding else { panic!("{json}") };
        assert!(conflict.minimal && repairs.complete, "{json}");
        let isolated = conflict.isolate(puzzle);
        assert_eq!(list_clues_with_sums(&isolated), conflict.clues, "{json}");
        assert!(isolated.givens().keys().eq(&conflict.givens), "{json}");
        assert_eq!(get_expected_verdict(&isolated), Verdict::None, "{json}");
        let without_sum = conflict.clues.iter().map(|&index| replace_sum(&isolated, index, None));
        let without_given = conflict.givens.iter().map(|&cell| remove_given(&isolated, cell));
        for subset in without_sum.chain(without_given) {
            assert_ne!(get_expected_verdict(&subset), Verdict::None, "{json}");
            assert_eq!(simple_cause(&subset), None, "{json}");
        }

        let actual = repairs.found.iter().map(|repair| (repair.clue, repair.sum, repair.verdict));
        let actual = actual.sorted_by_key(|repair| (repair.0, repair.1)).collect_vec();
        assert_eq!(actual, expected_repairs, "{json}");
        assert!(repairs.found.is_sorted_by_key(|repair| repair.verdict != Verdict::Unique));
        has_given |= !conflict.givens.is_empty();
    }
    [!expected_repairs.is_empty(), has_given, simple_cause(puzzle).is_some()]
}

/// Returns whether a pin has several givens. Skips a puzzle unless it has 2 to 500 solutions.
fn assert_open_cells_are_exact_and_pin_is_minimal(puzzle: &Puzzle) -> [bool; 1] {
    let Some(grids) = brute::find_solutions(puzzle, 500).filter(|grids| grids.len() > 1) else {
        return [false];
    };
    let list_digits = |cell| (cell, grids.iter().map(|grid| grid[cell]).collect::<Digits>());
    let open = puzzle.cells().into_iter().map(list_digits).filter(|(_, digits)| digits.len() > 1);
    let (json, expected_open) = (to_json(puzzle), BTreeMap::from_iter(open));
    let mut has_several_givens = false;
    for options in list_options() {
        let diagnosis = diagnose::check(puzzle, &options).unwrap();
        assert!(diagnosis.finding.is_complete(), "{json}");
        let Finding::Ambiguous(ambiguity) = diagnosis.finding else { panic!("{json}") };
        assert_eq!(ambiguity.open, expected_open, "{json}");

        let pin = ambiguity.pin.unwrap().givens;
        let list_solutions = |skipped: Option<&Cell>| {
            let kept = pin.iter().filter(|(cell, _)| Some(*cell) != skipped).collect_vec();
            let grids = grids.iter();
            grids
                .filter(|grid| kept.iter().all(|&(&cell, &digit)| grid[cell] == digit))
                .collect_vec()
        };
        assert_eq!(list_solutions(None), [&diagnosis.answer.solutions[0]], "{json}");
        assert!(pin.keys().all(|cell| list_solutions(Some(cell)).len() > 1), "{json}");
        has_several_givens |= pin.len() > 1;
    }
    [has_several_givens]
}

/// Returns whether `puzzle` is unique and has a redundant given, and a necessary sum.
fn assert_spare_rules_are_exact(puzzle: &Puzzle) -> [bool; 2] {
    let is_unique = |puzzle: &Puzzle| get_expected_verdict(puzzle) == Verdict::Unique;
    if !is_unique(puzzle) {
        return [false; 2];
    }
    let (clues, necessary): (Vec<_>, Vec<_>) = (list_clues_with_sums(puzzle).into_iter())
        .partition(|&index| is_unique(&replace_sum(puzzle, index, None)));
    let givens = puzzle.givens().keys().copied();
    let givens = givens.filter(|&cell| is_unique(&remove_given(puzzle, cell))).collect_vec();
    let coverage = [!givens.is_empty(), !necessary.is_empty()];
    let expected = Finding::Unique(Some(Spare { clues, givens, complete: true }));
    for options in list_options() {
        let actual = diagnose::check_spare(puzzle, &options).unwrap().finding;
        assert_eq!(actual, expected, "{}", to_json(puzzle));
    }
    coverage
}

#[test]
fn conflicts_are_minimal_and_repairs_are_complete() {
    check_property([50, 20, 50], |puzzle| {
        assert_conflict_is_minimal_and_repairs_are_complete(&inject_errors(puzzle))
    });
}

#[test]
fn open_cells_are_exact_and_pins_are_minimal() {
    check_property([50], |puzzle| {
        assert_open_cells_are_exact_and_pin_is_minimal(&remove_every_third_sum(puzzle))
    });
}

/// A sparse Kakuro usually has several components.
#[test]
fn open_cells_and_pins_of_components_are_merged() {
    let mut covered_count = 0;
    strategy::run(100, strategy::kakuro(5, 6, 0.5), |puzzle| {
        let puzzle = remove_every_third_sum(puzzle);
        covered_count += usize::from(assert_open_cells_are_exact_and_pin_is_minimal(&puzzle)[0]);
    });
    assert!(covered_count > 10, "{covered_count}");
}

#[test]
fn spare_rules_are_exactly_the_redundant_ones() {
    check_property([20, 20], assert_spare_rules_are_exact);
}

#[test]
fn isolate_ignores_entries_that_the_puzzle_lacks() {
    let puzzle = read(UNIQUE).unwrap();
    let givens = vec![Cell::new(1, 1), Cell::new(99, 99)];
    let conflict = Conflict { clues: vec![usize::MAX, 4, 1], givens, minimal: true };
    let isolated = conflict.isolate(&puzzle);
    assert_eq!((list_clues_with_sums(&isolated), isolated.givens().len()), (vec![1], 0));
}

/// A 4x4 Killer with cages as `sum:cells`, and givens as JSON.
fn build_killer(cages: &[&str], givens: Value) -> Puzzle {
    let parse_cage = |text: &&str| {
        let (sum, cells) = text.split_once(':').unwrap();
        json!({"sum": sum.parse::<u32>().unwrap(), "cells": cells.split(' ').collect_vec()})
    };
    let cages = cages.iter().map(parse_cage).collect_vec();
    read(&json!({"kind": "killer", "size": 4, "cages": cages, "givens": givens}).to_string())
        .unwrap()
}

#[test]
fn simple_causes_are_described() {
    let read_kakuro = |text| read(text).unwrap();
    let cases = [
        (
            read_kakuro(UNSOLVABLE),
            "the 19 across at r2c2 is impossible: two cells cannot make 19; the most is 17",
        ),
        (
            read_kakuro("\\ 17\\ 6\\\n\\3 _ _\n\\7 _ _\n"),
            "r2c2 must be 1 or 2 for the 3 across at r2c2, but 8 or 9 for the 17 down at r2c2",
        ),
        (
            read_kakuro("\\ 4\\ 6\\\n\\3 _ _\n\\8 _ _\n"),
            "the across sums add up to 11, but the down sums to 10",
        ),
        (
            build_killer(&["5:r1c1 r1c2", "4:r1c3 r1c4"], json!({})),
            "the cages of row 1 add up to 9, not 10",
        ),
        (
            build_killer(&["3:r1c1 r1c2", "4:r1c3 r1c4"], json!({})),
            "the 3 cage at r1c1 and the 4 cage at r1c3 both need the 1 of row 1",
        ),
        (
            build_killer(&[], json!({"r1c1": 2, "r4c1": 2})),
            "r1c1 and r4c1 are both given as 2, and both are in column 1",
        ),
        (
            build_killer(&["4:r1c1 r1c2"], json!({"r1c1": 2})),
            "the 4 cage at r1c1 cannot be made with the given 2 at r1c1",
        ),
        (
            build_killer(&["6:r1c1 r1c2", "9:r2c1 r2c2 r3c2"], json!({})),
            "the cages of box 1 leave 5 for r3c2, which one cell cannot make",
        ),
    ];
    for (puzzle, expected) in cases {
        assert_eq!(simple_cause(&puzzle).as_deref(), Some(expected));
    }
}

#[test]
fn an_unsatisfiable_layout_has_an_empty_conflict() {
    let oversized_cage = build_killer(&["11:r1c1 r1c2 r1c3 r1c4 r2c1"], json!({"r4c4": 1}));
    // Whichever digit r2c1 takes, no cell of row 1 can hold it.
    let blocked_row = build_killer(&["9:r1c3 r1c4 r2c1", "3:r4c1 r4c2"], json!({}));
    assert!(
        simple_cause(&oversized_cage).unwrap().contains("5 cells, but there are only 4 digits")
    );
    let oversized_run = read(&format!("{}\n\\45{}\n", "\\ ".repeat(11), " _".repeat(10))).unwrap();
    for puzzle in [oversized_cage, blocked_row, oversized_run] {
        let finding = diagnose::check(&puzzle, &Options::default()).unwrap().finding;
        let Finding::Broken { conflict, repairs } = finding else { panic!("{finding:?}") };
        assert_eq!(conflict, Conflict { clues: vec![], givens: vec![], minimal: true });
        assert!(repairs.found.is_empty() && repairs.complete);
    }
}

#[test]
fn a_cancelled_check_is_never_marked_complete() {
    let cancel = CancellationToken::default();
    cancel.cancel();
    let cancelled = Options { cancel: Some(cancel), ..Options::default() };
    let [unsatisfiable, ambiguous] = [UNSOLVABLE, AMBIGUOUS]
        .map(|text| diagnose::check(&read(text).unwrap(), &cancelled).unwrap());
    assert!(unsatisfiable.answer.timed_out && ambiguous.answer.timed_out);
    let Finding::Broken { conflict, repairs } = unsatisfiable.finding else { panic!() };
    assert!(conflict.clues.len() == 4 && !conflict.minimal && !repairs.complete);
    let Finding::Ambiguous(ambiguity) = ambiguous.finding else { panic!() };
    assert!(!ambiguity.exact && ambiguity.pin.is_none());

    let puzzle = replace_sum(&read(UNIQUE).unwrap(), 0, None);
    let unique = diagnose::check_spare(&puzzle, &cancelled).unwrap();
    assert!(matches!(unique.finding, Finding::Unique(Some(spare)) if !spare.complete));
}

#[test]
fn progress_is_reported_for_each_stage() {
    let cases = [
        (UNSOLVABLE, ["no solution; conflict", "no solution; repairs"]),
        (AMBIGUOUS, ["not unique; open", "not unique; pin"]),
        (&UNIQUE.replace("3 _", "3 1"), ["unique; spare", "1 left"]),
    ];
    for (text, stages) in cases {
        let log = std::cell::RefCell::new(String::new());
        let on_progress = |progress| *log.borrow_mut() += &format!("{progress}\n");
        diagnose::check_watched(&read(text).unwrap(), &Options::default(), true, &on_progress)
            .unwrap();
        assert!(stages.iter().all(|stage| log.borrow().contains(stage)), "{log:?}");
    }
}

#[test]
fn other_backends_are_rejected() {
    let options = Options { backend: Backend::Splr, ..Options::default() };
    let result = diagnose::check(&read(UNIQUE).unwrap(), &options);
    assert!(matches!(result, Err(cagesat::Error::UnsupportedBackend(_))));
}

fn run_check(args: &[&str]) -> (i32, String) {
    let run = cagesat(&[&["check"], args].concat());
    (run.exit_code, run.stdout)
}

#[test]
fn the_command_prints_each_finding_with_its_exit_code() {
    let run_json = |args: &[&str]| {
        let (code, out) = run_check(&[args, &["--json"]].concat());
        (code, serde_json::from_str::<Value>(&out).unwrap())
    };
    let (code, unsatisfiable) = run_json(&[UNSOLVABLE]);
    let clue = read(UNSOLVABLE).unwrap().clues().iter().position(|clue| clue.sum == Some(19));
    assert_eq!(
        (code, &unsatisfiable["verdict"], &unsatisfiable["solutions"]),
        (1, &json!("none"), &json!([]))
    );
    assert_eq!(unsatisfiable["conflict"], json!({"clues": [clue], "givens": [], "minimal": true}));
    assert_eq!(unsatisfiable["repairs"], json!([{"clue": clue, "sum": 3, "verdict": "unique"}]));

    let (code, ambiguous) = run_json(&[AMBIGUOUS]);
    assert_eq!((code, &ambiguous["open"]["r3c3"]), (1, &json!([1, 2])));
    assert_eq!(ambiguous["pin"], json!({"r2c2": ambiguous["solutions"][0][1][1]}));

    let (code, unique) = run_json(&[UNIQUE, "--spare"]);
    assert_eq!((code, &unique["spare"]["clues"]), (0, &json!([0, 1, 2, 3])));
    assert!(unique["stats"]["ms"].is_number());

    let (code, timed_out) = run_json(&[UNSOLVABLE, "--timeout", "0.000000001"]);
    assert_eq!((code, &timed_out["conflict"]["minimal"]), (3, &json!(false)));
    assert_eq!(timed_out["complete"], false);
}

#[test]
fn the_text_output_marks_the_conflict_and_names_the_repair() {
    let (_, text) = run_check(&[UNSOLVABLE]);
    assert!(text.contains("19*") && text.contains("change the 19 across at r2c2 to 3."), "{text}");
    let (_, text) = run_check(&[AMBIGUOUS]);
    assert!(text.contains("r3c3: 1 2") && text.contains("add one given:\n  r2c2="), "{text}");
    let (_, text) = run_check(&[UNSOLVABLE, "--timeout", "0.000000001"]);
    assert!(text.contains("Not minimal: time ran out"), "{text}");
}
