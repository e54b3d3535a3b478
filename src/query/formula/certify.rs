//! A DRAT proof of uniqueness that an external checker can verify.
//!
//! Invariant: the verdict is `Unique` only if two solvers agree and the certificate is complete.

use std::io::{self, Write};

use super::export::list_digits;
use crate::encode::{Formula, FormulaSize, write_dimacs};
use crate::puzzle::{Grid, Puzzle};
use crate::query::{Error, Options, Verdict, build_model, solve};
use crate::solver::cnf::{BudgetedWriter, write_drat_proof};

/// The conventional file names of the solution, the blocked CNF and the proof, in that order.
pub const CERTIFICATE_FILES: [&str; 3] = ["solution.json", "blocked.cnf", "blocked.drat"];

/// The result of [`certify`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certification {
    /// `Unique` exactly if the certificate is complete; `Solved` or `Unknown` after a timeout.
    pub verdict: Verdict,
    /// Up to two verified grids.
    pub solutions: Vec<Grid>,
    /// The size of the formula, if the certificate is complete.
    pub formula: Option<FormulaSize>,
}

/// If the puzzle is unique, writes a certificate to `outputs`, in the order of
/// [`CERTIFICATE_FILES`]. After any other result, their content must be discarded.
///
/// The proof is varisat's. It depends only on the puzzle's rules if the options have
/// [`crate::model::RuleSet::Plain`] and no `presolve`.
pub fn certify(
    puzzle: &Puzzle,
    options: &Options,
    outputs: [impl Write; 3],
) -> Result<Certification, Error> {
    let (budget, encoding) = (options.start_budget(), options.encoding);
    // This search is not part of the proof, so it may use the implied constraints.
    let answer = solve(puzzle, &Options { encoding: Default::default(), ..options.clone() })?;
    let result =
        Certification { verdict: answer.verdict, solutions: answer.solutions, formula: None };
    if result.verdict != Verdict::Unique {
        return Ok(result);
    }
    let (model, digits) = (build_model(puzzle, options), list_digits(puzzle, &result.solutions[0]));
    Formula::check(&model, encoding)?;
    let [mut solution_out, formula_out, proof_out] = outputs;
    let write_certificate = || -> io::Result<_> {
        solution_out.write_all((serde_json::to_string(&result.solutions[0])? + "\n").as_bytes())?;
        solution_out.flush()?;
        let formula_out = &mut BudgetedWriter::new(formula_out, &budget);
        let size = write_dimacs(puzzle, &model, encoding, Some(&digits), formula_out)?;
        Ok(write_drat_proof(&model, encoding, &digits, &budget, proof_out)?.then_some(size))
    };
    match write_certificate() {
        Ok(None) => Err(Error::Internal("the solvers disagree on uniqueness".into())),
        Ok(formula) => Ok(Certification { formula, ..result }),
        Err(_) if budget.is_exhausted() => Ok(Certification { verdict: Verdict::Solved, ..result }),
        Err(error) => Err(error.into()),
    }
}
