//! A Kakuro: shaded squares with `down\across` sums.
//!
//! Invariant: every sum is shown, in its square or, past `MAX_TABLE_COLS`, in a list below.

use std::fmt::{self, Write};

use super::table::{Border, draw_table};
use super::{DIMMED, MARKED, Picture};
use crate::puzzle::{Cell, ClueSquares};
use crate::render::get_digit;

/// The maximum number of columns that are drawn with their sums, at six characters each.
const MAX_TABLE_COLS: usize = 32;
const SHADE: &str = "░";

pub fn draw_board(picture: &Picture, f: &mut fmt::Formatter) -> fmt::Result {
    let (puzzle, squares) = (picture.puzzle, ClueSquares::new(picture.puzzle));
    // A square without a clue gets empty text.
    let format_sums = |cell| {
        let format_sum = |index| picture.format_sum(index, "");
        squares.get_clues(cell).map(|index| index.map(format_sum).unwrap_or_default())
    };
    if puzzle.board().shape().1 > MAX_TABLE_COLS {
        return draw_compact_board(picture, |cell| format_sums(cell).map(|(text, _)| text), f);
    }
    let sum_widths = (0..puzzle.clues().len()).map(|index| picture.format_sum(index, "").0.len());
    let sum_width = sum_widths.fold(2, usize::max);
    let square_width = 2 * sum_width + 1;
    let format_shading = |count| picture.apply_style(DIMMED, SHADE.repeat(count));
    let write_square = |cell, out: &mut String| {
        if puzzle.is_fillable(cell) {
            return picture.write_cell(cell, square_width, out);
        }
        let sums = format_sums(cell);
        if sums.iter().all(|(text, _)| text.is_empty()) {
            return write!(out, "{}", format_shading(square_width));
        }
        let [left, right] = sums.each_ref().map(|(text, _)| format_shading(sum_width - text.len()));
        let [down, across] = sums.map(|(text, style)| picture.apply_style(style, text));
        write!(out, "{left}{down}\\{across}{right}")
    };
    draw_table(picture, square_width, &[], |_, _| Border::Light, write_square, f)
}

/// Uses two characters per square: a prefix for a given or a marked cell, and the digit.
fn draw_compact_board(
    picture: &Picture,
    format_sums: impl Fn(Cell) -> [String; 2],
    f: &mut fmt::Formatter,
) -> fmt::Result {
    let (puzzle, (rows, cols)) = (picture.puzzle, picture.puzzle.board().shape());
    let mut sum_list = String::new();
    for row in 0..rows {
        let (mut line, mut sums) = (String::new(), String::new());
        for cell in (0..cols).map(|col| Cell::new(row, col)) {
            let (digit, is_given) = get_digit(puzzle, picture.digits, cell);
            let digit = digit.map_or('·', |digit| char::from(b'0' + digit.min(9)));
            if !puzzle.is_fillable(cell) {
                line.extend([SHADE; 2]);
                let [down, across] = format_sums(cell);
                if !down.is_empty() || !across.is_empty() {
                    write!(sums, "  c{}={down}\\{across}", cell.col + 1)?;
                }
            } else if picture.marked_cells.contains(&cell) {
                write!(line, "{}", picture.apply_style(MARKED, format_args!("*{digit}")))?;
            } else {
                line.extend([if is_given { '=' } else { ' ' }, digit]);
            }
        }
        writeln!(f, "{line}")?;
        if !sums.is_empty() {
            writeln!(sum_list, "r{}:{sums}", row + 1)?;
        }
    }
    let legend = if puzzle.givens().is_empty() { "" } else { " A given is shown as =5." };
    writeln!(f, "The grid is over {MAX_TABLE_COLS} columns wide, so its sums are listed.{legend}")?;
    f.write_str(&sum_list)?;
    for &index in &picture.marked_clues {
        if let Some(direction) = puzzle.direction(index) {
            let sum = picture.apply_style(MARKED, picture.format_sum(index, "?").0);
            writeln!(f, "{sum} {direction}, at {}", puzzle.clues()[index].cells[0])?;
        }
    }
    Ok(())
}
