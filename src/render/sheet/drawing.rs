//! A display list that every file format can paint.
//!
//! Invariant: elements are painted in order, y grows downwards, and every element lies between
//! `top_left` and `bottom_right`.

use std::borrow::Cow;

use crate::Cell;

pub const CELL_SIZE: f32 = 60.0;
/// The height and width of a digit, in ems.
pub const DIGIT_HEIGHT: f32 = 0.714;
pub const DIGIT_WIDTH: f32 = 0.572;
/// The length of a dash and its gap, and the fraction of it that half a dash takes.
const DASH_PERIOD: f32 = 0.115 * CELL_SIZE;
pub const HALF_DASH: f32 = 0.2;

pub type Point = [f32; 2];
pub type Segment = [Point; 2];
/// One line of text, and its anchor on its baseline.
pub type Span = (Point, String);
pub type Color = [u8; 3];

pub const BLACK: Color = [0; 3];

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Center,
}

#[derive(Clone, Copy, PartialEq)]
pub struct TextStyle {
    pub size: f32,
    pub color: Color,
    pub is_bold: bool,
    pub align: Align,
}

impl TextStyle {
    pub const fn new_regular(size: f32, color: Color, align: Align) -> Self {
        Self { size, color, is_bold: false, align }
    }

    pub const fn new_bold(size: f32, align: Align) -> Self {
        Self { size, color: BLACK, is_bold: true, align }
    }
}

pub enum Element {
    /// Filled rectangles, each given by its top left and bottom right corners.
    Rectangles { corners: Vec<[Point; 2]>, color: Color },
    /// Segments with square caps. A dashed one is axis-parallel, and has half a dash at each end.
    Lines { segments: Vec<Segment>, width: f32, color: Color, is_dashed: bool },
    /// Text in one style.
    Text { spans: Vec<Span>, style: TextStyle },
}

pub struct Drawing {
    pub top_left: Point,
    pub bottom_right: Point,
    pub elements: Vec<Element>,
}

impl Drawing {
    pub fn new(top_left: Point, bottom_right: Point) -> Self {
        Self { top_left, bottom_right, elements: Vec::new() }
    }

    pub fn get_size(&self) -> Point {
        [0, 1].map(|axis| self.bottom_right[axis] - self.top_left[axis])
    }

    pub fn add_rectangles(&mut self, corners: Vec<[Point; 2]>, color: Color) {
        self.elements.push(Element::Rectangles { corners, color });
    }

    pub fn add_lines(&mut self, segments: Vec<Segment>, width: f32, color: Color) {
        self.elements.push(Element::Lines { segments, width, color, is_dashed: false });
    }

    /// Consecutive text of one `style` shares an element, so that a file states the style once.
    pub fn add_text(&mut self, anchor: Point, style: TextStyle, text: String) {
        match self.elements.last_mut() {
            Some(Element::Text { spans, style: last }) if *last == style => {
                spans.push((anchor, text))
            }
            _ => self.elements.push(Element::Text { spans: vec![(anchor, text)], style }),
        }
    }

    /// Adds text whose digits are vertically centered on `y`.
    pub fn add_number(&mut self, [x, y]: Point, style: TextStyle, text: String) {
        self.add_text([x, y + style.size * DIGIT_HEIGHT / 2.0], style, text);
    }

    pub fn add_grid_lines(&mut self, (rows, cols): (usize, usize), width: f32, color: Color) {
        let horizontal = (1..rows).map(|row| [get_corner(row, 0), get_corner(row, cols)]);
        let vertical = (1..cols).map(|col| [get_corner(0, col), get_corner(rows, col)]);
        self.add_lines(horizontal.chain(vertical).collect(), width, color);
    }

    pub fn add_frame(&mut self, (rows, cols): (usize, usize)) {
        let corners = [(0, 0), (0, cols), (rows, cols), (rows, 0), (0, 0)];
        let corners = corners.map(|(row, col)| get_corner(row, col));
        self.add_lines(corners.array_windows().copied().collect(), 4.0, BLACK);
    }
}

/// The top left corner of a cell.
pub fn get_corner(row: usize, col: usize) -> Point {
    [col as f32 * CELL_SIZE, row as f32 * CELL_SIZE]
}

/// The point in `cell` at the fractions `x` and `y` of `CELL_SIZE`.
pub fn get_cell_point(cell: Cell, [x, y]: Point) -> Point {
    [(f32::from(cell.col) + x) * CELL_SIZE, (f32::from(cell.row) + y) * CELL_SIZE]
}

/// The number of dash periods in a segment, and the length of each.
pub fn fit_dashes([from, to]: Segment) -> (f32, f32) {
    let length = (to[0] - from[0]).abs() + (to[1] - from[1]).abs();
    let count = (length / DASH_PERIOD).round().max(1.0);
    (count, length / count)
}

/// The solid parts of `segments`.
pub fn split_dashes(segments: &[Segment], is_dashed: bool) -> Cow<'_, [Segment]> {
    let split_segment = |&[from, to]: &Segment| {
        let (count, _) = fit_dashes([from, to]);
        let interpolate = move |t: f32| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * t);
        let get_point = move |periods: f32| interpolate((periods / count).clamp(0.0, 1.0));
        (0..=count as u16)
            .map(f32::from)
            .map(move |n| [n - HALF_DASH, n + HALF_DASH].map(get_point))
    };
    if is_dashed { segments.iter().flat_map(split_segment).collect() } else { segments.into() }
}

/// Rounds to one decimal. More is invisible, and makes SVG and PDF larger and slower to write.
pub fn round(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}

pub fn round_points(points: &[Point; 2]) -> [Point; 2] {
    points.map(|point| point.map(round))
}

/// An upper bound on the width of `text` in the common sans-serif fonts, in ems.
pub fn estimate_width(text: &str) -> f32 {
    let get_width = |character| match character {
        ' ' | 'i' | 'j' | 'l' | '.' | ',' => 0.35,
        'm' | 'w' => 0.98,
        'M' | 'W' | '@' | '%' => 1.1,
        'a'..='z' | '0'..='9' => 0.65,
        '!'..='~' => 0.82,
        _ => 1.0,
    };
    text.chars().map(get_width).sum()
}
