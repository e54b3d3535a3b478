//! Rejects a command line that would write to one of its own inputs.
//!
//! Invariant: every `PathBuf` or `OsString` argument except `--output` counts as an input, so a new
//! option is covered by default. Only regular files are opened, since opening a FIFO can block.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use cagesat::formula::CERTIFICATE_FILES;
use cagesat::report::ErrorReport;
use clap::ArgMatches;
use same_file::Handle;

use super::messages::build_error;

const OUTPUT_ID: &str = "output";

/// A regular file, with its name for the error message.
struct NamedFile {
    name: String,
    handle: Handle,
}

impl NamedFile {
    /// Returns `None` on an I/O error too: the command reports it when it uses `path`.
    fn from_path(path: &Path) -> Option<Self> {
        let handle = path.is_file().then(|| Handle::from_path(path))?.ok()?;
        Some(Self { name: path.display().to_string(), handle })
    }

    fn from_stream(name: &str, handle: io::Result<Handle>) -> Option<Self> {
        let handle = handle.ok()?;
        handle.as_file().metadata().ok()?.is_file().then(|| Self { name: name.into(), handle })
    }
}

/// Fails if an output of the subcommand `command` is the same file as one of its inputs.
pub fn check_outputs(command: &str, arguments: &ArgMatches) -> Result<(), ErrorReport> {
    let outputs = open_outputs(command, arguments);
    if outputs.is_empty() {
        return Ok(());
    }
    for input in open_inputs(arguments) {
        if let Some(output) = outputs.iter().find(|output| output.handle == input.handle) {
            return Err(build_error(format!(
                "the output ({}) is the same file as an input ({}); write to another file",
                output.name, input.name
            )));
        }
    }
    Ok(())
}

fn open_outputs(command: &str, arguments: &ArgMatches) -> Vec<NamedFile> {
    let open_stdout = || NamedFile::from_stream("standard output", Handle::stdout());
    let mut outputs = match get_paths(arguments, OUTPUT_ID).next() {
        Some(directory) if command == "certify" => {
            let files = CERTIFICATE_FILES.map(|name| NamedFile::from_path(&directory.join(name)));
            files.into_iter().flatten().chain(open_stdout()).collect()
        }
        Some(path) if path != "-" => Vec::from_iter(NamedFile::from_path(path)),
        _ => Vec::from_iter(open_stdout()),
    };
    // Errors that are appended to an input are read back as entries, which cause more errors.
    outputs.extend(NamedFile::from_stream("standard error", Handle::stderr()));
    outputs
}

/// Opens one input at a time, since there may be more inputs than file descriptors.
fn open_inputs(arguments: &ArgMatches) -> impl Iterator<Item = NamedFile> {
    let ids = arguments.ids().filter(|&id| id != OUTPUT_ID);
    ids.flat_map(|id| get_paths(arguments, id.as_str())).filter_map(|path| {
        if path == "-" {
            NamedFile::from_stream("standard input", Handle::stdin())
        } else {
            NamedFile::from_path(path)
        }
    })
}

/// The values of the argument `id`; none if it is absent or its type is not a path.
fn get_paths<'a>(arguments: &'a ArgMatches, id: &str) -> impl Iterator<Item = &'a Path> + use<'a> {
    let paths = arguments.try_get_many::<PathBuf>(id).unwrap_or_default().unwrap_or_default();
    let strings = arguments.try_get_many::<OsString>(id).unwrap_or_default().unwrap_or_default();
    paths.map(PathBuf::as_path).chain(strings.map(Path::new))
}
