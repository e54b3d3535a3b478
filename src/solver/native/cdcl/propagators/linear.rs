//! A linear equation with coefficients 1 and -1, whose digits may repeat.
//!
//! A subtracted cell is read through a view that maps digit `k` to `max_digit + 1 - k`, so that
//! all terms are added. The value of a term is a bit index, from 0.
//!
//! Soundness: a term equals `total` minus the other terms, so it lies within the bounds of that.
//! Strength: bounds consistent, and domain consistent once at most two terms are unfixed.

use smallvec::SmallVec;

use super::*;
use crate::model::CellId;

#[derive(Clone, Copy)]
struct Term {
    var: Var,
    is_negated: bool,
}

#[derive(Clone)]
pub(super) struct Linear {
    pub source: Source,
    terms: SmallVec<Term, 8>,
    /// The required sum of the terms' values.
    total: i32,
    max_value: i32,
}

#[derive(Default)]
struct SumBounds {
    min: i32,
    max: i32,
    /// The largest difference between the bounds of one term.
    max_width: i32,
    unfixed_count: u32,
}

#[inline(always)]
fn get_bounds(domain: u32) -> (i32, i32) {
    (domain.trailing_zeros() as i32, 31 - domain.leading_zeros() as i32)
}

/// The mask of the values in `min..=max`. Either bound may be out of range.
#[inline(always)]
fn build_range_mask(min: i32, max: i32) -> u32 {
    let mask_below = |value: i32| (1 << value.clamp(0, 31)) - 1;
    mask_below(max + 1) & !mask_below(min)
}

/// The mask of `total - value`, for each value in `domain`.
#[inline(always)]
fn find_pair_supports(domain: u32, total: i32) -> u32 {
    let reversed = u64::from(domain.reverse_bits()) << 32;
    if (0..64).contains(&total) { (reversed >> (63 - total)) as u32 } else { 0 }
}

impl Linear {
    /// The last `minus_count` of `cells` are subtracted.
    pub fn new(
        source: Source,
        cells: &[CellId],
        minus_count: u32,
        total: i64,
        max_digit: u8,
    ) -> Self {
        let plus_count = cells.len() as i64 - i64::from(minus_count);
        let new_term = |(index, &cell): (i64, &CellId)| Term {
            var: cell.into(),
            is_negated: index >= plus_count,
        };
        let terms = (0..).zip(cells).map(new_term).collect();
        let total = total - plus_count + i64::from(minus_count) * i64::from(max_digit);
        Self {
            source,
            terms,
            total: total.clamp(-1, 1 << 20) as i32,
            max_value: i32::from(max_digit) - 1,
        }
    }

    /// Converts a mask of the cell's digits to the term's values, or the reverse.
    #[inline(always)]
    fn apply_view(&self, term: Term, mask: u32) -> u32 {
        if term.is_negated { mask.reverse_bits() >> (31 - self.max_value) } else { mask }
    }

    #[inline(always)]
    fn get_values(&self, store: &Store, term: Term) -> u32 {
        self.apply_view(term, store.get_domain(term.var))
    }

    #[inline(always)]
    fn sum_bounds(&self, store: &Store, terms: impl Iterator<Item = Term>) -> SumBounds {
        let mut sum = SumBounds::default();
        for term in terms {
            let (min, max) = get_bounds(store.get_domain(term.var));
            sum.min += if term.is_negated { self.max_value - max } else { min };
            sum.max += if term.is_negated { self.max_value - min } else { max };
            sum.max_width = sum.max_width.max(max - min);
            sum.unfixed_count += u32::from(min != max);
        }
        sum
    }

    /// Adds the lower bound, or else the upper bound, of each term but `target`. It omits bounds
    /// whose total contribution is within `slack`.
    #[inline(always)]
    fn explain_bounds<const LOWER: bool>(
        &self,
        target: Var,
        mut slack: i32,
        explanation: &mut Explanation,
    ) {
        let all_values = build_range_mask(0, self.max_value);
        for &term in self.terms.iter().filter(|term| term.var != target) {
            let (min, max) = get_bounds(self.get_values(explanation.store, term));
            let relaxed = explanation.nogood.get_relaxed_domain(term.var) & all_values;
            let (relaxed_min, relaxed_max) = get_bounds(self.apply_view(term, relaxed));
            let gap = if LOWER { min - relaxed_min } else { relaxed_max - max };
            let omitted = if gap <= slack { gap } else { 0 };
            slack -= omitted;
            let (start, end) =
                if LOWER { (0, min - omitted - 1) } else { (max + omitted + 1, self.max_value) };
            explanation.add(term.var, self.apply_view(term, build_range_mask(start, end)));
        }
    }
}

impl Propagator for Linear {
    fn iter_vars(&self) -> impl Iterator<Item = Var> {
        self.terms.iter().map(|term| term.var)
    }

    #[inline(always)]
    fn propagate<S: Simd>(&self, _: S, store: &mut Store, reason: Reason) -> PropagationResult {
        let sum = self.sum_bounds(store, self.terms.iter().copied());
        let (slack_up, slack_down) = (self.total - sum.min, sum.max - self.total);
        if sum.unfixed_count == 2 {
            let is_unfixed = |term: &&Term| !store.get_domain(term.var).is_power_of_two();
            let mut unfixed = self.terms.iter().filter(is_unfixed);
            if let (Some(&first), Some(&second)) = (unfixed.next(), unfixed.next()) {
                let get_min = |term| get_bounds(self.get_values(store, term)).0;
                let pair_total = slack_up + get_min(first) + get_min(second);
                for (term, other) in [(first, second), (second, first)] {
                    let supported = find_pair_supports(self.get_values(store, other), pair_total);
                    store.restrict(term.var, self.apply_view(term, supported), reason)?;
                }
            }
        } else if slack_up.min(slack_down) < sum.max_width {
            for &term in &self.terms {
                let (min, max) = get_bounds(self.get_values(store, term));
                let supported = build_range_mask(max - slack_down, min + slack_up);
                store.restrict(term.var, self.apply_view(term, supported), reason)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn explain<S: Simd>(&self, _: S, Lit { var, mask }: Lit, explanation: &mut Explanation) {
        let Some(&target) = self.terms.iter().find(|term| term.var == var) else { return };
        let others = self.terms.iter().copied().filter(|term| term.var != var);
        let sum = self.sum_bounds(explanation.store, others.clone());
        let (min, max) = (self.total - sum.max, self.total - sum.min);
        let values = self.apply_view(target, mask);
        if values & build_range_mask(min, max) != 0 {
            // Only the rule for two unfixed terms removes a value within the bounds.
            for term in others {
                let domain = self.get_values(explanation.store, term);
                let supports = find_pair_supports(values, max + get_bounds(domain).0);
                let needed = if domain.is_power_of_two() { !domain } else { supports };
                explanation.add(term.var, self.apply_view(term, needed));
            }
            return;
        }
        let too_low = values & build_range_mask(0, max);
        if values != too_low {
            self.explain_bounds::<true>(var, get_bounds(values ^ too_low).0 - max - 1, explanation);
        }
        if too_low != 0 {
            self.explain_bounds::<false>(var, min - get_bounds(too_low).1 - 1, explanation);
        }
    }
}
