//! Finds the end of a puzzle string in a stream. The string may be wrapped or have text around it.
//!
//! Invariant: a line belongs to the string above it unless it starts a new puzzle, or the string
//! parses only without it. A string is rejected if an adjacent line may state more of its rules.

use std::io::Read;

use super::window::{ClassifiedLine, LineClass};
use super::{BatchKind, Entries, Extent};
use crate::format::dispatch::{ParseOptions, parse_entry};
use crate::format::error::{ParseResult, ReadError};
use crate::format::grammar::free_text::FreeText;
use crate::format::grammar::header::MAX_HEADER_LINES;
use crate::format::grammar::string::SIGNATURE_RANGE;
use crate::format::parsers::iss::{self, Summary};
use crate::format::{Format, detect::find_signature};

/// How many trailing lines may be dropped to make a string parse.
const MAX_TRAILING_LINES: usize = 3;
/// The maximum length of a string that is parsed several times to find its end.
const MAX_TRIAL_LENGTH: usize = 64 << 10;

impl<R: Read> Entries<R> {
    /// Measures the entry whose string, in `format`, starts on the line at `start`.
    pub(super) fn measure_string(&mut self, format: Format, start: usize) -> ParseResult<Extent> {
        let first_end = self.find_signature_end(start)?;
        let end = match format {
            Format::Iss => return self.measure_iss(start, first_end),
            Format::Pzprv3 if !self.window.bytes()[start..first_end].contains(&b'/') => {
                return self.find_file_end(first_end).map(Extent::from);
            }
            _ => self.find_wrapped_end(format, start, first_end)?,
        };
        self.scan_after_string(format, end)
    }

    /// The end of the line that completes the signature, before which a link may be wrapped.
    fn find_signature_end(&mut self, start: usize) -> ParseResult<usize> {
        let mut end = self.window.find_line_end(start)?;
        while end - start < SIGNATURE_RANGE
            && self.window.is_buffered(end)
            && find_signature(&self.window.decode(start, end)).is_none()
        {
            end = self.window.find_line_end(end)?;
        }
        Ok(end)
    }

    /// One invalid entry for the ISS items at `start` and the puzzle in `format` at `next`, to
    /// which they may belong.
    fn reject_with_next(
        &mut self,
        start: usize,
        format: Format,
        next: usize,
    ) -> ParseResult<Extent> {
        let length = match format {
            Format::Json => self.find_value_end(next, false)?,
            _ => self.measure_string(format, next)?.length,
        };
        let line_end = self.window.find_line_end(start)?;
        Ok(Extent { length, error: Some(self.window.build_line_error(line_end, FreeText::Data)) })
    }

    fn is_parsable(&self, start: usize, end: usize) -> bool {
        parse_entry(&self.window.decode(start, end), ParseOptions::default()).is_ok()
    }

    /// The end of a pzprv3 file. Its JSON is indented, and may contain links.
    fn find_file_end(&mut self, mut index: usize) -> ParseResult<usize> {
        loop {
            let is_indented = self.window.peek(index)? == Some(b' ');
            let line = self.window.classify_line(index, !is_indented)?;
            match line.class {
                LineClass::End | LineClass::Separator => break,
                LineClass::Signature(_) if !self.window.is_iss_statement(&line) => break,
                _ => index = line.end,
            }
        }
        Ok(index)
    }

    fn find_wrapped_end(
        &mut self,
        format: Format,
        start: usize,
        first_end: usize,
    ) -> ParseResult<usize> {
        // The other end of a pipe may be waiting for the answer.
        if self.window.bytes().len() == first_end && self.is_parsable(start, first_end) {
            return Ok(first_end);
        }
        let (mut ends, mut index, mut length) = (vec![first_end], first_end, 0);
        loop {
            let line = self.window.classify_line(index, true)?;
            match line.class {
                LineClass::End | LineClass::Separator | LineClass::Signature(_) => break,
                LineClass::Content if self.window.is_words_or_url(&line) => break,
                LineClass::Comment => {}
                LineClass::Blank
                    if self.window.bytes()[index..line.end].trim_ascii().is_empty() => {}
                LineClass::Content | LineClass::Blank => {
                    ends.push(line.end);
                    length += line.end - index - 1;
                }
            }
            if length > format.get_max_length() {
                return Err(ReadError::too_long(format.get_max_length()).at_start());
            }
            index = line.end;
        }
        let last = ends[ends.len() - 1];
        if ends.len() == 1 || last - start > MAX_TRIAL_LENGTH {
            return Ok(last);
        }
        let mut candidates =
            ends.iter().rev().take(MAX_TRAILING_LINES + 1).chain(&ends[..1]).copied();
        Ok(candidates.find(|&end| self.is_parsable(start, end)).unwrap_or(last))
    }

