//! Finds the changes of one sum that make an unsatisfiable puzzle satisfiable.
//!
//! Invariant: a change is skipped only if it provably leaves a contradiction, and is listed only
//! after its solution has passed the verifier.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde::Serialize;

use super::imbalance::{Imbalance, find_imbalances};
use super::{Progress, Task};
use crate::model::{Model, get_sum_bounds};
use crate::puzzle::{Cell, Clue, Grid, Puzzle, RuleId};
use crate::query::{Error, Verdict};

/// A change of one sum that gives a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Repair {
    /// The index of the cage or run.
    pub clue: usize,
    /// Its new sum.
    pub sum: u32,
    /// `Unique` or `Multiple`; `Solved` if the timeout expired before uniqueness was decided.
    pub verdict: Verdict,
}

/// The repairs of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repairs {
    /// Those that give a unique solution first, then in ascending order of the change.
    pub found: Vec<Repair>,
    /// Whether there is no other repair, and each verdict is decided.
    pub complete: bool,
}

/// `core` has the clue indices of any conflict. A change to another sum leaves that conflict.
pub(super) fn find_repairs(task: Task, core: &[usize]) -> Result<Repairs, Error> {
    let clues = task.puzzle.clues();
    let list_cells = |&index: &usize| clues[index].cells.iter().map(move |&cell| (cell, index));
    let mut search = RepairSearch {
        task,
        variant: task.puzzle.clone(),
        imbalances: find_imbalances(&Model::new(task.puzzle)),
        core_by_cell: core.iter().flat_map(list_cells).into_group_map(),
        verdicts: BTreeMap::new(),
    };
    let mut complete = true;
    for (tested_count, &index) in core.iter().enumerate() {
        (task.on_progress)(Progress::Repairs(core.len() - tested_count));
        complete = complete && search.repair_clue(index)?;
    }
    let found = (search.verdicts.into_iter())
        .map(|((clue, sum), verdict)| Repair { clue, sum, verdict })
        .sorted_by_key(|&Repair { clue, sum, verdict }| {
            (verdict != Verdict::Unique, sum.abs_diff(get_stated_sum(&clues[clue])))
        });
    Ok(Repairs { found: found.collect(), complete })
}

fn get_stated_sum(clue: &Clue) -> u32 {
    clue.sum.expect("a clue in a core has a sum")
}

struct RepairSearch<'a> {
    task: Task<'a>,
    /// A copy of the puzzle, which [`Self::with_sum`] modifies and restores.
    variant: Puzzle,
    imbalances: Vec<Imbalance>,
    core_by_cell: HashMap<Cell, Vec<usize>>,
    /// The repairs found so far, by clue index and sum.
    verdicts: BTreeMap<(usize, u32), Verdict>,
}

impl RepairSearch<'_> {
    fn with_sum<T>(&mut self, index: usize, sum: Option<u32>, query: impl Fn(&Puzzle) -> T) -> T {
        self.variant.replace_sum(index, sum);
        let result = query(&self.variant);
        self.variant.replace_sum(index, self.task.puzzle.clues()[index].sum);
        result
    }

    /// Finds the repairs of the clue at `index`. Returns `false` if the timeout expired.
    fn repair_clue(&mut self, index: usize) -> Result<bool, Error> {
        let (task, clue) = (self.task, &self.task.puzzle.clues()[index]);
        let get_change = |sum: u32| u64::from(sum.abs_diff(get_stated_sum(clue)));
        let is_balanced = |change: u64| {
            self.imbalances.iter().all(|Imbalance { rules, sum }| {
                change == sum.total.unsigned_abs() && rules.contains(&RuleId::Clue(index as u32))
            })
        };
        let max_digit = task.puzzle.board().max_digit();
        let mut sums = get_sum_bounds(clue.cells.len(), !clue.repeats, max_digit).collect_vec();
        sums.retain(|&sum| get_change(sum) != 0 && is_balanced(get_change(sum)));
        sums.sort_by_key(|&sum| get_change(sum));
        if sums.len() > 2 && !task.context.is_exhausted() {
            // Without the sum, one solver call often decides every value.
            let answer = self.with_sum(index, None, |variant| task.solve_variant(variant))?;
            if matches!(answer.verdict, Verdict::None | Verdict::Unique) {
                sums.retain(|&sum| {
                    answer.solutions.iter().any(|grid| grid.add_digits(&clue.cells) == sum)
                });
            }
        }
        for sum in sums {
            if self.verdicts.contains_key(&(index, sum)) {
                continue;
            } else if task.context.is_exhausted() {
                return Ok(false);
            }
            let answer = self.with_sum(index, Some(sum), |variant| task.solve_variant(variant))?;
            if !answer.solutions.is_empty() {
                self.verdicts.insert((index, sum), answer.verdict);
            }
            if answer.timed_out {
                return Ok(false);
            } else if let Ok(grids) = answer.solutions.try_into() {
                self.rotate_models(index, grids);
            }
        }
        Ok(true)
    }

    /// Recursive model rotation. Both `grids` violate only the sum at `index`. A change of one cell
    /// that satisfies it may violate only the crossing sum, which is then a repair without search.
    fn rotate_models(&mut self, index: usize, grids: [Grid; 2]) {
        let (clues, mut stack) = (self.task.puzzle.clues(), vec![(index, grids)]);
        while let Some((index, grids)) = stack.pop_if(|_| !self.task.context.is_exhausted()) {
            let clue = &clues[index];
            let delta =
                i64::from(get_stated_sum(clue)) - i64::from(grids[0].add_digits(&clue.cells));
            for &cell in &clue.cells {
                let crossing = self.core_by_cell[&cell].iter().find(|&&other| other != index);
                let Some(&crossing) = crossing else { continue };
                let mut rotated = grids.clone();
                for grid in &mut rotated {
                    grid[cell] = u8::try_from(i64::from(grid[cell]) + delta).unwrap_or(0);
                }
                let sum = rotated[0].add_digits(&clues[crossing].cells);
                let is_solved =
                    |variant: &Puzzle| rotated.iter().all(|grid| variant.verify(grid).is_ok());
                if !self.verdicts.contains_key(&(crossing, sum))
                    && self.with_sum(crossing, Some(sum), is_solved)
                {
                    self.verdicts.insert((crossing, sum), Verdict::Multiple);
                    stack.push((crossing, rotated));
                }
            }
        }
    }
}
