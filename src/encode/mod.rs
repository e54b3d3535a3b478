//! Encodes a model as CNF, or as 0-1 linear constraints.
//!
//! Invariant: projected onto the cell variables, which come first, a formula's models are exactly the
//! model's solutions, under every [`Encoding`].

mod dimacs;
mod formula;
mod linear;
mod numbering;
mod options;
mod pattern;
mod selectors;

pub use cagesat_encodings::LinearFormat;
pub(crate) use dimacs::{BLOCKED_COMMENT, PUZZLE_COMMENT, write_dimacs};
pub use formula::{EncodeError, Formula, FormulaSize};
pub(crate) use linear::write_linear;
pub use numbering::Numbering;
pub use options::{AtMostOne, Encoding, Sums};
