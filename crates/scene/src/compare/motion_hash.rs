//! Tells whether two versions of a scene are sure to move alike.

use carom_model::Scene;

use crate::assets::Assets;
use crate::documents::{Documents, TextStore};
use crate::options::LoadOptions;
use crate::syntax::{DeclaredKey, Problems, Source, hash_values};
use crate::syntax::{Node, Toml, TomlTable};
use crate::tables::scene_keys;

use carom_base::hash::Hasher128;
use std::collections::BTreeSet;

/// A hash of all but the looks and the sound of `scene`, which was loaded from the other three.
pub fn motion_hash(
    scene: &Scene,
    source: &Source,
    options: &LoadOptions,
    assets: &mut Assets,
) -> u128 {
    let store = TextStore::new();
    let root = Documents::new(source, &store, assets).scene(options, &mut Problems::default());
    // A part can read any var, and a film is not one motion.
    let is_plain = |root: &Node| {
        ["use", "shot"]
            .iter()
            .all(|key| root.get_ref().get(key).is_none())
    };
    let Some(Toml::Table(mut root)) = root.filter(is_plain).map(Node::into_inner) else {
        return scene.report.fingerprint;
    };
    remove_looks(&mut root, scene_keys());
    let vars = root.remove("vars").map(|vars| vars.into_inner());
    let root = Toml::Table(root);
    let mut hash = Hasher128::default();
    hash_values(&root, &mut hash);

    let mut words = BTreeSet::new();
    add_words(&root, &mut words);
    // A var counts once something that counts names it.
    let mut unnamed: Vec<_> = vars.iter().filter_map(Toml::as_table).flatten().collect();
    while let Some(index) = unnamed
        .iter()
        .position(|(name, _)| words.contains(name.get_ref().as_ref()))
    {
        let (name, value) = unnamed.remove(index);
        hash.update(name.get_ref().as_bytes());
        hash_values(value.get_ref(), &mut hash);
        add_words(value.get_ref(), &mut words);
    }
    // A formula may steer by a colour, and a picture may be a body's shape.
    if words.contains("color")
        || words.contains("colour")
        || words.iter().any(|word| word.eq_ignore_ascii_case("image"))
    {
        return scene.report.fingerprint;
    }

    // A list of colours or of pictures can set a table's count.
    let body_counts = scene.body_tables.iter().map(|table| u64::from(table.count));
    let counts = body_counts.chain(scene.obstacle_counts.iter().copied());
    for number in counts.chain(assets.motion_digests()) {
        hash.update(&number.to_le_bytes());
    }
    hash.digest()
}

/// Removes from `table`, whose keys are `declared`, and from the tables in it, the keys that move nothing.
fn remove_looks(table: &mut TomlTable, declared: &[DeclaredKey]) {
    table.retain(|name, value| {
        let name = if name.get_ref() == "colour" {
            "color"
        } else {
            name.get_ref()
        };
        let Some(key) = declared.iter().find(|key| key.name == name) else {
            return true;
        };
        remove_looks_below(value.get_mut(), (key.keys)());
        key.role.moves_things()
    });
}

fn remove_looks_below(value: &mut Toml, declared: &[DeclaredKey]) {
    match value {
        Toml::Array(items) => {
            for item in items {
                remove_looks_below(item.get_mut(), declared);
            }
        }
        Toml::Table(table) => remove_looks(table, declared),
        _ => {}
    }
}

/// Adds the words of every key and text below `value`.
fn add_words<'a>(value: &'a Toml, words: &mut BTreeSet<&'a str>) {
    match value {
        Toml::Table(table) => {
            for (key, value) in table {
                words.insert(key.get_ref());
                add_words(value.get_ref(), words);
            }
        }
        Toml::Array(items) => {
            for item in items.iter() {
                add_words(item.get_ref(), words);
            }
        }
        Toml::String(text) => {
            words.extend(text.split(|next: char| !next.is_alphanumeric() && next != '_'))
        }
        _ => {}
    }
}
