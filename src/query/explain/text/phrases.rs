//! Phrases for digits, cells, constraints and implied sums.
//!
//! Invariant: a constraint is named by its rule, so that a player can find it on the board.

use itertools::Itertools;

use super::StepFormatter;
use crate::model::implied::{Derivation, ImpliedSum};
use crate::model::{CellId, ConstraintId, Digits};
use crate::puzzle::{Cell, House, RuleId};
use crate::text::join_list;

/// "1, 2 or 5", with "3 to 7" for four or more consecutive digits.
pub fn format_digits(set: Digits, conjunction: &str) -> String {
    let digits = set.iter().collect_vec();
    let items = digits.chunk_by(|low, high| low + 1 == *high).flat_map(|range| match range {
        [low, _, _, .., high] => vec![format!("{low} to {high}")],
        _ => range.iter().map(u8::to_string).collect(),
    });
    join_list(items, conjunction)
}

/// "1+5 or 2+4".
pub fn format_combinations(sets: &[Digits]) -> String {
    let sorted = sets.iter().map(|set| set.iter().collect_vec()).sorted();
    join_list(sorted.map(|set| set.iter().join("+")), "or")
}

impl StepFormatter<'_> {
    pub fn get_cell(&self, cell: CellId) -> Cell {
        self.grid.model.cells()[cell.index()]
    }

    pub fn format_cells(&self, cells: &[CellId], conjunction: &str) -> String {
        join_list(cells.iter().sorted().map(|&cell| self.get_cell(cell)), conjunction)
    }

    pub fn describe_rule(&self, id: ConstraintId) -> String {
        self.puzzle.describe_rule(self.grid.model.constraint(id).rule)
    }

    /// "row 1", "boxes 2 and 3", "columns 4 to 6".
    pub fn describe_houses(&self, ids: &[ConstraintId]) -> String {
        let numbered = ids.iter().map(|&id| match self.grid.model.constraint(id).rule {
            RuleId::House(House::Row(index)) => Some(("rows", index + 1)),
            RuleId::House(House::Column(index)) => Some(("columns", index + 1)),
            RuleId::House(House::Box(index)) => Some(("boxes", index + 1)),
            RuleId::House(House::Region(index)) => Some(("regions", index + 1)),
            _ => None,
        });
        match numbered.collect::<Option<(Vec<_>, Vec<_>)>>() {
            Some((nouns, numbers)) if nouns.len() > 1 && nouns.iter().all_equal() => {
                format!("{} {}", nouns[0], format_digits(Digits::from_iter(numbers), "and"))
            }
            _ => join_list(ids.iter().map(|&id| self.describe_rule(id)), "and"),
        }
    }

    /// "r1c1 + r1c2 - r2c1".
    pub fn format_terms(&self, plus: &[CellId], minus: &[CellId]) -> String {
        let added = plus.iter().sorted().map(|&cell| self.get_cell(cell)).join(" + ");
        minus.iter().fold(added, |text, &cell| format!("{text} - {}", self.get_cell(cell)))
    }

    pub fn format_residual_terms(&self) -> String {
        let (plus, minus) = self.residual.cells.split_at(self.residual.added_count);
        self.format_terms(plus, minus)
    }

    /// The houses or the area that imply `sum`.
    pub fn describe_source(&self, sum: &ImpliedSum) -> String {
        match &sum.derivation {
            Derivation::Houses { houses, .. } => self.describe_houses(houses),
            Derivation::Area { run } => format!("the area around {}", self.describe_rule(*run)),
        }
    }

    /// Derives `sum` from `source`, and states its residual if some of its cells are filled.
    pub fn describe_derivation(&self, sum: &ImpliedSum, source: &str) -> String {
        let (model, residual) = (self.grid.model, &self.residual);
        let premise = match &sum.derivation {
            Derivation::Houses { houses, cages } => {
                let total = houses.len() as u32 * Digits::up_to(model.max_digit()).sum();
                let cage_total: u32 = cages.iter().flat_map(|&id| model.constraint(id).sum()).sum();
                let is_inside =
                    |cell| houses.iter().any(|&id| model.constraint(id).cells.contains(cell));
                let (verb, pronoun) =
                    if houses.len() == 1 { ("adds", "it") } else { ("add", "them") };
                let relation = match (sum.minus.is_empty(), sum.plus.iter().all(is_inside)) {
                    (true, true) => "inside",
                    (true, false) => "covering",
                    (false, _) => "in or partly in",
                };
                let cages = match cages.len() {
                    1 => "the cage".to_owned(),
                    count => format!("{count} cages"),
                };
                format!(
                    "{source} {verb} up to {total}, and {cages} {relation} {pronoun} to {cage_total}"
                )
            }
            Derivation::Area { .. } => {
                let cut = self.format_cells(&[&sum.plus[..], &sum.minus[..]].concat(), "and");
                format!("the across and down sums of {source} count the same cells but for {cut}")
            }
        };
        let terms = self.format_terms(&sum.plus, &sum.minus);
        let suffix = (residual.cells.len() < sum.cell_count()).then(|| {
            format!(", which leaves {} = {}", self.format_residual_terms(), residual.total)
        });
        format!("{premise}, so {terms} = {}{}.", sum.total, suffix.unwrap_or_default())
    }

    /// "r1c1 and r1c2 must be 1 or 2, and r2c1 cannot be 9", whichever form lists fewer digits.
    /// Each change is a cell, its domain, and the removed digits.
    pub fn describe_changes(
        &self,
        changes: impl Iterator<Item = (CellId, Digits, Digits)>,
    ) -> String {
        let mut groups: Vec<(_, Vec<CellId>)> = Vec::new();
        for (cell, domain, removed) in changes {
            let kept = domain - removed;
            let predicate =
                if kept.len() <= removed.len() { ("must", kept) } else { ("cannot", removed) };
            match groups.iter_mut().find(|group| group.0 == predicate) {
                Some(group) => group.1.push(cell),
                None => groups.push((predicate, vec![cell])),
            }
        }
        let clauses = groups.iter().enumerate().map(|(index, ((verb, digits), cells))| {
            let prefix = if index > 0 && index + 1 == groups.len() { "and " } else { "" };
            let (cells, digits) = (self.format_cells(cells, "and"), format_digits(*digits, "or"));
            format!("{prefix}{cells} {verb} be {digits}")
        });
        clauses.format(", ").to_string()
    }
}
