//! The solve command.

use std::io;

use serde::Serialize;

use super::reflection::define_request;
use super::text::{GENERIC_CAUSE, TextWriter, format_attribution};
use super::{Body, Context, EncodingOptions, Report, Request, RequestError, Result};
use super::{SolverOptions, Status};
use crate::diagnose::simple_cause;
use crate::format::Reading;
use crate::text::escape_controls;
use crate::{Answer, Grid, Options, Stats, Verdict};

define_request! {
    /// Solves puzzles, and determines whether each solution is unique.
    pub struct SolveRequest {
        /// Stop at the first solution, without checking uniqueness.
        pub first: bool,
        /// The solver.
        #[serde(flatten)]
        pub backend: SolverOptions,
        /// The encoding.
        #[serde(flatten)]
        pub encoding: EncodingOptions,
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct SolveBody {
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    according_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules_text: Option<String>,
    pub solutions: Vec<Grid>,
    stats: Stats,
    #[serde(skip)]
    timed_out: bool,
}

impl Request for SolveRequest {
    fn build_options(&self) -> Result<Options, RequestError> {
        self.backend.build_options(&self.encoding, &self.common)
    }

    fn answer(&self, reading: Reading, context: &Context) -> Result<Report> {
        let options = context.options;
        let rules_text = reading.prose().filter(|_| reading.has_unknown_rules()).map(String::from);
        let Answer { verdict, solutions, timed_out, stats } = match rules_text {
            None if self.first => crate::solve_first(reading.check(options)?, options)?,
            _ => reading.solve(options)?,
        };
        let is_refuted = matches!(verdict, Verdict::Unique | Verdict::None);
        let according_to = options.backend.trusted().filter(|_| is_refuted).map(String::from);
        let body = SolveBody { verdict, according_to, rules_text, solutions, stats, timed_out };
        let status = Status::from_search(timed_out, verdict != Verdict::None);
        Ok(Report::new(reading.ignoring_prose(), context, status, Body::Solve(body)))
    }
}

impl SolveBody {
    pub fn write_text(&self, out: &mut TextWriter) -> io::Result<()> {
        out.write_heading()?;
        let difference_count = out.draw_solutions(&self.solutions)?;
        let cause = (self.verdict == Verdict::None).then(|| simple_cause(out.puzzle)).flatten();
        let sentence = match self.verdict {
            Verdict::Unique => "Unique: this is the only solution".into(),
            Verdict::Multiple => match difference_count {
                1 => "Multiple solutions: these two differ in the marked cell".into(),
                n => format!("Multiple solutions: these two differ in the {n} marked cells"),
            },
            Verdict::None => format!("No solution: {}", cause.as_deref().unwrap_or(GENERIC_CAUSE)),
            Verdict::Solved if !self.timed_out => match self.rules_text {
                Some(_) => "Solved: this is the link's own solution".into(),
                None => "Solved; uniqueness was not checked".into(),
            },
            Verdict::Solved | Verdict::Unknown => out.options.describe_timeout(self.verdict),
        };
        let solver = self.according_to.as_deref().filter(|_| cause.is_none());
        out.write_verdict(sentence + &format_attribution(solver), self.stats.ms)?;
        if let Some(prose) = &self.rules_text {
            writeln!(out, "Uniqueness is not determined, because these rules cannot be read:")?;
            prose.lines().try_for_each(|line| writeln!(out, "> {}", escape_controls(line)))?;
        }
        if self.verdict == Verdict::None {
            out.write_coverage_defects()?;
            write!(out.out, "{}", out.options.wording.repair_advice)?;
        }
        Ok(())
    }
}
