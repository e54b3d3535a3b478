//! The residual constraint of a unit: its unfilled cells, and the total that they must make.
//!
//! Invariant: a list of combinations has every set of digits that a solution puts in those cells.

use smallvec::SmallVec;

use super::{CandidateGrid, Cells, Deduction, Unit};
use crate::model::{CellId, Digits, get_combination_masks, list_combinations};

/// A player would not list more combinations than this.
const MAX_COMBINATIONS: usize = 600;

pub type DigitSets = SmallVec<Digits, 12>;

pub fn get_min_digit(digits: Digits) -> u8 {
    digits.0.trailing_zeros() as u8 + 1
}

pub fn get_union(sets: &[Digits]) -> Digits {
    sets.iter().fold(Digits::EMPTY, |union, &set| union | set)
}

pub struct Residual<'a> {
    pub grid: &'a CandidateGrid<'a>,
    pub unit: Unit,
    /// `added_count` cells that are added, then those that are subtracted.
    pub cells: Cells,
    pub domains: DigitSets,
    pub added_count: usize,
    /// Meaningful only if the unit has a sum.
    pub total: i64,
}

impl<'a> Residual<'a> {
    #[inline]
    pub fn new(grid: &'a CandidateGrid<'a>, unit: Unit) -> Self {
        let (plus, minus, total) = grid.get_equation(unit);
        let (cells, domains) = Default::default();
        let mut residual = Self { grid, unit, cells, domains, added_count: 0, total: 0 };
        residual.total = total.unwrap_or(0) - residual.collect_unfilled(plus);
        residual.added_count = residual.cells.len();
        residual.total += residual.collect_unfilled(minus);
        if residual.added_count == 0 {
            residual.added_count = residual.cells.len();
            residual.total = -residual.total;
        }
        residual
    }

    /// Appends the unfilled ones among `cells`, and returns the sum of the filled ones.
    #[inline]
    fn collect_unfilled(&mut self, cells: &[CellId]) -> i64 {
        let mut filled_sum = 0;
        for &cell in cells {
            if self.grid.is_unfilled(cell) {
                self.cells.push(cell);
                self.domains.push(self.grid.domain(cell));
            } else {
                filled_sum += i64::from(get_min_digit(self.grid.domain(cell)));
            }
        }
        filled_sum
    }

    pub fn only_adds(&self) -> bool {
        self.added_count == self.cells.len()
    }

    pub fn is_house(&self) -> bool {
        matches!(self.unit, Unit::Constraint(id) if self.grid.model.constraint(id).is_house())
    }

    /// Whether the cells are all added and must all differ.
    #[inline]
    fn is_distinct(&self) -> bool {
        let is_peer_of_earlier = |(index, &cell): (usize, &CellId)| {
            self.cells[..index].iter().all(|&other| self.grid.are_peers(cell, other))
        };
        match self.unit {
            Unit::Constraint(id) => self.grid.model.constraint(id).is_distinct(),
            Unit::ImpliedSum(_) => {
                self.only_adds() && self.cells.iter().enumerate().all(is_peer_of_earlier)
            }
            Unit::Board => false,
        }
    }

    /// The sets that make `total`, in which each digit is in some domain and each domain has some
    /// digit. `None` if digits may repeat, or there are more than `MAX_COMBINATIONS`.
    #[inline]
    pub fn list_combinations(&self) -> Option<DigitSets> {
        if !self.is_distinct() {
            return None;
        }
        let (domains, allowed) = (&self.domains[..], get_union(&self.domains));
        let Ok(sum) = u32::try_from(self.total) else { return Some(DigitSets::new()) };
        let is_viable = |set: &Digits| {
            (*set - allowed).is_empty() && domains.iter().all(|&domain| !(domain & *set).is_empty())
        };
        Some(if (allowed - Digits::up_to(9)).is_empty() {
            let masks =
                get_combination_masks(domains.len(), sum).iter().take_while(|&&mask| mask != 0);
            masks.map(|&mask| Digits(mask.into())).filter(is_viable).collect()
        } else {
            let sets = list_combinations(allowed, domains.len(), sum, MAX_COMBINATIONS)?;
            sets.into_iter().filter(is_viable).collect()
        })
    }

    /// The digits that must occur in `cells`.
    pub fn get_required_digits(&self) -> Digits {
        if self.is_house() {
            return get_union(&self.domains);
        }
        let sets = self.list_combinations().unwrap_or_default();
        sets.into_iter().reduce(|a, b| a & b).unwrap_or_default()
    }

    pub fn list_cells_with(&self, digit: u8) -> Cells {
        let cells = self.cells.iter().zip(&self.domains);
        cells.filter(|(_, domain)| domain.contains(digit)).map(|(&cell, _)| cell).collect()
    }

    /// The deduction that makes those of `removals` that change a domain, if any does.
    #[inline]
    pub fn eliminate(&self, removals: impl Iterator<Item = (CellId, Digits)>) -> Option<Deduction> {
        let mut effective = removals
            .map(|(cell, digits)| (cell, digits & self.grid.domain(cell)))
            .filter(|(_, digits)| !digits.is_empty());
        let removals = std::iter::once(effective.next()?).chain(effective).collect();
        Some(Deduction { unit: self.unit, removals, ..Deduction::default() })
    }

    /// The deduction that intersects the domain of each of `cells` with its item of `kept`.
    pub fn restrict_domains(&self, kept: impl IntoIterator<Item = Digits>) -> Option<Deduction> {
        self.eliminate(self.cells.iter().zip(kept).map(|(&cell, kept)| (cell, Digits(!kept.0))))
    }
}
