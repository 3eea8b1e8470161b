//! Keeps the background from showing between rects of one colour that touch.
//!
//! Painting covers a share of what is still uncovered, so two rects that each cover half of a pixel would leave a quarter of it.
//! Here the second is given the share that makes their coverages add up.

use carom_base::color::Rgba;
use carom_base::pixels::LANES;

use crate::raster::coverage::{BAND, Coverage};

#[derive(Default)]
pub struct Seams {
    columns: usize,
    /// For each span of the band: its place in `edges`, from 1, or 0 if it has none.
    places: Vec<u32>,
    edges: Vec<Edge>,
}

/// A span that the edge of a rect has passed through.
struct Edge {
    span: usize,
    /// For each pixel: the colour of the latest rect there, and how much of it rects of that colour cover.
    colors: [Rgba; LANES],
    covered: Coverage,
}

impl Seams {
    /// Forgets all rects. The band is so many spans wide.
    pub fn reset(&mut self, columns: usize) {
        for edge in self.edges.drain(..) {
            self.places[edge.span] = 0;
        }
        self.columns = columns;
    }

    /// The coverage to paint with, for a rect that has `coverage` in a span. `row` counts from the band's first.
    pub fn close(
        &mut self,
        row: usize,
        column: usize,
        coverage: Coverage,
        color: Rgba,
    ) -> Coverage {
        let span = row * self.columns + column;
        self.places
            .resize(self.places.len().max(BAND * self.columns), 0);
        let Some(place) = self.places[span].checked_sub(1) else {
            if coverage != [u8::MAX; LANES] {
                self.edges.push(Edge {
                    span,
                    colors: [color; LANES],
                    covered: coverage,
                });
                self.places[span] = self.edges.len() as u32;
            }
            return coverage;
        };
        let edge = &mut self.edges[place as usize];
        let mut adjusted = coverage;
        for lane in (0..LANES).filter(|&lane| coverage[lane] > 0) {
            let is_shared = edge.colors[lane] == color && edge.covered[lane] < u8::MAX;
            let before = if is_shared { edge.covered[lane] } else { 0 };
            if before > 0 {
                // In 255² parts: what the earlier rects have left of the background.
                let left = 255 * 255 - u32::from(before) * u32::from(color.alpha());
                adjusted[lane] =
                    ((u32::from(coverage[lane]) * 255 * 255 + left / 2) / left).min(255) as u8;
            }
            edge.colors[lane] = color;
            edge.covered[lane] = before.saturating_add(coverage[lane]);
        }
        adjusted
    }
}
