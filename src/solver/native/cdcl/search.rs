//! The CDCL loop: propagate, then learn, restart or decide.
//!
//! Invariant: while assumptions remain, decision level `i + 1` asserts `assumptions[i]`.

use fearless_simd::{Simd, dispatch};

use super::store::{Conflict, PropagationResult, Reason};
use super::{Cdcl, Lit, Var};
use crate::solver::Budget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchStatus {
    /// Every cell is fixed.
    Solution,
    /// The first `depth` assumptions are unsatisfiable.
    Refuted { depth: usize },
    /// The conflict limit was reached, or the budget is exhausted.
    Paused,
}

/// The number of loop iterations between budget checks.
const BUDGET_CHECK_INTERVAL: u64 = 256;
pub(super) const RESTART_INTERVAL: u64 = 100;
/// Learned clauses are long and rarely reused, so few are kept.
pub(super) const MIN_KEPT_CLAUSES: usize = 300;
/// The branching weight of a selector variable, relative to a cell. A cage's combination propagates
/// further than a digit does, except in a decomposable model, where it affects no other cell.
const SELECTOR_WEIGHT: f32 = 2.0;
const DECOMPOSABLE_SELECTOR_WEIGHT: f32 = 0.5;

impl Cdcl<'_> {
    /// Resumes from the current state, whose decisions must agree with `assumptions`.
    pub(super) fn search_under(
        &mut self,
        assumptions: &[Lit],
        budget: &Budget,
        conflict_limit: u64,
    ) -> SearchStatus {
        while !self.is_refuted {
            self.iteration_count += 1;
            if let Err(conflict) = self.propagate() {
                self.handle_conflict(conflict);
            } else if self.store.level() == 0 && self.inprocess_root() {
                continue;
            } else if self.counters.conflicts >= conflict_limit {
                return SearchStatus::Paused;
            } else if self.counters.conflicts >= self.restart_at {
                self.restart();
            } else if let Some(&assumption) = assumptions.get(self.store.level()) {
                if self.store.is_false(assumption) {
                    return SearchStatus::Refuted { depth: self.store.level() + 1 };
                }
                self.store.decide(assumption);
            } else if let Some(decision) = self.pick_decision() {
                self.counters.decisions += 1;
                self.store.decide(decision);
            } else {
                return SearchStatus::Solution;
            }
            if self.iteration_count.is_multiple_of(BUDGET_CHECK_INTERVAL) && budget.is_exhausted() {
                return SearchStatus::Paused;
            }
        }
        SearchStatus::Refuted { depth: 0 }
    }

    pub(super) fn propagate(&mut self) -> PropagationResult {
        dispatch!(self.simd, simd => self.propagate_with(simd))
    }

    #[inline(always)]
    fn propagate_with<S: Simd>(&mut self, simd: S) -> PropagationResult {
        loop {
            let next = self.store.queue.peek_word();
            if self.clauses.needs_propagation(&self.store)
                && !next.is_some_and(|(word, _)| self.propagators.precedes_clauses(word))
            {
                self.clauses.propagate(&mut self.store)?;
            } else if let Some(scheduled) = next {
                self.propagators.propagate_word(simd, &mut self.store, scheduled)?;
            } else {
                return Ok(());
            }
        }
    }

    pub(super) fn handle_conflict(&mut self, conflict: Conflict) {
        if self.store.level() == 0 {
            (self.is_refuted, self.root_conflict) = (true, Some(conflict));
        } else if !self.learn_clause(conflict) {
            self.is_refuted = true;
        }
    }

    fn pick_decision(&mut self) -> Option<Lit> {
        dispatch!(self.simd, _ => self.brancher.pick_decision(&mut self.store))
    }

    pub(super) fn backtrack(&mut self, level: usize) {
        self.brancher.save_phases(&self.store, level + 1);
        self.store.backtrack(level);
        self.clauses.backtrack(&self.store);
    }

    fn restart(&mut self) {
        self.backtrack(0);
        // The cost of a restart grows with the variable count, so the interval does too.
        let interval = RESTART_INTERVAL.max(self.store.domains().len() as u64 / 64);
        self.restart_at = self.counters.conflicts + interval;
    }

    /// The work between root propagation and the first decision. Returns whether there is more to
    /// propagate.
    fn inprocess_root(&mut self) -> bool {
        if !self.pending_units.is_empty() {
            for unit in std::mem::take(&mut self.pending_units) {
                self.assert_at_root(unit, Reason::Unit);
            }
            return true;
        }
        if self.add_stage_if_due() {
            return true;
        }
        self.record_root();
        if self.clauses.len() >= self.reduce_at {
            let keep_count = MIN_KEPT_CLAUSES + 3 * self.counters.conflicts.isqrt() as usize;
            self.clauses.reduce(&self.store, keep_count);
            self.reduce_at = self.clauses.len() + keep_count;
        }
        false
    }

    pub(super) fn assert_at_root(&mut self, lit: Lit, reason: Reason) {
        if let Err(conflict) = self.store.restrict(lit.var, lit.mask, reason) {
            self.handle_conflict(conflict);
        }
    }

    /// Registers new variables and new root-level removals with the nogood and the brancher.
    pub(super) fn record_root(&mut self) {
        let var_count = self.store.domains().len();
        if self.brancher.var_count() < var_count {
            for var in (self.brancher.var_count() as u32..var_count as u32).map(Var) {
                self.nogood.set_root_domain(var, self.store.get_domain(var));
            }
            let mut weights = vec![0.0; var_count];
            weights[..self.model.cells().len()].fill(1.0);
            let is_decomposable = self.model.is_decomposable();
            let weight =
                if is_decomposable { DECOMPOSABLE_SELECTOR_WEIGHT } else { SELECTOR_WEIGHT };
            let selectors = self.propagators.iter_branching_selectors();
            selectors.for_each(|var| weights[var.index()] = weight);
            self.brancher.set_weights(&mut self.store, weights);
        }
        let new_entries = self.recorded_len..self.store.trail().len();
        self.recorded_len = new_entries.end;
        for entry in &self.store.trail()[new_entries.clone()] {
            self.nogood.set_root_domain(entry.var, self.store.get_domain(entry.var));
        }
        for index in new_entries {
            let entry = self.store.trail()[index];
            if let Reason::Clause(clause) = entry.reason {
                let lits =
                    self.clauses.use_as_reason(clause).iter().filter(|lit| lit.var != entry.var);
                lits.for_each(|&lit| self.nogood.add(&self.store, lit));
                self.store.clear_reason(index);
            }
        }
    }
}
