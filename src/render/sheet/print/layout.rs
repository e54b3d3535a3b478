//! Lays out sheets on PDF pages.
//!
//! Invariant: a page is A4, or larger if that is needed to print cells at `MIN_CELL_SIZE`.

use itertools::{Itertools, chain};

use super::RenderError;
use super::pdf::{Page, encode_pdf};
use crate::puzzle::{Grid, Puzzle};
use crate::render::sheet::drawing::{Align, CELL_SIZE, Drawing, Point, TextStyle};
use crate::render::sheet::{NOTE_COLOR, Sheet};

// Lengths are in points.
const A4: Point = [595.0, 842.0];
const MARGIN: f32 = 42.0;
const GUTTER: f32 = 18.0;
const MIN_CELL_SIZE: f32 = 14.0;
const MAX_CELL_SIZE: f32 = 64.0;
/// The columns and rows on a page of solutions whose sides are at most `MAX_SHARED_SIDE`.
const SOLUTION_SLOTS: [usize; 2] = [2, 3];
const MAX_SHARED_SIDE: usize = 13;

/// A PDF with one page per puzzle, followed by the solutions that are provided.
pub fn render_book<'a>(
    puzzles: impl IntoIterator<Item = (&'a Puzzle, Option<&'a Grid>)>,
) -> Result<Vec<u8>, RenderError> {
    let puzzles = puzzles.into_iter().collect_vec();
    let is_numbered = puzzles.len() > 1;
    let titles = (1..).zip(&puzzles).map(|(number, (puzzle, _))| {
        match puzzle.labels.title.as_ref().or(puzzle.labels.id.as_ref()) {
            Some(title) if is_numbered => format!("{number}. {title}"),
            Some(title) => title.clone(),
            None => format!("Puzzle {number}"),
        }
    });
    let titles = titles.collect_vec();
    let (mut sheets, mut solutions) = (Vec::new(), Vec::new());
    for (&(puzzle, solution), title) in puzzles.iter().zip(&titles) {
        let sheet = Sheet { title: Some(title), ..Sheet::new(puzzle) };
        sheets.push(sheet);
        solutions.extend(solution.map(|grid| sheet.with_digits(grid)).transpose()?);
    }
    let shares_page = |sheet: &Sheet| {
        let (rows, cols) = sheet.puzzle.board().shape();
        is_numbered && rows.max(cols) <= MAX_SHARED_SIDE
    };
    let puzzle_pages = sheets.chunks(1).map(|sheets| (sheets, [1, 1], ""));
    let chunks = solutions.chunk_by(|a, b| shares_page(a) && shares_page(b));
    let solution_pages = chunks.flat_map(|chunk| {
        let slots = if shares_page(&chunk[0]) { SOLUTION_SLOTS } else { [1, 1] };
        chunk.chunks(slots[0] * slots[1]).map(move |sheets| (sheets, slots, "Solutions  ·  "))
    });
    let pages = (1..).zip(chain(puzzle_pages, solution_pages));
    encode_pdf(pages.map(|(number, (sheets, slots, prefix))| {
        layout_page(sheets, slots, Some(format!("{prefix}{number}")))
    }))
}

/// Fills `slots` columns and rows in reading order.
pub fn layout_page(sheets: &[Sheet], slots: [usize; 2], footer: Option<String>) -> Page {
    let drawings = sheets.iter().map(|sheet| sheet.build_drawing()).collect_vec();
    let min_size = drawings[0].get_size().map(|side| side * MIN_CELL_SIZE / CELL_SIZE);
    let page_size = [0, 1].map(|axis| A4[axis].max(min_size[axis] + 2.0 * MARGIN));
    let pitch = [0, 1].map(|axis| (page_size[axis] - 2.0 * MARGIN + GUTTER) / slots[axis] as f32);
    let [slot_width, slot_height] = pitch.map(|pitch| pitch - GUTTER);
    let mut placements = Vec::new();
    for (index, drawing) in drawings.into_iter().enumerate() {
        let [width, height] = drawing.get_size();
        let scale = (slot_width / width).min(slot_height / height).min(MAX_CELL_SIZE / CELL_SIZE);
        let x = (index % slots[0]) as f32 * pitch[0] + (slot_width - width * scale) / 2.0;
        let free_height = if slots == [1, 1] { slot_height - height * scale } else { 0.0 };
        let y = (index / slots[0]) as f32 * pitch[1] + free_height / 3.0;
        placements.push((drawing, [MARGIN + x, MARGIN + y], scale));
    }
    if let Some(footer) = footer {
        let mut drawing = Drawing::new([0.0; 2], page_size);
        let style = TextStyle::new_regular(10.0, NOTE_COLOR, Align::Center);
        drawing.add_text([page_size[0] / 2.0, page_size[1] - 0.62 * MARGIN], style, footer);
        placements.push((drawing, [0.0; 2], 1.0));
    }
    Page { size: page_size, placements }
}
