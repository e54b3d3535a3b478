//! Failed-literal probing, for when the techniques stall: assume a wrong digit and let propagation refute it.
//!
//! Invariant: each solver has the grid's domains, so a chain starts from the player's candidates.
//! A cell is probed again only after a change in one of its sums, or after a number of changes
//! proportional to the board, which keeps the total work near linear.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::grid::CandidateGrid;
use super::techniques::Deduction;
use crate::model::{CellId, Digits, Model, RuleSet};
use crate::puzzle::Grid;
use crate::solver::native::{Inference, NativeSolver};
use crate::solver::{Budget, DomainLiteral, Solver};

/// A full round probes every cell again after one change per this many unfilled cells.
const CELLS_PER_CHANGE: usize = 8;
/// The number of unfilled cells among which a search step picks the smallest domain.
const SEARCH_WINDOW: usize = 256;
/// The effort of a search step, and of each inference in a chain.
const SEARCH_EFFORT: u64 = 400;
const INFERENCE_EFFORT: u64 = 2;

/// A proof by contradiction about one cell.
pub struct Refutation {
    pub cell: CellId,
    pub digit: u8,
    /// The inferences through which `digit` fails; empty if it is false at the root level. `None`
    /// if instead every other digit fails, by the search that proved the puzzle unique.
    pub chain: Option<Vec<Inference>>,
}

impl Refutation {
    pub fn to_deduction(&self) -> Deduction {
        let mut deduction = Deduction::default();
        match self.chain {
            Some(_) => deduction.removals.push((self.cell, Digits::singleton(self.digit))),
            None => deduction.placement = Some((self.cell, self.digit)),
        }
        deduction
    }

    pub fn get_effort(&self) -> u64 {
        let length = self.chain.as_deref().map(count_visible);
        length.map_or(SEARCH_EFFORT, |length| INFERENCE_EFFORT * length as u64)
    }
}

/// Counts the inferences on cells. Those on a cage's combinations are not shown to the player.
fn count_visible(inferences: &[Inference]) -> usize {
    inferences.iter().filter(|inference| inference.cell.is_some()).count()
}

/// One solver, and the literals that are known to fail in it.
struct Prober<'m> {
    solver: NativeSolver<'m>,
    /// Ordered by the chain length and then the domain size at the time of the probe.
    failed_literals: BinaryHeap<Reverse<(usize, usize, CellId, u8)>>,
    /// The cells that changed since the last probes.
    changed_cells: Vec<CellId>,
    /// `None` before the first full round.
    changes_since_round: Option<usize>,
}

impl<'m> Prober<'m> {
    fn new(model: &'m Model, rules: RuleSet) -> Self {
        let mut solver = NativeSolver::new(model, rules);
        solver.add_implied_constraints();
        let (failed_literals, changed_cells) = Default::default();
        Self { solver, failed_literals, changed_cells, changes_since_round: None }
    }

    /// Adds the changed domains to the solver, and returns the cells to probe.
    fn sync_domains(&mut self, grid: &CandidateGrid) -> BTreeSet<CellId> {
        let (model, mut changed) = (grid.model, std::mem::take(&mut self.changed_cells));
        match &mut self.changes_since_round {
            Some(count) => *count += changed.len(),
            None => changed = model.cell_ids().collect(),
        }
        for &cell in &changed {
            self.solver.add_clause(&[DomainLiteral { cell, digits: grid.domain(cell) }]);
        }
        let is_unfilled = |cell: &CellId| grid.is_unfilled(*cell);
        if self.changes_since_round.is_none_or(|n| n * CELLS_PER_CHANGE >= grid.unfilled_count) {
            self.changes_since_round = Some(0);
            self.failed_literals.clear();
            return model.cell_ids().filter(is_unfilled).collect();
        }
        // Houses would cover most of the board, so they wait for the next full round.
        let ids = changed.iter().flat_map(|cell| &grid.occurrences[cell.index()]);
        let sums =
            ids.map(|&id| model.constraint(id)).filter(|constraint| constraint.sum().is_some());
        sums.flat_map(|sum| sum.cells).chain(&changed).copied().filter(is_unfilled).collect()
    }

    /// The shortest known chain.
    fn find_chain(
        &mut self,
        grid: &CandidateGrid,
        solution: &[u8],
        budget: &Budget,
    ) -> Option<Refutation> {
        for cell in self.sync_domains(grid).into_iter().take_while(|_| !budget.is_exhausted()) {
            let domain = grid.domain(cell);
            for digit in domain.iter().filter(|&digit| digit != solution[cell.index()]) {
                if let Some(chain) = self.solver.probe_literal(DomainLiteral::equal(cell, digit)) {
                    let length = count_visible(&chain);
                    self.failed_literals.push(Reverse((length, domain.len(), cell, digit)));
                }
            }
        }
        while let Some(Reverse((.., cell, digit))) = self.failed_literals.pop() {
            if grid.domain(cell).contains(digit)
                && let Some(chain) = self.solver.probe_literal(DomainLiteral::equal(cell, digit))
            {
                return Some(Refutation { cell, digit, chain: Some(chain) });
            }
        }
        None
    }
}

pub struct Refuter<'m> {
    /// The plain rules come before the implied ones, because their chains are easier to follow.
    probers: [Prober<'m>; 2],
    solution: Vec<u8>,
    /// Every cell with a lower id is filled.
    first_unfilled: u32,
}

impl<'m> Refuter<'m> {
    pub fn new(model: &'m Model, solution: &Grid) -> Self {
        let probers = [RuleSet::Plain, RuleSet::Implied].map(|rules| Prober::new(model, rules));
        let solution = model.cells().iter().map(|&cell| solution[cell]).collect();
        Self { probers, solution, first_unfilled: 0 }
    }

    /// A chain if probing finds one, or else a search step. `None` if `budget` is exhausted.
    pub fn find_refutation(
        &mut self,
        grid: &mut CandidateGrid,
        budget: &Budget,
    ) -> Option<Refutation> {
        let changes = grid.change_log.replace(Vec::new()).unwrap_or_default();
        self.probers.iter_mut().for_each(|prober| prober.changed_cells.extend(&changes));
        let mut probers = self.probers.iter_mut();
        let chain = probers.find_map(|prober| prober.find_chain(grid, &self.solution, budget));
        chain.or_else(|| self.choose_search_step(grid)).filter(|_| !budget.is_exhausted())
    }

    fn choose_search_step(&mut self, grid: &CandidateGrid) -> Option<Refutation> {
        let cells = (self.first_unfilled..self.solution.len() as u32).map(CellId);
        let unfilled = cells.filter(|&cell| grid.is_unfilled(cell));
        self.first_unfilled = unfilled.clone().next()?.0;
        let cell = unfilled.take(SEARCH_WINDOW).min_by_key(|&cell| grid.domain(cell).len())?;
        Some(Refutation { cell, digit: self.solution[cell.index()], chain: None })
    }
}
