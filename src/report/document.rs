//! The convert and export commands. Their report's text is the document, and its JSON has that
//! document in `text`.

use std::io::Write;

use super::reflection::define_request;
use super::{Body, Context, EncodingOptions, Error, Report, Request, RequestError, Result, Status};
use crate::encode::LinearFormat;
use crate::format::{self, Reading, Target};
use crate::{Options, formula};

define_request! {
    /// Converts puzzles to another format.
    pub struct ConvertRequest {
        /// The output format. Default: json.
        pub to: Option<Target>,
    }
}

impl Request for ConvertRequest {
    fn answer(&self, reading: Reading, context: &Context) -> Result<Report> {
        reading.check_ambiguity(context.options)?;
        let to_error = if reading.has_unknown_rules() { Error::WriteProse } else { Error::Write };
        let text = format::write_with_prose(&reading, self.to.unwrap_or(Target::Json));
        let body = Body::Document { text: text.map_err(to_error)? };
        Ok(Report::new(reading.ignoring_prose(), context, Status::Success, body))
    }
}

define_choices! {
    /// The file format of a formula.
    #[derive(Default)]
    pub enum ExportFormat {
        /// CNF, for any SAT solver.
        #[default]
        Dimacs,
        /// Linear constraints, for pseudo-Boolean solvers.
        Opb,
        /// OPB with the 2024 competition's header, which RoundingSat needs to log a proof.
        Opb24,
        /// A binary linear program, for MILP solvers such as HiGHS, CBC and Gurobi.
        Lp,
    }
}

define_request! {
    /// Writes a puzzle as a formula for an external solver.
    pub struct ExportRequest {
        /// The format of the formula. Default: dimacs.
        pub to: ExportFormat,
        /// Also block one solution, so that the formula is unsatisfiable if and only if that
        /// solution is unique.
        pub block: bool,
        /// The encoding.
        #[serde(flatten)]
        pub encoding: EncodingOptions,
    }
}

impl ExportRequest {
    fn export(&self, reading: &Reading, options: &Options, out: &mut dyn Write) -> Result<()> {
        let puzzle = reading.check(options)?;
        let format = match self.to {
            ExportFormat::Dimacs => {
                return Ok(formula::export(puzzle, self.block, options, out).map(drop)?);
            }
            ExportFormat::Opb => LinearFormat::Opb,
            ExportFormat::Opb24 => LinearFormat::Opb24,
            ExportFormat::Lp => LinearFormat::Lp,
        };
        Ok(formula::export_linear(puzzle, format, self.block, options, out)?)
    }
}

impl Request for ExportRequest {
    fn build_options(&self) -> Result<Options, RequestError> {
        if self.to != ExportFormat::Dimacs && self.encoding.needs_cnf() {
            return Err(RequestError::LinearEncoding);
        }
        Ok(self.encoding.apply_to(self.common.build_options()?))
    }

    fn answer(&self, reading: Reading, context: &Context) -> Result<Report> {
        let mut bytes = Vec::new();
        self.export(&reading, context.options, &mut bytes)?;
        let body = Body::Document { text: String::from_utf8_lossy_owned(bytes) };
        Ok(Report::new(reading.ignoring_prose(), context, Status::Success, body))
    }

    fn stream(&self, reading: Reading, context: &Context, out: &mut impl Write) -> Result<Status> {
        if context.json {
            return self.answer(reading, context)?.write(context, out);
        }
        self.export(&reading, context.options, out).map(|()| Status::Success)
    }
}
