//! SVG path data, as chords. Arcs are worked out here, since bodies hit them and the platform's sines differ.

use carom_base::geom::{Contour, Rect, Vec2, vec2};
use svgtypes::{PathParser, PathSegment};

/// How far a chord may stray from its curve, as a share of the whole drawing's longer side.
const TOLERANCE: f64 = 1e-4;
const MAX_CURVES: usize = 100_000;

/// The four control points of a Bézier curve.
type Cubic = [Vec2; 4];

pub fn path(data: &str) -> Result<Vec<Contour>, String> {
    if data.contains('{') {
        return Err("path data is read once, on loading, so it cannot have a formula in braces: move the path with `position`, `angle` and `size`, or give a \"line\" or \"polygon\" formulas as `points`".to_owned());
    }
    let mut curves = Curves::default();
    curves.add(segments(data)?, |point| point)?;
    curves.flatten()
}

fn segments(data: &str) -> Result<Vec<PathSegment>, String> {
    PathParser::from(data)
        .collect::<Result<_, _>>()
        .map_err(|cause| format!("the path data is wrong: {cause}"))
}

/// Subpaths, each of curves that lead on from each other.
#[derive(Default)]
pub struct Curves {
    subpaths: Vec<Vec<Cubic>>,
    count: usize,
}

impl Curves {
    pub fn is_empty(&self) -> bool {
        self.subpaths.is_empty()
    }

    /// `place` must keep straight lines straight.
    pub fn add(
        &mut self,
        segments: Vec<PathSegment>,
        place: impl Fn(Vec2) -> Vec2,
    ) -> Result<(), String> {
        let mut pen = Pen::default();
        for segment in segments {
            pen.follow(segment);
        }
        pen.lift();
        for subpath in pen.subpaths {
            self.count += subpath.len();
            self.subpaths
                .push(subpath.into_iter().map(|cubic| cubic.map(&place)).collect());
        }
        if self.count > MAX_CURVES {
            return Err(format!(
                "it has more than the limit of {MAX_CURVES} curves: simplify it"
            ));
        }
        Ok(())
    }

    pub fn flatten(self) -> Result<Vec<Contour>, String> {
        let controls = || self.subpaths.iter().flatten().flatten().copied();
        let size = Rect::of(controls()).size();
        let tolerance = TOLERANCE * size.x.max(size.y);
        if !controls().all(|point| point.length() < 1e15) {
            return Err("its numbers are too large".to_owned());
        }
        if self.is_empty() || tolerance < 1e-15 {
            return Err(
                "it draws nothing: path data looks like \"M 0 0 L 10 0 L 5 8 Z\"".to_owned(),
            );
        }
        let mut contours = Vec::new();
        for subpath in &self.subpaths {
            let mut points = vec![subpath[0][0]];
            for &cubic in subpath {
                add_chords(cubic, tolerance, &mut points);
            }
            // Relative steps that lead back to the start may miss it by rounding.
            let is_closed =
                points.len() > 3 && (points[points.len() - 1] - points[0]).length() < tolerance;
            if is_closed {
                points.pop();
            }
            contours.push(Contour { points, is_closed });
        }
        Ok(contours)
    }
}

/// With n chords, none strays more than ¾ × bend / n² (Wang's formula).
fn add_chords([start, first, second, end]: Cubic, tolerance: f64, points: &mut Vec<Vec2>) {
    let bend = (start - first * 2.0 + second)
        .length()
        .max((first - second * 2.0 + end).length());
    let chords = (0.75 * bend / tolerance).sqrt().ceil().max(1.0);
    for step in 1..chords as u32 {
        let gone = f64::from(step) / chords;
        let left = 1.0 - gone;
        points.push(
            (start * left + first * (3.0 * gone)) * (left * left)
                + (second * (3.0 * left) + end * gone) * (gone * gone),
        );
    }
    points.push(end);
}

#[derive(Default)]
struct Pen {
    subpaths: Vec<Vec<Cubic>>,
    current: Vec<Cubic>,
    start: Vec2,
    at: Vec2,
    /// The last control point, if the segment before was of that kind. A smooth segment mirrors it.
    cubic_control: Option<Vec2>,
    quadratic_control: Option<Vec2>,
}

impl Pen {
    fn lift(&mut self) {
        if !self.current.is_empty() {
            self.subpaths.push(std::mem::take(&mut self.current));
        }
    }

