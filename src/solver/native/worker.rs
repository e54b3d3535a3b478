//! The interface between a search and the code that schedules it.

use crate::solver::Budget;

/// A resumable search that can give away and accept subtrees, as jobs.
pub(super) trait SearchWorker: Clone + Send {
    type Job: Send;

    /// Searches for about `effort`, or until `solutions` is full or the job is finished.
    fn search(&mut self, effort: u64, budget: &Budget, solutions: &mut SolutionCollector);

    fn is_idle(&self) -> bool;

    /// Starts on `job`. Any current job is discarded.
    fn assign_job(&mut self, job: Self::Job);

    /// Splits off a large part of the current job, if that is divisible.
    fn split_job(&mut self) -> Option<Self::Job>;

    /// An idle clone whose counters are zero.
    fn fork(&self) -> Self;

    /// Adds its statistics to those of the `parent` that forked it, and returns its unfinished job.
    fn join(self, parent: &mut Self) -> Option<Self::Job>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CollectMode {
    /// The caller adds a blocking clause, so the search need not backtrack past the solution.
    Block,
    List,
    Count,
}

pub(super) struct SolutionCollector {
    pub mode: CollectMode,
    /// The search stops once `count` reaches this, but may exceed it slightly.
    pub limit: u64,
    pub count: u64,
    /// The concatenated solutions; empty for [`CollectMode::Count`].
    pub digits: Vec<u8>,
}

impl SolutionCollector {
    pub fn new(mode: CollectMode, limit: u64) -> Self {
        Self { mode, limit, count: 0, digits: Vec::new() }
    }

    /// Adds a solution, given as the singleton domain of each cell.
    pub fn add(&mut self, domains: impl Iterator<Item = u32>) {
        self.count += 1;
        if self.mode != CollectMode::Count {
            self.digits.extend(domains.map(|domain| domain.trailing_zeros() as u8 + 1));
        }
    }

    pub fn is_full(&self) -> bool {
        self.count >= self.limit
    }
}
