//! The source text of one puzzle: its lines, and tokenizing.
//!
//! Invariant: every line break is `\n`, because [`NewlineNormalizer`] is the only code that handles
//! CR and CRLF. A span is a subslice of [`Source::text`].

use std::borrow::Cow;

use super::error::ParseResult;

/// The maximum number of non-blank lines in one puzzle that is not JSON.
const MAX_LINE_COUNT: usize = 1 << 20;

/// Rewrites CR and CRLF as LF in a stream that arrives in chunks.
#[derive(Default)]
pub struct NewlineNormalizer {
    follows_cr: bool,
}

impl NewlineNormalizer {
    /// Rewrites `chunk` in place, and returns its new length.
    pub fn normalize(&mut self, chunk: &mut [u8]) -> usize {
        if !self.follows_cr && memchr::memchr(b'\r', chunk).is_none() {
            return chunk.len();
        }
        let mut length = 0;
        for index in 0..chunk.len() {
            let byte = chunk[index];
            chunk[length] = if byte == b'\r' { b'\n' } else { byte };
            length += usize::from(!(self.follows_cr && byte == b'\n'));
            self.follows_cr = byte == b'\r';
        }
        length
    }
}

/// `text` with LF for every line break.
pub fn normalize_newlines(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    let mut bytes = text.as_bytes().to_vec();
    let length = NewlineNormalizer::default().normalize(&mut bytes);
    String::from_utf8_lossy(&bytes[..length]).into_owned().into()
}

/// Whether `character` only separates fields, in plain text or CSV.
pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '|' | '"')
}

pub fn trim_separators(text: &str) -> &str {
    text.trim_matches(is_separator)
}

/// The non-empty fields of `line`.
pub fn split_fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_separator).filter(|field| !field.is_empty())
}

/// Like [`split_fields`], and also splits at each character of `delimiters`.
pub fn tokenize<'a>(line: &'a str, delimiters: &str) -> impl Iterator<Item = &'a str> {
    line.split(|c| is_separator(c) || delimiters.contains(c)).filter(|token| !token.is_empty())
}

/// The span of each character of `text`.
pub fn split_characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

pub fn is_all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// At most the first `max_length` bytes of `text`.
pub fn get_prefix(text: &str, max_length: usize) -> &str {
    &text[..text.floor_char_boundary(max_length)]
}

/// Whether `text` starts with `prefix`, ignoring case.
pub fn has_prefix(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// Trims `text` and removes a closing code fence.
pub fn strip_fence(text: &str) -> &str {
    text.trim().trim_suffix("```").trim()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    /// A line that a parser must consume or reject.
    Content,
    /// A line that starts with `#` or `// `. A Kakuro parser may still consume it as a row.
    Comment,
    /// Separators alone, a ruler such as `---+---`, a code fence, or Excel's `sep=` line.
    Decoration,
}

impl LineKind {
    pub fn classify(line: &str) -> Self {
        let start = line.trim_start_matches(is_separator);
        let is_ruler = || {
            start.chars().all(|c| is_separator(c) || "-+=:".contains(c))
                && (start.contains("--") || start.contains("=="))
        };
        let is_excel_directive = matches!(line, "sep=," | "sep=;");
        if start.starts_with('#') || start.starts_with("// ") {
            Self::Comment
        } else if start.is_empty() || is_fence(line) || is_excel_directive || is_ruler() {
            Self::Decoration
        } else {
            Self::Content
        }
    }
}

/// Whether `line` is a Markdown code fence, with at most the name of a language.
fn is_fence(line: &str) -> bool {
    let language = line.trim().strip_prefix("```");
    language.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphabetic() || c == '`'))
}

/// A line that is not blank.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub kind: LineKind,
    /// The number of blank lines and decorations directly above it.
    pub gap: u32,
}

/// The non-blank lines of `text`, whose line breaks are normalized.
pub fn split_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut next_gap = 0;
    text.split('\n').filter_map(move |text| {
        let kind = LineKind::classify(text);
        let gap = next_gap;
        next_gap = if kind == LineKind::Decoration { gap + 1 } else { 0 };
        (!text.trim_start().is_empty()).then_some(Line { text, kind, gap })
    })
}

/// The text of one puzzle.
pub struct Source<'a> {
    pub text: &'a str,
    /// The non-blank lines. Those of JSON are omitted, because its parser does not use them.
    pub lines: Vec<Line<'a>>,
}

impl<'a> Source<'a> {
    /// Splits `text` into lines, up to `json_start` if it contains JSON.
    pub fn new(text: &'a str, json_start: Option<usize>) -> ParseResult<Self> {
        let lines = split_lines(&text[..json_start.unwrap_or(text.len())]);
        let lines: Vec<_> = lines.take(MAX_LINE_COUNT + 1).collect();
        if let Some(line) = lines.get(MAX_LINE_COUNT) {
            bail!(line.text, "a puzzle has at most {MAX_LINE_COUNT} lines");
        }
        Ok(Self { text, lines })
    }

    /// The lines of kind [`LineKind::Content`].
    pub fn iter_content_lines(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.lines.iter().filter(|line| line.kind == LineKind::Content).map(|line| line.text)
    }

    /// The non-blank parts of the lines that lie within `span`.
    pub fn iter_lines_in(&self, span: &str) -> impl Iterator<Item = Line<'a>> + use<'a, '_> {
        let span = self.text.substr_range(span).unwrap_or_default();
        self.lines.iter().filter_map(move |line| {
            let range = self.text.substr_range(line.text)?;
            let text = self.text.get(range.start.max(span.start)..range.end.min(span.end))?;
            (!text.trim_start().is_empty()).then_some(Line { text, ..*line })
        })
    }

    /// Like [`Self::iter_content_lines`], for the parts that lie within `span`.
    pub fn iter_content_lines_in(&self, span: &str) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.iter_lines_in(span).filter(|line| line.kind == LineKind::Content).map(|line| line.text)
    }
}

/// Whether `line` starts inside one of `spans`.
pub fn is_within(line: &str, spans: &[&str]) -> bool {
    spans.iter().any(|span| span.as_bytes().as_ptr_range().contains(&line.as_ptr()))
}
