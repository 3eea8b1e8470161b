//! Puts together the tree of a shot's scene.

use carom_base::span::Span;

use crate::documents::{Winner, merge};
use crate::syntax::overrides::{self, REPEATED};
use crate::syntax::{DeclaredKey, Node, Problems, Toml, TomlKey, TomlTable, Value};
use crate::tables::scene_keys;
use crate::tables::shot::ShotKeys;

pub fn table<'t>(
    span: Span,
    entries: impl IntoIterator<Item = (&'static str, Node<'t>)>,
) -> Node<'t> {
    let entries = entries
        .into_iter()
        .map(|(key, value)| (TomlKey::new(span, key.into()), value));
    Node::new(span, Toml::Table(entries.collect()))
}

pub fn number<'t>(span: Span, value: f64) -> Node<'t> {
    Node::new(span, Toml::String(value.to_string().into()))
}

pub fn merge_into<'t>(tree: &mut Node<'t>, added: Node<'t>, winner: Winner) {
    if let Some(tree) = tree.get_mut().as_table_mut() {
        merge(tree, added, winner);
    }
}

/// The shot's own keys, and those of a scene that it has besides.
pub fn split<'t>(shot: &Node<'t>) -> [Node<'t>; 2] {
    let is_of_scene = |name: &str| {
        let has = |keys: &[DeclaredKey]| keys.iter().any(|key| key.name == name);
        has(scene_keys()) && !has(ShotKeys::keys()) && name != "shot"
    };
    let Some(entries) = shot.get_ref().as_table() else {
        return [shot.clone(), table(shot.span(), [])];
    };
    let (written, own): (TomlTable, TomlTable) = entries
        .clone()
        .into_iter()
        .partition(|(key, _)| is_of_scene(key.get_ref()));
    [own, written].map(|entries| Node::new(shot.span(), Toml::Table(entries)))
}

/// The keys that a table at a path such as `ball.0` may have, and whether the path is only about looks or sound.
fn declared_at(path: &str) -> (&'static [DeclaredKey], bool) {
    let (mut keys, mut is_looks) = (scene_keys(), false);
    let is_repeated = path
        .split('.')
        .next()
        .is_some_and(|first| REPEATED.contains(&first));
    for (_, step) in path
        .split('.')
        .enumerate()
        .filter(|(depth, _)| *depth != 1 || !is_repeated)
    {
        let key = keys
            .iter()
            .find(|key| key.name == step.replace("colour", "color"));
        is_looks |= key.is_some_and(|key| !key.role.moves_things());
        keys = key.map_or(&[], |key| (key.keys)());
    }
    (keys, is_looks)
}

/// Each value of a table with its path, whether it is written `"camera.zoom" = 2` or `camera.zoom = 2`.
pub fn settings<'n, 't>(table: &'n Node<'t>, above: &str) -> Vec<(String, Span, &'n Node<'t>)> {
    let mut found = Vec::new();
    for (key, value) in table.get_ref().as_table().into_iter().flatten() {
        let path = format!("{above}{}", key.get_ref());
        if value.get_ref().is_table()
            && (!declared_at(&path).0.is_empty() || path.ends_with("vars"))
        {
            found.extend(settings(value, &format!("{path}.")));
        } else {
            found.push((path, key.span(), value));
        }
    }
    found
}

pub fn apply_set<'t>(tree: &mut Node<'t>, set: &Node<'t>, problems: &mut Problems) {
    for (path, span, value) in settings(set, "") {
        if path.starts_with("vars.") || path == "include" {
            let hint = "give vars in the shot's own `vars`, and files in its own `include`";
            problems.reject(span, format!("a shot cannot `set` `{path}`"), hint);
        } else if let Some(entry) = overrides::entry(tree.get_mut(), &path, span, problems) {
            *entry = value.clone();
        }
    }
}

/// For what a replay writes.
pub fn check_only_looks(table: &Node, problems: &mut Problems) {
    for (path, span, _) in settings(table, "")
        .into_iter()
        .filter(|setting| !declared_at(&setting.0).1)
    {
        let hint =
            "it has the very motion of its shot, so it can change only how that looks and sounds";
        problems.reject(span, format!("a replay cannot change `{path}`"), hint);
    }
}
