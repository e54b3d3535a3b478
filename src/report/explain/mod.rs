//! The explain command: a whole solution in steps, or a hint.
//!
//! Invariant: a streamed explanation holds at most one paragraph of steps at a time.

mod hint;
mod step_writer;

use std::io::{self, Write};

use serde::Serialize;

use super::json::ListWriter;
use super::reflection::define_request;
use super::text::TextWriter;
use super::{Body, Context, Report, Request, RequestError, Result, Status, TextOptions};
use crate::explain::{self, Grade, Step, Summary};
use crate::format::Reading;
use crate::{Grid, Options, Puzzle, Verdict};
use step_writer::{StepWriter, write_wrapped};

pub use hint::{HintBody, HintStage};

define_request! {
    /// Solves puzzles with human techniques and grades them, or gives a hint.
    pub struct ExplainRequest {
        /// Show only the steps up to the next digit.
        pub hint: bool,
        /// The text of a player's partly filled grid, to check and to give a hint from.
        pub progress: Option<String>,
        /// How much a hint reveals. Default: digit, or technique if an entry is wrong.
        pub stage: Option<HintStage>,
        /// Show every step in its own paragraph, without merging routine steps.
        pub all: bool,
        /// Show only the grade and score.
        pub summary: bool,
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ExplainBody {
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<Step>>,
    verdict: Verdict,
    grade: Option<Grade>,
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip)]
    solution: Option<Grid>,
    #[serde(skip)]
    merges_steps: bool,
}

impl ExplainRequest {
    /// The option that asks for a hint, if there is one.
    fn get_hint_option(&self) -> Option<&'static str> {
        self.hint.then_some("hint").or(self.progress.as_ref().map(|_| "progress"))
    }

    /// Passes each step to `visit`, and leaves the body's list empty.
    fn explain_puzzle(
        &self,
        puzzle: &Puzzle,
        context: &Context,
        mut visit: impl FnMut(Step) -> io::Result<()>,
    ) -> Result<ExplainBody> {
        let Summary { verdict, rating, solution } =
            explain::steps(puzzle, context.options, &mut visit)?;
        let text = TextOptions { is_cancelled: false, ..context.text };
        let message = rating.is_none().then(|| describe_failure(verdict, text));
        let (grade, score) = rating.map(|rating| (rating.grade, rating.score)).unzip();
        let (steps, merges_steps) = ((!self.summary).then(Vec::new), !self.all);
        Ok(ExplainBody { steps, verdict, grade, score, message, solution, merges_steps })
    }
}

impl Request for ExplainRequest {
    fn build_options(&self) -> Result<Options, RequestError> {
        match self.get_hint_option() {
            Some(option) if self.all => Err(RequestError::Conflict("all", option)),
            Some(option) if self.summary => Err(RequestError::Conflict("summary", option)),
            None if self.stage.is_some() => Err(RequestError::Requires("stage", "hint")),
            _ if self.all && self.summary => Err(RequestError::Conflict("summary", "all")),
            _ => self.common.build_options(),
        }
    }

    fn answer(&self, reading: Reading, context: &Context) -> Result<Report> {
        let (puzzle, mut steps) = (reading.settle(context.options)?, Vec::new());
        if self.get_hint_option().is_some() {
            return hint::answer(self, puzzle, context);
        }
        let body = self.explain_puzzle(&puzzle, context, |step| {
            steps.extend((!self.summary).then_some(step));
            Ok(())
        })?;
        let body = ExplainBody { steps: body.steps.and(Some(steps)), ..body };
        Ok(Report::new(puzzle, context, body.get_status(), Body::Explain(body)))
    }

    fn stream(&self, reading: Reading, context: &Context, out: &mut impl Write) -> Result<Status> {
        if self.summary || self.get_hint_option().is_some() {
            return self.answer(reading, context)?.write(context, out);
        }
        let puzzle = reading.check(context.options)?;
        if context.json {
            let mut list = ListWriter::open(out, puzzle, "steps")?;
            let body = self.explain_puzzle(puzzle, context, |step| list.write_item(&step))?;
            return Ok(list.close(puzzle, &body).map(|()| body.get_status())?);
        }
        let out = &mut TextWriter::new(out, puzzle, context);
        let mut writer = StepWriter::new(!self.all);
        out.write_heading()?;
        out.draw_solutions(&[])?;
        let body = self.explain_puzzle(puzzle, context, |step| writer.write_step(step, out))?;
        out.options = context.get_text_options();
        Ok(body.write_conclusion(writer, out).map(|()| body.get_status())?)
    }
}

fn get_verdict_status(verdict: Verdict) -> Status {
    let timed_out = matches!(verdict, Verdict::Solved | Verdict::Unknown);
    Status::from_search(timed_out, verdict != Verdict::None)
}

/// Why there are no steps, or not all of them.
fn describe_failure(verdict: Verdict, options: TextOptions) -> String {
    let (reason, wording) = (options.get_stop_reason(), options.wording);
    match verdict {
        Verdict::Unique => format!("The explanation is unfinished and has no grade: {reason}."),
        Verdict::Multiple => format!(
            "This puzzle is not unique: it has multiple solutions, so no reasoning leads to one.{}",
            wording.ambiguity_advice
        ),
        Verdict::None => format!("This puzzle has no solution.{}", wording.conflict_advice),
        Verdict::Solved | Verdict::Unknown => {
            format!("Nothing is explained: {reason} before the puzzle was shown to be unique.")
        }
    }
}

impl ExplainBody {
    fn get_status(&self) -> Status {
        let is_unfinished = self.verdict == Verdict::Unique && self.grade.is_none();
        if is_unfinished { Status::Timeout } else { get_verdict_status(self.verdict) }
    }

    pub fn write_text(&self, out: &mut TextWriter) -> io::Result<()> {
        let mut writer = StepWriter::new(self.merges_steps);
        out.write_heading()?;
        if let Some(steps) = &self.steps {
            out.draw_solutions(&[])?;
            steps.iter().try_for_each(|step| writer.write_step(step.clone(), out))?;
        }
        self.write_conclusion(writer, out)
    }

    fn write_conclusion(&self, mut writer: StepWriter, out: &mut TextWriter) -> io::Result<()> {
        writer.flush_merged_steps(out)?;
        let (Some(grade), Some(score)) = (self.grade, self.score) else {
            return writeln!(out.out, "{}", describe_failure(self.verdict, out.options));
        };
        if self.steps.is_some() {
            out.draw_solutions(self.solution.as_slice())?;
            write_wrapped("", &writer.format_technique_counts(), out)?;
        }
        writeln!(out, "Grade: {grade}. Score: {score:.3} (not calibrated on human solving times).")
    }
}
