//! Implied constraints: the Rule of 45, and the balance of a Kakuro area.
//!
//! Invariant: every solution of the model satisfies every constraint derived here, so adding any
//! of them loses no solution.

mod areas;
mod cell_set;
mod houses;

use smallvec::SmallVec;

use super::{CellId, ConstraintId, Model, Primitive};

pub(crate) use areas::MAX_CUT_SIZE;
pub use houses::{Balance, find_balances};

define_choices! {
    /// Which constraints a solver is given.
    #[derive(Default)]
    pub enum RuleSet {
        /// Only the puzzle's own rules
        Plain,
        /// Also the sums that they imply, such as the Rule of 45
        #[default]
        Implied,
    }
}

/// The digits of `plus` minus those of `minus` equal `total`.
///
/// With no cells, it states that the clues contradict each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImpliedSum {
    /// The cells that are added. Empty only if `minus` is too.
    pub plus: SmallVec<CellId, 8>,
    pub minus: SmallVec<CellId, 8>,
    /// The required total, which may be infeasible.
    pub total: i64,
    /// Whether `minus` is empty and the cells all see each other, so that this is one more cage.
    pub is_distinct: bool,
    pub derivation: Derivation,
}

/// The constraints that an [`ImpliedSum`] follows from. It holds only while their sums do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Derivation {
    /// Disjoint houses, minus disjoint cages.
    Houses { houses: SmallVec<ConstraintId, 8>, cages: SmallVec<ConstraintId, 8> },
    /// The across and down sums of the runs that `run` reaches without passing the sum's cells.
    Area { run: ConstraintId },
}

impl ImpliedSum {
    pub fn cell_count(&self) -> usize {
        self.plus.len() + self.minus.len()
    }

    /// The sum as a primitive constraint, with its scope.
    #[inline]
    pub fn to_constraint(&self) -> (Primitive, SmallVec<CellId, 16>) {
        let primitive = match u32::try_from(self.total) {
            Ok(sum) if self.is_distinct => Primitive::DistinctSum { sum },
            _ => Primitive::Linear { subtracted_count: self.minus.len() as u32, total: self.total },
        };
        let mut cells = SmallVec::from(&self.plus[..]);
        cells.extend(&self.minus[..]);
        (primitive, cells)
    }
}

/// Finds the cages or runs that implied sums depend on. Construction is linear in the model.
pub struct Provenance<'m>(Option<areas::Graph<'m>>);

impl<'m> Provenance<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self(areas::Graph::new(model))
    }

    /// The cages or runs whose sums `sum` depends on.
    pub fn list_constraints(&self, sum: &ImpliedSum) -> Vec<ConstraintId> {
        match &sum.derivation {
            Derivation::Houses { cages, .. } => cages.to_vec(),
            Derivation::Area { run } => {
                self.0.iter().flat_map(|graph| graph.list_area_runs(sum, *run)).collect()
            }
        }
    }
}

/// The implied sums of at most `max_cells` cells, shortest first and without duplicates. The cuts
/// of a Kakuro, which have up to [`MAX_CUT_SIZE`] cells, are included whatever the limit.
pub fn find_sums(model: &Model, max_cells: usize) -> Vec<ImpliedSum> {
    let mut sums = houses::find_sums(model, max_cells);
    sums.extend(areas::find_sums(model, max_cells));
    sums.sort_by_cached_key(ImpliedSum::cell_count);
    sums
}
