//! Keys of two numbers. `each` and keyframes may hold the pairs, and are then taken apart.

use carom_model::Bounds;

use super::problems::Problems;
use super::tree::Node;
use super::tree::Toml;
use super::value::{Slot, Value};

use serde_json::{Value as Json, json};

#[derive(Clone, Debug)]
pub struct Pair<T>(pub [T; 2]);

/// A pair, or one value for both.
#[derive(Clone, Debug)]
pub enum Size<T> {
    Same(T),
    Both([T; 2]),
}

fn part_of<'text>(pair: &Node<'text>, axis: usize) -> Option<Node<'text>> {
    pair.get_ref()
        .as_array()
        .filter(|parts| parts.len() == 2)
        .map(|parts| parts[axis].clone())
}

/// `node` with only one number of each of its pairs; `None` unless it is an `each` or keyframes of pairs.
fn along<'text>(node: &Node<'text>, axis: usize) -> Option<Node<'text>> {
    let mut table = node.get_ref().as_table()?.clone();
    let is_each = table.contains_key("each");
    let Toml::Array(entries) = table
        .get_mut(if is_each { "each" } else { "keys" })?
        .get_mut()
    else {
        return None;
    };
    for entry in entries {
        let pair = match entry.get_mut() {
            Toml::Array(key) if !is_each => key.get_mut(1)?,
            _ => entry,
        };
        *pair = part_of(pair, axis)?;
    }
    Some(Node::new(node.span(), Toml::Table(table)))
}

impl<T: Value> Value for Pair<T> {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        let Some((x, y)) = along(node, 0).zip(along(node, 1)) else {
            if node
                .get_ref()
                .get("keys")
                .or(node.get_ref().get("each"))
                .is_some()
            {
                return problems.error(
                    node.span(),
                    format!("each value of `{}` must be a pair", slot.key),
                    "write `[x, y]`; a keyframe is `[time, [x, y]]`",
                );
            }
            return <[T; 2]>::read(node, slot, problems).map(Pair);
        };
        Some(Pair([
            T::read(&x, slot.component(0), problems)?,
            T::read(&y, slot.component(1), problems)?,
        ]))
    }

    fn schema(bounds: Bounds) -> Json {
        let mut forms = vec![<[T; 2]>::schema(bounds)];
        let single = T::schema(bounds);
        let of_pairs = |form: &&Json| {
            form["properties"]["each"].is_object() || form["properties"]["keys"].is_object()
        };
        for form in single["anyOf"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(of_pairs)
        {
            let mut form = form.clone();
            match form.pointer_mut("/properties/each/items") {
                Some(item) => *item = <[f64; 2]>::schema(bounds),
                None => {
                    form["properties"]["keys"]["items"]["items"][1] =
                        <[f64; 2]>::schema(Bounds::ANY)
                }
            }
            forms.push(form);
        }
        json!({ "anyOf": forms })
    }
}

impl<T: Value> Value for Size<T> {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        if node.get_ref().is_array() || along(node, 0).is_some() {
            Pair::read(node, slot, problems).map(|pair| Size::Both(pair.0))
        } else {
            T::read(node, slot, problems).map(Size::Same)
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [T::schema(bounds), Pair::<T>::schema(bounds)] })
    }
}
