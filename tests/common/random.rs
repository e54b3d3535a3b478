//! Random puzzles with every supported feature, built around a planted solution so that most are solvable.

use cagesat::puzzle::{Board, Boxes, Clue, Givens, Kakuro, Killer};
use cagesat::{Cell, Grid, Puzzle};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// A Killer with cages of about `cage_size` cells, and occasionally a much larger one.
pub fn killer(seed: u64, size: usize, cage_size: usize) -> Puzzle {
    let rng = &mut rng(seed);
    let mut board = Killer::standard(size);
    let grid = build_solution(rng, &board);
    if rng.random_bool(0.25) {
        board.boxes = build_regions(rng, &board, &grid);
    }
    // The planted solution seldom satisfies the diagonals, which leaves little to search on a larger board.
    board.diagonals = size <= 6 && rng.random_bool(0.1);

    let all: Vec<Cell> = board.cells().collect();
    let (mut free, mut cages) = (all.clone(), Vec::new());
    free.shuffle(rng);
    while let Some(first) = free.pop() {
        let size = if rng.random_bool(0.06) {
            rng.random_range(1..=size)
        } else {
            rng.random_range(cage_size - 1..=cage_size + 1)
        };
        let mut cage = grow_cage(rng, &grid, first, size, &free);
        free.retain(|cell| !cage.cells.contains(cell));
        cage.sum = cage.sum.filter(|_| rng.random_bool(0.96));
        cages.extend(rng.random_bool(0.97).then_some(cage));
    }
    for _ in 0..rng.random_range(0..3) {
        let first = *all.choose(rng).unwrap();
        cages.push(grow_cage(rng, &grid, first, cage_size, &all));
    }
    cages.shuffle(rng);
    build_puzzle(rng, Board::Killer(board), cages, &grid, 2)
}

/// A Kakuro in which about `white_share` of the inner cells are white.
pub fn kakuro(seed: u64, rows: usize, cols: usize, white_share: f64) -> Puzzle {
    let rng = &mut rng(seed);
    let mut grid = Grid::empty(rows, cols);
    for (row, col) in itertools::iproduct!(1..rows, 1..cols) {
        let left =
            (0..col).rev().map(|col| grid[Cell::new(row, col)]).take_while(|&digit| digit != 0);
        let above =
            (0..row).rev().map(|row| grid[Cell::new(row, col)]).take_while(|&digit| digit != 0);
        let used: Vec<u8> = left.chain(above).collect();
        let free: Vec<u8> = (1..=9).filter(|digit| !used.contains(digit)).collect();
        // Extreme digits make more constraining sums, and so fewer solutions.
        let digit = if rng.random_bool(0.3) {
            free.choose(rng)
        } else if (row / 2 + col / 2) % 2 == 0 {
            free.first()
        } else {
            free.last()
        };
        if (row, col) == (1, 1) || rng.random_bool(white_share) {
            grid[Cell::new(row, col)] = digit.copied().unwrap_or(0);
        }
    }
    let across =
        (0..rows).map(|row| (true, (0..cols).map(|col| Cell::new(row, col)).collect::<Vec<_>>()));
    let down = (0..cols).map(|col| (false, (0..rows).map(|row| Cell::new(row, col)).collect()));
    let mut runs = Vec::new();
    for (is_across, line) in across.chain(down) {
        for cells in line.split(|&cell| grid[cell] == 0).filter(|cells| !cells.is_empty()) {
            // Every across run is listed, so that its cells are white.
            if is_across || cells.len() > 1 && rng.random_bool(0.97) {
                let has_sum = rng.random_bool(if cells.len() > 1 { 0.97 } else { 0.5 });
                runs.push(Clue::new(
                    has_sum.then(|| add_digits(&grid, cells)),
                    cells.iter().copied(),
                ));
            }
        }
    }
    runs.shuffle(rng);
    build_puzzle(
        rng,
        Board::Kakuro(Kakuro { rows, cols }),
        runs,
        &grid,
        (rows * cols / 5).saturating_sub(2),
    )
}

