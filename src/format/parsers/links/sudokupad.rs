//! A Killer as a SudokuPad link, its id, or the JSON inside, plain or minified.

use super::*;
use crate::format::error::ResultExt;
use crate::format::grammar::string::{PuzzleString, find_after};
use crate::puzzle::Clue;

/// The prefixes of an id that contains its puzzle.
const PREFIXES: [&str; 4] = ["fpuzzles", "fpuz", "scl", "ctc"];
const ID_MARKERS: [&str; 4] = ["puzzleid=", "/sudoku/", ".app/", ".com/"];
const SETTINGS: [&str; 8] = ["id", "cellSize", "cs", "settings", "videos", "vd", "cells", "ce"];
const DRAWINGS: [(&str, &str); 3] = [("arrows", "a"), ("overlays", "o"), ("underlays", "u")];
const PLAYER_KEYS: [&str; 4] = ["pencilMarks", "pencilmarks", "centremarks", "candidates"];
const CAGE_KEYS: [&str; 9] =
    ["cells", "ce", "value", "v", "sum", "unique", "hidden", "style", "type"];

/// The prefix and the payload of the id. A payload begins with N4, unlike the name `sclub`.
fn split_id(link: &str) -> Option<(&str, &str)> {
    let ids = ID_MARKERS.iter().filter_map(|marker| find_after(link, marker)).chain([link]);
    ids.cartesian_product(PREFIXES).find_map(|(id, prefix)| {
        Some((prefix, id.strip_prefix(prefix).filter(|payload| payload.starts_with("N4"))?))
    })
}

pub fn has_signature(token: &str) -> bool {
    split_id(token).is_some()
}

pub fn parse_json(text: &str) -> ParseResult<Reading> {
    let is_plain = text[1..].trim_start().starts_with('"');
    let value = if is_plain { parse_source_json(text) } else { parse_minified(text) };
    value.and_then(|value| interpret_json(&value, text)).or_at(text)
}

fn parse_minified(text: &str) -> ParseResult<Value> {
    let result = parse_decoded_json(text);
    let is_minified = result.is_err() && !text.trim_start().starts_with("{\"");
    if is_minified { parse_decoded_json(&minified::to_json(text)) } else { result }
}

pub fn parse(string: &PuzzleString<'_>) -> ParseResult<Reading> {
    match split_id(string.body).or(split_id(&string.decoded)) {
        Some(("fpuzzles" | "fpuz", payload)) => fpuzzles::parse_payload(payload, string.body),
        Some((_, payload)) => {
            interpret_json(&decompress::decode_payload(payload, parse_minified)?, string.body)
        }
        None => bail!("expected a link or an id that begins scl, ctc or fpuzzles"),
    }
}

/// The value under a key's long or short name.
fn get_field<'a>(object: &'a Value, long: &str, short: &str) -> &'a Value {
    object.get(long).unwrap_or(&object[short])
}

fn parse_cells(pairs: &Value) -> ParseResult<Vec<Cell>> {
    let cells = get_list(pairs, "cells")?.iter().map(|pair| {
        let [row, col] = get_list(pair, "cells")? else { bail!("a cell is a row and a column") };
        match (parse_number(row, "a row")?, parse_number(col, "a column")?) {
            (Some(row), Some(col)) => Ok(Cell::new(row as usize, col as usize)),
            _ => bail!("a cell lacks its row or its column"),
        }
    });
    cells.collect()
}

