//! The parsers and writers, through the public API.

#[path = "../common/mod.rs"]
mod common;

mod cage_lists;
mod examples;
mod exchange;
mod fixtures;
mod insertion;
mod invariants;
mod plain_text;
mod prose;
mod round_trip;
mod samples;
mod separators;
mod titles;
mod variants;
