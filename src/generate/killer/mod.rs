//! Generates a Killer by simulated annealing over its cages or, for a fixed layout, its digits.
//!
//! Invariant: every state has a solution, because its sums are computed from one.

mod grid;
mod moves;
mod partition;

use itertools::Itertools;
use rand::seq::IndexedRandom;

use super::context::{Evaluation, GeneratorContext, Prng, sample_threshold};
use super::layout::Layout;
use super::{SearchResult, Style};
use crate::explain::Grade;
use crate::model::{CellId, Digits};
use crate::puzzle::{Board, Givens, Killer, Puzzle};
use grid::SolutionGrid;
use partition::CagePartition;

/// A state of the annealing, with its two kinds of move.
trait SearchState: Sized {
    /// Whether one move changes only a few sums.
    const HAS_LOCAL_MOVES: bool;

    fn build_puzzle(&self) -> Puzzle;

    /// A neighbor that may lower the cost of the `candidates` at which the grader stalls.
    fn propose_easier(&self, candidates: &[Digits], rng: &mut Prng) -> Option<Self>;

    /// A neighbor that may have a higher grade.
    fn propose_harder(&self, rng: &mut Prng) -> Option<Self>;
}

/// Searches for cages on a random solution grid.
pub(super) fn search_cages(
    size: usize,
    style: Style,
    context: &mut GeneratorContext,
) -> SearchResult {
    let board = Board::Killer(Killer::standard(size));
    let blank = Puzzle::new(board, Vec::new(), Givens::new()).expect("the size is validated");
    let layout = Layout::new(&blank)?;
    let grid = SolutionGrid::new(&layout, layout.sample_digits(context)?, style, context.max_grade);
    context.charge_work(2 * size * size)?;
    let Some(state) = CagePartition::sample(&grid, &mut context.rng) else { return Ok(None) };
    context.has_layout = true;
    let Some(state) = state.remove_unavoidable_sets(&mut context.rng) else { return Ok(None) };
    anneal(state, size * size / 2, context)
}

/// Searches for digits in the cages of `blank`.
pub(super) fn search_digits(blank: &Puzzle, context: &mut GeneratorContext) -> SearchResult {
    let layout = &Layout::new(blank)?;
    let state = Assignment { layout, digits: layout.sample_digits(context)? };
    anneal(state, 10 * layout.model.cells().len(), context)
}

/// Makes up to `max_moves` moves: easier if the grader stalls, harder if the grade is too low.
fn anneal<S: SearchState>(
    mut state: S,
    max_moves: usize,
    context: &mut GeneratorContext,
) -> SearchResult {
    // An extreme puzzle is searched for among the neighbors of a state that the grader solves.
    let is_extreme = S::HAS_LOCAL_MOVES && context.max_grade == Grade::Extreme;
    let max_harder_cost = if is_extreme { 0 } else { i32::MAX };
    let mut evaluation = context.evaluate(state.build_puzzle(), i32::MAX)?;
    for _ in 0..max_moves {
        let (neighbor, max_cost) = match &evaluation {
            Evaluation::Accepted(_) => break,
            Evaluation::TooEasy => (state.propose_harder(&mut context.rng), max_harder_cost),
            Evaluation::Stalled(candidates, cost) => {
                let neighbor = state.propose_easier(candidates, &mut context.rng);
                (neighbor, cost + sample_threshold(10 + cost / 32, &mut context.rng))
            }
        };
        context.charge_work(20)?;
        let Some(neighbor) = neighbor else { continue };
        match context.evaluate(neighbor.build_puzzle(), max_cost)? {
            Evaluation::Stalled(_, cost) if cost > max_cost => {}
            acceptable => (state, evaluation) = (neighbor, acceptable),
        }
    }
    Ok(evaluation.into_puzzle())
}

/// A function that chooses a random cell among those with several `candidates`.
fn build_unfixed_cell_sampler(candidates: &[Digits]) -> impl Fn(&mut Prng) -> CellId {
    let unfixed: Vec<_> = candidates.iter().positions(|digits| digits.single().is_none()).collect();
    move |rng| CellId(unfixed.choose(rng).map_or(0, |&cell| cell as u32))
}

/// The digits of a layout whose cages are fixed.
struct Assignment<'a> {
    layout: &'a Layout<'a>,
    digits: Vec<u8>,
}

impl Assignment<'_> {
    /// Swaps the shorter of two Kempe chains, each from a cell that `choose_cell` returns.
    fn swap_short_chain(
        &self,
        choose_cell: impl Fn(&mut Prng) -> CellId,
        rng: &mut Prng,
    ) -> Option<Self> {
        let neighbors = (0..2).map(|_| {
            let (mut digits, cell) = (self.digits.clone(), choose_cell(rng));
            (self.layout.swap_random_chain(&mut digits, cell, rng).len(), digits)
        });
        neighbors.min_by_key(|&(length, _)| length).map(|(_, digits)| Self { digits, ..*self })
    }
}

impl SearchState for Assignment<'_> {
    const HAS_LOCAL_MOVES: bool = false;

    fn build_puzzle(&self) -> Puzzle {
        self.layout.build_puzzle(&self.digits)
    }

    fn propose_easier(&self, candidates: &[Digits], rng: &mut Prng) -> Option<Self> {
        self.swap_short_chain(build_unfixed_cell_sampler(candidates), rng)
    }

    fn propose_harder(&self, rng: &mut Prng) -> Option<Self> {
        self.swap_short_chain(|rng| self.layout.choose_cell(rng), rng)
    }
}
