//! Classifies a line that no format's grammar consumes.
//!
//! Invariant: a line is a title only if it has no notation for cells, sums or givens, and none of
//! the English vocabulary of rules. A false positive only requires a `title:` prefix; a false
//! negative would solve a different puzzle.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::format::error::{ReadError, SEPARATOR_HINT, is_binary, quote};
use crate::format::source::{get_prefix, has_prefix, trim_separators};
use crate::puzzle::{Boxes, Killer};

const MAX_TITLE_LENGTH: usize = 400;
/// A line with more words is a sentence, in any language.
const MAX_TITLE_WORDS: usize = 16;
/// An ASCII token of this length is part of a puzzle string.
const FRAGMENT_LENGTH: usize = 40;

/// Terms are singular and lower case. A term of two words is written without the space.
const DIAGONAL_TERMS: &str = "diagonal diagonale diagonalen killersudokux killerx \
    sudokux typex xkiller xsudoku";
const JIGSAW_TERMS: &str = "jigsaw irregular squiggly nonomino";
/// Each of these alone names a variant or a rule.
const VARIANT_TERMS: &str = "antibishop anticonsecutive antidiagonal antiking antiknight \
    antiqueen antitaxicab argyle arrow asterisk betweenline blackdot calcudoku centerdot \
    centredot clone consecutive constraint crossproduct disjoint doubler entropic evenodd \
    extraregion girandola greaterthan hyper hypersudoku inequality kenken kingmove kingsmove \
    knight kropki latinsquare lessthan liar littlekiller mathdoku modular multiplication noboxe \
    nonconsecutive noregion oddeven palindrome parity productkakuro productkiller quadruple \
    regionsum renban repeat sandwich skyscraper taxicab thermo thermometer toroidal variant \
    whisper whitedot windoku withoutboxe xsum xv zipper";
/// A rule is one of these subjects with a predicate, or two predicates.
const SUBJECTS: &str = "box boxe cage cell center centre circle clue column corner digit dot \
    given king line neighbor neighbour numbers region row rule run square sum total value zero";
const PREDICATES: &str = "add additional adjacent allowed applie apply are cannot contain differ \
    different distinct duplicate equal even extra gray greater grey hold increase is larger less \
    multiply must never odd once orthogonally prime product repeated repetition same \
    shaded smaller special touch twice";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FreeText {
    Title,
    /// Words that may state a rule.
    Rule,
    /// A row or a list of digits.
    Givens,
    /// Cells, sums or a setting.
    Data,
    /// Part of JSON or of a puzzle string, or binary data.
    Fragment,
}

/// Compiles a pattern that is a literal of this crate, ignoring case.
pub fn compile_pattern(pattern: &str) -> Regex {
    Regex::new(&format!("(?i){pattern}")).expect("the pattern is valid")
}

static GIVENS: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r"(?x) ^givens? \s* ($ | [:=] | \d)
        | (^|[\s:]) ([\d._x*-][\s,;|]+){3,} [\d._x*-] ($|\s)    # single digits, spaced
        | [\d._]{15}\d | \d[\d._]{15}                           # a grid without separators
        | ^[\d._x*-]* [._x*-]{2} [\d._x*-]*$                    # a row without separators",
    )
});

static DATA: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r"(?x) \b r(ow)? \s?\d+ [\s,]* c(ol|olumn)? \s?\d | \bc\d+r\d   # r1c1
        | \b[a-i]\d\b .* \b[a-i]\d\b                            # A1 and B1
        | \b[a-i]\d \s*(:|is)\s* \d\b | \b(in|at) \s [a-i]\d$   # A1: 5, 5 in A1
        | [(\[] \s*\d\d? \s*,\s* \d\d? \s*[)\]] | \] \s*=       # (0,0), grid[0][0] =
        | (\b\d\d?,\d\d?\b .* | \bat\s) \b\d\d?,\d\d?\b         # 0,0 0,1
        | \b\w{1,3} \s*=\s* [\d?] | ^[a-z] \s*:\s* [\d?]        # a=7, a: 7
        | ^\d{1,3} \s*[:;=]\s* [a-z]+\d                         # a mistyped cage
        | \d\\ | \\\d                                           # a Kakuro clue
        | ^\.[a-z] | \w~\w                                      # an ISS item
        | ^v:                                                   # a pzprv3 variant
        | ^(box|boxes|repeats|diagonals?) \s*[:=]\s* \S | ^regions? \s* ($|[:=])
        | ^(cage|sum|run|row|column|cell) \s+ \d
        | [:=] \s* (yes|true|on) $ | \d \s+ true $
        | : \s* (\d\d?[\s,;]+){2,} \d\d? $
        | ^(\w[\s,;|]+){3,} \w$                                 # a row of a letter map",
    )
});

