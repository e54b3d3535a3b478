//! A Kakuro as a grid with `down\across` clues, in any dialect.
//!
//! Invariant: every square is parsed or rejected, and every sum has white cells after it. Only `-`,
//! `x` and an empty field differ between dialects; the cells after the sums determine their color.

use itertools::Itertools;

use crate::format::error::{ParseResult, SEPARATOR_HINT, quote};
use crate::format::grammar::free_text::FreeText;
use crate::format::grammar::header::{self, Header};
use crate::format::grammar::kakuro::{KakuroBuilder, Square};
use crate::format::grammar::table;
use crate::format::source::{Line, LineKind, Source, split_fields};
use crate::puzzle::{Cell, Direction, Kakuro, Puzzle};

const MAX_SIDE: usize = Kakuro::MAX_SIDE;
const DIVIDERS: [&str; 3] = ["\\\\", "\\", "/"];
/// The width of the widest grid, plus empty fields at its sides.
const MAX_FIELDS: usize = MAX_SIDE + 100;
/// How many fields of a line decide whether it is a row.
const SAMPLE_SIZE: usize = 16;

fn parse_square(field: &str) -> Option<Square> {
    Square::parse(field, &DIVIDERS)
}

pub fn detect(source: &Source<'_>) -> bool {
    let is_clue = |field: &str| field.contains(['\\', '/']) && parse_square(field).is_some();
    let lines = source.lines.iter().take(MAX_FIELDS).map(|line| line.text);
    let mut lines = lines.filter(|line| line.contains(['\\', '/']));
    lines.any(|line| is_row(line) && split_fields(line).any(is_clue) && !header::is_label(line))
}

/// Whether most of `line` is squares. `#` starts a comment in one dialect and a row in another.
pub fn is_row(line: &str) -> bool {
    let mut fields = split_fields(line).take(SAMPLE_SIZE).peekable();
    let comment_marker =
        fields.next_if(|field| field.starts_with(['#', '/']) && !field.contains(char::is_numeric));
    if comment_marker.is_some_and(|field| parse_square(field).is_none()) {
        return false;
    }
    let (mut square_count, mut other_count) = (0, 0);
    for field in fields {
        match parse_square(field) {
            // A digit, or a date such as 3/12, may be part of a title.
            Some(Square::White(1..)) => {}
            Some(Square::Black([Some(_), Some(_)])) if field.contains('/') => {}
            Some(_) => square_count += 1,
            None => other_count += 1,
        }
    }
    let is_delimited = line.contains([',', ';', '\t', '|']);
    square_count > other_count || (other_count == 0 && comment_marker.is_some() && is_delimited)
}

/// Whether a line that starts with `#` is a row with a typo: it has a clue and no word.
fn is_mistyped_row(line: &str) -> bool {
    let is_word = |field: &str| {
        field.chars().filter(|c| c.is_alphabetic()).count() > 1 && parse_square(field).is_none()
    };
    let is_square =
        |field: &str| parse_square(field).is_some_and(|s| !matches!(s, Square::White(1..)));
    (line.contains('\\') || split_fields(line).nth(2).is_some())
        && split_fields(line).skip(1).any(is_square)
        && !split_fields(line).any(is_word)
}

pub fn parse<'a>(source: &Source<'a>, header: &mut Header<'a>) -> ParseResult<Puzzle> {
    let (mut rows, mut gap) = (Vec::new(), 0);
    for &Line { text, kind, gap: line_gap } in &source.lines {
        let is_row = kind != LineKind::Decoration && is_row(text);
        let is_comment = kind == LineKind::Comment && !is_row && !is_mistyped_row(text);
        let may_be_square = |field: &str| field.len() == 1 || parse_square(field).is_some();
        gap = gap.max(line_gap);
        if is_comment || kind == LineKind::Decoration || header.consume_key(text)? {
            gap += 1;
        } else if kind == LineKind::Content && !is_row && rows.is_empty() {
            header.add_line(text)?;
        } else if is_row || split_fields(text).any(may_be_square) {
            ensure!(rows.len() < MAX_SIDE, text, "a Kakuro has at most {MAX_SIDE} rows");
            rows.push(Line { text, kind, gap: std::mem::take(&mut gap) });
        } else {
            return Err(FreeText::classify(text).build_error(text));
        }
    }
    ensure!(!rows.is_empty(), source.text, "expected a grid with clues such as 17\\24");
    check_single_grid(&rows)?;
    parse_grid(&rows.iter().map(|row| row.text).collect_vec())
}

