//! A Killer with one cage per line, such as `7: r1c1 r1c2`, `A1 + A2 = 7` or `7 0,0 0,1`.
//!
//! Invariant: all the cages of one text use one notation.

use itertools::Itertools;

use super::numbers::{self, NumberLine};
use super::{CageList, MAX_CAGE_COUNT, MAX_CELL_COUNT, Notation, RawCage};
use crate::format::error::{ParseResult, ReadError, ResultExt, quote};
use crate::format::grammar::free_text::FreeText;
use crate::format::grammar::header::{Header, MAX_HEADER_LINES, get_value, parse_size};
use crate::format::grammar::killer::{KillerBuilder, STANDARD_SIZE, parse_a1};
use crate::format::grammar::{settings::Settings, string::parse_sum};
use crate::format::source::{Source, is_all_digits, split_characters, tokenize, trim_separators};
use crate::format::{Reading, parsers::letters};

/// A cage whose cells have names.
struct NamedCage<'a> {
    line: &'a str,
    notation: Notation,
    sum: Option<u32>,
    /// The number of cells, as in `15(3)`.
    cell_count: Option<usize>,
    names: Vec<&'a str>,
}

/// The digits of the row and of the column in a name such as `r12c4`.
fn split_row_column(name: &str) -> Option<[&str; 2]> {
    let parts = <[&str; 2]>::from(name.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?);
    parts.iter().all(|part| (1..=9).contains(&part.len()) && is_all_digits(part)).then_some(parts)
}

fn get_notation(name: &str) -> Option<Notation> {
    split_row_column(name).map(|_| Notation::RowColumn).or(parse_a1(name).map(|_| Notation::A1))
}

impl<'a> NamedCage<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let tokens = tokenize(line, ":=+[]{}").filter(|token| *token != "-");
        let tokens = tokens.take(MAX_CELL_COUNT + 2).collect_vec();
        let (sum, names) = match get_notation(tokens.first()?) {
            Some(_) => tokens.split_last()?,
            None => tokens.split_first()?,
        };
        let (sum, cell_count) = match sum.strip_suffix(')').and_then(|sum| sum.split_once('(')) {
            Some((sum, count)) => (sum, Some(count.parse().ok()?)),
            None => (*sum, None),
        };
        let sum = parse_sum(sum, &[letters::NO_SUM])?;
        let notation = names.iter().map(|name| get_notation(name)).all_equal_value().ok()??;
        let names = (names.len() <= MAX_CELL_COUNT).then(|| names.to_vec())?;
        Some(Self { line, notation, sum, cell_count, names })
    }

    /// With `is_compact`, `r1c23` is short for r1c2 and r1c3.
    fn to_cage(&self, is_compact: bool) -> RawCage<'a> {
        let parse_indices = |part: &str| -> Vec<u32> {
            let numbers = if is_compact { split_characters(part).collect() } else { vec![part] };
            numbers.iter().filter_map(|number| number.parse().ok()).collect()
        };
        let mut cells = Vec::new();
        for name in &self.names {
            match split_row_column(name).map(|parts| parts.map(parse_indices)) {
                Some([rows, cols]) => {
                    cells.extend(rows.into_iter().cartesian_product(cols).map(<[u32; 2]>::from))
                }
                None => cells.extend(parse_a1(name)),
            }
            // So many cells must repeat one, which is rejected later.
            if cells.len() > MAX_CELL_COUNT {
                break;
            }
        }
        RawCage { span: self.line, sum: self.sum, cells }
    }

    /// Whether the line cannot be a given or a sum of a letter map, such as `r1c1=5` or `a1: 7`.
    fn is_evidence(&self) -> bool {
        self.names.len() > 1
            || (self.notation == Notation::RowColumn
                && (self.line.contains(':')
                    || (self.to_cage(true).cells.len() > 1 && !self.line.contains('='))))
    }
}

/// The notation of the cages, if there is evidence of one.
pub fn detect_notation(source: &Source<'_>) -> Option<Notation> {
    let lines = source.iter_content_lines().take(MAX_HEADER_LINES);
    let named = lines.clone().filter_map(NamedCage::parse).filter(NamedCage::is_evidence);
    let notations = named.map(|cage| cage.notation).collect_vec();
    if notations.contains(&Notation::RowColumn) {
        return Some(Notation::RowColumn);
    }
    let number_count = lines.filter_map(NumberLine::parse).count();
    let notation =
        if number_count > notations.len().max(1) { Notation::Pair } else { *notations.first()? };
    // A letter map with labels such as 12 or a1 has sums that are no cages.
    let lines = source.iter_content_lines().take(MAX_CAGE_COUNT);
    let others = lines.filter(|line| line.contains(['=', ':']) && !accepts_line(line));
    (others.map(letters::count_pairs).sum::<usize>() < 2).then_some(notation)
}