/// Rules that have numbers in them.
static NUMERIC_RULE: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r"(?x) \b(digits|numbers|values) \W* (from\s)? \d | \bis \s (an?\s)? \d\W*$ | \bno \s \ds\b
        | \d[x×]\d \s (box|block|region) | \b(box|block|region)[a-z\s:=]* \d[x×]\d",
    )
});

/// A number or a date, for a line without letters.
static NUMERIC_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r"(?x) ^[^\w.]* (\d{1,3} | [1-9]\d{3,7} | \d{1,3}[,.]\d{3} | \d\d?([-/.]\d\d?){2} | \d\d?/\d\d?)
            [).\]:]? [^\w.]*$
        | \b(19|20)\d\d\b | ^[^\d._]*$",
    )
});

impl FreeText {
    pub fn classify(line: &str) -> Self {
        Self::classify_for_board(line, None)
    }

    /// Like [`Self::classify`], but the names of the variants that `killer` has are title words.
    pub fn classify_for_board(line: &str, killer: Option<&Killer>) -> Self {
        let line = trim_separators(line);
        let prefix = get_prefix(line, MAX_TITLE_LENGTH);
        let text = prefix.split_whitespace().filter(|token| !is_url(token)).join(" ");
        let has_fragment = text.split(' ').any(is_fragment) && !has_rule_terms(&text, None);
        let has_digit = text.contains(char::is_numeric);
        if has_fragment || text.contains(['{', '}']) || (is_binary(prefix) && prefix.contains('\0'))
        {
            Self::Fragment
        } else if (has_digit || has_prefix(&text, "given")) && GIVENS.is_match(&text) {
            Self::Givens
        } else if DATA.is_match(&text) {
            Self::Data
        } else if !text.contains(char::is_alphabetic) && !NUMERIC_TITLE.is_match(&text) {
            if text.contains([',', ':', ';']) { Self::Data } else { Self::Givens }
        } else if prefix.len() < line.len()
            || has_rule_terms(&text, killer)
            || (has_digit && NUMERIC_RULE.is_match(&text))
        {
            Self::Rule
        } else {
            Self::Title
        }
    }

    /// Whether the line could change the puzzle next to it.
    pub fn is_statement(self) -> bool {
        matches!(self, Self::Rule | Self::Givens | Self::Data)
    }

    /// The error for a `line` of this class that is outside the puzzle's grammar.
    pub fn build_error(self, line: &str) -> ReadError {
        let (description, hint) = match self {
            Self::Givens => ("givens or a row of a grid", "plain text takes givens: r1c2=5"),
            Self::Rule | Self::Data => ("puzzle data or a rule", "a title needs title: before it"),
            Self::Title | Self::Fragment => ("other text", "a comment needs # before it"),
        };
        let cause = format!(
            "{} looks like {description}, and cannot be read as part of this puzzle ({hint}); \
             {SEPARATOR_HINT}",
            quote(trim_separators(line))
        );
        ReadError::at(line, cause)
    }
}

/// Whether `token` is as long as a puzzle string, and is neither givens nor a file name.
fn is_fragment(token: &str) -> bool {
    let is_word = |part: &&str| part.len() > 3 && part.chars().all(char::is_alphabetic);
    let is_file_name = || {
        !token.contains([',', '/', '~'])
            && token.split(['_', '-', '.']).filter(is_word).nth(1).is_some()
    };
    token.len() >= FRAGMENT_LENGTH
        && token.is_ascii()
        && token.contains(char::is_alphanumeric)
        && !token.chars().all(|c| c.is_ascii_digit() || "._x*-".contains(c))
        && !is_file_name()
}

pub fn is_url(token: &str) -> bool {
    let url = get_prefix(token, 12).trim_start_matches(['<', '(', '"']);
    ["http://", "https://", "www."].iter().any(|scheme| has_prefix(url, scheme))
}

fn has_rule_terms(text: &str, killer: Option<&Killer>) -> bool {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect_vec();
    let pairs = words.windows(2).map(<[_]>::concat).collect_vec();
    let terms = words.iter().copied().chain(pairs.iter().map(String::as_str)).collect_vec();
    let count_terms = |list: &str| {
        let is_used = |listed: &&str| {
            terms.iter().any(|term| matches!(term.strip_prefix(listed), Some("" | "s")))
        };
        list.split(' ').filter(is_used).count()
    };
    let has_diagonals = killer.is_some_and(|killer| killer.diagonals);
    let has_regions = killer.is_some_and(|killer| matches!(killer.boxes, Boxes::Regions(_)));
    let word_count = words.iter().filter(|word| word.chars().all(char::is_alphabetic)).count();
    let predicate_count = count_terms(PREDICATES);
    count_terms(VARIANT_TERMS) > 0
        || (!has_diagonals && count_terms(DIAGONAL_TERMS) > 0)
        || (!has_regions && count_terms(JIGSAW_TERMS) > 0)
        || (predicate_count > 0 && predicate_count + count_terms(SUBJECTS) > 1)
        || word_count > MAX_TITLE_WORDS
}
