//! The output file or stream, and the format that its name selects.
//!
//! Invariant: a non-empty file is replaced only atomically, by the complete output of a run that
//! had no error.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cagesat::format::Target;
use cagesat::report::{ErrorReport, ImageFormat};
use tempfile::NamedTempFile;

use super::messages::build_error;

/// Paths of descriptors that are already open, even if they lead to a regular file.
const DESCRIPTOR_PATHS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
const MAX_SYMLINK_DEPTH: usize = 40;

pub enum FileFormat {
    Text(Target),
    Image(ImageFormat),
}

/// The format that the extension of `path` names, or else JSON.
pub fn detect_file_format(path: Option<&Path>) -> FileFormat {
    let extension = path.and_then(Path::extension).unwrap_or_default();
    match extension.to_string_lossy().to_lowercase().as_str() {
        "svg" => FileFormat::Image(ImageFormat::Svg),
        "png" => FileFormat::Image(ImageFormat::Png),
        "pdf" => FileFormat::Image(ImageFormat::Pdf),
        "txt" | "kakuro" => FileFormat::Text(Target::Text),
        "csv" => FileFormat::Text(Target::Csv),
        _ => FileFormat::Text(Target::Json),
    }
}

pub enum Output {
    Stdout,
    /// A pipe or a device.
    Stream(File),
    /// A temporary file, and the path that it will replace.
    Temporary(NamedTempFile, PathBuf),
}

impl Output {
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else { return Ok(Self::Stdout) };
        // Opening it also rejects a directory or a read-only file before any work is done.
        let permissions = match OpenOptions::new().append(true).open(path) {
            Ok(file) => {
                let metadata = file.metadata()?;
                if !metadata.is_file() || DESCRIPTOR_PATHS.iter().any(|name| path.starts_with(name))
                {
                    return Ok(Self::Stream(file));
                }
                Some(metadata.permissions())
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let follow_link = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let links = std::iter::successors(Some(std::path::absolute(path)?), follow_link);
        let target = links.take(MAX_SYMLINK_DEPTH).last().unwrap_or_default();
        let directory = target.parent().unwrap_or(&target);
        let file = tempfile::Builder::new()
            .prefix(".cagesat")
            .make_in(directory, |p| File::create_new(p))?;
        permissions.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
        Ok(Self::Temporary(file, target))
    }

    pub fn supports_color(&self) -> bool {
        matches!(self, Self::Stdout)
            && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Self::Stream(file) => file.write_all(bytes),
            Self::Temporary(file, _) => file.as_file_mut().write_all(bytes),
        }
    }

    /// Renames a temporary file to its target. Incomplete output does not replace a non-empty
    /// target: it gets the first unused name of `TARGET.partial`, `TARGET.partial.2` and so on,
    /// which is returned.
    pub fn commit(self, is_complete: bool) -> io::Result<Option<PathBuf>> {
        let Self::Temporary(mut file, target) = self else { return Ok(None) };
        if is_complete || !fs::metadata(&target).is_ok_and(|metadata| metadata.len() > 0) {
            return Ok(file.persist(&target).map(|_| None)?);
        }
        let (mut path, mut number) = (target.with_added_extension("partial"), 1u64);
        while let Err(failure) = file.persist_noclobber(&path) {
            if failure.error.kind() != io::ErrorKind::AlreadyExists {
                return Err(failure.error);
            }
            (file, number) = (failure.file, number + 1);
            path = target.with_added_extension(format!("partial.{number}"));
        }
        Ok(Some(path))
    }
}

/// Writes a complete document to `path`, or to standard output. A closed pipe is not an error.
pub fn save(path: Option<&Path>, bytes: &[u8]) -> Result<(), ErrorReport> {
    let result = Output::open(path)
        .and_then(|mut output| output.write_all(bytes).and_then(|()| output.commit(true)));
    let error = result.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
    error.map_or(Ok(()), |error| Err(build_write_error(path, &error)))
}

pub fn build_write_error(path: Option<&Path>, error: &io::Error) -> ErrorReport {
    let name = path.unwrap_or("the output".as_ref()).display();
    build_error(format!("cannot write {name}: {error}"))
}
