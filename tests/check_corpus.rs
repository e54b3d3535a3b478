//! Runs `check` on published puzzles, some with injected errors.

mod common;

use cagesat::diagnose::{self, Conflict, Finding, Repair, Repairs};
use cagesat::model::Digits;
use cagesat::{Cell, Options, Puzzle, Verdict};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

fn get_verdict(puzzle: &Puzzle) -> Verdict {
    cagesat::solve(puzzle, &Options::default()).unwrap().verdict
}

fn read_unique_daily_puzzles() -> Vec<Puzzle> {
    let read_set = |set| std::fs::read_to_string(common::get_shared_path(set)).unwrap();
    let text = read_set("corpus/killer-daily.jsonl") + &read_set("corpus/kakuro-daily.jsonl");
    let mut puzzles: Vec<_> =
        text.lines().map(|line| cagesat::format::read(line).unwrap()).collect();
    puzzles.retain(|puzzle| get_verdict(puzzle) == Verdict::Unique);
    assert!(puzzles.len() > 800);
    puzzles
}

/// Changes `error_count` sums so that `puzzle` has no solution, and returns their indices too.
fn inject_errors(
    puzzle: &Puzzle,
    error_count: usize,
    rng: &mut impl RngExt,
) -> (Puzzle, Vec<usize>) {
    loop {
        let indices = (0..puzzle.clues().len()).filter(|&clue| puzzle.clues()[clue].sum.is_some());
        let (clues, mut unsatisfiable) = (indices.sample(rng, error_count), puzzle.clone());
        for &clue in &clues {
            let delta = *[-10, -3, -2, -1, -1, 1, 1, 2, 3, 10].choose(rng).unwrap();
            unsatisfiable
                .set_sum(clue, puzzle.clues()[clue].sum.map(|sum| sum.saturating_add_signed(delta)))
                .unwrap();
        }
        if get_verdict(&unsatisfiable) == Verdict::None {
            return (unsatisfiable, clues);
        }
    }
}

fn diagnose_conflict(unsatisfiable: &Puzzle) -> (Conflict, Repairs) {
    let finding = diagnose::check(unsatisfiable, &Options::default()).unwrap().finding;
    assert!(finding.is_complete());
    let Finding::Broken { conflict, repairs } = finding else {
        panic!("{:?}", unsatisfiable.labels)
    };
    (conflict, repairs)
}

#[test]
#[ignore = "needs the corpus"]
fn the_original_sum_is_among_the_repairs() {
    let rng = &mut common::random::rng(1);
    for puzzle in read_unique_daily_puzzles() {
        let (unsatisfiable, changed_clues) = inject_errors(&puzzle, 1, rng);
        let (clue, (conflict, repairs)) = (changed_clues[0], diagnose_conflict(&unsatisfiable));
        let sum = puzzle.clues()[clue].sum.unwrap();
        let original = Repair { clue, sum, verdict: Verdict::Unique };
        assert!(repairs.found.contains(&original), "{:?}", puzzle.labels);
        assert!(repairs.found.iter().all(|repair| conflict.clues.contains(&repair.clue)));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn two_errors_still_give_a_minimal_conflict() {
    let rng = &mut common::random::rng(2);
    for puzzle in read_unique_daily_puzzles() {
        let (unsatisfiable, changed_clues) = inject_errors(&puzzle, 2, rng);
        let (conflict, _) = diagnose_conflict(&unsatisfiable);
        assert!(
            changed_clues.iter().any(|clue| conflict.clues.contains(clue)),
            "{:?}",
            puzzle.labels
        );
        let isolated = conflict.isolate(&unsatisfiable);
        assert_eq!(get_verdict(&isolated), Verdict::None, "{:?}", puzzle.labels);
        for &clue in &conflict.clues {
            let mut subset = isolated.clone();
            subset.set_sum(clue, None).unwrap();
            let answer = cagesat::solve_first(&subset, &Options::default()).unwrap();
            assert_eq!(answer.verdict, Verdict::Solved, "{:?}", puzzle.labels);
        }
    }
}

/// These puzzles exceed the initial conflict limit, which small ones never do.
#[test]
#[ignore = "needs the corpus"]
fn open_digits_and_pins_of_large_killers_match_the_list_of_solutions() {
    let text = std::fs::read_to_string(common::get_shared_path("corpus/killer-16.jsonl")).unwrap();
    let mut checked_count = 0;
    for line in text.lines().filter(|line| line.contains("savilerow")) {
        let puzzle = cagesat::format::read(line).unwrap();
        let diagnosis = diagnose::check(&puzzle, &Options::default()).unwrap();
        let Finding::Ambiguous(ambiguity) = &diagnosis.finding else { continue };
        let (grids, count) = common::list_solutions(&puzzle, None, &Options::default());
        assert!(count.complete && diagnosis.finding.is_complete());
        let list_digits = |cell| (cell, grids.iter().map(|grid| grid[cell]).collect::<Digits>());
        let open =
            puzzle.cells().into_iter().map(list_digits).filter(|(_, digits)| digits.len() > 1);
        assert_eq!(ambiguity.open, open.collect(), "{:?}", puzzle.labels);

        let pin = &ambiguity.pin.as_ref().unwrap().givens;
        let count_solutions = |skipped: Option<&Cell>| {
            let kept = pin.iter().filter(|(cell, _)| Some(*cell) != skipped);
            grids
                .iter()
                .filter(|grid| kept.clone().all(|(&cell, &digit)| grid[cell] == digit))
                .count()
        };
        assert!(
            count_solutions(None) == 1 && pin.keys().all(|cell| count_solutions(Some(cell)) > 1),
            "{line}"
        );
        checked_count += 1;
    }
    assert!(checked_count > 30);
}
