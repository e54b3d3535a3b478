//! Progress events of a long diagnosis.

/// The current stage of a diagnosis. It displays as a short status line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Progress {
    /// There is no solution, and the conflict is being minimized.
    #[strum(to_string = "no solution; conflict of {rule_count}, {undecided_count} undecided")]
    Conflict {
        /// The number of sums and givens in the conflict.
        rule_count: usize,
        /// How many of them are not yet proved necessary.
        undecided_count: usize,
    },
    /// There is no solution, and this many sums remain to be tested for repairs.
    #[strum(to_string = "no solution; repairs, {0} left to try")]
    Repairs(usize),
    /// There are several solutions, and this many cells may take a digit that is not yet listed.
    #[strum(to_string = "not unique; open cells, {0} undecided")]
    Open(usize),
    /// There are several solutions, and the pin is being built or minimized.
    #[strum(to_string = "not unique; pin of {given_count}, {undecided_count} undecided")]
    Pin {
        /// The number of givens in the pin.
        given_count: usize,
        /// How many of them are not yet proved necessary.
        undecided_count: usize,
    },
    /// There is one solution, and this many sums and givens remain to be tested for redundancy.
    #[strum(to_string = "unique; spare clues, {0} left to try")]
    Spare(usize),
}
