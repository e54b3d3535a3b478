//! An ordered parallel map over an iterator of any length.
//!
//! Invariant: result `n` is consumed after result `n - 1`. The task that is next in order never
//! blocks, and the others block rather than buffer more than `MAX_PENDING_BYTES` of results. A
//! worker takes one item at a time, so a slow item or a blocking iterator delays no other work.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::CancellationToken;

/// The stack size of a worker thread: the usual one of a main thread.
pub const STACK_BYTES: usize = 8 << 20;
const MAX_PENDING_BYTES: usize = 32 << 20;
/// Added to the size of each pending result, which also bounds their number.
const RESULT_OVERHEAD_BYTES: usize = 512;

/// The work on an item panicked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("internal error")]
pub struct PanicError;

pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, PanicError> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| PanicError)
}

/// The position of one item in [`map_ordered`], which lets its work stream output in order.
pub struct Task<'a> {
    index: u64,
    next_index: &'a AtomicU64,
    wait: &'a dyn Fn(u64),
    result_bytes: Cell<usize>,
}

impl Task<'_> {
    /// Whether every earlier result has been consumed.
    pub fn is_next(&self) -> bool {
        self.next_index.load(Ordering::Acquire) == self.index
    }

    /// Blocks until [`Self::is_next`] holds, or the consumer has stopped the map.
    pub fn wait_until_next(&self) {
        (self.wait)(self.index);
    }

    /// Counts the heap memory of this task's result against the limit on pending results.
    pub fn set_result_bytes(&self, bytes: usize) {
        self.result_bytes.set(bytes);
    }
}

/// The results that wait for an earlier one, by index and with their sizes, and their consumer.
struct ReorderBuffer<R, C> {
    pending: BTreeMap<u64, (R, usize)>,
    pending_bytes: usize,
    /// Lets the usual case skip the system call of a notification.
    waiter_count: usize,
    consume: C,
}

/// Applies `work` to `items` on up to `thread_count` threads, and passes the results to `consume`
/// in input order, each as soon as it is ready.
///
/// The calling thread is a worker, so a failed thread spawn only reduces parallelism. A panic in
/// `work` becomes that item's result. No further item is taken once `cancel` is cancelled or
/// `consume` breaks; after a break, the remaining results are dropped.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut squares = Vec::new();
/// cagesat::parallel::map_ordered(1..5, 2, None, |n, _| n * n, |result| {
///     squares.extend(result);
///     ControlFlow::Continue(())
/// });
/// assert_eq!(squares, [1, 4, 9, 16]);
/// ```
pub fn map_ordered<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    thread_count: usize,
    cancel: Option<&CancellationToken>,
    work: impl Fn(T, &Task<'_>) -> R + Sync,
    consume: impl FnMut(Result<R, PanicError>) -> ControlFlow<()> + Send,
) {
    let items = Mutex::new((0..).zip(items.fuse()));
    let buffer =
        ReorderBuffer { pending: BTreeMap::new(), pending_bytes: 0, waiter_count: 0, consume };
    let (buffer, has_advanced) = (Mutex::new(buffer), Condvar::new());
    // Both change only while `buffer` is locked, so that no waiter misses a notification.
    let (next_index, is_stopped) = (&AtomicU64::new(0), AtomicBool::new(false));
    let is_running = || !is_stopped.load(Ordering::Relaxed);

    // Locks `buffer` once `index` is next, or once it holds fewer than `max_bytes`.
    let wait_and_lock = |index: u64, max_bytes: usize| {
        let mut buffer = lock(&buffer);
        while next_index.load(Ordering::Relaxed) != index
            && buffer.pending_bytes >= max_bytes
            && is_running()
        {
            buffer.waiter_count += 1;
            buffer = has_advanced.wait(buffer).unwrap_or_else(PoisonError::into_inner);
            buffer.waiter_count -= 1;
        }
        buffer
    };
    let submit = |index: u64, result, bytes: usize| {
        let buffer = &mut *wait_and_lock(index, MAX_PENDING_BYTES);
        buffer.pending.insert(index, (result, bytes));
        buffer.pending_bytes += bytes;
        while is_running()
            && let Some((result, bytes)) =
                buffer.pending.remove(&next_index.load(Ordering::Relaxed))
        {
            buffer.pending_bytes -= bytes;
            match (buffer.consume)(result) {
                ControlFlow::Continue(()) => drop(next_index.fetch_add(1, Ordering::Release)),
                ControlFlow::Break(()) => is_stopped.store(true, Ordering::Relaxed),
            }
        }
        if buffer.waiter_count > 0 {
            has_advanced.notify_all();
        }
    };
    let take_item = || {
        let mut items = lock(&items);
        let is_cancelled = cancel.is_some_and(CancellationToken::is_cancelled);
        if is_running() && !is_cancelled { items.next() } else { None }
    };
    let run_worker = || {
        let wait = &|index| drop(wait_and_lock(index, 0));
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            while let Some((index, item)) = take_item() {
                let task = Task { index, next_index, wait, result_bytes: Cell::new(0) };
                let result = catch_panic(|| work(item, &task));
                submit(index, result, task.result_bytes.get() + RESULT_OVERHEAD_BYTES);
            }
        }));
        // After a panic in `items` or `consume`, the other workers would wait forever.
        if let Err(payload) = outcome {
            let _guard = lock(&buffer);
            is_stopped.store(true, Ordering::Relaxed);
            has_advanced.notify_all();
            panic::resume_unwind(payload);
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread_count {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run_worker).ok();
        }
        run_worker();
    });
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
