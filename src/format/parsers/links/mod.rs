//! f-puzzles and SudokuPad: JSON that describes a drawing, usually compressed into a link.
//!
//! Invariant: a key is supported, known to be no rule, disabled, or rejected by name. Prose is
//! returned with the puzzle.

mod decompress;
pub mod fpuzzles;
mod minified;
pub mod sudokupad;
mod unique_keys;

use itertools::Itertools;
use serde_json::{Map, Value};

use crate::format::Reading;
use crate::format::error::{ParseResult, ReadError, check_unsupported};
use crate::format::grammar::{json, killer::KillerBuilder};
use crate::puzzle::{Cell, Labels};
use unique_keys::UniqueKeys;

/// Metadata that SudokuPad only displays.
const DISPLAY_KEYS: [&str; 15] = [
    "source",
    "msgcorrect",
    "msgincorrect",
    "msgvalid",
    "msginvalid",
    "msgunknown",
    "date",
    "difficulty",
    "license",
    "id",
    "url",
    "version",
    "giftmessage",
    "nextpuzzle",
    "sudorkle",
];
/// Keys of a cage that only set its colors.
const CAGE_COLOR_KEYS: [&str; 5] = ["outlineC", "fontC", "borderColor", "c1", "textColor"];
const COLORED_CELLS: &str = "[Some cells are coloured.]";

/// The parts of a [`Reading`] that either parser has found.
struct ReadingBuilder {
    puzzle: KillerBuilder,
    labels: Labels,
    prose: Vec<String>,
    has_colors: bool,
    solution: Option<Value>,
    unsupported: Vec<String>,
}

impl ReadingBuilder {
    fn new(size: usize) -> ParseResult<Self> {
        let puzzle = KillerBuilder::new(size)?;
        let (labels, prose, has_colors, solution, unsupported) = Default::default();
        Ok(Self { puzzle, labels, prose, has_colors, solution, unsupported })
    }

    /// Consumes a title, an author, rules or a solution. Returns false for any other `key`.
    fn consume_label(&mut self, key: &str, value: &Value) -> bool {
        let get_text = |separator| join_text(value, separator).trim().to_owned();
        match key {
            "title" | "t" => self.labels.title = Some(get_text(" ")).filter(|t| !t.is_empty()),
            "author" => self.labels.author = Some(get_text(" ")).filter(|t| !t.is_empty()),
            "rules" | "ruleset" => self.prose.extend(is_set(value).then(|| get_text("\n"))),
            "solution" => self.solution = Some(value.clone()),
            _ => return false,
        }
        true
    }

    /// Adds one item of metadata. Some items enable a rule, so an unknown one is unsupported.
    fn add_metadata(&mut self, key: &str, value: &Value) {
        let key = key.trim().to_lowercase();
        if !self.consume_label(&key, value) && is_set(value) && !DISPLAY_KEYS.contains(&&*key) {
            self.unsupported.push(key);
        }
    }

    /// Consumes the `value` of a cage if it is metadata, such as `title: Demo`.
    fn consume_metadata_cage(&mut self, value: &Value) -> bool {
        let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic());
        let parts = value.as_str().and_then(|text| text.split_once(':')).filter(|p| is_key(p.0));
        parts.map(|(key, text)| self.add_metadata(key, &text.trim().into())).is_some()
    }

    fn add_given(&mut self, cell: Cell, value: &Value) -> ParseResult<()> {
        self.puzzle.add_given(cell, parse_number(value, "a given")?.unwrap_or(0))
    }

    /// Rejects the keys of `cage` that are neither `known` nor colors.
    fn check_cage_keys(&mut self, cage: &Value, known: &[&str]) -> ParseResult<()> {
        let keys = iter_set_entries(cage, "a cage")?.map(|(key, _)| key);
        let unknown = keys.filter(|key| !known.contains(key) && !CAGE_COLOR_KEYS.contains(key));
        self.unsupported.extend(unknown.map(|key| format!("{key} (a key of a cage)")));
        Ok(())
    }

    fn reject_drawing(&mut self, name: &str) {
        self.unsupported.push(format!("{name} (a drawing, which may stand for a rule)"));
    }

    /// Builds the reading of the link or JSON at `span`.
    fn build(mut self, span: &str) -> ParseResult<Reading> {
        check_unsupported(self.unsupported.iter())?;
        let mut reading = Reading::from(self.puzzle.build()?.with_labels(self.labels));
        self.prose.extend(self.has_colors.then(|| COLORED_CELLS.into()));
        let text = self.prose.join("\n");
        if !text.is_empty() {
            let prose = reading.add_prose(&text, ReadError::at(span, ""));
            (prose.has_colors, prose.solution) = (self.has_colors, self.solution);
        }
        Ok(reading)
    }
}

fn parse_unique_keys(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str::<UniqueKeys>(text).and_then(|_| serde_json::from_str(text))
}

/// Parses JSON that is a `span` of the source, so that an error has a position.
fn parse_source_json(span: &str) -> ParseResult<Value> {
    parse_unique_keys(span).map_err(|error| json::convert_error(span, &error))
}

/// Parses JSON that was decompressed or rewritten.
fn parse_decoded_json(text: &str) -> ParseResult<Value> {
    parse_unique_keys(text).or_else(|error| bail!("the puzzle's JSON is malformed: {error}"))
}

/// The sum that a cage shows. The solvers for f-puzzles treat 0 as none.
fn parse_sum(value: &Value) -> ParseResult<Option<u32>> {
    Ok(parse_number(value, "a cage's sum")?.filter(|&sum| sum > 0))
}

fn join_text(value: &Value, separator: &str) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(|part| join_text(part, separator)).join(separator),
        other => other.to_string(),
    }
}

/// Whether `value` is neither false nor empty, either of which disables a rule.
fn is_set(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(keys) => !keys.is_empty(),
        _ => true,
    }
}

/// An integer, which may be written as a string; `None` if `value` is not set.
fn parse_number(value: &Value, name: &str) -> ParseResult<Option<u32>> {
    let number = is_set(value).then(|| join_text(value, ",").trim().parse()).transpose();
    number.or_else(|_| bail!("{name} is {value}, which is not a whole number"))
}

fn get_list<'a>(value: &'a Value, key: &str) -> ParseResult<&'a [Value]> {
    let Value::Array(items) = value else { bail!("expected a list for \"{key}\"") };
    Ok(items)
}

fn get_object<'a>(value: &'a Value, name: &str) -> ParseResult<&'a Map<String, Value>> {
    value.as_object().ok_or_else(|| ReadError::new(format!("expected an object for {name}")))
}

/// The entries of the object `value` for which [`is_set`] is true.
fn iter_set_entries<'a>(
    value: &'a Value,
    name: &str,
) -> ParseResult<impl Iterator<Item = (&'a str, &'a Value)>> {
    Ok(get_object(value, name)?.iter().filter(|(_, v)| is_set(v)).map(|(k, v)| (k.as_str(), v)))
}

/// The cells of a square grid, in reading order.
fn flatten_grid<'a>(rows: &'a [Value], key: &str) -> ParseResult<Vec<&'a Value>> {
    let mut squares = Vec::new();
    for row in rows {
        let (row, height) = (get_list(row, key)?, rows.len());
        ensure!(row.len() == height, "unsupported rule: a grid of {height}x{}", row.len());
        squares.extend(row);
    }
    Ok(squares)
}
