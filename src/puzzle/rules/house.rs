//! A house of a Killer: a row, column, box, region or diagonal, which holds each digit once.

use std::fmt;

use super::{ConstraintSink, Decoration, Primitive, Rule, Shape};
use crate::puzzle::verify::verify_digits;
use crate::puzzle::{Cell, Grid, Killer};

/// A set of cells that holds each digit once. Indices count from 0, and display from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum House {
    /// A row, from the top.
    Row(u8),
    /// A column, from the left.
    Column(u8),
    /// A box, in reading order.
    Box(u8),
    /// A region, in the order listed.
    Region(u8),
    /// From top left to bottom right.
    FallingDiagonal,
    /// From bottom left to top right.
    RisingDiagonal,
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(index) => write!(f, "row {}", u16::from(*index) + 1),
            Self::Column(index) => write!(f, "column {}", u16::from(*index) + 1),
            Self::Box(index) => write!(f, "box {}", u16::from(*index) + 1),
            Self::Region(index) => write!(f, "region {}", u16::from(*index) + 1),
            Self::FallingDiagonal => f.write_str("the falling diagonal"),
            Self::RisingDiagonal => f.write_str("the rising diagonal"),
        }
    }
}

pub(super) struct HouseRule<'a> {
    pub board: &'a Killer,
    pub house: House,
}

impl Rule for HouseRule<'_> {
    fn verify(&self, grid: &Grid) -> Result<(), String> {
        verify_digits(grid, &self.board.list_house_cells(self.house), true, None)
    }

    fn compile(&self, sink: &mut dyn ConstraintSink) {
        sink.add(Primitive::AllDifferent, &self.board.list_house_cells(self.house));
    }

    fn describe(&self) -> String {
        self.house.to_string()
    }

    fn list_cells(&self) -> Vec<Cell> {
        self.board.list_house_cells(self.house).to_vec()
    }

    fn get_decoration(&self) -> Option<Decoration> {
        let legend = Some("Each long diagonal holds every digit once.");
        matches!(self.house, House::FallingDiagonal | House::RisingDiagonal)
            .then_some(Decoration { shape: Shape::Diagonal, legend })
    }
}
