//! `[vars]`, `[formulas]`, and the `vars` of a table.

use super::units;
use carom_base::color::Rgba;
use std::cell::Cell;
use std::collections::BTreeMap;

use carom_base::formula::{Type, is_word, parse, truth};
use carom_base::geom::{Vec2, vec2};
use carom_base::random::ItemSeed;
use carom_model::{Bounds, Evaluator, Formula, ItemVar, Property, Subject, TableId, Vary};

use super::order::in_order;
use crate::compile::{
    Among, MAX_ITEM_VARS, SceneVar, Scope, StartWorld, Symbols, When, is_built_in,
};
use crate::syntax::Toml;
use crate::syntax::number;
use crate::syntax::overrides::{is_set, plain_text};
use crate::syntax::{Node, Problems, Slot, Value, each_of, read_formula, vary_of};
use carom_base::span::Span;

use serde_json::{Value as Json, json};

/// It is only checked to be a table here. Its values are read once the scene's names are known.
#[derive(Clone, Debug)]
pub struct VarsKey;

impl Value for VarsKey {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<VarsKey> {
        node.get_ref()
            .as_table()
            .map(|_| VarsKey)
            .or_else(|| slot.mismatch(node, "a table, such as `{ hp = 3 }`", problems))
    }

    fn schema(_: Bounds) -> Json {
        json!({ "type": "object", "additionalProperties": { "anyOf": [Vary::schema(Bounds::FINITE), { "type": "boolean" }] } })
    }
}

/// The name, its span and the value of each var of `table`, by name.
pub fn entries<'n, 'text>(table: &'n Node<'text>) -> Vec<(&'n str, Span, &'n Node<'text>)> {
    entries_of(table, "vars")
}

fn entries_of<'n, 'text>(
    table: &'n Node<'text>,
    key: &str,
) -> Vec<(&'n str, Span, &'n Node<'text>)> {
    let vars = table
        .get_ref()
        .get(key)
        .and_then(|vars| vars.get_ref().as_table());
    let mut entries: Vec<_> = vars
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.get_ref().as_ref(), name.span(), value))
        .collect();
    entries.sort_by_key(|entry| entry.0);
    entries
}

pub fn check_name(
    what: &str,
    is_of_items: bool,
    name: &str,
    span: Span,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<()> {
    let seen = symbols.seen_from(span);
    // What a part declares for all its items hides the same name round it.
    let is_taken = |has: bool, has_own: bool| has_own || (has && is_of_items);
    let (cause, hint) = if !is_word(name) {
        (
            "it is not one word",
            "use letters, digits and `_`, and start with a letter",
        )
    } else if is_built_in(name) {
        ("that name is built in", "choose another")
    } else if is_taken(seen.tables.has(name), seen.tables.has_own(name)) {
        ("a table has that name", "rename one of them")
    } else if is_taken(seen.vars.has(name), seen.vars.has_own(name)) {
        ("the scene has a var of that name", "rename one of them")
    } else if is_taken(seen.formulas.has(name), seen.formulas.has_own(name)) {
        ("a formula has that name", "rename one of them")
    } else {
        return Some(());
    };
    problems.error(
        span,
        format!("a {what} cannot be named `{name}`: {cause}"),
        hint,
    )
}

/// In `each`, words that all stand in quotes are text, and no formulas.
fn read_value(
    node: &Node,
    name: &str,
    scope: &Scope,
    count: u64,
    when: When,
    problems: &mut Problems,
) -> Option<(Vary, Type)> {
    let slot = Slot {
        table: "vars",
        bounds: Bounds::FINITE,
        count,
        scope: Some(scope),
        ..Slot::new(name)
    };
    let texts: Option<Vec<&str>> =
        each_of(node).and_then(|items| items.iter().map(|item| item.get_ref().as_str()).collect());
    if let Some(texts) = texts {
        let unquoted = |text: &str| {
            text.strip_prefix('\'')
                .and_then(|text| text.strip_suffix('\''))
                .unwrap_or(text)
                .to_owned()
        };
        let numbers = texts
            .iter()
            .map(|text| Vary::Fixed(scope.symbols.texts.number_of(&unquoted(text))));
        return Some((Vary::Each(numbers.collect()), Type::Text));
    }
    if let Some(flag) = node.get_ref().as_bool() {
        return Some((Vary::Fixed(truth(flag)), Type::Number));
    }
    if !node.get_ref().is_str() {
        return Some((Vary::read(node, slot, problems)?, Type::Number));
    }
    let formula = read_formula(node, slot, None, when, problems)?;
    let kind = formula.kind;
    Some((vary_of(formula), kind))
}

/// The bare names in every formula below `node`, each with where that formula is.
fn names_in<'n>(node: &'n Node) -> Vec<(&'n str, &'n Node<'n>)> {
    let value = node.get_ref();
    if let Some(syntax) = value.as_str().and_then(|text| parse(text).ok()) {
        return syntax
            .names()
            .into_iter()
            .map(|(name, _)| (name, node))
            .collect();
    }
    // These keys hold words, and no formulas.
    let below = value
        .as_table()
        .into_iter()
        .flat_map(|table| table.iter())
        .filter(|(key, _)| !["each", "length", "angle"].contains(&key.get_ref().as_ref()))
        .map(|(_, value)| value);
    below
        .chain(value.as_array().into_iter().flatten())
        .flat_map(names_in)
        .collect()
}

