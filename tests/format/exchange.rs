//! Other programs' formats: parsing, writing, and malformed input.

use cagesat::format::{self, Entries, Target};
use cagesat::puzzle::{Boxes, Labels};
use itertools::Itertools;
use serde_json::json;

use crate::examples::*;
use crate::variants;

#[test]
fn backtick_arrows_are_not_a_code_fence() {
    let arrows = format!("6<<{}345{}```", "0".repeat(65), "0".repeat(7));
    let cages = "6: r1c123\n3: r8c6 r9c7\n4: r8c7 r9c8\n5: r8c8 r9c9\n";
    assert_eq!(read(&arrows).clues(), read(cages).clues());
    variants::assert_variants_are_equivalent(&arrows);
    let (start, end) = arrows.split_at(78);
    for text in [format!("{start}\n{end}\n"), format!("```\n{arrows}```")] {
        assert_eq!(read(&text), read(&arrows));
    }
    assert!(format::read(&format!("```\n{start}\n```\n")).is_err());
}

#[test]
fn every_format_gives_the_same_puzzle_in_every_variant() {
    for (text, expected) in list_examples() {
        assert_eq!(read(&text).with_labels(Labels::default()), read(&expected), "{text}");
        variants::assert_variants_are_equivalent(&text);
    }
    assert_eq!(read(MINIFIED).labels.title.unwrap(), "It's \"t\"");
    assert_eq!(
        read(&format!("Monday's puzzle: <{LINK}>")).labels.title.unwrap(),
        "Monday's puzzle"
    );
}

#[test]
fn mutated_text_never_panics() {
    list_examples()
        .iter()
        .zip(0..)
        .for_each(|((text, _), seed)| variants::assert_mutants_are_safe(text, seed, 150));
}

