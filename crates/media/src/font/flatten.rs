//! Turns the curves of a glyph into chords.

use carom_base::geom::{Vec2, vec2};
use skrifa::outline::OutlinePen;

pub struct Flattener {
    pub contours: Vec<Vec<Vec2>>,
    pub origin: Vec2,
    /// Ems per font unit.
    pub em: f64,
}

impl Flattener {
    /// How far a chord may stray from its curve, in ems: a quarter of a pixel at size 500.
    const TOLERANCE: f64 = 0.0005;

    fn place(&self, x: f32, y: f32) -> Vec2 {
        self.origin + vec2(x.into(), (-y).into()) * self.em
    }

    /// A Bézier curve from the last point, by de Casteljau's construction.
    fn bezier(&mut self, controls: &[Vec2]) {
        let Some(contour) = self.contours.last_mut() else {
            return;
        };
        let points: Vec<Vec2> = contour
            .last()
            .iter()
            .copied()
            .chain(controls)
            .copied()
            .collect();
        let bend = points
            .windows(3)
            .map(|p| (p[0] - p[1] * 2.0 + p[2]).length())
            .fold(0.0, f64::max);
        let steps = (bend / (4.0 * Self::TOLERANCE))
            .sqrt()
            .ceil()
            .clamp(1.0, 32.0);
        for step in 1..=steps as u32 {
            let mut level = points.clone();
            for last in (1..level.len()).rev() {
                for i in 0..last {
                    level[i] = level[i] + (level[i + 1] - level[i]) * (f64::from(step) / steps)
                }
            }
            contour.push(level[0]);
        }
    }
}

impl OutlinePen for Flattener {
    fn move_to(&mut self, x: f32, y: f32) {
        self.contours.push(vec![self.place(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.bezier(&[self.place(x, y)]);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.bezier(&[self.place(cx, cy), self.place(x, y)]);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.bezier(&[self.place(ax, ay), self.place(bx, by), self.place(x, y)]);
    }

    fn close(&mut self) {}
}
