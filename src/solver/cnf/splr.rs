//! splr as an engine.
//!
//! It supports neither assumptions nor interruption. Assumptions become unit clauses of a clone,
//! and the search runs in time slices, with a budget check between them.
//!
//! Invariant: `reset` comes after the last added clause and before each `solve`. In any other
//! order, splr gives wrong answers.

use std::time::{Duration, Instant};

use cagesat_encodings::Lit;
use splr::assign::property::Tusize;
use splr::cdb::property::Tusize as ClauseCount;
use splr::types::{CNFDescription, Instantiate, PropertyDereference};
use splr::{Certificate, Config, SatSolverIF, SolveIF};

use super::{Engine, Outcome, Result};
use crate::solver::{Budget, Counters, SolverError};

/// The time between checks for cancellation.
const TIME_SLICE: Duration = Duration::from_millis(500);
/// Cloning a larger solver costs more time and memory than it saves.
const MAX_COMPACTED_CLAUSES: usize = 200_000;

#[derive(Clone)]
pub(super) struct Splr {
    solver: splr::Solver,
    /// Whether the clauses are known to be unsatisfiable. splr does not retain that between calls.
    is_refuted: bool,
    counters: Counters,
    scratch: Vec<i32>,
}

impl Default for Splr {
    fn default() -> Self {
        let solver = splr::Solver::instantiate(&Config::default(), &CNFDescription::default());
        let counters = Counters::from_search(0, 0);
        Self { solver, is_refuted: false, counters, scratch: Vec::new() }
    }
}

impl Engine for Splr {
    fn add_clause(&mut self, clause: &[Lit]) {
        if self.is_refuted {
            return;
        }
        // Variables are added on first use: adding millions at once would overrun a deadline.
        while clause.iter().any(|lit| lit.var().index() >= self.solver.asg.num_vars) {
            self.solver.state.cnf.num_of_variables = self.solver.add_var();
        }
        self.scratch.clear();
        self.scratch.extend(clause.iter().map(|lit| lit.to_dimacs()));
        match self.solver.add_clause(&self.scratch) {
            Ok(_) => {}
            Err(splr::SolverError::EmptyClause) => self.is_refuted = true,
            Err(error) => unreachable!("splr rejected a clause over its own variables: {error}"),
        }
    }

    fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<Outcome<Vec<Lit>>> {
        if assumptions.is_empty() {
            return self.search(budget);
        }
        let mut copy = self.clone();
        assumptions.iter().for_each(|&lit| copy.add_clause(&[lit]));
        let result = copy.search(budget);
        self.counters = copy.counters;
        result
    }

    fn get_counters(&self) -> Counters {
        self.counters
    }
}

impl Splr {
    fn search(&mut self, budget: &Budget) -> Result<Outcome<Vec<Lit>>> {
        while !self.is_refuted {
            if budget.is_exhausted() {
                return Ok(Outcome::Unknown);
            }
            let timeout = budget.deadline.map(|end| end.saturating_duration_since(Instant::now()));
            match self.run_slice(timeout.unwrap_or(TIME_SLICE).min(TIME_SLICE)) {
                Ok(Certificate::SAT(model)) => {
                    let lits = model.into_iter().filter_map(Lit::from_dimacs);
                    return Ok(Outcome::Satisfiable(lits.collect()));
                }
                Ok(Certificate::UNSAT) => self.is_refuted = true,
                Err(splr::SolverError::TimeOut) => self.shrink_to_fit(),
                Err(error) => return Err(SolverError::from_engine("splr", error)),
            }
        }
        Ok(Outcome::Unsatisfiable)
    }

    /// Releases the spare capacity of splr's vectors, which soon exceeds the size of a small
    /// formula several times over. A clone has none.
    fn shrink_to_fit(&mut self) {
        if self.solver.cdb.derefer(ClauseCount::NumClause) <= MAX_COMPACTED_CLAUSES {
            self.solver = self.solver.clone();
        }
    }

    fn run_slice(&mut self, duration: Duration) -> splr::solver::SolverResult {
        let state = &mut self.solver.state;
        // splr's timeout is in whole seconds, so its start time is moved back by the difference.
        let offset = Duration::from_secs(1) - Duration::from_nanos(duration.subsec_nanos().into());
        state.config.c_timeout = duration.as_secs() as f64 + 1.0;
        state.start = Instant::now().checked_sub(offset).unwrap_or_else(Instant::now);
        // A schedule left by an earlier search can get a stage of length 0. That stage never ends,
        // and the timeout is checked only between stages.
        state.stm = Instantiate::instantiate(&state.config, &state.cnf);
        let before = self.read_counters();
        self.solver.reset();
        let result = self.solver.solve();
        let after = self.read_counters();
        let slice_counters = Counters::from_search(after[0] - before[0], after[1] - before[1]);
        self.counters = self.counters + slice_counters;
        result
    }

    fn read_counters(&self) -> [u64; 2] {
        [Tusize::NumDecision, Tusize::NumConflict].map(|key| self.solver.asg.derefer(key) as u64)
    }
}
