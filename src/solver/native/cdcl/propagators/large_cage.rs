//! Sum bounds for a cage with too many combinations for a table. It supplements a [`Linear`] and an
//! [`AllDifferent`] on the same cells, by using that the unfixed cells need distinct digits.
//!
//! Soundness: `n` distinct digits from the union of the unfixed domains add up to at least its `n`
//! smallest, and at most its `n` largest.
//! Strength: bounds reasoning on that union, which is weaker than bounds consistency on each cell.

use super::*;
use crate::model::Digits;

#[derive(Clone)]
pub(super) struct LargeCage {
    pub source: Source,
    pub cells: Vec<Var>,
    pub sum: u32,
}

impl LargeCage {
    /// The digits that an unfixed cell may take.
    fn find_supported_digits(&self, store: &Store) -> u32 {
        let (mut fixed, mut union, mut count) = (0, 0, 0);
        for domain in self.iter_vars().map(|cell| store.get_domain(cell)) {
            (fixed, union) = (fixed | get_fixed_value(domain), union | domain);
            count += usize::from(!domain.is_power_of_two());
        }
        let digits: Vec<u32> = Digits(union & !fixed).iter().map(u32::from).collect();
        let Some(residual) = self.sum.checked_sub(Digits(fixed).sum()) else { return 0 };
        let Some(surplus) = digits.len().checked_sub(count) else { return 0 };
        let (min, max): (u32, u32) = (digits[..count].iter().sum(), digits[surplus..].iter().sum());
        let is_supported = |&&digit: &&u32| {
            min + digit.saturating_sub(digits[count - 1]) <= residual
                && residual <= max - digits[surplus].saturating_sub(digit)
        };
        digits.iter().filter(is_supported).fold(0, |mask, digit| mask | 1 << (digit - 1))
    }
}

impl Propagator for LargeCage {
    fn iter_vars(&self) -> impl Iterator<Item = Var> {
        self.cells.iter().copied()
    }

    fn propagate<S: Simd>(&self, _: S, store: &mut Store, reason: Reason) -> PropagationResult {
        let supported = self.find_supported_digits(store);
        for &cell in &self.cells {
            if !store.get_domain(cell).is_power_of_two() {
                store.restrict(cell, supported, reason)?;
            }
        }
        Ok(())
    }

    fn explain<S: Simd>(&self, _: S, _: Lit, explanation: &mut Explanation) {
        self.iter_vars().for_each(|cell| explanation.add(cell, u32::MAX));
    }
}
