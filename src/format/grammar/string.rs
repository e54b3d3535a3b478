//! A puzzle string or link, which may be wrapped over several lines and percent-encoded.
//!
//! Invariant: all the text after a string's first character is part of it, so a parser either
//! consumes that text or rejects it.

use crate::format::error::{ParseResult, ReadError, get_offset};
use crate::format::source::{LineKind, Source, get_prefix, has_prefix};

/// The maximum offset of a format's signature within a string.
pub const SIGNATURE_RANGE: usize = 200;
pub const OPENING_QUOTES: [char; 6] = ['"', '\'', '`', '<', '(', '“'];
pub const CLOSING_QUOTES: [char; 6] = ['"', '\'', '`', '>', ')', '”'];

pub struct PuzzleString<'a> {
    pub source: &'a Source<'a>,
    /// The span of the string in `source`.
    pub body: &'a str,
    /// The string without whitespace and comment lines.
    pub joined: String,
    /// `joined`, percent-decoded.
    pub decoded: String,
}

impl PuzzleString<'_> {
    /// Maps the span of `error`, if it has one, from `decoded` to `body`.
    pub fn map_span(&self, mut error: ReadError) -> ReadError {
        let Some(span) = error.take_span(&self.decoded) else { return error };
        let lines = self.source.iter_lines_in(self.body).filter(|l| l.kind != LineKind::Comment);
        let mut offsets = lines.flat_map(|line| line.text.split_whitespace()).flat_map(|token| {
            let start = get_offset(self.body, token);
            start..start + token.len()
        });
        let offset = offsets.nth(span.start).unwrap_or(self.body.len());
        error.with_span(get_prefix(&self.body[self.body.floor_char_boundary(offset)..], span.len()))
    }
}

/// The text after the first `marker` within [`SIGNATURE_RANGE`]. `marker` is lower-case ASCII.
pub fn find_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    let (first, prefix) = (*marker.as_bytes().first()?, get_prefix(text, SIGNATURE_RANGE));
    let mut starts = memchr::memchr2_iter(first, first.to_ascii_uppercase(), prefix.as_bytes());
    let start = starts.find(|&start| has_prefix(&text[start..], marker))?;
    Some(&text[start + marker.len()..])
}

/// Parses a sum. Each of the `placeholders` stands for no sum.
pub fn parse_sum(token: &str, placeholders: &[&str]) -> Option<Option<u32>> {
    if placeholders.contains(&token) { Some(None) } else { token.parse().ok().map(Some) }
}

pub fn parse_number(token: &str) -> ParseResult<u32> {
    token.parse().map_err(|_| ReadError::at(token, "expected a whole number"))
}
