//! `export`, `decode`, `certify` and `compare`, with no external program.

mod common;

use cagesat::Options;
use cagesat::encode::{Encoding, LinearFormat};
use cagesat::formula::{decode, export, export_linear};
use cagesat::model::RuleSet;
use cagesat::puzzle::Labels;
use common::command::{
    AMBIGUOUS, KAKURO, NO_AUXILIARY_KAKURO, TestDirectory, UNSOLVABLE, format_kakuro_answer,
};
use common::{brute, strategy};
use itertools::{Itertools, iproduct};
use proptest::prop_oneof;
use serde_json::json;

/// Weights and variables from 0, with the range of their sum.
type Constraint = (Vec<(i64, usize)>, std::ops::RangeInclusive<i64>);

fn parse_linear(text: &str, format: LinearFormat, variables: usize) -> Vec<Constraint> {
    let body = text.lines().filter(|line| !line.starts_with(['*', '\\'])).join(" ");
    let mut rows = body.as_str();
    if format == LinearFormat::Lp {
        assert!(text.lines().all(|line| line.len() < 255));
        let binaries = (1..=variables).map(|number| format!("x{number} ")).join("");
        let (prefix, end) = rows.split_once("Binary").unwrap();
        assert_eq!(end.split_whitespace().join(" "), binaries + "End");
        rows = prefix.strip_prefix("Minimize  obj: 0 x1 Subject To").unwrap();
    }
    let words = rows.split_whitespace().filter(|word| *word != ";" && !word.ends_with(':'));
    let (mut constraints, mut terms) = (Vec::new(), Vec::new());
    for (first, second) in words.tuples() {
        if let Some(number) = second.strip_prefix('x') {
            terms.push((first.parse().unwrap(), number.parse::<usize>().unwrap() - 1));
            continue;
        }
        let bound = second.parse().unwrap();
        let range = match (first, format) {
            ("=", _) => bound..=bound,
            (">=", _) => bound..=i64::MAX,
            ("<=", LinearFormat::Lp) => i64::MIN..=bound,
            _ => panic!("{first} is no relation"),
        };
        assert!(!terms.is_empty() && terms.iter().map(|term| term.1).all_unique());
        constraints.push((std::mem::take(&mut terms), range));
    }
    let counts = format!("* #variable= {variables} #constraint= {}", constraints.len());
    let equality_count =
        constraints.iter().filter(|(_, range)| range.start() == range.end()).count();
    let magnitudes = constraints.iter().map(|(terms, range): &Constraint| {
        terms.iter().map(|term| term.0.unsigned_abs()).sum::<u64>() + range.start().unsigned_abs()
    });
    let bit_count = magnitudes.max().unwrap().ilog2() + 1;
    let header = text.lines().next().unwrap();
    match format {
        LinearFormat::Opb => assert_eq!(header, counts),
        LinearFormat::Opb24 => {
            assert_eq!(header, format!("{counts} #equal= {equality_count} intsize= {bit_count}"));
        }
        LinearFormat::Lp => assert!(header.starts_with('\\')),
    }
    constraints
}

/// Every 0-1 point that meets the constraints, as its variables that are 1.
fn list_feasible_points(constraints: &[Constraint], variables: usize) -> Vec<Vec<usize>> {
    let mut constraints_by_variable = vec![Vec::new(); variables];
    for constraint in constraints {
        constraint.0.iter().for_each(|term| constraints_by_variable[term.1].push(constraint));
    }
    let (mut found, mut stack) = (Vec::new(), vec![Vec::<bool>::new()]);
    while let Some(prefix) = stack.pop() {
        let is_feasible = |(terms, range): &&Constraint| {
            let get_bound = |pick: fn(i64, i64) -> i64| -> i64 {
                let value = |&(weight, var): &(i64, usize)| {
                    prefix.get(var).map_or(pick(weight, 0), |&is_set| weight * i64::from(is_set))
                };
                terms.iter().map(value).sum()
            };
            get_bound(i64::min) <= *range.end() && get_bound(i64::max) >= *range.start()
        };
        if !prefix.is_empty() && !constraints_by_variable[prefix.len() - 1].iter().all(is_feasible)
        {
            continue;
        }
        match prefix.len() == variables {
            true => found.push(prefix.iter().positions(|&is_set| is_set).collect()),
            false => stack.extend([false, true].map(|value| [&prefix[..], &[value]].concat())),
        }
    }
    found
}

