//! Builds a Kakuro from a table of squares, which is how every format but JSON encodes it.
//!
//! Invariant: every sum has white cells after it.

use itertools::Itertools;

use super::string::parse_sum;
use crate::format::error::{ParseResult, ReadError};
use crate::puzzle::{Board, Cell, Clue, Direction, Givens, Kakuro, Puzzle};

const DIRECTIONS: [Direction; 2] = [Direction::Across, Direction::Down];

#[derive(Clone, Copy, PartialEq)]
pub enum Square {
    /// The sums, by [`Direction`].
    Black([Option<u32>; 2]),
    /// The given digit, or 0.
    White(u8),
    /// These three are black or white by dialect: see [`KakuroBuilder::resolve_dialect`].
    Dash,
    Empty,
    Cross,
}

pub const BLACK: Square = Square::Black([None; 2]);

impl Square {
    pub fn clue(down: Option<u32>, across: Option<u32>) -> Self {
        Self::Black([across, down])
    }

    /// Parses a `field` in which one of `dividers` separates the down sum from the across sum.
    pub fn parse(field: &str, dividers: &[&str]) -> Option<Self> {
        let parse_side = |side: &str| parse_sum(side.trim(), &["", "0", "-", "?", "x", "X", "#"]);
        Some(match field.as_bytes() {
            [] => Self::Empty,
            b"-" => Self::Dash,
            b"." | b"?" => Self::White(0),
            [digit @ b'0'..=b'9'] => Self::White(digit - b'0'),
            b"#" | b"*" => BLACK,
            bytes if bytes.iter().all(|&byte| byte == b'_') => Self::White(0),
            bytes if bytes.iter().all(|byte| byte.eq_ignore_ascii_case(&b'x')) => Self::Cross,
            _ => {
                let (down, across) =
                    dividers.iter().find_map(|divider| field.split_once(divider))?;
                Self::clue(parse_side(down)?, parse_side(across)?)
            }
        })
    }

    pub fn get_sum(self, direction: Direction) -> Option<u32> {
        if let Self::Black(sums) = self { sums[direction as usize] } else { None }
    }
}

pub struct KakuroBuilder<'a> {
    pub cols: usize,
    /// In reading order, with the clue row and column.
    pub squares: Vec<Square>,
    /// The span of each square.
    pub spans: Vec<&'a str>,
    /// The format's order of the two sums of a clue, for error messages.
    pub sum_order: &'static str,
}

