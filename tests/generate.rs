//! Generated puzzles are unique, and have the requested grade and style. The assertions share no
//! code with the generator, and another solver decides uniqueness.

mod common;

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use cagesat::explain::{self, Grade};
use cagesat::generate::{
    Design, GenerateError, GeneratedPuzzle, Request, RequestError, Style, Symmetry,
};
use cagesat::{Backend, Cell, Options, Puzzle, Verdict};
use itertools::{Itertools, iproduct};
use strum::VariantArray;

type CellSet = BTreeSet<(i32, i32)>;

fn new_killer_design(size: usize) -> Design {
    Design::Killer { size, style: Style::default() }
}

fn new_kakuro_design(rows: usize, cols: usize) -> Design {
    Design::Kakuro { rows, cols, style: Style::default() }
}

fn read_layout_design(text: &str) -> Design {
    Design::Layout(Box::new(cagesat::format::read(text).unwrap()))
}

fn run_request(
    design: &Design,
    grade: Option<Grade>,
    count: u64,
    threads: usize,
) -> (Vec<GeneratedPuzzle>, Result<(), GenerateError>) {
    let (request, mut puzzles) = (Request::new(design.clone(), grade, 5).unwrap(), Vec::new());
    let result = request.run(count, &Options { threads, ..Options::default() }, &mut |generated| {
        puzzles.push(generated);
        ControlFlow::Continue(())
    });
    (puzzles, result)
}

/// Generates puzzles, and asserts that they are unique and have the grade that `explain` gives.
fn generate_verified(design: &Design, grade: Option<Grade>, count: u64) -> Vec<Puzzle> {
    let (puzzles, result) = run_request(design, grade, count, 1);
    assert!(result.is_ok() && puzzles.len() as u64 == count, "{design:?} {grade:?} {result:?}");
    for GeneratedPuzzle { puzzle, solution, grade: actual_grade } in &puzzles {
        assert!(puzzle.givens().is_empty() && puzzle.clues().iter().all(|clue| clue.sum.is_some()));
        puzzle.verify(solution).unwrap();
        let summary = explain::steps(puzzle, &Options::default(), &mut |_| Ok(())).unwrap();
        assert_eq!(
            (summary.rating.unwrap().grade, grade.unwrap_or(*actual_grade)),
            (*actual_grade, *actual_grade)
        );
        if puzzle.cells().len() <= 100 {
            let options = Options { backend: Backend::Varisat, ..Options::default() };
            assert_eq!(cagesat::solve(puzzle, &options).unwrap().verdict, Verdict::Unique);
        }
        if let Design::Killer { style, .. } = design {
            assert_killer_style(puzzle, *style);
        } else if let Design::Kakuro { style, .. } = design {
            assert_kakuro_style(puzzle, *style);
        }
    }
    puzzles.into_iter().map(|generated| generated.puzzle).collect()
}

fn build_cell_set(cells: &[Cell], offset: i32) -> CellSet {
    cells.iter().map(|cell| (i32::from(cell.row) - offset, i32::from(cell.col) - offset)).collect()
}

fn is_connected(cells: &CellSet) -> bool {
    let mut unvisited = cells.clone();
    let mut frontier = Vec::from_iter(unvisited.pop_first());
    while let Some((r, c)) = frontier.pop() {
        let neighbors = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)];
        frontier.extend(neighbors.into_iter().filter(|position| unvisited.remove(position)));
    }
    unvisited.is_empty()
}

/// The image of `cells` on a board whose last row is `bottom` and last column is `right`.
fn get_image(cells: &CellSet, symmetry: Symmetry, (bottom, right): (i32, i32)) -> CellSet {
    let map_cell = |&(row, col): &(i32, i32)| match symmetry {
        Symmetry::None => (row, col),
        Symmetry::HalfTurn => (bottom - row, right - col),
        Symmetry::QuarterTurn => (right - col, row),
        Symmetry::Mirror => (row, right - col),
        Symmetry::Diagonal => (col, row),
    };
    cells.iter().map(map_cell).collect()
}

fn assert_killer_style(puzzle: &Puzzle, style: Style) {
    let cages: Vec<CellSet> =
        puzzle.clues().iter().map(|cage| build_cell_set(&cage.cells, 0)).collect();
    assert!(cages.iter().flatten().sorted().eq(&build_cell_set(&puzzle.cells(), 0)));
    let (last, symmetry) = (puzzle.board().shape().0 as i32 - 1, style.symmetry);
    for cage in &cages {
        assert!(is_connected(cage) && cage.len() <= style.largest.unwrap_or(6));
        assert!(symmetry.is_none_or(|each| cages.contains(&get_image(cage, each, (last, last)))));
    }
    assert!(cages.iter().filter(|cage| cage.len() == 1).count() <= 2);
    assert!(6 * cages.iter().filter(|cage| cage.len() > 5).count() <= cages.len());
}

