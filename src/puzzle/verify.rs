//! The verifier, which checks a grid against the rules as the setter states them.
//!
//! Invariant: nothing here uses the model, an encoding or a solver, so a bug in those cannot make
//! a wrong grid pass.

use super::{Cell, Grid, Puzzle, RuleId};

/// A grid whose shape is not that of the puzzle's board. Shapes are rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the grid is {}x{}, not {}x{}", actual.0, actual.1, expected.0, expected.1)]
pub struct ShapeError {
    /// The shape of the board.
    pub expected: (usize, usize),
    /// The shape of the grid.
    pub actual: (usize, usize),
}

/// The first reason found why a grid is not a solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The grid has the wrong shape.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A cell holds a digit that is out of range, or 0 although it is fillable.
    #[error("{0} cannot hold {1}")]
    Digit(Cell, u8),
    /// The grid violates this rule, in the way that the sentence describes.
    #[error("{1}")]
    Rule(RuleId, String),
}

impl Puzzle {
    /// Checks that `grid` is a solution.
    pub fn verify(&self, grid: &Grid) -> Result<(), VerifyError> {
        self.verify_shape(grid)?;
        let max_digit = self.board.max_digit();
        for (row, digits) in grid.rows().enumerate() {
            for (col, &digit) in digits.iter().enumerate() {
                let cell = Cell { row: row as u16, col: col as u16 };
                if digit > max_digit || (digit != 0) != self.is_fillable(cell) {
                    return Err(VerifyError::Digit(cell, digit));
                }
            }
        }
        self.rule_ids().try_for_each(|id| {
            let violation = self.with_rule(id, |rule| rule.verify(grid));
            violation.map_err(|how| VerifyError::Rule(id, self.describe_rule(id) + " " + &how))
        })
    }

    /// Checks that `grid` has the shape of the board.
    pub fn verify_shape(&self, grid: &Grid) -> Result<(), ShapeError> {
        let (expected, actual) = (self.board.shape(), grid.shape());
        if actual == expected { Ok(()) } else { Err(ShapeError { expected, actual }) }
    }
}

/// Checks that the digits of `cells` differ if `is_distinct`, and add up to `expected_sum`.
#[inline(always)]
pub(super) fn verify_digits(
    grid: &Grid,
    cells: &[Cell],
    is_distinct: bool,
    expected_sum: Option<u32>,
) -> Result<(), String> {
    let (mut sum, mut seen, mut repeated) = (0, 0u32, 0);
    for digit in cells.iter().map(|&cell| u32::from(grid[cell])) {
        (sum, seen, repeated) = (sum + digit, seen | 1 << digit, repeated | seen & 1 << digit);
    }
    match expected_sum {
        _ if is_distinct && repeated != 0 => Err("repeats a digit".into()),
        Some(expected) if sum != expected => Err(format!("adds up to {sum}, not {expected}")),
        _ => Ok(()),
    }
}
