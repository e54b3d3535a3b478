//! `decode` and `--external` on answers recorded from real solvers.
//!
//! The files in `answers/` answer `export --rules plain` of `NO_AUXILIARY_KAKURO` or, with `-two`, of `AMBIGUOUS`:
//! z3 4.8.12, clasp 3.3.5 with `--verbose=0` (and `--models=0` for `-two`), and CryptoMiniSat
//! 5.11.4 with `--verb 0 --maxsol 5`.

mod common;

use cagesat::formula::decode;
use common::command::{AMBIGUOUS, NO_AUXILIARY_KAKURO, TestDirectory, cagesat};
use serde_json::json;

const CLASP: &str = include_str!("answers/clasp.txt");
const CLASP_TWO: &str = include_str!("answers/clasp-two.txt");
const MAXSOL: &str = include_str!("answers/cryptominisat-maxsol.txt");
const MAXSOL_TWO: &str = include_str!("answers/cryptominisat-maxsol-two.txt");
const Z3: &str = include_str!("answers/z3.txt");

#[test]
fn decode_gives_the_first_model() {
    let directory = TestDirectory::new();
    for (puzzle, answer, [first, second]) in [
        (NO_AUXILIARY_KAKURO, CLASP, [1, 2]),
        (NO_AUXILIARY_KAKURO, MAXSOL, [1, 2]),
        (NO_AUXILIARY_KAKURO, Z3, [1, 2]),
        (AMBIGUOUS, CLASP_TWO, [1, 2]),
        (AMBIGUOUS, MAXSOL_TWO, [2, 1]),
    ] {
        directory.cagesat(&["export", puzzle, "--rules=plain", "-o", "f.cnf"]);
        directory.write("answer", answer);
        let run = directory.cagesat(&["decode", "--json", "f.cnf", "answer"]);
        assert_eq!((run.exit_code, &run.json()["verdict"]), (0, &json!("solved")), "{answer}");
        let expected = json!([[[0, 0, 0], [0, first, second], [0, second, first]]]);
        assert_eq!(run.json()["solutions"], expected);
    }
}

#[test]
fn unsatisfiable_after_a_model_does_not_prove_uniqueness() {
    let directory = TestDirectory::new();
    directory.cagesat(&["export", AMBIGUOUS, "--rules=plain", "--block", "-o", "f.cnf"]);
    let mut verdicts = Vec::new();
    // The first models of these answers are the two solutions, of which one is blocked.
    for answer in [MAXSOL, MAXSOL_TWO] {
        directory.write("answer", answer);
        let run = directory.cagesat(&["decode", "--json", "f.cnf", "answer"]);
        verdicts.push((run.exit_code, run.json()["verdict"].clone()));
    }
    verdicts.sort_by_key(|&(code, _)| code);
    assert_eq!(verdicts, [(0, json!("multiple")), (2, json!(null))]);

    // `--printsol 0` omits the models.
    directory.write("answer", "s SATISFIABLE\ns UNSATISFIABLE\n");
    directory.cagesat(&["decode", "f.cnf", "answer"]).assert_rejected("contradicts itself");
}

#[test]
fn every_truncation_of_an_unterminated_model_is_refused() {
    let formula = cagesat(&["export", NO_AUXILIARY_KAKURO, "--rules=plain"]).stdout;
    for length in 0..=Z3.len() {
        let result = decode(formula.as_bytes(), &Z3.as_bytes()[..length]);
        assert_eq!(result.is_ok(), length >= Z3.trim_end().len(), "{}", &Z3[..length]);
    }
}

/// Runs `command` with a solver that prints `answer`, or "unsatisfiable" once a model is blocked.
#[cfg(unix)]
fn replay_answer(command: &str, answer: &str, exit_code: i32) -> common::command::CommandOutput {
    let directory = TestDirectory::new();
    directory.write("answer", answer);
    let script = format!(
        "if [ -e called ]; then echo s UNSATISFIABLE; exit; fi; : >called; cat answer; exit {exit_code}"
    );
    directory.write("solver", script);
    directory.cagesat(&[command, NO_AUXILIARY_KAKURO, "--rules=plain", "--external", "sh solver"])
}

#[cfg(unix)]
#[test]
fn external_accepts_each_answer_with_its_exit_code() {
    for (answer, exit_code) in [(CLASP, 30), (MAXSOL, 20), (Z3, 0)] {
        for (command, expected) in [("solve", "Unique"), ("count", "Exactly 1 solution")] {
            let run = replay_answer(command, answer, exit_code);
            assert!(run.exit_code == 0 && run.stdout.contains(expected), "{run:?}");
        }
    }
}

#[cfg(unix)]
#[test]
fn external_refuses_a_truncated_model_that_satisfies_the_formula() {
    replay_answer("solve", Z3.trim_end().strip_suffix("-36").unwrap(), 0)
        .assert_rejected("cut short");
}
