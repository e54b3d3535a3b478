//! The grammar of standard rule sentences.
//!
//! Invariant: a sentence is accepted only if all of it matches a production, and the puzzle has the
//! rule that this production states. There is no keyword matching: one extra word rejects it.

use std::sync::OnceLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::puzzle::{Board, Boxes, House, Killer, Puzzle};

/// Longer prose is not the standard rules.
const MAX_LENGTH: usize = 2000;

/// Nonterminals. Each word is followed by a space, and each phrase may use the ones below it.
/// `RANGE`, `BOXSIZE` and `GRIDSIZE` replace the numbers that match the puzzle: see
/// [`normalize_sentence`].
#[rustfmt::skip]
const PHRASES: &[(&str, &str)] = &[
    ("<cage-digits>", "<digits>(placed )?<in-cage>|<in-cage><digits>|<digits>"),
    ("<sum>", "<must>(sum |add |total )(up )?(to )?<clue>"),
    ("<shows-sum>", "(sometimes )?(shows?|indicates?|gives?) (their|its|the) (sums?|totals?) \
        (of (their|its) digits )?<corner>?<if-shown>?"),
    ("<clue>", "(the |its |their |that |a <shown>)?(<shown>|small |little |corner |cages? )*\
        (clue|number|total|sum|value|amount)s? (<shown>|<corner>|<if-shown>)*"),
    ("<corner>", "(in|at|on) (the |its |their |that )?(cages? )?\
        ((top |upper )(left(most)? )?(hand )?(corner |cell )?|corner )(of <cage>)?|(in|for|on\
        |of) <cage>"),
    ("<if-shown>", "(if|where|when) ((one|it|any|a clue|a total|a sum) is )?(<shown>|any |present )\
        |if (one exists|there is one) "),
    ("<shown>", "(given|shown|indicated|printed|written|provided|displayed|marked|specified|noted) "),
    ("<distinct>", "(<no-repeat>|(<must>be |are )(all )?(different|distinct|unique) <no-repeat>?)\
        <in-cage>?"),
    ("<no-repeat>", "<must-not>(repeat|be repeated|be used (twice|more than once)) "),
    ("<no-duplicate>", "(<must-not>contain (a |any )?|contains? no )(repeated|repeating\
        |duplicate) (digit|number)s? "),
    ("<and>", "(and |but )?(they |<digits>)?"),
    ("<in-cage>", "(in|within|inside) <cage>"),
    ("<cage>", "(a |an |each |the |any |every |that |their |the same |a single )?\
        ((dashed |dotted |marked |outlined )?(killer )?cages? |(dashed|dotted|caged) (area|region)s? )"),
    ("<houses>", "(each |every |all |any |a |the )?<house>((and |or )?(each |every |in each )?\
        <house>)+"),
    ("<house>", "rows? |columns? |(bold |boldly |outlined |marked |irregular )*(BOXSIZE )?\
        (box|boxes|regions?|blocks?) (indicated by thick borders (in the grid )?)?"),
    ("<all-digits>", "(all (of )?|each (of )?|one of each of |a )?(the )?(digits? |numbers? )?\
        (from )?RANGE "),
    ("<once>", "(exactly |only |each )?once (each )?|<without-repeats>"),
    ("<without-repeats>", "without (any )?(repeats|repeating|repetitions?) |with no repeats "),
    ("<on-diagonal>", "(on|along|in) <diagonal>"),
    ("<diagonal>", "((a|the|each|either|any|both|the two|(either|each|both) of the) )?\
        ((marked|indicated|blue|main|long|major|positive|negative) )*diagonals? (lines? )?\
        ((which (is|are) )?(marked|shown) (in blue )?)?"),
    ("<digits>", "(the |all |all the )?(digits|numbers|values|cells) "),
    ("<must-not>", "(cannot|can not|cant|may not|must not|do not|dont|never|should not) "),
    ("<must>", "(must |should |ha(s|ve) to |needs? to )?(also |all )?"),
    ("<normal>", "(all |the )?(normal |standard |classic |regular |usual |ordinary )?(GRIDSIZE )?"),
    ("<rules-apply>", "(rules? )?(GRIDSIZE )?(apply |applies )?"),
];

/// What a puzzle must have for a sentence to be true of it.
#[derive(Clone, Copy)]
enum Requirement {
    None,
    Kakuro,
    /// Rows, columns, and a full set of boxes or regions.
    Houses,
    IrregularRegions,
    Cages,
    DistinctCages,
    RepeatingCages,
    /// Houses, and cages whose digits differ.
    Killer,
    /// The diagonals that the sentence names.
    Diagonal,
    BothDiagonals,
}

