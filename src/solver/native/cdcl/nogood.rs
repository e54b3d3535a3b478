//! The nogood of conflict analysis: a set of removed values.
//!
//! Invariant: every value in it is removed in the current state, and no solution avoids them all.
//! So their disjunction is a clause that may be learned.

use super::store::Store;
use super::{Lit, Var};

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The values that are in the nogood.
    values: u32,
    /// Values outside this domain are false at the root, so the nogood omits them.
    root_domain: u32,
    /// The omitted values that some explanation has used.
    used_root_values: u32,
    is_seen: bool,
    is_unresolved: bool,
}

#[derive(Clone, Default)]
pub(super) struct Nogood {
    entries: Vec<Entry>,
    /// Every variable added since [`Self::reset`], even if it has been resolved away.
    seen_vars: Vec<Var>,
    /// A variable is unresolved while one of its values was removed at or after this trail index.
    level_start: usize,
    unresolved_count: usize,
}

impl Nogood {
    pub fn set_root_domain(&mut self, var: Var, domain: u32) {
        if self.entries.len() <= var.index() {
            self.entries.resize(var.index() + 1, Entry::default());
        }
        self.entries[var.index()].root_domain = domain;
    }

    /// Empties the nogood.
    pub fn reset(&mut self, level_start: usize) {
        for var in self.seen_vars.drain(..) {
            let entry = &mut self.entries[var.index()];
            (entry.values, entry.is_seen, entry.is_unresolved) = (0, false, false);
        }
        (self.level_start, self.unresolved_count) = (level_start, 0);
    }

    /// Adds the values in `mask` that have been removed from `var`.
    #[inline(always)]
    pub fn add(&mut self, store: &Store, Lit { var, mask }: Lit) {
        let entry = &mut self.entries[var.index()];
        entry.used_root_values |= mask & !entry.root_domain;
        let mask = mask & !store.get_domain(var) & entry.root_domain & !entry.values;
        if mask == 0 {
            return;
        }
        entry.values |= mask;
        if !entry.is_seen {
            entry.is_seen = true;
            self.seen_vars.push(var);
        }
        if !entry.is_unresolved {
            let trail_index = store.find_falsifying_entry(Lit { var, mask });
            entry.is_unresolved = trail_index >= Some(self.level_start);
            self.unresolved_count += usize::from(entry.is_unresolved);
        }
    }

    /// The root domain of `var` without its values in the nogood. An explanation that holds on this
    /// domain adds no value.
    #[inline(always)]
    pub fn get_relaxed_domain(&self, var: Var) -> u32 {
        let entry = &self.entries[var.index()];
        entry.root_domain & !entry.values
    }

    /// Removes the values just `restored` to their domain, and returns those that were in the
    /// nogood. The caller must add their explanation.
    #[inline(always)]
    pub fn remove(&mut self, store: &Store, restored: Lit) -> Lit {
        let entry = &mut self.entries[restored.var.index()];
        let mask = entry.values & restored.mask;
        if mask != 0 {
            entry.values ^= mask;
            self.unresolved_count -= usize::from(entry.is_unresolved);
            let trail_index = store.find_falsifying_entry(Lit { mask: entry.values, ..restored });
            entry.is_unresolved = trail_index >= Some(self.level_start);
            self.unresolved_count += usize::from(entry.is_unresolved);
        }
        Lit { mask, ..restored }
    }

    pub fn unresolved_count(&self) -> usize {
        self.unresolved_count
    }

    pub fn seen_vars(&self) -> &[Var] {
        &self.seen_vars
    }

    /// The literals of the corresponding clause.
    pub fn iter_lits(&self) -> impl Iterator<Item = Lit> {
        let to_lit = |&var: &Var| Lit { var, mask: self.entries[var.index()].values };
        self.seen_vars.iter().map(to_lit).filter(|lit| lit.mask != 0)
    }

    /// Stops omitting root-level removals, and adds those that explanations have used.
    pub fn add_used_root_values(&mut self, store: &Store) {
        for index in 0..self.entries.len() {
            self.entries[index].root_domain = u32::MAX;
            let mask = self.entries[index].used_root_values;
            self.add(store, Lit { var: Var(index as u32), mask });
        }
    }
}
