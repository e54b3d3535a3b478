//! Writes a drawing as SVG.
//!
//! Invariant: user text appears only as escaped character data.

use std::fmt::{self, Write};

use super::drawing::{Align, Color, Drawing, Element, round, round_points, split_dashes};

const FONT_FAMILY: &str = "'Noto Sans', 'Helvetica Neue', Helvetica, Arial, sans-serif";

pub fn write_svg(drawing: &Drawing, out: &mut impl Write) -> fmt::Result {
    let ([x, y], [width, height]) = (drawing.top_left.map(round), drawing.get_size().map(round));
    let size = format!(r#"width="{width}" height="{height}""#);
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} "#)?;
    writeln!(out, r#"viewBox="{x} {y} {width} {height}" font-family="{FONT_FAMILY}">"#)?;
    writeln!(out, r##"<rect x="{x}" y="{y}" {size} fill="#fff"/>"##)?;
    drawing.elements.iter().try_for_each(|element| write_element(element, out))?;
    writeln!(out, "</svg>")
}

fn write_element(element: &Element, out: &mut impl Write) -> fmt::Result {
    match element {
        Element::Rectangles { corners, .. } if corners.is_empty() => Ok(()),
        Element::Lines { segments, .. } if segments.is_empty() => Ok(()),
        Element::Rectangles { corners, color } => {
            write!(out, r#"<path fill="{}" d=""#, format_color(*color))?;
            for [[left, top], [right, bottom]] in corners.iter().map(round_points) {
                write!(out, "M{left} {top}H{right}V{bottom}H{left}z")?;
            }
            writeln!(out, r#""/>"#)
        }
        Element::Lines { segments, width, color, is_dashed } => {
            write!(out, r#"<path fill="none" stroke="{}" "#, format_color(*color))?;
            write!(out, r#"stroke-width="{width}" stroke-linecap="square" d=""#)?;
            for [[x, y], [x2, y2]] in split_dashes(segments, *is_dashed).iter().map(round_points) {
                write!(out, "M{x} {y}L{x2} {y2}")?;
            }
            writeln!(out, r#""/>"#)
        }
        Element::Text { spans, style } => {
            let weight = if style.is_bold { r#" font-weight="bold""# } else { "" };
            let anchor = if style.align == Align::Center { r#" text-anchor="middle""# } else { "" };
            let (size, color) = (round(style.size), format_color(style.color));
            writeln!(out, r#"<g font-size="{size}" fill="{color}"{weight}{anchor}>"#)?;
            for ([x, y], text) in spans {
                write!(out, r#"<text x="{}" y="{}">"#, round(*x), round(*y))?;
                text.chars().try_for_each(|character| match character {
                    '<' => out.write_str("&lt;"),
                    '>' => out.write_str("&gt;"),
                    '&' => out.write_str("&amp;"),
                    '\u{fffe}' | '\u{ffff}' => out.write_char(char::REPLACEMENT_CHARACTER),
                    other => out.write_char(other),
                })?;
                writeln!(out, "</text>")?;
            }
            writeln!(out, "</g>")
        }
    }
}

fn format_color([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
