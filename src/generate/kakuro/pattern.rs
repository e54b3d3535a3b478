//! Generates a Kakuro's black squares, by simulated annealing from an all-white board.
//!
//! Invariant: the white cells are connected and symmetric after every move. The other requirements
//! are penalties during the annealing, and are checked at its end.

use itertools::{iproduct, izip};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::explain::Grade;
use crate::generate::context::{GeneratorContext, Prng, sample_threshold};
use crate::generate::symmetry::Position;
use crate::generate::{Result, Style, Symmetry};
use crate::puzzle::{Board, Cell, Clue, Givens, Kakuro, Puzzle};

const MIN_WHITE_PERCENT: usize = 55;
/// The number of black lines around the inner cells, which makes bounds checks unnecessary.
const MARGIN: usize = 8;
/// The center bit of [`Pattern::get_window`].
const CENTER: u64 = 1 << 27;
const SWEEP_COUNT: i32 = 30;
/// The temperature falls linearly over the sweeps, from `MAX_TEMPERATURE` by `COOLING`.
const MAX_TEMPERATURE: i32 = 20;
const COOLING: i32 = 14;

/// A puzzle with random black squares and no sums, or `None` if they fail the final checks.
pub(super) fn sample_blank(
    rows: usize,
    cols: usize,
    style: Style,
    context: &mut GeneratorContext,
) -> Result<Option<Puzzle>> {
    let mut pattern = Pattern::new((rows - 1, cols - 1), style, context.max_grade);
    let Pattern { shape, area, symmetry, .. } = pattern;
    let mut cells: Vec<_> =
        pattern.iter_cells().filter(|&c| symmetry.apply(c, shape) >= c).collect();
    for sweep in 0..SWEEP_COUNT {
        context.charge_work(area / 4)?;
        let temperature = MAX_TEMPERATURE - COOLING * sweep / SWEEP_COUNT;
        // In reading order, the first sweep would make whole rows black.
        cells.shuffle(&mut context.rng);
        cells.iter().for_each(|&cell| pattern.try_flip(cell, temperature, &mut context.rng));
    }
    for _ in 0..50 + area / 20 {
        let invalid: Vec<_> = pattern.iter_cells().filter(|&c| pattern.is_invalid(c)).collect();
        context.charge_work(area / 20 + 10 * invalid.len())?;
        if invalid.is_empty() {
            return Ok(pattern.is_dense_enough().then(|| pattern.build_blank()));
        }
        invalid.into_iter().for_each(|cell| pattern.repair_cell(cell, &mut context.rng));
    }
    Ok(None)
}

struct Pattern {
    /// The number of inner rows and columns, and their product.
    shape: (usize, usize),
    area: usize,
    symmetry: Symmetry,
    max_run_length: usize,
    /// The cost of a run, by length.
    run_costs: [i32; 24],
    /// The cost of a white 3x3 block. Such blocks make a puzzle hard.
    block_cost: i32,
    /// Bit masks of the white cells of each row, and of each column.
    rows: Vec<u128>,
    cols: Vec<u128>,
    white_count: usize,
}

impl Pattern {
    fn new(shape: (usize, usize), style: Style, grade: Grade) -> Self {
        let (area, max_run_length) = (shape.0 * shape.1, style.largest.unwrap_or(9));
        let build_lines = |count: usize, length: usize| {
            let mut lines = vec![0; count + 2 * MARGIN];
            lines[MARGIN..][..count].fill(((1 << length) - 1) << MARGIN);
            lines
        };
        let get_run_cost = |length: usize| match length {
            1 => 50,
            _ => 50 * length.saturating_sub(max_run_length) as i32,
        };
        Self {
            shape,
            area,
            symmetry: style.symmetry.unwrap_or(Symmetry::HalfTurn),
            max_run_length,
            run_costs: std::array::from_fn(get_run_cost),
            block_cost: [24, 18, 14, 12, 12][grade as usize],
            rows: build_lines(shape.0, shape.1),
            cols: build_lines(shape.1, shape.0),
            white_count: area,
        }
    }

