//! varisat as an engine.
//!
//! It cannot be interrupted, so it writes a proof to an [`Interrupter`], and stops when a write
//! fails.
//!
//! Invariant: the interrupter has a budget only during a search, so adding a clause never fails.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use cagesat_encodings::Lit;
use varisat::{ExtendFormula, ProofFormat};

use super::{BudgetedWriter, Engine, Outcome, Result};
use crate::solver::{Budget, SolverError};

pub(super) struct Varisat {
    solver: varisat::Solver<'static>,
    interrupter: Interrupter,
    scratch: Vec<varisat::Lit>,
}

impl Default for Varisat {
    fn default() -> Self {
        let (mut solver, interrupter) = (varisat::Solver::new(), Interrupter::default());
        // The DRAT formats panic on assumptions and added clauses.
        solver.write_proof(interrupter.clone(), ProofFormat::Varisat);
        Self { solver, interrupter, scratch: Vec::new() }
    }
}

impl Engine for Varisat {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.scratch.clear();
        self.scratch.extend(clause.iter().map(to_varisat_lit));
        self.solver.add_clause(&self.scratch);
    }

    fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<Outcome<Vec<Lit>>> {
        self.solver.assume(&assumptions.iter().map(to_varisat_lit).collect::<Vec<_>>());
        self.interrupter.0.replace(budget.clone());
        let result = self.solver.solve();
        self.interrupter.0.take();
        match result {
            Ok(true) => {
                let model = self.solver.model().into_iter().flatten();
                let convert_lit = |lit: varisat::Lit| Lit::from_dimacs(lit.to_dimacs() as i32);
                Ok(Outcome::Satisfiable(model.filter_map(convert_lit).collect()))
            }
            Ok(false) => Ok(Outcome::Unsatisfiable),
            Err(_) if budget.is_exhausted() => Ok(Outcome::Unknown),
            Err(error) => Err(SolverError::from_engine("varisat", error)),
        }
    }
}

pub(super) fn to_varisat_lit(lit: &Lit) -> varisat::Lit {
    varisat::Lit::from_index(lit.var().index(), lit.is_positive())
}

/// Discards its input, and fails once its budget is exhausted.
#[derive(Clone, Default)]
struct Interrupter(Rc<RefCell<Budget>>);

impl io::Write for Interrupter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BudgetedWriter::new(io::sink(), &self.0.borrow()).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
