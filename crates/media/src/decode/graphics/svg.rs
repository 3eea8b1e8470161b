//! The outlines of the shapes in an SVG file. Paint, text and pictures are left out, and nothing else is loaded.

use carom_base::geom::{Contour, Vec2, vec2};

use super::path::{self, Curves};
use crate::decode::text::text;

use roxmltree::{Document, Node, ParsingOptions};
use svgtypes::{Length, PathSegment, PointsParser, TransformListParser, TransformListToken};

const MAX_DEPTH: usize = 64;
/// Elements that are visited, through `use` too.
const MAX_ELEMENTS: usize = 100_000;

/// Where the x axis, the y axis and the origin go.
#[derive(Clone, Copy)]
struct Transform([Vec2; 3]);

impl Transform {
    const IDENTITY: Transform = Transform([Vec2::X, vec2(0.0, 1.0), Vec2::ZERO]);

    fn apply(self, point: Vec2) -> Vec2 {
        self.turn(point) + self.0[2]
    }

    fn turn(self, vector: Vec2) -> Vec2 {
        self.0[0] * vector.x + self.0[1] * vector.y
    }

    /// `inner` is applied first.
    fn after(self, Transform([x, y, origin]): Transform) -> Transform {
        Transform([self.turn(x), self.turn(y), self.apply(origin)])
    }

    fn shift(offset: Vec2) -> Transform {
        Transform([Vec2::X, Vec2::X.perp(), offset])
    }

    fn of(token: TransformListToken) -> Transform {
        let slope = |degrees: f64| libm::tan(degrees.to_radians());
        let linear = |x: Vec2, y: Vec2| Transform([x, y, Vec2::ZERO]);
        match token {
            TransformListToken::Matrix { a, b, c, d, e, f } => {
                Transform([vec2(a, b), vec2(c, d), vec2(e, f)])
            }
            TransformListToken::Translate { tx, ty } => Transform::shift(vec2(tx, ty)),
            TransformListToken::Scale { sx, sy } => linear(vec2(sx, 0.0), vec2(0.0, sy)),
            TransformListToken::Rotate { angle } => {
                linear(Vec2::from_degrees(angle), Vec2::from_degrees(angle).perp())
            }
            TransformListToken::SkewX { angle } => linear(Vec2::X, vec2(slope(angle), 1.0)),
            TransformListToken::SkewY { angle } => linear(vec2(1.0, slope(angle)), Vec2::X.perp()),
        }
    }
}

pub fn svg(bytes: &[u8]) -> Result<Vec<Contour>, String> {
    let text = text(bytes).map_err(|_| "it is not an SVG file in UTF-8".to_owned())?;
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(&text, options)
        .map_err(|cause| format!("it is not an SVG file: {cause}"))?;
    let with_ids = document
        .descendants()
        .filter_map(|node| Some((node.attribute("id")?, node)));
    let mut reader = Reader {
        by_id: with_ids.collect(),
        curves: Curves::default(),
        elements: 0,
    };
    reader.element(document.root_element(), Transform::IDENTITY, 0)?;
    if reader.curves.is_empty() {
        return Err(
            "it has no path or shape: in your editor, convert text and pictures to paths"
                .to_owned(),
        );
    }
    reader.curves.flatten()
}

struct Reader<'a> {
    by_id: std::collections::BTreeMap<&'a str, Node<'a, 'a>>,
    curves: Curves,
    elements: usize,
}

/// The value of a property, as an attribute or in `style`.
fn property<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    let declarations = node.attribute("style").unwrap_or_default().split(';');
    let styled = declarations
        .filter_map(|declaration| declaration.split_once(':'))
        .find(|(key, _)| key.trim() == name);
    styled
        .map(|(_, value)| value.trim())
        .or(node.attribute(name))
}

fn inherited<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.ancestors()
        .find_map(|ancestor| property(ancestor, name))
}

fn length(node: Node, name: &str) -> Option<f64> {
    node.attribute(name)?
        .parse::<Length>()
        .ok()
        .map(|length| length.number)
}

fn point(node: Node, x: &str, y: &str) -> Vec2 {
    vec2(
        length(node, x).unwrap_or(0.0),
        length(node, y).unwrap_or(0.0),
    )
}

