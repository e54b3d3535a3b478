//! A hint, in stages.
//!
//! Invariant: no digit of the solution is shown before the last stage, which a grid with a wrong
//! entry reaches only on request.

use std::io;

use itertools::Itertools;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::step_writer::{StepWriter, write_wrapped};
use super::{ExplainRequest, describe_failure, get_verdict_status};
use crate::explain::{self, HintResult};
use crate::report::text::TextWriter;
use crate::report::{Body, Context, Report, Result};
use crate::{Grid, Puzzle, Verdict};

/// The text of a hint shows only this many of its last steps.
const MAX_TEXT_STEPS: usize = 12;

define_choices! {
    /// How much a hint reveals.
    pub enum HintStage {
        /// Where to look.
        Where,
        /// Also which technique to use.
        Technique,
        /// Also the reasoning and the digit.
        Digit,
    }
}

#[derive(Clone, Debug)]
pub struct HintBody {
    result: HintResult,
    stage: HintStage,
    has_progress: bool,
    /// Why there is no hint, if the puzzle is not known to be unique.
    message: Option<String>,
}

pub fn answer(request: &ExplainRequest, puzzle: Puzzle, context: &Context) -> Result<Report> {
    let (row_count, column_count) = puzzle.board().shape();
    let grid = match &request.progress {
        Some(text) => explain::read_progress(text, &puzzle)?,
        None => Grid::empty(row_count, column_count),
    };
    let result = explain::hint(&puzzle, &grid, context.options)?;
    let default =
        if result.wrong_cells.is_empty() { HintStage::Digit } else { HintStage::Technique };
    let (stage, verdict) = (request.stage.unwrap_or(default), result.verdict);
    let message =
        (verdict != Verdict::Unique).then(|| describe_failure(verdict, context.get_text_options()));
    let body = HintBody { result, stage, has_progress: request.progress.is_some(), message };
    Ok(Report::new(puzzle, context, get_verdict_status(verdict), Body::Hint(body)))
}

impl Serialize for HintBody {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let HintResult { verdict, wrong_cells, hint } = &self.result;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("verdict", verdict)?;
        if let Some(message) = &self.message {
            map.serialize_entry("message", message)?;
            return map.end();
        }
        map.serialize_entry("wrong", wrong_cells)?;
        map.serialize_entry("solved", &(hint.is_none() && wrong_cells.is_empty()))?;
        if let Some(hint) = hint {
            map.serialize_entry("where", &hint.location)?;
            if self.stage >= HintStage::Technique {
                map.serialize_entry("techniques", &hint.techniques)?;
            }
            if self.stage == HintStage::Digit {
                map.serialize_entry("steps", &hint.steps)?;
            }
        }
        map.end()
    }
}

impl HintBody {
    pub fn write_text(&self, out: &mut TextWriter) -> io::Result<()> {
        let (HintResult { verdict, wrong_cells, hint }, options) = (&self.result, out.options);
        out.write_heading()?;
        if *verdict != Verdict::Unique {
            return writeln!(out, "{}", describe_failure(*verdict, options));
        }
        let (count, cells) = (wrong_cells.len(), wrong_cells.iter().join(", "));
        let summary = match count {
            0 if hint.is_none() => "The grid is full and correct.".into(),
            0 => "No entry is wrong so far.".into(),
            1 => format!("One entry is wrong: {cells}. Erase it before you continue."),
            _ => format!("{count} entries are wrong: {cells}. Erase them before you continue."),
        };
        if self.has_progress || hint.is_none() {
            write_wrapped("", &summary, out)?;
        }
        let Some(hint) = hint else { return Ok(()) };
        write_wrapped("Where:     ", &format!("look at {}.", hint.location), out)?;
        if self.stage == HintStage::Where {
            return writeln!(out, "{} technique.", options.wording.stage_advice);
        }
        write_wrapped("Technique: ", &format!("{}.", hint.techniques.join(", ")), out)?;
        if self.stage == HintStage::Technique {
            return writeln!(out, "{} digit.", options.wording.stage_advice);
        }
        for (cell, digit) in hint.steps.iter().flat_map(|step| &step.place) {
            writeln!(out, "Digit:     {cell} is {digit}.")?;
        }
        let (count, advice) = (hint.steps.len(), options.wording.truncation_advice);
        if count > MAX_TEXT_STEPS {
            writeln!(out, "It takes {count} steps{advice}. The last {MAX_TEXT_STEPS} are:")?;
        }
        let mut writer = StepWriter::default();
        let shown_steps = &hint.steps[count.saturating_sub(MAX_TEXT_STEPS)..];
        shown_steps.iter().try_for_each(|step| writer.write_step(step.clone(), out))
    }
}
