//! The files under `tests/fixtures`, through the binary.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use regex_lite::Regex;
use serde_json::Value;

use crate::common::command::cagesat;

/// Each line of a directory's `EXPECTED.jsonl`, with the path of its file.
fn load_cases(name: &str) -> Vec<(String, Value)> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    let text = fs::read_to_string(directory.join("EXPECTED.jsonl")).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let get_path =
        |case: &Value| directory.join(case["file"].as_str().unwrap()).display().to_string();
    cases.map(|case| (get_path(&case), case)).collect()
}

/// A case gives `verdicts` or `count`, a pattern for a single `error`, or both as alternatives.
#[test]
fn each_edge_case_gives_its_result_or_its_error() {
    let cases = load_cases("inputs");
    assert_eq!(cases.len(), 41);
    for (path, case) in cases {
        let command = if case["count"].is_null() { "solve" } else { "count" };
        let run = cagesat(&[command, "--json", &path]);
        let lines = run.lines();
        match lines[0]["error"].as_str() {
            Some(error) => {
                let pattern =
                    Regex::new(&format!("(?i){}", case["error"].as_str().expect(error))).unwrap();
                assert!(pattern.is_match(&error.replace(&path, "")), "{error}");
                assert_eq!((lines.len(), run.exit_code), (1, 2), "{path}");
            }
            None if command == "count" => assert_eq!(run.json()["count"], case["count"], "{path}"),
            None => {
                let verdicts = lines.iter().map(|line| line["verdict"].clone()).collect_vec();
                assert_eq!(Value::from(verdicts), case["verdicts"], "{path}");
            }
        }
    }
}

#[test]
fn files_of_format_version_1_give_the_same_puzzles() {
    let cases = load_cases("format-v1");
    assert_eq!(cases.len(), 13);
    for (path, case) in &cases {
        assert_eq!(cagesat(&["convert", path, "--to", "json"]).json(), case["puzzle"], "{path}");
    }
    let [formula, answer] =
        ["kakuro.cnf", "kakuro.answer"].map(|name| Path::new(&cases[0].0).with_file_name(name));
    let run = cagesat(&["decode", "--json", formula.to_str().unwrap(), answer.to_str().unwrap()]);
    assert_eq!(run.json()["satisfiable"], true);
}
