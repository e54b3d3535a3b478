//! The CNF of a model, streamed to a sink one constraint at a time.
//!
//! Invariant: every call emits the same clauses in the same order, and only the patterns stay in
//! memory. A cell's unit clauses precede its other clauses, so a solver can skip the satisfied ones.

use std::collections::HashMap;

use cagesat_encodings::{Cnf, Lit, NullSink, Renaming, Sink, Var};
use serde::Serialize;
use smallvec::SmallVec;

use super::pattern::{MAX_UNARY_LITERALS, Role, Shape, SumPlan};
use super::{Encoding, Numbering, Sums};
use crate::model::implied::{self, ImpliedSum};
use crate::model::{CellId, Digits, Model, Primitive, RuleSet};

/// Longer implied sums cost more in clauses than they save in search.
const MAX_IMPLIED_CELLS: usize = 8;
/// The same limit for implied sums whose digits may repeat.
const MAX_IMPLIED_LINEAR_CELLS: usize = 4;
/// The pattern cache is cleared when it holds more clauses.
const MAX_CACHED_CLAUSES: usize = 1 << 20;

/// The size of a formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct FormulaSize {
    /// The number of cell variables and auxiliary variables.
    pub variables: u64,
    /// The number of clauses.
    pub clauses: u64,
    /// The number of cages that fell back from [`Sums::Combinations`] to a pseudo-Boolean encoding.
    pub fallbacks: u64,
    /// The number of sums added by [`RuleSet::Implied`].
    pub implied_sums: u64,
}

/// A formula exceeds a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    /// A cage is too large for the requested unary encoding.
    #[error(
        "a cage of {cell_count} cells is too large for the {sums} sum encoding, which takes up to \
         {limit} on this board; use the adder or combinations encoding"
    )]
    CageTooLarge {
        /// The size of the cage.
        cell_count: usize,
        /// The largest allowed size.
        limit: usize,
        /// The encoding.
        sums: Sums,
    },
    /// The variable numbers would overflow.
    #[error("the formula needs more than {} variables", Var::MAX_COUNT)]
    TooManyVariables,
}

/// An implied constraint with its scope.
pub(super) type ImpliedConstraint = (Primitive, SmallVec<CellId, 16>);

/// A model's clauses under one encoding, generated on demand.
pub struct Formula<'a> {
    model: &'a Model,
    encoding: Encoding,
    implied: Vec<ImpliedConstraint>,
    cache: PatternCache,
}

impl<'a> Formula<'a> {
    /// Derives the implied constraints, if `encoding` has them.
    pub fn new(model: &'a Model, encoding: Encoding) -> Self {
        let implied = find_implied_constraints(model, encoding.rules);
        Self { model, encoding, implied, cache: PatternCache::default() }
    }

    /// Rejects a model with a cage too large for `encoding`, without generating a clause.
    pub fn check(model: &Model, Encoding { sums, .. }: Encoding) -> Result<(), EncodeError> {
        let limit = MAX_UNARY_LITERALS / usize::from(model.max_digit());
        let is_too_large = |&shape: &Shape| {
            shape.cell_count > limit
                && !matches!(sums, Sums::Combinations | Sums::Adder)
                && matches!(
                    SumPlan::new(shape, model.max_digit(), sums),
                    SumPlan::PseudoBoolean { .. }
                )
        };
        match iter_shapes(model, &[]).map(|(shape, _)| shape).find(is_too_large) {
            Some(Shape { cell_count, .. }) => {
                Err(EncodeError::CageTooLarge { cell_count, limit, sums })
            }
            None => Ok(()),
        }
    }

    /// The size of the formula, in far less time than [`Self::send`] takes.
    pub fn measure(&mut self) -> Result<FormulaSize, EncodeError> {
        self.send(&mut NullSink)
    }

    /// Sends every clause. If `sink` closes, it stops early and counts only the clauses sent.
    pub fn send(&mut self, sink: &mut impl Sink) -> Result<FormulaSize, EncodeError> {
        let (model, encoding) = (self.model, self.encoding);
        Self::check(model, encoding)?;
        let numbering = Numbering::new(model);
        let size =
            FormulaSize { variables: numbering.variable_count() as u64, ..Default::default() };
        let mut out = Emitter { sink, numbering, size, inputs: Vec::new() };

        let mut one_digit = Cnf::default();
        let lits = one_digit.new_lits(model.max_digit().into());
        encoding.at_most_one.encode_exactly_one(&mut one_digit, &lits);
        for (cell, domain) in model.cell_ids().zip(self.compute_domains(out.sink)) {
            if out.sink.is_closed() {
                return Ok(out.size);
            }
            out.emit_domain(cell, domain);
            out.emit_pattern(&one_digit, &[cell])?;
        }
        for (shape, cells) in iter_shapes(model, &self.implied) {
            if out.sink.is_closed() {
                break;
            }
            let pattern = self.cache.get_or_build(shape, model.max_digit(), encoding);
            out.emit_pattern(&pattern.clauses, cells)?;
            out.size.implied_sums += u64::from(shape.role == Role::Implied);
            out.size.fallbacks += u64::from(pattern.is_fallback && shape.role != Role::Implied);
        }
        Ok(out.size)
    }

