//! Pseudo-Boolean encodings of a signed sum of small integers.
//!
//! Invariant: given one true literal in each term, the clauses can be satisfied exactly when the
//! terms add up to the total.

use pindakaas::Encoder;
use pindakaas::constraint::linear::{Comparator, LinExp, Linear, LinearEncoder};
use pindakaas::decision::integer::IntVar;
use pindakaas::encoder::adder::AdderEncoder;
use pindakaas::encoder::decision_diagram::DecisionDiagramEncoder;
use pindakaas::encoder::sequential_counter::SequentialCounterEncoder;
use pindakaas::encoder::totalizer::TotalizerEncoder;

use crate::bridge::{Bridge, to_pindakaas};
use crate::{Cnf, Lit};

/// An encoding of a linear equality.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PseudoBoolean {
    /// A decision diagram: a layer for each term, with the partial sums that can still succeed.
    Bdd,
    /// A balanced tree of partial sums, each in unary.
    Totalizer,
    /// A sequential counter: a chain of running totals, each in unary.
    Counter,
    /// Binary adders. The only one whose size is linear in the number of terms.
    Adder,
}

impl PseudoBoolean {
    /// Requires that the terms of `plus` minus those of `minus` equal `total`.
    ///
    /// A term is a literal for each of its values, from 1 up. The caller requires exactly one of
    /// them, and no variable is in two terms.
    pub fn encode_sum(self, cnf: &mut Cnf, plus: &[&[Lit]], minus: &[&[Lit]], total: i64) {
        let get_max = |terms: &[&[Lit]]| terms.iter().map(|term| term.len() as i64).sum::<i64>();
        let min_total = plus.len() as i64 - get_max(minus);
        if !(min_total..=get_max(plus) - minus.len() as i64).contains(&total) {
            return cnf.require([]);
        }
        Bridge::run(cnf, |bridge| {
            // Each term counts from 0 towards a larger sum, so that no weight is negative.
            let added = plus.iter().map(|term| term.to_vec());
            let subtracted = minus.iter().map(|term| term.iter().rev().copied().collect());
            let mut sum = LinExp::default();
            for term in added.chain(subtracted) {
                let lits: Vec<_> = term.into_iter().map(to_pindakaas).collect();
                sum = sum + IntVar::from_direct_encoding(bridge, 0..=lits.len() as i64 - 1, &lits)?;
            }
            let sum = Linear::new(sum, Comparator::Equal, total - min_total);
            match self {
                Self::Bdd => {
                    LinearEncoder::<DecisionDiagramEncoder>::default().encode(bridge, &sum)
                }
                Self::Totalizer => {
                    LinearEncoder::<TotalizerEncoder>::default().encode(bridge, &sum)
                }
                Self::Counter => {
                    LinearEncoder::<SequentialCounterEncoder>::default().encode(bridge, &sum)
                }
                Self::Adder => LinearEncoder::<AdderEncoder>::default().encode(bridge, &sum),
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::PseudoBoolean::*;
    use super::*;
    use crate::AtMostOne;
    use crate::testing::{Oracle, propagate};

    fn check_every_total(encoding: PseudoBoolean, max_value: usize, plus: usize, minus: usize) {
        let max_magnitude = (max_value * (plus + minus)) as i64 + 1;
        for total in (-max_magnitude..=max_magnitude).chain([i64::MIN, i64::MAX]) {
            let mut cnf = Cnf::default();
            let lits = cnf.new_lits(max_value * (plus + minus));
            let terms = lits.chunks(max_value).collect_vec();
            terms.iter().for_each(|term| AtMostOne::Pairwise.encode_exactly_one(&mut cnf, term));
            encoding.encode_sum(&mut cnf, &terms[..plus], &terms[plus..], total);
            let mut oracle = Oracle::new(&cnf);
            for values in terms.iter().map(|_| 1..=max_value).multi_cartesian_product() {
                let add = |values: &[usize]| values.iter().sum::<usize>() as i64;
                assert_eq!(
                    oracle.is_satisfiable(
                        terms.iter().zip(&values).map(|(term, value)| term[value - 1])
                    ),
                    add(&values[..plus]) - add(&values[plus..]) == total,
                    "{encoding:?}: {values:?}, {plus} of them added, to make {total}"
                );
            }
        }
    }

    #[test]
    fn each_encoding_allows_exactly_the_values_with_the_total() {
        let sizes = [(9, 0), (9, 1), (25, 2), (9, 3), (4, 4), (3, 5), (2, 7)];
        for (encoding, (max_value, terms)) in iproduct!([Bdd, Totalizer, Counter, Adder], sizes) {
            for minus in [0, terms / 2, terms].into_iter().dedup() {
                check_every_total(encoding, max_value, terms - minus, minus);
            }
        }
    }

    #[test]
    fn the_unary_encodings_propagate_bounds() {
        for (encoding, total, first) in iproduct!([Bdd, Totalizer, Counter], 4..=36, 1..=9) {
            let rest = total - first;
            if !(3..=27).contains(&rest) {
                continue;
            }
            let mut cnf = Cnf::default();
            let lits = cnf.new_lits(36);
            let terms = lits.chunks(9).collect_vec();
            terms.iter().for_each(|term| AtMostOne::Pairwise.encode_exactly_one(&mut cnf, term));
            encoding.encode_sum(&mut cnf, &terms, &[], total);
            let found = propagate(&cnf, [terms[0][first as usize - 1]]);
            for (term, value) in iproduct!(&terms[1..], 1..=9) {
                let fits = (2..=18).contains(&(rest - value));
                assert_eq!(found.contains(&!term[value as usize - 1]), !fits, "{encoding:?}");
            }
        }
    }
}
