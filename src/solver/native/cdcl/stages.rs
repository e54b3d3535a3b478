//! Adds the implied constraints in stages, each after a threshold of conflicts. Most puzzles are
//! solved in less time than it takes to build them all.
//!
//! Invariant: a stage is added at the root, and removes no solution.

use super::Cdcl;
use super::propagators::Source;
use crate::model::{CellId, implied};

/// The maximum cell count of an implied sum in each stage.
const MAX_SHORT_SUM_LEN: usize = 2;
const MAX_LONG_SUM_LEN: usize = 8;
/// Without houses there is one stage, whose longest sum covers a whole run that has no sum.
const MAX_AREA_SUM_LEN: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    ShortSums,
    LongSums,
    Pointing,
    Done,
}

impl Cdcl<'_> {
    /// Adds all remaining stages, regardless of their thresholds.
    pub fn add_all_stages(&mut self) {
        self.backtrack(0);
        while self.next_stage != Stage::Done && !self.is_refuted {
            self.add_stage();
        }
    }

    /// Adds the next stage if the conflict count has reached its threshold. Returns whether it did.
    pub(super) fn add_stage_if_due(&mut self) -> bool {
        let threshold = match self.next_stage {
            Stage::ShortSums => 0,
            Stage::LongSums => 2,
            Stage::Pointing => 30,
            Stage::Done => u64::MAX,
        };
        let is_solved = || self.get_cell_domains().iter().all(|domain| domain.is_power_of_two());
        if self.counters.conflicts < threshold || is_solved() {
            self.restart_at = self.restart_at.min(threshold.max(self.counters.conflicts + 1));
            return false;
        }
        self.add_stage();
        true
    }

    fn add_stage(&mut self) {
        self.next_stage = match self.next_stage {
            // The later stages, the Rule of 45 and pointing, derive from houses.
            Stage::ShortSums if !self.model.has_houses() => {
                self.add_sums(0, MAX_AREA_SUM_LEN);
                Stage::Done
            }
            Stage::ShortSums => {
                self.add_sums(0, MAX_SHORT_SUM_LEN);
                Stage::LongSums
            }
            Stage::LongSums => {
                self.add_sums(MAX_SHORT_SUM_LEN + 1, MAX_LONG_SUM_LEN);
                Stage::Pointing
            }
            Stage::Pointing | Stage::Done => {
                let peers = self.model.build_peers();
                self.propagators.post_pointing(&mut self.store, |cells| {
                    peers.find_common_peers(cells.iter().map(|cell| CellId(cell.0)))
                });
                Stage::Done
            }
        };
        self.propagators.schedule_all(&mut self.store);
    }

    fn add_sums(&mut self, min_len: usize, max_len: usize) {
        let (old_count, sums) = (self.implied_sums.len(), implied::find_sums(self.model, max_len));
        self.implied_sums.extend(sums.into_iter().filter(|sum| sum.cell_count() >= min_len));
        for (index, sum) in (0..).zip(&self.implied_sums).skip(old_count) {
            let (source, (primitive, cells)) = (Source::Implied(index), sum.to_constraint());
            if let Err(source) = self.propagators.post(&mut self.store, source, primitive, &cells) {
                return self.mark_infeasible(source);
            }
        }
    }
}
