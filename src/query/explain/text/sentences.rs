//! The sentence for each technique. `location` is the name of the deduction's unit.
//!
//! Invariant: a sentence names its cells and digits, so it can be checked against the candidates.

use itertools::Itertools;

use super::phrases::{format_combinations, format_digits};
use super::{Deduction, StepFormatter, Technique::*, Unit};
use crate::explain::techniques::conflicts::{Conflict, partition_combinations};
use crate::explain::techniques::{residual::Residual, support::get_bounds};
use crate::model::Digits;
use crate::text::join_list;

/// The maximum number of combinations that a sentence lists.
const MAX_LISTED: usize = 6;

fn capitalize(mut text: String) -> String {
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

impl StepFormatter<'_> {
    pub fn describe_deduction(&self, location: &str) -> String {
        capitalize(match (self.implied_sum, self.deduction.placement) {
            (Some(sum), Some(_)) => self.describe_derivation(sum, location),
            (Some(sum), None) => {
                let elimination = capitalize(self.describe_elimination("this sum"));
                format!("{} {elimination}", self.describe_derivation(sum, location))
            }
            (None, Some((cell, digit))) => {
                let cell = self.get_cell(cell);
                match self.technique {
                    NakedSingle => format!("The only candidate left in {cell} is {digit}."),
                    HiddenSingle => format!("The only place for {digit} in {location} is {cell}."),
                    RequiredDigit => {
                        let requirement = self.describe_requirement(location, &digit.to_string());
                        format!("{requirement}, and only {cell} can take it.")
                    }
                    _ => format!("To complete {location}, {cell} must be {digit}."),
                }
            }
            (None, None) => self.describe_elimination(location),
        })
    }

    fn describe_elimination(&self, location: &str) -> String {
        let Deduction { cells: ref pattern, digits: set, ref constraints, ref removals, .. } =
            *self.deduction;
        let (cells, digits) = (self.format_cells(pattern, "and"), format_digits(set, "and"));
        // This is the cover lines of a fish, or the one constraint of locked digits.
        let houses = self.describe_houses(&constraints[constraints.len() / 2..]);
        let reason = match self.technique {
            Combinations => self.describe_combinations(location),
            LockedCombination => format!("{location} has {digits} in {cells}, within {houses}"),
            NakedPair | NakedTriple | NakedQuad => {
                format!("In {location}, {cells} have only {digits} between them")
            }
            HiddenPair | HiddenTriple => {
                format!("There is room for {digits} in {location} only in {cells}")
            }
            SumBounds => self.describe_bounds(location),
            CombinationConflict => self.describe_conflicts(location),
            XWing | Swordfish => format!("{location} have room for {digits} only in {houses}"),
            _ if set.is_empty() => self.describe_supports(location),
            technique => {
                let requirement = self.describe_requirement(location, &digits);
                let premise = format!("{requirement}, in {}", self.format_cells(pattern, "or"));
                match technique {
                    LockedCandidates => format!("{premise}, within {houses}"),
                    _ => format!("{premise}, and no cell that sees them all can have it"),
                }
            }
        };
        let removals = removals.iter();
        let changes = if set.is_empty() || matches!(self.technique, HiddenPair | HiddenTriple) {
            self.describe_changes(
                removals.map(|&(cell, removed)| (cell, self.grid.domain(cell), removed)),
            )
        } else {
            let cells = self.format_cells(&removals.map(|removal| removal.0).collect_vec(), "and");
            format!("{cells} cannot be {}", format_digits(set, "or"))
        };
        format!("{reason}, so {changes}.")
    }

    /// The digits that any cell loses, such as "8 or 9".
    fn format_removed_digits(&self) -> String {
        let digits = self.deduction.removals.iter().flat_map(|removal| removal.1.iter());
        format_digits(digits.collect(), "or")
    }

    /// The unit as the subject of a sentence about its unfilled cells.
    fn describe_residual(&self, location: &str) -> String {
        match self.is_partly_filled() {
            true => format!("the {} still missing from {location}", self.residual.total),
            false => location.to_owned(),
        }
    }

    fn is_partly_filled(&self) -> bool {
        let Unit::Constraint(id) = self.residual.unit else { return false };
        self.residual.cells.len() < self.grid.model.constraint(id).cells.len()
    }

    fn describe_requirement(&self, location: &str, digit: &str) -> String {
        match self.residual.list_combinations().filter(|_| !self.residual.is_house()) {
            Some(sets) if sets.len() <= MAX_LISTED => {
                let (subject, sets) =
                    (self.describe_residual(location), format_combinations(&sets));
                format!("{subject} can only be {sets}. It needs the {digit}")
            }
            Some(_) => format!("Every combination left to {location} needs the {digit}"),
            None => format!("{location} needs its {digit}"),
        }
    }

    fn describe_combinations(&self, location: &str) -> String {
        let sets = self.residual.list_combinations().unwrap_or_default();
        let subject = self.describe_residual(location);
        let all_digits = Digits::up_to(self.grid.model.max_digit());
        let is_unreduced = self.residual.domains.iter().all(|&domain| domain == all_digits);
        let prefix = if is_unreduced { "" } else { "With the candidates left, " };
        if sets.len() <= MAX_LISTED {
            format!("{prefix}{subject} can only be {}", format_combinations(&sets))
        } else {
            format!("{prefix}no combination for {subject} has {}", self.format_removed_digits())
        }
    }

    /// The assignments of two unfilled cells in reading order, such as "2+9 or 3+8".
    fn format_pairs(&self) -> String {
        let Residual { cells, domains, total, .. } = &self.residual;
        let (sign, operator) = if self.residual.only_adds() { (1, "+") } else { (-1, " - ") };
        let first = usize::from(sign == 1 && cells[0] > cells[1]);
        let must_differ = self.grid.are_peers(cells[0], cells[1]);
        let pairs = (domains[first].iter().cartesian_product(domains[1 - first].iter()))
            .filter(|&(a, b)| i64::from(a) + sign * i64::from(b) == *total)
            .filter(|(a, b)| !must_differ || a != b);
        join_list(pairs.map(|(a, b)| format!("{a}{operator}{b}")), "or")
    }

    fn describe_supports(&self, location: &str) -> String {
        let (residual, terms) = (&self.residual, self.format_residual_terms());
        let reason = match residual.list_combinations().filter(|sets| sets.len() <= MAX_LISTED) {
            _ if residual.cells.len() == 2 => {
                format!("Their candidates allow only {}", self.format_pairs())
            }
            Some(sets) => {
                format!("Only some orders of {} fit their candidates", format_combinations(&sets))
            }
            None => "Some candidates leave the other cells no way to make the sum".into(),
        };
        match self.implied_sum {
            Some(_) => reason,
            None => format!("In {location}, {terms} = {}. {reason}", residual.total),
        }
    }

    fn describe_bounds(&self, location: &str) -> String {
        let (residual, (cell, removed)) = (&self.residual, self.deduction.removals[0]);
        let (others, domains): (Vec<_>, Vec<_>) =
            residual.cells.iter().zip(&residual.domains).filter(|pair| *pair.0 != cell).unzip();
        let (min, max) = get_bounds(residual, &domains, 0..domains.len());
        let sums = removed.iter().map(|digit| residual.total - i64::from(digit));
        let bounds = [
            sums.clone().any(|sum| sum < min).then(|| format!("at least {min}")),
            sums.clone().any(|sum| sum > max).then(|| format!("at most {max}")),
        ];

        let (subject, others) =
            (self.describe_residual(location), self.format_cells(&others, "and"));
        format!("Of {subject}, {others} make {}", join_list(bounds.iter().flatten(), "and"))
    }

    fn describe_conflicts(&self, location: &str) -> String {
        let (viable, rejected) = partition_combinations(&self.residual).unwrap_or_default();
        let reasons = rejected.chunk_by(|a, b| a.1 == b.1).map(|chunk| {
            let sets = format_combinations(&chunk.iter().map(|(set, _)| *set).collect_vec());
            let missing = match chunk[0].1 {
                Conflict::Cell(cell) => format!("candidate for {}", self.get_cell(cell)),
                Conflict::Cage(id) => format!("combination for {}", self.describe_rule(id)),
                Conflict::House(id, digit) => {
                    format!("place for {digit} in {}", self.describe_rule(id))
                }
            };
            format!("{sets} would leave no {missing}")
        });
        let (subject, reasons) = (self.describe_residual(location), reasons.format("; "));
        format!("For {subject}, {reasons}. That leaves {}", format_combinations(&viable))
    }

    /// The short form of a routine step.
    pub fn summarize_deduction(&self, location: &str) -> Option<String> {
        let location = location.trim_start_matches("the ");
        let placement = self.deduction.placement.map(|(cell, digit)| (self.get_cell(cell), digit));
        Some(match (self.technique, placement) {
            (NakedSingle, Some((cell, digit))) => format!("{cell}={digit}"),
            (LastCell, Some((cell, digit))) => format!("{cell}={digit} (completes the {location})"),
            (HiddenSingle, Some((cell, digit))) => {
                format!("{cell}={digit} (only place in {location})")
            }
            (BinarySum, _) => {
                format!("{} is {}", self.format_residual_terms(), self.format_pairs())
            }
            (Combinations, _) => {
                let prefix = if self.is_partly_filled() { "rest of the " } else { "" };
                let sets = self.residual.list_combinations()?;
                match sets.len() {
                    ..=2 => format!("{prefix}{location} is {}", format_combinations(&sets)),
                    _ => format!("{prefix}{location} has no {}", self.format_removed_digits()),
                }
            }
            _ => return None,
        })
    }
}
