//! The interface that all solver back ends implement.
//!
//! Invariant: clauses and assumptions mention only cells, so solutions that differ only in an
//! auxiliary variable are never counted twice.

mod budget;
pub(crate) mod cnf;
mod error;
pub mod external;
pub(crate) mod native;

use std::ops::ControlFlow;

use serde::Serialize;

use crate::model::{CellId, Digits};
use error::{LiteralValidator, Result};

pub use budget::{Budget, CancellationToken};
pub use error::{ExternalError, SolverError};

/// A literal that is true if `cell` holds one of `digits`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DomainLiteral {
    /// The cell. An id outside the model causes [`SolverError::CellOutOfRange`].
    pub cell: CellId,
    /// The digits. Those above the model's maximum digit are ignored.
    pub digits: Digits,
}

impl DomainLiteral {
    /// `cell` holds `digit`. This is always false if `digit` is out of range.
    pub fn equal(cell: CellId, digit: u8) -> Self {
        Self { cell, digits: Digits::singleton(digit) }
    }

    /// `cell` does not hold `digit`. This is always true if `digit` is out of range.
    pub fn not_equal(cell: CellId, digit: u8) -> Self {
        Self { cell, digits: Digits(!Digits::singleton(digit).0) }
    }
}

/// The clause that excludes `solution`, which has a digit for each cell.
pub fn build_blocking_clause(solution: &[u8]) -> Vec<DomainLiteral> {
    let entries = (0..).map(CellId).zip(solution);
    entries.map(|(cell, &digit)| DomainLiteral::not_equal(cell, digit)).collect()
}

/// The result of [`Solver::solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<Solution = Vec<u8>> {
    /// A solution: by default a digit for each cell, by [`CellId`].
    Satisfiable(Solution),
    /// There is no solution under the clauses and assumptions.
    Unsatisfiable,
    /// The budget was exhausted first.
    Unknown,
}

/// Why an enumeration of solutions ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnumerationStatus {
    /// Every solution was visited.
    Exhausted,
    /// The callback returned `Break`, or the solution limit was reached.
    Stopped,
    /// The budget was exhausted.
    OutOfBudget,
}

/// Search statistics. A counter that the solver does not report is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counters {
    /// Branching decisions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decisions: Option<u64>,
    /// Conflicts, including the failed nodes of a search without learning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflicts: Option<u64>,
    /// Variables in the CNF.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<u64>,
    /// Clauses in the CNF.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clauses: Option<u64>,
    /// Cages that fell back from `combinations` to a pseudo-Boolean encoding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallbacks: Option<u64>,
}

impl Counters {
    pub(crate) fn from_search(decisions: u64, conflicts: u64) -> Self {
        Self { decisions: Some(decisions), conflicts: Some(conflicts), ..Self::default() }
    }
}

impl std::ops::Add for Counters {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let add = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).reduce(|a, b| a + b);
        Self {
            decisions: add(self.decisions, other.decisions),
            conflicts: add(self.conflicts, other.conflicts),
            variables: add(self.variables, other.variables),
            clauses: add(self.clauses, other.clauses),
            fallbacks: add(self.fallbacks, other.fallbacks),
        }
    }
}

/// An incremental solver for one model.
pub trait Solver {
    /// Adds the disjunction of `clause`. If one of its cells is out of range, every later `solve`,
    /// `count` and `enumerate` returns [`SolverError::CellOutOfRange`].
    fn add_clause(&mut self, clause: &[DomainLiteral]);

    /// Searches for a solution in which all `assumptions` are true.
    fn solve(&mut self, assumptions: &[DomainLiteral], budget: &Budget) -> Result<Outcome>;

    /// The statistics of all calls so far.
    fn get_counters(&self) -> Counters;

    /// Sets the maximum number of threads, if the solver supports parallel search.
    fn set_thread_count(&mut self, _thread_count: usize) {}

    /// Counts the solutions, up to `limit`. Later searches may omit the counted solutions.
    fn count(&mut self, budget: &Budget, limit: Option<u64>) -> Result<(u64, EnumerationStatus)> {
        let mut count = 0;
        let status = self.enumerate(budget, &mut |_| {
            count += 1;
            if Some(count) == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok((count, status))
    }

    /// Calls `visit` once for each solution. Later searches may omit the visited solutions.
    fn enumerate(
        &mut self,
        budget: &Budget,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<EnumerationStatus> {
        loop {
            match self.solve(&[], budget)? {
                Outcome::Unsatisfiable => return Ok(EnumerationStatus::Exhausted),
                Outcome::Unknown => return Ok(EnumerationStatus::OutOfBudget),
                Outcome::Satisfiable(digits) if visit(&digits).is_break() => {
                    return Ok(EnumerationStatus::Stopped);
                }
                Outcome::Satisfiable(digits) => self.add_clause(&build_blocking_clause(&digits)),
            }
        }
    }
}
