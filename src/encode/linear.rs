//! The 0-1 linear model, for OPB and LP files.
//!
//! Invariant: its only variables are the cell variables, and no constraint is stored.

use std::io;

use cagesat_encodings::{LinearFormat, LinearSize, LinearWriter, Relation, Var};

use super::formula::{ImpliedConstraint, find_implied_constraints, iter_shapes};
use super::pattern::Role;
use super::{Numbering, dimacs};
use crate::model::{CellId, Model, Primitive, RuleSet};
use crate::puzzle::Puzzle;

type Term = (i64, Var);

/// Writes `model`, which is that of `puzzle`. `blocked` is a solution to exclude, by [`CellId`].
pub(crate) fn write_linear(
    puzzle: &Puzzle,
    model: &Model,
    format: LinearFormat,
    rules: RuleSet,
    blocked: Option<&[u8]>,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let implied = find_implied_constraints(model, rules);
    let mut comments = dimacs::list_common_comments(puzzle, model);
    comments.extend([format!("rules: {rules}"), format!("implied sums: {}", implied.len())]);
    comments.extend(blocked.map(|_| "blocked: the last constraint forbids one solution".into()));
    let mut size = LinearSize::default();
    for_each_row(model, &implied, blocked, &mut |terms, relation, bound| {
        size.add(terms, relation, bound);
        Ok(())
    })?;
    let variable_count = Numbering::new(model).variable_count();
    let mut writer = LinearWriter::new(out, format, &comments, variable_count, size)?;
    for_each_row(model, &implied, blocked, &mut |terms, relation, bound| {
        writer.add(terms, relation, bound)
    })?;
    writer.finish()
}

fn for_each_row(
    model: &Model,
    implied: &[ImpliedConstraint],
    blocked: Option<&[u8]>,
    visit: &mut impl FnMut(&[Term], Relation, i64) -> io::Result<()>,
) -> io::Result<()> {
    let mut row = Vec::new();
    let mut add = |terms: &mut dyn Iterator<Item = Term>, relation, bound| {
        row.clear();
        row.extend(terms);
        visit(&row, relation, bound)
    };
    let numbering = Numbering::new(model);
    let digits = numbering.digits();
    let term = move |weight, cell, digit| (weight, numbering.lit(cell, digit).var());
    for (cell, &domain) in model.cell_ids().zip(model.candidates()) {
        add(&mut digits.iter().map(|digit| term(1, cell, digit)), Relation::Exactly, 1)?;
        if domain != digits {
            add(&mut domain.iter().map(|digit| term(1, cell, digit)), Relation::Exactly, 1)?;
        }
    }
    for (shape, cells) in iter_shapes(model, implied) {
        if shape.primitive.is_distinct() && shape.role != Role::Implied && cells.len() > 1 {
            let relation =
                if shape.role == Role::House { Relation::Exactly } else { Relation::AtMost };
            for digit in digits.iter() {
                add(&mut cells.iter().map(|&cell| term(1, cell, digit)), relation, 1)?;
            }
        }
        let (subtracted_count, total) = match shape.primitive {
            Primitive::AllDifferent => continue,
            Primitive::DistinctSum { sum } => (0, sum.into()),
            Primitive::Linear { subtracted_count, total } => (subtracted_count as usize, total),
        };
        let mut terms = cells.iter().enumerate().flat_map(|(index, &cell)| {
            let sign = if index + subtracted_count < cells.len() { 1 } else { -1 };
            digits.iter().map(move |digit| term(sign * i64::from(digit), cell, digit))
        });
        add(&mut terms, Relation::Exactly, total)?;
    }
    let Some(solution) = blocked else { return Ok(()) };
    let mut terms = (0..).zip(solution).map(|(cell, &digit)| term(1, CellId(cell), digit));
    add(&mut terms, Relation::AtMost, solution.len() as i64 - 1)
}
