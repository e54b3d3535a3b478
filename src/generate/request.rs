//! The parameters of a series of puzzles, their validation, and the labels of the puzzles.
//!
//! Invariant: a [`Request`] is within the limits, and its parameters are consistent.

use std::ops::RangeInclusive;

use super::Symmetry;
use crate::explain::Grade;
use crate::puzzle::{Board, Cell, Clue, Givens, Kakuro, Killer, Labels, Puzzle, ValidationError};

/// The supported sizes of a generated Killer.
pub const KILLER_SIZES: [usize; 6] = [4, 6, 8, 9, 12, 16];
/// The supported heights and widths of a generated Kakuro, counting the clue row and column.
pub const KAKURO_SIDES: RangeInclusive<usize> = 5..=100;
/// The upper bound of [`Style::largest`].
const MAX_CLUE_SIZE: usize = 9;

/// Restrictions on the cages or black squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// By default none for a Killer, and a half-turn for a Kakuro.
    pub symmetry: Option<Symmetry>,
    /// The maximum number of cells: by default 6 for a cage (fewer below 8x8) and 9 for a run.
    pub largest: Option<usize>,
}

/// The kind and shape of the puzzles.
#[derive(Clone, Debug)]
pub enum Design {
    /// A Killer with new cages.
    Killer {
        /// One of [`KILLER_SIZES`].
        size: usize,
        /// Restrictions on the cages.
        style: Style,
    },
    /// A Kakuro with new black squares.
    Kakuro {
        /// The height, in [`KAKURO_SIDES`].
        rows: usize,
        /// The width, in [`KAKURO_SIDES`].
        cols: usize,
        /// Restrictions on the black squares.
        style: Style,
    },
    /// This puzzle's board and cages or runs, each with a new sum. Its givens are ignored.
    Layout(Box<Puzzle>),
}

/// Why a [`Design`] is rejected without a search.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// This size is not in [`KILLER_SIZES`].
    #[error("a new Killer has a size of 4, 6, 8, 9, 12 or 16, not {0}")]
    KillerSize(usize),
    /// [`Style::largest`] is out of range for a Killer of this size.
    #[error("the largest cage of a {0}x{0} Killer must be from 2 to {max} cells", max = .0.min(&9))]
    CageSize(usize),
    /// These rows and columns are not both in [`KAKURO_SIDES`].
    #[error(
        "a new Kakuro has 5 to 100 rows and columns, clue row and column included, not {0}x{1}"
    )]
    KakuroSize(usize, usize),
    /// [`Style::largest`] is out of range for a Kakuro.
    #[error("the longest run must be from 3 to 9 cells; runs of 2 alone cannot be connected")]
    RunLength,
    /// This symmetry was requested for a board that is not square.
    #[error("{0} symmetry needs a square board")]
    NonSquareBoard(Symmetry),
    /// The board of the layout is too large.
    #[error("a layout may be a Killer up to 16x16, or a Kakuro up to 100x100")]
    LayoutSize,
    /// The layout is a Killer without cages.
    #[error("the layout has no cage to give a sum")]
    NoCages,
    /// The "cage" or "run" at this cell has more cells than there are distinct digits.
    #[error("the {0} at {1} has more cells than there are digits")]
    OversizedClue(&'static str, Cell),
    /// The layout is malformed.
    #[error(transparent)]
    InvalidLayout(#[from] ValidationError),
}

/// A design, a grade and a seed, which together determine an infinite series of puzzles.
#[derive(Clone, Debug)]
pub struct Request {
    pub(super) design: Design,
    pub(super) board: Board,
    pub(super) grade: Option<Grade>,
    pub(super) seed: u64,
}

impl Request {
    /// Validates `design`. With no `grade` a puzzle is easy or medium, or any grade on a layout.
    pub fn new(mut design: Design, grade: Option<Grade>, seed: u64) -> Result<Self, RequestError> {
        let board = match design {
            Design::Killer { size, style } => {
                KILLER_SIZES.contains(&size).ok_or(RequestError::KillerSize(size))?;
                let is_in_range =
                    (2..=size.min(MAX_CLUE_SIZE)).contains(&style.largest.unwrap_or(2));
                is_in_range.ok_or(RequestError::CageSize(size))?;
                Board::Killer(Killer::standard(size))
            }
            Design::Kakuro { rows, cols, style } => {
                let is_in_range = KAKURO_SIDES.contains(&rows) && KAKURO_SIDES.contains(&cols);
                is_in_range.ok_or(RequestError::KakuroSize(rows, cols))?;
                let run_lengths = 3..=MAX_CLUE_SIZE;
                run_lengths.contains(&style.largest.unwrap_or(3)).ok_or(RequestError::RunLength)?;
                let symmetry = style.symmetry.unwrap_or(Symmetry::None);
                let needs_square = matches!(symmetry, Symmetry::QuarterTurn | Symmetry::Diagonal);
                (rows == cols || !needs_square).ok_or(RequestError::NonSquareBoard(symmetry))?;
                Board::Kakuro(Kakuro { rows, cols })
            }
            Design::Layout(ref mut layout) => {
                **layout = build_blank(layout)?;
                layout.board().clone()
            }
        };
        Ok(Self { design, board, grade, seed })
    }

    /// The labels of the puzzle at `number` in the series, from 1.
    pub(super) fn build_labels(&self, grade: Grade, number: u64) -> Labels {
        let ((rows, cols), seed) = (self.board.shape(), self.seed);
        let (name, kind) = match self.board {
            Board::Killer(_) => ("Killer", format!("killer-{rows}")),
            Board::Kakuro(_) => ("Kakuro", format!("kakuro-{rows}x{cols}")),
        };
        Labels {
            id: Some(format!("{kind}-{grade}-s{seed}-{number}")),
            title: Some(format!("{name} {rows}x{cols}, {grade}, seed {seed}, no. {number}")),
            author: match &self.design {
                Design::Layout(layout) => layout.labels.author.clone(),
                Design::Killer { .. } | Design::Kakuro { .. } => None,
            },
        }
    }
}

/// `layout` without sums and givens, and with every run listed.
fn build_blank(layout: &Puzzle) -> Result<Puzzle, RequestError> {
    let (board, (rows, cols)) = (layout.board(), layout.board().shape());
    let max_side = if board.as_killer().is_some() { 16 } else { *KAKURO_SIDES.end() };
    (rows.max(cols) <= max_side).ok_or(RequestError::LayoutSize)?;
    let listed = layout.clues().iter().map(|clue| Clue { sum: None, ..clue.clone() });
    let clues: Vec<Clue> = listed.chain(layout.list_unlisted_runs()).collect();
    (!clues.is_empty()).ok_or(RequestError::NoCages)?;
    for Clue { cells, repeats, .. } in &clues {
        let is_feasible = *repeats || cells.len() <= board.max_digit().into();
        is_feasible.ok_or(RequestError::OversizedClue(board.clue_noun(), cells[0]))?;
    }
    Ok(Puzzle::new(board.clone(), clues, Givens::new())?.with_labels(layout.labels.clone()))
}
