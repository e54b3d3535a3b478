//! A lookahead buffer over a stream, as UTF-8 with LF for every line break.
//!
//! Invariant: the stream is read only when a byte that is not buffered is requested, and the
//! buffer never grows much past `MAX_TEXT_LENGTH`.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::format::error::{ParseResult, Position, ReadError};
use crate::format::grammar::free_text::{FreeText, is_url};
use crate::format::source::{LineKind, NewlineNormalizer, trim_separators};
use crate::format::{Format, MAX_TEXT_LENGTH, detect, grammar::header, parsers::iss};

const CHUNK_SIZE: usize = 32 << 10;
/// How many bytes of a line decide its class.
const PREFIX_LENGTH: usize = 1024;

pub struct Window<R> {
    stream: DecodeReaderBytes<R, Vec<u8>>,
    newlines: NewlineNormalizer,
    buffer: Vec<u8>,
    unread: std::ops::Range<usize>,
    /// Whether a read has reached the end of the stream.
    pub has_ended: bool,
    /// The number of consumed bytes.
    offset: usize,
    /// Caches the last signature by its offset in the stream, because each is requested repeatedly.
    last_signature: Option<(usize, Format)>,
    /// The position of the first unread byte.
    pub position: Position,
}

/// What a line means for the boundaries between entries.
#[derive(Clone, Copy, PartialEq)]
pub enum LineClass {
    /// The end of the stream.
    End,
    /// `%%`
    Separator,
    /// Whitespace, or a decoration.
    Blank,
    Comment,
    /// The first line of JSON or of a puzzle string.
    Signature(Format),
    Content,
}

pub struct ClassifiedLine {
    pub class: LineClass,
    pub start: usize,
    /// The index after its line break.
    pub end: usize,
}

