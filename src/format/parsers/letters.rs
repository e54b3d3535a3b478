//! A Killer as a map of cage labels, with sums such as `a=7`.
//!
//! Invariant: every label on the map has exactly one sum, which may be `?`, and every sum has its
//! label on the map, so a typo is an error and never relaxes the puzzle. Only a layout has no sums.

use std::collections::HashMap;

use itertools::Itertools;

use crate::format::error::{ParseResult, ReadError, ResultExt, SEPARATOR_HINT, quote};
use crate::format::grammar::free_text::FreeText;
use crate::format::grammar::header::{self, Header, MAX_TITLE_LINES, get_value};
use crate::format::grammar::killer::{KillerBuilder, group_by_label, group_cells};
use crate::format::grammar::{settings::Settings, string::parse_sum, table};
use crate::format::source::{Source, split_characters, split_fields, trim_separators};
use crate::puzzle::{Boxes, Cell, Clue, Killer, Puzzle};

pub const NO_LABEL: &str = ".";
pub const NO_SUM: &str = "?";
const SIGNS: [char; 2] = ['=', ':'];
const MAX_LABEL_LENGTH: usize = 3;
/// Enough for a sum and a given for every cell of the largest board.
const MAX_PAIRS: usize = 2 * Killer::MAX_SIZE * Killer::MAX_SIZE;

/// Whether there is a `label=sum` pair or a given, and at least three lines that could be rows.
pub fn detect(source: &Source<'_>) -> bool {
    let (mut has_pair, mut row_count) = (false, 0);
    source.iter_content_lines().filter(|line| !header::is_label(line)).take(MAX_PAIRS).any(|line| {
        let (is_row, has_pairs) = classify_line(line);
        has_pair |= has_pairs;
        row_count += usize::from(is_row);
        has_pair && row_count >= 3
    })
}

pub fn accepts_line(line: &str) -> bool {
    classify_line(line) != (false, false)
}

/// Whether over half of the lines that could be rows have the same number of fields.
pub fn has_uniform_rows(source: &Source<'_>) -> bool {
    let rows = source.iter_content_lines().take(MAX_PAIRS).filter(|line| classify_line(line).0);
    let widths = rows.map(|line| split_fields(line).count()).collect_vec();
    let (_, modal_count) = table::find_modal_width(widths.iter().copied());
    2 * modal_count > widths.len()
}

/// The number of `label=sum` pairs that end `line`.
pub fn count_pairs(line: &str) -> usize {
    let tokens = split_tokens(line);
    let pairs = tokens[find_first_pair(&tokens)..].chunks(3);
    let is_pair = |pair: &[&str]| matches!(pair, [_, "=" | ":", sum] if is_sum(sum));
    if pairs.clone().all(is_pair) { pairs.len() } else { 0 }
}

/// Whether `line` starts with what could be a row of a map, and whether pairs follow.
fn classify_line(line: &str) -> (bool, bool) {
    if get_value(line, &["givens"]).is_some() {
        return (false, true);
    }
    let tokens = split_tokens(line);
    let (row, pairs) = tokens.split_at(find_first_pair(&tokens));
    let is_spaced = row.iter().all(|token| is_label(token));
    let is_compact = row.len() <= 10 && row.iter().map(|token| token.chars().count()).all_equal();
    let symbol_count: usize = row.iter().map(|token| token.chars().count()).sum();
    let is_row = symbol_count >= 3 && (is_spaced || is_compact);
    let has_pairs = pairs.get(2).is_some_and(|value| is_sum(value));
    (is_row, has_pairs && (row.is_empty() || (is_row && symbol_count > 3)))
}

fn is_label(token: &str) -> bool {
    token.chars().nth(MAX_LABEL_LENGTH).is_none()
}

fn is_sum(token: &str) -> bool {
    parse_sum(token, &[NO_SUM]).is_some()
}

/// The fields of `line` after any heading, with each `=` or `:` as a separate token.
fn split_tokens(line: &str) -> Vec<&str> {
    let fields = split_fields(get_value(line, &["cages", "sums"]).unwrap_or(line));
    let parts = fields.flat_map(|field| field.split_inclusive(SIGNS));
    let parts = parts.map(|part| part.split_at(part.trim_end_matches(SIGNS).len()));
    parts.flat_map(<[&str; 2]>::from).filter(|token| !token.is_empty()).collect()
}

/// The index of the first `label=sum` or `cell=digit` pair, or else the number of `tokens`. A title
/// may contain a colon too.
fn find_first_pair(tokens: &[&str]) -> usize {
    let Some(sign @ 1..) = tokens.iter().position(|t| t.starts_with(SIGNS)) else {
        return tokens.len();
    };
    let has_sum = tokens.get(sign + 1).is_some_and(|token| is_sum(token));
    let has_key = is_label(tokens[sign - 1]) || tokens[sign - 1].parse::<Cell>().is_ok();
    if has_key && (tokens[sign] == "=" || (has_sum && sign == 1)) { sign - 1 } else { tokens.len() }
}

