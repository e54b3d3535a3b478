//! Produces the steps of a unique puzzle one at a time, and accumulates its rating.
//!
//! Invariant: each step is checked against the solution before it is returned.

use super::grade::{Grade, Rating};
use super::grid::CandidateGrid;
use super::probing::{Refutation, Refuter};
use super::technique::Technique;
use super::techniques::find_deduction;
use super::text::{FormattedStep, format_step};
use crate::model::Model;
use crate::solver::Budget;
use crate::{Error, Grid, Puzzle};

pub struct Explainer<'a> {
    puzzle: &'a Puzzle,
    solution: &'a Grid,
    budget: Budget,
    grid: CandidateGrid<'a>,
    /// Created when the techniques first stall.
    refuter: Option<Refuter<'a>>,
    grade: Grade,
    effort: u64,
}

impl<'a> Explainer<'a> {
    /// `solution` must be the only solution of `model`.
    pub fn new(puzzle: &'a Puzzle, model: &'a Model, solution: &'a Grid, budget: Budget) -> Self {
        let grid = CandidateGrid::new(model);
        Self { puzzle, solution, budget, grid, refuter: None, grade: Grade::Easy, effort: 0 }
    }

    /// Applies the next step. Returns `None` if the grid is full or `budget` is exhausted.
    pub fn take_step(&mut self) -> Result<Option<FormattedStep>, Error> {
        let Self { puzzle, solution, ref budget, ref mut grid, ref mut refuter, .. } = *self;
        if grid.is_full() || budget.is_exhausted() {
            return Ok(None);
        }
        let ((technique, deduction), refutation) = match find_deduction(grid, Grade::Expert) {
            Some(found) => (found, None),
            None => {
                let refuter = refuter.get_or_insert_with(|| Refuter::new(grid.model, solution));
                let Some(refutation) = refuter.find_refutation(grid, budget) else {
                    return Ok(None);
                };
                ((Technique::Contradiction, refutation.to_deduction()), Some(refutation))
            }
        };
        let formatted = format_step(puzzle, grid, technique, &deduction, refutation.as_ref());
        let step = &formatted.step;
        if step.place.iter().any(|(&cell, &digit)| solution[cell] != digit)
            || step.remove.iter().any(|(&cell, digits)| digits.contains(&solution[cell]))
        {
            return Err(Error::Internal(format!("a step contradicts the solution: {}", step.text)));
        }
        let (_, grade, effort) = technique.get_properties();
        self.grade = self.grade.max(grade);
        self.effort += effort + refutation.as_ref().map_or(0, Refutation::get_effort);
        deduction.apply_to(grid);
        Ok(Some(formatted))
    }

    /// The rating, once the grid is full.
    pub fn get_rating(&self) -> Option<Rating> {
        self.grid.is_full().then(|| Rating::new(self.grade, self.effort, self.grid.domains.len()))
    }
}
