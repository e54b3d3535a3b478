//! Writes steps as numbered paragraphs.
//!
//! Invariant: every step is shown, in order. Consecutive routine steps may share a paragraph.

use std::collections::BTreeMap;
use std::io;

use itertools::Itertools;

use crate::explain::{Grade, Step};
use crate::report::text::TextWriter;

const LINE_WIDTH: usize = 100;
const MAX_MERGED_STEPS: usize = 40;

#[derive(Default)]
pub struct StepWriter {
    merges_steps: bool,
    /// The routine steps of the unfinished paragraph.
    merged_steps: Vec<Step>,
    paragraph_count: usize,
    /// For each technique, the grade of its first use and the number of uses.
    techniques: BTreeMap<&'static str, (Grade, usize)>,
}

impl StepWriter {
    pub fn new(merges_steps: bool) -> Self {
        Self { merges_steps, ..Self::default() }
    }

    pub fn write_step(&mut self, step: Step, out: &mut TextWriter) -> io::Result<()> {
        self.techniques.entry(step.technique).or_insert((step.grade, 0)).1 += 1;
        if !self.merges_steps || step.brief.is_none() {
            self.flush_merged_steps(out)?;
            return self.write_paragraph(step.technique, &step.text, out);
        }
        if self.merged_steps.len() == MAX_MERGED_STEPS {
            self.flush_merged_steps(out)?;
        }
        self.merged_steps.push(step);
        Ok(())
    }

    pub fn flush_merged_steps(&mut self, out: &mut TextWriter) -> io::Result<()> {
        let steps = std::mem::take(&mut self.merged_steps);
        let title = match (&steps[..], steps.iter().filter(|step| step.place.is_empty()).count()) {
            ([], _) => return Ok(()),
            ([step], _) => return self.write_paragraph(step.technique, &step.text, out),
            (_, 0) => "singles",
            (_, elimination_count) if elimination_count == steps.len() => "combinations",
            _ => "singles and combinations",
        };
        let text = steps.iter().filter_map(|step| step.brief.as_ref()).join("; ") + ".";
        self.write_paragraph(title, &text, out)
    }

    pub fn format_technique_counts(&self) -> String {
        let sorted = self.techniques.iter().sorted_by_key(|(_, (grade, count))| (*grade, !count));
        let counts = sorted.map(|(name, (_, count))| format!("{name} {count}")).join(", ");
        format!("Steps: {}.", if counts.is_empty() { "none" } else { &counts })
    }

    fn write_paragraph(&mut self, title: &str, text: &str, out: &mut TextWriter) -> io::Result<()> {
        self.paragraph_count += 1;
        let ((initial, rest), bold) = (title.split_at(1), out.options.get_bold_style());
        let text = format!("{bold}{}{rest}:{bold:#} {text}", initial.to_uppercase());
        write_wrapped(&format!("{:3}. ", self.paragraph_count), &text, out)
    }
}

/// Writes `text` after `label`, with a hanging indent of the label's width.
pub fn write_wrapped(label: &str, text: &str, out: &mut TextWriter) -> io::Result<()> {
    let indent = " ".repeat(label.len());
    let options = textwrap::Options::new(LINE_WIDTH).initial_indent(label);
    writeln!(out, "{}", textwrap::fill(text, options.subsequent_indent(&indent)))
}
