//! The lines around a puzzle's grammar: labels, a stated size, rules in prose, and a title.
//!
//! Invariant: a line that is added ends up in the [`Reading`] or in an error.

use itertools::Itertools;

use super::free_text::FreeText;
use super::table::unquote_line;
use crate::format::Reading;
use crate::format::error::{ParseResult, ReadError, SEPARATOR_HINT, quote};
use crate::format::source::{has_prefix, is_all_digits, is_separator, tokenize, trim_separators};
use crate::puzzle::{Killer, Labels, Puzzle};

pub const MAX_TITLE_LINES: usize = 8;
/// The maximum number of content lines above JSON or a puzzle string.
pub const MAX_HEADER_LINES: usize = 4 * MAX_TITLE_LINES;
const MAX_PROSE_LINES: usize = 100;
pub const LABEL_KEYS: [&str; 3] = ["id", "title", "author"];
const RULES_KEYS: [&str; 2] = ["rules", "rule"];

/// The value of a `key: value` line with one of `keys`, ignoring case.
pub fn get_value<'a>(line: &'a str, keys: &[&str]) -> Option<&'a str> {
    let line = line.trim_start_matches(is_separator);
    keys.iter().find_map(|key| {
        let (start, rest) = line.split_at_checked(key.len())?;
        start.eq_ignore_ascii_case(key).then_some(rest.trim_start().strip_prefix(':')?.trim())
    })
}

/// Whether `line` is an id, a title or an author, regardless of its value.
pub fn is_label(line: &str) -> bool {
    get_value(line, &LABEL_KEYS).is_some()
}

/// Classifies a line next to a puzzle that has not been parsed; `None` for a label.
pub fn classify_line(line: &str) -> Option<FreeText> {
    let is_rule = get_value(line, &RULES_KEYS).is_some();
    (!is_label(line)).then(|| if is_rule { FreeText::Rule } else { FreeText::classify(line) })
}

/// The value of a line such as `size: 9`, `size = 9` or `Grid size 9x9`.
pub fn get_size(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(is_separator);
    let key = ["size", "grid size"].into_iter().find(|key| has_prefix(line, key))?;
    let value = line[key.len()..].trim_start_matches([' ', ':', '=']).trim();
    parse_size(value).map(|_| value)
}

/// The one or two numbers of a size such as `9`, `9x9` or `9 9`.
pub fn parse_size(text: &str) -> Option<Vec<usize>> {
    let numbers = tokenize(text, "xX×").take(3).map(|token| token.parse().ok());
    numbers.collect::<Option<Vec<_>>>().filter(|numbers| matches!(numbers.len(), 1 | 2))
}

#[derive(Default)]
pub struct Header<'a> {
    labels: Labels,
    /// The value of the `size:` line.
    pub size: Option<&'a str>,
    /// Lines of bare numbers, each of which must be a side of the grid or the number of clues.
    pub count_lines: Vec<&'a str>,
    title_lines: Vec<&'a str>,
    /// The index of the first of `title_lines` that may state a rule.
    rule_start: Option<usize>,
    /// Whether `title_lines` are only checked for rules, and do not become the puzzle's title.
    pub discards_title: bool,
    prose_lines: Vec<&'a str>,
}

