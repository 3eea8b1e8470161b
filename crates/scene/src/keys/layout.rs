//! The keys that tables of bodies and of obstacles share.

use carom_base::geom::{Vec2, vec2};
use carom_model::{Layout, LayoutKind};

use crate::syntax::{Key, OneOr, Problems, keywords};

keywords!(LayoutKind { Grid = "grid", Hex = "hex", Triangle = "triangle" });

/// A table that makes a number of items, which it may lay out.
macro_rules! item_table {
    ($name:ident, $most:expr, { $($keys:tt)* }) => {
        table! {
            $name {
                /// What rules, counters and `--set` call the table. It is unique, and not a word that rules reserve.
                name: Option<String>;
                /// The number of items. 0 makes a table for `spawn` or `become`.
                count: f64, in Bounds::whole(0, $most), = 1;
                /// [Arranges the items](scenes.md#layouts) in rows, with `spacing`, `columns` and `layout_angle`.
                layout: Option<carom_model::LayoutKind>;
                /// The distance between neighbouring centres in a layout: a number or `[across, down]`.
                spacing: Option<OneOr<f64, [f64; 2]>>, of carom_model::Dimension::LENGTH;
                /// Items per row of a grid or hex layout.
                columns: Option<f64>, in Bounds::COUNTING;
                /// Degrees by which the layout is turned about `position`.
                layout_angle: f64, of carom_model::Dimension::ANGLE, = 0;
                /// Values that each item has of its own, such as `{ hp = 3 }`.
                vars: $crate::keys::VarsKey, = {};
                /// A CSV file with a row for each item, read as "data.COLUMN".
                data: Option<String>;
                /// Draws random values as the table of this name does, or an unnamed one in a place such as "ball.0".
                stream: Option<String>;
                /// Degrees per unit of time, clockwise.
                spin: Vary, of carom_model::Dimension::SPIN, = 0;
                /// The width of a soft halo, in pixels.
                glow: carom_model::Live, in Bounds::NOT_NEGATIVE, = 0, as Looks;
                /// A [shadow](looks.md#shadows): its blur in pixels, or `{ blur, offset, color }`.
                shadow: $crate::keys::shadow::ShadowValue, in $crate::keys::shadow::BLURS, as Looks;
                /// From 0 to 1: [lights a ball or a disc as a sphere](looks.md#shine-and-squash).
                shine: f64, in Bounds::FRACTION, = 0, as Looks;
                /// From 0, unseen, to 1.
                opacity: carom_model::Live, in Bounds::FRACTION, = 1, as Looks;
                /// A line inside the edge, such as `{ color = "black", width = 1 }`. With `color = "transparent"`, a ball
                /// is then a ring.
                outline: Option<$crate::keys::OutlineKeys>, as Looks;
                /// Text at the centre, with formulas in braces: `"{n}"`, `"{hp}"`.
                label: Option<$crate::syntax::LiveText>, as Looks;
                /// With `"add"`, its light adds to what is under it.
                blend: $crate::keys::Blend, = "normal", as Looks;
                /// A [picture](looks.md#pictures) that covers it.
                image: Option<$crate::keys::ImageValue>, as Looks;
                /// The picture does not turn with it.
                upright: bool, = false, as Looks;
                $($keys)*
            }
        }

        impl $name {
            pub fn look_keys(&self) -> $crate::keys::LookKeys<'_> {
                $crate::keys::LookKeys {
                    glow: &self.glow,
                    shadow: &self.shadow,
                    shine: &self.shine,
                    opacity: &self.opacity,
                    outline: &self.outline,
                    label: &self.label, blend: *self.blend,
                }
            }

            pub fn image_keys(&self) -> $crate::keys::ImageKeys<'_> {
                $crate::keys::ImageKeys { image: &self.image, upright: &self.upright, has_color: self.color.is_written() }
            }

            pub fn layout_keys(&self) -> $crate::keys::LayoutKeys<'_> {
                $crate::keys::LayoutKeys {
                    kind: &self.layout,
                    spacing: &self.spacing,
                    columns: &self.columns,
                    angle: &self.layout_angle,
                }
            }
        }
    };
}

pub(crate) use item_table;

pub struct LayoutKeys<'a> {
    pub kind: &'a Key<Option<LayoutKind>>,
    pub spacing: &'a Key<Option<OneOr<f64, [f64; 2]>>>,
    pub columns: &'a Key<Option<f64>>,
    pub angle: &'a Key<f64>,
}

/// Without a `spacing`, items of `diameter` touch.
pub fn read(
    keys: LayoutKeys,
    count: u64,
    diameter: f64,
    problems: &mut Problems,
) -> Option<Layout> {
    let Some(kind) = **keys.kind else {
        for (span, key) in [
            (keys.spacing.span, "spacing"),
            (keys.columns.span, "columns"),
            (keys.angle.span, "layout_angle"),
        ] {
            problems.no_effect(
                span,
                key,
                "add a `layout`: \"grid\", \"hex\" or \"triangle\"",
            );
        }
        return None;
    };
    if kind == LayoutKind::Triangle {
        problems.no_effect(
            keys.columns.span,
            "columns",
            "row n of a triangle always holds n + 1",
        );
    }
    let row_height = if kind == LayoutKind::Grid {
        1.0
    } else {
        3f64.sqrt() / 2.0
    };
    let spacing = match **keys.spacing {
        Some(OneOr::Many(pair)) => pair.into(),
        Some(OneOr::One(across)) => vec2(across, across * row_height),
        None => vec2(diameter, diameter * row_height),
    };
    let columns = keys
        .columns
        .unwrap_or((count as f64).sqrt().ceil().max(1.0)) as u64;
    Some(Layout {
        kind,
        spacing,
        columns,
        turn: Vec2::from_degrees(**keys.angle),
    })
}
