//! A Killer as a list of cages, in text or in JSON, with cells in any of three notations.
//!
//! Invariant: the size and the index of the first row are stated, or the cages determine
//! them. The row comes first; where that matters, the [`Reading`] also has the transposed puzzle.

pub mod json;
mod numbers;
mod text;

use itertools::Itertools;

use crate::format::error::{ParseResult, ReadError, ResultExt, SEPARATOR_HINT};
use crate::format::grammar::killer::{KillerBuilder, STANDARD_SIZE};
use crate::format::{AmbiguityKind, Reading};
use crate::puzzle::{Boxes, Cell, Clue, Coverage, Killer, Puzzle};
pub use text::{accepts_line, detect_notation, parse};

const MAX_CELL_COUNT: usize = Killer::MAX_SIZE * Killer::MAX_SIZE;
/// Overlapping cages may outnumber the cells.
const MAX_CAGE_COUNT: usize = 4 * MAX_CELL_COUNT;
/// The row that `I` names in A1 notation.
const ROW_I: u32 = 9;

const UNCERTAIN_PAIRS: &str = "these number pairs do not tile a square grid, so their format is \
    not certain: they may count from 0 or from 1. Write each cage as 7: r1c1 r1c2, under a line \
    such as size: 9";
const UNCERTAIN_SIZE: &str =
    "the cages do not fill a square grid; check them, or add a line such as size: 9";
const TRANSPOSED: &str = "with the row first these cages have no solution, but the transposed \
    puzzle, with the column first, has one; swap the two parts of each cell, or write cells as r1c2";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    /// `r1c2`
    RowColumn,
    /// `A2`
    A1,
    /// `0,1` or `1,2`
    Pair,
}

/// A cage with its rows and columns as they are written.
#[derive(Clone)]
struct RawCage<'a> {
    span: &'a str,
    sum: Option<u32>,
    cells: Vec<[u32; 2]>,
}

#[derive(Clone)]
struct CageList<'a> {
    notation: Notation,
    cages: Vec<RawCage<'a>>,
}

/// How the written coordinates map to a grid.
struct GridFit {
    size: usize,
    /// The number of the first row and column.
    base: u32,
    coverage: Coverage,
}

fn convert_coordinates([row, col]: [u32; 2], base: u32) -> Cell {
    Cell::new((row - base) as usize, (col - base) as usize)
}

impl<'a> CageList<'a> {
    fn iter_cells(&self) -> impl Iterator<Item = [u32; 2]> {
        self.cages.iter().flat_map(|cage| cage.cells.iter().copied())
    }

    /// Fits the cages to the smallest grid, or to one of side `size` if that is stated.
    fn fit_grid(&self, size: Option<usize>) -> Option<GridFit> {
        let (min, max) = self.iter_cells().flatten().minmax().into_option()?;
        let base = min.min(1);
        let extent = (max - base) as usize + 1;
        let size =
            Some(size.unwrap_or(extent)).filter(|s| (extent..=Killer::MAX_SIZE).contains(s))?;
        let cells = self.iter_cells().map(|cell| convert_coordinates(cell, base));
        Some(GridFit { size, base, coverage: Coverage::new(size, cells) })
    }

    fn count_defects(&self, size: Option<usize>) -> usize {
        let fit = self.fit_grid(size).filter(|fit| fit.size >= Killer::MIN_SIZE);
        fit.map_or(usize::MAX, |fit| fit.coverage.count_defects())
    }

    /// Closes the gap in A1 rows that skip the letter I, if the cages then tile the grid.
    fn close_row_gap(self, size: Option<usize>) -> Self {
        if self.notation != Notation::A1 || self.iter_cells().any(|[row, _]| row == ROW_I) {
            return self;
        }
        let mut closed = self.clone();
        for [row, _] in closed.cages.iter_mut().flat_map(|cage| &mut cage.cells) {
            *row -= u32::from(*row > ROW_I);
        }
        let defect_limit = self.count_defects(size).min(size.unwrap_or(STANDARD_SIZE));
        if closed.count_defects(size) < defect_limit { closed } else { self }
    }

