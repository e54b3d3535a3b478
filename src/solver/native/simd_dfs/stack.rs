//! The stack of pending search nodes. Threads exchange whole stacks, since a single node would
//! leave most lanes empty.
//!
//! Invariant: all nodes have the same number of domains.

use super::impact::Branch;

#[derive(Clone, Default)]
pub struct NodeStack {
    /// The branch that created each node.
    pub(super) branches: Vec<Branch>,
    /// The concatenated domains of all nodes.
    domains: Vec<u16>,
}

impl NodeStack {
    /// Pushes a node, and returns its stored domains.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        branch: Branch,
        domains: impl Iterator<Item = u16>,
    ) -> &mut [u16] {
        let start = self.domains.len();
        self.branches.push(branch);
        self.domains.extend(domains);
        &mut self.domains[start..]
    }

    /// Pops a node, and passes its `row_count` domains to `load`.
    #[inline(always)]
    pub(super) fn pop(&mut self, row_count: usize, load: impl FnOnce(&[u16])) -> Option<Branch> {
        let branch = self.branches.pop()?;
        let start = self.domains.len() - row_count;
        load(&self.domains[start..]);
        self.domains.truncate(start);
        Some(branch)
    }

    /// Splits off every second node, so that both stacks have nodes of each depth.
    pub(super) fn split_off(&mut self) -> Option<Self> {
        let row_count = self.domains.len().checked_div(self.branches.len())?;
        let mut halves = [Self::default(), Self::default()];
        for (index, domains) in self.domains.chunks(row_count).enumerate() {
            halves[index % 2].push(self.branches[index], domains.iter().copied());
        }
        let [even, odd] = halves;
        *self = odd;
        Some(even)
    }
}
