//! A Killer as JSON without `kind`: an array of cages, or an object with `cages` and `board`.
//!
//! Invariant: an unknown or repeated key is an error, since it may be a rule.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{CageList, MAX_CAGE_COUNT, Notation, RawCage};
use crate::format::error::{ParseResult, ReadError, ResultExt};
use crate::format::grammar::{json, killer::parse_a1};
use crate::format::{MAX_KILLER_LENGTH, Reading};
use crate::puzzle::Cell;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    #[serde(borrow)]
    cages: Vec<&'a RawValue>,
    /// The givens, with 0 for an empty cell.
    board: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CageObject {
    sum: Option<u32>,
    cells: Vec<JsonCell>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a cell such as [0,1], \"r1c2\" or \"A2\"")]
enum JsonCell {
    Pair([u32; 2]),
    Name(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a cage such as [7,[[0,0],[0,1]]]")]
enum CageTuple {
    SumFirst(u32, Vec<JsonCell>),
    SumLast(Vec<JsonCell>, u32),
}

impl JsonCell {
    fn parse(&self) -> Option<(Notation, [u32; 2])> {
        match self {
            Self::Pair(pair) => Some((Notation::Pair, *pair)),
            Self::Name(name) if let Ok(Cell { row, col }) = name.parse() => {
                Some((Notation::RowColumn, [row, col].map(|index| u32::from(index) + 1)))
            }
            Self::Name(name) => Some((Notation::A1, parse_a1(name)?)),
        }
    }
}

fn deserialize<'a, T: Deserialize<'a>>(span: &'a str) -> ParseResult<T> {
    json::deserialize(span).map_err(json::report_unknown_schema)
}

/// Whether the object `text` is one cage, and not a puzzle.
pub fn is_cage(text: &str) -> bool {
    let has_cells =
        json::find_value(text, &["cells"]).is_some_and(|c| !c.is_empty() && !c.contains('{'));
    !json::has_key(text, "kind") && (has_cells || json::has_key(text, "sum"))
}

/// A cell of `board`. Programs write an empty one as 0, `null`, `""` or `"."`.
fn parse_given(value: &Value) -> Option<u32> {
    match value {
        Value::Null => Some(0),
        Value::String(text) if matches!(text.as_str(), "" | ".") => Some(0),
        Value::String(text) => text.parse().ok(),
        number => number.as_u64()?.try_into().ok(),
    }
}

pub fn parse(text: &str) -> ParseResult<Reading> {
    if text.len() > MAX_KILLER_LENGTH {
        return Err(ReadError::too_long(MAX_KILLER_LENGTH).at_start());
    }
    let Document { cages, board } = match text.starts_with('[') {
        true => Document { cages: deserialize(text)?, board: None },
        false => deserialize(text)?,
    };
    let (notations, cages): (Vec<_>, Vec<_>) =
        cages.iter().map(|c| parse_cage(c.get())).try_collect()?;
    let (Ok(notation), ..=MAX_CAGE_COUNT) = (notations.into_iter().all_equal_value(), cages.len())
    else {
        bail!(text, "expected 1 to {MAX_CAGE_COUNT} cages, with their cells in one notation");
    };
    let span = board.map_or(text, RawValue::get);
    let rows: Vec<Vec<Value>> = if board.is_some() { deserialize(span)? } else { Vec::new() };
    ensure!(rows.iter().all(|row| row.len() == rows.len()), span, "the board is not square");
    CageList { notation, cages }.build(board.map(|_| rows.len()), |builder| {
        for (cell, value) in builder.killer.cells().zip(rows.iter().flatten()) {
            match parse_given(value) {
                Some(0) => {}
                Some(digit) => builder.add_given(cell, digit).or_at(span)?,
                None => bail!(span, "the board has no digit at {cell}; 0 is an empty cell"),
            }
        }
        Ok(false)
    })
}

fn parse_cage(span: &str) -> ParseResult<(Notation, RawCage<'_>)> {
    let CageObject { sum, cells } = if span.starts_with('{') {
        deserialize(span)?
    } else {
        let (CageTuple::SumFirst(sum, cells) | CageTuple::SumLast(cells, sum)) = deserialize(span)?;
        CageObject { sum: Some(sum), cells }
    };
    let cells: Option<(Vec<_>, _)> = cells.iter().map(JsonCell::parse).collect();
    let (notations, cells) = cells.unwrap_or_default();
    let Ok(notation) = notations.into_iter().all_equal_value() else {
        bail!(span, "expected cells such as [0,1], \"r1c2\" or \"A2\", in one notation");
    };
    Ok((notation, RawCage { span, sum, cells }))
}
