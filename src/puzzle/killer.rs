//! The board of a Killer Sudoku, and the cells of its houses.

use smallvec::SmallVec;

use super::{Cell, House};

/// The board of a Killer Sudoku.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Killer {
    /// The side, which is also the largest digit.
    pub size: usize,
    /// The houses other than rows, columns and diagonals.
    pub boxes: Boxes,
    /// Whether both long diagonals are houses.
    pub diagonals: bool,
}

/// How a Killer board is divided into boxes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Boxes {
    /// Rectangles that tile the board.
    Regular {
        /// The height of a box.
        rows: usize,
        /// The width of a box.
        cols: usize,
    },
    /// Disjoint regions, each with a cell for every digit. They need not cover the board.
    Regions(Vec<Vec<Cell>>),
}

impl Boxes {
    /// The squarest boxes that are no taller than wide: 2x3 for a side of 6.
    pub fn default_for(size: usize) -> Self {
        let max_rows = size.min(Killer::MAX_SIZE).isqrt();
        let rows = (1..=max_rows).rfind(|&rows| size.is_multiple_of(rows)).unwrap_or(1);
        Self::Regular { rows, cols: size / rows }
    }
}

impl Killer {
    /// The smallest side.
    pub const MIN_SIZE: usize = 4;
    /// The largest side.
    pub const MAX_SIZE: usize = 25;

    /// A board with the default boxes and no diagonals.
    pub fn standard(size: usize) -> Self {
        Self { size, boxes: Boxes::default_for(size), diagonals: false }
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        (0..size).flat_map(move |row| (0..size).map(move |col| Cell::new(row, col)))
    }

    /// Rows, then columns, then boxes or regions, then diagonals.
    ///
    /// Boxes one cell high or wide are left out, as they only repeat the rows or columns.
    pub fn houses(&self) -> impl Iterator<Item = House> + use<> {
        let size = self.size as u8;
        let (boxes, regions) = match &self.boxes {
            Boxes::Regular { rows: 1, .. } | Boxes::Regular { cols: 1, .. } => (0, 0),
            Boxes::Regular { .. } => (size, 0),
            Boxes::Regions(regions) => (0, regions.len() as u8),
        };
        let diagonals = self.diagonals.then_some([House::FallingDiagonal, House::RisingDiagonal]);
        (0..size)
            .map(House::Row)
            .chain((0..size).map(House::Column))
            .chain((0..boxes).map(House::Box))
            .chain((0..regions).map(House::Region))
            .chain(diagonals.into_iter().flatten())
    }

    /// The cells of one of [`Self::houses`].
    #[inline]
    pub(crate) fn list_house_cells(&self, house: House) -> SmallVec<Cell, { Self::MAX_SIZE }> {
        let mut cells = SmallVec::inline([Cell::new(0, 0); Self::MAX_SIZE]);
        cells.truncate(self.size);
        for (offset, cell) in (0..).zip(&mut cells[..]) {
            *cell = match (house, &self.boxes) {
                (House::Row(row), _) => Cell { row: row.into(), col: offset },
                (House::Column(col), _) => Cell { row: offset, col: col.into() },
                (House::FallingDiagonal, _) => Cell { row: offset, col: offset },
                (House::RisingDiagonal, _) => {
                    Cell { row: offset, col: self.size as u16 - 1 - offset }
                }
                (House::Box(index) | House::Region(index), Boxes::Regions(regions)) => {
                    regions[usize::from(index)][usize::from(offset)]
                }
                (House::Box(index) | House::Region(index), &Boxes::Regular { rows, cols }) => {
                    let (index, rows, cols) = (u16::from(index), rows as u16, cols as u16);
                    Cell {
                        row: index / rows * rows + offset / cols,
                        col: index % rows * cols + offset % cols,
                    }
                }
            };
        }
        cells
    }

    /// The index of each cell's box or region, in reading order.
    pub(crate) fn build_region_map(&self) -> Vec<Option<usize>> {
        let mut map = vec![None; self.size * self.size];
        for house in self.houses() {
            if let House::Box(index) | House::Region(index) = house {
                for cell in self.list_house_cells(house) {
                    map[cell.index(self.size)] = Some(index.into());
                }
            }
        }
        map
    }
}

/// The letter that identifies the cage at `index`: `a` to `z`, `A` to `Z`, then two letters.
pub(crate) fn get_cage_label(index: usize) -> String {
    let letter = |index: usize| char::from(b"aA"[index / 26] + (index % 26) as u8);
    match index / 52 {
        0 => letter(index).into(),
        prefix => get_cage_label(prefix - 1) + &get_cage_label(index % 52),
    }
}
