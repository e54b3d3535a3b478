//! A sequential portfolio: divides time between CDCL and the SIMD search.
//!
//! CDCL runs first, and solves most puzzles within [`INITIAL_CONFLICTS`]. Then the SIMD search gets
//! time slices of growing length. After a slice in which it stalls, CDCL gets one too.
//!
//! Invariant: each search is complete on its own, so the first to finish decides the result.

use std::ops::ControlFlow;

use super::NativeSolver;
use super::cdcl::GuidingPath;
use super::parallel::run_workers;
use super::simd_dfs::{NodeStack, SimdDfs};
use super::worker::{CollectMode, SearchWorker, SolutionCollector};
use crate::solver::error::Result;
use crate::solver::{Budget, DomainLiteral, EnumerationStatus, Solver, build_blocking_clause};

/// The number of solutions that get a blocking clause, which leaves the search free to restart.
/// Later ones are skipped by backtracking, whose cost does not grow with their number.
const MAX_BLOCKED_SOLUTIONS: u64 = 4;
/// Effort is measured in conflicts for CDCL, and in propagation passes for the SIMD search.
const PASSES_PER_CONFLICT: u64 = 4;
/// The conflict limit of CDCL before the SIMD search is built.
const INITIAL_CONFLICTS: u64 = 6;
/// The same with core tracking, since only CDCL finds a core smaller than the whole puzzle.
const INITIAL_CORE_CONFLICTS: u64 = 300;
const FIRST_SIMD_SLICE: u64 = 50;
/// The SIMD search restarts after a slice that leaves more than this fraction of its tree.
const RESTART_THRESHOLD: f64 = 0.9;
/// The SIMD search has stalled if a slice covers less than this fraction of its tree.
const STALL_THRESHOLD: f64 = 0.02;
/// A stall in a shorter slice is too little evidence to switch to CDCL.
const MIN_SWITCH_SLICE: u64 = 400;
/// A shorter slice ends before a spawned thread can contribute.
const MIN_PARALLEL_SLICE: u64 = 128;

#[derive(Clone, Copy)]
enum Strategy {
    Cdcl,
    SimdDfs,
}

/// The state of one search under `assumptions`.
pub(super) struct Portfolio<'a, 'm> {
    solver: &'a mut NativeSolver<'m>,
    assumptions: &'a [DomainLiteral],
    budget: &'a Budget,
    strategy: Strategy,
    /// The length of the next time slice, in passes.
    slice: u64,
    /// The remainder of [`Budget::conflicts`], in passes.
    remaining_effort: u64,
    cdcl_jobs: Vec<GuidingPath>,
    /// `None` until the SIMD search has started.
    simd_jobs: Option<Vec<NodeStack>>,
    /// The fraction of its tree that the SIMD search had left before its latest slice.
    unexplored: f64,
}

impl<'a, 'm> Portfolio<'a, 'm> {
    pub fn new(
        solver: &'a mut NativeSolver<'m>,
        assumptions: &'a [DomainLiteral],
        budget: &'a Budget,
    ) -> Result<Self> {
        solver.validator.validate_query(assumptions)?;
        solver.cdcl.assign_job(GuidingPath::new(assumptions));
        let needs_core = solver.cdcl.is_tracking_core();
        let conflicts = if needs_core { INITIAL_CORE_CONFLICTS } else { INITIAL_CONFLICTS };
        let max_conflicts = budget.conflict_limit.unwrap_or(u64::MAX);
        Ok(Self {
            solver,
            assumptions,
            budget,
            strategy: Strategy::Cdcl,
            slice: conflicts * PASSES_PER_CONFLICT,
            remaining_effort: max_conflicts.saturating_mul(PASSES_PER_CONFLICT),
            cdcl_jobs: Vec::new(),
            simd_jobs: None,
            unexplored: 1.0,
        })
    }

    /// Runs until there are solutions for the caller to block. Returns their concatenated digits.
    pub fn find_solution(&mut self) -> (EnumerationStatus, Vec<u8>) {
        let mut solutions = SolutionCollector::new(CollectMode::Block, 1);
        loop {
            if let Some(status) = self.run_slice(&mut solutions) {
                return (status, solutions.digits);
            }
            self.schedule_next_slice();
        }
    }

