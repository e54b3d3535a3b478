//! A formula in memory, and the trait for receivers of clauses.
//!
//! Invariant: a [`Cnf`] counts every variable that its clauses use.

use crate::{Lit, Var};

/// A receiver of clauses: a file, a solver or a formula.
pub trait Sink {
    /// Requires one of the literals to be true. An empty clause is a contradiction.
    fn add_clause(&mut self, clause: &[Lit]);

    /// Adds a copy of `pattern` over other variables.
    fn add_renamed(&mut self, pattern: &Cnf, renaming: Renaming<'_>) {
        let mut renamed = Vec::with_capacity(32);
        for clause in pattern.clauses() {
            renamed.clear();
            renamed.extend(clause.iter().map(|&lit| renaming.apply(lit)));
            self.add_clause(&renamed);
        }
    }

    /// Whether it discards further clauses, so that the sender may stop.
    fn is_closed(&self) -> bool {
        false
    }
}

/// A sink that discards every clause.
pub struct NullSink;

impl Sink for NullSink {
    fn add_clause(&mut self, _: &[Lit]) {}

    fn add_renamed(&mut self, _: &Cnf, _: Renaming<'_>) {}
}

/// A map from a pattern's variables to those of a larger formula.
#[derive(Clone, Copy, Debug)]
pub struct Renaming<'a> {
    /// The literals that replace the pattern's first variables.
    pub inputs: &'a [Lit],
    /// The index from which its other variables are numbered.
    pub first_auxiliary: usize,
}

impl Renaming<'_> {
    #[inline]
    fn apply(self, lit: Lit) -> Lit {
        let index = lit.var().index();
        let renamed = match self.inputs.get(index) {
            Some(&input) => input,
            None => Var::from_index(self.first_auxiliary + index - self.inputs.len()).positive(),
        };
        if lit.is_positive() { renamed } else { !renamed }
    }
}

/// A conjunction of clauses, stored in one array.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cnf {
    variables: usize,
    literals: Vec<Lit>,
    /// Where in `literals` each clause ends.
    ends: Vec<usize>,
}

impl Cnf {
    /// A new variable.
    pub fn new_lit(&mut self) -> Lit {
        self.variables += 1;
        Var::from_index(self.variables - 1).positive()
    }

    /// Some new variables, numbered consecutively.
    pub fn new_lits(&mut self, count: usize) -> Vec<Lit> {
        (0..count).map(|_| self.new_lit()).collect()
    }

    /// Requires one of the literals to be true.
    #[inline]
    pub fn require(&mut self, clause: impl IntoIterator<Item = Lit>) {
        for lit in clause {
            self.variables = self.variables.max(lit.var().index() + 1);
            self.literals.push(lit);
        }
        self.ends.push(self.literals.len());
    }

    /// The number of variables, including those in no clause.
    pub fn variable_count(&self) -> usize {
        self.variables
    }

    /// The number of clauses.
    pub fn clause_count(&self) -> usize {
        self.ends.len()
    }

    /// The clauses, in the order added.
    #[inline]
    pub fn clauses(&self) -> impl Iterator<Item = &[Lit]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.literals[std::mem::replace(start, end)..end]))
    }
}

impl Sink for Cnf {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.require(clause.iter().copied());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renaming_keeps_signs_and_offsets_auxiliary_variables() {
        let mut pattern = Cnf::default();
        let (input, auxiliary) = (pattern.new_lit(), pattern.new_lit());
        pattern.require([!input, auxiliary]);
        pattern.require([]);
        pattern.require([input, !auxiliary]);
        let mut copy = Cnf::default();
        let inputs = [Lit::from_dimacs(-3).unwrap()];
        copy.add_renamed(&pattern, Renaming { inputs: &inputs, first_auxiliary: 6 });
        let numbers = |clause: &[Lit]| clause.iter().map(|lit| lit.to_dimacs()).collect::<Vec<_>>();
        assert_eq!(copy.clauses().map(numbers).collect::<Vec<_>>(), [&[3, 7][..], &[], &[-3, -7]]);
        assert_eq!(copy.variable_count(), 7);
    }
}
