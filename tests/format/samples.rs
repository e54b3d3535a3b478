//! Real files from other programs, with their known answers.

use std::fs;

use cagesat::Options;
use cagesat::format::Entries;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::examples::read_entries;
use crate::{common, variants};

/// Each sample's text, and what is expected of it.
fn load_samples() -> Vec<(String, Value)> {
    let directory = common::get_shared_path("samples");
    let expected = fs::read_to_string(directory.join("EXPECTED.jsonl")).unwrap();
    let load_sample = |line: &str| {
        let expected: Value = serde_json::from_str(line).unwrap();
        (fs::read_to_string(directory.join(expected["file"].as_str().unwrap())).unwrap(), expected)
    };
    let samples: Vec<_> = expected.lines().map(load_sample).collect();
    assert!(!samples.is_empty());
    samples
}

#[test]
#[ignore = "needs the samples"]
fn each_sample_gives_its_answer_in_every_variant() {
    for (text, expected) in load_samples() {
        let file = &expected["file"];
        if expected["verdict"] == "unsupported" {
            let error = cagesat::read(&text).unwrap_err().to_string();
            let rules = expected["note"].as_str().unwrap().trim_start_matches("rule: ");
            let mut rules = rules.split(';').next().unwrap().split(", ");
            assert!(rules.all(|rule| error.contains(rule)), "{file}: {error}");
            continue;
        }
        let puzzle = cagesat::read(&text).unwrap_or_else(|error| panic!("{file}: {error}"));
        let answer = cagesat::solve(&puzzle, &Options::default()).unwrap();
        assert_eq!(json!(answer.verdict), expected["verdict"], "{file}");
        assert_eq!(json!(answer.solutions[0]), expected["solution"], "{file}");
        variants::assert_variants_are_equivalent(&text);
    }
}

#[test]
#[ignore = "needs the samples"]
fn any_two_one_line_samples_are_two_entries_or_need_a_separator() {
    let texts = load_samples().into_iter().map(|(text, _)| text.trim().to_owned());
    let lines = texts.filter(|text| !text.contains('\n')).collect_vec();
    assert!(lines.len() > 30);
    for (first, second) in lines.iter().cartesian_product(&lines) {
        let batch = format!("{first}\n{second}\n");
        let entries = Entries::new("in", batch.as_bytes(), None).collect_vec();
        if !entries.iter().map(|entry| entry.start().line).eq([1, 2]) {
            assert!(first.starts_with('.') && second.starts_with('.'), "{batch}");
            let is_rejected = |cause: &str| cause.contains("%%") || cause.contains("unsupported");
            assert!(
                entries.iter().all(|e| e.read().is_err_and(|e| is_rejected(e.cause()))),
                "{batch}"
            );
        }
    }
}

/// The published ISS puzzles, each with its text and its solution.
fn load_hybrids() -> Vec<Value> {
    let text = fs::read_to_string(common::get_shared_path("corpus/hybrids.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn each_hybrid_is_solved_or_rejected_by_the_name_of_a_rule() {
    let mut solved_count = 0;
    for hybrid in load_hybrids() {
        let text = hybrid["iss"].as_str().unwrap();
        match read_entries(text).into_iter().exactly_one().unwrap() {
            Ok(puzzle) => {
                let answer = cagesat::solve(&puzzle, &Options::default()).unwrap();
                assert_eq!(json!(answer.verdict), "unique", "{text}");
                assert_eq!(answer.solutions[0].rows().flatten().join(""), hybrid["solution"]);
                solved_count += 1;
            }
            Err(error) => {
                let names = error.split_once("unsupported rule").expect(&error).1;
                let name = names.split([' ', ',', '~']).nth(1).unwrap();
                assert!(name == "Given" || text.contains(&format!(".{name}")), "{error}");
                assert_eq!(hybrid["class"], "hybrid");
            }
        }
    }
    assert_eq!(solved_count, 120);
}

#[test]
#[ignore = "needs the corpus"]
fn concatenated_iss_killers_are_never_merged() {
    let hybrids = load_hybrids();
    let killers = hybrids.iter().filter(|hybrid| hybrid["class"] == "killer");
    let originals = killers.map(|killer| killer["iss"].as_str().unwrap().to_owned()).collect_vec();
    let expected = originals.iter().flat_map(|text| read_entries(text)).collect_vec();
    assert_eq!(expected.iter().flatten().count(), 120);
    let on_one_line = originals.iter().map(|text| text.replace('\n', "") + "\n").collect_vec();
    let share_no_cell = |indices: &[usize]| {
        let cages = indices.iter().flat_map(|&index| expected[index].as_ref().unwrap().clues());
        cages.filter(|cage| cage.sum.is_some()).flat_map(|cage| &cage.cells).all_unique()
    };
    for (texts, has_item_lines) in [(originals, true), (on_one_line, false)] {
        assert_eq!(read_entries(&texts.join("%%\n")), expected);
        let pairs = (0..texts.len()).permutations(2);
        // With one item per line and no cell in common, two puzzles are the text of one valid puzzle.
        let pairs = pairs.filter(|pair| !(has_item_lines && share_no_cell(pair)));
        for indices in pairs.chain([(0..texts.len()).collect()]) {
            let results = read_entries(&indices.iter().map(|&index| &texts[index]).join(""));
            let is_correct = results.iter().eq(indices.iter().map(|&index| &expected[index]));
            let is_rejected = results.iter().all(|r| r.as_ref().is_err_and(|e| e.contains("%%")));
            assert!(is_correct || is_rejected, "{indices:?}");
        }
    }
}

#[test]
#[ignore = "needs the samples"]
fn mutated_samples_never_panic() {
    load_samples()
        .iter()
        .zip(0..)
        .for_each(|((text, _), seed)| variants::assert_mutants_are_safe(text, seed, 1000));
}