#[test]
fn linear_models_have_exactly_the_solutions() {
    let mut counts = Vec::new();
    let puzzles = prop_oneof![strategy::killer(4..=4, 3), strategy::kakuro(3, 4, 0.85)];
    strategy::run(60, puzzles, |puzzle| {
        let title = Some("a\nEnd\r+1 x1 >= 2 ;".repeat(50));
        let puzzle = puzzle.clone().with_labels(Labels { title, ..Labels::default() });
        let Some(grids) = brute::find_solutions(&puzzle, 50) else { return };
        let (cells, max_digit) = (puzzle.cells(), usize::from(puzzle.board().max_digit()));
        let list_true_variables = |grid: &cagesat::Grid| {
            (0..)
                .zip(&cells)
                .map(|(i, &cell)| i * max_digit + usize::from(grid[cell]) - 1)
                .collect_vec()
        };
        let (expected, variables) =
            (grids.iter().map(list_true_variables).collect_vec(), cells.len() * max_digit);
        counts.push(expected.len().min(2));
        let formats = [LinearFormat::Opb, LinearFormat::Opb24, LinearFormat::Lp];
        for (format, rules, block) in
            iproduct!(formats, [RuleSet::Plain, RuleSet::Implied], [false, true])
        {
            let encoding = Encoding { rules, ..Encoding::default() };
            let options =
                Options { encoding, presolve: counts.len() % 3 == 0, ..Options::default() };
            let mut text = Vec::new();
            if export_linear(&puzzle, format, block, &options, &mut text).is_err() {
                assert!(block && expected.is_empty());
                continue;
            }
            let constraints = parse_linear(str::from_utf8(&text).unwrap(), format, variables);
            let found = list_feasible_points(&constraints, variables);
            assert!(found.iter().all(|point| expected.contains(point)), "{options:?}");
            assert_eq!(found.len() + usize::from(block), expected.len(), "{options:?}");
        }
    });
    assert_eq!(counts.iter().unique().count(), 3);
}

#[test]
fn export_is_deterministic_and_ignores_no_option() {
    let directory = TestDirectory::new();
    for to in ["dimacs", "opb", "opb24", "lp"] {
        let export = || directory.cagesat(&["export", AMBIGUOUS, "--block", "--to", to]).stdout;
        assert!(export().contains("blocked") && export() == export());
        let timed_out = directory.cagesat(&["export", KAKURO, "--timeout", "1e-9", "--to", to]);
        assert_eq!((timed_out.exit_code, timed_out.stdout.as_str()), (3, ""));
    }
    directory.cagesat(&["export", KAKURO, "--to", "lp", "--sums", "bdd"]).assert_rejected("--sums");
}

#[test]
fn decode_gives_each_verdict() {
    let directory = TestDirectory::new();
    directory.cagesat(&["export", NO_AUXILIARY_KAKURO, "--rules", "plain", "-o", "f.cnf"]);
    directory.cagesat(&["export", NO_AUXILIARY_KAKURO, "--block", "-o", "blocked.cnf"]);
    let answer = format_kakuro_answer([1, 2, 2, 1]);
    let utf16 = format!("\u{feff}{answer}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [answer.replace('\n', "\r\n").into_bytes(), utf16] {
        directory.write("a", bytes);
        let found = directory.cagesat(&["decode", "--json", "f.cnf", "a"]).json();
        assert_eq!(found["solutions"], json!([[[0, 0, 0], [0, 1, 2], [0, 2, 1]]]));
    }
    directory.write("no", "UNSAT\n");
    for (formula, verdict, code) in [("f.cnf", "none", 1), ("blocked.cnf", "unique", 0)] {
        let run = directory.cagesat(&["decode", "--json", formula, "no"]);
        let found = run.json();
        assert_eq!((&found["verdict"], run.exit_code), (&json!(verdict), code));
        assert_eq!((&found["satisfiable"], &found["according_to"]), (&json!(false), &json!("no")));
    }
}

#[test]
fn decode_rejects_mismatched_inputs() {
    let directory = TestDirectory::new();
    let export =
        |more: &[&str]| directory.cagesat(&[&["export", "--rules=plain"], more].concat()).stdout;
    let (formula, blocked) =
        (export(&[NO_AUXILIARY_KAKURO]), export(&[NO_AUXILIARY_KAKURO, "--block"]));
    let valid = format_kakuro_answer([1, 2, 2, 1]);
    let all_but_last = &blocked[..=blocked.trim_end().rfind('\n').unwrap()];
    let comments = formula.lines().filter(|line| line.starts_with('c')).join("\n");
    for (formula, answer, cause) in [
        (&*formula, "", "a: the answer is empty"),
        (&formula, "s UNKNOWN", "gave up"),
        (&formula, &valid[..valid.len() - 3], "cut short"),
        (&formula, &format_kakuro_answer([2, 1, 1, 2]), "another formula"),
        (&formula, &valid.replace("v ", "v 37 "), "another formula"),
        (&formula, &valid.replace("v ", "v -1 "), "both true and false"),
        (&blocked, &valid, "another formula"),
        (&export(&[KAKURO]), &valid, "another formula"),
        (
            &format!("{comments}\np cnf 36 0\n"),
            &format_kakuro_answer([1, 1, 1, 1]),
            "repeats a digit",
        ),
        (all_but_last, "UNSAT", "the header says"),
        (&format!("{all_but_last}0\n"), "UNSAT", "blocks a solution, but"),
        ("p cnf 1 1\n1 0\n", "SAT\n1 0", "f: there is no `c puzzle:`"),
        (&valid, &formula, "f: line 1: expected the DIMACS header"),
    ] {
        directory.write("f", formula);
        directory.write("a", answer);
        directory.cagesat(&["decode", "f", "a"]).assert_rejected(cause);
    }
}

