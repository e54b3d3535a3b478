//! The symmetries that cages or black squares may have.

use smallvec::SmallVec;

define_choices! {
    /// A rotation or reflection that maps the cages or black squares onto themselves.
    pub enum Symmetry {
        /// No symmetry
        None,
        /// A rotation by 180 degrees
        HalfTurn,
        /// A rotation by 90 degrees, on a square board
        QuarterTurn,
        /// A reflection that swaps left and right
        Mirror,
        /// A reflection that swaps rows and columns, on a square board
        Diagonal,
    }
}

/// A row and a column, from 0.
pub(super) type Position = (usize, usize);

impl Symmetry {
    /// The image of a position on a board of `rows` by `cols`.
    pub(super) fn apply(self, (row, col): Position, (rows, cols): (usize, usize)) -> Position {
        match self {
            Self::None => (row, col),
            Self::HalfTurn => (rows - 1 - row, cols - 1 - col),
            Self::QuarterTurn => (col, rows - 1 - row),
            Self::Mirror => (row, cols - 1 - col),
            Self::Diagonal => (col, row),
        }
    }

    /// `start` and its images, each once.
    pub(super) fn get_orbit(self, start: Position, shape: (usize, usize)) -> SmallVec<Position, 4> {
        let get_next =
            |&last: &Position| Some(self.apply(last, shape)).filter(|&next| next != start);
        std::iter::successors(Some(start), get_next).collect()
    }
}
