//! Answers every puzzle of the inputs, in parallel.
//!
//! Invariant: each entry gives one answer or one error, in input order. A job writes to the output
//! only when it is next in order, and blocks rather than buffer more than `MAX_JOB_BUFFER_BYTES`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use cagesat::Options;
use cagesat::format::Reading;
use cagesat::parallel::{Task, map_ordered};
use cagesat::report::{CommonOptions, Context, Error, ErrorReport, Request, RequestError};
use cagesat::report::{Status, TextOptions, Wording};

use super::input::{EntryResult, Inputs, get_total_size};
use super::memory_limit::limit_threads;
use super::messages::WORDING;
use super::writer::{BLOCK_BYTES, OutputWriter};

const MAX_JOB_BUFFER_BYTES: usize = 4 << 20;

/// The inputs and the output.
#[derive(clap::Args)]
pub struct Files {
    /// A file, - for standard input, or the text of a puzzle
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<OsString>,
    /// Write to this file; a failed run leaves it unchanged
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BatchMode {
    /// Answers each entry as it arrives. A single puzzle gets all the threads; others get one each.
    Streaming,
    /// The same, but first waits to learn whether there is a second entry.
    Lookahead,
    /// Answers one entry at a time, with all the threads.
    Sequential,
    /// Rejects a second entry.
    Single,
}

pub struct Batch<'a> {
    pub files: &'a Files,
    pub mode: BatchMode,
    pub json: bool,
    /// Written before the text of each puzzle but the first.
    pub separator: &'a str,
    pub wording: Wording<'a>,
}

impl<'a> Batch<'a> {
    pub fn new(files: &'a Files, mode: BatchMode) -> Self {
        Self { files, mode, json: false, separator: "", wording: WORDING }
    }

    /// Streams the answers to `request`, and returns the exit code.
    pub fn stream(&self, request: &impl Request) -> Result<u8, ErrorReport> {
        let stream =
            |reading, context: &Context, job: &mut Job| request.stream(reading, context, job);
        Ok(self.run(request.as_ref(), request.build_options()?, stream)?.finish())
    }

    /// Calls `answer` on each puzzle, and returns the writer for the caller to finish.
    pub fn run(
        &self,
        common: &CommonOptions,
        options: Options,
        answer: impl Fn(Reading, &Context, &mut Job) -> Result<Status, Error> + Sync,
    ) -> Result<Arc<OutputWriter>, ErrorReport> {
        let options = limit_threads(options, common);
        let mut inputs = Inputs::new(&self.files.inputs, common.from);
        let first = inputs.next();
        let is_streaming = matches!(self.mode, BatchMode::Streaming | BatchMode::Sequential);
        let is_alone = (is_streaming && inputs.may_block()) || !inputs.has_next();
        if self.mode == BatchMode::Single && !is_alone {
            return Err(RequestError::MultiplePuzzles.into());
        }
        let paths = self.files.inputs.clone();
        let get_total = move || get_total_size(&paths).filter(|_| !is_alone);
        let writer = OutputWriter::open(self.files.output.as_deref(), get_total)?;
        writer.is_busy.store(true, Relaxed);
        let options = Options { cancel: Some(writer.cancel.clone()), ..options };
        let text = TextOptions { color: writer.color, is_cancelled: false, wording: &self.wording };

        let answer_entry =
            |entry: EntryResult, options: &Options, is_batch: bool, job: &mut Job| {
                let (entry, task) = (entry?, job.task);
                job.input_bytes = entry.byte_count() as u64;
                let on_progress = &|progress| {
                    if task.is_next() {
                        writer.set_job_progress(format!(
                            "{progress} (Ctrl-C shows the partial result)"
                        ));
                    }
                };
                let batch_entry = is_batch.then_some(&entry);
                let context = Context { options, json: self.json, text, batch_entry, on_progress };
                if job.index > 0 && !self.json {
                    job.write_all(self.separator.as_bytes())?;
                }
                common.with_reading(&entry, &self.wording, |reading| answer(reading, &context, job))
            };
        let rest = std::iter::from_fn(|| read_next_entry(&mut inputs, &writer));
        let mut entries = (0..).zip(first.into_iter().chain(rest)).peekable();
        if is_alone {
            let answer = |entry, job: &mut Job| answer_entry(entry, &options, false, job);
            run_jobs(&writer, self.json, entries.next().into_iter(), 1, answer);
        }
        // A pipe may supply more entries after one that seemed to be alone.
        if entries.peek().is_some() {
            let job_count = if self.mode == BatchMode::Sequential { 1 } else { options.threads };
            let options = Options { threads: options.threads / job_count, ..options };
            let answer = |entry, job: &mut Job| answer_entry(entry, &options, true, job);
            run_jobs(&writer, self.json, entries, job_count, answer);
        }
        Ok(writer)
    }
}

fn read_next_entry(inputs: &mut Inputs, writer: &OutputWriter) -> Option<EntryResult> {
    if writer.cancel.is_cancelled() {
        return None;
    }
    if !inputs.may_block() {
        return inputs.next();
    }
    // The other end of the pipe may be waiting for the previous answer.
    writer.flush();
    writer.is_busy.store(false, Relaxed);
    let entry = inputs.next();
    writer.is_busy.store(true, Relaxed);
    entry
}

/// Runs `work` on each indexed item, and submits the results in order. With `json`, a job that
/// fails writes an error object.
pub fn run_jobs<T>(
    writer: &OutputWriter,
    json: bool,
    items: impl Iterator<Item = (u64, T)> + Send,
    thread_count: usize,
    work: impl Fn(T, &mut Job) -> Result<Status, ErrorReport> + Sync,
) {
    let run_job = |(index, item), task: &Task| {
        let buffer = Vec::with_capacity(512);
        let flush_length = BLOCK_BYTES;
        let mut job =
            Job { index, input_bytes: 0, writer, task, buffer, flush_length, has_flushed: false };
        let result = work(item, &mut job);
        if let Err(error) = &result {
            // Output that was already flushed cannot be retracted, so its line is ended.
            job.buffer.clear();
            if json {
                job.buffer.extend(job.has_flushed.then_some(b'\n'));
                serde_json::to_writer(&mut job.buffer, error).ok();
                job.buffer.push(b'\n');
            }
        }
        writer.record_progress(job.input_bytes);
        task.set_result_bytes(job.buffer.capacity());
        (job.buffer, result)
    };
    map_ordered(items, thread_count, None, run_job, |result| {
        let (bytes, result) = result.unwrap_or_else(|error| (Vec::new(), Err(error.into())));
        writer.submit(&bytes, result);
        ControlFlow::Continue(())
    });
}

/// The output of one item. It is streamed, so it may have any length.
pub struct Job<'a> {
    /// The item's index in the inputs.
    pub index: u64,
    input_bytes: u64,
    writer: &'a OutputWriter,
    task: &'a Task<'a>,
    buffer: Vec<u8>,
    /// The length of `buffer` at which the next flush is attempted.
    flush_length: usize,
    has_flushed: bool,
}

impl Write for Job<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() < self.flush_length { Ok(()) } else { self.flush() }
    }

    /// Moves the buffer to the output, if every earlier job has finished.
    fn flush(&mut self) -> io::Result<()> {
        if self.buffer.len() >= MAX_JOB_BUFFER_BYTES {
            self.task.wait_until_next();
        }
        let is_next = self.task.is_next();
        self.has_flushed |= is_next;
        let result = if is_next { self.writer.append(&mut self.buffer) } else { Ok(()) };
        self.flush_length = self.buffer.len() + BLOCK_BYTES;
        result
    }
}
