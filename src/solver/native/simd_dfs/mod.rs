//! Depth-first search of 32 nodes at once, one in each SIMD lane.
//!
//! Every lane runs the same straight-line pass over all constraints ([`propagate`]). With no queue,
//! no trail and few mispredictions, a failure costs a twentieth of a CDCL conflict. After a pass, a
//! lane near its fixpoint branches, and a failed lane takes the next node from the stack.
//!
//! Invariant: the nodes on the stack and in the active lanes are disjoint, and contain every
//! solution not yet reported.

mod compile;
mod impact;
mod propagate;
mod stack;

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::SearchCounters;
use super::worker::{SearchWorker, SolutionCollector};
use crate::model::{Digits, Model, Primitive, RuleSet, iter_set_bits};
use crate::solver::{Budget, DomainLiteral};
use compile::CompiledModel;
use impact::{Branch, Impacts};
use propagate::{DomainTable, LANE_COUNT, Row};
pub(super) use stack::NodeStack;

/// A lane branches when one propagation pass removes at most this many values.
const FIXPOINT_TOLERANCE: u16 = 3;
/// With more constraints, a pass over all of them is too slow.
const MAX_CONSTRAINT_COUNT: usize = 400;

#[derive(Clone)]
pub(super) struct SimdDfs {
    model: Arc<CompiledModel>,
    simd: Level,
    table: DomainTable,
    /// A bit for each lane that holds a node.
    active_lanes: u32,
    /// The branch that created each lane's node.
    branches: [Branch; LANE_COUNT],
    /// The total domain size of each lane after the last pass.
    sizes: Row,
    stack: NodeStack,
    impacts: Impacts,
    /// The added clauses are few, and mostly block one solution, so only solutions are checked.
    pub clauses: Vec<Vec<DomainLiteral>>,
    pass_count: u64,
    /// Randomizes the order of branches, so that a restart explores different nodes.
    rng: SmallRng,
    pub counters: SearchCounters,
}

impl SimdDfs {
    /// Whether the search can enforce `model`, and is likely to beat CDCL on it. A decomposable
    /// model is so loosely coupled that clause learning is faster.
    pub fn supports_model(model: &Model) -> bool {
        !model.is_decomposable()
            && u32::from(model.max_digit()) <= u16::BITS
            && model.constraints().len() <= MAX_CONSTRAINT_COUNT
            && model.constraints().all(|constraint| match constraint.primitive {
                Primitive::AllDifferent | Primitive::DistinctSum { .. } => {
                    constraint.cells.len() <= 16
                }
                Primitive::Linear { .. } => true,
            })
    }

    /// An idle search. `root` has the domain of each cell after root propagation.
    pub fn new(model: &Model, root: &[Digits], rules: RuleSet) -> Self {
        let model = CompiledModel::new(model, root, rules);
        Self {
            simd: Level::new(),
            table: DomainTable::new(&model),
            active_lanes: 0,
            branches: [Branch::default(); LANE_COUNT],
            sizes: Row::default(),
            stack: NodeStack::default(),
            impacts: Impacts::new(&model),
            clauses: Vec::new(),
            pass_count: 0,
            rng: SmallRng::seed_from_u64(0),
            counters: SearchCounters::default(),
            model: Arc::new(model),
        }
    }

    /// Restarts from `root` under `assumptions`. The impact statistics are kept.
    pub fn restart(&mut self, root: &[Digits], assumptions: &[DomainLiteral]) {
        self.assign_job(NodeStack::default());
        let domains = self.stack.push(Branch::default(), self.model.root_domains.iter().copied());
        domains.iter_mut().zip(root).for_each(|(domain, digits)| *domain &= digits.0 as u16);
        assumptions.iter().for_each(|lit| domains[lit.cell.index()] &= lit.digits.0 as u16);
    }

    /// The fraction of the tree that is left here and in `jobs`, assuming each branch halves it.
    pub fn estimate_unexplored(&self, jobs: &[NodeStack]) -> f64 {
        let active = iter_set_bits(self.active_lanes).map(|lane| &self.branches[lane]);
        let pending = jobs.iter().chain([&self.stack]).flat_map(|stack| &stack.branches);
        active.chain(pending).map(|branch| 0.5f64.powi(branch.depth.into())).sum()
    }

