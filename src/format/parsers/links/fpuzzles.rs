//! A Killer as an f-puzzles link, its payload, or the JSON inside.

use super::*;
use crate::format::error::ResultExt;
use crate::format::grammar::killer::group_cells;
use crate::format::grammar::string::{PuzzleString, find_after};
use crate::puzzle::Clue;

const SETTINGS: [&str; 7] = [
    "activeConstraints",
    "size",
    "grid",
    "highlightConflicts",
    "disabledlogic",
    "truecandidatesoptions",
    "successMessage",
];
const DRAWINGS: [&str; 4] = ["line", "circle", "rectangle", "text"];
const PLAYER_KEYS: [&str; 4] =
    ["centerPencilMarks", "cornerPencilMarks", "highlight", "candidates"];

pub fn has_signature(token: &str) -> bool {
    token.starts_with("N4Ig") || find_after(token, "?load=").is_some()
}

pub fn parse_json(text: &str) -> ParseResult<Reading> {
    interpret_json(&parse_source_json(text)?, text).or_at(text)
}

pub fn parse(string: &PuzzleString<'_>) -> ParseResult<Reading> {
    // Spaces in the payload are significant: each may be a URL-decoded +.
    let payload = find_after(string.body, "?load=").or(find_after(&string.decoded, "?load="));
    parse_payload(payload.unwrap_or(string.body), string.body)
}

/// Parses the `payload` of the link at `span`.
pub(super) fn parse_payload(payload: &str, span: &str) -> ParseResult<Reading> {
    interpret_json(&decompress::decode_payload(payload, parse_decoded_json)?, span)
}

fn interpret_json(puzzle: &Value, span: &str) -> ParseResult<Reading> {
    let entries = iter_set_entries(puzzle, "the puzzle")?;
    let Some(size) = parse_number(&puzzle["size"], "the size")?.map(|size| size as usize) else {
        bail!("the key \"size\" is missing");
    };
    let mut builder = ReadingBuilder::new(size)?;
    let rows = get_list(&puzzle["grid"], "grid")?;
    ensure!(rows.len() == size, "the grid has {} rows, but the size is {size}", rows.len());
    for (key, value) in entries {
        match key {
            "diagonal-" => builder.puzzle.diagonals[0] = true,
            "diagonal+" => builder.puzzle.diagonals[1] = true,
            "killercage" | "extraregion" => {
                for cage in get_list(value, key)? {
                    builder.check_cage_keys(cage, &["cells", "value"])?;
                    builder.puzzle.cages.push(parse_cage(cage)?);
                }
            }
            "cage" => {
                for cage in get_list(value, key)? {
                    if !builder.consume_metadata_cage(&cage["value"]) {
                        builder.reject_drawing(key);
                    }
                }
            }
            _ if SETTINGS.contains(&key) || builder.consume_label(key, value) => {}
            _ if DRAWINGS.contains(&key) => builder.reject_drawing(key),
            _ => builder.unsupported.push(key.to_owned()),
        }
    }
    let mut labels = builder.puzzle.killer.build_region_map();
    let squares = flatten_grid(rows, "grid")?;
    if labels[0].is_none() && squares.iter().any(|square| square.get("region").is_some()) {
        // Where there are no boxes, f-puzzles treats each row as one.
        labels = (0..size * size).map(|index| Some(index / size)).collect();
    }
    for (cell, square) in builder.puzzle.killer.cells().zip(squares) {
        if let Some(region) = square.get("region") {
            labels[cell.index(size)] = parse_number(region, "a region")?.map(|n| n as usize);
        }
        for (key, value) in iter_set_entries(square, "a cell")? {
            match key {
                "value" if is_set(&square["given"]) => builder.add_given(cell, value)?,
                "c" | "cArray" => builder.has_colors = true,
                "value" | "given" | "region" => {}
                _ if PLAYER_KEYS.contains(&key) => {}
                _ => builder.unsupported.push(key.to_owned()),
            }
        }
    }
    builder.puzzle.set_regions(group_cells(size, labels));
    builder.build(span)
}

fn parse_cage(cage: &Value) -> ParseResult<Clue> {
    let names = get_list(&cage["cells"], "cells")?.iter().map(|n| n.as_str().unwrap_or_default());
    let cells: Vec<Cell> = names.map(str::parse).try_collect().map_err(ReadError::new)?;
    Ok(Clue::new(parse_sum(&cage["value"])?, cells))
}
