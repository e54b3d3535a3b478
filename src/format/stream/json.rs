//! Finds the end of a JSON puzzle in a stream.
//!
//! Invariant: a malformed value ends where the next puzzle begins, so it consumes no later one.

use std::io::Read;
use std::sync::LazyLock;

use memchr::{memchr_iter, memmem};

use super::{BatchKind, Entries, Extent, State, window::LineClass};
use crate::format::error::{ParseResult, ReadError};
use crate::format::grammar::free_text::FreeText;
use crate::format::grammar::header::{self, MAX_HEADER_LINES};
use crate::format::{parsers::cages, source::Source};

impl<R: Read> Entries<R> {
    /// Measures the JSON on the line at `line_start`. The lines above it are its header if it is
    /// the section's only value; in a batch, a script may expect an answer for each line.
    pub(super) fn measure_json(
        &mut self,
        line_start: usize,
        first_length: usize,
    ) -> ParseResult<Option<Extent>> {
        let is_first = self.batch_kind.replace(BatchKind::Json).is_none();
        if line_start > 0 && !is_first {
            return Ok(Some(first_length.into()));
        }
        let start = self.window.skip_while(line_start, u8::is_ascii_whitespace)?;
        let is_array = self.window.peek(start)? == Some(b'[');
        if is_array && self.contains_puzzles(start, is_first)? {
            let header = self.window.decode(0, start);
            if let Err(mut error) = check_array_header(&header) {
                error.resolve_span(&header);
                let length = self.find_section_end(start)?;
                return Ok(Some(Extent { length, error: Some(error) }));
            }
            self.window.advance(start + 1);
            self.state = State::InArray;
            return Ok(None);
        }
        let end =
            if is_array { self.find_value_end(start, false)? } else { self.measure_object(start)? };
        if !is_first {
            return Ok(Some(end.into()));
        }
        Ok(Some(match self.scan_after_json(end)? {
            Some(extent) => extent,
            None if line_start > 0 && !self.window.bytes()[start..end - 1].contains(&b'\n') => {
                self.shares_line = false;
                first_length.into()
            }
            None => end.into(),
        }))
    }

    /// The entry of a JSON value that ends at `end`, if no other puzzle follows in its section. A
    /// statement after it then rejects it.
    fn scan_after_json(&mut self, end: usize) -> ParseResult<Option<Extent>> {
        if self.shares_line {
            return Ok(None);
        }
        let (mut index, mut extent) = (end, Extent::from(end));
        for _ in 0..MAX_HEADER_LINES {
            if !self.window.is_buffered(index) {
                break;
            }
            let line = self.window.classify_line(index, true)?;
            match line.class {
                LineClass::Signature(_) if !self.window.is_iss_statement(&line) => return Ok(None),
                LineClass::End | LineClass::Separator => break,
                LineClass::Blank | LineClass::Comment => {}
                _ => match self.window.classify_text(&line) {
                    Some(class) if class.is_statement() => {
                        self.add_statement(&mut extent, line.end, class);
                    }
                    Some(FreeText::Fragment) => return Ok(None),
                    _ => {}
                },
            }
            index = line.end;
        }
        Ok(Some(extent))
    }

    /// Whether the array at `start` contains puzzles, and is not one puzzle's list of cages.
    fn contains_puzzles(&mut self, start: usize, is_first: bool) -> ParseResult<bool> {
        let element = self.window.skip_while(start + 1, u8::is_ascii_whitespace)?;
        Ok(match self.window.peek(element)? {
            Some(b'{') => {
                let end = self.find_value_end(element, true)?;
                !cages::json::is_cage(&self.window.decode(element, end))
            }
            Some(b'[') => false,
            _ => is_first,
        })
    }

    pub(super) fn measure_in_array(&mut self) -> ParseResult<Option<Extent>> {
        loop {
            match self.window.peek(0)? {
                None => {
                    return Err(ReadError::new("the array of puzzles has no closing ]").at_start());
                }
                Some(b']') => {
                    self.window.advance(1);
                    self.state = State::InBatch;
                    return Ok(None);
                }
                Some(byte) if byte == b',' || byte.is_ascii_whitespace() => self.window.advance(1),
                Some(b'#' | b'/')
                    if self.window.classify_line(0, false)?.class == LineClass::Comment =>
                {
                    self.window.skip_line()?;
                }
                Some(_) => break,
            }
        }
        let length = self.find_value_end(0, true)?;
        // An array that is truncated inside an entry needs no second error for its own bracket.
        if self.window.has_ended && self.window.bytes().len() == length {
            self.state = State::InBatch;
        }
        Ok(Some(length.into()))
    }

