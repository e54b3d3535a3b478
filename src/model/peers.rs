//! The constraint graph: the constraints on each cell, and the peers whose digits must differ.

use smallvec::SmallVec;

use super::{CellId, Constraint, ConstraintId, Model};

/// The cells outside a scope that are peers of the same two or more cells in it. A digit that the
/// scope must hold in one of those cells is in none of these.
#[derive(Clone, Debug)]
pub struct CommonPeers {
    /// A bit for each index into the scope whose cell they see.
    pub seen: u32,
    pub cells: SmallVec<CellId, 8>,
}

/// The adjacency matrix of the cells that share an all-different constraint.
pub struct Peers {
    cell_count: usize,
    matrix: Vec<bool>,
}

impl Peers {
    /// For each cell, whether `cell` must differ from it. A cell is not its own peer.
    pub fn get_row(&self, cell: CellId) -> &[bool] {
        &self.matrix[cell.index() * self.cell_count..][..self.cell_count]
    }

    /// Groups the peers of `scope`, which has at most 32 cells, by the cells that they see.
    pub fn find_common_peers(
        &self,
        scope: impl Iterator<Item = CellId> + Clone,
    ) -> Vec<CommonPeers> {
        let mut masks = vec![0u32; self.cell_count];
        for (index, cell) in scope.clone().enumerate() {
            for (mask, &is_peer) in masks.iter_mut().zip(self.get_row(cell)) {
                *mask |= u32::from(is_peer) << index;
            }
        }
        scope.for_each(|cell| masks[cell.index()] = 0);
        let mut groups: Vec<CommonPeers> = Vec::new();
        let has_two_bits = |mask: u32| mask & mask.wrapping_sub(1) != 0;
        for (cell, seen) in (0..).map(CellId).zip(masks).filter(|entry| has_two_bits(entry.1)) {
            match groups.iter_mut().find(|group| group.seen == seen) {
                Some(group) => group.cells.push(cell),
                None => groups.push(CommonPeers { seen, cells: SmallVec::from([cell]) }),
            }
        }
        groups
    }
}

impl Model {
    /// For each cell, the constraints that contain it.
    pub(crate) fn list_occurrences(&self) -> Vec<SmallVec<ConstraintId, 4>> {
        let mut occurrences = vec![SmallVec::new(); self.cells.len()];
        for Constraint { id, cells, .. } in self.constraints() {
            cells.iter().for_each(|cell| occurrences[cell.index()].push(id));
        }
        occurrences
    }

    /// The matrix is quadratic in the cell count, so it suits only boards with houses.
    pub(crate) fn build_peers(&self) -> Peers {
        let cell_count = self.cells.len();
        let mut matrix = vec![false; cell_count * cell_count];
        for constraint in self.constraints().filter(|constraint| constraint.is_distinct()) {
            for cell in constraint.cells {
                let row = &mut matrix[cell.index() * cell_count..][..cell_count];
                constraint.cells.iter().for_each(|other| row[other.index()] = other != cell);
            }
        }
        Peers { cell_count, matrix }
    }
}
