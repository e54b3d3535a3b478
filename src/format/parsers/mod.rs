//! One module per format, with its parser and the predicates that detect it.
//!
//! An error without a span gets the span of the whole string or JSON value from `dispatch`.

pub mod arrow;
pub mod backslash;
pub mod cages;
pub mod iss;
pub mod janko;
pub mod json;
pub mod layout;
pub mod letters;
pub mod links;
pub mod puzzlink;
pub mod pzprv3;
pub mod solo;
pub mod sudokuwiki;
pub mod sumocue;