/// Stands for that table among the names of vars, none of which has brackets.
const UNITS: &str = "[units]";

/// Works out the scene's vars, the size of the canvas and the units, since each may read the others.
pub fn declare_scene_vars(root: &Node, symbols: &mut Symbols, problems: &mut Problems) {
    let mut nodes = BTreeMap::new();
    for (name, span, node) in entries(root) {
        if check_name("var", false, name, span, symbols, problems).is_none() {
            continue;
        }
        nodes.insert(name, node);
        let var = symbols.scene_vars.len() as u32;
        symbols
            .names
            .vars
            .declare(&symbols.parts, root.span(), name, var);
        let name = format!("{}{name}", symbols.part_at(root.span()).prefix);
        symbols.scene_vars.push(SceneVar {
            name,
            kind: Type::Number,
            is_assigned: false,
            is_used: Cell::new(!is_set(span)),
        });
        symbols.start_values.push(1.0);
    }
    for (name, span, node) in entries_of(root, "formulas") {
        if let Some(text) = check_name("formula", false, name, span, symbols, problems)
            .and_then(|()| formula_text(name, node, problems))
        {
            symbols
                .names
                .formulas
                .declare(&symbols.parts, span, name, (text, span));
            nodes.insert(name, node);
        }
    }
    *canvas_at(root.span(), symbols) = vec2(600.0, 400.0);
    for side in ["width", "height"] {
        nodes.extend(
            root.get_ref()
                .get("canvas")
                .and_then(|canvas| Some((side, canvas.get_ref().get(side)?))),
        );
    }
    nodes.extend(root.get_ref().get("units").map(|units| (UNITS, units)));
    let needs = |name: &str| {
        let mut reads = names_in(nodes[name]);
        match name {
            UNITS => reads.extend(["width", "height"].map(|side| (side, nodes[name]))),
            "width" | "height" => {}
            // A var reads the size of the canvas in units.
            _ => {
                let is_side = |read: &&(&str, &Node)| matches!(read.0, "width" | "height");
                reads.extend(reads.iter().find(is_side).map(|read| (UNITS, read.1)));
            }
        }
        reads.retain(|(read, _)| nodes.contains_key(read));
        reads
    };
    let order = match in_order(nodes.keys().copied(), needs) {
        Ok(order) => order,
        Err(cycle) => {
            let names: Vec<&str> = cycle.path.to_vec();
            let text = cycle.cause.get_ref().as_str().unwrap_or_default();
            return report_cycle(cycle.cause.span(), text, &names, problems);
        }
    };
    for name in order {
        if symbols.seen_from(root.span()).formulas.has_own(name) {
            continue;
        }
        work_out_scene_var(name, nodes[name], root.span(), symbols, problems);
    }
}

/// Only its syntax can be checked here, since its names mean what they do where it is used.
fn formula_text(name: &str, node: &Node, problems: &mut Problems) -> Option<String> {
    let text = number(node.get_ref()).map(|number| number.to_string());
    let text = text.or_else(|| String::read(node, Slot::new(name), problems))?;
    match parse(&text) {
        Ok(_) => Some(text),
        Err(mistake) => problems.mistake(node.span(), &text, mistake),
    }
}

