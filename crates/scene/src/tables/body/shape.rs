//! Which keys the shape of a body has, and what they make.

use std::collections::BTreeMap;
use std::sync::Arc;

use carom_base::random::ItemSeed;
use carom_base::span::Span;
use carom_model::{
    Artwork, BodySize, Formula, KeyResolver, OutlineTemplate, Recipe, Sides, Template, Vary,
    WrittenOutline,
};

use super::keys::{BodyKeys, BodyShapeKind};
use crate::compile::{Scope, StartWorld};
use crate::keys::shapes::{self, ShapeKeys};
use crate::keys::{Context, images};
use crate::syntax::{BirthText, Node, Problems, Size};

/// The keys that only `[[body]]` has.
pub const SHAPE_KEYS: [&str; 12] = [
    "shape",
    "corner",
    "thickness",
    "gap",
    "sides",
    "inner",
    "points",
    "path",
    "file",
    "text",
    "font",
    "split",
];

fn written_keys(keys: &BodyKeys) -> [(&'static str, Span, bool); 13] {
    [
        ("radius", keys.radius.span, true),
        ("size", keys.size.span, true),
        ("corner", keys.corner.span, true),
        ("thickness", keys.thickness.span, true),
        ("gap", keys.gap.span, true),
        ("sides", keys.sides.span, keys.sides.is_some()),
        ("inner", keys.inner.span, true),
        ("points", keys.points.span, keys.points.is_some()),
        ("path", keys.path.span, keys.path.is_some()),
        ("file", keys.file.span, keys.file.is_some()),
        ("text", keys.text.span, keys.text.is_some()),
        ("font", keys.font.span, true),
        ("split", keys.split.span, true),
    ]
}

/// The shape of a table of this `kind`, if it has the keys that the shape needs and no others.
pub fn check(keys: &BodyKeys, kind: &str, problems: &mut Problems) -> Option<BodyShapeKind> {
    if kind != "body" {
        return Some(check_short_form(keys, kind, problems));
    }
    let (what, required, optional, least_points): (_, &[_], &[_], _) = match *keys.shape {
        BodyShapeKind::Disc => ("a disc", &[], &["radius"], 0),
        BodyShapeKind::Rect => ("a rect", &[], &["size", "corner"], 0),
        BodyShapeKind::Ellipse => ("an ellipse", &["size"], &[], 0),
        BodyShapeKind::Polygon if keys.points.is_written() => {
            ("a polygon with `points`", &["points"], &[], 3)
        }
        BodyShapeKind::Polygon => ("a polygon without `points`", &["sides"], &["radius"], 0),
        BodyShapeKind::Star => ("a star", &[], &["sides", "radius", "inner"], 0),
        BodyShapeKind::Path if keys.file.is_written() => {
            ("a path from a `file`", &["file"], &["size"], 0)
        }
        BodyShapeKind::Path => ("a path without a `file`", &["path"], &["size"], 0),
        BodyShapeKind::Text => ("text", &["text"], &["size", "font", "split"], 0),
        BodyShapeKind::Image => ("an image", &["image"], &["size"], 0),
        BodyShapeKind::Ring => ("a ring", &[], &["radius", "thickness", "gap"], 0),
        BodyShapeKind::Line => ("a line", &["points"], &["thickness"], 2),
    };
    let mut written = written_keys(keys).to_vec();
    written.extend((*keys.shape == BodyShapeKind::Image).then_some((
        "image",
        keys.image.span,
        keys.image.is_some(),
    )));
    let what = if keys.shape.is_written() {
        what
    } else {
        "a body without a `shape`, which is a disc"
    };
    ShapeKeys {
        what,
        required,
        optional,
    }
    .check(keys.shape.span, &written, problems)
    .then_some(())?;
    if keys
        .points
        .as_ref()
        .is_some_and(|points| points.len() < least_points)
    {
        return problems.error(
            keys.points.span,
            format!("{what} needs at least {least_points} points"),
            "add more `[x, y]` pairs",
        );
    }
    if *keys.shape == BodyShapeKind::Text && matches!(*keys.size, Size::Both(_)) {
        return problems.error(
            keys.size.span,
            "the `size` of text is one number",
            "write the font's em",
        );
    }
    Some(*keys.shape).filter(|_| !problems.any_unreadable(&[keys.shape.span]))
}

fn check_short_form(keys: &BodyKeys, kind: &str, problems: &mut Problems) -> BodyShapeKind {
    let (shape, own) = if kind == "ball" {
        (BodyShapeKind::Disc, "radius")
    } else {
        (BodyShapeKind::Rect, "size")
    };
    for (key, span, _) in written_keys(keys)
        .into_iter()
        .chain([("shape", keys.shape.span, true)])
    {
        let hint = if SHAPE_KEYS.contains(&key) {
            format!("write [[body]] in place of [[{kind}]], with a `shape`")
        } else {
            format!("a {kind} has a `{own}`")
        };
        if key != own && span != Span::NONE {
            problems.reject(span, format!("`{key}` does not apply to a {kind}"), hint);
        }
    }
    shape
}

pub fn sides(keys: &BodyKeys) -> Sides {
    match keys.size.value.clone() {
        Size::Same(side) => Sides::Same(side),
        Size::Both(sides) => Sides::Both(sides),
    }
}

/// For a shape whose keys are all numbers. Any other is a ball until [`read_drawn`] has been called.
pub fn read_plain(keys: &BodyKeys, shape: BodyShapeKind) -> BodySize {
    let radius = keys.radius.value.clone();
    let thickness = keys.thickness.value.clone();
    let written = match (shape, keys.points.value.clone(), keys.sides.value.clone()) {
        (BodyShapeKind::Rect, ..) if matches!(*keys.corner, Vary::Fixed(0.0)) => {
            return BodySize::Block { size: sides(keys) };
        }
        (BodyShapeKind::Rect, ..) => WrittenOutline::RoundedRect {
            size: sides(keys),
            corner: keys.corner.value.clone(),
        },
        (BodyShapeKind::Ellipse, ..) => WrittenOutline::Ellipse { size: sides(keys) },
        (BodyShapeKind::Polygon, Some(points), _) => WrittenOutline::Polygon { points },
        (BodyShapeKind::Polygon, _, Some(sides)) => {
            WrittenOutline::RegularPolygon { sides, radius }
        }
        (BodyShapeKind::Star, _, sides) => WrittenOutline::Star {
            sides: sides.unwrap_or(Vary::Fixed(5.0)),
            radius,
            inner: keys.inner.value.clone(),
        },
        (BodyShapeKind::Ring, ..) => WrittenOutline::Ring {
            radius,
            thickness,
            gap: keys.gap.value.clone(),
        },
        (BodyShapeKind::Line, Some(points), _) => WrittenOutline::Line { points, thickness },
        _ => return BodySize::Ball { radius },
    };
    BodySize::Compound(Box::new(OutlineTemplate::new(written)))
}

/// For a path, a text or a picture; `None` for any other shape, or if it is wrong. `template` works out their names.
pub fn read_drawn(
    keys: &BodyKeys,
    shape: BodyShapeKind,
    node: &Node,
    template: &Template,
    scope: &Scope,
    context: &mut Context,
) -> Option<BodySize> {
    let em = sides(keys).key(0).clone();
    let written = match shape {
        BodyShapeKind::Path => WrittenOutline::Path {
            paths: read_paths(keys, template, scope, context)?,
            size: keys.size.is_written().then(|| sides(keys)),
        },
        BodyShapeKind::Text if *keys.split => WrittenOutline::Letters {
            letters: shapes::split_letters(
                node,
                context.symbols,
                context.assets,
                context.problems,
            )?,
            size: em,
        },
        BodyShapeKind::Text => {
            let (font, span) = shapes::table_text(node, "font", context.symbols, context.problems)
                .unwrap_or((String::new(), keys.span));
            let typeface = shapes::typeface(&font, span, context.assets, context.problems)?;
            let BirthText(text) = keys.text.value.clone()?;
            let texts: String = texts_by_item(&text, template, scope).concat();
            shapes::warn_of_boxes(&texts, &typeface, keys.text.span, context.problems);
            WrittenOutline::Text {
                text,
                typeface,
                size: em,
            }
        }
        BodyShapeKind::Image => {
            let imagery = context.parts.looks.get(&template.table())?.image.clone()?;
            WrittenOutline::Image {
                imagery,
                size: sides(keys),
            }
        }
        _ => return None,
    };
    Some(BodySize::Compound(Box::new(OutlineTemplate::new(written))))
}

/// One for each item of the table, or one for all.
fn texts_by_item(text: &Formula, template: &Template, scope: &Scope) -> Vec<String> {
    let count = if text.reads.is_constant() {
        1
    } else {
        scope.symbols.rows(template.table()).max(1)
    };
    let world = StartWorld::new(scope.symbols);
    let text_of = |index: u64| {
        let resolver = KeyResolver::new(template, ItemSeed::new(scope.seed, index), 0, &world);
        resolver.vars();
        resolver.text(text)
    };
    (0..count).map(text_of).collect()
}

fn read_paths(
    keys: &BodyKeys,
    template: &Template,
    scope: &Scope,
    context: &mut Context,
) -> Option<Vec<Arc<Artwork>>> {
    let key = keys.file.or_else(&keys.path);
    let BirthText(text) = key.as_ref()?;
    if !images::is_foreseeable(text, scope) {
        return context.problems.error(
            key.span,
            "every path must be known on loading",
            "it can read `data`, `i`, `n` and vars that no rule sets",
        );
    }
    let mut known: BTreeMap<String, Arc<Artwork>> = BTreeMap::new();
    let mut paths = Vec::new();
    for source in texts_by_item(text, template, scope) {
        if !known.contains_key(&source) {
            let contours = if keys.file.is_some() {
                context
                    .assets
                    .drawing(&source, key.span, context.problems)?
                    .to_vec()
            } else {
                let units = (!keys.size.is_written()).then_some(&context.symbols.units);
                shapes::path(&source, key.span, units, context.problems)?
            };
            known.insert(
                source.clone(),
                Arc::new(Artwork::new(
                    contours.into_iter().map(|contour| contour.points).collect(),
                )),
            );
        }
        paths.push(known[&source].clone());
    }
    Some(paths)
}
