//! Splits a stream into entries, each the text of one puzzle.
//!
//! Invariant: every line that is not blank, a comment or `%%` is in some entry. An entry is yielded
//! as soon as its last line is buffered, and an invalid entry does not affect a later one.

mod json;
mod strings;
mod window;

use std::io::Read;
use std::sync::Arc;

use super::dispatch::{ParseOptions, parse_entry};
use super::error::{ParseResult, Position, ReadError};
use super::grammar::{free_text::FreeText, header::MAX_HEADER_LINES};
use super::reading::{Reading, update_errors};
use super::{Format, unrecognized};
use crate::Puzzle;
use window::{LineClass, Window};

/// The puzzles of a file or a pipe, in order and in bounded memory.
///
/// A line of `%%` separates puzzles in every format. JSON objects, links and puzzle strings may
/// also be on consecutive lines.
///
/// ```
/// use cagesat::format::Entries;
///
/// let batch = "{\"kind\":\"killer\",\"size\":4,\"cages\":[]}\n{\"kind\":\"chess\"}\n";
/// let read: Vec<_> = Entries::new("batch", batch.as_bytes(), None).map(|e| e.read()).collect();
/// assert!(read[0].is_ok());
/// assert_eq!(read[1].as_ref().unwrap_err().position().unwrap().line, 2);
/// ```
pub struct Entries<R> {
    window: Window<R>,
    name: Arc<str>,
    format: Option<Format>,
    state: State,
    batch_kind: Option<BatchKind>,
    has_entry: bool,
    /// Whether the next JSON object follows another on its line.
    shares_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    SectionStart,
    InBatch,
    InArray,
    InOversizeLine,
    End,
}

/// The kind of the first puzzle since the last `%%`, which decides what a line of free text is.
#[derive(Clone, Copy, PartialEq)]
enum BatchKind {
    /// Every line is an entry.
    Json,
    /// Free text is an invalid entry.
    UntitledStrings,
    /// Free text is the title of the string after it.
    TitledStrings,
}

/// The extent of an entry at the start of the window.
struct Extent {
    length: usize,
    /// An error that replaces the entry's puzzle.
    error: Option<ReadError>,
}

impl From<usize> for Extent {
    fn from(length: usize) -> Self {
        Self { length, error: None }
    }
}

/// The text of one puzzle. It can be sent to another thread and parsed there.
#[derive(Clone, Debug)]
pub struct Entry {
    file: Arc<str>,
    start: Position,
    options: ParseOptions,
    text: ParseResult<Vec<u8>>,
}

impl Entry {
    /// Allows the text to be a layout with no sums: a bare letter map, or rows such as `#..#`.
    pub fn allow_layout(self) -> Self {
        Self { options: ParseOptions { allows_layout: true, ..self.options }, ..self }
    }

    /// Parses the text like [`read`](super::read). An error names the file, and counts lines from
    /// its start.
    pub fn read(&self) -> Result<Puzzle, ReadError> {
        self.read_with_prose()?.into_puzzle()
    }

    /// Parses the text, and leaves any prose or ambiguity for [`Reading::settle`].
    pub fn read_with_prose(&self) -> Result<Reading, ReadError> {
        self.parse_with_name(Some(&self.file))
    }

    fn parse_with_name(&self, file: Option<&str>) -> ParseResult<Reading> {
        let bytes = self.text.as_deref().unwrap_or_default();
        let text = encoding_rs::UTF_8.decode_without_bom_handling(bytes).0;
        let result =
            self.text.as_ref().map_err(Clone::clone).and_then(|_| parse_entry(&text, self.options));
        update_errors(result, |error| {
            error.resolve_span(&text);
            error.relocate(file, self.start);
        })
    }

    /// The name of the input.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The position of the text in the input.
    pub fn start(&self) -> Position {
        self.start
    }

    /// The length of the text in bytes.
    pub fn byte_count(&self) -> usize {
        self.text.as_ref().map_or(0, Vec::len)
    }
}

/// Reads a `text` that must contain exactly one puzzle.
pub fn read_single_entry(text: &str, format: Option<Format>) -> ParseResult<Reading> {
    let mut entries = Entries::new("", text.as_bytes(), format);
    let reading = entries.next().ok_or_else(build_empty_error)?.parse_with_name(None)?;
    let Some(second) = entries.next() else { return Ok(reading) };
    second.parse_with_name(None)?;
    let mut error = ReadError::new("a second puzzle starts here, but one is expected").at_start();
    error.relocate(None, second.start);
    Err(error)
}

fn build_empty_error() -> ReadError {
    ReadError::new("there is no puzzle here")
}

impl<R: Read> Entries<R> {
    /// Reads `stream`, which errors call `name`. With no `format`, each puzzle's is detected.
    pub fn new(name: &str, stream: R, format: Option<Format>) -> Self {
        Self {
            window: Window::new(stream),
            name: name.into(),
            format,
            state: State::SectionStart,
            batch_kind: None,
            has_entry: false,
            shares_line: false,
        }
    }

    /// Whether no part of a further entry is buffered, so that `next` may block on a pipe.
    pub fn is_drained(&self) -> bool {
        self.window.bytes().iter().all(|&byte| byte.is_ascii_whitespace() || b",]%".contains(&byte))
    }

