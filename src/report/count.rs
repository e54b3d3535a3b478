//! The count command.
//!
//! Invariant: a streamed list holds one solution at a time.

use std::io::{self, Write};
use std::ops::ControlFlow;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::json::ListWriter;
use super::reflection::define_request;
use super::text::{TextWriter, format_attribution};
use super::{Body, Context, EncodingOptions, Report, Request, RequestError, Result};
use super::{SolverOptions, Status};
use crate::format::Reading;
use crate::{BigUint, Count, Grid, Options, Puzzle, Stats};

define_request! {
    /// Counts or lists the solutions of puzzles.
    pub struct CountRequest {
        /// Stop at this many solutions; 0 for no limit. Default: 1000000.
        pub limit: u64 = 1_000_000,
        /// List each solution as it is found.
        pub list: bool,
        /// The solver.
        #[serde(flatten)]
        pub backend: SolverOptions,
        /// The encoding.
        #[serde(flatten)]
        pub encoding: EncodingOptions,
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct CountBody {
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<Grid>>,
    #[serde(serialize_with = "serialize_count")]
    count: BigUint,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    according_to: Option<String>,
    stats: Stats,
    #[serde(skip)]
    status: Status,
}

/// A JSON integer of any size.
fn serialize_count<S: Serializer>(count: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    let digits = RawValue::from_string(count.to_string()).map_err(serde::ser::Error::custom)?;
    digits.serialize(serializer)
}

impl CountRequest {
    /// With `list`, passes each solution to `visit` and leaves the body's list empty.
    fn count_solutions(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        mut visit: impl FnMut(Grid) -> io::Result<()>,
    ) -> Result<CountBody> {
        let (limit, mut visited) = ((self.limit > 0).then_some(self.limit), Ok(()));
        let Count { count, complete, timed_out, stats } = match self.list {
            false => crate::count(puzzle, limit, options)?,
            true => crate::list(puzzle, limit, options, &mut |grid| {
                visited = visit(grid);
                if visited.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?,
        };
        visited?;
        let status = Status::from_search(timed_out, count != BigUint::ZERO);
        let according_to = options.backend.trusted().filter(|_| complete).map(String::from);
        let solutions = self.list.then(Vec::new);
        Ok(CountBody { solutions, count, complete, according_to, stats, status })
    }
}

impl Request for CountRequest {
    fn build_options(&self) -> Result<Options, RequestError> {
        self.backend.build_options(&self.encoding, &self.common)
    }

    fn answer(&self, reading: Reading, context: &Context) -> Result<Report> {
        let (puzzle, mut solutions) = (reading.settle(context.options)?, Vec::new());
        let body = self.count_solutions(&puzzle, context.options, |grid| {
            solutions.push(grid);
            Ok(())
        })?;
        let body = CountBody { solutions: self.list.then_some(solutions), ..body };
        Ok(Report::new(puzzle, context, body.status, Body::Count(body)))
    }

    fn stream(&self, reading: Reading, context: &Context, out: &mut impl Write) -> Result<Status> {
        if !self.list {
            return self.answer(reading, context)?.write(context, out);
        }
        let (puzzle, options) = (reading.check(context.options)?, context.options);
        if context.json {
            let mut list = ListWriter::open(out, puzzle, "solutions")?;
            let body = self.count_solutions(puzzle, options, |grid| list.write_grid(&grid))?;
            return Ok(list.close(puzzle, &body).map(|()| body.status)?);
        }
        let (out, mut number) = (&mut TextWriter::new(out, puzzle, context), 0);
        out.write_heading()?;
        let body = self.count_solutions(puzzle, options, |grid| {
            number += 1;
            write_solution(&grid, number, out)
        })?;
        out.options = context.get_text_options();
        Ok(body.write_summary(out).map(|()| body.status)?)
    }
}

fn write_solution(grid: &Grid, number: u64, out: &mut TextWriter) -> io::Result<()> {
    let picture = out.build_picture(Some(grid))?;
    writeln!(out, "Solution {number}\n{picture}")?;
    out.out.flush()
}

impl CountBody {
    pub fn write_text(&self, out: &mut TextWriter) -> io::Result<()> {
        out.write_heading()?;
        for (number, grid) in (1..).zip(self.solutions.iter().flatten()) {
            write_solution(grid, number, out)?;
        }
        self.write_summary(out)
    }

    fn write_summary(&self, out: &mut TextWriter) -> io::Result<()> {
        let (count, options) = (&self.count, out.options);
        let amount = format!("{count} solution{}", if *count == 1u8.into() { "" } else { "s" });
        let sentence = match self.status {
            _ if self.complete => format!("Exactly {amount}"),
            Status::Timeout => format!("At least {amount}: {}", options.get_stop_reason()),
            _ => format!("At least {amount}: that is the {}", options.wording.limit_name),
        };
        let attribution = format_attribution(self.according_to.as_deref());
        out.write_verdict(sentence + &attribution, self.stats.ms)
    }
}
