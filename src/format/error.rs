//! Parse errors and their source positions.
//!
//! A parser reports an error at a span, which is a subslice of its input. The owner of that input
//! resolves the span to a line and a column.
//!
//! Invariant: an error has a bounded length, and prints no control character and no binary data.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;

use crate::text::escape_controls;

/// How many characters of a long line are shown on each side of the error.
const CONTEXT_LENGTH: usize = 36;
const MAX_CAUSE_LENGTH: usize = 1000;

/// The suffix of an error about text that may contain several puzzles.
pub const SEPARATOR_HINT: &str = "if these are several puzzles, put a line of %% between them";
pub const UNKNOWN_FORMAT: &str = "this is not a puzzle in a known format";

pub type ParseResult<T> = Result<T, ReadError>;

/// Returns an error with a formatted cause. A span may precede the format string.
macro_rules! bail {
    ($format:literal $($arguments:tt)*) => {
        return Err($crate::format::ReadError::new(format_args!($format $($arguments)*)))
    };
    ($span:expr, $($cause:tt)+) => {
        return Err($crate::format::ReadError::at($span, format_args!($($cause)+)))
    };
}

/// Calls `bail!` with the other arguments unless the condition is true.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        if !$condition {
            bail!($($error)+);
        }
    };
}

pub trait ResultExt {
    /// Gives `span` to an error that has no span yet.
    fn or_at(self, span: &str) -> Self;
}

impl<T> ResultExt for ParseResult<T> {
    fn or_at(self, span: &str) -> Self {
        self.map_err(|error| if error.0.span.is_some() { error } else { error.with_span(span) })
    }
}

/// The byte offset of `span` in `text`, or 0 if it is not a subslice.
pub fn get_offset(text: &str, span: &str) -> usize {
    text.substr_range(span).map_or(0, |range| range.start)
}

/// A position in a text. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// The category of a [`ReadError`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The text is malformed, ambiguous, or has an unsupported rule.
    #[default]
    Invalid,
    /// The puzzle has rules in prose that are not the standard sentences.
    Prose,
    /// The timeout expired in a search that the result depends on.
    Timeout,
}

/// An error in reading a puzzle. It displays as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    kind: ReadErrorKind,
    cause: String,
    file: Option<String>,
    id: Option<String>,
    /// The address and length of an unresolved span. An address avoids borrowing the input.
    span: Option<(usize, usize)>,
    position: Option<Position>,
    /// The part of the line around the error, and the range to underline in it.
    excerpt: Option<(String, Range<usize>)>,
}

