//! Rules in prose.

use cagesat::format::{self, ReadErrorKind};
use serde_json::{Value, json};

use crate::common::command::cagesat;
use crate::examples::*;

const SOLUTION: &str = "1234341221434321";

fn is_standard(text: &str, mut keys: Value) -> bool {
    keys["ruleset"] = text.into();
    !format::read_with_prose(&build_fpuzzles(keys), None).unwrap().has_unknown_rules()
}

#[test]
fn standard_sentences_are_accepted() {
    for text in [
        "Normal 4x4 sudoku rules apply",
        "No digit is repeated within a cage. Numbers cannot be used twice in a cage.",
        "STANDARD KILLER SUDOKU RULES APPLY!",
        "1. Classic sudoku rules apply.\n2. Digits in a cage add up to the total shown, and don’t repeat.",
        "**Sudoku:** Each row, column and 2x2 box must contain the digits 1-4 exactly once.",
        "- Killer cages: within a cage, digits sum to the small number in its top-left corner (if given)",
        "Digits in a cage must sum to the clue\nin the corner. No digit may repeat in a cage. Have fun!",
        "Cages show their sums; digits do not repeat inside a cage.",
    ] {
        assert!(is_standard(text, json!({})), "{text}");
    }
}

#[test]
fn one_changed_word_makes_a_sentence_unknown() {
    for text in [
        "Normal sudoku rules do not apply.",
        "Normal sudoku rules apply, except in row 1.",
        "Normal 9x9 sudoku rules apply.",
        "Digits MAY repeat within a cage.",
        "Digits must repeat within a cage.",
        "Digits in a cage sum to the digit in the top left cell of the cage.",
        "Digits in cages sum to a number.",
        "Digits in a cage do not sum to the clue.",
        "Digits in a cage multiply to the clue.",
        "Digits in a cage sum to the clue +1.",
        "Digits in a cage sum to the clue - 1.",
        "Digits in a cage sum to the clue (or one more).",
        "Each row, column and box must contain the digits 0-3.",
        "Cages cannot repeat. Digits cannot repeat in a cage\nunless they touch.",
        "Digits cannot repeat along the marked diagonal.",
        "Irregular sudoku rules apply.",
        "Normal kakuro rules apply.",
    ] {
        assert!(!is_standard(text, json!({})), "{text}");
    }
}

#[test]
fn a_standard_sentence_needs_its_rule_in_the_puzzle() {
    let (one, both) = (json!({"diagonal+": true}), json!({"diagonal+": true, "diagonal-": true}));
    assert!(is_standard("Digits cannot repeat along the marked diagonal.", one.clone()));
    assert!(is_standard("Digits cannot repeat on the main diagonals.", both));
    assert!(!is_standard("Digits cannot repeat on the main diagonals.", one.clone()));
    assert!(!is_standard("Digits cannot repeat on the negative diagonal.", one));
    assert!(!is_standard("Normal killer sudoku rules apply.", json!({"killercage": []})));
    assert!(cagesat::read(&format!("{KAKURO}rules: Normal kakuro rules apply.")).is_ok());
}

#[test]
fn unknown_rules_allow_only_the_links_own_solution() {
    let build_json =
        |solution: Value| build_fpuzzles(json!({"ruleset": "Kings differ.", "solution": solution}));
    let digits: Vec<_> = SOLUTION.chars().map(|digit| digit.to_digit(10)).collect();
    for text in [build_json(json!(SOLUTION)), build_json(json!(digits))] {
        let answer = cagesat(&["solve", "--json", &text]).json();
        assert_eq!(
            (&answer["verdict"], &answer["rules_text"]),
            (&json!("solved"), &json!("Kings differ."))
        );
        assert_eq!(answer["solutions"][0][1], json!([3, 4, 1, 2]));
        let run = cagesat(&["solve", &text]);
        assert!(
            run.exit_code == 0
                && run.stdout.contains("> Kings differ.")
                && !run.stdout.contains("Unique:")
        );
        for command in ["count", "check", "explain", "export", "render", "convert"] {
            cagesat(&[command, &text]).assert_rejected("Kings differ.");
        }
        assert_eq!(cagesat::read(&text).unwrap_err().kind(), ReadErrorKind::Prose);
        assert_eq!(
            cagesat(&["solve", "--json", "--ignore-rules-text", &text]).json()["verdict"],
            "unique"
        );
    }
    for solution in [json!(null), json!(SOLUTION.replace('4', "?")), json!(vec![1; 16])] {
        cagesat(&["solve", &build_json(solution)]).assert_rejected("Kings differ.");
    }
    let underconstrained =
        build_fpuzzles(json!({"ruleset": "Kings differ.", "solution": SOLUTION, "killercage": []}));
    cagesat(&["solve", &underconstrained]).assert_rejected("several solutions");
}

#[test]
fn convert_keeps_prose_in_a_link() {
    for prose in ["Kings differ.", "Normal sudoku rules apply."] {
        let text = build_fpuzzles(json!({"ruleset": prose, "solution": SOLUTION}));
        for target in ["fpuzzles", "sudokupad"] {
            let link = cagesat(&["convert", &text, "--to", target]).stdout;
            assert_eq!(format::read_with_prose(&link, None).unwrap().prose(), Some(prose));
            assert_eq!(cagesat(&["solve", &link]).exit_code, 0);
        }
    }
    let colored = build_fpuzzles(build_grid(json!({"c": "#A8A8A8"})));
    cagesat(&["convert", &colored, "--to", "fpuzzles"]).assert_rejected("coloured");
}
