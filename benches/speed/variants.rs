//! Symmetric copies of a puzzle, which are equally hard but give a different search order.
//!
//! Invariant: a copy has as many solutions as its original.

use cagesat::puzzle::{Board, Boxes, Clue, Kakuro, Killer};
use cagesat::{Cell, Puzzle};

type Transform = fn(&Puzzle) -> Puzzle;

/// The identity and the two symmetries, each with the suffix of its set's name.
pub const TRANSFORMS: [(&str, Transform); 3] =
    [("", Puzzle::clone), ("-transposed", transpose), ("-mirrored", mirror)];

fn transpose(puzzle: &Puzzle) -> Puzzle {
    let flip = |cell: &Cell| Cell { row: cell.col, col: cell.row };
    let board = match puzzle.board() {
        &Board::Kakuro(Kakuro { rows, cols }) => Board::Kakuro(Kakuro { rows: cols, cols: rows }),
        Board::Killer(killer) => {
            let boxes = match &killer.boxes {
                &Boxes::Regular { rows, cols } => Boxes::Regular { rows: cols, cols: rows },
                Boxes::Regions(regions) => Boxes::Regions(
                    regions.iter().map(|cells| cells.iter().map(flip).collect()).collect(),
                ),
            };
            Board::Killer(Killer { boxes, ..*killer })
        }
    };
    let clues = puzzle.clues().iter();
    let clues = clues.map(|clue| Clue { cells: clue.cells.iter().map(flip).collect(), ..*clue });
    let givens = puzzle.givens().iter().map(|(cell, &digit)| (flip(cell), digit));
    Puzzle::new(board, clues.collect(), givens.collect()).unwrap()
}

/// Each digit k becomes n + 1 - k.
fn mirror(puzzle: &Puzzle) -> Puzzle {
    let pair_sum = puzzle.board().max_digit() + 1;
    let givens = puzzle.givens().iter().map(|(&cell, digit)| (cell, pair_sum - digit));
    let mut copy = puzzle.clone().with_givens(givens.collect()).unwrap();
    for (index, clue) in puzzle.clues().iter().enumerate() {
        let total = u32::from(pair_sum) * clue.cells.len() as u32;
        copy.set_sum(index, clue.sum.map(|sum| total.saturating_sub(sum))).unwrap();
    }
    copy
}
