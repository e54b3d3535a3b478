//! Techniques on the positions of digits: singles, locked candidates, subsets and fish.
//!
//! Invariant: a digit is required in a unit only if it is a house, or every combination has it.

use smallvec::SmallVec;

use super::residual::{Residual, get_union};
use super::{Cells, Deduction, Unit};
use crate::model::{CellId, Digits, iter_set_bits};
use crate::puzzle::{House, Killer, RuleId};

/// Places a required digit that is a candidate of only one cell.
pub fn find_hidden_single(residual: &Residual) -> Option<Deduction> {
    let (mut once, mut twice) = (Digits::EMPTY, Digits::EMPTY);
    for &domain in &residual.domains {
        twice |= once & domain;
        once |= domain;
    }
    let unique = Some(once - twice).filter(|digits| !digits.is_empty())?;
    let digit = (unique & residual.get_required_digits()).iter().next()?;
    Some(Deduction::new_placement(residual.unit, residual.list_cells_with(digit)[0], digit))
}

/// Removes `digits`, which must all occur in `cells`, from the other cells of `scope`.
#[inline]
fn eliminate_locked(
    residual: &Residual,
    cells: &[CellId],
    digits: Digits,
    scope: &[CellId],
) -> Option<Deduction> {
    let has_digit = |cell: CellId| !(residual.grid.domain(cell) & digits).is_empty();
    let others = scope.iter().filter(|&&cell| has_digit(cell) && !cells.contains(&cell));
    Some(residual.eliminate(others.map(|&cell| (cell, digits)))?.with_pattern(cells, digits))
}

/// Applies [`eliminate_locked`] in another constraint that contains all of `cells`.
fn find_intersection(residual: &Residual, cells: &[CellId], digits: Digits) -> Option<Deduction> {
    let constraints = residual.grid.find_distinct_constraints(cells);
    constraints.filter(|other| Unit::Constraint(other.id) != residual.unit).find_map(|other| {
        let deduction = eliminate_locked(residual, cells, digits, other.cells)?;
        Some(Deduction { constraints: SmallVec::from([other.id]), ..deduction })
    })
}

/// Removes the digits of a cage with one combination from the rest of a house that contains it.
pub fn find_locked_combination(residual: &Residual) -> Option<Deduction> {
    let digits =
        Some(get_union(&residual.domains)).filter(|set| set.len() == residual.cells.len())?;
    find_intersection(residual, &residual.cells, digits)
}

/// Removes a required digit from the rest of another constraint that has all its positions.
pub fn find_locked_candidates(residual: &Residual) -> Option<Deduction> {
    residual.get_required_digits().iter().find_map(|digit| {
        find_intersection(residual, &residual.list_cells_with(digit), Digits::singleton(digit))
    })
}

/// Removes a required digit from each cell that is a peer of all its positions.
pub fn find_common_peer(residual: &Residual) -> Option<Deduction> {
    let (grid, peers) = (residual.grid, residual.grid.peers.as_ref()?);
    residual.get_required_digits().iter().find_map(|digit| {
        let (cells, digits) = (residual.list_cells_with(digit), Digits::singleton(digit));
        let common_peers = grid.model.cell_ids().filter(|&peer| {
            grid.domain(peer).contains(digit)
                && cells.iter().all(|&cell| peers.get_row(cell)[peer.index()])
        });
        let deduction = residual.eliminate(common_peers.map(|peer| (peer, digits)))?;
        Some(deduction.with_pattern(&cells, digits))
    })
}

