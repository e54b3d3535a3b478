//! Literals, CNF, at-most-one and sum encodings, and the files that solvers read and write. This
//! crate does not depend on any puzzle.
//!
//! Invariant: everything is deterministic. The same calls give the same clauses in the same order.

mod at_most_one;
mod bridge;
mod choice;
mod cnf;
mod comment;
mod dimacs;
mod linear;
mod lit;
mod reader;
mod reply;
mod sum;
#[cfg(test)]
mod testing;

pub use at_most_one::AtMostOne;
pub use cnf::{Cnf, NullSink, Renaming, Sink};
pub use dimacs::DimacsWriter;
pub use linear::{LinearFormat, LinearSize, LinearWriter, Relation};
pub use lit::{Lit, Var};
pub use reader::DimacsReader;
pub use reply::{Assignment, ModelEnding, Reply, ReplyError};
pub use sum::PseudoBoolean;
