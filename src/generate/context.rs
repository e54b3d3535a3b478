//! The state that the search for one puzzle shares: the random stream, the work limit, and the
//! cost function of simulated annealing.
//!
//! Invariant: work is counted, not timed, so a search fails at the same point on every machine. A
//! puzzle is accepted only after the solver has proved it unique.

use itertools::izip;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{Design, GenerateError, GeneratedPuzzle, Request, Result};
use crate::explain::{self, DeductionOutcome, Grade};
use crate::model::{Digits, Model, RuleSet};
use crate::puzzle::{Board, Puzzle};
use crate::query::SolveContext;
use crate::query::backbone::BackboneSolver;
use crate::solver::Outcome;
use crate::solver::native::NativeSolver;
use crate::{CancellationToken, Error, Options, Verdict};

pub(super) type Prng = ChaCha8Rng;

/// The work limit for one puzzle is `BASE_WORK` plus the work of `MAX_GRADINGS` easy gradings. A
/// unit of work is about a microsecond.
const BASE_WORK: u64 = 4_000_000;
const MAX_GRADINGS: u64 = 10_000;
/// The backbone is computed only below this cost, which keeps each solver call short.
const MAX_BACKBONE_COST: i32 = 1500;

/// The cost of a cell with `candidate_count` candidates. The step from two to one is the largest.
#[inline]
pub(super) fn get_cell_cost(candidate_count: usize) -> i32 {
    [0, 0, 10, 14, 17, 19, 21, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32][candidate_count]
}

/// The largest cost increase to accept. Its probability halves with each multiple of `temperature`.
#[inline]
pub(super) fn sample_threshold(temperature: i32, rng: &mut Prng) -> i32 {
    let bits: u32 = rng.random();
    (temperature * (16 * bits.leading_zeros() + bits % 16) as i32) / 16
}

/// The result of grading a search state.
pub(super) enum Evaluation {
    Accepted(Box<GeneratedPuzzle>),
    TooEasy,
    /// The puzzle is ambiguous or too hard. It has these remaining candidates, and this cost.
    Stalled(Vec<Digits>, i32),
}

impl Evaluation {
    pub fn into_puzzle(self) -> Option<GeneratedPuzzle> {
        if let Self::Accepted(generated) = self { Some(*generated) } else { None }
    }
}

pub(super) struct GeneratorContext<'a> {
    pub rng: Prng,
    pub solve_context: SolveContext<'a>,
    min_grade: Grade,
    pub max_grade: Grade,
    /// Whether any cages or black squares have been found. It selects the error at the work limit.
    pub has_layout: bool,
    remaining_work: u64,
    /// Cancelled when the series no longer needs this puzzle.
    series_cancel: &'a CancellationToken,
}

impl<'a> GeneratorContext<'a> {
    pub fn new(
        request: &Request,
        stream_index: u64,
        options: &'a Options,
        series_cancel: &'a CancellationToken,
    ) -> Self {
        let mut rng = Prng::seed_from_u64(request.seed);
        // Each grade has its own streams, so the grades of one seed do not share solutions.
        rng.set_stream(stream_index << 3 | request.grade.map_or(7, |grade| grade as u64));
        let (board, has_layout) = (&request.board, matches!(request.design, Design::Layout(_)));
        let grading_work = get_grading_work(board, board.shape().0 * board.shape().1) as u64;
        // A caller's layout may allow nothing easier than extreme.
        let default_max_grade = if has_layout { Grade::Extreme } else { Grade::Medium };
        Self {
            rng,
            solve_context: SolveContext::new(options),
            min_grade: request.grade.unwrap_or(Grade::Easy),
            max_grade: request.grade.unwrap_or(default_max_grade),
            has_layout,
            remaining_work: BASE_WORK + MAX_GRADINGS * grading_work,
            series_cancel,
        }
    }

    /// Counts `work` against the work limit, and checks the timeout and the cancellation tokens.
    pub fn charge_work(&mut self, work: usize) -> Result<()> {
        if self.solve_context.is_exhausted() || self.series_cancel.is_cancelled() {
            return Err(GenerateError::Timeout);
        }
        let error = if self.has_layout { GenerateError::NotFound } else { GenerateError::NoLayout };
        self.remaining_work = self.remaining_work.checked_sub(work as u64).ok_or(error)?;
        Ok(())
    }

