//! Which keys differ between two versions of a scene.

use carom_base::span::{SourceId, Span};
use std::collections::BTreeMap;

use carom_model::TableId;

use super::matching::{matches, unmatched};
use super::written::written;
use crate::options::LoadOptions;
use crate::syntax::overrides;
use crate::syntax::{DeclaredKey, Node, Problems, Toml, parse};
use crate::tables::scene_keys;

/// A longer value is cut to this many characters.
const MAX_SHOWN: usize = 60;

#[derive(Default)]
pub struct Edits {
    /// Each as `ball.1.radius 20 → 21`, with the path that `--set` takes. Those that can move things come first.
    pub lines: Vec<String>,
    /// What each table of bodies or obstacles has become, unless it is gone.
    pub tables: BTreeMap<TableId, TableId>,
}

/// How likely an edit is to have changed the motion, the likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearing {
    Motion,
    /// A name seeds its table's random values, but most tables have none.
    Name,
    Looks,
}

/// A place in both versions.
#[derive(Clone)]
struct Place {
    path: String,
    /// The keys that a table there may have.
    keys: &'static [DeclaredKey],
    bearing: Bearing,
}

impl Place {
    fn below(&self, step: &str) -> Place {
        let name = if step == "colour" { "color" } else { step };
        let declared = self.keys.iter().find(|key| key.name == name);
        let bearing = match declared {
            Some(key) if !key.role.moves_things() => Bearing::Looks,
            Some(key) if key.name == "name" => Bearing::Name,
            _ => Bearing::Motion,
        };
        let dot = if self.path.is_empty() { "" } else { "." };
        Place {
            path: format!("{}{dot}{step}", self.path),
            keys: declared.map_or(&[], |key| (key.keys)()),
            bearing: bearing.max(self.bearing),
        }
    }

    fn item(&self, index: usize) -> Place {
        Place {
            path: format!("{}.{index}", self.path),
            ..self.clone()
        }
    }

    fn edit(&self, what: &str) -> (Bearing, String) {
        (self.bearing, format!("{} {what}", self.path))
    }
}

/// There are none if either version cannot be parsed.
pub fn edits(old: (&str, &LoadOptions), new: (&str, &LoadOptions)) -> Edits {
    let old_settings = old.1.all_settings();
    let new_settings = new.1.all_settings();
    let old_root = own_tree(old.0, &old_settings);
    let new_root = own_tree(new.0, &new_settings);
    let Some((old, new)) = old_root.zip(new_root) else {
        return Edits::default();
    };
    let top = Place {
        path: String::new(),
        keys: scene_keys(),
        bearing: Bearing::Motion,
    };
    let mut found = Vec::new();
    compare(&top, Some(&old), Some(&new), &mut found);
    found.sort_by_key(|edit| edit.0);
    Edits {
        lines: found.into_iter().map(|edit| edit.1).collect(),
        tables: matched_tables(&old, &new),
    }
}

/// Without what it includes, since a golden keeps only the scene's own text.
fn own_tree<'t>(text: &'t str, settings: &'t [String]) -> Option<Node<'t>> {
    let problems = &mut Problems::default();
    let mut root = parse(text, SourceId::Scene, problems)?;
    for (index, setting) in settings.iter().enumerate() {
        overrides::apply(root.get_mut(), setting, Span::of_option(index), problems);
    }
    Some(root)
}

fn matched_tables(old: &Node, new: &Node) -> BTreeMap<TableId, TableId> {
    let mut tables = BTreeMap::new();
    let lists = |kind: &str| [old, new].map(|root| items_of(root.get_ref().get(kind)));
    // The tables of bodies are numbered on from one kind to the next.
    let after_balls = lists("ball").map(<[Node]>::len);
    let after_blocks = [0, 1].map(|version| after_balls[version] + lists("block")[version].len());
    for (kind, first, id) in [
        ("ball", [0, 0], TableId::Bodies as fn(usize) -> TableId),
        ("block", after_balls, TableId::Bodies),
        ("body", after_blocks, TableId::Bodies),
        ("obstacle", [0, 0], TableId::Obstacles),
    ] {
        let [old, new] = lists(kind);
        for (before, now) in matches(old, new).into_iter().enumerate() {
            tables.extend(now.map(|now| (id(first[0] + before), id(first[1] + now))));
        }
    }
    tables
}

fn compare(
    place: &Place,
    old: Option<&Node>,
    new: Option<&Node>,
    edits: &mut Vec<(Bearing, String)>,
) {
    let mut present = old.iter().chain(&new).map(|node| node.get_ref());
    if present.clone().all(Toml::is_table) {
        let mut keys: Vec<&str> = present
            .filter_map(Toml::as_table)
            .flat_map(|table| table.keys())
            .map(|key| key.get_ref().as_ref())
            .collect();
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            compare(
                &place.below(key),
                old.and_then(|node| node.get_ref().get(key)),
                new.and_then(|node| node.get_ref().get(key)),
                edits,
            );
        }
    } else if !place.path.contains('.') && present.all(Toml::is_array) {
        compare_tables(place, items_of(old), items_of(new), edits);
    } else if old.map(written) != new.map(written) {
        edits.push(place.edit(&change(old, new)));
    }
}

fn items_of<'a, 'text>(node: Option<&'a Node<'text>>) -> &'a [Node<'text>] {
    node.and_then(|node| node.get_ref().as_array())
        .map_or(&[], |items| items)
}

fn compare_tables(place: &Place, old: &[Node], new: &[Node], edits: &mut Vec<(Bearing, String)>) {
    let places = matches(old, new);
    for index in unmatched(&places, new.len()) {
        edits.push(
            place
                .item(index)
                .edit(&format!("is new: {}", shown(&new[index]))),
        );
    }
    for (index, (table, &now)) in old.iter().zip(&places).enumerate() {
        match now {
            Some(now) => compare(&place.item(now), Some(table), new.get(now), edits),
            None => edits.push(
                place
                    .item(index)
                    .edit(&format!("is gone: {}", shown(table))),
            ),
        }
    }
    if !places.iter().flatten().is_sorted() {
        edits.push(place.edit("has its tables in another order"));
    }
}

/// Long values are shown from a little before their first difference.
fn change(old: Option<&Node>, new: Option<&Node>) -> String {
    let [old, new] = [old, new].map(|node| node.map_or("(default)".to_owned(), written));
    let shared = old
        .chars()
        .zip(new.chars())
        .take_while(|(a, b)| a == b)
        .count();
    let skipped = if shared > MAX_SHOWN * 2 / 3 {
        shared - MAX_SHOWN / 3
    } else {
        0
    };
    format!("{} → {}", excerpt(&old, skipped), excerpt(&new, skipped))
}

fn shown(node: &Node) -> String {
    excerpt(&written(node), 0)
}

fn excerpt(text: &str, skipped: usize) -> String {
    let mut characters = text.chars().skip(skipped);
    let middle: String = characters.by_ref().take(MAX_SHOWN).collect();
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    format!(
        "{}{middle}{}",
        dots(skipped > 0),
        dots(characters.next().is_some())
    )
}

#[cfg(test)]
mod tests {
    use carom_base::span::Span;

    use super::*;

    #[test]
    fn a_long_value_is_shown_where_it_differs() {
        let [old, new] = ["hits", "blows"].map(|word| {
            Node::new(
                Span::NONE,
                Toml::String(format!("{} {word}", "long ".repeat(30)).into()),
            )
        });
        assert_eq!(
            change(Some(&old), Some(&new)),
            "…ong long long long  hits\" → …ong long long long  blows\""
        );
    }
}
