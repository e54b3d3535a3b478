//! The `key: value` lines that letter maps and cage lists share: `box`, `diagonals` and `givens`.
//!
//! Invariant: a setting is stated at most once, so no line overrides another.

use super::header::{get_value, parse_size};
use super::killer::{KillerBuilder, parse_a1};
use crate::format::error::{ParseResult, ResultExt, SEPARATOR_HINT};
use crate::format::source::{is_separator, tokenize, trim_separators};
use crate::puzzle::{Boxes, Cell};

#[derive(Default)]
pub struct Settings<'a> {
    pub box_shape: Option<&'a str>,
    diagonals: Option<&'a str>,
    /// The values of the `givens:` lines.
    givens: Vec<&'a str>,
}

impl<'a> Settings<'a> {
    /// Consumes `line` if it is a setting.
    pub fn consume_key(&mut self, line: &'a str) -> ParseResult<bool> {
        let get_setting = |keys| get_value(line, keys).map(trim_separators);
        let previous = if let Some(value) = get_setting(&["box", "boxes"]) {
            self.box_shape.replace(value)
        } else if let Some(value) = get_setting(&["diagonals", "diagonal"]) {
            self.diagonals.replace(value)
        } else if let Some(value) = get_setting(&["givens", "given"]) {
            self.givens.push(value);
            None
        } else {
            return Ok(false);
        };
        ensure!(previous.is_none(), line, "this setting is repeated; {SEPARATOR_HINT}");
        Ok(true)
    }

    pub fn apply(&self, builder: &mut KillerBuilder) -> ParseResult<()> {
        if let Some(shape) = self.box_shape {
            let Some(&[rows, cols]) = parse_size(shape).as_deref() else {
                bail!(shape, "expected a box's rows and columns, such as 2x3");
            };
            builder.set_boxes(Boxes::Regular { rows, cols }).or_at(shape)?;
        }
        if let Some(value) = self.diagonals {
            builder.diagonals = match value.to_lowercase().as_str() {
                "yes" | "true" => [true; 2],
                "no" | "false" => [false; 2],
                _ => bail!(value, "diagonals is yes or no"),
            };
        }
        self.givens.iter().try_for_each(|list| parse_givens(list, builder))
    }
}

/// Parses pairs such as `r1c2=5`, or a whole grid of givens.
fn parse_givens(list: &str, builder: &mut KillerBuilder) -> ParseResult<()> {
    let size = builder.killer.size;
    if let Some(digits) = parse_givens_grid(list, size) {
        return builder.add_givens(digits).or_at(list);
    }
    let mut tokens = tokenize(list, "=:+[]{}").filter(|token| *token != "-");
    while let Some(name) = tokens.next() {
        // Past row I, a name such as J1 depends on whether that letter is skipped.
        let cell = match parse_a1(name) {
            Some([row @ ..=9, col @ (1..)]) => Some(Cell::new(row as usize - 1, col as usize - 1)),
            _ => name.parse().ok(),
        };
        let Some((cell, digit)) = cell.zip(tokens.next().and_then(|d| d.parse().ok())) else {
            bail!(name, "expected givens such as r1c2=5, or {} digits and dots", size * size);
        };
        builder.add_given(cell, digit).or_at(name)?;
    }
    Ok(())
}

/// Parses a grid of up to 9x9 that has a digit for each cell, with `.` or `0` for an empty one.
pub fn parse_givens_grid(text: &str, size: usize) -> Option<Vec<Option<u32>>> {
    let symbols = text.chars().filter(|&c| !is_separator(c)).take(size * size + 1);
    let digits =
        symbols.map(|c| if matches!(c, '.' | '0') { Some(None) } else { c.to_digit(10).map(Some) });
    digits.collect::<Option<Vec<_>>>().filter(|digits| size <= 9 && digits.len() == size * size)
}
