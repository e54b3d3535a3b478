//! Reads a player's partly filled grid.
//!
//! Invariant: the puzzle's shape decides how the text is read. Text of another shape is an error,
//! and is never padded or cropped.

use crate::format::normalize_newlines;
use crate::puzzle::{Board, Cell, Grid, Puzzle};
use crate::text::escape_controls;

/// Why text is not a player's grid for the puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ProgressError {
    /// The category of the error.
    pub kind: ProgressErrorKind,
    message: String,
}

/// The category and location of a [`ProgressError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProgressErrorKind {
    /// The number of rows does not match the board.
    RowCount,
    /// The number of cells in this row does not match the board.
    RowLength(RowLocation),
    /// This row has a token that is not a digit, an empty cell or a black cell.
    InvalidToken(RowLocation),
    /// This cell has a digit that is out of range, or is black in only one of text and puzzle.
    InvalidEntry(RowLocation, Cell),
}

/// Where a row is in the text, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum RowLocation {
    /// A line of plain text.
    #[strum(to_string = "line {0}")]
    Line(usize),
    /// An element of a JSON list.
    #[strum(to_string = "row {0}")]
    JsonRow(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Square {
    /// 0 is an empty cell.
    Digit(u32),
    /// An empty spreadsheet field, which may be padding.
    Blank,
    Black,
}

type Row = (RowLocation, Vec<Square>);

/// Reads rows of digits, with `.`, `0` or `_` for an empty cell, or a JSON list of rows.
///
/// Separators are optional if the maximum digit is at most 9. A Kakuro's black cells may also be
/// `#`, `x` or their clues, and its clue row and column may both be omitted.
pub fn read_progress(text: &str, puzzle: &Puzzle) -> Result<Grid, ProgressError> {
    let ((height, width), max_digit) = (puzzle.board().shape(), puzzle.board().max_digit());
    let mut rows = parse_json_rows(text).map_or_else(|| parse_text_rows(text, max_digit), Ok)?;
    let margin = match_shape(&mut rows, puzzle.board())?;
    let mut grid = Grid::empty(height, width);
    for (row, (location, squares)) in rows.into_iter().enumerate() {
        for (col, square) in squares.into_iter().enumerate() {
            let cell = Cell::new(row + margin, col + margin);
            let cause = match (square, puzzle.is_fillable(cell)) {
                (Square::Digit(0) | Square::Blank, _) | (Square::Black, false) => continue,
                (Square::Black, true) => "is marked black, but it takes a digit".into(),
                (Square::Digit(digit), false) => format!("has a {digit}, but it is a black cell"),
                (Square::Digit(digit), true) if digit > max_digit.into() => {
                    format!("has {digit}, but the digits go up to {max_digit}")
                }
                (Square::Digit(digit), true) => {
                    grid[cell] = digit as u8;
                    continue;
                }
            };
            let kind = ProgressErrorKind::InvalidEntry(location, cell);
            return Err(ProgressError { kind, message: format!("{location}: {cell} {cause}") });
        }
    }
    Ok(grid)
}

fn parse_json_rows(text: &str) -> Option<Vec<Row>> {
    let rows: Vec<Vec<Option<u32>>> = serde_json::from_str(text).ok()?;
    let rows =
        rows.iter().map(|row| row.iter().map(|digit| Square::Digit(digit.unwrap_or(0))).collect());
    Some((1..).map(RowLocation::JsonRow).zip(rows).collect())
}

/// Does not use the line classes of puzzle text: `,,,` and `###` are rows here.
fn parse_text_rows(text: &str, max_digit: u8) -> Result<Vec<Row>, ProgressError> {
    let mut rows = Vec::new();
    for (location, line) in (1..).map(RowLocation::Line).zip(normalize_newlines(text).split('\n')) {
        let is_ruler = (line.contains("--")
            || line.contains("==")
            || line.contains(['─', '━', '═']))
            && line.chars().all(|c| "-+=|:".contains(c) || is_box_drawing(c) || c.is_whitespace());
        if is_ruler || line.starts_with("```") {
            continue;
        }
        match parse_squares(line, max_digit) {
            Ok(squares) => rows.extend((!squares.is_empty()).then_some((location, squares))),
            Err(_) if is_comment_or_title(line, &rows) => {}
            Err(token) => {
                let token: String = escape_controls(token).chars().take(20).collect();
                let cause = "is not a digit; write . or 0 or _ for an empty cell";
                let message = format!("{location}: \"{token}\" {cause}");
                return Err(ProgressError {
                    kind: ProgressErrorKind::InvalidToken(location),
                    message,
                });
            }
        }
    }
    Ok(rows)
}

fn is_comment_or_title(line: &str, previous_rows: &[Row]) -> bool {
    let has_word = line.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1);
    let tokens = line.split([',', ';', '\t', ' ']).filter(|token| !token.is_empty());
    // A line that is mostly single characters is a mistyped row.
    let single_count = tokens.clone().filter(|token| token.len() == 1).count();
    let is_title = previous_rows.iter().all(is_blank) && 2 * single_count <= tokens.count();
    has_word && (is_title || line.trim_start().starts_with('#'))
}

