//! A partition of a solution grid into cages.
//!
//! Invariant: the cages cover the grid and have its symmetry. Each is connected, and was a valid
//! cage when it was inserted, or is a part of one.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use smallvec::SmallVec;

use super::grid::{CellList, SolutionGrid};
use crate::generate::context::Prng;

const MAX_SINGLE_CELL_CAGES: usize = 2;

#[derive(Clone)]
pub(super) struct CagePartition<'a> {
    pub grid: &'a SolutionGrid<'a>,
    /// For each cell, a bit for each of its neighbors that is in its cage.
    links: SmallVec<u8, 256>,
}

impl<'a> CagePartition<'a> {
    /// A random partition, or `None` if it fails [`Self::is_valid`].
    pub fn sample(grid: &'a SolutionGrid, rng: &mut Prng) -> Option<Self> {
        let cell_count = grid.size * grid.size;
        let mut cages = Self { grid, links: std::iter::repeat_n(0, cell_count).collect() };
        let mut seeds: Vec<u8> = (0..cell_count).map(|cell| cell as u8).collect();
        seeds.shuffle(rng);
        let sample_count = [10, 4, 2, 1, 1][grid.grade as usize];
        // Starting at the cell with the fewest free neighbors leaves few single-cell cages.
        while let Some(index) = seeds.iter().map(|&c| cages.count_free_neighbors(c)).position_min()
        {
            let (seed, size) = (seeds.swap_remove(index), grid.choose_cage_size(rng));
            let best_cage = (0..sample_count)
                .map(|_| grid.grow_cage(seed, size, |cell| cages.is_single(cell), rng))
                .filter(|cage| grid.is_valid_cage(cage))
                .min_by_key(|cage| (size - cage.len(), grid.estimate_difficulty(cage)));
            if let Some(cage) = best_cage {
                cages.try_insert(&cage);
            }
            seeds.retain(|&cell| cages.is_single(cell));
        }
        cages.merge_single_cell_cages(cell_count, rng);
        for _ in 0..cell_count {
            if cages.iter_cages().count() <= grid.max_cage_count {
                break;
            }
            let cell = cages.choose_cell(rng);
            cages.try_insert(&cages.get_union(cell, cages.choose_neighbor(cell, rng)));
        }
        cages.is_valid().then_some(cages)
    }

    pub fn choose_cell(&self, rng: &mut Prng) -> u8 {
        rng.random_range(0..self.links.len()) as u8
    }

    pub fn choose_neighbor(&self, cell: u8, rng: &mut Prng) -> u8 {
        *self.grid.get_neighbors(cell).choose(rng).unwrap_or(&cell)
    }

    fn is_single(&self, cell: u8) -> bool {
        self.links[usize::from(cell)] == 0
    }

    fn count_free_neighbors(&self, cell: u8) -> usize {
        self.grid.get_neighbors(cell).iter().filter(|&&other| self.is_single(other)).count()
    }

    /// The cage of `cell`, in breadth-first order.
    pub fn get_cage(&self, cell: u8) -> CellList {
        let (mut cage, mut next_index) = (CellList::from([cell]), 0);
        while let Some(&cell) = cage.get(next_index) {
            next_index += 1;
            let links = self.links[usize::from(cell)];
            for (side, other) in self.grid.get_neighbors(cell).iter().enumerate() {
                if links >> side & 1 == 1 && !cage.contains(other) {
                    cage.push(*other);
                }
            }
        }
        cage
    }

    /// The cages of `cells`, each once.
    fn iter_cages_of(&self, cells: impl Iterator<Item = u8>) -> impl Iterator<Item = CellList> {
        let mut is_visited = [false; 256];
        cells.filter_map(move |cell| {
            let cage = (!is_visited[usize::from(cell)]).then(|| self.get_cage(cell))?;
            cage.iter().for_each(|&cell| is_visited[usize::from(cell)] = true);
            Some(cage)
        })
    }

    /// Every cage, in reading order.
    pub fn iter_cages(&self) -> impl Iterator<Item = CellList> {
        self.iter_cages_of((0..self.links.len()).map(|cell| cell as u8))
    }

    /// The cages that are not in `other`.
    pub fn iter_difference(&self, other: &Self) -> impl Iterator<Item = CellList> {
        let changed = self.links.iter().zip(&other.links).positions(|(a, b)| a != b);
        self.iter_cages_of(changed.map(|cell| cell as u8))
    }

    /// The cells of the cages of `cell` and `neighbor`.
    pub fn get_union(&self, cell: u8, neighbor: u8) -> CellList {
        self.iter_cages_of([cell, neighbor].into_iter()).flatten().collect()
    }

    /// Inserts the connected `cage` and its images, if they are all valid. The cages that they
    /// overlap keep their other cells, and may split.
    pub fn try_insert(&mut self, cage: &[u8]) -> bool {
        let mut orbit: SmallVec<CellList, 4> = SmallVec::from([cage.into()]);
        while let Some(images) = &self.grid.images {
            let last = &orbit[orbit.len() - 1];
            let image: CellList = last.iter().map(|&cell| images[usize::from(cell)]).collect();
            let outside = image.iter().filter(|cell| !cage.contains(cell));
            match outside.clone().count() {
                0 => break,
                cell_count if cell_count == cage.len() => orbit.push(image),
                // A cage that overlaps its image is merged with it.
                _ => return self.try_insert(&outside.chain(cage).copied().collect::<CellList>()),
            }
        }
        if !orbit.iter().all(|cage| self.grid.is_valid_cage(cage)) {
            return false;
        }

        for cage in &orbit {
            for &cell in cage {
                let mut links = 0;
                for (side, &other) in self.grid.get_neighbors(cell).iter().enumerate() {
                    if cage.contains(&other) {
                        links |= 1 << side;
                    } else {
                        let opposite =
                            self.grid.get_neighbors(other).iter().position(|&c| c == cell);
                        self.links[usize::from(other)] &= !(1 << opposite.unwrap_or(0));
                    }
                }
                self.links[usize::from(cell)] = links;
            }
        }
        true
    }

    /// Up to `max_steps` times, merges a single-cell cage into an adjacent cage. If none is valid,
    /// pairs it with a neighbor, which may create another single-cell cage.
    pub fn merge_single_cell_cages(&mut self, max_steps: usize, rng: &mut Prng) {
        for _ in 0..max_steps {
            let singles = self.links.iter().positions(|&links| links == 0).map(|cell| cell as u8);
            let Some(&cell) = CellList::from_iter(singles).choose(rng) else { break };
            let neighbors = self.grid.get_neighbors(cell).iter();
            let mut unions: SmallVec<_, 4> = neighbors.map(|&n| self.get_union(cell, n)).collect();
            unions.shuffle(rng);
            unions.sort_by_key(CellList::len);
            if !unions.iter().any(|cage| self.try_insert(cage)) {
                self.try_insert(&[cell, self.choose_neighbor(cell, rng)]);
            }
        }
    }

    /// Whether the cages are valid and few enough, and few have one cell or more than five.
    pub fn is_valid(&self) -> bool {
        let (mut cage_count, mut single_count, mut large_count) = (0, 0, 0);
        self.iter_cages().all(|cage| {
            cage_count += 1;
            single_count += usize::from(cage.len() == 1);
            large_count += usize::from(cage.len() > 5);
            self.grid.is_valid_cage(&cage)
        }) && cage_count <= self.grid.max_cage_count
            && single_count <= MAX_SINGLE_CELL_CAGES
            && 6 * large_count <= cage_count
    }
}