struct Row<'a> {
    line: &'a str,
    tokens: Vec<&'a str>,
}

/// The lines of the text, grouped by what they state.
#[derive(Default)]
struct LetterMap<'a> {
    /// The rows of the map, and any title lines above them.
    cage_rows: Vec<Row<'a>>,
    /// The `regions:` line, and the rows under it.
    region_rows: Option<(&'a str, Vec<Row<'a>>)>,
    pairs: Vec<(&'a str, &'a str)>,
    settings: Settings<'a>,
    repeating_labels: Vec<&'a str>,
    /// Whether a label may have no sum.
    is_layout: bool,
}

pub fn parse<'a>(source: &Source<'a>, header: &mut Header<'a>) -> ParseResult<Puzzle> {
    LetterMap::default().parse(source, header)
}

/// Like [`parse`], for a map that need not have sums.
pub fn parse_layout<'a>(source: &Source<'a>, header: &mut Header<'a>) -> ParseResult<Puzzle> {
    LetterMap { is_layout: true, ..LetterMap::default() }.parse(source, header)
}

impl<'a> LetterMap<'a> {
    fn parse(mut self, source: &Source<'a>, header: &mut Header<'a>) -> ParseResult<Puzzle> {
        for line in source.iter_content_lines() {
            if header.consume_key(line)? || self.settings.consume_key(line)? {
                continue;
            }
            let get_setting = |key| get_value(line, &[key]).map(trim_separators);
            if let Some(labels) = get_setting("repeats") {
                self.repeating_labels.extend(split_fields(labels));
            } else if get_setting("regions") == Some("") && self.region_rows.is_none() {
                self.region_rows = Some((line, Vec::new()));
            } else {
                self.add_line(source, line)?;
            }
            let count = self.pairs.len().max(self.repeating_labels.len());
            ensure!(count <= MAX_PAIRS, line, "there are more cages than any Killer has cells");
        }
        let map = self.parse_map(&self.cage_rows, source.text);
        self.build(map.map_err(|error| self.find_givens_error().unwrap_or(error))?, header)
    }

    fn add_line(&mut self, source: &Source<'a>, line: &'a str) -> ParseResult<()> {
        let mut tokens = split_tokens(line);
        // "No: 12" is a title if no other line has that label.
        let has_label = |other| other != line && split_fields(other).contains(&tokens[0]);
        let is_title = self.pairs.is_empty()
            && tokens.iter().filter(|token| token.starts_with(SIGNS)).eq([&":"])
            && !source.iter_content_lines().take(MAX_PAIRS).any(has_label)
            && FreeText::classify(line) == FreeText::Title;
        let first_pair = if is_title { tokens.len() } else { find_first_pair(&tokens) };
        for pair in tokens.split_off(first_pair).chunks(3) {
            let [label, "=" | ":", value] = *pair else {
                bail!(pair[0], "expected a sum such as a=7")
            };
            self.pairs.push((label, value));
        }
        let rows = self.region_rows.as_mut().map_or(&mut self.cage_rows, |(_, rows)| rows);
        rows.extend((!tokens.is_empty()).then_some(Row { line, tokens }));
        if rows.len() > Killer::MAX_SIZE + MAX_TITLE_LINES {
            bail!(line, "a Killer has at most {} rows; {SEPARATOR_HINT}", Killer::MAX_SIZE);
        }
        Ok(())
    }

