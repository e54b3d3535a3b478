//! Finds contradictions that a person can confirm by inspection or by addition, without search.
//!
//! Invariant: a cause is returned only if it proves that there is no solution.

use std::collections::HashMap;

use itertools::Itertools;

use super::imbalance::find_imbalances;
use super::partition_rules;
use crate::model::implied::{self, Derivation};
use crate::model::{CellId, Constraint, ConstraintId, Digits, Model};
use crate::model::{get_sum_bounds, list_combinations};
use crate::puzzle::{Direction, Puzzle};
use crate::text::{format_count, join_list};

/// A cage with more combinations than this is assumed to allow every digit.
const MAX_COMBINATIONS: usize = 600;
/// The maximum number of innies or outies in a simple cause.
const MAX_INNIES: usize = 3;

/// Why `puzzle` has no solution, if the reason is simple: a phrase such as "the cages of row 1
/// add up to 44, not 45". `None` does not imply that it has a solution.
pub fn simple_cause(puzzle: &Puzzle) -> Option<String> {
    let model = &Model::new(puzzle);
    let finder = CauseFinder { max_digit: model.max_digit(), puzzle, model };
    (model.constraints().find_map(|constraint| finder.find_bounds_violation(constraint)))
        .or_else(|| {
            model.constraints().find_map(|constraint| finder.find_infeasible_givens(constraint))
        })
        .or_else(|| finder.find_digit_conflict())
        .or_else(|| finder.find_imbalance())
        .or_else(|| finder.find_infeasible_innies())
}

struct CauseFinder<'a> {
    max_digit: u8,
    puzzle: &'a Puzzle,
    model: &'a Model,
}

/// A cage or run, with the union (`allowed`) and the intersection (`required`) of its combinations.
struct DistinctSum<'a> {
    constraint: Constraint<'a>,
    allowed: Digits,
    required: Digits,
}

