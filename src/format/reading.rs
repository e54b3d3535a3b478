//! The result of parsing: a puzzle, its rules in prose, and any unresolved ambiguity.
//!
//! Invariant: prose stays with its puzzle until the caller discards it.

use itertools::Itertools;

use super::error::{ParseResult, ReadError, ReadErrorKind, truncate};
use super::prose;
use crate::puzzle::Puzzle;
use crate::text::escape_controls;

const MAX_QUOTE_LENGTH: usize = 600;

/// A puzzle with any rules that its text has in prose, and any ambiguity that only a solver can
/// resolve. [`Reading::settle`] gives the puzzle if neither matters.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(crate) puzzle: Puzzle,
    pub(crate) prose: Option<Box<Prose>>,
    pub(crate) ambiguity: Option<Box<Ambiguity>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Prose {
    pub text: String,
    /// Whether every sentence is a standard one for a rule that the puzzle has.
    pub is_standard: bool,
    /// Whether `text` has a placeholder for cell colors, which no writer preserves.
    pub has_colors: bool,
    /// The solution embedded in the link, in reading order.
    pub solution: Option<serde_json::Value>,
    /// Where the prose starts. The cause is a hint for the user, or empty.
    origin: ReadError,
}

/// An alternative parse of the text, which matters only if the puzzle has no solution.
#[derive(Clone, Debug)]
pub(crate) struct Ambiguity {
    pub kind: AmbiguityKind,
    pub error: ReadError,
}

#[derive(Clone, Debug)]
pub(crate) enum AmbiguityKind {
    /// The lines may be several puzzles.
    Concatenation,
    /// The cages cover the grid except for a few cells.
    Coverage,
    /// The column may come first, which gives this puzzle.
    Transposition(Box<Puzzle>),
}

impl From<Puzzle> for Reading {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle, prose: None, ambiguity: None }
    }
}

impl Prose {
    /// The text on one line, in quotes.
    pub fn quote(&self) -> String {
        let text = self.text.split_whitespace().join(" ");
        format!("\"{}\"", escape_controls(&truncate(&text, MAX_QUOTE_LENGTH)))
    }

    /// The error for prose that is not standard. `detail` continues its first clause.
    pub fn build_error(&self, detail: &str) -> ReadError {
        let mut cause =
            format!("this text may state a rule that cannot be read{detail}: {}", self.quote());
        if !self.origin.cause().is_empty() {
            cause += &format!(" ({})", self.origin.cause());
        }
        self.origin.clone().with_cause(ReadErrorKind::Prose, cause)
    }
}

impl Reading {
    /// The cages and givens, which may not be all the rules.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The rules in prose, if there are any.
    pub fn prose(&self) -> Option<&str> {
        self.prose.as_ref().map(|prose| prose.text.as_str())
    }

    /// Whether there is prose other than standard sentences for the rules that the puzzle has.
    pub fn has_unknown_rules(&self) -> bool {
        self.get_unknown_rules().is_some()
    }

    pub(crate) fn get_unknown_rules(&self) -> Option<&Prose> {
        self.prose.as_deref().filter(|prose| !prose.is_standard)
    }

    /// The cages and givens alone, regardless of the prose.
    pub fn ignoring_prose(self) -> Puzzle {
        self.puzzle
    }

    /// Removes the prose, and leaves any ambiguity for [`Self::settle`].
    pub fn discard_prose(&mut self) {
        self.prose = None;
    }

    /// Appends `text`, which starts at `origin`, to the prose.
    pub(super) fn add_prose(&mut self, text: &str, origin: ReadError) -> &mut Prose {
        let is_standard = prose::is_standard(text, &self.puzzle);
        let prose = self.prose.get_or_insert_with(|| {
            let (text, origin) = (String::new(), origin.clone());
            Box::new(Prose { text, is_standard: true, has_colors: false, solution: None, origin })
        });
        if prose.is_standard && !is_standard {
            (prose.is_standard, prose.origin) = (false, origin);
        }
        prose.text += if prose.text.is_empty() { "" } else { "\n" };
        prose.text += text;
        prose
    }

    pub(super) fn with_ambiguity(self, kind: AmbiguityKind, error: ReadError) -> Self {
        Self { ambiguity: Some(Box::new(Ambiguity { kind, error })), ..self }
    }

    /// Rejects prose that is not standard.
    pub(crate) fn check_prose(&self) -> Result<(), ReadError> {
        self.get_unknown_rules().map_or(Ok(()), |prose| Err(prose.build_error("")))
    }

    /// The puzzle, if it can be accepted without a solver.
    pub(super) fn into_puzzle(self) -> Result<Puzzle, ReadError> {
        self.check_prose()?;
        match self.ambiguity.map(|ambiguity| *ambiguity) {
            Some(Ambiguity { kind: AmbiguityKind::Concatenation, error }) => Err(error),
            _ => Ok(self.puzzle),
        }
    }
}

/// Applies `update` to the error in `result`, or to the errors that its reading may report later.
/// Those also get the puzzle's id.
pub fn update_errors(
    mut result: ParseResult<Reading>,
    update: impl Fn(&mut ReadError),
) -> ParseResult<Reading> {
    match &mut result {
        Ok(Reading { puzzle, prose, ambiguity }) => {
            let origins = prose.iter_mut().map(|prose| &mut prose.origin);
            for error in origins.chain(ambiguity.iter_mut().map(|ambiguity| &mut ambiguity.error)) {
                update(error);
                *error = error.clone().with_id(puzzle.labels.id.clone());
            }
        }
        Err(error) => update(error),
    }
    result
}
