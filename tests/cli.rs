//! The `cagesat` command, as a user runs it.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};

use common::command::{
    AMBIGUOUS, CommandOutput, KAKURO, KILLER, TestDirectory, UNSOLVABLE, cagesat as run,
};
use serde_json::json;

const EMPTY_4: &str = r#"{"kind":"killer","size":4,"cages":[]}"#;
const EMPTY_9: &str = r#"{"kind":"killer","size":9,"cages":[]}"#;

#[test]
fn every_solver_returns_each_verdict_with_its_exit_code() {
    for solver in ["native", "varisat", "splr"] {
        let cases =
            [(KAKURO, "unique", 1, 0), (AMBIGUOUS, "multiple", 2, 0), (UNSOLVABLE, "none", 0, 1)];
        for (puzzle, verdict, solution_count, code) in cases {
            let run = run(&["solve", "--json", "--solver", solver, puzzle]);
            let answer = &run.lines()[0];
            assert_eq!((&answer["verdict"], run.exit_code), (&json!(verdict), code));
            assert_eq!(answer["solutions"].as_array().unwrap().len(), solution_count);
            assert!(answer["stats"]["ms"].is_number());
        }
    }
    let first = &run(&["solve", "--json", "--first", KAKURO]).lines()[0];
    assert_eq!(first["verdict"], "solved");
    assert_eq!(first["solutions"], json!([[[0, 0, 0], [0, 1, 2], [0, 3, 4]]]));
}

#[test]
fn text_grids_show_cages_givens_and_differences() {
    let killer = run(&["solve", &format!("Monday\u{1b}[2J\n{KILLER}r1c1=1")]).stdout;
    let expected = "\
Monday [2J
    1   2   3   4
  ┏4━━┯5━━┳━━━┯6━━┓
1 ┃(1)│ 2 ┇ 3 │ 4 ┃
  ┃   ├5──╂8──┤   ┃
2 ┃ 3 │ 4 ┃ 1 │ 2 ┃
  ┣9━━┿┅┅┅╋┅┅┅┷━━━┫
3 ┃ 2 │ 1 ┃ 4   3 ┃
  ┃   └───╂3──────┨
4 ┃ 4   3 ┃ 2   1 ┃
  ┗━━━━━━━┻━━━━━━━┛
Unique";
    assert!(killer.starts_with(expected), "{killer}");
    let kakuro = run(&["solve", AMBIGUOUS]).stdout;
    assert_eq!(kakuro.matches("│ *1* ").count(), 4, "{kakuro}");
    assert!(kakuro.contains("░3\\░░") && kakuro.contains("4 marked cells"), "{kakuro}");
}

