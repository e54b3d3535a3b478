//! The propagators, and their dispatch from the propagation queue.
//!
//! Invariant: a propagator can explain each removal from the domains as they were just before it.

mod all_different;
mod cage;
mod lanes;
mod large_cage;
mod linear;
mod pointing;
mod post;
#[cfg(test)]
mod tests;

use fearless_simd::Simd;
use strum::VariantArray;

use super::nogood::Nogood;
use super::queue::{PropagationQueue, PropagatorId};
use super::store::{PropagationResult, Reason, Store};
use super::{Lit, Var};
use crate::model::{ConstraintId, iter_set_bits};
use all_different::AllDifferent;
use cage::Cage;
use large_cage::LargeCage;
use linear::Linear;
use pointing::Pointing;

/// The constraint that a propagator's inferences depend on, apart from all-different constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Constraint(ConstraintId),
    /// An index into the solver's implied sums.
    Implied(u32),
}

trait Propagator {
    /// Whether one call of `propagate` reaches the propagator's fixpoint.
    const IDEMPOTENT: bool = false;

    /// The variables whose changes schedule the propagator.
    fn iter_vars(&self) -> impl Iterator<Item = Var>;

    /// Removes values that no solution of the constraint takes.
    fn propagate<S: Simd>(&self, simd: S, store: &mut Store, reason: Reason) -> PropagationResult;

    /// Adds earlier removals that, with the constraint, imply that `removed` is false. Its values
    /// are some of those that `propagate` removed, or the whole domain in a conflict.
    fn explain<S: Simd>(&self, simd: S, removed: Lit, explanation: &mut Explanation);
}

/// An explanation under construction, with the state just before the inference.
struct Explanation<'a> {
    store: &'a Store,
    cages: &'a [Cage],
    nogood: &'a mut Nogood,
}

impl Explanation<'_> {
    /// Adds the values in `mask` that have been removed from `var`.
    #[inline(always)]
    fn add(&mut self, var: Var, mask: u32) {
        self.nogood.add(self.store, Lit { var, mask });
    }
}

/// The kinds of propagator, in order of priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
enum Kind {
    AllDifferent,
    Cage,
    Linear,
    Pointing,
    LargeCage,
}

/// Evaluates `$body` with `$list` bound to the propagators of `$kind`, for static dispatch.
macro_rules! with_list {
    ($all:expr, $kind:expr, |$list:ident| $body:expr) => {
        with_list!($all, $kind, $list, $body; AllDifferent all_different, Cage cages,
            Linear linear, Pointing pointing, LargeCage large_cages)
    };
    ($all:expr, $kind:expr, $list:ident, $body:expr; $($variant:ident $field:ident),*) => {
        match $kind {
            $(Kind::$variant => {
                let $list = $all.$field.as_slice();
                $body
            })*
        }
    };
}

#[derive(Clone, Default)]
pub(super) struct Propagators {
    max_digit: u8,
    all_different: Vec<AllDifferent>,
    cages: Vec<Cage>,
    linear: Vec<Linear>,
    pointing: Vec<Pointing>,
    large_cages: Vec<LargeCage>,
    /// For each word of the queue, its kind and the list index of the propagator at bit 0.
    words: Vec<(Kind, usize)>,
}

impl Propagators {
    pub fn new(max_digit: u8, cage_capacity: usize) -> Self {
        Self { max_digit, cages: Vec::with_capacity(cage_capacity), ..Self::default() }
    }

    /// The selector variable of each cage that has only one.
    pub fn iter_branching_selectors(&self) -> impl Iterator<Item = Var> {
        self.cages.iter().filter(|cage| !cage.has_several_chunks()).map(|cage| cage.first_selector)
    }

    /// Rebuilds the queue of `store`, with every propagator scheduled.
    pub fn schedule_all(&mut self, store: &mut Store) {
        self.words.clear();
        for &kind in Kind::VARIANTS {
            let count = with_list!(self, kind, |list| list.len());
            self.words.extend((0..count).step_by(64).map(|start| (kind, start)));
        }
        store.queue = PropagationQueue::new(store.domains().len(), self.words.len());
        for (word, &(kind, start)) in (0..).zip(&self.words) {
            with_list!(self, kind, |list| for (bit, propagator) in (0..64).zip(&list[start..]) {
                store.queue.subscribe(PropagatorId { word, bit }, propagator.iter_vars());
            });
        }
    }

    /// Whether the propagators in `word` are cheap enough to run before unit propagation.
    #[inline(always)]
    pub fn precedes_clauses(&self, word: usize) -> bool {
        self.words[word].0 <= Kind::Cage
    }

    /// Runs the propagators at `bits` of one `word` of the queue.
    #[inline(always)]
    pub fn propagate_word<S: Simd>(
        &self,
        simd: S,
        store: &mut Store,
        (word, bits): (usize, u64),
    ) -> PropagationResult {
        let (kind, start) = self.words[word];
        with_list!(self, kind, |list| simd.vectorize(
            #[inline(always)]
            || propagate_list(simd, store, &list[start..], (word, bits))
        ))
    }

    /// Adds to `nogood` the result of [`Propagator::explain`].
    #[inline(always)]
    pub fn explain<S: Simd>(
        &self,
        simd: S,
        id: PropagatorId,
        removed: Lit,
        store: &Store,
        nogood: &mut Nogood,
    ) {
        let (kind, start) = self.words[id.word as usize];
        let explanation = &mut Explanation { store, cages: &self.cages, nogood };
        with_list!(self, kind, |list| simd.vectorize(
            #[inline(always)]
            || list[start + usize::from(id.bit)].explain(simd, removed, explanation)
        ));
    }

    pub fn get_source(&self, id: PropagatorId) -> Source {
        let (kind, start) = self.words[id.word as usize];
        with_list!(self, kind, |list| list[start + usize::from(id.bit)].source)
    }
}

#[inline(always)]
fn propagate_list<S: Simd, P: Propagator>(
    simd: S,
    store: &mut Store,
    list: &[P],
    (word, bits): (usize, u64),
) -> PropagationResult {
    for bit in iter_set_bits(bits) {
        let id = PropagatorId { word: word as u32, bit: bit as u8 };
        store.queue.remove(id);
        list[bit].propagate(simd, store, Reason::Propagator(id))?;
        if P::IDEMPOTENT {
            store.queue.remove(id);
        }
    }
    Ok(())
}

/// The nonempty `domain` if it has one value, otherwise 0.
#[inline(always)]
fn get_fixed_value(domain: u32) -> u32 {
    if domain & (domain - 1) == 0 { domain } else { 0 }
}
