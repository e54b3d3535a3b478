//! Tests of explanations, hints and grades. Brute force is the reference for soundness.

#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod validation;

use std::collections::BTreeSet;

use cagesat::explain::{
    self, DeductionOutcome, Grade, ProgressError, ProgressErrorKind, RowLocation,
};
use cagesat::model::{Digits, Model};
use cagesat::puzzle::{Board, Clue, Kakuro, Killer};
use cagesat::{CancellationToken, Cell, Error, Grid, Options, Puzzle, format};
use common::command::{KAKURO, KILLER, cagesat};
use common::{brute, random};
use validation::validate_explanation;

fn generate_small_puzzles() -> impl Iterator<Item = Puzzle> {
    (0..150).flat_map(|seed| {
        [random::killer(seed, 4, 3), random::killer(seed, 6, 3), random::kakuro(seed, 5, 5, 0.8)]
    })
}

#[test]
fn deduce_keeps_every_solution() {
    let mut outcome_counts = [0; 3];
    for puzzle in generate_small_puzzles() {
        let Some(solutions) = brute::find_solutions(&puzzle, 200) else { continue };
        let model = Model::new(&puzzle);
        match explain::deduce(&model, Grade::Expert) {
            DeductionOutcome::Contradiction => {
                assert!(solutions.is_empty(), "{puzzle:?}");
                outcome_counts[0] += 1;
            }
            DeductionOutcome::Solved(grade) => {
                assert_eq!(solutions.len(), 1, "{puzzle:?}");
                assert_eq!(explain::deduce(&model, grade), DeductionOutcome::Solved(grade));
                let easy = explain::deduce(&model, Grade::Easy);
                assert_eq!(matches!(easy, DeductionOutcome::Stalled(_)), grade > Grade::Easy);
                outcome_counts[1] += 1;
            }
            DeductionOutcome::Stalled(candidates) => {
                for (&cell, candidates) in model.cells().iter().zip(candidates) {
                    let solution_digits: Digits = solutions.iter().map(|grid| grid[cell]).collect();
                    assert!((solution_digits - candidates).is_empty(), "{cell} in {puzzle:?}");
                }
                outcome_counts[2] += 1;
            }
        }
    }
    assert!(outcome_counts.iter().all(|&count| count >= 10), "{outcome_counts:?}");
}

/// The puzzle with givens added until it is unique, and its solution.
fn add_givens_until_unique(mut puzzle: Puzzle) -> Option<(Puzzle, Grid)> {
    loop {
        let mut solutions = cagesat::solve(&puzzle, &Options::default()).unwrap().solutions;
        let first = solutions.pop()?;
        let Some(second) = solutions.pop() else { return Some((puzzle, first)) };
        let cell = puzzle.cells().into_iter().find(|&cell| first[cell] != second[cell]).unwrap();
        let mut givens = puzzle.givens().clone();
        givens.insert(cell, first[cell]);
        puzzle = puzzle.with_givens(givens).unwrap();
    }
}

fn generate_unique_puzzles() -> impl Iterator<Item = (Puzzle, Grid)> {
    let generate_three = |seed| {
        [random::killer(seed, 6, 4), random::killer(seed, 9, 3), random::kakuro(seed, 8, 8, 0.8)]
    };
    (0..40).flat_map(generate_three).filter_map(add_givens_until_unique)
}

#[test]
fn steps_fill_every_cell_and_agree_with_grade() {
    let grades: BTreeSet<_> = generate_unique_puzzles()
        .map(|(puzzle, grid)| validate_explanation(&puzzle, &grid).0)
        .collect();
    assert_eq!(grades.len(), 5, "{grades:?}");
}

#[test]
fn hints_reach_the_solution_and_report_wrong_entries() {
    for (puzzle, solution) in generate_unique_puzzles().take(8) {
        let (rows, cols) = solution.shape();
        let mut grid = Grid::empty(rows, cols);
        puzzle.givens().iter().for_each(|(&cell, &digit)| grid[cell] = digit);
        let get_hint = |grid: &Grid| explain::hint(&puzzle, grid, &Options::default()).unwrap();
        while let Some(hint) = get_hint(&grid).hint {
            let (&cell, &digit) = hint.steps.last().unwrap().place.first_key_value().unwrap();
            assert_eq!((grid[cell], digit), (0, solution[cell]));
            grid[cell] = digit;
        }
        assert_eq!((&grid, get_hint(&grid).wrong_cells), (&solution, vec![]));
        let cell = puzzle.cells()[3];
        grid[cell] = grid[cell] % 4 + 1;
        assert_eq!(get_hint(&grid).wrong_cells, [cell]);
    }
}

