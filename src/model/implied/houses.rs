//! The Rule of 45: a union of disjoint houses, minus the cages in it, leaves cells with a known sum.
//!
//! Invariant: only cages that have a sum and do not overlap one another are subtracted, and a sum
//! is called distinct only if each pair of its cells shares an all-different constraint.

use std::mem::discriminant;
use std::ops::Range;

use itertools::{iproduct, izip};
use smallvec::SmallVec;

use super::cell_set::CellSet;
use super::{Derivation, ImpliedSum};
use crate::model::{CellId, ConstraintId, Model};
use crate::puzzle::House;
use crate::puzzle::RuleId;

/// The Rule of 45 on one union, with a term for each cage that crosses its edge: the parts inside
/// minus those outside equal `total`.
#[derive(Clone, Debug)]
pub struct Balance {
    /// The terms, of which there is at least one.
    pub parts: Vec<BalancePart>,
    /// The required total, which may be infeasible.
    pub total: i64,
}

/// The smaller side of a cage that crosses the edge of a union, or one cell that no cage covers.
#[derive(Clone, Debug)]
pub struct BalancePart {
    pub cells: SmallVec<CellId, 8>,
    /// The cage, which has a sum.
    pub cage: Option<ConstraintId>,
    /// Whether it lies outside the union, and so is subtracted.
    pub is_outside: bool,
}

/// Calls a method of the [`Geometry`] with the smallest `WORDS` that holds every cell.
macro_rules! with_geometry {
    ($model:ident, $method:ident($limit:expr)) => {
        match $model.cells().len() {
            _ if !$model.has_houses() => Vec::new(),
            ..=128 => Geometry::<2>::new($model).$method($limit),
            129..=256 => Geometry::<4>::new($model).$method($limit),
            _ => Geometry::<10>::new($model).$method($limit),
        }
    };
}

pub(super) fn find_sums(model: &Model, max_cells: usize) -> Vec<ImpliedSum> {
    with_geometry!(model, find_sums(max_cells))
}

/// The balances of at most `max_parts` terms, shortest first and without duplicates.
pub fn find_balances(model: &Model, max_parts: usize) -> Vec<Balance> {
    with_geometry!(model, find_balances(max_parts))
}

/// A range of rows, columns or boxes, or a diagonal. Its houses are disjoint.
struct Union<const WORDS: usize> {
    cells: CellSet<WORDS>,
    /// The ids of its houses.
    houses: Range<u32>,
}

struct Cage<const WORDS: usize> {
    id: ConstraintId,
    cells: CellSet<WORDS>,
    size: usize,
    sum: i64,
}

/// The innies and outies of a union after some cages are subtracted.
#[derive(Clone, Copy)]
struct Remainder<const WORDS: usize> {
    innies: CellSet<WORDS>,
    outies: CellSet<WORDS>,
    total: i64,
}

struct Geometry<'a, const WORDS: usize> {
    model: &'a Model,
    houses: Vec<(House, CellSet<WORDS>)>,
    /// Cages with sums, no two of which overlap.
    cages: Vec<Cage<WORDS>>,
    /// For each cell, itself and the cells that it must differ from.
    peers: Vec<CellSet<WORDS>>,
}

impl<'a, const WORDS: usize> Geometry<'a, WORDS> {
    fn new(model: &'a Model) -> Self {
        let mut peers = vec![CellSet::EMPTY; model.cells().len()];
        let mut cages = Vec::with_capacity(model.constraints().len());
        let mut houses = Vec::with_capacity(model.constraints().len());
        let mut caged = CellSet::EMPTY;
        for constraint in model.constraints() {
            let cells = CellSet::from_cells(constraint.cells);
            if let RuleId::House(house) = constraint.rule {
                houses.push((house, cells));
            }
            if constraint.is_distinct() {
                for cell in constraint.cells {
                    peers[cell.index()] = peers[cell.index()] | cells;
                }
            }
            if let Some(sum) = constraint.sum().filter(|_| !cells.intersects(caged)) {
                caged = caged | cells;
                let (id, size) = (constraint.id, constraint.cells.len());
                cages.push(Cage { id, cells, size, sum: sum.into() });
            }
        }
        Self { model, houses, cages, peers }
    }

    fn find_sums(&self, max_cells: usize) -> Vec<ImpliedSum> {
        let mut seen = Vec::with_capacity(64);
        let mut sums = Vec::with_capacity(64);
        let mut crossing = Vec::with_capacity(self.cages.len());
        for union in self.list_unions(max_cells) {
            let rest = self.subtract_inner_cages(&union, &mut crossing);
            // Subtract none of the cages that cross the edge, all of them, or those mostly inside.
            for outside_threshold in [0, 2, 1] {
                let subtracted = crossing
                    .iter()
                    .filter(|(cage, outside)| 2 * outside < outside_threshold * cage.size);
                let Remainder { innies, outies, total } =
                    subtracted.clone().fold(rest, |rest, (cage, _)| Remainder {
                        innies: rest.innies - cage.cells,
                        outies: rest.outies | (cage.cells - union.cells),
                        total: rest.total - cage.sum,
                    });
                let (plus, minus, total) = match innies.is_empty() {
                    true => (outies, innies, -total),
                    false => (innies, outies, total),
                };
                let is_trivial = plus.is_empty() && total == 0 || plus == union.cells;
                if is_trivial
                    || (plus | minus).len() > max_cells
                    || seen.contains(&(plus, minus, total))
                {
                    continue;
                }
                seen.extend([(plus, minus, total), (minus, plus, -total)]);
                let inner = self.cages.iter().filter(|cage| (cage.cells - union.cells).is_empty());
                let mut cages = SmallVec::new();
                inner.chain(subtracted.map(|&(cage, _)| cage)).for_each(|cage| cages.push(cage.id));
                sums.push(ImpliedSum {
                    plus: plus.list_cells(),
                    minus: minus.list_cells(),
                    total,
                    is_distinct: minus.is_empty() && self.is_clique(plus),
                    derivation: Derivation::Houses {
                        houses: union.houses.clone().map(ConstraintId).collect(),
                        cages,
                    },
                });
            }
        }
        sums
    }

