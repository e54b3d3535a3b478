//! The implementation of the techniques. Each reads a grid and returns at most one deduction.
//!
//! Invariant: a deduction places a digit or removes a candidate, and loses no solution.

pub mod conflicts;
mod patterns;
pub mod residual;
mod sums;
pub mod support;

use smallvec::SmallVec;

use super::grade::Grade;
use super::grid::CandidateGrid;
use super::queue::Unit;
use super::technique::Technique::{self, *};
use crate::model::{CellId, ConstraintId, Digits};
use residual::Residual;

type Cells = SmallVec<CellId, 9>;

/// The effect of one step, and the pattern that its sentence describes.
#[derive(Clone, Debug, Default)]
pub struct Deduction {
    pub unit: Unit,
    /// The cells and digits of the pattern, if the technique has one.
    pub cells: Cells,
    pub digits: Digits,
    /// The constraint in which digits are locked, or the base and then the cover lines of a fish.
    pub constraints: SmallVec<ConstraintId, 6>,
    pub placement: Option<(CellId, u8)>,
    /// The removed candidates, except those that `placement` removes from its peers.
    pub removals: SmallVec<(CellId, Digits), 8>,
}

impl Deduction {
    fn new_placement(unit: Unit, cell: CellId, digit: u8) -> Self {
        Self { unit, placement: Some((cell, digit)), ..Self::default() }
    }

    fn with_pattern(self, cells: &[CellId], digits: Digits) -> Self {
        Self { cells: cells.into(), digits, ..self }
    }

    pub fn apply_to(&self, grid: &mut CandidateGrid) {
        self.removals.iter().for_each(|&(cell, digits)| grid.remove_candidates(cell, digits));
        self.placement.into_iter().for_each(|(cell, digit)| grid.place_digit(cell, digit));
        grid.queue.enqueue(Unit::Board);
    }
}

/// The easiest deduction with a grade up to `max_grade`.
pub fn find_deduction(
    grid: &mut CandidateGrid,
    max_grade: Grade,
) -> Option<(Technique, Deduction)> {
    if grid.has_empty_domain || grid.is_full() {
        return None;
    }
    if let Some(&cell) = grid.naked_singles.front() {
        let digit = grid.domain(cell).single()?;
        return Some((NakedSingle, Deduction::new_placement(Unit::Board, cell, digit)));
    }
    loop {
        let (technique, unit) = grid.peek_task(max_grade)?;
        if let Some(deduction) = try_technique(grid, technique, unit) {
            return Some((technique, deduction));
        }
        grid.queue.pop(technique);
    }
}

/// Every unfilled cell must have at least two candidates.
fn try_technique(grid: &CandidateGrid, technique: Technique, unit: Unit) -> Option<Deduction> {
    let residual = || Residual::new(grid, unit);
    match (technique, grid.count_unfilled(unit)) {
        (LastCell | SingleInnie | InniePair | InnieTriple | LargeInnies, 1) => {
            sums::solve_last_cell(&residual())
        }
        (Combinations, 2..) => sums::filter_by_combinations(&residual()),
        (BinarySum | InnieTriple, 2) | (TernarySum, 3) | (LargeSum, 4..) => {
            sums::filter_by_support(&residual())
        }
        (SumBounds, 3..) => sums::filter_by_bounds(&residual()),
        (InniePair, 2) | (InnieTriple, 3) => {
            sums::filter_by_support(Some(&residual()).filter(|sum| sum.only_adds())?)
        }
        (LargeInnies, 2..=5) => {
            let residual = residual();
            sums::filter_by_support(&residual).or_else(|| patterns::find_common_peer(&residual))
        }
        (LockedCombination, 2..) => patterns::find_locked_combination(&residual()),
        (HiddenSingle, 1..) | (RequiredDigit, 3..) => patterns::find_hidden_single(&residual()),
        (LockedCandidates, 2..) => patterns::find_locked_candidates(&residual()),
        (CommonPeer, 2..) => patterns::find_common_peer(&residual()),
        (NakedPair, 3..) => patterns::find_naked_subset(&residual(), 2),
        (NakedTriple, 4..) => patterns::find_naked_subset(&residual(), 3),
        (NakedQuad, 5..) => patterns::find_naked_subset(&residual(), 4),
        (HiddenPair, 5..) => patterns::find_hidden_subset(&residual(), 2),
        (HiddenTriple, 7..) => patterns::find_hidden_subset(&residual(), 3),
        (CombinationConflict, _) => conflicts::find_conflict(grid),
        (XWing, _) => patterns::find_fish(&residual(), 2),
        (Swordfish, _) => patterns::find_fish(&residual(), 3),
        _ => None,
    }
}
