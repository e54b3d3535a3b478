//! Local moves on a cage partition, and the heuristics that rank them.
//!
//! Invariant: only the grader decides whether a move is accepted. The heuristics save calls to it.

use itertools::Itertools;
use rand::RngExt;
use smallvec::SmallVec;

use super::grid::{CellList, SolutionGrid};
use super::partition::CagePartition;
use super::{SearchState, build_unfixed_cell_sampler};
use crate::generate::context::{Prng, get_cell_cost};
use crate::model::{Digits, iter_set_bits};
use crate::puzzle::{Board, Clue, Givens, Killer, Puzzle};

/// How much one more cage lowers the total of [`SolutionGrid::estimate_difficulty`].
const CAGE_BONUS: i32 = 20;

impl CagePartition<'_> {
    /// Moves `cell` to an adjacent cage, merges the two cages, or starts a new cage at `cell`.
    fn sample_move(&self, cell: u8, rng: &mut Prng) -> Option<Self> {
        let neighbor = self.choose_neighbor(cell, rng);
        let (mut cage, should_merge) = (self.get_cage(neighbor), rng.random_range(0..10) < 2);
        if cage.contains(&cell) {
            let size = self.grid.choose_cage_size(rng).min(3);
            let may_overlap = rng.random_ratio(3, 10);
            let is_free = |other| may_overlap || cage.contains(&other);
            cage = self.grid.grow_cage(cell, size, is_free, rng);
        } else if should_merge {
            cage = self.get_union(cell, neighbor);
        } else {
            cage.push(cell);
        }
        let mut next = self.clone();
        next.try_insert(&cage).then_some(())?;
        next.merge_single_cell_cages(2, rng);
        Some(next)
    }

    /// The valid move with the highest score among `move_count` moves at cells from `choose_cell`.
    fn select_move(
        &self,
        move_count: usize,
        choose_cell: impl Fn(&mut Prng) -> u8,
        get_score: impl Fn(&Self) -> i32,
        rng: &mut Prng,
    ) -> Option<Self> {
        (0..4 * move_count)
            .filter_map(|_| self.sample_move(choose_cell(rng), rng))
            .filter(|next| next.iter_difference(self).next().is_some())
            .take(move_count)
            .sorted_by_cached_key(|next| -get_score(next))
            .filter(Self::is_valid)
            .find(|next| next.find_unavoidable_set(next.iter_difference(self)).is_none())
    }

    /// The estimated change in difficulty from `self` to `next`.
    fn estimate_delta(&self, next: &Self) -> i32 {
        let estimate = |cage: CellList| self.grid.estimate_difficulty(&cage) - CAGE_BONUS;
        let added: i32 = next.iter_difference(self).map(estimate).sum();
        added - self.iter_difference(next).map(estimate).sum::<i32>()
    }

    /// A two-digit unavoidable set that intersects `cages`: cells whose digits can be swapped with
    /// every sum unchanged. It is the commonest cause of a second solution.
    fn find_unavoidable_set(&self, cages: impl Iterator<Item = CellList>) -> Option<CellList> {
        let mut pairs = cages.flat_map(|cage| {
            (0..cage.len()).array_combinations().map(move |[a, b]| (cage[a], cage[b]))
        });
        pairs.find_map(|(first, second)| {
            let digit_xor = self.grid.get_digit(first) ^ self.grid.get_digit(second);
            let (mut cells, mut next_index) = (CellList::from([first]), 0);
            while let Some(&cell) = cells.get(next_index) {
                next_index += 1;
                let (digit, cage) = (digit_xor ^ self.grid.get_digit(cell), self.get_cage(cell));
                let partner = *cage.iter().find(|&&other| self.grid.get_digit(other) == digit)?;
                for other in self.grid.find_peers(cell, digit).chain([partner]) {
                    if !cells.contains(&other) {
                        cells.push(other);
                    }
                }
            }
            Some(cells)
        })
    }

    /// Makes moves until no two-digit unavoidable set remains, or returns `None` at the move limit.
    /// The grader would stall on such a set only at its end, where a repair is hardest.
    pub fn remove_unavoidable_sets(mut self, rng: &mut Prng) -> Option<Self> {
        for _ in 0..4 * self.grid.size {
            let Some(cells) = self.find_unavoidable_set(self.iter_cages()) else {
                return Some(self);
            };
            let choose_cell = |rng: &mut Prng| cells[rng.random_range(0..cells.len())];
            let next = self.select_move(4, choose_cell, |next| -self.estimate_delta(next), rng);
            self = next.unwrap_or(self);
        }
        None
    }
}

impl SearchState for CagePartition<'_> {
    const HAS_LOCAL_MOVES: bool = true;

    fn build_puzzle(&self) -> Puzzle {
        let cages = self.iter_cages().map(|mut cage| {
            cage.sort_unstable();
            let cells = cage.iter().map(|&cell| self.grid.get_cell(cell));
            Clue::new(Some(self.grid.add_digits(&cage)), cells)
        });
        Puzzle::new(Board::Killer(Killer::standard(self.grid.size)), cages.collect(), Givens::new())
            .expect("the cages are on the board")
    }

    fn propose_easier(&self, candidates: &[Digits], rng: &mut Prng) -> Option<Self> {
        let get_gain = |cage: CellList| estimate_gain(self.grid, &cage, candidates);
        // A removed cage may be the reason for its cells' eliminations.
        let max_cost = get_cell_cost(self.grid.size);
        let get_loss = |cell: u8| max_cost - get_cell_cost(candidates[usize::from(cell)].len());
        let get_score = |next: &Self| {
            let gain: i32 = next.iter_difference(self).map(get_gain).sum();
            let loss: i32 = self.iter_difference(next).flatten().map(get_loss).sum();
            5 * gain - loss - 5 * self.estimate_delta(next)
        };
        let choose_cell = build_unfixed_cell_sampler(candidates);
        self.select_move(12, |rng| choose_cell(rng).0 as u8, get_score, rng)
    }

    fn propose_harder(&self, rng: &mut Prng) -> Option<Self> {
        self.select_move(8, |rng| self.choose_cell(rng), |next| self.estimate_delta(next), rng)
    }
}

/// The cost that the sum of `cage` removes from `candidates`, without its all-different rule. It is
/// a forward and a backward pass of subset-sum dynamic programming.
fn estimate_gain(grid: &SolutionGrid, cage: &[u8], candidates: &[Digits]) -> i32 {
    // Bit `k` of a set of sums is the sum that exceeds that of the minimum candidates by `k`.
    let get_mask = |cell: u8| candidates[usize::from(cell)].0;
    let iter_offsets = |cell| iter_set_bits(get_mask(cell) >> get_mask(cell).trailing_zeros());
    let min_sum: u32 = cage.iter().map(|&cell| get_mask(cell).trailing_zeros() + 1).sum();
    let mut prefix_sums: SmallVec<u128, 9> = SmallVec::new();
    cage.iter().fold(1, |sums, &cell| {
        prefix_sums.push(sums);
        iter_offsets(cell).fold(0, |union, offset| union | sums << offset)
    });
    let (mut targets, mut gain) = (1u128 << (grid.add_digits(cage) - min_sum), 0);
    for (&cell, sums) in cage.iter().zip(prefix_sums).rev() {
        let new_count = iter_offsets(cell).filter(|offset| targets >> offset & sums != 0).count();
        gain += get_cell_cost(candidates[usize::from(cell)].len()) - get_cell_cost(new_count);
        targets = iter_offsets(cell).fold(0, |union, offset| union | targets >> offset);
    }
    gain
}
