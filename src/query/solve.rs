//! Solves a puzzle, and decides whether the solution is unique.
//!
//! Invariant: `unique` and `none` are reported only after an exhaustive search.

use std::iter::{once, zip};
use std::ops::ControlFlow;
use std::slice;

use serde::Serialize;

use super::subproblem::{Problem, Subproblem};
use super::{Error, Options, Stats};
use crate::puzzle::{Grid, Puzzle};
use crate::solver::EnumerationStatus;

/// How many solutions a puzzle has, as far as is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// Exactly one.
    Unique,
    /// At least two.
    Multiple,
    /// None.
    None,
    /// At least one; uniqueness was not requested, or the timeout expired.
    Solved,
    /// The timeout expired before any was found.
    Unknown,
}

/// The result of [`solve`].
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// The verdict.
    pub verdict: Verdict,
    /// Up to two verified grids.
    pub solutions: Vec<Grid>,
    /// Whether the timeout or a cancellation interrupted the search.
    pub timed_out: bool,
    /// The time and search effort.
    pub stats: Stats,
}

/// Solves a puzzle, then blocks that solution and solves again to decide whether it is unique.
pub fn solve(puzzle: &Puzzle, options: &Options) -> Result<Answer, Error> {
    find_solutions(&Problem::new(puzzle, options), 2)
}

/// Finds one solution, without checking uniqueness.
pub fn solve_first(puzzle: &Puzzle, options: &Options) -> Result<Answer, Error> {
    find_solutions(&Problem::new(puzzle, options), 1)
}

/// `max_count` is 1 or 2.
fn find_solutions(problem: &Problem, max_count: usize) -> Result<Answer, Error> {
    // The first solution of each subproblem, and a second solution of at most one.
    let (mut first, mut second) = (Vec::new(), None);
    let (mut failure, mut timed_out) = (None, false);
    let fixed = problem.for_each_subproblem(|Subproblem { solver, cells }| {
        let (limit, mut found) = (if second.is_none() { max_count } else { 1 }, Vec::new());
        let status = solver.enumerate(&problem.context.budget, &mut |digits| {
            found.push((cells.map(<[_]>::to_vec), digits.to_vec()));
            if found.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        timed_out |= status == EnumerationStatus::OutOfBudget;
        if found.is_empty() {
            let is_refuted = status == EnumerationStatus::Exhausted;
            failure = Some(if is_refuted { Verdict::None } else { Verdict::Unknown });
            return Ok(ControlFlow::Break(()));
        }
        second = second.take().or(found.drain(1..).next());
        first.append(&mut found);
        Ok(ControlFlow::Continue(()))
    })?;

    let mut solutions = Vec::new();
    if let (Some(mut merged), None) = (fixed, failure) {
        for partial_solutions in once(&first[..]).chain(second.as_ref().map(slice::from_ref)) {
            for (cells, digits) in partial_solutions {
                match cells {
                    Some(cells) => {
                        zip(cells, digits).for_each(|(id, &digit)| merged[id.index()] = digit)
                    }
                    None => merged.copy_from_slice(digits),
                }
            }
            solutions.push(problem.build_verified_grid(&merged)?);
        }
    }
    let verdict = match solutions.len() {
        0 => failure.unwrap_or(Verdict::None),
        1 if max_count > 1 && !timed_out => Verdict::Unique,
        1 => Verdict::Solved,
        _ => Verdict::Multiple,
    };
    let timed_out = timed_out && matches!(verdict, Verdict::Solved | Verdict::Unknown);
    Ok(Answer { verdict, solutions, timed_out, stats: problem.context.get_stats() })
}
