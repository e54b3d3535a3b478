//! A set of cells as a fixed-size bit set, for boards that have houses.

use smallvec::SmallVec;

use crate::model::{CellId, iter_set_bits};

/// A set of the first `64 * WORDS` cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CellSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> CellSet<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn from_cells(cells: &[CellId]) -> Self {
        let mut set = Self::EMPTY;
        for cell in cells {
            set.0[cell.index() / 64] |= 1 << (cell.index() % 64);
        }
        set
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn list_cells(self) -> SmallVec<CellId, 8> {
        let mut cells = SmallVec::new();
        for (start, word) in (0..).step_by(64).zip(self.0) {
            iter_set_bits(word).for_each(|bit| cells.push(CellId(start + bit as u32)));
        }
        cells
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }
}

impl_set_operators!([const WORDS: usize] CellSet<WORDS>);
