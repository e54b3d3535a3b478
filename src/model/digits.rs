//! A set of digits as a bit mask.

use std::fmt;
use std::ops::{BitAndAssign, BitOrAssign};

/// A set of digits from 1 to 32. Bit `k - 1` represents digit `k`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digits(pub u32);

impl Digits {
    /// The empty set.
    pub const EMPTY: Self = Self(0);

    /// The set of `digit` alone, or the empty set if `digit` is out of range.
    pub const fn singleton(digit: u8) -> Self {
        Self(1u32.unbounded_shl((digit as u32).wrapping_sub(1)))
    }

    /// The digits from 1 to `max_digit`.
    pub const fn up_to(max_digit: u8) -> Self {
        Self(!u32::MAX.unbounded_shl(max_digit as u32))
    }

    /// Whether `digit` is in the set.
    pub fn contains(self, digit: u8) -> bool {
        !(self & Self::singleton(digit)).is_empty()
    }

    /// Whether the set has no digit.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of digits.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The digit, if there is exactly one.
    pub fn single(self) -> Option<u8> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros() as u8 + 1)
    }

    /// The digits in ascending order.
    pub fn iter(self) -> impl Iterator<Item = u8> + Clone {
        iter_set_bits(self.0).map(|bit| bit as u8 + 1)
    }

    /// The sum of the digits.
    pub fn sum(self) -> u32 {
        self.iter().map(u32::from).sum()
    }

    fn combine(self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        Self(operation(self.0, other.0))
    }
}

/// The indices of the set bits in ascending order.
#[inline]
pub(crate) fn iter_set_bits(bits: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut rest: u64 = bits.into();
    std::iter::from_fn(move || {
        (rest != 0).then(|| {
            let index = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            index
        })
    })
}

impl FromIterator<u8> for Digits {
    fn from_iter<I: IntoIterator<Item = u8>>(digits: I) -> Self {
        digits.into_iter().fold(Self::EMPTY, |set, digit| set | Self::singleton(digit))
    }
}

/// Implements intersection `&`, union `|` and difference `-` for a bit set whose method `combine`
/// applies an operation to each pair of words.
macro_rules! impl_set_operators {
    ($generics:tt $set:ty) => {
        impl_set_operators!($generics $set, BitAnd::bitand, |a, b| a & b);
        impl_set_operators!($generics $set, BitOr::bitor, |a, b| a | b);
        impl_set_operators!($generics $set, Sub::sub, |a, b| a & !b);
    };
    ([$($generics:tt)*] $set:ty, $operator:ident::$method:ident, $operation:expr) => {
        impl<$($generics)*> std::ops::$operator for $set {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.combine(other, $operation)
            }
        }
    };
}

impl_set_operators!([] Digits);

impl BitAndAssign for Digits {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for Digits {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl fmt::Debug for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
