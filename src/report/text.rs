//! The parts of the text for people that commands share.
//!
//! Invariant: control characters in a user's text are escaped before they are written.

use std::fmt::{self, Display};
use std::io::{self, Write};

use anstyle::Style;
use itertools::Itertools;

use crate::render::Picture;
use crate::text::escape_controls;
use crate::{Grid, Puzzle, Verdict};

/// The cause of "no solution" if no simple one is known.
pub const GENERIC_CAUSE: &str = "the clues contradict each other";

/// The phrases that name a front end's options, commands or files. Advice is appended verbatim.
#[derive(Clone, Copy, Debug)]
pub struct Wording<'a> {
    /// The name of the `limit` option.
    pub limit_name: &'a str,
    /// The name of the `presolve` option.
    pub presolve_name: &'a str,
    /// The name of the player's grid in an error.
    pub progress_name: &'a str,
    /// The directory of a certificate's files.
    pub certificate_directory: &'a str,
    /// Follows an error about rules in prose.
    pub prose_advice: &'a str,
    /// The lines after solve finds no solution.
    pub repair_advice: &'a str,
    /// Follows explain's sentence that there is no solution.
    pub conflict_advice: &'a str,
    /// Follows explain's sentence that there are several solutions.
    pub ambiguity_advice: &'a str,
    /// Follows the remark that a list is truncated.
    pub truncation_advice: &'a str,
    /// Precedes the name of a hint's next stage.
    pub stage_advice: &'a str,
}

impl Wording<'_> {
    /// Wording that suits any front end.
    pub const NEUTRAL: Self = Self {
        limit_name: "limit",
        presolve_name: "presolve",
        progress_name: "progress",
        certificate_directory: "",
        prose_advice: "",
        repair_advice: "",
        conflict_advice: "",
        ambiguity_advice: "",
        truncation_advice: "",
        stage_advice: "The next stage is",
    };
}

/// How to write the text for people.
#[derive(Clone, Copy, Debug)]
pub struct TextOptions<'a> {
    /// Whether to use ANSI colors and bold.
    pub color: bool,
    /// Whether an unfinished search was cancelled, as opposed to timed out.
    pub is_cancelled: bool,
    /// The front end's phrases.
    pub wording: &'a Wording<'a>,
}

impl Default for TextOptions<'_> {
    fn default() -> Self {
        Self { color: false, is_cancelled: false, wording: &Wording::NEUTRAL }
    }
}

impl TextOptions<'_> {
    /// Why an unfinished search ended, as a clause.
    pub(super) fn get_stop_reason(&self) -> &'static str {
        if self.is_cancelled { "the run was stopped" } else { "time ran out" }
    }

    pub(super) fn get_bold_style(&self) -> Style {
        if self.color { Style::new().bold() } else { Style::new() }
    }

    /// The sentence for a search that ended with `Solved` or `Unknown`.
    pub(super) fn describe_timeout(&self, verdict: Verdict) -> String {
        let reason = self.get_stop_reason();
        match verdict {
            Verdict::Unknown => format!("Unknown: {reason} before any solution was found"),
            _ => format!("Solved, but {reason} before uniqueness was determined"),
        }
    }
}

/// Writes the text about one puzzle. It works with `write!`.
pub struct TextWriter<'a> {
    pub out: &'a mut dyn Write,
    pub puzzle: &'a Puzzle,
    /// `file:line`, if the puzzle is one of several.
    pub location: Option<String>,
    pub options: TextOptions<'a>,
}

impl<'a> TextWriter<'a> {
    pub fn new(out: &'a mut dyn Write, puzzle: &'a Puzzle, context: &super::Context<'a>) -> Self {
        let location = context.batch_entry.map(super::format_location);
        Self { out, puzzle, location, options: context.get_text_options() }
    }

    pub fn write_fmt(&mut self, text: fmt::Arguments) -> io::Result<()> {
        self.out.write_fmt(text)
    }

    /// Writes the puzzle's name or else its location, and its author.
    pub fn write_heading(&mut self) -> io::Result<()> {
        let labels = &self.puzzle.labels;
        let name = match (&labels.title, &labels.id) {
            (Some(title), Some(id)) => Some(format!("{title} ({id})")),
            (title, id) => title.as_ref().or(id.as_ref()).or(self.location.as_ref()).cloned(),
        };
        let author = labels.author.as_ref().map(|author| format!("by {author}"));
        if name.is_none() && author.is_none() {
            return Ok(());
        }
        let (heading, bold) =
            (name.iter().chain(&author).join(", "), self.options.get_bold_style());
        writeln!(self, "{bold}{}{bold:#}", escape_controls(&heading))
    }

    pub fn build_picture<'g>(&self, grid: Option<&'g Grid>) -> io::Result<Picture<'g>>
    where
        'a: 'g,
    {
        let picture = Picture::new(self.puzzle).with_color(self.options.color);
        grid.into_iter().try_fold(picture, Picture::with_digits).map_err(io::Error::other)
    }

    /// Draws each solution, or else the empty puzzle. Marks and counts the cells where two differ.
    pub fn draw_solutions(&mut self, solutions: &[Grid]) -> io::Result<usize> {
        let mut differences = Vec::new();
        if let [first, second] = solutions {
            differences = self.puzzle.cells();
            differences.retain(|&cell| first[cell] != second[cell]);
        }
        for index in 0..solutions.len().max(1) {
            let picture = self.build_picture(solutions.get(index))?;
            write!(self, "{}", picture.mark_cells(differences.iter().copied()))?;
        }
        Ok(differences.len())
    }

    /// Writes the verdict's sentence, with the time that it took.
    pub fn write_verdict(&mut self, sentence: impl Display, ms: f64) -> io::Result<()> {
        match ms {
            ..10.0 => writeln!(self, "{sentence} ({ms:.2} ms)."),
            ..1000.0 => writeln!(self, "{sentence} ({ms:.0} ms)."),
            _ => writeln!(self, "{sentence} ({:.1} s).", ms / 1000.0),
        }
    }

    /// Names the likely typing error of a puzzle with no solution, if its cages nearly tile it.
    pub fn write_coverage_defects(&mut self) -> io::Result<()> {
        let defects = self.puzzle.describe_coverage_defects();
        defects.map_or(Ok(()), |defects| writeln!(self, "A cell may be mistyped: {defects}."))
    }
}

/// The end of a verdict that depends on an external solver's unchecked "unsatisfiable".
pub fn format_attribution(solver: Option<&str>) -> String {
    solver.map(|solver| format!(", according to `{}`", escape_controls(solver))).unwrap_or_default()
}