    /// Visits and blocks solutions, [`MAX_BLOCKED_SOLUTIONS`] times. `None` if there may be more.
    pub fn block_first_solutions(
        &mut self,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Option<EnumerationStatus> {
        for _ in 0..MAX_BLOCKED_SOLUTIONS {
            let (status, solutions) = self.find_solution();
            for digits in solutions.chunks(self.solver.model.cells().len()) {
                if visit(digits).is_break() {
                    return Some(EnumerationStatus::Stopped);
                }
                self.solver.add_clause(&build_blocking_clause(digits));
            }
            if status != EnumerationStatus::Stopped {
                return Some(status);
            }
        }
        None
    }

    /// Continues with a single strategy, which backtracks past each solution. No call to
    /// [`Self::find_solution`] may follow, as the other strategy would repeat those solutions.
    pub fn collect_solutions(&mut self, solutions: &mut SolutionCollector) -> EnumerationStatus {
        // On a larger board solutions are sparse, and CDCL reaches the next one sooner.
        let is_small =
            self.solver.model.max_digit() <= 9 && SimdDfs::supports_model(self.solver.model);
        if is_small && self.simd_jobs.is_none() {
            self.restart_simd_dfs();
        }
        self.strategy = if is_small { Strategy::SimdDfs } else { Strategy::Cdcl };
        loop {
            if let Some(status) = self.run_slice(solutions) {
                return status;
            }
            self.slice = self.slice.saturating_mul(2);
        }
    }

    /// Runs `strategy`, or CDCL if the SIMD search has not started. `None` if the slice ends first.
    fn run_slice(&mut self, solutions: &mut SolutionCollector) -> Option<EnumerationStatus> {
        let (effort, budget) = (self.slice.min(self.remaining_effort), self.budget);
        let thread_count = if effort >= MIN_PARALLEL_SLICE { self.solver.thread_count } else { 1 };
        let threads = (1..thread_count).map(|_| std::thread::Builder::new());
        let status = match (self.strategy, &mut self.solver.simd_dfs, &mut self.simd_jobs) {
            (Strategy::SimdDfs, Some(simd_dfs), Some(jobs)) => {
                run_workers(simd_dfs, jobs, threads, effort, budget, solutions)
            }
            _ => {
                let (jobs, conflicts) = (&mut self.cdcl_jobs, effort.div_ceil(PASSES_PER_CONFLICT));
                run_workers(&mut self.solver.cdcl, jobs, threads, conflicts, budget, solutions)
            }
        };
        if status.is_none() {
            self.remaining_effort -= effort;
        }
        status.or((self.remaining_effort == 0).then_some(EnumerationStatus::OutOfBudget))
    }

    fn schedule_next_slice(&mut self) {
        let unexplored = match (self.strategy, &self.solver.simd_dfs, &self.simd_jobs) {
            (Strategy::SimdDfs, Some(simd_dfs), Some(jobs)) => simd_dfs.estimate_unexplored(jobs),
            _ => return self.switch_to_simd_dfs(),
        };
        let has_stalled = self.unexplored - unexplored < STALL_THRESHOLD;
        self.unexplored = unexplored;
        // The first branching decisions were made without impact statistics.
        if unexplored > RESTART_THRESHOLD {
            self.restart_simd_dfs();
        }
        if has_stalled && self.slice >= MIN_SWITCH_SLICE {
            self.strategy = Strategy::Cdcl;
        } else {
            self.slice += if has_stalled { self.slice / 2 } else { self.slice };
        }
    }

    fn switch_to_simd_dfs(&mut self) {
        (self.strategy, self.slice) = (Strategy::SimdDfs, 2 * self.slice);
        if self.simd_jobs.is_none() && SimdDfs::supports_model(self.solver.model) {
            self.restart_simd_dfs();
            self.slice = FIRST_SIMD_SLICE;
        }
    }

    fn restart_simd_dfs(&mut self) {
        // If the root is refuted, CDCL reports that in its next slice.
        let Some(root) = self.solver.cdcl.propagate_root().map(Vec::from_iter) else { return };
        let build = || SimdDfs::new(self.solver.model, &root, self.solver.rules);
        let simd_dfs = self.solver.simd_dfs.get_or_insert_with(build);
        simd_dfs.restart(&root, self.assumptions);
        simd_dfs.clauses.clone_from(&self.solver.added_clauses);
        (self.simd_jobs, self.unexplored) = (Some(Vec::new()), 1.0);
    }
}
