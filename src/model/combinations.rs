//! Combinations: the sets of distinct digits that have a given size and sum.

use std::ops::ControlFlow;

use super::Digits;

/// The sets of `size` digits from `allowed` that add up to `sum`, or `None` if more than `limit` do.
pub fn list_combinations(
    allowed: Digits,
    size: usize,
    sum: u32,
    limit: usize,
) -> Option<Vec<Digits>> {
    let digits: Vec<u8> = allowed.iter().collect();
    let mut prefix_sums = vec![0];
    for &digit in &digits {
        prefix_sums.push(prefix_sums[prefix_sums.len() - 1] + u32::from(digit));
    }
    let mut search = Search { digits, prefix_sums, limit, found: Vec::new() };
    let is_complete = search.extend(Digits::EMPTY, search.digits.len(), size, sum).is_continue();
    is_complete.then_some(search.found)
}

/// The masks of the sets of `size` digits from 1 to 9 that add up to `sum`, padded with zeros.
#[inline]
pub fn get_combination_masks(size: usize, sum: u32) -> &'static [u16; 16] {
    MASK_TABLE.get(size).and_then(|by_sum| by_sum.get(sum as usize)).unwrap_or(&[0; 16])
}

/// Indexed by size and sum. No entry has more than 12 masks.
static MASK_TABLE: [[[u16; 16]; 46]; 10] = {
    let (mut table, mut counts) = ([[[0; 16]; 46]; 10], [[0; 46]; 10]);
    let mut mask: u16 = 1;
    while mask < 1 << 9 {
        let (size, mut sum, mut rest) = (mask.count_ones() as usize, 0, mask);
        while rest != 0 {
            sum += rest.trailing_zeros() as usize + 1;
            rest &= rest - 1;
        }
        table[size][sum][counts[size][sum]] = mask;
        counts[size][sum] += 1;
        mask += 1;
    }
    table
};

struct Search {
    digits: Vec<u8>,
    /// `prefix_sums[i]` is the sum of `digits[..i]`.
    prefix_sums: Vec<u32>,
    limit: usize,
    found: Vec<Digits>,
}

impl Search {
    /// Records the union of `chosen` with each `size` digits of `digits[..end]` that add up to `sum`.
    fn extend(&mut self, chosen: Digits, end: usize, size: usize, sum: u32) -> ControlFlow<()> {
        let sums = &self.prefix_sums;
        if size > end || sum < sums[size] || sum > sums[end] - sums[end - size] {
            return ControlFlow::Continue(());
        }
        if size == 0 {
            self.found.push(chosen);
            let is_over_limit = self.found.len() > self.limit;
            return if is_over_limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        }
        for index in (size - 1..end).rev() {
            let digit = self.digits[index];
            if let Some(rest) = sum.checked_sub(digit.into()) {
                self.extend(chosen | Digits::singleton(digit), index, size - 1, rest)?;
            }
        }
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn combinations_match_brute_force() {
        let allowed = Digits(0b11_1011_0111);
        for (size, sum) in itertools::iproduct!(0..=10, 0..=56) {
            let mut actual = list_combinations(allowed, size, sum, usize::MAX).unwrap();
            actual.sort();
            let subsets = (0..1024).map(Digits).filter(|&set| (set - allowed).is_empty());
            let expected = subsets.filter(|set| set.len() == size && set.sum() == sum);
            assert_eq!(actual, expected.collect::<Vec<_>>());
        }
    }

    #[test]
    fn exceeding_the_limit_returns_none() {
        assert_eq!(list_combinations(Digits::up_to(9), 4, 20, 12).unwrap().len(), 12);
        assert_eq!(list_combinations(Digits::up_to(9), 4, 20, 11), None);
    }
}
