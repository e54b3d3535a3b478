//! Rasterizes a drawing as PNG.
//!
//! Invariant: a cell is a whole number of pixels, so equal lines get equal antialiasing.

use skrifa::font::glyph::outline::PathElement;
use skrifa::{DrawMemory, GlyphId, ScalerFont};
use tiny_skia::{FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::RenderError;
use super::font::{layout_text, load_fonts};
use crate::render::Sheet;
use crate::render::sheet::drawing::{CELL_SIZE, Color, Element, split_dashes};

/// The maximum number of rows or columns, which limits a grid to 8000 pixels.
const MAX_SIDE: usize = 250;
// Lengths are in pixels.
const TARGET_GRID_SIZE: usize = 2400;
const MIN_CELL_SIZE: usize = 32;
const MAX_CELL_SIZE: usize = 120;

pub fn encode_png(sheet: Sheet) -> Result<Vec<u8>, RenderError> {
    let (rows, cols) = sheet.puzzle.board().shape();
    if rows.max(cols) > MAX_SIDE {
        return Err(RenderError::BoardTooLarge(MAX_SIDE));
    }
    let cell_size = (TARGET_GRID_SIZE / rows.max(cols)).clamp(MIN_CELL_SIZE, MAX_CELL_SIZE);
    let (drawing, scale) = (sheet.build_drawing(), cell_size as f32 / CELL_SIZE);
    let scalers = load_fonts().map(|font| ScalerFont::unhinted(font, None));
    let [width, height] = drawing.get_size().map(|side| (side * scale).ceil() as u32);
    let [left, top] = drawing.top_left.map(|edge| (edge * scale).round());
    let view = Transform::from_row(scale, 0.0, 0.0, scale, -left, -top);
    let mut pixmap = Pixmap::new(width, height).expect("`MAX_SIDE` bounds the size");
    pixmap.fill(tiny_skia::Color::WHITE);
    for element in &drawing.elements {
        match element {
            Element::Rectangles { corners, color } => {
                let rects =
                    corners.iter().flat_map(|[a, b]| Rect::from_ltrb(a[0], a[1], b[0], b[1]));
                rects.for_each(|rect| pixmap.fill_rect(rect, &to_paint(*color), view, None));
            }
            &Element::Lines { ref segments, width, color, is_dashed } => {
                let stroke = Stroke { width, line_cap: LineCap::Square, ..Stroke::default() };
                for [from, to] in split_dashes(segments, is_dashed).iter() {
                    let mut path = PathBuilder::new();
                    path.move_to(from[0], from[1]);
                    path.line_to(to[0], to[1]);
                    if let Some(path) = path.finish() {
                        pixmap.stroke_path(&path, &to_paint(color), &stroke, view, None);
                    }
                }
            }
            Element::Text { spans, style } => {
                let (scaler, paint) = (&scalers[usize::from(style.is_bold)], to_paint(style.color));
                let font_unit = style.size / f32::from(scaler.font().units_per_em());
                for &([x, y], ref text) in spans {
                    let (mut x, glyphs) = layout_text(scaler.font(), x, *style, text);
                    for glyph in glyphs {
                        let transform = view.pre_translate(x, y).pre_scale(font_unit, -font_unit);
                        if let Some(path) = trace_glyph(scaler, glyph.id) {
                            pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None);
                        }
                        x += glyph.advance * style.size;
                    }
                }
            }
        }
    }
    pixmap.encode_png().map_err(|error| RenderError::PngEncoding(error.to_string()))
}

fn to_paint([red, green, blue]: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

/// The outline of glyph `id` in font units, or `None` if it is blank.
fn trace_glyph(scaler: &ScalerFont, id: GlyphId) -> Option<Path> {
    let (mut elements, mut path) = (Vec::new(), PathBuilder::new());
    scaler.outline(id)?.draw(DrawMemory::Scratch, &mut elements).ok()?;
    for element in elements {
        match element {
            PathElement::MoveTo { x, y } => path.move_to(x, y),
            PathElement::LineTo { x, y } => path.line_to(x, y),
            PathElement::QuadTo { cx0, cy0, x, y } => path.quad_to(cx0, cy0, x, y),
            PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                path.cubic_to(cx0, cy0, cx1, cy1, x, y)
            }
            PathElement::Close => path.close(),
        }
    }
    path.finish()
}