    fn follow(&mut self, segment: PathSegment) {
        let at = self.at;
        let origin = if segment.is_abs() { Vec2::ZERO } else { at };
        let point = |x: f64, y: f64| origin + vec2(x, y);
        let mirrored = |control: Option<Vec2>| control.map_or(at, |control| at * 2.0 - control);
        let smooth_cubic = mirrored(self.cubic_control.take());
        let smooth_quadratic = mirrored(self.quadratic_control.take());
        match segment {
            PathSegment::MoveTo { x, y, .. } => {
                self.lift();
                self.start = point(x, y);
                self.at = self.start;
            }
            PathSegment::LineTo { x, y, .. } => self.line(point(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => self.line(vec2(origin.x + x, at.y)),
            PathSegment::VerticalLineTo { y, .. } => self.line(vec2(at.x, origin.y + y)),
            PathSegment::CurveTo {
                x1,
                y1,
                x2,
                y2,
                x,
                y,
                ..
            } => {
                self.cubic_control = Some(point(x2, y2));
                self.curve(point(x1, y1), point(x2, y2), point(x, y));
            }
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                self.cubic_control = Some(point(x2, y2));
                self.curve(smooth_cubic, point(x2, y2), point(x, y));
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => {
                self.quadratic(point(x1, y1), point(x, y))
            }
            PathSegment::SmoothQuadratic { x, y, .. } => {
                self.quadratic(smooth_quadratic, point(x, y))
            }
            PathSegment::EllipticalArc {
                rx,
                ry,
                x_axis_rotation,
                large_arc,
                sweep,
                x,
                y,
                ..
            } => {
                self.arc(
                    vec2(rx, ry).abs(),
                    Vec2::from_degrees(x_axis_rotation),
                    large_arc,
                    sweep,
                    point(x, y),
                );
            }
            PathSegment::ClosePath { .. } => {
                self.line(self.start);
                self.lift();
            }
        }
    }

    fn curve(&mut self, first: Vec2, second: Vec2, end: Vec2) {
        self.current.push([self.at, first, second, end]);
        self.at = end;
    }

    fn line(&mut self, end: Vec2) {
        let third = (end - self.at) / 3.0;
        if end != self.at {
            self.curve(self.at + third, end - third, end);
        }
    }

    fn quadratic(&mut self, control: Vec2, end: Vec2) {
        self.quadratic_control = Some(control);
        self.curve(
            (self.at + control * 2.0) / 3.0,
            (end + control * 2.0) / 3.0,
            end,
        );
    }

    /// Worked out where the ellipse is a unit circle, and drawn as curves of at most 45°.
    fn arc(&mut self, radii: Vec2, turn: Vec2, is_large: bool, is_clockwise: bool, end: Vec2) {
        let chord = (end - self.at).unrotate(turn);
        let half_chord = vec2(chord.x / radii.x, chord.y / radii.y) / 2.0;
        if !(half_chord.length() > 0.0 && half_chord.length().is_finite()) {
            return self.line(end);
        }
        // Radii that are too short to reach are scaled up.
        let excess = half_chord.length().max(1.0);
        let radii = radii * excess;
        let half_chord = half_chord / excess;
        let way = if is_clockwise { 1.0 } else { -1.0 };
        let side = if is_large { -way } else { way };
        let to_middle = (1.0 - half_chord.length_squared()).max(0.0).sqrt();
        let first = -half_chord - half_chord.perp().direction() * (side * to_middle);
        let small_sweep = 2.0 * libm::atan2(half_chord.length(), to_middle).to_degrees();
        let sweep = if is_large {
            360.0 - small_sweep
        } else {
            small_sweep
        };
        let curves = (sweep / 45.0).ceil();
        let step = way * sweep / curves;
        let handle = 4.0 / 3.0 * libm::tan(step.to_radians() / 4.0);
        let start = self.at;
        let place = |on_circle: Vec2| {
            let offset = on_circle - first;
            start + vec2(offset.x * radii.x, offset.y * radii.y).rotate(turn)
        };
        for curve in 0..curves as u32 {
            let from = first.rotate(Vec2::from_degrees(step * f64::from(curve)));
            let to = from.rotate(Vec2::from_degrees(step));
            let reached = if curve + 1 == curves as u32 {
                end
            } else {
                place(to)
            };
            self.curve(
                place(from + from.perp() * handle),
                place(to - to.perp() * handle),
                reached,
            );
        }
    }
}
