//! The state of a player's grid: the placed digits and the candidates of the other cells.
//!
//! Invariant: domains only shrink, and each change queues every unit that contains the cell. No
//! other inference is stored, so a player can check each deduction from the candidates.

use std::collections::VecDeque;

use itertools::Itertools;
use smallvec::SmallVec;

use super::grade::Grade;
use super::queue::{PropagationQueue, Unit};
use super::technique::Technique::{self, InnieTriple, SingleInnie};
use crate::model::implied::{self, Derivation, ImpliedSum};
use crate::model::{CellId, Constraint, ConstraintId, Digits, Model, Peers, Primitive};

/// The maximum number of cells in an implied sum, including filled ones.
const MAX_IMPLIED_SUM_SIZE: usize = 8;

pub struct CandidateGrid<'m> {
    pub model: &'m Model,
    pub domains: Vec<Digits>,
    /// Empty until [`Self::peek_task`] reaches `first_implied_technique`.
    pub implied_sums: Vec<ImpliedSum>,
    /// The changed cells, if they are being recorded.
    pub change_log: Option<Vec<CellId>>,
    /// Quadratic in size, so it is built only for a board with houses.
    pub peers: Option<Peers>,
    pub queue: PropagationQueue,
    pub unfilled_count: usize,
    /// For each cell, the constraints that contain it.
    pub occurrences: Vec<SmallVec<ConstraintId, 4>>,
    /// For each cell, the indices of the implied sums that contain it.
    sum_occurrences: Vec<SmallVec<u32, 8>>,
    /// For each constraint, the number of its cells that are unfilled.
    unfilled_counts: Vec<u16>,
    is_filled: Vec<bool>,
    pub naked_singles: VecDeque<CellId>,
    first_implied_technique: Technique,
    pub has_empty_domain: bool,
}

impl<'m> CandidateGrid<'m> {
    /// A grid with the model's givens placed.
    pub fn new(model: &'m Model) -> Self {
        let (cell_count, has_houses) = (model.cells().len(), model.has_houses());
        let mut grid = Self {
            model,
            domains: model.candidates().to_vec(),
            implied_sums: Vec::new(),
            change_log: None,
            peers: has_houses.then(|| model.build_peers()),
            queue: PropagationQueue::new(model, has_houses),
            unfilled_count: cell_count,
            occurrences: model.list_occurrences(),
            sum_occurrences: Vec::new(),
            unfilled_counts: model.constraints().map(|each| each.cells.len() as u16).collect(),
            is_filled: vec![false; cell_count],
            naked_singles: VecDeque::new(),
            first_implied_technique: if has_houses { SingleInnie } else { InnieTriple },
            has_empty_domain: model.candidates().contains(&Digits::EMPTY),
        };
        for (cell, domain) in model.cell_ids().zip(model.candidates()) {
            domain.single().into_iter().for_each(|digit| grid.place_digit(cell, digit));
        }
        grid
    }

    /// The easiest pending technique up to `max_grade`, and its unit.
    #[inline]
    pub fn peek_task(&mut self, max_grade: Grade) -> Option<(Technique, Unit)> {
        if self.sum_occurrences.is_empty()
            && self.first_implied_technique.grade() <= max_grade
            && self.queue.peek().is_none_or(|task| task.0 > self.first_implied_technique)
        {
            self.add_implied_sums();
        }
        self.queue.peek().filter(|task| task.0.grade() <= max_grade)
    }

    fn add_implied_sums(&mut self) {
        // For more than half of the houses, a player would use their complement.
        let max_houses = usize::from(self.model.max_digit()).div_ceil(2);
        self.implied_sums = implied::find_sums(self.model, MAX_IMPLIED_SUM_SIZE);
        self.implied_sums.retain(|sum| match &sum.derivation {
            Derivation::Houses { houses, .. } => houses.len() <= max_houses,
            // The techniques use only the areas that a cut separates from the board.
            Derivation::Area { .. } => sum.cell_count() <= implied::MAX_CUT_SIZE,
        });
        self.sum_occurrences = vec![SmallVec::new(); self.domains.len()];
        for (index, sum) in (0..).zip(&self.implied_sums) {
            let cells = sum.plus.iter().chain(&sum.minus);
            cells.for_each(|cell| self.sum_occurrences[cell.index()].push(index));
            self.queue.add_implied_sum(sum);
        }
    }

