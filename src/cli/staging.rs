//! Replaces several files of one directory together.
//!
//! Invariant: after an error, each previous file is in the output directory again. If it cannot be
//! restored, it stays in the staging directory, which the error names.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

/// A temporary directory on the file system of `output_directory`, which need not exist.
pub(super) struct StagingDirectory<'a> {
    directory: TempDir,
    output_directory: &'a Path,
    file_names: &'a [&'a str],
}

impl<'a> StagingDirectory<'a> {
    pub fn new(output_directory: &'a Path, file_names: &'a [&'a str]) -> io::Result<Self> {
        let absolute = std::path::absolute(output_directory)?;
        let ancestor = absolute.ancestors().find(|path| path.exists()).unwrap_or(&absolute);
        if !ancestor.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        // `missing/..` resolves only once `missing` is created, too late to check its files.
        let mut missing = absolute.components().skip(ancestor.components().count());
        if missing.any(|component| component == Component::ParentDir) {
            return Err(io::Error::other("`..` follows a directory that does not exist"));
        }
        check_replaceable(output_directory, file_names)?;
        let directory = tempfile::Builder::new().prefix(".cagesat").tempdir_in(ancestor)?;
        Ok(Self { directory, output_directory, file_names })
    }

    /// Where the caller writes each of `file_names`.
    pub fn path(&self) -> &Path {
        self.directory.path()
    }

    /// Moves all the staged files into the output directory, or none.
    pub fn commit(self) -> io::Result<()> {
        // The search may have run for hours since the first check.
        check_replaceable(self.output_directory, self.file_names)?;
        fs::create_dir_all(self.output_directory)?;
        let renames = self.plan_renames();
        for (index, (from, to)) in renames.iter().enumerate() {
            let Err(error) = fs::rename(from, to) else { continue };
            if renames[..index].iter().rev().try_for_each(|(from, to)| fs::rename(to, from)).is_ok()
            {
                return Err(error);
            }
            let backup_directory = self.directory.keep();
            let message = format!("{error}; previous files are in {}", backup_directory.display());
            return Err(io::Error::new(error.kind(), message));
        }
        Ok(())
    }

    /// Source and destination pairs. The backups come first, so old and new files never mix.
    fn plan_renames(&self) -> Vec<(PathBuf, PathBuf)> {
        let paths = (self.file_names.iter())
            .map(|name| (self.path().join(name), self.output_directory.join(name)));
        let backups = (paths.clone())
            .filter(|(_, target)| target.symlink_metadata().is_ok())
            .map(|(staged, target)| (target, staged.with_added_extension("old")));
        backups.chain(paths).collect()
    }
}

fn check_replaceable(directory: &Path, file_names: &[&str]) -> io::Result<()> {
    let is_protected = |old: fs::Metadata| !old.is_file() || old.permissions().readonly();
    match file_names.iter().find(|name| directory.join(name).metadata().is_ok_and(is_protected)) {
        Some(name) => {
            Err(io::Error::other(format!("its {name} is not a file that may be replaced")))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_rename_restores_the_previous_files() {
        let directory = tempfile::tempdir().unwrap();
        let output = directory.path();
        for name in ["a", "c"] {
            fs::write(output.join(name), "old").unwrap();
        }
        let staging = StagingDirectory::new(output, &["a", "b", "c"]).unwrap();
        // `c` is not staged, so the last rename fails.
        for name in ["a", "b"] {
            fs::write(staging.path().join(name), "new").unwrap();
        }
        assert_eq!(staging.commit().unwrap_err().kind(), io::ErrorKind::NotFound);
        assert_eq!(["a", "c"].map(|name| fs::read(output.join(name)).unwrap()), [b"old"; 2]);
        assert_eq!(fs::read_dir(output).unwrap().count(), 2);
    }

    #[test]
    fn a_directory_created_after_staging_is_not_replaced() {
        let directory = tempfile::tempdir().unwrap();
        let staging = StagingDirectory::new(directory.path(), &["a"]).unwrap();
        fs::write(staging.path().join("a"), "new").unwrap();
        fs::create_dir(directory.path().join("a")).unwrap();
        assert!(staging.commit().unwrap_err().to_string().contains("its a is not a file"));
        assert!(directory.path().join("a").is_dir());
    }
}
