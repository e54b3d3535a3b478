//! Format detection.
//!
//! Invariant: a format is chosen only on its signature, or on a line that its grammar accepts.

use percent_encoding::percent_decode_str;

use super::error::{ParseResult, ReadError, ReadErrorKind, UNKNOWN_FORMAT, get_offset};
use super::grammar::free_text::is_url;
use super::grammar::header::{self, MAX_HEADER_LINES};
use super::grammar::json::{find_value, has_key};
use super::grammar::string::{OPENING_QUOTES, SIGNATURE_RANGE};
use super::parsers::links::{fpuzzles, sudokupad};
use super::parsers::*;
use super::source::{LineKind, Source, get_prefix, split_lines};
use super::{Format, unrecognized};

/// How many lines are sampled to measure how well a text matches its format.
const SAMPLE_SIZE: usize = 100;

/// The start of a puzzle string, or of JSON in any dialect.
#[derive(Clone, Copy)]
pub struct Signature {
    pub format: Format,
    pub offset: usize,
}

/// The format of the puzzle string that starts with `token`.
pub fn detect_string(token: &str) -> Option<Format> {
    let token = &percent_decode_str(get_prefix(token, 2 * SIGNATURE_RANGE)).decode_utf8_lossy();
    Some(match token {
        _ if sudokupad::has_signature(token) => Format::Sudokupad,
        _ if fpuzzles::has_signature(token) => Format::Fpuzzles,
        _ if sumocue::has_signature(token) => Format::Sumocue,
        _ if iss::has_signature(token) => Format::Iss,
        _ if solo::has_signature(token) => Format::Solo,
        _ if sudokuwiki::has_signature(token) => Format::Sudokuwiki,
        _ if pzprv3::has_signature(token) => Format::Pzprv3,
        _ if puzzlink::has_signature(token) => Format::Puzzlink,
        _ if arrow::is_complete(token.trim_end_matches('"')) => Format::Arrow,
        _ => return None,
    })
}

/// The signature on the first line of `text`. Later lines count only for a link that is wrapped
/// before its signature.
pub fn find_signature(text: &str) -> Option<Signature> {
    let prefix = get_prefix(text, 3 * SIGNATURE_RANGE);
    let line = prefix.split('\n').next()?.trim();
    let offset = get_offset(text, line);
    if starts_json(line, &prefix[offset..]) {
        return Some(Signature { format: Format::Json, offset });
    }
    if LineKind::classify(line) != LineKind::Content || header::is_label(line) {
        return None;
    }
    let signature = line.split_whitespace().filter(|token| token.len() > 4).find_map(|token| {
        let token = token.rsplit("](").next()?.trim_start_matches(OPENING_QUOTES);
        Some(Signature { format: detect_string(token)?, offset: get_offset(text, token) })
    });
    signature.or_else(|| Some(Signature { format: detect_wrapped_url(&prefix[offset..])?, offset }))
}

/// Whether `text`, whose first line is `line`, is JSON. A title or a cage may start with `[` too.
fn starts_json(line: &str, text: &str) -> bool {
    let Some(rest) = text.strip_prefix('[') else { return line.starts_with('{') };
    let is_toml = rest.strip_prefix('[').is_some_and(|name| name.starts_with(char::is_alphabetic));
    let starts_element =
        |c: char| "{[]".contains(c) || (!c.is_alphabetic() && (line == "[" || line.contains('{')));
    !is_toml && rest.trim_start().chars().next().is_none_or(starts_element)
}

/// The format of a link that is wrapped before its signature.
fn detect_wrapped_url(text: &str) -> Option<Format> {
    let mut lines = text.split('\n').map(str::trim);
    let first = lines.next().filter(|line| is_url(line) && !line.contains(' '))?;
    let rest = lines.take_while(|line| !is_url(line) && *line != "%%");
    detect_string(&[first].into_iter().chain(rest).collect::<String>())
}

/// The first signature in `text`, after any header lines.
pub fn find_first_signature(text: &str) -> Option<Signature> {
    if text.starts_with('{') {
        return Some(Signature { format: Format::Json, offset: 0 });
    }
    let lines = split_lines(text).filter(|line| line.kind == LineKind::Content);
    lines.take(MAX_HEADER_LINES).find_map(|line| {
        let start = get_offset(text, line.text);
        let Signature { format, offset } = find_signature(&text[start..])?;
        Some(Signature { format, offset: start + offset })
    })
}

