//! Removes the combinations of a sum that conflict with a neighboring cell, cage or house.
//!
//! Invariant: a cell or cage is a neighbor only if all its unfilled cells are peers of all the
//! unfilled cells of the sum.

use itertools::Itertools;

use super::residual::{DigitSets, Residual, get_union};
use super::support::find_supported_by;
use super::{CandidateGrid, Cells, Deduction, Unit};
use crate::model::{CellId, ConstraintId, Digits};

/// Why a sum cannot use a combination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// The combination contains every candidate of this cell.
    Cell(CellId),
    /// It intersects every combination of this cage.
    Cage(ConstraintId),
    /// It lacks a digit that no other cell of this house can take.
    House(ConstraintId, u8),
}

/// A player would not check more combinations than this.
const MAX_CHECKED: usize = 8;

pub fn find_conflict(grid: &CandidateGrid) -> Option<Deduction> {
    let cages = grid.model.constraints().filter(|constraint| constraint.sum().is_some());
    let implied_sums = (0..grid.implied_sums.len() as u32).map(Unit::ImpliedSum);
    cages.map(|cage| Unit::Constraint(cage.id)).chain(implied_sums).find_map(|unit| {
        let residual = Residual::new(grid, unit);
        let (viable, rejected) = partition_combinations(&residual)?;
        (!rejected.is_empty()).then_some(())?;
        residual.restrict_domains(find_supported_by(&residual.domains, &viable))
    })
}

/// The combinations of a sum that have no conflict, and the others with their first conflict.
pub fn partition_combinations(residual: &Residual) -> Option<(DigitSets, Vec<(Digits, Conflict)>)> {
    let Residual { grid, cells, domains, .. } = residual;
    (2..=5).contains(&cells.len()).then_some(())?;
    let mut viable =
        residual.list_combinations().filter(|sets| (2..=MAX_CHECKED).contains(&sets.len()))?;
    let mut rejected = Vec::new();
    let mut reject = |conflict, is_rejected: &dyn Fn(Digits) -> bool| {
        rejected.extend(viable.iter().filter(|&&set| is_rejected(set)).map(|&set| (set, conflict)));
        viable.retain(|set| !is_rejected(*set));
    };
    let list_constraints = |cells: &[CellId]| {
        let ids = cells.iter().flat_map(|cell| &grid.occurrences[cell.index()]).copied();
        ids.sorted_unstable().dedup().map(|id| grid.model.constraint(id))
    };

    let is_peer = |&other: &CellId| cells.iter().all(|&cell| grid.are_peers(cell, other));
    let peers: Cells =
        grid.model.cell_ids().filter(is_peer).filter(|&cell| grid.is_unfilled(cell)).collect();
    for &peer in &peers {
        reject(Conflict::Cell(peer), &|set| (grid.domain(peer) - set).is_empty());
    }
    for house in list_constraints(cells).filter(|constraint| constraint.is_house()) {
        let outside = house.cells.iter().filter(|cell| !cells.contains(cell));
        for digit in outside.fold(get_union(domains), |rest, &cell| rest - grid.domain(cell)).iter()
        {
            reject(Conflict::House(house.id, digit), &|set| !set.contains(digit));
        }
    }
    for cage in list_constraints(&peers).filter(|constraint| constraint.sum().is_some()) {
        if cage.cells.iter().all(|cell| peers.contains(cell) || !grid.is_unfilled(*cell))
            && let Some(sets) = Residual::new(grid, Unit::Constraint(cage.id)).list_combinations()
        {
            reject(Conflict::Cage(cage.id), &|set| sets.iter().all(|other| other.0 & set.0 != 0));
        }
    }
    Some((viable, rejected))
}
