//! Cage lines of bare numbers, such as `7;0,0;0,1` or `1,1,1,2,13`.
//!
//! Invariant: the sum is at the same end of every line, and that end is chosen only if the
//! punctuation or a tiling of the grid rules out the other.

use itertools::Itertools;

use super::{CageList, MAX_CELL_COUNT, Notation, RawCage};
use crate::format::error::{ParseResult, UNKNOWN_FORMAT};
use crate::format::grammar::header;
use crate::format::source::tokenize;

/// A sum and at least one pair.
pub struct NumberLine<'a> {
    line: &'a str,
    numbers: Vec<u32>,
    /// The trimmed text between each two numbers.
    separators: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum SumPosition {
    First,
    Last,
}

impl<'a> NumberLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let text = header::get_value(line, &["cage"]).unwrap_or(line);
        let tokens = tokenize(text, ":=+()[]{}").take(2 * MAX_CELL_COUNT + 2).collect_vec();
        let numbers: Vec<u32> = tokens.iter().map(|token| token.parse()).try_collect().ok()?;
        let ranges = tokens.iter().filter_map(|token| text.substr_range(token)).tuple_windows();
        let separators = ranges.map(|(left, right)| text[left.end..right.start].trim()).collect();
        (numbers.len() >= 3 && numbers.len() % 2 == 1).then_some(Self { line, numbers, separators })
    }

    fn to_cage(&self, position: SumPosition) -> RawCage<'a> {
        let mut numbers = self.numbers.clone();
        let sum =
            numbers.remove(if position == SumPosition::First { 0 } else { numbers.len() - 1 });
        RawCage { span: self.line, sum: Some(sum), cells: numbers.as_chunks().0.to_vec() }
    }
}

/// The separator inside the pairs, if it is a valid one and the same in all of them.
fn find_pair_separator<'a>(lines: &[NumberLine<'a>], position: SumPosition) -> Option<&'a str> {
    let first = usize::from(position == SumPosition::First);
    let mut separators = lines.iter().flat_map(|line| line.separators[first..].iter().step_by(2));
    let separator = *separators.all_equal_value().ok()?;
    matches!(separator, "" | "," | ";").then_some(separator)
}

/// The cages of `lines`, which are not empty, on a grid of side `size` if that is stated.
pub fn build_list<'a>(lines: &[NumberLine<'a>], size: Option<usize>) -> ParseResult<CageList<'a>> {
    let build = |position| CageList {
        notation: Notation::Pair,
        cages: lines.iter().map(|line| line.to_cage(position)).collect(),
    };
    let positions = [SumPosition::First, SumPosition::Last].into_iter();
    let candidates =
        positions.filter_map(|p| Some((p, find_pair_separator(lines, p)?))).collect_vec();
    let lists = candidates.iter().map(|&(position, _)| build(position));
    if let Some(list) = lists.min_by_key(|list| list.count_defects(size))
        && let Some(fit) = list.fit_grid(size)
        && (fit.coverage.uncovered.is_empty() || fit.coverage.is_near_tiling())
    {
        return Ok(list);
    }
    match candidates[..] {
        [(position, _)] | [(position, ","), (_, "" | ";")] | [(_, "" | ";"), (position, ",")] => {
            Ok(build(position))
        }
        _ => bail!(
            lines[0].line,
            "{UNKNOWN_FORMAT}: as cages, each a sum with number pairs, these lines do not tile a \
             square grid. Write a cage as 7: r1c1 r1c2, and givens as givens: r1c2=5"
        ),
    }
}
