//! Reads DIMACS CNF one clause at a time.
//!
//! Invariant: the end is reached without error only if the file agrees with its header.

use std::fmt::Display;
use std::io::{self, BufRead};

use crate::Lit;

/// A DIMACS file whose header has been read. A syntax error in it is an [`io::ErrorKind::InvalidData`].
pub struct DimacsReader<R> {
    /// The comments above the header, without their `c`.
    pub comments: Vec<String>,
    /// The header's count of variables.
    pub variables: usize,
    clauses: usize,
    input: R,
    line: String,
    line_number: usize,
}

impl<R: BufRead> DimacsReader<R> {
    /// Reads as far as the header.
    pub fn new(input: R) -> io::Result<Self> {
        let (comments, line) = Default::default();
        let mut reader = Self { comments, variables: 0, clauses: 0, input, line, line_number: 0 };
        while reader.advance()? {
            let line = reader.line.trim();
            if let Some(comment) = line.strip_prefix('c') {
                reader.comments.push(comment.trim_start().to_owned());
            } else if !line.is_empty() {
                let words: Vec<_> = line.split_ascii_whitespace().take(5).collect();
                let ["p", "cnf", variables, clauses] = words[..] else { break };
                let (Ok(variables), Ok(clauses)) = (variables.parse(), clauses.parse()) else {
                    break;
                };
                return Ok(Self { variables, clauses, ..reader });
            }
        }
        Err(reader.build_error("expected the DIMACS header `p cnf VARIABLES CLAUSES`"))
    }

    /// Visits each clause, with the number of the line on which it ends.
    pub fn each_clause(mut self, mut visit: impl FnMut(&[Lit], usize)) -> io::Result<()> {
        let (mut clause, mut count) = (Vec::new(), 0);
        while self.advance()? {
            let words = self.line.split_ascii_whitespace();
            for word in words.take_while(|word| !word.starts_with('c')) {
                let is_declared = |number: &i32| number.unsigned_abs() as usize <= self.variables;
                let Some(number) = word.parse().ok().filter(is_declared) else {
                    return Err(
                        self.build_error(format!("`{word:.20}` is no literal of this formula"))
                    );
                };
                match Lit::from_dimacs(number) {
                    Some(lit) => clause.push(lit),
                    None => {
                        visit(&clause, self.line_number);
                        clause.clear();
                        count += 1;
                    }
                }
            }
        }
        if count != self.clauses {
            let declared_count = self.clauses;
            return Err(self.build_error(format!(
                "the header says {declared_count} clauses, but {count} follow"
            )));
        }
        if clause.is_empty() {
            Ok(())
        } else {
            Err(self.build_error("the last clause has no closing 0"))
        }
    }

    fn advance(&mut self) -> io::Result<bool> {
        self.line.clear();
        let has_line = self.input.read_line(&mut self.line)? > 0;
        self.line_number += usize::from(has_line);
        Ok(has_line)
    }

    fn build_error(&self, cause: impl Display) -> io::Error {
        let line = self.line_number.max(1);
        io::Error::new(io::ErrorKind::InvalidData, format!("line {line}: {cause}"))
    }
}
