//! The native solver, which searches over the literals of the CNF without building the CNF.
//!
//! It has two searches: [`cdcl`] and [`simd_dfs`]. [`portfolio`] schedules them, and [`parallel`]
//! runs either on several threads.
//!
//! Invariant: both searches enforce the model and every added clause.

mod cdcl;
mod parallel;
mod portfolio;
mod presolve;
mod simd_dfs;
#[cfg(test)]
mod tests;
mod worker;

use std::ops::{AddAssign, ControlFlow};

use super::error::{LiteralValidator, Result};
use super::{Budget, Counters, DomainLiteral, EnumerationStatus, Outcome, Solver};
use crate::model::{Digits, Model, RuleSet};
use crate::puzzle::RuleId;
use cdcl::Cdcl;
use portfolio::Portfolio;
use simd_dfs::SimdDfs;
use worker::{CollectMode, SolutionCollector};

pub(crate) use cdcl::{Cause, Inference};
pub(crate) use presolve::presolve;

/// The maximum number of solution digits that `enumerate` buffers.
const MAX_BUFFERED_DIGITS: u64 = 1 << 20;
/// Each thread gets a copy of the solver, so an arbitrary thread count could exhaust memory.
const MAX_THREAD_COUNT: usize = 1024;

#[derive(Clone, Copy, Default)]
struct SearchCounters {
    decisions: u64,
    conflicts: u64,
}

impl AddAssign for SearchCounters {
    fn add_assign(&mut self, other: Self) {
        self.decisions += other.decisions;
        self.conflicts += other.conflicts;
    }
}

/// The native solver for one model.
#[derive(Clone)]
pub(crate) struct NativeSolver<'m> {
    model: &'m Model,
    rules: RuleSet,
    cdcl: Cdcl<'m>,
    /// Built when CDCL first exceeds its initial conflict limit.
    simd_dfs: Option<SimdDfs>,
    /// Empty unless the SIMD search supports the model.
    added_clauses: Vec<Vec<DomainLiteral>>,
    validator: LiteralValidator,
    thread_count: usize,
    is_refuted: bool,
}

impl<'m> NativeSolver<'m> {
    pub fn new(model: &'m Model, rules: RuleSet) -> Self {
        Self {
            model,
            rules,
            cdcl: Cdcl::new(model, rules),
            simd_dfs: None,
            added_clauses: Vec::new(),
            validator: LiteralValidator::new(model),
            thread_count: 1,
            is_refuted: false,
        }
    }

    /// The cell domains after root propagation, or `None` if it refutes the model. A new solver has
    /// no implied constraints yet.
    pub fn propagate_root(&mut self) -> Option<impl ExactSizeIterator<Item = Digits> + Clone> {
        let domains = self.cdcl.propagate_root();
        self.is_refuted |= domains.is_none();
        domains
    }

    /// Adds now the implied constraints that a search would add in stages.
    pub fn add_implied_constraints(&mut self) {
        self.cdcl.add_all_stages();
    }

    /// Records the data that [`Self::extract_core`] needs. It must precede any search.
    pub fn enable_core_tracking(&mut self) {
        self.cdcl.enable_core_tracking();
    }

    /// An unsatisfiable core, if the model was refuted without added clauses. It has every sum and
    /// given, unless CDCL found the refutation after [`Self::enable_core_tracking`].
    pub fn extract_core(self) -> Option<Vec<RuleId>> {
        let model = self.model;
        let list_all_rules = || {
            let sums = model.constraints().filter(|constraint| constraint.sum().is_some());
            let givens = (model.cells().iter().zip(model.candidates()))
                .filter(|&(_, &digits)| digits != Digits::up_to(model.max_digit()))
                .map(|(&cell, _)| RuleId::Given(cell));
            sums.map(|constraint| constraint.rule).chain(givens).collect()
        };
        self.cdcl.extract_core().or_else(|| self.is_refuted.then(list_all_rules))
    }

    /// Failed-literal probing: if propagation refutes `assumption`, the inferences from it to the
    /// conflict, in order. The list is empty if `assumption` is false at the root.
    pub fn probe_literal(&mut self, assumption: DomainLiteral) -> Option<Vec<Inference>> {
        self.cdcl.probe_literal(assumption)
    }
}

impl Solver for NativeSolver<'_> {
    fn add_clause(&mut self, clause: &[DomainLiteral]) {
        if !self.validator.accept_clause(clause) {
            return;
        }
        self.cdcl.add_clause(clause);
        if SimdDfs::supports_model(self.model) {
            self.added_clauses.push(clause.to_vec());
        }
        if let Some(simd_dfs) = &mut self.simd_dfs {
            simd_dfs.clauses.push(clause.to_vec());
        }
    }

    fn solve(&mut self, assumptions: &[DomainLiteral], budget: &Budget) -> Result<Outcome> {
        let (status, mut digits) = Portfolio::new(self, assumptions, budget)?.find_solution();
        self.is_refuted |= status == EnumerationStatus::Exhausted && assumptions.is_empty();
        digits.truncate(self.model.cells().len());
        Ok(match status {
            EnumerationStatus::Stopped => Outcome::Satisfiable(digits),
            EnumerationStatus::Exhausted => Outcome::Unsatisfiable,
            EnumerationStatus::OutOfBudget => Outcome::Unknown,
        })
    }

    fn get_counters(&self) -> Counters {
        let mut total = self.cdcl.counters;
        total += self.simd_dfs.as_ref().map(|simd_dfs| simd_dfs.counters).unwrap_or_default();
        Counters::from_search(total.decisions, total.conflicts)
    }

    fn set_thread_count(&mut self, thread_count: usize) {
        self.thread_count = thread_count.clamp(1, MAX_THREAD_COUNT);
    }

    fn count(&mut self, budget: &Budget, limit: Option<u64>) -> Result<(u64, EnumerationStatus)> {
        let mut portfolio = Portfolio::new(self, &[], budget)?;
        let mut solutions = SolutionCollector::new(CollectMode::Count, limit.unwrap_or(u64::MAX));
        let status = portfolio.block_first_solutions(&mut |_| {
            solutions.count += 1;
            if solutions.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let status = status.unwrap_or_else(|| portfolio.collect_solutions(&mut solutions));
        Ok((solutions.count.min(solutions.limit), status))
    }

    fn enumerate(
        &mut self,
        budget: &Budget,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<EnumerationStatus> {
        let (cell_count, mut batch_size) = (self.model.cells().len(), 1);
        let mut portfolio = Portfolio::new(self, &[], budget)?;
        if let Some(status) = portfolio.block_first_solutions(visit) {
            return Ok(status);
        }
        loop {
            let mut solutions = SolutionCollector::new(CollectMode::List, batch_size);
            let status = portfolio.collect_solutions(&mut solutions);
            if solutions.digits.chunks(cell_count).try_for_each(&mut *visit).is_break() {
                return Ok(EnumerationStatus::Stopped);
            } else if status != EnumerationStatus::Stopped {
                return Ok(status);
            } else if budget.is_exhausted() {
                return Ok(EnumerationStatus::OutOfBudget);
            }
            batch_size = (2 * batch_size).min(MAX_BUFFERED_DIGITS.div_ceil(cell_count as u64));
        }
    }
}
