//! Deletion-based extraction of a minimal unsatisfiable subset (MUS) of the relaxable rules, with
//! core refinement.
//!
//! Invariant: `core` has been refuted by a solver that had no other relaxable rule. The core that
//! a solver reports only selects the next subset to test.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;

use super::{Progress, Task, partition_rules};
use crate::model::{Model, Primitive};
use crate::puzzle::{Cell, Puzzle, RuleId};
use crate::query::Error;
use crate::solver::{Outcome, Solver};

/// Sums and givens that have no solution even when all others are removed. All-different rules are
/// never removed, so the conflict is empty if those alone are unsatisfiable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conflict {
    /// The indices of the cages or runs, in ascending order.
    pub clues: Vec<usize>,
    /// The given cells, in reading order.
    pub givens: Vec<Cell>,
    /// Whether it is proved that removing any one of them gives a solution.
    pub minimal: bool,
}

impl Conflict {
    /// `puzzle` without the sums and givens outside this conflict. Entries of the conflict that
    /// `puzzle` lacks are ignored.
    pub fn isolate(&self, puzzle: &Puzzle) -> Puzzle {
        let clues = self.clues.iter().filter_map(|&index| index.try_into().ok()).map(RuleId::Clue);
        let kept = BTreeSet::from_iter(clues.chain(self.givens.iter().copied().map(RuleId::Given)));
        puzzle.relax_all_except(puzzle.rule_ids().filter(|rule| kept.contains(rule)))
    }
}

/// The conflict limit of the first tests. Hard tests are deferred, because an easier one often
/// makes them unnecessary.
const INITIAL_CONFLICT_LIMIT: u64 = 200;
/// A core of up to this many rules is reduced rule by rule, not in strips.
const SMALL_CORE_SIZE: usize = 8;
/// A larger core than this is not reduced rule by rule until the repairs are known.
const LARGE_CORE_SIZE: usize = 48;

/// A row and a column, in sixteenths of a cell.
type Point = [usize; 2];

enum SubsetStatus {
    Satisfiable,
    /// With the rules that the refutation used, if the solver reports them.
    Unsatisfiable(Option<Vec<RuleId>>),
    Unknown,
}

#[derive(Clone)]
pub(super) struct MusExtractor<'a> {
    task: Task<'a>,
    core: Vec<RuleId>,
    /// The rules whose deletion makes `core` satisfiable.
    necessary: BTreeSet<RuleId>,
    conflict_limit: u64,
}

impl<'a> MusExtractor<'a> {
    /// Reduces the core as far as the initial conflict limit allows. The puzzle has no solution.
    pub fn find_initial_core(task: Task<'a>) -> Result<Self, Error> {
        let core = task.puzzle.list_relaxable_rules();
        let conflict_limit = INITIAL_CONFLICT_LIMIT + core.len() as u64;
        let mut extractor = Self { task, core, necessary: BTreeSet::new(), conflict_limit };
        extractor.refine_core(extractor.core.clone())?;
        extractor.delete_strips()?;
        // Most rules of a large core are often repairable, and the repair search is cheaper.
        if extractor.core.len() <= LARGE_CORE_SIZE {
            extractor.delete_single_rules()?;
        }
        Ok(extractor)
    }

    /// Makes the core minimal unless the timeout expires. The `necessary` rules are in every core.
    pub fn minimize_core(&mut self, necessary: impl Iterator<Item = RuleId>) -> Result<(), Error> {
        let necessary = Vec::from_iter(BTreeSet::from_iter(necessary));
        if self.core.len() > necessary.len().max(3) {
            self.search_neighborhood(&necessary)?;
        }
        self.necessary.extend(necessary);
        while !self.is_minimal() && !self.task.context.is_exhausted() {
            self.conflict_limit = self.conflict_limit.saturating_mul(4);
            if self.core.len() > self.necessary.len() + LARGE_CORE_SIZE {
                self.delete_strips()?;
            }
            self.delete_single_rules()?;
        }
        Ok(())
    }

    pub fn get_conflict(&self) -> Conflict {
        let (clues, givens) = partition_rules(&self.core);
        Conflict { clues, givens, minimal: self.is_minimal() }
    }

    fn is_minimal(&self) -> bool {
        self.core.iter().all(|rule| self.necessary.contains(rule))
    }

    fn test_subset(&self, rules: &[RuleId]) -> Result<SubsetStatus, Error> {
        let rule_count = self.core.len();
        let undecided_count = rule_count.saturating_sub(self.necessary.len());
        (self.task.on_progress)(Progress::Conflict { rule_count, undecided_count });
        let model = Model::new(&self.task.puzzle.relax_all_except(rules.iter().copied()));
        if !model.is_decomposable() {
            return self.solve_model(&model);
        }
        let (fixed, mut status) = (vec![0; model.cells().len()], SubsetStatus::Satisfiable);
        for component in model.find_components(&fixed).iter() {
            if !is_trivially_satisfiable(&component.model) {
                match self.solve_model(&component.model)? {
                    SubsetStatus::Satisfiable => {}
                    SubsetStatus::Unknown => status = SubsetStatus::Unknown,
                    unsatisfiable => return Ok(unsatisfiable),
                }
            }
        }
        Ok(status)
    }

    fn solve_model(&self, model: &Model) -> Result<SubsetStatus, Error> {
        let context = self.task.context;
        if context.is_exhausted() {
            return Ok(SubsetStatus::Unknown);
        }
        let mut solver = context.create_solver(model);
        solver.enable_core_tracking();
        let outcome = context.run_solver(&mut solver, &[], Some(self.conflict_limit))?;
        context.record_counters(solver.get_counters());
        Ok(match outcome {
            Outcome::Satisfiable(_) => SubsetStatus::Satisfiable,
            Outcome::Unknown => SubsetStatus::Unknown,
            Outcome::Unsatisfiable => SubsetStatus::Unsatisfiable(solver.extract_core()),
        })
    }

