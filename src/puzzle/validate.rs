//! Validation of boards and rules. Every check takes time linear in the puzzle.

use super::kakuro::Layout;
use super::{Board, Boxes, Cell, Kakuro, Killer, Puzzle, RuleId};

/// Why a board, clues and givens do not form a puzzle. `clue` and `cell` let a reader point into its text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct ValidationError {
    /// The error, as a sentence that names the clue (from 1) and the cell.
    pub cause: String,
    /// The index of the invalid clue.
    pub clue: Option<usize>,
    /// The invalid cell.
    pub cell: Option<Cell>,
}

impl ValidationError {
    fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), clue: None, cell: None }
    }

    pub(crate) fn at_cell(cell: Cell, cause: String) -> Self {
        Self { cause, clue: None, cell: Some(cell) }
    }

    pub(super) fn with_clue(self, noun: &str, index: usize) -> Self {
        Self { clue: Some(index), ..self.with_prefix(noun, index) }
    }

    fn with_prefix(self, noun: &str, index: usize) -> Self {
        Self { cause: format!("{noun} {}: {}", index + 1, self.cause), ..self }
    }
}

impl Board {
    /// Checks the size, the boxes and the regions. A reader calls this before it trusts a size.
    pub fn validate(&self) -> Result<(), ValidationError> {
        match self {
            Self::Killer(killer) => validate_killer_board(killer),
            Self::Kakuro(Kakuro { rows, cols }) => {
                let sides = 2..=Kakuro::MAX_SIDE;
                require(sides.contains(rows) && sides.contains(cols), || {
                    let max = Kakuro::MAX_SIDE;
                    format!("a {rows}x{cols} Kakuro is outside the limits, 2x2 to {max}x{max}")
                })
            }
        }
    }
}

pub(super) fn require(
    condition: bool,
    cause: impl FnOnce() -> String,
) -> Result<(), ValidationError> {
    if condition { Ok(()) } else { Err(ValidationError::new(cause())) }
}

fn validate_killer_board(killer: &Killer) -> Result<(), ValidationError> {
    let (size, min, max) = (killer.size, Killer::MIN_SIZE, Killer::MAX_SIZE);
    require((min..=max).contains(&size), || {
        format!("a {size}x{size} Killer is outside the limits, {min}x{min} to {max}x{max}")
    })?;
    match &killer.boxes {
        Boxes::Regular { rows, cols } => require(rows.checked_mul(*cols) == Some(size), || {
            format!("a {rows}x{cols} box does not have the {size} cells that this grid needs")
        }),
        Boxes::Regions(regions) => {
            let mut validator = ScopeValidator::new((size, size));
            regions.iter().enumerate().try_for_each(|(index, cells)| {
                require(cells.len() == size, || format!("it has {} cells, not {size}", cells.len()))
                    .and_then(|()| validator.extend_scope(cells, "is in the regions twice"))
                    .map_err(|error| error.with_prefix("region", index))
            })
        }
    }
}

impl Puzzle {
    /// Checks the board and every rule, and computes a Kakuro's layout.
    pub(super) fn validate(&mut self) -> Result<(), ValidationError> {
        self.board.validate()?;
        let mut validator = ScopeValidator::new(self.board.shape());
        for index in 0..self.clues.len() {
            self.with_rule(RuleId::Clue(index as u32), |rule| rule.validate(&mut validator))
                .map_err(|error| error.with_clue(self.board.clue_noun(), index))?;
        }
        if let Board::Kakuro(kakuro) = self.board {
            require(!self.clues.is_empty(), || "the Kakuro has no white cells".into())?;
            self.layout = Layout::new(kakuro, &self.clues)?;
        }
        self.validate_givens()
    }

    pub(super) fn validate_givens(&self) -> Result<(), ValidationError> {
        // A given has one cell, so it needs no table of owners.
        let mut validator = ScopeValidator::new((0, 0));
        let mut ids = self.givens.keys().copied().map(RuleId::Given);
        ids.try_for_each(|id| self.with_rule(id, |rule| rule.validate(&mut validator)))
    }
}

/// Checks that lists of cells are on the board and have no duplicate.
pub(crate) struct ScopeValidator {
    shape: (usize, usize),
    /// For each cell, the last `scope_number` that listed it.
    owners: Vec<u32>,
    scope_number: u32,
}

impl ScopeValidator {
    fn new(shape: (usize, usize)) -> Self {
        Self { shape, owners: vec![0; shape.0 * shape.1], scope_number: 1 }
    }

    /// Checks the cells of one rule.
    #[inline]
    pub(super) fn validate_scope(&mut self, cells: &[Cell]) -> Result<(), ValidationError> {
        require(!cells.is_empty(), || "it has no cells".into())?;
        self.scope_number += 1;
        self.extend_scope(cells, "is listed twice")
    }

    fn extend_scope(&mut self, cells: &[Cell], if_duplicate: &str) -> Result<(), ValidationError> {
        let ((rows, cols), scope) = (self.shape, self.scope_number);
        for &cell in cells {
            let cause = if usize::from(cell.row) >= rows || usize::from(cell.col) >= cols {
                format!("{cell} is off the {rows}x{cols} grid")
            } else if std::mem::replace(&mut self.owners[cell.index(cols)], scope) == scope {
                format!("{cell} {if_duplicate}")
            } else {
                continue;
            };
            return Err(ValidationError::at_cell(cell, cause));
        }
        Ok(())
    }
}
