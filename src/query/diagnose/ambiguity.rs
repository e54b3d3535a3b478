//! Finds the cells on which solutions differ, and givens that leave exactly one solution.
//!
//! Invariant: a digit is listed for a cell only if a solution has it there.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Progress, Task};
use crate::model::{CellId, Digits, Model, RuleSet};
use crate::puzzle::{Cell, Givens, Grid};
use crate::query::Error;
use crate::query::backbone::BackboneSolver;
use crate::solver::native::NativeSolver;
use crate::solver::{DomainLiteral, Outcome, Solver, build_blocking_clause};

/// How the solutions of a puzzle differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ambiguity {
    /// Each cell outside the backbone, with the digits that it takes.
    pub open: BTreeMap<Cell, Digits>,
    /// Whether `open` is proved to have every such cell and digit.
    pub exact: bool,
    /// Givens that make the puzzle unique, unless the timeout expired before the proof.
    pub pin: Option<Pin>,
}

/// Givens that exclude every solution but the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    /// The givens to add.
    pub givens: Givens,
    /// Whether it is proved that none of them is redundant.
    pub minimal: bool,
}

/// The conflict limit of the first pass. It is low, so that a timeout affects only hard cells.
const INITIAL_CONFLICT_LIMIT: u64 = 100;
/// The first pass ends after this many hard cells, because one disjunction may be cheaper.
const INITIAL_MAX_DEFERRED: usize = 8;
/// After this many conflicts the pin gets one more given, instead of a longer uniqueness proof.
const PIN_CONFLICT_LIMIT: u64 = 1000;

/// `solutions` are those already known, and the pin selects the first.
pub(super) fn find_ambiguity(task: Task, solutions: &[Grid]) -> Result<Ambiguity, Error> {
    let models = split_into_components(Model::new(task.puzzle));
    let mut searches: Vec<_> =
        models.iter().map(|model| ComponentSearch::new(task, model, solutions)).collect();
    let report_open = |cell_count| (task.on_progress)(Progress::Open(cell_count));
    let mut conflict_limit = INITIAL_CONFLICT_LIMIT;
    for search in &mut searches {
        search.backbone.test_each_cell(conflict_limit, INITIAL_MAX_DEFERRED, report_open)?;
    }
    searches.iter_mut().try_for_each(ComponentSearch::build_pin)?;
    while !searches.iter().all(ComponentSearch::is_complete) && !task.context.is_exhausted() {
        conflict_limit = conflict_limit.saturating_mul(4);
        for search in &mut searches {
            if search.backbone.undecided.len() > 1 {
                report_open(search.backbone.undecided.len());
                search.backbone.test_all_cells(conflict_limit)?;
            }
            search.minimize_pin(conflict_limit)?;
            search.backbone.test_each_cell(conflict_limit, usize::MAX, report_open)?;
        }
    }
    let pin = Some(Pin { givens: Givens::new(), minimal: true });
    let mut ambiguity = Ambiguity { open: BTreeMap::new(), exact: true, pin };
    searches.into_iter().for_each(|search| search.merge_into(&mut ambiguity));
    Ok(ambiguity)
}

/// Independent models that together have every cell that propagation does not fix.
fn split_into_components(model: Model) -> Vec<Model> {
    if !model.is_decomposable() {
        return vec![model];
    }
    let mut solver = NativeSolver::new(&model, RuleSet::Implied);
    solver.add_implied_constraints();
    let domains = solver.propagate_root().expect("propagation keeps every solution");
    let fixed: Vec<u8> = domains.map(|digits| digits.single().unwrap_or(0)).collect();
    model.find_components(&fixed).iter().map(|component| component.model).collect()
}

/// The search in one component for solutions other than `first_solution`.
struct ComponentSearch<'a> {
    task: Task<'a>,
    backbone: BackboneSolver<'a>,
    first_solution: Vec<u8>,
    /// Cells whose digits in `first_solution` exclude every other solution, once that is proved.
    pin: Option<Vec<CellId>>,
    /// The cells of `pin` that may be redundant.
    undecided: Vec<CellId>,
}

