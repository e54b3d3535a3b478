//! The generate command. A report's JSON is the puzzle, and its text is the puzzle in the format
//! `to`.

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::reflection::define_request;
use super::{Body, Error, ErrorReport, Report, RequestError, Result, Status, Wording};
use crate::explain::Grade;
use crate::format::{self, Entries, Entry, Target};
use crate::generate::{self, Design, GenerateError, GeneratedPuzzle, Style, Symmetry};
use crate::puzzle::Board;
use crate::{Options, Puzzle};

define_choices! {
    /// A kind of puzzle.
    pub enum PuzzleKind {
        /// Killer Sudoku.
        Killer,
        /// Kakuro.
        Kakuro,
    }
}

/// The size of a grid.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Size {
    /// The side of a square.
    Square(usize),
    /// `9` or `15x12`.
    Text(String),
}

define_request! {
    /// Generates unique puzzles of a chosen grade.
    pub struct GenerateRequest {
        /// The kind of puzzle; optional with `layout`.
        pub kind: Option<PuzzleKind>,
        /// 4, 6, 8, 9, 12 or 16 for a Killer; ROWSxCOLS for a Kakuro, including the clue row and
        /// column. Default: 9, or 10x10.
        pub size: Option<Size>,
        /// The difficulty. Default: easy or medium; with `layout`, any.
        pub grade: Option<Grade>,
        /// The number of puzzles. Default: 1.
        pub count: u64 = 1,
        /// The random seed; the same seed gives the same puzzles. Default: random.
        pub seed: Option<u64>,
        /// The symmetry of the cages or black cells. Default: none, or half-turn for a Kakuro.
        pub symmetry: Option<Symmetry>,
        /// The maximum number of cells in a cage or run. Default: 6 for a cage, fewer below 8x8; 9
        /// for a run.
        pub largest: Option<usize>,
        /// The text of a puzzle whose cages or black cells are kept, with new sums.
        pub layout: Option<String>,
        /// The format of the text. Default: json.
        pub to: Option<Target>,
    }
}

/// A validated [`GenerateRequest`].
#[derive(Clone, Debug)]
pub struct Generator<'a> {
    /// The requested seed, or a random one.
    pub seed: u64,
    /// What the user should be told about the layout.
    pub warning: Option<&'static str>,
    request: &'a GenerateRequest,
    sequence: generate::Request,
    has_layout: bool,
}

impl GenerateRequest {
    /// Validates the request. `options` comes from `self.common`, and limits the reading of the
    /// layout. `layout`, such as an entry of a named file, overrides the field of that name.
    pub fn build_generator(
        &self,
        layout: Option<Entry>,
        options: &Options,
        wording: &Wording,
    ) -> Result<Generator<'_>, ErrorReport> {
        let entries = self.layout.iter().map(|text| text.as_bytes());
        let mut entries = entries.flat_map(|text| Entries::new("layout", text, self.common.from));
        let layout = match (layout, entries.next(), entries.next()) {
            (None, _, Some(_)) => return Err(RequestError::MultiplePuzzles.into()),
            (layout, first, _) => layout.or(first).map(Entry::allow_layout),
        };
        let read_layout = |entry| {
            self.common.with_reading(&entry, wording, |reading| Ok(reading.settle(options)?))
        };
        let layout = layout.map(read_layout).transpose()?;
        let warning = (layout.as_ref().filter(|puzzle| !puzzle.givens().is_empty()))
            .map(|_| "the layout's givens are omitted");
        // Nine digits are few enough to copy from a printed page.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        let has_layout = layout.is_some();
        let sequence = generate::Request::new(self.build_design(layout)?, self.grade, seed)
            .map_err(RequestError::Design)?;
        Ok(Generator { seed, warning, request: self, sequence, has_layout })
    }

    fn build_design(&self, layout: Option<Puzzle>) -> Result<Design, RequestError> {
        use RequestError::{Conflict, InvalidValue, LayoutKind, Requires};
        let style = Style { symmetry: self.symmetry, largest: self.largest };
        let shape = self.size.as_ref().map(parse_size).transpose()?;
        if self.count == 0 {
            return Err(InvalidValue("count", "at least 1"));
        }
        if let Some(layout) = layout {
            return match (self.kind, layout.board()) {
                _ if shape.is_some() => Err(Conflict("layout", "size")),
                _ if self.symmetry.is_some() => Err(Conflict("layout", "symmetry")),
                _ if self.largest.is_some() => Err(Conflict("layout", "largest")),
                (Some(PuzzleKind::Killer), Board::Kakuro(_)) => Err(LayoutKind("Kakuro", "Killer")),
                (Some(PuzzleKind::Kakuro), Board::Killer(_)) => Err(LayoutKind("Killer", "Kakuro")),
                _ => Ok(Design::Layout(Box::new(layout))),
            };
        }
        let default_side = if self.kind == Some(PuzzleKind::Kakuro) { 10 } else { 9 };
        let (rows, cols) = shape.unwrap_or((default_side, default_side));
        match self.kind {
            _ if self.common.from.is_some() => Err(Requires("from", "layout")),
            None => Err(InvalidValue("kind", "killer or kakuro, unless there is a layout")),
            Some(PuzzleKind::Kakuro) => Ok(Design::Kakuro { rows, cols, style }),
            Some(PuzzleKind::Killer) if rows == cols => Ok(Design::Killer { size: rows, style }),
            Some(PuzzleKind::Killer) => Err(InvalidValue("size", "square for a Killer")),
        }
    }
}

fn parse_size(size: &Size) -> Result<(usize, usize), RequestError> {
    let (rows, cols) = match size {
        Size::Square(side) => return Ok((*side, *side)),
        Size::Text(text) => text.split_once(['x', 'X', '×']).unwrap_or((text, text)),
    };
    let shape = rows.parse().ok().zip(cols.parse().ok());
    shape.ok_or(RequestError::InvalidValue("size", "a size such as 9 or 15x12"))
}

impl Generator<'_> {
    /// Passes each puzzle to `visit`, in order. After an error, those already visited are valid.
    pub fn run(&self, options: &Options, mut visit: impl FnMut(Report)) -> Result<()> {
        let GenerateRequest { count, grade, to, .. } = *self.request;
        let (mut generated_count, mut write_result) = (0, Ok(()));
        let outcome = self.sequence.run(count, options, &mut |generated| {
            let GeneratedPuzzle { puzzle, solution, .. } = generated;
            write_result = format::write(&puzzle, to.unwrap_or(Target::Json)).map(|text| {
                let body = Body::Generated { text, solution };
                visit(Report { puzzle, location: None, status: Status::Success, body });
                generated_count += 1;
            });
            if write_result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let Err(error) = outcome else { return Ok(write_result?) };
        let advice = match error {
            GenerateError::Query(error) => return Err(error.into()),
            GenerateError::NotFound if self.has_layout => {
                ". Try smaller cages or runs, or another grade"
            }
            GenerateError::NotFound => ". Try another grade, size or seed",
            _ => "",
        };
        let grade = grade.map(|grade| format!("{grade} ")).unwrap_or_default();
        let progress = match generated_count {
            0 => format!("no unique {grade}puzzle was generated"),
            _ => format!("only {generated_count} of {count} {grade}puzzles were generated"),
        };
        let message = format!("{progress}: {error}{advice}");
        Err(Error::Generate(error, message))
    }
}
