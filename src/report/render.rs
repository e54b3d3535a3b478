//! The render command. Each puzzle's report is a page, whose text is a warning or empty.
//! [`ImageFormat::render`] draws the pages.

use super::reflection::{FieldType, define_request};
use super::{Body, Context, Report, Request, RequestError, Result, Status};
use crate::format::Reading;
use crate::render::Sheet;
use crate::{Options, Verdict};

define_choices! {
    /// The file format of an image.
    #[derive(Default)]
    pub enum ImageFormat {
        /// One puzzle, with any solution in its grid.
        #[default]
        Svg,
        /// The same, as a bitmap.
        Png,
        /// One puzzle on each page, and then the solutions.
        Pdf,
    }
}

impl FieldType for ImageFormat {}

define_request! {
    /// Prepares puzzles for [`ImageFormat::render`], and solves those that need it.
    pub struct RenderRequest {
        /// The image format. Default: svg.
        pub to: ImageFormat,
        /// Draw the solution; a PDF has it on a separate page.
        pub solution: bool,
        /// Omit the solutions from a PDF of several puzzles.
        #[serde(alias = "no_solution")]
        pub no_solution: bool,
    }
}

impl Request for RenderRequest {
    fn build_options(&self) -> Result<Options, RequestError> {
        if self.solution && self.no_solution {
            return Err(RequestError::Conflict("no-solution", "solution"));
        }
        self.to.check_page_count(1)?;
        self.common.build_options()
    }

    fn answer(&self, reading: Reading, context: &Context) -> Result<Report> {
        let (puzzle, mut solution, mut warning) = (reading.settle(context.options)?, None, None);
        let is_in_book = context.batch_entry.is_some() && self.to == ImageFormat::Pdf;
        if self.solution || (is_in_book && !self.no_solution) {
            let answer = crate::solve(&puzzle, context.options)?;
            match answer.verdict {
                Verdict::None => return Err(crate::Error::NoSolution.into()),
                Verdict::Unknown => return Err(crate::Error::Timeout.into()),
                Verdict::Unique => {}
                _ => warning = Some("not proved unique; one solution is drawn"),
            }
            solution = answer.solutions.into_iter().next();
        }
        Ok(Report::new(puzzle, context, Status::Success, Body::Page { solution, warning }))
    }
}

impl ImageFormat {
    /// Fails unless this build can draw `page_count` puzzles in this format.
    pub fn check_page_count(self, page_count: u64) -> Result<(), RequestError> {
        match (self, page_count) {
            (Self::Png | Self::Pdf, _) if !cfg!(feature = "print") => {
                Err(RequestError::PrintFeature)
            }
            (_, 1) | (Self::Pdf, 2..) => Ok(()),
            _ => Err(RequestError::PageCount),
        }
    }

    /// Draws the reports of render or generate. A generated puzzle's solution is only in a PDF.
    pub fn render(self, reports: &[Report]) -> Result<Vec<u8>> {
        self.check_page_count(reports.len() as u64)?;
        let pages = Vec::from_iter(reports.iter().map(|report| match &report.body {
            Body::Page { solution, .. } => (&report.puzzle, solution.as_ref()),
            Body::Generated { solution, .. } if self == Self::Pdf => {
                (&report.puzzle, Some(solution))
            }
            _ => (&report.puzzle, None),
        }));
        let (puzzle, solution) = pages[0];
        let sheet = solution.into_iter().try_fold(Sheet::new(puzzle), Sheet::with_digits);
        let sheet = sheet.map_err(crate::Error::from)?;
        match self {
            Self::Svg => Ok(sheet.svg().into_bytes()),
            #[cfg(feature = "print")]
            Self::Png => Ok(sheet.png()?),
            #[cfg(feature = "print")]
            Self::Pdf if matches!(pages[..], [(_, None)]) => Ok(sheet.pdf()?),
            #[cfg(feature = "print")]
            Self::Pdf => Ok(crate::render::render_book(pages)?),
            #[cfg(not(feature = "print"))]
            Self::Png | Self::Pdf => Err(RequestError::PrintFeature.into()),
        }
    }
}