fn interpret_json(puzzle: &Value, span: &str) -> ParseResult<Reading> {
    let entries = iter_set_entries(puzzle, "the puzzle")?;
    let rows = get_list(get_field(puzzle, "cells", "ce"), "cells")?;
    let mut builder = ReadingBuilder::new(rows.len())?;
    for (cell, square) in builder.puzzle.killer.cells().zip(flatten_grid(rows, "cells")?) {
        for (key, value) in iter_set_entries(square, "a cell")? {
            match key {
                "value" | "v" if square["given"] != false => builder.add_given(cell, value)?,
                "value" | "v" | "given" => {}
                _ if PLAYER_KEYS.contains(&key) => {}
                _ => builder.unsupported.push(key.to_owned()),
            }
        }
    }
    let is_converted = puzzle["id"].as_str().is_some_and(|id| id.starts_with("fpuzzle"));
    let (mut regions, mut has_implicit_cage) = (Vec::new(), false);
    for (key, value) in entries {
        match key {
            "regions" | "re" => {
                regions = get_list(value, key)?.iter().map(parse_cells).try_collect()?
            }
            "cages" | "ca" => {
                for cage in get_list(value, key)? {
                    let clue = parse_cage(cage, is_converted, &mut builder)?;
                    has_implicit_cage |= clue.is_some() && cage["unique"].is_null();
                    builder.puzzle.cages.extend(clue);
                }
            }
            "lines" | "l" => get_list(value, key)?.iter().for_each(|l| add_line(l, &mut builder)),
            "global" => builder.unsupported.push(join_text(value, ", ")),
            "metadata" | "metaData" => {
                for (key, item) in get_object(value, key)? {
                    builder.add_metadata(key, item);
                }
            }
            _ if SETTINGS.contains(&key) || builder.consume_label(key, value) => {}
            _ => match DRAWINGS.iter().find(|names| key == names.0 || key == names.1) {
                Some((name, _)) => builder.reject_drawing(name),
                None => builder.unsupported.push(key.to_owned()),
            },
        }
    }
    // SudokuPad forbids repeats in a cage without `unique` only if the prose has one of these.
    let keywords = ["killer", "repeat", "different", "distinct", "unique"];
    let prose = builder.prose.concat().to_lowercase();
    if has_implicit_cage && !keywords.iter().any(|word| prose.contains(word)) {
        builder.reject_drawing("cage without the key unique");
    }
    regions.retain(|cells: &Vec<Cell>| !cells.is_empty());
    builder.puzzle.set_regions(regions);
    builder.build(span)
}

/// Parses a cage, unless it is metadata or a drawing. `is_converted` means that the puzzle came
/// from f-puzzles, whose Killer cages all get `unique` and whose cosmetic cages do not.
fn parse_cage(
    cage: &Value,
    is_converted: bool,
    builder: &mut ReadingBuilder,
) -> ParseResult<Option<Clue>> {
    let (cells, shown) = (get_field(cage, "cells", "ce"), get_field(cage, "value", "v"));
    if builder.consume_metadata_cage(shown) {
        return Ok(None);
    } else if !is_set(cells) {
        builder.prose.extend(is_set(shown).then(|| join_text(shown, " ")));
        return Ok(None);
    }
    builder.check_cage_keys(cage, &CAGE_KEYS)?;
    let (cells, style) = (parse_cells(cells)?, cage["style"].as_str().unwrap_or("killer"));
    let is_hidden = is_set(&cage["hidden"]);
    let is_cosmetic = cage["unique"].is_null()
        && (is_converted || CAGE_COLOR_KEYS.iter().any(|key| is_set(&cage[key])));
    if !matches!(cage["type"].as_str(), None | Some("rowcol" | "killer")) {
        builder.unsupported.push(format!("{} (a type of cage)", join_text(&cage["type"], " ")));
        return Ok(None);
    } else if is_cosmetic || !matches!(style, "killer" | "extraregion" | "" | "box") {
        builder.reject_drawing("cosmetic cage");
        return Ok(None);
    }
    let repeats = cage["unique"] == false;
    // The converter gives an extra region the sum 1 + 2 + ... of its size, regardless of the grid.
    let sums = [parse_sum(shown)?, parse_sum(&cage["sum"])?.filter(|_| style != "extraregion")];
    let is_collinear =
        cells.iter().map(|c| c.row).all_equal() || cells.iter().map(|c| c.col).all_equal();
    match sums {
        [Some(shown), Some(sum)] if shown != sum => {
            bail!("the cage at {} shows {shown}, but its sum is {sum}", cells[0])
        }
        // These only outline the board, or repeat a row or a column.
        [None, None] if is_hidden && (repeats || is_collinear) => {}
        [_, None] if repeats => builder.reject_drawing("cosmetic cage"),
        [shown, sum] => return Ok(Some(Clue { repeats, ..Clue::new(shown.or(sum), cells) })),
    }
    Ok(None)
}

/// A line from corner to corner is a diagonal. No other line has a fixed meaning.
fn add_line(line: &Value, builder: &mut ReadingBuilder) {
    let size = builder.puzzle.killer.size;
    let mut ends = parse_cells(get_field(line, "wayPoints", "wp")).unwrap_or_default();
    ends.sort();
    let get_ends = |col: usize| [Cell::new(0, col), Cell::new(size, size - col)];
    match [0, size].iter().position(|&col| ends == get_ends(col)) {
        Some(index) => builder.puzzle.diagonals[index] = true,
        None => builder.reject_drawing("lines"),
    }
}
