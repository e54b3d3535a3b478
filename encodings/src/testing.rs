//! Two test oracles that share no code with the encoders.

use std::collections::HashSet;

use itertools::Itertools;
use varisat::ExtendFormula;

use crate::{Cnf, Lit};

/// Decides which assignments extend to a model.
pub(crate) struct Oracle(varisat::Solver<'static>);

impl Oracle {
    pub(crate) fn new(cnf: &Cnf) -> Self {
        let mut solver = varisat::Solver::new();
        cnf.clauses().for_each(|clause| solver.add_clause(&to_varisat(clause.iter().copied())));
        Self(solver)
    }

    pub(crate) fn is_satisfiable(&mut self, lits: impl Iterator<Item = Lit>) -> bool {
        self.0.assume(&to_varisat(lits));
        self.0.solve().unwrap()
    }
}

fn to_varisat(lits: impl Iterator<Item = Lit>) -> Vec<varisat::Lit> {
    lits.map(|lit| varisat::Lit::from_dimacs(lit.to_dimacs() as isize)).collect()
}

/// The literals that unit propagation makes true, starting from some that cause no conflict.
pub(crate) fn propagate(cnf: &Cnf, start: impl IntoIterator<Item = Lit>) -> HashSet<Lit> {
    let mut known: HashSet<Lit> = start.into_iter().collect();
    loop {
        let before = known.len();
        for clause in cnf.clauses() {
            if let Ok(&unit) = clause.iter().filter(|&&lit| !known.contains(&!lit)).exactly_one() {
                known.insert(unit);
            }
        }
        if known.len() == before {
            return known;
        }
    }
}
