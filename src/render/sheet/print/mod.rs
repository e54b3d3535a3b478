//! PNG and PDF output, which need the built-in font.
//!
//! Invariant: a file depends only on its puzzles, not on the time or the installed fonts.

mod font;
mod layout;
mod pdf;
mod png;

pub use layout::render_book;

/// Why a PNG or PDF cannot be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The board has more than this many rows or columns, so a legible PNG would be too large.
    #[error("a PNG holds at most {0} rows and columns; use SVG or PDF")]
    BoardTooLarge(usize),
    /// A solution does not have the shape of its puzzle's board.
    #[error(transparent)]
    Shape(#[from] crate::puzzle::ShapeError),
    /// The PNG encoder failed with this message.
    #[error("cannot encode the PNG: {0}")]
    PngEncoding(String),
    /// The PDF encoder failed with this message.
    #[error("cannot encode the PDF: {0}")]
    PdfEncoding(String),
}

impl super::Sheet<'_> {
    /// A PNG file.
    pub fn png(self) -> Result<Vec<u8>, RenderError> {
        png::encode_png(self)
    }

    /// A one-page PDF file with embedded fonts. [`render_book`] takes several puzzles.
    pub fn pdf(self) -> Result<Vec<u8>, RenderError> {
        pdf::encode_pdf([layout::layout_page(&[self], [1, 1], None)])
    }
}
