//! A 9x9 Killer as a SudokuWiki link, in which a cage is a connected area of one color.
//!
//! Invariant: the player's candidates in a newer link are not part of the puzzle.

use crate::format::error::{ParseResult, ResultExt};
use crate::format::grammar::killer::{KillerBuilder, STANDARD_SIZE as SIZE, find_components};
use crate::format::grammar::string::find_after;
use crate::format::source::has_prefix;
use crate::puzzle::Puzzle;

const CELL_COUNT: usize = SIZE * SIZE;

pub fn has_signature(token: &str) -> bool {
    // A letter map may have a cage called bd.
    (has_prefix(token, "bd=") && token.find([',', ';']).unwrap_or(token.len()) > 12)
        || ["?bd=", "&bd="].iter().any(|key| find_after(token, key).is_some())
}

pub fn parse(link: &str) -> ParseResult<Puzzle> {
    let board = find_after(link, "bd=").unwrap_or(link);
    let (first, second) = board.split_once(',').unwrap_or((board, &board[board.len()..]));
    if let Some(page) = find_after(link, "sudokuwiki.org/")
        && !has_prefix(page, "killersudoku.")
    {
        bail!(page, "of SudokuWiki's links, only killersudoku can be read");
    }
    let (colors, sums): (Vec<_>, Vec<_>) = if first.len() > CELL_COUNT * 3 / 2 {
        // Parsing the candidates checks that the link is complete, with no trailing text.
        (!second.is_empty()).then(|| parse_numbers(second, 2, 32)).transpose()?;
        parse_numbers(first, 2, 32)?.into_iter().map(|number| (number % 8, number / 8)).unzip()
    } else {
        (parse_numbers(first, 1, 10)?, parse_numbers(second, 2, 10)?)
    };
    let cages = find_components(SIZE, |&[one, other]| colors[one] == colors[other]);
    let sums: Vec<_> = sums.into_iter().map(|sum| (sum > 0).then_some(sum)).collect();
    let mut builder = KillerBuilder::new(SIZE)?;
    builder.add_cages_with_sums(cages, &sums, |_| board)?;
    builder.build().or_at(board)
}

/// Parses a number of `width` digits for each cell.
fn parse_numbers(field: &str, width: usize, radix: u32) -> ParseResult<Vec<u32>> {
    let (expected, actual) = (CELL_COUNT * width, field.len());
    if actual != expected || !field.chars().all(|c| c.is_digit(radix)) {
        bail!(field, "expected {expected} digits here, but found {actual} characters");
    }
    let tokens = (0..CELL_COUNT).map(|index| &field[index * width..][..width]);
    Ok(tokens.flat_map(|token| u32::from_str_radix(token, radix)).collect())
}
