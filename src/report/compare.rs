//! The compare command.
//!
//! Invariant: every puzzle of a request runs the same configurations, in the same order, and the
//! trials that finish agree on the verdict.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use itertools::{Itertools, iproduct};
use serde::Serialize;
use strum::VariantArray;

use super::reflection::define_request;
use super::{Body, Context, Error, Report, Request, RequestError, Result, SolverName, Status};
use crate::encode::{AtMostOne, Encoding, Formula, Sums};
use crate::format::Reading;
use crate::model::RuleSet;
use crate::parallel::{Task, map_ordered};
use crate::query::build_model;
use crate::solver::external::External;
use crate::text::escape_controls;
use crate::{Answer, Backend, Options, Puzzle, Verdict};

/// Some encodings take hours on a puzzle that others solve at once.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

define_request! {
    /// Measures each solver with each encoding. `timeout` applies to each trial, and is 10 seconds
    /// by default.
    pub struct CompareRequest {
        /// The built-in solvers. Default: all, or none if there is an external solver.
        pub solver: Vec<SolverName>,
        /// The external solvers. They run commands, so they are never deserialized.
        #[serde(skip)]
        pub external: Vec<External>,
        /// The sum encodings. Default: all.
        pub sums: Vec<Sums>,
        /// The at-most-one encodings. Default: all.
        #[serde(alias = "at_most_one")]
        pub at_most_one: Vec<AtMostOne>,
        /// The rule sets. Default: implied.
        pub rules: Vec<RuleSet>,
        /// Propagate all the rules before each search.
        pub presolve: bool,
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct TrialResult {
    solver: String,
    rules: RuleSet,
    sums: Option<Sums>,
    at_most_one: Option<AtMostOne>,
    variables: Option<u64>,
    clauses: Option<u64>,
    fallbacks: Option<u64>,
    verdict: Verdict,
    ms: f64,
    #[serde(skip)]
    status: Status,
}

fn run_trial(puzzle: &Puzzle, options: &Options) -> Result<TrialResult, crate::Error> {
    let (backend, encoding) = (&options.backend, options.encoding);
    let measure = || Formula::new(&build_model(puzzle, options), encoding).measure();
    let size = (*backend != Backend::Native).then(measure).transpose()?;
    let Answer { verdict, timed_out, stats, .. } = crate::solve(puzzle, options)?;
    Ok(TrialResult {
        solver: stats.solver,
        rules: encoding.rules,
        sums: size.map(|_| encoding.sums),
        at_most_one: size.map(|_| encoding.at_most_one),
        variables: size.map(|size| size.variables),
        clauses: size.map(|size| size.clauses),
        fallbacks: size.map(|size| size.fallbacks),
        verdict,
        ms: stats.ms,
        status: Status::from_search(timed_out, verdict != Verdict::None),
    })
}

fn default_to_all<T: VariantArray>(selection: &[T]) -> &[T] {
    if selection.is_empty() { T::VARIANTS } else { selection }
}

impl CompareRequest {
    fn list_backends(&self) -> Vec<Backend> {
        let names =
            if self.external.is_empty() { default_to_all(&self.solver) } else { &self.solver };
        let external = self.external.iter().cloned().map(Backend::External);
        names.iter().map(|&name| name.into()).chain(external).collect()
    }

    /// Each solver with each encoding that it can use, on one thread.
    fn list_configurations(&self, limits: &Options) -> Vec<Options> {
        let (timeout, presolve) = (limits.timeout.or(Some(DEFAULT_TIMEOUT)), self.presolve);
        let base = Options { timeout, presolve, threads: 1, ..limits.clone() };
        let rules = if self.rules.is_empty() { &[RuleSet::Implied] } else { &self.rules[..] };
        let (sums, at_most_one) = (default_to_all(&self.sums), default_to_all(&self.at_most_one));
        let product = iproduct!(self.list_backends(), rules, sums, at_most_one);
        let configurations = product.map(|(backend, &rules, &sums, &at_most_one)| Options {
            backend,
            encoding: Encoding { sums, at_most_one, rules },
            ..base.clone()
        });
        let get_key = |Options { backend, encoding, .. }: &Options| match backend {
            Backend::Native => format!("{backend:?} {}", encoding.rules),
            _ => format!("{} {encoding:?}", backend.name()),
        };
        configurations.unique_by(get_key).collect()
    }
}

impl Request for CompareRequest {
    const IS_SEQUENTIAL: bool = true;

    fn build_options(&self) -> Result<Options, RequestError> {
        let needs_cnf = !self.sums.is_empty() || !self.at_most_one.is_empty();
        if needs_cnf && self.list_backends().iter().all(|backend| *backend == Backend::Native) {
            return Err(RequestError::NativeEncoding);
        }
        self.common.build_options()
    }

    fn answer(&self, reading: Reading, context: &Context) -> Result<Report> {
        let puzzle = reading.settle(context.options)?;
        let configurations = self.list_configurations(context.options);
        let (mut results, run) = (Vec::new(), |options, _: &Task| run_trial(&puzzle, options));
        let thread_count = context.options.threads.min(configurations.len());
        map_ordered(configurations.iter(), thread_count, None, run, |result| {
            let has_failed = !matches!(result, Ok(Ok(_)));
            results.push(result);
            if has_failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let results: Vec<_> = results.into_iter().collect::<Result<Result<_, _>, _>>()??;
        if context.get_text_options().is_cancelled {
            return Err(Error::Cancelled);
        }
        let finished = results.iter().filter(|result| result.status != Status::Timeout);
        if let Some((a, b)) = finished.tuple_windows().find(|(a, b)| a.verdict != b.verdict) {
            return Err(
                crate::Error::Internal(format!("the solvers disagree: {a:?}, {b:?}")).into()
            );
        }
        let status = results.iter().map(|result| result.status).max().unwrap_or_default();
        Ok(Report::new(puzzle, context, status, Body::Compare { results }))
    }
}

/// The means over the reports of one [`CompareRequest`]. It displays a row for each configuration.
#[derive(Clone, Debug, Default)]
pub struct CompareTable {
    /// Each configuration's summed sizes and time, and its count of finished trials.
    totals: Vec<(TrialResult, u64)>,
    puzzle_count: u64,
}

impl CompareTable {
    /// Adds the trials of `report`. A report of another command is ignored.
    pub fn add_report(&mut self, report: &Report) -> &Self {
        let Body::Compare { results } = &report.body else { return self };
        self.puzzle_count += 1;
        for (index, result) in results.iter().enumerate() {
            let finished_count = u64::from(result.status != Status::Timeout);
            let Some((total, total_count)) = self.totals.get_mut(index) else {
                self.totals.push((result.clone(), finished_count));
                continue;
            };
            total.variables = total.variables.zip(result.variables).map(|(a, b)| a + b);
            total.clauses = total.clauses.zip(result.clauses).map(|(a, b)| a + b);
            total.ms += result.ms;
            *total_count += finished_count;
        }
        self
    }
}

impl fmt::Display for CompareTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn format_cell(value: Option<impl ToString>) -> String {
            value.map_or("-".into(), |value| value.to_string())
        }
        let count @ 1.. = self.puzzle_count else { return Ok(()) };
        let format_mean = |sum: Option<u64>| format_cell(sum.map(|sum| (sum + count / 2) / count));
        let header =
            ["solver", "rules", "sums", "at-most-one", "variables", "clauses", "finished", "ms"];
        let mut rows = vec![header.map(String::from)];
        for (total, finished_count) in &self.totals {
            let bound = if *finished_count < count { ">" } else { "" };
            rows.push([
                escape_controls(&total.solver).into(),
                total.rules.to_string(),
                format_cell(total.sums),
                format_cell(total.at_most_one),
                format_mean(total.variables),
                format_mean(total.clauses),
                format!("{finished_count}/{count}"),
                format!("{bound}{:.2}", total.ms / count as f64),
            ]);
        }
        let pad_cell = |(column, text): (usize, &String)| {
            let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
            if column < 4 { format!("{text:<width$}") } else { format!("{text:>width$}") }
        };
        for row in &rows {
            writeln!(f, "{}", row.iter().enumerate().map(pad_cell).join("  "))?;
        }
        writeln!(f, "Means for one puzzle. The time is to encode, solve and check uniqueness.")
    }
}
