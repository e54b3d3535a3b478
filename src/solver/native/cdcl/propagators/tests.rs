//! Every explanation implies its inference, and every conflict's explanation is infeasible, by
//! exhaustive search over the constraint.

use std::cell::RefCell;
use std::collections::BTreeSet;

use fearless_simd::{Level, dispatch};
use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::*;
use crate::model::{CellId, CommonPeers, Digits, Primitive};
use crate::solver::native::cdcl::store::Conflict;

/// A constraint on the first `cell_count` variables, and one more cell for each of `peer_masks`.
#[derive(Clone, Debug)]
struct Case {
    max_digit: u8,
    cell_count: usize,
    primitive: Primitive,
    /// For each further cell, a bit for each cell of the constraint that it must differ from.
    peer_masks: Vec<u32>,
    /// The root domain of every cell. Omitting digits keeps the exhaustive search small.
    domain: u32,
    /// Each round restricts some variables, by index and mask, and then propagates.
    rounds: Vec<Vec<(usize, u32)>>,
    /// Whether explanations accumulate in one nogood, which lets each rely on the earlier ones.
    shares_nogood: bool,
}

fn generate_mask() -> impl Strategy<Value = u32> {
    let singleton = (0..32u32).prop_map(|bit| 1u32 << bit);
    prop_oneof![any::<u32>(), singleton.clone(), singleton.prop_map(|mask| !mask)]
}

prop_compose! {
    fn generate_case()(
        // Above 9 digits a cage may have several chunks, and above 16 too many combinations.
        (max_digit, cell_count) in prop_oneof![
            (4..=9u8, 1..=9usize), (12..=16u8, 3..=6usize), (25..=25u8, 5..=6usize)
        ],
        (kind, minus_count, addends) in (0..5, 0..4u32, vec(0..25u8, 9)),
        (peer_masks, root_mask) in (vec(any::<u32>(), 0..3), any::<u32>()),
        rounds in vec(vec((0..64usize, generate_mask()), 1..8), 1..8),
        shares_nogood in any::<bool>(),
    ) -> Case {
        let sum = addends[..cell_count].iter().map(|value| u32::from(value % max_digit + 1)).sum();
        let subtracted_count = minus_count.min(cell_count as u32);
        let total = i64::from(sum) - i64::from(subtracted_count) * i64::from(max_digit + 1);
        let primitive = match kind {
            0 => Primitive::AllDifferent,
            1 => Primitive::Linear { subtracted_count, total },
            _ => Primitive::DistinctSum { sum },
        };
        let domain = Digits::up_to(max_digit).0 & if max_digit > 12 { root_mask | 1 } else { !0 };
        Case { max_digit, cell_count, primitive, peer_masks, domain, rounds, shares_nogood }
    }
}

/// Whether the constraint has a solution within `domains`. `cages` only defines the selectors.
fn is_satisfiable(case: &Case, cages: &[Cage], domains: &[u32]) -> bool {
    let (is_distinct, minus_count, expected) = match case.primitive {
        Primitive::AllDifferent => (true, 0, None),
        Primitive::DistinctSum { sum } => (true, 0, Some(sum.into())),
        Primitive::Linear { subtracted_count, total } => (false, subtracted_count, Some(total)),
    };
    // Partial assignments with the same set of used digits and the same sum are equivalent.
    let mut states = vec![(0u32, 0i64)];
    for (index, &domain) in domains[..case.cell_count].iter().enumerate() {
        let sign = if index < case.cell_count - minus_count as usize { 1 } else { -1 };
        let next = iproduct!(states, iter_set_bits(domain)).filter_map(|((used, sum), bit)| {
            let state = (used | u32::from(is_distinct) << bit, sum + sign * (bit as i64 + 1));
            (used >> bit & 1 == 0).then_some(state)
        });
        states = next.sorted_unstable().dedup().collect();
    }
    let is_selectable = |cage: &Cage, digits| {
        cage.iter_selectors::<true>().all(|selector| {
            let lane = cage.get_chunk(selector).iter().position(|&set| set == digits);
            domains[selector.index()] & lane.map_or(cage::OTHER_CHUNK, |lane| 1 << lane) != 0
        })
    };
    states.retain(|&(_, sum)| expected.is_none_or(|expected| sum == expected));
    states.iter().any(|&(digits, _)| cages.iter().all(|cage| is_selectable(cage, digits)))
}

