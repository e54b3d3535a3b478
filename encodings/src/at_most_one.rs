//! At-most-one and exactly-one encodings.
//!
//! Invariant: under every encoding, unit propagation makes the other literals false once one is
//! true, and for exactly-one makes the last true once the others are false.

use pindakaas::Encoder;
use pindakaas::constraint::cardinality_one::{
    BitwiseEncoder, CardinalityOne, LadderEncoder, PairwiseEncoder, ProductEncoder,
};
use pindakaas::constraint::linear::LimitComp;

use crate::bridge::{Bridge, to_pindakaas};
use crate::{Cnf, Lit};

crate::define_choices! {
    /// An encoding of the constraint that at most one of `n` literals is true.
    #[derive(Default)]
    pub enum AtMostOne {
        /// A clause for each pair: n(n-1)/2 clauses and no new variables.
        #[default]
        Pairwise,
        /// A chain of order variables: about 4n clauses and n variables.
        Ladder,
        /// The index of the true literal in binary: n log n clauses and log n variables.
        Bitwise,
        /// The true literal's row and column in a square: about 2n clauses and 2√n variables.
        Product,
    }
}

impl AtMostOne {
    /// Requires at most one of `lits`, which are over different variables of `cnf`.
    pub fn encode_at_most_one(self, cnf: &mut Cnf, lits: &[Lit]) {
        if lits.len() > 1 {
            self.encode(cnf, lits, LimitComp::LessEq);
        }
    }

    /// Requires exactly one of `lits`, which are over different variables of `cnf`.
    pub fn encode_exactly_one(self, cnf: &mut Cnf, lits: &[Lit]) {
        self.encode(cnf, lits, LimitComp::Equal);
    }

    fn encode(self, cnf: &mut Cnf, lits: &[Lit], limit: LimitComp) {
        let constraint =
            CardinalityOne::new(lits.iter().copied().map(to_pindakaas).collect(), limit);
        Bridge::run(cnf, |bridge| match self {
            Self::Pairwise => PairwiseEncoder::default().encode(bridge, &constraint),
            Self::Ladder => LadderEncoder::default().encode(bridge, &constraint),
            Self::Bitwise => BitwiseEncoder::default().encode(bridge, &constraint),
            Self::Product => ProductEncoder::default().encode(bridge, &constraint),
        });
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::AtMostOne::*;
    use super::*;
    use crate::testing::{Oracle, propagate};

    /// Each encoding of each size and kind, over literals of both signs.
    fn list_cases(max_size: usize) -> impl Iterator<Item = (AtMostOne, bool, Cnf, Vec<Lit>)> {
        let encodings = [Pairwise, Ladder, Bitwise, Product];
        iproduct!(encodings, [false, true], 0..=max_size).map(|(encoding, is_exact, size)| {
            let mut cnf = Cnf::default();
            let mut lits = cnf.new_lits(size);
            lits.iter_mut().step_by(3).for_each(|lit| *lit = !*lit);
            match is_exact {
                true => encoding.encode_exactly_one(&mut cnf, &lits),
                false => encoding.encode_at_most_one(&mut cnf, &lits),
            }
            (encoding, is_exact, cnf, lits)
        })
    }

    #[test]
    fn each_encoding_has_the_expected_truth_table() {
        for (encoding, is_exact, cnf, lits) in list_cases(10) {
            let mut oracle = Oracle::new(&cnf);
            for row in 0..1u32 << lits.len() {
                let values =
                    (0..).zip(&lits).map(|(i, &lit)| if row >> i & 1 == 1 { lit } else { !lit });
                let expected = row.count_ones() == 1 || row == 0 && !is_exact;
                assert_eq!(
                    oracle.is_satisfiable(values),
                    expected,
                    "{encoding:?} {is_exact} {row:b}"
                );
            }
        }
    }

    #[test]
    fn unit_propagation_is_complete() {
        for (encoding, is_exact, cnf, lits) in list_cases(25) {
            for &chosen in &lits {
                let others = lits.iter().filter(|&&lit| lit != chosen).map(|&lit| !lit);
                let found = propagate(&cnf, [chosen]);
                assert!(others.clone().all(|lit| found.contains(&lit)), "{encoding:?}");
                assert_eq!(propagate(&cnf, others).contains(&chosen), is_exact, "{encoding:?}");
            }
        }
    }
}
