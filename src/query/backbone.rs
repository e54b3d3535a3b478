//! Backbone computation over finite domains: the digits that each cell takes in some solution.
//! The backbone is the set of cells that take only one.
//!
//! Invariant: each digit in `witnessed` occurs in a solution, and a cell leaves `undecided` only
//! when it provably takes no other digit, or when the caller removes it.

use std::mem::{replace, take};

use super::{Error, SolveContext};
use crate::model::{CellId, Digits, Model};
use crate::solver::native::NativeSolver;
use crate::solver::{DomainLiteral, Outcome, Solver};

pub(crate) struct BackboneSolver<'a> {
    context: &'a SolveContext<'a>,
    pub model: &'a Model,
    pub solver: NativeSolver<'a>,
    /// For each cell, its digits in the solutions found so far.
    pub witnessed: Vec<Digits>,
    /// The cells that may take a digit outside `witnessed`, in ascending order.
    pub undecided: Vec<CellId>,
}

impl<'a> BackboneSolver<'a> {
    pub fn new(context: &'a SolveContext<'a>, model: &'a Model, solver: NativeSolver<'a>) -> Self {
        let witnessed = vec![Digits::EMPTY; model.cells().len()];
        Self { context, model, solver, witnessed, undecided: model.cell_ids().collect() }
    }

    /// A solution is a witness for every cell.
    pub fn record_solution(&mut self, digits: impl Iterator<Item = u8>) {
        for (witnessed, digit) in self.witnessed.iter_mut().zip(digits) {
            *witnessed |= Digits::singleton(digit);
        }
    }

    /// Solves under `assumptions`, and records the solution if there is one.
    pub fn solve(
        &mut self,
        assumptions: &[DomainLiteral],
        conflict_limit: Option<u64>,
    ) -> Result<Outcome, Error> {
        let outcome = self.context.run_solver(&mut self.solver, assumptions, conflict_limit)?;
        if let Outcome::Satisfiable(digits) = &outcome {
            self.record_solution(digits.iter().copied());
        }
        Ok(outcome)
    }

    /// Requires from now on an unwitnessed digit in some undecided cell, and solves.
    pub fn solve_disjunction(&mut self, conflict_limit: Option<u64>) -> Result<Outcome, Error> {
        let clause = self.undecided.iter().map(|&cell| self.get_unwitnessed_literal(cell));
        self.solver.add_clause(&Vec::from_iter(clause));
        self.solve(&[], conflict_limit)
    }

    /// Tests each undecided cell under an assumption, until `max_deferred` cells have reached
    /// `conflict_limit`. `on_progress` receives the number of undecided cells.
    pub fn test_each_cell(
        &mut self,
        conflict_limit: u64,
        max_deferred: usize,
        on_progress: impl Fn(usize),
    ) -> Result<(), Error> {
        let mut pending = take(&mut self.undecided).into_iter();
        while self.undecided.len() < max_deferred
            && let Some(cell) = pending.next()
        {
            on_progress(self.undecided.len() + 1 + pending.len());
            loop {
                match self.solve(&[self.get_unwitnessed_literal(cell)], Some(conflict_limit))? {
                    Outcome::Satisfiable(_) => continue,
                    Outcome::Unsatisfiable => self.restrict_to_witnessed(cell),
                    Outcome::Unknown => self.undecided.push(cell),
                }
                break;
            }
        }
        self.undecided.extend(pending);
        Ok(())
    }

    /// Tests all undecided cells in one disjunction, with `conflict_limit` for each of them. Where
    /// each cell's refutation would search the whole tree, one search then decides them all.
    pub fn test_all_cells(&mut self, conflict_limit: u64) -> Result<(), Error> {
        // The disjunctions exclude solutions that later calls need, so they get a temporary solver.
        let main_solver = replace(&mut self.solver, self.context.create_solver(self.model));
        self.solver.set_thread_count(self.context.options.threads);
        for cell in self.model.cell_ids() {
            if self.undecided.binary_search(&cell).is_err() {
                self.restrict_to_witnessed(cell);
            }
        }
        let total_limit = conflict_limit.saturating_mul(self.undecided.len() as u64);
        let outcome = loop {
            let conflict_count = self.solver.get_counters().conflicts.unwrap_or(0);
            let Some(limit) = total_limit.checked_sub(conflict_count) else {
                break Outcome::Unknown;
            };
            match self.solve_disjunction(Some(limit))? {
                Outcome::Satisfiable(_) => {}
                outcome => break outcome,
            }
        };
        self.context.record_counters(replace(&mut self.solver, main_solver).get_counters());
        if outcome == Outcome::Unsatisfiable {
            take(&mut self.undecided).into_iter().for_each(|cell| self.restrict_to_witnessed(cell));
        }
        Ok(())
    }

    fn get_unwitnessed_literal(&self, cell: CellId) -> DomainLiteral {
        let digits = Digits::up_to(self.model.max_digit()) - self.witnessed[cell.index()];
        DomainLiteral { cell, digits }
    }

    fn restrict_to_witnessed(&mut self, cell: CellId) {
        self.solver.add_clause(&[DomainLiteral { cell, digits: self.witnessed[cell.index()] }]);
    }
}