    fn iter_cells(&self) -> impl Iterator<Item = Position> + use<> {
        iproduct!(0..self.shape.0, 0..self.shape.1)
    }

    fn is_white(&self, (row, col): Position) -> bool {
        self.rows[row + MARGIN] >> (col + MARGIN) & 1 == 1
    }

    fn flip_cell(&mut self, (row, col): Position) {
        self.white_count = self.white_count + 1 - 2 * usize::from(self.is_white((row, col)));
        self.rows[row + MARGIN] ^= 1 << (col + MARGIN);
        self.cols[col + MARGIN] ^= 1 << (row + MARGIN);
    }

    /// The number of consecutive white cells before and after a cell, across and then down. Each
    /// is capped at `max_run_length + 1`.
    fn get_spans(&self, (row, col): Position) -> [[usize; 2]; 2] {
        let (row, col) = (row + MARGIN, col + MARGIN);
        [(self.rows[row], col), (self.cols[col], row)].map(|(line, bit)| {
            [(line << (128 - bit)).leading_ones(), (line >> (bit + 1)).trailing_ones()]
                .map(|length| (length as usize).min(self.max_run_length + 1))
        })
    }

    /// The white cells of the 7x7 window around a cell, with one byte for each row.
    fn get_window(&self, (row, col): Position) -> u64 {
        let rows = self.rows[row + MARGIN - 3..][..7].iter();
        rows.fold(0, |window, line| window << 8 | (line >> (col + MARGIN - 3)) as u64 & 0x7f)
    }

    /// The cost with `cell` white minus the cost with it black.
    fn get_white_cost(&self, cell: Position) -> i32 {
        let costs = &self.run_costs;
        let get_join_cost = |[a, b]: [usize; 2]| costs[a + 1 + b] - costs[a] - costs[b];
        let (white, black) = (self.get_window(cell), !self.get_window(cell));
        let is_sparse = 100 * self.white_count < (MIN_WHITE_PERCENT + 3) * self.area;
        self.get_spans(cell).map(get_join_cost).iter().sum::<i32>()
            + self.block_cost * count_blocks::<3, 3>(white)
            + 30 * (count_blocks::<3, 4>(white) + count_blocks::<4, 3>(white))
            - 4 * count_blocks::<2, 2>(black)
            - 20 * count_blocks::<3, 3>(black)
            - if is_sparse { 12 } else { 2 }
    }

    /// One annealing step, which flips the orbit of `cell` unless that disconnects the white cells.
    fn try_flip(&mut self, cell: Position, temperature: i32, rng: &mut Prng) {
        let sign = if self.is_white(cell) { -1 } else { 1 };
        let (orbit, mut delta) = (self.symmetry.get_orbit(cell, self.shape), 0);
        for &cell in &orbit {
            delta += sign * self.get_white_cost(cell);
            self.flip_cell(cell);
        }
        orbit.iter().for_each(|&cell| self.flip_cell(cell));
        if delta > orbit.len() as i32 * sample_threshold(temperature, rng) {
            return;
        }
        for (index, &cell) in orbit.iter().enumerate() {
            if !self.is_flip_connected(cell) {
                return orbit[..index].iter().for_each(|&cell| self.flip_cell(cell));
            }
            self.flip_cell(cell);
        }
    }

