//! Diagnoses why a puzzle has no solution or several, and how to repair it.
//!
//! Invariant: every listed item is correct even after a timeout. Only the claim that a list is
//! minimal or complete needs a finished search, and each list has a flag for that.

mod ambiguity;
mod cause;
mod conflict;
mod imbalance;
mod progress;
mod repair;
mod spare;

use super::{Answer, Backend, Error, Options, SolveContext, Verdict};
use crate::puzzle::{Cell, Puzzle, RuleId};
use conflict::MusExtractor;

pub use ambiguity::{Ambiguity, Pin};
pub use cause::simple_cause;
pub use conflict::Conflict;
pub use progress::Progress;
pub use repair::{Repair, Repairs};
pub use spare::Spare;

/// The result of [`check`].
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    /// As from [`solve`](crate::solve), but `stats` and `timed_out` cover the whole check.
    pub answer: Answer,
    /// The details of the verdict.
    pub finding: Finding,
}

/// The details of a verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// There is no solution.
    Broken {
        /// An unsatisfiable subset of the sums and givens.
        conflict: Conflict,
        /// The changes of one sum that give a solution.
        repairs: Repairs,
    },
    /// There are several solutions.
    Ambiguous(Ambiguity),
    /// There is one solution. [`check_spare`] adds the redundant sums and givens.
    Unique(Option<Spare>),
    /// The timeout expired before uniqueness was decided.
    Unknown,
}

impl Finding {
    /// Whether every list is proved minimal or complete.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Broken { conflict, repairs } => conflict.minimal && repairs.complete,
            Self::Ambiguous(Ambiguity { exact, pin, .. }) => {
                *exact && pin.as_ref().is_some_and(|pin| pin.minimal)
            }
            Self::Unique(spare) => spare.as_ref().is_none_or(|spare| spare.complete),
            Self::Unknown => false,
        }
    }
}

/// Decides whether `puzzle` has exactly one solution, and if not, why and how to repair it.
///
/// ```
/// use cagesat::diagnose::{Finding, check};
///
/// let puzzle = cagesat::format::read("\\ 4\\ 6\\ \n \\19 _ _ \n \\7 _ _")?;
/// let Finding::Broken { repairs, .. } = check(&puzzle, &Default::default())?.finding else {
///     panic!("two cells cannot make 19")
/// };
/// assert_eq!(repairs.found[0].sum, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(puzzle: &Puzzle, options: &Options) -> Result<Diagnosis, Error> {
    check_watched(puzzle, options, false, &|_| {})
}

/// Like [`check`], and for a unique puzzle also finds the redundant sums and givens.
pub fn check_spare(puzzle: &Puzzle, options: &Options) -> Result<Diagnosis, Error> {
    check_watched(puzzle, options, true, &|_| {})
}

/// Like [`check`], or [`check_spare`] if `find_spare` is set, and calls `on_progress` often.
pub fn check_watched(
    puzzle: &Puzzle,
    options: &Options,
    find_spare: bool,
    on_progress: &dyn Fn(Progress),
) -> Result<Diagnosis, Error> {
    if options.backend != Backend::Native {
        return Err(Error::UnsupportedBackend(options.backend.name().into()));
    }
    let task = Task { puzzle, context: &SolveContext::new(options), on_progress };
    let answer = task.solve_variant(puzzle)?;
    let finding = match answer.verdict {
        Verdict::None => diagnose_unsatisfiable(task)?,
        Verdict::Multiple => {
            Finding::Ambiguous(ambiguity::find_ambiguity(task, &answer.solutions)?)
        }
        Verdict::Unique if find_spare => Finding::Unique(Some(spare::find_spare_rules(task)?)),
        Verdict::Unique => Finding::Unique(None),
        Verdict::Solved | Verdict::Unknown => Finding::Unknown,
    };
    let (timed_out, stats) = (!finding.is_complete(), task.context.get_stats());
    Ok(Diagnosis { answer: Answer { timed_out, stats, ..answer }, finding })
}

/// The repair search runs between the two phases of MUS extraction: any core limits the sums to
/// try, and a repairable sum is in every core, so it needs no deletion test.
fn diagnose_unsatisfiable(task: Task) -> Result<Finding, Error> {
    let mut extractor = MusExtractor::find_initial_core(task)?;
    let repairs = repair::find_repairs(task, &extractor.get_conflict().clues)?;
    extractor.minimize_core(repairs.found.iter().map(|repair| RuleId::Clue(repair.clue as u32)))?;
    Ok(Finding::Broken { conflict: extractor.get_conflict(), repairs })
}

/// The arguments that every stage of one diagnosis takes.
#[derive(Clone, Copy)]
struct Task<'a> {
    puzzle: &'a Puzzle,
    context: &'a SolveContext<'a>,
    on_progress: &'a dyn Fn(Progress),
}

impl Task<'_> {
    /// Solves `variant` and decides its uniqueness, in the remaining time.
    fn solve_variant(self, variant: &Puzzle) -> Result<Answer, Error> {
        let answer = super::solve(variant, &self.context.get_remaining_options())?;
        self.context.record_counters(answer.stats.counters);
        Ok(answer)
    }
}

/// Splits relaxable `rules` into the sorted lists of a result: clue indices and given cells.
fn partition_rules(rules: &[RuleId]) -> (Vec<usize>, Vec<Cell>) {
    let (mut clues, mut givens) = (Vec::new(), Vec::new());
    for &rule in itertools::sorted(rules) {
        match rule {
            RuleId::Clue(index) => clues.push(index as usize),
            RuleId::Given(cell) => givens.push(cell),
            RuleId::House(_) | RuleId::UnlistedRun(..) => {}
        }
    }
    (clues, givens)
}
