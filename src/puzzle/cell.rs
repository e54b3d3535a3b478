//! A position on the board, and its name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A position on the board. Cells sort in reading order.
///
/// The fields count from 0 and the name from 1: `Cell::new(1, 2)` is `r2c3`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row, from 0 at the top.
    pub row: u16,
    /// The column, from 0 at the left.
    pub col: u16,
}

impl Cell {
    /// The cell at a row and column counted from 0. An index above `u16::MAX` saturates, off every board.
    pub fn new(row: usize, col: usize) -> Self {
        let narrow = |index: usize| u16::try_from(index).unwrap_or(u16::MAX);
        Self { row: narrow(row), col: narrow(col) }
    }

    /// The cell at `index` in reading order on a board `cols` wide.
    pub(crate) fn from_index(index: usize, cols: usize) -> Self {
        Self::new(index / cols, index % cols)
    }

    /// The cell's index in reading order on a board `cols` wide.
    pub(crate) fn index(self, cols: usize) -> usize {
        usize::from(self.row) * cols + usize::from(self.col)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", u32::from(self.row) + 1, u32::from(self.col) + 1)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text that does not name a cell.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a cell; cells are named like r2c3, counting from 1")]
pub struct ParseCellError(String);

impl FromStr for Cell {
    type Err = ParseCellError;

    /// Reads `r2c3` in either letter case.
    #[inline]
    fn from_str(name: &str) -> Result<Self, ParseCellError> {
        if let Some((row, rest)) = parse_coordinate(b'r', name.as_bytes())
            && let Some((col, [])) = parse_coordinate(b'c', rest)
        {
            return Ok(Self { row, col });
        }
        std::hint::cold_path();
        Err(ParseCellError(name.chars().take(40).collect()))
    }
}

/// Reads `letter` and a number from 1; returns the number counted from 0, and the rest.
#[inline]
fn parse_coordinate(letter: u8, text: &[u8]) -> Option<(u16, &[u8])> {
    let (first, mut rest) = text.split_first()?;
    if first.to_ascii_lowercase() != letter {
        return None;
    }
    let mut number: u16 = 0;
    while let [digit @ b'0'..=b'9', tail @ ..] = rest {
        number = number.checked_mul(10)?.checked_add(u16::from(digit - b'0'))?;
        rest = tail;
    }
    Some((number.checked_sub(1)?, rest))
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Cell {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(NameVisitor)
    }
}

struct NameVisitor;

impl de::Visitor<'_> for NameVisitor {
    type Value = Cell;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a cell name such as \"r2c3\"")
    }

    #[inline]
    fn visit_str<E: de::Error>(self, name: &str) -> Result<Cell, E> {
        name.parse().map_err(E::custom)
    }
}
