//! Random assignments of digits to a puzzle without sums, and Kempe chain moves between them.
//!
//! Invariant: every complete assignment satisfies every constraint of the layout.

use rand::RngExt;
use rand::seq::SliceRandom;
use smallvec::SmallVec;

use super::context::{GeneratorContext, Prng, is_satisfiable};
use super::{GenerateError, Result};
use crate::model::{CellId, ConstraintId, Digits, Model, Primitive, RuleSet};
use crate::puzzle::Puzzle;
use crate::solver::native::NativeSolver;
use crate::solver::{DomainLiteral, Solver};

type Chain = SmallVec<CellId, 32>;

/// The node limit of one backtracking search, for each cell.
const NODES_PER_CELL: usize = 3;
/// The number of backtracking searches before the solver is used instead.
const MAX_RESTARTS: usize = 50;

/// A puzzle without sums and givens, which is a graph coloring problem.
pub(super) struct Layout<'a> {
    blank: &'a Puzzle,
    pub model: Model,
    constraints_by_cell: Vec<SmallVec<ConstraintId, 4>>,
}

impl<'a> Layout<'a> {
    /// Declines `blank` unless all its constraints are all-different.
    pub fn new(blank: &'a Puzzle) -> Result<Self> {
        let model = Model::new(blank);
        for constraint in model.constraints() {
            match constraint.primitive {
                Primitive::AllDifferent => {}
                Primitive::DistinctSum { .. } | Primitive::Linear { .. } => {
                    let rule = blank.describe_rule(constraint.rule);
                    return Err(GenerateError::UnsupportedRule(rule));
                }
            }
        }
        Ok(Self { blank, constraints_by_cell: model.list_occurrences(), model })
    }

    #[inline]
    pub fn get_constraints(&self, cell: CellId) -> &[ConstraintId] {
        &self.constraints_by_cell[cell.index()]
    }

    pub fn choose_cell(&self, rng: &mut Prng) -> CellId {
        CellId(rng.random_range(0..self.model.cells().len() as u32))
    }

    /// Calls [`Self::swap_chain`] with a random digit that `cell` does not hold.
    #[inline]
    pub fn swap_random_chain(&self, digits: &mut [u8], cell: CellId, rng: &mut Prng) -> Chain {
        let digit = rng.random_range(1..self.model.max_digit());
        self.swap_chain(digits, cell, digit + u8::from(digit >= digits[cell.index()]))
    }

    /// The puzzle with the sums of `digits`.
    pub fn build_puzzle(&self, digits: &[u8]) -> Puzzle {
        let (mut puzzle, grid) = (self.blank.clone(), self.model.build_grid(digits));
        for (index, clue) in self.blank.clues().iter().enumerate() {
            puzzle.replace_sum(index, Some(grid.add_digits(&clue.cells)));
        }
        puzzle
    }

    /// Assigns `digit` to `cell`, and swaps the old and new digits along their Kempe chain, which
    /// it returns. A second call with the old digit reverts the move.
    #[inline]
    pub fn swap_chain(&self, digits: &mut [u8], cell: CellId, digit: u8) -> Chain {
        let digit_xor = digits[cell.index()] ^ digit;
        let (mut chain, mut next_index) = (SmallVec::from([cell]), 0);
        digits[cell.index()] = digit;
        while let Some(&cell) = chain.get(next_index) {
            next_index += 1;
            for &id in self.get_constraints(cell) {
                for &other in self.model.constraint(id).cells {
                    if digits[other.index()] == digits[cell.index()] && other != cell {
                        digits[other.index()] ^= digit_xor;
                        chain.push(other);
                    }
                }
            }
        }
        chain
    }

    /// A random assignment for a Killer, by backtracking with restarts.
    pub fn sample_digits(&self, context: &mut GeneratorContext) -> Result<Vec<u8>> {
        let cell_count = self.model.cells().len();
        for _ in 0..MAX_RESTARTS {
            context.charge_work(cell_count * cell_count / 200)?;
            let (mut digits, mut node_limit) = (vec![0; cell_count], NODES_PER_CELL * cell_count);
            let mut used = vec![Digits::EMPTY; self.model.constraints().len()];
            if self.backtrack(&mut digits, &mut used, &mut node_limit, &mut context.rng) {
                return Ok(digits);
            }
        }
        self.sample_with_solver(context)
    }

    /// Completes `digits`, smallest domain first. `used` has the digits of each constraint.
    fn backtrack(
        &self,
        digits: &mut [u8],
        used: &mut [Digits],
        node_limit: &mut usize,
        rng: &mut Prng,
    ) -> bool {
        let all = Digits::up_to(self.model.max_digit());
        let get_domain =
            |cell| self.get_constraints(cell).iter().fold(all, |d, id| d - used[id.index()]);
        let unassigned = self.model.cell_ids().filter(|cell| digits[cell.index()] == 0);
        let domains = unassigned.map(|cell| (cell, get_domain(cell)));
        let Some((cell, domain)) = domains.min_by_key(|(_, domain)| domain.len()) else {
            return true;
        };
        let mut domain: SmallVec<u8, 16> = domain.iter().collect();
        domain.shuffle(rng);
        let toggle_used = |used: &mut [Digits], digit: u8| {
            self.get_constraints(cell).iter().for_each(|id| used[id.index()].0 ^= 1 << (digit - 1));
        };
        for digit in domain {
            let Some(remaining) = node_limit.checked_sub(1) else { break };
            (*node_limit, digits[cell.index()]) = (remaining, digit);
            toggle_used(used, digit);
            if self.backtrack(digits, used, node_limit, rng) {
                return true;
            }
            toggle_used(used, digit);
        }
        digits[cell.index()] = 0;
        false
    }

    /// For a tightly constrained layout. Each cell takes the first satisfiable digit in a random
    /// order, so the result depends only on the solver's verdicts.
    fn sample_with_solver(&self, context: &mut GeneratorContext) -> Result<Vec<u8>> {
        let mut solver = NativeSolver::new(&self.model, RuleSet::Plain);
        let (mut order, mut digits) = (Vec::from_iter(1..=self.model.max_digit()), Vec::new());
        'cells: for cell in self.model.cell_ids() {
            context.charge_work(50 * order.len())?;
            order.shuffle(&mut context.rng);
            for &digit in &order {
                let unit = [DomainLiteral::equal(cell, digit)];
                if is_satisfiable(context.solve_context.run_solver(&mut solver, &unit, None)?)? {
                    solver.add_clause(&unit);
                    digits.push(digit);
                    continue 'cells;
                }
            }
            return Err(GenerateError::InfeasibleLayout);
        }
        Ok(digits)
    }
}
