//! The decision heuristic: VSIDS activity divided by domain size, with phase saving.
//!
//! Invariant: an unfixed variable with a positive weight is always found, so no decision means that
//! every cell is fixed.

use super::store::{BLOCK_SIZE, Store};
use super::{Lit, Var};
use crate::model::iter_set_bits;

/// The factor by which `increment` grows after each conflict: the inverse of the activity decay.
const INCREMENT_GROWTH: f32 = 1.03;
const RESCALE_THRESHOLD: f32 = 1e15;

/// A score in the high half and the complement of a variable's index in the low half, so that the
/// maximum key has the best score, and the lowest index among ties.
type Key = u64;

#[derive(Clone, Default)]
pub(super) struct Brancher {
    weights: Vec<f32>,
    /// Each variable's VSIDS activity, scaled by its weight.
    activity: Vec<f32>,
    increment: f32,
    /// The maximum key of each block, and of each group of [`BLOCK_SIZE`] blocks. Only dirty blocks
    /// are recomputed, which keeps a decision cheap on a large board.
    block_maxima: Vec<Key>,
    group_maxima: Vec<Key>,
    /// The value to which each variable was last fixed, or 0.
    phases: Vec<u32>,
}

impl Brancher {
    pub fn var_count(&self) -> usize {
        self.weights.len()
    }

    /// `weights` has an entry for every variable, including those added since the last call.
    pub fn set_weights(&mut self, store: &mut Store, weights: Vec<f32>) {
        self.increment = self.increment.max(1.0);
        self.activity.extend_from_slice(&weights[self.activity.len()..]);
        self.phases.resize(weights.len(), 0);
        self.block_maxima.resize(weights.len().div_ceil(BLOCK_SIZE), 0);
        self.group_maxima.resize(self.block_maxima.len().div_ceil(BLOCK_SIZE), 0);
        self.weights = weights;
        self.mark_all_dirty(store);
    }

    fn mark_all_dirty(&self, store: &mut Store) {
        let groups = self.block_maxima.chunks(BLOCK_SIZE);
        store.dirty_blocks = groups.map(|blocks| u64::MAX >> (BLOCK_SIZE - blocks.len())).collect();
    }

    /// Increases the activity of `vars`, which took part in a conflict.
    pub fn bump_activity(&mut self, store: &mut Store, vars: &[Var]) {
        for &var in vars {
            self.activity[var.index()] += self.increment * self.weights[var.index()];
            store.mark_dirty(var);
        }
        self.increment *= INCREMENT_GROWTH;
        if self.increment > RESCALE_THRESHOLD {
            for (activity, weight) in self.activity.iter_mut().zip(&self.weights) {
                *activity = (*activity / RESCALE_THRESHOLD).max(weight / RESCALE_THRESHOLD);
            }
            self.increment /= RESCALE_THRESHOLD;
            self.mark_all_dirty(store);
        }
    }

    /// Saves the values that were fixed on `min_level` or above.
    pub fn save_phases(&mut self, store: &Store, min_level: usize) {
        for entry in &store.trail()[store.get_level_start(min_level)..] {
            let (domain, phase) =
                (store.get_domain(entry.var), &mut self.phases[entry.var.index()]);
            *phase = if domain.is_power_of_two() { domain } else { *phase };
        }
    }

    /// The variable with the best score, at its saved phase or else its lowest value.
    #[inline(always)]
    pub fn pick_decision(&mut self, store: &mut Store) -> Option<Lit> {
        for (group, maxima) in self.block_maxima.chunks_mut(BLOCK_SIZE).enumerate() {
            let dirty_blocks = std::mem::take(&mut store.dirty_blocks[group]);
            if dirty_blocks != 0 {
                for block in iter_set_bits(dirty_blocks) {
                    let start = (group * BLOCK_SIZE + block) * BLOCK_SIZE;
                    maxima[block] = find_max_key(start, store.domains(), &self.activity);
                }
                self.group_maxima[group] = maxima.iter().copied().fold(0, Key::max);
            }
        }
        let max_key = self.group_maxima.iter().copied().fold(0, Key::max);
        let var = (max_key >> 32 != 0).then_some(Var(!max_key as u32))?;
        let (domain, phase) = (store.get_domain(var), self.phases[var.index()]);
        let mask = if phase & domain != 0 { phase } else { domain.isolate_lowest_one() };
        Some(Lit { var, mask })
    }
}

/// The maximum key of the block from variable `start`. Positive floats order as their bits.
#[inline(always)]
fn find_max_key(start: usize, domains: &[u32], activity: &[f32]) -> Key {
    let (mut max_key, entries) = (0, domains[start..].iter().zip(&activity[start..]));
    for (var, (domain, activity)) in (start..start + BLOCK_SIZE).zip(entries) {
        let size = domain.count_ones();
        let score = if size > 1 { activity / size as f32 } else { 0.0 };
        max_key = max_key.max(Key::from(score.to_bits()) << 32 | Key::from(!var as u32));
    }
    max_key
}