/// Asserts that no solution within `domains` gives `removed.var` one of the `removed` values.
fn assert_refuted(case: &Case, cages: &[Cage], mut domains: Vec<u32>, removed: Lit) {
    let peer_index = removed.var.index().checked_sub(case.cell_count);
    if let Some(&peer_mask) = peer_index.and_then(|index| case.peer_masks.get(index)) {
        for bit in iter_set_bits(removed.mask) {
            let mut domains = domains.clone();
            let peers = iter_set_bits(peer_mask).take_while(|&index| index < case.cell_count);
            peers.for_each(|index| domains[index] &= !(1 << bit));
            assert!(!is_satisfiable(case, cages, &domains), "{removed:?} in {domains:?}");
        }
    } else {
        domains[removed.var.index()] = removed.mask;
        assert!(!is_satisfiable(case, cages, &domains), "{removed:?} in {domains:?}");
    }
}

/// Returns, for each checked explanation, its kind, whether it explains a conflict, and whether the
/// constraint is a variant: one with several chunks, with subtracted cells, or without a sum.
fn check_explanations<S: Simd>(simd: S, case: &Case) -> Vec<(Kind, bool, bool)> {
    let store = &mut Store::new(case.cell_count + case.peer_masks.len(), case.domain);
    let mut propagators = Propagators::new(case.max_digit, 1);
    let cells = (0..case.cell_count as u32).map(CellId).collect_vec();
    if propagators.post(store, Source::Implied(0), case.primitive, &cells).is_err() {
        assert!(!is_satisfiable(case, &[], store.domains()));
        return Vec::new();
    }
    let decision_var_count = store.domains().len();
    let peers = case.peer_masks.iter().zip(case.cell_count as u32..);
    let peers = peers.map(|(&seen, id)| CommonPeers { seen, cells: [CellId(id)].into() });
    propagators.post_pointing(store, |_| peers.clone().collect());
    propagators.schedule_all(store);
    let (root, mut nogood) = (store.domains().to_vec(), Nogood::default());
    (0..).zip(&root).for_each(|(var, &domain)| nogood.set_root_domain(Var(var), domain));

    let result = case.rounds.iter().try_for_each(|round| {
        for &(index, mask) in round {
            // A restriction that would empty the domain is skipped.
            store.restrict(Var((index % decision_var_count) as u32), mask, Reason::Decision).ok();
        }
        while let Some(scheduled) = store.queue.peek_word() {
            propagators.propagate_word(simd, store, scheduled)?;
        }
        PropagationResult::Ok(())
    });
    let to_removal = |Conflict { var, reason }| (reason, Lit { var, mask: store.get_domain(var) });
    let mut conflict = result.err().map(to_removal);
    let is_variant = match case.primitive {
        Primitive::AllDifferent => true,
        Primitive::DistinctSum { .. } => propagators.cages.iter().any(Cage::has_several_chunks),
        Primitive::Linear { subtracted_count, .. } => subtracted_count > 0,
    };
    let mut checked = Vec::new();
    while let Some((reason, removed)) = conflict.or_else(|| store.undo_last()) {
        let is_conflict = conflict.take().is_some();
        let pivot = nogood.remove(store, removed);
        // The last variable may be a cage's optional digits, which no nogood contains.
        if let Reason::Propagator(id) = reason
            && removed.var.index() < decision_var_count
        {
            // Analysis requests an explanation of only those values that the nogood contains.
            let removed = if pivot.mask != 0 { pivot } else { removed };
            if !case.shares_nogood {
                nogood.reset(0);
            }
            propagators.explain(simd, id, removed, store, &mut nogood);
            let mut domains = root.clone();
            nogood.iter_lits().for_each(|lit| domains[lit.var.index()] &= !lit.mask);
            assert_refuted(case, &propagators.cages, domains, removed);
            checked.push((propagators.words[id.word as usize].0, is_conflict, is_variant));
        }
    }
    checked
}

#[test]
fn explanations_imply_their_inferences() {
    let covered = RefCell::new(BTreeSet::new());
    // A fixed seed keeps the coverage assertion deterministic.
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let config = ProptestConfig { cases: 6000, failure_persistence: None, ..Default::default() };
    let result = TestRunner::new_with_rng(config, rng).run(&generate_case(), |case| {
        let checked = dispatch!(Level::new(), simd => check_explanations(simd, &case));
        covered.borrow_mut().extend(checked);
        Ok(())
    });
    result.unwrap();
    let expected = iproduct!(Kind::VARIANTS.iter().copied(), [false, true], [false, true]);
    // A large cage has no variant.
    let expected = expected.filter(|&(kind, _, is_variant)| kind != Kind::LargeCage || !is_variant);
    assert_eq!(covered.into_inner(), expected.collect());
}
