//! Which keys differ between two versions of a scene.

use carom_base::error::short;

use crate::load::LoadOptions;
use crate::syntax::Toml;
use crate::syntax::{Node, Problems, number, parse};

/// A longer value is cut to this many characters.
const MAX_SHOWN: usize = 60;

/// Each as `ball.1.radius 20 → 21`, with the path that `--set` takes. It is empty if either cannot be parsed.
pub fn edits(old: (&str, &LoadOptions), new: (&str, &LoadOptions)) -> Vec<String> {
    let old_settings = old.1.all_settings();
    let new_settings = new.1.all_settings();
    let old_root = parse(old.0, &old_settings, &mut Problems::default());
    let new_root = parse(new.0, &new_settings, &mut Problems::default());
    let mut edits = Vec::new();
    if old_root.is_some() && new_root.is_some() {
        compare("", old_root.as_ref(), new_root.as_ref(), &mut edits);
    }
    edits
}

fn compare(path: &str, old: Option<&Node>, new: Option<&Node>, edits: &mut Vec<String>) {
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
            let below = if path.is_empty() {
                key.to_owned()
            } else {
                format!("{path}.{key}")
            };
            compare(
                &below,
                old.and_then(|node| node.get_ref().get(key)),
                new.and_then(|node| node.get_ref().get(key)),
                edits,
            );
        }
    } else if !path.contains('.') && present.all(Toml::is_array) {
        compare_tables(path, items_of(old), items_of(new), edits);
    } else if old.map(written) != new.map(written) {
        edits.push(format!("{path} {} → {}", shown(old), shown(new)));
    }
}

fn items_of<'a, 'text>(node: Option<&'a Node<'text>>) -> &'a [Node<'text>] {
    node.and_then(|node| node.get_ref().as_array())
        .map_or(&[], |items| items)
}

/// The tables that both lists begin or end with are left out, so that one which is put in between stands alone.
fn compare_tables(path: &str, old: &[Node], new: &[Node], edits: &mut Vec<String>) {
    let is_same = |(one, other): &(&Node, &Node)| written(one) == written(other);
    let start = old.iter().zip(new).take_while(is_same).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(is_same)
        .count();
    let old = &old[..old.len() - end];
    let new = &new[..new.len() - end];
    for index in start..old.len().max(new.len()) {
        let path = format!("{path}.{index}");
        match (old.get(index), new.get(index)) {
            (None, added) => edits.push(format!("{path} is new: {}", shown(added))),
            (removed, None) => edits.push(format!("{path} is gone: {}", shown(removed))),
            (old, new) => compare(&path, old, new, edits),
        }
    }
}

fn shown(node: Option<&Node>) -> String {
    let text = node.map_or("(default)".to_owned(), written);
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// On one line, and the same however it was laid out.
pub(super) fn written(node: &Node) -> String {
    match node.get_ref() {
        Toml::String(text) => format!("{text:?}"),
        Toml::Boolean(flag) => flag.to_string(),
        Toml::Integer(whole) if whole.radix() == 10 => {
            whole.as_str().trim_start_matches('+').to_owned()
        }
        Toml::Array(items) => format!(
            "[{}]",
            items.iter().map(written).collect::<Vec<_>>().join(", ")
        ),
        Toml::Table(table) => {
            let mut entries: Vec<String> = table
                .iter()
                .map(|(key, value)| format!("{} = {}", key.get_ref(), written(value)))
                .collect();
            entries.sort();
            format!("{{ {} }}", entries.join(", "))
        }
        value => number(value).map(short).unwrap_or_default(),
    }
}
