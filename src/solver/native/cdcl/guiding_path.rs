//! Search under a guiding path: a list of assumptions that partitions the tree. It enumerates
//! solutions in constant memory, without blocking clauses, and splits work between threads.
//!
//! Invariant: the unvisited solutions are those under the path, and those under each prefix that
//! ends in the negation of an open literal.

use super::search::SearchStatus;
use super::{Cdcl, Lit};
use crate::solver::native::SearchCounters;
use crate::solver::native::worker::{CollectMode, SearchWorker, SolutionCollector};
use crate::solver::{Budget, DomainLiteral};

#[derive(Clone)]
pub struct GuidingPath {
    lits: Vec<Lit>,
    /// For each literal, whether its negation is still unexplored.
    is_open: Vec<bool>,
}

impl GuidingPath {
    pub fn new(assumptions: &[DomainLiteral]) -> Self {
        let lits = assumptions.iter().map(Lit::from).collect();
        Self { lits, is_open: vec![false; assumptions.len()] }
    }

    /// Closes the first open literal, and returns the path to its negation.
    fn split_off(&mut self) -> Option<Self> {
        let index = self.is_open.iter().position(|&is_open| is_open)?;
        let mut other = self.clone();
        other.advance(index + 1);
        self.is_open[index] = false;
        Some(other)
    }

    fn push(&mut self, lit: Lit, is_open: bool) {
        self.lits.push(lit);
        self.is_open.push(is_open);
    }

    /// Leaves the exhausted prefix of `depth` literals by negating its last open one. Returns the
    /// number of unchanged literals.
    fn advance(&mut self, depth: usize) -> Option<usize> {
        let index = self.is_open[..depth].iter().rposition(|&is_open| is_open)?;
        let negation = !self.lits[index];
        self.lits.truncate(index);
        self.is_open.truncate(index);
        self.push(negation, false);
        Some(index)
    }
}

impl Cdcl<'_> {
    /// Appends the decisions beyond `path`, up to `max_level`, as open literals.
    fn extend_path(&self, path: &mut GuidingPath, max_level: usize) {
        for level in path.lits.len() + 1..=max_level {
            self.store.get_decision(level).into_iter().for_each(|lit| path.push(lit, true));
        }
    }
}

impl SearchWorker for Cdcl<'_> {
    type Job = GuidingPath;

    fn search(&mut self, effort: u64, budget: &Budget, solutions: &mut SolutionCollector) {
        let Some(mut path) = self.path.take() else { return };
        let conflict_limit = self.counters.conflicts + effort;
        // A solution may need no conflict, so 16 solutions count as one unit of `effort`.
        let solution_limit = solutions.limit.min(solutions.count + 16 * effort);
        while solutions.count < solution_limit {
            let depth = match self.search_under(&path.lits, budget, conflict_limit) {
                SearchStatus::Paused => break,
                SearchStatus::Refuted { depth } => depth,
                SearchStatus::Solution => {
                    solutions.add(self.get_cell_domains().iter().copied());
                    if solutions.mode == CollectMode::Block {
                        break;
                    }
                    self.extend_path(&mut path, self.store.level());
                    path.lits.len()
                }
            };
            let Some(level) = path.advance(depth) else { return };
            self.backtrack(level);
        }
        self.path = Some(path);
    }

    fn is_idle(&self) -> bool {
        self.path.is_none()
    }

    fn assign_job(&mut self, path: GuidingPath) {
        self.backtrack(0);
        self.path = Some(path);
    }

    fn split_job(&mut self) -> Option<GuidingPath> {
        let mut path = self.path.take()?;
        if !path.is_open.contains(&true) {
            let next_level = self.store.level().min(path.lits.len() + 1);
            self.extend_path(&mut path, next_level);
        }
        self.path.insert(path).split_off()
    }

    fn fork(&self) -> Self {
        Self { path: None, counters: SearchCounters::default(), restart_at: 0, ..self.clone() }
    }

    fn join(self, parent: &mut Self) -> Option<GuidingPath> {
        parent.counters += self.counters;
        self.path
    }
}
