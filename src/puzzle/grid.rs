//! A complete or partial assignment of digits to a board.

use std::ops::{Index, IndexMut};

use serde::{Serialize, Serializer};

use super::Cell;

/// A digit for each cell of a board, with 0 for a black or empty cell.
///
/// It serializes as a list of rows. Like a slice, it panics on an index that is out of bounds, where
/// [`Self::get`] returns `None`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    cols: usize,
    digits: Vec<u8>,
}

impl Grid {
    /// A grid of zeros.
    pub fn empty(rows: usize, cols: usize) -> Self {
        Self { cols, digits: vec![0; rows * cols] }
    }

    /// The grid with these rows, or `None` if there are none or they differ in length.
    pub fn from_rows(rows: &[Vec<u8>]) -> Option<Self> {
        let cols = rows.first()?.len();
        let is_rectangular = cols > 0 && rows.iter().all(|row| row.len() == cols);
        is_rectangular.then(|| Self { cols, digits: rows.concat() })
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.digits.len().checked_div(self.cols).unwrap_or(0), self.cols)
    }

    /// The digit of `cell`, if it is on the grid.
    pub fn get(&self, cell: Cell) -> Option<u8> {
        self.digits.get(self.get_offset(cell)).copied()
    }

    /// Out of bounds if `cell` is, rather than in the next row.
    #[inline]
    fn get_offset(&self, cell: Cell) -> usize {
        if usize::from(cell.col) < self.cols { cell.index(self.cols) } else { usize::MAX }
    }

    #[inline]
    pub(crate) fn add_digits(&self, cells: &[Cell]) -> u32 {
        cells.iter().map(|&cell| u32::from(self[cell])).sum()
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.digits.chunks(self.cols.max(1))
    }
}

impl Index<Cell> for Grid {
    type Output = u8;

    fn index(&self, cell: Cell) -> &u8 {
        &self.digits[self.get_offset(cell)]
    }
}

impl IndexMut<Cell> for Grid {
    fn index_mut(&mut self, cell: Cell) -> &mut u8 {
        let offset = self.get_offset(cell);
        &mut self.digits[offset]
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}
