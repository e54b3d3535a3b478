//! Deserializes JSON with errors at spans, and finds keys in JSON that may be malformed.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::format::error::{ParseResult, ReadError, ReadErrorKind, UNKNOWN_FORMAT};

/// Replacements for the parts of serde's messages that refer to Rust types.
const REPLACEMENTS: [(&str, &str); 10] = [
    ("unknown field", "unknown key"),
    ("duplicate field", "duplicate key"),
    ("missing field", "missing key"),
    ("unknown variant", "unknown kind"),
    ("invalid type: ", "found "),
    ("invalid value: ", "found "),
    ("expected usize", "expected a whole number"),
    ("expected u32", "expected a sum, which is a whole number"),
    ("expected u8", "expected a digit"),
    ("EOF while parsing", "unexpected end of input in"),
];

pub fn deserialize<'a, T: Deserialize<'a>>(text: &'a str) -> ParseResult<T> {
    serde_json::from_str(text).map_err(|error| convert_error(text, &error))
}

/// Converts an `error` in parsing `text` to one with a span.
pub fn convert_error(text: &str, error: &serde_json::Error) -> ReadError {
    let (line, column) = (error.line(), error.column());
    let message = error.to_string();
    let message = message.trim_end_matches(&format!(" at line {line} column {column}")).to_owned();
    let cause = REPLACEMENTS.iter().fold(message, |cause, (from, to)| cause.replacen(from, to, 1));
    let offset = if error.is_eof() {
        text.trim_end().len()
    } else {
        let lines = text.split_inclusive('\n').take(line.saturating_sub(1));
        lines.map(str::len).sum::<usize>() + column.saturating_sub(1)
    };
    let start = text.floor_char_boundary(offset);
    ReadError::at(&text[start..start], cause)
}

/// Restates an `error` in JSON without `kind` as an unknown format.
pub fn report_unknown_schema(error: ReadError) -> ReadError {
    let detail = error.cause().split(", expected one of").next().unwrap_or_default();
    let cause = format!(
        "{UNKNOWN_FORMAT}: JSON needs the key \"kind\", unless it is a list of cages, or data of \
         f-puzzles or SudokuPad ({detail})"
    );
    error.with_cause(ReadErrorKind::Invalid, cause)
}

pub fn has_key(text: &str, key: &str) -> bool {
    find_value(text, &[key]).is_some()
}

/// The text of the first value under one of `keys`, even if the object is malformed after it.
pub fn find_value<'a>(text: &'a str, keys: &[&str]) -> Option<&'a str> {
    struct KeyVisitor<'a, 'b> {
        keys: &'b [&'b str],
        found: &'b mut Option<&'a str>,
    }
    impl<'a> Visitor<'a> for KeyVisitor<'a, '_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
            while let Some(key) = map.next_key::<String>()? {
                if self.keys.contains(&key.as_str()) {
                    // A malformed value gives an empty span.
                    *self.found = Some("");
                    *self.found = Some(map.next_value::<&RawValue>()?.get());
                    break;
                }
                map.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }
    let mut found = None;
    // The visitor stops early, which the parser reports as an error.
    let visitor = KeyVisitor { keys, found: &mut found };
    serde_json::Deserializer::from_str(text).deserialize_map(visitor).ok();
    found
}
