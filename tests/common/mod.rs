//! Seeded random puzzles, a brute-force solver that shares no code with the solvers, and the binary.

#![allow(dead_code)] // Each test file uses a part.

pub mod brute;
pub mod command;
pub mod random;
pub mod strategy;

use std::ops::ControlFlow;
use std::path::PathBuf;

use cagesat::puzzle::{Board, Clue, Killer};
use cagesat::{Count, Grid, Options, Puzzle};

/// A Killer with one cage, over the first `cell_count` cells in reading order.
pub fn build_one_cage_killer(size: usize, cell_count: usize, sum: u32, repeats: bool) -> Puzzle {
    let killer = Killer::standard(size);
    let cage = Clue { repeats, ..Clue::new(Some(sum), killer.cells().take(cell_count)) };
    Puzzle::new(Board::Killer(killer), vec![cage], Default::default()).unwrap()
}

/// The sorted solutions that a solver lists, up to `limit`.
pub fn list_solutions(
    puzzle: &Puzzle,
    limit: Option<u64>,
    options: &Options,
) -> (Vec<Grid>, Count) {
    let mut grids = Vec::new();
    let count = cagesat::list(puzzle, limit, options, &mut |grid| {
        grids.push(grid);
        ControlFlow::Continue(())
    });
    grids.sort();
    (grids, count.unwrap())
}

/// A file or directory of the reference material, which is kept outside the repository.
pub fn get_shared_path(name: &str) -> PathBuf {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let path = std::env::var_os("CAGESAT_SHARED").map_or_else(beside, PathBuf::from).join(name);
    assert!(path.exists(), "{} is missing; set CAGESAT_SHARED", path.display());
    path
}
