//! Writes linear constraints over binary variables as they arrive.
//!
//! Invariant: variable `n` of DIMACS is `xn`, and every constraint in a file has a term, since
//! neither format allows an empty one.

use std::io::{self, BufWriter, Write};

use crate::{Var, comment};

/// Keeps the lines of an LP file under the 255 characters that the strictest readers take.
const TERMS_PER_LINE: usize = 10;

/// A file format for linear constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinearFormat {
    /// The format of the pseudo-Boolean competitions, with the original header.
    Opb,
    /// OPB with the 2024 competition's header, which adds `#equal=` and `intsize=`. RoundingSat
    /// requires these fields to log a proof, and clasp rejects them.
    Opb24,
    /// The CPLEX LP format, which MILP solvers read.
    Lp,
}

/// How a sum compares with its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It equals the bound.
    Exactly,
    /// It does not exceed the bound.
    AtMost,
}

/// The totals that an OPB header declares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinearSize {
    constraint_count: u64,
    equality_count: u64,
    /// The largest sum of the absolute values of one constraint's weights and bound.
    max_magnitude: u64,
}

impl LinearSize {
    /// Counts the constraint that [`LinearWriter::add`] writes for the same arguments.
    pub fn add(&mut self, terms: &[(i64, Var)], relation: Relation, bound: i64) {
        let (terms, relation, bound) = replace_empty_sum(terms, relation, bound);
        let weight_sum: u64 = terms.iter().map(|(weight, _)| weight.unsigned_abs()).sum();
        self.constraint_count += 1;
        self.equality_count += u64::from(relation == Relation::Exactly);
        self.max_magnitude = self.max_magnitude.max(weight_sum + bound.unsigned_abs());
    }
}

/// Replaces a constraint without terms by an equivalent one on the first variable.
fn replace_empty_sum(
    terms: &[(i64, Var)],
    relation: Relation,
    bound: i64,
) -> (&[(i64, Var)], Relation, i64) {
    const FIRST_VARIABLE: &[(i64, Var)] = &[(1, Var::from_index(0))];
    if !terms.is_empty() {
        return (terms, relation, bound);
    }
    let is_satisfied = bound == 0 || relation == Relation::AtMost && bound > 0;
    (FIRST_VARIABLE, Relation::AtMost, if is_satisfied { 1 } else { -1 })
}

/// Writes a problem without an objective.
pub struct LinearWriter<W: Write> {
    out: BufWriter<W>,
    format: LinearFormat,
    variables: usize,
    written_count: u64,
}

impl<W: Write> LinearWriter<W> {
    /// Starts a file for at least one variable, and exactly the constraints counted in `size`.
    pub fn new(
        out: W,
        format: LinearFormat,
        comments: &[String],
        variables: usize,
        size: LinearSize,
    ) -> io::Result<Self> {
        let LinearSize { constraint_count, equality_count, max_magnitude } = size;
        let counts = format!("* #variable= {variables} #constraint= {constraint_count}");
        let (mut header, prefix, preamble) = match format {
            LinearFormat::Opb => (format!("{counts}\n"), '*', ""),
            LinearFormat::Opb24 => {
                let bit_count = max_magnitude.bit_width();
                (format!("{counts} #equal= {equality_count} intsize= {bit_count}\n"), '*', "")
            }
            LinearFormat::Lp => (String::new(), '\\', "Minimize\n obj: 0 x1\nSubject To\n"),
        };
        comments.iter().for_each(|text| comment::push_line(&mut header, prefix, text));
        let mut out = BufWriter::with_capacity(1 << 16, out);
        write!(out, "{header}{preamble}")?;
        Ok(Self { out, format, variables, written_count: 0 })
    }

    /// Adds a constraint on a weighted sum of different variables.
    pub fn add(&mut self, terms: &[(i64, Var)], relation: Relation, bound: i64) -> io::Result<()> {
        let (terms, relation, bound) = replace_empty_sum(terms, relation, bound);
        self.written_count += 1;
        let is_lp = self.format == LinearFormat::Lp;
        // OPB has no "<=".
        let (sign, symbol) = match relation {
            Relation::Exactly => (1, "="),
            Relation::AtMost if is_lp => (1, "<="),
            Relation::AtMost => (-1, ">="),
        };
        if is_lp {
            write!(self.out, " c{}: ", self.written_count)?;
        }
        let mut digits = itoa::Buffer::new();
        for (index, &(weight, var)) in terms.iter().enumerate() {
            if is_lp && index > 0 && index % TERMS_PER_LINE == 0 {
                self.out.write_all(b"\n  ")?;
            }
            self.out.write_all(if sign * weight < 0 { b"-" } else { b"+" })?;
            self.out.write_all(digits.format(weight.unsigned_abs()).as_bytes())?;
            self.out.write_all(b" x")?;
            self.out.write_all(digits.format(var.index() + 1).as_bytes())?;
            self.out.write_all(b" ")?;
        }
        writeln!(self.out, "{symbol} {}{}", sign * bound, if is_lp { "" } else { " ;" })
    }

    /// Ends the file.
    pub fn finish(mut self) -> io::Result<()> {
        if self.format == LinearFormat::Lp {
            self.out.write_all(b"Binary")?;
            for index in 0..self.variables {
                let separator = if index % TERMS_PER_LINE == 0 { "\n x" } else { " x" };
                write!(self.out, "{separator}{}", index + 1)?;
            }
            self.out.write_all(b"\nEnd\n")?;
        }
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_2024_header_counts_the_constraints_as_written() {
        let terms = [(3, Var::from_index(0)), (-4, Var::from_index(1))];
        let constraints = [(&terms[..], -1), (&[], 99)];
        let (mut size, mut text) = (LinearSize::default(), Vec::new());
        for (terms, bound) in constraints {
            size.add(terms, Relation::Exactly, bound);
        }
        let mut writer = LinearWriter::new(&mut text, LinearFormat::Opb24, &[], 2, size).unwrap();
        for (terms, bound) in constraints {
            writer.add(terms, Relation::Exactly, bound).unwrap();
        }
        writer.finish().unwrap();
        let header = "* #variable= 2 #constraint= 2 #equal= 1 intsize= 4";
        assert_eq!(text, format!("{header}\n+3 x1 -4 x2 = -1 ;\n-1 x1 >= 1 ;\n").as_bytes());
    }
}
