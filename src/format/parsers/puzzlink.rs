//! A Kakuro as a puzz.link link.
//!
//! Invariant: the link is parsed to its last character, so a truncated one is rejected.

use itertools::Itertools;

use crate::format::error::{ParseResult, ReadError, ResultExt};
use crate::format::grammar::kakuro::{BLACK, KakuroBuilder, Square};
use crate::format::source::has_prefix;
use crate::puzzle::{Board, Kakuro, Puzzle};

/// The character for each sum, from 0.
pub const SUMS: &[u8] = b"0123456789abcdefghijABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// The character for each length of a run of white cells, from 1.
pub const WHITE_RUNS: &[u8] = b"klmnopqrstuvwxyz";
pub const UNSUPPORTED_VARIANT: &str = "unsupported rule: a variant";

const NAMES: [&str; 3] = ["kakuro/", "kakuro_edit/", "kakuro_play/"];

/// The puzzle data of a link: its query without leading parameters such as `type=editor&`.
pub fn strip_parameters(link: &str) -> &str {
    let mut query = link.split_once('?').map_or(link, |parts| parts.1);
    while let Some((parameter, rest)) = query.split_once('&')
        && parameter.contains('=')
        && !parameter.contains('/')
    {
        query = rest;
    }
    query
}

/// The text after the name of the puzzle type.
fn get_fields(link: &str) -> Option<&str> {
    let data = strip_parameters(link);
    NAMES.iter().find(|name| has_prefix(data, name)).map(|name| &data[name.len()..])
}

pub fn has_signature(token: &str) -> bool {
    get_fields(token).is_some_and(|fields| token.contains('?') || fields.matches('/').count() >= 2)
}

/// Parses the sides of a board, which exclude its clue row and column.
pub fn parse_board(rows: &str, cols: &str) -> ParseResult<Kakuro> {
    let parse_side = |text: &str| text.trim().parse::<u32>().map(|side| side as usize + 1);
    let (Ok(rows), Ok(cols)) = (parse_side(rows), parse_side(cols)) else {
        bail!("expected the grid's two sides");
    };
    Board::Kakuro(Kakuro { rows, cols }).validate().map_err(ReadError::new)?;
    Ok(Kakuro { rows, cols })
}

pub fn parse(link: &str) -> ParseResult<Puzzle> {
    let expected = "expected a link such as puzz.link/p?kakuro/2/2/n4637";
    let Some(mut fields) = get_fields(link) else { bail!("{expected}") };
    while let Some((flag, rest)) = fields.split_once('/')
        && !flag.starts_with(char::is_numeric)
    {
        if flag.starts_with("v:") {
            bail!(flag, "{UNSUPPORTED_VARIANT}; remove v:/ to solve by the usual rules");
        }
        ensure!(flag.len() <= 2, flag, "{expected}");
        fields = rest;
    }
    let parts = fields.trim_end_matches('/').splitn(3, '/').collect_array();
    let Some([width, height, mut rest]) = parts else { bail!(fields, "{expected}") };
    let Kakuro { rows, cols } = parse_board(height, width).or_at(width)?;
    let (mut squares, mut spans) = (vec![BLACK; rows * cols], vec![rest; rows * cols]);
    let mut white_count = 0;
    for index in (cols..rows * cols).filter(|index| index % cols != 0) {
        spans[index] = rest;
        if white_count == 0 {
            let first = rest.bytes().next().unwrap_or(0);
            white_count =
                WHITE_RUNS.iter().position(|&symbol| symbol == first).map_or(0, |i| i + 1);
            if white_count > 0 || first == b'.' {
                rest = &rest[1..];
            } else {
                squares[index] = Square::clue(consume_sum(&mut rest)?, consume_sum(&mut rest)?);
            }
        }
        if white_count > 0 {
            (squares[index], white_count) = (Square::White(0), white_count - 1);
        }
    }
    let top_row = (1..cols).map(|col| (col, cols));
    for (index, step) in top_row.chain((1..rows).map(|row| (row * cols, 1))) {
        if squares[index + step] == Square::White(0) {
            spans[index] = rest;
            let sum = consume_sum(&mut rest)?;
            squares[index] =
                if index < cols { Square::clue(sum, None) } else { Square::clue(None, sum) };
        }
    }
    let is_consumed = white_count == 0 && rest.is_empty();
    ensure!(is_consumed, rest, "the link has more data than its grid has cells");
    let builder = KakuroBuilder { cols, squares, spans, sum_order: "down, then across" };
    builder.remove_unused_sums().build()
}

/// Removes one sum from the start of `text`.
fn consume_sum(text: &mut &str) -> ParseResult<Option<u32>> {
    let Some(first) = text.bytes().next() else { bail!(text, "the link is truncated") };
    let sum = SUMS.iter().position(|&symbol| symbol == first).or((first == b'-').then_some(0));
    let Some(sum) = sum else { bail!(text, "expected a sum") };
    *text = &text[1..];
    Ok((sum > 0).then_some(sum as u32))
}
