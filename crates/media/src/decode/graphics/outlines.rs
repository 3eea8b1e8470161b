//! The outlines of the shapes that an SVG shows, in its pixels.

use carom_base::geom::{Contour, Rect, Vec2, vec2};
use resvg::tiny_skia::{PathSegment as Drawn, Point, Transform};
use resvg::usvg::{Group, Node, Path};
use svgtypes::PathSegment;

use super::path::Curves;
use super::svg;

/// Points are rounded to this many bits of the drawing's longer side. usvg takes the platform's sines, whose last bits
/// differ, and bodies hit these outlines.
const KEPT_BITS: i32 = 18;

pub fn svg_outlines(bytes: &[u8]) -> Result<Vec<Contour>, String> {
    let tree = svg::read(bytes)?.tree;
    let page = Rect {
        min: Vec2::ZERO,
        max: vec2(tree.size().width().into(), tree.size().height().into()),
    };
    let mut shown = Vec::new();
    collect(tree.root(), Transform::identity(), page, &mut shown);
    let bounds = shown.iter().map(|shape| shape.bounds);
    let size = bounds.fold(Rect::EMPTY, Rect::union).size();
    let (_, exponent) = libm::frexp(size.x.max(size.y));
    let step = libm::ldexp(1.0, exponent - KEPT_BITS);
    let round = |value: f64| (value / step).round() * step;
    let mut curves = Curves::default();
    for shape in shown {
        for subpath in subpaths(shape.path) {
            curves.add(subpath, |point| {
                let placed = apply(shape.transform, point);
                vec2(round(placed.x), round(placed.y))
            })?;
        }
    }
    if curves.is_empty() {
        return Err(
            "it shows no path or shape: in your editor, trace pictures to paths".to_owned(),
        );
    }
    curves.flatten()
}

struct Shape<'a> {
    path: &'a Path,
    transform: Transform,
    bounds: Rect,
}

fn apply(transform: Transform, point: Vec2) -> Vec2 {
    let column = |x: f32, y: f32| vec2(x.into(), y.into());
    column(transform.sx, transform.ky) * point.x
        + column(transform.kx, transform.sy) * point.y
        + column(transform.tx, transform.ty)
}

fn placed_bounds(bounds: resvg::tiny_skia::Rect, transform: Transform) -> Rect {
    let own = Rect {
        min: vec2(bounds.left().into(), bounds.top().into()),
        max: vec2(bounds.right().into(), bounds.bottom().into()),
    };
    Rect::of(own.corners().map(|corner| apply(transform, corner)))
}

/// A shape that lies wholly outside `window` is left out. One that reaches into it is kept whole.
fn collect<'a>(group: &'a Group, outer: Transform, mut window: Rect, shown: &mut Vec<Shape<'a>>) {
    if group.opacity().get() == 0.0 {
        return;
    }
    let transform = outer.pre_concat(group.transform());
    if let Some(clip) = group.clip_path() {
        let Some(bounds) = clip.root().bounding_box() else {
            return;
        };
        let bounds = placed_bounds(bounds, transform.pre_concat(clip.transform()));
        window = Rect {
            min: window.min.max(bounds.min),
            max: window.max.min(bounds.max),
        };
    }
    for node in group.children() {
        match node {
            Node::Group(inner) => collect(inner, transform, window, shown),
            Node::Text(text) => collect(text.flattened(), transform, window, shown),
            Node::Path(path) if path.is_visible() && (is_filled(path) || is_stroked(path)) => {
                let bounds = placed_bounds(path.data().bounds(), transform);
                if bounds.meets(window) {
                    shown.push(Shape {
                        path,
                        transform,
                        bounds,
                    });
                }
            }
            Node::Path(_) | Node::Image(_) => {}
        }
    }
}

fn is_filled(path: &Path) -> bool {
    path.fill().is_some_and(|fill| fill.opacity().get() > 0.0)
}

fn is_stroked(path: &Path) -> bool {
    path.stroke().is_some_and(|line| line.opacity().get() > 0.0)
}

/// A fill closes each subpath that has an area, and shows nothing of the others.
fn subpaths(path: &Path) -> Vec<Vec<PathSegment>> {
    let drawn: Vec<Drawn> = path.data().segments().collect();
    let mut subpaths = Vec::new();
    for subpath in drawn.chunk_by(|_, next| !matches!(next, Drawn::MoveTo(_))) {
        let mut segments: Vec<PathSegment> = subpath.iter().map(|&one| segment(one)).collect();
        if is_filled(path) && has_area(subpath) {
            segments.push(PathSegment::ClosePath { abs: true });
        } else if !is_stroked(path) {
            continue;
        }
        subpaths.push(segments);
    }
    subpaths
}

fn has_area(subpath: &[Drawn]) -> bool {
    let points: Vec<Point> = subpath
        .iter()
        .flat_map(|&one| match one {
            Drawn::MoveTo(end) | Drawn::LineTo(end) => vec![end],
            Drawn::QuadTo(control, end) => vec![control, end],
            Drawn::CubicTo(first, second, end) => vec![first, second, end],
            Drawn::Close => Vec::new(),
        })
        .collect();
    let turns = |pair: &[Point]| (pair[0] - points[0]).cross(pair[1] - points[0]) != 0.0;
    points.windows(2).any(turns)
}

fn segment(drawn: Drawn) -> PathSegment {
    let abs = true;
    let pair = |point: Point| (f64::from(point.x), f64::from(point.y));
    match drawn {
        Drawn::MoveTo(end) => {
            let (x, y) = pair(end);
            PathSegment::MoveTo { abs, x, y }
        }
        Drawn::LineTo(end) => {
            let (x, y) = pair(end);
            PathSegment::LineTo { abs, x, y }
        }
        Drawn::QuadTo(control, end) => {
            let [(x1, y1), (x, y)] = [control, end].map(pair);
            PathSegment::Quadratic { abs, x1, y1, x, y }
        }
        Drawn::CubicTo(first, second, end) => {
            let [(x1, y1), (x2, y2), (x, y)] = [first, second, end].map(pair);
            PathSegment::CurveTo {
                abs,
                x1,
                y1,
                x2,
                y2,
                x,
                y,
            }
        }
        Drawn::Close => PathSegment::ClosePath { abs },
    }
}
