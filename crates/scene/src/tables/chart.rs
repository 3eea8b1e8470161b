//! `[[chart]]`.

use carom_base::color::{ColorMap, Rgba};
use carom_base::formula::Type;
use carom_base::geom::{Rect, Vec2, vec2};
use carom_model::{Bounds, Chart, ChartKind, Formula, Group, Histogram, Series};

use crate::compile::{Among, DrawnScope, Scope, When};
use crate::keys::{Context, names, text};
use crate::syntax::{
    LiveNumber, LiveText, Node, OneOr, Slot, Value, keywords, read_formula, table,
};
use carom_base::span::Span;

/// They can be told apart on light and on dark.
const COLORS: [u32; 8] = [
    0x3b8eea, 0xf08c28, 0x2fb37a, 0xe5484d, 0xa06ee0, 0xd9b300, 0x22b8c8, 0xe86bb0,
];
const MAX_SERIES: usize = 32;
/// The least width and height, px.
const LEAST_SIDE: f64 = 60.0;

keywords!(
    enum Kind {
        Line = "line",
        Area = "area",
        Histogram = "histogram",
    }
);

/// The curve and the title have names of their own, so they are only kept here.
#[derive(Clone, Debug)]
pub struct Later;

impl Value for Later {
    fn read(_: &Node, _: Slot, _: &mut crate::syntax::Problems) -> Option<Later> {
        Some(Later)
    }

    fn schema(_: Bounds) -> serde_json::Value {
        serde_json::json!({ "type": ["string", "number"] })
    }
}

table! {
    ChartKeys {
        /// `"line"` plots `values` over simulated time, and `"area"` stacks them, with negative ones downward. A
        /// `"histogram"` counts one value over the items of `for`.
        kind: Kind, = "line";
        /// A formula, or a list of up to 32. Default: required.
        values: Option<OneOr<LiveNumber, Vec<LiveNumber>>>, in Bounds::FINITE;
        /// What the legend calls the values. Default: the formulas.
        names: Option<OneOr<String, Vec<String>>>;
        /// A colour, a list with one for each value, or a [map's](looks.md#colours) name. Default: eight in turn.
        color: Option<OneOr<String, Vec<Rgba>>>;
        /// The chart's `[x, y, width, height]` in the picture. Default: the lowest third.
        area: Option<[f64; 4]>;
        /// The `[low, high]` of the value axis, which on a histogram runs across. What lies outside is cut off. Default:
        /// fits the whole clip.
        range: Option<[f64; 2]>, in Bounds::real(-1e300, 1e300);
        /// A heading, with formulas in braces.
        title: Option<Later>;
        /// The name of the table that a histogram counts. Default: all bodies.
        r#for: Option<String>;
        /// The number of a histogram's bars. A bar's height is a density: its share of all the items, over its width.
        bins: f64, in Bounds::whole(1, 1000), = 30;
        /// A density to compare a histogram with, as a formula of `value`.
        curve: Option<Later>;
        /// The density at the top of a histogram; taller bars are cut off. Without a curve it fits the tallest bar of the
        /// whole clip, so set it where all start alike. Default: 1.3 times the curve's peak.
        top: Option<f64>, in Bounds::real(1e-300, 1e300);
        /// A histogram's bars are averaged over this many seconds.
        average: f64, in Bounds::real(0.0, 600.0), = 0;
    }
}

