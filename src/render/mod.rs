//! Draws a puzzle: [`Picture`] for a terminal, [`Sheet`] as SVG, PNG or PDF.
//!
//! Invariant: each renderer matches the `Shape` of a rule's decoration without a wildcard arm, so
//! a new shape does not compile until both draw it.

mod sheet;
mod terminal;

use itertools::Itertools;

use crate::puzzle::{Cell, Decoration, Grid, Puzzle, RuleId, get_cage_label};

pub use sheet::Sheet;
#[cfg(feature = "print")]
pub use sheet::print::{RenderError, render_book};
pub use terminal::Picture;

fn list_decorations(puzzle: &Puzzle) -> impl Iterator<Item = (RuleId, Decoration)> {
    let get_decoration = |id| puzzle.with_rule(id, |rule| rule.get_decoration());
    puzzle.rule_ids().filter_map(move |id| Some((id, get_decoration(id)?)))
}

/// The digit shown in `cell`, if any, and whether it is a given.
fn get_digit(puzzle: &Puzzle, grid: Option<&Grid>, cell: Cell) -> (Option<u8>, bool) {
    let given = puzzle.givens().get(&cell).copied();
    let entry = grid.map(|grid| grid[cell]).filter(|&digit| digit != 0);
    (given.or(entry), given.is_some())
}

/// The first cell of each connected component of `cells`, in reading order. Several components
/// also get the letter at index `letter_count`, which is then incremented.
fn label_components(cells: &[Cell], letter_count: &mut usize) -> (Vec<Cell>, String) {
    let mut unvisited = cells.iter().copied().sorted().rev().collect_vec();
    let (mut first_cells, mut stack) = (Vec::new(), Vec::new());
    while let Some(first_cell) = unvisited.pop() {
        first_cells.push(first_cell);
        stack.push(first_cell);
        while let Some(Cell { row, col }) = stack.pop() {
            let is_adjacent =
                |cell: &mut Cell| cell.row.abs_diff(row) + cell.col.abs_diff(col) == 1;
            stack.extend(unvisited.extract_if(.., is_adjacent));
        }
    }
    let letter = (first_cells.len() > 1).then(|| get_cage_label(*letter_count));
    *letter_count += usize::from(letter.is_some());
    (first_cells, letter.unwrap_or_default())
}
