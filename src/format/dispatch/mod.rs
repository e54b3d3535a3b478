//! Parses one entry: checks its limits, detects its format, and calls that format's parser.
//!
//! Invariant: every unresolved span in a result is a subslice of the entry's text.

mod join;

use super::detect::{self, detect_format};
use super::error::{ParseResult, ReadError, ResultExt, UNKNOWN_FORMAT, get_offset};
use super::grammar::header::Header;
use super::grammar::string::{OPENING_QUOTES, PuzzleString};
use super::parsers::links::{fpuzzles, sudokupad};
use super::parsers::*;
use super::source::{Source, is_separator, is_within, strip_fence};
use super::{Format, Reading, unrecognized};
use crate::puzzle::Puzzle;
use join::join_string;

/// The line limit of the multi-line formats. A padded row of the widest Kakuro takes under a tenth.
const MAX_LINE_LENGTH: usize = 256 << 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions {
    pub format: Option<Format>,
    /// Whether the text may be a layout with no sums.
    pub allows_layout: bool,
}

/// Parses the `text` of one entry, whose line breaks are normalized.
pub fn parse_entry(text: &str, options: ParseOptions) -> ParseResult<Reading> {
    let is_multiline = options.format.is_some_and(Format::is_multiline);
    let signature = if is_multiline { None } else { detect::find_first_signature(text) };
    let source = &detect::build_source(text, signature)?;
    if signature.is_none()
        && let Some(line) = source.lines.iter().find(|line| line.text.len() > MAX_LINE_LENGTH)
    {
        let limit = MAX_LINE_LENGTH >> 10;
        bail!(line.text, "{UNKNOWN_FORMAT}: a line of plain text takes at most {limit} KiB");
    }
    let may_be_layout = options.allows_layout && (is_multiline || options.format.is_none());
    if may_be_layout && source.lines.len() > 1 && detect_format(source, signature).is_none() {
        return layout::parse(source);
    }
    let format = options.format.or_else(|| detect_format(source, signature));
    let format = format.ok_or_else(|| unrecognized::build_error(source))?;
    let limit = format.get_max_length();
    if text.len() > limit && text.bytes().filter(|b| !b.is_ascii_whitespace()).count() > limit {
        return Err(ReadError::too_long(limit).at_start());
    }
    let first_line = source.iter_content_lines().next().unwrap_or(text);
    let start = signature.map_or(get_offset(text, first_line), |signature| signature.offset);
    match parse_format(format, source, start) {
        Err(error) if options.format.is_none() => Err(detect::qualify_error(source, format, error)),
        result => result,
    }
}

/// Parses `source` as `format`. JSON or a string starts at offset `start`.
fn parse_format(format: Format, source: &Source<'_>, start: usize) -> ParseResult<Reading> {
    let is_json = source.text[start..].trim_start().starts_with('{');
    let parse_decoded = |start, parse: fn(&str) -> ParseResult<Puzzle>| {
        parse_string(source, start, &[], |string| {
            parse(&string.decoded).map(Reading::from).map_err(|error| string.map_span(error))
        })
    };
    match format {
        Format::Json => parse_json(source, start, json::parse),
        Format::Sudokupad if is_json => parse_json(source, start, sudokupad::parse_json),
        Format::Fpuzzles if is_json => parse_json(source, start, fpuzzles::parse_json),
        Format::Sudokupad => parse_string(source, start, &[], sudokupad::parse),
        Format::Fpuzzles => parse_string(source, start, &[], fpuzzles::parse),
        Format::Iss => {
            let (start, grids) = (iss::find_start(source, start), iss::find_givens_grids(source));
            parse_string(source, start, &grids, |string| iss::parse(string, &grids))
        }
        Format::Pzprv3 => {
            pzprv3::check_variant(source)?;
            parse_string(source, start, &[], pzprv3::parse)
        }
        Format::Sumocue => parse_decoded(start, sumocue::parse),
        Format::Solo => parse_decoded(start, solo::parse),
        Format::Sudokuwiki => parse_decoded(start, sudokuwiki::parse),
        Format::Puzzlink => parse_decoded(start, puzzlink::parse),
        Format::Arrow => parse_decoded(arrow::find_start(source).unwrap_or(start), arrow::parse),
        Format::Janko => Header::parse_with(|header| janko::parse(source, header)),
        Format::Backslash => Header::parse_with(|header| backslash::parse(source, header)),
        Format::Cages => Header::parse_with(|header| cages::parse(source, header)),
        Format::Letters => Header::parse_with(|header| letters::parse(source, header)),
        Format::Text => {
            let format = detect::detect_plain_text(source).unwrap_or(Format::Letters);
            parse_format(format, source, start)
        }
    }
}

/// Parses the JSON at offset `start`, and the header above it.
fn parse_json(
    source: &Source<'_>,
    start: usize,
    parse: fn(&str) -> ParseResult<Reading>,
) -> ParseResult<Reading> {
    let json = strip_fence(&source.text[start..]);
    if source.lines.is_empty() {
        return parse(json);
    }
    Header::parse_with(|header| {
        parse_header(source, start, &[], header)?;
        // JSON has keys for its labels.
        header.discards_title = true;
        parse(json)
    })
}

/// Parses the string at offset `start` and the header above it, skipping the `excluded` spans.
fn parse_string(
    source: &Source<'_>,
    start: usize,
    excluded: &[&str],
    parse: impl FnOnce(&PuzzleString<'_>) -> ParseResult<Reading>,
) -> ParseResult<Reading> {
    Header::parse_with(|header| {
        parse_header(source, start, excluded, header)?;
        let string = join_string(source, start, excluded)?;
        parse(&string).or_at(string.body)
    })
}

fn parse_header<'a>(
    source: &Source<'a>,
    end: usize,
    excluded: &[&str],
    header: &mut Header<'a>,
) -> ParseResult<()> {
    let lines = source.iter_content_lines_in(source.text[..end].trim_end_matches(OPENING_QUOTES));
    lines.filter(|line| !is_within(line, excluded)).try_for_each(|line| {
        let text = line.trim_end_matches(is_separator);
        let is_heading = text.ends_with(':') && !text.starts_with("v:");
        header.add_line(if is_heading { text.trim_end_matches(':') } else { line })
    })
}
