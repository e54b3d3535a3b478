//! Parses and writes puzzles as text.
//!
//! Invariant: a parser accounts for every line. A line is consumed by the format's grammar, is a
//! comment, or is a title that cannot be puzzle data or a rule; anything else is an error at that
//! line. A writer preserves every rule of the puzzle or returns an error.

// A layer uses only the earlier ones: `error` and `source`; `prose`, `reading` and `grammar`;
// `parsers`; `unrecognized` and `detect`; `dispatch`; `stream` and `write`; the public functions.
#[macro_use]
mod error;
mod detect;
mod dispatch;
mod grammar;
mod parsers;
mod prose;
mod reading;
mod source;
mod stream;
mod unrecognized;
mod write;

pub use error::{Position, ReadError, ReadErrorKind};
pub use parsers::json::{json_schema, to_json};
pub use reading::Reading;
pub(crate) use reading::{Ambiguity, AmbiguityKind};
pub(crate) use source::normalize_newlines;
pub use stream::{Entries, Entry};
pub use write::{Target, WriteError, to_text, write, write_with_prose};

use crate::puzzle::Puzzle;

/// The maximum length of one puzzle's text, in bytes.
pub const MAX_TEXT_LENGTH: usize = 128 << 20;
/// The limit for a Killer's string or link, compressed or not, excluding whitespace.
const MAX_KILLER_LENGTH: usize = 2 << 20;
/// The same for a Kakuro. The largest takes about half of this as pzprv3.
const MAX_KAKURO_LENGTH: usize = 16 << 20;

define_choices! {
    /// An input format.
    #[non_exhaustive]
    pub enum Format {
        /// The native JSON format for both puzzles, or a JSON list of cages.
        Json,
        /// A SudokuPad link, or its JSON.
        Sudokupad,
        /// An f-puzzles link, or its JSON.
        Fpuzzles,
        /// A 3x3::k: or SumoCueV1 string.
        Sumocue,
        /// An Interactive Sudoku Solver string or link.
        Iss,
        /// A game ID of Simon Tatham's Solo.
        Solo,
        /// A SudokuWiki link.
        Sudokuwiki,
        /// A pzprv3 file.
        Pzprv3,
        /// A puzz.link link.
        Puzzlink,
        /// 81 characters, each a sum or an arrow.
        Arrow,
        /// A janko grid, for both puzzles.
        Janko,
        /// A Kakuro grid with clues such as 17\24.
        Backslash,
        /// A Killer with one cage per line, such as 7: r1c1 r1c2.
        Cages,
        /// A Killer's cages as a map of letters, with sums such as a=7.
        Letters,
        /// Detects backslash, cages or letters; also called csv.
        #[serde(alias = "csv")]
        #[strum(to_string = "text", serialize = "csv")]
        Text,
    }
}

impl Format {
    /// Whether a puzzle in this format always takes several lines.
    pub fn is_multiline(self) -> bool {
        matches!(self, Self::Janko | Self::Backslash | Self::Cages | Self::Letters | Self::Text)
    }

    /// Detects the format of `text`. Returns `None` if there is no evidence of one.
    pub fn detect(text: &str) -> Option<Self> {
        let text = normalize_newlines(text);
        let signature = detect::find_first_signature(&text);
        detect::detect_format(&detect::build_source(&text, signature).ok()?, signature)
    }

    /// Reads one puzzle in this format, like [`read`].
    pub fn read(self, text: &str) -> Result<Puzzle, ReadError> {
        read_with_prose(text, Some(self))?.into_puzzle()
    }

    /// The maximum length of a puzzle in bytes, excluding whitespace.
    fn get_max_length(self) -> usize {
        match self {
            Self::Puzzlink | Self::Pzprv3 => MAX_KAKURO_LENGTH,
            _ if self == Self::Json || self.is_multiline() => MAX_TEXT_LENGTH,
            _ => MAX_KILLER_LENGTH,
        }
    }
}

/// Reads one puzzle in any format, without solving anything. [`Entries`] reads a batch.
///
/// Rules in prose are rejected unless they are the standard sentences.
///
/// ```
/// let puzzle = cagesat::format::read("\\ 4\\ 6\\ \n \\3 _ _ \n \\7 _ _")?;
/// assert_eq!(puzzle.clues().len(), 4);
/// # Ok::<(), cagesat::format::ReadError>(())
/// ```
pub fn read(text: &str) -> Result<Puzzle, ReadError> {
    read_with_prose(text, None)?.into_puzzle()
}

/// Reads one puzzle with any rules that it has in prose. With no `format`, it is detected.
pub fn read_with_prose(text: &str, format: Option<Format>) -> Result<Reading, ReadError> {
    if text.len() > MAX_TEXT_LENGTH {
        return Err(ReadError::too_long(MAX_TEXT_LENGTH));
    }
    stream::read_single_entry(text, format)
}
