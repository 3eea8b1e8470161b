//! `[[chart]]`.

use carom_base::color::{ColorMap, Rgba};
use carom_base::formula::Type;
use carom_base::geom::{Rect, Vec2, vec2};
use carom_model::{Bounds, Chart, ChartKind, Formula, Group, Histogram, ItemBars, Series};

use crate::compile::{Among, DrawnScope, Scope, When};
use crate::keys::has_keyword;
use crate::keys::{Context, names, text};
use crate::syntax::{
    LiveNumber, LiveText, Node, OneOr, Problems, Slot, Value, keywords, read_formula, table,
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
        Bar = "bar",
    }
);

/// A key whose formula has other names than `values` has. It is compiled apart.
#[derive(Clone, Debug)]
pub struct Later;

impl Value for Later {
    fn read(_: &Node, _: Slot, _: &mut Problems) -> Option<Later> {
        Some(Later)
    }

    fn schema(_: Bounds) -> serde_json::Value {
        serde_json::json!({ "type": ["string", "number"] })
    }
}

table! {
    ChartKeys {
        /// `"line"` plots `values` over simulated time, and `"area"` stacks them, with negative ones downward. A
        /// `"histogram"` counts one value over the items of `for`. `"bar"` shows the values as they are now.
        kind: Kind, = "line";
        /// A formula, or a list of up to 32. A histogram, or a chart with `for`, has one, in which `kinetic`, `potential` and `energy` are each
        /// item's own. Default: required.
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
        /// The name of the axis across, with formulas in braces.
        x_title: Option<Later>;
        /// The name of the axis up.
        y_title: Option<Later>;
        /// A formula that lines are plotted against. Default: time.
        x: Option<Later>;
        /// The `[low, high]` of `x`. Default: fits the whole clip.
        x_range: Option<[f64; 2]>, in Bounds::real(-1e300, 1e300);
        /// The name of the table that a histogram counts (by default all bodies), or whose items each have a bar.
        r#for: Option<String>;
        /// The text beside an item's bar, with formulas in braces. Default: its `n`.
        label: Option<Later>;
        /// The items' bars are ranked, with the highest at the top, and slide to their places.
        sort: bool, = false;
        /// The number of a histogram's bars. A bar's height is a density: its share of all the items, over its width.
        bins: f64, in Bounds::whole(1, 1000), = 30;
        /// A theory to compare with, as a formula of `value`, which runs across: a dashed line, or a histogram's density.
        curve: Option<Later>;
        /// The density at the top of a histogram; taller bars are cut off. Without a curve it fits the tallest bar after
        /// the first tenth of the clip. Default: 1.3 times the curve's peak.
        top: Option<f64>, in Bounds::real(1e-300, 1e300);
        /// A histogram's bars are averaged over this many seconds.
        average: f64, in Bounds::real(0.0, 600.0), = 0;
    }
}

