//! Reads what a SAT solver answers: `s` and `v` lines in any order, or MiniSat's result file.
//!
//! Invariant: an answer is unsatisfiable only if it has no model and never says "satisfiable". Of
//! several models the first is kept. Lines of any other kind are ignored.

use std::io::{self, BufRead};

use crate::Lit;

/// A solver's answer for a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// It has a model.
    Satisfiable {
        /// The true literals of the first model.
        literals: Vec<Lit>,
        /// How the list of models ends.
        ending: ModelEnding,
    },
    /// It has none.
    Unsatisfiable,
}

/// How the list of models in an answer ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelEnding {
    /// With a closing 0.
    Terminated,
    /// The only model has no closing 0, as z3 prints it. The caller must reject it as truncated
    /// unless [`Assignment::assigns_all`] holds for every clause.
    Unterminated,
    /// With "unsatisfiable", by which an enumerating solver says that there is no further model.
    Exhausted,
}

/// Why a text is not a valid answer.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // Each has its message.
pub enum ReplyError {
    #[error("the answer is empty")]
    Empty,
    #[error("the answer has no status line, such as `s SATISFIABLE` or `UNSAT`")]
    NoStatus,
    #[error(
        "the solver gave up: line {0} of its answer says neither satisfiable nor unsatisfiable"
    )]
    GaveUp(usize),
    #[error("the answer says satisfiable but has no model; MiniSat writes that to a result file")]
    NoModel,
    #[error("the model is cut short: it has no closing 0, and leaves variables unassigned")]
    CutShort,
    #[error("line {0} of the answer goes on after the model's closing 0")]
    SecondModel(usize),
    #[error("line {0} of the answer has `{1:.20}`, which is not a literal")]
    NotALiteral(usize, String),
    #[error("the answer contradicts itself: it says both satisfiable and unsatisfiable")]
    BothStatuses,
    #[error("the answer contradicts itself: it makes variable {0} both true and false")]
    BothValues(usize),
    #[error("the model belongs to another formula: it has variable {0}, and this one has only {1}")]
    Foreign(usize, usize),
    #[error("cannot read the answer: {0}")]
    Io(#[from] io::Error),
}

impl Reply {
    /// Reads a whole answer.
    pub fn read(input: impl BufRead) -> Result<Self, ReplyError> {
        let (mut reports_sat, mut reports_unsat, mut is_empty) = (false, false, true);
        let (mut literals, mut has_v_lines) = (Vec::new(), false);
        let (mut has_terminated_model, mut is_inside_model) = (false, false);
        for (number, line) in (1..).zip(input.split(b'\n')) {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            let line = line.trim();
            is_empty &= line.is_empty();
            let (first, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
            let status = if first.eq_ignore_ascii_case("s") { rest.trim_start() } else { line };
            let is = |words: &[&str]| words.iter().any(|word| status.eq_ignore_ascii_case(word));
            if is(&["SAT", "SATISFIABLE"]) {
                if reports_unsat {
                    return Err(ReplyError::BothStatuses);
                }
                reports_sat = true;
            }
            reports_unsat |= is(&["UNSAT", "UNSATISFIABLE"]);
            if is(&["UNKNOWN", "INDET", "INDETERMINATE"]) {
                return Err(ReplyError::GaveUp(number));
            }
            let lits = if first.eq_ignore_ascii_case("v") {
                has_v_lines = true;
                rest
            } else if reports_sat && !has_v_lines && first.parse::<i32>().is_ok() {
                line
            } else {
                continue;
            };
            let mut words = lits.split_ascii_whitespace().peekable();
            while let Some(word) = words.next() {
                match word.parse().map(|value| (value, Lit::from_dimacs(value))) {
                    Ok((0, _)) if words.peek().is_some() => {
                        return Err(ReplyError::SecondModel(number));
                    }
                    Ok((0, _)) => (has_terminated_model, is_inside_model) = (true, false),
                    Ok((_, Some(_))) if reports_unsat => return Err(ReplyError::BothStatuses),
                    Ok((_, Some(lit))) => {
                        is_inside_model = true;
                        literals.extend((!has_terminated_model).then_some(lit));
                    }
                    _ => return Err(ReplyError::NotALiteral(number, word.to_owned())),
                }
            }
        }
        let has_model = has_terminated_model || is_inside_model;
        let ending = match (reports_sat, reports_unsat) {
            _ if is_empty => return Err(ReplyError::Empty),
            (false, false) => return Err(ReplyError::NoStatus),
            (false, true) if literals.is_empty() => return Ok(Self::Unsatisfiable),
            (true, _) if has_terminated_model && is_inside_model => {
                return Err(ReplyError::CutShort);
            }
            (true, true) if has_terminated_model => ModelEnding::Exhausted,
            (_, true) => return Err(ReplyError::BothStatuses),
            _ if !has_model => return Err(ReplyError::NoModel),
            _ if is_inside_model => ModelEnding::Unterminated,
            _ => ModelEnding::Terminated,
        };
        Ok(Self::Satisfiable { literals, ending })
    }
}

/// A value for every variable. Those that a model leaves out are false.
#[derive(Clone, Debug)]
pub struct Assignment(Vec<Option<bool>>);

impl Assignment {
    /// The assignment that makes `model` true, for a formula of this many variables.
    pub fn new(model: &[Lit], variables: usize) -> Result<Self, ReplyError> {
        let max_variable = model.iter().map(|lit| lit.var().index() + 1).max().unwrap_or(0);
        if max_variable > variables {
            return Err(ReplyError::Foreign(max_variable, variables));
        }
        let mut values = vec![None; max_variable];
        for lit in model {
            let index = lit.var().index();
            if *values[index].get_or_insert(lit.is_positive()) != lit.is_positive() {
                return Err(ReplyError::BothValues(index + 1));
            }
        }
        Ok(Self(values))
    }