#[rustfmt::skip]
const SENTENCES: &[(Requirement, &str)] = &[
    (Requirement::Houses, "<normal>(sudoku <rules-apply>|rules (of sudoku )?apply )"),
    (Requirement::Killer, "<normal>(sudoku (rules )?and )?killer (sudoku )?(cages? )?\
        <rules-apply>"),
    (Requirement::Cages, "<cage>(<sum>|<shows-sum>)?|<cage-digits><sum>"),
    (Requirement::DistinctCages, "<cage-digits>(<distinct>(<and><sum>|which <shows-sum>)?|<sum>(\
        <and><distinct>|<without-repeats>))"),
    (Requirement::None, "(the )?rules? |(have fun |enjoy |good luck |happy solving |and )+"),
    // SudokuPad's text for a puzzle that has no prose.
    (Requirement::None, "no rules provided for this puzzle \
        |please check the related video or website for rules "),
    (Requirement::Kakuro, "<normal>kakuro <rules-apply>"),
    (Requirement::Houses, "(fill the (GRIDSIZE )?grid (with <all-digits>)?(so|such) that )?\
        <houses><must>(contains?|has|holds?) <all-digits><once>?"),
    (Requirement::Houses, "(place|put|enter|fill in) <all-digits><once>?(in|into) (each cell \
        <without-repeats>in )?<houses><once>?"),
    (Requirement::Houses, "fill <houses>with <all-digits><once>?|<all-digits><must>appears? \
        <once>?in <houses><once>?"),
    (Requirement::Houses, "(fill (the grid|each cell|the cells) with <all-digits>(so\
        |such) that )?(<digits><no-repeat>|no digit repeats )(in|within) <houses>"),
    (Requirement::IrregularRegions, "<normal>(irregular|jigsaw) (killer )?(sudoku |regions )?\
        <rules-apply>"),
    (Requirement::Cages, "<clue>(is|are|gives?|shows?|indicates?) the (sum|total) of <digits>(\
        <in-cage>|inside |in it )"),
    (Requirement::Cages, "the (sum|total) of <digits><in-cage>(<must>(equals?|match|matches|is\
        |is equal to|be) <clue>|is <shown><corner>?<if-shown>?)"),
    (Requirement::Cages, "an area surrounded by a (dashed|dotted) line is <cage>"),
    (Requirement::DistinctCages, "(no (digit|number) (may |can )?|a (digit|number) <must-not>)\
        (repeats?|(be|is) repeated|appears? more than once) <in-cage>"),
    (Requirement::DistinctCages, "<cage><no-duplicate>(and <sum>)?|no (repeats|repeated digits) <in-cage>"),
    (Requirement::DistinctCages, "<cage><shows-sum>and <digits><distinct>\
        |<digits><distinct>and <cage><shows-sum>"),
    (Requirement::Diagonal, "diagonal "),
    (Requirement::RepeatingCages, "<digits>((may|can) repeat <in-cage>|<in-cage>(may\
        |can) repeat )"),
    (Requirement::Diagonal, "<digits>(also )?<no-repeat>(<in-cage>(or|nor) )?<on-diagonal>((or\
        |nor) <in-cage>)?"),
    (Requirement::Diagonal, "(<digits><on-diagonal>|<on-diagonal><digits>)<no-repeat>|<diagonal>(\
        <must>contains? <all-digits><once>?|<no-duplicate>)"),
    (Requirement::BothDiagonals, "<normal>((diagonals?|x) (killer )?(sudoku )?|(killer \
        |sudoku )+x )<rules-apply>"),
];

/// A pattern for each of [`SENTENCES`], compiled on first use: most prose needs only the first few.
static PATTERNS: [OnceLock<Regex>; SENTENCES.len()] = [const { OnceLock::new() }; _];

fn compile_production(production: &str) -> Regex {
    let expand = |pattern: String, (name, phrase): &(&str, &str)| {
        pattern.replace(name, &format!("({phrase})"))
    };
    let pattern =
        PHRASES.iter().fold(format!("^(also |additionally |ie )?({production})$"), expand);
    Regex::new(&pattern.replace('(', "(?:")).expect("the production is valid")
}

