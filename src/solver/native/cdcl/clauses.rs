//! The clause database: learned and added clauses, with two watched literals each.
//!
//! Invariant: a clause has at least two literals, on distinct variables, and watches its first two.
//! After propagation, a false watched literal implies that another is true, or was before
//! backtracking; the clause may then miss an inference, but never a conflict.

use std::mem::take;

use super::store::{PropagationResult, Reason, Store};
use super::{Lit, Var};

#[derive(Clone, Copy)]
struct Watch {
    /// The mask of the watched literal.
    mask: u32,
    /// Another literal of the clause. While it is true, the clause need not be read.
    blocker: Lit,
    clause: u32,
}

#[derive(Clone, Copy)]
struct Header {
    start: u32,
    len: u32,
    /// The index at which the last search for a watch ended. Rescanning is quadratic.
    search_start: u32,
    /// The literal block distance when it was learned, or [`ClauseDatabase::IRREDUNDANT`].
    lbd: u32,
    /// Whether conflict analysis has used it since the last reduction.
    was_used: bool,
}

impl Header {
    fn range(&self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Clone, Default)]
pub(super) struct ClauseDatabase {
    lits: Vec<Lit>,
    headers: Vec<Header>,
    watches: Vec<Vec<Watch>>,
    /// The number of trail entries whose watch lists have been visited.
    head: usize,
}

impl ClauseDatabase {
    pub const IRREDUNDANT: u32 = 0;

    pub fn len(&self) -> usize {
        self.headers.len()
    }

    pub fn add(&mut self, store: &Store, lits: &[Lit], lbd: u32) -> Reason {
        self.watches.resize_with(store.domains().len(), Vec::new);
        let clause = self.headers.len() as u32;
        let (start, len) = (self.lits.len() as u32, lits.len() as u32);
        self.headers.push(Header { start, len, search_start: 2, lbd, was_used: false });
        self.lits.extend_from_slice(lits);
        for (lit, blocker) in [(lits[0], lits[1]), (lits[1], lits[0])] {
            self.watches[lit.var.index()].push(Watch { mask: lit.mask, blocker, clause });
        }
        Reason::Clause(clause)
    }

    /// Marks `clause` as used, and returns its literals.
    pub fn use_as_reason(&mut self, clause: u32) -> &[Lit] {
        let header = &mut self.headers[clause as usize];
        header.was_used = true;
        &self.lits[header.range()]
    }

    /// Must be called after the trail of `store` is undone.
    pub fn backtrack(&mut self, store: &Store) {
        self.head = self.head.min(store.trail().len());
    }

    /// Whether there are trail entries whose watch lists have not been visited.
    #[inline(always)]
    pub fn needs_propagation(&self, store: &Store) -> bool {
        !self.headers.is_empty() && self.head < store.trail().len()
    }

    #[inline(always)]
    pub fn propagate(&mut self, store: &mut Store) -> PropagationResult {
        while let Some(entry) = store.trail().get(self.head) {
            let var = entry.var;
            // A variable that changed again is visited at its latest entry.
            if store.is_latest(self.head)
                && self.watches.get(var.index()).is_some_and(|list| !list.is_empty())
            {
                let mut watches = take(&mut self.watches[var.index()]);
                let result = self.visit_watches(store, var, &mut watches);
                self.watches[var.index()] = watches;
                result?;
            }
            self.head += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_watches(
        &mut self,
        store: &mut Store,
        var: Var,
        watches: &mut Vec<Watch>,
    ) -> PropagationResult {
        let domain = store.get_domain(var);
        for index in (0..watches.len()).rev() {
            let watch = &mut watches[index];
            if (watch.mask & domain != 0) | store.is_true(watch.blocker) {
                continue;
            }
            let header = &mut self.headers[watch.clause as usize];
            let lits = &mut self.lits[header.range()];
            if lits[0].var == var {
                lits.swap(0, 1);
            }
            watch.blocker = lits[0];
            if store.is_true(lits[0]) {
                continue;
            }
            let search_start = header.search_start as usize;
            let can_watch = |index: &usize| !store.is_false(lits[*index]);
            let found = (search_start..lits.len()).find(can_watch);
            match found.or_else(|| (2..search_start).find(can_watch)) {
                Some(new_watch) => {
                    header.search_start = new_watch as u32;
                    lits.swap(1, new_watch);
                    let moved = Watch { mask: lits[1].mask, ..watches.swap_remove(index) };
                    self.watches[lits[1].var.index()].push(moved);
                }
                None => store.restrict(lits[0].var, lits[0].mask, Reason::Clause(watch.clause))?,
            }
        }
        Ok(())
    }

    /// Keeps the irredundant clauses and the best `keep_count` learned ones. `store` must be at the
    /// root, fully propagated, and have no clause as a reason.
    pub fn reduce(&mut self, store: &Store, keep_count: usize) {
        let (lits, mut headers) = (take(&mut self.lits), take(&mut self.headers));
        headers.sort_by_key(|header| match header.lbd {
            Self::IRREDUNDANT => 0,
            lbd => (2 * lbd + header.len / 4) >> u32::from(header.was_used),
        });
        let irredundant_count = headers.partition_point(|header| header.lbd == Self::IRREDUNDANT);
        self.watches.iter_mut().for_each(Vec::clear);
        let mut simplified = Vec::new();
        for header in headers.iter().take(irredundant_count + keep_count) {
            let lits = &lits[header.range()];
            if !lits.iter().any(|&lit| store.is_true(lit)) {
                simplified.clear();
                simplified.extend(lits.iter().filter(|&&lit| !store.is_false(lit)));
                // Only a learned clause can have missed an inference, and it may be deleted.
                debug_assert!(simplified.len() > 1 || header.lbd != Self::IRREDUNDANT);
                if simplified.len() > 1 {
                    self.add(store, &simplified, header.lbd);
                }
            }
        }
    }
}
