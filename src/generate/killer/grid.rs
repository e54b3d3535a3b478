//! A solution grid, and the sets of cells that are valid cages in it.
//!
//! Invariant: a cell's index fits in a `u8`, because no board is larger than 16x16.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use smallvec::SmallVec;

use crate::explain::Grade;
use crate::generate::context::Prng;
use crate::generate::layout::Layout;
use crate::generate::{Style, Symmetry};
use crate::model::{CellId, Digits, get_sum_bounds};
use crate::puzzle::Cell;

/// Cells, by their indices in reading order.
pub(super) type CellList = SmallVec<u8, 16>;

pub(super) struct SolutionGrid<'a> {
    pub size: usize,
    layout: &'a Layout<'a>,
    digits: Vec<u8>,
    max_cage_size: usize,
    /// Bounds the mean cage size from below.
    pub max_cage_count: usize,
    /// The grade that selects the distribution of new cages.
    pub grade: Grade,
    neighbors: Vec<SmallVec<u8, 4>>,
    /// The image of each cell, if there is a symmetry.
    pub images: Option<Vec<u8>>,
}

impl<'a> SolutionGrid<'a> {
    /// `layout` is a standard Killer board without cages.
    pub fn new(layout: &'a Layout, digits: Vec<u8>, style: Style, grade: Grade) -> Self {
        let size = usize::from(layout.model.max_digit());
        let max_cage_size = style.largest.unwrap_or((size / 2 + 2).min(6));
        // A large board is hard enough with the easiest cages.
        let grade = if size > 9 { Grade::Easy } else { grade };
        let min_cells_per_100_cages = match max_cage_size {
            2 => 100,
            3 => 230,
            _ if size == 4 => 225,
            _ => [270, 275, 285, 300, 300][grade as usize],
        };
        let cells = (0..size).cartesian_product(0..size);
        let get_index = |(row, col)| (row * size + col) as u8;
        let list_neighbors = |(row, col): (usize, usize)| {
            let (above, left) = ((row.wrapping_sub(1), col), (row, col.wrapping_sub(1)));
            let sides = [above, left, (row, col + 1), (row + 1, col)].into_iter();
            sides.filter(|&(row, col)| row < size && col < size).map(get_index).collect()
        };
        let neighbors = cells.clone().map(list_neighbors).collect();
        let symmetry = style.symmetry.filter(|&symmetry| symmetry != Symmetry::None);
        let get_image = |symmetry: Symmetry, cell| get_index(symmetry.apply(cell, (size, size)));
        let images = symmetry.map(|symmetry| cells.map(|cell| get_image(symmetry, cell)).collect());
        let max_cage_count = 100 * size * size / min_cells_per_100_cages;
        Self { size, layout, digits, max_cage_size, max_cage_count, grade, neighbors, images }
    }

    pub fn get_cell(&self, cell: u8) -> Cell {
        self.layout.model.cells()[usize::from(cell)]
    }

    pub fn get_neighbors(&self, cell: u8) -> &[u8] {
        &self.neighbors[usize::from(cell)]
    }

    pub fn get_digit(&self, cell: u8) -> u8 {
        self.digits[usize::from(cell)]
    }

    pub fn add_digits(&self, cage: &[u8]) -> u32 {
        cage.iter().map(|&cell| u32::from(self.get_digit(cell))).sum()
    }

    /// The cells that hold `digit` in the row, the column and the box of `cell`.
    pub fn find_peers(&self, cell: u8, digit: u8) -> impl Iterator<Item = u8> {
        self.layout.get_constraints(CellId(cell.into())).iter().filter_map(move |&house| {
            let cells = self.layout.model.constraint(house).cells.iter();
            cells.map(|peer| peer.0 as u8).find(|&peer| self.get_digit(peer) == digit)
        })
    }

    /// The height and the width of `cage`.
    fn get_extent(&self, cage: &[u8]) -> (usize, usize) {
        let cells = cage.iter().map(|&cell| self.get_cell(cell));
        let masks = cells.fold((0u32, 0u32), |(r, c), cell| (r | 1 << cell.row, c | 1 << cell.col));
        (masks.0.count_ones() as usize, masks.1.count_ones() as usize)
    }

    /// Whether the connected cells of `cage` are few and compact enough, and their digits differ.
    pub fn is_valid_cage(&self, cage: &[u8]) -> bool {
        let digits: Digits = cage.iter().map(|&cell| self.get_digit(cell)).collect();
        let (height, width) = self.get_extent(cage);
        cage.len() <= self.max_cage_size
            && digits.len() == cage.len()
            && height.max(width) <= 4
            && height * width <= cage.len() + 4
    }

    /// A heuristic that is high if the sum of a valid `cage` is far from both of its bounds, and
    /// the cage is not within one line or box.
    pub fn estimate_difficulty(&self, cage: &[u8]) -> i32 {
        let (min, max) = get_sum_bounds(cage.len(), true, self.size as u8).into_inner();
        let (sum, (height, width)) = (self.add_digits(cage), self.get_extent(cage));
        let slack = (sum - min).min(max - sum) as i32;
        let get_box = |&cell: &u8| self.layout.get_constraints(CellId(cell.into()))[2];
        let is_in_one_box = cage.iter().map(get_box).all_equal();
        2 * slack.min(6) + i32::from(height.min(width) > 1) + 4 * i32::from(!is_in_one_box)
    }

    /// Grows a cage of up to `cell_count` cells from `seed`, over the cells that pass `is_free`.
    pub fn grow_cage(
        &self,
        seed: u8,
        cell_count: usize,
        is_free: impl Fn(u8) -> bool,
        rng: &mut Prng,
    ) -> CellList {
        let mut cage = CellList::from([seed]);
        while cage.len() < cell_count {
            let used: Digits = cage.iter().map(|&cell| self.get_digit(cell)).collect();
            let is_eligible = |&cell: &u8| !used.contains(self.get_digit(cell)) && is_free(cell);
            // A cell is listed once for each neighbor in `cage`, which favors compact cages.
            let frontier = cage.iter().flat_map(|&cell| self.get_neighbors(cell)).copied();
            let frontier: CellList = frontier.filter(is_eligible).collect();
            let Some(&next) = frontier.choose(rng) else { break };
            cage.push(next);
        }
        cage
    }

    pub fn choose_cage_size(&self, rng: &mut Prng) -> usize {
        let pair_weight = [38, 32, 26, 20, 16][self.grade as usize];
        let weights = &[pair_weight, 34, 20, 8, 2, 1, 1, 1][..self.max_cage_size - 1];
        let sample = rng.random_range(0..weights.iter().sum::<i32>());
        2 + (1..weights.len()).filter(|&end| weights[..end].iter().sum::<i32>() <= sample).count()
    }
}
