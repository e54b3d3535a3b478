//! Incremental propagation of a Kakuro's runs, with retraction when sums change.
//!
//! Each elimination records its run and a timestamp. A new sum retracts the eliminations of its run
//! and those that may depend on them, so an update visits only the affected runs.
//!
//! Invariant: the candidates equal those of a new propagator with the current sums.

use std::collections::VecDeque;

use super::run_filter::{ALL_DIGITS, count_digits, filter_run};
use crate::explain::Grade;
use crate::generate::context::get_cell_cost;
use crate::generate::layout::Layout;
use crate::model::{CellId, ConstraintId, iter_set_bits};

#[derive(Clone, Copy)]
struct CellState {
    candidates: u16,
    /// The digits that each of `runs` has eliminated.
    eliminated: [u16; 2],
    /// A cell that is in one run has it twice.
    runs: [ConstraintId; 2],
    /// The value of `clock` when each digit was eliminated.
    timestamps: [u32; 9],
}

pub(super) struct IncrementalPropagator<'a> {
    layout: &'a Layout<'a>,
    grade: Grade,
    cells: Vec<CellState>,
    sums: Vec<u32>,
    cost: i32,
    clock: u32,
    queue: VecDeque<ConstraintId>,
    is_queued: Vec<bool>,
    /// Runs whose eliminations after a timestamp must be retracted.
    retractions: Vec<(ConstraintId, u32)>,
    /// The values that the last update overwrote.
    cell_trail: Vec<(CellId, CellState)>,
    sum_trail: Vec<(ConstraintId, u32)>,
    previous_cost: i32,
}

impl<'a> IncrementalPropagator<'a> {
    /// Propagates the sums of `digits` with the techniques up to `grade`.
    pub fn new(layout: &'a Layout, digits: &[u8], grade: Grade) -> Self {
        let cells = layout.model.cell_ids().map(|cell| {
            let runs = layout.get_constraints(cell);
            let runs = [runs[0], runs[runs.len() - 1]];
            CellState { candidates: ALL_DIGITS, eliminated: [0; 2], runs, timestamps: [0; 9] }
        });
        let runs = layout.model.constraints().map(|run| run.id);
        let mut propagator = Self {
            layout,
            grade,
            cells: cells.collect(),
            sums: vec![0; runs.len()],
            cost: digits.len() as i32 * get_cell_cost(9),
            clock: 0,
            queue: VecDeque::new(),
            is_queued: vec![false; runs.len()],
            retractions: Vec::new(),
            cell_trail: Vec::new(),
            sum_trail: Vec::new(),
            previous_cost: 0,
        };
        propagator.update_sums(runs, digits);
        propagator
    }

    /// The total cost of the candidates, which is 0 when every cell is fixed.
    pub fn cost(&self) -> i32 {
        self.cost
    }

    pub fn is_unfixed(&self, cell: CellId) -> bool {
        !self.cells[cell.index()].candidates.is_power_of_two()
    }

    /// Whether the search must restart, because `clock` could overflow in one more sweep.
    pub fn is_near_overflow(&self) -> bool {
        self.clock > u32::MAX - (1 << 28)
    }

    /// Recomputes the sums of `runs` from `digits`, which must still have the other runs' sums.
    pub fn update_sums(&mut self, runs: impl Iterator<Item = ConstraintId>, digits: &[u8]) {
        self.cell_trail.clear();
        self.sum_trail.clear();
        self.previous_cost = self.cost;
        for run in runs {
            let cells = self.layout.model.constraint(run).cells;
            let sum = cells.iter().map(|cell| u32::from(digits[cell.index()])).sum();
            let old_sum = std::mem::replace(&mut self.sums[run.index()], sum);
            if old_sum != sum {
                self.sum_trail.push((run, old_sum));
                self.retractions.push((run, 0));
            }
        }
        while let Some((run, timestamp)) = self.retractions.pop() {
            self.retract_run(run, timestamp);
        }
        while let Some(run) = self.queue.pop_front() {
            self.revise_run(run);
            self.is_queued[run.index()] = false;
        }
    }

    /// Reverts the last [`Self::update_sums`].
    pub fn undo_update(&mut self) {
        self.cell_trail.drain(..).rev().for_each(|(cell, state)| self.cells[cell.index()] = state);
        self.sum_trail.drain(..).for_each(|(run, sum)| self.sums[run.index()] = sum);
        self.cost = self.previous_cost;
    }

