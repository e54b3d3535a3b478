//! Each command as a serializable request and a [`Report`], for any front end.
//!
//! Invariant: a deserialized request names no path and no external command, and no text names a
//! front end's flags or commands unless its [`Wording`] supplies them.
//!
//! ```
//! use cagesat::report::{self, CountRequest, Status};
//!
//! let request: CountRequest = serde_json::from_str(r#"{"limit": 10, "timeout": 2.5}"#)?;
//! let report = report::run(&request, "\\ 3\\ 3\\ \n \\3 _ _ \n \\3 _ _", None)?.remove(0)?;
//! assert_eq!(report.status(), Status::Success);
//! assert_eq!(serde_json::to_value(&report)?["count"], 2);
//! assert!(report.to_text(Default::default()).starts_with("Exactly 2 solutions"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod certify;
mod check;
mod compare;
mod count;
mod decode;
mod document;
mod error;
mod explain;
mod generate;
mod json;
mod options;
mod reflection;
mod render;
mod solve;
mod text;

use std::io::{self, Write};
use std::ops::ControlFlow;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::diagnose::Progress;
use crate::format::{self, Entries, Entry, Reading};
use crate::parallel::{Task, map_ordered};
use crate::{CancellationToken, Options, Puzzle};
use text::TextWriter;

pub use crate::text::escape_controls;
pub use certify::CertifyRequest;
pub use check::CheckRequest;
pub use compare::{CompareRequest, CompareTable};
pub use count::CountRequest;
pub use decode::DecodeRequest;
pub use document::{ConvertRequest, ExportFormat, ExportRequest};
pub use error::{Error, ErrorReport, RequestError};
pub use explain::{ExplainRequest, HintStage};
pub use generate::{GenerateRequest, Generator, PuzzleKind, Size};
pub use options::{CommonOptions, EncodingOptions, SolverName, SolverOptions};
pub use reflection::{Choice, OptionSet, OptionSpec, ValueType};
pub use render::{ImageFormat, RenderRequest};
pub use solve::SolveRequest;
pub use text::{TextOptions, Wording};

type Result<T, E = Error> = std::result::Result<T, E>;

/// The outcome for one puzzle. That of a batch is the maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// The request was answered.
    #[default]
    Success,
    /// There is no solution or, for check and certify, no unique one.
    NoSolution,
    /// The timeout expired, or the work was cancelled.
    Timeout,
    /// The request or the input is invalid, or a solver failed.
    Error,
}

impl Status {
    fn from_search(timed_out: bool, is_positive: bool) -> Self {
        match (timed_out, is_positive) {
            (true, _) => Self::Timeout,
            (false, true) => Self::Success,
            (false, false) => Self::NoSolution,
        }
    }
}

/// A command that answers each puzzle of its input separately.
pub trait Request: AsRef<CommonOptions> + Sync {
    /// Whether each puzzle of a batch uses all the threads, so that puzzles run one at a time.
    const IS_SEQUENTIAL: bool = false;

    /// Validates the request, and returns the options for [`Context::new`].
    fn build_options(&self) -> Result<Options, RequestError> {
        self.as_ref().build_options()
    }

    /// Answers one puzzle. The request should have passed [`Self::build_options`].
    fn answer(&self, reading: Reading, context: &Context) -> Result<Report>;

    /// Writes what [`Self::answer`] and [`Report::write`] would. Output of unbounded length is
    /// written as it is computed, in constant memory.
    fn stream(&self, reading: Reading, context: &Context, out: &mut impl Write) -> Result<Status> {
        self.answer(reading, context)?.write(context, out)
    }
}

/// Answers each puzzle in `input`, in order. Error positions use the file name `input`.
pub fn run<R: Request>(
    request: &R,
    input: &str,
    cancel: Option<CancellationToken>,
) -> Result<Vec<Result<Report, ErrorReport>>, RequestError> {
    let (common, mut options) = (request.as_ref(), Options { cancel, ..request.build_options()? });
    let entries = Vec::from_iter(Entries::new("input", input.as_bytes(), common.from));
    let (is_batch, mut thread_count) = (entries.len() > 1, 1);
    if is_batch && !R::IS_SEQUENTIAL {
        thread_count = std::mem::replace(&mut options.threads, 1).min(entries.len());
    }
    let answer = |entry, _: &Task| {
        let context = Context { batch_entry: is_batch.then_some(entry), ..Context::new(&options) };
        common.with_reading(entry, &Wording::NEUTRAL, |reading| request.answer(reading, &context))
    };
    let mut results = Vec::new();
    map_ordered(entries.iter(), thread_count, None, answer, |result| {
        results.push(result.unwrap_or_else(|error| Err(error.into())));
        ControlFlow::Continue(())
    });
    Ok(results)
}

