//! Draws a puzzle as vector graphics, for SVG, PNG and PDF.
//!
//! Invariant: all three formats paint the same [`Drawing`], which shows every rule of the puzzle.

mod drawing;
mod kakuro;
mod killer;
#[cfg(feature = "print")]
pub mod print;
mod svg;

use super::get_digit;
use crate::puzzle::{Board, Grid, Puzzle, ShapeError};
use crate::text::escape_controls;
use drawing::{Align, CELL_SIZE, Color, Drawing, TextStyle, estimate_width, get_cell_point};

const SOLVED_COLOR: Color = [0x1d, 0x4f, 0xa8];
const NOTE_COLOR: Color = [0x55; 3];
const MARGIN: f32 = 0.2 * CELL_SIZE;
const MAX_CAPTION_LENGTH: usize = 120;

/// A puzzle in newspaper style, captioned with its title and author.
///
/// ```
/// let puzzle = cagesat::format::read("\\ 4\\ 6\\ \n \\3 _ _ \n \\7 _ _")?;
/// assert!(cagesat::render::Sheet::new(&puzzle).svg().contains(">7</text>"));
/// # Ok::<(), cagesat::format::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sheet<'a> {
    puzzle: &'a Puzzle,
    digits: Option<&'a Grid>,
    title: Option<&'a str>,
}

impl<'a> Sheet<'a> {
    /// The unsolved puzzle.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, digits: None, title: puzzle.labels.title.as_deref() }
    }

    /// Fills in a complete or partial solution. Fails unless `grid` has the board's shape.
    pub fn with_digits(self, grid: &'a Grid) -> Result<Self, ShapeError> {
        self.puzzle.verify_shape(grid)?;
        Ok(Self { digits: Some(grid), ..self })
    }

    /// An SVG file. Its numbers are text in the viewer's sans-serif font.
    pub fn svg(self) -> String {
        std::fmt::from_fn(|f| svg::write_svg(&self.build_drawing(), f)).to_string()
    }

    /// The top left corner of the grid is the origin. Captions are above it, and legends below.
    fn build_drawing(self) -> Drawing {
        let (rows, cols) = self.puzzle.board().shape();
        let [width, height] = drawing::get_corner(rows, cols);
        let mut drawing = Drawing::new([-MARGIN; 2], [width + MARGIN, height + MARGIN]);
        let mut legends = Vec::new();
        match self.puzzle.board() {
            Board::Killer(board) => legends = killer::draw_board(self.puzzle, board, &mut drawing),
            Board::Kakuro(_) => kakuro::draw_board(self.puzzle, &mut drawing),
        }
        self.draw_digits(&mut drawing);

        let mut add_caption = |text: &str, style: TextStyle, baseline: f32| {
            let mut line: String = escape_controls(text).chars().take(MAX_CAPTION_LENGTH).collect();
            line.extend(text.chars().nth(MAX_CAPTION_LENGTH).map(|_| '…'));
            let size = style.size.min(width / estimate_width(&line));
            drawing.add_text([0.0, baseline], TextStyle { size, ..style }, line);
            drawing.top_left[1] = drawing.top_left[1].min(baseline - style.size - MARGIN / 2.0);
            drawing.bottom_right[1] = drawing.bottom_right[1].max(baseline + MARGIN);
        };
        let size = (width / 24.0).max(0.26 * CELL_SIZE);
        let title_style = TextStyle::new_bold(size, Align::Left);
        let note_style = TextStyle::new_regular(0.62 * size, NOTE_COLOR, Align::Left);
        let mut baseline = -0.6 * size;
        if let Some(author) = &self.puzzle.labels.author {
            add_caption(&format!("by {author}"), note_style, baseline);
            baseline -= size;
        }
        if let Some(title) = self.title {
            add_caption(title, title_style, baseline);
        }
        for (index, legend) in legends.iter().enumerate() {
            add_caption(legend, note_style, height + (index as f32 + 1.1) * 0.9 * size);
        }
        drawing
    }

    /// Givens are bold, so that they differ from solved digits in monochrome too.
    fn draw_digits(self, drawing: &mut Drawing) {
        let board = self.puzzle.board();
        let size = CELL_SIZE * if board.max_digit() > 9 { 0.46 } else { 0.56 };
        let given_style = TextStyle::new_bold(size, Align::Center);
        let solved_style = TextStyle::new_regular(size, SOLVED_COLOR, Align::Center);
        // A Killer's digit is below the center, to clear the cage's sum.
        let center = [0.5, if matches!(board, Board::Killer(_)) { 0.55 } else { 0.5 }];
        for cell in self.puzzle.cells() {
            if let (Some(digit), is_given) = get_digit(self.puzzle, self.digits, cell) {
                let style = if is_given { given_style } else { solved_style };
                drawing.add_number(get_cell_point(cell, center), style, digit.to_string());
            }
        }
    }
}