    fn find_balances(&self, max_parts: usize) -> Vec<Balance> {
        let (mut balances, mut seen, mut crossing) = (Vec::new(), Vec::new(), Vec::new());
        for union in self.list_unions(usize::MAX) {
            let Remainder { innies, mut total, .. } =
                self.subtract_inner_cages(&union, &mut crossing);
            let uncaged = crossing.iter().fold(innies, |rest, (cage, _)| rest - cage.cells);
            if !(1..=max_parts).contains(&(crossing.len() + uncaged.len())) {
                continue;
            }
            let to_part =
                |cell| BalancePart { cells: SmallVec::from([cell]), cage: None, is_outside: false };
            let (mut parts, mut cells): (Vec<_>, _) =
                (uncaged.list_cells().into_iter().map(to_part).collect(), uncaged);
            for (cage, _) in &crossing {
                let (inside, outside) = (cage.cells & union.cells, cage.cells - union.cells);
                let is_outside = (outside.len(), outside) < (inside.len(), inside);
                let side = if is_outside { outside } else { inside };
                total -= if is_outside { cage.sum } else { 0 };
                cells = cells | side;
                parts.push(BalancePart {
                    cells: side.list_cells(),
                    cage: Some(cage.id),
                    is_outside,
                });
            }
            if !seen.contains(&cells) {
                seen.push(cells);
                balances.push(Balance { parts, total });
            }
        }
        balances.sort_by_key(|balance| balance.parts.len());
        balances
    }

    /// The unions, smallest first. It omits some whose shortest sum has more than `max_cells` cells.
    fn list_unions(&self, max_cells: usize) -> Vec<Union<WORDS>> {
        let sizes: Vec<i16> = self.cages.iter().map(|cage| cage.size as i16).collect();
        let overlaps = self.count_prefix_overlaps();
        let before = |house: usize| &overlaps[house * sizes.len()..][..sizes.len()];
        let mut families = Vec::new();
        for family in self.houses.chunk_by(|a, b| discriminant(&a.0) == discriminant(&b.0)) {
            let start = families.last().map_or(0, |last: &Range<usize>| last.end);
            families.push(start..start + family.len());
        }
        let mut unions = Vec::new();
        for (length, family) in iproduct!(1..=usize::from(self.model.max_digit()), &families) {
            for start in family.start..(family.end + 1).saturating_sub(length) {
                let end = start + length;
                let smaller_sides = izip!(before(start), before(end), &sizes)
                    .map(|(from, to, size)| (to - from).min(size - (to - from)));
                if smaller_sides.sum::<i16>() as usize <= max_cells {
                    let houses = self.houses[start..end].iter();
                    let cells = houses.fold(CellSet::EMPTY, |all, house| all | house.1);
                    unions.push(Union { cells, houses: start as u32..end as u32 });
                }
            }
        }
        unions
    }

    /// For each house and one past the last, how many cells of each cage the houses before it hold.
    fn count_prefix_overlaps(&self) -> Vec<i16> {
        let mut owners = vec![None; self.model.cells().len()];
        for (index, cage) in self.cages.iter().enumerate() {
            for cell in self.model.constraint(cage.id).cells {
                owners[cell.index()] = Some(index);
            }
        }
        let mut overlaps = Vec::with_capacity((self.houses.len() + 1) * self.cages.len());
        overlaps.resize(self.cages.len(), 0);
        for house in self.model.constraints().take(self.houses.len()) {
            let row = overlaps.len();
            overlaps.extend_from_within(row - self.cages.len()..);
            for cage in house.cells.iter().filter_map(|cell| owners[cell.index()]) {
                overlaps[row + cage] += 1;
            }
        }
        overlaps
    }

    /// Also fills `crossing` with the cages that cross the edge, and how many cells each has outside.
    fn subtract_inner_cages<'s>(
        &'s self,
        union: &Union<WORDS>,
        crossing: &mut Vec<(&'s Cage<WORDS>, usize)>,
    ) -> Remainder<WORDS> {
        let max_digit = i64::from(self.model.max_digit());
        let total = union.houses.len() as i64 * max_digit * (max_digit + 1) / 2;
        let mut rest = Remainder { innies: union.cells, outies: CellSet::EMPTY, total };
        crossing.clear();
        for cage in self.cages.iter().filter(|cage| cage.cells.intersects(union.cells)) {
            match (cage.cells - union.cells).len() {
                0 => (rest.innies, rest.total) = (rest.innies - cage.cells, rest.total - cage.sum),
                outside => crossing.push((cage, outside)),
            }
        }
        rest
    }

    fn is_clique(&self, cells: CellSet<WORDS>) -> bool {
        cells.list_cells().iter().all(|cell| (cells - self.peers[cell.index()]).is_empty())
    }
}
