//! Variables and literals.
//!
//! Invariant: each has a DIMACS number that fits an `i32` and is not 0.

use std::ops::Not;

/// A Boolean variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

impl Var {
    /// The maximum number of variables in a formula.
    pub const MAX_COUNT: usize = i32::MAX as usize;

    /// The variable at an index counted from 0. Panics from [`Self::MAX_COUNT`] on.
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        assert!(index < Self::MAX_COUNT, "too many variables");
        Self(index as u32)
    }

    /// Its index from 0, which is one less than its DIMACS number.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The literal that says it is true.
    #[inline]
    pub fn positive(self) -> Lit {
        Lit(self.0 as i32 + 1)
    }
}

/// A variable or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lit(i32);

impl Lit {
    /// The literal with this DIMACS number, if there is one.
    #[inline]
    pub fn from_dimacs(number: i32) -> Option<Self> {
        (number != 0 && number != i32::MIN).then_some(Self(number))
    }

    /// Its DIMACS number.
    #[inline]
    pub fn to_dimacs(self) -> i32 {
        self.0
    }

    /// Its variable.
    #[inline]
    pub fn var(self) -> Var {
        Var(self.0.unsigned_abs() - 1)
    }

    /// Whether it says that its variable is true.
    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 > 0
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(-self.0)
    }
}
