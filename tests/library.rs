//! The library as a dependency: its documented names, and its errors for invalid arguments.

use std::ops::ControlFlow;

use cagesat::format::{self, Entries, Reading, Target};
use cagesat::model::{Digits, Model, Primitive};
use cagesat::puzzle::{
    Board, Boxes, Clue, Direction, Givens, House, Kakuro, Killer, RuleId, VerifyError,
};
use cagesat::{Backend, Cell, Error, Grid, Options, Puzzle, Verdict, diagnose, explain};

const KAKURO: &str = "\\ 4\\ 6\\ \n \\3 _ _ \n \\7 _ _";

fn list_primitives(json: &str) -> Vec<(RuleId, Primitive)> {
    let model = Model::new(&format::read(json).unwrap());
    model.constraints().map(|constraint| (constraint.rule, constraint.primitive)).collect()
}

#[test]
fn rules_compile_to_primitives_tagged_with_their_ids() {
    let killer = list_primitives(
        r#"{"kind":"killer","size":4,"cages":[{"sum":3,"cells":["r1c1","r1c2"]},
        {"repeats":true,"cells":["r2c1"]},{"sum":2,"repeats":true,"cells":["r2c3","r3c2"]},
        {"cells":["r4c1","r3c4"]}]}"#,
    );
    assert_eq!(killer[4], (RuleId::House(House::Column(0)), Primitive::AllDifferent));
    let expected = [
        (RuleId::Clue(0), Primitive::DistinctSum { sum: 3 }),
        (RuleId::Clue(2), Primitive::Linear { subtracted_count: 0, total: 2 }),
        (RuleId::Clue(3), Primitive::AllDifferent),
    ];
    assert_eq!(killer[12..], expected);

    let kakuro = list_primitives(
        r#"{"kind":"kakuro","rows":3,"cols":2,"runs":[{"cells":["r2c2"]},{"cells":["r3c2"]}]}"#,
    );
    let unlisted_run = RuleId::UnlistedRun(Cell::new(1, 1), Direction::Down);
    assert_eq!(kakuro[2..], [(unlisted_run, Primitive::AllDifferent)]);
}

#[test]
fn verifier_names_the_violated_rule() {
    let puzzle = format::read(KAKURO).unwrap();
    let grid = Grid::from_rows(&[vec![0, 0, 0], vec![0, 1, 2], vec![0, 3, 4]]).unwrap();
    assert_eq!(puzzle.verify(&grid), Ok(()));
    let cell = Cell::new(2, 2);
    let with_given = puzzle.with_givens([(cell, 5)].into()).unwrap();
    let message = "the given 5 at r3c3 is replaced by 4".into();
    assert_eq!(with_given.verify(&grid), Err(VerifyError::Rule(RuleId::Given(cell), message)));
}

#[test]
fn invalid_boards_and_rules_are_errors() {
    let far_cell = Cell::new(usize::MAX, usize::MAX);
    let killer = |size, boxes| Board::Killer(Killer { size, boxes, diagonals: true });
    for board in [
        Board::Killer(Killer::standard(0)),
        Board::Killer(Killer::standard(usize::MAX)),
        killer(4, Boxes::Regular { rows: usize::MAX, cols: 2 }),
        killer(4, Boxes::Regions(vec![vec![far_cell; 4]])),
        killer(4, Boxes::Regions(vec![Vec::new()])),
        Board::Kakuro(Kakuro { rows: usize::MAX, cols: 0 }),
    ] {
        assert!(Puzzle::new(board, Vec::new(), Givens::new()).is_err());
    }
    let mut puzzle = format::read(KAKURO).unwrap();
    for cells in [vec![], vec![far_cell], vec![Cell::new(0, 0)]] {
        let error =
            Puzzle::new(puzzle.board().clone(), vec![Clue::new(None, cells)], Givens::new());
        assert_eq!(error.unwrap_err().clue, Some(0));
    }
    assert!(puzzle.clone().with_givens([(far_cell, 1)].into()).is_err());
    assert!(puzzle.set_sum(4, None).is_err());
    assert!(Model::new(&puzzle).restrict_cell(far_cell, Digits::EMPTY).is_err());
    assert_eq!((puzzle.direction(4), puzzle.is_fillable(far_cell)), (None, false));
}

#[test]
fn out_of_range_digits_and_cells_do_not_alias() {
    assert!([0, 33, 65, 255].into_iter().all(|digit| Digits::singleton(digit).is_empty()));
    assert_eq!((Digits::up_to(0).len(), Digits::up_to(255).len()), (0, 32));
    let grid = Grid::empty(2, 2);
    assert_eq!([Cell::new(1, 1), Cell::new(0, 2)].map(|cell| grid.get(cell)), [Some(0), None]);
}

#[test]
fn queries_return_typed_errors() {
    let (puzzle, options) = (format::read(KAKURO).unwrap(), Options::default());
    let wrong_shape = Grid::empty(0, 7);
    assert!(matches!(puzzle.verify(&wrong_shape), Err(VerifyError::Shape(_))));
    assert!(matches!(explain::hint(&puzzle, &wrong_shape, &options), Err(Error::Shape(_))));
    let options = Options { backend: Backend::Splr, ..options };
    assert!(matches!(diagnose::check(&puzzle, &options), Err(Error::UnsupportedBackend(_))));
}

#[test]
fn extreme_options_and_sums_are_answered() {
    let mut puzzle = format::read(KAKURO).unwrap();
    for threads in [0, usize::MAX] {
        let options =
            Options { threads, timeout: Some(std::time::Duration::MAX), ..Options::default() };
        assert_eq!(cagesat::solve(&puzzle, &options).unwrap().verdict, Verdict::Unique);
        assert!(!cagesat::count(&puzzle, Some(0), &options).unwrap().complete);
    }
    puzzle.set_sum(0, Some(u32::MAX)).unwrap();
    let diagnosis = diagnose::check_spare(&puzzle, &Options::default()).unwrap();
    assert_eq!(diagnosis.answer.verdict, Verdict::None);
}

/// The names in the manual that no rustdoc example covers.
#[test]
fn documented_functions_keep_their_signatures() {
    let options = &Options::default();
    let entry = Entries::new("input", KAKURO.as_bytes(), None).next().unwrap();
    let reading: Reading = entry.read_with_prose().unwrap();
    assert_eq!(reading.solve(options).unwrap().verdict, Verdict::Unique);
    assert!(format::write_with_prose(&reading, Target::Json).unwrap().contains("kakuro"));
    let puzzle = reading.settle(options).unwrap();
    assert_eq!(format::read_with_prose(KAKURO, None).unwrap().ignoring_prose(), puzzle);

    let count = cagesat::list(&puzzle, None, options, &mut |_| ControlFlow::Continue(())).unwrap();
    assert!(count.complete);
    assert!(
        diagnose::check_watched(&puzzle, options, true, &|_| {}).unwrap().finding.is_complete()
    );
    assert_eq!(diagnose::simple_cause(&puzzle), None);

    let model = Model::new(&puzzle);
    assert_eq!(explain::grade(&model), explain::Grade::Easy);
    let outcome = explain::deduce(&model, explain::Grade::Easy);
    assert_eq!(outcome, explain::DeductionOutcome::Solved(explain::Grade::Easy));
    let progress = explain::read_progress("0 0 0\n0 1 0\n0 0 0", &puzzle).unwrap();
    assert!(explain::hint(&puzzle, &progress, options).unwrap().hint.is_some());
}
