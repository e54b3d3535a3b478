//! The rules of a puzzle, one file for each kind.
//!
//! Invariant: [`Puzzle::rule_ids`] lists every rule. A grid passes `verify` of a rule exactly when
//! it satisfies the constraints from `compile`, but the two share no code.

mod cage;
mod given;
mod house;
mod primitive;
mod run;

use super::validate::ScopeValidator;
use super::{Board, Cell, Direction, Grid, Puzzle, ValidationError};

pub use house::House;
pub use primitive::Primitive;
pub(crate) use primitive::{ConstraintSink, get_sum_bounds};

/// Identifies one rule of a puzzle. Ids sort in the order of [`Puzzle::rule_ids`], by variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RuleId {
    /// A row, column, box, region or diagonal.
    House(House),
    /// A cage or run, by its index in [`Puzzle::clues`].
    Clue(u32),
    /// A Kakuro run that no clue lists, by its first cell and its direction.
    UnlistedRun(Cell, Direction),
    /// The given digit of a cell.
    Given(Cell),
}

/// A rule as the setter states it.
pub(crate) trait Rule {
    /// Checks that the rule is well formed. The other methods may assume that it is.
    fn validate(&self, _validator: &mut ScopeValidator) -> Result<(), ValidationError> {
        Ok(())
    }

    /// Checks a filled grid. The error continues a sentence that starts with [`Self::describe`].
    fn verify(&self, grid: &Grid) -> Result<(), String>;

    /// Adds the primitive constraints that are equivalent to the rule.
    fn compile(&self, sink: &mut dyn ConstraintSink);

    /// A noun phrase that locates the rule on the board, such as "the 17 cage at r1c1".
    fn describe(&self) -> String;

    /// The cells that the rule constrains.
    fn list_cells(&self) -> Vec<Cell>;

    /// Whether diagnosis may relax the rule: see [`Puzzle::relax_all_except`].
    fn is_relaxable(&self) -> bool {
        false
    }

    /// What is drawn over the board for this rule, unless the board itself shows it.
    fn get_decoration(&self) -> Option<Decoration> {
        None
    }
}

/// A shape over a rule's cells, in terms that every renderer can draw.
pub(crate) struct Decoration {
    pub shape: Shape,
    /// A sentence under the grid that explains the shape.
    pub legend: Option<&'static str>,
}

pub(crate) enum Shape {
    /// A dashed outline inside the cells, with `label` in its first corner.
    Outline { label: String },
    /// A straight line through all the cells, from edge to edge of the board.
    Diagonal,
}

impl Puzzle {
    /// Every rule: the houses, the clues, the unlisted runs, then the givens.
    pub fn rule_ids(&self) -> impl Iterator<Item = RuleId> {
        let houses = self.board.as_killer().into_iter().flat_map(|killer| killer.houses());
        let unlisted_runs = self.layout.find_unlisted_runs().into_iter();
        (houses.map(RuleId::House))
            .chain((0..self.clues.len() as u32).map(RuleId::Clue))
            .chain(unlisted_runs.map(|(start, direction)| RuleId::UnlistedRun(start, direction)))
            .chain(self.givens.keys().copied().map(RuleId::Given))
    }

    /// Calls `visit` with the rule `id`, which must be one of [`Self::rule_ids`].
    #[inline(always)]
    pub(crate) fn with_rule<T>(&self, id: RuleId, visit: impl FnOnce(&dyn Rule) -> T) -> T {
        match (id, &self.board) {
            (RuleId::House(house), Board::Killer(board)) => {
                visit(&house::HouseRule { board, house })
            }
            (RuleId::House(_), Board::Kakuro(_)) => unreachable!("a Kakuro has no houses"),
            (RuleId::Clue(index), Board::Killer(_)) => {
                visit(&cage::Cage(&self.clues[index as usize]))
            }
            (RuleId::Clue(index), Board::Kakuro(_)) => {
                let index = index as usize;
                visit(&run::Run { clue: &self.clues[index], direction: self.direction(index) })
            }
            (RuleId::UnlistedRun(start, direction), _) => {
                visit(&run::Run { clue: &self.layout.get_run(start, direction), direction: None })
            }
            (RuleId::Given(cell), _) => {
                visit(&given::Given { puzzle: self, cell, digit: self.givens[&cell] })
            }
        }
    }

    /// A noun phrase that locates the rule `id` on the board, such as "the 17 cage at r1c1".
    pub(crate) fn describe_rule(&self, id: RuleId) -> String {
        self.with_rule(id, |rule| rule.describe())
    }

    /// The rules that a setter may have mistyped: the clues that have sums, and the givens.
    pub(crate) fn list_relaxable_rules(&self) -> Vec<RuleId> {
        self.rule_ids().filter(|&id| self.with_rule(id, |rule| rule.is_relaxable())).collect()
    }

    /// The puzzle in which every relaxable rule but `kept` is relaxed: a clue loses its sum, and a
    /// given is removed. All-different constraints stay, and so do the ids of the other rules.
    pub(crate) fn relax_all_except(&self, kept: impl IntoIterator<Item = RuleId>) -> Self {
        let mut relaxed = self.clone();
        relaxed.clues.iter_mut().for_each(|clue| clue.sum = None);
        relaxed.givens.clear();
        for id in kept {
            match id {
                RuleId::Clue(index) => {
                    relaxed.clues[index as usize].sum = self.clues[index as usize].sum;
                }
                RuleId::Given(cell) => drop(relaxed.givens.insert(cell, self.givens[&cell])),
                RuleId::House(_) | RuleId::UnlistedRun(..) => {}
            }
        }
        relaxed
    }
}
