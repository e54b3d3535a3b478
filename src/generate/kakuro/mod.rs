//! Generates a Kakuro: first its black squares, then its digits, by simulated annealing.
//!
//! Invariant: the propagator of a state has the sums of that state's digits.

mod pattern;
mod propagator;
mod run_filter;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::context::{GeneratorContext, Prng, sample_threshold};
use super::layout::Layout;
use super::{SearchResult, Style};
use crate::explain::Grade;
use crate::model::CellId;
use crate::puzzle::Puzzle;
use propagator::IncrementalPropagator;

const WORK_PER_MOVE: usize = 3;
/// The move limit for each cell, after which the search restarts with new black squares.
const MOVES_PER_CELL: usize = 60;
/// The number of moves at one cell before its temperature rises, and then before it is reset.
const REHEAT_THRESHOLD: i32 = 50;
/// A stalled state is graded only below this cost.
const MAX_GRADED_COST: i32 = 400;
/// A stalled state below this cost is almost always ambiguous, not extreme.
const MIN_EXTREME_COST: i32 = 100;

/// Searches for black squares, and then for digits between them.
pub(super) fn search_pattern(
    rows: usize,
    cols: usize,
    style: Style,
    context: &mut GeneratorContext,
) -> SearchResult {
    let Some(blank) = pattern::sample_blank(rows, cols, style, context)? else { return Ok(None) };
    context.has_layout = true;
    anneal(&blank, MOVES_PER_CELL, context)
}

/// Searches for digits in the runs of `blank`.
pub(super) fn search_digits(blank: &Puzzle, context: &mut GeneratorContext) -> SearchResult {
    anneal(blank, 50 * MOVES_PER_CELL, context)
}

/// Searches from one random assignment, for up to `moves_per_cell` moves for each cell.
fn anneal(blank: &Puzzle, moves_per_cell: usize, context: &mut GeneratorContext) -> SearchResult {
    let layout = &Layout::new(blank)?;
    let cell_count = layout.model.cells().len();
    let mut state = SearchState::new(layout, context.max_grade, &mut context.rng);
    let (mut move_count, mut last_graded, mut unfixed) = (0, 0, Vec::new());
    while move_count < moves_per_cell * cell_count && !state.propagator.is_near_overflow() {
        unfixed.clear();
        unfixed.extend(layout.model.cell_ids().filter(|&cell| state.propagator.is_unfixed(cell)));
        // The grader has more techniques than the propagator, so it may solve a stalled state.
        let is_grading_due = move_count >= last_graded + 20 * cell_count;
        if unfixed.is_empty() || is_grading_due && state.propagator.cost() < MAX_GRADED_COST {
            last_graded = move_count;
            if let Some(generated) = state.try_accept(context)? {
                return Ok(Some(generated));
            }
        }
        let sweep_length = if unfixed.is_empty() { cell_count } else { unfixed.len() };
        move_count += sweep_length;
        context.charge_work(sweep_length * WORK_PER_MOVE)?;
        if !unfixed.is_empty() {
            unfixed.iter().for_each(|&cell| state.try_move(cell, &mut context.rng));
        } else if let Some(generated) = state.walk_plateau(context)? {
            return Ok(Some(generated));
        }
    }
    Ok(None)
}

struct SearchState<'a> {
    layout: &'a Layout<'a>,
    digits: Vec<u8>,
    propagator: IncrementalPropagator<'a>,
    /// For each cell, the number of moves since its temperature was reset.
    move_counts: Vec<i32>,
}

impl<'a> SearchState<'a> {
    fn new(layout: &'a Layout, grade: Grade, rng: &mut Prng) -> Self {
        // A cyclic Latin square repeats no digit in any run.
        let cells = layout.model.cells().iter();
        let mut digits: Vec<u8> = cells.map(|cell| ((cell.row + cell.col) % 9 + 1) as u8).collect();
        for cell in layout.model.cell_ids().chain(layout.model.cell_ids()) {
            layout.swap_random_chain(&mut digits, cell, rng);
        }
        let propagator = IncrementalPropagator::new(layout, &digits, grade);
        Self { layout, propagator, move_counts: vec![0; digits.len()], digits }
    }

    fn try_accept(&self, context: &mut GeneratorContext) -> SearchResult {
        Ok(context.evaluate(self.layout.build_puzzle(&self.digits), 0)?.into_puzzle())
    }

    /// Swaps a random Kempe chain from `cell`, and returns the cell's old digit.
    fn apply_move(&mut self, cell: CellId, rng: &mut Prng) -> u8 {
        let old_digit = self.digits[cell.index()];
        let chain = self.layout.swap_random_chain(&mut self.digits, cell, rng);
        let runs = chain.iter().flat_map(|&cell| self.layout.get_constraints(cell));
        self.propagator.update_sums(runs.copied(), &self.digits);
        old_digit
    }

    fn undo_move(&mut self, cell: CellId, old_digit: u8) {
        self.layout.swap_chain(&mut self.digits, cell, old_digit);
        self.propagator.undo_update();
    }

    /// One annealing step at `cell` if it is unfixed, or sometimes at a cell of one of its runs.
    fn try_move(&mut self, mut cell: CellId, rng: &mut Prng) {
        if !self.propagator.is_unfixed(cell) {
            return;
        }
        // After `REHEAT_THRESHOLD` moves, `temperature` rises by 1 a move to escape local minima.
        let move_count = &mut self.move_counts[cell.index()];
        *move_count = (*move_count + 1) % (2 * REHEAT_THRESHOLD);
        let temperature = 6 + (*move_count - REHEAT_THRESHOLD).max(0);
        if rng.random_ratio(2, 10)
            && let Some(&run) = self.layout.get_constraints(cell).choose(rng)
        {
            cell = *self.layout.model.constraint(run).cells.choose(rng).unwrap_or(&cell);
        }
        let max_cost = self.propagator.cost() + sample_threshold(temperature, rng);
        let old_digit = self.apply_move(cell, rng);
        if self.propagator.cost() > max_cost {
            self.undo_move(cell, old_digit);
        }
    }

    /// A random walk over the states of cost 0, most of which have fewer easy sums. For an extreme
    /// puzzle, it also tests their stalled neighbors for uniqueness.
    fn walk_plateau(&mut self, context: &mut GeneratorContext) -> SearchResult {
        for _ in 0..self.digits.len() {
            let cell = self.layout.choose_cell(&mut context.rng);
            let old_digit = self.apply_move(cell, &mut context.rng);
            if context.max_grade == Grade::Extreme
                && (MIN_EXTREME_COST..MAX_GRADED_COST).contains(&self.propagator.cost())
                && let Some(generated) = self.try_accept(context)?
            {
                return Ok(Some(generated));
            } else if self.propagator.cost() != 0 {
                self.undo_move(cell, old_digit);
            }
        }
        Ok(None)
    }
}
