//! `[[draw]]`: whom a drawing is for, and how it looks.

use carom_base::geom::Vec2;
use carom_model::{
    Copies, Drawing, DrawnShape, Evaluator, Formula, Group, ItemAction, Live, Property, Subject,
    Units, Vary,
};

use super::keys as drawn_shape;
use super::keys::{DrawKeys, Space};
use crate::compile::{Among, DrawnScope, Scope, StartWorld};
use crate::compile::{PairKind, PartFrame};
use crate::keys::has_keyword;
use crate::keys::shadow;
use crate::keys::turning::Turning;
use crate::keys::{Blend, Context, ImageKeys, Painted, images, names, paint, text, text_of};
use crate::syntax::{Node, Slot, Value};
use crate::tables::rule::WrittenRule;

/// Drawing number `index`, which is `node`.
pub fn read(
    node: &Node,
    index: usize,
    rules: &[WrittenRule],
    context: &mut Context,
) -> Option<Drawing> {
    let symbols = context.symbols;
    let leaves_it =
        |action: &ItemAction| matches!(action, ItemAction::Draw(drawing) if *drawing == index);
    let leavers: Vec<usize> = (0..rules.len())
        .filter(|&rule| rules[rule].rule.item_actions.iter().any(leaves_it))
        .collect();
    let scopes: Vec<Scope> = leavers
        .iter()
        .map(|&rule| rules[rule].scope(symbols))
        .collect();
    let named = node
        .get_ref()
        .get("for")
        .and_then(|name| names::group(name, symbols, context.problems));
    // There is one field for a table, and not one for each of its items.
    let is_field = has_keyword(node, "shape", "field");
    let group = named.filter(|_| !is_field);
    let seed = text_of(node, "name").map_or(symbols.seed.named("draw").nth(index as u64), |name| {
        symbols.part_at(node.span()).seed.named("draw").named(name)
    });
    let scope = Scope {
        own: group
            .map(Among::of)
            .or(scopes.iter().map(|scope| scope.own).reduce(Among::or))
            .unwrap_or(Among::Nothing),
        drawn: Some(DrawnScope {
            drawing: Some(index),
            rules: &scopes,
            has_value: false,
        }),
        ..Scope::of_scene(symbols, seed)
    };
    let mut keys = DrawKeys::read(
        node,
        Slot {
            scope: Some(&scope),
            ..Slot::new("[[draw]]")
        },
        context.problems,
    )?;
    if let Some(turning) = Turning::of(keys.span, &scope).filter(|_| *keys.space == Space::World) {
        turning.live_angle(&mut keys.angle.value);
        keys.position
            .value
            .iter_mut()
            .for_each(|position| turning.live_position(&mut position.0));
    }
    let keys = &keys;
    let thens = std::mem::take(&mut symbols.gathered.borrow_mut().thens);
    let copies = read_copies(keys, group, !leavers.is_empty(), context);
    let shape = drawn_shape::read(keys, named, context)?;
    let is_for_bodies = group.is_some() && scope.own.may_be_body();
    if matches!(shape, DrawnShape::Forces { .. }) && !is_for_bodies && context.problems.errors == 0
    {
        context.problems.reject(
            keys.r#for.span.or(keys.shape.span),
            "a diagram of forces needs `for`, with the name of a table of bodies",
            "it shows the forces on each of those",
        );
    }
    if let Some(label) = &*keys.label {
        text::warn_of_missing_characters(
            &label.0,
            &context.typeface.clone(),
            keys.label.span,
            context,
        );
    }
    let painted = if scope.own.may_be_body() {
        Painted::Body
    } else {
        Painted::Obstacle
    };
    let thickness = match shape {
        DrawnShape::Grid { .. } => 1.0,
        DrawnShape::Field { .. } | DrawnShape::Axes { .. } => 1.5,
        DrawnShape::Track { .. } => 2.0,
        _ => 4.0,
    };
    let is_in_picture = *keys.space == Space::Picture;
    Some(Drawing {
        origin: origin(keys, &shape, context),
        shape,
        copies,
        count: Some(*keys.count as u32).filter(|&count| count != 1 && copies != Copies::Firings),
        is_in_picture,
        layer: *keys.layer,
        lifetime: keys.lifetime.value.clone(),
        position: keys.position.value.clone().map(|pair| pair.0),
        angle: keys.angle.value.clone(),
        spin: keys.spin.value.clone(),
        thickness: keys
            .thickness
            .value
            .clone()
            .unwrap_or(Live::AtBirth(Vary::Fixed(thickness))),
        coloring: (keys.color.is_written() || scope.own == Among::Nothing)
            .then(|| paint::read(&keys.color, painted, context)),
        fill: keys
            .fill
            .is_written()
            .then(|| paint::read_part(&keys.fill, context)),
        opacity: keys.opacity.value.clone(),
        glow: keys.glow.value.clone(),
        shadow: shadow::read(&keys.shadow),
        shine: *keys.shine,
        outline: keys.outline.as_ref().map(|outline| {
            (
                outline.width.value.clone(),
                paint::read_part(&outline.color, context),
            )
        }),
        label: keys.label.as_ref().map(|label| label.0.clone()),
        adds: *keys.blend == Blend::Add,
        image: read_image(keys, &scope, context),
        thens: leavers
            .iter()
            .enumerate()
            .map(|(place, &rule)| {
                (
                    rule,
                    thens.iter().map(|by_rule| by_rule[place].clone()).collect(),
                )
            })
            .collect(),
        seed,
    })
}

