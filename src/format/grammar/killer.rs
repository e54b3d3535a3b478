//! Builds a Killer from a label for each cell, which is how most formats encode cages and regions.
//!
//! Invariant: labels are in reading order, and groups are in the order of their first cells.

use itertools::Itertools;

use crate::format::error::{ParseResult, ReadError};
use crate::format::source::is_all_digits;
use crate::puzzle::{Board, Boxes, Cell, Clue, Givens, House, Killer, Puzzle};

/// The side of a grid in the formats that state none.
pub const STANDARD_SIZE: usize = 9;

/// Each label with its cells.
pub fn group_by_label<K: PartialEq>(
    size: usize,
    labels: impl IntoIterator<Item = Option<K>>,
) -> Vec<(K, Vec<Cell>)> {
    let mut groups: Vec<(K, Vec<Cell>)> = Vec::new();
    for (index, label) in labels.into_iter().enumerate() {
        let Some(label) = label else { continue };
        match groups.iter_mut().find(|group| group.0 == label) {
            Some(group) => group.1.push(Cell::from_index(index, size)),
            None => groups.push((label, vec![Cell::from_index(index, size)])),
        }
    }
    groups
}

/// Like [`group_by_label`], without the labels.
pub fn group_cells<K: PartialEq>(
    size: usize,
    labels: impl IntoIterator<Item = Option<K>>,
) -> Vec<Vec<Cell>> {
    group_by_label(size, labels).into_iter().map(|group| group.1).collect()
}

/// The connected components under the edges for which `is_connected` is true. It is called with
/// each pair of adjacent indices: horizontal pairs by row, then vertical pairs by column.
pub fn find_components(
    size: usize,
    mut is_connected: impl FnMut(&[usize; 2]) -> bool,
) -> Vec<Vec<Cell>> {
    let steps = (0..size).cartesian_product(1..size);
    let horizontal = steps.clone().map(|(row, col)| [row * size + col - 1, row * size + col]);
    let vertical = steps.map(|(col, row)| [(row - 1) * size + col, row * size + col]);
    let mut labels = (0..size * size).collect_vec();
    for edge in horizontal.chain(vertical).filter(&mut is_connected) {
        let [new, old] = edge.map(|index| labels[index]);
        labels.iter_mut().filter(|label| **label == old).for_each(|label| *label = new);
    }
    group_cells(size, labels.into_iter().map(Some))
}

/// Parses a cell in A1 notation, in which the letter is the row. Both numbers count from 1.
pub fn parse_a1(name: &str) -> Option<[u32; 2]> {
    let (letter, number) = name.split_at_checked(1)?;
    let row = letter.chars().next().filter(char::is_ascii_alphabetic)?.to_digit(36)? - 9;
    Some([row, number.parse().ok().filter(|_| number.len() <= 2 && is_all_digits(number))?])
}

/// Collects the parts of a Killer. Its errors have no span unless stated otherwise.
pub struct KillerBuilder {
    pub killer: Killer,
    pub cages: Vec<Clue>,
    givens: Givens,
    /// Whether the falling and the rising diagonal are houses.
    pub diagonals: [bool; 2],
}

impl KillerBuilder {
    pub fn new(size: usize) -> ParseResult<Self> {
        let killer = Killer::standard(size);
        Board::Killer(killer.clone()).validate().map_err(ReadError::new)?;
        Ok(Self { killer, cages: Vec::new(), givens: Givens::new(), diagonals: [false; 2] })
    }

    /// Sets and validates the boxes.
    pub fn set_boxes(&mut self, boxes: Boxes) -> ParseResult<()> {
        self.killer.boxes = boxes;
        Board::Killer(self.killer.clone()).validate().map_err(ReadError::new)
    }

    /// Replaces the boxes with `regions`, or with the regular boxes that equal them.
    pub fn set_regions(&mut self, regions: Vec<Vec<Cell>>) {
        let size = self.killer.size;
        let sorted = regions.iter().map(|cells| cells.iter().copied().sorted().collect_vec());
        let sorted = sorted.sorted().collect_vec();
        for rows in (1..=size).filter(|&rows| size.is_multiple_of(rows)) {
            self.killer.boxes = Boxes::Regular { rows, cols: size / rows };
            if group_cells(size, self.killer.build_region_map()) == sorted {
                return;
            }
        }
        self.killer.boxes = Boxes::Regions(regions);
    }

    /// Adds `cages`, each of which must have an entry of `sums` on exactly one cell. An error is
    /// at the span that `get_span` gives for a cell's index.
    pub fn add_cages_with_sums<'a>(
        &mut self,
        cages: Vec<Vec<Cell>>,
        sums: &[Option<u32>],
        get_span: impl Fn(usize) -> &'a str,
    ) -> ParseResult<()> {
        let get_index = |cell: &Cell| cell.index(self.killer.size);
        for cells in cages {
            let mut sum_cells = cells.iter().filter(|cell| sums[get_index(cell)].is_some());
            let Some(first) = sum_cells.next() else {
                bail!(get_span(get_index(&cells[0])), "the cage at {} has no sum", cells[0]);
            };
            if let Some(second) = sum_cells.next() {
                let span = get_span(get_index(second));
                bail!(span, "one cage has two sums, at {first} and {second}");
            }
            self.cages.push(Clue::new(sums[get_index(first)], cells));
        }
        Ok(())
    }

    pub fn add_given(&mut self, cell: Cell, digit: u32) -> ParseResult<()> {
        let size = self.killer.size;
        if !(1..=size as u32).contains(&digit) {
            bail!("the given at {cell} is {digit}, but digits go from 1 to {size}");
        }
        match self.givens.insert(cell, digit as u8) {
            Some(other) if other != digit as u8 => bail!("{cell} is given as {other} and {digit}"),
            _ => Ok(()),
        }
    }

    /// Adds a given for each `Some` in `digits`, which are in reading order.
    pub fn add_givens(&mut self, digits: Vec<Option<u32>>) -> ParseResult<()> {
        let mut givens = self.killer.cells().zip(digits).filter_map(|(cell, d)| Some((cell, d?)));
        givens.try_for_each(|(cell, digit)| self.add_given(cell, digit))
    }

    /// A single diagonal becomes a cage with no sum, which is equivalent.
    pub fn build(mut self) -> ParseResult<Puzzle> {
        let [falling, rising] = self.diagonals;
        self.killer.diagonals = falling && rising;
        if falling != rising {
            let house = if falling { House::FallingDiagonal } else { House::RisingDiagonal };
            self.cages.push(Clue::new(None, self.killer.list_house_cells(house)));
        }
        Puzzle::new(Board::Killer(self.killer), self.cages, self.givens).map_err(ReadError::new)
    }
}