/// Adds some givens, and makes one puzzle in four a near miss by changing two sums so that the
/// totals still agree. On a small board it may change just one.
fn build_puzzle(
    rng: &mut impl RngExt,
    board: Board,
    clues: Vec<Clue>,
    grid: &Grid,
    max_given_count: usize,
) -> Puzzle {
    let mut givens = Givens::new();
    for _ in 0..rng.random_range(0..=max_given_count) {
        let cell = *clues.choose(rng).unwrap().cells.choose(rng).unwrap();
        givens.insert(cell, grid[cell]);
    }
    let mut puzzle = Puzzle::new(board, clues, givens).unwrap();
    if rng.random_bool(0.25) {
        let [first, second] = [(); 2].map(|()| rng.random_range(0..puzzle.clues().len()));
        let balance = if puzzle.direction(first) == puzzle.direction(second) { -1 } else { 1 };
        let changes = if puzzle.cells().len() < 20 { rng.random_range(1..=2) } else { 2 };
        for (clue, change) in [(first, 1), (second, balance)].into_iter().take(changes) {
            puzzle
                .set_sum(
                    clue,
                    puzzle.clues()[clue].sum.map(|sum| sum.saturating_add_signed(change)),
                )
                .unwrap();
        }
    }
    puzzle
}

fn add_digits(grid: &Grid, cells: &[Cell]) -> u32 {
    cells.iter().map(|&cell| u32::from(grid[cell])).sum()
}

/// Mostly connected, sometimes disconnected, sometimes with repeats.
fn grow_cage(rng: &mut impl RngExt, grid: &Grid, first: Cell, size: usize, from: &[Cell]) -> Clue {
    let (repeats, max_distance) = (rng.random_bool(0.08), if rng.random_bool(0.1) { 4 } else { 1 });
    let mut cells = vec![first];
    while cells.len() < size {
        let is_near =
            |a: &Cell, b: &Cell| a.row.abs_diff(b.row) + a.col.abs_diff(b.col) <= max_distance;
        let fits = |next: &&Cell| {
            cells.iter().any(|cell| is_near(cell, next))
                && cells
                    .iter()
                    .all(|cell| cell != *next && (repeats || grid[*cell] != grid[**next]))
        };
        let Some(&&next) = from.iter().filter(fits).collect::<Vec<_>>().choose(rng) else { break };
        cells.push(next);
    }
    Clue { repeats, ..Clue::new(Some(add_digits(grid, &cells)), cells) }
}

/// A patterned solution with its digits, bands, stacks and lines shuffled.
fn build_solution(rng: &mut impl RngExt, board: &Killer) -> Grid {
    let Boxes::Regular { rows: height, cols: width } = board.boxes else { unreachable!() };
    let mut lines = |bands: usize, each: usize| {
        let mut bands: Vec<Vec<usize>> =
            (0..bands).map(|band| (band * each..(band + 1) * each).collect()).collect();
        bands.iter_mut().for_each(|band| band.shuffle(rng));
        bands.shuffle(rng);
        bands.concat()
    };
    let (rows, cols, digits) = (lines(width, height), lines(height, width), lines(1, board.size));
    let mut grid = Grid::empty(board.size, board.size);
    for cell in board.cells() {
        let (row, col) = (rows[usize::from(cell.row)], cols[usize::from(cell.col)]);
        grid[cell] = digits[(row % height * width + row / height + col) % board.size] as u8 + 1;
    }
    grid
}

/// The rows or boxes, with some cells of equal digit swapped, and perhaps one left out.
fn build_regions(rng: &mut impl RngExt, board: &Killer, grid: &Grid) -> Boxes {
    let mut houses =
        Puzzle::new(Board::Killer(board.clone()), Vec::new(), Givens::new()).unwrap().list_houses();
    let mut regions = houses.split_off(houses.len() - board.size);
    regions.iter_mut().for_each(|region| region.sort_by_key(|&cell| grid[cell]));
    for _ in 0..board.size / 2 {
        let [from, to, digit] = [(); 3].map(|()| rng.random_range(0..board.size));
        (regions[from][digit], regions[to][digit]) = (regions[to][digit], regions[from][digit]);
    }
    regions.truncate(board.size - usize::from(rng.random_bool(0.2)));
    Boxes::Regions(regions)
}