impl ReadError {
    /// An error that has no position.
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::default()).with_cause(ReadErrorKind::Invalid, cause)
    }

    pub(super) fn too_long(limit: usize) -> Self {
        let scope = if limit < super::MAX_TEXT_LENGTH { " in this format" } else { "" };
        Self::new(format!("one puzzle's text may take at most {} MiB{scope}", limit >> 20))
    }

    pub(super) fn at(span: &str, cause: impl fmt::Display) -> Self {
        Self::new(cause).with_span(span)
    }

    pub(super) fn with_span(mut self, span: &str) -> Self {
        let span = span.trim_start();
        self.0.span = Some((span.as_ptr().addr(), span.len()));
        self
    }

    /// Removes the unresolved span, and returns its byte range in `text`.
    pub(super) fn take_span(&mut self, text: &str) -> Option<Range<usize>> {
        let (address, length) = self.0.span.take()?;
        let offset = address.checked_sub(text.as_ptr().addr());
        let start = offset.filter(|&offset| offset <= text.len()).unwrap_or(0);
        Some(start..start + length)
    }

    /// Converts the span, which is a subslice of `text`, to a position and an excerpt.
    pub(super) fn resolve_span(&mut self, text: &str) {
        let Some(span) = self.take_span(text) else { return };
        let (before, after) = text.split_at(span.start);
        let line = 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count();
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = truncate(after.split('\n').next().unwrap_or_default(), CONTEXT_LENGTH);
        self.0.position = Some(Position { line, column: 1 + before.chars().count() });
        let before = match before.char_indices().nth_back(CONTEXT_LENGTH) {
            Some((start, _)) if start > 0 => format!("…{}", &before[start..]),
            _ => before.to_owned(),
        };
        if !is_binary(&before) && !is_binary(&after) {
            let (before, after) = (escape_controls(&before), escape_controls(&after));
            let underlined = before.len()..before.len() + after.floor_char_boundary(span.len());
            self.0.excerpt = Some((format!("{before}{after}"), underlined));
        }
    }

    /// The same location with another kind and cause.
    pub(crate) fn with_cause(mut self, kind: ReadErrorKind, cause: impl fmt::Display) -> Self {
        self.0.kind = kind;
        self.0.cause = escape_controls(&truncate(&cause.to_string(), MAX_CAUSE_LENGTH)).into();
        self
    }

    /// Sets the position to the start of the text, with no excerpt.
    pub(super) fn at_start(mut self) -> Self {
        self.0.position = Some(Position { line: 1, column: 1 });
        self
    }

    pub(super) fn with_id(mut self, id: Option<String>) -> Self {
        self.0.id = id.or(self.0.id.take());
        self
    }

    /// Makes the position relative to `file`, in which the text began at `start`.
    pub(super) fn relocate(&mut self, file: Option<&str>, start: Position) {
        self.0.file = file.map(str::to_owned);
        if let Some(position) = &mut self.0.position {
            if position.line == 1 {
                position.column += start.column - 1;
            }
            position.line += start.line - 1;
        }
    }

    /// The category of the error.
    pub fn kind(&self) -> ReadErrorKind {
        self.0.kind
    }

    /// The message, without the position.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The name of the input, if it was read through [`Entries`](super::Entries).
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The position of the error, unless it concerns the whole input.
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }

    /// The id of the puzzle, if it could be parsed.
    pub fn id(&self) -> Option<&str> {
        self.0.id.as_deref()
    }

    /// The line of the error, with its span underlined.
    pub fn snippet(&self) -> Option<String> {
        let ((text, span), position) = self.0.excerpt.as_ref().zip(self.0.position)?;
        let snippet = Snippet::source(text)
            .line_start(position.line)
            .annotation(AnnotationKind::Primary.span(span.clone()));
        Some(Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file().map(escape_controls), self.0.position) {
            (Some(file), Some(Position { line, column })) => write!(f, "{file}:{line}:{column}: ")?,
            (None, Some(Position { line, column })) => write!(f, "line {line}, column {column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, None) => {}
        }
        f.write_str(self.cause())
    }
}

impl std::error::Error for ReadError {}

/// Returns an error that names the unsupported `rules`, if there are any.
pub fn check_unsupported(rules: impl Iterator<Item = impl fmt::Display>) -> ParseResult<()> {
    let names = rules.map(|rule| rule.to_string()).unique().take(12).collect_vec();
    let plural = if names.len() > 1 { "s" } else { "" };
    ensure!(names.is_empty(), "unsupported rule{plural}: {}", names.join(", "));
    Ok(())
}

/// Whether `text` has several control characters or undecodable bytes.
pub fn is_binary(text: &str) -> bool {
    let is_non_text = |c: &char| *c == '\u{fffd}' || (c.is_control() && !c.is_whitespace());
    text.chars().filter(is_non_text).nth(3).is_some()
}

/// `text` in quotes for a message: trimmed, truncated, and never binary.
pub fn quote(text: &str) -> String {
    let text = truncate(text.trim(), 60);
    if is_binary(&text) { "binary data".into() } else { format!("\"{text}\"") }
}

pub fn truncate(text: &str, max_length: usize) -> String {
    match text.char_indices().nth(max_length) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
