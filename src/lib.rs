//! Solves, checks, explains and generates Killer Sudoku and Kakuro with SAT techniques.
//!
//! [`read`] parses a puzzle in any format, [`solve`] solves it and determines whether it is unique,
//! [`count`] and [`list`] enumerate its solutions, and [`export`] writes its CNF. Every grid is
//! verified against the rules before it is returned.
//!
//! ```
//! use cagesat::{Cell, Options, Verdict};
//!
//! let puzzle = cagesat::read(r"
//!     \    4\  6\
//!     \3   _   _
//!     \7   _   _")?;
//! let options = Options::default();
//!
//! let answer = cagesat::solve(&puzzle, &options)?;
//! assert_eq!(answer.verdict, Verdict::Unique);
//! assert_eq!(answer.solutions[0]["r3c3".parse::<Cell>()?], 4);
//!
//! let result = cagesat::count(&puzzle, None, &options)?;
//! assert_eq!((result.count, result.complete), (1u8.into(), true));
//!
//! let mut dimacs = Vec::new();
//! cagesat::export(&puzzle, false, &options, &mut dimacs)?;
//! assert!(String::from_utf8(dimacs)?.contains("p cnf"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Build a puzzle in code, or verify a grid | [`puzzle`] |
//! | Read a batch, or write another format | [`format`](mod@format) |
//! | Find why a puzzle is not unique, and repair it | [`diagnose`] |
//! | Solve in human steps, grade, or hint | [`explain`] |
//! | Generate puzzles | [`generate`] |
//! | Draw a puzzle as text, SVG, PNG or PDF | [`render`] |
//! | Write OPB or LP, decode an answer, or prove uniqueness | [`formula`] |
//! | Run a command from a serde request, and get its JSON and text | [`report`] |
//! | Process a batch in parallel, in input order | [`parallel`] |
//! | Call a solver directly | [`model`], [`encode`] and [`solver`] |

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(test)]
extern crate self as cagesat;
#[macro_use(define_choices)]
extern crate cagesat_encodings;

pub mod encode;
pub mod format;
pub mod generate;
pub mod model;
pub mod parallel;
pub mod puzzle;
mod query;
mod reading;
pub mod render;
pub mod report;
pub mod solver;
mod text;

pub use num_bigint::BigUint;
pub use puzzle::{Cell, Grid, Puzzle};
pub use query::*;
pub use reading::read;
pub use solver::CancellationToken;