/// Chart number `index`, which is `node`.
pub fn read(node: &Node, index: usize, context: &mut Context) -> Option<Chart> {
    let symbols = context.symbols;
    let of_scene = Scope::of_scene(symbols, symbols.seed.named("chart").nth(index as u64));
    let is_histogram = crate::keys::text_of(node, "kind")
        .is_some_and(|kind| kind.trim().eq_ignore_ascii_case("histogram"));
    let group: Group = node
        .get_ref()
        .get("for")
        .and_then(|name| names::group(name, symbols, context.problems))
        .flatten();
    let scope = Scope {
        own: if is_histogram {
            Among::of(group)
        } else {
            Among::Nothing
        },
        ..of_scene
    };
    let keys = &ChartKeys::read(
        node,
        Slot {
            scope: Some(&scope),
            ..Slot::new("[[chart]]")
        },
        context.problems,
    )?;
    let title = node.get_ref().get("title").and_then(|title| {
        LiveText::read(
            title,
            Slot {
                scope: Some(&of_scene),
                ..Slot::new("title")
            },
            context.problems,
        )
    });
    if let Some(title) = &title {
        text::warn_of_missing_characters(
            &title.0,
            &context.typeface.clone(),
            keys.title.span,
            context,
        );
    }
    let kind = match *keys.kind {
        Kind::Line => ChartKind::Line,
        Kind::Area => ChartKind::Area,
        Kind::Histogram => {
            ChartKind::Histogram(read_histogram(keys, node, group, of_scene, context))
        }
    };
    let only_for_histograms = [
        ("for", keys.r#for.span),
        ("bins", keys.bins.span),
        ("curve", keys.curve.span),
        ("top", keys.top.span),
        ("average", keys.average.span),
    ];
    for (key, span) in only_for_histograms
        .into_iter()
        .filter(|key| key.1 != Span::NONE && !is_histogram)
    {
        context.problems.reject(
            span,
            format!("`{key}` is for a histogram"),
            "write `kind = \"histogram\"`",
        );
    }
    if keys.range.is_some_and(|[low, high]| high <= low) {
        context.problems.reject(
            keys.range.span,
            "`range` is empty",
            "write [low, high], with high above low",
        );
    }
    Some(Chart {
        kind,
        series: read_series(keys, context)?,
        area: read_area(keys, context)?,
        range: *keys.range,
        title: title.map(|title| title.0),
        typeface: context.typeface.clone(),
    })
}

fn read_histogram(
    keys: &ChartKeys,
    node: &Node,
    group: Group,
    of_scene: Scope,
    context: &mut Context,
) -> Histogram {
    context
        .symbols
        .gathered
        .borrow_mut()
        .tracked
        .groups
        .insert(group);
    let scope = Scope {
        drawn: Some(DrawnScope {
            rules: &[],
            has_value: true,
        }),
        ..of_scene
    };
    let slot = Slot {
        scope: Some(&scope),
        bounds: Bounds::FINITE,
        ..Slot::new("curve")
    };
    Histogram {
        group,
        bins: *keys.bins as usize,
        curve: node.get_ref().get("curve").and_then(|curve| {
            read_formula(
                curve,
                slot,
                Some(Type::Number),
                When::Frame,
                context.problems,
            )
        }),
        top: *keys.top,
        frames: ((*keys.average * context.clock.fps).round() as usize).max(1),
    }
}

fn read_series(keys: &ChartKeys, context: &mut Context) -> Option<Vec<Series>> {
    let problems = &mut *context.problems;
    let Some(values) = keys.values.as_ref().map(OneOr::all) else {
        return problems.missing(
            keys.values.span,
            keys.span,
            "a chart needs `values`",
            "add formulas, as in `values = [\"kinetic\", \"potential\"]`",
        );
    };
    let most = if *keys.kind == Kind::Histogram {
        1
    } else {
        MAX_SERIES
    };
    if values.len() > most {
        return problems.error(
            keys.values.span,
            "this chart has too many values",
            format!("the limit is {most}"),
        );
    }
    let names = keys.names.as_ref().map(OneOr::all);
    if names.is_some_and(|names| names.len() != values.len()) {
        return problems.error(
            keys.names.span,
            "`names` and `values` differ in length",
            "give one name for each value",
        );
    }
    let colors: Vec<Rgba> = match &*keys.color {
        None => COLORS
            .map(|rgb| Rgba((rgb << 8 | 255).to_be_bytes()))
            .into(),
        Some(OneOr::Many(colors)) => colors.clone(),
        Some(OneOr::One(word)) => match (Rgba::parse(word), ColorMap::named(word)) {
            (Some(color), _) => vec![color],
            (_, Some(map)) => (0..values.len() as u64)
                .map(|index| map.spread(index, values.len() as u64))
                .collect(),
            _ => {
                return problems.error(
                    keys.color.span,
                    format!("`{word}` is no colour and no colour map"),
                    problems.suggest(word, ColorMap::NAMES),
                );
            }
        },
    };
    // One value under a title needs no legend.
    let default_name = |value: &Formula| {
        if values.len() == 1 && keys.title.is_written() {
            String::new()
        } else {
            value.source.text.clone()
        }
    };
    let series = |(index, value): (usize, &LiveNumber)| Series {
        value: value.0.clone(),
        name: names
            .map_or_else(|| default_name(&value.0), |names| names[index].clone())
            .replace('\n', " "),
        color: colors[index % colors.len()],
    };
    Some(values.iter().enumerate().map(series).collect())
}

fn read_area(keys: &ChartKeys, context: &mut Context) -> Option<Rect> {
    let view = context.canvas.view;
    let margin = (view.x.min(view.y) / 40.0).round();
    let default = Rect {
        min: vec2(margin, (view.y * 2.0 / 3.0).round()),
        max: view - Vec2::splat(margin),
    };
    let area = keys.area.map_or(default, |[x, y, width, height]| Rect {
        min: vec2(x, y),
        max: vec2(x + width, y + height),
    });
    if area.size().x.min(area.size().y) < LEAST_SIDE || area.size().x.max(area.size().y) > 16_384.0
    {
        let hint =
            format!("write `area = [x, y, width, height]`, with sides from {LEAST_SIDE} to 16384");
        return context.problems.error(
            keys.area.span.or(keys.span),
            "this chart's size will not do",
            hint,
        );
    }
    if !area.meets(Rect {
        min: Vec2::ZERO,
        max: view,
    }) {
        context.problems.warn(
            keys.area.span,
            "this chart is wholly outside the picture",
            format!("the picture is {}×{}", view.x, view.y),
        );
    }
    Some(area)
}
