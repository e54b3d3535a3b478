//! The native JSON format and the plain-text formats.

use cagesat::format::{self, Entries, Format, ReadError, Target, WriteError};
use cagesat::{Cell, puzzle::Labels};
use itertools::Itertools;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::examples::{KAKURO, read};
use crate::invariants::assert_invariants_for_format;

const KILLER: &str = "a b b c\na d e c\nf d e e\nf f g g\na=4 b=5 c=6 d=5 e=8 f=9 g=3\n";
const ENTRY: &str =
    r#"{"kind":"killer","id":"ok","size":4,"cages":[{"sum":3,"cells":["r1c1","r1c2"]}]}"#;

/// Each entry's id, or the line of its error.
fn list_ids(bytes: &[u8]) -> Vec<String> {
    let describe_line =
        |error: ReadError| format!("line {}", error.position().map_or(0, |p| p.line));
    let entries = Entries::new("in", bytes, None);
    entries.map(|entry| entry.read().map_or_else(describe_line, |p| p.labels.id.unwrap())).collect()
}

#[test]
fn plain_text_converts_to_the_expected_json() {
    assert_eq!(
        format::to_json(&read("title: T\n\\ 4\\ \\\n\\3 1 _\n\\ _ _")),
        r#"{"kind":"kakuro","title":"T","rows":3,"cols":3,"runs":[{"sum":3,"cells":["r2c2","r2c3"]},{"sum":4,"cells":["r2c2","r3c2"]},{"cells":["r2c3","r3c3"]},{"cells":["r3c2","r3c3"]}],"givens":{"r2c2":1}}"#
    );
    assert_eq!(
        format::to_json(&read(".2.. aa..\n.... ....\n.... ...b\n.... ...b\na=3 b=? r4c1=4")),
        r#"{"kind":"killer","size":4,"box":[2,2],"cages":[{"sum":3,"cells":["r1c1","r1c2"]},{"cells":["r3c4","r4c4"]}],"givens":{"r1c2":2,"r4c1":4}}"#
    );
}

#[test]
fn every_dialect_gives_the_same_puzzle() {
    let killers = [
        "abbc\nadec\nfdee\nffgg\na = 4, b = 5, c = 6\nd: 5; e: 8; f: 9; g: 3",
        "a b | b c  a=4 b=5\na d | e c  c=6 d=5\n----+----\nf d | e e  e=8 f=9\nf f | g g  g=3",
        ".... abbc\n.... adec\n.... fdee\n.... ffgg\nsums: a=4 b=5 c=6 d=5 e=8 f=9 g=3",
    ];
    let kakuros = [
        "- 4\\ 6\\ -\n\\3 . . -\n\\7 . . -",
        "| x | 4\\ | 6\\ | x |\n| \\ 3 | - | - | x |\n| \\7 | - | - | X |",
        "# a comment\n# 4\\ 6\\ #\n\\3 . . #\n\\7 . . #",
        "\\,4\\,6\\,\\\n\\3,,,\\\n,,,\n\\7,,,\\",
        "\\\t4\\\t6\\\t\\\n\\3\t\t\t\\\n\\7\t\t\t\\",
        "/ 4/ 6/ /\n/3 x x /\n/7 x x /",
        "\\\\ 4\\\\ 6\\\\ #\n\\\\3 . . #\n\\\\7 . . #",
        "3 4\n\"\\\",\"4\\\",\"6\\\",\"\\\"\n\"\\3\",\"\",,\\\n\\7,,,\\",
        ";4\\0;6\\-;\n\\3;_;_;\\\n\\7;_;_;",
    ];
    for (expected, others) in [(KILLER, &killers[..]), (KAKURO, &kakuros[..])] {
        let variants = [
            format!("\u{feff}{}", expected.replace('\n', "\r\n\r\n")),
            format!("Puzzle 12: for Monday\n{expected}"),
            format!("```text\n{expected}```"),
            expected.replace(' ', ","),
            expected.replace(' ', "\t"),
        ];
        for text in others.iter().copied().chain(variants.iter().map(String::as_str)) {
            assert_eq!(read(text).with_labels(Labels::default()), read(expected), "{text}");
        }
    }
}

