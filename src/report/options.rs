//! The groups of options that requests share.
//!
//! Invariant: an option either takes effect or is rejected.

use std::time::Duration;

use super::reflection::define_options;
use super::{Error, ErrorReport, RequestError, Result, Wording};
use crate::encode::{AtMostOne, Encoding, Sums};
use crate::format::{Entry, Format, Reading};
use crate::model::RuleSet;
use crate::parallel::catch_panic;
use crate::solver::external::External;
use crate::{Backend, Options};

define_options! {
    /// How to read the input, and the limits on the work.
    pub struct CommonOptions {
        /// Read the input in this format instead of detecting it.
        pub from: Option<Format>,
        /// Use only the cages and givens, and ignore any rules that the input states in prose.
        #[serde(alias = "ignore_rules_text")]
        pub ignore_rules_text: bool,
        /// The number of threads. Default: all cores.
        pub threads: Option<usize>,
        /// The timeout for each puzzle, in seconds.
        pub timeout: Option<f64>,
    }
}

impl CommonOptions {
    /// Validates `threads` and `timeout`, and returns the default options with those limits.
    pub fn build_options(&self) -> Result<Options, RequestError> {
        if self.threads.is_some_and(|count| !(1..=1024).contains(&count)) {
            return Err(RequestError::InvalidValue("threads", "from 1 to 1024"));
        }
        if !self.timeout.is_none_or(|seconds| seconds > 0.0) {
            return Err(RequestError::InvalidValue("timeout", "a number of seconds above 0"));
        }
        let count_cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let to_duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let threads = self.threads.unwrap_or_else(count_cores);
        Ok(Options { threads, timeout: self.timeout.map(to_duration), ..Options::default() })
    }

    /// Parses `entry` and calls `work` on it. An error or a panic is reported with the entry's
    /// position and the puzzle's id.
    pub fn with_reading<T>(
        &self,
        entry: &Entry,
        wording: &Wording,
        work: impl FnOnce(Reading) -> Result<T>,
    ) -> Result<T, ErrorReport> {
        let mut id = None;
        let result = catch_panic(|| {
            let mut reading =
                entry.read_with_prose().inspect_err(|error| id = error.id().map(str::to_owned))?;
            if self.ignore_rules_text {
                reading.discard_prose();
            }
            id.clone_from(&reading.puzzle().labels.id);
            work(reading)
        });
        let result = result.map_err(Error::Panic).flatten();
        result.map_err(|error| ErrorReport::at_entry(error, entry, id, wording))
    }
}

define_options! {
    /// How a puzzle becomes a formula.
    pub struct EncodingOptions {
        /// The CNF encoding of a sum. Default: combinations.
        pub sums: Option<Sums>,
        /// The CNF encoding of an at-most-one constraint. Default: pairwise.
        #[serde(alias = "at_most_one")]
        pub at_most_one: Option<AtMostOne>,
        /// The rules to encode. Default: implied.
        pub rules: Option<RuleSet>,
        /// Propagate all the rules before the search. A formula excludes the eliminated digits. The
        /// native solver, which otherwise adds implied rules lazily, starts without those digits.
        pub presolve: bool,
    }
}

impl EncodingOptions {
    pub(super) fn needs_cnf(&self) -> bool {
        self.sums.is_some() || self.at_most_one.is_some()
    }

    /// Overrides `options` with the fields that are set.
    pub(super) fn apply_to(&self, options: Options) -> Options {
        let encoding = Encoding {
            sums: self.sums.unwrap_or(options.encoding.sums),
            at_most_one: self.at_most_one.unwrap_or(options.encoding.at_most_one),
            rules: self.rules.unwrap_or(options.encoding.rules),
        };
        Options { encoding, presolve: self.presolve, ..options }
    }
}

define_choices! {
    /// A built-in solver.
    pub enum SolverName {
        /// The built-in CDCL solver, with lazy clause generation.
        Native,
        /// varisat, on the full CNF.
        Varisat,
        /// splr, on the full CNF.
        Splr,
    }
}

impl From<SolverName> for Backend {
    fn from(name: SolverName) -> Self {
        match name {
            SolverName::Native => Self::Native,
            SolverName::Varisat => Self::Varisat,
            SolverName::Splr => Self::Splr,
        }
    }
}

define_options! {
    /// Which solver searches.
    pub struct SolverOptions {
        /// The solver. Default: native, or varisat with `sums` or `at-most-one`.
        pub solver: Option<SolverName>,
        /// An external solver. It runs a command, so it is never deserialized.
        #[serde(skip)]
        pub external: Option<External>,
    }
}

impl SolverOptions {
    pub(super) fn build_options(
        &self,
        encoding: &EncodingOptions,
        common: &CommonOptions,
    ) -> Result<Options, RequestError> {
        let backend = match (&self.external, self.solver) {
            (Some(_), Some(_)) => return Err(RequestError::Conflict("external", "solver")),
            (Some(external), None) => Backend::External(external.clone()),
            (None, Some(SolverName::Native)) if encoding.needs_cnf() => {
                return Err(RequestError::NativeEncoding);
            }
            (None, Some(name)) => name.into(),
            (None, None) if encoding.needs_cnf() => Backend::Varisat,
            (None, None) => Backend::Native,
        };
        Ok(encoding.apply_to(Options { backend, ..common.build_options()? }))
    }
}
