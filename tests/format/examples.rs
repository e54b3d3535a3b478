//! One small puzzle in every format, and functions that the other modules share.

use cagesat::format::{self, Entries, Target};
use cagesat::{Cell, Options, Puzzle};
use itertools::Itertools;
use serde_json::{Value, json};

pub const KILLER: &str = "abbc\nadec\nfdee\nffgg\na=4 b=5 c=6 d=5 e=8 f=9 g=3\n";
pub const KAKURO: &str = "\\ 4\\ 6\\ \\\n\\3 _ _ \\\n\\7 _ _ \\\n";
pub const ISS: &str = ".Shape~4x4.Cage~4~R1C1~R2C1.Cage~5~R1C2~R1C3.Cage~6~R1C4~R2C4.Cage~5~R2C2~R3C2\
                   .Cage~8~R2C3~R3C3~R3C4.Cage~9~R3C1~R4C1~R4C2.Cage~3~R4C3~R4C4";
pub const PAIRS: &str =
    "4 0,0 1,0\n5 0,1 0,2\n6 0,3 1,3\n5 1,1 2,1\n8 1,2 2,2 2,3\n9 2,0 3,0 3,1\n3 3,2 3,3\n";
pub const SOLO: &str = "2x2k:p,_a_____bbaa_aa__,4_5a6a5_8a9e3a";
pub const LINK: &str = "https://puzz.link/p?kakuro/3/2/l.l.4637";
pub const MINIFIED: &str = "{ce:[[,,,],[,,,],[,,,],[,,,]],re:[[[0,0],[0,1],[1,0],[1,1]],\
    [[0,2],[0,3],[1,2],[1,3]],[[2,0],[2,1],[3,0],[3,1]],[[2,2],[2,3],[3,2],[3,3]]],\
    ca:[{unique:t,ce:[[0,0],[1,0]],v:4},{ce:[[0,1],[0,2]],v:5},{ce:[[0,3],[1,3]],v:6},\
    {ce:[[1,1],[2,1]],v:5},{ce:[[1,2],[2,2],[2,3]],v:8},{ce:[[2,0],[3,0],[3,1]],v:9},\
    {ce:[[3,2],[3,3]],v:3},{v:'rules: Normal killer sudoku rules apply.'},{v:'title: It\\'s \"t\"'}]}";

