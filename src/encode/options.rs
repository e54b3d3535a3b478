//! The choices of encoding.
//!
//! Invariant: no choice changes the solutions, and each has one name, in options and in output.

pub use cagesat_encodings::AtMostOne;
use serde::Serialize;

use crate::model::RuleSet;

/// How a puzzle becomes clauses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Encoding {
    /// The encoding of sums.
    pub sums: Sums,
    /// The encoding of at-most-one and exactly-one constraints.
    pub at_most_one: AtMostOne,
    /// Which rules are encoded.
    pub rules: RuleSet,
}

define_choices! {
    /// An encoding of the sum of a cage or run.
    #[derive(Default)]
    pub enum Sums {
        /// A selector variable for each combination of digits
        #[default]
        Combinations,
        /// A decision diagram over the partial sums
        Bdd,
        /// A tree of partial sums in unary
        Totalizer,
        /// A sequential counter of running totals in unary
        Counter,
        /// Binary adders
        Adder,
    }
}
