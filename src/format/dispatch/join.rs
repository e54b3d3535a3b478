//! Joins the lines of a wrapped puzzle string, and removes its quotes and code fence.
//!
//! Invariant: free text is rejected in the parts of a link that no parser interprets, which are
//! before its signature and after its payload.

use percent_encoding::percent_decode_str;

use crate::format::detect::detect_string;
use crate::format::error::ParseResult;
use crate::format::grammar::free_text::FreeText;
use crate::format::grammar::string::*;
use crate::format::parsers::arrow;
use crate::format::source::{LineKind, Source, get_prefix, is_within};

/// How many wrapped lines a link's address and trailing parameters may take.
const MAX_UNPARSED_LINES: usize = 32;

/// The string from offset `start` to the end of `source`, without the `excluded` spans.
pub fn join_string<'a>(
    source: &'a Source<'a>,
    start: usize,
    excluded: &[&str],
) -> ParseResult<PuzzleString<'a>> {
    let (above, mut body) = (&source.text[..start], arrow::get_body(source, start));
    for _ in above[above.trim_end_matches(OPENING_QUOTES).len()..].chars() {
        body = body.trim_suffix(CLOSING_QUOTES);
    }
    let (is_arrows, mut joiner) = (arrow::is_complete(body), LineJoiner::default());
    for line in source.iter_lines_in(body) {
        let is_skipped = line.kind == LineKind::Comment || line.text.trim() == "```";
        if is_arrows || !(is_skipped || is_within(line.text, excluded)) {
            joiner.add_line(line.text)?;
        }
    }
    let mut decoded = percent_decode_str(&joiner.joined).decode_utf8_lossy().into_owned();
    decoded.retain(|character| !character.is_whitespace());
    Ok(PuzzleString { source, body, joined: joiner.joined, decoded })
}

#[derive(Default)]
struct LineJoiner {
    joined: String,
    has_signature: bool,
    is_past_payload: bool,
    unparsed_count: usize,
}

impl LineJoiner {
    fn add_line(&mut self, line: &str) -> ParseResult<()> {
        let line_start = self.joined.len();
        self.joined.extend(line.split_whitespace());
        let prefix = get_prefix(&self.joined, SIGNATURE_RANGE);
        if !prefix.contains(['/', '?']) && !prefix.contains("N4") {
            return Ok(());
        }
        self.has_signature = self.has_signature || detect_string(&self.joined).is_some();
        if line_start > 0 && (!self.has_signature || self.is_past_payload) {
            self.unparsed_count += 1;
            let class = FreeText::classify(line);
            // A parameter may be wrapped before its equals sign, but has only one.
            let parameter = self.joined[..line_start].rsplit(['?', '&']).next().unwrap_or_default();
            let has_value = line.split('&').next().is_some_and(|part| part.contains('='));
            let is_statement = match self.is_past_payload && has_value && !parameter.is_empty() {
                true => parameter.contains('=') || class == FreeText::Rule,
                false => class.is_statement(),
            };
            let is_text = is_statement || line.trim().contains([' ', '"', '{']);
            if is_text || self.unparsed_count > MAX_UNPARSED_LINES {
                return Err(class.build_error(line));
            }
        }
        if let Some(start) = ["q=", "N4"].iter().filter_map(|marker| prefix.find(marker)).min() {
            self.is_past_payload |= self.joined[start.max(line_start)..].contains(['&', '?', '#']);
        }
        Ok(())
    }
}
