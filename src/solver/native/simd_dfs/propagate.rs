//! One propagation pass: every constraint once, in all lanes.
//!
//! The inferences, and so their soundness, are those of the CDCL propagators, but a cage gets one
//! round of singles and a linear equation only bounds. Here a lane is a node, not a combination.
//!
//! Invariant: domains only shrink, and lanes are independent. A lane with every cell fixed, which a
//! pass neither changes nor fails, is a solution.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, mask16x32, u16x32};

use super::compile::{AllDifferent, Cage, CompiledModel, Linear};
use crate::model::{iter_set_bits, singles};

pub(super) const LANE_COUNT: usize = 32;

/// One value for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row(pub [u16; LANE_COUNT]);

impl Row {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u16x32<S> {
        u16x32::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: u16x32<S>) {
        values.store_array(&mut self.0);
    }
}

/// The domains of a [`CompiledModel`] in each lane, and scratch space for the bounds of its terms.
#[derive(Clone)]
pub(super) struct DomainTable {
    pub rows: Vec<Row>,
    bounds: Vec<[Row; 2]>,
}

/// Borrows the rows as a slice, which lets their address stay in a register while they are written.
struct Pass<'a, S> {
    simd: S,
    rows: &'a mut [Row],
}

impl DomainTable {
    pub fn new(model: &CompiledModel) -> Self {
        let bounds = vec![Default::default(); model.cell_count + model.partial_sum_bounds.len()];
        Self { rows: vec![Row::default(); model.root_domains.len()], bounds }
    }

    #[inline(always)]
    pub fn iter_lane(&self, lane: usize) -> impl Iterator<Item = u16> {
        self.rows.iter().map(move |row| row.0[lane % LANE_COUNT])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, domains: &[u16]) {
        self.rows.iter_mut().zip(domains).for_each(|(row, &mask)| row.0[lane % LANE_COUNT] = mask);
    }

    /// Returns a bit for each lane that violates a constraint. It may omit a lane whose only
    /// failure is an empty domain.
    #[inline(always)]
    pub fn propagate<S: Simd>(&mut self, simd: S, model: &CompiledModel, active_lanes: u32) -> u32 {
        let mut pass = Pass { simd, rows: &mut self.rows };
        let mut violations = pass.splat(0);
        for constraint in &model.all_different {
            violations |= match constraint.cells.len() {
                9 => pass.filter_distinct::<9>(9, constraint),
                16 => pass.filter_distinct::<16>(16, constraint),
                len => pass.filter_distinct::<16>(len, constraint),
            };
        }
        let is_active = mask16x32::from_bitmask(simd, active_lanes.into());
        for cage in &model.cages {
            // A constant length unrolls the loops, and keeps the cells in registers.
            match cage.cells.len() {
                2 => pass.filter_cage::<2>(2, cage, is_active),
                3 => pass.filter_cage::<3>(3, cage, is_active),
                4 => pass.filter_cage::<4>(4, cage, is_active),
                5 => pass.filter_cage::<5>(5, cage, is_active),
                6 => pass.filter_cage::<6>(6, cage, is_active),
                len => pass.filter_cage::<16>(len, cage, is_active),
            }
        }
        pass.filter_pointing(model);
        if !model.linear.is_empty() {
            violations |= pass.filter_linear(model, &mut self.bounds);
        }
        violations.simd_ne(0).to_bitmask() as u32
    }
}