fn assert_kakuro_style(puzzle: &Puzzle, style: Style) {
    let (white, (rows, cols)) = (build_cell_set(&puzzle.cells(), 1), puzzle.board().shape());
    let (rows, cols) = (rows as i32 - 1, cols as i32 - 1);
    assert!(is_connected(&white) && 100 * white.len() as i32 >= 55 * rows * cols);
    let symmetry = style.symmetry.unwrap_or(Symmetry::HalfTurn);
    assert_eq!(get_image(&white, symmetry, (rows - 1, cols - 1)), white);
    let lengths = puzzle.clues().iter().map(|run| run.cells.len());
    assert!(lengths.clone().all(|length| (2..=style.largest.unwrap_or(9)).contains(&length)));
    assert_eq!(lengths.sum::<usize>(), 2 * white.len(), "each cell is in two runs");
    let has_white =
        |(r, c)| iproduct!(r..r + 6, c..c + 6).any(|position| white.contains(&position));
    assert!(iproduct!(0..rows - 5, 0..cols - 5).all(has_white), "a large black area");
}

#[test]
fn every_grade_is_generated() {
    let designs = [
        new_killer_design(6),
        new_killer_design(9),
        new_kakuro_design(9, 9),
        new_kakuro_design(14, 11),
    ];
    for (design, &grade) in iproduct!(&designs, Grade::VARIANTS) {
        generate_verified(design, Some(grade), 2);
    }
}

#[test]
fn every_size_is_generated_and_is_at_most_medium_by_default() {
    let kakuros =
        [(5, 5), (6, 5), (5, 30), (40, 40), (100, 100)].map(|(r, c)| new_kakuro_design(r, c));
    for design in cagesat::generate::KILLER_SIZES.map(new_killer_design).iter().chain(&kakuros) {
        let model = cagesat::model::Model::new(&generate_verified(design, None, 1)[0]);
        assert!(explain::grade(&model) <= Grade::Medium);
    }
}

#[test]
fn puzzles_have_the_requested_style() {
    for (&symmetry, largest) in iproduct!(Symmetry::VARIANTS, [4, 9]) {
        let style = Style { symmetry: Some(symmetry), largest: Some(largest) };
        generate_verified(
            &Design::Killer { size: 8, style: Style { largest: Some(largest - 1), ..style } },
            None,
            1,
        );
        generate_verified(&Design::Killer { size: 9, style }, None, 1);
        generate_verified(&Design::Kakuro { rows: 12, cols: 12, style }, None, 1);
    }
}

#[test]
fn a_series_is_independent_of_thread_count_and_length() {
    for (design, grade) in
        iproduct!([new_killer_design(6), new_kakuro_design(8, 8)], [Grade::Easy, Grade::Extreme])
    {
        let long_series = run_request(&design, Some(grade), 20, 1).0;
        assert_eq!(run_request(&design, Some(grade), 7, 4).0, long_series[..7]);
    }
}

#[test]
fn a_layout_keeps_its_board_and_cells() {
    let irregular = r#"{"kind":"killer","size":4,"diagonals":true,"givens":{"r4c4":1},"cages":[
        {"cells":["r1c1","r1c2"]},{"cells":["r1c2","r2c2"]},{"cells":["r3c1"]},
        {"sum":99,"cells":["r1c4","r2c1","r4c2"],"repeats":true}]}"#;
    let samples = [
        include_str!("../puzzles/killer-9-medium.txt"),
        include_str!("../puzzles/kakuro-10x10-medium.txt"),
    ];
    let graded = iproduct!(samples, [None, Some(Grade::Easy), Some(Grade::Hard)]);
    for (text, grade) in graded.chain([(irregular, None)]) {
        let old = cagesat::format::read(text).unwrap();
        let list_scopes = |puzzle: &Puzzle| {
            puzzle.clues().iter().map(|clue| (clue.cells.clone(), clue.repeats)).collect_vec()
        };
        for new in generate_verified(&read_layout_design(text), grade, 2) {
            assert_eq!((new.board(), list_scopes(&new)), (old.board(), list_scopes(&old)));
        }
    }
}

#[test]
fn a_series_has_no_duplicates_and_fails_when_exhausted() {
    let (puzzles, result) = run_request(&read_layout_design("\\ 4\\\n\\4 _\n"), None, 20, 2);
    let sums: HashSet<_> =
        puzzles.iter().map(|generated| generated.puzzle.clues()[0].sum).collect();
    assert_eq!((puzzles.len(), sums.len()), (9, 9));
    assert!(matches!(result, Err(GenerateError::OnlyDuplicates)));
}