#[test]
fn errors_have_a_cause_and_a_position() {
    let cases = [
        (ENTRY.replace("r1c2", "r1c5"), (1, 72), "r1c5 is off the 4x4 grid"),
        (ENTRY.replace("r1c2", "r1c1"), (1, 72), "r1c1 is listed twice"),
        (ENTRY.replace("\"size\"", "\"thermo\""), (1, 35), "unknown key `thermo`"),
        (ENTRY.replace("3,", "3,\"sum\":4,"), (1, 59), "duplicate key `sum`"),
        (ENTRY.replace("4,", "4,\"rows\":4,"), (1, 44), "only a Kakuro"),
        (ENTRY.replace("4,", "26,"), (1, 1), "outside the limits"),
        (KILLER.replace("g=3", "g=3 a=5"), (5, 29), "cage a has two sums"),
        (KILLER.replace("g=3", ""), (4, 5), "cage g has no sum"),
        (KILLER.replace("g=3", "g=3 h=1"), (5, 29), "no cage h"),
        (KILLER.replace("a d e c", "a d e"), (2, 1), "this row has 3 cells"),
        (format!("a b b c\n{KILLER}"), (1, 1), "5 rows of 4 cells"),
        (format!("{KILLER}rules: anti-knight"), (6, 8), "\"anti-knight\""),
        (format!("anti-king: yes\n{KILLER}"), (1, 1), "\"anti-king: yes\" looks like"),
        (KAKURO.replace("\\7 _ _", "\\7 _"), (3, 1), "this row has 3 cells"),
        (KAKURO.replace("\\7 _", "\\7 o"), (3, 4), "r3c2 (\"o\") is not a square"),
        ("\\ \\4 \\6\n3\\ _ _\n7\\ _ _".into(), (1, 3), "seem swapped"),
        ("x 4\\ 6\\\n\\3 x x\n\\7 x x".into(), (2, 4), "r2c2 is x, which could be black or white"),
        ("# 4\\ 6\\\n\\3 . .\n# o .".into(), (3, 3), "is not a square"),
        (format!("{KILLER}box: 2x2\nbox: 1x4"), (7, 1), "repeated"),
        (format!("size: 6\n{KILLER}"), (1, 7), "does not fit"),
        ("\\ 4\\\n".repeat(1001), (1001, 1), "at most 1000 rows"),
    ];
    for (text, expected_position, cause) in cases {
        let error = format::read(&text).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
        assert_eq!(
            error.position().map(|position| (position.line, position.column)),
            Some(expected_position),
            "{error}"
        );
    }
}

#[test]
fn a_malformed_entry_does_not_affect_the_others() {
    let prefixes = (1..ENTRY.len()).map(|end| &ENTRY[..end]);
    for malformed in prefixes.chain(["nonsense", "[1,2]", "{}", "{\"a\":1}}"]) {
        let lines = format!("{ENTRY}\n{malformed}\n{ENTRY}");
        assert_eq!(list_ids(lines.as_bytes()), ["ok", "line 2", "ok"], "{malformed}");
    }
    assert_eq!(list_ids(format!("nonsense\n{ENTRY}\n{ENTRY}").as_bytes()), ["line 1", "ok", "ok"]);
    assert_eq!(
        list_ids(format!("[{ENTRY},7,\n{{}},{ENTRY}]").as_bytes()),
        ["ok", "line 1", "line 2", "ok"]
    );
    assert_eq!(list_ids(format!("[{ENTRY},\n").as_bytes()), ["ok", "line 2"]);
    let unmatched = format!("{ENTRY},\"diagonals\":true}}");
    assert_eq!(
        list_ids(format!("{unmatched}\n[{unmatched},{ENTRY}]").as_bytes()),
        ["line 1", "line 2", "ok"]
    );
}

