//! The primitive constraints that rules compile to.
//!
//! Invariant: every back end matches [`Primitive`] without a wildcard arm, so a new variant does
//! not compile until each of them enforces it or declines the model.

use std::ops::RangeInclusive;

use crate::puzzle::Cell;

/// A relation on the digits of a list of cells, none of which occurs twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// The digits differ. There may be more cells than digits.
    AllDifferent,
    /// The digits differ and add up to `sum`.
    DistinctSum {
        /// The required sum, which may be infeasible.
        sum: u32,
    },
    /// The digits, with those of the last `subtracted_count` cells negated, add up to `total`.
    Linear {
        /// How many cells, at the end of the list, have the coefficient -1.
        subtracted_count: u32,
        /// The required total, which may be infeasible.
        total: i64,
    },
}

impl Primitive {
    /// Whether the digits must differ.
    #[inline]
    pub(crate) fn is_distinct(self) -> bool {
        match self {
            Self::AllDifferent | Self::DistinctSum { .. } => true,
            Self::Linear { .. } => false,
        }
    }

    /// The constraint on cells whose digits differ, with or without a `sum`.
    pub(crate) fn new_distinct(sum: Option<u32>) -> Self {
        sum.map_or(Self::AllDifferent, |sum| Self::DistinctSum { sum })
    }
}

/// Receives what one rule compiles to.
pub(crate) trait ConstraintSink {
    /// Requires `primitive` of `cells`.
    fn add(&mut self, primitive: Primitive, cells: &[Cell]);

    /// Reduces the domain of `cell` to `digit`.
    fn fix(&mut self, cell: Cell, digit: u8);
}

/// The sums of `cell_count` digits up to `max_digit`. Distinct digits must not outnumber those.
#[inline]
pub(crate) fn get_sum_bounds(
    cell_count: usize,
    is_distinct: bool,
    max_digit: u8,
) -> RangeInclusive<u32> {
    let count = cell_count as u32;
    let spread = if is_distinct { count * count.saturating_sub(1) / 2 } else { 0 };
    count + spread..=(count * u32::from(max_digit)).saturating_sub(spread)
}
