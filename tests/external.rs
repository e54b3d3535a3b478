//! `--external` with mock solvers, most of them faulty.

#![cfg(unix)]

mod common;

use std::time::Duration;

use common::command::{NO_AUXILIARY_KAKURO, TestDirectory, format_kakuro_answer, send_signal};

const SOLVER: [&str; 3] = ["--rules=plain", "--external", "sh solver"];
/// Whether the formula ends with the clause that blocks the solution.
const IS_BLOCKED: &str = "tail -n 1 \"$1\" | grep -q -e '^-1 -11 -20 -28 0'";

fn create_mock_solver(script: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write("solver", script);
    directory.write("valid", format_kakuro_answer([1, 2, 2, 1]));
    directory.write("invalid", format_kakuro_answer([1, 2, 3, 4]));
    directory
}

#[test]
fn a_verdict_names_the_external_solver() {
    let stdout_script =
        format!("if {IS_BLOCKED}; then echo s UNSATISFIABLE; exit 20; fi; cat valid");
    let result_file_script = format!(
        "if {IS_BLOCKED}; then echo UNSAT >\"$2\"; exit 20; fi
         echo SATISFIABLE; [ -z \"$2\" ] || sed 's/^s .*/SAT/; s/^v //' valid >\"$2\"; exit 10"
    );
    for script in [stdout_script, result_file_script] {
        let directory = create_mock_solver(&script);
        let run =
            |args: &[&str]| directory.cagesat(&[args, &[NO_AUXILIARY_KAKURO], &SOLVER].concat());
        assert!(run(&["solve"]).stdout.contains("only solution, according to `sh solver`"));
        assert!(run(&["count"]).stdout.contains("Exactly 1 solution, according to `sh solver`"));
        for command in ["solve", "count"] {
            assert_eq!(run(&[command, "--json"]).json()["according_to"], "sh solver");
        }
        assert!(!run(&["solve", "--first"]).stdout.contains("according"));
        assert_eq!(directory.count_entries("tmp"), 0);
    }
}

#[test]
fn a_faulty_solver_gives_no_verdict() {
    for (script, expected_error) in [
        ("", "the answer is empty"),
        ("echo s UNSATISFIABLE; kill -KILL $$", "signal: 9"),
        ("echo s UNSATISFIABLE; echo out of memory >&2; exit 1", "saying: out of memory"),
        ("echo s UNKNOWN", "gave up"),
        ("echo s SATISFIABLE", "no model"),
        ("cat invalid", "breaks the rules"),
        ("cat valid", "has blocked"),
        ("cat valid; exit 20", "contradicts its exit code"),
        ("echo s UNSATISFIABLE; exit 10", "contradicts its exit code"),
        ("echo s UNSATISFIABLE; exit 30", "contradicts its exit code"),
        ("echo s UNSATISFIABLE; cat valid", "contradicts itself"),
        ("cat invalid; echo s UNSATISFIABLE; exit 20", "breaks the rules"),
        ("echo s SATISFIABLE; echo v 999 0", "another formula"),
    ] {
        let directory = create_mock_solver(script);
        for command in ["solve", "count"] {
            directory
                .cagesat(&[&[command, NO_AUXILIARY_KAKURO], &SOLVER[..]].concat())
                .assert_rejected(expected_error);
        }
        assert_eq!(directory.count_entries("tmp"), 0);
    }
    let directory = create_mock_solver("echo UNSAT");
    let solve = |command| directory.cagesat(&["solve", NO_AUXILIARY_KAKURO, "--external", command]);
    solve("./absent").assert_rejected("no such program");
    solve("echo UNSAT > made").assert_rejected("no status line");
    assert!(!directory.path("made").exists());
    let compare_args = [&["compare", NO_AUXILIARY_KAKURO, "--solver=native"], &SOLVER[..]].concat();
    directory.cagesat(&compare_args).assert_rejected("disagree");
}

#[test]
fn a_timeout_or_sigint_kills_the_solver_and_its_children() {
    for (timeout, expected_code) in [("1", 3), ("1000", 130)] {
        // The reader of this pipe gets end of file only after the solver and its child have exited.
        let directory = create_mock_solver("exec 3>alive; sleep 1000 & echo >&3; wait");
        assert_eq!(directory.run("mkfifo", &["alive"]).exit_code, 0);
        let args =
            [&["solve", NO_AUXILIARY_KAKURO, "-o", "out", "--timeout", timeout], &SOLVER[..]]
                .concat();
        let mut cagesat = directory.spawn("cagesat", &args);
        let (path, (sender, events)) = (directory.path("alive"), std::sync::mpsc::channel());
        std::thread::spawn(move || {
            let mut pipe = std::fs::File::open(path).unwrap();
            while sender.send(std::io::Read::read(&mut pipe, &mut [0]).unwrap()).is_ok() {
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        assert_eq!(events.recv_timeout(Duration::from_secs(30)), Ok(1));
        if expected_code == 130 {
            send_signal(&cagesat, "INT");
        }
        assert_eq!(cagesat.wait().unwrap().code(), Some(expected_code));
        assert_eq!(events.recv_timeout(Duration::from_secs(30)), Ok(0));
        assert_eq!(directory.count_entries("tmp"), 0);
    }
}
