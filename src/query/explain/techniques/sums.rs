//! Techniques on one sum: a cage, a run, or some innies and outies.
//!
//! Invariant: only the unit's own cells lose candidates.

use super::Deduction;
use super::residual::{Residual, get_union};
use super::support::{find_supported, get_bounds};
use crate::model::Digits;

/// Places the digit that completes the sum, or empties the domain if it lacks that digit.
pub fn solve_last_cell(residual: &Residual) -> Option<Deduction> {
    match residual.domains[0].iter().find(|&digit| i64::from(digit) == residual.total) {
        Some(digit) => Some(Deduction::new_placement(residual.unit, residual.cells[0], digit)),
        None => residual.restrict_domains([Digits::EMPTY]),
    }
}

/// Removes the digits that are in no combination.
pub fn filter_by_combinations(residual: &Residual) -> Option<Deduction> {
    residual.restrict_domains(std::iter::repeat(get_union(&residual.list_combinations()?)))
}

/// Removes the candidates that have no support (generalized arc consistency).
pub fn filter_by_support(residual: &Residual) -> Option<Deduction> {
    residual.restrict_domains(find_supported(residual)?)
}

/// Removes from one cell the candidates that the bounds of the other cells exclude.
pub fn filter_by_bounds(residual: &Residual) -> Option<Deduction> {
    let Residual { cells, domains, total, .. } = residual;
    let (min_sum, max_sum) = get_bounds(residual, domains, 0..cells.len());
    let up_to = |max_digit: i64| Digits::up_to(max_digit.clamp(0, 31) as u8);
    (0..cells.len()).find_map(|index| {
        let (min, max) = get_bounds(residual, domains, index..index + 1);
        let kept = up_to(total - (min_sum - min)) - up_to(total - (max_sum - max) - 1);
        residual.eliminate(std::iter::once((cells[index], domains[index] - kept)))
    })
}
