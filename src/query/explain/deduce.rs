//! Applies the techniques to a fixpoint without writing any text.
//!
//! Invariant: the deductions are those of the explanation, so both give the same grade.

use super::grade::Grade;
use super::grid::CandidateGrid;
use super::techniques::find_deduction;
use crate::model::{Digits, Model};

/// The result of [`deduce`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeductionOutcome {
    /// The techniques fill the grid, which proves it unique. This is the puzzle's grade.
    Solved(Grade),
    /// They reach a fixpoint with these candidates, by [`crate::model::CellId`].
    Stalled(Vec<Digits>),
    /// They prove that there is no solution.
    Contradiction,
}

/// Applies the techniques up to `max_grade` to a model with any number of solutions, losing none.
///
/// It does no probing, so [`Grade::Extreme`] has the same result as [`Grade::Expert`].
pub fn deduce(model: &Model, max_grade: Grade) -> DeductionOutcome {
    let (mut grid, mut grade) = (CandidateGrid::new(model), Grade::Easy);
    while let Some((technique, deduction)) = find_deduction(&mut grid, max_grade) {
        grade = grade.max(technique.grade());
        deduction.apply_to(&mut grid);
    }
    if grid.has_contradiction() {
        DeductionOutcome::Contradiction
    } else if grid.is_full() {
        DeductionOutcome::Solved(grade)
    } else {
        DeductionOutcome::Stalled(grid.domains)
    }
}

/// The grade of a model that is known to have exactly one solution.
pub fn grade(model: &Model) -> Grade {
    match deduce(model, Grade::Expert) {
        DeductionOutcome::Solved(grade) => grade,
        DeductionOutcome::Stalled(_) | DeductionOutcome::Contradiction => Grade::Extreme,
    }
}
