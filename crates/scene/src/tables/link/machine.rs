//! The keys of a link that make it part of a machine: its motor and its pulleys.

use carom_base::formula::Type;
use carom_base::geom::Disc;
use carom_base::span::Span;
use carom_model::{Bounds, MotorPart, Obstacle, Parameter, Shape, TableId, Timed, Vary};
use serde_json::{Value as Json, json};

use crate::compile::{Scope, When};
use crate::keys::names;
use crate::syntax::{
    LiveNumber, Node, OneOr, Planned, Problems, Slot, Value, is_keyframes, read_formula, table,
};

const MAX_PULLEYS: usize = 100;

#[derive(Clone, Debug)]
pub struct MotorValue(Timed);

impl Value for MotorValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<MotorValue> {
        Some(MotorValue(if is_keyframes(node) {
            Timed::Keyed(Planned::read(node, slot, problems)?.0)
        } else if node.get_ref().is_str() {
            Timed::Value(Vary::Formula(read_formula(
                node,
                slot,
                Some(Type::Number),
                When::Firing,
                problems,
            )?))
        } else {
            Timed::Value(Vary::read(node, slot, problems)?)
        }))
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [Vary::schema(bounds), LiveNumber::schema(bounds)] })
    }
}

table! {
    MotorKeys {
        /// Degrees clockwise, or pixels along `direction`, per unit of time.
        speed: MotorValue, of |_: &Node, stroke| MotorPart::Speed.dimension(stroke), = 0;
        /// The most torque or force. Default: no limit.
        force: Option<MotorValue>, of |_: &Node, stroke| MotorPart::Force.dimension(stroke), in Bounds::real(0.0, 1e15);
    }
}

impl MotorKeys {
    pub fn values(&self) -> [Timed; 2] {
        [
            self.speed.0.clone(),
            self.force
                .as_ref()
                .map_or(Timed::Value(Vary::Fixed(f64::INFINITY)), |force| {
                    force.0.clone()
                }),
        ]
    }
}

/// The name of a table of discs or of one of them, or a point.
pub type Pulley = OneOr<String, [f64; 2]>;

/// `span` is that of `via`.
pub fn read_pulleys(
    via: &[Pulley],
    span: Span,
    obstacles: &[Obstacle],
    scope: Scope,
    problems: &mut Problems,
) -> Option<Vec<Disc>> {
    let mut pulleys = Vec::new();
    for pulley in via {
        let name = match pulley {
            OneOr::One(name) => name,
            OneOr::Many(point) => {
                pulleys.push(Disc {
                    centre: (*point).into(),
                    radius: 0.0,
                });
                continue;
            }
        };
        let (table, index) = names::table_or_item(name, "via", span, &[], scope, problems)?;
        let is_named = |obstacle: &&Obstacle| {
            TableId::Obstacles(obstacle.table) == table
                && index.is_none_or(|index| index == obstacle.index)
        };
        let named: Vec<&Obstacle> = obstacles.iter().filter(is_named).collect();
        if named.is_empty()
            || !named
                .iter()
                .all(|obstacle| matches!(obstacle.shape, Shape::Disc { .. }))
        {
            return problems.error(
                span,
                format!("`{name}` is no disc obstacle"),
                "a rope runs round an [[obstacle]] with `shape = \"disc\"`, or a point `[x, y]`",
            );
        }
        let moves = |obstacle: &&Obstacle| {
            obstacle.trajectory.as_ref().is_some_and(|trajectory| {
                [Parameter::X, Parameter::Y, Parameter::Radius]
                    .iter()
                    .any(|&parameter| !trajectory[parameter].is_fixed())
            })
        };
        if named.iter().any(moves) {
            return problems.error(
                span,
                format!("the pulley `{name}` moves"),
                "a pulley may spin, but its place and its radius must stay as they are",
            );
        }
        pulleys.extend(named.iter().map(|obstacle| Disc {
            centre: obstacle.position,
            radius: obstacle.half_width,
        }));
    }
    if pulleys.len() > MAX_PULLEYS {
        return problems.error(
            span,
            "this rope has too many pulleys",
            format!("the limit is {MAX_PULLEYS}"),
        );
    }
    Some(pulleys)
}