/// Rejects a second clue row after a gap that is wider than the minimum. Without such a gap, the
/// row belongs to one Kakuro with separate areas.
fn check_single_grid(rows: &[Line<'_>]) -> ParseResult<()> {
    let has_square = |row: &Line<'_>, predicate: fn(Square) -> bool| {
        split_fields(row.text).filter_map(parse_square).any(predicate)
    };
    let is_black = |row: &&Line<'_>| {
        !has_square(row, |s| {
            matches!(s, Square::White(_)) || s.get_sum(Direction::Across).is_some()
        })
    };
    let min_gap = rows[1..].iter().map(|row| row.gap).min().unwrap_or(0);
    for (index, row) in rows.iter().enumerate().skip(2).filter(|(_, row)| row.gap > min_gap) {
        let mut black_rows = rows[index..].iter().take(SAMPLE_SIZE).take_while(is_black);
        if black_rows.any(|row| has_square(row, |s| s.get_sum(Direction::Down).is_some())) {
            let hint = "and if they are one, remove the gap above this row";
            bail!(row.text, "this row may start a second Kakuro; {SEPARATOR_HINT}, {hint}");
        }
    }
    Ok(())
}

/// Splits rows at the delimiter that the first one uses.
fn split_rows<'a>(lines: &[&'a str]) -> ParseResult<Vec<Vec<&'a str>>> {
    let delimiter = table::find_delimiter(lines[0], b"|;,\t");
    let rows = table::split_rows(lines, delimiter, MAX_FIELDS);
    // Tabs may only align the columns, and then an empty field is no cell.
    let is_uniform = |rows: &Vec<Vec<&str>>| rows.iter().map(Vec::len).all_equal();
    if delimiter == Some(b'\t') && !rows.as_ref().is_ok_and(is_uniform) {
        return table::split_rows(lines, None, MAX_FIELDS).ok().filter(is_uniform).map_or(rows, Ok);
    }
    rows
}

fn parse_grid(lines: &[&str]) -> ParseResult<Puzzle> {
    let rows = split_rows(lines)?;
    let (width, _) = table::find_modal_width(rows.iter().map(Vec::len));
    let is_used = |col: &usize| rows.iter().any(|row| row.get(*col).is_some_and(|f| !f.is_empty()));
    let columns =
        (0..width).find(is_used).unwrap_or(0)..(0..width).rfind(is_used).map_or(0, |c| c + 1);
    let cols = columns.len();
    for (line, row) in lines.iter().zip(&rows) {
        if row.len() < columns.end || row.iter().skip(width).any(|field| !field.is_empty()) {
            let cell_count = (row.len() + cols).saturating_sub(width);
            return Err(table::build_width_error(line, cell_count, cols));
        }
    }
    ensure!(cols <= MAX_SIDE, lines[0], "a Kakuro has at most {MAX_SIDE} columns");
    let spans = rows.iter().flat_map(|row| &row[columns.clone()]).copied().collect_vec();
    let hint = "write a clue as down\\across, black as \\ and white as _";
    let mut squares = Vec::with_capacity(spans.len());
    for (index, field) in spans.iter().enumerate() {
        let Some(square) = parse_square(field) else {
            let cell = Cell::from_index(index, cols);
            bail!(field, "{cell} ({}) is not a square; {hint}", quote(field));
        };
        squares.push(square);
    }
    KakuroBuilder { cols, squares, spans, sum_order: "down\\across" }.resolve_dialect()?.build()
}
