//! Turns INPUT arguments into one stream of entries.
//!
//! Invariant: one input is open at a time, and one that cannot be opened yields an error in order.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::Path;

use cagesat::format::{Entries, Entry, Format};
use cagesat::report::ErrorReport;

use super::messages::build_error;

/// A longer argument with no directory separator is a puzzle string, even if it is malformed.
const MAX_FILE_NAME_LENGTH: usize = 72;
const URL_MARKERS: [&str; 4] = ["://", "www.", "sudokupad.app/", "f-puzzles.com/"];

pub type EntryResult = Result<Entry, ErrorReport>;

pub struct Inputs<'a> {
    arguments: std::slice::Iter<'a, OsString>,
    format: Option<Format>,
    entries: Option<Entries<Box<dyn Read + Send>>>,
    /// Whether `entries` reads a pipe or a terminal.
    is_live: bool,
    peeked: Option<EntryResult>,
}

impl<'a> Inputs<'a> {
    pub fn new(arguments: &'a [OsString], format: Option<Format>) -> Self {
        Self { arguments: arguments.iter(), format, entries: None, is_live: false, peeked: None }
    }

    /// Whether reading the next entry may block indefinitely.
    pub fn may_block(&self) -> bool {
        self.peeked.is_none()
            && self.is_live
            && self.entries.as_ref().is_some_and(Entries::is_drained)
    }

    pub fn has_next(&mut self) -> bool {
        self.peeked = self.next();
        self.peeked.is_some()
    }

    fn open_argument(&mut self, argument: &OsStr) -> Result<(), ErrorReport> {
        let text = argument.to_string_lossy();
        let (name, stream, is_live): (_, Box<dyn Read + Send>, _) =
            match (text != "-").then(|| File::open(argument)) {
                None => ("<stdin>", Box::new(io::stdin()), true),
                Some(Ok(file)) => {
                    let is_live = !file.metadata().is_ok_and(|metadata| metadata.is_file());
                    (&*text, Box::new(file), is_live)
                }
                Some(Err(_)) if is_puzzle_text(&text) => {
                    ("<argument>", Box::new(Cursor::new(text.to_string())), false)
                }
                Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => {
                    return Err(build_error(format!("{text}: no such file")));
                }
                Some(Err(error)) => {
                    return Err(build_error(format!("{text}: cannot open it: {error}")));
                }
            };
        (self.entries, self.is_live) = (Some(Entries::new(name, stream, self.format)), is_live);
        Ok(())
    }
}

impl Iterator for Inputs<'_> {
    type Item = EntryResult;

    fn next(&mut self) -> Option<EntryResult> {
        loop {
            if let Some(entry) =
                self.peeked.take().or_else(|| self.entries.as_mut()?.next().map(Ok))
            {
                return Some(entry);
            }
            self.entries = None;
            let argument = self.arguments.next()?;
            if let Err(error) = self.open_argument(argument) {
                return Some(Err(error));
            }
        }
    }
}

/// Whether an argument that names no file is meant as a puzzle. A typed grid takes several lines,
/// so a backslash or an equals sign in a mistyped path does not make it one.
fn is_puzzle_text(text: &str) -> bool {
    text.contains('\n')
        || Format::detect(text)
            .is_some_and(|format| format == Format::Cages || !format.is_multiline())
        || URL_MARKERS.iter().any(|marker| text.contains(marker))
        || (text.len() > MAX_FILE_NAME_LENGTH
            && !text.contains(['/', '\\'])
            && !text.contains(".json"))
}

/// The bytes in all the inputs, if they are all regular files.
pub fn get_total_size(inputs: &[OsString]) -> Option<u64> {
    inputs.iter().map(|path| fs::metadata(path).ok().filter(|m| m.is_file()).map(|m| m.len())).sum()
}

/// A file, or standard input for `-`. The first read opens it, because `tee` earlier in the same
/// pipeline may not have created it yet.
pub struct LazyReader<'a> {
    path: &'a Path,
    file: Option<File>,
}

impl<'a> LazyReader<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, file: None }
    }
}

impl Read for LazyReader<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        match &mut self.file {
            Some(file) => file.read(bytes),
            None if self.path == "-" => io::stdin().read(bytes),
            None => self.file.insert(File::open(self.path)?).read(bytes),
        }
    }
}
