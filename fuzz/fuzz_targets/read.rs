//! Parses arbitrary bytes with format detection, as a layout, and in one explicit format.

#![no_main]

#[path = "../../tests/format/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::assert_invariants(bytes));