    /// Whether the model lists every variable of `clause`.
    pub fn assigns_all(&self, clause: &[Lit]) -> bool {
        clause.iter().all(|lit| matches!(self.0.get(lit.var().index()), Some(Some(_))))
    }

    /// Whether some literal of the clause is true.
    pub fn satisfies(&self, clause: &[Lit]) -> bool {
        let is_set = |lit: &Lit| self.0.get(lit.var().index()) == Some(&Some(true));
        clause.iter().any(|lit| is_set(lit) == lit.is_positive())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_output_style_gives_the_same_reply() {
        let model = [1, -2, 3].map(|number| Lit::from_dimacs(number).unwrap());
        for text in [
            "c s UNSATISFIABLE\ns SATISFIABLE\nv 1 -2\nv 3\nv 0\n12 conflicts\n",
            "v 1 -2 3 0\r\n\r\n  s\tSatisfiable\r\n",
            "SAT\n1 -2 3 0",
            "| 100 | 7 |\nSATISFIABLE\nSAT\n1 -2\n3 0\n",
        ] {
            let expected =
                Reply::Satisfiable { literals: model.into(), ending: ModelEnding::Terminated };
            assert_eq!(Reply::read(text.as_bytes()).unwrap(), expected);
        }
        for text in ["s UNSATISFIABLE\n", "UNSAT", "restarts : 1\nUNSATISFIABLE\n"] {
            assert_eq!(Reply::read(text.as_bytes()).unwrap(), Reply::Unsatisfiable);
        }
    }

    #[test]
    fn the_first_model_is_kept_with_the_ending() {
        let literals = [1, -2].map(|number| Lit::from_dimacs(number).unwrap());
        for (text, ending) in [
            ("s SATISFIABLE\nv 1 -2 \n", ModelEnding::Unterminated),
            ("v 1 -2 0\nv -1 2 0\ns SATISFIABLE\n", ModelEnding::Terminated),
            ("SAT\n1 -2 0\nSAT\n-1 2 0\nUNSAT\n", ModelEnding::Exhausted),
        ] {
            let expected = Reply::Satisfiable { literals: literals.into(), ending };
            assert_eq!(Reply::read(text.as_bytes()).unwrap(), expected);
        }
    }

    #[test]
    fn each_invalid_answer_has_its_error() {
        for (text, cause) in [
            (" \n", "empty"),
            ("c UNSAT\nv 1 0", "no status"),
            ("s UNSATISF", "no status"),
            ("s UNKNOWN", "gave up"),
            ("INDET", "gave up"),
            ("SATISFIABLE", "no model"),
            ("SAT\n1 -2 0\n-1", "cut short"),
            ("SAT\n1 -2 0\nSAT\n-1\nUNSAT", "cut short"),
            ("s SATISFIABLE\nv 1\nv 0 -1 0", "line 3"),
            ("s SATISFIABLE\nv 1\ns UNSATISFIABLE", "contradicts"),
            ("v 1 0\ns UNSATISFIABLE", "contradicts"),
            ("s UNSATISFIABLE\ns SATISFIABLE\nv 1 0", "contradicts"),
            ("s SATISFIABLE\ns UNSATISFIABLE\nv 1 0", "contradicts"),
            ("s SATISFIABLE\nv x1 0", "`x1`"),
            ("s SATISFIABLE\nv -2147483648 0", "not a literal"),
            ("s UNSATISFIABLE\nv 1 0", "contradicts"),
            ("s SATISFIABLE\ns UNSATISFIABLE", "contradicts"),
        ] {
            let message = Reply::read(text.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
