//! Writing a random puzzle and parsing the text gives an equivalent puzzle.

use crate::common::strategy;
use cagesat::format::{self, Entries, Format, Target};
use cagesat::puzzle::{Board, Boxes, Clue, Givens, Kakuro, Killer, Labels};
use cagesat::{Cell, Puzzle};
use itertools::Itertools;
use proptest::prelude::{Strategy, prop, prop_oneof};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use strum::VariantArray;

use crate::common::random;
use crate::examples::read;

/// Cells in reading order, their sum, and whether digits may repeat.
type Constraint = (Vec<Cell>, Option<u32>, bool);

fn normalize_clues(clues: impl Iterator<Item = Clue>) -> Vec<Constraint> {
    let clues = clues.filter(|clue| clue.sum.is_some() || clue.cells.len() > 1);
    clues.map(|c| (c.cells.into_iter().sorted().collect(), c.sum, c.repeats)).sorted().collect()
}

fn iter_clues(puzzle: &Puzzle) -> impl Iterator<Item = Clue> {
    puzzle.clues().iter().cloned().chain(puzzle.list_unlisted_runs())
}

/// Everything that determines the solutions, sorted. A given counts as a cage of one cell.
fn list_constraints(puzzle: &Puzzle) -> Vec<Constraint> {
    let mut houses = puzzle.list_houses();
    // All regions but one imply the last.
    if let Some(killer @ Killer { boxes: Boxes::Regions(regions), .. }) = puzzle.board().as_killer()
        && regions.len() + 1 == killer.size
    {
        houses.push(killer.cells().filter(|cell| !regions.concat().contains(cell)).collect());
    }
    houses.iter_mut().for_each(|cells| cells.sort());
    let houses = houses.into_iter().unique().map(|cells| Clue::new(None, cells));
    let givens =
        puzzle.givens().iter().map(|(&cell, &digit)| Clue::new(Some(digit.into()), [cell]));
    let clues = iter_clues(puzzle).filter(|clue| clue.sum.is_some() || !clue.repeats);
    normalize_clues(clues.chain(givens).chain(houses))
}

/// Every writer that accepts `puzzle` preserves its constraints, and its labels if it has fields
/// for them.
fn assert_writers_preserve_constraints(puzzle: &Puzzle) {
    let labels = Labels { title: Some("=1+1, \"é\"; <&>".into()), ..Labels::default() };
    let puzzle = &puzzle.clone().with_labels(labels);
    for &target in Target::VARIANTS {
        let Ok(text) = format::write(puzzle, target) else { continue };
        let batch = [text.as_str(); 2].join(target.separator());
        let [_, entry] = Entries::new("in", batch.as_bytes(), None).collect_array().expect(&text);
        let parsed = entry.read().unwrap_or_else(|error| panic!("{error} in\n{text}"));
        assert_eq!(list_constraints(&parsed), list_constraints(puzzle), "{text}");
        assert_eq!(parsed.board().shape(), puzzle.board().shape(), "{text}");
        assert_eq!(parsed.cells(), puzzle.cells(), "{text}");
        if !matches!(target, Target::Sumocue | Target::Iss | Target::Puzzlink) {
            assert_eq!(parsed.labels, puzzle.labels, "{text}");
        }
        assert_eq!(Format::detect(&text).unwrap().read(&text).unwrap(), parsed);
    }
}

/// JSON is lossless, and plain text changes at most the order of clues and cells. `puzzle` must
/// have a cage or a given, no overlapping cages, and no Kakuro sum of 0.
fn assert_json_and_text_round_trip(puzzle: &Puzzle) {
    assert_eq!(&read(&format::to_json(puzzle)), puzzle);
    let text = format::to_text(puzzle).unwrap();
    let parsed = read(&text);
    assert_eq!(normalize_clues(iter_clues(&parsed)), normalize_clues(iter_clues(puzzle)), "{text}");
    assert_eq!((parsed.board(), parsed.cells()), (puzzle.board(), puzzle.cells()), "{text}");
    assert_eq!((parsed.givens(), &parsed.labels), (puzzle.givens(), &puzzle.labels), "{text}");
}

