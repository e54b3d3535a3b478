//! A 9x9 Killer as a `3x3::k:` or a `SumoCueV1` string.
//!
//! Invariant: a sum of 0 means that its cells are in no cage.

use itertools::Itertools;

use crate::format::error::ParseResult;
use crate::format::grammar::killer::{self, KillerBuilder, STANDARD_SIZE as SIZE};
use crate::format::grammar::string::{find_after, parse_number};
use crate::format::source::has_prefix;
use crate::puzzle::{Clue, Puzzle};

const SIGNATURE: &str = "sumocuev1";

pub fn has_signature(token: &str) -> bool {
    has_prefix(token, SIGNATURE)
        || token.get(3..).is_some_and(|s| has_prefix(s, "::k:") || has_prefix(s, ":d:k:"))
}

pub fn parse(text: &str) -> ParseResult<Puzzle> {
    let mut builder = KillerBuilder::new(SIZE)?;
    // For each cell, the sum and the label of its cage.
    let cells = match (find_after(text, SIGNATURE), find_after(text, ":k:")) {
        (Some(entries), _) => parse_entries(entries, &mut builder)?,
        (_, Some(numbers)) => {
            ensure!(has_prefix(text, "3x3:"), "only the size 3x3 of this format is known");
            builder.diagonals = [has_prefix(text, "3x3:d:"); 2];
            let numbers = numbers.split_terminator(':').map(parse_number);
            numbers.map_ok(|number| (number / 256, number as usize % 256)).try_collect()?
        }
        _ => bail!("expected a string that begins 3x3::k: or SumoCueV1"),
    };
    check_cell_count(cells.len())?;
    let labels = cells.into_iter().map(|cell| Some(cell).filter(|&(sum, _)| sum != 0));
    let cages = killer::group_by_label(SIZE, labels).into_iter();
    builder.cages = cages.map(|((sum, _), cells)| Clue::new(Some(sum), cells)).collect();
    builder.build()
}

fn check_cell_count(count: usize) -> ParseResult<()> {
    ensure!(count == SIZE * SIZE, "the string has {count} cells, but a 9x9 grid has 81");
    Ok(())
}

/// Parses a `SumoCueV1` body: `=sum` on a cage's first cell, and `+index` of that on the others.
fn parse_entries(text: &str, builder: &mut KillerBuilder) -> ParseResult<Vec<(u32, usize)>> {
    builder.diagonals = [has_prefix(text, "d"); 2];
    let text = text.trim_prefix(['d', 'D']);
    ensure!(text.starts_with(['=', '+']), text, "expected = and a sum");
    let (mut entries, mut labels) = (Vec::new(), Vec::new());
    for (sign, entry) in text.matches(['=', '+']).zip(text[1..].split(['=', '+'])) {
        let (value, region) = entry.split_once(['J', 'j']).unzip();
        let value = value.unwrap_or(entry);
        entries.push((sign == "=", parse_number(value)?, value));
        labels.push(region.map(parse_number).transpose()?);
    }
    check_cell_count(entries.len())?;
    if labels.iter().any(Option::is_some) {
        builder.set_regions(killer::group_cells(SIZE, labels));
    }
    let cells = entries.iter().enumerate().map(|(index, &(is_first, value, span))| {
        let first = if is_first { index } else { value as usize };
        match entries.get(first) {
            Some(&(true, sum, _)) if is_first || sum > 0 => Ok((sum, first)),
            Some((true, ..)) => {
                bail!(span, "this cage has no sum, so it may or may not forbid repeats")
            }
            _ => bail!(span, "cell {first}, counted from 0, begins no cage"),
        }
    });
    cells.collect()
}
