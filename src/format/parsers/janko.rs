//! Either puzzle as a janko grid: a line with the size, then rows of fields.
//!
//! Invariant: the rows match the size exactly. A Killer has two grids, its sums and its cages.

use itertools::Itertools;

use crate::format::error::{ParseResult, ReadError, ResultExt, SEPARATOR_HINT};
use crate::format::grammar::header::{Header, MAX_TITLE_LINES};
use crate::format::grammar::kakuro::{BLACK, KakuroBuilder, Square};
use crate::format::grammar::killer::{KillerBuilder, group_cells};
use crate::format::grammar::{string::parse_sum, table};
use crate::format::source::{LineKind, Source, is_separator, split_fields};
use crate::puzzle::{Board, Cell, Kakuro, Puzzle};

fn parse_size(line: &str) -> Option<(usize, usize)> {
    let (rows, cols) = split_fields(line).map(|field| field.parse().ok()).collect_tuple()?;
    rows.zip(cols)
}

/// The lines other than comments. `#` is also a black square, so a comment needs a letter.
fn iter_lines<'a>(source: &Source<'a>) -> impl Iterator<Item = &'a str> {
    let lines = source.lines.iter().filter(|line| match line.kind {
        LineKind::Comment => {
            line.text.chars().all(is_row_character) && split_fields(line.text).nth(1).is_some()
        }
        kind => kind == LineKind::Content,
    });
    lines.map(|line| line.text)
}

fn is_row_character(character: char) -> bool {
    character.is_ascii_digit() || is_separator(character) || "-.#xX".contains(character)
}

pub fn accepts_line(line: &str) -> bool {
    line.chars().all(is_row_character) && split_fields(line).nth(2).is_some()
}

/// Whether a size is followed by a row with a black square, a cell without a sum, or a 0 for that.
pub fn detect(source: &Source<'_>) -> bool {
    iter_lines(source).take(MAX_TITLE_LINES + 2).tuple_windows().any(|(line, next)| {
        let fields = || split_fields(next);
        parse_size(line).is_some_and(|(_, cols)| {
            next.chars().all(is_row_character)
                && (fields().any(|field| field.len() == 1 && !field.contains(char::is_numeric))
                    || (fields().count() == cols
                        && !next.contains(';')
                        && next.contains(',') != next.trim().contains(' ')))
        })
    })
}

pub fn parse<'a>(source: &Source<'a>, header: &mut Header<'a>) -> ParseResult<Puzzle> {
    let mut lines = iter_lines(source).peekable();
    while let Some(line) = lines.next() {
        // A title such as 4,512 may precede the size.
        if let Some((rows, cols)) = parse_size(line)
            && lines.peek().is_none_or(|next| parse_size(next).is_none())
        {
            return parse_grid(line, rows, cols, &lines.take(Kakuro::MAX_SIDE + 1).collect_vec());
        }
        header.add_line(line)?;
    }
    bail!(source.text, "expected a line with the rows and columns")
}

fn parse_grid(size_line: &str, rows: usize, cols: usize, lines: &[&str]) -> ParseResult<Puzzle> {
    let is_size = |line: &&&str| cols > 2 && parse_size(line).is_some() && !line.contains(',');
    if let Some(line) = lines.iter().skip(rows).find(is_size) {
        bail!(line, "this is a second size; {SEPARATOR_HINT}");
    }
    if rows == cols && lines.len() > rows.saturating_add(rows / 2) {
        let builder = KillerBuilder::new(rows).or_at(size_line)?;
        return parse_killer(builder, &split_grid(size_line, (rows, cols), 2 * rows, lines)?);
    }
    Board::Kakuro(Kakuro { rows, cols }).validate().map_err(|e| ReadError::at(size_line, e))?;
    let spans = split_grid(size_line, (rows, cols), rows, lines)?;
    let squares = spans.iter().enumerate().map(|(index, field)| match parse_square(field) {
        Some(square) => Ok(square),
        None => bail!(field, "{} is not -, 0 or down,across", Cell::from_index(index, cols)),
    });
    KakuroBuilder { cols, squares: squares.try_collect()?, spans, sum_order: "down,across" }.build()
}

/// The fields of `lines` in reading order. There must be `line_count` lines of `cols` fields.
fn split_grid<'a>(
    size_line: &str,
    (rows, cols): (usize, usize),
    line_count: usize,
    lines: &[&'a str],
) -> ParseResult<Vec<&'a str>> {
    // A comma is part of a Kakuro's clue, unless nothing else separates fields.
    let first = lines.first().map_or("", |line| line.trim());
    let delimiter =
        table::find_delimiter(first, if first.contains([' ', '\t']) { b";|" } else { b";|," });
    let (mut fields, actual) = (Vec::new(), lines.len());
    let grid =
        table::split_rows(&lines[..actual.min(line_count)], delimiter, 2 * Kakuro::MAX_SIDE)?;
    for (line, row) in lines.iter().zip(grid) {
        let row = row.into_iter().flat_map(str::split_whitespace).collect_vec();
        let width = row.len();
        ensure!(width == cols, line, "this row has {width} cells, but the size states {cols}");
        fields.extend(row);
    }
    if actual != line_count {
        let span = lines.get(line_count).unwrap_or(&size_line);
        bail!(span, "a size of {rows} by {cols} needs {line_count} rows, but there are {actual}");
    }
    Ok(fields)
}

fn parse_square(field: &str) -> Option<Square> {
    match Square::parse(field, &[","])? {
        Square::Dash | Square::Cross => Some(BLACK),
        // A single number may be a sum whose comma is missing.
        Square::White(1..) => None,
        square => Some(square),
    }
}

fn parse_killer(mut builder: KillerBuilder, fields: &[&str]) -> ParseResult<Puzzle> {
    let size = builder.killer.size;
    let (sum_fields, labels) = fields.split_at(size * size);
    let sums = sum_fields.iter().map(|&field| parse_sum(field, &["-", ".", "0"]).ok_or(field));
    let sums: Vec<_> =
        sums.try_collect().or_else(|field| bail!(field, "expected a sum, or - for none"))?;
    if let Some(index) = (0..sums.len()).find(|&i| sums[i].is_some() && labels[i] == "-") {
        bail!(fields[index], "this sum is on a cell that is in no cage");
    }
    let cages = group_cells(size, labels.iter().map(|&label| (label != "-").then_some(label)));
    builder.add_cages_with_sums(cages, &sums, |index| fields[index])?;
    builder.build().or_at(fields[0])
}
