//! The techniques, with their names and difficulty.
//!
//! Invariant: they are declared and tried from the easiest, so their grades never decrease.

use super::grade::Grade::{self, *};

/// One kind of deduction at one level of difficulty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Technique {
    NakedSingle,
    LastCell,
    HiddenSingle,
    Combinations,
    BinarySum,
    SingleInnie,
    LockedCombination,
    RequiredDigit,
    NakedPair,
    LockedCandidates,
    InniePair,
    SumBounds,
    TernarySum,
    HiddenPair,
    NakedTriple,
    HiddenTriple,
    InnieTriple,
    LargeSum,
    CombinationConflict,
    CommonPeer,
    LargeInnies,
    NakedQuad,
    XWing,
    Swordfish,
    Contradiction,
}

impl Technique {
    /// The name that players see, the grade, and the effort that one use adds to the score.
    #[inline]
    pub fn get_properties(self) -> (&'static str, Grade, u64) {
        match self {
            Self::NakedSingle => ("single", Easy, 0),
            Self::LastCell => ("last cell", Easy, 0),
            Self::HiddenSingle => ("hidden single", Easy, 2),
            Self::Combinations => ("combinations", Easy, 1),
            Self::BinarySum => ("partner", Easy, 1),
            Self::SingleInnie => ("innies and outies", Easy, 4),
            Self::LockedCombination => ("locked combination", Easy, 2),
            Self::RequiredDigit => ("needed digit", Medium, 4),
            Self::NakedPair => ("naked pair", Medium, 5),
            Self::LockedCandidates => ("locked digit", Medium, 6),
            Self::InniePair => ("innies and outies", Medium, 8),
            Self::SumBounds => ("high and low", Hard, 8),
            Self::TernarySum => ("arrangements", Hard, 10),
            Self::HiddenPair => ("hidden pair", Hard, 10),
            Self::NakedTriple => ("naked triple", Hard, 12),
            Self::HiddenTriple => ("hidden triple", Hard, 14),
            Self::InnieTriple => ("innies and outies", Hard, 14),
            Self::LargeSum => ("arrangements", Expert, 18),
            Self::CombinationConflict => ("clashing combinations", Expert, 20),
            Self::CommonPeer => ("common peer", Expert, 20),
            Self::LargeInnies => ("innies and outies", Expert, 24),
            Self::NakedQuad => ("naked quad", Expert, 24),
            Self::XWing => ("x-wing", Expert, 24),
            Self::Swordfish => ("swordfish", Expert, 30),
            Self::Contradiction => ("contradiction", Extreme, 40),
        }
    }

    #[inline]
    pub fn grade(self) -> Grade {
        self.get_properties().1
    }
}