impl<'a> Header<'a> {
    /// Runs a format's parser, and applies the header that it collects to its result.
    pub fn parse_with<T: Into<Reading>>(
        parse: impl FnOnce(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<Reading> {
        let mut header = Self::default();
        let result = parse(&mut header).and_then(|reading| header.apply(reading.into()));
        result.map_err(|error| error.with_id(header.labels.id))
    }

    /// Consumes `line` if it is a label, a size or a `rules:` line. These may occur anywhere.
    pub fn consume_key(&mut self, line: &'a str) -> ParseResult<bool> {
        if let Some(index) = LABEL_KEYS.iter().position(|key| get_value(line, &[key]).is_some()) {
            let Labels { id, title, author } = &mut self.labels;
            let (key, label) = (LABEL_KEYS[index], &mut [id, title, author][index]);
            let value = get_value(&unquote_line(line), &[key]).unwrap_or_default().to_owned();
            let previous = label.replace(value);
            ensure!(previous.is_none(), line, "this is a second {key}; {SEPARATOR_HINT}");
        } else if let Some(value) = get_size(line) {
            ensure!(self.size.is_none(), line, "this is a second size; {SEPARATOR_HINT}");
            self.size = Some(value);
        } else if let Some(rules) = get_value(line, &RULES_KEYS) {
            self.add_prose(rules)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn add_prose(&mut self, line: &'a str) -> ParseResult<()> {
        if self.prose_lines.len() == MAX_PROSE_LINES {
            bail!(line, "the rules in prose take over {MAX_PROSE_LINES} lines");
        }
        self.prose_lines.push(line);
        Ok(())
    }

    /// Consumes a line above the puzzle, or rejects it if it may be puzzle data.
    pub fn add_line(&mut self, line: &'a str) -> ParseResult<()> {
        if self.consume_key(line)? {
            return Ok(());
        }
        // One long number is a title, but several are the rows of a grid.
        let is_long =
            |line: &&str| line.trim().len() >= Killer::MIN_SIZE && is_all_digits(line.trim());
        let class = match FreeText::classify(line) {
            FreeText::Title if is_long(&line) && self.title_lines.iter().any(is_long) => {
                FreeText::Givens
            }
            class => class,
        };
        let is_shape = parse_size(line).is_some_and(|numbers| numbers.len() == 2);
        if !matches!(class, FreeText::Title | FreeText::Rule) {
            (is_shape && self.count_lines.is_empty()).ok_or_else(|| class.build_error(line))?;
            self.count_lines.push(line);
        } else if !self.prose_lines.is_empty() {
            self.add_prose(line)?;
        } else {
            let is_below_limit = self.title_lines.len() < MAX_TITLE_LINES;
            ensure!(is_below_limit, line, "a title has at most {MAX_TITLE_LINES} lines");
            self.title_lines.push(line);
            self.count_lines.extend((is_shape && line.contains(['x', 'X', '×'])).then_some(line));
            self.rule_start = self.rule_start.or_else(|| self.find_rule(class));
        }
        Ok(())
    }

    /// The index of the title line that starts a rule, if the last one, of this `class`, is a rule
    /// or continues one.
    fn find_rule(&self, class: FreeText) -> Option<usize> {
        let starts_sentence = |line: &&str| !line.trim_start().starts_with(char::is_lowercase);
        let start = self.title_lines.iter().rposition(starts_sentence).unwrap_or(0);
        let lines = &self.title_lines[start..];
        let class_if_wrapped = (lines.len() > 1).then(|| FreeText::classify(&lines.join(" ")));
        (class == FreeText::Rule || class_if_wrapped == Some(FreeText::Rule)).then_some(start)
    }

    fn check_numbers(&self, puzzle: &Puzzle) -> ParseResult<()> {
        let ((rows, cols), clue_count) = (puzzle.board().shape(), puzzle.clues().len());
        // A Kakuro's size may be stated without its clue row and column.
        let margin = usize::from(puzzle.board().as_killer().is_none());
        let sides = [rows, cols, rows - margin, cols - margin];
        let counts = self.count_lines.iter().map(|&line| (line, Some(clue_count)));
        for (line, count) in self.size.map(|size| (size, None)).into_iter().chain(counts) {
            let mut numbers = parse_size(line).into_iter().flatten();
            if !numbers.all(|number| sides.contains(&number) || Some(number) == count) {
                let actual =
                    format!("{rows}x{cols} with {clue_count} {}s", puzzle.board().clue_noun());
                bail!(line, "{} does not fit the puzzle, which is {actual}", quote(line));
            }
        }
        Ok(())
    }

    fn apply(&self, mut reading: Reading) -> ParseResult<Reading> {
        self.check_numbers(&reading.puzzle)?;
        // The lines after a rule may continue it. The name of the puzzle's own variant is no rule.
        let rules = self.rule_start.map_or_default(|start| &self.title_lines[start..]);
        let killer = reading.puzzle.board().as_killer();
        let is_prose = |text: &&str| FreeText::classify_for_board(text, killer) != FreeText::Title;
        let has_rule =
            !rules.is_empty() && (rules.iter().any(is_prose) || is_prose(&&*rules.join(" ")));
        let prose = rules.iter().filter(|_| has_rule).chain(&self.prose_lines).collect_vec();
        if let Some(first) = prose.first() {
            let text = prose.iter().map(|line| trim_separators(line)).join("\n");
            let hint = has_rule.then_some("a title needs title: before it, and a comment needs #");
            reading.add_prose(&text, ReadError::at(first, hint.unwrap_or_default()));
        }
        let (mut stated, labels) = (self.labels.clone(), &mut reading.puzzle.labels);
        if !self.discards_title && labels.title.is_none() && !self.title_lines.is_empty() {
            let lines = self.title_lines.iter().map(|line| trim_separators(line));
            stated.title = Some(stated.title.as_deref().into_iter().chain(lines).join(" "));
        }
        labels.id = stated.id.or(labels.id.take());
        labels.title = stated.title.or(labels.title.take());
        labels.author = stated.author.or(labels.author.take());
        Ok(reading)
    }
}
