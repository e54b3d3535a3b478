//! Export to external solvers, decoding of their answers, and DRAT proofs.
//!
//! Invariant: every file numbers the cell variables as [`crate::encode::Numbering`] does.

mod certify;
mod decode;
mod export;

pub use certify::{CERTIFICATE_FILES, Certification, certify};
pub use decode::{DecodeError, Decoded, decode};
pub use export::{export, export_linear};
