//! A diagnosis as text: the marked grid, the verdict, and then the repairs.
//!
//! Invariant: a list that is incomplete, by timeout or by truncation, says so.

use std::io;

use itertools::Itertools;

use super::CheckBody;
use crate::diagnose::{Ambiguity, Conflict, Diagnosis, Finding, Repairs, Spare};
use crate::puzzle::RuleId;
use crate::report::text::{GENERIC_CAUSE, TextWriter};
use crate::text::{format_count, join_list};
use crate::{Cell, Verdict};

const MAX_LIST_LINES: usize = 24;
const LINE_WIDTH: usize = 78;

impl CheckBody {
    pub fn write_text(&self, out: &mut TextWriter) -> io::Result<()> {
        let Diagnosis { answer, finding } = &self.diagnosis;
        let (mut clues, mut cells) = (Vec::new(), Vec::new());
        let sentence = match finding {
            Finding::Broken { conflict, .. } => {
                (clues, cells) = (conflict.clues.clone(), conflict.givens.clone());
                "No solution: ".to_owned()
                    + self.causes.first().map_or(GENERIC_CAUSE, |cause| cause)
            }
            Finding::Ambiguous(ambiguity) => {
                cells.extend(ambiguity.open.keys());
                "Multiple solutions".into()
            }
            Finding::Unique(spare) => {
                if let Some(spare) = spare {
                    (clues, cells) = (spare.clues.clone(), spare.givens.clone());
                }
                "Unique: this is the only solution".into()
            }
            Finding::Unknown => out.options.describe_timeout(answer.verdict),
        };
        out.write_heading()?;
        let picture = out.build_picture(answer.solutions.first())?;
        write!(out, "{}", picture.mark_clues(clues).mark_cells(cells))?;
        out.write_verdict(sentence, answer.stats.ms)?;
        self.causes.iter().skip(1).try_for_each(|cause| writeln!(out, "Also, {cause}."))?;
        match finding {
            Finding::Broken { conflict, repairs } => {
                write_conflict(conflict, out)?;
                write_repairs(conflict, repairs, out)?;
            }
            Finding::Ambiguous(ambiguity) => write_ambiguity(ambiguity, out)?,
            Finding::Unique(spare) => return spare.iter().try_for_each(|s| write_spare(s, out)),
            Finding::Unknown => {}
        }
        if self.is_spare_requested {
            writeln!(out, "\nSpare clues are listed only for a puzzle with just one solution.")?;
        }
        if answer.verdict == Verdict::None { out.write_coverage_defects() } else { Ok(()) }
    }
}

fn write_conflict(conflict: &Conflict, out: &mut TextWriter) -> io::Result<()> {
    let Conflict { clues, givens, minimal } = conflict;
    let (amount, reason) = (format_amount(clues, givens), out.options.get_stop_reason());
    let heading = match clues.len() + givens.len() {
        0 => "No sum or given is the cause: the layout cannot be filled without a repeat.".into(),
        _ if !minimal => {
            format!("The error is among the {amount} marked *. Not minimal: {reason}.")
        }
        1 => format!("The {amount} marked * cannot hold, whatever the other clues are:"),
        _ => format!("The {amount} marked * cannot hold together, so at least one is wrong:"),
    };
    write_rules(&heading, clues, givens, out)
}

fn write_repairs(conflict: &Conflict, repairs: &Repairs, out: &mut TextWriter) -> io::Result<()> {
    for (verdict, heading) in [
        (Verdict::Unique, "For a unique solution, change"),
        (Verdict::Multiple, "For several solutions, change"),
        (Verdict::Solved, "For at least one solution, change"),
    ] {
        let matching = repairs.found.iter().filter(|repair| repair.verdict == verdict);
        let format_line = |clue: usize| {
            let sums = matching.clone().filter(|repair| repair.clue == clue).map(|r| r.sum);
            let name = out.puzzle.describe_rule(RuleId::Clue(clue as u32));
            format!("{name} to {}", join_list(sums.sorted(), "or"))
        };
        let clues = matching.clone().map(|repair| repair.clue).unique();
        match &clues.map(format_line).collect_vec()[..] {
            [] => {}
            [line] => writeln!(out, "\n{heading} {line}.")?,
            lines => write_list(&format!("{heading} one of:"), lines, out)?,
        }
    }
    let reason = out.options.get_stop_reason();
    let advice = match (conflict.clues.is_empty(), conflict.givens.is_empty()) {
        _ if !repairs.complete => {
            return writeln!(out, "\nThe search for repairs is not complete: {reason}.");
        }
        _ if !repairs.found.is_empty() => return Ok(()),
        (true, true) => return Ok(()),
        (_, false) => "Check the marked givens, or look for a second error",
        (_, true) => "Look for a second error, or for a cell in the wrong cage or run",
    };
    writeln!(out, "\nNo change of one sum gives a solution. {advice}.")
}

