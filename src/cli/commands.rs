//! The arguments of each command that are not in its request: files and external solvers.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cagesat::Options;
use cagesat::formula::{CERTIFICATE_FILES, DecodeError};
use cagesat::report::*;
use cagesat::solver::external::External;
use clap::{ArgAction, Args};

use super::arguments::RequestArgs;
use super::batch::{Batch, BatchMode, Files, run_jobs};
use super::input::LazyReader;
use super::messages::{WORDING, build_error, print_warning};
use super::output::{self, FileFormat, detect_file_format};
use super::staging::StagingDirectory;
use super::writer::OutputWriter;

/// Enough for the largest board, with wide cells.
const MAX_PROGRESS_BYTES: u64 = 16 << 20;

#[derive(Args)]
pub struct PuzzleArgs<R: OptionSet> {
    #[command(flatten)]
    pub request: RequestArgs<R>,
    /// Print one line of JSON for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: Files,
}

impl<R: OptionSet + Request> PuzzleArgs<R> {
    fn build_batch(&self) -> Batch<'_> {
        Batch { json: self.json, separator: "\n", ..Batch::new(&self.files, BatchMode::Streaming) }
    }

    pub fn run(&self) -> Result<u8, ErrorReport> {
        self.build_batch().stream(&self.request.0)
    }
}

#[derive(Args)]
pub struct SearchArgs<R: OptionSet> {
    #[command(flatten)]
    pub args: PuzzleArgs<R>,
    /// Run this external DIMACS solver, such as 'cadical -q' or minisat
    #[arg(long, value_name = "COMMAND")]
    pub external: Option<External>,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// Check a partly filled grid, and give a hint from there
    #[arg(long, value_name = "FILE")]
    progress: Option<PathBuf>,
    #[command(flatten)]
    args: PuzzleArgs<ExplainRequest>,
}

impl ExplainArgs {
    pub fn run(mut self) -> Result<u8, ErrorReport> {
        let Some(path) = &self.progress else { return self.args.run() };
        let progress_name = &format!("progress file {}", path.display());
        let text = read_progress(path, &self.args.files.inputs);
        let text = text.map_err(|error| build_error(format!("{progress_name}: {error}")))?;
        self.args.request.0.progress = Some(text);
        let wording = Wording { progress_name, ..WORDING };
        Batch { wording, ..self.args.build_batch() }.stream(&self.args.request.0)
    }
}

fn read_progress(path: &Path, inputs: &[OsString]) -> io::Result<String> {
    if path == "-" && inputs.iter().any(|input| input == "-") {
        return Err(io::Error::other("standard input cannot hold the puzzle as well"));
    }
    let mut bytes = Vec::new();
    LazyReader::new(path).take(MAX_PROGRESS_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_PROGRESS_BYTES {
        return Err(io::Error::other("it is larger than any grid"));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

#[derive(Args)]
#[command(mut_arg("to", |arg| {
    arg.ignore_case(true).help("The output format. Default: by the extension of -o, or else json")
}))]
pub struct ConvertArgs {
    #[command(flatten)]
    request: RequestArgs<ConvertRequest>,
    #[command(flatten)]
    files: Files,
}

impl ConvertArgs {
    pub fn run(mut self) -> Result<u8, ErrorReport> {
        let FileFormat::Text(default) = detect_file_format(self.files.output.as_deref()) else {
            return Err(build_error("-o names an image; use cagesat render"));
        };
        let separator = self.request.0.to.get_or_insert(default).separator();
        Batch { separator, ..Batch::new(&self.files, BatchMode::Streaming) }.stream(&self.request.0)
    }
}

#[derive(Args)]
#[command(mut_arg("inputs", |arg| arg.num_args(1).action(ArgAction::Set)))]
pub struct ExportArgs {
    #[command(flatten)]
    request: RequestArgs<ExportRequest>,
    #[command(flatten)]
    files: Files,
}

impl ExportArgs {
    pub fn run(self) -> Result<u8, ErrorReport> {
        Batch::new(&self.files, BatchMode::Single).stream(&self.request.0)
    }
}

#[derive(Args)]
#[command(mut_arg("output", |arg| arg.help("An .svg, .png or .pdf file. Default: SVG on stdout")))]
pub struct RenderArgs {
    #[command(flatten)]
    request: RequestArgs<RenderRequest>,
    #[command(flatten)]
    files: Files,
}

impl RenderArgs {
    /// Writes the file only if every puzzle, and every requested solution, is in it.
    pub fn run(mut self) -> Result<u8, ErrorReport> {
        let path = self.files.output.take().filter(|path| path != "-" && path != "/dev/stdout");
        let to = match detect_file_format(path.as_deref()) {
            FileFormat::Image(format) => format,
            FileFormat::Text(_) if path.is_none() => ImageFormat::Svg,
            FileFormat::Text(_) => return Err(build_error("-o must end in .svg, .png or .pdf")),
        };
        let (request, pages) =
            (RenderRequest { to, ..self.request.0 }, Mutex::new(BTreeMap::new()));
        let batch = Batch::new(&self.files, BatchMode::Lookahead);
        let writer =
            batch.run(&request.common, request.build_options()?, |reading, context, job| {
                let page = request.answer(reading, context)?;
                if let Some(warning) = page.to_text(context.text).lines().next() {
                    print_warning(&format!("puzzle {}: {warning}", job.index + 1));
                }
                pages.lock().unwrap_or_else(PoisonError::into_inner).insert(job.index, page);
                Ok(Status::Success)
            })?;
        let exit_code = writer.finish();
        if exit_code == 0 {
            let pages = pages.into_inner().unwrap_or_else(PoisonError::into_inner).into_values();
            output::save(path.as_deref(), &to.render(&Vec::from_iter(pages))?)?;
        }
        Ok(exit_code)
    }
}