    #[inline]
    fn enqueue_run(&mut self, run: ConstraintId) {
        if !std::mem::replace(&mut self.is_queued[run.index()], true) {
            self.queue.push_back(run);
        }
    }

    /// Restores the digits that `run` eliminated after `timestamp`.
    fn retract_run(&mut self, run: ConstraintId, timestamp: u32) {
        self.enqueue_run(run);
        for &cell in self.layout.model.constraint(run).cells {
            let state = &self.cells[cell.index()];
            let side = usize::from(state.runs[0] != run);
            let (mut restored, mut earliest) = (0, u32::MAX);
            let eliminated = iter_set_bits(state.eliminated[side]);
            for bit in eliminated.filter(|&bit| state.timestamps[bit] > timestamp) {
                restored |= 1 << bit;
                earliest = earliest.min(state.timestamps[bit]);
            }
            if restored != 0 {
                self.retractions.push((state.runs[1 - side], earliest));
                let state = self.set_candidates(cell, state.candidates | restored);
                state.eliminated[side] &= !restored;
            }
        }
    }

    fn revise_run(&mut self, run: ConstraintId) {
        let cells = self.layout.model.constraint(run).cells;
        let domains = &mut [0; 9][..cells.len()];
        for (domain, cell) in domains.iter_mut().zip(cells) {
            *domain = self.cells[cell.index()].candidates;
        }
        filter_run(domains, self.sums[run.index()], self.grade);
        self.clock += 1;
        for (&cell, &domain) in cells.iter().zip(&*domains) {
            let (eliminated, clock) = (self.cells[cell.index()].candidates & !domain, self.clock);
            if eliminated != 0 {
                let state = self.set_candidates(cell, domain);
                let side = usize::from(state.runs[0] != run);
                state.eliminated[side] |= eliminated;
                iter_set_bits(eliminated).for_each(|bit| state.timestamps[bit] = clock);
                let crossing_run = state.runs[1 - side];
                self.enqueue_run(crossing_run);
            }
        }
    }

    #[inline]
    fn set_candidates(&mut self, cell: CellId, candidates: u16) -> &mut CellState {
        let state = &mut self.cells[cell.index()];
        self.cell_trail.push((cell, *state));
        let get_cost = |mask| get_cell_cost(count_digits(mask));
        self.cost += get_cost(candidates) - get_cost(state.candidates);
        state.candidates = candidates;
        state
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::explain::{DeductionOutcome, deduce};
    use crate::generate::kakuro::{Prng, SearchState};
    use crate::model::Model;

    fn list_candidates(propagator: &IncrementalPropagator) -> Vec<u32> {
        propagator.cells.iter().map(|cell| cell.candidates.into()).collect()
    }

    #[test]
    fn incremental_candidates_equal_recomputed_ones_and_include_those_of_the_grader() {
        let puzzle = crate::read(include_str!("../../../puzzles/kakuro-10x10-medium.txt")).unwrap();
        assert!(Layout::new(&puzzle).is_err(), "a layout cannot enforce sums");
        let (blank, rng) = (puzzle.relax_all_except([]), &mut Prng::seed_from_u64(1));
        let layout = Layout::new(&blank).unwrap();
        for grade in [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Expert] {
            let (mut state, mut stall_count) = (SearchState::new(&layout, grade, rng), 0);
            for _ in 0..300 {
                let (cell, old_cost) = (layout.choose_cell(rng), state.propagator.cost);
                let old_digit = state.apply_move(cell, rng);
                if state.propagator.cost > old_cost && rng.random_ratio(3, 4) {
                    state.undo_move(cell, old_digit);
                }
                let expected = IncrementalPropagator::new(&layout, &state.digits, grade);
                let actual = list_candidates(&state.propagator);
                assert_eq!(actual, list_candidates(&expected), "{grade}");
                assert_eq!(state.propagator.cost, expected.cost, "{grade}");
                let model = Model::new(&layout.build_puzzle(&state.digits));
                if let DeductionOutcome::Stalled(graded) = deduce(&model, grade) {
                    stall_count += 1;
                    assert!(graded.iter().zip(actual).all(|(a, b)| a.0 & !b == 0), "{grade}");
                }
            }
            assert!(stall_count > 100);
        }
    }
}
