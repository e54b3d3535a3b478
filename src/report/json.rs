//! Writes reports as JSON lines.
//!
//! Invariant: a streamed line has the same bytes as the serialized report.

use std::io::{self, Write};

use serde::Serialize;

use crate::{Grid, Puzzle};

/// The puzzle's id, if it has one, and then the fields of `body`.
#[derive(Serialize)]
pub struct Envelope<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(flatten)]
    body: T,
}

impl<'a, T> Envelope<'a, T> {
    pub fn new(puzzle: &'a Puzzle, body: T) -> Self {
        Self { id: puzzle.labels.id.as_deref(), body }
    }
}

/// Writes `report` and a line break, with `solutions` inserted into its empty list of that name.
pub fn write_line(
    report: &impl Serialize,
    solutions: &[Grid],
    out: &mut impl Write,
) -> io::Result<()> {
    // This cannot match inside a JSON string, where quotes are escaped.
    const KEY: &[u8] = b"\"solutions\":[";
    let mut line = Vec::with_capacity(256);
    serde_json::to_writer(&mut line, report)?;
    line.push(b'\n');
    let index = memchr::memmem::find(&line, KEY).map_or(0, |start| start + KEY.len());
    out.write_all(&line[..index])?;
    let mut list = ListWriter { out, prefix_length: index, is_empty: true };
    solutions.iter().try_for_each(|grid| list.write_grid(grid))?;
    out.write_all(&line[index..])
}

/// Streams a report whose body starts with a list, without holding the list.
pub struct ListWriter<'a, W> {
    out: &'a mut W,
    /// The length of the line up to the list's first item.
    prefix_length: usize,
    is_empty: bool,
}

impl<'a, W: Write> ListWriter<'a, W> {
    pub fn open(out: &'a mut W, puzzle: &Puzzle, key: &str) -> io::Result<Self> {
        let empty = serde_json::to_vec(&Envelope::new(puzzle, serde_json::json!({key: []})))?;
        let prefix_length = empty.len() - "]}".len();
        out.write_all(&empty[..prefix_length])?;
        Ok(Self { out, prefix_length, is_empty: true })
    }

    pub fn write_item(&mut self, item: &impl Serialize) -> io::Result<()> {
        Ok(serde_json::to_writer(self.start_item()?, item)?)
    }

    /// Like [`Self::write_item`]. Grids are most of a batch's output, so one whose digits are at
    /// most 9 is filled into a template, which is several times as fast as serde.
    pub fn write_grid(&mut self, grid: &Grid) -> io::Result<()> {
        let (row_count, column_count) = grid.shape();
        let stride = 2 * column_count + 2;
        let (mut text, mut max_digit) = (vec![b','; 1 + row_count * stride], 0);
        for (line, digits) in text[1..].chunks_exact_mut(stride).zip(grid.rows()) {
            for (pair, &digit) in line[1..].as_chunks_mut::<2>().0.iter_mut().zip(digits) {
                pair[0] = b'0' + digit;
                max_digit = max_digit.max(digit);
            }
            (line[0], line[stride - 2]) = (b'[', b']');
        }
        (text[0], text[row_count * stride]) = (b'[', b']');
        if max_digit > 9 { self.write_item(grid) } else { self.start_item()?.write_all(&text) }
    }

    /// Ends the line with the remaining fields of `body`, whose own list must be empty.
    pub fn close(self, puzzle: &Puzzle, body: &impl Serialize) -> io::Result<()> {
        let line = serde_json::to_string(&Envelope::new(puzzle, body))?;
        writeln!(self.out, "{}", &line[self.prefix_length..])
    }

    fn start_item(&mut self) -> io::Result<&mut W> {
        if !std::mem::take(&mut self.is_empty) {
            self.out.write_all(b",")?;
        }
        Ok(self.out)
    }
}
