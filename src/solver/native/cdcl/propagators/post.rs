//! Posts constraints: creates the propagators for each primitive.
//!
//! Invariant: a complete assignment is a fixpoint of a constraint's propagators only if it
//! satisfies the constraint. Pointing is redundant, and only prunes the search.

use super::cage::CageError;
use super::{AllDifferent, Cage, LargeCage, Linear, Pointing, Propagators, Source, Store, Var};
use crate::model::{CellId, CommonPeers, Digits, Primitive};

impl Propagators {
    /// Returns `source` as the error if the constraint is infeasible on its own.
    #[inline]
    pub fn post(
        &mut self,
        store: &mut Store,
        source: Source,
        primitive: Primitive,
        cells: &[CellId],
    ) -> Result<(), Source> {
        let (max_digit, is_too_long) = (self.max_digit, cells.len() > self.max_digit.into());
        let new_all_different = || AllDifferent::new(source, cells, max_digit);
        match primitive {
            Primitive::AllDifferent | Primitive::DistinctSum { .. } if is_too_long => {
                return Err(source);
            }
            Primitive::AllDifferent => self.all_different.push(new_all_different()),
            Primitive::DistinctSum { sum } => match Cage::new(store, source, cells, sum, max_digit)
            {
                Ok(cage) => self.cages.push(cage),
                Err(CageError::Infeasible) => return Err(source),
                Err(CageError::TooManyCombinations) => {
                    self.all_different.push(new_all_different());
                    self.linear.push(Linear::new(source, cells, 0, sum.into(), max_digit));
                    let cells = cells.iter().map(|&cell| cell.into()).collect();
                    self.large_cages.push(LargeCage { source, cells, sum });
                }
            },
            Primitive::Linear { total: 0, .. } if cells.is_empty() => {}
            Primitive::Linear { .. } if cells.is_empty() => return Err(source),
            Primitive::Linear { subtracted_count, total } => {
                self.linear.push(Linear::new(source, cells, subtracted_count, total, max_digit));
            }
        }
        Ok(())
    }

    /// Adds pointing for each house and cage. `find_peers` returns the common peers of its cells.
    pub fn post_pointing(
        &mut self,
        store: &mut Store,
        find_peers: impl Fn(&[Var]) -> Vec<CommonPeers>,
    ) {
        let all_digits = Digits::up_to(self.max_digit).0;
        let mut add_pointing = |source, cage, cells: &[Var]| {
            self.pointing.extend(Pointing::new(source, cage, cells, find_peers(cells)));
        };
        for house in self.all_different.iter().filter(|constraint| constraint.required != 0) {
            add_pointing(house.source, None, &house.cells);
        }
        for (index, cage) in
            self.cages.iter_mut().enumerate().filter(|(_, cage)| cage.cells.len() > 1)
        {
            let optional_digits = cage.track_optional_digits(store, all_digits);
            add_pointing(cage.source, Some((index, optional_digits)), &cage.cells);
        }
    }
}
