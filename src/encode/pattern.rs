//! The clauses of one constraint over local variables. Constraints with equal [`Shape`]s share them.
//!
//! Invariant: a pattern's first variables are the digits of its cells, cell by cell. Its clauses
//! equal the constraint only if each cell has exactly one digit, from [`SumPlan::get_digits`].

use cagesat_encodings::{Cnf, PseudoBoolean};
use itertools::Itertools;

use super::{Encoding, Sums, selectors};
use crate::model::{Digits, Primitive, get_sum_bounds, list_combinations};

/// Enough for every cage of a 16x16, where the maximum is 526.
const MAX_COMBINATIONS: usize = 600;
/// The unary encodings are quadratic in the cell count times the digit count, which this limits.
pub(super) const MAX_UNARY_LITERALS: usize = 1600;
/// A fallback from [`Sums::Combinations`] with more literals uses adders.
const MAX_FALLBACK_BDD_LITERALS: usize = 256;

/// Where a constraint comes from, which decides how its distinct digits are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// Exactly one cell holds each digit.
    House,
    /// At most one cell holds each digit.
    Clue,
    /// No clauses: the model's own constraints already make the digits differ.
    Implied,
}

/// Everything that a constraint's clauses depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub primitive: Primitive,
    pub cell_count: usize,
    pub role: Role,
}

/// How a constraint's sum is encoded.
pub(super) enum SumPlan {
    NoSum,
    Infeasible,
    Combinations(Vec<Digits>),
    PseudoBoolean { encoding: PseudoBoolean, added_count: usize, total: i64 },
}

impl SumPlan {
    pub fn new(Shape { primitive, cell_count, .. }: Shape, max_digit: u8, sums: Sums) -> Self {
        let (subtracted_count, total) = match primitive {
            _ if primitive.is_distinct() && cell_count > max_digit.into() => {
                return Self::Infeasible;
            }
            Primitive::AllDifferent => return Self::NoSum,
            Primitive::DistinctSum { sum } => (0, sum.into()),
            Primitive::Linear { subtracted_count, total } => (subtracted_count as usize, total),
        };
        let added_count = cell_count - subtracted_count;
        let [(min_added, max_added), (min_subtracted, max_subtracted)] =
            [added_count, subtracted_count].map(|count| {
                let bounds = get_sum_bounds(count, primitive.is_distinct(), max_digit);
                (i64::from(*bounds.start()), i64::from(*bounds.end()))
            });
        if !(min_added - max_subtracted..=max_added - min_subtracted).contains(&total) {
            return Self::Infeasible;
        }
        let digits = Digits::up_to(max_digit);
        if sums == Sums::Combinations
            && (primitive.is_distinct() || (added_count, subtracted_count) == (1, 0))
            && let Some(sets) =
                list_combinations(digits, cell_count, total as u32, MAX_COMBINATIONS)
        {
            return Self::Combinations(sets);
        }
        let is_small = cell_count * usize::from(max_digit) <= MAX_FALLBACK_BDD_LITERALS;
        let encoding = match sums {
            Sums::Combinations if is_small => PseudoBoolean::Bdd,
            Sums::Bdd => PseudoBoolean::Bdd,
            Sums::Totalizer => PseudoBoolean::Totalizer,
            Sums::Counter => PseudoBoolean::Counter,
            Sums::Combinations | Sums::Adder => PseudoBoolean::Adder,
        };
        Self::PseudoBoolean { encoding, added_count, total }
    }

    /// The digits that the clauses mention. Unit clauses must exclude the others.
    pub fn get_digits(&self, max_digit: u8) -> Digits {
        match self {
            Self::Combinations(sets) => selectors::get_union(sets),
            _ => Digits::up_to(max_digit),
        }
    }

    /// The clauses of a constraint that has this plan.
    pub fn build_pattern(&self, shape: Shape, max_digit: u8, encoding: Encoding) -> Cnf {
        let mut cnf = Cnf::default();
        let inputs = cnf.new_lits(shape.cell_count * usize::from(max_digit));
        let cells = inputs.chunks(max_digit.into()).collect_vec();
        match self {
            Self::NoSum => {}
            Self::Infeasible => {
                cnf.require([]);
                return cnf;
            }
            Self::Combinations(sets) => selectors::encode_combinations(&mut cnf, &cells, sets),
            &Self::PseudoBoolean { encoding, added_count, total } => {
                encoding.encode_sum(&mut cnf, &cells[..added_count], &cells[added_count..], total);
            }
        }
        for digit in self.get_digits(max_digit).iter().filter(|_| shape.primitive.is_distinct()) {
            let lits = cells.iter().map(|cell| cell[usize::from(digit) - 1]).collect_vec();
            match shape.role {
                Role::House => encoding.at_most_one.encode_exactly_one(&mut cnf, &lits),
                Role::Clue => encoding.at_most_one.encode_at_most_one(&mut cnf, &lits),
                Role::Implied => {}
            }
        }
        cnf
    }
}
