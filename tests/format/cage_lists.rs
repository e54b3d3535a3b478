//! Cages as number pairs or A1 cells, in text and in JSON.

use cagesat::puzzle::Clue;
use cagesat::{Cell, Puzzle};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::command::cagesat;
use crate::examples::*;

const SIX: &str = include_str!("../../puzzles/killer-6-medium.txt");
const NINE: &str = include_str!("../../puzzles/killer-9-medium.txt");
const TWELVE: &str = include_str!("../../puzzles/killer-12-hard.txt");

/// One line for each cage: `pattern` with its `SUM`, and its `CELLS` joined by `separator`.
fn write_lines(
    puzzle: &Puzzle,
    pattern: &str,
    separator: &str,
    format_cell: &dyn Fn(u16, u16) -> String,
) -> String {
    let write_line = |cage: &Clue| {
        let cells = cage.cells.iter().map(|cell| format_cell(cell.row, cell.col)).join(separator);
        pattern.replace("SUM", &cage.sum.unwrap().to_string()).replace("CELLS", &cells) + "\n"
    };
    puzzle.clues().iter().map(write_line).collect()
}

fn build_a1_formatter(letters: &'static str) -> impl Fn(u16, u16) -> String {
    move |row, col| format!("{}{}", &letters[row.into()..][..1], col + 1)
}

#[test]
fn every_notation_gives_the_same_puzzle() {
    for text in [KILLER, SIX, NINE, TWELVE] {
        let puzzle = strip_labels(read(text));
        let (size, cage_count) = (puzzle.board().shape().0, puzzle.clues().len());
        let mut texts = vec![
            write_lines(&puzzle, "SUM: CELLS", " ", &build_a1_formatter("ABCDEFGHIJKL")),
            write_lines(&puzzle, "CELLS = SUM", " + ", &build_a1_formatter("abcdefghjklm")),
        ];
        for base in [0, 1] {
            let notations = [
                ("SUM CELLS", " ", "R,C"),
                ("SUM;CELLS", ";", "R,C"),
                ("SUM=CELLS", "+", "(R, C)"),
                ("CELLS,SUM", ",", "R,C"),
                ("SUM CELLS", " ", "R C"),
                ("CELLS: SUM", " ", "[R,C]"),
            ];
            for (pattern, separator, cell) in notations {
                let format_cell = |row: u16, col: u16| {
                    cell.replace('R', &(row + base).to_string())
                        .replace('C', &(col + base).to_string())
                };
                let lines = write_lines(&puzzle, pattern, separator, &format_cell);
                texts.extend([
                    format!("{size} {cage_count}\n{lines}"),
                    format!("{cage_count}\n{lines}"),
                    lines,
                ]);
            }
            let to_pairs =
                |cage: &Clue| cage.cells.iter().map(|c| [c.row + base, c.col + base]).collect_vec();
            let objects: Value = puzzle
                .clues()
                .iter()
                .map(|c| json!({"sum": c.sum, "cells": to_pairs(c)}))
                .collect();
            let tuples: Value =
                puzzle.clues().iter().map(|c| json!([c.sum, to_pairs(c)])).collect();
            let board = vec![vec![0; size]; size];
            texts.extend([
                format!("{objects:#}"),
                format!("{tuples}"),
                json!({"board": board, "cages": objects}).to_string(),
            ]);
        }
        for text in texts {
            assert_eq!(read_entries(&text), [Ok(puzzle.clone())], "{text}");
        }
    }
}

#[test]
fn givens_come_from_a_board_or_a_line() {
    let expected = read("size: 4\n3: r1c1 r1c2\ngivens: r2c1=4");
    let board = json!([[0, 0, 0, 0], [4, 0, 0, 0], [null, ".", "", 0], [0, 0, 0, 0]]);
    for text in [
        json!({"cages": [[3, [[0, 0], [0, 1]]]], "board": board}).to_string(),
        json!({"cages": [{"sum": 3, "cells": ["A1", "A2"]}], "board": board}).to_string(),
        "size: 4\ngivens: B1=4\n3: A1 A2".into(),
        "size: 4\ngivens: .... 4... .... ....\n3: A1 A2".into(),
    ] {
        assert_eq!(read(&text), expected, "{text}");
    }
}

#[test]
fn a_size_alone_is_an_empty_grid() {
    assert_eq!(read("size: 9"), read(r#"{"kind":"killer","size":9,"cages":[]}"#));
    assert_eq!(cagesat(&["count", "--json", "size: 4"]).json()["count"], 288);
    assert_rejected("size: 9\nfour and five", "in:2:1");
}

#[test]
fn an_ambiguous_cage_list_is_rejected() {
    let cases = [
        ("size: 9\n3 1,1 1,2\n7 2,1 2,2".to_owned(), "from 0 or from 1"),
        ("size: 4\n3 1 1 1 2\n7 2 1 2 2".into(), "known format"),
        (format!("4 8\n{PAIRS}"), "7 cages"),
        ("size: 9\n3: r0c0 r0c1".into(), "count from 1"),
        (r#"{"cages":[[3,[[0,0],[0,1]]]],"diagonal":true}"#.into(), "`diagonal`"),
        (r#"[{"sum":3,"cells":[[0,0],[0,1]],"op":"*"}]"#.into(), "`op`"),
        (r#"[[3,[[0,0],"A2"]]]"#.into(), "one notation"),
        (r#"{"board":[[NaN]],"cages":[]}"#.into(), "in:1:12: expected value"),
    ];
    for (text, expected) in cases {
        assert_rejected(&text, expected);
    }
}

#[test]
fn a_puzzle_that_is_only_solvable_transposed_is_rejected() {
    let puzzle = read(SIX);
    let transposed = write_lines(&puzzle, "SUM CELLS", " ", &|row, col| format!("{col},{row}"));
    assert_rejected(&transposed, "transposed");
    // Stating the boxes removes the ambiguity.
    assert_eq!(
        cagesat(&["solve", "--json", &format!("box: 2x3\n{transposed}")]).json()["verdict"],
        "none"
    );
    let mistyped = write_lines(&puzzle, "SUM CELLS", " ", &|row, col| format!("{row},{col}"));
    assert_eq!(cagesat(&["solve", "--json", &format!("1{mistyped}")]).json()["verdict"], "none");
}

#[test]
fn a_cell_in_no_cage_or_in_two_is_named() {
    let lines =
        write_lines(&read(NINE), "SUM: CELLS", " ", &|row, col| Cell { row, col }.to_string());
    assert_rejected(
        &lines.replace(" r5c5", " r1c1"),
        "r1c1 is in two cages, and r5c5 is in no cage",
    );
    assert_rejected(&lines.replace(" r5c5", ""), "r5c5 is in no cage");
    assert_rejected(&lines.replace(" r5c5", " r5c5 r1c1"), "r1c1 is in two cages");
    assert_rejected(&PAIRS.replace("3,2", "3,1"), "r4c2 is in two cages, and r4c3 is in no cage");
    for command in ["solve", "check"] {
        let run = cagesat(&[command, &format!("size: 9\n{}", lines.replace(" r5c5", ""))]);
        assert!(run.exit_code == 1 && run.stdout.contains("r5c5 is in no cage"), "{run:?}");
    }
}
