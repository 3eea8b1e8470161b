//! `[[force]]`.

use carom_base::formula::Type;
use carom_model::{Attraction, Bounds, Dimension, Force, Formula, Group, PairForce, TableId};

use crate::compile::PairKind;
use crate::compile::{Among, RuleItems, Scope, When};
use crate::keys::turning;
use crate::keys::{Context, names};
use crate::syntax::{Node, Problems, Slot, Unchecked, Value, read_formula, table};

use serde_json::Value as Json;

table! {
    ForceKeys {
        /// The name of the table that feels it. Default: all bodies.
        body: Option<String>;
        /// A field: two formulas of the body and the time. `["-vy * 2", "vx * 2"]` is a magnetic field, and `["200 - x",
        /// "200 - y"]` a bowl.
        acceleration: Option<[Component; 2]>, of Dimension::ACCELERATION;
        /// G: an acceleration toward each body of `toward`, of G × its mass × d / (d² + `softening`²)^1.5 at a distance d.
        /// Negative repels. It may be a formula of the scene.
        attraction: Option<Unchecked>, of Dimension::ATTRACTION, in Bounds::real(-1e15, 1e15);
        /// The name of the table that attracts, or that has the `other` of each pair. Default: all other bodies; for `pair`, those of `body`.
        toward: Option<String>;
        /// Attraction is gentler within about this distance, in pixels.
        softening: f64, of Dimension::LENGTH, in Bounds::NOT_NEGATIVE, = 0;
        /// The [force between each two bodies](links.md#forces-between-pairs), as a formula of `distance`, `body.…` and `other.…`. Positive repels.
        pair: Option<Unchecked>, of Dimension::FORCE, in Bounds::real(-1e30, 1e30);
        /// Bodies that are farther apart than this have no `pair` force. Default: no limit.
        range: Option<f64>, of Dimension::SIZE, in Bounds::LENGTH;
    }
}

/// A field's acceleration along one axis.
#[derive(Clone, Debug)]
pub struct Component(Formula);

impl Value for Component {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        read_formula(node, slot, Some(Type::Number), When::Firing, problems).map(Component)
    }

    fn schema(bounds: Bounds) -> Json {
        f64::schema(bounds)
    }
}

/// Force number `index`, which is `node`.
pub fn read(node: &Node, index: usize, context: &mut Context) -> Option<Force> {
    let symbols = context.symbols;
    let group = read_group(node, "body", context);
    let toward = read_group(node, "toward", context);
    let of_scene = Scope::of_scene(symbols, symbols.seed.named("force").nth(index as u64));
    let of_body = Scope {
        own: Among::of(group),
        ..of_scene
    };
    let slot = Slot {
        scope: Some(&of_body),
        ..Slot::new("[[force]]")
    };
    let problems = &mut *context.problems;
    let keys = ForceKeys::read(node, slot, problems)?;

    if !keys.attraction.is_written() {
        if !keys.acceleration.is_written() && !keys.pair.is_written() {
            let hint = "give it an `acceleration`, an `attraction` or a `pair`";
            return problems.error(keys.span, "this force does nothing", hint);
        }
        if !keys.pair.is_written() {
            problems.no_effect(
                keys.toward.span,
                "toward",
                "it needs an `attraction` or a `pair`",
            );
        }
        problems.no_effect(keys.softening.span, "softening", "it needs an `attraction`");
    }
    if !keys.pair.is_written() {
        problems.no_effect(keys.range.span, "range", "it needs a `pair`");
    }
    let others = if keys.toward.is_written() {
        toward
    } else {
        group
    };
    let of_pair = Scope {
        rule: Some(RuleItems {
            body: Among::of(group),
            other: Among::of(others),
            is_contact: false,
            is_pair: true,
        }),
        ..of_body
    };
    let law = keys.pair.as_ref();
    let law = law.and_then(|written| written.compile("pair", Type::Number, &of_pair, problems));
    let strength = keys.attraction.as_ref();
    let strength = strength
        .and_then(|written| written.compile("attraction", Type::Number, &of_scene, problems));
    let field = keys.acceleration.value.clone();
    context.needs.accelerates = true;
    Some(Force {
        group,
        field: field.map(|pair| {
            turning::formulas(
                pair.map(|component| component.0),
                PairKind::Vector,
                context.symbols.frame_at(node.span()),
            )
        }),
        attraction: strength.map(|strength| Attraction {
            strength,
            toward,
            softening: *keys.softening,
        }),
        pair: law.map(|law| PairForce {
            law: law.with_powers_multiplied_out(),
            others,
            range: keys.range.unwrap_or(f64::INFINITY),
        }),
    })
}

/// All bodies, if `key` is not written or will not do.
fn read_group(node: &Node, key: &str, context: &mut Context) -> Group {
    let name = node.get_ref().get(key)?;
    let table = names::group(name, context.symbols, context.problems)??;
    if let TableId::Obstacles(_) = table {
        let hint = "name a table of balls or blocks; a body with `fixed = true` stays where it is";
        return context
            .problems
            .error(name.span(), format!("`{key}` cannot be an obstacle"), hint);
    }
    names::is_single(table, name.span(), context.symbols, context.problems).then_some(table)
}
