//! Tries every digit in every cell.

use cagesat::{Cell, Grid, Puzzle};

struct Rule {
    cells: Vec<Cell>,
    sum: Option<u32>,
    distinct: bool,
}

/// Every solution, sorted, or `None` if there are more than `limit`.
pub fn find_solutions(puzzle: &Puzzle, limit: usize) -> Option<Vec<Grid>> {
    let distinct = |cells: Vec<Cell>| Rule { cells, sum: None, distinct: true };
    let rules: Vec<Rule> = (puzzle.clues().iter())
        .map(|clue| Rule { cells: clue.cells.to_vec(), sum: clue.sum, distinct: !clue.repeats })
        .chain(puzzle.list_unlisted_runs().iter().map(|run| distinct(run.cells.to_vec())))
        .chain(puzzle.list_houses().into_iter().map(distinct))
        .collect();
    let (rows, cols) = puzzle.board().shape();
    let mut found = Vec::new();
    backtrack(puzzle, &rules, &puzzle.cells(), &mut Grid::empty(rows, cols), &mut found, limit);
    (found.len() <= limit).then_some(found)
}

fn backtrack(
    puzzle: &Puzzle,
    rules: &[Rule],
    empty: &[Cell],
    grid: &mut Grid,
    found: &mut Vec<Grid>,
    limit: usize,
) {
    let Some((&cell, rest)) = empty.split_first() else { return found.push(grid.clone()) };
    let max_digit = puzzle.board().max_digit();
    let relevant: Vec<&Rule> = rules.iter().filter(|rule| rule.cells.contains(&cell)).collect();
    for digit in (1..=max_digit)
        .filter(|digit| puzzle.givens().get(&cell).is_none_or(|given| given == digit))
    {
        grid[cell] = digit;
        if found.len() <= limit
            && relevant.iter().all(|rule| is_feasible(rule, grid, digit, max_digit))
        {
            backtrack(puzzle, rules, rest, grid, found, limit);
        }
    }
    grid[cell] = 0;
}

fn is_feasible(rule: &Rule, grid: &Grid, last_digit: u8, max_digit: u8) -> bool {
    let count_occurrences =
        |digit| rule.cells.iter().filter(|&&cell| grid[cell] == digit).count() as u32;
    let (sum, empty): (u32, _) =
        (rule.cells.iter().map(|&cell| u32::from(grid[cell])).sum(), count_occurrences(0));
    let reachable = sum + empty..=sum + empty * u32::from(max_digit);
    (!rule.distinct || count_occurrences(last_digit) == 1)
        && rule.sum.is_none_or(|sum| reachable.contains(&sum))
}
