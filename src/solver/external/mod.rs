//! An external DIMACS solver, run as a child process.
//!
//! Invariant: a model is accepted only if it satisfies every clause, and "unsatisfiable" only after
//! a normal exit. Temporary files last for one call.

mod child;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::process::Command;
use std::str::FromStr;

use cagesat_encodings::{Assignment, Cnf, DimacsWriter, Lit, ModelEnding, Reply, ReplyError, Sink};

use super::cnf::{self, BudgetedWriter, Engine};
use super::{Budget, ExternalError, Outcome, Solver, SolverError};
use crate::encode::Encoding;
use crate::model::Model;

const FORMULA: &str = "{formula}";
const RESULT: &str = "{result}";
/// The output limit, to which [`BYTES_PER_LITERAL`] is added for each variable of the model.
const MAX_OUTPUT_BYTES: u64 = 256 << 20;
const BYTES_PER_LITERAL: u64 = 16;

/// The command line of a SAT solver, split into words as a shell would but with no expansion.
///
/// The formula's path replaces `{formula}`, or else is appended. The path of a result file replaces
/// `{result}`, and is appended for a solver with MiniSat's command line.
///
/// ```
/// let backend = cagesat::Backend::External("cadical -q".parse()?);
/// assert_eq!(backend.trusted(), Some("cadical -q"));
/// # Ok::<(), cagesat::solver::SolverError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct External {
    command: String,
    program: String,
    arguments: Vec<String>,
}

impl FromStr for External {
    type Err = SolverError;

    fn from_str(command: &str) -> Result<Self, SolverError> {
        let words = shell_words::split(command).map_err(|_| SolverError::UnclosedQuote)?;
        let (program, arguments) = words.split_first().ok_or(SolverError::EmptyCommand)?;
        let (command, program) = (command.trim().to_owned(), program.clone());
        let mut external = Self { command, program, arguments: arguments.to_vec() };
        external.add_placeholder(FORMULA);
        if Path::new(&external.program).file_stem().is_some_and(|name| name == "minisat") {
            external.add_placeholder(RESULT);
        }
        Ok(external)
    }
}

impl External {
    /// The command as it was given.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// This solver on the CNF of `model`. Each search starts a new process.
    pub(crate) fn open(&self, model: &Model, encoding: Encoding) -> super::Result<Box<dyn Solver>> {
        let external = self.clone();
        cnf::create_solver(model, encoding, move || ExternalEngine {
            external: external.clone(),
            clauses: Cnf::default(),
            base_clause_count: None,
        })
    }

    /// Appends `placeholder` unless an argument contains it. Returns whether it was appended.
    fn add_placeholder(&mut self, placeholder: &str) -> bool {
        let is_missing = !self.arguments.iter().any(|word| word.contains(placeholder));
        self.arguments.extend(is_missing.then(|| placeholder.to_owned()));
        is_missing
    }

    fn build_command(&self, formula: &Path, result: &Path) -> Command {
        let substitute = |word: &String| {
            let mut placeholders = [(FORMULA, formula), (RESULT, result)].into_iter();
            let substituted = placeholders.find_map(|(placeholder, path)| {
                let (prefix, suffix) = word.split_once(placeholder)?;
                Some(OsString::from_iter([prefix.as_ref(), path.as_os_str(), suffix.as_ref()]))
            });
            substituted.unwrap_or(word.into())
        };
        let mut command = Command::new(&self.program);
        command.args(self.arguments.iter().map(substitute));
        command
    }
}

type RunResult = Result<Outcome<Vec<Lit>>, ExternalError>;

struct ExternalEngine {
    external: External,
    clauses: Cnf,
    /// The clause count at the first search. Later clauses block solutions.
    base_clause_count: Option<usize>,
}

impl Engine for ExternalEngine {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.clauses.add_clause(clause);
    }

    fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> super::Result<Outcome<Vec<Lit>>> {
        self.base_clause_count.get_or_insert(self.clauses.clause_count());
        let mut answer = self.run_process(assumptions, budget);
        // A solver that prints no model may expect a result file.
        if matches!(answer, Err(ExternalError::Reply(ReplyError::NoModel)))
            && self.external.add_placeholder(RESULT)
        {
            answer = self.run_process(assumptions, budget).map_err(|error| match error {
                ExternalError::Crash { .. } => ReplyError::NoModel.into(),
                error => error,
            });
        }
        let command = self.external.command.clone();
        answer.or_else(|error| match budget.is_exhausted() {
            true => Ok(Outcome::Unknown),
            false => Err(SolverError::External { command, error }),
        })
    }
}

