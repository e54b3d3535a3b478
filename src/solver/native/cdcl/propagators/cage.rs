//! Distinct digits with a known sum, as a table of the combinations that make the sum.
//!
//! The table is split into chunks of [`LANE_COUNT`]. Each chunk has a selector variable, with a
//! value for each lane and, if there are several chunks, the value [`OTHER_CHUNK`].
//!
//! Soundness: every solution uses exactly one combination, and singles within it remove none of
//! that solution's digits. A cell keeps each digit that some feasible combination supports.
//! Strength: domain consistent for up to three cells. Beyond, it misses Hall sets of several cells.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use smallvec::SmallVec;

use super::lanes::{LANE_COUNT, filter_domains, find_intersecting, reduce_or};
use super::*;
use crate::model::{CellId, Digits, get_combination_masks, list_combinations};
use crate::puzzle::Killer;

const ALL_LANES: u32 = (1 << LANE_COUNT) - 1;
pub(super) const OTHER_CHUNK: u32 = 1 << LANE_COUNT;
/// Enough for every cage of a 16x16 grid.
const MAX_COMBINATIONS: usize = 33 * LANE_COUNT;
/// Keeps the domain of [`Cage::optional_digits`] nonempty.
const SENTINEL: u32 = 1 << 31;

/// A combination for each lane, padded with zeros.
type Chunk = [u32; LANE_COUNT];

#[derive(Clone)]
pub(super) struct Cage {
    pub source: Source,
    pub cells: SmallVec<Var, 10>,
    first_chunk: Chunk,
    other_chunks: Vec<Chunk>,
    /// The selector variable of `first_chunk`; the others follow it.
    pub first_selector: Var,
    /// A view for pointing: the digits that some feasible combination lacks. It never occurs in a
    /// decision or a nogood: see [`Self::explain_required_digits`].
    pub optional_digits: Option<Var>,
}

/// Calls a method with an array capacity for the cells, and whether there may be several chunks. In
/// the common cases the length is a constant, so that loops unroll and vectors stay in registers.
macro_rules! specialize {
    ($cage:ident . $method:ident ($($argument:expr),*)) => {
        match ($cage.cells.len(), $cage.other_chunks.is_empty()) {
            (2, true) => $cage.$method::<S, 2, false>(2, $($argument),*),
            (3, true) => $cage.$method::<S, 3, false>(3, $($argument),*),
            (4, true) => $cage.$method::<S, 4, false>(4, $($argument),*),
            (5, true) => $cage.$method::<S, 5, false>(5, $($argument),*),
            (len @ ..=9, true) => $cage.$method::<S, 9, false>(len, $($argument),*),
            (3, _) => $cage.$method::<S, 3, true>(3, $($argument),*),
            (4, _) => $cage.$method::<S, 4, true>(4, $($argument),*),
            (5, _) => $cage.$method::<S, 5, true>(5, $($argument),*),
            (len, _) => $cage.$method::<S, { Killer::MAX_SIZE }, true>(len, $($argument),*),
        }
    };
}

pub(super) enum CageError {
    Infeasible,
    TooManyCombinations,
}

impl Cage {
    /// Adds the selector variables to `store`. There must be at most `max_digit` cells.
    #[inline]
    pub fn new(
        store: &mut Store,
        source: Source,
        cells: &[CellId],
        sum: u32,
        max_digit: u8,
    ) -> Result<Self, CageError> {
        let first_selector = Var(store.domains().len() as u32);
        let (first_chunk, other_chunks) = if max_digit == 9 {
            let chunk = get_combination_masks(cells.len(), sum).map(u32::from);
            match chunk.iter().filter(|&&set| set != 0).count() {
                0 => return Err(CageError::Infeasible),
                count => store.add_var((1 << count) - 1),
            };
            (chunk, Vec::new())
        } else {
            let sets =
                list_combinations(Digits::up_to(max_digit), cells.len(), sum, MAX_COMBINATIONS);
            let sets = sets.ok_or(CageError::TooManyCombinations)?;
            let other_chunk = if sets.len() > LANE_COUNT { OTHER_CHUNK } else { 0 };
            let mut chunks = sets.chunks(LANE_COUNT).map(|sets| {
                store.add_var(((1 << sets.len()) - 1) | other_chunk);
                std::array::from_fn(|lane| sets.get(lane).map_or(0, |set| set.0))
            });
            (chunks.next().ok_or(CageError::Infeasible)?, chunks.collect())
        };
        let cells = cells.iter().map(|&cell| cell.into()).collect();
        Ok(Self { source, cells, first_chunk, other_chunks, first_selector, optional_digits: None })
    }

