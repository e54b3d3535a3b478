//! The propagation queue: a bit set of scheduled propagators.
//!
//! Invariant: a propagator's bit is set whenever a variable that it subscribes to has changed since
//! its last fixpoint. Lower words run first, so they hold the cheap propagators.

use super::Var;
use crate::model::iter_set_bits;

/// A propagator's position in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PropagatorId {
    pub word: u32,
    pub bit: u8,
}

/// The propagators in one word of the queue that subscribe to a variable.
#[derive(Clone, Copy, Default)]
struct Subscription {
    word: u32,
    bits: u64,
}

#[derive(Clone, Default)]
pub(super) struct PropagationQueue {
    words: Vec<u64>,
    /// A bit for each range of `1 << shift` words that may be nonzero.
    summary: u64,
    shift: u32,
    /// `stride` entries for each variable. A fixed trip count avoids branch mispredictions.
    subscriptions: Vec<Subscription>,
    stride: usize,
}

impl PropagationQueue {
    pub fn new(var_count: usize, word_count: usize) -> Self {
        let (shift, stride) = (word_count.div_ceil(64).next_power_of_two().ilog2(), 2);
        let subscriptions = vec![Subscription::default(); var_count * stride];
        Self { words: vec![0; word_count.max(1)], summary: 0, shift, subscriptions, stride }
    }

    /// Schedules the propagator `id` now, and whenever one of `vars` changes.
    #[inline]
    pub fn subscribe(&mut self, id: PropagatorId, vars: impl Iterator<Item = Var>) {
        self.words[id.word as usize] |= 1 << id.bit;
        self.summary |= 1 << (id.word >> self.shift);
        vars.for_each(|var| self.add_subscription(var, id.word, 1 << id.bit));
    }

    #[inline(always)]
    fn add_subscription(&mut self, var: Var, word: u32, bits: u64) {
        loop {
            let entries = &mut self.subscriptions[var.index() * self.stride..][..self.stride];
            match entries.iter_mut().find(|entry| (entry.word == word) | (entry.bits == 0)) {
                Some(entry) => return *entry = Subscription { word, bits: entry.bits | bits },
                None => self.grow_stride(),
            }
        }
    }

    #[cold]
    fn grow_stride(&mut self) {
        let stride = self.stride + self.stride.div_ceil(4);
        let mut grown = vec![Default::default(); self.subscriptions.len() / self.stride * stride];
        for (new, old) in grown.chunks_mut(stride).zip(self.subscriptions.chunks(self.stride)) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.subscriptions, self.stride) = (grown, stride);
    }

    #[inline(always)]
    pub fn schedule_subscribers(&mut self, var: Var) {
        for entry in &self.subscriptions[var.index() * self.stride..][..self.stride] {
            self.words[entry.word as usize] |= entry.bits;
            self.summary |= 1 << (entry.word >> self.shift);
        }
    }

    /// The index and the bits of the lowest nonzero word.
    #[inline(always)]
    pub fn peek_word(&mut self) -> Option<(usize, u64)> {
        while self.summary != 0 {
            let mut range = self.get_word_range(self.summary.trailing_zeros() as usize);
            if let Some(word) = range.find(|&word| self.words[word] != 0) {
                return Some((word, self.words[word]));
            }
            self.summary &= self.summary - 1;
        }
        None
    }

    #[inline(always)]
    pub fn remove(&mut self, id: PropagatorId) {
        self.words[id.word as usize] &= !(1 << id.bit);
    }

    pub fn clear(&mut self) {
        for summary_bit in iter_set_bits(std::mem::take(&mut self.summary)) {
            let range = self.get_word_range(summary_bit);
            self.words[range].fill(0);
        }
    }

    #[inline(always)]
    fn get_word_range(&self, summary_bit: usize) -> std::ops::Range<usize> {
        summary_bit << self.shift..self.words.len().min((summary_bit + 1) << self.shift)
    }
}
