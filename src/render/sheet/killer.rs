//! A Killer: heavy region borders, and the decoration of each rule.
//!
//! Invariant: overlapping outlines are inset by different depths, and no two labels overlap.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};

use super::drawing::{Align, BLACK, CELL_SIZE, DIGIT_HEIGHT, DIGIT_WIDTH, Drawing, Point};
use super::drawing::{Element, TextStyle, get_cell_point, get_corner};
use crate::puzzle::{Cell, Killer, Puzzle, Shape};
use crate::render::{label_components, list_decorations};

/// An outline lies `INSET + depth * INSET_STEP` of a cell inside its cells.
const INSET: f32 = 0.095;
const INSET_STEP: f32 = 0.05;
const MAX_DEPTH: usize = 5;
/// The offsets to the four neighbors of a cell, clockwise.
const DIRECTIONS: [Position; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// A column and a row, which may be outside the board.
type Position = [i32; 2];

/// Draws everything except the digits, and returns the legends.
pub fn draw_board(puzzle: &Puzzle, board: &Killer, drawing: &mut Drawing) -> Vec<&'static str> {
    let (size, mut letter_count, mut labels) = (board.size, 0, BTreeMap::<_, Vec<_>>::new());
    let (mut diagonals, mut segments) = (Vec::new(), Vec::new());
    let (mut legends, mut outline_legends) = (Vec::new(), Vec::new());
    // For each cell, a bit for each depth that has an outline.
    let mut depth_masks = vec![0u32; size * size];
    for (id, decoration) in list_decorations(puzzle) {
        let cells = puzzle.with_rule(id, |rule| rule.list_cells());
        match decoration.shape {
            Shape::Diagonal => {
                diagonals.extend(trace_diagonal(&cells));
                legends.extend(decoration.legend);
            }
            Shape::Outline { mut label } => {
                let used = cells.iter().fold(0, |mask, cell| mask | depth_masks[cell.index(size)]);
                let depth = (used.trailing_ones() as usize).min(MAX_DEPTH);
                cells.iter().for_each(|cell| depth_masks[cell.index(size)] |= 1 << depth);
                let area = cells.iter().map(|cell| [cell.col.into(), cell.row.into()]).collect();
                segments.extend(trace_outline(&area, INSET + INSET_STEP * depth as f32));
                let (first_cells, letter) = label_components(&cells, &mut letter_count);
                for cell in first_cells {
                    // Only the first component shows `label`.
                    let text = std::mem::take(&mut label) + &letter;
                    if !text.is_empty() {
                        labels.entry(cell).or_default().push((depth, text));
                    }
                }
                outline_legends.extend(decoration.legend);
            }
        }
    }
    drawing.add_lines(diagonals, 2.0, [0xc4; 3]);
    drawing.add_grid_lines((size, size), 1.0, [0x70; 3]);
    drawing.elements.push(Element::Lines { segments, width: 1.15, color: BLACK, is_dashed: true });
    draw_labels(labels, drawing);
    drawing.add_lines(trace_region_borders(board), 3.0, BLACK);
    drawing.add_frame((size, size));
    legends.extend((letter_count > 0).then_some("Pieces with the same letter form one cage."));
    chain(legends, outline_legends).unique().collect()
}

/// Draws each cell's labels on a white background, joined in order of depth.
fn draw_labels(labels: BTreeMap<Cell, Vec<(usize, String)>>, drawing: &mut Drawing) {
    let (mut backgrounds, mut texts) = (Vec::new(), Vec::new());
    for (cell, mut labels) in labels {
        labels.sort();
        let text = labels.iter().map(|(_, text)| text).join("/");
        let em_width = text.len() as f32 * DIGIT_WIDTH;
        let size = (0.25 * CELL_SIZE).min(0.8 * CELL_SIZE / em_width);
        let [x, y] = get_cell_point(cell, [0.07 + INSET_STEP * labels[0].0 as f32; 2]);
        let baseline = y + size * DIGIT_HEIGHT;
        backgrounds.push([[x - 1.5, y - 1.5], [x + size * em_width + 2.0, baseline + 3.0]]);
        texts.push(([x - 0.4, baseline], TextStyle::new_bold(size, Align::Left), text));
    }
    drawing.add_rectangles(backgrounds, [0xff; 3]);
    texts.into_iter().for_each(|(anchor, style, text)| drawing.add_text(anchor, style, text));
}

fn trace_region_borders(board: &Killer) -> Vec<[Point; 2]> {
    let (size, regions) = (board.size, board.build_region_map());
    let mut borders = Vec::new();
    for (row, col) in itertools::iproduct!(0..size, 0..size) {
        let index = row * size + col;
        if row > 0 && regions[index] != regions[index - size] {
            borders.push([get_corner(row, col), get_corner(row, col + 1)]);
        }
        if col > 0 && regions[index] != regions[index - 1] {
            borders.push([get_corner(row, col), get_corner(row + 1, col)]);
        }
    }
    borders
}

/// The segment through `cells`, from left to right. Its caps end inside the frame.
fn trace_diagonal(cells: &[Cell]) -> Option<[Point; 2]> {
    let (&left, &right) = cells.iter().minmax_by_key(|cell| cell.col).into_option()?;
    let [left_y, right_y] = if left.row < right.row { [0.03, 0.97] } else { [0.97, 0.03] };
    Some([get_cell_point(left, [0.03, left_y]), get_cell_point(right, [0.97, right_y])])
}

/// The straight sides of the outline that lies `inset` inside `area`.
fn trace_outline(area: &BTreeSet<Position>, inset: f32) -> impl Iterator<Item = [Point; 2]> {
    let translate = |[x, y]: Position, [dx, dy]: Position| [x + dx, y + dy];
    area.iter().cartesian_product(0..4).filter_map(move |(&first, side)| {
        let [normal, forward, backward] = [0, 1, 3].map(|turn| DIRECTIONS[(side + turn) % 4]);
        let has_neighbor = |cell, direction| area.contains(&translate(cell, direction));
        let is_on_side = |cell: &Position| area.contains(cell) && !has_neighbor(*cell, normal);
        if !is_on_side(&first) || is_on_side(&translate(first, backward)) {
            return None;
        }
        let get_next = |&cell: &Position| Some(translate(cell, forward)).filter(is_on_side);
        let last = std::iter::successors(Some(first), get_next).last()?;
        // A side is shortened at a convex corner, and extended at a concave one.
        let get_endpoint = |cell: Position, direction: Position| {
            let length = if has_neighbor(cell, direction) { 0.5 + inset } else { 0.5 - inset };
            [0, 1].map(|axis| {
                let offset = normal[axis] as f32 * (0.5 - inset) + direction[axis] as f32 * length;
                (cell[axis] as f32 + 0.5 + offset) * CELL_SIZE
            })
        };
        Some([get_endpoint(first, backward), get_endpoint(last, forward)])
    })
}
