//! Time limits, conflict limits and cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A flag that stops searches from another thread. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct CancellationToken(Arc<AtomicBool>);

impl CancellationToken {
    /// Stops every current and future search that holds this token.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The resource limits of a search. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    /// The time at which the search stops.
    pub deadline: Option<Instant>,
    /// Stops the search before `deadline`.
    pub cancel: Option<CancellationToken>,
    /// The conflict limit for one call to the native solver. Unlike `deadline`, it is
    /// deterministic.
    pub conflict_limit: Option<u64>,
}

impl Budget {
    /// A budget whose `timeout` starts now.
    pub fn new(timeout: Option<Duration>, cancel: Option<CancellationToken>) -> Self {
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Self { deadline, cancel, conflict_limit: None }
    }

    /// Whether `deadline` has passed or the search was cancelled.
    pub fn is_exhausted(&self) -> bool {
        self.cancel.as_ref().is_some_and(CancellationToken::is_cancelled)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
