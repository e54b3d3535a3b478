//! General-purpose SAT solvers on the full CNF.
//!
//! Invariant: an engine is reused only if it holds the whole formula and has never been
//! interrupted. Otherwise the next call builds a new one, from the model and the added clauses.

mod budgeted_writer;
mod proof;
mod splr;
mod varisat;

use cagesat_encodings::{Cnf, Lit, Sink};

use super::{
    Budget, Counters, DomainLiteral, LiteralValidator, Outcome, Result, Solver, SolverError,
};
use crate::encode::{Encoding, Formula, Numbering};
use crate::model::Model;

pub(crate) use budgeted_writer::BudgetedWriter;
pub(crate) use proof::write_drat_proof;

/// varisat on the CNF of `model`, which the first call to `solve` builds within its budget.
pub(crate) fn create_varisat(model: &Model, encoding: Encoding) -> Result<Box<dyn Solver>> {
    create_solver(model, encoding, varisat::Varisat::default)
}

/// splr on the CNF of `model`, which the first call to `solve` builds within its budget.
pub(crate) fn create_splr(model: &Model, encoding: Encoding) -> Result<Box<dyn Solver>> {
    create_solver(model, encoding, splr::Splr::default)
}

/// A SAT solver over Boolean literals.
pub(super) trait Engine: 'static {
    fn add_clause(&mut self, clause: &[Lit]);

    /// A solution is the true literals. After an error or `Unknown`, the engine must not be reused.
    fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<Outcome<Vec<Lit>>>;

    /// The statistics of all calls, if the engine reports them.
    fn get_counters(&self) -> Counters {
        Counters::default()
    }
}

struct CnfSolver<E> {
    model: Model,
    encoding: Encoding,
    added_clauses: Cnf,
    validator: LiteralValidator,
    new_engine: Box<dyn Fn() -> E>,
    engine: Option<E>,
    /// The formula's size, once it has been built.
    size: Counters,
    /// The statistics of discarded engines.
    past_counters: Counters,
}

/// A solver that loads the CNF of `model` into an engine on demand.
pub(super) fn create_solver<E: Engine>(
    model: &Model,
    encoding: Encoding,
    new_engine: impl Fn() -> E + 'static,
) -> Result<Box<dyn Solver>> {
    Formula::check(model, encoding)?;
    Ok(Box::new(CnfSolver {
        model: model.clone(),
        encoding,
        added_clauses: Cnf::default(),
        validator: LiteralValidator::new(model),
        new_engine: Box::new(new_engine),
        engine: None,
        size: Counters::default(),
        past_counters: Counters::default(),
    }))
}

impl<E: Engine> CnfSolver<E> {
    /// `None` if `budget` is exhausted first.
    fn build_engine(&mut self, budget: &Budget) -> Result<Option<E>> {
        let mut engine = (self.new_engine)();
        let mut loader = BudgetedSink(|clause: &[Lit]| engine.add_clause(clause), budget);
        let size = Formula::new(&self.model, self.encoding).send(&mut loader)?;
        // An exhausted budget stays exhausted, so this detects an incomplete load.
        if budget.is_exhausted() {
            return Ok(None);
        }
        self.size = Counters {
            variables: Some(size.variables),
            clauses: Some(size.clauses),
            fallbacks: Some(size.fallbacks),
            ..Counters::default()
        };
        self.added_clauses.clauses().for_each(|clause| engine.add_clause(clause));
        Ok(Some(engine))
    }
}

impl<E: Engine> Solver for CnfSolver<E> {
    fn add_clause(&mut self, clause: &[DomainLiteral]) {
        if !self.validator.accept_clause(clause) {
            return;
        }
        let numbering = Numbering::new(&self.model);
        let mut lits = Vec::with_capacity(clause.len());
        for &DomainLiteral { cell, digits } in clause {
            match (numbering.digits() - digits).single() {
                Some(excluded) => lits.push(!numbering.lit(cell, excluded)),
                None => lits.extend(numbering.lits(cell, digits)),
            }
        }
        self.added_clauses.add_clause(&lits);
        if let Some(engine) = &mut self.engine {
            engine.add_clause(&lits);
        }
    }

    fn solve(&mut self, assumptions: &[DomainLiteral], budget: &Budget) -> Result<Outcome> {
        self.validator.validate_query(assumptions)?;
        if budget.is_exhausted() {
            return Ok(Outcome::Unknown);
        }
        if self.engine.is_none() {
            self.engine = self.build_engine(budget)?;
        }
        let Some(mut engine) = self.engine.take() else { return Ok(Outcome::Unknown) };
        let numbering = Numbering::new(&self.model);
        let excluded = assumptions.iter().map(|lit| (lit.cell, numbering.digits() - lit.digits));
        let excluded = excluded.flat_map(|(cell, digits)| numbering.lits(cell, digits));
        let assumptions: Vec<Lit> = excluded.map(|lit| !lit).collect();
        let outcome = match engine.solve(&assumptions, budget)? {
            Outcome::Unknown => {
                self.past_counters = self.past_counters + engine.get_counters();
                return Ok(Outcome::Unknown);
            }
            Outcome::Unsatisfiable => Outcome::Unsatisfiable,
            Outcome::Satisfiable(lits) => match numbering.read(lits) {
                Ok(digits) => Outcome::Satisfiable(digits),
                Err(id) => return Err(SolverError::InvalidModel(self.model.cells()[id.index()])),
            },
        };
        self.engine = Some(engine);
        Ok(outcome)
    }

    fn get_counters(&self) -> Counters {
        self.size
            + self.past_counters
            + self.engine.as_ref().map(E::get_counters).unwrap_or_default()
    }
}

/// Passes each clause to a callback, until the budget is exhausted.
struct BudgetedSink<'a, F>(F, &'a Budget);

impl<F: FnMut(&[Lit])> Sink for BudgetedSink<'_, F> {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.0(clause);
    }

    fn is_closed(&self) -> bool {
        self.1.is_exhausted()
    }
}
