//! Compiles a model to rows of domains, and constraints over row indices.
//!
//! The rows are the cells; then the optional digits of a house, which are none; then, for each
//! cage, its optional digits (those that it may lack) and its selectors, sixteen to a row.
//!
//! Invariant: a complete assignment that satisfies `all_different`, `cages` and `linear` is a
//! solution. The pointing rules and the implied constraints remove none.

use std::collections::HashMap;

use smallvec::SmallVec;

use crate::model::implied::{self, Balance};
use crate::model::{
    CellId, Constraint, Digits, Model, Peers, Primitive, RuleSet, get_sum_bounds, list_combinations,
};

/// Beyond these limits, an implied constraint costs more in each pass than it prunes.
const MAX_IMPLIED_COMBINATIONS: usize = 64;
const MAX_BALANCE_PARTS: usize = 6;
const MAX_BALANCES: usize = 50;
/// An implied cage overlaps several cages of the puzzle, so a branch on it propagates further.
const IMPLIED_PREFERENCE: f32 = 1.5;

type Indices = SmallVec<u16, 16>;

pub(super) struct AllDifferent {
    pub cells: Indices,
    /// The digits that must occur.
    pub required: u16,
}

pub(super) struct Cage {
    pub cells: Indices,
    pub combinations: Vec<u16>,
    /// The row of its optional digits. Its selector rows follow.
    pub optional_row: u16,
}

/// Locked candidates: a digit that is in no source row is removed from the target rows. The sources
/// are a constraint's optional digits, and its cells that are not peers of the targets. If a target
/// is another cage's optional digits, the rule is claiming.
pub(super) struct Pointing {
    pub source_count: u16,
    pub target_count: u16,
}

/// The terms `plus`, minus the terms `minus`, equal `total`. The first terms are the cells, and the
/// later ones are the partial sums of cages.
#[derive(Clone)]
pub(super) struct Linear {
    pub plus: Indices,
    pub minus: Indices,
    pub total: i16,
}

impl Linear {
    fn new(plus: Indices, minus: Indices, total: i64) -> Self {
        // Clamping leaves a feasible total unchanged, and an infeasible one infeasible.
        Self { plus, minus, total: total.clamp(-10_000, 10_000) as i16 }
    }
}

#[derive(Default)]
pub(super) struct CompiledModel {
    pub cell_count: usize,
    /// The initial domain of each row.
    pub root_domains: Vec<u16>,
    /// The rows that may be branched on, each with its preference factor.
    pub branching_rows: Vec<(u16, f32)>,
    pub all_different: Vec<AllDifferent>,
    pub cages: Vec<Cage>,
    pub pointing: Vec<Pointing>,
    /// The source and target rows of `pointing`, concatenated.
    pub pointing_rows: Vec<u16>,
    pub linear: Vec<Linear>,
    /// The minimum and maximum of each partial sum.
    pub partial_sum_bounds: Vec<[i16; 2]>,
}

fn to_indices<'a>(cells: impl IntoIterator<Item = &'a CellId>) -> Indices {
    cells.into_iter().map(|cell| cell.0 as u16).collect()
}

impl CompiledModel {
    pub fn new(model: &Model, root: &[Digits], rules: RuleSet) -> Self {
        let all_digits = Digits::up_to(model.max_digit());
        let masks = root.iter().map(|digits| digits.0 as u16);
        let mut compiled = Self {
            cell_count: root.len(),
            root_domains: masks.chain([!all_digits.0 as u16]).collect(),
            branching_rows: (0..root.len() as u16).map(|row| (row, 1.0)).collect(),
            ..Self::default()
        };
        for Constraint { primitive, cells, .. } in model.constraints() {
            match primitive {
                Primitive::AllDifferent => {
                    let required = if cells.len() == all_digits.len() { all_digits.0 } else { 0 };
                    let (cells, required) = (to_indices(cells), required as u16);
                    compiled.all_different.push(AllDifferent { cells, required });
                }
                Primitive::DistinctSum { sum } => {
                    compiled.add_cage(cells, &list_feasible_combinations(root, cells, sum), 1.0)
                }
                Primitive::Linear { subtracted_count, total } => {
                    let (plus, minus) = cells.split_at(cells.len() - subtracted_count as usize);
                    compiled.linear.push(Linear::new(to_indices(plus), to_indices(minus), total));
                }
            }
        }
        if rules == RuleSet::Implied {
            compiled.add_implied_cages(model, root);
            compiled.add_balances(model, &implied::find_balances(model, MAX_BALANCE_PARTS));
        }
        compiled.add_pointing(&model.build_peers());
        compiled
    }

    fn add_implied_cages(&mut self, model: &Model, root: &[Digits]) {
        let max_len = usize::from(model.max_digit() + 3) / 2;
        for sum in implied::find_sums(model, max_len).iter().filter(|sum| sum.is_distinct) {
            let sets =
                list_feasible_combinations(root, &sum.plus, sum.total.try_into().unwrap_or(0));
            if sets.len() <= MAX_IMPLIED_COMBINATIONS {
                self.add_cage(&sum.plus, &sets, IMPLIED_PREFERENCE);
            }
        }
    }

