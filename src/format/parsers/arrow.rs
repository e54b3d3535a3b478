//! A 9x9 Killer as 81 characters, each a sum or an arrow to a neighbor in the same cage.
//!
//! Invariant: every chain of arrows ends at a sum.

use std::iter::successors;

use crate::format::error::{ParseResult, ReadError, get_offset};
use crate::format::grammar::header::MAX_TITLE_LINES;
use crate::format::grammar::killer::{KillerBuilder, STANDARD_SIZE as SIZE, group_by_label};
use crate::format::source::{Source, split_characters, strip_fence};
use crate::puzzle::{Cell, Clue, Puzzle};

const CELL_COUNT: usize = SIZE * SIZE;
const SUMS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij";
/// The neighbors in reading order, with the cell itself in the middle.
const ARROWS: &str = "`^'< >,v.";

/// Whether `text` is 81 sums and arrows, apart from whitespace.
pub fn is_complete(text: &str) -> bool {
    let is_symbol = |c| matches!(c, '0'..='9' | 'A'..='Z' | 'a'..='j') || ARROWS.contains(c);
    let symbols = text.chars().filter(|c| !c.is_whitespace()).take(CELL_COUNT + 1);
    text.len() >= CELL_COUNT
        && symbols.clone().all(is_symbol)
        && symbols.count() == CELL_COUNT
        && text.contains(['<', '^'])
}

/// The text from offset `start`, without a closing code fence. Backticks are also arrows, so a
/// complete arrow string keeps them unless a fence opens above it.
pub fn get_body<'a>(source: &Source<'a>, start: usize) -> &'a str {
    let (above, body) = source.text.split_at(start);
    if is_complete(body) && !above.contains("```") { body.trim() } else { strip_fence(body) }
}

/// The offset of a string that contains spaces or line breaks.
pub fn find_start(source: &Source<'_>) -> Option<usize> {
    let lines = source.iter_content_lines().take(MAX_TITLE_LINES + 1);
    lines
        .map(|line| get_offset(source.text, line))
        .find(|&start| is_complete(get_body(source, start)))
}

pub fn parse(text: &str) -> ParseResult<Puzzle> {
    let symbols: Vec<_> = split_characters(text).collect();
    ensure!(symbols.len() == CELL_COUNT, "expected 81 characters, but found {}", symbols.len());
    let build_error = |index: usize, cause: &str| {
        ReadError::at(symbols[index], format!("{} {cause}", Cell::from_index(index, SIZE)))
    };
    let mut parents = [None; CELL_COUNT];
    for (index, symbol) in symbols.iter().enumerate().filter(|(_, s)| !SUMS.contains(**s)) {
        let arrow = ARROWS.find(symbol);
        let arrow = arrow.ok_or_else(|| build_error(index, "is neither a sum nor an arrow"))?;
        let shift = |from: usize, by: usize| (from + by).checked_sub(1).filter(|&to| to < SIZE);
        let parent = shift(index / SIZE, arrow / 3).zip(shift(index % SIZE, arrow % 3));
        let (row, col) = parent.ok_or_else(|| build_error(index, "points off the grid"))?;
        parents[index] = Some(row * SIZE + col);
    }
    let (mut builder, mut roots) = (KillerBuilder::new(SIZE)?, Vec::new());
    for index in 0..CELL_COUNT {
        let path = successors(Some(index), |&child| parents[child]);
        let root = path.take(CELL_COUNT).find(|&ancestor| parents[ancestor].is_none());
        roots.push(Some(root.ok_or_else(|| build_error(index, "leads into a loop of arrows"))?));
    }
    for (root, cells) in group_by_label(SIZE, roots) {
        let sum = SUMS.find(symbols[root]).filter(|&sum| sum > 0).map(|sum| sum as u32);
        builder.cages.extend((sum.is_some() || cells.len() > 1).then(|| Clue::new(sum, cells)));
    }
    builder.build()
}
