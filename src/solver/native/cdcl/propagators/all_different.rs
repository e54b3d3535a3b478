//! All-different: naked singles, and hidden singles if there are as many cells as digits.
//!
//! Soundness: no other cell can take a fixed cell's digit, and a permutation contains every digit.
//! Strength: value consistency on the cells, and on the digits of a permutation. That is weaker
//! than domain consistency, and implies no bounds consistency: it finds no larger Hall set.
//!
//! It shares only the counting with [`crate::model::singles`]: a conflict must name its variable.

use smallvec::SmallVec;

use super::*;
use crate::model::singles::Occurrences;
use crate::model::{CellId, Digits};

#[derive(Clone)]
pub(super) struct AllDifferent {
    pub source: Source,
    pub cells: SmallVec<Var, 16>,
    /// The digits that must occur: all in a permutation, otherwise none.
    pub required: u32,
}

impl AllDifferent {
    pub fn new(source: Source, cells: &[CellId], max_digit: u8) -> Self {
        let all_digits = Digits::up_to(max_digit);
        let required = if cells.len() == all_digits.len() { all_digits.0 } else { 0 };
        Self { source, cells: cells.iter().map(|&cell| cell.into()).collect(), required }
    }
}

#[inline(always)]
fn count_occurrences(store: &Store, cells: impl Iterator<Item = Var>) -> Occurrences<u32> {
    let mut occurrences = Occurrences::new(0);
    for domain in cells.map(|cell| store.get_domain(cell)) {
        occurrences.add_cell(domain, get_fixed_value(domain));
    }
    occurrences
}

impl Propagator for AllDifferent {
    fn iter_vars(&self) -> impl Iterator<Item = Var> {
        self.cells.iter().copied()
    }

    #[inline(always)]
    fn propagate<S: Simd>(&self, _: S, store: &mut Store, reason: Reason) -> PropagationResult {
        let Occurrences { once, twice, fixed, fixed_twice } =
            count_occurrences(store, self.iter_vars());
        let (missing, hidden) = (self.required & !once, self.required & !twice & !fixed);
        if missing != 0 {
            return store.restrict(self.cells[0], missing.isolate_lowest_one(), reason);
        }
        if hidden | (fixed & twice) == 0 {
            return Ok(());
        }
        for &cell in &self.cells {
            let domain = store.get_domain(cell);
            let excluded = if domain & (domain - 1) == 0 { fixed_twice } else { fixed };
            let single = (domain & hidden).isolate_lowest_one();
            store.restrict(cell, if single != 0 { single } else { !excluded }, reason)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn explain<S: Simd>(&self, _: S, removed: Lit, explanation: &mut Explanation) {
        let others = || self.iter_vars().filter(|&cell| cell != removed.var);
        let Occurrences { once, fixed, .. } = count_occurrences(explanation.store, others());
        if removed.mask & !fixed == 0 {
            let mut unexplained = removed.mask;
            for cell in others() {
                let domain = explanation.store.get_domain(cell);
                if get_fixed_value(domain) & unexplained != 0 {
                    unexplained &= !domain;
                    explanation.add(cell, !domain);
                }
            }
        } else {
            let hidden_single = (self.required & !once & !removed.mask).isolate_lowest_one();
            debug_assert_ne!(hidden_single, 0);
            others().for_each(|cell| explanation.add(cell, hidden_single));
        }
    }
}
