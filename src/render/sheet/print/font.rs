//! The built-in font, Noto Sans (SIL Open Font License), and text layout without shaping.
//!
//! Invariant: each character becomes one glyph. A character that the font lacks becomes `?`.

use skrifa::{Font, GlyphId};

use crate::render::sheet::drawing::{Align, TextStyle};

/// Indexed by [`TextStyle::is_bold`].
pub const FONT_FILES: [&[u8]; 2] = [notosans::REGULAR_TTF, notosans::BOLD_TTF];

pub struct Glyph {
    pub id: GlyphId,
    pub character: char,
    /// In ems.
    pub advance: f32,
}

pub fn load_fonts() -> [Font; 2] {
    FONT_FILES.map(|file| Font::new(file, 0).expect("the built-in font is valid"))
}

/// In ems.
pub fn get_width(glyphs: &[Glyph]) -> f32 {
    glyphs.iter().map(|glyph| glyph.advance).sum()
}

/// The x coordinate at which `text` starts when it is anchored at `x`, and its glyphs.
pub fn layout_text(font: &Font, x: f32, style: TextStyle, text: &str) -> (f32, Vec<Glyph>) {
    let (charmap, metrics) = (font.charmap(), font.glyph_metrics());
    let find_glyph = |character| {
        let id = charmap.map_unicode(character)?;
        let advance = metrics.h_advance(id) / f32::from(font.units_per_em());
        Some(Glyph { id, character, advance })
    };
    let glyphs: Vec<_> =
        text.chars().filter_map(|c| find_glyph(c).or_else(|| find_glyph('?'))).collect();
    let width = get_width(&glyphs) * style.size;
    (if style.align == Align::Center { x - width / 2.0 } else { x }, glyphs)
}
