//! The decode command.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use super::text::{TextWriter, format_attribution};
use super::{Body, Report, Result, Status};
use crate::formula::{self, Decoded};
use crate::parallel::catch_panic;
use crate::{Grid, Verdict};

/// Decodes a SAT solver's answer to an exported formula. It has no options.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DecodeRequest {}

#[derive(Clone, Debug, Serialize)]
pub struct DecodeBody {
    satisfiable: bool,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    according_to: Option<String>,
    solutions: Vec<Grid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked: Option<Grid>,
}

impl DecodeRequest {
    /// Checks `answer` against `formula`. "Unsatisfiable" is attributed to `answer_name`.
    pub fn decode(
        &self,
        formula: impl Read,
        answer: impl Read,
        answer_name: &str,
    ) -> Result<Report> {
        let decoded = catch_panic(|| formula::decode(formula, answer))??;
        let (verdict, Decoded { puzzle, solution, blocked }) = (decoded.verdict(), decoded);
        let (satisfiable, solutions) = (solution.is_some(), Vec::from_iter(solution));
        let according_to = (!satisfiable).then(|| answer_name.into());
        let body = DecodeBody { satisfiable, verdict, according_to, solutions, blocked };
        let status = Status::from_search(false, verdict != Verdict::None);
        Ok(Report { puzzle, location: None, status, body: Body::Decode(body) })
    }
}

impl DecodeBody {
    pub fn write_text(&self, out: &mut TextWriter) -> io::Result<()> {
        out.draw_solutions(&[self.blocked.as_slice(), &self.solutions].concat())?;
        let sentence = match self.verdict {
            Verdict::Multiple => {
                "Multiple solutions: the solver's, below, differs from the blocked one"
            }
            Verdict::Unique => "Unique: the formula that blocks this solution is unsatisfiable",
            Verdict::None => "No solution: the formula is unsatisfiable",
            _ => "Solved: the model satisfies the formula, and its grid obeys the rules",
        };
        writeln!(out, "{sentence}{}.", format_attribution(self.according_to.as_deref()))
    }
}
