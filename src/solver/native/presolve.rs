//! Root propagation for Kakuro, without a trail or explanations.
//!
//! It is separate from CDCL's cage propagator because it solves nearly every published Kakuro in
//! less time than CDCL takes to initialize. Branch mispredictions dominate its cost, so there is
//! one queue for each run length, and no branch depends on a filter's result.
//!
//! Invariant: every run is filtered once, and again after each change to its cells, unless its own
//! idempotent filter made the change. So the fixed digits violate no constraint among themselves.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::model::{Constraint, ConstraintId, Digits, Model, Primitive, singles};

const MAX_RUN_LEN: usize = 9;
/// For a run with a sum and at most this many cells, one round of singles is domain consistent.
const MAX_IDEMPOTENT_LEN: usize = 3;
/// Runs are first scheduled in batches of this size, which keeps a large board's work in the cache.
const INITIAL_BATCH_SIZE: usize = 2048;

/// For each cell, the digit that propagation fixes, or else 0; `None` if there is no solution.
///
/// It fixes nothing unless the digits are 1 to 9, every constraint is a run of distinct digits, and
/// each cell is in at most two.
pub(crate) fn presolve(model: &Model) -> Option<Vec<u8>> {
    let Some(mut presolver) = Presolver::new(model) else {
        return Some(vec![0; model.cells().len()]);
    };
    dispatch!(Level::new(), simd => presolver.propagate(simd));
    let digits =
        presolver.domains.iter().map(|&domain| Digits(domain.into()).single().unwrap_or(0));
    (!presolver.domains.contains(&0)).then(|| digits.collect())
}

/// Whether [`singles::filter_cage`] enforces all of `constraint`.
fn supports_constraint(constraint: Constraint) -> bool {
    match constraint.primitive {
        Primitive::AllDifferent | Primitive::DistinctSum { .. } => {
            constraint.cells.len() <= MAX_RUN_LEN
        }
        Primitive::Linear { .. } => false,
    }
}

struct Presolver<'m> {
    model: &'m Model,
    domains: Vec<u16>,
    /// The XOR of the ids of each cell's two runs. A missing run has a dummy id, after the last.
    run_id_xors: Vec<u32>,
    /// The queue of each run: its length, or 0 while it is scheduled.
    queue_indices: Vec<u8>,
    /// The storage of all queues. Queue 0 absorbs writes for scheduled runs, and is never read.
    slots: Vec<u32>,
    /// The range of each queue in `slots`.
    starts: [usize; MAX_RUN_LEN + 1],
    ends: [usize; MAX_RUN_LEN + 1],
}

impl<'m> Presolver<'m> {
    /// `None` if the model is unsupported.
    fn new(model: &'m Model) -> Option<Self> {
        let dummy_id = model.constraints().len() as u32;
        let mut run_id_xors = vec![0; model.cells().len()];
        let mut run_counts = vec![0u8; model.cells().len()];
        let mut starts = [0; MAX_RUN_LEN + 1];
        for run in model.constraints() {
            starts[supports_constraint(run).then_some(run.cells.len())?] += 1;
            for cell in run.cells {
                run_id_xors[cell.index()] ^= run.id.0 ^ dummy_id;
                run_counts[cell.index()] = run_counts[cell.index()].saturating_add(1);
            }
        }
        if model.max_digit() != 9 || run_counts.iter().max() > Some(&2) {
            return None;
        }
        let mut capacity = 0;
        for start in &mut starts {
            capacity += std::mem::replace(start, capacity) + 1;
        }
        let domains = model.candidates().iter().map(|digits| digits.0 as u16).collect();
        let lengths = model.constraints().map(|run| run.cells.len() as u8);
        let (queue_indices, slots) = (lengths.chain([0]).collect(), vec![0; capacity]);
        Some(Self { model, domains, run_id_xors, queue_indices, slots, starts, ends: starts })
    }

    #[inline(always)]
    fn schedule_run(&mut self, id: u32, has_changed: bool) {
        let queue = &mut self.queue_indices[id as usize];
        let (end, should_push) = (&mut self.ends[usize::from(*queue)], has_changed & (*queue != 0));
        self.slots[*end] = id;
        *end += usize::from(should_push);
        *queue *= u8::from(!should_push);
    }

    #[inline(always)]
    fn propagate<S: Simd>(&mut self, simd: S) {
        let mut batch = Vec::new();
        let mut unvisited = 0..self.model.constraints().len() as u32;
        while self.ends != self.starts || !unvisited.is_empty() {
            if self.ends == self.starts {
                let batch = unvisited.by_ref().take(INITIAL_BATCH_SIZE);
                batch.for_each(|id| self.schedule_run(id, true));
            }
            self.drain_queue::<S, 1>(simd, &mut batch);
            self.drain_queue::<S, 2>(simd, &mut batch);
            self.drain_queue::<S, 3>(simd, &mut batch);
            self.drain_queue::<S, 4>(simd, &mut batch);
            self.drain_queue::<S, 5>(simd, &mut batch);
            self.drain_queue::<S, 6>(simd, &mut batch);
            self.drain_queue::<S, 7>(simd, &mut batch);
            self.drain_queue::<S, 8>(simd, &mut batch);
            self.drain_queue::<S, 9>(simd, &mut batch);
        }
    }

    #[inline(always)]
    fn drain_queue<S: Simd, const LEN: usize>(&mut self, simd: S, batch: &mut Vec<u32>) {
        let end = std::mem::replace(&mut self.ends[LEN], self.starts[LEN]);
        if end > self.starts[LEN] {
            batch.clear();
            batch.extend_from_slice(&self.slots[self.starts[LEN]..end]);
            for &id in batch.iter() {
                self.filter_run::<S, LEN>(simd, id);
            }
        }
    }

    #[inline(always)]
    fn filter_run<S: Simd, const LEN: usize>(&mut self, simd: S, id: u32) {
        let run = self.model.constraint(ConstraintId(id));
        let cells = &run.cells[..LEN];
        let domains: [u16; LEN] = std::array::from_fn(|index| self.domains[cells[index].index()]);
        let mut has_changed = false;
        for (domain, cell) in singles::filter_cage(simd, domains, run.sum()).into_iter().zip(cells)
        {
            let is_reduced = std::mem::replace(&mut self.domains[cell.index()], domain) != domain;
            self.schedule_run(self.run_id_xors[cell.index()] ^ id, is_reduced);
            has_changed |= is_reduced;
        }
        self.queue_indices[id as usize] = LEN as u8;
        let is_idempotent = LEN <= MAX_IDEMPOTENT_LEN && run.sum().is_some();
        self.schedule_run(id, has_changed & !is_idempotent);
    }
}
