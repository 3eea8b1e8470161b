//! `[walls]`.

use carom_base::geom::{Vec2, Wrap, vec2};
use carom_model::{Bounds, Side, Surface};
use serde_json::{Value as Json, json};

use crate::keys::SolverNeeds;
use crate::syntax::{Key, Problems, table};
use crate::syntax::{Node, Slot, Value, keywords};

/// `[walls]` has the keys of one side, and the four sides.
macro_rules! wall_table {
    ($name:ident { $($sides:tt)* }) => {
        table! {
            $name {
                /// Bodies pass. One that is wholly past is removed once neither its velocity nor its acceleration points
                /// back.
                open: bool, = false;
                /// The share of the speed across the wall that a bounce keeps, unless the body's is smaller.
                restitution: f64, in Bounds::FRACTION, = 1;
                /// Multiplies the speed along the wall at each hit.
                slip: f64, in Bounds::FRACTION, = 1;
                /// Coulomb friction, unless the body's is larger.
                friction: f64, in Bounds::NOT_NEGATIVE, = 0;
                /// What friction holds with until a body slides, unless the body's is larger. Default: `friction`.
                static_friction: Option<f64>, in Bounds::NOT_NEGATIVE;
                $($sides)*
            }
        }
    };
}

wall_table!(SideKeys {});
keywords!(
    enum Axis {
        X = "x",
        Y = "y",
    }
);

/// Whether the canvas wraps across, and down.
#[derive(Clone, Debug)]
pub struct WrappedAxes([bool; 2]);

impl Value for WrappedAxes {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<WrappedAxes> {
        let wraps = match node.get_ref().as_bool() {
            Some(wraps) => [wraps; 2],
            None if node.get_ref().is_str() => {
                let axis = Axis::read(node, slot, problems)?;
                [axis == Axis::X, axis == Axis::Y]
            }
            None => return slot.mismatch(node, "true, false, \"x\" or \"y\"", problems),
        };
        Some(WrappedAxes(wraps))
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [bool::schema(bounds), Axis::schema(bounds)] })
    }
}

wall_table!(WallsKeys {
    /// A body that leaves [comes in at the other side](scenes.md#a-box-without-walls). `"x"` or `"y"` wraps only that axis.
    wrap: WrappedAxes, = false;
    /// The left wall alone.
    left: SideKeys, = {};
    /// The right wall alone.
    right: SideKeys, = {};
    /// The top wall alone.
    top: SideKeys, = {};
    /// The bottom wall alone.
    bottom: SideKeys, = {};
});

/// For a canvas of this `size`.
pub fn read_wrap(keys: &WallsKeys, size: Vec2) -> Wrap {
    let [across, down] = keys.wrap.0.map(|wraps| f64::from(u8::from(wraps)));
    Wrap::new(vec2(across * size.x, down * size.y))
}

/// By side; `None` where it is open, or wraps.
pub fn read(
    all: &WallsKeys,
    needs: &mut SolverNeeds,
    problems: &mut Problems,
) -> [Option<Surface>; 4] {
    let sides = [&all.left, &all.right, &all.top, &all.bottom];
    needs.wrap.note(all.wrap.0.contains(&true), all.wrap.span);
    let walls = Side::ALL.map(|side| {
        let keys = sides[side as usize];
        if !all.wrap.0[side as usize / 2] {
            return read_side(keys, all, needs, problems);
        }
        problems.no_effect(keys.span, side.word(), "that edge wraps");
        None
    });
    if all.wrap.0 == [true; 2] {
        problems.no_effect(all.open.span, "open", "every edge wraps");
    }
    if walls == [None; 4] {
        warn_open([&all.restitution, &all.slip, &all.friction], problems);
    }
    walls
}

fn read_side(
    side: &SideKeys,
    all: &WallsKeys,
    needs: &mut SolverNeeds,
    problems: &mut Problems,
) -> Option<Surface> {
    if side.open.or_else(&all.open).value {
        warn_open([&side.restitution, &side.slip, &side.friction], problems);
        return None;
    }
    let restitution = side.restitution.or_else(&all.restitution);
    let slip = side.slip.or_else(&all.slip);
    let friction = side.friction.or_else(&all.friction);
    let static_friction = side.static_friction.or_else(&all.static_friction);
    needs
        .static_friction
        .note(static_friction.is_some(), static_friction.span);
    needs.loses_energy |= slip.value < 1.0;
    needs.friction.note(friction.value > 0.0, friction.span);
    needs.loses_energy |= restitution.value < 1.0;
    Some(Surface {
        restitution: restitution.value,
        slip: slip.value,
        friction: friction.value,
        static_friction: static_friction.unwrap_or(0.0),
    })
}

fn warn_open(keys: [&Key<f64>; 3], problems: &mut Problems) {
    for (key, name) in keys.into_iter().zip(["restitution", "slip", "friction"]) {
        problems.no_effect(
            key.span,
            name,
            "nothing bounces off an edge that is open, or wraps",
        );
    }
}
