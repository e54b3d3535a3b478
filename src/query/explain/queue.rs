//! The propagation queue: which techniques apply to each unit, and which have yet to examine it.
//!
//! Invariant: [`PropagationQueue::enqueue`] queues a unit at most once for each technique.

use std::collections::VecDeque;

use strum::VariantArray;

use super::technique::Technique::{self, *};
use crate::model::implied::{Derivation, ImpliedSum};
use crate::model::{Constraint, ConstraintId, Model, Primitive, iter_set_bits};

/// What a technique examines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    Constraint(ConstraintId),
    #[default]
    Board,
    /// An index into the grid's implied sums.
    ImpliedSum(u32),
}

/// Units are indexed in the order of [`Unit`]. A mask has a bit for each [`Technique`].
#[derive(Default)]
pub struct PropagationQueue {
    queues: [VecDeque<u32>; Technique::VARIANTS.len()],
    /// The techniques whose queues are not empty.
    pending_mask: u32,
    /// For each unit, the techniques that apply to it and do not have it queued.
    idle_masks: Vec<u32>,
    board_index: u32,
}

impl PropagationQueue {
    /// Queues every constraint and the board. The techniques that search outside a unit need
    /// `has_peer_table`.
    pub fn new(model: &Model, has_peer_table: bool) -> Self {
        let mut queue = Self { board_index: model.constraints().len() as u32, ..Self::default() };
        for constraint in model.constraints() {
            queue.add_unit(select_techniques(constraint, has_peer_table));
        }
        queue.add_unit(mask_if(has_peer_table, &[CombinationConflict, XWing, Swordfish]));
        queue
    }

    /// Queues the next implied sum.
    pub fn add_implied_sum(&mut self, sum: &ImpliedSum) {
        let size = sum.cell_count();
        self.add_unit(match &sum.derivation {
            Derivation::Houses { houses, .. } => {
                let is_small = matches!((houses.len(), size), (1, ..=3) | (..=3, 1));
                mask_if(is_small && sum.minus.is_empty(), &[SingleInnie])
                    | mask_if(true, &[InniePair, InnieTriple, LargeInnies])
            }
            Derivation::Area { .. } if size == 1 => 1 << InnieTriple as u32,
            Derivation::Area { .. } => 1 << LargeInnies as u32,
        });
    }

    fn add_unit(&mut self, mask: u32) {
        self.idle_masks.push(mask);
        self.enqueue_index(self.idle_masks.len() as u32 - 1);
    }

    #[inline]
    pub fn enqueue(&mut self, unit: Unit) {
        self.enqueue_index(match unit {
            Unit::Constraint(id) => id.0,
            Unit::Board => self.board_index,
            Unit::ImpliedSum(index) => self.board_index + 1 + index,
        });
    }

    #[inline]
    fn enqueue_index(&mut self, index: u32) {
        let mask = std::mem::take(&mut self.idle_masks[index as usize]);
        self.pending_mask |= mask;
        iter_set_bits(mask).for_each(|technique| self.queues[technique].push_back(index));
    }

    /// The easiest pending technique, and the first unit in its queue.
    #[inline]
    pub fn peek(&self) -> Option<(Technique, Unit)> {
        let technique = *Technique::VARIANTS.get(self.pending_mask.trailing_zeros() as usize)?;
        let index = *self.queues[technique as usize].front()?;
        let unit = match index.checked_sub(self.board_index) {
            None => Unit::Constraint(ConstraintId(index)),
            Some(0) => Unit::Board,
            Some(offset) => Unit::ImpliedSum(offset - 1),
        };
        Some((technique, unit))
    }

    /// Removes the first unit from the queue of `technique`.
    #[inline]
    pub fn pop(&mut self, technique: Technique) {
        let (queue, bit) = (&mut self.queues[technique as usize], 1 << technique as u32);
        if let Some(index) = queue.pop_front() {
            self.idle_masks[index as usize] |= bit;
        }
        if queue.is_empty() {
            self.pending_mask &= !bit;
        }
    }
}

#[inline]
fn mask_if(condition: bool, techniques: &[Technique]) -> u32 {
    techniques.iter().fold(0, |mask, &technique| mask | u32::from(condition) << technique as u32)
}

fn select_techniques(constraint: Constraint, has_peer_table: bool) -> u32 {
    let size = constraint.cells.len();
    let distinct_mask = mask_if(size > 2, &[NakedPair])
        | mask_if(size > 3, &[NakedTriple])
        | mask_if(size > 4, &[NakedQuad]);
    let sum_mask = mask_if(true, &[LastCell, BinarySum])
        | mask_if(size > 2, &[SumBounds, TernarySum])
        | mask_if(size > 3, &[LargeSum]);
    match constraint.primitive {
        Primitive::AllDifferent => {
            let for_house = [HiddenSingle, LockedCandidates, HiddenPair, HiddenTriple, CommonPeer];
            distinct_mask | mask_if(constraint.is_house(), &for_house)
        }
        Primitive::DistinctSum { .. } => {
            (distinct_mask | sum_mask | mask_if(true, &[Combinations]))
                | mask_if(size > 2, &[RequiredDigit])
                | mask_if(has_peer_table, &[LockedCombination, LockedCandidates, CommonPeer])
        }
        // `SumBounds` assumes that every cell is added.
        Primitive::Linear { subtracted_count, .. } => {
            sum_mask & !mask_if(subtracted_count > 0, &[SumBounds])
        }
    }
}
