//! Generates a series of puzzles in parallel.
//!
//! Invariant: each attempt has its own random stream, and attempts are examined in index order, so
//! the thread count changes no result. A longer series begins with the shorter one.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::thread;

use super::context::GeneratorContext;
use super::{Design, GenerateError, GeneratedPuzzle, Request, Result, kakuro, killer};
use crate::parallel::{STACK_BYTES, Task, map_ordered};
use crate::puzzle::{Board, Puzzle};
use crate::{CancellationToken, Error, Options};

/// The queued attempts for each thread, so that one slow attempt leaves no thread idle.
const LOOKAHEAD_PER_THREAD: u64 = 8;
/// This many consecutive duplicates end the series.
const MAX_DUPLICATE_COUNT: usize = 200;

impl Request {
    /// Calls `visit` on the first `count` distinct puzzles in order, until it breaks.
    ///
    /// Of `options` it uses `threads`, `cancel`, and `timeout`, which applies to each puzzle.
    pub fn run(
        &self,
        count: u64,
        options: &Options,
        visit: &mut dyn FnMut(GeneratedPuzzle) -> ControlFlow<()>,
    ) -> Result<()> {
        let thread_count = (options.threads as u64).min(count).max(1);
        let finished = &CancellationToken::default();
        // `visit` need not be `Send`, so it stays on this thread, and channels lead to the workers.
        let ((index_sender, indices), (result_sender, results)) =
            (mpsc::channel(), mpsc::channel());
        let attempt = |index, _: &Task| {
            self.generate_puzzle(GeneratorContext::new(self, index, options, finished))
        };
        let run_workers = move || {
            map_ordered(indices.into_iter(), thread_count as usize, None, attempt, |result| {
                result_sender.send(result).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            });
        };
        thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, run_workers).map_err(Error::Io)?;
            let (mut sent_count, mut received_count) = (0, 0);
            let outcome = self.visit_distinct(count, visit, move |remaining_count| {
                let lookahead = remaining_count.min(thread_count * LOOKAHEAD_PER_THREAD);
                while sent_count < received_count + lookahead {
                    index_sender.send(sent_count).ok();
                    sent_count += 1;
                }
                received_count += 1;
                let result = results.recv().ok().and_then(|result| result.ok());
                result.ok_or_else(|| Error::Internal("the generator panicked".into()))?
            });
            finished.cancel();
            outcome
        })
    }

    /// Labels and visits the distinct results of `take_attempt`, whose argument is the number of
    /// puzzles that are still needed.
    fn visit_distinct(
        &self,
        count: u64,
        visit: &mut dyn FnMut(GeneratedPuzzle) -> ControlFlow<()>,
        mut take_attempt: impl FnMut(u64) -> Result<GeneratedPuzzle>,
    ) -> Result<()> {
        let mut hashes = HashSet::new();
        for index in 0..count {
            let mut attempts = (0..MAX_DUPLICATE_COUNT).map(|_| take_attempt(count - index));
            let mut is_new = |result: &GeneratedPuzzle| hashes.insert(hash_clues(&result.puzzle));
            let attempt = attempts.find(|attempt| attempt.as_ref().map_or(true, &mut is_new));
            let mut generated = attempt.ok_or(GenerateError::OnlyDuplicates)??;
            generated.puzzle.labels = self.build_labels(generated.grade, index + 1);
            if visit(generated).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn generate_puzzle(&self, mut context: GeneratorContext) -> Result<GeneratedPuzzle> {
        let context = &mut context;
        context.charge_work(0)?;
        // Each search charges work, so the work limit ends the restarts.
        loop {
            let result = match (&self.design, &self.board) {
                (&Design::Killer { size, style }, _) => killer::search_cages(size, style, context),
                (&Design::Kakuro { rows, cols, style }, _) => {
                    kakuro::search_pattern(rows, cols, style, context)
                }
                (Design::Layout(blank), Board::Killer(_)) => killer::search_digits(blank, context),
                (Design::Layout(blank), Board::Kakuro(_)) => kakuro::search_digits(blank, context),
            };
            if let Some(generated) = result? {
                return Ok(generated);
            }
        }
    }
}

/// Equal puzzles of one series list their clues in the same order.
fn hash_clues(puzzle: &Puzzle) -> u64 {
    let mut hasher = DefaultHasher::new();
    puzzle.clues().iter().for_each(|clue| (clue.sum, &clue.cells).hash(&mut hasher));
    hasher.finish()
}
