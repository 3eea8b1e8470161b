//! An `image` key: the pictures that items wear.

use std::sync::Arc;

use carom_base::formula::{Expr, Type};
use carom_media::picture::Image;
use carom_model::{Bounds, Formula, Imagery, Property, Quantity};

use super::context::Context;
use crate::compile::Scope;
use crate::syntax::{BirthText, Key, LiveNumber, Node, OneOr, Problems, Slot, Value, table};
use carom_base::span::Span;

use serde_json::{Value as Json, json};

/// For one key.
const MAX_IMAGES: usize = 10_000;

table! {
    /// A picture that changes.
    ChoiceKeys {
        /// The pictures: files, or a pattern such as `"faces/*.png"`.
        of: Option<OneOr<String, Vec<String>>>;
        /// A formula that chooses among them: from 0, round and round.
        by: Option<LiveNumber>;
    }
}

#[derive(Clone, Debug)]
pub enum ImageValue {
    Named(Formula),
    Chosen(Box<ChoiceKeys>),
}

impl Value for ImageValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<ImageValue> {
        if node.get_ref().is_table() && node.get_ref().get("each").is_none() {
            return ChoiceKeys::read(node, slot, problems)
                .map(|keys| ImageValue::Chosen(Box::new(keys)));
        }
        if node.get_ref().is_array() {
            return problems.error(
                node.span(),
                "`image` cannot be a list",
                "write `{ each = [...] }`",
            );
        }
        BirthText::read(node, slot, problems).map(|name| ImageValue::Named(name.0))
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [BirthText::schema(bounds), ChoiceKeys::schema(bounds)] })
    }
}

pub struct ImageKeys<'a> {
    pub image: &'a Key<Option<ImageValue>>,
    pub upright: &'a Key<bool>,
    /// Whether a `color` is written, which then lies under the picture.
    pub has_color: bool,
}

/// `name_of` spells a name out for one of `count` items.
pub fn read(
    keys: ImageKeys,
    count: u64,
    scope: &Scope,
    name_of: impl Fn(&Formula, u64) -> String,
    context: &mut Context,
) -> Option<Imagery> {
    let span = keys.image.span;
    if !keys.image.is_written() {
        context
            .problems
            .no_effect(keys.upright.span, "upright", "it is for an `image`");
    }
    let (names, choice) = match keys.image.as_ref()? {
        ImageValue::Named(name) => {
            check_foreseeable(name, scope, span, context.problems)?;
            let count = if name.reads.is_constant() {
                1
            } else {
                count.max(1)
            };
            let names: Vec<String> = (0..count.min(MAX_IMAGES as u64 + 1))
                .map(|index| name_of(name, index))
                .collect();
            (
                names,
                Formula::new(
                    Quantity::own(Property::Index),
                    Type::Number,
                    Default::default(),
                ),
            )
        }
        ImageValue::Chosen(choice) => {
            let Some((of, by)) = choice.of.as_ref().zip(choice.by.as_ref()) else {
                let key = if choice.of.is_none() {
                    choice.of.span
                } else {
                    choice.by.span
                };
                return context.problems.missing(
                    key,
                    span,
                    "a picture that changes needs `of` and `by`",
                    "as in `{ of = [\"a.png\", \"b.png\"], by = \"hp\" }`",
                );
            };
            (of.all().to_vec(), by.0.clone())
        }
    };
    Some(Imagery {
        images: load(&names, span, context)?,
        choice,
        is_upright: **keys.upright,
        is_bare: !keys.has_color,
    })
}

/// The pictures of some names or patterns, in order.
pub fn load(names: &[String], span: Span, context: &mut Context) -> Option<Vec<Arc<Image>>> {
    let mut images = Vec::new();
    for name in names {
        for file in context.assets.matching(name, span, context.problems)? {
            images.push(context.assets.picture(&file, span, context.problems)?);
        }
        if images.len() > MAX_IMAGES {
            let hint = format!(
                "the limit is {MAX_IMAGES}: for more items, go round a few with a pattern, or with `of` and `by`"
            );
            return context
                .problems
                .error(span, "`image` names too many pictures", hint);
        }
    }
    Some(images)
}

/// Whether a text is known on loading, for each item.
pub fn is_foreseeable(name: &Formula, scope: &Scope) -> bool {
    let is_fixed = |property: &Property| match property {
        Property::Var(_) => {
            scope.drawn.is_none()
                && !scope
                    .symbols
                    .assigned
                    .contains(scope.symbols.name_of(*property))
        }
        _ => matches!(property, Property::Index | Property::Number),
    };
    !name.reads.scene && !name.reads.rule && name.reads.own.iter().all(is_fixed)
}

fn check_foreseeable(
    name: &Formula,
    scope: &Scope,
    span: Span,
    problems: &mut Problems,
) -> Option<()> {
    if is_foreseeable(name, scope) {
        return Some(());
    }
    let hint = "it can read `data`, `i`, `n` and vars that no rule sets; to change a picture, write `{ of = [files], by = \"FORMULA\" }`";
    problems.error(span, "every picture must be known on loading", hint)
}

/// The mean colour of the picture that an item wears.
pub fn mean_color(imagery: &Imagery) -> Formula {
    let mut known: Vec<(&Arc<Image>, f64)> = Vec::new();
    for image in &imagery.images {
        let earlier = known
            .iter()
            .find(|(other, _)| Arc::ptr_eq(other, image))
            .map(|(_, color)| *color);
        known.push((image, earlier.unwrap_or_else(|| image.tone().0.to_number())));
    }
    let colors = known.into_iter().map(|(_, color)| Expr::Constant(color));
    Formula::new(
        Expr::pick(imagery.choice.term.clone(), colors),
        Type::Color,
        imagery.choice.source.clone(),
    )
}
