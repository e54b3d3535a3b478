//! Every command as a whole process: on a set, or on its first puzzle if it takes only one.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};

use divan::Bencher;
use itertools::iproduct;

use crate::sets::{RECIPES, Recipe, SETS, Set, get_temporary_path, write_set};
use crate::{COUNT_LIMIT, Result, get_thread_count, get_timeout, measure};

/// The puzzles of a set that a command takes.
#[derive(Clone, Copy)]
enum Input {
    All,
    First,
    Mistyped,
    Relaxed,
}

/// A name, the input, and the arguments, in which `LIMITS` is `--threads` and `TIMEOUT`.
const COMMANDS: [(&str, Input, &str); 17] = [
    ("solve_one", Input::First, "solve LIMITS"),
    ("solve_json", Input::All, "solve --json LIMITS"),
    ("solve_text", Input::All, "solve LIMITS"),
    ("count_relaxed", Input::Relaxed, "count --json --limit COUNT LIMITS"),
    ("check_mistyped", Input::Mistyped, "check LIMITS"),
    ("check_relaxed", Input::Relaxed, "check LIMITS"),
    ("explain", Input::All, "explain LIMITS"),
    ("explain_hint", Input::All, "explain --hint LIMITS"),
    ("convert", Input::All, "convert --to text"),
    ("render_pdf", Input::All, "render -o all.pdf LIMITS"),
    ("render_png", Input::First, "render -o first.png LIMITS"),
    ("export_dimacs", Input::First, "export --to dimacs TIMEOUT"),
    ("export_opb", Input::First, "export --to opb TIMEOUT"),
    ("export_lp", Input::First, "export --to lp TIMEOUT"),
    ("export_blocked", Input::First, "export --block TIMEOUT"),
    ("certify", Input::First, "certify -o proof TIMEOUT"),
    ("compare", Input::First, "compare --sums combinations --solver varisat LIMITS"),
];

struct Case((&'static str, Input, &'static str), &'static Set);

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0.0, self.1)
    }
}

fn run_binary(arguments: &str, paths: &[&Path]) -> Result {
    let arguments = arguments
        .replace("COUNT", &COUNT_LIMIT.to_string())
        .replace("LIMITS", &format!("--threads {} TIMEOUT", get_thread_count()))
        .replace("TIMEOUT", &format!("--timeout {}", get_timeout().as_secs()));
    let mut command = Command::new(env!("CARGO_BIN_EXE_cagesat"));
    command.args(arguments.split_whitespace()).args(paths).current_dir(get_temporary_path(""));
    let output = command.stdout(Stdio::null()).stderr(Stdio::piped()).output()?;
    match output.status.code() {
        Some(0 | 1) => Ok(()),
        Some(3) => Err("timeout".into()),
        _ => Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("failed").into()),
    }
}

#[divan::bench(args = iproduct!(COMMANDS, &*SETS).map(|(command, set)| Case(command, set)))]
fn run(bencher: Bencher, &Case((_, input, arguments), set): &Case) {
    let puzzles = match input {
        Input::All => set.puzzles().to_vec(),
        Input::First => set.puzzles()[..1].to_vec(),
        Input::Mistyped => set.build_mistyped(),
        Input::Relaxed => set.build_relaxed(),
    };
    let path = write_set("input", &puzzles);
    measure(bencher, puzzles.len(), || run_binary(arguments, &[&path]));
}

#[divan::bench(args = &*SETS)]
fn decode(bencher: Bencher, set: &Set) {
    std::fs::write(get_temporary_path("first.out"), "s UNSATISFIABLE\n").unwrap();
    let path = write_set("input", &set.puzzles()[..1]);
    match run_binary("export --block -o first.cnf TIMEOUT", &[&path]) {
        Ok(()) => measure(bencher, 1, || run_binary("decode first.cnf first.out", &[])),
        Err(error) => print!("{error}"),
    }
}

#[divan::bench(args = RECIPES)]
fn generate(bencher: Bencher, recipe: Recipe) {
    let (Recipe { kind, side, grade, .. }, count) = (recipe, recipe.get_sample_size());
    let arguments =
        format!("generate {kind} --size {side} --grade {grade} --count {count} --seed 1 LIMITS");
    measure(bencher, count as usize, || run_binary(&arguments, &[]));
}

#[divan::bench]
fn print_version(bencher: Bencher) {
    measure(bencher, 1, || run_binary("--version", &[]));
}
