//! Decides whether ISS lines are one puzzle or several. ISS itself parses them all as one.
//!
//! Invariant: lines are split only where each side is certainly a puzzle. Otherwise they stay
//! together, and the parser reports the evidence that they may be several.

use std::collections::HashSet;

use itertools::Itertools;

use super::{MAX_SIZE, find_query, parse_cell, starts_with_item};
use crate::format::error::{ParseResult, ReadError, SEPARATOR_HINT};
use crate::format::grammar::killer::STANDARD_SIZE;
use crate::format::source::{Line, Source, has_prefix};
use crate::format::{AmbiguityKind, Reading};

/// A line with this many cages may be a puzzle of its own.
const MIN_CAGE_COUNT: usize = 4;

/// What some ISS text states, by a scan that does not validate it.
#[derive(Clone, Default)]
pub struct Summary {
    pub is_link: bool,
    /// The side that a `Shape` item states.
    pub size: Option<usize>,
    /// The number of `Cage` and `Sum` items.
    pub cage_count: usize,
    /// For each row, a bit for each column that is in a `Cage`.
    cage_masks: [u16; MAX_SIZE],
    /// The same for `Cage` and `Sum`.
    sum_masks: [u16; MAX_SIZE],
}

impl Summary {
    pub fn scan(text: &str) -> Self {
        let mut summary = Self { is_link: find_query(text).is_some(), ..Self::default() };
        for item in text.split('.') {
            let is_cage = has_prefix(item, "cage~");
            if has_prefix(item, "shape~") {
                let side = item.split('~').nth(1).and_then(|shape| shape.split_once(['x', 'X']));
                summary.size = side.and_then(|side| side.0.parse().ok()).or(Some(STANDARD_SIZE));
            } else if is_cage || has_prefix(item, "sum~") {
                summary.cage_count += 1;
                for cell in item.split('~').filter_map(|name| parse_cell(name.trim())) {
                    summary.sum_masks[usize::from(cell.row)] |= 1 << cell.col;
                    summary.cage_masks[usize::from(cell.row)] |= u16::from(is_cage) << cell.col;
                }
            }
        }
        summary
    }

    /// Adds what a further line states.
    pub fn merge(&mut self, other: &Self) {
        self.size = self.size.or(other.size);
        self.cage_count += other.cage_count;
        for row in 0..MAX_SIZE {
            self.cage_masks[row] |= other.cage_masks[row];
            self.sum_masks[row] |= other.sum_masks[row];
        }
    }

    /// Whether the text is too large to be a few more rules for a neighboring puzzle.
    pub fn is_substantial(&self) -> bool {
        self.is_link
            || self.cage_count >= MIN_CAGE_COUNT
            || (self.size.is_some() && self.cage_count > 0)
    }

    /// Whether its cages cover over half of its grid, so that two such texts must overlap.
    fn covers_grid(&self) -> bool {
        let caged_count: u32 = self.cage_masks.iter().map(|row| row.count_ones()).sum();
        2 * caged_count as usize > self.size.unwrap_or(STANDARD_SIZE).saturating_pow(2)
    }

    /// Whether this complete string and the `next` line are certainly two puzzles.
    pub fn is_separate_from(&self, next: &Self, has_title_between: bool) -> bool {
        let both = |predicate: fn(&Self) -> bool| predicate(self) && predicate(next);
        (self.is_link && next.is_substantial())
            || both(|summary| summary.size.is_some())
            || both(Self::covers_grid)
            || (has_title_between && both(Self::is_substantial))
    }
}

/// Rejects `lines` that are unlikely to be one puzzle, and records an ambiguity if they may be two.
pub fn check_single_puzzle(
    source: &Source<'_>,
    lines: &[&str],
    reading: Reading,
) -> ParseResult<Reading> {
    let hint = format!("{SEPARATOR_HINT}, and if they are one, write it on one line");
    let is_wrapped = !lines[1..].iter().all(|line| starts_with_item(line));
    let summaries = lines.iter().map(|&line| (line, Summary::scan(line)));
    let mut long_lines =
        summaries.clone().filter(|(_, s)| !is_wrapped && s.cage_count >= MIN_CAGE_COUNT);
    // One puzzle seldom has overlapping long lines, or several lines that repeat a cage's cells.
    let mut seen = HashSet::new();
    let mut is_repeat = |s: &Summary| s.cage_masks != [0; MAX_SIZE] && !seen.insert(s.cage_masks);
    let mut repeats = summaries.clone().filter(|(_, s)| !is_wrapped && is_repeat(s));
    let repeat = repeats.next_array::<MIN_CAGE_COUNT>().map(|[(line, _), ..]| line);
    if let Some(line) = find_overlap(long_lines.clone()).or(repeat) {
        bail!(line, "this line cages cells again that earlier lines cage; {hint}");
    }
    let has_cages = |line: &&Line<'_>| Summary::scan(line.text).cage_count > 0;
    let mut later_lines = source.lines.iter().skip_while(|line| !has_cages(line)).skip(1);
    let second = find_overlap(summaries)
        .or_else(|| later_lines.find(|line| line.gap > 0 && has_cages(line)).map(|line| line.text))
        .or_else(|| long_lines.nth(1).map(|(line, _)| line));
    let Some(line) = second else { return Ok(reading) };
    let cause = format!(
        "this line may belong to a second puzzle, and as one puzzle the lines may have no \
         solution; {hint}"
    );
    Ok(reading.with_ambiguity(AmbiguityKind::Concatenation, ReadError::at(line, cause)))
}

/// The first of `lines` with a cage that overlaps a cage of an earlier line.
fn find_overlap<'a>(mut lines: impl Iterator<Item = (&'a str, Summary)>) -> Option<&'a str> {
    let mut seen = Summary::default();
    lines.find_map(|(line, summary)| {
        let overlaps = (0..MAX_SIZE).any(|row| seen.sum_masks[row] & summary.sum_masks[row] != 0);
        seen.merge(&summary);
        overlaps.then_some(line)
    })
}