    /// Returns [`Self::optional_digits`], which the first call adds to `store`.
    pub fn track_optional_digits(&mut self, store: &mut Store, all_digits: u32) -> Var {
        *self.optional_digits.get_or_insert_with(|| store.add_var(all_digits | SENTINEL))
    }

    /// The selector variables; only the first unless `MULTI_CHUNK`.
    #[inline(always)]
    pub fn iter_selectors<const MULTI_CHUNK: bool>(&self) -> impl Iterator<Item = Var> {
        let other_count = if MULTI_CHUNK { self.other_chunks.len() as u32 } else { 0 };
        (0..1 + other_count).map(|index| Var(self.first_selector.0 + index))
    }

    #[inline(always)]
    pub fn has_several_chunks(&self) -> bool {
        !self.other_chunks.is_empty()
    }

    #[inline(always)]
    pub fn get_chunk(&self, selector: Var) -> &Chunk {
        let index = (selector.0 - self.first_selector.0).checked_sub(1);
        index.map_or(&self.first_chunk, |index| &self.other_chunks[index as usize])
    }

    /// The combinations of `selector` in `lanes`, and zero in the other lanes.
    #[inline(always)]
    fn load_lanes<S: Simd>(&self, simd: S, selector: Var, lanes: u32) -> u32x16<S> {
        let combinations = u32x16::load_array_ref(simd, self.get_chunk(selector));
        let is_selected = mask32x16::from_bitmask(simd, (lanes & ALL_LANES).into());
        is_selected.select(combinations, u32x16::splat(simd, 0))
    }

    /// Among several selectors, the one whose chunk is known to contain the combination.
    #[inline(always)]
    fn find_chosen_chunk<const MULTI_CHUNK: bool>(&self, store: &Store) -> Option<Var> {
        let has_several = MULTI_CHUNK && self.has_several_chunks();
        let mut selectors = self.iter_selectors::<true>().filter(|_| has_several);
        selectors.find(|&selector| store.get_domain(selector) & OTHER_CHUNK == 0)
    }

    /// Explains why the cage contains all of `digits`: each combination that lacks one is removed.
    #[inline(always)]
    pub fn explain_required_digits<S: Simd>(
        &self,
        simd: S,
        digits: u32,
        explanation: &mut Explanation,
    ) {
        for selector in self.iter_selectors::<true>() {
            let absent_digits = !self.load_lanes(simd, selector, ALL_LANES);
            explanation.add(selector, find_intersecting(absent_digits, digits));
        }
    }

    #[inline(always)]
    fn filter_table<S: Simd, const CAPACITY: usize, const MULTI_CHUNK: bool>(
        &self,
        len: usize,
        simd: S,
        store: &mut Store,
        reason: Reason,
    ) -> PropagationResult {
        let zero = u32x16::splat(simd, 0);
        let (cells, mut domains) = (&self.cells[..len], [0; CAPACITY]);
        for (domain, &cell) in domains.iter_mut().zip(cells) {
            *domain = store.get_domain(cell);
        }
        let chosen = self.find_chosen_chunk::<MULTI_CHUNK>(store);
        let (mut supports, mut optional) = ([zero; CAPACITY], zero);
        let (mut feasible_count, mut last_feasible) = (0, self.first_selector);
        for selector in self.iter_selectors::<MULTI_CHUNK>() {
            if chosen.is_some_and(|chosen| chosen != selector) {
                store.restrict(selector, OTHER_CHUNK, reason)?;
            }
            if MULTI_CHUNK && store.get_domain(selector) == OTHER_CHUNK {
                continue;
            }
            let sets = self.load_lanes(simd, selector, store.get_domain(selector));
            let mut filtered = [zero; CAPACITY];
            let is_feasible = filter_domains(simd, sets, &domains[..len], &mut filtered[..len]);
            store.restrict(selector, is_feasible.to_bitmask() as u32 | OTHER_CHUNK, reason)?;
            for (support, &filtered) in supports.iter_mut().zip(&filtered[..len]) {
                *support |= is_feasible.select(filtered, zero);
            }
            optional |= is_feasible.select(!sets, zero);
            if is_feasible.any_true() {
                (feasible_count, last_feasible) = (feasible_count + 1, selector);
            }
        }
        if MULTI_CHUNK && feasible_count <= 1 {
            store.restrict(last_feasible, ALL_LANES, reason)?;
        }
        // One loop over the changed cells is predicted better than a branch for each cell.
        let mut changed = 0u32;
        for (index, (domain, &support)) in domains.iter_mut().zip(&supports[..len]).enumerate() {
            let supported = reduce_or(support);
            changed |= u32::from(std::mem::replace(domain, supported) != supported) << index;
        }
        for index in iter_set_bits(changed) {
            store.restrict(cells[index], domains[index], reason)?;
        }
        let Some(optional_digits) = self.optional_digits else { return Ok(()) };
        store.restrict(optional_digits, reduce_or(optional) | SENTINEL, reason)
    }

