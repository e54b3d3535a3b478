//! A Kakuro as a pzprv3 file, in which a clue is `across,down`.
//!
//! Invariant: only the player's entries, which are not givens, and the JSON of the editor's
//! metadata and history may follow the grid.

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::puzzlink::{self, UNSUPPORTED_VARIANT};
use crate::format::error::{ParseResult, ReadError, ResultExt, check_unsupported};
use crate::format::grammar::free_text::{FreeText, is_url};
use crate::format::grammar::kakuro::{KakuroBuilder, Square};
use crate::format::grammar::{string, string::PuzzleString, table};
use crate::format::reading::{Reading, update_errors};
use crate::format::source::{Source, has_prefix};
use crate::puzzle::{Kakuro, Puzzle};

const SIGNATURE: &str = "pzprv3";
const KNOWN_KEYS: [&str; 12] = [
    "metadata", "history", "author", "source", "hard", "comment", "type", "version", "current",
    "datas", "trialpos", "time",
];

pub fn has_signature(token: &str) -> bool {
    let data = puzzlink::strip_parameters(token);
    let data =
        data.strip_prefix("v:").and_then(|rest| rest.split_once('/')).map_or(data, |parts| parts.1);
    has_prefix(data, SIGNATURE)
}

pub fn check_variant(source: &Source<'_>) -> ParseResult<()> {
    let line = source.iter_content_lines().find(|line| line.starts_with("v:"));
    line.map_or(Ok(()), |line| Err(ReadError::at(line, UNSUPPORTED_VARIANT)))
}

pub fn parse(string: &PuzzleString<'_>) -> ParseResult<Reading> {
    if has_prefix(string.body, SIGNATURE) {
        return parse_file(string.source, string.body);
    }
    let data = puzzlink::strip_parameters(string.body).replace('\n', "");
    let text = percent_decode_str(&data).decode_utf8_lossy();
    let text = if text.contains(' ') { text.into_owned() } else { text.replace('_', " ") };
    ensure!(!text.starts_with("v:"), "{UNSUPPORTED_VARIANT}");
    let source = Source::new(&text, None).map_err(|error| error.with_span(string.body))?;
    let result = update_errors(parse_file(&source, &text), |e| e.resolve_span(&text));
    // A position in the decoded `text` is not one in the source.
    result.map_err(|error| ReadError::new(error.cause()))
}

fn is_delimiter(character: char) -> bool {
    character.is_whitespace() || character == ';'
}

fn split_row(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_delimiter).filter(|field| !field.is_empty())
}

fn parse_file(source: &Source<'_>, body: &str) -> ParseResult<Reading> {
    let json_start = ["info:{", "history:{"].iter().filter_map(|key| body.find(key)).min();
    let (grid, json) = body.split_at(json_start.unwrap_or(body.len()));
    let lines = source.iter_content_lines_in(grid).filter(|line| !is_url(line));
    let lines = lines.flat_map(|line| line.split('/')).map(|line| line.trim_matches(is_delimiter));
    let mut lines = lines.filter(|line| !line.is_empty());
    let mut reading = Reading::from(parse_grid(&mut lines, &grid[grid.len()..])?);
    check_entries(&lines.collect_vec(), &reading.puzzle)?;
    if let Some((_, json)) = json.split_once(':') {
        parse_metadata(json, &mut reading)?;
    }
    Ok(reading)
}

/// Checks that the `lines` after the grid are a player's entries, and then any saved trials.
fn check_entries(lines: &[&str], puzzle: &Puzzle) -> ParseResult<()> {
    let (rows, cols) = puzzle.board().shape();
    let (rows, cols) = (rows - 1, cols - 1);
    // Each saved trial repeats the grid and the entries.
    let starts_trial = |line: &&str| line.starts_with("TrialData(");
    let (lines, trials) =
        lines.split_at(lines.iter().position(starts_trial).unwrap_or(lines.len()));
    let is_trial =
        |line: &&str| starts_trial(line) || line.chars().all(|c| "0123456789 .[],-".contains(c));
    // An entry is a digit or a dot, and then optional candidates in brackets.
    let is_entry = |field: &str| {
        matches!(field.as_bytes(), [b'.' | b'0'..=b'9'] | [b'.' | b'0'..=b'9', b'[', ..])
    };
    let is_row = |line: &str| split_row(line).count() == cols && split_row(line).all(is_entry);
    let invalid = lines.iter().find(|line| !is_row(line));
    let invalid = invalid.or(lines.last().filter(|_| lines.len() != rows));
    if let Some(line) = invalid.or(trials.iter().find(|line| !is_trial(line))) {
        bail!(line, "expected {rows} rows of {cols} entries of a player under the grid, or none");
    }
    Ok(())
}

/// Consumes the header and the grid from `lines`. `end` is the empty span after the last line.
fn parse_grid<'a>(lines: &mut impl Iterator<Item = &'a str>, end: &str) -> ParseResult<Puzzle> {
    let mut next_line = || lines.next().ok_or_else(|| ReadError::at(end, "the grid is truncated"));
    let (version, kind, height, width) = (next_line()?, next_line()?, next_line()?, next_line()?);
    let name = version.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit());
    if !has_prefix(version, SIGNATURE) || name.len() > SIGNATURE.len() {
        bail!(version, "expected pzprv3 alone on the first line");
    }
    if !kind.eq_ignore_ascii_case("kakuro") {
        bail!(kind, "expected kakuro: no other pzprv3 puzzle is supported");
    }
    let Kakuro { rows, cols } = puzzlink::parse_board(height, width).or_at(height)?;
    let (mut squares, mut spans) = (Vec::new(), Vec::new());
    for row in 0..rows {
        let line = next_line()?;
        let field_count = split_row(line).count();
        if field_count != cols {
            return Err(table::build_width_error(line, field_count, cols));
        }
        for (col, field) in split_row(line).enumerate() {
            let Some(square) = parse_square(field, row, col) else {
                bail!(field, "expected . or a clue such as 7,17");
            };
            squares.push(square);
            spans.push(field);
        }
    }
    KakuroBuilder { cols, squares, spans, sum_order: "across,down" }.remove_unused_sums().build()
}

fn parse_square(field: &str, row: usize, col: usize) -> Option<Square> {
    let parse_sum = |sum| string::parse_sum(sum, &["0", "-1"]);
    match field.split_once(',') {
        Some((across, down)) => Some(Square::clue(parse_sum(down)?, parse_sum(across)?)),
        None if row == 0 => Some(Square::clue(parse_sum(field)?, None)),
        None if col == 0 => Some(Square::clue(None, parse_sum(field)?)),
        None => (field == ".").then_some(Square::White(0)),
    }
}

/// Parses the editor's JSON. A comment that may state a rule becomes prose.
fn parse_metadata(json: &str, reading: &mut Reading) -> ParseResult<()> {
    // In the one-line form, a slash replaces each line break.
    let info: Value = serde_json::from_str(&json.replace('/', " ")).map_err(|error| {
        ReadError::at(json, format!("the JSON under the grid is malformed: {error}"))
    })?;
    let objects = [&info, &info["metadata"]].into_iter().filter_map(Value::as_object);
    let unknown = objects.flat_map(|o| o.keys()).filter(|key| !KNOWN_KEYS.contains(&key.as_str()));
    check_unsupported(unknown).or_at(json)?;
    let comment = info["metadata"]["comment"].as_str().unwrap_or_default();
    if comment.lines().any(|line| FreeText::classify(line).is_statement()) {
        reading.add_prose(comment, ReadError::at(json, ""));
    }
    Ok(())
}
