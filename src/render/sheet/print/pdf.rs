//! Paints drawings on PDF pages with krilla.
//!
//! Invariant: text is written as glyph ids of an embedded font subset with a Unicode map, so it
//! can be searched and copied, and is never parsed as PDF operators.

use std::collections::BTreeMap;

use itertools::Itertools;
use krilla::color::rgb;
use krilla::geom::{self, PathBuilder, Rect, Transform};
use krilla::paint::{Fill, LineCap, Paint, Stroke, StrokeDash};
use krilla::text::{Font, GlyphId, KrillaGlyph};
use krilla::{Document, page::PageSettings, surface::Surface};

use super::RenderError;
use super::font::{FONT_FILES, Glyph, get_width, layout_text, load_fonts};
use crate::render::sheet::drawing::{Color, Drawing, Element, Point, Span, TextStyle};
use crate::render::sheet::drawing::{HALF_DASH, fit_dashes, round, round_points};

pub struct Page {
    pub size: Point,
    /// Each is a drawing, the position of its top left corner, and its scale.
    pub placements: Vec<(Drawing, Point, f32)>,
}

pub fn encode_pdf(pages: impl IntoIterator<Item = Page>) -> Result<Vec<u8>, RenderError> {
    let load_font = |file: &'static [u8]| Font::new(file.into(), 0).expect("the font is valid");
    let fonts = (load_fonts(), FONT_FILES.map(load_font));
    let mut document = Document::new();
    for Page { size: [width, height], placements } in pages {
        let settings = PageSettings::from_wh(width, height).expect("a page is at least A4");
        let mut page = document.start_page_with(settings);
        let mut surface = page.surface();
        for (drawing, [x, y], scale) in placements {
            let [left, top] = drawing.top_left.map(|edge| edge * scale);
            surface.push_transform(&Transform::from_row(scale, 0.0, 0.0, scale, x - left, y - top));
            for element in &drawing.elements {
                paint_element(element, &fonts, &mut surface);
            }
            surface.pop();
        }
    }
    document.finish().map_err(|error| RenderError::PdfEncoding(error.to_string()))
}

/// krilla embeds a font but does not expose its metrics, so skrifa reads those.
type Fonts = ([skrifa::Font; 2], [Font; 2]);

fn paint_element(element: &Element, fonts: &Fonts, surface: &mut Surface) {
    let to_paint = |[red, green, blue]: Color| Paint::from(rgb::Color::new(red, green, blue));
    let to_fill = |color| Some(Fill { paint: to_paint(color), ..Fill::default() });
    match *element {
        Element::Rectangles { ref corners, color } => {
            let mut path = PathBuilder::new();
            for [[left, top], [right, bottom]] in corners.iter().map(round_points) {
                Rect::from_ltrb(left, top, right, bottom).inspect(|&rect| path.push_rect(rect));
            }
            surface.set_fill(to_fill(color));
            path.finish().inspect(|path| surface.draw_path(path));
        }
        Element::Lines { ref segments, width, color, is_dashed } => {
            // One path per dash period, in thousandths. Separate dashes would dominate the file.
            let mut paths = BTreeMap::<_, PathBuilder>::new();
            for segment in segments {
                let period = is_dashed.then(|| (fit_dashes(*segment).1 * 1e3).round() as u16);
                let (path, [from, to]) = (paths.entry(period).or_default(), round_points(segment));
                path.move_to(from[0], from[1]);
                path.line_to(to[0], to[1]);
            }
            let (paint, line_cap) = (to_paint(color), LineCap::Square);
            let solid = Stroke { paint, width, line_cap, ..Stroke::default() };
            surface.set_fill(None);
            for (period, path) in paths {
                let dash = period.map(|period| f32::from(period) / 1e3).map(|period| StrokeDash {
                    array: vec![2.0 * HALF_DASH * period, (1.0 - 2.0 * HALF_DASH) * period],
                    offset: HALF_DASH * period,
                });
                surface.set_stroke(Some(Stroke { dash, ..solid.clone() }));
                path.finish().inspect(|path| surface.draw_path(path));
            }
            surface.set_stroke(None);
        }
        Element::Text { ref spans, style } => {
            surface.set_fill(to_fill(style.color));
            let spans = spans.iter().sorted_by(|a, b| a.0[1].total_cmp(&b.0[1])).collect_vec();
            for line in spans.chunk_by(|a, b| a.0[1] == b.0[1]) {
                paint_text_line(line, style, fonts, surface);
            }
        }
    }
}

/// Paints `spans`, which share a baseline, in one call, because each call writes a graphics state.
fn paint_text_line(spans: &[&Span], style: TextStyle, fonts: &Fonts, surface: &mut Surface) {
    let weight = usize::from(style.is_bold);
    let (font, pdf_font) = (&fonts.0[weight], &fonts.1[weight]);
    let layouts =
        spans.iter().map(|([x, _], text)| layout_text(font, *x, style, text)).collect_vec();
    let (mut pdf_glyphs, mut text) = (Vec::new(), String::new());
    for (index, (x, glyphs)) in layouts.iter().enumerate() {
        for &Glyph { id, character, advance } in glyphs {
            let range = text.len()..text.len() + character.len_utf8();
            text.push(character);
            let id = GlyphId::new(id.to_u32());
            pdf_glyphs.push(KrillaGlyph::new(id, advance, 0.0, 0.0, 0.0, range, None));
        }
        // The last advance of a span includes the gap to the next span.
        if let Some(((next_x, _), last)) = layouts.get(index + 1).zip(pdf_glyphs.last_mut()) {
            last.x_advance += round(round(*next_x) - round(*x)) / style.size - get_width(glyphs);
        }
    }
    let start = geom::Point::from_xy(round(layouts[0].0), round(spans[0].0[1]));
    surface.draw_glyphs(start, &pdf_glyphs, pdf_font.clone(), &text, style.size, false);
}