/// `names` each read the next, and the last reads the first in `text`.
pub fn report_cycle(span: Span, text: &str, names: &[&str], problems: &mut Problems) {
    let first = names[0];
    let place = parse(text)
        .ok()
        .and_then(|syntax| syntax.names().into_iter().find(|found| found.0 == first))
        .map_or(0..0, |found| found.1);
    let shown = names[..names.len().min(20)].join(" → ");
    let mistake = carom_base::formula::FormulaError::new(
        &place,
        format!("`{first}` depends on itself: {shown} → {first}"),
        "this cycle has no value to start from: give one of them a plain number",
    );
    problems.mistake::<()>(span, text, mistake);
}

fn canvas_at(place: Span, symbols: &mut Symbols) -> &mut Vec2 {
    match symbols.parts.at(place) {
        0 => &mut symbols.canvas,
        part => &mut symbols.parts.all[part].frame.size,
    }
}

/// `place` is in the scene or the part that has it.
fn work_out_scene_var(
    name: &str,
    node: &Node,
    place: Span,
    symbols: &mut Symbols,
    problems: &mut Problems,
) -> Option<()> {
    if name == UNITS {
        let units = units::read(node, symbols.frame_at(place).size, symbols)?;
        match symbols.parts.at(place) {
            0 => symbols.units = units,
            part => {
                let (frame, scale) = (
                    &mut symbols.parts.all[part].frame,
                    symbols.units.pixels / units.pixels,
                );
                (frame.size, frame.origin) = (frame.size * scale, units.origin * scale);
            }
        }
        return Some(());
    }
    let seed = symbols.part_at(place).seed;
    let scope = Scope::of_scene(symbols, seed.named("scene"));
    if let "width" | "height" = name {
        // Its problems are reported with the rest of `[canvas]`.
        let slot = Slot {
            table: "canvas",
            bounds: Bounds::COUNTING,
            scope: Some(&scope),
            ..Slot::new(name)
        };
        let length = f64::read(node, slot, &mut Problems::default())?;
        let canvas = canvas_at(place, symbols);
        *(if name == "width" {
            &mut canvas.x
        } else {
            &mut canvas.y
        }) = length;
        return Some(());
    }
    let (value, kind) = work_out(
        node,
        name,
        &scope,
        ItemSeed::new(seed.named("vars"), 0),
        problems,
    )?;
    let var = *symbols.seen_from(place).vars.get(name)? as usize;
    symbols.scene_vars[var].kind = kind;
    symbols.start_values[var] = value;
    Some(())
}

/// The value of a var that is worked out on loading.
pub fn work_out(
    node: &Node,
    name: &str,
    scope: &Scope,
    item: ItemSeed,
    problems: &mut Problems,
) -> Option<(f64, Type)> {
    let (value, kind) = read_value(node, name, scope, 1, When::Load, problems)?;
    Some((
        work_out_vary(&value, name, item, scope.symbols, problems)?,
        kind,
    ))
}

