//! Finds the redundant sums and givens of a unique puzzle, by group testing.
//!
//! Invariant: each listed rule is redundant when all the others are kept.

use std::collections::BTreeSet;

use serde::Serialize;

use super::imbalance::find_imbalances;
use super::{Progress, Task, partition_rules};
use crate::model::Model;
use crate::puzzle::{Cell, Direction, Puzzle, RuleId};
use crate::query::{Error, Verdict};

/// The sums and givens of which any one can be removed while the solution stays unique.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Spare {
    /// The indices of the cages or runs, in ascending order. Their digits must still differ.
    pub clues: Vec<usize>,
    /// The given cells, in reading order.
    pub givens: Vec<Cell>,
    /// Whether there is no other.
    pub complete: bool,
}

pub(super) fn find_spare_rules(task: Task) -> Result<Spare, Error> {
    let rules = task.puzzle.list_relaxable_rules();
    let mut spare = find_dependent_sums(task.puzzle);
    let undecided: Vec<_> = rules.iter().filter(|rule| !spare.contains(rule)).copied().collect();
    // Each rule of a redundant batch is redundant. Distant rules seldom depend on each other.
    let stride = undecided.len().isqrt().max(32);
    let build_batch = |start| undecided.iter().skip(start).step_by(stride).copied().collect();
    let mut batches: Vec<Vec<_>> = (0..stride.min(undecided.len())).map(build_batch).collect();
    while let Some(mut batch) = batches.pop_if(|_| !task.context.is_exhausted()) {
        let remaining_count = batch.len() + batches.iter().map(Vec::len).sum::<usize>();
        (task.on_progress)(Progress::Spare(remaining_count));
        let kept = rules.iter().filter(|rule| batch.binary_search(rule).is_err());
        match task.solve_variant(&task.puzzle.relax_all_except(kept.copied()))?.verdict {
            Verdict::Unique => spare.extend(batch),
            Verdict::Multiple if batch.len() == 1 => {}
            Verdict::Multiple => batches.extend([batch.split_off(batch.len() / 2), batch]),
            Verdict::None | Verdict::Solved | Verdict::Unknown => {
                batches.push(batch);
                break;
            }
        }
    }
    let (clues, givens) = partition_rules(&Vec::from_iter(spare));
    Ok(Spare { clues, givens, complete: batches.is_empty() })
}

/// Some sums that are linearly dependent on the others, as in a Killer whose cages tile the grid:
/// those that are in an imbalance after the sums are perturbed.
fn find_dependent_sums(puzzle: &Puzzle) -> BTreeSet<RuleId> {
    let mut perturbed = puzzle.clone();
    for (index, clue) in puzzle.clues().iter().enumerate() {
        // Only one direction of a Kakuro is perturbed, so that the changes cannot cancel.
        if puzzle.direction(index) != Some(Direction::Down) {
            perturbed.replace_sum(index, clue.sum.map(|sum| sum + 1));
        }
    }
    let imbalances = find_imbalances(&Model::new(&perturbed));
    imbalances.into_iter().flat_map(|imbalance| imbalance.rules).collect()
}