impl<S: Simd> Pass<'_, S> {
    #[inline(always)]
    fn splat(&self, mask: u16) -> u16x32<S> {
        u16x32::splat(self.simd, mask)
    }

    #[inline(always)]
    fn load(&self, row: u16) -> u16x32<S> {
        self.rows[usize::from(row)].load(self.simd)
    }

    #[inline(always)]
    fn store(&mut self, row: u16, domain: u16x32<S>) {
        self.rows[usize::from(row)].store(domain);
    }

    #[inline(always)]
    fn gather<const CAPACITY: usize>(&self, rows: &[u16]) -> [u16x32<S>; CAPACITY] {
        let mut domains = [self.splat(0); CAPACITY];
        for (domain, &row) in domains.iter_mut().zip(rows) {
            *domain = self.load(row);
        }
        domains
    }

    #[inline(always)]
    fn scatter(&mut self, rows: &[u16], domains: &[u16x32<S>]) {
        for (&domain, &row) in domains.iter().zip(rows) {
            self.store(row, domain);
        }
    }

    #[inline(always)]
    fn filter_distinct<const CAPACITY: usize>(
        &mut self,
        len: usize,
        constraint: &AllDifferent,
    ) -> u16x32<S> {
        let (rows, required) = (&constraint.cells[..len], self.splat(constraint.required));
        let mut cells = self.gather::<CAPACITY>(rows);
        let violations = singles::propagate(&mut cells[..len], required, self.splat(0));
        self.scatter(rows, &cells);
        violations
    }

    /// Keeps each digit that some combination supports after one round of singles.
    #[inline(always)]
    fn filter_cage<const CAPACITY: usize>(
        &mut self,
        len: usize,
        cage: &Cage,
        is_active: mask16x32<S>,
    ) {
        let zero = self.splat(0);
        let cells = self.gather::<CAPACITY>(&cage.cells[..len]);
        let required = !self.load(cage.optional_row);
        let (mut supports, mut optional) = ([zero; CAPACITY], zero);
        for (row, chunk) in (cage.optional_row + 1..).zip(cage.combinations.chunks(16)) {
            let (selectors, mut feasible) = (is_active.select(self.load(row), zero), zero);
            let union = selectors.to_array().into_iter().fold(0, |union, lane| union | lane);
            for index in iter_set_bits(union) {
                let (set, bit) = (self.splat(chunk[index]), self.splat(1 << index));
                let mut filtered = cells;
                for cell in &mut filtered[..len] {
                    *cell &= set;
                }
                let is_allowed = (selectors & bit).simd_ne(zero) & (required & !set).simd_eq(zero);
                let is_feasible =
                    is_allowed & singles::propagate_checked(&mut filtered[..len], set, zero);
                for (support, &cell) in supports.iter_mut().zip(&filtered[..len]) {
                    *support = is_feasible.select(*support | cell, *support);
                }
                feasible = is_feasible.select(feasible | bit, feasible);
                optional = is_feasible.select(optional | !set, optional);
            }
            self.store(row, feasible);
        }
        self.scatter(&cage.cells[..len], &supports);
        self.store(cage.optional_row, optional);
    }

    #[inline(always)]
    fn filter_pointing(&mut self, model: &CompiledModel) {
        let mut rest = model.pointing_rows.as_slice();
        for pointing in &model.pointing {
            let (sources, targets);
            (sources, rest) = rest.split_at(pointing.source_count.into());
            (targets, rest) = rest.split_at(pointing.target_count.into());
            let mut unlocked = self.splat(0);
            for &row in sources {
                unlocked |= self.load(row);
            }
            for &row in targets {
                self.store(row, self.load(row) & unlocked);
            }
        }
    }

    /// Converts the cell domains to bounds, tightens those by each equation, and converts back.
    #[inline(always)]
    fn filter_linear(&mut self, model: &CompiledModel, bounds: &mut [[Row; 2]]) -> u16x32<S> {
        let simd = self.simd;
        let (cell_bounds, partial_sum_bounds) = bounds.split_at_mut(model.cell_count);
        for (row, [min, max]) in self.rows.iter().zip(cell_bounds) {
            let mut domain = row.load(simd);
            min.store((domain ^ (domain - 1)).count_ones());
            for shift in [1, 2, 4, 8] {
                domain |= domain >> shift;
            }
            max.store(domain.count_ones());
        }
        for (bounds, initial) in partial_sum_bounds.iter_mut().zip(&model.partial_sum_bounds) {
            *bounds = initial.map(|bound| Row([bound.cast_unsigned(); LANE_COUNT]));
        }
        let mut min_slack = i16x32::splat(simd, 0);
        for equation in &model.linear {
            min_slack = min_slack.min(tighten_bounds(simd, equation, bounds));
        }
        let all = self.splat(u16::MAX);
        for (row, [min, max]) in self.rows.iter_mut().zip(&bounds[..model.cell_count]) {
            let range =
                (all << (min.load(simd) - 1)) & (all >> (u16x32::splat(simd, 16) - max.load(simd)));
            row.store(row.load(simd) & range);
        }
        min_slack.cast_unsigned()
    }
}

/// Returns the slack of `equation`, which is negative in the lanes where it is infeasible.
#[inline(always)]
fn tighten_bounds<S: Simd>(simd: S, equation: &Linear, bounds: &mut [[Row; 2]]) -> i16x32<S> {
    // The slack from the minimum sum up to `total`, and from the maximum sum down to it.
    let (mut up, mut down) =
        (i16x32::splat(simd, equation.total), i16x32::splat(simd, -equation.total));
    for &term in &equation.plus {
        let (min, max) = load_bounds(simd, &bounds[usize::from(term)]);
        (up, down) = (up - min, down + max);
    }
    for &term in &equation.minus {
        let (min, max) = load_bounds(simd, &bounds[usize::from(term)]);
        (up, down) = (up + max, down - min);
    }
    for (terms, up, down) in [(&equation.plus, up, down), (&equation.minus, down, up)] {
        for &term in terms {
            let bounds = &mut bounds[usize::from(term)];
            let (min, max) = load_bounds(simd, bounds);
            bounds[0].store(min.max(max - down).cast_unsigned());
            bounds[1].store(max.min(min + up).cast_unsigned());
        }
    }
    up.min(down)
}

#[inline(always)]
fn load_bounds<S: Simd>(simd: S, [min, max]: &[Row; 2]) -> (i16x32<S>, i16x32<S>) {
    (min.load(simd).cast_signed(), max.load(simd).cast_signed())
}
