//! A Kakuro run: its digits differ, and add up to its sum if it has one.

use super::{ConstraintSink, Primitive, Rule};
use crate::puzzle::validate::{ScopeValidator, require};
use crate::puzzle::verify::verify_digits;
use crate::puzzle::{Cell, Clue, Direction, Grid, ValidationError};

pub(super) struct Run<'a> {
    pub clue: &'a Clue,
    /// `None` for an unlisted run, and during validation.
    pub direction: Option<Direction>,
}

impl Rule for Run<'_> {
    fn validate(&self, validator: &mut ScopeValidator) -> Result<(), ValidationError> {
        require(!self.clue.repeats, || "only a cage may allow repeats".into())?;
        validator.validate_scope(&self.clue.cells)
    }

    #[inline]
    fn verify(&self, grid: &Grid) -> Result<(), String> {
        verify_digits(grid, &self.clue.cells, true, self.clue.sum)
    }

    #[inline]
    fn compile(&self, sink: &mut dyn ConstraintSink) {
        sink.add(Primitive::new_distinct(self.clue.sum), &self.clue.cells);
    }

    fn describe(&self) -> String {
        let start = self.clue.get_first_cell();
        match (self.clue.sum, self.direction) {
            (Some(sum), Some(direction)) => format!("the {sum} {direction} at {start}"),
            (None, Some(direction)) => format!("the run {direction} at {start}"),
            (_, None) => format!("the run at {start}"),
        }
    }

    fn list_cells(&self) -> Vec<Cell> {
        self.clue.cells.to_vec()
    }

    fn is_relaxable(&self) -> bool {
        self.clue.sum.is_some()
    }
}
