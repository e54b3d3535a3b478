//! A given: one cell holds a stated digit.

use super::{ConstraintSink, Rule};
use crate::puzzle::validate::ScopeValidator;
use crate::puzzle::{Cell, Grid, Puzzle, ValidationError};

pub(super) struct Given<'a> {
    pub puzzle: &'a Puzzle,
    pub cell: Cell,
    pub digit: u8,
}

impl Rule for Given<'_> {
    fn validate(&self, _: &mut ScopeValidator) -> Result<(), ValidationError> {
        let Self { puzzle, cell, digit } = *self;
        let max_digit = puzzle.board.max_digit();
        let cause = if !puzzle.is_fillable(cell) {
            format!("the given at {cell} is off the grid or black")
        } else if !(1..=max_digit).contains(&digit) {
            format!("the given at {cell} is {digit}, but digits go from 1 to {max_digit}")
        } else {
            return Ok(());
        };
        Err(ValidationError::at_cell(cell, cause))
    }

    fn verify(&self, grid: &Grid) -> Result<(), String> {
        let actual = grid[self.cell];
        if actual == self.digit { Ok(()) } else { Err(format!("is replaced by {actual}")) }
    }

    fn compile(&self, sink: &mut dyn ConstraintSink) {
        sink.fix(self.cell, self.digit);
    }

    fn describe(&self) -> String {
        format!("the given {} at {}", self.digit, self.cell)
    }

    fn list_cells(&self) -> Vec<Cell> {
        vec![self.cell]
    }

    fn is_relaxable(&self) -> bool {
        true
    }
}
