//! The parsers' invariant: a line that states a given, a cage or a rule is never dropped.

use crate::common::strategy;
use cagesat::Puzzle;
use cagesat::format::{self, Target};
use itertools::Itertools;
use proptest::prop_oneof;
use rand::prelude::*;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::common::random;
use crate::examples::*;

/// None of these is already true of an example.
const STATEMENTS: &[&str] = &[
    "B2 and C3 sum to 7",
    "7 B2/C3",
    "B2 is 2",
    "2 in B2",
    "c2r2=2",
    "grid[1][1] = 2",
    "Top left is 2",
    "2xxx",
    "2 - - -",
    "regions:",
    "1x4 boxes",
    "Use digits 0-3",
    "With repeats",
    "Digits in a cage may\nrepeat.",
    "givens: r2c2=2",
    "Givens: 2...............",
    "r2c2=2",
    "R2C2 = 2",
    "r2c2: 2",
    "B2=2",
    "row 2, column 2 is 2",
    "2...............",
    ". 2 . .",
    "0,2,0,0",
    ".~R2C2_2",
    "7: r2c2 r3c3",
    "7: r2 c2, r3 c3",
    "r2c2 + r3c3 = 7",
    "7: B2 C3",
    "7 1,1 2,2",
    "7=(1,1)+(2,2)",
    "cage 7: (1,1) (2,2)",
    "z=7",
    "z: 7",
    ".Cage~7~R2C2~R3C3",
    "{\"sum\":7,\"cells\":[\"r2c2\",\"r3c3\"]},",
    "\\5 _ _ \\",
    "diagonals: yes",
    "box: 1x4",
    "repeats: a",
    "\"diagonals\": true,",
    "\"antiknight\": true,",
    "anti-king: yes",
    "rules: kings differ",
    "thermo: r2c2 r2c3",
    "sandwich: 0 5 2",
    ".AntiKnight",
    ".NoBoxes",
    ".Diagonal~1",
    ".Thermo~R2C2~R2C3",
    "v:",
    "Killer X",
    "Anti-Knight",
    "antiknight",
    "Non-consecutive",
    "Digits may repeat in cages.",
    "The diagonals hold each digit once",
    "All corners are odd",
];

/// Inserts each statement at each line break of `text`.
fn assert_no_insertion_is_dropped(text: &str, statements: &[&str]) {
    let read_unlabeled =
        |text: &str| read_entries(text).into_iter().map(|r| r.map(strip_labels)).collect_vec();
    let (original, lines) = (read_unlabeled(text), text.lines().collect_vec());
    assert!(original.iter().all(Result::is_ok), "{original:?} for\n{text}");
    for (index, statement) in (0..=lines.len()).cartesian_product(statements) {
        for gap in ["", "\n"] {
            let inserted = format!("{gap}{statement}{gap}");
            let changed = [&lines[..index], &[&inserted], &lines[index..]].concat().join("\n");
            let results = read_unlabeled(&changed);
            // In a batch, or as an object of its own, the line may be one more invalid entry.
            let is_batch =
                original.len() > 1 || text.starts_with("[\n") || statement.starts_with('{');
            let is_dropped =
                if is_batch { results == original } else { results.contains(&original[0]) };
            assert!(!is_dropped, "{statement:?} is dropped from\n{changed}");
        }
    }
}

#[test]
fn no_format_drops_an_inserted_line() {
    for (text, _) in list_examples() {
        assert_no_insertion_is_dropped(&text, STATEMENTS);
        assert_no_insertion_is_dropped(
            &format!("Sunday, no. 12\n```\n{}\n```", text.trim_end()),
            STATEMENTS,
        );
    }
}

#[test]
fn a_wrapped_string_drops_no_inserted_line() {
    let texts = list_examples().into_iter().map(|example| example.0);
    let strings = texts.filter(|text| !text.contains(['\n', '{']) && !text.starts_with("pzprv3"));
    let with_settings = build_link("https://sudokupad.app/fpuzzles", &build_fpuzzles(json!({})))
        + "?setting-nogrid=0";
    let mut rng = random::rng(0);
    for text in
        strings.chain([with_settings, format!("https://example.org/solver/?q={ISS}&mode=all")])
    {
        for width in [20, 72] {
            assert_no_insertion_is_dropped(
                &wrap_text(&text, width),
                &STATEMENTS.sample(&mut rng, 12).copied().collect_vec(),
            );
        }
    }
}

#[test]
fn json_drops_no_inserted_line() {
    let cages = json!([[3, [[0, 0], [0, 1]]], {"sum": 7, "cells": [[3, 2], [3, 3]]}]);
    let cage_list = json!({"cages": cages, "board": vec![[0; 4]; 4]}).to_string();
    let mut rng = random::rng(0);
    for text in [format::to_json(&read(KILLER)), format::to_json(&read(KAKURO)), cage_list] {
        assert_no_insertion_is_dropped(&text, STATEMENTS);
        let value: Value = serde_json::from_str(&text).unwrap();
        assert_no_insertion_is_dropped(
            &format!("{value:#}"),
            &STATEMENTS.sample(&mut rng, 12).copied().collect_vec(),
        );
        assert_no_insertion_is_dropped(&format!("[\n{text}\n]"), STATEMENTS);
    }
}

#[test]
fn a_batch_drops_no_inserted_line() {
    let json = format::to_json(&read(KILLER));
    for text in [
        format!("{SOLO}\n{LINK}\n{ISS}\n{ISS}"),
        format!("Monday\n{SOLO}\n\nTuesday\n{LINK}"),
        format!("{json}\n{json}"),
        format!("{KILLER}%%\n{ISS}\n%%\n{KAKURO}%%\n{json}"),
    ] {
        assert_no_insertion_is_dropped(&text, STATEMENTS);
    }
}

/// Inserts a sample of statements into `puzzle` as each writer formats it.
fn assert_written_text_drops_no_line(puzzle: &Puzzle) {
    // The puzzle may already have one of the other rules.
    let is_new_rule = |line: &&str| {
        let has_word = |word| line.to_lowercase().contains(word);
        !["diagonal", "repeat", "killer x", ".noboxes"].into_iter().any(has_word)
    };
    let statements = STATEMENTS.iter().copied().filter(is_new_rule).collect_vec();
    let puzzle = puzzle.clone().with_givens(Default::default()).unwrap();
    let mut rng = random::rng(format::to_json(&puzzle).len() as u64);
    for text in Target::VARIANTS.iter().flat_map(|&target| format::write(&puzzle, target)) {
        assert_no_insertion_is_dropped(
            &text,
            &statements.sample(&mut rng, 8).copied().collect_vec(),
        );
    }
}

#[test]
fn a_written_puzzle_drops_no_inserted_line() {
    let puzzles = prop_oneof![
        strategy::kakuro(5, 6, 0.8),
        strategy::killer(6..=6, 3),
        strategy::killer(9..=9, 3)
    ];
    strategy::run(12, puzzles, assert_written_text_drops_no_line);
}