    /// Explains why no combination supports `values` of `target`, and greedily relaxes each cell
    /// whose domain that does not depend on.
    #[inline(always)]
    fn explain_unsupported<S: Simd, const CAPACITY: usize, const MULTI_CHUNK: bool>(
        &self,
        len: usize,
        simd: S,
        Lit { var: target, mask: values }: Lit,
        explanation: &mut Explanation,
    ) {
        let (cells, store, zero) = (&self.cells[..len], explanation.store, u32x16::splat(simd, 0));
        let is_cell = target < self.first_selector;
        let chosen =
            if is_cell { self.find_chosen_chunk::<MULTI_CHUNK>(store) } else { Some(target) };
        // Each selector, with the lanes in which `target` could take one of `values`.
        let (mut relevant, mut digits) = (SmallVec::<(Var, u32), 8>::new(), zero);
        let selectors = self.iter_selectors::<MULTI_CHUNK>();
        for selector in selectors.filter(|&selector| chosen.is_none_or(|var| var == selector)) {
            let sets = self.load_lanes(simd, selector, ALL_LANES);
            let lanes = if is_cell { find_intersecting(sets, values) } else { values };
            digits |= self.load_lanes(simd, selector, lanes & store.get_domain(selector));
            relevant.push((selector, lanes));
        }
        if let Some(selector) = chosen.filter(|_| is_cell) {
            explanation.add(selector, OTHER_CHUNK);
        }
        let (digits, nogood) = (reduce_or(digits), &explanation.nogood);
        let (mut domains, mut scratch) = ([0; CAPACITY], [zero; CAPACITY]);
        for (domain, &cell) in domains.iter_mut().zip(cells) {
            let relaxed = nogood.get_relaxed_domain(cell) & (store.get_domain(cell) | !digits);
            *domain = if cell == target { values } else { relaxed };
        }
        for (index, &cell) in cells.iter().enumerate() {
            let (domain, relaxed) = (domains[index], nogood.get_relaxed_domain(cell));
            if cell != target && domain != relaxed {
                domains[index] = relaxed;
                for &(selector, lanes) in &relevant {
                    let sets = self.load_lanes(simd, selector, lanes & store.get_domain(selector));
                    if filter_domains(simd, sets, &domains[..len], &mut scratch[..len]).any_true() {
                        domains[index] = domain;
                        break;
                    }
                }
            }
        }
        for (&domain, &cell) in domains.iter().zip(cells).filter(|&(_, &cell)| cell != target) {
            explanation.add(cell, !domain);
        }
        // A combination that was removed earlier is needed only if `domains` leave it feasible.
        for &(selector, lanes) in relevant.iter().filter(|_| is_cell) {
            let sets = self.load_lanes(simd, selector, lanes & !store.get_domain(selector));
            let is_feasible = filter_domains(simd, sets, &domains[..len], &mut scratch[..len]);
            explanation.add(selector, is_feasible.to_bitmask() as u32);
        }
    }
}

impl Propagator for Cage {
    const IDEMPOTENT: bool = true;

    fn iter_vars(&self) -> impl Iterator<Item = Var> {
        self.cells.iter().copied().chain(self.iter_selectors::<true>())
    }

    #[inline(always)]
    fn propagate<S: Simd>(&self, simd: S, store: &mut Store, reason: Reason) -> PropagationResult {
        specialize!(self.filter_table(simd, store, reason))
    }

    #[inline(always)]
    fn explain<S: Simd>(&self, simd: S, mut removed: Lit, explanation: &mut Explanation) {
        if removed.var >= self.first_selector {
            if removed.mask & OTHER_CHUNK != 0 {
                let others = self.iter_selectors::<true>().filter(|&other| other != removed.var);
                others.for_each(|other| explanation.add(other, ALL_LANES));
                removed.mask &= ALL_LANES;
            }
            let chosen = self.find_chosen_chunk::<true>(explanation.store);
            if let Some(chosen) = chosen.filter(|&chosen| chosen != removed.var) {
                return explanation.add(chosen, OTHER_CHUNK);
            }
        }
        specialize!(self.explain_unsupported(simd, removed, explanation));
    }
}