    #[inline(always)]
    fn run_pass<S: Simd>(&mut self, simd: S, solutions: &mut SolutionCollector) {
        self.fill_lanes();
        let violated_lanes = self.table.propagate(simd, &self.model, self.active_lanes);
        if self.pass_count < 32 || self.pass_count.is_multiple_of(16) {
            self.impacts.update_costs();
        }
        self.pass_count += 1;
        let summary = self.impacts.summarize_lanes(simd, &self.table);
        let failed_lanes = (violated_lanes | summary.wiped_out_lanes) & self.active_lanes;
        self.active_lanes &= !failed_lanes;
        // Reaching the exact fixpoint costs more than it prunes, but a solution must be unchanged
        // by a whole pass.
        let tolerance = summary
            .can_branch
            .select(u16x32::splat(simd, FIXPOINT_TOLERANCE), u16x32::splat(simd, 0));
        let is_stable = (self.sizes.load(simd) - summary.sizes).simd_le(tolerance);
        self.sizes.store(summary.sizes);

        for lane in iter_set_bits(failed_lanes) {
            self.impacts.record_impact(self.branches[lane], 0);
            self.counters.conflicts += 1;
        }
        let branching_lanes = summary.can_branch.to_bitmask();
        for lane in iter_set_bits(is_stable.to_bitmask() as u32 & self.active_lanes) {
            self.impacts.record_impact(self.branches[lane], self.sizes.0[lane]);
            if branching_lanes >> lane & 1 == 1 {
                self.split_domain(lane, summary.best_rows[lane]);
            } else {
                self.report_solution(lane, solutions);
            }
        }
    }

    #[inline(always)]
    fn fill_lanes(&mut self) {
        for lane in iter_set_bits(!self.active_lanes) {
            let load = |domains: &[u16]| self.table.set_lane(lane, domains);
            let Some(branch) = self.stack.pop(self.model.root_domains.len(), load) else { return };
            (self.branches[lane], self.sizes.0[lane]) = (branch, u16::MAX);
            self.active_lanes |= 1 << lane;
        }
    }

    /// Keeps one half of the domain of `row` in `lane`, and pushes a node with the other half.
    #[inline(always)]
    fn split_domain(&mut self, lane: usize, row: u16) {
        let domain = self.table.rows[usize::from(row)].0[lane];
        let domain_size = domain.count_ones() as u16;
        let upper_half = (0..domain_size / 2).fold(domain, |rest, _| rest & (rest - 1));
        let deferred = if self.rng.random() { upper_half } else { domain ^ upper_half };
        let (parent_size, depth) = (self.sizes.0[lane], self.branches[lane].depth + 1);
        self.branches[lane] = Branch { row, domain_size, parent_size, depth };
        self.stack.push(self.branches[lane], self.table.iter_lane(lane))[usize::from(row)] =
            deferred;
        self.table.rows[usize::from(row)].0[lane] = domain ^ deferred;
        self.counters.decisions += 1;
    }

    fn report_solution(&mut self, lane: usize, solutions: &mut SolutionCollector) {
        self.active_lanes &= !(1 << lane);
        let get_domain = |row: usize| u32::from(self.table.rows[row].0[lane]);
        let is_true = |lit: &DomainLiteral| get_domain(lit.cell.index()) & lit.digits.0 != 0;
        if self.clauses.iter().all(|clause| clause.iter().any(is_true)) {
            solutions.add(self.table.iter_lane(lane).take(self.model.cell_count).map(u32::from));
        }
    }
}

impl SearchWorker for SimdDfs {
    type Job = NodeStack;

    fn search(&mut self, effort: u64, _: &Budget, solutions: &mut SolutionCollector) {
        let pass_limit = self.pass_count + effort;
        dispatch!(self.simd, simd => {
            while self.pass_count < pass_limit && !self.is_idle() && !solutions.is_full() {
                self.run_pass(simd, solutions);
            }
        });
    }

    fn is_idle(&self) -> bool {
        self.active_lanes == 0 && self.stack.branches.is_empty()
    }

    fn assign_job(&mut self, stack: NodeStack) {
        (self.active_lanes, self.stack) = (0, stack);
    }

    fn split_job(&mut self) -> Option<NodeStack> {
        self.stack.split_off()
    }

    fn fork(&self) -> Self {
        let (stack, counters) = Default::default();
        Self { active_lanes: 0, stack, counters, ..self.clone() }
    }

    fn join(mut self, parent: &mut Self) -> Option<NodeStack> {
        parent.counters += self.counters;
        parent.impacts.merge(&self.impacts);
        for lane in iter_set_bits(self.active_lanes) {
            self.stack.push(self.branches[lane], self.table.iter_lane(lane));
        }
        (!self.is_idle()).then_some(self.stack)
    }
}