    /// Whether a cell has white neighbors and, if it becomes black, a local flood fill joins them.
    fn is_flip_connected(&self, (row, col): Position) -> bool {
        const SIDE: usize = 2 * MARGIN + 1;
        let mut white: [u32; SIDE] = std::array::from_fn(|i| (self.rows[row + i] >> col) as u32);
        white[MARGIN] &= !(1 << MARGIN);
        let neighbors =
            [MARGIN - 1, MARGIN + 1].into_iter().flat_map(|i| [(i, MARGIN), (MARGIN, i)]);
        let mut neighbors = neighbors.filter(|&(row, col)| white[row] >> col & 1 == 1);
        let Some(start) = neighbors.next() else { return false };
        if !self.is_white((row, col)) {
            return true;
        }
        let mut reached = [0u32; SIDE];
        reached[start.0] = 1 << start.1;
        while !neighbors.clone().all(|(row, col)| reached[row] >> col & 1 == 1) {
            let old = reached;
            for i in 1..SIDE - 1 {
                reached[i] =
                    white[i] & (old[i - 1] | old[i + 1] | old[i] | old[i] << 1 | old[i] >> 1);
            }
            if reached == old {
                return false;
            }
        }
        true
    }

    /// Whether `cell` is in a run that is too short or too long, is in a white 4x4 block, or is
    /// ambiguous under any sums.
    fn is_invalid(&self, cell: Position) -> bool {
        let is_valid_run = |[a, b]: [usize; 2]| (1..self.max_run_length).contains(&(a + b));
        self.is_white(cell)
            && (!self.get_spans(cell).into_iter().all(is_valid_run)
                || count_blocks::<4, 4>(self.get_window(cell)) > 0
                || self.has_parallel_full_run(cell))
    }

    /// Whether a run of nine cells is aligned with the next one, so that they can swap digits.
    fn has_parallel_full_run(&self, (row, col): Position) -> bool {
        let neighbors = [(row + 1, col), (row, col + 1)];
        izip!(0.., self.get_spans((row, col)), neighbors).any(|(axis, span, other)| {
            span[0] + span[1] == 8 && self.is_white(other) && self.get_spans(other)[axis] == span
        })
    }

    /// Tries up to 40 flips near `cell`, until it is valid.
    fn repair_cell(&mut self, cell: Position, rng: &mut Prng) {
        for _ in 0..40 {
            if !self.is_invalid(cell) {
                break;
            }
            let [row, col] = [(cell.0, self.shape.0), (cell.1, self.shape.1)]
                .map(|(line, count)| rng.random_range(line.saturating_sub(2)..count.min(line + 3)));
            self.try_flip((row, col), 14, rng);
        }
    }

    /// Whether at least [`MIN_WHITE_PERCENT`] is white, and no line is all black.
    fn is_dense_enough(&self) -> bool {
        let count_nonempty = |lines: &[u128]| lines.iter().filter(|&&line| line != 0).count();
        100 * self.white_count >= MIN_WHITE_PERCENT * self.area
            && (count_nonempty(&self.rows), count_nonempty(&self.cols)) == self.shape
    }

    fn build_blank(&self) -> Puzzle {
        let mut runs = Vec::new();
        for (axis, (down, across)) in [(0, 1), (1, 0)].into_iter().enumerate() {
            for (row, col) in self.iter_cells().filter(|&cell| self.is_white(cell)) {
                if let [0, after] = self.get_spans((row, col))[axis] {
                    let get_cell = |step| Cell::new(1 + row + down * step, 1 + col + across * step);
                    runs.push(Clue::new(None, (0..=after).map(get_cell)));
                }
            }
        }
        let board = Board::Kakuro(Kakuro { rows: self.shape.0 + 1, cols: self.shape.1 + 1 });
        Puzzle::new(board, runs, Givens::new()).expect("each run is maximal")
    }
}

/// The number of solid `ROWS` by `COLS` blocks of `window` that contain [`CENTER`], if that is set.
#[inline]
fn count_blocks<const ROWS: usize, const COLS: usize>(window: u64) -> i32 {
    let window = window | CENTER;
    let solid_rows = (0..COLS).fold(u64::MAX, |solid, col| solid & window >> col);
    let solid = (0..ROWS).fold(u64::MAX, |solid, row| solid & solid_rows >> (8 * row));
    let corners = iproduct!(0..ROWS, 0..COLS).map(|(row, col)| CENTER >> (8 * row + col));
    (solid & corners.sum::<u64>()).count_ones() as i32
}
