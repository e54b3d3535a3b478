//! The balance of a Kakuro area: its across sums and its down sums count the same cells.
//!
//! The runs that have sums are the nodes of a graph, and each cell is an edge between its two runs.
//! A cell in fewer such runs leads to the *ground* node, which has no sum. If a cut of one or two
//! edges separates some runs from the ground, the cut cells have a known sum or difference. So has
//! an area's *boundary*: all its cells that lead to the ground, as those of a missing sum do.
//!
//! Invariant: an area is balanced only if all its runs have sums, since the others are ground.

use std::collections::HashSet;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Derivation, ImpliedSum};
use crate::model::{CellId, ConstraintId, Model};

/// The maximum number of cells in a cut.
pub const MAX_CUT_SIZE: usize = 2;

/// Every cut, and the boundaries of at most `max_cells` cells.
pub(super) fn find_sums(model: &Model, max_cells: usize) -> Vec<ImpliedSum> {
    let find_all = |graph: Graph| {
        let forest = graph.build_forest()?;
        let mut sums = graph.find_cuts(&forest)?;
        sums.extend(graph.find_boundaries(&forest, max_cells));
        Some(sums)
    };
    Graph::new(model).and_then(find_all).unwrap_or_default()
}

pub(super) struct Graph<'a> {
    model: &'a Model,
    /// The two nodes of each cell. A run's node is its constraint's index.
    ends: Vec<[u32; 2]>,
    ground: usize,
}

/// A spanning forest. Each node comes after its parent, with the edge to it.
struct Forest {
    order: Vec<(usize, Option<CellId>)>,
    /// The ranges of `order` whose trees touch the ground.
    grounded: Vec<Range<usize>>,
    is_tree_edge: Vec<bool>,
    /// Across or down, up to a swap within a tree.
    side: Vec<Option<bool>>,
}

/// A cell's digit as `constant` plus a signed sum of the edges outside the forest, which are free.
/// `hash` is that sum with a random number for each edge, so equal hashes mean equal signed sums,
/// except with probability 2^-127 for each pair.
#[derive(Clone, Copy, Default)]
struct Value {
    constant: i64,
    hash: i128,
}

impl<'a> Graph<'a> {
    /// `None` if the model has houses, or a cell in more than two sums.
    pub fn new(model: &'a Model) -> Option<Self> {
        if model.has_houses() {
            return None;
        }
        let ground = model.constraints().len() as u32;
        let mut ends = vec![[ground; 2]; model.cells().len()];
        for constraint in model.constraints() {
            for cell in constraint.cells.iter().filter(|_| constraint.sum().is_some()) {
                *ends[cell.index()].iter_mut().find(|end| **end == ground)? = constraint.id.0;
            }
        }
        Some(Self { model, ends, ground: ground as usize })
    }

    /// The runs that `start` reaches without passing a cell of `sum`.
    pub fn list_area_runs(&self, sum: &ImpliedSum, start: ConstraintId) -> Vec<ConstraintId> {
        let mut reached = HashSet::from([start.index(), self.ground]);
        let (mut runs, mut next) = (vec![start], 0);
        while let Some(&run) = runs.get(next) {
            next += 1;
            for cell in self.model.constraint(run).cells {
                let other = self.get_other_end(*cell, run.index());
                let is_cut = sum.plus.contains(cell) || sum.minus.contains(cell);
                if !is_cut && reached.insert(other) {
                    runs.push(ConstraintId(other as u32));
                }
            }
        }
        runs
    }

    fn get_other_end(&self, cell: CellId, node: usize) -> usize {
        let [first, second] = self.ends[cell.index()];
        (first ^ second) as usize ^ node
    }

    /// Builds breadth-first trees, preferring roots that touch the ground. `None` if the graph is
    /// not bipartite.
    fn build_forest(&self) -> Option<Forest> {
        let mut forest = Forest {
            order: Vec::with_capacity(self.ground),
            grounded: Vec::new(),
            is_tree_edge: vec![false; self.ends.len()],
            side: vec![None; self.ground],
        };
        let grounded = self.model.cell_ids().filter_map(|cell| {
            let [first, second] = self.ends[cell.index()].map(|end| end as usize);
            (first != self.ground && second == self.ground).then_some((first, Some(cell)))
        });
        let runs = self.model.constraints().filter(|run| run.sum().is_some());
        for (root, edge) in grounded.chain(runs.map(|run| (run.id.index(), None))) {
            if forest.side[root].is_none() {
                let start = forest.order.len();
                self.grow_tree(&mut forest, root, edge)?;
                forest.grounded.extend(edge.map(|_| start..forest.order.len()));
            }
        }
        Some(forest)
    }

