//! Naked and hidden singles on an all-different constraint, in every SIMD lane at once.
//!
//! Invariant: a digit is removed from a cell only if no assignment of distinct digits that contains
//! the `required` ones puts it there.

use std::ops::{BitAnd, BitOrAssign};

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::get_combination_masks;

/// How often each digit occurs in the domains of some cells. `V` is a mask, or a vector of masks.
pub struct Occurrences<V> {
    /// The digits in at least one domain, and in at least two.
    pub once: V,
    pub twice: V,
    /// The digits to which at least one cell is fixed, and at least two.
    pub fixed: V,
    pub fixed_twice: V,
}

impl<V: Copy + BitAnd<Output = V> + BitOrAssign> Occurrences<V> {
    #[inline(always)]
    pub fn new(zero: V) -> Self {
        Self { once: zero, twice: zero, fixed: zero, fixed_twice: zero }
    }

    /// `fixed_value` is `domain` if that has one digit, and otherwise zero.
    #[inline(always)]
    pub fn add_cell(&mut self, domain: V, fixed_value: V) {
        self.twice |= self.once & domain;
        self.once |= domain;
        self.fixed_twice |= self.fixed & fixed_value;
        self.fixed |= fixed_value;
    }
}

#[inline(always)]
fn is_fixed<S: Simd, V: SimdInt<S>>(domain: V, zero: V) -> V::Mask {
    (domain & (domain + !zero)).simd_eq(zero)
}

/// Applies one round of both rules to `domains`. The result is nonzero in a lane where, before the
/// round, two cells were fixed to the same digit or a `required` digit was in no domain.
#[inline(always)]
pub fn propagate<S: Simd, V: SimdInt<S>>(domains: &mut [V], required: V, zero: V) -> V {
    let mut occurrences = Occurrences::new(zero);
    for &domain in domains.iter() {
        occurrences.add_cell(domain, is_fixed(domain, zero).select(domain, zero));
    }
    let hidden = required & !occurrences.twice;
    for domain in domains {
        let reduced = is_fixed(*domain, zero).select(*domain, *domain & !occurrences.fixed);
        *domain = (reduced & hidden).simd_eq(zero).select(reduced, reduced & hidden);
    }
    occurrences.fixed_twice | (required & !occurrences.once)
}

/// As [`propagate`], but returns the lanes that have no violation and no empty domain.
#[inline(always)]
pub fn propagate_checked<S: Simd, V: SimdInt<S>>(
    domains: &mut [V],
    required: V,
    zero: V,
) -> V::Mask {
    let violations = propagate(domains, required, zero);
    let mut min_domain = !zero;
    for &domain in domains.iter() {
        min_domain = min_domain.min(domain);
    }
    violations.simd_eq(zero) & min_domain.simd_ne(zero)
}

/// Filters the `domains` of a cage of distinct digits up to 9, by one round of singles in each
/// combination for `sum`. All results are 0 if no combination is feasible.
#[inline(always)]
pub fn filter_cage<S: Simd, const LEN: usize>(
    simd: S,
    domains: [u16; LEN],
    sum: Option<u32>,
) -> [u16; LEN] {
    let zero = u16x16::splat(simd, 0);
    let (allowed, required) = match sum {
        Some(sum) => [u16x16::load_array_ref(simd, get_combination_masks(LEN, sum)); 2].into(),
        None => (!zero, zero),
    };
    let mut cells = [allowed; LEN];
    for (cell, domain) in cells.iter_mut().zip(domains) {
        *cell &= domain;
    }
    let is_feasible = propagate_checked(&mut cells, required, zero);
    let mut supports = [0; LEN];
    for (support, cell) in supports.iter_mut().zip(cells) {
        let lanes = is_feasible.select(cell, zero).to_array();
        *support = lanes.into_iter().fold(0, |union, lane| union | lane);
    }
    supports
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use itertools::{Itertools, iproduct};

    use super::*;

    /// The presolver relies on this to filter a short run only once.
    #[test]
    fn one_round_is_domain_consistent_for_three_cells() {
        for masks in iproduct!(0..8, 0..8, 0..8).map(<[u16; 3]>::from) {
            let assignments = [1, 2, 4].into_iter().permutations(3);
            let solutions = assignments.filter(|digits| (0..3).all(|i| digits[i] & masks[i] != 0));
            let expected = solutions
                .fold([0; 3], |union, digits| std::array::from_fn(|i| union[i] | digits[i]));
            let actual = dispatch!(Level::new(), simd => {
                let [required, zero] = [7, 0].map(|mask| u16x16::splat(simd, mask));
                let mut cells = masks.map(|mask| u16x16::splat(simd, mask));
                let is_feasible = propagate_checked(&mut cells, required, zero);
                cells.map(|cell| is_feasible.select(cell, zero)[0])
            });
            assert_eq!(actual, expected, "{masks:?}");
        }
    }
}
