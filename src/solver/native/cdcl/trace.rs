//! Traverses the implication graph backward from a conflict, to extract an unsatisfiable core or a
//! chain of inferences.
//!
//! Invariant: a trace may include redundant constraints, but never omits a necessary one.

use std::collections::BTreeSet;

use fearless_simd::dispatch;

use super::propagators::Source;
use super::store::{Conflict, Reason};
use super::{Cdcl, Lit};
use crate::model::implied::{ImpliedSum, Provenance};
use crate::model::{CellId, ConstraintId, Digits};
use crate::puzzle::RuleId;
use crate::solver::DomainLiteral;

/// The constraint that made an inference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Constraint(ConstraintId),
    Implied(ImpliedSum),
    /// A clause, which may derive from several constraints.
    Clause,
}

/// One domain reduction in a chain of propagation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inference {
    /// The reduced cell; `None` if combinations of a cage were removed.
    pub cell: Option<CellId>,
    /// The domain of `cell` afterward. It is empty in the last inference of a chain.
    pub domain: Digits,
    pub cause: Cause,
}

impl Cdcl<'_> {
    pub fn enable_core_tracking(&mut self) {
        self.core_sources.get_or_insert_default();
    }

    pub fn is_tracking_core(&self) -> bool {
        self.core_sources.is_some()
    }

    pub fn extract_core(mut self) -> Option<Vec<RuleId>> {
        if !self.is_refuted {
            return None;
        }
        self.backtrack(0);
        self.record_root();
        self.nogood.reset(0);
        self.nogood.add_used_root_values(&self.store);
        let trace = self.trace_conflict(self.root_conflict, 0).into_iter();
        let givens = trace.filter(|&(_, reason)| reason == Reason::Given);
        let givens: BTreeSet<usize> = givens.map(|(lit, _)| lit.var.index()).collect();

        let (mut sums, provenance) = (BTreeSet::new(), Provenance::new(self.model));
        for source in self.core_sources? {
            match source {
                Source::Constraint(id) => sums.extend(self.model.constraint(id).sum().map(|_| id)),
                Source::Implied(index) => {
                    sums.extend(provenance.list_constraints(&self.implied_sums[index as usize]))
                }
            }
        }
        let sums = sums.into_iter().map(|id| self.model.constraint(id).rule);
        let givens = givens.into_iter().map(|index| RuleId::Given(self.model.cells()[index]));
        Some(sums.chain(givens).collect())
    }

    pub fn probe_literal(&mut self, assumption: DomainLiteral) -> Option<Vec<Inference>> {
        let lit = Lit::from(&assumption);
        if self.propagate_root().is_none() || self.store.is_false(lit) {
            return Some(Vec::new());
        }
        self.record_root();
        self.store.decide(lit);
        let mut trace = Vec::new();
        if let Err(conflict) = self.propagate() {
            self.nogood.reset(self.store.get_level_start(1));
            trace = self.trace_conflict(Some(conflict), 1);
        }
        self.backtrack(0);
        let trace = trace.into_iter().rev().filter(|&(_, reason)| reason != Reason::Decision);
        let chain: Vec<_> = trace.map(|(lit, reason)| self.build_inference(lit, reason)).collect();
        (!chain.is_empty()).then_some(chain)
    }

    /// Undoes the trail to the start of `level`. Returns `conflict`, then each reduction that the
    /// nogood depends on, latest first, as the resulting domain and its reason.
    fn trace_conflict(&mut self, conflict: Option<Conflict>, level: usize) -> Vec<(Lit, Reason)> {
        let (mut trace, level_start) = (Vec::new(), self.store.get_level_start(level));
        dispatch!(self.simd, simd => {
            if let Some(conflict) = conflict {
                self.explain_conflict(simd, conflict);
                trace.push((Lit { var: conflict.var, mask: 0 }, conflict.reason));
            }
            while let Some(&entry) = self.store.trail()[level_start..].last() {
                let lit = Lit { var: entry.var, mask: self.store.get_domain(entry.var) };
                trace.extend(self.resolve_last(simd).then_some((lit, entry.reason)));
            }
        });
        trace
    }

    fn build_inference(&self, Lit { var, mask }: Lit, reason: Reason) -> Inference {
        let cause = match reason {
            Reason::Propagator(id) => match self.propagators.get_source(id) {
                Source::Constraint(id) => Cause::Constraint(id),
                Source::Implied(index) => Cause::Implied(self.implied_sums[index as usize].clone()),
            },
            _ => Cause::Clause,
        };
        let cell = (var.index() < self.model.cells().len()).then_some(CellId(var.0));
        Inference { cell, domain: cell.map_or(Digits::EMPTY, |_| Digits(mask)), cause }
    }
}
