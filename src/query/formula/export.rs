//! Writes a puzzle as a formula for external solvers.
//!
//! Invariant: the same puzzle and options give the same bytes.

use std::io::Write;

use crate::encode::{Formula, FormulaSize, LinearFormat, write_dimacs, write_linear};
use crate::puzzle::{Grid, Puzzle};
use crate::query::{Backend, Error, Options, Verdict, build_model, solve_first};
use crate::solver::cnf::BudgetedWriter;

/// Writes the puzzle's CNF in DIMACS form. With `block`, one solution is found first and forbidden,
/// so that the formula is unsatisfiable exactly when the puzzle is unique.
///
/// If the timeout expires during the writing, the error is an [`std::io::ErrorKind::TimedOut`].
pub fn export(
    puzzle: &Puzzle,
    block: bool,
    options: &Options,
    out: &mut dyn Write,
) -> Result<FormulaSize, Error> {
    let budget = options.start_budget();
    let blocked = block.then(|| find_first_solution(puzzle, options)).transpose()?;
    let (model, out) = (build_model(puzzle, options), &mut BudgetedWriter::new(out, &budget));
    Formula::check(&model, options.encoding)?;
    Ok(write_dimacs(puzzle, &model, options.encoding, blocked.as_deref(), out)?)
}

/// Like [`export`], for the 0-1 linear model. It uses only the `rules` of the encoding.
pub fn export_linear(
    puzzle: &Puzzle,
    format: LinearFormat,
    block: bool,
    options: &Options,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let budget = options.start_budget();
    let blocked = block.then(|| find_first_solution(puzzle, options)).transpose()?;
    let (model, out) = (build_model(puzzle, options), &mut BudgetedWriter::new(out, &budget));
    Ok(write_linear(puzzle, &model, format, options.encoding.rules, blocked.as_deref(), out)?)
}

fn find_first_solution(puzzle: &Puzzle, options: &Options) -> Result<Vec<u8>, Error> {
    // One thread finds the same solution every time.
    let options = Options { backend: Backend::Native, threads: 1, ..options.clone() };
    let answer = solve_first(puzzle, &options)?;
    let error = if answer.verdict == Verdict::None { Error::NoSolution } else { Error::Timeout };
    answer.solutions.first().map(|grid| list_digits(puzzle, grid)).ok_or(error)
}

/// The digit of each fillable cell, in reading order.
pub(super) fn list_digits(puzzle: &Puzzle, grid: &Grid) -> Vec<u8> {
    puzzle.cells().into_iter().map(|cell| grid[cell]).collect()
}
