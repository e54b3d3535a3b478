//! The plain-text formats: a letter map for a Killer, a backslash grid for a Kakuro, and their CSV.

use itertools::Itertools;

use super::WriteError;
use crate::format::grammar::header::LABEL_KEYS;
use crate::format::parsers::letters::{NO_LABEL, NO_SUM};
use crate::puzzle::{Boxes, Cell, ClueSquares, Killer, Labels, Puzzle, get_cage_label};
use crate::text::escape_controls;

pub fn write_labels(Labels { id, title, author }: &Labels) -> String {
    let labels = LABEL_KEYS.iter().zip([id, title, author]);
    labels
        .filter_map(|(key, v)| Some(format!("{key}: {}\n", escape_controls(v.as_ref()?))))
        .join("")
}

/// Writes `fields`, which are in reading order, as lines with aligned columns.
fn write_aligned(fields: &[String], cols: usize) -> String {
    let width = fields.iter().map(String::len).max().unwrap_or(0);
    let write_row = |row: &[String]| row.iter().map(|field| format!("{field:width$}")).join(" ");
    fields.chunks(cols).map(|row| format!("{}\n", write_row(row).trim_end())).collect()
}

fn write_map<'a>(
    size: usize,
    groups: impl Iterator<Item = &'a [Cell]>,
) -> Result<String, WriteError> {
    let mut labels = vec![NO_LABEL.to_owned(); size * size];
    for (index, cells) in groups.enumerate() {
        for &cell in cells {
            if std::mem::replace(&mut labels[cell.index(size)], get_cage_label(index)) != NO_LABEL {
                return Err(WriteError::Overlap(cell));
            }
        }
    }
    Ok(write_aligned(&labels, size))
}

pub fn write_letter_map(puzzle: &Puzzle, killer: &Killer) -> Result<String, WriteError> {
    let clues = puzzle.clues();
    let map = write_map(killer.size, clues.iter().map(|clue| clue.cells.as_slice()))?;
    let sums = clues.iter().map(|clue| clue.sum.map_or(NO_SUM.to_owned(), |sum| sum.to_string()));
    let sums = sums.enumerate().map(|(index, sum)| format!("{}={sum}", get_cage_label(index)));
    let givens = puzzle.givens().iter().map(|(cell, digit)| format!("{cell}={digit}"));
    let mut lines = Vec::new();
    lines.extend(sums.collect_vec().chunks(12).map(|line| line.join(" ")));
    lines.extend(givens.collect_vec().chunks(10).map(|line| format!("givens: {}", line.join(" "))));
    if lines.is_empty() {
        return Err(WriteError::Empty);
    }
    if clues.iter().any(|clue| clue.repeats) {
        let repeating = clues.iter().positions(|clue| clue.repeats).map(get_cage_label).join(" ");
        lines.push(format!("repeats: {repeating}"));
    }
    if killer.diagonals {
        lines.push("diagonals: yes".into());
    }
    match &killer.boxes {
        boxes if *boxes == Boxes::default_for(killer.size) => {}
        Boxes::Regular { rows, cols } => lines.push(format!("box: {rows}x{cols}")),
        Boxes::Regions(regions) => {
            let map = write_map(killer.size, regions.iter().map(Vec::as_slice))?;
            lines.push(format!("regions:\n{}", map.trim_end()));
        }
    }
    Ok(format!("{map}\n{}\n", lines.join("\n")))
}

pub fn write_backslash_grid(puzzle: &Puzzle) -> Result<String, WriteError> {
    if puzzle.clues().iter().any(|clue| clue.sum == Some(0)) {
        return Err(WriteError::ZeroSum);
    }
    let ((rows, cols), squares) = (puzzle.board().shape(), ClueSquares::new(puzzle));
    let fields = (0..rows).cartesian_product(0..cols).map(|(row, col)| {
        let cell = Cell::new(row, col);
        if puzzle.is_fillable(cell) {
            return puzzle.givens().get(&cell).map_or("_".to_owned(), u8::to_string);
        }
        let sums = squares.get_clues(cell).map(|clue| puzzle.clues()[clue?].sum);
        sums.map(|sum| sum.map_or_default(|sum| sum.to_string())).join("\\")
    });
    Ok(write_aligned(&fields.collect_vec(), cols))
}

/// Converts plain text to CSV. A `key: value` line stays one quoted field, so no field begins with
/// a user's text, which a spreadsheet could evaluate as a formula.
pub fn convert_to_csv(text: &str) -> String {
    let mut bytes = Vec::new();
    for (has_key, lines) in &text.lines().chunk_by(|line| line.contains(':')) {
        let style = if has_key { csv::QuoteStyle::Always } else { csv::QuoteStyle::Never };
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.flexible(true).quote_style(style).from_writer(&mut bytes);
        for line in lines.filter(|line| !line.is_empty()) {
            let fields = if has_key { vec![line] } else { line.split_whitespace().collect() };
            writer.write_record(fields).expect("writing to a Vec cannot fail");
        }
    }
    String::from_utf8_lossy_owned(bytes)
}
