//! Solves a puzzle with human techniques, one deduction at a time, and grades it.
//!
//! Invariant: no step removes a candidate that is in a solution.
//!
//! ```
//! use cagesat::explain::{self, Grade};
//!
//! let puzzle = cagesat::format::read("\\ 4\\ 6\\ \n \\3 _ _ \n \\7 _ _")?;
//! let mut placed_count = 0;
//! let summary = explain::steps(&puzzle, &Default::default(), &mut |step| {
//!     placed_count += step.place.len();
//!     Ok(())
//! })?;
//! assert_eq!((placed_count, summary.rating.unwrap().grade), (4, Grade::Easy));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod deduce;
mod explainer;
mod grade;
mod grid;
mod hint;
mod probing;
mod progress;
mod queue;
mod technique;
mod techniques;
mod text;

use std::collections::BTreeMap;
use std::io;

use serde::Serialize;

use super::{Error, Options, Verdict};
use crate::model::Model;
use crate::puzzle::{Cell, Grid, Puzzle};
use explainer::Explainer;

pub use deduce::{DeductionOutcome, deduce, grade};
pub use grade::{Grade, Rating};
pub use hint::{Hint, HintResult, hint};
pub use progress::{ProgressError, ProgressErrorKind, RowLocation, read_progress};

/// One deduction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// The technique's name.
    pub technique: &'static str,
    /// The difficulty of this use of the technique.
    pub grade: Grade,
    /// The reasoning.
    pub text: String,
    /// The cells that it reasons about.
    pub cells: Vec<Cell>,
    /// The digit that it places, if any.
    pub place: BTreeMap<Cell, u8>,
    /// The candidates that it removes, including the placed digit from the cell's peers.
    pub remove: BTreeMap<Cell, Vec<u8>>,
    /// For a routine step, a short form of `text` for use in a list.
    #[serde(skip)]
    pub brief: Option<String>,
}

/// The result of an explanation.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// Only a unique puzzle has steps.
    pub verdict: Verdict,
    /// `None` if the puzzle is not unique, or the timeout expired before the last step.
    pub rating: Option<Rating>,
    /// The solution of a unique puzzle.
    pub solution: Option<Grid>,
}

/// Calls `visit` with each step that solves a unique puzzle. Each is the easiest one available.
pub fn steps(
    puzzle: &Puzzle,
    options: &Options,
    visit: &mut dyn FnMut(Step) -> io::Result<()>,
) -> Result<Summary, Error> {
    let budget = options.start_budget();
    let (verdict, solution) = solve_unique(puzzle, options)?;
    let mut rating = None;
    if let Some(solution) = &solution {
        let model = Model::new(puzzle);
        let mut explainer = Explainer::new(puzzle, &model, solution, budget);
        while let Some(formatted) = explainer.take_step()? {
            visit(formatted.step)?;
        }
        rating = explainer.get_rating();
    }
    Ok(Summary { verdict, rating, solution })
}

fn solve_unique(puzzle: &Puzzle, options: &Options) -> Result<(Verdict, Option<Grid>), Error> {
    let mut answer = super::solve(puzzle, options)?;
    Ok((answer.verdict, answer.solutions.pop().filter(|_| answer.verdict == Verdict::Unique)))
}
