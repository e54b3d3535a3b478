//! Lets the encoders of pindakaas write into a [`Cnf`].
//!
//! Invariant: a literal has the same DIMACS number on both sides.

use std::num::NonZeroI32;

use pindakaas::{ClauseDatabase, Unsatisfiable, VarRange};

use crate::{Cnf, Lit};

pub(crate) struct Bridge<'a>(&'a mut Cnf);

impl Bridge<'_> {
    /// Runs an encoder. If it reports an unsatisfiable constraint, the empty clause is added.
    pub(crate) fn run(
        cnf: &mut Cnf,
        encode: impl FnOnce(&mut Bridge) -> Result<(), Unsatisfiable>,
    ) {
        if encode(&mut Bridge(cnf)).is_err() {
            cnf.require([]);
        }
    }
}

impl ClauseDatabase for Bridge<'_> {
    fn add_clause_from_slice(&mut self, clause: &[pindakaas::Lit]) -> Result<(), Unsatisfiable> {
        if clause.is_empty() {
            return Err(Unsatisfiable);
        }
        let from_pindakaas = |&lit| Lit::from_dimacs(i32::from(lit)).expect("a literal is never 0");
        self.0.require(clause.iter().map(from_pindakaas));
        Ok(())
    }

    fn new_var_range(&mut self, len: usize) -> VarRange {
        let mut vars = (0..len).map(|_| to_pindakaas(self.0.new_lit()).var());
        let Some(first) = vars.next() else { return VarRange::empty() };
        VarRange::new(first, vars.fold(first, |_, last| last))
    }
}

pub(crate) fn to_pindakaas(lit: Lit) -> pindakaas::Lit {
    pindakaas::Lit::from_raw(NonZeroI32::new(lit.to_dimacs()).expect("a literal is never 0"))
}
