//! The domain of each variable, and the trail of domain reductions.
//!
//! A domain is a mask with a bit for each remaining value: the bits of a cell are its literals
//! `x[cell,k]`, and those of a cage are its selectors.
//!
//! Invariant: no domain is ever empty, and domains only shrink until the trail is undone.

use super::queue::{PropagationQueue, PropagatorId};
use super::{Lit, Var};

/// The cause of a domain reduction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    Decision,
    /// The model's initial candidates.
    Given,
    /// A unit clause, or a clause that is unit at the root.
    Unit,
    Clause(u32),
    Propagator(PropagatorId),
}

/// A domain wipeout: `reason` removes every remaining value of `var`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conflict {
    pub var: Var,
    pub reason: Reason,
}

pub(super) type PropagationResult = Result<(), Conflict>;

#[derive(Clone, Copy, Debug)]
pub(super) struct TrailEntry {
    pub var: Var,
    old_domain: u32,
    /// The trail index of the previous entry for `var`.
    previous: u32,
    pub reason: Reason,
}

const NO_ENTRY: u32 = u32::MAX;
/// The number of variables in a block, and of blocks in a word of [`Store::dirty_blocks`].
pub(super) const BLOCK_SIZE: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Store {
    domains: Vec<u32>,
    /// The trail index of each variable's latest entry.
    latest: Vec<u32>,
    trail: Vec<TrailEntry>,
    /// The trail index at which each decision level starts.
    level_starts: Vec<usize>,
    pub queue: PropagationQueue,
    /// A bit for each block with a changed variable, so that branching rescans only those blocks.
    pub dirty_blocks: Vec<u64>,
}

impl Store {
    pub fn new(cell_count: usize, domain: u32) -> Self {
        let [domains, latest] = [domain, NO_ENTRY].map(|value| {
            let mut list = Vec::with_capacity(2 * cell_count);
            list.resize(cell_count, value);
            list
        });
        Self { domains, latest, trail: Vec::with_capacity(6 * cell_count), ..Self::default() }
    }

    #[inline]
    pub fn add_var(&mut self, domain: u32) -> Var {
        self.domains.push(domain);
        self.latest.push(NO_ENTRY);
        Var(self.domains.len() as u32 - 1)
    }

    #[inline(always)]
    pub fn get_domain(&self, var: Var) -> u32 {
        self.domains[var.index()]
    }

    pub fn domains(&self) -> &[u32] {
        &self.domains
    }

    pub fn trail(&self) -> &[TrailEntry] {
        &self.trail
    }

    #[inline(always)]
    pub fn is_false(&self, lit: Lit) -> bool {
        self.get_domain(lit.var) & lit.mask == 0
    }

    #[inline(always)]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.is_false(!lit)
    }

    /// Intersects the domain of `var` with `mask`. A change schedules the propagators of `var`.
    #[inline(always)]
    pub fn restrict(&mut self, var: Var, mask: u32, reason: Reason) -> PropagationResult {
        let old_domain = self.get_domain(var);
        if old_domain & !mask == 0 {
            return Ok(());
        }
        if old_domain & mask == 0 {
            return Err(Conflict { var, reason });
        }
        self.domains[var.index()] = old_domain & mask;
        let previous = std::mem::replace(&mut self.latest[var.index()], self.trail.len() as u32);
        self.trail.push(TrailEntry { var, old_domain, previous, reason });
        self.mark_dirty(var);
        self.queue.schedule_subscribers(var);
        Ok(())
    }

    /// Does nothing for a variable that is not yet registered for branching.
    #[inline(always)]
    pub fn mark_dirty(&mut self, var: Var) {
        let block = var.index() / BLOCK_SIZE;
        if let Some(word) = self.dirty_blocks.get_mut(block / BLOCK_SIZE) {
            *word |= 1 << (block % BLOCK_SIZE);
        }
    }

    /// Starts a decision level and asserts `lit`, which must not be false.
    pub fn decide(&mut self, lit: Lit) {
        self.level_starts.push(self.trail.len());
        let result = self.restrict(lit.var, lit.mask, Reason::Decision);
        debug_assert!(result.is_ok());
    }

    pub fn level(&self) -> usize {
        self.level_starts.len()
    }

    /// The trail index at which `level` starts, or would start.
    #[inline]
    pub fn get_level_start(&self, level: usize) -> usize {
        let get_start = |index| self.level_starts.get(index).copied().unwrap_or(self.trail.len());
        level.checked_sub(1).map_or(0, get_start)
    }

    #[inline]
    pub fn get_level_at(&self, trail_index: usize) -> usize {
        self.level_starts.partition_point(|&start| start <= trail_index)
    }

    /// Whether the entry at `trail_index` is the latest for its variable.
    #[inline(always)]
    pub fn is_latest(&self, trail_index: usize) -> bool {
        self.latest[self.trail[trail_index].var.index()] as usize == trail_index
    }

    /// The trail index at which the false literal `lit` became false; `None` if it always was.
    #[inline(always)]
    pub fn find_falsifying_entry(&self, lit: Lit) -> Option<usize> {
        let mut index = self.latest[lit.var.index()] as usize;
        while self.trail.get(index)?.old_domain & lit.mask == 0 {
            index = self.trail[index].previous as usize;
        }
        Some(index)
    }

    /// The decision of `level`, or `None` if it reduced no domain.
    pub fn get_decision(&self, level: usize) -> Option<Lit> {
        let start = self.get_level_start(level);
        let var = self.trail[start..self.get_level_start(level + 1)].first()?.var;
        let (mut mask, mut index) = (self.get_domain(var), self.latest[var.index()] as usize);
        while index != start {
            (mask, index) = (self.trail[index].old_domain, self.trail[index].previous as usize);
        }
        Some(Lit { var, mask })
    }

    /// Undoes the last trail entry. Returns its reason and the values that it had removed.
    #[inline(always)]
    pub fn undo_last(&mut self) -> Option<(Reason, Lit)> {
        let TrailEntry { var, old_domain, previous, reason } = self.trail.pop()?;
        let mask = old_domain ^ std::mem::replace(&mut self.domains[var.index()], old_domain);
        self.latest[var.index()] = previous;
        self.mark_dirty(var);
        Some((reason, Lit { var, mask }))
    }

    /// Returns to the end of `level`, where propagation had reached its fixpoint.
    pub fn backtrack(&mut self, level: usize) {
        if let Some(&trail_len) = self.level_starts.get(level) {
            while self.trail.len() > trail_len {
                self.undo_last();
            }
            self.level_starts.truncate(level);
            self.queue.clear();
        }
    }

    /// Drops the reason clause of a root-level entry, so that the clause may be deleted.
    pub fn clear_reason(&mut self, trail_index: usize) {
        self.trail[trail_index].reason = Reason::Unit;
    }
}
