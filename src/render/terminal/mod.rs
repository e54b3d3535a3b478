//! Draws a puzzle as text for a terminal.
//!
//! Invariant: no information depends on color. Without it, a given is `(5)`, a marked cell `*5*`
//! and a marked sum `12*`.

mod kakuro;
mod killer;
mod table;

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use anstyle::{AnsiColor, Style};

use super::get_digit;
use crate::puzzle::{Board, Cell, Grid, Puzzle, ShapeError};

// These styles are legible on both dark and light backgrounds.
const GIVEN: Style = Style::new().bold().underline();
const SOLVED: Style = AnsiColor::Cyan.on_default().bold();
const SUM: Style = AnsiColor::Yellow.on_default();
const MARKED: Style = AnsiColor::Red.on_default().bold().invert();
const DIMMED: Style = Style::new().dimmed();

/// A puzzle as lines of text, with optional digits and highlights. [`Display`] draws it.
///
/// ```
/// use cagesat::{Cell, format, render::Picture};
///
/// let puzzle = format::read("\\ 4\\ 6\\ \n \\3 1 _ \n \\7 _ _")?;
/// let picture = Picture::new(&puzzle).mark_cells([Cell::new(2, 2)]).to_string();
/// assert!(picture.contains("(1)") && picture.contains("* *"));
/// # Ok::<(), format::ReadError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Picture<'a> {
    puzzle: &'a Puzzle,
    digits: Option<&'a Grid>,
    marked_cells: BTreeSet<Cell>,
    marked_clues: BTreeSet<usize>,
    has_color: bool,
}

impl<'a> Picture<'a> {
    /// The unsolved puzzle, without color.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let (marked_cells, marked_clues) = Default::default();
        Self { puzzle, digits: None, marked_cells, marked_clues, has_color: false }
    }

    /// Fills in a complete or partial solution. Fails unless `grid` has the board's shape.
    pub fn with_digits(self, grid: &'a Grid) -> Result<Self, ShapeError> {
        self.puzzle.verify_shape(grid)?;
        Ok(Self { digits: Some(grid), ..self })
    }

    /// Highlights `cells`, ignoring those that are black or outside the board.
    pub fn mark_cells(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.marked_cells.extend(cells);
        self
    }

    /// Highlights sums by their `indices` in [`Puzzle::clues`], ignoring those out of range.
    pub fn mark_clues(mut self, indices: impl IntoIterator<Item = usize>) -> Self {
        let clue_count = self.puzzle.clues().len();
        self.marked_clues.extend(indices.into_iter().filter(|&index| index < clue_count));
        self
    }

    /// Enables or disables ANSI colors.
    pub fn with_color(self, has_color: bool) -> Self {
        Self { has_color, ..self }
    }

    fn apply_style<T: Display>(&self, style: Style, text: T) -> impl Display + use<T> {
        let has_color = self.has_color;
        fmt::from_fn(
            move |f| if has_color { write!(f, "{style}{text}{style:#}") } else { text.fmt(f) },
        )
    }

    /// Writes a fillable cell in `width` characters, at least two more than `max_digit` has.
    fn write_cell(&self, cell: Cell, width: usize, out: &mut String) -> fmt::Result {
        let (digit, is_given) = get_digit(self.puzzle, self.digits, cell);
        let (style, open, close) = match (self.marked_cells.contains(&cell), is_given) {
            (true, _) => (MARKED, '*', '*'),
            (_, true) if self.has_color => (GIVEN, ' ', ' '),
            (_, true) => (GIVEN, '(', ')'),
            _ => (SOLVED, ' ', ' '),
        };
        let digit_width = if self.puzzle.board().max_digit() > 9 { 2 } else { 1 };
        let text = fmt::from_fn(|f| match digit {
            Some(digit @ ..10) if digit_width == 2 => write!(f, " {open}{digit}{close}"),
            Some(digit) => write!(f, "{open}{digit}{close}"),
            None => write!(f, "{open}{:digit_width$}{close}", ""),
        });
        let (left, right) = ((width - digit_width - 2) / 2, (width - digit_width - 1) / 2);
        write!(out, "{:left$}{}{:right$}", "", self.apply_style(style, text), "")
    }

    /// The text and style of the sum of clue `index`. A missing sum is shown as `placeholder`.
    fn format_sum(&self, index: usize, placeholder: &str) -> (String, Style) {
        let sum = self.puzzle.clues()[index].sum;
        let text = sum.map_or_else(|| placeholder.to_owned(), |sum| sum.to_string());
        if self.marked_clues.contains(&index) { (text + "*", MARKED) } else { (text, SUM) }
    }
}

impl Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.puzzle.board() {
            Board::Killer(board) => killer::draw_board(self, board, f),
            Board::Kakuro(_) => kakuro::draw_board(self, f),
        }
    }
}
