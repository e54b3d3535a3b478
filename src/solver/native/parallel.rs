//! Parallel search by work splitting: a busy worker gives part of its subtree to an idle one.
//!
//! Invariant: the workers' jobs and the queued jobs partition the unexplored tree, so verdicts and
//! counts do not depend on the thread count. A thread holds no job until it runs, so a failed spawn
//! loses nothing. A panic loses a subtree, so it stops every worker and propagates to the caller.

#[cfg(test)]
mod tests;

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::worker::{SearchWorker, SolutionCollector};
use crate::solver::{Budget, EnumerationStatus};

/// The effort between two checks of the budget and the shared state.
const SYNC_INTERVAL: u64 = 16;

struct SharedState<Job> {
    jobs: Vec<Job>,
    /// The workers that have started. Each adds itself, so a failed spawn is never waited for.
    worker_count: usize,
    idle_count: usize,
    solution_count: u64,
    is_stopped: bool,
}

struct WorkerPool<'a, Job> {
    state: Mutex<SharedState<Job>>,
    state_changed: Condvar,
    effort: u64,
    budget: &'a Budget,
}

/// Stops the pool if its worker unwinds, since the others would wait for that worker forever.
struct PanicGuard<'a, Job>(&'a WorkerPool<'a, Job>);

impl<Job> Drop for PanicGuard<'_, Job> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop_workers(&mut self.0.lock_state());
        }
    }
}

/// Runs `main_worker`, and a fork of it on each of `threads` until a spawn fails, for `effort`
/// each. Returns `None` if that runs out; `main_worker` and `jobs` then hold the remaining work.
pub(super) fn run_workers<W: SearchWorker>(
    main_worker: &mut W,
    jobs: &mut Vec<W::Job>,
    threads: impl ExactSizeIterator<Item = thread::Builder>,
    effort: u64,
    budget: &Budget,
    solutions: &mut SolutionCollector,
) -> Option<EnumerationStatus> {
    let state = Mutex::new(SharedState {
        jobs: std::mem::take(jobs),
        worker_count: 1,
        idle_count: 0,
        solution_count: solutions.count,
        is_stopped: false,
    });
    let pool = WorkerPool { state, state_changed: Condvar::new(), effort, budget };
    let new_fork =
        |_| (main_worker.fork(), SolutionCollector::new(solutions.mode, solutions.limit));
    let mut forks: Vec<_> = (0..threads.len()).map(new_fork).collect();
    thread::scope(|scope| {
        let _guard = PanicGuard(&pool);
        for (builder, (worker, solutions)) in threads.zip(&mut forks) {
            let spawned = builder.spawn_scoped(scope, || {
                let _guard = PanicGuard(&pool);
                pool.lock_state().worker_count += 1;
                pool.run_worker(worker, solutions);
            });
            if spawned.is_err() {
                break;
            }
        }
        pool.run_worker(main_worker, solutions);
    });
    *jobs = std::mem::take(&mut pool.lock_state().jobs);
    for (worker, worker_solutions) in forks {
        jobs.extend(worker.join(main_worker));
        solutions.count += worker_solutions.count;
        solutions.digits.extend(worker_solutions.digits);
    }
    if solutions.is_full() {
        Some(EnumerationStatus::Stopped)
    } else if main_worker.is_idle() && jobs.is_empty() {
        Some(EnumerationStatus::Exhausted)
    } else {
        budget.is_exhausted().then_some(EnumerationStatus::OutOfBudget)
    }
}

impl<Job> WorkerPool<'_, Job> {
    fn lock_state(&self) -> MutexGuard<'_, SharedState<Job>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_worker(
        &self,
        worker: &mut impl SearchWorker<Job = Job>,
        solutions: &mut SolutionCollector,
    ) {
        let mut remaining_effort = self.effort;
        while !worker.is_idle() || self.wait_for_job().map(|job| worker.assign_job(job)).is_some() {
            let (effort, old_count) = (remaining_effort.min(SYNC_INTERVAL), solutions.count);
            worker.search(effort, self.budget, solutions);
            remaining_effort -= effort;
            let must_stop =
                remaining_effort == 0 || !worker.is_idle() && self.budget.is_exhausted();

            let mut state = self.lock_state();
            state.solution_count += solutions.count - old_count;
            if state.is_stopped || must_stop || state.solution_count >= solutions.limit {
                return self.stop_workers(&mut state);
            }
            if state.idle_count > state.jobs.len()
                && let Some(job) = worker.split_job()
            {
                state.jobs.push(job);
                self.state_changed.notify_one();
            }
        }
    }

    /// Returns `None` once the pool is stopped, or every worker is idle.
    fn wait_for_job(&self) -> Option<Job> {
        let mut state = self.lock_state();
        state.idle_count += 1;
        while !state.is_stopped {
            if let Some(job) = state.jobs.pop() {
                state.idle_count -= 1;
                return Some(job);
            } else if state.idle_count == state.worker_count {
                self.stop_workers(&mut state);
            } else {
                state = self.state_changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
        None
    }

    fn stop_workers(&self, state: &mut SharedState<Job>) {
        state.is_stopped = true;
        if state.worker_count > 1 {
            self.state_changed.notify_all();
        }
    }
}