#[test]
fn no_label_is_mistaken_for_the_dimacs_header() {
    let puzzle = cagesat::format::read(NO_AUXILIARY_KAKURO).unwrap();
    let long_label = "p cnf 3 4 ".repeat(10_000);
    for label in ["cnf 3 4", "a cnf3", "a\tcnf +3 4", "\u{1c}nf 3 \\ cnf 4 \\u0063nf", &long_label]
    {
        let text = || Some(label.to_owned());
        let puzzle =
            puzzle.clone().with_labels(Labels { id: text(), title: text(), author: text() });
        let mut formula = Vec::new();
        export(&puzzle, true, &Options::default(), &mut formula).unwrap();
        // drat-trim scans words, not lines, for one that starts with `cnf`.
        let words = str::from_utf8(&formula).unwrap().split_ascii_whitespace();
        let candidates = words.tuple_windows().filter(|(_, word)| word.starts_with("cnf"));
        assert_eq!(candidates.collect_vec(), [("p", "cnf")], "{label:.20}");
        let decoded = decode(&formula[..], &b"UNSAT"[..]).unwrap();
        assert_eq!(decoded.puzzle.labels, puzzle.labels);
    }
}

#[test]
fn certify_writes_only_for_a_unique_puzzle() {
    let directory = TestDirectory::new();
    let run = directory.cagesat(&["certify", KAKURO, "-o", "a b/c"]);
    assert!(run.stdout.contains("rate 'a b/c") && run.stdout.contains("rules alone"), "{run:?}");
    assert_eq!(directory.read("a b/c/solution.json"), "[[0,0,0],[0,1,2],[0,3,4]]\n");
    let formula = directory.read("a b/c/blocked.cnf");
    assert_eq!(
        formula,
        directory.cagesat(&["export", KAKURO, "--block", "--rules", "plain"]).stdout
    );
    for to in ["a b/c", "new"] {
        for (puzzle, verdict) in [(AMBIGUOUS, "multiple"), (UNSOLVABLE, "none")] {
            let run = directory.cagesat(&["certify", "--json", puzzle, "-o", to]);
            assert_eq!((&run.json()["verdict"], run.exit_code), (&json!(verdict), 1));
        }
        assert_eq!(
            directory
                .cagesat(&["certify", NO_AUXILIARY_KAKURO, "--timeout", "1e-9", "-o", to])
                .exit_code,
            3
        );
    }
    assert_eq!((directory.count_entries("."), directory.count_entries("a b/c")), (2, 3));
    assert_eq!(directory.read("a b/c/blocked.cnf"), formula);
    directory
        .cagesat(&["certify", NO_AUXILIARY_KAKURO, "-o", "a b/c/blocked.cnf"])
        .assert_rejected("not a directory");
    let run =
        directory.cagesat(&["certify", KAKURO, "--rules", "implied", "--presolve", "-o", "d"]);
    assert!(run.stdout.contains("on trust the implied sums") && run.stdout.contains("--presolve"));
}

#[test]
fn compare_tries_each_encoding_with_each_solver() {
    let directory = TestDirectory::new();
    let found = directory.cagesat(&["compare", "--json", KAKURO]).json();
    let results = found["results"].as_array().unwrap();
    assert_eq!(results.len(), 1 + 2 * 20);
    assert!(results.iter().all(|run| run["verdict"] == "unique"));
    let header = format!("\np cnf {} {}\n", results[1]["variables"], results[1]["clauses"]);
    assert!(directory.cagesat(&["export", KAKURO]).stdout.contains(&header));
    let run = directory.cagesat(&[
        "compare",
        KAKURO,
        "{}",
        NO_AUXILIARY_KAKURO,
        "--solver=splr",
        "--sums=bdd,adder",
    ]);
    assert_eq!((run.exit_code, run.stdout.matches(" 2/2 ").count()), (2, 8));
    directory
        .cagesat(&["compare", KAKURO, "--solver=native", "--sums=bdd"])
        .assert_rejected("--sums");
}
