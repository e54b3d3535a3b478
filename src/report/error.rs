//! Why a request has no answer.
//!
//! Invariant: a [`RequestError`] puts option names, and nothing else, in backticks.

use std::io;

use serde::Serialize;

use super::{Status, Wording, format_location};
use crate::explain::ProgressError;
use crate::format::{Entry, ReadError, ReadErrorKind, WriteError};
use crate::formula::DecodeError;
use crate::generate::{self, GenerateError};
use crate::parallel::PanicError;
use crate::text::escape_controls;

/// The options of a request are invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// An option's name, and the values that it accepts.
    #[error("`{0}` must be {1}")]
    InvalidValue(&'static str, &'static str),
    /// Two options that exclude each other.
    #[error("`{0}` cannot be used with `{1}`")]
    Conflict(&'static str, &'static str),
    /// An option, and the option that it requires.
    #[error("`{0}` requires `{1}`")]
    Requires(&'static str, &'static str),
    /// A CNF encoding was requested, but only the native solver.
    #[error("`sums` and `at-most-one` need a CNF, so they need a solver other than native")]
    NativeEncoding,
    /// A CNF encoding was requested for an OPB or LP export.
    #[error("`sums` and `at-most-one` need a CNF, not OPB or LP; omit them, or set `to` to dimacs")]
    LinearEncoding,
    /// The layout's kind of puzzle, and the requested kind.
    #[error("the layout is a {0}, not a {1}")]
    LayoutKind(&'static str, &'static str),
    /// The generator does not support the size, style or layout.
    #[error(transparent)]
    Design(#[from] generate::RequestError),
    /// The input has several puzzles where one is expected.
    #[error("expected one puzzle, but the input has more")]
    MultiplePuzzles,
    /// An SVG or PNG was requested for several puzzles, or any image for none.
    #[error("an SVG or PNG holds one puzzle; a PDF holds one or more")]
    PageCount,
    /// A PNG or PDF was requested without the `print` cargo feature.
    #[error("PNG and PDF need a build with the \"print\" feature")]
    PrintFeature,
}

/// Why a puzzle has no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request is invalid.
    #[error(transparent)]
    Request(#[from] RequestError),
    /// The input is not a valid puzzle.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The player's grid is invalid.
    #[error(transparent)]
    Progress(#[from] ProgressError),
    /// The formula or the solver's answer is invalid.
    #[error(transparent)]
    Decode(#[from] DecodeError),
    /// The target format cannot hold the puzzle.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The same, for a puzzle that has rules in prose.
    #[error(transparent)]
    WriteProse(WriteError),
    /// The image cannot be drawn.
    #[cfg(feature = "print")]
    #[error(transparent)]
    Render(#[from] crate::render::RenderError),
    /// Too few puzzles were generated: the cause, and a message with the count and any advice.
    #[error("{1}")]
    Generate(#[source] GenerateError, String),
    /// The query failed.
    #[error(transparent)]
    Query(#[from] crate::Error),
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The work was cancelled, and a partial result would mislead.
    #[error("the run was stopped")]
    Cancelled,
    /// The work panicked.
    #[error(transparent)]
    Panic(#[from] PanicError),
}

impl Error {
    /// The outcome that this error stands for.
    pub fn get_status(&self) -> Status {
        use crate::Error::{Io, NoSolution, Timeout};
        match self {
            Self::Read(error) if error.kind() == ReadErrorKind::Timeout => Status::Timeout,
            Self::Query(Io(error)) if error.kind() == io::ErrorKind::TimedOut => Status::Timeout,
            Self::Query(Timeout) | Self::Generate(GenerateError::Timeout, _) => Status::Timeout,
            Self::Query(NoSolution) | Self::Generate(..) => Status::NoSolution,
            _ => Status::Error,
        }
    }
}

/// An [`Error`] with its position. It serializes as the JSON object that replaces a report.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct ErrorReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    /// The position, the cause and any advice.
    #[serde(rename = "error")]
    pub message: String,
    /// The cause.
    #[serde(skip)]
    pub error: Box<Error>,
}

impl<E: Into<Error>> From<E> for ErrorReport {
    fn from(error: E) -> Self {
        let error = error.into();
        Self { id: None, message: error.to_string(), error: error.into() }
    }
}

impl ErrorReport {
    pub(super) fn at_entry(
        error: Error,
        entry: &Entry,
        id: Option<String>,
        wording: &Wording,
    ) -> Self {
        let mut message = match &error {
            Error::Read(error) if error.file().is_some() => error.to_string(),
            Error::Progress(_) => {
                format!("{}: {}: {error}", format_location(entry), wording.progress_name)
            }
            _ => format!("{}: {error}", format_location(entry)),
        };
        if matches!(&error, Error::Read(error) if error.kind() == ReadErrorKind::Prose)
            || matches!(error, Error::WriteProse(_))
        {
            message += wording.prose_advice;
        }
        Self { id, message, error: error.into() }
    }

    /// The text for people: the message, and the line of input that caused it if there is one.
    pub fn to_text(&self) -> String {
        let snippet = if let Error::Read(error) = &*self.error { error.snippet() } else { None };
        let snippet = snippet.map(|snippet| snippet + "\n").unwrap_or_default();
        format!("error: {}\n{snippet}", escape_controls(&self.message))
    }
}
