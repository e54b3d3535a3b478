//! The solver, encoding and limits of a query.

use std::time::Duration;

use crate::encode::Encoding;
use crate::model::Model;
use crate::solver::external::External;
use crate::solver::native::NativeSolver;
use crate::solver::{Budget, CancellationToken, Solver, SolverError, cnf};

/// A solver.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The built-in CDCL solver with lazy clause generation. It uses only [`Encoding::rules`].
    #[default]
    Native,
    /// varisat, on the full CNF.
    Varisat,
    /// splr, on the full CNF.
    Splr,
    /// An external DIMACS solver, on the full CNF.
    External(External),
}

impl Backend {
    /// Its name, or an external solver's command.
    pub fn name(&self) -> &str {
        match self {
            Self::Native => "native",
            Self::Varisat => "varisat",
            Self::Splr => "splr",
            Self::External(external) => external.command(),
        }
    }

    /// The command of an external solver, whose "unsatisfiable" cannot be verified.
    pub fn trusted(&self) -> Option<&str> {
        matches!(self, Self::External(_)).then(|| self.name())
    }

    /// Creates an instance of this solver for `model`.
    pub fn open<'m>(
        &self,
        model: &'m Model,
        encoding: Encoding,
    ) -> Result<Box<dyn Solver + 'm>, SolverError> {
        match self {
            Self::Native => Ok(Box::new(NativeSolver::new(model, encoding.rules))),
            Self::Varisat => cnf::create_varisat(model, encoding),
            Self::Splr => cnf::create_splr(model, encoding),
            Self::External(external) => external.open(model, encoding),
        }
    }
}

/// The options of a query. The default is the native solver on one thread, with no timeout.
#[derive(Clone, Debug)]
pub struct Options {
    /// The solver.
    pub backend: Backend,
    /// How the puzzle becomes clauses.
    pub encoding: Encoding,
    /// Whether to reduce the domains by propagation before encoding or searching.
    pub presolve: bool,
    /// The time allowed for one puzzle.
    pub timeout: Option<Duration>,
    /// The maximum thread count for one puzzle. Threads start only during a long search.
    pub threads: usize,
    /// Interrupts the query from another thread, like an expired timeout.
    pub cancel: Option<CancellationToken>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            backend: Backend::Native,
            encoding: Encoding::default(),
            presolve: false,
            timeout: None,
            threads: 1,
            cancel: None,
        }
    }
}

impl Options {
    /// The budget for one puzzle, starting now.
    pub fn start_budget(&self) -> Budget {
        Budget::new(self.timeout, self.cancel.clone())
    }
}
