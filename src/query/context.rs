//! The shared limits and counters of the solver calls that answer one request.
//!
//! Invariant: every call has the same deadline, and the counters are the sum over recorded calls.

use std::cell::Cell;
use std::time::Instant;

use serde::Serialize;

use super::{Error, Options};
use crate::model::Model;
use crate::solver::native::NativeSolver;
use crate::solver::{Budget, Counters, DomainLiteral, Outcome, Solver};

/// The elapsed time and the search counters of an answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Stats {
    /// Milliseconds from the parsed puzzle to the answer.
    pub ms: f64,
    /// The solver that gave the answer.
    pub solver: String,
    /// Its counters.
    #[serde(flatten)]
    pub counters: Counters,
}

pub(crate) struct SolveContext<'a> {
    pub options: &'a Options,
    pub budget: Budget,
    start_time: Instant,
    counters: Cell<Counters>,
}

impl<'a> SolveContext<'a> {
    /// Starts the timeout of `options`.
    pub fn new(options: &'a Options) -> Self {
        let (start_time, budget) = (Instant::now(), options.start_budget());
        Self { options, budget, start_time, counters: Cell::default() }
    }

    /// `options` with the remaining time as the timeout, for a nested query.
    pub fn get_remaining_options(&self) -> Options {
        let timeout = self.budget.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        Options { timeout, ..self.options.clone() }
    }

    /// Whether the timeout has expired or the request was cancelled.
    pub fn is_exhausted(&self) -> bool {
        self.budget.is_exhausted()
    }

    /// A native solver with the rule set of `options`.
    pub fn create_solver<'m>(&self, model: &'m Model) -> NativeSolver<'m> {
        NativeSolver::new(model, self.options.encoding.rules)
    }

    /// Solves under `assumptions` until the deadline or `conflict_limit`. Records no counters.
    pub fn run_solver(
        &self,
        solver: &mut NativeSolver,
        assumptions: &[DomainLiteral],
        conflict_limit: Option<u64>,
    ) -> Result<Outcome, Error> {
        if self.is_exhausted() {
            return Ok(Outcome::Unknown);
        }
        let budget = Budget { conflict_limit, ..self.budget.clone() };
        Ok(solver.solve(assumptions, &budget)?)
    }

    /// Adds the counters of a finished solver or nested query.
    pub fn record_counters(&self, counters: Counters) {
        self.counters.update(|total| total + counters);
    }

    /// The elapsed time and the recorded counters.
    pub fn get_stats(&self) -> Stats {
        let ms = self.start_time.elapsed().as_micros() as f64 / 1000.0;
        Stats { ms, solver: self.options.backend.name().into(), counters: self.counters.get() }
    }
}
