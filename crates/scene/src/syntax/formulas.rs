//! Values that are formulas, and texts that hold them.

use carom_base::color::Rgba;
use carom_base::error::short;
use carom_base::formula::{Expr, Type};
use carom_base::random::Seed;
use carom_model::{Bounds, Dimension, Formula, FormulaSource, Quantity, TextPart};

use super::problems::Problems;
use super::tree::Node;
use super::value::{Slot, Value, number};
use crate::compile::{Scope, Site, When};
use carom_base::span::Span;

use serde_json::{Value as Json, json};

fn constant(value: f64, kind: Type, text: String, site: Site) -> Formula {
    Formula::new(
        Expr::Constant(value),
        kind,
        FormulaSource {
            key: site.key.to_owned(),
            text,
            place: site.place,
            bounds: site.bounds,
            conversion: site.conversion,
            seed: Seed::new(0),
        },
    )
}

/// One that is constant has to suit its key.
fn checked(formula: Formula, problems: &mut Problems) -> Option<Formula> {
    match formula.constant().map(|value| formula.checked(value)) {
        Some(Err(fault)) => problems.fault(&fault, ""),
        Some(Ok(value)) => Some(Formula::new(
            Expr::Constant(value),
            formula.kind,
            formula.source.clone(),
        )),
        None => Some(formula),
    }
}

fn compile(
    text: &str,
    scope: &Scope,
    wanted: Option<Type>,
    site: &Site,
    problems: &mut Problems,
) -> Option<Formula> {
    match scope.formula(text, wanted, site) {
        Ok(formula) => checked(formula, problems),
        Err(mistake) => problems.mistake(site.place, text, mistake),
    }
}

/// A number, or a formula of the type that is `wanted`.
pub fn read_formula(
    node: &Node,
    slot: Slot,
    wanted: Option<Type>,
    when: When,
    problems: &mut Problems,
) -> Option<Formula> {
    let site = slot.site(node.span(), when);
    match slot.formula_in(node) {
        Some((text, scope)) => compile(text, scope, wanted, &site, problems),
        None => f64::read(node, slot, problems)
            .map(|value| constant(value, Type::Number, short(value), site)),
    }
}

/// A colour in quotes, which may have placeholders.
pub fn read_color_text(
    node: &Node,
    slot: Slot,
    when: When,
    problems: &mut Problems,
) -> Option<Formula> {
    let site = slot.site(node.span(), when);
    let Some((text, scope)) = node
        .get_ref()
        .as_str()
        .filter(|text| text.contains('{'))
        .zip(slot.scope)
    else {
        return Rgba::read(node, slot, problems)
            .map(|color| constant(color.to_number(), Type::Color, color.to_string(), site));
    };
    match scope.color(text, &site) {
        Ok(formula) => checked(formula, problems),
        Err(mistake) => problems.mistake(node.span(), text, mistake),
    }
}

/// The list of `{ each = [...] }`, if `node` is just that and the list is not empty.
pub fn each_of<'n, 'text>(node: &'n Node<'text>) -> Option<&'n [Node<'text>]> {
    let table = node.get_ref().as_table().filter(|table| table.len() == 1)?;
    let items: &[Node] = table.get("each")?.get_ref().as_array()?;
    Some(items).filter(|items| !items.is_empty())
}

pub fn each_schema(item: Json) -> Json {
    let each = json!({ "type": "array", "items": item, "minItems": 1 });
    json!({
        "type": "object",
        "description": "Item i gets the ith, round and round.",
        "properties": { "each": each },
        "required": ["each"],
        "additionalProperties": false
    })
}

#[derive(Clone, Copy)]
enum Notation {
    Plain,
    Latex,
}

fn read_text(
    node: &Node,
    slot: Slot,
    when: When,
    notation: Notation,
    problems: &mut Problems,
) -> Option<Formula> {
    let scope = slot.scope?;
    let mut parts_of = |node: &Node, slot: Slot| {
        let text = String::read(node, slot, problems)?;
        let site = slot.site(node.span(), when);
        let parts = match notation {
            Notation::Plain => scope.text(&text, &site),
            Notation::Latex => scope.math(&text, &site),
        };
        parts.map_or_else(
            |mistake| problems.mistake(node.span(), &text, mistake),
            Some,
        )
    };
    let parts = match each_of(node).filter(|_| scope.own.table().is_some() || scope.drawn.is_some())
    {
        Some(items) => {
            let texts = items
                .iter()
                .enumerate()
                .map(|(index, item)| parts_of(item, slot.at(index)));
            vec![TextPart::Each(texts.collect::<Option<_>>()?)]
        }
        None => parts_of(node, slot)?,
    };
    let written = node.get_ref().as_str().unwrap_or("…");
    Some(scope.finish(
        Expr::Name(Quantity::Text(parts)),
        Type::Text,
        written,
        &slot.site(node.span(), when),
    ))
}

fn text_schema() -> Json {
    json!({ "anyOf": [{ "type": "string" }, each_schema(json!({ "type": "string" }))] })
}

/// A text whose placeholders are filled in for each frame.
#[derive(Clone, Debug)]
pub struct LiveText(pub Formula);

impl Value for LiveText {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        read_text(node, slot, When::Frame, Notation::Plain, problems).map(LiveText)
    }

    fn schema(_: Bounds) -> Json {
        text_schema()
    }
}

/// LaTeX, whose values are filled in for each frame.
#[derive(Clone, Debug)]
pub struct LiveMath(pub Formula);

impl Value for LiveMath {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        read_text(node, slot, When::Frame, Notation::Latex, problems).map(LiveMath)
    }

    fn schema(_: Bounds) -> Json {
        text_schema()
    }
}

/// A text whose placeholders are filled in at an item's birth.
#[derive(Clone, Debug)]
pub struct BirthText(pub Formula);

impl Value for BirthText {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        read_text(node, slot, When::Birth, Notation::Plain, problems).map(BirthText)
    }

    fn schema(_: Bounds) -> Json {
        text_schema()
    }
}

/// A number or a formula whose meaning depends on other keys, so that it is compiled once those are read.
#[derive(Clone, Debug)]
pub struct Unchecked {
    text: String,
    span: Span,
    bounds: Bounds,
    dimension: Dimension,
    part: u32,
}

impl Value for Unchecked {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        let text = match (node.get_ref().as_bool(), slot.formula_in(node)) {
            (Some(flag), _) => flag.to_string(),
            (_, Some((text, _))) => text.to_owned(),
            _ => f64::read(node, slot, problems)
                .and(number(node.get_ref()))?
                .to_string(),
        };
        Some(Unchecked {
            text,
            span: node.span(),
            bounds: slot.bounds,
            dimension: slot.dimension,
            part: slot.part,
        })
    }

    fn schema(bounds: Bounds) -> Json {
        f64::schema(bounds)
    }
}

impl Unchecked {
    pub fn within(&self, bounds: Bounds) -> Unchecked {
        Unchecked {
            bounds,
            ..self.clone()
        }
    }

    pub fn of(self, dimension: Dimension) -> Unchecked {
        Unchecked { dimension, ..self }
    }

    /// As a formula of a rule.
    pub fn compile(
        &self,
        key: &str,
        kind: Type,
        scope: &Scope,
        problems: &mut Problems,
    ) -> Option<Formula> {
        let slot = Slot {
            part: self.part,
            bounds: self.bounds,
            dimension: self.dimension,
            scope: Some(scope),
            ..Slot::new(key)
        };
        let site = slot.site(self.span, When::Firing);
        compile(&self.text, scope, Some(kind), &site, problems)
    }
}