    /// Fills `cell`, and removes `digit` from its peers.
    pub fn place_digit(&mut self, cell: CellId, digit: u8) {
        let (singleton, model) = (Digits::singleton(digit), self.model);
        self.is_filled[cell.index()] = true;
        self.unfilled_count -= 1;
        self.domains[cell.index()] &= singleton;
        self.record_change(cell);
        for index in 0..self.occurrences[cell.index()].len() {
            let constraint = model.constraint(self.occurrences[cell.index()][index]);
            self.unfilled_counts[constraint.id.index()] -= 1;
            if constraint.is_distinct() {
                let peers = constraint.cells.iter().filter(|&&peer| peer != cell);
                peers.for_each(|&peer| self.remove_candidates(peer, singleton));
            }
        }
        while self.naked_singles.pop_front_if(|cell| self.is_filled[cell.index()]).is_some() {}
    }

    #[inline]
    pub fn remove_candidates(&mut self, cell: CellId, digits: Digits) {
        let domain = &mut self.domains[cell.index()];
        if !(*domain & digits).is_empty() {
            *domain = *domain - digits;
            if domain.single().is_some() {
                self.naked_singles.push_back(cell);
            }
            self.record_change(cell);
        }
    }

    fn record_change(&mut self, cell: CellId) {
        self.change_log.iter_mut().for_each(|log| log.push(cell));
        self.has_empty_domain |= self.domain(cell).is_empty();
        let ids = &self.occurrences[cell.index()];
        ids.iter().for_each(|&id| self.queue.enqueue(Unit::Constraint(id)));
        if let Some(indices) = self.sum_occurrences.get(cell.index()) {
            indices.iter().for_each(|&index| self.queue.enqueue(Unit::ImpliedSum(index)));
        }
    }

    pub fn is_full(&self) -> bool {
        self.unfilled_count == 0
    }

    /// Whether a domain is empty or a filled constraint has the wrong sum. A repeated digit
    /// empties a domain in [`Self::place_digit`].
    pub fn has_contradiction(&self) -> bool {
        let get_value = |cell: &CellId| i64::from(self.domain(*cell).sum());
        let get_sum = |cells: &[CellId]| cells.iter().map(get_value).sum::<i64>();
        let is_violated = |id| {
            let (plus, minus, total) = self.get_equation(Unit::Constraint(ConstraintId(id as u32)));
            total.is_some_and(|total| total != get_sum(plus) - get_sum(minus))
        };
        self.has_empty_domain
            || self.unfilled_counts.iter().positions(|&count| count == 0).any(is_violated)
    }

    /// The added cells of `unit`, its subtracted cells, and their total if it has one.
    #[inline]
    pub fn get_equation(&self, unit: Unit) -> (&[CellId], &[CellId], Option<i64>) {
        match unit {
            Unit::Constraint(id) => {
                let Constraint { cells, primitive, .. } = self.model.constraint(id);
                match primitive {
                    Primitive::AllDifferent => (cells, &[], None),
                    Primitive::DistinctSum { sum } => (cells, &[], Some(sum.into())),
                    Primitive::Linear { subtracted_count, total } => {
                        let (plus, minus) = cells.split_at(cells.len() - subtracted_count as usize);
                        (plus, minus, Some(total))
                    }
                }
            }
            Unit::Board => (&[], &[], None),
            Unit::ImpliedSum(index) => {
                let sum = &self.implied_sums[index as usize];
                (&sum.plus, &sum.minus, Some(sum.total))
            }
        }
    }

    #[inline]
    pub fn count_unfilled(&self, unit: Unit) -> usize {
        if let Unit::Constraint(id) = unit {
            return self.unfilled_counts[id.index()].into();
        }
        let (plus, minus, _) = self.get_equation(unit);
        plus.iter().chain(minus).filter(|&&cell| self.is_unfilled(cell)).count()
    }

    #[inline]
    pub fn domain(&self, cell: CellId) -> Digits {
        self.domains[cell.index()]
    }

    #[inline]
    pub fn is_unfilled(&self, cell: CellId) -> bool {
        !self.is_filled[cell.index()]
    }

    /// Whether two cells must differ.
    #[inline]
    pub fn are_peers(&self, cell: CellId, other: CellId) -> bool {
        match &self.peers {
            Some(peers) => peers.get_row(cell)[other.index()],
            None if cell == other => false,
            None => self.find_distinct_constraints(&[cell, other]).next().is_some(),
        }
    }

    /// The constraints that forbid repeats and contain all of `cells`, which must not be empty.
    pub fn find_distinct_constraints(
        &self,
        cells: &[CellId],
    ) -> impl Iterator<Item = Constraint<'m>> {
        (self.occurrences[cells[0].index()].iter())
            .filter(|id| cells[1..].iter().all(|cell| self.occurrences[cell.index()].contains(id)))
            .map(|&id| self.model.constraint(id))
            .filter(|constraint| constraint.is_distinct())
    }
}
