//! A rule's `set` and `add`, and the `set` of a spawn.

use carom_base::formula::Type;
use carom_model::{
    Bounds, Formula, MAX_CHANGING_SIDES, MotorPart, Obstacle, Parameter, Property, Setting, TableId,
};

use crate::compile::{Among, Scope};
use crate::keys::turning;
use crate::syntax::{Node, Problems, Slot, Unchecked, Value};
use crate::tables::body::BodyKeys;
use crate::tables::obstacle::ObstacleKeys;
use carom_base::span::Span;

use serde_json::{Value as Json, json};

const OF_BODIES: [&str; 12] = [
    "x",
    "y",
    "vx",
    "vy",
    "speed",
    "radius",
    "mass",
    "angle",
    "spin",
    "friction",
    "restitution",
    "drag",
];
const OF_OBSTACLES: [&str; 9] = [
    "x", "y", "angle", "spin", "radius", "gap", "size.x", "size.y", "sides",
];

/// Each name, where it is written, and its value; in order of name.
#[derive(Clone, Debug)]
pub struct Settings(Vec<(String, Span, Unchecked)>);

impl Value for Settings {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Settings> {
        let table = node
            .get_ref()
            .as_table()
            .or_else(|| slot.mismatch(node, "a table, such as `{ score = 1 }`", problems))?;
        let mut settings = Vec::new();
        for (name, value) in table {
            let slot = Slot {
                key: name.get_ref(),
                bounds: Bounds::FINITE,
                ..slot
            };
            // TOML reads `gravity.y = 0` as a table in a table.
            let has_members = slot.scope.is_some_and(|scope| {
                let seen = scope.symbols.seen_from(name.span());
                seen.links.has(slot.key)
                    || seen
                        .uses
                        .has(slot.key.split('[').next().unwrap_or_default())
            });
            if value.get_ref().is_table()
                && (has_members || ["gravity", "size", "motor"].contains(&slot.key))
            {
                let parts = Settings::read(value, slot, problems)?.0;
                settings.extend(
                    parts
                        .into_iter()
                        .map(|(part, span, value)| (format!("{}.{part}", slot.key), span, value)),
                );
            } else {
                settings.push((
                    slot.key.to_owned(),
                    name.span(),
                    Unchecked::read(value, slot, problems)?,
                ));
            }
        }
        settings.sort_by(|a, b| a.0.cmp(&b.0));
        Some(Settings(settings))
    }

    fn schema(_: Bounds) -> Json {
        json!({ "type": "object", "additionalProperties": { "type": ["number", "string", "boolean", "object"] } })
    }
}

/// Whose values are changed, and how.
pub struct Change<'a> {
    pub whose: Among,
    pub is_added: bool,
    /// All the scene's obstacles.
    pub obstacles: &'a [Obstacle],
}

impl Settings {
    /// `scope` is that of the formulas.
    pub fn compile(
        &self,
        change: &Change,
        scope: &Scope,
        problems: &mut Problems,
    ) -> Vec<(Setting, Span, Formula)> {
        let mut compiled = Vec::new();
        for (name, span, value) in &self.0 {
            let Some((setting, kind)) = setting_named(name, *span, change, scope, problems) else {
                continue;
            };
            if change.is_added && kind != Type::Number {
                problems.reject(
                    *span,
                    format!("`{name}` is {}, which cannot be added to", kind.describe()),
                    "use `set`",
                );
                continue;
            }
            let bounds = if change.is_added {
                Bounds::FINITE
            } else {
                setting.bounds(!change.whose.may_be_obstacle())
            };
            let dimension = setting.dimension(|link| scope.symbols.strokes[link]);
            compiled.extend(
                value
                    .within(bounds)
                    .of(if change.is_added {
                        dimension.difference()
                    } else {
                        dimension
                    })
                    .compile(name, kind, scope, problems)
                    .map(|formula| (setting, *span, formula)),
            );
        }
        if let Some(&(_, span, _)) = compiled.first() {
            turning::settings(
                &mut compiled,
                change.is_added,
                scope.symbols.frame_at(span),
                problems,
            );
        }
        compiled
    }
}

