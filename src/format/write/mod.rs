//! Writers for the exchange formats.
//!
//! Invariant: the text has exactly the puzzle's solutions, or the writer returns an error. Only
//! labels are omitted, where a format has no field for them.

mod kakuro;
mod killer;
mod text;

use super::reading::Prose;
use super::{Reading, parsers::json::to_json};
use crate::puzzle::{Board, Cell, Puzzle};

define_choices! {
    /// An output format.
    #[non_exhaustive]
    pub enum Target {
        /// The native JSON format, one puzzle per line.
        Json,
        /// A letter map for a Killer, a backslash grid for a Kakuro.
        Text,
        /// A 3x3::k: string for a 9x9 Killer, or SumoCueV1 for a jigsaw.
        Sumocue,
        /// An Interactive Sudoku Solver string for a Killer.
        Iss,
        /// A link that opens a Killer in f-puzzles.
        Fpuzzles,
        /// A link that opens a Killer in SudokuPad.
        Sudokupad,
        /// A link that opens a Kakuro in puzz.link.
        Puzzlink,
        /// The text format, with a field for each cell.
        Csv,
    }
}

impl Target {
    /// The separator between the texts of two puzzles in one file.
    pub fn separator(self) -> &'static str {
        if matches!(self, Self::Text | Self::Csv) { "%%\n" } else { "" }
    }
}

/// The reason that a format cannot represent a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The target has no syntax for the puzzle's kind, size, or described cage, sum or given.
    #[error("the {0} format cannot hold {1}")]
    Unsupported(Target, String),
    /// The target cannot preserve the quoted rules in prose.
    #[error("the {0} format cannot hold the rules in prose: {1}")]
    Prose(Target, String),
    /// Two cages of a letter map overlap at this cell.
    #[error("a letter map cannot put {0} in two cages")]
    Overlap(Cell),
    /// A letter map would have no cage and no given.
    #[error("a letter map needs at least one cage or given")]
    Empty,
    /// A backslash grid would have a sum of 0, which it uses for no sum.
    #[error("a backslash grid cannot hold a sum of 0")]
    ZeroSum,
}

/// The puzzle in the `target` format, with a trailing line break.
///
/// ```
/// use cagesat::format::{self, Target};
///
/// let puzzle = format::read("\\ 4\\ 6\\ \n \\3 _ _ \n \\7 _ _")?;
/// assert_eq!(format::write(&puzzle, Target::Puzzlink)?, "https://puzz.link/p?kakuro/2/2/n4637\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(puzzle: &Puzzle, target: Target) -> Result<String, WriteError> {
    write_puzzle(puzzle, None, target)
}

/// Like [`write`](fn@write), and preserves the rules in prose and a link's embedded solution.
///
/// Only f-puzzles and SudokuPad links have fields for them. Other formats omit the standard
/// sentences, which are redundant, and reject any other prose.
pub fn write_with_prose(reading: &Reading, target: Target) -> Result<String, WriteError> {
    write_puzzle(&reading.puzzle, reading.prose.as_deref(), target)
}

fn write_puzzle(
    puzzle: &Puzzle,
    prose: Option<&Prose>,
    target: Target,
) -> Result<String, WriteError> {
    let is_link = matches!(target, Target::Fpuzzles | Target::Sudokupad);
    if let Some(prose) = prose.filter(|prose| !prose.is_standard && (prose.has_colors || !is_link))
    {
        return Err(WriteError::Prose(target, prose.quote()));
    }
    let line = match (target, puzzle.board()) {
        (Target::Text, _) => return to_text(puzzle),
        (Target::Csv, _) => return to_text(puzzle).map(|text| text::convert_to_csv(&text)),
        (Target::Json, _) => Ok(to_json(puzzle)),
        (Target::Puzzlink, Board::Kakuro(board)) => kakuro::write_puzzlink(puzzle, *board),
        (Target::Puzzlink, Board::Killer(_)) => Err("a Killer".into()),
        (_, Board::Kakuro(_)) => Err("a Kakuro".into()),
        (Target::Sumocue, Board::Killer(board)) => killer::write_sumocue(puzzle, board),
        (Target::Iss, Board::Killer(board)) => killer::write_iss(puzzle, board),
        (Target::Fpuzzles, Board::Killer(board)) => killer::write_payload(puzzle, board, prose)
            .map(|payload| format!("https://www.f-puzzles.com/?load={payload}")),
        (Target::Sudokupad, Board::Killer(board)) => killer::write_payload(puzzle, board, prose)
            .map(|payload| format!("https://sudokupad.app/fpuzzles{payload}")),
    };
    line.map(|line| line + "\n").map_err(|part| WriteError::Unsupported(target, part))
}

/// The puzzle as plain text: a letter map for a Killer, a backslash grid for a Kakuro.
pub fn to_text(puzzle: &Puzzle) -> Result<String, WriteError> {
    let body = match puzzle.board() {
        Board::Killer(killer) => text::write_letter_map(puzzle, killer),
        Board::Kakuro(_) => text::write_backslash_grid(puzzle),
    };
    Ok(text::write_labels(&puzzle.labels) + &body?)
}
