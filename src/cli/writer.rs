//! The buffered output of one run, with its progress bar and its shutdown on a signal or a closed
//! pipe.
//!
//! Invariant: output stays in the buffer for at most `FLUSH_INTERVAL`, and the process exits within
//! `SHUTDOWN_TIMEOUT` of a cancellation.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use cagesat::CancellationToken;
use cagesat::report::{ErrorReport, Status};
use indicatif::{ProgressBar, ProgressStyle};

use super::messages::{INTERRUPTED_EXIT_CODE, build_error, get_exit_code, print_error};
use super::output::{Output, build_write_error};
use super::signals::list_termination_signals;

/// How much output is buffered for one write.
pub const BLOCK_BYTES: usize = 32 << 10;
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);
const PROGRESS_BAR_DELAY: Duration = Duration::from_millis(500);
/// How long workers get to stop after a cancellation. One that is blocked on a pipe never does.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(500);
/// Small, so that the one essential thread starts under a tight memory limit.
const MONITOR_STACK_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct OutputWriter {
    pub cancel: CancellationToken,
    pub color: bool,
    /// Whether work is running. A wait for input shows no progress bar.
    pub is_busy: AtomicBool,
    finished_count: AtomicU64,
    /// The finished part of the progress bar's total.
    position: AtomicU64,
    path: Option<PathBuf>,
    is_interrupted: Arc<AtomicBool>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// `None` once it is closed or broken.
    output: Option<Output>,
    buffer: Vec<u8>,
    status: Status,
    has_answer: bool,
    has_error: bool,
    bar: Option<ProgressBar>,
    /// The progress of the job that is next in order.
    job_progress: Option<String>,
}