#[test]
fn batches_parse_in_any_layout_and_encoding() {
    let value: serde_json::Value = serde_json::from_str(ENTRY).unwrap();
    let pretty = serde_json::to_string_pretty(&value).unwrap();
    let array = serde_json::to_string_pretty(&[&value, &value]).unwrap();
    let flat = array.lines().map(str::trim).join("\n");
    let commented = format!("// one\n{ENTRY}\n# two\n{}", ENTRY.replace("killer", "Killer"));
    for text in
        [commented, format!("{pretty}\n{pretty}"), format!("{ENTRY}\r\n\r\n{pretty}"), array, flat]
    {
        assert_eq!(list_ids(text.as_bytes()), ["ok", "ok"], "{text}");
        let utf16 =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
        assert_eq!(list_ids(&utf16), ["ok", "ok"]);
    }
}

#[test]
fn a_title_above_json_is_skipped_but_a_rule_is_not() {
    let read_titled = |json: &str| list_ids(format!("Week 12\n\nby me\n{json}").as_bytes());
    assert_eq!(read_titled(ENTRY), ["ok"]);
    assert_eq!(read_titled(&format!("```json\n{ENTRY}\n```\n")), ["ok"]);
    assert_eq!(read_titled(&format!("[\n{ENTRY},\n{{}}]")), ["ok", "line 6"]);
    assert_eq!(list_ids(format!("rules: anti-knight\n{ENTRY}").as_bytes()), ["line 1"]);
    assert_eq!(list_ids(format!("rules: cells glow\n[{ENTRY}]").as_bytes()), ["line 1"]);
    assert_eq!(read(&format!("Week 12\n{ENTRY}")), read(ENTRY));
    let error = format::read(&format!("Week 12\n{}", ENTRY.replace("r1c2", "r1c5"))).unwrap_err();
    assert_eq!(error.position().map(|position| (position.line, position.column)), Some((2, 72)));
}

#[test]
fn an_unbounded_stream_is_rejected() {
    let errors = Entries::new("in", std::io::repeat(b'x'), None).map(|e| e.read().unwrap_err());
    assert!(errors.exactly_one().ok().unwrap().cause().contains("128 MiB"));
}

#[test]
fn a_letter_map_rejects_overlapping_cages() {
    let puzzle = read(&ENTRY.replace("}]", r#"},{"cells":["r1c1"]}]"#));
    let error = format::write(&puzzle, Target::Text).unwrap_err();
    assert!(error.to_string().contains("r1c1"));
    assert_eq!(error, WriteError::Overlap(Cell::new(0, 0)));
}

#[test]
fn mutated_text_gives_a_puzzle_or_a_printable_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let alphabet = "\\_.-#|,;\t\r\n\n  \"{}[]:=?019axé\u{1b}".chars().collect_vec();
    for round in 0..30_000 {
        let mut text = [KILLER, KAKURO, ENTRY][round % 3].chars().collect_vec();
        for _ in 0..rng.random_range(1..6) {
            let start = rng.random_range(0..=text.len());
            let end = text.len().min(start + rng.random_range(0..4));
            let count = rng.random_range(0..3);
            text.splice(start..end, alphabet.sample(&mut rng, count).copied());
        }
        let text = String::from_iter(text);
        for format in [None, Some(Format::Json), Some(Format::Letters), Some(Format::Backslash)] {
            assert_invariants_for_format(text.as_bytes(), format);
        }
    }
}

#[test]
fn a_snippet_underlines_the_span() {
    let error = format::read(&KILLER.replace("g=3", "g=3x").replace('\n', "\r")).unwrap_err();
    let expected = "  |\n5 | a=4 b=5 c=6 d=5 e=8 f=9 g=3x\n  |                           ^^";
    assert_eq!(error.snippet().unwrap(), expected);
}

#[test]
fn a_cage_label_is_not_a_link_parameter() {
    let text = "bd bd a a\nb b a a\nb b c c\nd d d d\nbd=3 a=? b=? c=? d=10";
    assert_eq!(read(text).clues().len(), 5);
}