#[test]
fn cancelled_explanation_stops_without_a_rating() {
    let (puzzle, _) = generate_unique_puzzles().next().unwrap();
    let (cancel, mut step_count) = (CancellationToken::default(), 0);
    let options = Options { cancel: Some(cancel.clone()), ..Options::default() };
    let summary = explain::steps(&puzzle, &options, &mut |_| {
        step_count += 1;
        cancel.cancel();
        Ok(())
    });
    assert_eq!((step_count, summary.unwrap().rating), (1, None));
}

fn read_entries(puzzle: &str, text: &str) -> Result<Vec<(Cell, u8)>, ProgressError> {
    let puzzle = format::read(puzzle).unwrap();
    let grid = explain::read_progress(text, &puzzle)?;
    let entries = puzzle.cells().into_iter().map(|cell| (cell, grid[cell]));
    Ok(entries.filter(|&(_, digit)| digit != 0).collect())
}

#[test]
fn read_progress_accepts_each_notation() {
    for text in [
        "1...\n....\n....\n..2.",
        "1000000000000020",
        "My try\r\n\r\n1 _ | _ _\r\n_ _ | _ _\r\n----+----\r\n_ _ | _ _\r\n# stuck here\r\n_ _ | 2 _\r\n",
        "1,,,\n,,,\n,,,\n,,2,\n",
        "1;0;0;0;\n0;0;0;0;\n;;;;\n0;0;0;0;\n0;0;2;0;\n",
        "1\t\t\t\n\t\t\t\n\t\t\t\n\t\t2\t\n",
        "[[1,0,0,0],[0,0,0,0],\n[0,0,0,0],[0,null,2,0]]",
    ] {
        assert_eq!(
            read_entries(KILLER, text),
            Ok(vec![(Cell::new(0, 0), 1), (Cell::new(3, 2), 2)]),
            "{text}"
        );
    }
    for text in [
        ".2\n..",
        "###\n#.2\n#..",
        "000\n002\n000",
        "\\ 4\\ 6\\\n\\3 _ 2\n\\7 _ _",
        "[[0,2],[0,0]]",
    ] {
        assert_eq!(read_entries(KAKURO, text), Ok(vec![(Cell::new(1, 2), 2)]), "{text}");
    }
    let two_digit_text =
        format!("12 {}\n", ". ".repeat(15)) + &format!("{}\n", ".".repeat(16)).repeat(15);
    let killer_16 = r#"{"kind":"killer","size":16,"cages":[]}"#;
    assert_eq!(read_entries(killer_16, &two_digit_text), Ok(vec![(Cell::new(0, 0), 12)]));
}

#[test]
fn read_progress_reports_the_kind_and_location_of_an_error() {
    use ProgressErrorKind::*;
    use RowLocation::*;
    let invalid_entry = |location, name: &str| InvalidEntry(location, name.parse().unwrap());
    #[rustfmt::skip]
    let cases = [
        (KILLER, "", RowCount, "it has 0 rows, but the puzzle has 4"),
        (KILLER, "1...\n....\n....", RowCount, "it has 3 rows, but the puzzle has 4"),
        (KILLER, "1...\n.....\n....\n....", RowLength(Line(2)),
            "line 2 has 5 cells, but a row of the puzzle has 4"),
        (KILLER, "....\n.5..\n....\n....", invalid_entry(Line(2), "r2c2"),
            "line 2: r2c2 has 5, but the digits go up to 4"),
        (KILLER, "....\r.a..\r\n....\n....", InvalidToken(Line(2)),
            "line 2: \".a..\" is not a digit"),
        (KILLER, "NaN,0,0,0\n....\n....\n....", InvalidToken(Line(1)),
            "line 1: \"NaN\" is not a digit"),
        (KAKURO, "...\n1..\n...", invalid_entry(Line(2), "r2c1"),
            "line 2: r2c1 has a 1, but it is a black cell"),
        (KAKURO, "#.\n..", invalid_entry(Line(1), "r2c2"), "line 1: r2c2 is marked black"),
        (KAKURO, "...\n...", RowLength(Line(1)),
            "line 1 has 3 cells, but a row of the puzzle has 2 without the clue"),
        (KAKURO, "[[0,0],[0,257]]", invalid_entry(JsonRow(2), "r3c3"), "row 2: r3c3 has 257"),
    ];
    for (puzzle, text, expected_kind, expected_prefix) in cases {
        let error = read_entries(puzzle, text).unwrap_err();
        assert_eq!(error.kind, expected_kind, "{text}");
        assert!(error.to_string().starts_with(expected_prefix), "{error}");
    }
}

proptest::proptest! {
    #[test]
    fn read_progress_returns_a_valid_grid_or_an_error(
        text in r"([0-9._#x\\,;\t \[\]a²─-]{0,5}(\n|\r)?){0,5}",
    ) {
        let smallest = r#"{"kind":"kakuro","rows":2,"cols":2,"runs":[{"cells":["r2c2"]}]}"#;
        for puzzle in [KILLER, KAKURO, smallest].map(|source| format::read(source).unwrap()) {
            if let Ok(grid) = explain::read_progress(&text, &puzzle) {
                assert_eq!(grid.shape(), puzzle.board().shape());
                assert!(grid.rows().flatten().all(|&digit| digit <= puzzle.board().max_digit()));
            }
        }
    }
}

