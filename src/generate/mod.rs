//! Generates puzzles that are unique, have a requested grade, and have no givens.
//!
//! Invariant: the puzzles depend only on the request, the grader and exact verdicts; never on the
//! clock, the threads, or which solution a solver finds first.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use cagesat::explain::Grade;
//! use cagesat::generate::{Design, Request, Style};
//!
//! let design = Design::Killer { size: 6, style: Style::default() };
//! let request = Request::new(design, Some(Grade::Easy), 7)?;
//! let mut puzzles = Vec::new();
//! request.run(2, &Default::default(), &mut |puzzle| {
//!     puzzles.push(puzzle);
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!((puzzles.len(), puzzles[1].grade), (2, Grade::Easy));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod context;
mod kakuro;
mod killer;
mod layout;
mod request;
mod symmetry;

use crate::explain::Grade;
use crate::puzzle::{Grid, Puzzle};

pub use request::{Design, KAKURO_SIDES, KILLER_SIZES, Request, RequestError, Style};
pub use symmetry::Symmetry;

type Result<T> = std::result::Result<T, GenerateError>;
/// The result of one search from a random state. `None` asks for a restart.
type SearchResult = Result<Option<GeneratedPuzzle>>;

/// A new puzzle, which the solver has proved unique.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedPuzzle {
    /// The puzzle, with an id and a title that name its grade and seed.
    pub puzzle: Puzzle,
    /// Its solution.
    pub solution: Grid,
    /// Its grade.
    pub grade: Grade,
}

/// Why there are fewer puzzles than requested.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The work limit for one puzzle was reached. Such a puzzle is rare, if there is one.
    #[error("the search gave up; such a puzzle is rare, or there is none")]
    NotFound,
    /// The work limit was reached before any cages or black squares matched the [`Style`].
    #[error("the search found no layout of that size, symmetry and largest cage or run")]
    NoLayout,
    /// The all-different rules of the layout are unsatisfiable.
    #[error("no digits fit the layout, whatever its sums")]
    InfeasibleLayout,
    /// The layout has this rule, which the search cannot enforce.
    #[error("the generator does not support {0}")]
    UnsupportedRule(String),
    /// The search finds only duplicates of puzzles in the series.
    #[error("the search finds only repeats of the puzzles already made")]
    OnlyDuplicates,
    /// The timeout for one puzzle expired, or the request was cancelled.
    #[error("time ran out")]
    Timeout,
    /// The solver or the operating system failed.
    #[error(transparent)]
    Query(#[from] crate::Error),
}