/// Chart number `index`, which is `node`.
pub fn read(node: &Node, index: usize, context: &mut Context) -> Option<Chart> {
    let symbols = context.symbols;
    let of_scene = Scope::of_scene(symbols, symbols.seed.named("chart").nth(index as u64));
    let is_for_items =
        has_keyword(node, "kind", "histogram") || node.get_ref().get("for").is_some();
    let group: Group = node
        .get_ref()
        .get("for")
        .and_then(|name| names::group(name, symbols, context.problems))
        .flatten();
    let scope = Scope {
        own: if is_for_items {
            Among::of(group)
        } else {
            Among::Nothing
        },
        is_over_table: is_for_items,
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
    check_keys(keys, context.problems);
    if is_for_items {
        symbols.gathered.borrow_mut().tracked.groups.insert(group);
    }
    let x = read_number(node, "x", &of_scene, context);
    let kind = match (*keys.kind, x) {
        (Kind::Line, Some(x)) => ChartKind::Against {
            x,
            range: *keys.x_range,
        },
        (Kind::Line, None) => ChartKind::Line,
        (Kind::Area, _) => ChartKind::Area,
        (Kind::Histogram, _) => ChartKind::Histogram(Histogram {
            group,
            bins: *keys.bins as usize,
            top: *keys.top,
            frames: ((*keys.average * context.clock.fps).round() as usize).max(1),
        }),
        (Kind::Bar, _) if is_for_items => ChartKind::ItemBars(ItemBars {
            group,
            label: read_text(node, "label", &scope, context),
            is_sorted: *keys.sort,
            is_one_color: keys.color.is_written(),
        }),
        (Kind::Bar, _) => ChartKind::Bars,
    };
    let of_curve = Scope {
        drawn: Some(DrawnScope {
            drawing: None,
            rules: &[],
            has_value: true,
        }),
        ..of_scene
    };
    let curve = read_number(node, "curve", &of_curve, context);
    // `value` is the only name of a curve that counts as a rule's.
    if curve
        .as_ref()
        .is_some_and(|curve| curve.reads.time && !curve.reads.rule)
    {
        let hint = "write `value` for what runs across the chart";
        context.problems.warn(
            keys.curve.span,
            "this curve is a level line, since `time` is the present time all along it",
            hint,
        );
    }
    Some(Chart {
        kind,
        series: read_series(keys, is_for_items, context)?,
        area: read_area(keys, context)?,
        range: *keys.range,
        curve,
        title: read_text(node, "title", &of_scene, context),
        axis_titles: ["x_title", "y_title"].map(|key| read_text(node, key, &of_scene, context)),
        typeface: context.typeface.clone(),
    })
}

fn check_keys(keys: &ChartKeys, problems: &mut Problems) {
    let [is_line, is_histogram, is_bar] =
        [Kind::Line, Kind::Histogram, Kind::Bar].map(|kind| *keys.kind == kind);
    let histogram = (is_histogram, "a histogram", "write `kind = \"histogram\"`");
    let item_bars = (
        is_bar && keys.r#for.is_written(),
        "the bars of items",
        "write `kind = \"bar\"`, and name their table in `for`",
    );
    for (key, span, (applies, what, hint)) in [
        ("bins", keys.bins.span, histogram),
        ("top", keys.top.span, histogram),
        ("average", keys.average.span, histogram),
        ("label", keys.label.span, item_bars),
        ("sort", keys.sort.span, item_bars),
        (
            "for",
            keys.r#for.span,
            (
                is_histogram || is_bar,
                "a histogram or bars",
                "write `kind = \"histogram\"` or `\"bar\"`",
            ),
        ),
        (
            "curve",
            keys.curve.span,
            (
                is_histogram || is_line,
                "a histogram or lines",
                "remove it, or change the `kind`",
            ),
        ),
        ("x", keys.x.span, (is_line, "lines", "remove `kind`")),
        (
            "x_range",
            keys.x_range.span,
            (
                keys.x.is_written(),
                "a chart with `x`",
                "add `x = \"time\"`, or another formula",
            ),
        ),
    ] {
        if !applies && span != Span::NONE {
            problems.reject(span, format!("`{key}` is for {what}"), hint);
        }
    }
    for (name, key) in [("range", &keys.range), ("x_range", &keys.x_range)] {
        if key.is_some_and(|[low, high]| high <= low) {
            problems.reject(
                key.span,
                format!("`{name}` is empty"),
                "write [low, high], with high above low",
            );
        }
    }
}

fn read_text(chart: &Node, key: &str, scope: &Scope, context: &mut Context) -> Option<Formula> {
    let node = chart.get_ref().get(key)?;
    let slot = Slot {
        scope: Some(scope),
        ..Slot::new(key)
    };
    let LiveText(text) = LiveText::read(node, slot, context.problems)?;
    text::warn_of_missing_characters(&text, &context.typeface.clone(), node.span(), context);
    Some(text)
}

fn read_number(chart: &Node, key: &str, scope: &Scope, context: &mut Context) -> Option<Formula> {
    let slot = Slot {
        scope: Some(scope),
        bounds: Bounds::FINITE,
        ..Slot::new(key)
    };
    let node = chart.get_ref().get(key)?;
    read_formula(
        node,
        slot,
        Some(Type::Number),
        When::Frame,
        context.problems,
    )
}

fn read_series(keys: &ChartKeys, is_for_items: bool, context: &mut Context) -> Option<Vec<Series>> {
    let problems = &mut *context.problems;
    let Some(values) = keys.values.as_ref().map(OneOr::all) else {
        return problems.missing(
            keys.values.span,
            keys.span,
            "a chart needs `values`",
            "add formulas, as in `values = [\"kinetic\", \"potential\"]`",
        );
    };
    let most = if is_for_items { 1 } else { MAX_SERIES };
    if values.len() > most {
        return problems.error(
            keys.values.span,
            "this chart has too many values",
            format!("the limit is {MAX_SERIES}, and 1 for a histogram or with `for`"),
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
    // One value under a title needs no legend, and nor do bars that have labels.
    let is_named = keys.title.is_written()
        || keys.y_title.is_written()
        || (is_for_items && *keys.kind == Kind::Bar);
    let default_name = |value: &Formula| {
        if values.len() == 1 && is_named {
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
