//! DRAT proofs, from varisat.
//!
//! Invariant: the solver is new and searches once, since its DRAT output panics on incremental use.

use std::io::{self, Write};

use cagesat_encodings::{Lit, Sink};
use varisat::{ExtendFormula, ProofFormat};

use super::varisat::to_varisat_lit;
use super::{BudgetedSink, BudgetedWriter};
use crate::encode::{Encoding, Formula, Numbering};
use crate::model::Model;
use crate::solver::Budget;

/// Writes a textual DRAT proof that the CNF of `model` is unsatisfiable with `solution` blocked.
///
/// Returns `false` if it is satisfiable. An exhausted `budget` is an error.
pub(crate) fn write_drat_proof(
    model: &Model,
    encoding: Encoding,
    solution: &[u8],
    budget: &Budget,
    proof: impl Write,
) -> io::Result<bool> {
    let mut solver = varisat::Solver::new();
    solver.write_proof(BudgetedWriter::new(proof, budget), ProofFormat::Drat);
    let add_clause =
        |lits: &[Lit]| solver.add_clause(&Vec::from_iter(lits.iter().map(to_varisat_lit)));
    let mut sink = BudgetedSink(add_clause, budget);
    Formula::new(model, encoding).send(&mut sink)?;
    if sink.is_closed() {
        return Err(io::ErrorKind::TimedOut.into());
    }
    sink.add_clause(&Numbering::new(model).build_blocking_clause(solution));
    let is_satisfiable = solver.solve().map_err(io::Error::other)?;
    solver.close_proof().map_err(io::Error::other)?;
    Ok(!is_satisfiable)
}
