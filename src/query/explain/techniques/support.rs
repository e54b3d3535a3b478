//! Generalized arc consistency for one sum, by bipartite matching or by backtracking.
//!
//! Invariant: a candidate is omitted only if no assignment that satisfies the sum uses it.

use std::ops::Range;

use super::residual::{DigitSets, Residual, get_min_digit};
use crate::model::{Digits, iter_set_bits};

/// The maximum number of cells in a sum that is filtered by backtracking.
const MAX_BACKTRACKING_SIZE: usize = 5;

/// For each digit's bit, the index of the cell that it is matched to.
type Matching = [Option<u8>; 32];

/// For each cell, the candidates that have a support. `None` if the sum is too large.
pub fn find_supported(residual: &Residual) -> Option<DigitSets> {
    let domains = &residual.domains;
    if let Some(sets) = residual.list_combinations() {
        return Some(find_supported_by(domains, &sets));
    }
    (domains.len() <= MAX_BACKTRACKING_SIZE).then(|| {
        let mut supported: DigitSets = domains.iter().map(|_| Digits::EMPTY).collect();
        for index in 0..domains.len() {
            for digit in (domains[index] - supported[index]).iter() {
                let mut assignment = domains.clone();
                assignment[index] = Digits::singleton(digit);
                if complete_assignment(residual, &mut assignment, 0, residual.total) {
                    supported.iter_mut().zip(assignment).for_each(|(set, digit)| *set |= digit);
                }
            }
        }
        supported
    })
}

/// The minimum and maximum that the cells at `indices` contribute to the sum, given `domains`.
#[inline]
pub fn get_bounds(residual: &Residual, domains: &[Digits], indices: Range<usize>) -> (i64, i64) {
    indices.fold((0, 0), |(min, max), index| {
        let low = i64::from(get_min_digit(domains[index]));
        let high = i64::from(domains[index].0.bit_width());
        if index < residual.added_count { (min + low, max + high) } else { (min - high, max - low) }
    })
}

/// Reduces the `domains` from `index` on to singletons that make `total`, if that is possible.
fn complete_assignment(
    residual: &Residual,
    domains: &mut [Digits],
    index: usize,
    total: i64,
) -> bool {
    let Some(&domain) = domains.get(index) else { return total == 0 };
    let (min, max) = get_bounds(residual, domains, index + 1..domains.len());
    let Residual { grid, cells, .. } = residual;
    let peers = (0..index).filter(|&other| grid.are_peers(cells[index], cells[other]));
    for digit in peers.fold(domain, |free, other| free - domains[other]).iter() {
        domains[index] = Digits::singleton(digit);
        let rest = total - get_bounds(residual, domains, index..index + 1).0;
        if (min..=max).contains(&rest) && complete_assignment(residual, domains, index + 1, rest) {
            return true;
        }
    }
    domains[index] = domain;
    false
}

/// For each cell, the candidates that it has in some permutation of one of `sets`.
pub fn find_supported_by(domains: &[Digits], sets: &[Digits]) -> DigitSets {
    let mut supported: DigitSets = domains.iter().map(|_| Digits::EMPTY).collect();
    for &set in sets {
        if domains.iter().zip(&supported).any(|(&all, &known)| !((all & set) - known).is_empty()) {
            add_supports(domains, set, &mut supported);
        }
    }
    supported
}

/// Adds to `supported` the edges that are in some perfect matching between the cells and `set`.
fn add_supports(domains: &[Digits], set: Digits, supported: &mut [Digits]) {
    let mut matching = [None; 32];
    let match_cell = |cell| augment_matching(domains, cell, &mut set.clone(), &mut matching);
    if !(0..domains.len() as u8).all(match_cell) {
        return;
    }
    // An edge is in another perfect matching exactly if it lies on an alternating cycle.
    let mut reachable = [0; 32];
    let edges = iter_set_bits(set.0).filter_map(|bit| Some((bit, usize::from(matching[bit]?))));
    edges.clone().for_each(|(bit, cell)| reachable[bit] = (domains[cell] & set).0);
    for via in iter_set_bits(set.0) {
        for from in iter_set_bits(set.0) {
            reachable[from] |= reachable[via] * (reachable[from] >> via & 1);
        }
    }
    for (bit, cell) in edges {
        for other in iter_set_bits((domains[cell] & set).0) {
            supported[cell].0 |= (reachable[other] >> bit & 1) << other;
        }
    }
}

/// Matches `cell` along an augmenting path through the `unvisited` digits.
fn augment_matching(
    domains: &[Digits],
    cell: u8,
    unvisited: &mut Digits,
    matching: &mut Matching,
) -> bool {
    let domain = domains[usize::from(cell)];
    let mut bits = iter_set_bits((domain & *unvisited).0);
    *unvisited = *unvisited - domain;
    let free_bit = bits.clone().find(|&bit| matching[bit].is_none());
    let rematch = |&bit: &usize| {
        matching[bit].is_some_and(|other| augment_matching(domains, other, unvisited, matching))
    };
    free_bit.or_else(|| bits.find(rematch)).inspect(|&bit| matching[bit] = Some(cell)).is_some()
}
