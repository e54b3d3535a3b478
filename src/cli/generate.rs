//! The files of `cagesat generate`.
//!
//! Invariant: the puzzles that were generated before an error or a signal are kept.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use cagesat::Options;
use cagesat::format::{Entry, Target};
use cagesat::report::{ErrorReport, GenerateRequest, ImageFormat, RequestError, Status};

use super::arguments::RequestArgs;
use super::input::Inputs;
use super::memory_limit::limit_threads;
use super::messages::{WORDING, build_error, print_warning};
use super::output::{FileFormat, detect_file_format};
use super::writer::OutputWriter;

/// A PDF is built in memory.
const MAX_PDF_PUZZLES: u64 = 1000;

#[derive(clap::Args)]
#[command(
    mut_arg("kind", |arg| arg.long(None).required_unless_present("layout").ignore_case(true)),
    mut_arg("grade", |arg| arg.ignore_case(true)),
    mut_arg("largest", |arg| arg.aliases(["max-cage", "max-run"])),
    mut_arg("seed", |arg| arg.help("Makes the puzzles reproducible. Default: random, and printed")),
    mut_arg("to", |arg| arg.ignore_case(true).help(
        "The output format. Default: by the extension of -o, text on a terminal, or else json"
    ))
)]
pub struct GenerateArgs {
    #[command(flatten)]
    request: RequestArgs<GenerateRequest>,
    /// Keep this puzzle's cages or black cells, and generate new sums; --from gives its format
    #[arg(long, value_name = "PUZZLE")]
    layout: Option<OsString>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write to this file: text, .svg, .png, or a .pdf with the solutions at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl GenerateArgs {
    pub fn run(mut self) -> Result<u8, ErrorReport> {
        let image_format = self.select_format()?;
        let (request, count) = (&self.request.0, self.request.0.count);
        let options = limit_threads(request.common.build_options()?, &request.common);
        let generator = request.build_generator(self.read_layout()?, &options, &WORDING)?;
        generator.warning.inspect(|warning| print_warning(warning));
        let writer =
            OutputWriter::open(self.output.as_deref(), move || (count > 1).then_some(count))?;
        if request.seed.is_none() {
            writeln!(io::stderr(), "seed: {}", generator.seed).ok();
        }
        writer.is_busy.store(true, Relaxed);
        let (mut pages, mut separator) = (Vec::new(), "");
        let options = Options { cancel: Some(writer.cancel.clone()), ..options };
        let outcome = generator.run(&options, |report| {
            writer.record_progress(1);
            let Some(target) = request.to else { return pages.push(report) };
            let text = format!("{separator}{}", report.to_text(Default::default()));
            writer.submit(text.as_bytes(), Ok(Status::Success));
            separator = target.separator();
        });
        match image_format.filter(|_| !pages.is_empty()).map(|format| format.render(&pages)) {
            Some(Ok(bytes)) => writer.submit(&bytes, Ok(Status::Success)),
            Some(Err(error)) => writer.submit(&[], Err(error.into())),
            None => {}
        }
        outcome.unwrap_or_else(|error| writer.submit(&[], Err(error.into())));
        Ok(writer.finish())
    }

    /// Returns the image format, or else sets the request's `to`.
    fn select_format(&mut self) -> Result<Option<ImageFormat>, ErrorReport> {
        let request = &mut self.request.0;
        let is_terminal = self.output.is_none() && io::stdout().is_terminal();
        let to = request.to.or(self.json.then_some(Target::Json));
        match detect_file_format(self.output.as_deref()) {
            FileFormat::Text(default) => {
                request.to = to.or(Some(if is_terminal { Target::Text } else { default }));
                Ok(None)
            }
            FileFormat::Image(_) if to.is_some() => {
                Err(build_error("--to writes text, but -o names an image"))
            }
            FileFormat::Image(ImageFormat::Pdf) if request.count > MAX_PDF_PUZZLES => {
                Err(build_error(format!("a PDF holds at most {MAX_PDF_PUZZLES} generated puzzles")))
            }
            FileFormat::Image(format) => {
                Ok(format.check_page_count(request.count).map(|()| Some(format))?)
            }
        }
    }

    fn read_layout(&self) -> Result<Option<Entry>, ErrorReport> {
        let mut inputs = Inputs::new(self.layout.as_slice(), self.request.0.common.from);
        let entry = inputs.next().transpose()?;
        if inputs.has_next() { Err(RequestError::MultiplePuzzles.into()) } else { Ok(entry) }
    }
}