/// Calls `visit` with each Hall set, which is `size` of `masks` whose union has `size` bits, until
/// it returns a deduction. Its arguments are the bit set of their indices, and their union.
fn find_hall_set(
    masks: &[u32],
    size: u32,
    mut visit: impl FnMut(u32, u32) -> Option<Deduction>,
) -> Option<Deduction> {
    fn extend_set(
        masks: &[u32],
        size: u32,
        (chosen, union, mut choices): (u32, u32, u32),
        visit: &mut impl FnMut(u32, u32) -> Option<Deduction>,
    ) -> Option<Deduction> {
        if chosen.count_ones() == size {
            return (union.count_ones() == size).then(|| visit(chosen, union))?;
        }
        iter_set_bits(choices).find_map(|index| {
            choices &= choices - 1;
            let union = Some(union | masks[index]).filter(|union| union.count_ones() <= size)?;
            extend_set(masks, size, (chosen | 1 << index, union, choices), visit)
        })
    }
    let eligible = (0..32).zip(masks).filter(|(_, mask)| (2..=size).contains(&mask.count_ones()));
    let choices = eligible.fold(0u32, |choices, (index, _)| choices | 1 << index);
    (choices.count_ones() >= size).then(|| extend_set(masks, size, (0, 0, choices), &mut visit))?
}

/// If `size` cells have `size` candidates in all, removes those from the unit's other cells.
pub fn find_naked_subset(residual: &Residual, size: u32) -> Option<Deduction> {
    let masks: SmallVec<u32, 16> = residual.domains.iter().map(|domain| domain.0).collect();
    find_hall_set(&masks, size, |indices, digits| {
        let cells: Cells = iter_set_bits(indices).map(|index| residual.cells[index]).collect();
        eliminate_locked(residual, &cells, Digits(digits), &residual.cells)
    })
}

/// If `size` digits of a house have `size` positions in all, removes the other candidates there.
pub fn find_hidden_subset(residual: &Residual, size: u32) -> Option<Deduction> {
    let mut positions = [0; Killer::MAX_SIZE];
    for (index, domain) in residual.domains.iter().enumerate() {
        iter_set_bits(domain.0).for_each(|bit| positions[bit] |= 1 << index);
    }
    find_hall_set(&positions[..residual.grid.model.max_digit().into()], size, |digits, indices| {
        let cells: Cells = iter_set_bits(indices).map(|index| residual.cells[index]).collect();
        let deduction = residual.eliminate(cells.iter().map(|&cell| (cell, Digits(!digits))))?;
        Some(deduction.with_pattern(&cells, Digits(digits)))
    })
}

/// If `size` base lines confine a digit to `size` cover lines, removes it from the rest of those.
pub fn find_fish(board: &Residual, size: u32) -> Option<Deduction> {
    let (grid, constraints) = (board.grid, board.grid.model.constraints());
    let rows = constraints.clone().filter(|line| matches!(line.rule, RuleId::House(House::Row(_))));
    let columns = constraints.filter(|line| matches!(line.rule, RuleId::House(House::Column(_))));
    let (rows, columns): (Vec<_>, Vec<_>) = (rows.collect(), columns.collect());
    [(&rows, &columns), (&columns, &rows)].into_iter().find_map(|(bases, covers)| {
        let mut positions = [[0; Killer::MAX_SIZE]; Killer::MAX_SIZE];
        for (line, base) in bases.iter().enumerate() {
            for (index, &cell) in base.cells.iter().enumerate() {
                iter_set_bits(grid.domain(cell).0)
                    .for_each(|bit| positions[bit][line] |= 1 << index);
            }
        }
        (1..).zip(&positions[..bases.len()]).find_map(|(digit, masks)| {
            find_hall_set(&masks[..bases.len()], size, |base_set, cover_set| {
                let digits = Digits::singleton(digit);
                let others = (0..bases.len()).filter(|line| base_set >> line & 1 == 0);
                let deduction = board.eliminate(others.flat_map(|line| {
                    iter_set_bits(cover_set).map(move |index| (bases[line].cells[index], digits))
                }))?;
                let bases = iter_set_bits(base_set).map(|line| bases[line]);
                let cells = bases.clone().flat_map(|base| base.cells).copied();
                let cells = cells.filter(|&cell| grid.domain(cell).contains(digit)).collect();
                let lines = bases.chain(iter_set_bits(cover_set).map(|line| covers[line]));
                let constraints = lines.map(|line| line.id).collect();
                Some(Deduction { cells, digits, constraints, ..deduction })
            })
        })
    })
}