    /// Makes `rules` the core if they are unsatisfiable, then repeats with the solver's core while
    /// that is smaller. Returns whether `rules` are unsatisfiable, or `None` if that is unknown.
    fn refine_core(&mut self, mut rules: Vec<RuleId>) -> Result<Option<bool>, Error> {
        let mut is_unsatisfiable = None;
        while !self.task.context.is_exhausted() {
            match self.test_subset(&rules)? {
                SubsetStatus::Unknown => break,
                SubsetStatus::Satisfiable => {
                    debug_assert!(is_unsatisfiable.is_none(), "the core {rules:?} is satisfiable");
                    return Ok(is_unsatisfiable.or(Some(false)));
                }
                SubsetStatus::Unsatisfiable(core) => {
                    (self.core, is_unsatisfiable) = (rules, Some(true));
                    let Some(core) = core.filter(|core| core.len() < self.core.len()) else {
                        break;
                    };
                    rules = core;
                }
            }
        }
        Ok(is_unsatisfiable)
    }

    /// Deletes `rules` if the rest of the core is unsatisfiable. Returns as [`Self::refine_core`].
    fn try_delete(&mut self, rules: &[RuleId]) -> Result<Option<bool>, Error> {
        let (deleted, mut rest) = (BTreeSet::from_iter(rules), self.core.clone());
        rest.retain(|rule| !deleted.contains(rule));
        if rest.len() == self.core.len() { Ok(Some(true)) } else { self.refine_core(rest) }
    }

    /// Deletes strips of the board of decreasing width, which gives a compact core in few tests.
    fn delete_strips(&mut self) -> Result<(), Error> {
        let mut strip_count = 2;
        while strip_count <= 8 && self.core.len() > SMALL_CORE_SIZE {
            let previous_size = self.core.len();
            for axis in 0..2 {
                let mut rules = self.core.clone();
                rules.retain(|rule| !self.necessary.contains(rule));
                rules.sort_by_cached_key(|&rule| self.locate_rule(rule)[axis]);
                for strip in rules.chunks(rules.len().div_ceil(strip_count).max(1)) {
                    self.try_delete(strip)?;
                }
            }
            strip_count = if 2 * self.core.len() <= previous_size { 2 } else { 2 * strip_count };
        }
        Ok(())
    }

    /// Tests the deletion of each rule outside `necessary`, the farthest from the centroid first.
    fn delete_single_rules(&mut self) -> Result<(), Error> {
        let (mut rules, center) = (self.core.clone(), self.get_centroid(&self.core));
        rules.sort_by_cached_key(|&rule| Reverse(self.get_squared_distance(rule, center)));
        let context = self.task.context;
        for rule in rules.into_iter().take_while(|_| !context.is_exhausted()) {
            if !self.necessary.contains(&rule) && self.try_delete(&[rule])? == Some(false) {
                self.necessary.insert(rule);
            }
        }
        Ok(())
    }

    /// Searches for a smaller core in growing neighborhoods of `necessary`, or else of the core.
    fn search_neighborhood(&mut self, necessary: &[RuleId]) -> Result<(), Error> {
        let anchors = if necessary.is_empty() { &self.core } else { necessary };
        let center = self.get_centroid(anchors);
        let mut rules = self.task.puzzle.list_relaxable_rules();
        rules.sort_by_cached_key(|&rule| {
            (necessary.binary_search(&rule).is_err(), self.get_squared_distance(rule, center))
        });
        let mut alternative =
            Self { necessary: necessary.iter().copied().collect(), ..self.clone() };
        let sizes = std::iter::successors(Some(necessary.len() + 3), |size| Some(size + size / 3));
        for size in sizes.take_while(|&size| size < rules.len().min(4 * self.core.len())) {
            if alternative.refine_core(rules[..size].to_vec())? == Some(true) {
                alternative.delete_single_rules()?;
                break;
            }
        }
        if alternative.core.len() < self.core.len() {
            *self = alternative;
        }
        Ok(())
    }

    /// The centroid of the cells of `rule`.
    fn locate_rule(&self, rule: RuleId) -> Point {
        let cells = self.task.puzzle.with_rule(rule, |rule| rule.list_cells());
        get_mean(cells.iter().map(|cell| [cell.row, cell.col].map(|line| 16 * usize::from(line))))
    }

    fn get_centroid(&self, rules: &[RuleId]) -> Point {
        get_mean(rules.iter().map(|&rule| self.locate_rule(rule)))
    }

    fn get_squared_distance(&self, rule: RuleId, point: Point) -> usize {
        self.locate_rule(rule).into_iter().zip(point).map(|(a, b)| a.abs_diff(b).pow(2)).sum()
    }
}

/// Whether a Kakuro `component` has only runs without sums, none too long, and no given. Its cells
/// are then the edges of a bipartite graph, which König's edge coloring theorem can color.
fn is_trivially_satisfiable(component: &Model) -> bool {
    let digit_count = usize::from(component.max_digit());
    component.constraints().all(|constraint| match constraint.primitive {
        Primitive::AllDifferent => {
            matches!(constraint.rule, RuleId::Clue(_) | RuleId::UnlistedRun(..))
                && constraint.cells.len() <= digit_count
        }
        Primitive::DistinctSum { .. } | Primitive::Linear { .. } => false,
    }) && component.candidates().iter().all(|digits| digits.len() == digit_count)
}

fn get_mean(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len().max(1);
    points.fold([0, 0], |sum, [row, col]| [sum[0] + row, sum[1] + col]).map(|sum| sum / count)
}
