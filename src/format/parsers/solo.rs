//! A Killer as a game ID of Solo, from Simon Tatham's puzzle collection.
//!
//! Invariant: each list has exactly as many entries as the grid has cells or edges.

use itertools::Itertools;

use crate::format::error::{ParseResult, ReadError, ResultExt};
use crate::format::grammar::killer::{KillerBuilder, find_components};
use crate::format::grammar::string::find_after;
use crate::puzzle::{Boxes, Cell, Puzzle};

struct Parameters {
    box_rows: usize,
    box_cols: usize,
    is_killer: bool,
    has_diagonals: bool,
    is_jigsaw: bool,
}

fn split_number(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

fn parse_parameters(text: &str) -> Option<Parameters> {
    let text = text.to_ascii_lowercase();
    let (rows, rest) = split_number(&text);
    let (cols, flags) = match rest.strip_prefix('x').map(split_number) {
        Some((cols, flags)) if !cols.is_empty() => (cols, flags),
        _ if rest.trim_start_matches(['k', 'x']).starts_with('j') => ("1", rest),
        _ if rest.contains('k') => (rows, rest),
        _ => return None,
    };
    // The other flags select a difficulty or a symmetry.
    flags.chars().all(|flag| "kxjdtbiaeurm248".contains(flag)).then_some(Parameters {
        box_rows: rows.parse::<u8>().ok()?.into(),
        box_cols: cols.parse::<u8>().ok()?.into(),
        is_killer: flags.contains('k'),
        has_diagonals: flags.contains('x'),
        is_jigsaw: flags.contains('j') || cols == "1",
    })
}

/// The ID within a link to the game, or else `token` itself.
fn get_game_id(token: &str) -> &str {
    find_after(token, "solo.html#").unwrap_or(token)
}

pub fn has_signature(token: &str) -> bool {
    get_game_id(token).split_once([':', '#']).is_some_and(|(prefix, rest)| {
        rest.starts_with(char::is_alphanumeric) && parse_parameters(prefix).is_some()
    })
}

pub fn parse(text: &str) -> ParseResult<Puzzle> {
    let Some((prefix, lists)) = get_game_id(text).split_once(':') else {
        bail!("a random seed contains no puzzle; copy the game ID from Solo's Specific… menu");
    };
    let Some(parameters) = parse_parameters(prefix) else { bail!("expected a size such as 3x3k") };
    let Parameters { box_rows, box_cols, is_killer, has_diagonals, is_jigsaw } = parameters;
    let size = box_rows * box_cols;
    let mut builder = KillerBuilder::new(size)?;
    let lists = lists.split(',').collect_vec();
    let expected = 1 + usize::from(is_jigsaw) + 2 * usize::from(is_killer);
    if lists.len() != expected {
        bail!("{prefix} needs {expected} lists after the colon, but has {}", lists.len());
    }
    let parse_numbers = |list| {
        let cause = format!("this is not a list of {} cells", size * size);
        decode_numbers(list, size).ok_or_else(|| ReadError::at(list, cause))
    };
    let parse_groups = |list| {
        // Solo writes z for 25 open edges, but reads it as 26.
        let groups = decode_groups(list, size, 25).or_else(|| decode_groups(list, size, 26));
        let cause = format!("this is not a list of the borders in a {size}x{size} grid");
        groups.ok_or_else(|| ReadError::at(list, cause))
    };
    builder.add_givens(parse_numbers(lists[0])?).or_at(lists[0])?;
    builder.diagonals = [has_diagonals; 2];
    builder.killer.boxes = Boxes::Regular { rows: box_rows, cols: box_cols };
    if is_jigsaw {
        builder.set_regions(parse_groups(lists[1])?);
    }
    if is_killer && let [.., edges, sums] = lists[..] {
        builder.add_cages_with_sums(parse_groups(edges)?, &parse_numbers(sums)?, |_| sums)?;
    }
    builder.build()
}

/// 0 for `_` and 1 for `a`, up to 26 for `z`.
fn decode_run_length(letter: char) -> Option<usize> {
    "_abcdefghijklmnopqrstuvwxyz".find(letter.to_ascii_lowercase())
}

/// Decodes a number for each cell. A letter is a run of empty cells.
fn decode_numbers(mut list: &str, size: usize) -> Option<Vec<Option<u32>>> {
    let mut cells = Vec::new();
    while let Some(first) = list.chars().next().filter(|_| cells.len() <= size * size) {
        let (number, rest) = split_number(list);
        match number {
            "" => cells.resize(cells.len() + decode_run_length(first)?, None),
            _ => cells.push(Some(number.parse().ok()?)),
        }
        list = if number.is_empty() { &list[1..] } else { rest };
    }
    (cells.len() == size * size).then_some(cells)
}

/// Decodes cages or regions. A letter is a run of at most `max_run` open edges.
fn decode_groups(list: &str, size: usize, max_run: usize) -> Option<Vec<Vec<Cell>>> {
    let (mut is_open, edge_count) = (Vec::new(), 2 * size * (size - 1));
    for letter in list.chars().take(edge_count + 2) {
        let length = decode_run_length(letter)?;
        is_open.resize(is_open.len() + length.min(max_run), true);
        is_open.extend((length < 26).then_some(false));
    }
    let mut edges = is_open.into_iter();
    (edges.len() == edge_count + 1).then(|| find_components(size, |_| edges.next() == Some(true)))
}