/// What a front end supplies for one puzzle.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The request's options, with this puzzle's threads and cancellation token.
    pub options: &'a Options,
    /// Whether written output is a line of JSON instead of text.
    pub json: bool,
    /// The options for text. `is_cancelled` is taken from `options` instead.
    pub text: TextOptions<'a>,
    /// The puzzle's entry, if the input has others. Its position heads an unnamed puzzle's text.
    pub batch_entry: Option<&'a Entry>,
    /// Called often during a diagnosis.
    pub on_progress: &'a dyn Fn(Progress),
}

impl<'a> Context<'a> {
    /// The context for a single puzzle and plain text.
    pub fn new(options: &'a Options) -> Self {
        let text = TextOptions::default();
        Self { options, json: false, text, batch_entry: None, on_progress: &|_| {} }
    }

    fn get_text_options(&self) -> TextOptions<'a> {
        let is_cancelled = self.options.cancel.as_ref().is_some_and(|token| token.is_cancelled());
        TextOptions { is_cancelled, ..self.text }
    }
}

fn format_location(entry: &Entry) -> String {
    format!("{}:{}", entry.file(), entry.start().line)
}

/// The answer for one puzzle. It serializes as the command's JSON object.
#[derive(Clone, Debug)]
pub struct Report {
    puzzle: Puzzle,
    location: Option<String>,
    status: Status,
    body: Body,
}

/// The JSON fields after `id`, and whatever else the text needs.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Body {
    Solve(solve::SolveBody),
    Count(count::CountBody),
    Check(check::CheckBody),
    Explain(explain::ExplainBody),
    Hint(explain::HintBody),
    Decode(decode::DecodeBody),
    Certify(certify::CertifyBody),
    Compare { results: Vec<compare::TrialResult> },
    Document { text: String },
    Page { solution: Option<crate::Grid>, warning: Option<&'static str> },
    Generated { text: String, solution: crate::Grid },
}

impl Report {
    fn new(puzzle: Puzzle, context: &Context, status: Status, body: Body) -> Self {
        // The location is shown only if the puzzle has no name.
        let location =
            context.batch_entry.filter(|_| puzzle.labels.id.is_none()).map(format_location);
        Self { puzzle, location, status, body }
    }

    /// The outcome.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Writes the JSON line or the text, as `context` selects, and returns the status.
    pub fn write(mut self, context: &Context, out: &mut impl Write) -> Result<Status> {
        if !context.json {
            return Ok(self.write_text(context.get_text_options(), out).map(|()| self.status)?);
        }
        let solutions = match &mut self.body {
            Body::Solve(body) => std::mem::take(&mut body.solutions),
            Body::Check(body) => std::mem::take(&mut body.diagnosis.answer.solutions),
            _ => Vec::new(),
        };
        Ok(json::write_line(&self, &solutions, out).map(|()| self.status)?)
    }

    /// The text for people.
    pub fn to_text(&self, options: TextOptions) -> String {
        let mut bytes = Vec::new();
        self.write_text(options, &mut bytes).expect("a report's grids fit its puzzle");
        String::from_utf8_lossy_owned(bytes)
    }

    fn write_text(&self, options: TextOptions, out: &mut dyn Write) -> io::Result<()> {
        let (puzzle, location) = (&self.puzzle, self.location.clone());
        let out = &mut TextWriter { out, puzzle, location, options };
        match &self.body {
            Body::Solve(body) => body.write_text(out),
            Body::Count(body) => body.write_text(out),
            Body::Check(body) => body.write_text(out),
            Body::Explain(body) => body.write_text(out),
            Body::Hint(body) => body.write_text(out),
            Body::Decode(body) => body.write_text(out),
            Body::Certify(body) => body.write_text(out),
            Body::Compare { .. } => write!(out, "{}", CompareTable::default().add_report(self)),
            Body::Document { text } | Body::Generated { text, .. } => write!(out, "{text}"),
            Body::Page { warning, .. } => warning.map_or(Ok(()), |text| writeln!(out, "{text}")),
        }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Body::Generated { .. } = self.body {
            let puzzle = RawValue::from_string(format::to_json(&self.puzzle));
            return puzzle.map_err(serde::ser::Error::custom)?.serialize(serializer);
        }
        json::Envelope::new(&self.puzzle, &self.body).serialize(serializer)
    }
}
