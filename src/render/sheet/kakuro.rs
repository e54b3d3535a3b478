//! A Kakuro: shaded squares, divided diagonally where they hold a sum.
//!
//! Invariant: adjacent shaded squares in a row are one rectangle, which keeps large files small.

use super::drawing::{Align, BLACK, CELL_SIZE, Drawing, TextStyle, get_cell_point, get_corner};
use crate::puzzle::{Cell, ClueSquares, Puzzle};

/// The centers of the down sum and the across sum in their square.
const SUM_CENTERS: [[f32; 2]; 2] = [[0.31, 0.745], [0.69, 0.265]];

/// Draws everything except the digits.
pub fn draw_board(puzzle: &Puzzle, drawing: &mut Drawing) {
    let (shape, squares) = (puzzle.board().shape(), ClueSquares::new(puzzle));
    let (mut shaded, mut dividers, mut labels) = (Vec::<[_; 2]>::new(), Vec::new(), Vec::new());
    for (row, col) in itertools::iproduct!(0..shape.0, 0..shape.1) {
        let cell = Cell::new(row, col);
        if puzzle.is_fillable(cell) {
            continue;
        }
        let corners = [get_corner(row, col), get_corner(row + 1, col + 1)];
        match shaded.last_mut() {
            Some([_, end]) if *end == get_corner(row + 1, col) => *end = corners[1],
            _ => shaded.push(corners),
        }
        let sums = squares.get_clues(cell).map(|index| puzzle.clues()[index?].sum);
        dividers.extend((sums != [None; 2]).then_some(corners));
        let centers = SUM_CENTERS.map(|center| get_cell_point(cell, center));
        labels
            .extend(sums.into_iter().zip(centers).filter_map(|(sum, center)| Some((sum?, center))));
    }
    drawing.add_rectangles(shaded, [0xcf; 3]);
    drawing.add_lines(dividers, 1.2, BLACK);
    drawing.add_grid_lines(shape, 1.5, BLACK);
    drawing.add_frame(shape);
    for (sum, center) in labels {
        let text = sum.to_string();
        let size = 0.68 * CELL_SIZE / text.len().max(2) as f32;
        drawing.add_number(center, TextStyle::new_bold(size, Align::Center), text);
    }
}