impl KakuroBuilder<'_> {
    fn build_error(&self, index: usize, cause: &str) -> ReadError {
        ReadError::at(self.spans[index], format!("{} {cause}", Cell::from_index(index, self.cols)))
    }

    fn is_on_border(&self, index: usize) -> bool {
        index < self.cols || index.is_multiple_of(self.cols)
    }

    /// The indices of the squares after `index`, up to the edge.
    fn iter_following(&self, index: usize, direction: Direction) -> impl Iterator<Item = usize> {
        let (step, end) = match direction {
            Direction::Across => (1, (index + 1).next_multiple_of(self.cols)),
            Direction::Down => (self.cols, self.squares.len()),
        };
        (index + step..end).step_by(step)
    }

    /// The white cells directly after the square at `index`.
    fn iter_run(&self, index: usize, direction: Direction) -> impl Iterator<Item = Cell> {
        self.iter_following(index, direction)
            .take_while(|&next| matches!(self.squares[next], Square::White(_)))
            .map(|next| Cell::from_index(next, self.cols))
    }

    /// The square index and the direction of each sum.
    fn iter_sums(&self) -> impl Iterator<Item = (usize, Direction)> {
        let indices = (0..self.squares.len()).cartesian_product(DIRECTIONS);
        indices.filter(|&(index, direction)| self.squares[index].get_sum(direction).is_some())
    }

    /// The sums that have no white cell after them.
    fn iter_unused_sums(&self) -> impl Iterator<Item = (usize, Direction)> {
        self.iter_sums()
            .filter(|&(index, direction)| self.iter_run(index, direction).next().is_none())
    }

    /// Makes each dash, empty field and cross black or white. The symbol that most often follows
    /// a sum is white.
    pub fn resolve_dialect(mut self) -> ParseResult<Self> {
        let find_next = |(index, direction)| self.iter_following(index, direction).next();
        let followers =
            self.iter_sums().filter_map(find_next).map(|i| self.squares[i]).collect_vec();
        let count_uses = |symbol: &Square| followers.iter().filter(|&s| s == symbol).count();
        let symbols = [Square::Cross, Square::Dash, Square::Empty, Square::White(0)];
        let white = symbols.into_iter().max_by_key(count_uses).filter(|s| count_uses(s) > 0);
        for (symbol, name) in symbols.into_iter().zip(["x", "-", "an empty field"]) {
            let indices = self.squares.iter().positions(|&square| square == symbol);
            let (border, inner): (Vec<_>, Vec<_>) = indices.partition(|&i| self.is_on_border(i));
            let is_white = white == Some(symbol);
            let is_ambiguous = match symbol {
                Square::Cross => is_white && !border.is_empty(),
                _ => !is_white && border.is_empty(),
            };
            if is_ambiguous && let Some(&index) = inner.first() {
                let cause = format!("is {name}, which could be black or white; write \\ or _");
                return Err(self.build_error(index, &cause));
            }
            let square = if is_white { Square::White(0) } else { BLACK };
            inner.into_iter().for_each(|index| self.squares[index] = square);
            border.into_iter().for_each(|index| self.squares[index] = BLACK);
        }
        Ok(self)
    }

    /// Removes the sums that have no white cell after them, which pzprjs treats as decoration.
    pub fn remove_unused_sums(mut self) -> Self {
        for (index, direction) in self.iter_unused_sums().collect_vec() {
            if let Square::Black(sums) = &mut self.squares[index] {
                sums[direction as usize] = None;
            }
        }
        self
    }

    fn check_sums_have_runs(&self) -> ParseResult<()> {
        let Some((index, direction)) = self.iter_unused_sums().next() else { return Ok(()) };
        let other = DIRECTIONS[1 - direction as usize];
        let mut cause = format!("has no white cells for its {direction} sum");
        if self.iter_run(index, other).count() > 0 && self.squares[index].get_sum(other).is_none() {
            cause += &format!("; down and across seem swapped: a clue is {}", self.sum_order);
        }
        Err(self.build_error(index, &cause))
    }

    pub fn build(self) -> ParseResult<Puzzle> {
        let (mut clues, mut givens) = (Vec::new(), Givens::new());
        let build_run = |index: usize, direction| {
            let Square::Black(sums) = self.squares[index] else { return None };
            Some(Clue::new(sums[direction as usize], self.iter_run(index, direction)))
        };
        for (index, &square) in self.squares.iter().enumerate() {
            let Square::White(digit) = square else { continue };
            if self.is_on_border(index) {
                let cause = "is white, but row 1 and column 1 hold the clues";
                return Err(self.build_error(index, cause));
            }
            givens.extend((digit != 0).then(|| (Cell::from_index(index, self.cols), digit)));
            let across = build_run(index - 1, Direction::Across);
            let down = build_run(index - self.cols, Direction::Down);
            // A run of one cell with no sum is redundant, unless it alone makes the cell white.
            let is_isolated = down.as_ref().is_some_and(|run| run.cells.len() == 1);
            let is_constraint = |run: &Clue| run.sum.is_some() || run.cells.len() > 1;
            clues.extend(across.filter(|run| is_constraint(run) || is_isolated));
            clues.extend(down.filter(is_constraint));
        }
        self.check_sums_have_runs()?;
        let rows = self.squares.len().checked_div(self.cols).unwrap_or(0);
        let puzzle = Puzzle::new(Board::Kakuro(Kakuro { rows, cols: self.cols }), clues, givens);
        puzzle.map_err(|error| ReadError::at(self.spans.first().unwrap_or(&""), error))
    }
}