fn setting_named(
    name: &str,
    span: Span,
    change: &Change,
    scope: &Scope,
    problems: &mut Problems,
) -> Option<(Setting, Type)> {
    let symbols = scope.symbols;
    let seen = symbols.seen_from(span);
    if let Some(&var) = seen.vars.get(name) {
        return Some((
            Setting::SceneVar(var),
            symbols.scene_vars[var as usize].kind,
        ));
    }
    if let Some((&link, part)) = name
        .split_once('.')
        .and_then(|(link, part)| Some((seen.links.get(link)?, part)))
    {
        return match part.strip_prefix("motor.").unwrap_or(part) {
            "speed" => Some((Setting::Motor(link, MotorPart::Speed), Type::Number)),
            "force" => Some((Setting::Motor(link, MotorPart::Force), Type::Number)),
            _ => problems.error(
                span,
                format!("a rule cannot change `{name}`"),
                "it can change the `speed` and the `force` of a link's motor",
            ),
        };
    }
    if name.starts_with("motor.") {
        return problems.error(
            span,
            "say whose motor is meant",
            "give its [[link]] a `name`, and write `set.NAME.speed` or `set.NAME.force`",
        );
    }
    let mut own: Vec<&str> = change
        .whose
        .contents(symbols)
        .into_iter()
        .flat_map(|contents| &contents.vars)
        .map(String::as_str)
        .collect();
    own.sort_unstable();
    own.dedup();
    own.extend(OF_BODIES.iter().filter(|_| change.whose.may_be_body()));
    own.extend(
        OF_OBSTACLES.iter().filter(|name| {
            change.whose.may_be_obstacle() && some_obstacle_has(name, change, scope)
        }),
    );
    let var = symbols.item_vars.get(name);
    let has_var = change
        .whose
        .contents(symbols)
        .iter()
        .any(|contents| contents.vars.contains(name));
    let property = Property::named(name).or(Property::yielding(name).filter(|_| !has_var));
    let is_part = matches!(change.whose, Among::Table(TableId::Bodies(table)) if symbols.ownerships.contains_key(&table));
    match (name, property, var) {
        ("gravity.x", ..) => Some((Setting::GravityX, Type::Number)),
        ("gravity.y", ..) => Some((Setting::GravityY, Type::Number)),
        ("x" | "y" | "vx" | "vy" | "speed" | "angle" | "spin", ..) if is_part => problems.error(
            span,
            format!("a part has the `{name}` that its owner gives it"),
            "change the owner's, with `target = \"owner\"`; for a limb that moves, use a [[link]]",
        ),
        (_, Some(property), _) if own.contains(&name) => {
            Some((Setting::Own(property), Type::Number))
        }
        (_, _, Some(&(var, kind))) if own.contains(&name) => {
            Some((Setting::Own(Property::Var(var)), kind))
        }
        ("gravity", ..) => problems.error(
            span,
            "gravity is set one part at a time",
            "write `gravity.y` or `gravity.x`",
        ),
        (_, Some(Property::Color), _) => problems.error(
            span,
            "a colour is not changed by `set`",
            "write `color = …` in the rule itself",
        ),
        (_, Some(Property::Sides), _) => problems.error(
            span,
            "this rule's target has no `sides` to change",
            format!("it must be an obstacle with `shape = \"polygon\"` and at most {MAX_CHANGING_SIDES} `sides`. `target = \"other\"` acts on what was hit"),
        ),
        (_, Some(_), _) | (_, _, Some(_)) => {
            let hint = match change.whose {
                Among::Nothing => "say whose, with `body` or `target`".to_owned(),
                _ => format!(
                    "it has: {}. `target = \"other\"` acts on what was hit",
                    own.join(", ")
                ),
            };
            problems.error(
                span,
                format!("this rule's target has no `{name}` to change"),
                hint,
            )
        }
        _ if is_key_of_items(name) => problems.error(
            span,
            format!("a rule cannot change `{name}`"),
            format!(
                "it can change vars, `gravity.x`, `gravity.y`{}. A live key, such as `opacity` or `glow`, can follow a var",
                own.iter().map(|name| format!(", `{name}`")).collect::<String>()
            ),
        ),
        _ => {
            let known = own
                .into_iter()
                .chain(seen.vars.names())
                .chain(["gravity.x", "gravity.y"]);
            let hint = problems.did_you_mean(name, known);
            problems.error(
                span,
                format!("there is no var named `{name}`"),
                hint.unwrap_or("declare it in `[vars]` or a table's `vars`".to_owned()),
            )
        }
    }
}

fn is_key_of_items(name: &str) -> bool {
    let mut keys = BodyKeys::keys().iter().chain(ObstacleKeys::keys());
    keys.any(|key| key.name == name)
}

fn some_obstacle_has(name: &str, change: &Change, scope: &Scope) -> bool {
    let Some(parameter) = Property::named(name)
        .or(Property::yielding(name))
        .and_then(Parameter::of)
    else {
        return false;
    };
    let mut possible = change
        .obstacles
        .iter()
        .filter(|obstacle| {
            change
                .whose
                .may_come_from(obstacle.table_id(), scope.symbols)
        })
        .peekable();
    possible.peek().is_none() || possible.any(|obstacle| obstacle.has(parameter))
}