/// `puzzle` without the givens and cages that the more limited formats reject.
fn remove_rare_features(puzzle: &Puzzle) -> Puzzle {
    let mut seen = Vec::new();
    let clues = puzzle.clues().iter().filter(|clue| {
        let overlaps = clue.cells.iter().any(|cell| seen.contains(cell));
        seen.extend(clue.cells.iter().copied());
        puzzle.board().as_killer().is_none() || (clue.sum > Some(0) && !clue.repeats && !overlaps)
    });
    Puzzle::new(puzzle.board().clone(), clues.cloned().collect(), Givens::new()).unwrap()
}

/// A puzzle of any size with a given and a title, whose cages do not overlap.
fn generate_puzzle(rng: &mut ChaCha8Rng) -> Puzzle {
    let (board, groups) = if rng.random() {
        let mut killer = Killer::standard(rng.random_range(4..=25));
        let (size, mut cells) = (killer.size, killer.cells().collect_vec());
        killer.diagonals = rng.random();
        match rng.random_range(0..3) {
            0 => killer.boxes = Boxes::Regions(cells.chunks(size).map(Vec::from).collect()),
            1 => killer.boxes = Boxes::Regular { rows: size, cols: 1 },
            _ => {}
        }
        cells.shuffle(rng);
        (Board::Killer(killer), cells[2..].chunks(rng.random_range(1..6)).map(Vec::from).collect())
    } else {
        let (rows, cols) = (rng.random_range(2..9), rng.random_range(2..9));
        let mut runs = Vec::new();
        for row in 1..rows {
            let cells = (1..cols).map(|col| Cell::new(row, col)).collect_vec();
            let row_runs = cells.split(|cell| {
                usize::from(cell.row) * cols + usize::from(cell.col) > cols + 1
                    && rng.random_bool(0.3)
            });
            runs.extend(row_runs.filter(|run| !run.is_empty()).map(Vec::from));
        }
        (Board::Kakuro(Kakuro { rows, cols }), runs)
    };
    let givens = Givens::from([(groups[0][0], rng.random_range(1..=board.max_digit()))]);
    let clues = groups.into_iter().map(|cells| Clue {
        repeats: matches!(board, Board::Killer(_)) && rng.random_bool(0.1),
        ..Clue::new(rng.random_bool(0.8).then(|| rng.random_range(1..60)), cells)
    });
    let labels = Labels { title: Some("a=1 \\ \"{".into()), ..Labels::default() };
    Puzzle::new(board.clone(), clues.collect(), givens).unwrap().with_labels(labels)
}

#[test]
fn every_writer_preserves_the_constraints_or_returns_an_error() {
    let sizes = prop::sample::select(&[4, 5, 6, 12, 16][..]);
    let source = prop_oneof![
        1 => (2..22usize, 2..22usize).prop_flat_map(|(rows, cols)| strategy::kakuro(rows, cols, 0.8)),
        1 => sizes.prop_flat_map(|size| strategy::killer(size..=size, 3)),
        2 => strategy::killer(9..=9, 3),
    ];
    let mut puzzles = Vec::new();
    strategy::run(100, source, |puzzle| {
        for puzzle in [puzzle.clone(), remove_rare_features(puzzle)] {
            assert_writers_preserve_constraints(&puzzle);
            puzzles.push(puzzle);
        }
    });
    // The property must not be vacuous for any writer.
    for &target in Target::VARIANTS {
        let written_count = puzzles.iter().flat_map(|puzzle| format::write(puzzle, target)).count();
        assert!(written_count > 20, "{target}");
    }
}

#[test]
fn json_and_plain_text_round_trip() {
    let mut rng = random::rng(1);
    for _ in 0..300 {
        assert_json_and_text_round_trip(&generate_puzzle(&mut rng));
    }
}