    /// Grades a satisfiable `puzzle`. If `max_grade` is extreme and the grader stalls at a low
    /// cost, the backbone lowers that cost. A cost above `max_cost` may be too high. A `max_cost`
    /// of 0 computes the backbone at any cost, so use it only for a neighbor of a solved state.
    pub fn evaluate(&mut self, puzzle: Puzzle, max_cost: i32) -> Result<Evaluation> {
        let model = Model::new(&puzzle);
        let work = get_grading_work(puzzle.board(), model.cells().len());
        self.charge_work(work * (2 + self.max_grade as usize) / 2)?;
        let mut candidates = match explain::deduce(&model, self.max_grade) {
            DeductionOutcome::Solved(grade) if grade < self.min_grade => {
                return Ok(Evaluation::TooEasy);
            }
            DeductionOutcome::Solved(grade) => return self.verify_puzzle(puzzle, &model, grade),
            DeductionOutcome::Stalled(candidates) => candidates,
            DeductionOutcome::Contradiction => return Err(new_error("has no solution")),
        };
        let mut cost = get_total_cost(&candidates);
        if self.max_grade == Grade::Extreme && (max_cost == 0 || cost < MAX_BACKBONE_COST) {
            self.charge_work(3 * work)?;
            let mut reduced = model.clone();
            izip!(model.cell_ids(), candidates)
                .for_each(|(id, digits)| reduced.restrict(id, digits));
            candidates = self.fix_backbone(&reduced, max_cost)?;
            cost = get_total_cost(&candidates);
            if cost == 0 {
                return self.verify_puzzle(puzzle, &model, Grade::Extreme);
            }
        }
        Ok(Evaluation::Stalled(candidates, cost))
    }

    /// The candidates of `model` with each backbone cell fixed, or unchanged if the cost would
    /// still exceed `max_cost`. Neither result depends on the order in which solutions are found.
    fn fix_backbone(&self, model: &Model, max_cost: i32) -> Result<Vec<Digits>> {
        let (candidates, solver) = (model.candidates(), NativeSolver::new(model, RuleSet::Implied));
        let mut backbone = BackboneSolver::new(&self.solve_context, model, solver);
        is_satisfiable(backbone.solve(&[], None)?)?.ok_or_else(|| new_error("has no solution"))?;
        loop {
            let refined: Vec<Digits> = izip!(&backbone.witnessed, candidates)
                .map(|(&witnessed, &digits)| if witnessed.len() == 1 { witnessed } else { digits })
                .collect();
            if get_total_cost(&refined) > max_cost {
                return Ok(candidates.to_vec());
            }
            backbone.undecided.retain(|cell| refined[cell.index()] != candidates[cell.index()]);
            if !is_satisfiable(backbone.solve_disjunction(None)?)? {
                return Ok(refined);
            }
        }
    }

    /// Proves `puzzle` unique and grades it again, independently of the search.
    fn verify_puzzle(&self, puzzle: Puzzle, model: &Model, grade: Grade) -> Result<Evaluation> {
        let Options { timeout, cancel, .. } = self.solve_context.get_remaining_options();
        let mut answer = crate::solve(&puzzle, &Options { timeout, cancel, ..Options::default() })?;
        match answer.verdict {
            Verdict::Unique if explain::grade(model) != grade => Err(new_error("changed grade")),
            Verdict::Unique => {
                let solution = answer.solutions.swap_remove(0);
                Ok(Evaluation::Accepted(Box::new(GeneratedPuzzle { puzzle, solution, grade })))
            }
            Verdict::Multiple | Verdict::None => Err(new_error("is not unique")),
            Verdict::Solved | Verdict::Unknown => Err(GenerateError::Timeout),
        }
    }
}

/// Discards the solution of `outcome`, because the generated puzzles must not depend on it.
pub(super) fn is_satisfiable(outcome: Outcome) -> Result<bool> {
    (outcome != Outcome::Unknown).ok_or(GenerateError::Timeout)?;
    Ok(outcome != Outcome::Unsatisfiable)
}

fn get_grading_work(board: &Board, cell_count: usize) -> usize {
    10 + if board.as_killer().is_some() { cell_count * cell_count / 40 } else { cell_count }
}

fn get_total_cost(candidates: &[Digits]) -> i32 {
    candidates.iter().map(|digits| get_cell_cost(digits.len())).sum()
}

fn new_error(predicate: &str) -> GenerateError {
    Error::Internal(format!("a generated puzzle {predicate}")).into()
}