    /// The span of the last cage with a cell that satisfies `predicate`, or else of the first cage.
    fn find_span(&self, predicate: impl Fn(&[u32; 2]) -> bool) -> &'a str {
        let cage = self.cages.iter().rfind(|cage| cage.cells.iter().any(&predicate));
        cage.unwrap_or(&self.cages[0]).span
    }

    /// The error for cages that nearly tile the grid, at a cage with a repeated cell if possible.
    fn build_coverage_error(&self, fit: &GridFit, detail: &str) -> ReadError {
        let GridFit { size, base, coverage } = fit;
        let span = self.find_span(|&c| coverage.repeated.contains(&convert_coordinates(c, *base)));
        let cause = format!(
            "{coverage}, counting rows and columns from 1{detail}; if that is intended, state \
             the size, as in size: {size}"
        );
        ReadError::at(span, cause)
    }

    /// Like [`Self::fit_grid`], and an error unless the cages and `size` determine the grid.
    fn infer_grid(&self, size: Option<usize>) -> ParseResult<GridFit> {
        let max = self.iter_cells().flatten().max().unwrap_or(0);
        let Some(fit) = self.fit_grid(size) else {
            let span = self.find_span(|cell| cell.contains(&max));
            let side = size.unwrap_or(Killer::MAX_SIZE);
            bail!(span, "this cage is outside the {side}x{side} grid");
        };
        let GridFit { base, ref coverage, .. } = fit;
        // `STANDARD_SIZE` is the only size that cages imply without tiling it.
        let is_certain = (size.is_some() || fit.size == STANDARD_SIZE)
            && match self.notation {
                Notation::Pair => base == 0 || size == Some(max as usize),
                _ => base == 1,
            };
        let is_near_tiling = size.is_none() && coverage.is_near_tiling();
        let has_wrong_cell = is_near_tiling && !coverage.repeated.is_empty();
        match self.notation {
            _ if coverage.uncovered.is_empty() || (is_certain && !has_wrong_cell) => Ok(fit),
            _ if is_near_tiling => Err(self.build_coverage_error(&fit, "")),
            Notation::Pair => bail!("{UNCERTAIN_PAIRS}"),
            _ if base == 0 => bail!(self.find_span(|cell| cell.contains(&0)), "cells count from 1"),
            _ => bail!("{UNCERTAIN_SIZE}"),
        }
    }

    /// Builds the puzzle. `configure` adds the givens and settings, and returns whether the text
    /// states the shape of the boxes.
    fn build(
        self,
        size: Option<usize>,
        configure: impl FnOnce(&mut KillerBuilder) -> ParseResult<bool>,
    ) -> ParseResult<Reading> {
        let list = self.close_row_gap(size);
        let first = list.cages[0].span;
        size.map(KillerBuilder::new).transpose().or_at(first)?;
        let fit = list.infer_grid(size).or_at(first)?;
        let mut builder = KillerBuilder::new(fit.size).or_at(first)?;
        let states_boxes = configure(&mut builder)?;
        for cage in &list.cages {
            let cells = cage.cells.iter().map(|&cell| convert_coordinates(cell, fit.base));
            if let Some(cell) = cells.clone().duplicates().next() {
                bail!(cage.span, "{cell} is listed twice");
            }
            builder.cages.push(Clue::new(cage.sum, cells));
        }
        let reading = Reading::from(builder.build().or_at(first)?);
        Ok(if size.is_none() && fit.coverage.is_near_tiling() {
            let error = list.build_coverage_error(&fit, ", and the puzzle has no solution");
            reading.with_ambiguity(AmbiguityKind::Coverage, error)
        } else if size.is_none() && !fit.coverage.repeated.is_empty() {
            let cause = format!(
                "many cages overlap, and as one puzzle they may have no solution; \
                 {SEPARATOR_HINT}, and if they are one, state the size, as in size: {}",
                fit.size
            );
            reading.with_ambiguity(AmbiguityKind::Concatenation, ReadError::at(first, cause))
        } else if list.notation != Notation::RowColumn
            && let Some(transposed) = transpose_cages(&reading.puzzle, states_boxes)
        {
            let kind = AmbiguityKind::Transposition(Box::new(transposed));
            reading.with_ambiguity(kind, ReadError::at(first, TRANSPOSED))
        } else {
            reading
        })
    }
}

/// `puzzle` with its cages transposed, unless that is equivalent or the stated boxes exclude it.
fn transpose_cages(puzzle: &Puzzle, states_boxes: bool) -> Option<Puzzle> {
    let Boxes::Regular { rows, cols } = puzzle.board().as_killer()?.boxes else { return None };
    if (rows == cols || rows == 1 || states_boxes) && puzzle.givens().is_empty() {
        return None;
    }
    let mut cages = puzzle.clues().to_vec();
    for Cell { row, col } in cages.iter_mut().flat_map(|cage| &mut cage.cells) {
        std::mem::swap(row, col);
    }
    Puzzle::new(puzzle.board().clone(), cages, puzzle.givens().clone()).ok()
}