impl CauseFinder<'_> {
    fn find_bounds_violation(&self, constraint: Constraint) -> Option<String> {
        let (cell_count, max_digit) = (constraint.cells.len(), self.max_digit);
        if constraint.is_distinct() && cell_count > max_digit.into() {
            let name = self.describe_rule(constraint);
            return Some(format!(
                "{name} has {cell_count} cells, but there are only {max_digit} digits"
            ));
        }
        let bounds = get_sum_bounds(cell_count, constraint.is_distinct(), max_digit);
        let sum = constraint.sum().filter(|sum| !bounds.contains(sum))?;
        let (name, cells) = (self.describe_rule(constraint), format_cell_count(cell_count));
        let bound = sum.clamp(*bounds.start(), *bounds.end());
        let side = if sum < bound { "least" } else { "most" };
        Some(format!("{name} is impossible: {cells} cannot make {sum}; the {side} is {bound}"))
    }

    /// Givens that repeat a digit in `constraint`, or make its sum infeasible.
    fn find_infeasible_givens(&self, constraint: Constraint) -> Option<String> {
        let get_given =
            |&cell: &CellId| Some((cell, self.model.candidates()[cell.index()].single()?));
        let givens = constraint.cells.iter().filter_map(get_given).collect_vec();
        if givens.is_empty() {
            return None;
        }
        if constraint.is_distinct()
            && let Some([a, b]) = givens.iter().array_combinations().find(|[a, b]| a.1 == b.1)
        {
            let (cells, name) = (self.describe_cells(&[a.0, b.0]), self.describe_rule(constraint));
            return Some(format!("{cells} are both given as {}, and both are in {name}", a.1));
        }
        let (max_digit, empty_count) = (self.max_digit, constraint.cells.len() - givens.len());
        let digits = givens.iter().map(|&(_, digit)| digit);
        let unused = Digits::up_to(max_digit) - digits.clone().collect();
        let is_feasible = |remainder: u32| match constraint.is_distinct() {
            true => list_combinations(unused, empty_count, remainder, 0).is_none(),
            false => get_sum_bounds(empty_count, false, max_digit).contains(&remainder),
        };
        if constraint.sum()?.checked_sub(digits.map(u32::from).sum()).is_some_and(is_feasible) {
            return None;
        }
        let describe_given = |(cell, digit)| format!("{digit} at {}", self.describe_cells(&[cell]));
        let givens = join_list(givens.into_iter().map(describe_given), "and");
        Some(format!("{} cannot be made with the given {givens}", self.describe_rule(constraint)))
    }

    /// Two sums that leave a cell no digit, or that require the same digit in one house.
    fn find_digit_conflict(&self) -> Option<String> {
        let all = Digits::up_to(self.max_digit);
        let (mut cache, mut sums) = (HashMap::new(), Vec::new());
        for constraint in self.model.constraints().filter(|constraint| constraint.is_distinct()) {
            let Some(sum) = constraint.sum() else { continue };
            let digits = cache.entry((constraint.cells.len(), sum)).or_insert_with(|| {
                let sets = list_combinations(all, constraint.cells.len(), sum, MAX_COMBINATIONS)?;
                let allowed = sets.iter().fold(Digits::EMPTY, |union, &set| union | set);
                let required = sets.iter().fold(all, |intersection, &set| intersection & set);
                Some((allowed, required))
            });
            sums.extend(digits.map(|(allowed, required)| DistinctSum {
                constraint,
                allowed,
                required,
            }));
        }
        self.find_empty_domain(&sums).or_else(|| self.find_digit_required_twice(&sums))
    }

    fn find_empty_domain(&self, sums: &[DistinctSum]) -> Option<String> {
        let mut first_sum_by_cell = vec![None; self.model.cells().len()];
        for second in sums {
            for &cell in second.constraint.cells {
                let first = *first_sum_by_cell[cell.index()].get_or_insert(second);
                if (first.allowed & second.allowed).is_empty() {
                    let [first, second] = [first, second].map(|sum| {
                        let digits = join_list(sum.allowed.iter(), "or");
                        format!("{digits} for {}", self.describe_rule(sum.constraint))
                    });
                    let cell = self.describe_cells(&[cell]);
                    return Some(format!("{cell} must be {first}, but {second}"));
                }
            }
        }
        None
    }

    fn find_digit_required_twice(&self, sums: &[DistinctSum]) -> Option<String> {
        self.model.constraints().filter(|constraint| constraint.is_house()).find_map(|house| {
            let is_inside = |cells: &[CellId]| cells.iter().all(|cell| house.cells.contains(cell));
            let inside = sums.iter().filter(|sum| is_inside(sum.constraint.cells));
            inside.array_combinations().find_map(|[first, second]| {
                let digit = (first.required & second.required).iter().next()?;
                let (a, b) = (first.constraint, second.constraint);
                a.cells.iter().all(|cell| !b.cells.contains(cell)).then(|| {
                    let [a, b, house] = [a, b, house].map(|each| self.describe_rule(each));
                    format!("{a} and {b} both need the {digit} of {house}")
                })
            })
        })
    }

    fn find_imbalance(&self) -> Option<String> {
        let imbalance =
            find_imbalances(self.model).into_iter().min_by_key(|each| each.rules.len())?;
        let (clues, (indices, _)) = (self.puzzle.clues(), partition_rules(&imbalance.rules));
        let add_sums = |direction: Option<Direction>| -> u64 {
            let indices =
                indices.iter().filter(|&&index| self.puzzle.direction(index) == direction);
            indices.filter_map(|&index| clues[index].sum).map(u64::from).sum()
        };
        if let Derivation::Houses { houses, .. } = &imbalance.sum.derivation {
            let expected = houses.len() as u32 * Digits::up_to(self.max_digit).sum();
            let (houses, actual) = (self.describe_houses(houses), add_sums(None));
            return Some(format!("the cages of {houses} add up to {actual}, not {expected}"));
        }
        let (across, down) = (add_sums(Some(Direction::Across)), add_sums(Some(Direction::Down)));
        let start = indices.iter().map(|&index| clues[index].get_first_cell()).min()?;
        let is_whole_grid = indices.len() == clues.len();
        let area = if is_whole_grid { String::new() } else { format!(" of the area at {start}") };
        Some(format!("the across sums{area} add up to {across}, but the down sums to {down}"))
    }

    /// Innies or outies whose total by the Rule of 45 is out of bounds.
    fn find_infeasible_innies(&self) -> Option<String> {
        implied::find_sums(self.model, MAX_INNIES).into_iter().find_map(|sum| {
            let Derivation::Houses { houses, .. } = &sum.derivation else { return None };
            let bounds = get_sum_bounds(sum.plus.len(), sum.is_distinct, self.max_digit);
            let is_feasible = u32::try_from(sum.total).is_ok_and(|total| bounds.contains(&total));
            (sum.minus.is_empty() && !is_feasible).then_some(())?;
            let (houses, cells) = (self.describe_houses(houses), self.describe_cells(&sum.plus));
            let (total, count) = (sum.total, format_cell_count(sum.plus.len()));
            Some(format!(
                "the cages of {houses} leave {total} for {cells}, which {count} cannot make"
            ))
        })
    }

    fn describe_rule(&self, constraint: Constraint) -> String {
        self.puzzle.describe_rule(constraint.rule)
    }

    fn describe_cells(&self, cells: &[CellId]) -> String {
        join_list(cells.iter().map(|cell| self.model.cells()[cell.index()]), "and")
    }

    fn describe_houses(&self, houses: &[ConstraintId]) -> String {
        let names = houses.iter().map(|&id| self.describe_rule(self.model.constraint(id)));
        let is_range = houses.array_windows().all(|[a, b]| a.0 + 1 == b.0);
        match &names.collect_vec()[..] {
            names if names.len() == usize::from(self.max_digit) => "the whole grid".into(),
            [first, _, .., last] if is_range => format!("{first} to {last}"),
            names => join_list(names, "and"),
        }
    }
}

/// "one cell", "two cells", "12 cells".
fn format_cell_count(count: usize) -> String {
    const NUMBERS: [&str; 8] = ["two", "three", "four", "five", "six", "seven", "eight", "nine"];
    match count {
        2..=9 => format!("{} cells", NUMBERS[count - 2]),
        _ => format_count(count, "cell"),
    }
}
