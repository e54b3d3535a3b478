//! A Killer as a string or a link. An error describes the unsupported part of the puzzle.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::format::reading::Prose;
use crate::puzzle::{Boxes, Cell, Clue, Killer, Puzzle};

/// The largest side that ISS and f-puzzles support.
const MAX_SIZE: usize = 16;

fn describe_cage(clue: &Clue, clause: &str) -> String {
    format!("the cage at {}, {clause}", clue.cells[0])
}

fn check_size(size: usize, is_supported: bool) -> Result<(), String> {
    is_supported.ok_or_else(|| format!("a {size}x{size} grid"))
}

/// Each cell's box or region in reading order, unless the boxes are the default ones.
fn find_custom_regions(killer: &Killer) -> Option<Vec<Option<usize>>> {
    (killer.boxes != Boxes::default_for(killer.size)).then(|| killer.build_region_map())
}

pub fn write_sumocue(puzzle: &Puzzle, killer: &Killer) -> Result<String, String> {
    check_size(killer.size, killer.size == 9)?;
    // Each cell's sum, and the index of the first cell of its cage.
    let mut cages = [None; 81];
    for clue in puzzle.clues() {
        let sum = match clue.sum {
            _ if clue.repeats => return Err(describe_cage(clue, "in which digits may repeat")),
            None if clue.cells.len() == 1 => continue,
            None => return Err(describe_cage(clue, "which has no sum")),
            Some(sum @ 1..=255) => sum as usize,
            Some(sum) => return Err(describe_cage(clue, &format!("whose sum is {sum}"))),
        };
        let first = clue.get_first_cell().index(9);
        for cell in &clue.cells {
            if cages[cell.index(9)].replace((sum, first)).is_some() {
                return Err(format!("two cages that overlap at {cell}"));
            }
        }
    }
    for (cell, &digit) in puzzle.givens() {
        if cages[cell.index(9)].replace((digit.into(), cell.index(9))).is_some() {
            return Err(format!("the given at {cell}, which is inside a cage"));
        }
    }
    let cages = cages.iter().enumerate().map(|(index, cage)| cage.unwrap_or((0, index)));
    let Some(regions) = find_custom_regions(killer) else {
        let numbers = cages.map(|(sum, first)| sum * 256 + first).join(":");
        return Ok(format!("3x3:{}:k:{numbers}:", if killer.diagonals { "d" } else { "" }));
    };
    let mut text = format!("SumoCueV1{}", if killer.diagonals { "D" } else { "" });
    for (index, (sum, first)) in cages.enumerate() {
        let region = regions[index].ok_or("regions that leave cells out")?;
        let entry = if first == index { format!("={sum}") } else { format!("+{first}") };
        text += &format!("{entry}J{region}");
    }
    Ok(text)
}

pub fn write_iss(puzzle: &Puzzle, killer: &Killer) -> Result<String, String> {
    let size = killer.size;
    check_size(size, size <= MAX_SIZE)?;
    let to_symbol = |index: usize| char::from(b"123456789abcdefg"[index]);
    let to_name = |c: &Cell| format!("R{}C{}", to_symbol(c.row.into()), to_symbol(c.col.into()));
    let mut text = format!(".Shape~{size}x{size}");
    if let Some(regions) = find_custom_regions(killer) {
        text += ".NoBoxes";
        if regions.iter().any(Option::is_some) {
            text += ".Jigsaw~";
            text.extend(regions.iter().map(|region| region.map_or('0', to_symbol)));
        }
    }
    if killer.diagonals {
        text += ".Diagonal~1.Diagonal~-1";
    }
    for clue in puzzle.clues() {
        let rule = match (clue.sum, clue.repeats) {
            (None, true) => continue,
            (Some(0), false) => return Err(describe_cage(clue, "whose sum is 0")),
            (Some(sum), true) => format!("Sum~{sum}"),
            (sum, false) => format!("Cage~{}", sum.unwrap_or(0)),
        };
        text += &format!(".{rule}~{}", clue.cells.iter().map(to_name).join("~"));
    }
    if !puzzle.givens().is_empty() {
        let mut givens =
            puzzle.givens().iter().map(|(cell, digit)| format!("{}_{digit}", to_name(cell)));
        text += &format!(".~{}", givens.join("~"));
    }
    Ok(text)
}

/// The compressed f-puzzles JSON that follows the address in a link.
pub fn write_payload(
    puzzle: &Puzzle,
    killer: &Killer,
    prose: Option<&Prose>,
) -> Result<String, String> {
    check_size(killer.size, killer.size <= MAX_SIZE)?;
    let regions = find_custom_regions(killer);
    let squares = killer.cells().map(|cell| {
        let mut square = match puzzle.givens().get(&cell) {
            Some(digit) => json!({"value": digit, "given": true}),
            None => json!({}),
        };
        if let Some(regions) = &regions {
            square["region"] = json!(regions[cell.index(killer.size)]);
        }
        square
    });
    let mut cages = Vec::new();
    for clue in puzzle.clues() {
        if clue.repeats {
            return Err(describe_cage(clue, "in which digits may repeat"));
        } else if clue.sum == Some(0) {
            return Err(describe_cage(clue, "whose sum is 0"));
        }
        let names = clue.cells.iter().map(|cell| cell.to_string().to_uppercase());
        let mut cage = json!({"cells": names.collect_vec()});
        if let Some(sum) = clue.sum {
            cage["value"] = sum.to_string().into();
        }
        cages.push(cage);
    }
    let grid = squares.collect_vec().chunks(killer.size).map(Value::from).collect_vec();
    let mut object = json!({"grid": grid, "killercage": cages});
    let optional_fields = [
        ("title", puzzle.labels.title.clone().map(Value::from)),
        ("author", puzzle.labels.author.clone().map(Value::from)),
        ("ruleset", prose.map(|prose| json!(prose.text))),
        ("solution", prose.and_then(|prose| prose.solution.clone())),
        ("diagonal+", killer.diagonals.then_some(json!(true))),
        ("diagonal-", killer.diagonals.then_some(json!(true))),
    ];
    for (key, value) in optional_fields.into_iter().filter_map(|(key, v)| Some((key, v?))) {
        object[key] = value;
    }
    // With the size first, the payload begins N4Ig, by which other programs detect it.
    let text = format!("{{\"size\":{},{}", killer.size, &object.to_string()[1..]);
    Ok(lz_str::compress_to_base64(text.as_str()))
}
