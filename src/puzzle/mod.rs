//! Killer Sudoku and Kakuro as the setter states them.
//!
//! Invariant: a [`Puzzle`] is well formed, since [`Puzzle::new`] is the only constructor. It
//! may still have no solution: an impossible sum is an answer, not an error.

mod cell;
mod coverage;
mod grid;
mod kakuro;
mod killer;
mod rules;
mod validate;
mod verify;

use std::collections::BTreeMap;

use smallvec::SmallVec;

pub use cell::{Cell, ParseCellError};
pub(crate) use coverage::Coverage;
pub use grid::Grid;
pub(crate) use kakuro::ClueSquares;
pub use kakuro::{Direction, Kakuro};
pub(crate) use killer::get_cage_label;
pub use killer::{Boxes, Killer};
pub(crate) use rules::{ConstraintSink, Decoration, Shape, get_sum_bounds};
pub use rules::{House, Primitive, RuleId};
pub use validate::ValidationError;
pub use verify::{ShapeError, VerifyError};

/// The cells of a clue. Up to nine are stored without allocating.
pub type Cells = SmallVec<Cell, 9>;

/// The digits that the setter gives.
pub type Givens = BTreeMap<Cell, u8>;

/// A Killer cage or a Kakuro run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clue {
    /// What the digits add up to, if it is stated.
    pub sum: Option<u32>,
    /// The cells, in any order.
    pub cells: Cells,
    /// Whether a digit may occur twice. Only a cage may allow that.
    pub repeats: bool,
}

impl Clue {
    /// A cage or run whose digits differ.
    pub fn new(sum: Option<u32>, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { sum, cells: cells.into_iter().collect(), repeats: false }
    }

    /// The first cell in reading order, of a clue that is in a [`Puzzle`].
    pub(crate) fn get_first_cell(&self) -> Cell {
        *self.cells.iter().min().expect("a validated clue has cells")
    }
}

/// The kind of puzzle and its shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Board {
    /// A Killer Sudoku.
    Killer(Killer),
    /// A Kakuro.
    Kakuro(Kakuro),
}

impl Board {
    /// The board of a Killer, or `None` for a Kakuro.
    pub fn as_killer(&self) -> Option<&Killer> {
        match self {
            Self::Killer(killer) => Some(killer),
            Self::Kakuro(_) => None,
        }
    }

    /// The number of rows and of columns, counting a Kakuro's clue row and column.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Killer(killer) => (killer.size, killer.size),
            Self::Kakuro(kakuro) => (kakuro.rows, kakuro.cols),
        }
    }

    /// The largest digit that a cell may hold.
    pub fn max_digit(&self) -> u8 {
        match self {
            Self::Killer(killer) => killer.size as u8,
            Self::Kakuro(_) => 9,
        }
    }

    /// What this kind of puzzle calls a clue: "cage" or "run".
    pub(crate) fn clue_noun(&self) -> &'static str {
        match self {
            Self::Killer(_) => "cage",
            Self::Kakuro(_) => "run",
        }
    }
}

/// Text about a puzzle that does not affect its solutions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// A name for scripts, repeated in each answer.
    pub id: Option<String>,
    /// A name for people.
    pub title: Option<String>,
    /// The setter.
    pub author: Option<String>,
}

/// A well-formed Killer Sudoku or Kakuro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// Its id, title and author.
    pub labels: Labels,
    board: Board,
    clues: Vec<Clue>,
    givens: Givens,
    /// Empty for a Killer.
    layout: kakuro::Layout,
}

impl Puzzle {
    /// Validates the board, the clues and the givens.
    pub fn new(board: Board, clues: Vec<Clue>, givens: Givens) -> Result<Self, ValidationError> {
        let (labels, layout) = Default::default();
        let mut puzzle = Self { labels, board, clues, givens, layout };
        puzzle.validate()?;
        Ok(puzzle)
    }

    /// The same puzzle with these labels.
    #[must_use]
    pub fn with_labels(self, labels: Labels) -> Self {
        Self { labels, ..self }
    }

    /// The kind of puzzle and its shape.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The cages or runs, in the order in which they were listed.
    pub fn clues(&self) -> &[Clue] {
        &self.clues
    }

    /// The given digits.
    pub fn givens(&self) -> &Givens {
        &self.givens
    }

    /// Changes or removes the sum of the clue at `index`.
    pub fn set_sum(&mut self, index: usize, sum: Option<u32>) -> Result<(), ValidationError> {
        let count = self.clues.len();
        validate::require(index < count, || format!("clue index {index} is not below {count}"))?;
        self.replace_sum(index, sum);
        Ok(())
    }

    /// Like [`Self::set_sum`], for an `index` that is known to be in range.
    pub(crate) fn replace_sum(&mut self, index: usize, sum: Option<u32>) {
        self.clues[index].sum = sum;
    }

    /// The same puzzle with other givens.
    pub fn with_givens(self, givens: Givens) -> Result<Self, ValidationError> {
        let puzzle = Self { givens, ..self };
        puzzle.validate_givens()?;
        Ok(puzzle)
    }

    /// Whether the cell is on the board and takes a digit.
    pub fn is_fillable(&self, cell: Cell) -> bool {
        let (rows, cols) = self.board.shape();
        usize::from(cell.row) < rows
            && usize::from(cell.col) < cols
            && (matches!(self.board, Board::Killer(_)) || self.layout.is_white(cell))
    }

    /// The cells that take a digit, in reading order.
    pub fn cells(&self) -> Vec<Cell> {
        match &self.board {
            Board::Killer(killer) => killer.cells().collect(),
            Board::Kakuro(_) => self.layout.list_white_cells(),
        }
    }

    /// The direction of the Kakuro run at index `clue`; `None` for a cage.
    pub fn direction(&self, clue: usize) -> Option<Direction> {
        self.layout.direction(clue)
    }

    /// The cells of each row, column, box or region, and diagonal. A Kakuro has none.
    pub fn list_houses(&self) -> Vec<Vec<Cell>> {
        let houses = self.rule_ids().take_while(|id| matches!(id, RuleId::House(_)));
        houses.map(|id| self.with_rule(id, |rule| rule.list_cells())).collect()
    }

    /// The Kakuro runs of two or more cells that no clue lists. They have no sums.
    pub fn list_unlisted_runs(&self) -> Vec<Clue> {
        let starts = self.layout.find_unlisted_runs().into_iter();
        starts.map(|(start, direction)| self.layout.get_run(start, direction)).collect()
    }
}