    /// Parses the square map at the end of `rows`, and returns the cells of each of its rows: twice
    /// as many as there are rows if the givens are beside the labels.
    fn parse_map(&self, rows: &[Row<'a>], span: &str) -> ParseResult<Vec<Vec<&'a str>>> {
        // A row of one-character labels may be grouped by box, as in `aab bcc dde`.
        let (token_count, row_count) = table::find_modal_width(rows.iter().map(|r| r.tokens.len()));
        let mut modal_rows = rows.iter().filter(|row| row.tokens.len() == token_count);
        let is_spaced = 2 * token_count > row_count
            || (token_count >= Killer::MIN_SIZE
                && modal_rows.any(|row| row.tokens.iter().all(|token| token.len() == 1)));
        let split_cells = |row: &Row<'a>| -> Vec<&'a str> {
            let characters = row.tokens.iter().flat_map(|token| split_characters(token));
            if is_spaced { row.tokens.clone() } else { characters.collect() }
        };
        let mut cells = rows.iter().map(split_cells).collect_vec();
        let (width, modal_count) = table::find_modal_width(cells.iter().map(Vec::len));
        let Some(modal_row) = cells.iter().rposition(|row| row.len() == width) else {
            bail!(span, "the map of labels is missing");
        };
        let is_given = |cell: &&str| *cell == NO_LABEL || cell.parse::<u8>().is_ok();
        let has_givens = width % 2 == 0
            && modal_count <= width * 3 / 4
            && cells[modal_row][..width / 2].iter().all(is_given);
        let size = if has_givens { width / 2 } else { width };
        let is_known = |label: &&str| {
            self.is_layout || *label == NO_LABEL || self.pairs.iter().any(|pair| pair.0 == *label)
        };
        let is_map_row = |&row: &usize| {
            cells[row].len() == width
                && rows[row].tokens.len() == rows[modal_row].tokens.len()
                && cells[row][width - size..].iter().all(is_known)
        };
        let start = rows.len().saturating_sub(size);
        let start = (0..start).find(is_map_row).unwrap_or(start);
        let height = rows.len() - start;
        if let Some(row) = (start..rows.len()).find(|&row| cells[row].len() != width) {
            let line = rows[row].line;
            return Err(match height > size {
                true => FreeText::classify(line).build_error(line),
                false => table::build_width_error(line, cells[row].len(), width),
            });
        }
        if height != size {
            let cause = format!("the map has {height} rows of {size} cells, but must be square");
            let hint = "givens go to the left of the labels or on a givens: line";
            ensure!(height < 2 * size, rows[start].line, "{cause}; {hint}; {SEPARATOR_HINT}");
            bail!(rows[start].line, "{cause}");
        }
        Ok(cells.split_off(start))
    }

    /// The error for a grid of givens above the map, which distorts the map's shape.
    fn find_givens_error(&self) -> Option<ReadError> {
        let mut lines = self.cage_rows.iter().map(|row| (row.line, FreeText::classify(row.line)));
        let (line, class) = lines.find(|(_, class)| *class != FreeText::Title)?;
        let is_givens = class == FreeText::Givens
            && line.contains(char::is_numeric)
            && !line.contains(char::is_alphabetic)
            && self.pairs.iter().all(|pair| pair.0.parse::<u32>().is_err());
        is_givens.then(|| class.build_error(line))
    }

    fn build(&self, mut map: Vec<Vec<&'a str>>, header: &mut Header<'a>) -> ParseResult<Puzzle> {
        let size = map.len();
        let (title_rows, map_rows) = self.cage_rows.split_at(self.cage_rows.len() - size);
        title_rows.iter().try_for_each(|row| header.add_line(row.line))?;
        let mut builder = KillerBuilder::new(size).or_at(map_rows[0].line)?;
        self.settings.apply(&mut builder)?;
        if let Some((line, rows)) = &self.region_rows {
            let map = self.parse_map(rows, line)?;
            let sides = [rows.len(), map.len(), map[0].len()];
            ensure!(sides == [size; 3], line, "the regions need a {size}x{size} map");
            builder.set_boxes(Boxes::Regions(group_cells(size, iter_labels(&map)))).or_at(line)?;
        }
        let mut givens = Vec::new();
        for (row, cells) in map.iter_mut().enumerate() {
            let digits = cells.drain(..cells.len() - size).enumerate();
            let digits = digits.filter(|&(_, digit)| digit != NO_LABEL && digit != "0");
            givens.extend(digits.map(|(col, digit)| (Cell::new(row, col), digit)));
        }
        givens
            .extend(self.pairs.iter().filter_map(|&(key, digit)| Some((key.parse().ok()?, digit))));
        builder.cages = self.build_cages(&map)?;
        for (cell, span) in givens {
            let Ok(digit) = span.parse() else { bail!(span, "expected a given digit") };
            builder.add_given(cell, digit).or_at(span)?;
        }
        builder.build().or_at(map_rows[0].line)
    }

    /// Joins the labels of `map` to their sums.
    fn build_cages(&self, map: &[Vec<&str>]) -> ParseResult<Vec<Clue>> {
        let cages = group_by_label(map.len(), iter_labels(map));
        let check_label = |label: &str| {
            if cages.iter().all(|cage| cage.0 != label) {
                let name = quote(label);
                bail!(label, "the map has no cage {}; letter case matters", name.trim_matches('"'));
            }
            Ok(())
        };
        let mut sums = HashMap::new();
        for &(label, value) in self.pairs.iter().filter(|pair| pair.0.parse::<Cell>().is_err()) {
            check_label(label)?;
            ensure!(is_sum(value), value, "a sum is a whole number, or ? for none");
            let previous = sums.insert(label, value.parse().ok());
            ensure!(previous.is_none(), label, "cage {label} has two sums");
        }
        self.repeating_labels.iter().try_for_each(|label| check_label(label))?;
        let clues = cages.into_iter().map(|(label, cells)| {
            let Some(&sum) = sums.get(label).or(self.is_layout.then_some(&None)) else {
                bail!(label, "cage {label} has no sum; write {label}=? if it shows none");
            };
            Ok(Clue { repeats: self.repeating_labels.contains(&label), ..Clue::new(sum, cells) })
        });
        clues.collect()
    }
}

fn iter_labels<'a>(map: &[Vec<&'a str>]) -> impl Iterator<Item = Option<&'a str>> {
    map.iter().flatten().map(|&label| (label != NO_LABEL).then_some(label))
}
