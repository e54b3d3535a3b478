//! The certify command.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::reflection::define_request;
use super::text::TextWriter;
use super::{Body, Context, EncodingOptions, Report, RequestError, Result, Status};
use crate::format::Reading;
use crate::formula::{self, CERTIFICATE_FILES, Certification};
use crate::model::RuleSet;
use crate::text::escape_controls;
use crate::{Grid, Options, Verdict};

define_request! {
    /// Writes a proof of uniqueness that an external checker can verify.
    pub struct CertifyRequest {
        /// The encoding. Here `rules` is plain by default, so that the proof assumes nothing else.
        #[serde(flatten)]
        pub encoding: EncodingOptions,
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct CertifyBody {
    verdict: Verdict,
    solutions: Vec<Grid>,
    #[serde(flatten)]
    certificate: Option<Certificate>,
}

#[derive(Clone, Debug, Serialize)]
struct Certificate {
    /// The paths of the solution, the formula and the proof.
    files: [String; 3],
    /// A shell command that verifies the proof.
    check: String,
    /// What the formula assumes beyond the puzzle's rules.
    taken_on_trust: Vec<String>,
}

impl CertifyRequest {
    /// Validates the request, and returns the options for [`Context::new`].
    pub fn build_options(&self) -> Result<Options, RequestError> {
        let mut options = self.common.build_options()?;
        options.encoding.rules = RuleSet::Plain;
        Ok(self.encoding.apply_to(options))
    }

    /// Answers one puzzle. `outputs` hold a certificate if the status is `Success`.
    pub fn certify(
        &self,
        reading: Reading,
        context: &Context,
        outputs: [impl Write; 3],
    ) -> Result<Report> {
        let puzzle = reading.settle(context.options)?;
        let Certification { verdict, solutions, formula } =
            formula::certify(&puzzle, context.options, outputs)?;
        let certificate = formula.map(|size| describe_certificate(size.implied_sums, context));
        let timed_out = matches!(verdict, Verdict::Solved | Verdict::Unknown);
        let status = Status::from_search(timed_out, verdict == Verdict::Unique);
        let body = CertifyBody { verdict, solutions, certificate };
        Ok(Report::new(puzzle, context, status, Body::Certify(body)))
    }
}

fn describe_certificate(implied_sum_count: u64, context: &Context) -> Certificate {
    let (options, wording) = (context.options, context.text.wording);
    let implied = (options.encoding.rules == RuleSet::Implied).then(|| {
        format!("the implied sums that cagesat derived from the rules ({implied_sum_count} in all)")
    });
    let presolved =
        options.presolve.then(|| format!("the digits that {} ruled out", wording.presolve_name));
    let files = CERTIFICATE_FILES
        .map(|name| Path::new(wording.certificate_directory).join(name).display().to_string());
    let check = format!("rate {}", shell_words::join(&files[1..]));
    Certificate { files, check, taken_on_trust: implied.into_iter().chain(presolved).collect() }
}

impl CertifyBody {
    pub fn write_text(&self, out: &mut TextWriter) -> io::Result<()> {
        out.draw_solutions(&self.solutions)?;
        let Some(Certificate { files, check, taken_on_trust }) = &self.certificate else {
            let sentence = match self.verdict {
                Verdict::Multiple => "Multiple solutions: these two differ where marked".into(),
                Verdict::None => "No solution: the clues contradict each other".into(),
                verdict => out.options.describe_timeout(verdict),
            };
            return writeln!(out, "{sentence}. No certificate was written.");
        };
        let [solution, formula, proof] = files.each_ref().map(|path| escape_controls(path));
        writeln!(
            out,
            "Unique: this is the only solution. The certificate is in three files:\n  \
             {solution}: the solution\n  \
             {formula}: the rules as CNF, and a last clause that blocks that solution\n  \
             {proof}: a DRAT proof that this CNF is unsatisfiable\n\
             Verify it with a DRAT checker such as drat-trim or rate (cargo install rate):"
        )?;
        writeln!(out, "  {}", escape_controls(check))?;
        match &taken_on_trust[..] {
            [] => writeln!(out, "The proof depends on the puzzle's rules alone."),
            assumptions => {
                writeln!(out, "The proof takes on trust {}.", assumptions.join(", and "))
            }
        }
    }
}
