//! Splits a model into components that share no unfixed cell, so that each is solved separately and
//! their counts multiply.
//!
//! Invariant: the fixed digits and one solution of each component make a solution of the model, and
//! every solution of the model arises in exactly one such way.

use super::{CellId, ConstraintId, Digits, Model, Primitive};

/// A connected set of unfixed cells of a parent model, with the constraints on them.
#[derive(Clone, Debug)]
pub(crate) struct Component {
    /// The component as a model, with the fixed digits substituted.
    pub model: Model,
    /// The id in the parent of each of its cells.
    pub cells: Vec<CellId>,
}

/// The components of a model, each built on demand.
pub(crate) struct Components<'a> {
    parent: &'a Model,
    fixed: &'a [u8],
    /// The unfixed cells, and the constraints that have any, sorted by their union-find root.
    cells: Vec<(u32, CellId)>,
    constraints: Vec<(u32, ConstraintId)>,
    /// Each unfixed cell's id within its component.
    local_ids: Vec<CellId>,
}

impl Model {
    /// Whether splitting can pay. Houses connect every cell, and the Rule of 45 needs them whole.
    pub(crate) fn is_decomposable(&self) -> bool {
        !self.has_houses()
    }

    /// The components that remain around `fixed`, which has a digit or 0 for each cell.
    ///
    /// The fixed digits must hold in every solution, and violate no constraint among themselves.
    pub(crate) fn find_components<'a>(&'a self, fixed: &'a [u8]) -> Components<'a> {
        let is_unfixed = |cell: &CellId| fixed[cell.index()] == 0;
        let mut parents: Vec<u32> = (0..self.cells.len() as u32).collect();
        let mut constraints = Vec::new();
        for constraint in self.constraints() {
            let mut unfixed = constraint.cells.iter().copied().filter(is_unfixed);
            let Some(first) = unfixed.next() else { continue };
            constraints.push((first.0, constraint.id));
            for cell in unfixed {
                let (a, b) = (find_root(&mut parents, first.0), find_root(&mut parents, cell.0));
                parents[a.max(b) as usize] = a.min(b);
            }
        }
        constraints.iter_mut().for_each(|(cell, _)| *cell = find_root(&mut parents, *cell));
        let unfixed = self.cell_ids().filter(is_unfixed);
        let mut cells: Vec<_> = unfixed.map(|id| (find_root(&mut parents, id.0), id)).collect();
        constraints.sort_unstable();
        cells.sort_unstable();
        let mut local_ids = vec![CellId(0); self.cells.len()];
        for members in cells.chunk_by(|a, b| a.0 == b.0) {
            (0..).zip(members).for_each(|(id, (_, cell))| local_ids[cell.index()] = CellId(id));
        }
        Components { parent: self, fixed, cells, constraints, local_ids }
    }
}

fn find_root(parents: &mut [u32], mut cell: u32) -> u32 {
    while parents[cell as usize] != cell {
        parents[cell as usize] = parents[parents[cell as usize] as usize];
        cell = parents[cell as usize];
    }
    cell
}

impl Components<'_> {
    /// The components, in the order of their first cells.
    pub fn iter(&self) -> impl Iterator<Item = Component> {
        self.cells.chunk_by(|a, b| a.0 == b.0).map(|members| self.build_component(members))
    }

    fn build_component(&self, members: &[(u32, CellId)]) -> Component {
        let (parent, root) = (self.parent, members[0].0);
        let cells: Vec<CellId> = members.iter().map(|&(_, cell)| cell).collect();
        let mut model = Model {
            cells: cells.iter().map(|cell| parent.cells[cell.index()]).collect(),
            candidates: cells.iter().map(|cell| parent.candidates[cell.index()]).collect(),
            constraints: Vec::new(),
            scopes: Vec::new(),
            ..*parent
        };
        let start = self.constraints.partition_point(|entry| entry.0 < root);
        for &(_, id) in self.constraints[start..].iter().take_while(|entry| entry.0 == root) {
            let constraint = parent.constraint(id);
            let unfixed = self.map_unfixed(constraint.cells);
            if constraint.is_distinct() {
                let digits = constraint.cells.iter().map(|cell| self.fixed[cell.index()]);
                let used: Digits = digits.filter(|&digit| digit != 0).collect();
                let unused = Digits::up_to(parent.max_digit) - used;
                unfixed.clone().for_each(|cell| model.restrict(cell, unused));
            }
            let primitive = self.substitute(constraint.primitive, constraint.cells);
            model.push(constraint.rule, primitive, unfixed);
        }
        Component { model, cells }
    }

    fn map_unfixed(&self, cells: &[CellId]) -> impl Iterator<Item = CellId> + Clone {
        let unfixed = cells.iter().filter(|cell| self.fixed[cell.index()] == 0);
        unfixed.map(|cell| self.local_ids[cell.index()])
    }

    /// What `primitive` requires of the unfixed ones of `cells`.
    fn substitute(&self, primitive: Primitive, cells: &[CellId]) -> Primitive {
        let add_fixed = |cells: &[CellId]| -> u32 {
            cells.iter().map(|cell| u32::from(self.fixed[cell.index()])).sum()
        };
        match primitive {
            Primitive::AllDifferent => primitive,
            Primitive::DistinctSum { sum } => {
                Primitive::DistinctSum { sum: sum.saturating_sub(add_fixed(cells)) }
            }
            Primitive::Linear { subtracted_count, total } => {
                let (plus, minus) = cells.split_at(cells.len() - subtracted_count as usize);
                Primitive::Linear {
                    subtracted_count: self.map_unfixed(minus).count() as u32,
                    total: total - i64::from(add_fixed(plus)) + i64::from(add_fixed(minus)),
                }
            }
        }
    }
}