pub fn read(text: &str) -> Puzzle {
    format::read(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

pub fn get_error(text: &str) -> String {
    cagesat::read(text).expect_err(text).to_string()
}

/// The f-puzzles JSON of `KILLER`, with these keys added or replaced.
pub fn build_fpuzzles(keys: Value) -> String {
    let link = format::write(&read(KILLER), Target::Fpuzzles).unwrap();
    let payload =
        lz_str::decompress_from_base64(link.trim().split_once("load=").unwrap().1).unwrap();
    let mut puzzle: Value = serde_json::from_str(&String::from_utf16(&payload).unwrap()).unwrap();
    puzzle.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    puzzle.to_string()
}

pub fn build_grid(square: Value) -> Value {
    json!({"grid": [[square, {}, {}, {}], [{}, {}, {}, {}], [{}, {}, {}, {}], [{}, {}, {}, {}]]})
}

pub fn build_link(prefix: &str, text: &str) -> String {
    format!("{prefix}{}", lz_str::compress_to_base64(text))
}

/// Texts in each format, and the same puzzle as native JSON or plain text.
pub fn list_examples() -> Vec<(String, String)> {
    // A 9x9 whose rows are each split into three cages of three.
    let get_sum = |cage: usize| [6, 15, 24][(cage + cage / 3) % 3];
    let encode_cells = |encode_cell: &dyn Fn(usize, usize) -> String| {
        (0..81).map(|i| encode_cell(i / 3, i % 3)).join("")
    };
    let build_cage = |c: usize| json!({"sum": get_sum(c), "cells": (0..3).map(|i| Cell::new(c / 3, c % 3 * 3 + i)).collect_vec()});
    let standard_json =
        json!({"kind": "killer", "size": 9, "cages": (0..27).map(build_cage).collect_vec()})
            .to_string();
    let get_color = |cage: usize| cage % 2 + 1;
    let get_shown_sum = |cage, offset| if offset == 0 { get_sum(cage) } else { 0 };
    let to_base32 = |digit: usize| char::from_digit(digit as u32, 32).unwrap();
    let standard_texts = [
        format!("3x3::k:{}", encode_cells(&|cage, _| format!("{}:", get_sum(cage) * 256 + cage))),
        format!(
            "SumoCueV1{}",
            encode_cells(&|c, offset| if offset == 0 {
                format!("={}", get_sum(c))
            } else {
                format!("+{}", 3 * c)
            })
        ),
        encode_cells(&|cage, offset| {
            if offset == 0 { ["6", "F", "O"][get_sum(cage) / 9] } else { "<" }.into()
        }),
        format!(
            "https://www.sudokuwiki.org/killersudoku.aspx?bd={},{}",
            encode_cells(&|cage, _| get_color(cage).to_string()),
            encode_cells(&|cage, offset| format!("{:02}", get_shown_sum(cage, offset)))
        ),
        format!(
            "bd={}",
            encode_cells(&|c, offset| [
                get_shown_sum(c, offset) / 4,
                get_shown_sum(c, offset) % 4 * 8 + get_color(c)
            ]
            .map(to_base32)
            .iter()
            .collect())
        ),
    ];
    let killers = [
        ISS.into(),
        format!("https://example.org/solver/?q={}", ISS.replace('~', "%7E")),
        SOLO.into(),
        build_fpuzzles(json!({"antiknight": false, "arrow": []})),
        build_link("https://f-puzzles.com/?load=", &build_fpuzzles(build_grid(json!({"value": 3})))).replace('+', " "),
        build_link("https://sudokupad.app/fpuzzles", &build_fpuzzles(json!({}))).replace('+', "%2B"),
        build_link("https://sudokupad.app/scl", MINIFIED),
        MINIFIED.into(),
        "4 4\n4 5 - 6\n- 5 8 -\n9 - - -\n- - 3 -\n1 2 2 3\n1 4 5 3\n6 4 5 5\n6 6 7 7\n".into(),
        "4: r12c1\nr1c2 + r1c3 = 5\n6 R1C4 R2C4\n5(2): r23c2\n8: r2c3, r3c34\n9: r3c1 r4c12\n3: r4c34\n".into(),
        PAIRS.into(),
        "4: A1 B1\n5: A2 A3\n6: A4 B4\n5: B2 C2\n8: B3 C3 C4\n9: C1 D1 D2\n3: D3 D4\n".into(),
        ISS.replace(".Cage", "\n.Cage"),
    ];
    let kakuros = [
        LINK,
        "pzprv3\nkakuro\n2\n3\n0 4 6 -1\n3 . . -1,-1\n7 . . 0,0\n9 9 .\n. . .\n",
        "pzprv3/kakuro/2/3/0 4 6 0 /3 . . 0,0 /7 . . 0,0 /",
        "3 4\n- 4, 6, -\n,3 0 0 -\n,7 0 0 -\n",
    ];
    let standard_texts = standard_texts.into_iter().map(|text| (text, standard_json.clone()));
    let killers = killers.into_iter().map(|text| (text, KILLER.to_owned()));
    standard_texts
        .chain(killers)
        .chain(kakuros.map(|text| (text.to_owned(), KAKURO.to_owned())))
        .collect()
}

/// Each entry's puzzle or error message, with ambiguities resolved.
pub fn read_entries(text: &str) -> Vec<Result<Puzzle, String>> {
    let entries = Entries::new("in", text.as_bytes(), None);
    let results = entries.map(|entry| entry.read_with_prose()?.settle(&Options::default()));
    results.map(|result| result.map_err(|error| error.to_string())).collect()
}

#[track_caller]
pub fn assert_rejected(text: &str, expected: &str) {
    let results = read_entries(text);
    let has_cause =
        |result: &Result<_, String>| result.as_ref().is_err_and(|e| e.contains(expected));
    assert!(results.iter().all(has_cause), "expected {expected:?}, got {results:?} for\n{text}");
}

/// The puzzle with no labels.
pub fn strip_labels(puzzle: Puzzle) -> Puzzle {
    puzzle.with_labels(Default::default())
}

/// Inserts a line break after every `width` bytes.
pub fn wrap_text(text: &str, width: usize) -> String {
    text.as_bytes().chunks(width).map(String::from_utf8_lossy).join("\n")
}
