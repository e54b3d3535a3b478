//! How a Killer's cages cover its grid.

use std::fmt;

use itertools::Itertools;

use super::{Board, Cell, Puzzle};

/// With more defects than this, gaps and overlaps are the setter's design.
const MAX_TYPING_DEFECTS: usize = 3;

/// The cells that are in no cage, and those in more than one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
    pub uncovered: Vec<Cell>,
    pub repeated: Vec<Cell>,
}

impl Coverage {
    /// The coverage of a grid of side `size` by `cells`, which are all on it.
    pub fn new(size: usize, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut counts = vec![0u32; size * size];
        cells.into_iter().for_each(|cell| counts[cell.index(size)] += 1);
        let find_cells = |predicate: fn(u32) -> bool| {
            let indices = counts.iter().copied().positions(predicate);
            indices.map(|index| Cell::from_index(index, size)).collect()
        };
        Self { uncovered: find_cells(|count| count == 0), repeated: find_cells(|count| count > 1) }
    }

    pub fn count_defects(&self) -> usize {
        self.uncovered.len() + self.repeated.len()
    }

    /// Whether the cages tile the grid except for a few cells.
    pub fn is_near_tiling(&self) -> bool {
        (1..=MAX_TYPING_DEFECTS).contains(&self.count_defects())
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let repeated = self.repeated.iter().map(|cell| format!("{cell} is in two cages"));
        let uncovered = self.uncovered.iter().map(|cell| format!("{cell} is in no cage"));
        write!(f, "{}", repeated.chain(uncovered).format(", and "))
    }
}

impl Puzzle {
    /// Names the cells in no cage or in two, if a Killer's cages tile its grid except for a few.
    /// Such a cell is the likely typing error in a puzzle that has no solution.
    pub(crate) fn describe_coverage_defects(&self) -> Option<String> {
        let Board::Killer(killer) = &self.board else { return None };
        let cages =
            self.clues.iter().filter(|cage| cage.sum.is_some() || cage.cells.len() < killer.size);
        let mut coverage =
            Coverage::new(killer.size, cages.flat_map(|cage| cage.cells.iter().copied()));
        coverage.uncovered.retain(|cell| !self.givens.contains_key(cell));
        coverage.is_near_tiling().then(|| coverage.to_string())
    }
}