impl OutputWriter {
    /// Opens the output. `get_total` is called only if the run lasts long enough to show a bar.
    pub fn open(
        path: Option<&Path>,
        get_total: impl FnOnce() -> Option<u64> + Send + 'static,
    ) -> Result<Arc<Self>, ErrorReport> {
        let output = Output::open(path).map_err(|error| build_write_error(path, &error))?;
        let (color, path) = (output.supports_color(), path.map(Path::to_owned));
        let state = Mutex::new(State { output: Some(output), ..State::default() });
        let writer = Arc::new(Self { color, path, state, ..Self::default() });
        for signal in list_termination_signals() {
            signal_hook::flag::register(signal, writer.is_interrupted.clone())?;
        }
        let monitor = writer.clone();
        let builder = thread::Builder::new().stack_size(MONITOR_STACK_BYTES);
        builder.spawn(move || monitor.run_monitor(get_total)).map_err(|error| {
            build_error(format!("cannot spawn the thread that handles signals: {error}"))
        })?;
        Ok(writer)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves `bytes` to the output. Fails if the output is closed.
    pub fn append(&self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let state = &mut *self.lock();
        state.buffer.append(bytes);
        self.flush_above(state, BLOCK_BYTES);
        state.output.as_ref().map(drop).ok_or_else(|| io::ErrorKind::BrokenPipe.into())
    }

    /// Records the last output and the result of the job that is next in order.
    pub fn submit(&self, bytes: &[u8], result: Result<Status, ErrorReport>) {
        let state = &mut *self.lock();
        state.job_progress = None;
        state.buffer.extend_from_slice(bytes);
        self.flush_above(state, if result.is_ok() { BLOCK_BYTES } else { 0 });
        // An error that the cancellation caused says nothing about its puzzle.
        if state.output.is_none() || (self.cancel.is_cancelled() && result.is_err()) {
            return;
        }
        state.has_answer |= result.is_ok();
        state.has_error |= result.is_err();
        let status = result.unwrap_or_else(|error| suspend_bar(&state.bar, || print_error(error)));
        state.status = state.status.max(status);
    }

    /// Counts a finished job, whose share of the progress bar's total is `size`.
    pub fn record_progress(&self, size: u64) {
        self.finished_count.fetch_add(1, Relaxed);
        self.position.fetch_add(size, Relaxed);
    }

    pub fn set_job_progress(&self, message: String) {
        self.lock().job_progress = Some(message);
    }

    pub fn flush(&self) {
        self.flush_above(&mut self.lock(), 0);
    }

    /// Writes the buffer if it holds more than `max_bytes`. A failed write cancels the run.
    fn flush_above(&self, state: &mut State, max_bytes: usize) {
        if state.buffer.len() <= max_bytes {
            return;
        }
        if let Some(output) = &mut state.output
            && let Err(error) = suspend_bar(&state.bar, || output.write_all(&state.buffer))
        {
            state.output = None;
            self.cancel.cancel();
            if error.kind() != io::ErrorKind::BrokenPipe {
                state.status = print_error(build_write_error(self.path.as_deref(), &error));
            }
        }
        state.buffer.clear();
    }

    /// Closes the output, and returns the exit code of the run.
    pub fn finish(&self) -> u8 {
        let (state, path) = (&mut *self.lock(), self.path.as_deref());
        self.flush_above(state, 0);
        state.bar.take().inspect(ProgressBar::finish_and_clear);
        let is_interrupted = self.is_interrupted.load(Relaxed);
        let is_complete = !is_interrupted && !state.has_error;
        let output = state.output.take().filter(|_| is_complete || state.has_answer);
        match (output.map(|output| output.commit(is_complete)), path) {
            (Some(Ok(Some(partial))), Some(path)) => {
                let (path, partial) = (path.display(), partial.display());
                writeln!(io::stderr(), "{path} is unchanged; the answers are in {partial}").ok();
            }
            (Some(Err(error)), _) => state.status = print_error(build_write_error(path, &error)),
            _ => {}
        }
        if is_interrupted { INTERRUPTED_EXIT_CODE } else { get_exit_code(state.status) }
    }

    /// Flushes the output and updates the bar until the run is cancelled, then ends the process.
    fn run_monitor(&self, get_total: impl FnOnce() -> Option<u64>) {
        let (mut get_total, mut busy_since) = (Some(get_total), Instant::now());
        while !self.cancel.is_cancelled() {
            thread::sleep(FLUSH_INTERVAL);
            if self.is_interrupted.load(Relaxed) {
                break;
            }
            // A write to a full pipe may hold the lock indefinitely.
            let Ok(mut state) = self.state.try_lock() else { continue };
            self.flush_above(&mut state, 0);
            if !self.is_busy.load(Relaxed) {
                busy_since = Instant::now();
            } else if busy_since.elapsed() > PROGRESS_BAR_DELAY && state.output.is_some() {
                if let Some(get_total) = get_total.take().filter(|_| io::stderr().is_terminal()) {
                    state.bar = Some(build_bar(get_total()).with_elapsed(busy_since.elapsed()));
                }
                self.update_bar(&state);
            }
        }
        self.cancel.cancel();
        // A second signal exits at once.
        for signal in list_termination_signals() {
            let (code, condition) = (INTERRUPTED_EXIT_CODE.into(), self.is_interrupted.clone());
            signal_hook::flag::register_conditional_shutdown(signal, code, condition).ok();
        }
        thread::sleep(SHUTDOWN_TIMEOUT);
        std::process::exit(self.finish().into());
    }

    fn update_bar(&self, state: &State) {
        let Some(bar) = &state.bar else { return };
        bar.set_message(match (self.finished_count.load(Relaxed), &state.job_progress) {
            (0, None) => "working".into(),
            (0, Some(message)) => message.clone(),
            (count, None) => format!("{count} done"),
            (count, Some(message)) => format!("{count} done; {message}"),
        });
        bar.set_position(self.position.load(Relaxed));
    }
}

fn build_bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{spinner} {bar:30} {percent}%, {msg}, {elapsed}"),
        None => (ProgressBar::no_length(), "{spinner} {msg}, {elapsed}"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}

fn suspend_bar<T>(bar: &Option<ProgressBar>, print: impl FnOnce() -> T) -> T {
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}
