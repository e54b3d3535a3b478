//! Impact-based branching (Refalo, CP 2004): prefers the rows whose splits have removed the most
//! values. Each row starts with an optimistic estimate, so that each is tried.
//!
//! Invariant: a lane can branch exactly if some branching row has several values.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u16x32};

use super::compile::CompiledModel;
use super::propagate::DomainTable;

/// The domain split that created a node. The default stands for the root.
#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    pub row: u16,
    /// The domain size of `row` before the split.
    pub domain_size: u16,
    /// The total domain size of all branching rows before the split.
    pub parent_size: u16,
    pub depth: u16,
}

#[derive(Clone, Copy)]
struct WeightedMean {
    total: f32,
    weight: f32,
}

const INITIAL_IMPACT: WeightedMean = WeightedMean { total: 0.5, weight: 1.0 };
/// A branch that removes this many values has the same impact as one that fails.
const SATURATION_COUNT: f32 = 100.0;

#[derive(Clone)]
pub(super) struct Impacts {
    /// The mean impact of each row.
    means: Vec<WeightedMean>,
    /// A copy of [`CompiledModel::branching_rows`].
    branching_rows: Vec<(u16, f32)>,
    /// For each branching row, the cost of each value beyond the first. The cheapest row is split.
    costs: Vec<u16>,
    /// Normalizes `parent_size` for an observation's weight, which is highest near the root.
    size_scale: f32,
    /// A factor by domain size: splitting a large domain removes little, but enables later splits.
    size_bonus: [f32; 17],
}

/// The state of each lane after a propagation pass.
pub(super) struct LaneSummary<S: Simd> {
    pub sizes: u16x32<S>,
    pub best_rows: u16x32<S>,
    pub can_branch: mask16x32<S>,
    /// A bit for each lane with an empty domain.
    pub wiped_out_lanes: u32,
}

impl Impacts {
    pub fn new(model: &CompiledModel) -> Self {
        Self {
            means: vec![INITIAL_IMPACT; model.root_domains.len()],
            branching_rows: model.branching_rows.clone(),
            costs: vec![1; model.branching_rows.len()],
            size_scale: 1.0 / (4.5 * model.branching_rows.len() as f32),
            size_bonus: std::array::from_fn(|size| (size as f32 / 2.0).powf(0.6)),
        }
    }

    /// `size` is the total domain size after propagating `branch`, or 0 if that failed.
    #[inline(always)]
    pub fn record_impact(&mut self, branch: Branch, size: u16) {
        let removed_count = f32::from(branch.parent_size.saturating_sub(size));
        let impact = if size == 0 { 1.0 } else { (removed_count / SATURATION_COUNT).min(1.0) };
        let weight = (f32::from(branch.parent_size) * self.size_scale).powi(3);
        let mean = &mut self.means[usize::from(branch.row)];
        mean.total += weight * impact * self.size_bonus[usize::from(branch.domain_size)];
        mean.weight += weight;
    }

    /// Averages in the statistics of `other`, which was cloned from `self`.
    pub fn merge(&mut self, other: &Self) {
        for (mean, other) in self.means.iter_mut().zip(&other.means) {
            mean.total = mean.total.midpoint(other.total);
            mean.weight = mean.weight.midpoint(other.weight);
        }
    }

    pub fn update_costs(&mut self) {
        let scores = self.branching_rows.iter().map(|&(row, preference)| {
            let mean = self.means[usize::from(row)];
            preference * (mean.total / mean.weight).powi(3) + 1e-12
        });
        let max_score = scores.clone().fold(0.0, f32::max);
        for (cost, score) in self.costs.iter_mut().zip(scores) {
            // The cap keeps the cost of sixteen values within a `u16`.
            *cost = (64.0 * max_score / score).min(4000.0) as u16;
        }
    }

    #[inline(always)]
    pub fn summarize_lanes<S: Simd>(&self, simd: S, table: &DomainTable) -> LaneSummary<S> {
        let (zero, max) = (u16x32::splat(simd, 0), u16x32::splat(simd, u16::MAX));
        let (mut sizes, mut min_size, mut best_rows, mut min_cost) = (zero, max, zero, max);
        for (&(row, _), &value_cost) in self.branching_rows.iter().zip(&self.costs) {
            let size = table.rows[usize::from(row)].load(simd).count_ones();
            sizes += size;
            min_size = min_size.min(size);
            let cost = size.simd_gt(1).select((size - 1) * value_cost, max);
            best_rows = cost.simd_lt(min_cost).select(u16x32::splat(simd, row), best_rows);
            min_cost = min_cost.min(cost);
        }
        let wiped_out_lanes = min_size.simd_eq(zero).to_bitmask() as u32;
        LaneSummary { sizes, best_rows, can_branch: min_cost.simd_ne(max), wiped_out_lanes }
    }
}