impl<R: Read> Window<R> {
    pub fn new(stream: R) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        Self {
            stream: decoder.utf8_passthru(true).strip_bom(true).build(stream),
            newlines: NewlineNormalizer::default(),
            buffer: Vec::new(),
            unread: 0..0,
            has_ended: false,
            offset: 0,
            last_signature: None,
            position: Position { line: 1, column: 1 },
        }
    }

    /// The unread bytes that are buffered.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.unread.clone()]
    }

    pub fn is_full(&self) -> bool {
        self.unread.len() > MAX_TEXT_LENGTH
    }

    /// Blocks until more bytes are read. Returns false at the end of the stream.
    fn fill(&mut self) -> ParseResult<bool> {
        if self.is_full() {
            return Err(ReadError::too_long(MAX_TEXT_LENGTH).at_start());
        }
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        while !self.has_ended {
            self.buffer.resize(self.buffer.len().max(self.unread.end + CHUNK_SIZE), 0);
            match self.stream.read(&mut self.buffer[self.unread.end..]) {
                Ok(0) => self.has_ended = true,
                Ok(count) => {
                    self.unread.end +=
                        self.newlines.normalize(&mut self.buffer[self.unread.end..][..count]);
                    return Ok(true);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => bail!("cannot read it: {error}"),
            }
        }
        Ok(false)
    }

    /// The unread byte at `index`, unless the stream ends before it.
    #[inline]
    pub fn peek(&mut self, index: usize) -> ParseResult<Option<u8>> {
        while index >= self.unread.len() {
            if !self.fill()? {
                return Ok(None);
            }
        }
        Ok(Some(self.buffer[self.unread.start + index]))
    }

    /// The index after the line break of the line that contains `index`.
    pub fn find_line_end(&mut self, mut index: usize) -> ParseResult<usize> {
        loop {
            if let Some(found) = memchr::memchr(b'\n', &self.bytes()[index..]) {
                return Ok(index + found + 1);
            }
            index = self.unread.len();
            if !self.fill()? {
                return Ok(index);
            }
        }
    }

    /// Consumes `count` buffered bytes.
    pub fn advance(&mut self, count: usize) {
        let consumed = &self.buffer[self.unread.start..][..count];
        let last_line = memchr::memrchr(b'\n', consumed).map_or(0, |last| {
            self.position.line += memchr::memchr_iter(b'\n', consumed).count();
            self.position.column = 1;
            last + 1
        });
        let starts_character = |byte: &&u8| **byte & 0xC0 != 0x80;
        self.position.column += consumed[last_line..].iter().filter(starts_character).count();
        self.unread.start += count;
        self.offset += count;
    }

    /// Consumes the rest of a line of any length.
    pub fn skip_line(&mut self) -> ParseResult<()> {
        loop {
            let end = memchr::memchr(b'\n', self.bytes());
            self.advance(end.unwrap_or(self.unread.len()));
            if end.is_some() || !self.fill()? {
                return Ok(());
            }
        }
    }

    pub fn decode(&self, start: usize, end: usize) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode_without_bom_handling(&self.bytes()[start..end]).0
    }

    fn decode_prefix(&self, start: usize, end: usize) -> Cow<'_, str> {
        let start = end - self.bytes()[start..end].trim_ascii_start().len();
        self.decode(start, end.min(start + PREFIX_LENGTH))
    }

    /// The first index from `index` on whose byte fails `predicate`, or else the end of the stream.
    pub fn skip_while(
        &mut self,
        mut index: usize,
        predicate: fn(&u8) -> bool,
    ) -> ParseResult<usize> {
        while self.peek(index)?.is_some_and(|byte| predicate(&byte)) {
            index += 1;
        }
        Ok(index)
    }

    /// Whether the byte at `index` is buffered.
    pub fn is_buffered(&self, index: usize) -> bool {
        index < self.unread.len()
    }

    /// Classifies the line at `start`. Only with `may_start` can its class be a signature.
    pub fn classify_line(&mut self, start: usize, may_start: bool) -> ParseResult<ClassifiedLine> {
        // The end of a line of JSON is found later, where an oversize one can be skipped.
        if may_start && self.peek(start)? == Some(b'{') {
            let class = LineClass::Signature(Format::Json);
            return Ok(ClassifiedLine { class, start, end: start });
        }
        let end = self.find_line_end(start)?;
        if may_start
            && let Some((offset, format)) = self.last_signature
            && offset == self.offset + start
        {
            return Ok(ClassifiedLine { class: LineClass::Signature(format), start, end });
        }
        let prefix = self.decode_prefix(start, end);
        let find_signature =
            || detect::find_signature(&self.decode_prefix(start, self.unread.len()));
        let class = match LineKind::classify(prefix.trim_end()) {
            _ if start == end => LineClass::End,
            _ if trim_separators(&prefix) == "%%" => LineClass::Separator,
            LineKind::Decoration => LineClass::Blank,
            LineKind::Comment => LineClass::Comment,
            LineKind::Content if may_start && let Some(signature) = find_signature() => {
                self.last_signature = Some((self.offset + start, signature.format));
                LineClass::Signature(signature.format)
            }
            LineKind::Content => LineClass::Content,
        };
        Ok(ClassifiedLine { class, start, end })
    }

    /// Classifies a content line as free text; `None` for a label. A bare link is a fragment.
    pub fn classify_text(&self, line: &ClassifiedLine) -> Option<FreeText> {
        let prefix = self.decode_prefix(line.start, line.end);
        let prefix = prefix.trim_end();
        if is_url(prefix) { Some(FreeText::Fragment) } else { header::classify_line(prefix) }
    }

    /// Whether `line` has a few ISS items, which may be more rules for a puzzle in another format.
    pub fn is_iss_statement(&self, line: &ClassifiedLine) -> bool {
        line.class == LineClass::Signature(Format::Iss)
            && !iss::Summary::scan(&self.decode(line.start, line.end)).is_substantial()
    }

    /// Whether `line` cannot continue a wrapped string.
    pub fn is_words_or_url(&self, line: &ClassifiedLine) -> bool {
        let prefix = self.decode_prefix(line.start, line.end);
        let prefix = prefix.trim_end();
        // The + of a link may have become a space, but then its tokens are long.
        let is_words = prefix.contains(' ') && prefix.split(' ').all(|token| token.len() < 20);
        is_url(prefix)
            || header::is_label(prefix)
            || (is_words && !prefix.contains('~') && has_word(prefix))
    }

    /// The error for the line of free text that ends at `end`, and rejects the puzzle next to it.
    pub fn build_line_error(&self, end: usize, class: FreeText) -> ReadError {
        let text = self.decode(0, end);
        let span = text.trim_end().rsplit('\n').next().unwrap_or_default().trim_start();
        let mut error = class.build_error(span);
        error.resolve_span(&text);
        error
    }
}

/// Whether `line` has a word, or a cell's name, between spaces.
fn has_word(line: &str) -> bool {
    line.split(' ').map(|token| token.trim_end_matches([':', ',', '.', '!'])).any(|token| {
        let is_word = token.len() > 1 && token.chars().skip(1).all(char::is_lowercase);
        is_word || token.parse::<crate::Cell>().is_ok()
    })
}
