//! Decodes a SAT solver's answer into a grid.
//!
//! Invariant: a grid comes only from a model that satisfies every clause in the file, and has
//! passed the verifier.

use std::io::{BufRead, BufReader, Read};

use cagesat_encodings::{Assignment, DimacsReader, Lit, ModelEnding, Reply, ReplyError};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::encode::{BLOCKED_COMMENT, Numbering, PUZZLE_COMMENT};
use crate::format::Format;
use crate::model::Model;
use crate::puzzle::{Grid, Puzzle};
use crate::query::Verdict;

/// A solver's answer, in terms of the puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    /// The puzzle, from the formula's comments.
    pub puzzle: Puzzle,
    /// The solver's grid, or `None` if it says unsatisfiable, which cannot be checked.
    pub solution: Option<Grid>,
    /// The solution that the formula forbids, if it is blocked.
    pub blocked: Option<Grid>,
}

impl Decoded {
    /// The puzzle's verdict. `Unique` and `None` depend on the solver's unverified claim.
    pub fn verdict(&self) -> Verdict {
        match (&self.solution, &self.blocked) {
            (Some(_), Some(_)) => Verdict::Multiple,
            (Some(_), None) => Verdict::Solved,
            (None, Some(_)) => Verdict::Unique,
            (None, None) => Verdict::None,
        }
    }
}

/// Why an answer could not be decoded, by the input that is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The formula is not a complete DIMACS export.
    #[error("{0}")]
    Formula(String),
    /// The answer is not a complete answer to that formula.
    #[error("{0}")]
    Answer(String),
}

fn build_formula_error(cause: impl ToString) -> DecodeError {
    DecodeError::Formula(cause.to_string())
}

fn build_answer_error(cause: impl ToString) -> DecodeError {
    DecodeError::Answer(cause.to_string())
}

/// Reads a solver's answer to a formula that [`super::export`] wrote, and checks it.
///
/// The answer is read first, so the formula may still be growing when this is called.
pub fn decode(formula: impl Read, answer: impl Read) -> Result<Decoded, DecodeError> {
    let reply = Reply::read(decode_text(answer));
    // If the two files are swapped, the formula's error is the clearer one.
    let reader = DimacsReader::new(decode_text(formula)).map_err(build_formula_error)?;
    let json = reader.comments.iter().find_map(|line| line.strip_prefix(PUZZLE_COMMENT));
    let json = json.ok_or_else(|| {
        build_formula_error(
            "there is no `c puzzle:` comment; only an exported formula can be decoded",
        )
    })?;
    let puzzle = Format::Json.read(json).map_err(|error| {
        build_formula_error(format!("the `c puzzle:` comment is damaged: {}", error.cause()))
    })?;
    let is_blocked = reader.comments.iter().any(|line| line == BLOCKED_COMMENT);
    let (lits, is_unterminated) = match reply.map_err(build_answer_error)? {
        Reply::Satisfiable { literals, ending } => {
            (Some(literals), ending == ModelEnding::Unterminated)
        }
        Reply::Unsatisfiable => (None, false),
    };
    let assignment = lits.as_ref().map(|lits| Assignment::new(lits, reader.variables));
    let assignment = assignment.transpose().map_err(build_answer_error)?;

    let (mut false_line, mut is_truncated, mut last) = (None, false, Vec::new());
    let read = reader.each_clause(|clause, line| {
        if let Some(values) = &assignment {
            is_truncated |= is_unterminated && !values.assigns_all(clause);
            false_line = false_line.or((!values.satisfies(clause)).then_some(line));
        }
        clause.clone_into(&mut last);
    });
    read.map_err(build_formula_error)?;
    if is_truncated {
        return Err(build_answer_error(ReplyError::CutShort));
    }
    if let Some(line) = false_line {
        return Err(build_answer_error(format!(
            "the model is wrong or belongs to another formula: the clause on line {line} is false"
        )));
    }

    let model = Model::new(&puzzle);
    let solution = lits.map(|lits| decode_grid(&puzzle, &model, lits)).transpose();
    let solution = solution
        .map_err(|cause| build_answer_error(format!("the model is no solution: {cause}")))?;
    let blocked = is_blocked.then(|| {
        let is_complete = last.len() == model.cells().len();
        let forbidden = decode_grid(&puzzle, &model, last.iter().map(|&lit| !lit).collect());
        forbidden.ok().filter(|_| is_complete).ok_or_else(|| {
            build_formula_error(
                "the comments say that the last clause blocks a solution, but it does not",
            )
        })
    });
    Ok(Decoded { solution, blocked: blocked.transpose()?, puzzle })
}

/// Some shells save a program's output as UTF-16, or with a byte-order mark.
fn decode_text(bytes: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes))
}

fn decode_grid(puzzle: &Puzzle, model: &Model, lits: Vec<Lit>) -> Result<Grid, String> {
    let digits = Numbering::new(model).read(lits);
    let digits =
        digits.map_err(|cell| format!("{} has no single digit", model.cells()[cell.index()]))?;
    let grid = model.build_grid(&digits);
    puzzle.verify(&grid).map_err(|rule| rule.to_string())?;
    Ok(grid)
}
