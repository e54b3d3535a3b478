//! Tests of the terminal, SVG, PNG and PDF renderers through the library.

use cagesat::puzzle::{Board, Clue, Kakuro, ShapeError};
use cagesat::render::{Picture, Sheet};
use cagesat::{Cell, Grid, Puzzle, format};

/// Has diagonals, a disconnected cage, and an overlapping cage that allows repeats.
const DECORATED_KILLER: &str = r#"{"kind":"killer","size":4,"diagonals":true,"givens":{"r4c2":2},
    "cages":[{"sum":5,"cells":["r1c1","r3c3"]},{"sum":6,"cells":["r3c3","r3c4"],"repeats":true}]}"#;

/// A Kakuro with one run of two cells, in the top left corner.
fn create_kakuro(rows: usize, cols: usize) -> Puzzle {
    let run = Clue::new(Some(3), [Cell::new(1, 1), Cell::new(1, 2)]);
    Puzzle::new(Board::Kakuro(Kakuro { rows, cols }), vec![run], Default::default()).unwrap()
}

#[test]
fn with_digits_rejects_a_wrong_shape() {
    let puzzle = create_kakuro(2, 3);
    for actual in [(0, 0), (3, 2), (2, 4)] {
        let grid = Grid::empty(actual.0, actual.1);
        let expected = ShapeError { expected: (2, 3), actual };
        assert_eq!(Picture::new(&puzzle).with_digits(&grid).unwrap_err(), expected);
        assert_eq!(Sheet::new(&puzzle).with_digits(&grid).unwrap_err(), expected);
    }
}

#[test]
fn out_of_range_marks_are_ignored() {
    // The second Kakuro is wide enough for the compact layout.
    let killer = format::read(DECORATED_KILLER).unwrap();
    for puzzle in [killer, create_kakuro(2, 3), create_kakuro(2, 40)] {
        let (picture, (rows, cols)) = (Picture::new(&puzzle), puzzle.board().shape());
        let cells = [Cell::new(rows, 0), Cell::new(0, cols), Cell::new(usize::MAX, usize::MAX)];
        let marked =
            picture.clone().mark_cells(cells).mark_clues([puzzle.clues().len(), usize::MAX]);
        assert_eq!(marked.to_string(), picture.to_string());
        assert_ne!(marked.clone().mark_clues([0]).to_string(), picture.to_string());
        assert_ne!(marked.mark_cells([Cell::new(1, 1)]).to_string(), picture.to_string());
    }
}

#[test]
fn decorations_have_their_labels_and_one_legend_each() {
    let puzzle = format::read(DECORATED_KILLER).unwrap();
    let (svg, text) = (Sheet::new(&puzzle).svg(), Picture::new(&puzzle).to_string());
    for expected in [
        "M1.8 1.8L238.2 238.2M1.8 238.2L238.2 1.8",
        ">5a</text>",
        ">a/6*</text>",
        "Each long diagonal",
        "Pieces with the same letter",
        "Digits may repeat in a cage marked *",
    ] {
        assert_eq!(svg.matches(expected).count(), 1, "{expected} in {svg}");
    }
    for expected in ["Overlapping cage 6: r3c3 r3c4 (digits may repeat)", "Each long diagonal"] {
        assert_eq!(text.matches(expected).count(), 1, "{expected} in {text}");
    }
}

#[cfg(feature = "print")]
mod print {
    use std::process::Command;

    use cagesat::render::{RenderError, render_book};

    use super::*;

    fn create_titled_killer(title: &str) -> Puzzle {
        let mut puzzle = format::read(DECORATED_KILLER).unwrap();
        puzzle.labels.title = Some(title.into());
        puzzle
    }

    fn count_occurrences(pdf: &[u8], pattern: &str) -> usize {
        String::from_utf8_lossy(pdf).matches(pattern).count()
    }

    /// The standard output of a Poppler tool, which must report no error in `pdf`.
    fn run_poppler(program: &str, pdf: &[u8], args: &[&str]) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, pdf).unwrap();
        let output = Command::new(program).arg(file.path()).args(args).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[test]
    fn png_and_book_return_typed_errors() {
        for puzzle in [create_kakuro(251, 3), create_kakuro(2, 251)] {
            assert_eq!(Sheet::new(&puzzle).png(), Err(RenderError::BoardTooLarge(250)));
        }
        let puzzle = create_kakuro(2, 250);
        assert!(Sheet::new(&puzzle).png().unwrap().starts_with(b"\x89PNG"));
        let result = render_book([(&puzzle, Some(&Grid::empty(1, 1)))]);
        assert!(matches!(result, Err(RenderError::Shape(_))));
    }

    #[test]
    fn missing_glyphs_become_question_marks() {
        let render_title = |title| {
            let puzzle = create_titled_killer(title);
            (Sheet::new(&puzzle).png().unwrap(), Sheet::new(&puzzle).pdf().unwrap())
        };
        let expected = render_title("a??");
        assert!(render_title("a数独") == expected);
        assert!(render_title("") != expected);
    }

    #[test]
    fn pdf_embeds_subsets_of_both_fonts() {
        let pdf = Sheet::new(&create_titled_killer("Title")).pdf().unwrap();
        assert_eq!(count_occurrences(&pdf, "/FontFile2"), 2);
        assert_eq!(count_occurrences(&pdf, "/ToUnicode"), 2);
        assert!(count_occurrences(&pdf, "+NotoSans-Bold") > 0);
        assert!(pdf.len() < 30_000, "{} bytes are too many for font subsets", pdf.len());
    }

    #[test]
    #[ignore = "needs pdftotext and pdfinfo"]
    fn book_has_searchable_text_and_the_expected_pages() {
        let (small, large) = (create_titled_killer(r"Zoë Ж ) Tj (\ 数"), create_kakuro(2, 100));
        let solution = Grid::from_rows(&vec![vec![4; 4]; 4]).unwrap();
        let pdf = render_book([(&small, Some(&solution)), (&large, None)]).unwrap();

        let text = run_poppler("pdftotext", &pdf, &["-"]);
        let pages: Vec<_> = text.split_terminator('\x0c').collect();
        assert_eq!(pages.len(), 3, "{text}");
        assert!(pages[0].contains(r"1. Zoë Ж ) Tj (\ ?") && !pages[0].contains('4'), "{text}");
        assert!(pages[1].contains("Puzzle 2") && pages[2].contains("Solutions"), "{text}");
        assert_eq!(pages[2].matches('4').count(), 15, "{text}");

        let info = run_poppler("pdfinfo", &pdf, &["-l", "3"]);
        assert_eq!(info.matches("595 x 842 pts").count(), 2, "{info}");
        assert!(info.contains("1489.6 x 842 pts"), "{info}");
    }
}
