//! The cell variables.
//!
//! Invariant: with cells counted from 0 in reading order and D the largest digit, DIMACS variable
//! `i*D + k` says that cell `i` holds digit `k`.

use cagesat_encodings::{Lit, Var};

use crate::model::{CellId, Digits, Model};

/// The variables that say which digit each cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbering {
    cell_count: usize,
    max_digit: u8,
}

impl Numbering {
    /// The numbering of a model's cells.
    pub fn new(model: &Model) -> Self {
        Self { cell_count: model.cells().len(), max_digit: model.max_digit() }
    }

    /// The number of cell variables. Auxiliary ones come after.
    pub fn variable_count(self) -> usize {
        self.cell_count * usize::from(self.max_digit)
    }

    /// Every digit.
    pub(crate) fn digits(self) -> Digits {
        Digits::up_to(self.max_digit)
    }

    /// The literal that says `cell` holds `digit`.
    #[inline]
    pub(crate) fn lit(self, cell: CellId, digit: u8) -> Lit {
        let first = cell.index() * usize::from(self.max_digit);
        Var::from_index(first + usize::from(digit) - 1).positive()
    }

    /// The literal of `cell` for each of `digits`, up to `max_digit`.
    #[inline]
    pub(crate) fn lits(self, cell: CellId, digits: Digits) -> impl Iterator<Item = Lit> {
        (digits & self.digits()).iter().map(move |digit| self.lit(cell, digit))
    }

    /// The clause that forbids one solution, given as a digit for each cell.
    pub(crate) fn build_blocking_clause(self, solution: &[u8]) -> Vec<Lit> {
        (0..).zip(solution).map(|(cell, &digit)| !self.lit(CellId(cell), digit)).collect()
    }

    /// The digit of each cell, from the literals that are true. Auxiliary ones are ignored.
    ///
    /// The error is the first cell that has no digit, or several.
    pub fn read(self, lits: impl IntoIterator<Item = Lit>) -> Result<Vec<u8>, CellId> {
        let max_digit = usize::from(self.max_digit);
        let mut domains = vec![Digits::EMPTY; self.cell_count];
        for index in lits.into_iter().filter(|lit| lit.is_positive()).map(|lit| lit.var().index()) {
            if let Some(digits) = domains.get_mut(index / max_digit) {
                *digits |= Digits::singleton((index % max_digit) as u8 + 1);
            }
        }
        (0..).zip(domains).map(|(cell, digits)| digits.single().ok_or(CellId(cell))).collect()
    }
}
