//! The DIMACS export.
//!
//! Invariant: the formula is measured and then streamed, so the header is exact, nothing is
//! written for a formula that is refused, and the clauses are never all in memory.

use std::io;

use cagesat_encodings::{DimacsWriter, Sink};

use super::{EncodeError, Encoding, Formula, FormulaSize, Numbering};
use crate::format;
use crate::model::Model;
use crate::puzzle::{Board, Puzzle};

/// The prefix of the comment that holds the puzzle as JSON.
pub(crate) const PUZZLE_COMMENT: &str = "puzzle: ";
/// The comment that marks a blocked formula.
pub(crate) const BLOCKED_COMMENT: &str = "blocked: the last clause forbids one solution";
/// Some readers of LP files accept only short lines.
const MAX_LABEL_CHARS: usize = 80;

/// Writes the formula of `model`, which is that of `puzzle`.
///
/// `blocked` is a solution to forbid, as a digit for each cell. A formula that exceeds a limit gives an
/// [`io::ErrorKind::InvalidInput`] that holds the [`EncodeError`].
pub(crate) fn write_dimacs(
    puzzle: &Puzzle,
    model: &Model,
    encoding: Encoding,
    blocked: Option<&[u8]>,
    out: &mut dyn io::Write,
) -> io::Result<FormulaSize> {
    let mut formula = Formula::new(model, encoding);
    let mut size = formula.measure()?;
    size.clauses += u64::from(blocked.is_some());
    let comments = list_comments(puzzle, model, encoding, size, blocked.is_some());
    let mut writer = DimacsWriter::new(out, comments, size.variables, size.clauses);
    formula.send(&mut writer)?;
    if let Some(solution) = blocked {
        writer.add_clause(&Numbering::new(model).build_blocking_clause(solution));
    }
    writer.finish()?;
    Ok(size)
}

impl From<EncodeError> for io::Error {
    fn from(error: EncodeError) -> Self {
        Self::new(io::ErrorKind::InvalidInput, error)
    }
}

fn list_comments(
    puzzle: &Puzzle,
    model: &Model,
    encoding: Encoding,
    size: FormulaSize,
    is_blocked: bool,
) -> Vec<String> {
    let (Encoding { sums, at_most_one, rules }, mut lines) =
        (encoding, list_common_comments(puzzle, model));
    lines.extend([
        // Format version 1 fixes this spelling.
        format!("encoding: --sums {sums} --at-most-one {at_most_one} --rules {rules}"),
        format!("implied sums: {}", size.implied_sums),
        format!("pseudo-Boolean fallbacks: {}", size.fallbacks),
    ]);
    lines.extend(is_blocked.then(|| BLOCKED_COMMENT.to_owned()));
    lines.push(format!("{PUZZLE_COMMENT}{}", format::to_json(puzzle)));
    lines
}

/// The first comments of every export.
pub(super) fn list_common_comments(puzzle: &Puzzle, model: &Model) -> Vec<String> {
    let kind = match puzzle.board() {
        Board::Killer(_) => "Killer Sudoku",
        Board::Kakuro(_) => "Kakuro",
    };
    let (rows, cols) = puzzle.board().shape();
    let mut lines = vec![format!("cagesat: {kind}, {rows}x{cols}")];
    let labels = &puzzle.labels;
    for (name, text) in [("id", &labels.id), ("title", &labels.title), ("author", &labels.author)] {
        lines.extend(text.as_ref().map(|text| format!("{name}: {text:.MAX_LABEL_CHARS$}")));
    }
    let (max_digit, cell_variables) = (model.max_digit(), Numbering::new(model).variable_count());
    lines.extend([
        format!("numbering: variable i*{max_digit} + k says that fillable cell i, from 0 in reading order, holds k"),
        format!("cell variables: {cell_variables}"),
    ]);
    lines
}
