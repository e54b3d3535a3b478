//! Exported files, read by external solvers and proof checkers.

mod common;

use cagesat::{Answer, Grid, Options, Puzzle, Verdict};
use common::command::TestDirectory;
use common::random;
use itertools::{Itertools, iproduct};
use serde_json::json;

/// For each of three kinds of puzzle, two with each verdict.
fn list_cases() -> Vec<(Puzzle, Answer)> {
    let kinds: [fn(u64) -> Puzzle; 3] = [
        |seed| random::killer(seed, 6, 3),
        |seed| random::killer(seed, 9, 2),
        |seed| random::kakuro(seed, 6, 6, 0.7),
    ];
    let verdicts = [Verdict::Unique, Verdict::Multiple, Verdict::None];
    let pick = |(kind, verdict): (fn(u64) -> Puzzle, Verdict)| {
        let solved = |puzzle| (cagesat::solve(&puzzle, &Options::default()).unwrap(), puzzle);
        (0..5000).map(kind).map(solved).filter(move |case| case.0.verdict == verdict).take(2)
    };
    let cases = iproduct!(kinds, verdicts).flat_map(pick).map(|(a, p)| (p, a)).collect_vec();
    assert_eq!(cases.len(), 18);
    cases
}

/// Checks the grid that these true variables stand for under the documented numbering.
fn assert_is_solution(puzzle: &Puzzle, numbers: impl Iterator<Item = i64>) {
    let (cells, max_digit) = (puzzle.cells(), usize::from(puzzle.board().max_digit()));
    let (rows, cols) = puzzle.board().shape();
    let mut grid = Grid::empty(rows, cols);
    for index in numbers.filter(|&number| number > 0).map(|number| number as usize - 1) {
        if let Some(&cell) = cells.get(index / max_digit) {
            assert_eq!(std::mem::replace(&mut grid[cell], (index % max_digit + 1) as u8), 0);
        }
    }
    puzzle.verify(&grid).unwrap();
}

#[test]
#[ignore = "needs cadical"]
fn cadical_reads_the_export_under_the_documented_numbering() {
    for (puzzle, answer) in list_cases() {
        let directory = TestDirectory::with_puzzle(&puzzle);
        directory.cagesat(&["export", "p.json", "-o", "f.cnf"]);
        let run = directory.run("cadical", &["-q", "--strict", "f.cnf"]);
        assert_eq!(run.exit_code, if answer.verdict == Verdict::None { 20 } else { 10 }, "{run:?}");
        if run.exit_code == 10 {
            assert_is_solution(&puzzle, run.stdout.split_whitespace().flat_map(str::parse));
            directory.cagesat(&["export", "p.json", "--block", "-o", "b.cnf"]);
            let code = directory.run("cadical", &["-q", "--strict", "b.cnf"]).exit_code;
            assert_eq!(code, if answer.verdict == Verdict::Unique { 20 } else { 10 });
        }
    }
}

#[test]
#[ignore = "needs cadical, clasp, cryptominisat5, minisat and z3"]
fn each_solver_agrees_with_solve() {
    let solvers = [
        "cadical",
        "clasp",
        "clasp --models=3",
        "cryptominisat5",
        "cryptominisat5 --maxsol 3",
        "minisat",
        "z3",
    ];
    for ((puzzle, answer), solver) in iproduct!(list_cases(), solvers) {
        let directory = TestDirectory::with_puzzle(&puzzle);
        let decode = |more: &[&str]| {
            directory.cagesat(&[&["export", "p.json", "-o", "f.cnf"], more].concat());
            match solver {
                "minisat" => drop(directory.run(solver, &["f.cnf", "answer"])),
                _ => directory.write(
                    "answer",
                    directory.run("sh", &["-c", &format!("{solver} f.cnf")]).stdout,
                ),
            }
            directory.cagesat(&["decode", "--json", "f.cnf", "answer"]).json()
        };
        let found = decode(&[]);
        assert_eq!(found["satisfiable"], answer.verdict != Verdict::None, "{solver}: {found}");
        if answer.verdict == Verdict::Unique {
            assert_eq!(found["solutions"], json!(answer.solutions));
        }
        if answer.verdict != Verdict::None {
            assert_eq!(decode(&["--block"])["verdict"], json!(answer.verdict));
        }
        let found = directory.cagesat(&["solve", "--json", "p.json", "--external", solver]).json();
        assert_eq!(found["verdict"], json!(answer.verdict), "{found}");
        let count = |choice: [&str; 2]| {
            let args = [&["count", "--json", "--limit=4", "p.json"], &choice[..]].concat();
            directory.cagesat(&args).json()["count"].as_u64().unwrap()
        };
        assert_eq!(count(["--external", solver]), count(["--solver", "native"]));
    }
}

