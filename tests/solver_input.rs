//! Every back end of the `Solver` trait handles a caller's invalid input without a panic.

use std::ops::ControlFlow;

use cagesat::Backend;
use cagesat::encode::Encoding;
use cagesat::model::{CellId, Model};
use cagesat::solver::external::External;
use cagesat::solver::{Budget, DomainLiteral, EnumerationStatus, Outcome, SolverError};

const BACKENDS: [Backend; 3] = [Backend::Native, Backend::Varisat, Backend::Splr];

/// A Kakuro of four cells, whose only solution is 1, 2, 3, 4.
fn build_model() -> Model {
    Model::new(&cagesat::read("\\ 4\\ 6\\\n\\3 _ _\n\\7 _ _\n").unwrap())
}

#[track_caller]
fn assert_out_of_range<T: std::fmt::Debug>(result: Result<T, SolverError>, expected: CellId) {
    let is_expected = matches!(result, Err(SolverError::CellOutOfRange { cell, cell_count: 4 }) if cell == expected);
    assert!(is_expected, "{result:?}");
}

#[test]
fn an_out_of_range_cell_is_an_error() {
    let (model, budget) = (build_model(), Budget::default());
    // Id 4 is also the index of the first auxiliary variable.
    for (backend, cell) in itertools::iproduct!(BACKENDS, [4, 1000, u32::MAX].map(CellId)) {
        let literals = [DomainLiteral::equal(CellId(0), 1), DomainLiteral::equal(cell, 1)];
        let mut solver = backend.open(&model, Encoding::default()).unwrap();
        assert_out_of_range(solver.solve(&literals, &budget), cell);
        // An invalid assumption affects only its own call.
        assert_eq!(solver.solve(&[], &budget).unwrap(), Outcome::Satisfiable(vec![1, 2, 3, 4]));

        solver.add_clause(&literals);
        solver.add_clause(&literals[..1]);
        assert_out_of_range(solver.solve(&[], &budget), cell);
        assert_out_of_range(solver.count(&budget, None), cell);
        assert_out_of_range(solver.enumerate(&budget, &mut |_| ControlFlow::Break(())), cell);
    }
}

#[test]
fn no_cell_holds_an_out_of_range_digit() {
    let (model, budget, cell) = (build_model(), Budget::default(), CellId(0));
    // A wrapping shift would alias 33 and 65 to 1, which is the digit of `cell`.
    for (backend, digit) in itertools::iproduct!(BACKENDS, [0, 10, 26, 32, 33, 65, 255]) {
        let mut solver = backend.open(&model, Encoding::default()).unwrap();
        let outcome = solver.solve(&[DomainLiteral::equal(cell, digit)], &budget);
        assert_eq!(outcome.unwrap(), Outcome::Unsatisfiable, "digit {digit}");
        solver.add_clause(&[DomainLiteral::not_equal(cell, digit)]);
        let count = solver.count(&budget, None).unwrap();
        assert_eq!(count, (1, EnumerationStatus::Exhausted), "digit {digit}");
    }
}

#[test]
fn an_invalid_external_command_is_a_typed_error() {
    assert!(matches!(" ".parse::<External>(), Err(SolverError::EmptyCommand)));
    assert!(matches!("cadical '-q".parse::<External>(), Err(SolverError::UnclosedQuote)));
}
