//! Rows of fields, in plain text or CSV.
//!
//! Invariant: a field is a span of its line, so an error can point at it.

use std::borrow::Cow;

use itertools::Itertools;

use crate::format::error::{ParseResult, ReadError};

fn build_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The first of `delimiters` that occurs in `line`.
pub fn find_delimiter(line: &str, delimiters: &[u8]) -> Option<u8> {
    delimiters.iter().copied().find(|delimiter| line.as_bytes().contains(delimiter))
}

/// The trimmed fields of each line, at most `max_fields` of them. With no `delimiter`, whitespace
/// separates fields.
pub fn split_rows<'a>(
    lines: &[&'a str],
    delimiter: Option<u8>,
    max_fields: usize,
) -> ParseResult<Vec<Vec<&'a str>>> {
    let text = delimiter.map(|_| lines.join("\n")).unwrap_or_default();
    let mut reader = delimiter.map(|delimiter| (build_reader(&text, delimiter), delimiter));
    let mut record = csv::StringRecord::new();
    let mut split_row = |line: &'a str| -> Option<Vec<&'a str>> {
        let Some((reader, delimiter)) = &mut reader else {
            let fields = line.split_whitespace().take(max_fields + 1);
            return Some(fields.map(|field| field.trim_matches('"')).collect());
        };
        reader.read_record(&mut record).ok()?.then_some(())?;
        let mut rest = line;
        let spans = record.iter().take(max_fields + 1).map(|field| {
            let (span, after) = rest[rest.find(field)?..].split_at(field.len());
            rest = after.split_once(char::from(*delimiter)).map_or(after, |parts| parts.1);
            Some(span.trim().trim_matches('"').trim())
        });
        spans.collect()
    };
    let rows = lines.iter().map(|line| {
        let Some(fields) = split_row(line) else { bail!(line, "this row has an unbalanced quote") };
        ensure!(fields.len() <= max_fields, line, "this row has over {max_fields} fields");
        Ok(fields)
    });
    rows.collect()
}

/// A line of text as it was before a spreadsheet quoted it and added empty fields.
pub fn unquote_line(line: &str) -> Cow<'_, str> {
    let field = line.trim().trim_end_matches([',', ';', '\t']);
    if !(field.starts_with('"') && field.ends_with('"')) {
        // One trailing comma may be punctuation.
        return if line.trim().len() > field.len() + 1 { field } else { line }.into();
    }
    // Building a CSV reader takes as long as solving a puzzle.
    if let Some(text) = field.strip_circumfix('"', '"').filter(|text| !text.contains('"')) {
        return text.into();
    }
    let record = build_reader(field, b',').into_records().next().and_then(Result::ok);
    record.map_or(line.into(), |record| record.iter().join(",").into())
}

/// The most frequent of `widths`, and of those the largest, with the number of rows that have it.
pub fn find_modal_width(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    widths.counts().into_iter().max_by_key(|&(width, count)| (count, width)).unwrap_or_default()
}

pub fn build_width_error(row: &str, actual: usize, expected: usize) -> ReadError {
    ReadError::at(row, format!("this row has {actual} cells, but the other rows have {expected}"))
}
