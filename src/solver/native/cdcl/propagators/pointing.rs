//! Pointing (locked candidates): a digit that a house or cage must contain is removed from every
//! outside cell that is a peer of all the digit's positions there.
//!
//! Soundness: one of those positions takes the digit, and a peer differs from it.
//! Strength: redundant, and weaker than domain consistency on the overlapping constraints. It uses
//! at most [`LANE_COUNT`] sets of common peers.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use smallvec::SmallVec;

use super::lanes::LANE_COUNT;
use super::*;
use crate::model::{CellId, CommonPeers};

#[derive(Clone)]
pub(super) struct Pointing {
    pub source: Source,
    /// The cage's index and its variable of optional digits; `None` for a house.
    cage: Option<(usize, Var)>,
    /// Each cell, with a bit for each entry of `peers` whose cells are not its peers.
    cells: SmallVec<(Var, u16), 9>,
    peers: Vec<CommonPeers>,
}

impl Pointing {
    pub fn new(
        source: Source,
        cage: Option<(usize, Var)>,
        cells: &[Var],
        mut peers: Vec<CommonPeers>,
    ) -> Option<Self> {
        peers.truncate(LANE_COUNT);
        let get_non_peer_lanes = |index: usize| {
            peers.iter().rfold(0, |lanes, peers| lanes << 1 | (!peers.seen >> index & 1) as u16)
        };
        let cells = cells.iter().copied().zip((0..).map(get_non_peer_lanes)).collect();
        (!peers.is_empty()).then_some(Self { source, cage, cells, peers })
    }
}

impl Propagator for Pointing {
    const IDEMPOTENT: bool = true;

    fn iter_vars(&self) -> impl Iterator<Item = Var> {
        self.cells.iter().map(|&(cell, _)| cell).chain(self.cage.map(|(_, optional)| optional))
    }

    #[inline(always)]
    fn propagate<S: Simd>(&self, simd: S, store: &mut Store, reason: Reason) -> PropagationResult {
        let zero = u32x16::splat(simd, 0);
        let (mut non_peer_digits, mut unfixed_digits) = (zero, 0);
        for &(cell, non_peer_lanes) in &self.cells {
            let domain = store.get_domain(cell);
            let is_non_peer = mask32x16::from_bitmask(simd, non_peer_lanes.into());
            non_peer_digits |= is_non_peer.select(u32x16::splat(simd, domain), zero);
            unfixed_digits |= domain ^ get_fixed_value(domain);
        }
        let optional = self.cage.map_or(0, |(_, optional)| store.get_domain(optional));
        let locked = !non_peer_digits & (unfixed_digits & !optional);
        let used_lanes = (1 << self.peers.len()) - 1;
        for lane in iter_set_bits(locked.simd_ne(zero).to_bitmask() & used_lanes) {
            for &cell in &self.peers[lane].cells {
                store.restrict(cell.into(), !locked[lane], reason)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn explain<S: Simd>(&self, simd: S, removed: Lit, explanation: &mut Explanation) {
        let target = CellId(removed.var.0);
        let lane = self.peers.iter().position(|peers| peers.cells.contains(&target)).unwrap_or(0);
        for &(cell, non_peer_lanes) in &self.cells {
            if non_peer_lanes >> lane & 1 != 0 {
                explanation.add(cell, removed.mask);
            }
        }
        if let Some((index, _)) = self.cage {
            explanation.cages[index].explain_required_digits(simd, removed.mask, explanation);
        }
    }
}