fn write_ambiguity(ambiguity: &Ambiguity, out: &mut TextWriter) -> io::Result<()> {
    let (cells, reason) =
        (format_count(ambiguity.open.len(), "cell"), out.options.get_stop_reason());
    let heading = match ambiguity.exact {
        true => format!("Solutions differ only in the {cells} marked *, with these digits:"),
        false => format!(
            "Solutions differ at least in the {cells} marked *, with at least these digits.\n\
             Not complete: {reason}."
        ),
    };
    let open = ambiguity.open.iter().map(|(cell, set)| format!("{cell}: {}", set.iter().join(" ")));
    write_list(&heading, &format_columns(open.collect()), out)?;

    let Some(pin) = &ambiguity.pin else {
        return writeln!(out, "\nNo givens were found to make it unique: {reason}.");
    };
    let givens = format_count(pin.givens.len(), "given");
    let note = match pin.givens.len() {
        _ if !pin.minimal => format!(" (not minimal: {reason})"),
        1 => String::new(),
        _ => ", none of them spare".into(),
    };
    writeln!(out, "\nTo make the grid above the only solution, add {givens}{note}:")?;
    // A subset of these givens does not make the puzzle unique, so they are never truncated.
    let givens = pin.givens.iter().map(|(cell, digit)| format!("{cell}={digit}"));
    format_columns(givens.collect()).iter().try_for_each(|line| writeln!(out, "  {line}"))
}

fn write_spare(Spare { clues, givens, complete }: &Spare, out: &mut TextWriter) -> io::Result<()> {
    let (amount, reason) = (format_amount(clues, givens), out.options.get_stop_reason());
    let heading = match clues.len() + givens.len() {
        0 if *complete => "Nothing is spare: every sum and given is needed.".into(),
        0 => "Nothing was found to be spare.".into(),
        1 => format!("The {amount} marked * could be removed:"),
        _ => format!("Any one of the {amount} marked * could be removed, but maybe not two:"),
    };
    write_rules(&heading, clues, givens, out)?;
    if *complete { Ok(()) } else { writeln!(out, "Not complete: {reason}.") }
}

/// Lists `clues` in reading order, and then `givens`.
fn write_rules(
    heading: &str,
    clues: &[usize],
    givens: &[Cell],
    out: &mut TextWriter,
) -> io::Result<()> {
    let clues = clues.iter().sorted_by_key(|&&clue| out.puzzle.clues()[clue].cells.iter().min());
    let clues = clues.map(|&clue| RuleId::Clue(clue as u32));
    let rules = clues.chain(givens.iter().copied().map(RuleId::Given));
    let lines = format_columns(rules.map(|rule| out.puzzle.describe_rule(rule)).collect());
    write_list(heading, &lines, out)
}

fn write_list(heading: &str, lines: &[String], out: &mut TextWriter) -> io::Result<()> {
    writeln!(out, "\n{heading}")?;
    lines.iter().take(MAX_LIST_LINES).try_for_each(|line| writeln!(out, "  {line}"))?;
    let advice = out.options.wording.truncation_advice;
    if lines.len() > MAX_LIST_LINES { writeln!(out, "  ... and more{advice}.") } else { Ok(()) }
}

/// Arranges `items` in as many columns as fit in `LINE_WIDTH`.
fn format_columns(items: Vec<String>) -> Vec<String> {
    let width = items.iter().map(String::len).max().unwrap_or(0) + 3;
    let format_row = |row: &[String]| row.iter().map(|item| format!("{item:width$}")).join("");
    items.chunks((LINE_WIDTH / width).max(1)).map(|row| format_row(row).trim_end().into()).collect()
}

/// "3 sums and one given".
fn format_amount(clues: &[usize], givens: &[Cell]) -> String {
    let kinds = [(clues.len(), "sum"), (givens.len(), "given")].into_iter();
    join_list(kinds.filter(|kind| kind.0 > 0).map(|(count, noun)| format_count(count, noun)), "and")
}