#[test]
fn an_infeasible_request_returns_its_cause() {
    let row_cages = read_layout_design("aaaa\nbbbb\ncccc\ndddd\na=10 b=10 c=10 d=10");
    // No cell of row 2 can hold the digit of r1c1.
    let infeasible = read_layout_design(
        r#"{"kind":"killer","size":4,"cages":[{"cells":["r1c1","r2c3"]},{"cells":["r1c1","r2c4"]}]}"#,
    );
    let (puzzles, result) = run_request(&row_cages, Some(Grade::Easy), 1, 1);
    assert!(puzzles.is_empty() && matches!(result, Err(GenerateError::NotFound)));
    assert!(matches!(run_request(&infeasible, None, 1, 1).1, Err(GenerateError::InfeasibleLayout)));
}

#[test]
fn invalid_designs_are_rejected() {
    let assert_rejected = |design, expected| {
        assert_eq!(Request::new(design, None, 0).unwrap_err(), expected);
    };
    for size in [0, 1, 3, 101, usize::MAX] {
        assert_rejected(new_killer_design(size), RequestError::KillerSize(size));
        assert_rejected(new_kakuro_design(size, 9), RequestError::KakuroSize(size, 9));
        assert_rejected(new_kakuro_design(9, size), RequestError::KakuroSize(9, size));
    }
    for largest in [0, 1, 10, usize::MAX] {
        let style = Style { largest: Some(largest), symmetry: None };
        assert_rejected(Design::Killer { size: 16, style }, RequestError::CageSize(16));
        assert_rejected(Design::Kakuro { rows: 9, cols: 9, style }, RequestError::RunLength);
    }
    let style = Style { largest: None, symmetry: Some(Symmetry::Diagonal) };
    let expected = RequestError::NonSquareBoard(Symmetry::Diagonal);
    assert_rejected(Design::Kakuro { rows: 9, cols: 8, style }, expected);
    let oversized_cage = r#"{"cells":["r1c1","r1c2","r1c3","r1c4","r2c1"]}"#;
    for (size, cages, expected) in [
        (25, r#"{"cells":["r1c1"]}"#, RequestError::LayoutSize),
        (4, "", RequestError::NoCages),
        (4, oversized_cage, RequestError::OversizedClue("cage", Cell::new(0, 0))),
    ] {
        let json = format!(r#"{{"kind":"killer","size":{size},"cages":[{cages}]}}"#);
        assert_rejected(read_layout_design(&json), expected);
    }
}

/// The layouts have regions, overlaps, repeats, uncovered cells and single-cell runs.
#[test]
fn a_random_layout_gives_a_unique_puzzle_or_a_search_error() {
    let options = Options { timeout: Some(Duration::from_millis(50)), ..Options::default() };
    for (seed, &grade) in (0..60).zip(Grade::VARIANTS.iter().cycle()) {
        let layout = match seed % 6 {
            0..4 => common::random::killer(seed, [4, 6, 9, 16][seed as usize % 6], 3),
            _ => common::random::kakuro(seed, 7, 12, 0.7),
        };
        let request = Request::new(Design::Layout(Box::new(layout)), Some(grade), seed).unwrap();
        let result = request.run(1, &options, &mut |generated| {
            let answer = cagesat::solve(&generated.puzzle, &Options::default()).unwrap();
            assert_eq!(answer.solutions, [generated.solution], "seed {seed}");
            ControlFlow::Continue(())
        });
        assert!(!matches!(result, Err(GenerateError::Query(_))), "seed {seed}: {result:?}");
    }
}

#[test]
#[ignore = "needs OR-Tools and the reference tools"]
fn cp_sat_confirms_uniqueness() {
    let designs = [
        new_killer_design(9),
        new_killer_design(12),
        new_kakuro_design(14, 14),
        new_kakuro_design(30, 30),
    ];
    let puzzles = iproduct!(&designs, Grade::VARIANTS)
        .flat_map(|(design, &grade)| generate_verified(design, Some(grade), 1));
    let directory = common::command::TestDirectory::new();
    directory.write("p.jsonl", puzzles.map(|each| cagesat::format::to_json(&each) + "\n").join(""));
    let script = common::get_shared_path("tools/baselines.py");
    let launch = "import os, sys; os.execv(sys.executable, [sys.executable, '-B'] + sys.argv[1:])";
    let run = directory.python(launch, &[script.to_str().unwrap(), "cpsat", "p.jsonl", "300"]);
    assert_eq!(
        run.lines().iter().filter(|line| line["verdict"] == "unique").count(),
        20,
        "{run:?}"
    );
}
