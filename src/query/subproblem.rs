//! Presolves a model and decomposes it into subproblems, for solving and counting.
//!
//! Invariant: every grid that leaves this module has passed the verifier.

use std::ops::ControlFlow;

use super::{Backend, Error, Options, SolveContext};
use crate::model::{CellId, Digits, Model};
use crate::puzzle::{Grid, Puzzle};
use crate::solver::native::{NativeSolver, presolve};
use crate::solver::{Counters, Solver};

/// A puzzle with its model, during one query.
pub(super) struct Problem<'a> {
    puzzle: &'a Puzzle,
    pub context: SolveContext<'a>,
    pub model: Model,
}

/// A solver for one component of a [`Problem`].
pub(super) struct Subproblem<'a> {
    pub solver: &'a mut dyn Solver,
    /// The id in the problem of each cell; `None` if the subproblem has all the cells.
    pub cells: Option<&'a [CellId]>,
}

impl<'a> Problem<'a> {
    pub fn new(puzzle: &'a Puzzle, options: &'a Options) -> Self {
        Self { puzzle, context: SolveContext::new(options), model: build_model(puzzle, options) }
    }

    /// Calls `search` on each subproblem until it breaks. Returns the digits that presolve fixed,
    /// with 0 for the other cells, or `None` if presolve found a contradiction.
    pub fn for_each_subproblem(
        &self,
        mut search: impl FnMut(Subproblem) -> Result<ControlFlow<()>, Error>,
    ) -> Result<Option<Vec<u8>>, Error> {
        let Options { backend, encoding, threads, .. } = self.context.options;
        let mut run = |model: &Model, cells: Option<&[CellId]>| {
            let mut solver = backend.open(model, *encoding)?;
            solver.set_thread_count(*threads);
            let flow = search(Subproblem { solver: &mut *solver, cells });
            self.context.record_counters(solver.get_counters());
            flow
        };
        let mut fixed = vec![0; self.model.cells().len()];
        if !self.model.is_decomposable() {
            return run(&self.model, None).map(|_| Some(fixed));
        }
        if *backend == Backend::Native {
            self.context.record_counters(Counters::from_search(0, 0));
            match presolve(&self.model) {
                Some(digits) if digits.contains(&0) => fixed = digits,
                decided => return Ok(decided),
            }
        }
        for component in self.model.find_components(&fixed).iter() {
            if run(&component.model, Some(&component.cells))?.is_break() {
                break;
            }
        }
        Ok(Some(fixed))
    }

    pub fn build_verified_grid(&self, digits: &[u8]) -> Result<Grid, Error> {
        let grid = self.model.build_grid(digits);
        self.puzzle.verify(&grid)?;
        Ok(grid)
    }
}

/// The puzzle's model, with its domains reduced by propagation if `options.presolve` is set.
pub(crate) fn build_model(puzzle: &Puzzle, options: &Options) -> Model {
    let mut model = Model::new(puzzle);
    if options.presolve {
        let mut solver = NativeSolver::new(&model, options.encoding.rules);
        solver.add_implied_constraints();
        let domains = solver.propagate_root().map_or_else(|| vec![Digits::EMPTY], Vec::from_iter);
        model.cell_ids().zip(domains).for_each(|(cell, digits)| model.restrict(cell, digits));
    }
    model
}
