//! Difficulty: a grade from the hardest technique, and a score from the total effort.
//!
//! Invariant: the integer part of a score is its grade, so scores sort by grade first.

define_choices! {
    /// The difficulty of a puzzle: the tier of the hardest technique that it needs.
    pub enum Grade {
        /// Singles, combinations, and the Rule of 45 for one cell
        Easy,
        /// Also pairs, locked digits, and the Rule of 45 for two cells
        Medium,
        /// Also high-low limits, triples, and the arrangements of three cells
        Hard,
        /// Also longer arrangements, clashing combinations, and fish
        Expert,
        /// Needs a contradiction found by trial
        Extreme,
    }
}

/// A grade and a score. Neither is calibrated on human solving times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The tier of the hardest step.
    pub grade: Grade,
    /// From 1 for easy to 5 for extreme, plus a fraction that grows with the effort per cell.
    pub score: f64,
}

impl Rating {
    pub(super) fn new(grade: Grade, effort: u64, cell_count: usize) -> Self {
        // The effort per cell that gives a fraction of one half.
        let half_effort = [2, 3, 5, 10, 100][grade as usize];
        let thousandths = 1000 * effort / (effort + half_effort * cell_count.max(1) as u64);
        Self { grade, score: (1000 * (grade as u64 + 1) + thousandths) as f64 / 1000.0 }
    }
}
