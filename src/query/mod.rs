//! The queries on a puzzle: solve, count, export, certify, diagnose and explain.
//!
//! Invariant: every returned grid has passed the verifier.

pub(crate) mod backbone;
mod context;
mod count;
pub mod diagnose;
pub mod explain;
pub mod formula;
mod options;
mod solve;
mod subproblem;

use crate::encode::EncodeError;
use crate::puzzle::{ShapeError, VerifyError};
use crate::solver::SolverError;

pub(crate) use context::SolveContext;
pub use context::Stats;
pub use count::{Count, count, list};
pub use formula::export;
pub use options::{Backend, Options};
pub use solve::{Answer, Verdict, solve, solve_first};
pub(crate) use subproblem::build_model;

/// Why a query has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A solver failed, or cannot take these options.
    #[error(transparent)]
    Solver(#[from] SolverError),
    /// The formula exceeds a limit of its encoding.
    #[error(transparent)]
    Encode(#[from] EncodeError),
    /// The query runs only on the native solver, and this one was requested.
    #[error("a diagnosis needs the native solver, not {0}")]
    UnsupportedBackend(String),
    /// A grid from the caller does not fit the puzzle.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The verifier rejected a solver's grid.
    #[error("the solver's grid breaks the rules: {0}")]
    InvalidSolution(#[from] VerifyError),
    /// A cross-check failed, which indicates a bug.
    #[error("internal error: {0}")]
    Internal(String),
    /// Writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A solution was needed, and there is none.
    #[error("the puzzle has no solution")]
    NoSolution,
    /// A solution was needed, and the timeout expired first.
    #[error("time ran out before a solution was found")]
    Timeout,
}
