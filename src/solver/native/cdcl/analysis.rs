//! Conflict analysis: learns the first-UIP clause and backjumps to where it is asserting.
//!
//! Invariant: the trail is undone during resolution, so each explanation is computed from the
//! domains as they were just before its inference.

use fearless_simd::{Simd, dispatch};

use super::store::{Conflict, Reason};
use super::{Cdcl, Lit};

/// A longer backjump discards more work than it saves, so it is replaced by chronological
/// backtracking.
const MAX_BACKJUMP: usize = 200;

impl Cdcl<'_> {
    /// Learns a clause from `conflict` and asserts it. Returns `false` if the clause is empty.
    pub(super) fn learn_clause(&mut self, conflict: Conflict) -> bool {
        self.counters.conflicts += 1;
        self.brancher.save_phases(&self.store, self.store.level());
        dispatch!(self.simd, simd => self.analyze_conflict(simd, conflict));
        self.brancher.bump_activity(&mut self.store, self.nogood.seen_vars());
        self.assert_learned_clause()
    }

    /// Resolves until the nogood is empty, or has one variable on its highest level.
    #[inline(always)]
    fn analyze_conflict<S: Simd>(&mut self, simd: S, conflict: Conflict) {
        self.nogood.reset(self.store.get_level_start(self.store.level()));
        self.explain_conflict(simd, conflict);
        // A propagator that runs late may find a conflict that belongs to an earlier level.
        if self.nogood.unresolved_count() == 0 {
            let lits: Vec<Lit> = self.nogood.iter_lits().collect();
            let last = lits.iter().filter_map(|&lit| self.store.find_falsifying_entry(lit)).max();
            let level = last.map_or(0, |index| self.store.get_level_at(index));
            self.backtrack(level);
            self.nogood.reset(self.store.get_level_start(level));
            lits.into_iter().for_each(|lit| self.nogood.add(&self.store, lit));
        }
        while self.nogood.unresolved_count() > 1 {
            self.resolve_last(simd);
        }
    }

    #[inline(always)]
    pub(super) fn explain_conflict<S: Simd>(&mut self, simd: S, conflict: Conflict) {
        let Conflict { var, reason } = conflict;
        self.explain_removal(simd, reason, Lit { var, mask: self.store.get_domain(var) });
        if !matches!(reason, Reason::Clause(_)) {
            self.nogood.add(&self.store, Lit { var, mask: u32::MAX });
        }
    }

    /// Undoes the last trail entry. If the nogood has values that it removed, replaces them by
    /// their explanation and returns `true`.
    #[inline(always)]
    pub(super) fn resolve_last<S: Simd>(&mut self, simd: S) -> bool {
        let Some((reason, restored)) = self.store.undo_last() else { return false };
        let pivot = self.nogood.remove(&self.store, restored);
        if pivot.mask != 0 {
            self.explain_removal(simd, reason, pivot);
        }
        pivot.mask != 0
    }

    #[inline(always)]
    fn explain_removal<S: Simd>(&mut self, simd: S, reason: Reason, removed: Lit) {
        match reason {
            Reason::Decision | Reason::Given | Reason::Unit => {}
            Reason::Clause(clause) => {
                for &lit in self.clauses.use_as_reason(clause) {
                    // The clause's literal on `removed.var` is false only in a conflict.
                    if lit.var != removed.var || self.store.is_false(lit) {
                        self.nogood.add(&self.store, lit);
                    }
                }
            }
            Reason::Propagator(id) => {
                if let Some(sources) = &mut self.core_sources {
                    sources.insert(self.propagators.get_source(id));
                }
                self.propagators.explain(simd, id, removed, &self.store, &mut self.nogood);
            }
        }
    }

    fn assert_learned_clause(&mut self) -> bool {
        let (store, by_level) = (&self.store, &mut self.scratch);
        let locate_lit = |lit| Some((store.find_falsifying_entry(lit)?, lit));
        by_level.clear();
        by_level.extend(self.nogood.iter_lits().filter_map(locate_lit));
        by_level.sort_unstable_by_key(|&(index, _)| std::cmp::Reverse(index));
        by_level.iter_mut().for_each(|(index, _)| *index = store.get_level_at(*index));
        let lits: smallvec::SmallVec<Lit, 64> = by_level.iter().map(|&(_, lit)| lit).collect();
        let lbd = by_level.chunk_by(|a, b| a.0 == b.0).count() as u32;
        let (level, target) = (store.level(), by_level.get(1).map_or(0, |&(level, _)| level));

        let Some(&asserting_lit) = lits.first() else { return false };
        self.backtrack(if level - target > MAX_BACKJUMP { level - 1 } else { target });
        let reason = if lits.len() > 1 {
            self.clauses.add(&self.store, &lits, lbd)
        } else {
            self.pending_units.push(asserting_lit);
            Reason::Unit
        };
        let result = self.store.restrict(asserting_lit.var, asserting_lit.mask, reason);
        debug_assert!(result.is_ok());
        true
    }
}
