//! Runs `cagesat` and other programs in a temporary directory.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use cagesat::Puzzle;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_cagesat");
pub const KILLER: &str = "abbc\nadec\nfdee\nffgg\na=4 b=5 c=6 d=5 e=8 f=9 g=3\n";
/// A unique Kakuro, whose digits are 1, 2, 3 and 4 in reading order.
pub const KAKURO: &str = "\\ 4\\ 6\\\n\\3 _ _\n\\7 _ _\n";
pub const AMBIGUOUS: &str = "\\ 3\\ 3\\\n\\3 _ _\n\\3 _ _\n";
pub const UNSOLVABLE: &str = "\\ 4\\ 6\\\n\\19 _ _\n\\7 _ _\n";

#[derive(Debug, PartialEq)]
pub struct CommandOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    /// Waits for a program whose output is piped.
    pub fn wait_for(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Self { exit_code: output.status.code().unwrap(), stdout: out, stderr: err }
    }

    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }

    #[track_caller]
    pub fn assert_rejected(&self, expected: &str) {
        assert!(
            self.exit_code == 2 && self.stdout.is_empty() && self.stderr.contains(expected),
            "{self:?}"
        );
    }
}

/// A working directory, with the programs' temporary files in its `tmp`.
pub struct TestDirectory(tempfile::TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        fs::create_dir(directory.path("tmp")).unwrap();
        directory
    }

    /// A directory with the puzzle in `p.json`.
    pub fn with_puzzle(puzzle: &Puzzle) -> Self {
        let directory = Self::new();
        directory.write("p.json", cagesat::format::to_json(puzzle));
        directory
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn count_entries(&self, name: &str) -> usize {
        fs::read_dir(self.path(name)).unwrap().count()
    }

    /// Starts a program with all three streams piped.
    pub fn spawn(&self, program: &str, args: &[&str]) -> Child {
        let mut command = Command::new(if program == "cagesat" { BINARY } else { program });
        command.args(args).current_dir(self.0.path());
        command.env("TMPDIR", self.path("tmp")).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().unwrap_or_else(|error| panic!("cannot run {program}: {error}"))
    }

    pub fn run(&self, program: &str, args: &[&str]) -> CommandOutput {
        CommandOutput::wait_for(self.spawn(program, args))
    }

    pub fn cagesat(&self, args: &[&str]) -> CommandOutput {
        self.run("cagesat", args)
    }

    /// Runs a program in the interpreter that `CAGESAT_PYTHON` names, or else in `python3`.
    pub fn python(&self, program: &str, args: &[&str]) -> CommandOutput {
        let python = std::env::var("CAGESAT_PYTHON").unwrap_or("python3".into());
        self.run(&python, &[&["-B", "-c", program], args].concat())
    }
}

pub fn cagesat(args: &[&str]) -> CommandOutput {
    TestDirectory::new().cagesat(args)
}

/// Sends a signal, such as `INT`.
pub fn send_signal(child: &Child, name: &str) {
    assert_eq!(
        TestDirectory::new().run("sh", &["-c", &format!("kill -{name} {}", child.id())]).exit_code,
        0
    );
}

/// A SAT answer that assigns `digits` to the cells, for a formula with no auxiliary variables.
pub fn format_kakuro_answer(digits: [usize; 4]) -> String {
    let lits = digits.iter().enumerate().map(|(cell, digit)| format!("{} ", cell * 9 + digit));
    format!("s SATISFIABLE\nv {}0\n", lits.collect::<String>())
}

/// A unique Kakuro, 1 2 / 2 1, whose runs have one combination each, so it needs no auxiliary variables.
pub const NO_AUXILIARY_KAKURO: &str = "\\ 3\\ 3\\\n\\3 1 _\n\\3 _ _\n";