    /// Moves to the next entry and measures it. An error that is returned ends the stream.
    fn measure_entry(&mut self) -> ParseResult<Option<Extent>> {
        if !self.has_entry && self.state == State::SectionStart {
            self.window.find_line_end(0).ok();
            unrecognized::identify_binary(self.window.bytes()).map_or(Ok(()), Err)?;
        }
        loop {
            let extent = match self.state {
                State::End => return Ok(None),
                State::InOversizeLine => {
                    self.window.skip_line()?;
                    self.state = State::InBatch;
                    None
                }
                State::SectionStart => self.measure_section()?,
                State::InBatch => self.measure_in_batch()?,
                State::InArray => self.measure_in_array()?,
            };
            if extent.is_some() {
                return Ok(extent);
            }
        }
    }

    /// Measures a section that is one multi-line puzzle. For a batch, only changes the state.
    fn measure_section(&mut self) -> ParseResult<Option<Extent>> {
        let (mut index, mut content_count, mut has_text) = (0, 0, false);
        let is_multiline = self.format.is_some_and(Format::is_multiline);
        self.state = State::InBatch;
        loop {
            let may_start = !is_multiline && content_count < MAX_HEADER_LINES;
            let line = self.window.classify_line(index, may_start)?;
            match line.class {
                LineClass::Signature(_) => return Ok(None),
                LineClass::End | LineClass::Separator => {
                    // A comment may be alone above the first separator.
                    let is_empty = !has_text
                        || (content_count == 0
                            && line.class == LineClass::Separator
                            && !self.window.bytes()[..index].contains(&b'\\'));
                    return Ok((!is_empty).then(|| index.into()));
                }
                LineClass::Content => content_count += 1,
                LineClass::Blank | LineClass::Comment => {}
            }
            has_text |= line.class != LineClass::Blank;
            index = line.end;
        }
    }

    fn measure_in_batch(&mut self) -> ParseResult<Option<Extent>> {
        while self.window.peek(0)?.is_some_and(|byte| byte.is_ascii_whitespace() || byte == b',') {
            self.window.advance(1);
        }
        if self.window.peek(0)? == Some(b'{') && self.batch_kind.is_some() {
            return self.measure_object(0).map(|length| Some(length.into()));
        }
        let first = self.window.classify_line(0, true)?;
        match first.class {
            LineClass::End => self.state = State::End,
            LineClass::Separator => (self.state, self.batch_kind) = (State::SectionStart, None),
            LineClass::Blank | LineClass::Comment => {}
            LineClass::Signature(_) | LineClass::Content => {
                return self.measure_with_header(first.end);
            }
        }
        self.window.advance(first.end);
        Ok(None)
    }

    /// Measures the next puzzle with the lines above it, if they are its header. Otherwise the
    /// first line, of length `first_length`, is an invalid entry.
    fn measure_with_header(&mut self, first_length: usize) -> ParseResult<Option<Extent>> {
        let (mut index, mut kind) = (0, BatchKind::UntitledStrings);
        let is_untitled = self.batch_kind == Some(BatchKind::UntitledStrings);
        for _ in 0..2 * MAX_HEADER_LINES {
            let line = self.window.classify_line(index, true)?;
            match line.class {
                LineClass::Signature(Format::Json) => {
                    return self.measure_json(index, first_length);
                }
                LineClass::Signature(format) => {
                    self.batch_kind.get_or_insert(kind);
                    return self.measure_string(format, index).map(Some);
                }
                LineClass::End | LineClass::Separator => break,
                LineClass::Content if self.batch_kind == Some(BatchKind::Json) => break,
                LineClass::Content => match self.window.classify_text(&line) {
                    Some(FreeText::Fragment) => break,
                    Some(FreeText::Title) if index == 0 && is_untitled => break,
                    Some(FreeText::Title | FreeText::Rule) => kind = BatchKind::TitledStrings,
                    _ => {}
                },
                LineClass::Blank | LineClass::Comment => {}
            }
            index = line.end;
        }
        Ok(Some(first_length.into()))
    }

    /// Extends `extent` to the statement that ends at `end`. The first one becomes its error.
    fn add_statement(&self, extent: &mut Extent, end: usize, class: FreeText) {
        extent.error.get_or_insert_with(|| self.window.build_line_error(end, class));
        extent.length = end;
    }

    /// The index of the next `%%` line, or of the end of the stream.
    fn find_section_end(&mut self, mut index: usize) -> ParseResult<usize> {
        loop {
            let line = self.window.classify_line(index, false)?;
            if matches!(line.class, LineClass::End | LineClass::Separator) {
                return Ok(index);
            }
            index = line.end;
        }
    }
}

impl<R: Read> Iterator for Entries<R> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let extent = match self.measure_entry() {
            Ok(None) if self.has_entry => return None,
            Ok(extent) => extent.ok_or_else(build_empty_error),
            Err(error) => Err(error),
        };
        if extent.is_err() && self.state != State::InOversizeLine {
            self.state = State::End;
        }
        self.has_entry = true;
        let start = self.window.position;
        let options = ParseOptions { format: self.format, allows_layout: false };
        let text = extent.and_then(|Extent { length, error }| {
            let text = error.map_or_else(|| Ok(self.window.bytes()[..length].to_vec()), Err);
            self.window.advance(length);
            text
        });
        Some(Entry { file: self.name.clone(), start, options, text })
    }
}
