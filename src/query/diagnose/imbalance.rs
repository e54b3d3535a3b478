//! Finds sums that cover the same cells twice, with different totals.
//!
//! Invariant: each of the `rules` of an [`Imbalance`] has the coefficient 1 or -1 in it. So the
//! others determine its sum, and a repair of that sum alone changes it by exactly `sum.total`.

use crate::model::Model;
use crate::model::implied::{self, ImpliedSum, Provenance};
use crate::puzzle::RuleId;

pub(super) struct Imbalance {
    pub rules: Vec<RuleId>,
    /// An implied sum with no cells and a nonzero total.
    pub sum: ImpliedSum,
}

pub(super) fn find_imbalances(model: &Model) -> Vec<Imbalance> {
    let provenance = Provenance::new(model);
    let sums = implied::find_sums(model, 0).into_iter().filter(|sum| sum.cell_count() == 0);
    let imbalances = sums.map(|sum| {
        let constraints = provenance.list_constraints(&sum).into_iter();
        Imbalance { rules: constraints.map(|id| model.constraint(id).rule).collect(), sum }
    });
    imbalances.collect()
}
