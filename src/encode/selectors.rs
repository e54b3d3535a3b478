//! The combinations encoding of a sum: a selector variable for each set of distinct digits.
//!
//! Invariant: given one digit in each cell and no repeat, the cells fix every auxiliary variable,
//! and the clauses hold exactly when the digits are one of the sets. Two sets differ in some digit,
//! so propagation keeps the selectors exclusive with no at-most-one over them.

use std::iter::once;

use cagesat_encodings::{Cnf, Lit};
use itertools::Itertools;

use crate::model::Digits;

/// The digits that are in some set.
pub(super) fn get_union(sets: &[Digits]) -> Digits {
    sets.iter().fold(Digits::EMPTY, |all, &set| all | set)
}

/// Requires the cells, each a literal for every digit, to hold one of the sets.
///
/// The caller forbids repeats, and the digits outside [`get_union`].
pub(super) fn encode_combinations(cnf: &mut Cnf, cells: &[&[Lit]], sets: &[Digits]) {
    let iter_lits = |digit: u8| cells.iter().map(move |&cell| get_lit(cell, digit));
    let required = sets.iter().fold(get_union(sets), |required, &set| required & set);
    for digit in required.iter() {
        cnf.require(iter_lits(digit));
    }
    if sets.len() == 1 {
        return;
    }
    let selectors = cnf.new_lits(sets.len());
    let iter_choices = || selectors.iter().copied().zip(sets);
    cnf.require(selectors.iter().copied());
    for digit in (get_union(sets) - required).iter() {
        let iter_selectors =
            || iter_choices().filter(|(_, set)| set.contains(digit)).map(|choice| choice.0);
        // A digit that only one set has is used exactly when that set is chosen.
        let used = iter_selectors().exactly_one().unwrap_or_else(|_| cnf.new_lit());
        if !selectors.contains(&used) {
            cnf.require(once(!used).chain(iter_selectors()));
        }
        for (selector, set) in iter_choices().filter(|&(selector, _)| selector != used) {
            cnf.require([!selector, if set.contains(digit) { used } else { !used }]);
        }
        cnf.require(once(!used).chain(iter_lits(digit)));
        iter_lits(digit).for_each(|lit| cnf.require([!lit, used]));
    }
    if let [first, second] = cells {
        // In a pair, each digit fixes its partner.
        for (one, other) in sets.iter().flat_map(|set| set.iter().collect_tuple()) {
            for (source, target) in [(first, second), (second, first)] {
                cnf.require([!get_lit(source, one), get_lit(target, other)]);
                cnf.require([!get_lit(source, other), get_lit(target, one)]);
            }
        }
        return;
    }
    // A selector is false once some cell can hold none of its digits.
    for ((selector, set), cell) in iter_choices().cartesian_product(cells) {
        cnf.require(once(!selector).chain(set.iter().map(|digit| get_lit(cell, digit))));
    }
}

fn get_lit(cell: &[Lit], digit: u8) -> Lit {
    cell[usize::from(digit) - 1]
}
