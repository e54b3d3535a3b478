//! Errors, warnings and exit codes, and the phrases that name flags and commands.

use std::io::{self, Write};

use cagesat::report::escape_controls;
use cagesat::report::{Error, ErrorReport, Status, Wording};

pub const INTERRUPTED_EXIT_CODE: u8 = 130;

pub const WORDING: Wording = Wording {
    limit_name: "--limit",
    presolve_name: "--presolve",
    prose_advice: ". Pass --ignore-rules-text to use the cages and givens alone",
    repair_advice: "`cagesat check` marks the conflicting clues, and lists the repairs.\n",
    conflict_advice: " `cagesat check` shows why.",
    ambiguity_advice: " `cagesat check` shows where it is open.",
    truncation_advice: "; --json lists them all",
    stage_advice: "For more, use --stage",
    ..Wording::NEUTRAL
};

pub fn get_exit_code(status: Status) -> u8 {
    match status {
        Status::Success => 0,
        Status::NoSolution => 1,
        Status::Error => 2,
        Status::Timeout => 3,
    }
}

/// Rewrites each option name in backticks as a flag.
pub fn format_flags(text: &str) -> String {
    let prefixes = ["", "--"].into_iter().cycle();
    prefixes.zip(text.split('`')).flat_map(|(prefix, part)| [prefix, part]).collect()
}

/// An error about the command line's files.
pub fn build_error(message: impl Into<String>) -> ErrorReport {
    io::Error::other(message.into()).into()
}

/// Returns the error's status. A failed write is ignored, since it cannot be reported.
pub fn print_error(mut report: ErrorReport) -> Status {
    if let Error::Request(_) = *report.error {
        report.message = format_flags(&report.message);
    }
    io::stderr().write_all(report.to_text().as_bytes()).ok();
    report.error.get_status()
}

pub fn print_warning(message: &str) {
    writeln!(io::stderr(), "warning: {}", escape_controls(message)).ok();
}
