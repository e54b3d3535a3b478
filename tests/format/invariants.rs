//! Invariants for any input. The fuzz target shares this file.

use cagesat::format::{self, Entries, Format};
use strum::VariantArray;

/// Parsing never panics, an error prints no control character, and a puzzle round-trips as JSON.
pub fn assert_invariants(bytes: &[u8]) {
    let formats = Format::VARIANTS;
    for format in [None, Some(formats[bytes.len() % formats.len()])] {
        assert_invariants_for_format(bytes, format);
    }
}

pub fn assert_invariants_for_format(bytes: &[u8], format: Option<Format>) {
    for entry in Entries::new("in", bytes, format) {
        let entry = if bytes.len().is_multiple_of(4) { entry.allow_layout() } else { entry };
        match entry.read() {
            Ok(puzzle) => assert_eq!(format::read(&format::to_json(&puzzle)), Ok(puzzle)),
            Err(error) => {
                let snippet = error.snippet().unwrap_or_default().replace('\n', "");
                assert!(!format!("{error}{snippet}").contains(char::is_control), "{error}");
            }
        }
    }
}