/// Splits `text` into lines, up to the `signature` of JSON.
pub fn build_source(text: &str, signature: Option<Signature>) -> ParseResult<Source<'_>> {
    Source::new(text, signature.filter(|s| s.format == Format::Json).map(|s| s.offset))
}

/// The format of `source`. `signature` is the result of [`find_first_signature`].
pub fn detect_format(source: &Source<'_>, signature: Option<Signature>) -> Option<Format> {
    match signature {
        Some(json) if json.format == Format::Json => Some(detect_json(&source.text[json.offset..])),
        Some(signature) => Some(signature.format),
        None if arrow::find_start(source).is_some() => Some(Format::Arrow),
        None if janko::detect(source) => Some(Format::Janko),
        None => detect_plain_text(source),
    }
}

/// The dialect of `json`. A list of cages counts as [`Format::Json`].
fn detect_json(json: &str) -> Format {
    let Some(keys) = json.strip_prefix('{') else { return Format::Json };
    // Whether the value is rows of objects. A truncated value is empty, and matches.
    let has_rows = |key| {
        let bytes =
            find_value(json, &[key]).map(|v| v.bytes().filter(|b| !b.is_ascii_whitespace()));
        bytes.is_some_and(|bytes| bytes.zip(*b"[[{").all(|(actual, expected)| actual == expected))
    };
    let is_minified = || keys.starts_with(char::is_alphabetic) && keys.contains("ce:[[");
    if keys.starts_with("\"kind\"") || keys.contains("\"kind\"") {
        Format::Json
    } else if has_rows("grid") && has_key(json, "size") {
        Format::Fpuzzles
    } else if has_rows("cells") || has_rows("ce") || is_minified() {
        Format::Sudokupad
    } else {
        Format::Json
    }
}

/// Detects one of the formats that [`Format::Text`] stands for.
pub fn detect_plain_text(source: &Source<'_>) -> Option<Format> {
    if backslash::detect(source) {
        Some(Format::Backslash)
    } else if cages::detect_notation(source).is_some() {
        Some(Format::Cages)
    } else if letters::detect(source) {
        Some(Format::Letters)
    } else {
        source.iter_content_lines().find_map(header::get_size).map(|_| Format::Cages)
    }
}

/// Restates the `error` of a detected multi-line `format` if the detection is uncertain: a few
/// lines of source code or of a custom format can be valid by chance.
pub fn qualify_error(source: &Source<'_>, format: Format, error: ReadError) -> ReadError {
    let (name, accepts_line): (_, fn(&str) -> bool) = match format {
        Format::Janko => ("a janko grid", janko::accepts_line),
        Format::Backslash => ("a Kakuro grid", backslash::is_row),
        Format::Cages => ("a list of cages", cages::accepts_line),
        Format::Letters => ("a letter map", letters::accepts_line),
        _ => return error,
    };
    let lines = source.lines.iter().filter(|line| line.kind != LineKind::Decoration);
    let results = lines.take(SAMPLE_SIZE).map(|line| (accepts_line(line.text), line.kind));
    let results = results.filter(|&(is_accepted, kind)| is_accepted || kind == LineKind::Content);
    let results: Vec<_> = results.skip_while(|(is_accepted, _)| !is_accepted).collect();
    let accepted_count = results.iter().filter(|(is_accepted, _)| *is_accepted).count();
    let is_uncertain = (format == Format::Letters && !letters::has_uniform_rows(source))
        || 4 * (accepted_count + 1) < 3 * results.len()
        || 3 * accepted_count < source.iter_content_lines().take(SAMPLE_SIZE).count();
    if let Some(error) = unrecognized::identify_text(source) {
        error
    } else if is_uncertain && !error.cause().starts_with(UNKNOWN_FORMAT) {
        let cause = format!("{UNKNOWN_FORMAT}; read as {name}, {}", error.cause());
        error.with_cause(ReadErrorKind::Invalid, cause)
    } else {
        error
    }
}
