//! Failed spawns and panicking workers. A deadlock shows as a test that never returns.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::*;
use crate::solver::native::worker::CollectMode;

#[derive(Clone, Copy, Debug, PartialEq)]
enum PanicSite {
    MainSearch,
    ForkSearch,
    /// `split_job` runs under the lock, so this one poisons it.
    SplitJob,
}

/// A search in which each number of `range` is a solution.
#[derive(Clone)]
struct RangeWorker<'a> {
    range: Range<u64>,
    is_main: bool,
    panic_site: Option<PanicSite>,
    has_split: &'a AtomicBool,
}

impl SearchWorker for RangeWorker<'_> {
    type Job = Range<u64>;

    fn search(&mut self, effort: u64, _: &Budget, solutions: &mut SolutionCollector) {
        // The panic is delayed until a second worker has started.
        if self.panic_site.is_some() && !self.has_split.load(Ordering::Relaxed) {
            return thread::yield_now();
        }
        let site = if self.is_main { PanicSite::MainSearch } else { PanicSite::ForkSearch };
        assert_ne!(self.panic_site, Some(site), "injected panic");
        // Otherwise a worker could finish the search before the panic.
        if self.panic_site.is_none() {
            solutions.count += self.range.by_ref().take(effort as usize).count() as u64;
        }
    }

    fn is_idle(&self) -> bool {
        self.range.is_empty()
    }

    fn assign_job(&mut self, job: Range<u64>) {
        self.range = job;
    }

    fn split_job(&mut self) -> Option<Range<u64>> {
        assert_ne!(self.panic_site, Some(PanicSite::SplitJob), "injected panic");
        self.has_split.store(true, Ordering::Relaxed);
        let middle = self.range.start.midpoint(self.range.end);
        (middle > self.range.start).then(|| middle..std::mem::replace(&mut self.range.end, middle))
    }

    fn join(self, _: &mut Self) -> Option<Range<u64>> {
        (!self.is_idle()).then_some(self.range)
    }

    fn fork(&self) -> Self {
        Self { range: 0..0, is_main: false, ..self.clone() }
    }
}

const SOLUTION_COUNT: u64 = 100_000;

/// Requests four additional threads, of which `spawn_count` start.
fn count_solutions(
    spawn_count: usize,
    panic_site: Option<PanicSite>,
) -> (u64, Option<EnumerationStatus>) {
    let has_split = &AtomicBool::new(false);
    let mut worker = RangeWorker { range: 0..SOLUTION_COUNT, is_main: true, panic_site, has_split };
    // An impossible stack size makes a spawn fail.
    let get_stack_size = |index| if index < spawn_count { 1 << 20 } else { usize::MAX / 2 };
    let threads = (0..4).map(|index| thread::Builder::new().stack_size(get_stack_size(index)));
    let (jobs, mut solutions) =
        (&mut Vec::new(), SolutionCollector::new(CollectMode::Count, u64::MAX));
    let status =
        run_workers(&mut worker, jobs, threads, u64::MAX, &Budget::default(), &mut solutions);
    (solutions.count, status)
}

#[test]
fn a_failed_spawn_leaves_the_count_exact() {
    for spawn_count in 0..=4 {
        let expected = (SOLUTION_COUNT, Some(EnumerationStatus::Exhausted));
        assert_eq!(count_solutions(spawn_count, None), expected);
    }
}

#[test]
fn a_worker_panic_stops_the_others_and_propagates() {
    for site in [PanicSite::MainSearch, PanicSite::ForkSearch, PanicSite::SplitJob] {
        for spawn_count in [1, 4] {
            let result = std::panic::catch_unwind(|| count_solutions(spawn_count, Some(site)));
            assert!(result.is_err(), "{site:?} returned {result:?}");
        }
    }
}