/// For a value that reads no item.
pub fn work_out_vary(
    value: &Vary,
    key: &str,
    item: ItemSeed,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<f64> {
    if let Some(fault) = value
        .formulas()
        .into_iter()
        .find_map(|formula| symbols.work_out(formula).err())
    {
        return problems.fault(&fault, "");
    }
    let work_out = |formula: &Formula| {
        Evaluator::new(&StartWorld::new(symbols)).value(formula, Subject::default())
    };
    Some(value.for_item(item, key, &work_out))
}

/// What gives a var a value that has been worked out. A colour is given as the text that names it.
pub fn literal<'t>((value, kind): (f64, Type), symbols: &Symbols, span: Span) -> Node<'t> {
    match kind {
        Type::Text => plain_text(&format!("'{}'", symbols.texts.get(value).text), span),
        Type::Color => plain_text(&Rgba::from_number(value).to_string(), span),
        Type::Number | Type::Item => Node::new(span, Toml::String(format!("{value:e}").into())),
    }
}

/// Gives each name of a var of items its place and its type.
pub fn declare_item_vars(
    tables: &[(TableId, &Node)],
    symbols: &mut Symbols,
    problems: &mut Problems,
) {
    let mut firsts = Vec::new();
    for &(table, node) in tables {
        for (name, span, value) in entries(node) {
            if check_name("var", true, name, span, symbols, problems).is_none() {
                continue;
            }
            if !symbols.item_vars.contains_key(name) {
                if firsts.len() == MAX_ITEM_VARS {
                    return problems.reject(
                        span,
                        "the scene's items have too many vars",
                        format!("the limit is {MAX_ITEM_VARS} names"),
                    );
                }
                symbols
                    .item_vars
                    .insert(name.to_owned(), (firsts.len() as u32, Type::Number));
                firsts.push((name, table, value));
            }
            symbols
                .contents
                .entry(table)
                .or_default()
                .vars
                .insert(name.to_owned());
        }
    }
    // A var's type may be that of another, so they are gone over until none changes.
    for _ in 0..firsts.len() {
        let before = symbols.item_vars.clone();
        for &(name, table, value) in &firsts {
            let scope = Scope {
                own: Among::Table(table),
                ..Scope::of_scene(symbols, symbols.seed)
            };
            if let Some((_, kind)) = read_value(
                value,
                name,
                &scope,
                1,
                When::Birth,
                &mut Problems::default(),
            ) {
                symbols
                    .item_vars
                    .entry(name.to_owned())
                    .and_modify(|var| var.1 = kind);
            }
        }
        if symbols.item_vars == before {
            break;
        }
    }
    let gathered = symbols.gathered.get_mut();
    gathered.tracked = Default::default();
    gathered.color_reads.clear();
}

/// Reads the vars of the table at `node`, and those that its keyframes need. So its other keys must be read first.
pub fn read_item_vars(
    node: &Node,
    count: u64,
    scope: &Scope,
    problems: &mut Problems,
) -> Vec<ItemVar> {
    let mut vars = std::mem::take(&mut scope.symbols.gathered.borrow_mut().unnamed_vars);
    for (name, _, value) in entries(node) {
        let Some(&(var, expected)) = scope.symbols.item_vars.get(name) else {
            continue;
        };
        let Some((read, kind)) = read_value(value, name, scope, count, When::Birth, problems)
        else {
            continue;
        };
        if kind == expected {
            vars.push(ItemVar {
                var,
                key: format!("vars.{name}"),
                value: read,
            });
        } else {
            let message = format!(
                "`{name}` is {} here, but {} in an earlier table",
                kind.describe(),
                expected.describe()
            );
            problems.reject(
                value.span(),
                message,
                "give it one type in all tables, or rename one",
            );
        }
    }
    vars
}

/// What each of an item's values is worked out from: formulas, and other values.
pub type Sources<'a> = (Vec<&'a Formula>, Vec<Property>);

/// `vars`, each after those that it reads; `None` if a var or a key depends on itself.
pub fn ordered<'a>(
    vars: &'a [ItemVar],
    sources: impl Fn(Property) -> Sources<'a>,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<Vec<ItemVar>> {
    let var_of = |property| vars.iter().find(|var| Property::Var(var.var) == property);
    let needs = |property: Property| {
        let (formulas, others) = var_of(property).map_or_else(
            || sources(property),
            |var| (var.value.formulas(), Vec::new()),
        );
        let read = formulas.into_iter().flat_map(|formula| {
            formula
                .reads
                .own
                .iter()
                .map(move |&read| (read, Some(formula)))
        });
        read.chain(others.into_iter().map(|other| (other, None)))
            .collect()
    };
    let all = vars
        .iter()
        .map(|var| Property::Var(var.var))
        .chain(carom_model::PROPERTIES.map(|known| known.1));
    match in_order(all, needs) {
        Ok(order) => Some(order.into_iter().filter_map(var_of).cloned().collect()),
        Err(mut cycle) => {
            // The mark goes on a formula, and a step such as from a mass to a radius has none.
            let cause_of = |path: &[Property]| {
                needs(path[path.len() - 1]).into_iter().find_map(
                    |(read, cause): (Property, Option<&Formula>)| cause.filter(|_| read == path[0]),
                )
            };
            for _ in 0..cycle.path.len() {
                if cause_of(&cycle.path).is_none() {
                    cycle.path.rotate_left(1);
                }
            }
            let source = &cause_of(&cycle.path)?.source;
            let names: Vec<&str> = cycle
                .path
                .iter()
                .map(|&property| symbols.name_of(property))
                .collect();
            report_cycle(source.place, &source.text, &names, problems);
            None
        }
    }
}