#[test]
#[ignore = "needs clasp"]
fn clasp_solves_the_opb_file() {
    for ((puzzle, answer), block) in iproduct!(list_cases(), [false, true]) {
        let directory = TestDirectory::with_puzzle(&puzzle);
        let mut args = vec!["export", "p.json", "--to", "opb", "-o", "f.opb"];
        args.extend((block && answer.verdict != Verdict::None).then_some("--block"));
        directory.cagesat(&args);
        let run = directory.run("clasp", &["--verbose=0", "f.opb"]);
        if answer.solutions.len() > usize::from(block) {
            let literals = run.stdout.replace('x', "");
            assert_is_solution(&puzzle, literals.split_whitespace().flat_map(str::parse));
        } else {
            assert_eq!(run.exit_code, 20, "{run:?}");
        }
    }
}

#[test]
#[ignore = "needs rate"]
fn rate_verifies_certificates_and_rejects_truncated_ones() {
    let unique = list_cases().into_iter().filter(|case| case.1.verdict == Verdict::Unique);
    let choices = ["--rules=plain", "--rules=implied", "--presolve", "--sums=adder", "--sums=bdd"];
    let mut rejected = 0;
    for ((puzzle, answer), choice) in iproduct!(unique, choices) {
        let directory = TestDirectory::with_puzzle(&puzzle);
        assert_eq!(directory.cagesat(&["certify", "p.json", "-o", ".", choice]).exit_code, 0);
        assert_eq!(directory.read("solution.json").trim(), json!(answer.solutions[0]).to_string());
        let rate = |proof| directory.run("rate", &["blocked.cnf", proof]);
        let run = rate("blocked.drat");
        assert!(run.exit_code == 0 && run.stdout.contains("s VERIFIED"), "{choice}: {run:?}");
        let proof = directory.read("blocked.drat");
        // Propagation alone refutes the formulas with short proofs.
        if proof.lines().filter(|line| !line.starts_with('d')).count() > 2000 {
            directory.write("cut.drat", proof.lines().take(50).join("\n") + "\n");
            assert!(rate("cut.drat").stdout.contains("s NOT VERIFIED"), "{choice}");
            rejected += 1;
        }
    }
    assert!(rejected > 0);
}

#[test]
#[ignore = "needs Python with highspy; CAGESAT_PYTHON names the interpreter"]
fn highs_solves_the_lp_file() {
    const PROGRAM: &str = "import highspy
h = highspy.Highs()
h.silent()
assert h.readModel('f.lp') == highspy.HighsStatus.kOk
h.run()
print(h.modelStatusToString(h.getModelStatus()))
print(*(n[1:] for n, v in zip(h.getLp().col_names_, h.getSolution().col_value) if v > 0.5))";
    for ((puzzle, answer), block) in iproduct!(list_cases().into_iter().step_by(2), [false, true]) {
        let directory = TestDirectory::with_puzzle(&puzzle);
        let mut args = vec!["export", "p.json", "--to", "lp", "-o", "f.lp"];
        args.extend((block && answer.verdict != Verdict::None).then_some("--block"));
        directory.cagesat(&args);
        let run = directory.python(PROGRAM, &[]);
        let is_feasible = answer.solutions.len() > usize::from(block);
        assert!(
            run.stdout.starts_with(if is_feasible { "Optimal" } else { "Infeasible" }),
            "{run:?}"
        );
        if is_feasible {
            assert_is_solution(&puzzle, run.stdout.split_whitespace().flat_map(str::parse));
        }
    }
}
