//! Finds the next digit for a partly filled grid.
//!
//! Invariant: a hint uses only correct entries, and only its steps reveal a digit.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::explainer::Explainer;
use super::text::FormattedStep;
use super::{Step, solve_unique};
use crate::model::{Digits, Model};
use crate::text::join_list;
use crate::{Cell, Error, Grid, Options, Puzzle, Verdict};

/// The maximum number of locations in [`Hint::location`].
const MAX_LOCATIONS: usize = 4;

/// The result of [`hint`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HintResult {
    /// The other fields are empty unless the puzzle is unique.
    pub verdict: Verdict,
    /// The cells whose entries differ from the solution.
    pub wrong_cells: Vec<Cell>,
    /// `None` if every cell is filled in correctly.
    pub hint: Option<Hint>,
}

/// How to find the next digit, in three levels of detail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// Where to look, such as "row 3, then the 7 cage at r3c1".
    pub location: String,
    /// The techniques, in order of first use.
    pub techniques: Vec<&'static str>,
    /// The steps. The last one places the digit.
    pub steps: Vec<Step>,
}

/// Checks a player's entries and finds the next digit. `progress` has 0 for an empty cell, and a
/// wrong entry counts as empty. Fails with [`Error::Shape`] unless it has the board's shape.
pub fn hint(puzzle: &Puzzle, progress: &Grid, options: &Options) -> Result<HintResult, Error> {
    puzzle.verify_shape(progress)?;
    let budget = options.start_budget();
    let (verdict, solution) = solve_unique(puzzle, options)?;
    let mut result = HintResult { verdict, wrong_cells: Vec::new(), hint: None };
    let Some(solution) = solution else { return Ok(result) };

    let mut model = Model::new(puzzle);
    for (id, cell) in model.cell_ids().zip(puzzle.cells()) {
        match progress[cell] {
            0 => {}
            digit if digit == solution[cell] => model.restrict(id, Digits::singleton(digit)),
            _ => result.wrong_cells.push(cell),
        }
    }
    let mut explainer = Explainer::new(puzzle, &model, &solution, budget);
    let mut steps: Vec<FormattedStep> = Vec::new();
    while explainer.get_rating().is_none()
        && steps.last().is_none_or(|last| last.step.place.is_empty())
    {
        steps.push(explainer.take_step()?.ok_or(Error::Timeout)?);
    }
    result.hint = build_hint(steps);
    Ok(result)
}

/// The hint made of the last of `steps`, and those that it transitively depends on.
fn build_hint(steps: Vec<FormattedStep>) -> Option<Hint> {
    let (mut reversed, mut inputs, mut needs_all) = (Vec::new(), BTreeSet::new(), false);
    for formatted in steps.into_iter().rev() {
        let changes_input = formatted.step.remove.keys().any(|cell| inputs.contains(cell));
        if reversed.is_empty() || needs_all || changes_input {
            inputs.extend(formatted.step.cells.iter().copied());
            needs_all |= !formatted.is_local;
            reversed.push(formatted);
        }
    }
    let locations = reversed.iter().map(|step| &step.location).unique().take(MAX_LOCATIONS);
    let location = match locations.collect_vec().split_first()? {
        (last, []) => last.to_string(),
        (last, earlier) => format!("{}, then {last}", join_list(earlier.iter().rev(), "and")),
    };
    let steps = reversed.into_iter().rev().map(|formatted| formatted.step).collect_vec();
    let techniques = steps.iter().map(|step| step.technique).unique().collect();
    Some(Hint { location, techniques, steps })
}