impl<'a> Reader<'a> {
    fn element(
        &mut self,
        node: Node<'a, 'a>,
        outer: Transform,
        depth: usize,
    ) -> Result<(), String> {
        self.elements += 1;
        if depth > MAX_DEPTH || self.elements > MAX_ELEMENTS {
            return Err(format!(
                "it is past the limit of {MAX_ELEMENTS} elements, nested {MAX_DEPTH} deep"
            ));
        }
        if property(node, "display") == Some("none") {
            return Ok(());
        }
        let mut transform = outer;
        for token in TransformListParser::from(node.attribute("transform").unwrap_or_default()) {
            transform = transform.after(Transform::of(
                token.map_err(|cause| format!("a `transform` is wrong: {cause}"))?,
            ));
        }
        match node.tag_name().name() {
            "svg" | "g" | "a" | "switch" => self.children(node, transform, depth),
            "use" => {
                let link = node
                    .attributes()
                    .find(|attribute| attribute.name() == "href");
                let Some(&used) =
                    link.and_then(|link| self.by_id.get(link.value().strip_prefix('#')?))
                else {
                    return Ok(());
                };
                let moved = transform.after(Transform::shift(point(node, "x", "y")));
                if used.has_tag_name("symbol") {
                    self.children(used, moved, depth)
                } else {
                    self.element(used, moved, depth + 1)
                }
            }
            // Icon sets mark their box with a shape that has no paint.
            _ if inherited(node, "fill") == Some("none") && has_no_stroke(node) => Ok(()),
            _ => self
                .curves
                .add(segments(node)?, |point| transform.apply(point)),
        }
    }

    fn children(
        &mut self,
        node: Node<'a, 'a>,
        transform: Transform,
        depth: usize,
    ) -> Result<(), String> {
        node.children()
            .filter(Node::is_element)
            .try_for_each(|child| self.element(child, transform, depth + 1))
    }
}

/// A `class` may give it one.
fn has_no_stroke(node: Node) -> bool {
    match inherited(node, "stroke") {
        Some(stroke) => stroke == "none",
        None => !node.has_attribute("class"),
    }
}

/// None for an element that is no shape.
fn segments(node: Node) -> Result<Vec<PathSegment>, String> {
    let data = match node.tag_name().name() {
        "path" => node.attribute("d").unwrap_or_default().to_owned(),
        "rect" => {
            let radii = radii(node).unwrap_or_default();
            rounded_box(point(node, "x", "y"), point(node, "width", "height"), radii)
        }
        "circle" | "ellipse" => {
            let radii = length(node, "r")
                .map(Vec2::splat)
                .or(radii(node))
                .unwrap_or_default();
            rounded_box(point(node, "cx", "cy") - radii, radii * 2.0, radii)
        }
        "line" => {
            let start = point(node, "x1", "y1");
            let end = point(node, "x2", "y2");
            format!("M {} {} {} {}", start.x, start.y, end.x, end.y)
        }
        kind @ ("polyline" | "polygon") => {
            let points = PointsParser::from(node.attribute("points").unwrap_or_default());
            let corners: String = points.map(|(x, y)| format!("{x} {y} ")).collect();
            let end = if kind == "polygon" { "Z" } else { "" };
            if corners.is_empty() {
                corners
            } else {
                format!("M {corners}{end}")
            }
        }
        _ => String::new(),
    };
    path::segments(&data).map_err(|cause| {
        let line = node.document().text_pos_at(node.range().start).row;
        format!("in line {line}, {cause}")
    })
}

/// One radius stands for both.
fn radii(node: Node) -> Option<Vec2> {
    let across = length(node, "rx");
    let down = length(node, "ry");
    Some(vec2(across.or(down)?, down.or(across)?))
}

/// As path data.
fn rounded_box(corner: Vec2, size: Vec2, radii: Vec2) -> String {
    if size.x <= 0.0 || size.y <= 0.0 {
        return String::new();
    }
    let radii = radii.max(Vec2::ZERO).min(size / 2.0);
    let straight = size - radii * 2.0;
    let arc = |x: f64, y: f64| {
        format!(
            "a {} {} 0 0 1 {} {}",
            radii.x,
            radii.y,
            x * radii.x,
            y * radii.y
        )
    };
    format!(
        "M {} {} h {} {} v {} {} h {} {} v {} {} Z",
        corner.x + radii.x,
        corner.y,
        straight.x,
        arc(1.0, 1.0),
        straight.y,
        arc(-1.0, 1.0),
        -straight.x,
        arc(-1.0, -1.0),
        -straight.y,
        arc(1.0, -1.0)
    )
}
