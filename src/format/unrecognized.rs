//! Error messages for input that is in no supported format.
//!
//! Invariant: a message names a format only on positive evidence.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::error::{ReadError, UNKNOWN_FORMAT};
use super::grammar::free_text::{compile_pattern, is_url};
use super::grammar::header::MAX_TITLE_LINES;
use super::source::{Source, get_prefix, split_fields};

/// How many bytes of a stream, or lines of a text, are examined.
const SAMPLE_SIZE: usize = 512;
const NO_NETWORK: &str = "contains no puzzle, and cagesat does not use the network";
const KNOWN_FORMATS: &str = "a link, a puzzle string, JSON, cages such as 7: r1c1 r1c2, a letter map \
                             with sums such as a=7, or a Kakuro grid with clues such as 17\\24";

static SOURCE_CODE: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r"(?x-i) ^\s* (\#include\b | \#! | import\s+[\w{*] | from\s+\S+\s+import\b | package\s+[\w.]+;?$
            | (def|fn|func|function|class|public|static|const|let|var|int|void|letting|module)\s.*[=({:]
            | \(def | [A-Za-z_][\w.]* \s*(=|:=|<-)\s* (new\s|[\w.]*[\[({]) | [a-z_][\w.]*\(.*(\)[;.]|[\[(,])\s*$)",
    )
});

/// The error for a stream that starts with `bytes`, if it is not text.
pub fn identify_binary(bytes: &[u8]) -> Option<ReadError> {
    let sample = &bytes[..bytes.len().min(SAMPLE_SIZE)];
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=26 | 28..=31);
    // Some signatures are two letters, such as BM, with which a letter map may start.
    if sample.iter().filter(is_control).nth(3).is_none() && !sample.starts_with(b"%PDF-") {
        return None;
    }
    let name = match infer::get(bytes) {
        Some(kind) => {
            let is_image = kind.matcher_type() == infer::MatcherType::Image;
            let noun = if is_image { "an image" } else { "a binary file" };
            format!("{noun} ({})", kind.extension().to_uppercase())
        }
        // The PNG signature contains a CRLF, which has been normalized.
        None if sample.starts_with(b"\x89PNG") => "an image (PNG)".into(),
        None => "binary data".into(),
    };
    Some(ReadError::new(format!(
        "this is {name}, not a supported format; cagesat reads text in UTF-8, or in UTF-16 with a \
         byte-order mark"
    )))
}

/// The error for a text that is recognizably not a puzzle.
pub fn identify_text(source: &Source<'_>) -> Option<ReadError> {
    let lines = source.lines.iter().take(SAMPLE_SIZE);
    let mut lines = lines.map(|line| get_prefix(line.text.trim(), SAMPLE_SIZE));
    let (line, name) = match lines.clone().next()? {
        line if line.starts_with("<?xml") => (line, "XML, HTML or SVG"),
        line if line.starts_with('<') && source.text.contains("</") => (line, "XML, HTML or SVG"),
        _ if let Some(line) = lines.clone().find(|line| line.starts_with("p cnf ")) => {
            (line, "a DIMACS formula")
        }
        _ => (lines.find(|line| SOURCE_CODE.is_match(line))?, "source code"),
    };
    let cause =
        format!("this is {name}, which is not a supported format; expected {KNOWN_FORMATS}");
    Some(ReadError::at(line, cause))
}

/// The error for a text in which no format was detected.
pub fn build_error(source: &Source<'_>) -> ReadError {
    let Some(first) = source.iter_content_lines().next() else {
        return ReadError::new("there is no puzzle here, only comments and rulers");
    };
    let lines = source.iter_content_lines().take(MAX_TITLE_LINES + 1);
    let mut fields = lines.flat_map(|line| split_fields(line).take(SAMPLE_SIZE));
    identify_text(source)
        .or_else(|| fields.find_map(|field| Some(ReadError::at(field, describe_link(field)?))))
        .unwrap_or_else(|| {
            ReadError::at(first, format!("{UNKNOWN_FORMAT}; expected {KNOWN_FORMATS}"))
        })
}

fn describe_link(token: &str) -> Option<String> {
    let prefix = get_prefix(token, SAMPLE_SIZE).to_ascii_lowercase();
    let has_marker = |marker| prefix.contains(marker);
    Some(if has_marker("penpa") && has_marker("/") {
        "this is a Penpa+ link, which describes a drawing and is not a supported format; type the \
         puzzle, or use an f-puzzles, SudokuPad or puzz.link link"
            .into()
    } else if has_marker("sudokumaker.") {
        "this is a SudokuMaker link, which is not a supported format; export it to SudokuPad and \
         paste that link"
            .into()
    } else if has_marker("/scf") || has_marker("=scf") {
        "SudokuPad's scf format cannot be read; use a link that begins scl or fpuzzles".into()
    } else if has_marker("sudokupad.") || has_marker("crackingthecryptic.") {
        format!(
            "this short link {NO_NETWORK}. Ask the setter for the long link, whose id begins scl \
             or fpuzzles, or open the puzzle in SudokuPad and copy its full data from there"
        )
    } else if has_marker("f-puzzles.") {
        format!(
            "this short link {NO_NETWORK}. Open it in f-puzzles, choose Export and Open With \
             Link, and paste the long link, which has ?load="
        )
    } else if has_marker("puzz.link/") || has_marker("pzv.jp/") {
        "this link is not to a Kakuro, which has ?kakuro/ in it".into()
    } else if is_url(token) {
        "this link is not in a known format, and cagesat does not use the network. If it is a short \
         link, open it in a browser and paste the long link that it leads to"
            .into()
    } else {
        return None;
    })
}