#[derive(Args)]
pub struct DecodeArgs {
    /// The DIMACS file that export wrote
    formula: PathBuf,
    /// The solver's output or result file, or - for standard input
    #[arg(default_value = "-")]
    answer: PathBuf,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Write to this file; a failed run leaves it unchanged
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl DecodeArgs {
    pub fn run(self) -> Result<u8, ErrorReport> {
        let paths = [&self.formula, &self.answer];
        if paths.iter().all(|&path| path == "-") {
            return Err(build_error("the formula and the answer cannot both be standard input"));
        }
        let [formula_name, answer_name] =
            paths.map(|path| if path == "-" { "<stdin>".into() } else { path.to_string_lossy() });
        let writer = OutputWriter::open(self.output.as_deref(), || None)?;
        let text = TextOptions { color: writer.color, ..TextOptions::default() };
        let readers = [(0, paths.map(|path| LazyReader::new(path)))].into_iter();
        run_jobs(&writer, self.json, readers, 1, |[formula, answer], job| {
            let report =
                DecodeRequest {}.decode(formula, answer, &answer_name).map_err(|error| {
                    let is_in_formula = matches!(error, Error::Decode(DecodeError::Formula(_)));
                    let name = if is_in_formula { &formula_name } else { &answer_name };
                    build_error(format!("{name}: {error}"))
                })?;
            let options = Options::default();
            Ok(report.write(&Context { json: self.json, text, ..Context::new(&options) }, job)?)
        });
        Ok(writer.finish())
    }
}

#[derive(Args)]
#[command(mut_arg("rules", |arg| {
    arg.help("The rules to encode. Default: plain, so that the proof assumes nothing else")
}))]
pub struct CertifyArgs {
    /// A file, - for standard input, or the text of a puzzle
    input: OsString,
    /// The directory for solution.json, blocked.cnf and blocked.drat
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    request: RequestArgs<CertifyRequest>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

impl CertifyArgs {
    pub fn run(self) -> Result<u8, ErrorReport> {
        let (request, files) = (self.request.0, Files { inputs: vec![self.input], output: None });
        // A proof checker would parse a leading dash as an option.
        let directory = self.output.to_string_lossy();
        let prefix = if directory.starts_with('-') { "./" } else { "" };
        let certificate_directory = &format!("{prefix}{directory}");
        let wording = Wording { certificate_directory, ..WORDING };
        let batch = Batch { json: self.json, wording, ..Batch::new(&files, BatchMode::Single) };
        let writer =
            batch.run(&request.common, request.build_options()?, |reading, context, job| {
                let wrap =
                    |error| io::Error::other(format!("cannot write to {directory}: {error}"));
                let staging =
                    StagingDirectory::new(&self.output, &CERTIFICATE_FILES).map_err(wrap)?;
                let [solution, formula, proof] = CERTIFICATE_FILES
                    .map(|name| File::create(staging.path().join(name)).map_err(wrap));
                let report = match request.certify(reading, context, [solution?, formula?, proof?])
                {
                    Err(Error::Query(cagesat::Error::Io(error))) => return Err(wrap(error).into()),
                    result => result?,
                };
                if report.status() == Status::Success {
                    staging.commit().map_err(wrap)?;
                }
                report.write(context, job)
            })?;
        Ok(writer.finish())
    }
}

#[derive(Args)]
#[command(
    after_help = "Lists are separated by commas. For repeatable times, use --threads 1.",
    mut_arg("timeout", |arg| arg.help("The timeout for each trial, in seconds. Default: 10")),
    mut_arg("json", |arg| arg.help("Print one line of JSON for each puzzle instead of the table"))
)]
pub struct CompareArgs {
    /// An external DIMACS solver to compare, such as 'cadical -q'; may be repeated
    #[arg(long, value_name = "COMMAND")]
    external: Vec<External>,
    #[command(flatten)]
    args: PuzzleArgs<CompareRequest>,
}

impl CompareArgs {
    pub fn run(self) -> Result<u8, ErrorReport> {
        let PuzzleArgs { request, json, files } = self.args;
        let request = CompareRequest { external: self.external, ..request.0 };
        let table = Mutex::new(CompareTable::default());
        let lock_table = || table.lock().unwrap_or_else(PoisonError::into_inner);
        let batch = Batch { json, ..Batch::new(&files, BatchMode::Sequential) };
        let writer =
            batch.run(&request.common, request.build_options()?, |reading, context, job| {
                let report = request.answer(reading, context)?;
                if json {
                    return report.write(context, job);
                }
                lock_table().add_report(&report);
                Ok(report.status())
            })?;
        writer.append(&mut lock_table().to_string().into_bytes()).ok();
        Ok(writer.finish())
    }
}
