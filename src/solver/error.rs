//! The errors of a solver, and the validation of a caller's literals.

use std::io;
use std::process::ExitStatus;

use cagesat_encodings::ReplyError;

use super::DomainLiteral;
use crate::encode::EncodeError;
use crate::model::{CellId, Model};
use crate::puzzle::Cell;

pub(super) type Result<T> = std::result::Result<T, SolverError>;

/// A solver failed, or its input is invalid. It is never a verdict on the puzzle.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each has its message.
pub enum SolverError {
    #[error("cell id {} is out of range for a model of {cell_count} cells", cell.0)]
    CellOutOfRange { cell: CellId, cell_count: usize },
    #[error(transparent)]
    Encode(#[from] EncodeError),
    #[error("{engine} failed: {message}")]
    Engine { engine: &'static str, message: String },
    #[error("the SAT solver's model has no single digit for {0}")]
    InvalidModel(Cell),
    #[error("expected a command, such as 'cadical -q'")]
    EmptyCommand,
    #[error("missing closing quote")]
    UnclosedQuote,
    #[error("the solver `{command}` failed: {error}")]
    External { command: String, error: ExternalError },
}

impl SolverError {
    pub(super) fn from_engine(engine: &'static str, error: impl ToString) -> Self {
        Self::Engine { engine, message: error.to_string() }
    }
}

/// Why a run of an external solver gave no valid answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each has its message.
pub enum ExternalError {
    #[error("cannot run it: no such program")]
    NotFound,
    #[error("cannot run it: {0}")]
    Spawn(io::Error),
    #[error("cannot use a temporary file: {0}")]
    TemporaryFile(#[from] io::Error),
    #[error("it printed more than {} MiB", max_bytes >> 20)]
    OutputLimit { max_bytes: u64 },
    #[error("it ended with {status}{}{stderr}", if stderr.is_empty() { "" } else { ", saying: " })]
    Crash { status: ExitStatus, stderr: String },
    #[error(transparent)]
    Reply(#[from] ReplyError),
    #[error("the answer contradicts its exit code {0}")]
    ExitCode(i32),
    #[error("its model breaks the rules: clause {0} is false")]
    FalseClause(usize),
    #[error("its model is a solution that the formula has blocked")]
    BlockedSolution,
}

/// Checks cell ids. `add_clause` cannot return an error, so this defers it to every later search.
#[derive(Clone)]
pub(super) struct LiteralValidator {
    cell_count: usize,
    rejected_cell: Option<CellId>,
}

impl LiteralValidator {
    pub fn new(model: &Model) -> Self {
        Self { cell_count: model.cells().len(), rejected_cell: None }
    }

    fn find_invalid_cell(&self, literals: &[DomainLiteral]) -> Option<CellId> {
        let mut cells = literals.iter().map(|literal| literal.cell);
        self.rejected_cell.or_else(|| cells.find(|cell| cell.index() >= self.cell_count))
    }

    /// Returns whether `clause` and all earlier clauses are valid.
    pub fn accept_clause(&mut self, clause: &[DomainLiteral]) -> bool {
        self.rejected_cell = self.find_invalid_cell(clause);
        self.rejected_cell.is_none()
    }

    /// Fails if `assumptions` or an added clause is invalid.
    pub fn validate_query(&self, assumptions: &[DomainLiteral]) -> Result<()> {
        let to_error = |cell| SolverError::CellOutOfRange { cell, cell_count: self.cell_count };
        self.find_invalid_cell(assumptions).map(to_error).map_or(Ok(()), Err)
    }
}