    /// The end of the object at `start`, outside any array. The fast path counts the braces of an
    /// object that fills a line.
    pub(super) fn measure_object(&mut self, start: usize) -> ParseResult<usize> {
        // Searching the whole line again for each object on it would take quadratic time.
        if !std::mem::take(&mut self.shares_line)
            && let Some(end) = self.measure_whole_line(start)?
        {
            return Ok(end);
        }
        let end = self.find_value_end(start, false)?;
        if self.window.bytes()[..end].ends_with(b"\n") {
            return Ok(end);
        }
        let next = self.window.skip_while(end, |byte| b" \t,".contains(byte))?;
        self.shares_line = self.window.peek(next)? == Some(b'{');
        // The rest of the line may be rules after an unmatched brace, so it is part of the entry.
        match self.window.peek(next)? {
            None | Some(b'\n' | b'{') => Ok(end),
            Some(_) => self.window.find_line_end(next),
        }
    }

    fn measure_whole_line(&mut self, start: usize) -> ParseResult<Option<usize>> {
        let end = self.window.find_line_end(start).inspect_err(|_| {
            if self.window.is_full() {
                self.state = State::InOversizeLine;
            }
        })?;
        let line = self.window.bytes()[start..end].trim_ascii_end();
        let count = |brace| memchr_iter(brace, line).count();
        let is_one_object =
            line.ends_with(b"}") && count(b'{') == count(b'}') && !may_contain_two_objects(line);
        Ok(is_one_object.then_some(end))
    }

    /// The end of the value at `start` by its brackets or, if it is malformed, the start of the
    /// next puzzle or separator.
    pub(super) fn find_value_end(&mut self, start: usize, in_array: bool) -> ParseResult<usize> {
        let (mut index, mut depth, mut in_string, mut last_byte) = (start, 0usize, false, b' ');
        while let Some(byte) = self.window.peek(index)? {
            index += 1;
            match byte {
                b'\n' if depth == 0 || self.starts_entry(index, last_byte)? => return Ok(index),
                b'\n' => in_string = false,
                b'\\'
                    if in_string && self.window.peek(index)?.is_some_and(|next| next != b'\n') =>
                {
                    index += 1
                }
                b'"' => in_string = !in_string,
                _ if in_string => {}
                b'{' | b'[' => depth += 1,
                b',' | b']' if depth == 0 => return Ok(index - 1),
                b'}' | b']' if depth == 1 && !(in_array && self.is_before_key(index)) => {
                    return Ok(index);
                }
                b'}' | b']' if depth > 1 => depth -= 1,
                _ => {}
            }
            if !byte.is_ascii_whitespace() {
                last_byte = byte;
            }
        }
        Ok(index)
    }

    /// Whether `,"key":` is buffered after a closing brace, which is then unmatched.
    fn is_before_key(&self, index: usize) -> bool {
        let rest = self.window.bytes()[index..].trim_ascii_start();
        let key = rest.strip_prefix(b",").and_then(|s| s.trim_ascii_start().strip_prefix(b"\""));
        key.is_some_and(|key| {
            let length = key.iter().position(|byte| !byte.is_ascii_alphabetic());
            length.is_some_and(|length| key[length..].starts_with(b"\":"))
        })
    }

    /// Whether the line at `index` cannot be part of the unfinished value: it is a separator, or
    /// starts an object where no value may follow `last_byte`, or one with the key `kind`.
    fn starts_entry(&mut self, index: usize, last_byte: u8) -> ParseResult<bool> {
        let end = self.window.find_line_end(index)?;
        let line = self.window.bytes()[index..end].trim_ascii();
        let is_puzzle =
            || !b"[,:".contains(&last_byte) || memmem::find(line, b"\"kind\"").is_some();
        Ok(line == b"%%" || (line.starts_with(b"{") && is_puzzle()))
    }
}

/// Rejects the `text` above an array of puzzles unless it is only a title.
fn check_array_header(text: &str) -> ParseResult<()> {
    Source::new(text, None)?.iter_content_lines().try_for_each(|line| {
        match header::classify_line(line) {
            None | Some(FreeText::Title) => Ok(()),
            Some(class) => Err(class.build_error(line)),
        }
    })
}

fn may_contain_two_objects(line: &[u8]) -> bool {
    static KIND: LazyLock<memmem::Finder<'_>> = LazyLock::new(|| memmem::Finder::new("\"kind\""));
    KIND.find_iter(line).nth(1).is_some()
}
