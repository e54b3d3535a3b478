//! Counts and lists solutions.
//!
//! Invariant: a count never exceeds the true number, and is `complete` only when it equals it. To
//! know that at the limit, the search looks for one solution more.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::subproblem::{Problem, Subproblem};
use super::{Error, Options, Stats};
use crate::puzzle::{Grid, Puzzle};
use crate::solver::EnumerationStatus;

/// The result of [`count`] or [`list`].
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    /// The number of solutions, or a lower bound on it if not `complete`.
    pub count: BigUint,
    /// Whether there is no further solution.
    pub complete: bool,
    /// Whether the timeout or a cancellation interrupted the search.
    pub timed_out: bool,
    /// The time and search effort.
    pub stats: Stats,
}

/// Counts the solutions, up to `limit`. The components of a Kakuro are counted separately.
pub fn count(puzzle: &Puzzle, limit: Option<u64>, options: &Options) -> Result<Count, Error> {
    let problem = Problem::new(puzzle, options);
    let (mut product, mut timed_out, mut is_refuted) = (BigUint::from(1u8), false, false);
    let fixed = problem.for_each_subproblem(|Subproblem { solver, .. }| {
        // Enough to take `product` past `limit`; after that, 1 shows that a component is satisfiable.
        let max_count =
            limit.map(|limit| u64::try_from(limit / &product).unwrap_or(limit).saturating_add(1));
        let (count, status) = solver.count(&problem.context.budget, max_count)?;
        product *= count;
        timed_out |= status == EnumerationStatus::OutOfBudget;
        is_refuted = count == 0 && status == EnumerationStatus::Exhausted;
        Ok(if count == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    if fixed.is_none() || is_refuted {
        (product, timed_out) = (BigUint::ZERO, false);
    }
    let stats = problem.context.get_stats();
    Ok(match limit.map(BigUint::from).filter(|limit| product > *limit) {
        Some(limit) => Count { count: limit, complete: false, timed_out: false, stats },
        None => Count { count: product, complete: !timed_out, timed_out, stats },
    })
}

/// Visits each solution once, up to `limit`, and counts those visited.
pub fn list(
    puzzle: &Puzzle,
    limit: Option<u64>,
    options: &Options,
    visit: &mut dyn FnMut(Grid) -> ControlFlow<()>,
) -> Result<Count, Error> {
    let problem = Problem::new(puzzle, options);
    let (mut count, mut result) = (0, Ok(()));
    let mut solver = options.backend.open(&problem.model, options.encoding)?;
    let status = solver.enumerate(&problem.context.budget, &mut |digits| {
        if Some(count) == limit {
            return ControlFlow::Break(());
        }
        count += 1;
        let grid = problem.build_verified_grid(digits).map_err(|error| result = Err(error));
        grid.map_or(ControlFlow::Break(()), &mut *visit)
    })?;
    problem.context.record_counters(solver.get_counters());
    result.map(|()| Count {
        count: count.into(),
        complete: status == EnumerationStatus::Exhausted,
        timed_out: status == EnumerationStatus::OutOfBudget,
        stats: problem.context.get_stats(),
    })
}