fn read_copies(
    keys: &DrawKeys,
    group: Option<Group>,
    is_left: bool,
    context: &mut Context,
) -> Copies {
    let problems = &mut *context.problems;
    if is_left {
        if keys.r#for.is_written() || (keys.count.is_written() && *keys.count != 0.0) {
            let hint = "remove that key: each firing leaves one, for the rule's target";
            problems.reject(
                keys.r#for.span.or(keys.count.span),
                "a rule leaves this drawing, so it cannot have `for`, or a `count` above 0",
                hint,
            );
        }
        return Copies::Firings;
    }
    problems.no_effect(
        keys.lifetime.span,
        "lifetime",
        "it is for a drawing that a rule leaves",
    );
    if *keys.count == 0.0 && problems.errors == 0 {
        problems.warn(
            keys.count.span,
            "this is never drawn",
            "give it a `name`, and a rule `draw = \"NAME\"`",
        );
    }
    context
        .symbols
        .gathered
        .borrow_mut()
        .tracked
        .groups
        .extend(group);
    group.map_or(Copies::Scene, Copies::Members)
}

/// Where it is without a `position` or an item.
fn origin(keys: &DrawKeys, shape: &DrawnShape, context: &Context) -> Vec2 {
    let (view, units) = (context.canvas.view, &context.symbols.units);
    let (frame, datum) = match *keys.space {
        Space::World => (
            context.symbols.frame_at(keys.span),
            units.datum(context.canvas.size),
        ),
        Space::Picture => (
            PartFrame {
                centre: view / 2.0,
                size: view,
                ..PartFrame::default()
            },
            Units::default().datum(view),
        ),
    };
    let point = match shape {
        DrawnShape::Grid { .. } | DrawnShape::Field { .. } => return datum,
        DrawnShape::Path { size: None, .. } if keys.file.is_some() => {
            frame.centre - frame.size / 2.0
        }
        DrawnShape::Path { size: None, .. } | DrawnShape::Axes { .. } => frame.origin,
        _ if keys.points.is_some() => frame.origin,
        _ => frame.centre,
    };
    frame.turn(point, PairKind::Point)
}

fn read_image(
    keys: &DrawKeys,
    scope: &Scope,
    context: &mut Context,
) -> Option<carom_model::Imagery> {
    let symbols = scope.symbols;
    let table = scope.own.table();
    let count = table
        .filter(|_| *keys.count <= 1.0)
        .map_or(*keys.count as u64, |table| symbols.rows(table));
    let name_of = |name: &Formula, index: u64| {
        let origin = table.map_or(0.0, |table| table.to_number());
        let overrides = [
            (Property::Index, index as f64),
            (Property::Number, index as f64 + 1.0),
            (Property::Origin, origin),
        ];
        Evaluator::new(&StartWorld::new(symbols))
            .text(
                name,
                Subject {
                    overrides: &overrides,
                    ..Subject::default()
                },
            )
            .unwrap_or_default()
    };
    images::read(
        ImageKeys {
            image: &keys.image,
            upright: &keys.upright,
            has_color: keys.color.is_written(),
        },
        count,
        scope,
        name_of,
        context,
    )
}
