//! A puzzle as a constraint satisfaction problem: cells with domains, and primitive constraints.
//!
//! Invariant: the assignments that respect the domains and every constraint are exactly the
//! puzzle's solutions.

mod combinations;
mod components;
#[macro_use]
mod digits;
pub(crate) mod implied;
mod peers;
pub(crate) mod singles;

use std::ops::Range;

use crate::puzzle::{Cell, ConstraintSink, Grid, Puzzle, RuleId, ValidationError};

pub use crate::puzzle::Primitive;
pub(crate) use crate::puzzle::get_sum_bounds;
pub(crate) use combinations::{get_combination_masks, list_combinations};
pub use digits::Digits;
pub(crate) use digits::iter_set_bits;
pub use implied::RuleSet;
pub(crate) use peers::{CommonPeers, Peers};

/// A fillable cell's index in reading order, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId(pub u32);

impl CellId {
    /// The id as an index into a list that has an entry for each cell.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A constraint's index in [`Model::constraints`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConstraintId(pub u32);

impl ConstraintId {
    /// The id as an index into a list that has an entry for each constraint.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A primitive constraint on some cells, tagged with the rule that compiled to it.
#[derive(Clone, Copy, Debug)]
pub struct Constraint<'a> {
    /// Its index in the model.
    pub id: ConstraintId,
    /// The rule behind it.
    pub rule: RuleId,
    /// Its scope.
    pub cells: &'a [CellId],
    /// The relation on the digits of `cells`.
    pub primitive: Primitive,
}

/// Consequences of a constraint, for deductions that are optional. Code that must enforce the
/// whole constraint matches [`Constraint::primitive`].
impl Constraint<'_> {
    /// Whether the digits must differ.
    #[inline]
    pub(crate) fn is_distinct(self) -> bool {
        self.primitive.is_distinct()
    }

    /// What the digits must add up to, if that is known.
    #[inline]
    pub(crate) fn sum(self) -> Option<u32> {
        match self.primitive {
            Primitive::AllDifferent | Primitive::Linear { subtracted_count: 1.., .. } => None,
            Primitive::DistinctSum { sum } => Some(sum),
            Primitive::Linear { subtracted_count: 0, total } => total.try_into().ok(),
        }
    }

    /// Whether every digit must occur exactly once.
    #[inline]
    pub(crate) fn is_house(self) -> bool {
        matches!(self.rule, RuleId::House(_))
    }
}

#[derive(Clone, Debug)]
struct StoredConstraint {
    scope: Range<u32>,
    primitive: Primitive,
    rule: RuleId,
}

/// A puzzle as cells with candidates, and constraints on them.
#[derive(Clone, Debug)]
pub struct Model {
    max_digit: u8,
    shape: (usize, usize),
    cells: Vec<Cell>,
    candidates: Vec<Digits>,
    constraints: Vec<StoredConstraint>,
    /// The scopes of all constraints, concatenated.
    scopes: Vec<CellId>,
}

/// Adds the constraints of `rule` to `model`.
struct Compiler<'a> {
    model: &'a mut Model,
    /// The id of each square of the board, in reading order.
    cell_ids: &'a [CellId],
    rule: RuleId,
}

impl ConstraintSink for Compiler<'_> {
    #[inline]
    fn add(&mut self, primitive: Primitive, cells: &[Cell]) {
        let (cell_ids, cols) = (self.cell_ids, self.model.shape.1);
        self.model.push(self.rule, primitive, cells.iter().map(|cell| cell_ids[cell.index(cols)]));
    }

    fn fix(&mut self, cell: Cell, digit: u8) {
        let id = self.cell_ids[cell.index(self.model.shape.1)];
        self.model.restrict(id, Digits::singleton(digit));
    }
}

impl Model {
    /// Compiles the rules of `puzzle`, in the order of [`Puzzle::rule_ids`].
    pub fn new(puzzle: &Puzzle) -> Self {
        let (shape, max_digit) = (puzzle.board().shape(), puzzle.board().max_digit());
        let cells = puzzle.cells();
        let mut cell_ids = vec![CellId(0); shape.0 * shape.1];
        for (id, cell) in (0..).zip(&cells) {
            cell_ids[cell.index(shape.1)] = CellId(id);
        }
        let mut model = Self {
            max_digit,
            shape,
            candidates: vec![Digits::up_to(max_digit); cells.len()],
            constraints: Vec::with_capacity(puzzle.clues().len() + 3 * usize::from(max_digit)),
            scopes: Vec::with_capacity(4 * cells.len()),
            cells,
        };
        puzzle.rule_ids().for_each(|id| {
            let mut compiler = Compiler { model: &mut model, cell_ids: &cell_ids, rule: id };
            puzzle.with_rule(id, |rule| rule.compile(&mut compiler));
        });
        model
    }

    #[inline]
    fn push(&mut self, rule: RuleId, primitive: Primitive, cells: impl Iterator<Item = CellId>) {
        let start = self.scopes.len() as u32;
        self.scopes.extend(cells);
        let scope = start..self.scopes.len() as u32;
        self.constraints.push(StoredConstraint { scope, primitive, rule });
    }

    /// The largest digit.
    pub fn max_digit(&self) -> u8 {
        self.max_digit
    }

    /// The position of each cell on the board, by [`CellId`].
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The id of every cell.
    pub fn cell_ids(&self) -> impl Iterator<Item = CellId> + Clone + use<> {
        (0..self.cells.len() as u32).map(CellId)
    }

    /// The id of a fillable cell.
    pub fn cell_id(&self, cell: Cell) -> Option<CellId> {
        self.cells.binary_search(&cell).ok().map(|index| CellId(index as u32))
    }

    /// The digits that each cell may hold, by [`CellId`]: all of them, or its given.
    pub fn candidates(&self) -> &[Digits] {
        &self.candidates
    }

    /// Removes the candidates of `cell` that are not in `digits`. Fails if it is not fillable.
    pub fn restrict_cell(&mut self, cell: Cell, digits: Digits) -> Result<(), ValidationError> {
        let error = || ValidationError::at_cell(cell, format!("{cell} is off the grid or black"));
        self.cell_id(cell).map(|id| self.restrict(id, digits)).ok_or_else(error)
    }

    pub(crate) fn restrict(&mut self, cell: CellId, digits: Digits) {
        self.candidates[cell.index()] &= digits;
    }

    /// Whether some constraints are houses. If so, they come first.
    pub(crate) fn has_houses(&self) -> bool {
        self.constraints().next().is_some_and(Constraint::is_house)
    }

    #[inline]
    pub(crate) fn constraint(&self, id: ConstraintId) -> Constraint<'_> {
        let StoredConstraint { ref scope, primitive, rule } = self.constraints[id.index()];
        let cells = &self.scopes[scope.start as usize..scope.end as usize];
        Constraint { id, rule, cells, primitive }
    }

    /// Every constraint.
    #[inline]
    pub fn constraints(&self) -> impl ExactSizeIterator<Item = Constraint<'_>> + Clone {
        (0..self.constraints.len() as u32).map(|id| self.constraint(ConstraintId(id)))
    }

    /// Lays out `digits`, which has a digit for each [`CellId`], on the board.
    pub fn build_grid(&self, digits: &[u8]) -> Grid {
        let mut grid = Grid::empty(self.shape.0, self.shape.1);
        for (&cell, &digit) in self.cells.iter().zip(digits) {
            grid[cell] = digit;
        }
        grid
    }
}