impl ExternalEngine {
    fn iter_clauses<'a>(&'a self, assumptions: &'a [Lit]) -> impl Iterator<Item = &'a [Lit]> {
        self.clauses.clauses().chain(assumptions.chunks(1))
    }

    fn run_process(&self, assumptions: &[Lit], budget: &Budget) -> RunResult {
        let directory = tempfile::Builder::new().prefix("cagesat").tempdir()?;
        let [formula, result, stdout, stderr] =
            ["formula.cnf", "result", "stdout", "stderr"].map(|name| directory.path().join(name));
        self.write_formula(assumptions, BudgetedWriter::new(File::create(&formula)?, budget))?;
        File::create(&result)?;

        let mut command = self.external.build_command(&formula, &result);
        command.stdin(File::open(&formula)?);
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let max_bytes = MAX_OUTPUT_BYTES + BYTES_PER_LITERAL * self.clauses.variable_count() as u64;
        let is_too_large = |path| fs::metadata(path).is_ok_and(|file| file.len() > max_bytes);
        let must_stop =
            || budget.is_exhausted() || [&stdout, &stderr].into_iter().any(is_too_large);
        let status = match child::run_command(&mut command, must_stop) {
            Ok(Some(status)) => status,
            Ok(None) if budget.is_exhausted() => return Ok(Outcome::Unknown),
            Ok(None) => return Err(ExternalError::OutputLimit { max_bytes: MAX_OUTPUT_BYTES }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(ExternalError::NotFound);
            }
            Err(error) => return Err(ExternalError::Spawn(error)),
        };
        // clasp exits with 30 if it finds a model and also exhausts the search space.
        let Some(code @ (0 | 10 | 20 | 30)) = status.code() else {
            let stderr = read_last_line(&stderr).unwrap_or_default();
            return Err(ExternalError::Crash { status, stderr });
        };
        let output = File::open(&stdout)?.chain(&b"\n"[..]).chain(File::open(&result)?);
        match (Reply::read(BufReader::new(output))?, code) {
            (Reply::Unsatisfiable, 0 | 20) => Ok(Outcome::Unsatisfiable),
            (Reply::Satisfiable { literals, ending }, 0 | 10 | 30)
            | (Reply::Satisfiable { literals, ending: ending @ ModelEnding::Exhausted }, 20) => {
                self.verify_model(literals, ending, assumptions)
            }
            _ => Err(ExternalError::ExitCode(code)),
        }
    }

    fn write_formula(&self, assumptions: &[Lit], out: impl io::Write) -> io::Result<()> {
        let variable_count = self.clauses.variable_count() as u64;
        let clause_count = (self.clauses.clause_count() + assumptions.len()) as u64;
        let mut writer = DimacsWriter::new(out, ["cagesat"], variable_count, clause_count);
        for clause in self.iter_clauses(assumptions) {
            if writer.is_closed() {
                break;
            }
            writer.add_clause(clause);
        }
        writer.finish()
    }

    fn verify_model(&self, model: Vec<Lit>, ending: ModelEnding, assumptions: &[Lit]) -> RunResult {
        let assignment = Assignment::new(&model, self.clauses.variable_count())?;
        if ending == ModelEnding::Unterminated
            && !self.iter_clauses(assumptions).all(|clause| assignment.assigns_all(clause))
        {
            return Err(ReplyError::CutShort.into());
        }
        match self.iter_clauses(assumptions).position(|clause| !assignment.satisfies(clause)) {
            None => Ok(Outcome::Satisfiable(model)),
            Some(index) if Some(index) < self.base_clause_count => {
                Err(ExternalError::FalseClause(index + 1))
            }
            Some(_) => Err(ExternalError::BlockedSolution),
        }
    }
}

/// The last nonblank line of the file at `path`, truncated to 200 characters.
fn read_last_line(path: &Path) -> Option<String> {
    let bytes = fs::read(path).ok()?;
    Some(format!("{:.200}", String::from_utf8_lossy(&bytes).trim().lines().next_back()?))
}