    /// Measures ISS text. It has no terminator, so this blocks until the next puzzle starts.
    fn measure_iss(&mut self, start: usize, first_end: usize) -> ParseResult<Extent> {
        let (mut end, mut index) = (first_end, first_end);
        // With one item per line, or a rule above, a later line may belong to either puzzle.
        let mut is_one_line = !self.window.decode(0, start).lines().any(iss::starts_with_item);
        let (mut is_wrapped, mut has_title, mut has_gap) = (false, false, false);
        let mut summary = Summary::scan(&self.window.decode(start, first_end));
        loop {
            let line = self.window.classify_line(index, true)?;
            let text = self.window.decode(index, line.end);
            match line.class {
                LineClass::End | LineClass::Separator => break,
                LineClass::Comment => {}
                LineClass::Blank => has_gap = true,
                LineClass::Signature(format) => {
                    let next = (format == Format::Iss).then(|| Summary::scan(&text));
                    let Some(next) = next.filter(|next| !next.is_link) else {
                        if summary.is_substantial() {
                            break;
                        }
                        return self.reject_with_next(start, format, index);
                    };
                    let is_complete = is_one_line
                        || (next.size.is_some() && (is_wrapped || has_gap || has_title));
                    if is_complete && summary.is_separate_from(&next, has_title) {
                        break;
                    }
                    summary.merge(&next);
                    (end, is_one_line, has_title, has_gap) = (line.end, false, false, false);
                }
                LineClass::Content if !self.continues_iss(end, &line) => has_title = true,
                LineClass::Content => {
                    is_wrapped |= !iss::starts_with_item(&text) && !has_gap;
                    (end, is_one_line, has_title, has_gap) = (line.end, false, false, false);
                }
            }
            index = line.end;
            if index - start > 2 * Format::Iss.get_max_length() {
                return Err(ReadError::too_long(Format::Iss.get_max_length()).at_start());
            }
        }
        self.scan_after_string(Format::Iss, end)
    }

    /// Whether `line` is more of the ISS text that ends at `end`, and not free text.
    fn continues_iss(&self, end: usize, line: &ClassifiedLine) -> bool {
        let text = self.window.decode(line.start, line.end);
        // No name of an item follows a digit.
        let is_word =
            self.window.bytes()[..end].trim_ascii_end().last().is_some_and(u8::is_ascii_digit)
                && text.chars().take(4).filter(|c| c.is_alphabetic()).count() == 4;
        iss::starts_with_item(&text)
            || (!self.window.is_words_or_url(line) && (text.contains('~') || !is_word))
    }

    /// The entry of a string that ends at `end`. A statement after it rejects it, unless that is
    /// clearly the header of the next string.
    fn scan_after_string(&mut self, format: Format, end: usize) -> ParseResult<Extent> {
        let (mut index, mut extent) = (end, Extent::from(end));
        let (mut has_gap, mut is_adjacent) = (false, false);
        for _ in 0..MAX_HEADER_LINES {
            if !self.window.is_buffered(index) {
                break;
            }
            let line = self.window.classify_line(index, true)?;
            let class = match line.class {
                LineClass::End | LineClass::Separator => break,
                _ if format != Format::Iss && self.window.is_iss_statement(&line) => {
                    Some(FreeText::Data)
                }
                // The statement stays in the stream, and rejects the next string too.
                LineClass::Signature(_) => {
                    return Ok(Extent { length: end, error: extent.error.filter(|_| is_adjacent) });
                }
                LineClass::Content => self.window.classify_text(&line),
                LineClass::Blank | LineClass::Comment => None,
            };
            has_gap |= line.class == LineClass::Blank;
            if let Some(class) = class.filter(|class| class.is_statement()) {
                let is_title =
                    class == FreeText::Rule && self.batch_kind == Some(BatchKind::TitledStrings);
                is_adjacent |=
                    !is_title && (!has_gap || matches!(line.class, LineClass::Signature(_)));
                self.add_statement(&mut extent, line.end, class);
            }
            index = line.end;
        }
        Ok(extent)
    }
}