#[test]
fn hint_rejects_a_wrong_shape_and_reports_an_out_of_range_digit() {
    let (puzzle, options) = (format::read(KAKURO).unwrap(), Options::default());
    for grid in [Grid::empty(0, 0), Grid::empty(2, 2), Grid::empty(3, 4)] {
        assert!(matches!(explain::hint(&puzzle, &grid, &options), Err(Error::Shape(_))));
    }
    let (mut grid, cell) = (Grid::empty(3, 3), Cell::new(1, 1));
    grid[cell] = u8::MAX;
    assert_eq!(explain::hint(&puzzle, &grid, &options).unwrap().wrong_cells, [cell]);
}

#[test]
fn deduce_does_not_solve_infeasible_models() {
    let create_cage = |sum: u32, cell_count: usize, repeats| {
        let cells = (0..cell_count).map(|index| Cell::new(index / 25, index % 25));
        let cage = Clue { repeats, ..Clue::new(Some(sum), cells) };
        Puzzle::new(Board::Killer(Killer::standard(25)), vec![cage], Default::default())
    };
    let create_run = |sum, cell_count: usize| {
        let run = Clue::new(sum, (1..=cell_count).map(|col| Cell::new(1, col)));
        let board = Board::Kakuro(Kakuro { rows: 2, cols: cell_count + 1 });
        Puzzle::new(board, vec![run], Default::default())
    };
    let puzzles = [
        create_cage(u32::MAX, 2, false),
        create_cage(u32::MAX, 625, true),
        create_cage(1, 40, true),
        create_cage(400, 40, false),
        create_run(Some(u32::MAX), 1),
        create_run(Some(45), 40),
    ];
    for puzzle in puzzles {
        let model = Model::new(&puzzle.unwrap());
        assert_eq!(explain::deduce(&model, Grade::Extreme), DeductionOutcome::Contradiction);
    }
    // No technique counts the cells of a run without a sum.
    let model = Model::new(&create_run(None, 999).unwrap());
    assert!(matches!(explain::deduce(&model, Grade::Extreme), DeductionOutcome::Stalled(_)));

    let mut model = Model::new(&format::read(KILLER).unwrap());
    model.restrict_cell(model.cells()[0], Digits::EMPTY).unwrap();
    assert_eq!(explain::deduce(&model, Grade::Expert), DeductionOutcome::Contradiction);
    assert_eq!(explain::grade(&model), Grade::Extreme);
}

/// The exit code, and standard output followed by standard error.
fn run_explain(args: &[&str]) -> (i32, String) {
    let run = cagesat(&[&["explain"], args].concat());
    (run.exit_code, run.stdout + &run.stderr)
}

#[test]
fn cli_explains_only_unique_puzzles() {
    let (code, out) = run_explain(&["--json", KAKURO]);
    let line: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!((code, line["grade"].as_str()), (0, Some("easy")));
    assert_eq!(
        line["steps"][0]["remove"]["r2c2"],
        serde_json::json!([3, 4, 5, 6, 7, 8, 9]),
        "{out}"
    );
    assert!(run_explain(&[KILLER]).1.contains("not calibrated"));
    for (puzzle, expected_code) in
        [("\\ 3\\ 3\\\n\\3 _ _\n\\3 _ _\n", 0), (&KAKURO.replace('7', "19"), 1)]
    {
        for flag in ["--json", "--all", "--hint"] {
            let (code, out) = run_explain(&[flag, puzzle]);
            assert!(code == expected_code && out.contains("cagesat check"), "{out}");
        }
    }
}

#[test]
fn cli_hint_reveals_the_digit_only_at_the_last_stage() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let run_hint = |grid: &str, extra_args: &[&str]| {
        std::fs::write(&file, grid).unwrap();
        run_explain(
            &[&["--hint", KAKURO, "--progress", file.path().to_str().unwrap()], extra_args]
                .concat(),
        )
    };
    assert!(run_hint("12\n3.", &[]).1.contains("r3c3 is 4"));
    assert!(run_hint("12\n34", &[]).1.contains("full and correct"));
    for (grid, extra_args) in
        [("12\n39", &[][..]), ("12\n39", &["--json"]), ("12\n3.", &["--stage", "technique"])]
    {
        let (code, out) = run_hint(grid, extra_args);
        assert!(code == 0 && out.contains("last cell") && !out.contains('4'), "{out}");
    }
    assert!(run_hint("12\n39", &[]).1.contains("One entry is wrong: r3c3"));
    let (code, out) = run_hint("12", &[]);
    assert!(code == 2 && out.contains("it has 1 row, but the puzzle has 3"), "{out}");
}