/// Whether `text` consists wholly of standard sentences for rules that `puzzle` has.
pub fn is_standard(text: &str, puzzle: &Puzzle) -> bool {
    let is_standard_sentence = |sentence: &str| {
        let sentence = normalize_sentence(sentence, puzzle.board());
        sentence.is_empty()
            || SENTENCES.iter().zip(&PATTERNS).any(|((requirement, production), pattern)| {
                requirement.is_satisfied(puzzle, &sentence)
                    && pattern.get_or_init(|| compile_production(production)).is_match(&sentence)
            })
    };
    if text.len() > MAX_LENGTH {
        return false;
    }
    let text = text.to_lowercase().lines().map(strip_list_marker).join("\n");
    let text = ["i.e.", "(ie ", "- "].iter().fold(text, |text, marker| text.replace(marker, ";"));
    // A line break may end a sentence or only wrap it.
    text.split(['.', '!', ';', ':'])
        .all(|part| part.lines().all(is_standard_sentence) || is_standard_sentence(part))
}

/// `line` without a leading `+`, `1.` or `1)`.
fn strip_list_marker(line: &str) -> &str {
    let line = line.trim_start().trim_start_matches('+');
    match line.as_bytes() {
        [b'0'..=b'9', b'.' | b')', b' ', ..] => &line[2..],
        _ => line,
    }
}

/// The words of a lower-case `sentence`, each followed by a space, with placeholders for the
/// numbers that match `board`. Other numbers and mathematical signs remain, and match nothing.
fn normalize_sentence(sentence: &str, board: &Board) -> String {
    let text = sentence.replace(['\'', '’'], "").replace('×', "x").replace('&', " and ");
    let words = text.split(|c: char| c.is_whitespace() || "-–—,()*_•#\"“”/".contains(c));
    let mut text = format!(" {} ", words.filter(|word| !word.is_empty()).join(" "));
    let ranges = ["", "to ", "through "].map(|word| format!("1 {word}{}", board.max_digit()));
    let mut numbers = ranges.map(|range| (range, "RANGE")).to_vec();
    if let Board::Killer(Killer { size, boxes, .. }) = board {
        numbers.push((format!("{size}x{size}"), "GRIDSIZE"));
        if let Boxes::Regular { rows, cols } = boxes {
            let sizes = [(rows, "x", cols), (cols, "x", rows), (rows, " by ", cols)];
            numbers.extend(sizes.map(|(a, sign, b)| (format!("{a}{sign}{b}"), "BOXSIZE")));
        }
    }
    for (number, placeholder) in numbers {
        text = text.replace(&format!(" {number} "), &format!(" {placeholder} "));
    }
    text.trim_start().to_owned()
}

impl Requirement {
    fn is_satisfied(self, puzzle: &Puzzle, sentence: &str) -> bool {
        let Some(killer) = puzzle.board().as_killer() else {
            return matches!(self, Self::None | Self::Kakuro);
        };
        let cages = puzzle.clues();
        let satisfies = |other: Self| other.is_satisfied(puzzle, sentence);
        let has_regions = matches!(killer.boxes, Boxes::Regions(_));
        match self {
            Self::None => true,
            Self::Kakuro => false,
            Self::Houses => {
                let is_region = |house: &House| matches!(house, House::Box(_) | House::Region(_));
                killer.houses().filter(is_region).count() == killer.size
                    && (has_regions || !sentence.contains("irregular"))
            }
            Self::IrregularRegions => satisfies(Self::Houses) && has_regions,
            Self::Cages => !cages.is_empty(),
            Self::DistinctCages => satisfies(Self::Cages) && cages.iter().all(|cage| !cage.repeats),
            Self::RepeatingCages => satisfies(Self::Cages) && cages.iter().all(|cage| cage.repeats),
            Self::Killer => satisfies(Self::Houses) && satisfies(Self::DistinctCages),
            Self::BothDiagonals => killer.diagonals,
            Self::Diagonal => {
                let is_cage = |house| {
                    let cells = killer.list_house_cells(house).into_iter().sorted().collect_vec();
                    cages.iter().any(|cage| !cage.repeats && cage.cells.iter().sorted().eq(&cells))
                };
                let is_plural = ["diagonals ", "lines ", "both ", "each ", "either ", "any "]
                    .iter()
                    .any(|word| sentence.contains(word));
                let has_one = (is_cage(House::RisingDiagonal) && !sentence.contains("negative"))
                    || (is_cage(House::FallingDiagonal) && !sentence.contains("positive"));
                (killer.diagonals || (has_one && !is_plural))
                    && (!sentence.contains("cage") || satisfies(Self::DistinctCages))
            }
        }
    }
}