pub fn accepts_line(line: &str) -> bool {
    NamedCage::parse(line).is_some()
        || NumberLine::parse(line).is_some()
        || get_value(line, &["size", "givens"]).is_some()
}

pub fn parse<'a>(source: &Source<'a>, header: &mut Header<'a>) -> ParseResult<Reading> {
    let notation = detect_notation(source).unwrap_or(Notation::RowColumn);
    let (mut settings, mut named, mut numbers) = (Settings::default(), Vec::new(), Vec::new());
    let mut text_after_size = None;
    for line in source.iter_content_lines() {
        let is_heading = get_value(line, &["cages"]).map(trim_separators) == Some("");
        if is_heading || header.consume_key(line)? || settings.consume_key(line)? {
            continue;
        }
        let is_first = named.is_empty() && numbers.is_empty();
        if let Some(cage) = NamedCage::parse(line).filter(|cage| cage.notation == notation) {
            named.push(cage);
        } else if let Some(cage) = NumberLine::parse(line).filter(|_| notation == Notation::Pair) {
            numbers.push(cage);
        } else if is_first && notation != Notation::RowColumn && is_count_line(line) {
            header.count_lines.push(line);
        } else if is_first && !is_mistyped_cage(line) {
            header.add_line(line)?;
            text_after_size = text_after_size.or(header.size.and(Some(line)));
        } else {
            return Err(build_line_error(line, notation));
        }
        let cage_count = named.len() + numbers.len();
        ensure!(cage_count <= MAX_CAGE_COUNT, line, "there are over {MAX_CAGE_COUNT} cages");
    }
    let size = header.size.map(parse_side).transpose()?;
    let list = match size.zip(header.size) {
        _ if !named.is_empty() => build_named_list(&named, size)?,
        _ if !numbers.is_empty() => numbers::build_list(&numbers, size)?,
        Some((size, span)) if text_after_size.is_none() => {
            let mut builder = KillerBuilder::new(size).or_at(span)?;
            settings.apply(&mut builder)?;
            return builder.build().map(Reading::from).or_at(span);
        }
        _ => return Err(build_line_error(text_after_size.unwrap_or(source.text), notation)),
    };
    list.build(size, |builder| settings.apply(builder).map(|()| settings.box_shape.is_some()))
}

/// Whether `line` may state the size, the number of cages, or both.
fn is_count_line(line: &str) -> bool {
    let is_in_range = |numbers: Vec<usize>| numbers.iter().all(|&number| number <= MAX_CELL_COUNT);
    !line.trim_start().starts_with('0') && parse_size(line).is_some_and(is_in_range)
}

/// Whether a line above the first cage starts like one, as in `9: r1 c1`.
fn is_mistyped_cage(line: &str) -> bool {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < line.trim_start().len()
        && rest.trim_start().starts_with([':', '=', ';'])
        && FreeText::classify(line) == FreeText::Data
}

fn build_line_error(line: &str, notation: Notation) -> ReadError {
    let example = match notation {
        Notation::RowColumn => "7: r1c1 r1c2",
        Notation::A1 => "7: A1 A2",
        Notation::Pair => "7: 1,1 1,2, in the format of the other lines",
    };
    let class = FreeText::classify(line);
    if notation != Notation::Pair && matches!(class, FreeText::Givens | FreeText::Rule) {
        return class.build_error(line);
    }
    ReadError::at(line, format!("expected a cage such as {example}, but found {}", quote(line)))
}

fn parse_side(span: &str) -> ParseResult<usize> {
    let side = parse_size(span).and_then(|sides| sides.into_iter().all_equal_value().ok());
    side.ok_or_else(|| ReadError::at(span, "expected a size such as 9"))
}

fn build_named_list<'a>(named: &[NamedCage<'a>], size: Option<usize>) -> ParseResult<CageList<'a>> {
    let build = |is_compact| CageList {
        notation: named[0].notation,
        cages: named.iter().map(|cage| cage.to_cage(is_compact)).collect(),
    };
    // Above 9x9 there is a row 10, and the digits of a name are one number.
    let size = size.or_else(|| {
        let fit = build(false).fit_grid(None)?;
        (fit.coverage.uncovered.len() < fit.size).then_some(fit.size)
    });
    let list = build(size.is_none_or(|size| size <= STANDARD_SIZE));
    for (cage, raw) in named.iter().zip(&list.cages) {
        let (actual, expected) = (raw.cells.len(), cage.cell_count.unwrap_or(raw.cells.len()));
        ensure!(actual == expected, cage.line, "this cage has {actual} cells, not {expected}");
    }
    Ok(list)
}