    fn add_cage(&mut self, cells: &[CellId], sets: &[Digits], preference: f32) {
        let optional_row = self.root_domains.len() as u16;
        self.root_domains.push(u16::MAX);
        self.root_domains.extend(sets.chunks(16).map(|chunk| u16::MAX >> (16 - chunk.len())));
        if (2..=16).contains(&sets.len()) {
            let preference = preference * (cells.len() as f32 / 4.0).powi(2);
            self.branching_rows.push((optional_row + 1, preference));
        }
        let combinations = sets.iter().map(|set| set.0 as u16).collect();
        self.cages.push(Cage { cells: to_indices(cells), combinations, optional_row });
    }

    fn add_balances(&mut self, model: &Model, balances: &[Balance]) {
        let (mut terms, first_link, mut equations) =
            (HashMap::new(), self.linear.len(), Vec::new());
        for balance in balances.iter().take(MAX_BALANCES) {
            let mut equation = Linear::new(Indices::new(), Indices::new(), balance.total);
            for part in &balance.parts {
                let term = match part.cage.filter(|_| part.cells.len() > 1) {
                    Some(cage) => *terms.entry(&part.cells).or_insert_with(|| {
                        self.add_partial_sum(&part.cells, model.constraint(cage), model.max_digit())
                    }),
                    None => part.cells[0].0 as u16,
                };
                if part.is_outside { equation.minus.push(term) } else { equation.plus.push(term) }
            }
            equations.push(equation);
        }
        // Bounds propagate from the cells to the partial sums, across the balances, and back.
        equations.extend_from_slice(&self.linear[first_link..]);
        self.linear.extend(equations);
    }

    /// Adds a term for the sum of `part`, linked both to its cells and to the rest of its `cage`.
    fn add_partial_sum(&mut self, part: &[CellId], cage: Constraint, max_digit: u8) -> u16 {
        let term = (self.cell_count + self.partial_sum_bounds.len()) as u16;
        let mut rest = to_indices(cage.cells.iter().filter(|cell| !part.contains(cell)));
        let [(min, max), (rest_min, rest_max)] = [part.len(), rest.len()].map(|len| {
            let bounds = get_sum_bounds(len, cage.is_distinct(), max_digit);
            (*bounds.start() as i16, *bounds.end() as i16)
        });
        rest.push(term);
        let link = Linear::new(rest, Indices::new(), cage.sum().unwrap_or(0).into());
        self.partial_sum_bounds
            .push([min.max(link.total - rest_max), max.min(link.total - rest_min)]);
        self.linear.extend([Linear::new(to_indices(part), Indices::from([term]), 0), link]);
        term
    }

    fn add_pointing(&mut self, peers: &Peers) {
        let houses = self.all_different.iter().filter(|constraint| constraint.required != 0);
        let houses = houses.map(|house| (&house.cells, self.cell_count as u16));
        let cages = self.cages.iter().map(|cage| (&cage.cells, cage.optional_row));
        let mut cage_rows = vec![Indices::new(); self.cell_count];
        for (cells, optional_row) in cages.clone() {
            cells.iter().for_each(|&cell| cage_rows[usize::from(cell)].push(optional_row));
        }
        for (cells, optional_row) in houses.chain(cages) {
            let peers = peers.find_common_peers(cells.iter().map(|&cell| CellId(cell.into())));
            // The target rows, by the mask of the indices in `cells` that they are peers of.
            let mut targets: Vec<_> =
                peers.iter().map(|set| (set.seen, to_indices(&set.cells))).collect();
            let mut overlaps: Vec<(u16, u32)> = Vec::new();
            for (index, &cell) in cells.iter().enumerate() {
                for &row in cage_rows[usize::from(cell)].iter().filter(|&&row| row != optional_row)
                {
                    *get_or_insert(&mut overlaps, row) |= 1 << index;
                }
            }
            for (row, mask) in overlaps.into_iter().filter(|(_, mask)| mask.count_ones() > 1) {
                get_or_insert(&mut targets, mask).push(row);
            }
            for (mask, rows) in targets {
                let non_peers = (0..cells.len()).filter(|index| mask >> index & 1 == 0);
                let source_count = 1 + cells.len() as u16 - mask.count_ones() as u16;
                self.pointing.push(Pointing { source_count, target_count: rows.len() as u16 });
                self.pointing_rows.push(optional_row);
                self.pointing_rows.extend(non_peers.map(|index| cells[index]).chain(rows));
            }
        }
    }
}

/// The combinations for `sum` that intersect the `root` domain of each of `cells`.
fn list_feasible_combinations(root: &[Digits], cells: &[CellId], sum: u32) -> Vec<Digits> {
    let domains = cells.iter().map(|cell| root[cell.index()]);
    let union = domains.clone().fold(Digits::EMPTY, |union, domain| union | domain);
    let mut sets = list_combinations(union, cells.len(), sum, usize::MAX).unwrap_or_default();
    sets.retain(|&set| domains.clone().all(|domain| !(domain & set).is_empty()));
    sets
}

/// The value for `key` in a short association list. A missing key gets the default value.
fn get_or_insert<K: PartialEq, V: Default>(list: &mut Vec<(K, V)>, key: K) -> &mut V {
    match list.iter().position(|entry| entry.0 == key) {
        Some(index) => &mut list[index].1,
        None => &mut list.push_mut((key, V::default())).1,
    }
}
