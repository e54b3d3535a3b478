//! A Killer cage: its digits add up to its sum, if it has one, and differ unless it allows repeats.

use super::{ConstraintSink, Decoration, Primitive, Rule, Shape};
use crate::puzzle::validate::ScopeValidator;
use crate::puzzle::verify::verify_digits;
use crate::puzzle::{Cell, Clue, Grid, ValidationError};

pub(super) struct Cage<'a>(pub &'a Clue);

impl Rule for Cage<'_> {
    fn validate(&self, validator: &mut ScopeValidator) -> Result<(), ValidationError> {
        validator.validate_scope(&self.0.cells)
    }

    fn verify(&self, grid: &Grid) -> Result<(), String> {
        verify_digits(grid, &self.0.cells, !self.0.repeats, self.0.sum)
    }

    fn compile(&self, sink: &mut dyn ConstraintSink) {
        let Clue { sum, cells, repeats } = self.0;
        match (repeats, *sum) {
            (false, sum) => sink.add(Primitive::new_distinct(sum), cells),
            (true, Some(sum)) => {
                sink.add(Primitive::Linear { subtracted_count: 0, total: sum.into() }, cells);
            }
            (true, None) => {}
        }
    }

    fn describe(&self) -> String {
        match self.0.sum {
            Some(sum) => format!("the {sum} cage at {}", self.0.get_first_cell()),
            None => format!("the cage at {}", self.0.get_first_cell()),
        }
    }

    fn list_cells(&self) -> Vec<Cell> {
        self.0.cells.to_vec()
    }

    fn is_relaxable(&self) -> bool {
        self.0.sum.is_some()
    }

    fn get_decoration(&self) -> Option<Decoration> {
        let sum = self.0.sum.map(|sum| sum.to_string()).unwrap_or_default();
        let label = if self.0.repeats { sum + "*" } else { sum };
        let legend = self.0.repeats.then_some("Digits may repeat in a cage marked *.");
        Some(Decoration { shape: Shape::Outline { label }, legend })
    }
}
