//! `[units]`.

use carom_base::geom::{Vec2, vec2};
use carom_model::{Bounds, Scene, Units};
use serde_json::{Value as Json, json};

use crate::compile::{Scope, Symbols};
use crate::syntax::{Node, Problems, Slot, Value, keywords, table};

/// The third power of a unit, which Newton's G has, must stay far from overflow.
const SCALES: Bounds = Bounds::real(1e-40, 1e40);

keywords!(
    enum AngleUnit {
        Degree = "degree",
        Radian = "radian",
    }
);

keywords!(
    enum Centre {
        Center = "center",
    }
);

#[derive(Clone, Debug)]
pub enum Origin {
    Centre,
    At([f64; 2]),
}

impl Value for Origin {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Origin> {
        if node.get_ref().is_str() {
            Centre::read(node, slot, problems).map(|_| Origin::Centre)
        } else {
            Value::read(node, slot, problems).map(Origin::At)
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [Centre::schema(bounds), <[f64; 2]>::schema(bounds)] })
    }
}

table! {
    UnitsKeys {
        /// How many units of length span the canvas. Default: required.
        width: Option<f64>, in SCALES;
        /// The name of that unit, for axes and messages.
        length: String, = "m";
        /// Where (0, 0) is: `[x, y]` in units from the bottom left corner, or `"center"`. Default: the bottom left corner.
        origin: Option<Origin>, in Bounds::FINITE;
        /// How many seconds of the scene pass in one of the clip: 86400 shows a day in a second.
        time: f64, in SCALES, = 1;
        /// Or `"radian"`, for every key and for `sin` and its like.
        angle: AngleUnit, = "degree";
    }
}

/// The formulas of vars need to know this before the other units are known.
pub fn uses_radians(root: &Node) -> bool {
    let angle = root
        .get_ref()
        .get("units")
        .and_then(|units| units.get_ref().get("angle"));
    let unit = angle
        .and_then(|angle| AngleUnit::read(angle, Slot::new("angle"), &mut Problems::default()));
    unit == Some(AngleUnit::Radian)
}

/// Reads `[units]`, once the size of the canvas is known. Its problems are reported later, by [`check`] and with the
/// scene's other keys.
pub fn read(node: &Node, canvas: Vec2, symbols: &Symbols) -> Option<Units> {
    let scope = Scope::of_scene(symbols, symbols.seed.named("scene"));
    let slot = Slot {
        scope: Some(&scope),
        ..Slot::new("units")
    };
    let keys = UnitsKeys::read(node, slot, &mut Problems::default())?;
    let pixels = canvas.x / keys.width.unwrap_or(canvas.x);
    Some(Units {
        are_written: true,
        length_name: keys.length.value,
        pixels,
        origin: match keys.origin.value {
            None => vec2(0.0, canvas.y),
            Some(Origin::Centre) => canvas / 2.0,
            Some(Origin::At([x, y])) => vec2(x * pixels, canvas.y - y * pixels),
        },
        seconds: *keys.time,
        ..symbols.units
    })
}

pub fn check(keys: &UnitsKeys, units: &Units, problems: &mut Problems) {
    problems.missing::<()>(
        keys.width.span,
        keys.span,
        "[units] needs `width`",
        "say how many metres span the canvas, as in `width = 10`",
    );
    if !(Bounds::ANY.holds(units.origin.x) && Bounds::ANY.holds(units.origin.y)) {
        problems.reject(
            keys.origin.span,
            "`origin` is too far from the canvas",
            format!("the limit is {}", units.spell_length(Bounds::ANY.max)),
        );
    }
}

/// The scale that brings the masses of a scene near 1, for the solvers. It is 1 for everyday masses.
pub fn mass_scale(scene: &Scene) -> f64 {
    const EVERYDAY: Bounds = Bounds::real(1e-4, 1e6);
    // No solver divides by the mass of a fixed body.
    let masses = || {
        scene
            .typical_bodies()
            .filter(|body| !body.is_fixed)
            .map(|body| body.mass)
    };
    if !scene.units.are_written || masses().all(|mass| EVERYDAY.holds(mass)) {
        return 1.0;
    }
    let [least, greatest] = [
        masses().fold(f64::INFINITY, f64::min),
        masses().fold(0.0, f64::max),
    ];
    libm::exp2(-((libm::log2(least) + libm::log2(greatest)) / 2.0).round())
}