fn is_box_drawing(character: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&character)
}

fn is_blank((_, squares): &Row) -> bool {
    squares.iter().all(|&square| square == Square::Blank)
}

/// The squares of `line`, or its first invalid token.
fn parse_squares(line: &str, max_digit: u8) -> Result<Vec<Square>, &str> {
    let is_separator = |c: char| c.is_whitespace() || "|\"'[]".contains(c) || is_box_drawing(c);
    let fields: Vec<&str> = line.split([',', ';', '\t']).collect();
    let mut squares = Vec::new();
    for field in &fields {
        let previous_count = squares.len();
        for token in field.split(is_separator).filter(|token| !token.is_empty()) {
            if token.contains('\\') {
                squares.push(Square::Black);
            } else if max_digit > 9 && token.contains(char::is_numeric) {
                squares.push(Square::Digit(token.parse().or(Err(token))?));
            } else {
                for character in token.chars() {
                    squares.push(match character {
                        '.' | '_' | '-' | '?' | '·' => Square::Digit(0),
                        '#' | 'x' | 'X' | '*' => Square::Black,
                        _ => Square::Digit(character.to_digit(10).ok_or(token)?),
                    });
                }
            }
        }
        if squares.len() == previous_count && fields.len() > 1 {
            squares.push(Square::Blank);
        }
    }
    Ok(squares)
}

/// Gives `rows` the board's shape. Returns 1 if they omit the clue row and column, otherwise 0.
fn match_shape(rows: &mut Vec<Row>, board: &Board) -> Result<usize, ProgressError> {
    let ((height, width), is_kakuro) = (board.shape(), matches!(board, Board::Kakuro(_)));
    let mut margins = 0..=usize::from(is_kakuro);
    if let [(location, squares)] = &rows[..]
        && let Some(margin) = margins.clone().find(|m| (height - m) * (width - m) == squares.len())
    {
        *rows = squares.chunks(width - margin).map(|row| (*location, row.to_vec())).collect();
    }
    // A blank row may be a row of empty cells, so it is padding only if the others fill the board.
    if rows.len() > height && rows.iter().filter(|row| !is_blank(row)).count() == height {
        rows.retain(|row| !is_blank(row));
    }
    let note = " without the clue row and column";
    let Some(margin) = margins.find(|margin| height - margin == rows.len()) else {
        let actual = format_count(rows.len(), "row");
        let alternative = if is_kakuro { format!(", or {}{note}", height - 1) } else { "".into() };
        let message = format!("it has {actual}, but the puzzle has {height}{alternative}");
        return Err(ProgressError { kind: ProgressErrorKind::RowCount, message });
    };
    let (expected, note) = (width - margin, if margin > 0 { note } else { "" });
    for (location, squares) in rows {
        if squares.iter().skip(expected).all(|&square| square == Square::Blank) {
            squares.truncate(expected);
        }
        if squares.len() != expected {
            let actual = format_count(squares.len(), "cell");
            let message =
                format!("{location} has {actual}, but a row of the puzzle has {expected}{note}");
            return Err(ProgressError { kind: ProgressErrorKind::RowLength(*location), message });
        }
    }
    Ok(margin)
}

fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
