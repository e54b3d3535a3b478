//! A Kakuro as a puzz.link link. An error describes the unsupported part of the puzzle.

use itertools::Itertools;

use crate::format::parsers::puzzlink::{SUMS, WHITE_RUNS};
use crate::puzzle::{Cell, ClueSquares, Kakuro, Puzzle};

pub fn write_puzzlink(puzzle: &Puzzle, Kakuro { rows, cols }: Kakuro) -> Result<String, String> {
    if let Some(cell) = puzzle.givens().keys().next() {
        return Err(format!("the given at {cell}"));
    }
    for clue in puzzle.clues() {
        if let Some(sum) = clue.sum.filter(|&sum| sum == 0 || sum as usize >= SUMS.len()) {
            return Err(format!("the sum {sum} of the run at {}", clue.cells[0]));
        }
    }
    let squares = ClueSquares::new(puzzle);
    let encode_sums = |cell| {
        let sums = squares.get_clues(cell).map(|clue| puzzle.clues()[clue?].sum);
        sums.map(|sum| sum.map_or('-', |sum| SUMS[sum as usize].into()))
    };
    let mut link = format!("https://puzz.link/p?kakuro/{}/{}/", cols - 1, rows - 1);
    let inner = (1..rows).cartesian_product(1..cols).map(|(row, col)| Cell::new(row, col));
    for (is_white, cells) in &inner.chunk_by(|&cell| puzzle.is_fillable(cell)) {
        if is_white {
            let runs = cells.chunks(WHITE_RUNS.len());
            link.extend(runs.into_iter().map(|cells| char::from(WHITE_RUNS[cells.count() - 1])));
            continue;
        }
        for cell in cells {
            match encode_sums(cell) {
                ['-', '-'] => link.push('.'),
                pair => link.extend(pair),
            }
        }
    }
    let top_row = (1..cols).filter(|&col| puzzle.is_fillable(Cell::new(1, col)));
    link.extend(top_row.map(|col| encode_sums(Cell::new(0, col))[0]));
    let left_column = (1..rows).filter(|&row| puzzle.is_fillable(Cell::new(row, 1)));
    link.extend(left_column.map(|row| encode_sums(Cell::new(row, 0))[1]));
    // A chat program would treat a trailing dot or dash as punctuation.
    Ok(if link.ends_with(['.', '-']) { link + "/" } else { link })
}