    fn grow_tree(&self, forest: &mut Forest, root: usize, edge: Option<CellId>) -> Option<()> {
        let mut next = forest.order.len();
        forest.order.push((root, edge));
        forest.side[root] = Some(false);
        while let Some(&(node, edge)) = forest.order.get(next) {
            next += 1;
            edge.into_iter().for_each(|cell| forest.is_tree_edge[cell.index()] = true);
            let opposite = forest.side[node].map(|side| !side);
            for &cell in self.model.constraint(ConstraintId(node as u32)).cells {
                let other = self.get_other_end(cell, node);
                match forest.side.get(other) {
                    Some(None) => {
                        forest.side[other] = opposite;
                        forest.order.push((other, Some(cell)));
                    }
                    Some(&side) if side != opposite => return None,
                    _ => {}
                }
            }
        }
        Some(())
    }

    /// The boundaries of more than [`MAX_CUT_SIZE`] cells, of areas with several runs.
    fn find_boundaries(
        &self,
        forest: &Forest,
        max_cells: usize,
    ) -> impl Iterator<Item = ImpliedSum> {
        forest.grounded.iter().filter(|tree| tree.len() > 1).filter_map(move |tree| {
            let nodes = &forest.order[tree.clone()];
            let (mut plus, mut minus, mut total) = (Vec::new(), Vec::new(), 0);
            for &(node, _) in nodes {
                let run = self.model.constraint(ConstraintId(node as u32));
                let (cells, sign) =
                    if forest.side[node]? { (&mut minus, -1) } else { (&mut plus, 1) };
                let is_on_boundary = |&cell: &CellId| self.get_other_end(cell, node) == self.ground;
                cells.extend(run.cells.iter().copied().filter(is_on_boundary));
                total += sign * i64::from(run.sum()?);
            }
            let boundary = build_area_sum(&plus, &minus, total, ConstraintId(nodes[0].0 as u32));
            (MAX_CUT_SIZE + 1..=max_cells).contains(&boundary.cell_count()).then_some(boundary)
        })
    }

    fn find_cuts(&self, forest: &Forest) -> Option<Vec<ImpliedSum>> {
        let mut sums = Vec::new();
        let mut values: Vec<Value> = (self.model.cell_ids())
            .map(|cell| match forest.is_tree_edge[cell.index()] {
                true => Value::default(),
                false => Value { constant: 0, hash: hash_cell(cell) },
            })
            .collect();
        // For each tree edge, its index in `order` and the run below it.
        let mut below = vec![None; values.len()];
        for (index, &(node, edge)) in forest.order.iter().enumerate().rev() {
            let run = self.model.constraint(ConstraintId(node as u32));
            let mut rest = Value { constant: run.sum()?.into(), hash: 0 };
            for cell in run.cells {
                rest.constant -= values[cell.index()].constant;
                rest.hash = rest.hash.wrapping_sub(values[cell.index()].hash);
            }
            match edge {
                Some(cell) => {
                    (values[cell.index()], below[cell.index()]) = (rest, Some((index, run.id)))
                }
                None if rest.constant != 0 => {
                    sums.push(build_area_sum(&[], &[], rest.constant, run.id))
                }
                None => {}
            }
        }
        let mut cells: Vec<CellId> = self.model.cell_ids().collect();
        let magnitude = |cell: &CellId| values[cell.index()].hash.unsigned_abs();
        cells.sort_unstable_by_key(|cell| {
            (magnitude(cell), below[cell.index()].is_none(), below[cell.index()])
        });
        for class in cells.chunk_by(|a, b| magnitude(a) == magnitude(b)) {
            for (index, &cell) in class.iter().enumerate() {
                let (value, Some((_, run))) = (values[cell.index()], below[cell.index()]) else {
                    continue;
                };
                if value.hash == 0 {
                    sums.push(build_area_sum(&[cell], &[], value.constant, run));
                } else if let Some(&partner) = class.get(index + 1) {
                    let other = values[partner.index()];
                    sums.push(match value.hash == other.hash {
                        true => build_area_sum(
                            &[cell],
                            &[partner],
                            value.constant - other.constant,
                            run,
                        ),
                        false => build_area_sum(
                            &[cell, partner],
                            &[],
                            value.constant + other.constant,
                            run,
                        ),
                    });
                }
            }
        }
        // An area of one run only repeats that run's sum.
        sums.retain(|sum| match sum.derivation {
            Derivation::Area { run } => self.model.constraint(run).cells != &sum.plus[..],
            Derivation::Houses { .. } => true,
        });
        Some(sums)
    }
}

fn build_area_sum(plus: &[CellId], minus: &[CellId], total: i64, run: ConstraintId) -> ImpliedSum {
    let (mut plus, minus): (SmallVec<_, _>, SmallVec<_, _>) = (plus.into(), minus.into());
    plus.sort_unstable();
    let is_distinct = plus.len() == 1 && minus.is_empty();
    ImpliedSum { plus, minus, total, is_distinct, derivation: Derivation::Area { run } }
}

/// A deterministic pseudorandom number for `cell`.
fn hash_cell(cell: CellId) -> i128 {
    use rand::{RngExt, SeedableRng};
    rand::rngs::SmallRng::seed_from_u64(cell.0.into()).random()
}