#[test]
fn a_batch_preserves_order_with_invalid_entries() {
    let build_entry = |id: usize| {
        let cell = if id % 100 == 7 { "r5c5" } else { "r1c1" };
        json!({"kind": "killer", "id": id.to_string(), "size": 4, "cages": [{"cells": [cell]}]})
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    (0..1000).for_each(|id| writeln!(&file, "{}", build_entry(id)).unwrap());
    let path = file.path().to_str().unwrap();
    let run = run(&["solve", "--json", "--threads", "4", path, "missing=1.json"]);
    let lines = run.lines();
    assert_eq!((run.exit_code, lines.len()), (2, 1001));
    for (id, line) in lines[..1000].iter().enumerate() {
        assert_eq!(line["id"], id.to_string());
        assert_eq!(line["verdict"] == "multiple", id % 100 != 7);
    }
    assert!(lines[7]["error"].as_str().unwrap().starts_with(&format!("{path}:8:")));
    assert_eq!(lines[1000]["error"], "missing=1.json: no such file");
    assert!(run.stderr.contains("r5c5 is off the 4x4 grid"));
}

#[test]
fn count_is_exact_or_marked_incomplete() {
    let listing = &run(&["count", "--json", "--list", EMPTY_4]).lines()[0];
    assert_eq!((&listing["count"], &listing["complete"]), (&json!(288), &json!(true)));
    assert_eq!(listing["solutions"].as_array().unwrap().len(), 288);
    assert!(run(&["count", "--limit", "5", EMPTY_4]).stdout.starts_with("At least 5 solutions"));
    assert_eq!(run(&["count", UNSOLVABLE]).exit_code, 1);
    let timed_out = run(&["count", "--json", "--limit", "0", "--timeout", "0.05", EMPTY_9]);
    assert_eq!((timed_out.exit_code, &timed_out.lines()[0]["complete"]), (3, &json!(false)));
}

#[test]
fn an_encoding_option_selects_a_cnf_solver() {
    let selected = run(&["solve", "--json", "--at-most-one", "pairwise", KILLER]);
    assert!(selected.lines()[0]["stats"]["clauses"].is_number());
    let rejected = run(&["solve", "--solver", "native", "--sums", "combinations", KILLER]);
    assert_eq!((rejected.exit_code, rejected.stdout.as_str()), (2, ""));
}

#[test]
fn a_failed_run_preserves_the_output_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("out");
    let out = path.to_str().unwrap();
    fs::write(&path, "old").unwrap();
    assert_eq!(run(&["solve", "--json", "{\"kind\":", "-o", out]).exit_code, 2);
    assert_eq!(run(&["export", "--block", UNSOLVABLE, "-o", out]).exit_code, 1);
    assert_eq!(run(&["export", &format!("{KAKURO}%%\n{KILLER}"), "-o", out]).exit_code, 2);
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    assert_eq!(run(&["solve", KAKURO, "{}", "-o", out]).exit_code, 2);
    assert!(fs::read_to_string(path.with_extension("partial")).unwrap().contains("Unique"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(run(&["export", "--to", "dimacs", KAKURO, "-o", out]).exit_code, 0);
    assert!(fs::read_to_string(&path).unwrap().contains("\np cnf "));
}

#[cfg(unix)]
#[test]
fn output_follows_symlinks_and_writes_to_devices() {
    let directory = tempfile::tempdir().unwrap();
    let link = directory.path().join("link");
    std::os::unix::fs::symlink("real", &link).unwrap();
    run(&["solve", KAKURO, "-o", link.to_str().unwrap()]);
    assert!(link.is_symlink());
    assert!(fs::read_to_string(directory.path().join("real")).unwrap().contains("Unique"));
    assert!(run(&["solve", KAKURO, "-o", "/dev/stdout"]).stdout.contains("Unique"));
}

#[test]
fn a_closed_pipe_exits_without_an_error() {
    let directory = TestDirectory::new();
    let mut child = directory.spawn("cagesat", &["count", "--list", "--limit", "0", EMPTY_9]);
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let run = CommandOutput::wait_for(child);
    assert_eq!((run.exit_code, run.stderr.as_str()), (0, ""));
}

#[test]
fn solve_names_a_simple_cause_or_suggests_check() {
    let simple_cause = run(&["solve", UNSOLVABLE]).stdout;
    assert!(simple_cause.contains("two cells cannot make 19"), "{simple_cause}");
    let no_simple_cause = run(&["solve", &format!("{KILLER}r1c1=1 r2c2=2")]).stdout;
    assert!(
        no_simple_cause.contains("contradict each other")
            && no_simple_cause.contains("`cagesat check`"),
        "{no_simple_cause}"
    );
}

#[cfg(unix)]
#[test]
fn a_live_pipe_is_answered_line_by_line_until_a_signal() {
    use common::command::{BINARY, send_signal};

    let directory = TestDirectory::new();
    // The tests themselves may run under `nohup`, which only GNU's `env` can undo.
    let cases = [("INT", "", 130), ("TERM", "", 130), ("HUP", "nohup", 0)];
    let hangup_case = cfg!(target_os = "linux").then_some(("HUP", "--default-signal=HUP", 130));
    for (name, launcher, code) in cases.into_iter().chain(hangup_case) {
        let args: Vec<_> =
            launcher.split_whitespace().chain([BINARY, "solve", "--json", "-"]).collect();
        let mut child = directory.spawn("env", &args);
        let mut input = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for _ in 0..3 {
            writeln!(input, "{EMPTY_4}").unwrap();
            assert!(answers.next().unwrap().unwrap().contains("multiple"));
        }
        send_signal(&child, name);
        if code == 0 {
            drop(input);
        }
        assert_eq!(CommandOutput::wait_for(child).exit_code, code, "{name}");
    }
}
