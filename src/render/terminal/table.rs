//! Draws a table of squares with box-drawing characters.
//!
//! Invariant: every square, and the border above it, is exactly `square_width` characters wide.

use std::fmt::{self, Write};
use std::sync::LazyLock;

use anstyle::Style;

use super::{DIMMED, Picture};
use crate::Cell;

/// Indexed by the weights of the borders up, right, down and left, as a base-3 number.
static JUNCTIONS: LazyLock<Vec<char>> = LazyLock::new(|| {
    " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋"
        .chars()
        .collect()
});

// These are indexed by `Border`.
const WEIGHTS: [usize; 4] = [0, 1, 2, 2];
const HORIZONTAL: [char; 4] = [' ', '─', '━', '┅'];
const VERTICAL: [char; 4] = [' ', '│', '┃', '┇'];

/// The line between two squares.
#[derive(Clone, Copy)]
pub enum Border {
    None,
    Light,
    Heavy,
    Dashed,
}

/// Draws the table with row and column numbers. `labels` is empty, or has for each square in
/// reading order the text that overwrites the border above it.
pub fn draw_table(
    picture: &Picture<'_>,
    square_width: usize,
    labels: &[Option<(String, Style)>],
    get_border: impl Fn(Cell, Cell) -> Border,
    write_square: impl Fn(Cell, &mut String) -> fmt::Result,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let (rows, cols) = picture.puzzle.board().shape();
    // `row` and `col` may be one step outside the board.
    let get_top_border = |row: usize, col: usize| match (row, col) {
        _ if col >= cols => Border::None,
        _ if row == 0 || row == rows => Border::Heavy,
        _ => get_border(Cell::new(row - 1, col), Cell::new(row, col)),
    };
    let get_left_border = |row: usize, col: usize| match (row, col) {
        _ if row >= rows => Border::None,
        _ if col == 0 || col == cols => Border::Heavy,
        _ => get_border(Cell::new(row, col - 1), Cell::new(row, col)),
    };
    let (margin, mut out) = (rows.to_string().len(), String::new());
    (1..=cols).try_for_each(|number| write!(out, " {number:^square_width$}"))?;
    writeln!(f, "{:margin$} {}", "", picture.apply_style(DIMMED, out.trim_end()))?;
    for row in 0..=rows {
        out.clear();
        write!(out, "{:margin$} ", "")?;
        for col in 0..=cols {
            let (up, right) = (get_left_border(row.wrapping_sub(1), col), get_top_border(row, col));
            let (down, left) =
                (get_left_border(row, col), get_top_border(row, col.wrapping_sub(1)));
            let weights = [up, right, down, left].map(|border| WEIGHTS[border as usize]);
            out.push(JUNCTIONS[weights.iter().fold(0, |index, weight| 3 * index + weight)]);
            if col < cols {
                let mut length = square_width;
                if let Some(Some((text, style))) = labels.get(row * cols + col) {
                    write!(out, "{}", picture.apply_style(*style, text))?;
                    length -= text.len();
                }
                out.extend(std::iter::repeat_n(HORIZONTAL[right as usize], length));
            }
        }
        out.push('\n');
        if row < rows {
            write!(out, "{} ", picture.apply_style(DIMMED, format_args!("{:margin$}", row + 1)))?;
            for col in 0..cols {
                out.push(VERTICAL[get_left_border(row, col) as usize]);
                write_square(Cell::new(row, col), &mut out)?;
            }
            out.extend([VERTICAL[Border::Heavy as usize], '\n']);
        }
        f.write_str(&out)?;
    }
    Ok(())
}
