//! The board of a Kakuro: which cells are white, and where the listed runs are.
//!
//! Invariant: each listed run is a maximal sequence of white cells, none is listed twice, and the
//! first row and column are black, so every run has a square for its clue.

use itertools::{Itertools, iproduct};

use super::{Cell, Clue, Puzzle, ValidationError};

/// The board of a Kakuro. Its white cells are those of its runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kakuro {
    /// The height, counting the clue row.
    pub rows: usize,
    /// The width, counting the clue column.
    pub cols: usize,
}

impl Kakuro {
    /// The largest height or width.
    pub const MAX_SIDE: usize = 1000;
}

/// The direction of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    /// Left to right.
    Across,
    /// Top to bottom.
    Down,
}

const DIRECTIONS: [Direction; 2] = [Direction::Across, Direction::Down];
const WHITE: u8 = 1;

/// The flag on the first square of a listed run.
fn get_listed_flag(direction: Direction) -> u8 {
    2 << direction as u8
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Layout {
    cols: usize,
    /// Flags in reading order, and a sentinel row so that every run ends at a black square.
    squares: Vec<u8>,
    directions: Vec<Direction>,
    /// The total length of the listed runs; `2 * white_count` when every run is listed.
    listed_cell_count: usize,
    white_count: usize,
}

impl Layout {
    /// Lays out runs whose cells are known to be on the board and to differ.
    pub fn new(board: Kakuro, runs: &[Clue]) -> Result<Self, ValidationError> {
        let mut layout = Self {
            cols: board.cols,
            squares: vec![0; (board.rows + 1) * board.cols + 1],
            directions: Vec::with_capacity(runs.len()),
            ..Self::default()
        };
        for (index, run) in runs.iter().enumerate() {
            for &cell in &run.cells {
                if cell.row == 0 || cell.col == 0 {
                    let cause =
                        format!("{cell} cannot be white: row 1 and column 1 hold the clues");
                    return Err(ValidationError::at_cell(cell, cause).with_clue("run", index));
                }
                layout.squares[cell.index(board.cols)] = WHITE;
            }
            layout.listed_cell_count += run.cells.len();
        }
        layout.white_count = layout.squares.iter().map(|&square| usize::from(square)).sum();
        for (index, run) in runs.iter().enumerate() {
            let direction =
                layout.register_run(run).map_err(|error| error.with_clue("run", index))?;
            layout.directions.push(direction);
        }
        Ok(layout)
    }

    /// Marks `run` as listed. A single cell counts as across if possible.
    fn register_run(&mut self, run: &Clue) -> Result<Direction, ValidationError> {
        let (mut first, mut last) = (run.cells[0], run.cells[0]);
        for cell in &run.cells {
            first = Cell { row: first.row.min(cell.row), col: first.col.min(cell.col) };
            last = Cell { row: last.row.max(cell.row), col: last.col.max(cell.col) };
        }
        let (height, width) = (last.row - first.row + 1, last.col - first.col + 1);
        let start = first.index(self.cols);
        let mut cause = "its cells are not side by side in one row or one column";
        for (direction, length, breadth) in
            [(Direction::Across, width, height), (Direction::Down, height, width)]
        {
            if breadth != 1 || usize::from(length) != run.cells.len() {
                continue;
            }
            let stride = self.get_stride(direction);
            if self.squares[start - stride] | self.squares[start + stride * run.cells.len()] != 0 {
                cause = "it is only part of a stretch of white cells; a run is the whole stretch";
            } else if self.squares[start] & get_listed_flag(direction) != 0 {
                cause = "its stretch is listed twice; a run has one sum";
            } else {
                self.squares[start] |= get_listed_flag(direction);
                return Ok(direction);
            }
        }
        Err(ValidationError::at_cell(run.cells[0], format!("{cause} (from {})", run.cells[0])))
    }

    fn get_stride(&self, direction: Direction) -> usize {
        match direction {
            Direction::Across => 1,
            Direction::Down => self.cols,
        }
    }

    pub fn is_white(&self, cell: Cell) -> bool {
        self.squares[cell.index(self.cols)] != 0
    }

    pub fn list_white_cells(&self) -> Vec<Cell> {
        // Writing every square and keeping the white ones avoids a branch that cannot be predicted.
        let mut cells = vec![Cell::new(0, 0); self.white_count + 1];
        let mut count = 0;
        for (row, squares) in self.squares.chunks(self.cols).enumerate() {
            for (col, &square) in squares.iter().enumerate() {
                cells[count] = Cell { row: row as u16, col: col as u16 };
                count += usize::from(square & WHITE);
            }
        }
        cells.truncate(count);
        cells
    }

    pub fn direction(&self, run: usize) -> Option<Direction> {
        self.directions.get(run).copied()
    }

    /// The first cell and the direction of each run of two or more cells that no clue lists.
    pub fn find_unlisted_runs(&self) -> Vec<(Cell, Direction)> {
        if self.listed_cell_count == 2 * self.white_count {
            return Vec::new();
        }
        let white_indices = self.squares.iter().positions(|&square| square != 0);
        let starts = iproduct!(white_indices, DIRECTIONS).filter(|&(index, direction)| {
            let stride = self.get_stride(direction);
            self.squares[index - stride] == 0
                && self.squares[index + stride] != 0
                && self.squares[index] & get_listed_flag(direction) == 0
        });
        starts.map(|(index, direction)| (Cell::from_index(index, self.cols), direction)).collect()
    }

    /// The run from `start`, without a sum.
    pub fn get_run(&self, start: Cell, direction: Direction) -> Clue {
        let indices = (start.index(self.cols)..).step_by(self.get_stride(direction));
        let indices = indices.take_while(|&index| self.squares[index] != 0);
        Clue::new(None, indices.map(|index| Cell::from_index(index, self.cols)))
    }
}

/// Which clues each black square of a Kakuro shows.
pub(crate) struct ClueSquares {
    cols: usize,
    clues: Vec<[Option<u32>; 2]>,
}

impl ClueSquares {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (rows, cols) = puzzle.board().shape();
        let mut clues = vec![[None; 2]; rows * cols];
        for (index, clue) in puzzle.clues().iter().enumerate() {
            if let Some((first, direction)) = clue.cells.iter().min().zip(puzzle.direction(index)) {
                let stride = if direction == Direction::Across { 1 } else { cols };
                clues[first.index(cols) - stride][direction as usize] = Some(index as u32);
            }
        }
        Self { cols, clues }
    }

    /// The indices of the down clue and the across clue, in the order in which they are drawn.
    pub fn get_clues(&self, cell: Cell) -> [Option<usize>; 2] {
        let [across, down] = self.clues[cell.index(self.cols)];
        [down, across].map(|clue| clue.map(|index| index as usize))
    }
}
