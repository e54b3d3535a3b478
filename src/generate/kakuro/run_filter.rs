//! A fast approximation of the grader's techniques on one run, which guides the search.
//!
//! Invariant: it eliminates only what the grader eliminates at the same grade, so a puzzle that it
//! solves is no harder than that grade.
//!
//! `apply_hidden_singles` is a scalar copy: `singles::propagate` on one lane makes the search slower.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16};

use crate::explain::Grade;
use crate::model::{get_combination_masks, singles};

pub(super) const ALL_DIGITS: u16 = 0x1ff;

/// The population count, by table lookup: the baseline x86-64 target has no instruction for it.
#[inline]
pub(super) fn count_digits(mask: u16) -> usize {
    const COUNTS: [u8; 512] = {
        let (mut counts, mut mask) = ([0; 512], 0);
        while mask < 512 {
            counts[mask] = mask.count_ones() as u8;
            mask += 1;
        }
        counts
    };
    COUNTS[usize::from(mask & ALL_DIGITS)].into()
}

/// Filters the `domains` of a satisfiable run to the fixpoint of the techniques up to `grade`.
#[inline]
pub(super) fn filter_run(domains: &mut [u16], sum: u32, grade: Grade) {
    if let [first, second] = domains {
        return filter_pair(first, second, sum);
    }
    loop {
        let (mut fixed_digits, mut unfixed_sum, mut unfixed_count) = (0, sum, 0);
        let (mut unfixed, mut indices) = ([0; 9], [0; 9]);
        for (index, &domain) in domains.iter().enumerate() {
            if domain & domain.wrapping_sub(1) == 0 {
                fixed_digits |= domain;
                unfixed_sum -= domain.trailing_zeros() + 1;
            } else {
                (unfixed[unfixed_count], indices[unfixed_count]) = (domain, index);
                unfixed_count += 1;
            }
        }
        let unfixed = &mut unfixed[..unfixed_count];
        unfixed.iter_mut().for_each(|domain| *domain &= !fixed_digits);
        let is_fixpoint = filter_unfixed_cells(unfixed, unfixed_sum, grade);
        let mut has_changed = false;
        for (&domain, &index) in unfixed.iter().zip(&indices) {
            has_changed |= std::mem::replace(&mut domains[index], domain) != domain;
        }
        if is_fixpoint || !has_changed {
            return;
        }
    }
}

/// One pass over the `masks` of the unfixed cells. Returns whether that is a known fixpoint.
#[inline]
fn filter_unfixed_cells(masks: &mut [u16], sum: u32, grade: Grade) -> bool {
    match masks {
        [] => {}
        [last] => *last = 1 << (sum - 1),
        [first, second] => filter_pair(first, second, sum),
        _ if grade > Grade::Hard || (grade == Grade::Hard && masks.len() == 3) => {
            dispatch!(Level::new(), simd => filter_by_combination(simd, masks, sum));
        }
        _ => {
            let union = masks.iter().fold(0, |union, domain| union | domain);
            let sets = get_combination_masks(masks.len(), sum).iter().take_while(|&&set| set != 0);
            let sets = sets.filter(|&set| set & !union == 0 && masks.iter().all(|d| d & set != 0));
            let (allowed, required) =
                sets.fold((0, ALL_DIGITS), |(any, all), set| (any | set, all & set));
            masks.iter_mut().for_each(|domain| *domain &= allowed);
            if grade >= Grade::Medium {
                apply_hidden_singles(masks, required);
                apply_naked_pairs(masks);
            }
            return false;
        }
    }
    true
}

#[inline]
fn filter_pair(first: &mut u16, second: &mut u16, sum: u32) {
    let get_complements = |domain: u16| ((u64::from(domain.reverse_bits()) << sum) >> 17) as u16;
    let half = if sum.is_multiple_of(2) { 1 << (sum / 2 - 1) } else { 0 };
    *first &= get_complements(*second) & !half;
    *second = get_complements(*first);
}

#[inline]
fn apply_hidden_singles(masks: &mut [u16], required: u16) {
    let (once, twice) = masks.iter().fold((0, 0), |(once, twice), d| (once | d, twice | once & d));
    let hidden = required & once & !twice;
    masks.iter_mut().filter(|domain| **domain & hidden != 0).for_each(|domain| *domain &= hidden);
}

#[inline]
fn apply_naked_pairs(masks: &mut [u16]) {
    for index in 1..masks.len() {
        let pair = masks[index];
        if count_digits(pair) == 2 && masks[..index].contains(&pair) {
            masks.iter_mut().filter(|domain| **domain != pair).for_each(|domain| *domain &= !pair);
        }
    }
}

/// Keeps the digits that survive naked and hidden singles in some combination, with one SIMD lane
/// for each. [`singles::filter_cage`] stops after one round, which is weaker than the grader.
#[inline(always)]
fn filter_by_combination<S: Simd>(simd: S, masks: &mut [u16], sum: u32) {
    let zero = u16x16::splat(simd, 0);
    let sets = u16x16::load_array_ref(simd, get_combination_masks(masks.len(), sum));
    let domains = &mut [sets; 9][..masks.len()];
    domains.iter_mut().zip(&*masks).for_each(|(domain, &digits)| *domain &= digits);
    // Domains only shrink, so an unchanged total is a fixpoint. One round is exact for three cells.
    let mut previous_total = !zero;
    loop {
        let mut is_feasible = singles::propagate_checked(domains, sets, zero);
        let (mut once, mut twice, mut total) = (zero, zero, zero);
        for &domain in &*domains {
            (once, twice) = (once | domain, twice | once & domain);
        }
        for domain in domains.iter_mut() {
            // A cell cannot hold two hidden singles.
            is_feasible &= (*domain & !twice & ((*domain & !twice) + !zero)).simd_eq(zero);
            *domain = is_feasible.select(*domain, zero);
            total += *domain;
        }
        if masks.len() == 3 || total.simd_eq(previous_total).all_true() {
            break;
        }
        previous_total = total;
    }
    for (digits, domain) in masks.iter_mut().zip(domains) {
        *digits = domain.to_array().into_iter().fold(0, |union, lane| union | lane);
    }
}
