//! A layout for the generator: cages or black squares, with no sums.
//!
//! Invariant: only text in which no format is detected is parsed as a layout.

use itertools::Itertools;

use super::{backslash, letters};
use crate::format::error::ParseResult;
use crate::format::grammar::header::Header;
use crate::format::reading::{Reading, update_errors};
use crate::format::source::{Source, is_separator};

pub fn parse(source: &Source<'_>) -> ParseResult<Reading> {
    if 2 * source.lines.iter().filter(|line| is_row(line.text)).count() <= source.lines.len() {
        return Header::parse_with(|header| letters::parse_layout(source, header));
    }
    let spaced = source.text.split('\n').map(separate_squares).join("\n");
    let result =
        Header::parse_with(|header| backslash::parse(&Source::new(&spaced, None)?, header));
    update_errors(result, |error| error.resolve_span(&spaced))
}

fn is_row(line: &str) -> bool {
    line.chars().all(|c| is_separator(c) || "#xX*._".contains(c))
}

/// Inserts spaces in a row such as `#..#`.
fn separate_squares(line: &str) -> String {
    let is_compact = is_row(line) && !line.trim().contains(is_separator);
    if is_compact { line.chars().join(" ") } else { line.to_owned() }
}
