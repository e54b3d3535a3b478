//! The checks on a [`Reading`] that need a solver.
//!
//! Invariant: a puzzle with unknown rules in prose never gets a verdict about its uniqueness or its
//! lack of solutions, and "no solution" is never the answer to one of two plausible parses.

use itertools::Itertools;
use serde_json::Value;

use crate::format::{self, Ambiguity, AmbiguityKind, ReadError, ReadErrorKind, Reading};
use crate::{Answer, Grid, Options, Puzzle, Verdict};

impl Reading {
    /// Like [`Self::check`], and takes the puzzle.
    pub fn settle(self, options: &Options) -> Result<Puzzle, ReadError> {
        self.check(options)?;
        Ok(self.puzzle)
    }

    /// The puzzle, unless it has prose other than the standard sentences, or fails
    /// [`Self::check_ambiguity`].
    pub fn check(&self, options: &Options) -> Result<&Puzzle, ReadError> {
        self.check_prose()?;
        self.check_ambiguity(options)?;
        Ok(&self.puzzle)
    }

    /// Rejects a puzzle that has no solution if its text has another plausible parse: as several
    /// puzzles, with a mistyped cell, or with the column first. Only such a puzzle is solved,
    /// within the limits of `options`.
    pub fn check_ambiguity(&self, options: &Options) -> Result<(), ReadError> {
        match &self.ambiguity {
            Some(ambiguity) if !ambiguity.is_solvable(&self.puzzle, options)? => {
                ambiguity.check_unsolvable(options)
            }
            _ => Ok(()),
        }
    }

    /// Solves the puzzle like [`solve`](crate::solve), and is the only way to a grid if it
    /// [has unknown rules](Self::has_unknown_rules).
    ///
    /// The cages and givens must then have one solution, which equals the one embedded in the link.
    /// The verdict is [`Verdict::Solved`], because the unknown rules may allow others.
    pub fn solve(&self, options: &Options) -> Result<Answer, ReadError> {
        let solve = || crate::solve(&self.puzzle, options).map_err(ReadError::new);
        let Some(prose) = self.get_unknown_rules() else {
            let answer = solve()?;
            if let (Some(ambiguity), Verdict::None) = (&self.ambiguity, answer.verdict) {
                ambiguity.check_unsolvable(options)?;
            }
            return Ok(answer);
        };
        let solution = prose.solution.as_ref().ok_or_else(|| prose.build_error(""))?;
        let answer = solve()?;
        let detail = match answer.verdict {
            Verdict::Unique if is_same_grid(solution, &answer.solutions[0]) => {
                return Ok(Answer { verdict: Verdict::Solved, ..answer });
            }
            Verdict::Unique => ", and without it the solution is not the one in the link",
            Verdict::Multiple => ", and without it the puzzle has several solutions",
            Verdict::None => ", and without it the puzzle has no solution",
            Verdict::Solved | Verdict::Unknown => {
                let cause = "the timeout expired before the link's solution was verified";
                return Err(prose.build_error("").with_cause(ReadErrorKind::Timeout, cause));
            }
        };
        Err(prose.build_error(detail))
    }
}

impl Ambiguity {
    /// Whether `puzzle` has a solution, by the default solver within the limits of `options`.
    fn is_solvable(&self, puzzle: &Puzzle, options: &Options) -> Result<bool, ReadError> {
        let Options { timeout, threads, cancel, .. } = options.clone();
        let options = Options { timeout, threads, cancel, ..Options::default() };
        match crate::solve_first(puzzle, &options) {
            Ok(answer) if answer.timed_out => {
                let cause = "the timeout expired before the text's ambiguity was resolved";
                Err(self.error.clone().with_cause(ReadErrorKind::Timeout, cause))
            }
            Ok(answer) => Ok(answer.verdict != Verdict::None),
            Err(error) => Err(self.error.clone().with_cause(ReadErrorKind::Invalid, error)),
        }
    }

    /// Rejects a puzzle that is known to have no solution, if the other parse is plausible.
    fn check_unsolvable(&self, options: &Options) -> Result<(), ReadError> {
        let is_misread = match &self.kind {
            AmbiguityKind::Transposition(transposed) => self.is_solvable(transposed, options)?,
            AmbiguityKind::Concatenation | AmbiguityKind::Coverage => true,
        };
        if is_misread { Err(self.error.clone()) } else { Ok(()) }
    }
}

/// Whether a link's `solution`, a list or a string of digits, states every digit of `grid`.
fn is_same_grid(solution: &Value, grid: &Grid) -> bool {
    let text = solution.to_string();
    let symbols = text.chars().filter(|&c| !c.is_whitespace() && !",\"[]".contains(c));
    symbols.eq(grid.rows().flatten().join("").chars())
}

/// Reads one puzzle in any format, and rejects unknown prose and ambiguous text.
///
/// Unlike [`format::read`], it solves a puzzle whose text is ambiguous, with no timeout.
/// [`Reading::settle`] takes one.
pub fn read(text: &str) -> Result<Puzzle, ReadError> {
    format::read_with_prose(text, None)?.settle(&Options::default())
}