#[test]
fn errors_name_unsupported_rules_and_malformed_parts() {
    let cases = [
        (format!("{ISS}.Thermo~R1C1~R1C2.Or"), "rules: Thermo, Or"),
        (ISS.replace("4x4", "4x4~0-3"), "digits other than 1 to 4"),
        (format!("{ISS}.Sum~0_=_1_-1~R1C1~R1C2"), "Sum with factors"),
        (format!("{ISS}.~R1C1_1_2"), "choice of digits"),
        (build_fpuzzles(json!({"antiking": true})), "antiking"),
        (build_fpuzzles(json!({"circle": [{}]})), "circle (a drawing"),
        (build_fpuzzles(build_grid(json!({"givenPencilMarks": [1, 2]}))), "givenPencilMarks"),
        (MINIFIED.replace("ca:", "l:[{wp:[[0,0],[1,1]]}],ca:"), "lines (a drawing"),
        (MINIFIED.replace("title:", "foglight:"), "foglight"),
        (LINK.replace("kakuro/", "kakuro/v:/"), "variant"),
        (LINK.replace("37", "3"), "truncated"),
        (LINK.replace("3/2", "3000/2"), "outside the limits"),
        ("2x2k#123".into(), "random seed"),
        (format!("<{}", "1".repeat(80)).replace("<1", "1^"), "r1c2 points off the grid"),
        (format!("1><{}", "1".repeat(78)), "loop"),
        ("3 3\n- ,4 ,6\n3, 0 0\n7, 0 0".into(), "line 2, column 3: r1c2 has no white cells"),
        ("4: r12c1\n5: r1c23".into(), "size: 9"),
        (r#"{"size":4,"grid":[[{},"#.into(), "unexpected end of input"),
        ("7;0,0;0,1".into(), "7: r1c1 r1c2"),
        ("https://sudokupad.app/abcdef".into(), "long link"),
        ("https://f-puzzles.com/?id=abcdef".into(), "?load="),
        (build_link("?load=", &"a".repeat(3 << 20)), "over 2 MiB"),
        (format!("{{ce:[[{}", "[".repeat(100_000)), "recursion limit"),
    ];
    for (text, cause) in cases {
        assert!(get_error(&text).contains(cause), "{}", get_error(&text));
    }
}

#[test]
fn a_collapsed_double_slash_is_repaired() {
    let links = (0..)
        .map(|n| build_link("?load=", &build_fpuzzles(json!({"title": format!("\u{ffff}{n}")}))));
    let link = links.take(500).find(|link| link.matches("//").count() == 1).unwrap();
    assert_eq!(read(&link.replace("//", "/")), read(&link));
}

#[test]
fn strings_on_consecutive_lines_are_a_batch() {
    let describe_entries = |text: String| {
        let entries = Entries::new("in", text.as_bytes(), None);
        let describe_entry = |entry: format::Entry| match entry.read() {
            Ok(puzzle) => puzzle.labels.title.unwrap_or("ok".into()),
            Err(error) => format!("line {}", error.position().unwrap().line),
        };
        entries.map(describe_entry).join(", ")
    };
    let json = format::to_json(&read(KILLER));
    assert_eq!(
        describe_entries(format!("{SOLO}\n{ISS}\n{ISS}\n\n{LINK}\n{json}")),
        "ok, ok, ok, ok, ok"
    );
    assert_eq!(
        describe_entries(format!("{SOLO}\nnonsense\n{LINK}7\n{SOLO}")),
        "ok, line 2, line 3, ok"
    );
    assert_eq!(describe_entries(format!("One\n{SOLO}\n# a remark\nTwo\n{LINK}\n")), "One, Two");
    assert_eq!(describe_entries(format!("{ISS}\n\n.Thermo~R1C1~R1C2")), "line 3");
    assert_eq!(describe_entries(format!("{SOLO}\n.Diagonal~1")), "line 2");
    assert_eq!(describe_entries(format!("```json\n{json}{json}, {json}\n```\n")), "ok, ok, ok");
    assert_eq!(describe_entries(format!("sep=,\ntitle: {LINK}\n{KILLER}")), LINK);
    assert_eq!(describe_entries(format!("{KILLER}%%\nTwo\n{KAKURO}%%\n")), "ok, Two");
}

#[test]
fn a_write_error_names_the_unsupported_part() {
    let cases = [
        (KAKURO.replacen('_', "1", 1), Target::Puzzlink, "the given at r2c2"),
        (KAKURO.into(), Target::Iss, "a Kakuro"),
        (KILLER.into(), Target::Sumocue, "a 4x4 grid"),
        (
            format!("{KILLER}repeats: e"),
            Target::Fpuzzles,
            "the cage at r2c3, in which digits may repeat",
        ),
        (".Cage~3~R1C1~R1C2.~R1C1_1".into(), Target::Sumocue, "the given at r1c1"),
    ];
    for (text, target, part) in cases {
        let error = format::write(&read(&text), target).unwrap_err().to_string();
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn iss_items_match_the_reference_parser() {
    let count_solutions =
        |text: &str| cagesat::count(&read(text), None, &Default::default()).unwrap().count;
    let cases = [
        (".NoBoxes  \n.Shape~4x4", 576u32),
        (".Shape~4x4\n# a comment\n\n.NoBoxes.SearchPriority~1~R1C1", 576),
        (".Shape~4x4\n\n1 . . .\n. . . .\n. . . .\n. . . .", 72),
        ("https://example.org/?mode=all&q=.Shape%7E4x4%0A.NoBoxes#top", 576),
    ];
    for (text, expected) in cases {
        assert_eq!(count_solutions(text), expected.into(), "{text}");
    }
    // The four `_` cells do not form a region.
    let puzzle = read(".Shape~4x4.NoBoxes.Jigsaw~_aaa_bbb_ccc_abc");
    let killer = puzzle.board().as_killer().unwrap();
    assert!(matches!(&killer.boxes, Boxes::Regions(regions) if regions.len() == 3));
    assert_rejected(".AntiKing.NoBoxes\n.Windoku\n.Shape~4x4", "AntiKing, Windoku");
    assert_rejected(".Shape~6x6\n\n1...............", "do not fit the 6x6 grid");
}

#[test]
fn link_metadata_is_accepted_and_unknown_keys_are_rejected() {
    let with_cage = |cage| build_fpuzzles(json!({"cage": [cage]}));
    let titled = read(&with_cage(json!({"cells": ["R1C1"], "value": "title: Hidden"})));
    assert_eq!(titled.labels.title.as_deref(), Some("Hidden"));
    assert_eq!(read(&MINIFIED.replace("ca:", "vd:[{d:5}],ca:")), read(MINIFIED));
    let cases = [
        (with_cage(json!({"cells": ["R1C1"], "value": "antiknight: true"})), "antiknight"),
        (with_cage(json!({"cells": ["R1C1"], "value": "rules: Kings differ."})), "Kings differ."),
        (with_cage(json!({"cells": ["R1C1", "R1C2"], "value": "3"})), "cage (a drawing"),
        (
            build_fpuzzles(json!({"killercage": [{"cells": ["R1C1"], "op": "*"}]})),
            "op (a key of a cage)",
        ),
        (
            build_fpuzzles(json!({"antiking": false})).replacen('{', "{\"antiking\":true,", 1),
            "duplicate key",
        ),
        (MINIFIED.replace("unique:t,", "unique:t,product:t,"), "product (a key of a cage)"),
        (MINIFIED.replace("unique:t,", "unique:t,style:'fpRowIndexer',"), "cosmetic cage"),
        (MINIFIED.replace("unique:t,", "outlineC:#0,"), "cosmetic cage"),
        (MINIFIED.replace("killer sudoku", "sudoku"), "without the key unique"),
        (MINIFIED.replace("ca:", "metadata:{norowcol:t},ca:"), "norowcol"),
    ];
    for (text, expected) in cases {
        assert_rejected(&text, expected);
    }
}

#[test]
fn pzprv3_validates_the_lines_after_its_grid() {
    let file = "pzprv3\nkakuro\n2\n3\n0 4 6 5\n3 . . -1,-1\n7 . . 0,0\n1[2,3,,] . .\n. . .\n";
    let with_comment = |comment: &str| {
        let info = json!({"metadata": {"comment": comment, "source": LINK}});
        format!("{file}info:{info:#}")
    };
    assert_eq!(read(&with_comment("For my friend")), read(KAKURO));
    assert_rejected(&with_comment("Digits may repeat in a run."), "may repeat");
    assert_rejected(&format!("{file}. . .\n"), "in:10:1");
    assert_rejected(&format!("v:/{}", file.replace('\n', "/")), "variant");
    assert_rejected(
        "https://puzz.link/p?v:/pzprv3/kakuro/2/2/0%204%206/3%20.%20./7%20.%20./",
        "variant",
    );
}

#[test]
fn unsupported_input_is_identified_and_never_echoed() {
    let binary = "\0\u{1}\u{2}\u{3}\n{\"a\":\u{4}SECRET\n".repeat(9);
    let cases = [
        (format!("GIF89a{binary}"), "an image (GIF)"),
        ("%PDF-1.7\n{SECRET\n".into(), "(PDF)"),
        (binary, "binary data"),
        ("<?xml version=\"1.0\"?>\n<cage sum=\"3\"/>".into(), "XML"),
        ("c a comment\np cnf 1 1\n1 0\n".into(), "DIMACS"),
        ("int cages[][3] = {\n3, 0, 0,\n4, 0, 1\n};".into(), "source code"),
        ("0,1,10\n2,3,4,22\n5,6,8\n7,16,10\n8,9,17,8\n10,3\n11,12,13,9\n".into(), "known format"),
        (r#"{"size":[5,5],"cells":[{"x":0,"wall":true}]}"#.into(), "known format"),
        ("https://sudokumaker.app/?puzzle=N4IgZg9g".into(), "SudokuMaker"),
    ];
    for (text, expected) in cases {
        let [entry] = Entries::new("in", text.as_bytes(), None).collect_array().expect(expected);
        let error = entry.read().unwrap_err();
        assert!(error.cause().contains(expected), "{error}");
        assert!(!format!("{error}{:?}", error.snippet()).contains("SECRET"), "{error}");
    }
}
