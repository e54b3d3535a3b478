//! Conflict-driven clause learning (CDCL) with lazy clause generation.
//!
//! The Boolean literals of a cell, and the selectors of a cage, are the bits of one domain mask
//! ([`store`]). [`propagators`] replace the clauses of the CNF, and generate a clause only when
//! conflict [`analysis`] requests an explanation.
//!
//! Invariant: a value is removed at the root only if no solution of the model and the added
//! clauses takes it.

mod analysis;
mod branching;
mod clauses;
mod guiding_path;
mod nogood;
mod propagators;
mod queue;
mod search;
mod stages;
mod store;
mod trace;

use std::collections::BTreeSet;

use super::SearchCounters;
use crate::model::implied::ImpliedSum;
use crate::model::{CellId, Digits, Model, RuleSet};
use crate::solver::DomainLiteral;
use branching::Brancher;
use clauses::ClauseDatabase;
use nogood::Nogood;
use propagators::{Propagators, Source};
use stages::Stage;
use store::{Conflict, Reason, Store};

pub(super) use guiding_path::GuidingPath;
pub use trace::{Cause, Inference};

/// A finite-domain variable. The cells come first, in the order of their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Var(u32);

impl Var {
    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<CellId> for Var {
    fn from(cell: CellId) -> Self {
        Self(cell.0)
    }
}

/// "`var` takes a value in `mask`": the disjunction of those Boolean literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Lit {
    var: Var,
    mask: u32,
}

impl std::ops::Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self { mask: !self.mask, ..self }
    }
}

impl From<&DomainLiteral> for Lit {
    fn from(literal: &DomainLiteral) -> Self {
        Self { var: literal.cell.into(), mask: literal.digits.0 }
    }
}

#[derive(Clone)]
pub(super) struct Cdcl<'m> {
    model: &'m Model,
    simd: fearless_simd::Level,
    store: Store,
    propagators: Propagators,
    clauses: ClauseDatabase,
    nogood: Nogood,
    brancher: Brancher,
    implied_sums: Vec<ImpliedSum>,
    next_stage: Stage,
    /// Learned unit clauses that may not yet be asserted at the root.
    pending_units: Vec<Lit>,
    /// The number of trail entries that [`Self::record_root`] has processed.
    recorded_len: usize,
    /// The conflict count that triggers the next restart.
    restart_at: u64,
    /// The clause count that triggers the next database reduction.
    reduce_at: usize,
    is_refuted: bool,
    root_conflict: Option<Conflict>,
    /// The constraints that explanations have used, if an unsatisfiable core is requested.
    core_sources: Option<BTreeSet<Source>>,
    scratch: Vec<(usize, Lit)>,
    /// The unexplored part of the search tree.
    path: Option<GuidingPath>,
    iteration_count: u64,
    pub counters: SearchCounters,
}

impl<'m> Cdcl<'m> {
    pub fn new(model: &'m Model, rules: RuleSet) -> Self {
        let all_digits = Digits::up_to(model.max_digit());
        let mut solver = Self {
            model,
            simd: fearless_simd::Level::new(),
            store: Store::new(model.cells().len(), all_digits.0),
            propagators: Propagators::new(model.max_digit(), model.constraints().len()),
            clauses: ClauseDatabase::default(),
            nogood: Nogood::default(),
            brancher: Brancher::default(),
            implied_sums: Vec::new(),
            next_stage: if rules == RuleSet::Plain { Stage::Done } else { Stage::ShortSums },
            pending_units: Vec::new(),
            recorded_len: 0,
            restart_at: search::RESTART_INTERVAL,
            reduce_at: search::MIN_KEPT_CLAUSES,
            is_refuted: false,
            root_conflict: None,
            core_sources: None,
            scratch: Vec::new(),
            path: None,
            iteration_count: 0,
            counters: SearchCounters::default(),
        };
        let posted = model.constraints().try_for_each(|constraint| {
            let (source, store) = (Source::Constraint(constraint.id), &mut solver.store);
            solver.propagators.post(store, source, constraint.primitive, constraint.cells)
        });
        posted.unwrap_or_else(|source| solver.mark_infeasible(source));
        solver.propagators.schedule_all(&mut solver.store);
        for (cell, &candidates) in model.cell_ids().zip(model.candidates()) {
            if candidates != all_digits && !solver.is_refuted {
                solver.assert_at_root(Lit { var: cell.into(), mask: candidates.0 }, Reason::Given);
            }
        }
        solver
    }

    /// The cell domains after root propagation, or `None` if the model is refuted.
    pub fn propagate_root(&mut self) -> Option<impl ExactSizeIterator<Item = Digits> + Clone> {
        self.backtrack(0);
        if !self.is_refuted {
            self.propagate().unwrap_or_else(|conflict| self.handle_conflict(conflict));
        }
        (!self.is_refuted).then(|| self.get_cell_domains().iter().map(|&domain| Digits(domain)))
    }

    /// Records that `source` alone is unsatisfiable.
    fn mark_infeasible(&mut self, source: Source) {
        (self.is_refuted, self.core_sources) = (true, Some(BTreeSet::from([source])));
    }

    fn get_cell_domains(&self) -> &[u32] {
        &self.store.domains()[..self.model.cells().len()]
    }

    pub fn add_clause(&mut self, clause: &[DomainLiteral]) {
        self.backtrack(0);
        let mut lits: Vec<Lit> = clause.iter().map(Lit::from).collect();
        lits.retain(|&lit| !self.store.is_false(lit));
        lits.sort_unstable_by_key(|lit| lit.var);
        lits.dedup_by(|next, kept| {
            kept.mask |= if next.var == kept.var { next.mask } else { 0 };
            next.var == kept.var
        });
        match lits[..] {
            [] => self.is_refuted = true,
            [unit] => self.assert_at_root(unit, Reason::Unit),
            _ => drop(self.clauses.add(&self.store, &lits, ClauseDatabase::IRREDUNDANT)),
        }
    }
}
