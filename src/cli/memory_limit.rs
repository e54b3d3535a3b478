//! Fits the thread count to the process's memory limit (`ulimit -v` or `ulimit -d`).
//!
//! Invariant: thread stacks reserve at most a quarter of the limit, and so do extra malloc arenas.
//! Spawning until a spawn fails would leave no heap, and a failed allocation aborts the process.

use cagesat::Options;
use cagesat::parallel::STACK_BYTES;
use cagesat::report::CommonOptions;

use super::messages::print_warning;

/// Reduces `options.threads` to fit the memory limit, with a warning if `common` requested them,
/// and bounds the allocator's per-thread reservations. Call it before any thread is spawned.
pub fn limit_threads(options: Options, common: &CommonOptions) -> Options {
    let Some(limit_bytes) = get_memory_limit() else { return options };
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    limit_malloc_arenas(limit_bytes / 4);
    let threads = (limit_bytes / 4 / STACK_BYTES as u64).clamp(1, options.threads as u64) as usize;
    if let Some(count) = common.threads.filter(|&count| count > threads) {
        print_warning(&format!(
            "--threads {count} is reduced to {threads} to fit the memory limit"
        ));
    }
    Options { threads, ..options }
}

#[cfg(all(unix, not(target_os = "openbsd")))]
fn get_memory_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn get_memory_limit() -> Option<u64> {
    None
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn limit_malloc_arenas(max_bytes: u64) {
    /// The address space that glibc reserves for each arena but the main one.
    const ARENA_BYTES: u64 = 64 << 20;
    let arena_count = (1 + max_bytes / ARENA_BYTES).try_into().unwrap_or(libc::c_int::MAX);
    // SAFETY: `mallopt` takes no pointers, and no other thread is allocating yet.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, arena_count) };
}