impl<'a> ComponentSearch<'a> {
    fn new(task: Task<'a>, model: &'a Model, solutions: &[Grid]) -> Self {
        let cells = model.cells().iter();
        let first_solution: Vec<u8> = cells.clone().map(|&cell| solutions[0][cell]).collect();
        let mut solver = task.context.create_solver(model);
        solver.add_clause(&build_blocking_clause(&first_solution));
        let mut backbone = BackboneSolver::new(task.context, model, solver);
        for grid in solutions {
            backbone.record_solution(cells.clone().map(|&cell| grid[cell]));
        }
        Self { task, backbone, first_solution, pin: None, undecided: Vec::new() }
    }

    fn is_complete(&self) -> bool {
        self.backbone.undecided.is_empty() && self.pin.is_some() && self.undecided.is_empty()
    }

    fn merge_into(self, ambiguity: &mut Ambiguity) {
        self.task.context.record_counters(self.backbone.solver.get_counters());
        let cells = self.backbone.model.cells();
        let witnessed = cells.iter().copied().zip(self.backbone.witnessed);
        ambiguity.open.extend(witnessed.filter(|(_, digits)| digits.len() > 1));
        ambiguity.exact &= self.backbone.undecided.is_empty();
        ambiguity.pin = ambiguity.pin.take().zip(self.pin).map(|(mut pin, ids)| {
            let get_given = |id: CellId| (cells[id.index()], self.first_solution[id.index()]);
            pin.givens.extend(ids.into_iter().map(get_given));
            Pin { minimal: pin.minimal && self.undecided.is_empty(), ..pin }
        });
    }

    fn get_pin_literal(&self, cell: CellId) -> DomainLiteral {
        DomainLiteral::equal(cell, self.first_solution[cell.index()])
    }

    /// Adds givens greedily until uniqueness is proved within [`PIN_CONFLICT_LIMIT`].
    fn build_pin(&mut self) -> Result<(), Error> {
        let (mut assumptions, mut is_pinned) = (Vec::new(), vec![false; self.first_solution.len()]);
        while !self.task.context.is_exhausted() {
            let given_count = assumptions.len();
            (self.task.on_progress)(Progress::Pin { given_count, undecided_count: given_count });
            let outcome = self.backbone.solve(&assumptions, Some(PIN_CONFLICT_LIMIT))?;
            if outcome == Outcome::Unsatisfiable {
                self.undecided = assumptions.iter().map(|literal| literal.cell).collect();
                self.pin = Some(self.undecided.clone());
                break;
            }
            let may_differ = |index: usize| match &outcome {
                Outcome::Satisfiable(other) => other[index] != self.first_solution[index],
                Outcome::Unsatisfiable | Outcome::Unknown => true,
            };
            // The cell with the most digits is likely to exclude the most solutions.
            let best_cell = (self.backbone.model.cell_ids())
                .filter(|cell| !is_pinned[cell.index()] && may_differ(cell.index()))
                .min_by_key(|cell| Reverse(self.backbone.witnessed[cell.index()].len()));
            if let Some(cell) = best_cell {
                is_pinned[cell.index()] = true;
                assumptions.push(self.get_pin_literal(cell));
            }
        }
        Ok(())
    }

    /// Deletes each given that the others imply, in reverse order of insertion.
    fn minimize_pin(&mut self, conflict_limit: u64) -> Result<(), Error> {
        let Some(mut pin) = self.pin.take() else { return Ok(()) };
        for index in (0..self.undecided.len()).rev() {
            let (cell, undecided_count) = (self.undecided[index], self.undecided.len());
            (self.task.on_progress)(Progress::Pin { given_count: pin.len(), undecided_count });
            let others = pin.iter().filter(|&&other| other != cell);
            let mut assumptions = Vec::from_iter(others.map(|&other| self.get_pin_literal(other)));
            assumptions.push(DomainLiteral::not_equal(cell, self.first_solution[cell.index()]));
            match self.backbone.solve(&assumptions, Some(conflict_limit))? {
                Outcome::Unsatisfiable => pin.retain(|&other| other != cell),
                Outcome::Satisfiable(_) => {}
                Outcome::Unknown => continue,
            }
            self.undecided.remove(index);
        }
        self.pin = Some(pin);
        Ok(())
    }
}
