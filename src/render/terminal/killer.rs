//! A Killer: light borders around cages, heavy ones around boxes, dashed where a cage spans boxes.
//!
//! Invariant: every decorated rule is in the table or in a note below it.

use std::fmt;

use itertools::{Itertools, chain};

use super::Picture;
use super::table::{Border, draw_table};
use crate::puzzle::{Cell, Killer, RuleId, Shape};
use crate::render::{label_components, list_decorations};

const LETTER_LEGEND: &str = "Pieces whose sums have the same letter are one cage.";

pub fn draw_board(picture: &Picture, board: &Killer, f: &mut fmt::Formatter) -> fmt::Result {
    let (puzzle, size, regions) = (picture.puzzle, board.size, board.build_region_map());
    let (mut cage_indices, mut labels) = (vec![None; size * size], vec![None; size * size]);
    let (mut notes, mut legends, mut letter_count) = (Vec::new(), Vec::new(), 0);
    for (id, decoration) in list_decorations(puzzle) {
        let index = match (decoration.shape, id) {
            // The label comes from the clue, because `*` means a marked sum here.
            (Shape::Outline { .. }, RuleId::Clue(index)) => index as usize,
            // The table cannot show these, so they are described below it.
            (Shape::Outline { .. } | Shape::Diagonal, _) => {
                legends.push(decoration.legend.map_or(puzzle.describe_rule(id), Into::into));
                continue;
            }
        };
        let (cage, (sum, style)) = (&puzzle.clues()[index], picture.format_sum(index, "?"));
        if cage.cells.iter().any(|cell| cage_indices[cell.index(size)].is_some()) {
            let (sum, cells) = (picture.apply_style(style, sum), cage.cells.iter().format(" "));
            let suffix = if cage.repeats { " (digits may repeat)" } else { "" };
            notes.push(format!("Overlapping cage {sum}: {cells}{suffix}"));
            continue;
        }
        cage.cells.iter().for_each(|cell| cage_indices[cell.index(size)] = Some(index));
        let (first_cells, letter) = label_components(&cage.cells, &mut letter_count);
        for cell in &first_cells {
            labels[cell.index(size)] = Some((format!("{sum}{letter}"), style));
        }
        if cage.repeats {
            notes.push(format!("Digits may repeat in the cage at {}.", first_cells[0]));
        }
    }
    let get_border = |first: Cell, second: Cell| {
        let (first, second) = (first.index(size), second.index(size));
        let shares_cage =
            cage_indices[first].is_some() && cage_indices[first] == cage_indices[second];
        match (shares_cage, regions[first] == regions[second]) {
            (true, true) => Border::None,
            (true, false) => Border::Dashed,
            (false, true) => Border::Light,
            (false, false) => Border::Heavy,
        }
    };
    let label_widths = labels.iter().flatten().map(|(text, _)| text.len());
    let width = label_widths.fold(if size > 9 { 4 } else { 3 }, usize::max);
    let write_square = |cell, out: &mut String| picture.write_cell(cell, width, out);
    draw_table(picture, width, &labels, get_border, write_square, f)?;
    notes.extend((letter_count > 0).then(|| LETTER_LEGEND.into()));
    chain(&notes, legends.iter().unique()).try_for_each(|note| writeln!(f, "{note}"))
}