    /// Each cell's candidates, without the digits that are in no combination of one of its cages.
    fn compute_domains(&self, sink: &impl Sink) -> Vec<Digits> {
        let (max_digit, sums) = (self.model.max_digit(), self.encoding.sums);
        let (mut domains, mut cache) = (self.model.candidates().to_vec(), HashMap::new());
        for (shape, cells) in
            iter_shapes(self.model, &self.implied).take_while(|_| !sink.is_closed())
        {
            let get_digits = || SumPlan::new(shape, max_digit, sums).get_digits(max_digit);
            let digits = *cache.entry(shape).or_insert_with(get_digits);
            cells.iter().for_each(|cell| domains[cell.index()] &= digits);
        }
        domains
    }
}

/// The constraints that a formula states in addition to the model's own.
pub(super) fn find_implied_constraints(model: &Model, rules: RuleSet) -> Vec<ImpliedConstraint> {
    let mut sums = match rules {
        RuleSet::Plain => Vec::new(),
        RuleSet::Implied => implied::find_sums(model, MAX_IMPLIED_CELLS),
    };
    sums.retain(|sum| sum.is_distinct || sum.cell_count() <= MAX_IMPLIED_LINEAR_CELLS);
    sums.iter().map(ImpliedSum::to_constraint).collect()
}

/// The shape and scope of each constraint of `model`, then of each of `implied`.
pub(super) fn iter_shapes<'a>(
    model: &'a Model,
    implied: &'a [ImpliedConstraint],
) -> impl Iterator<Item = (Shape, &'a [CellId])> {
    let own = model.constraints().map(|constraint| {
        let role = if constraint.is_house() { Role::House } else { Role::Clue };
        (constraint.primitive, constraint.cells, role)
    });
    let implied = implied.iter().map(|(primitive, cells)| (*primitive, &cells[..], Role::Implied));
    own.chain(implied)
        .map(|(primitive, cells, role)| (Shape { primitive, cell_count: cells.len(), role }, cells))
}

struct Pattern {
    clauses: Cnf,
    is_fallback: bool,
}

#[derive(Default)]
struct PatternCache {
    patterns: HashMap<Shape, Pattern>,
    clause_count: usize,
}

impl PatternCache {
    fn get_or_build(&mut self, shape: Shape, max_digit: u8, encoding: Encoding) -> &Pattern {
        if self.clause_count > MAX_CACHED_CLAUSES && !self.patterns.contains_key(&shape) {
            *self = Self::default();
        }
        self.patterns.entry(shape).or_insert_with(|| {
            let plan = SumPlan::new(shape, max_digit, encoding.sums);
            let clauses = plan.build_pattern(shape, max_digit, encoding);
            self.clause_count += clauses.clause_count();
            let is_pseudo_boolean = matches!(plan, SumPlan::PseudoBoolean { .. });
            Pattern {
                clauses,
                is_fallback: is_pseudo_boolean && encoding.sums == Sums::Combinations,
            }
        })
    }
}

/// Writes to `sink`, and tracks the size of the formula.
struct Emitter<'a, S> {
    sink: &'a mut S,
    numbering: Numbering,
    size: FormulaSize,
    inputs: Vec<Lit>,
}

impl<S: Sink> Emitter<'_, S> {
    fn emit_domain(&mut self, cell: CellId, domain: Digits) {
        let fixed = domain.single().map(|digit| self.numbering.lit(cell, digit));
        let excluded = self.numbering.lits(cell, self.numbering.digits() - domain).map(|lit| !lit);
        for unit in fixed.into_iter().chain(excluded) {
            self.sink.add_clause(&[unit]);
            self.size.clauses += 1;
        }
    }

    fn emit_pattern(&mut self, pattern: &Cnf, cells: &[CellId]) -> Result<(), EncodeError> {
        self.inputs.clear();
        for &cell in cells {
            self.inputs.extend(self.numbering.lits(cell, self.numbering.digits()));
        }
        let first_auxiliary = self.size.variables as usize;
        self.size.variables += (pattern.variable_count() - self.inputs.len()) as u64;
        self.size.clauses += pattern.clause_count() as u64;
        if self.size.variables > Var::MAX_COUNT as u64 {
            return Err(EncodeError::TooManyVariables);
        }
        self.sink.add_renamed(pattern, Renaming { inputs: &self.inputs, first_auxiliary });
        Ok(())
    }
}
