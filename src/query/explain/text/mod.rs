//! Turns a deduction into a [`Step`] with English text.
//!
//! Invariant: the text describes the grid as it is before the deduction is applied.

mod chains;
mod phrases;
mod sentences;

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Step;
use super::grid::CandidateGrid;
use super::probing::Refutation;
use super::queue::Unit;
use super::technique::Technique::{self, *};
use super::techniques::{Deduction, residual::Residual};
use crate::model::Digits;
use crate::model::implied::{Derivation, ImpliedSum};
use crate::puzzle::Puzzle;

/// A step, with the details that a hint needs.
pub struct FormattedStep {
    pub step: Step,
    /// Where to look. It reveals no digit.
    pub location: String,
    /// Whether the step depends only on the candidates of [`Step::cells`].
    pub is_local: bool,
}

struct StepFormatter<'a> {
    puzzle: &'a Puzzle,
    grid: &'a CandidateGrid<'a>,
    technique: Technique,
    deduction: &'a Deduction,
    residual: Residual<'a>,
    /// The deduction's unit, if that is an implied sum.
    implied_sum: Option<&'a ImpliedSum>,
}

pub fn format_step(
    puzzle: &Puzzle,
    grid: &CandidateGrid,
    technique: Technique,
    deduction: &Deduction,
    refutation: Option<&Refutation>,
) -> FormattedStep {
    let Deduction { unit, placement, ref constraints, .. } = *deduction;
    let implied_sum = match unit {
        Unit::ImpliedSum(index) => Some(&grid.implied_sums[index as usize]),
        Unit::Constraint(_) | Unit::Board => None,
    };
    let residual = Residual::new(grid, unit);
    let formatter = StepFormatter { puzzle, grid, technique, deduction, residual, implied_sum };
    let cells = match (refutation, placement) {
        (Some(Refutation { cell, chain, .. }), _) => {
            let changed = chain.iter().flatten().filter_map(|inference| inference.cell);
            std::iter::once(*cell).chain(changed).collect()
        }
        _ if unit != Unit::Board => formatter.residual.cells.to_vec(),
        (_, Some((cell, _))) => vec![cell],
        _ => deduction.cells.to_vec(),
    };
    let location = match (unit, implied_sum) {
        (Unit::Constraint(id), _) => formatter.describe_rule(id),
        (_, Some(sum)) => formatter.describe_source(sum),
        _ if constraints.is_empty() => formatter.get_cell(cells[0]).to_string(),
        _ => formatter.describe_houses(&constraints[..constraints.len() / 2]),
    };
    let mut removals: BTreeMap<_, _> = deduction.removals.iter().copied().collect();
    if let Some((cell, digit)) = placement {
        let placed = [cell];
        let peers = grid.find_distinct_constraints(&placed).flat_map(|constraint| constraint.cells);
        let peers = peers.filter(|&&peer| peer != cell && grid.domain(peer).contains(digit));
        removals.extend(peers.map(|&peer| (peer, Digits::singleton(digit))));
    }
    let step = Step {
        technique: formatter.get_technique_name(),
        grade: technique.grade(),
        text: match refutation {
            Some(refutation) => formatter.describe_refutation(refutation),
            None => formatter.describe_deduction(&location),
        },
        cells: cells.iter().sorted().dedup().map(|&cell| formatter.get_cell(cell)).collect(),
        place: placement.iter().map(|&(cell, digit)| (formatter.get_cell(cell), digit)).collect(),
        remove: (removals.into_iter())
            .map(|(cell, digits)| (formatter.get_cell(cell), digits.iter().collect()))
            .collect(),
        brief: formatter.summarize_deduction(&location),
    };
    let is_local = !matches!(technique, CombinationConflict | XWing | Swordfish | Contradiction);
    FormattedStep { step, location, is_local }
}

impl StepFormatter<'_> {
    fn get_technique_name(&self) -> &'static str {
        let count_combinations = || self.residual.list_combinations().map(|sets| sets.len());
        match (self.technique, self.implied_sum.map(|sum| &sum.derivation)) {
            (Combinations, _) if count_combinations() == Some(1) => "only combination",
            (InnieTriple | LargeInnies, Some(Derivation::Area { .. })) => "area sums",
            (technique, _) => technique.get_properties().0,
        }
    }
}
