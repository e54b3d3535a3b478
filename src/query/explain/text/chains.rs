//! The text of a proof by contradiction.
//!
//! Invariant: the text says so if a chain is abridged, or if the proof is a search.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::phrases::format_digits;
use super::{Refutation, StepFormatter};
use crate::model::Digits;
use crate::solver::native::{Cause, Inference};

/// A chain with more clauses than this is abridged.
const MAX_CLAUSES: usize = 24;

impl StepFormatter<'_> {
    pub fn describe_refutation(&self, refutation: &Refutation) -> String {
        let (cell, digit) = (self.get_cell(refutation.cell), refutation.digit);
        if let Some(chain) = &refutation.chain {
            let consequences = self.describe_chain(chain);
            return format!(
                "If {cell} were {digit}, then {consequences}. So {cell} is not {digit}."
            );
        }
        let others = self.grid.domain(refutation.cell) - Digits::singleton(digit);
        format!(
            "No chain of inferences was found, but with {} in {cell} a full search meets only \
             contradictions, so {cell} is {digit}.",
            format_digits(others, "or")
        )
    }

    fn describe_chain(&self, inferences: &[Inference]) -> String {
        let Some((conflict, inferences)) = inferences.split_last() else {
            return "the rules and the sums that they imply cannot all be met".into();
        };
        let (mut domains, mut clauses) = (BTreeMap::new(), Vec::new());
        let visible = inferences.iter().filter_map(|step| Some((step.cell?, step))).collect_vec();
        for chunk in visible.chunk_by(|a, b| a.1.cause == b.1.cause) {
            let changes = self.describe_changes(chunk.iter().map(|&(cell, inference)| {
                let domain =
                    domains.insert(cell, inference.domain).unwrap_or(self.grid.domain(cell));
                (cell, domain, domain - inference.domain)
            }));
            clauses.push(format!("{changes} (by {})", self.describe_cause(&chunk[0].1.cause)));
        }
        if clauses.len() > MAX_CLAUSES {
            let omitted_count = clauses.drain(MAX_CLAUSES / 2..).len();
            clauses.push(format!("{omitted_count} more inferences follow"));
        }
        let prefix = if clauses.is_empty() { "" } else { "and " };
        let verb = if conflict.cause == Cause::Clause { "all be met" } else { "be completed" };
        clauses.push(format!("{prefix}{} cannot {verb}", self.describe_cause(&conflict.cause)));
        clauses.join("; ")
    }

    fn describe_cause(&self, cause: &Cause) -> String {
        match cause {
            Cause::Constraint(id) => self.describe_rule(*id),
            Cause::Implied(sum) => {
                let terms = self.format_terms(&sum.plus, &sum.minus);
                format!("the sum {terms} = {} from {}", sum.total, self.describe_source(sum))
            }
            Cause::Clause => "several rules together".into(),
        }
    }
}
