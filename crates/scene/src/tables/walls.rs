//! `[walls]`.

use carom_model::{Bounds, Surface};

use crate::keys::SolverNeeds;
use crate::syntax::{Key, Problems, table};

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
wall_table!(WallsKeys {
    /// The left wall alone.
    left: SideKeys, = {};
    /// The right wall alone.
    right: SideKeys, = {};
    /// The top wall alone.
    top: SideKeys, = {};
    /// The bottom wall alone.
    bottom: SideKeys, = {};
});

/// By side; `None` where it is open.
pub fn read(
    all: &WallsKeys,
    needs: &mut SolverNeeds,
    problems: &mut Problems,
) -> [Option<Surface>; 4] {
    let sides = [&all.left, &all.right, &all.top, &all.bottom];
    let walls = sides.map(|side| read_side(side, all, needs, problems));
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
        problems.no_effect(key.span, name, "nothing bounces off an open wall");
    }
}
