//! Filters a cage by sixteen combinations at once, one in each SIMD lane.
//!
//! Within a lane the cells take exactly the combination's digits, so naked and hidden singles
//! apply. It is separate from [`singles::filter_cage`], which is limited to one round and digits up
//! to 9: [`super::Cage`] needs a fixpoint, 25 digits and the feasible lanes.
//!
//! Invariant: in a feasible lane with every cell fixed, the cells hold the lane's combination.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};

use crate::model::singles;

pub(super) const LANE_COUNT: usize = 16;

/// A bit for each lane of `sets` that contains one of `digits`.
#[inline(always)]
pub(super) fn find_intersecting<S: Simd>(sets: u32x16<S>, digits: u32) -> u32 {
    (sets & digits).simd_ne(0).to_bitmask() as u32
}

#[inline(always)]
pub(super) fn reduce_or<S: Simd>(sets: u32x16<S>) -> u32 {
    sets.to_array().into_iter().fold(0, |union, set| union | set)
}

/// Sets `cells` to `domains`, filtered by each of `combinations`. Returns the feasible lanes.
#[inline(always)]
pub(super) fn filter_domains<S: Simd>(
    simd: S,
    combinations: u32x16<S>,
    domains: &[u32],
    cells: &mut [u32x16<S>],
) -> mask32x16<S> {
    let zero = u32x16::splat(simd, 0);
    for (cell, &domain) in cells.iter_mut().zip(domains) {
        *cell = combinations & domain;
    }
    loop {
        // Domains only shrink, so a lane has changed exactly if the sum of its masks has.
        let old_sum = sum_masks(cells, zero);
        let is_feasible = singles::propagate_checked(cells, combinations, zero);
        if !(is_feasible & sum_masks(cells, zero).simd_ne(old_sum)).any_true() {
            return is_feasible;
        }
    }
}

#[inline(always)]
fn sum_masks<S: Simd>(cells: &[u32x16<S>], mut sum: u32x16<S>) -> u32x16<S> {
    for &cell in cells {
        sum += cell;
    }
    sum
}
