//! The manual's tables of keys are made from the keys' declarations. `UPDATE_MANUAL=1 cargo test key_tables` rewrites them.
//!
//! A table follows a line such as `<!-- keys of rule.burst -->`, or `<!-- keys of time: start speed -->` for some keys only.

use std::fs;

use carom_scene::{DeclaredKey, scene_keys};

use crate::support::*;

fn key_named(keys: &'static [DeclaredKey], name: &str) -> &'static DeclaredKey {
    keys.iter()
        .find(|key| key.name == name)
        .unwrap_or_else(|| panic!("no key is named `{name}`"))
}

fn row(key: &DeclaredKey) -> [String; 3] {
    let description = key.description.trim();
    let (meaning, default) = match description.rsplit_once(" Default: ") {
        Some((meaning, default)) => (meaning, default.trim_end_matches('.').to_owned()),
        None if key.default.is_empty() => (description, "none".to_owned()),
        None => (description, format!("`{}`", key.default)),
    };
    [format!("`{}`", key.name), default, meaning.to_owned()]
}

/// `subject` is what follows "keys of" in the marker.
fn table(subject: &str) -> String {
    let (path, names) = subject.split_once(':').unwrap_or((subject, ""));
    let all = path
        .split('.')
        .fold(scene_keys(), |keys, name| (key_named(keys, name).keys)());
    let keys: Vec<&DeclaredKey> = match names {
        "" => all.iter().collect(),
        names => names
            .split_whitespace()
            .map(|name| key_named(all, name))
            .collect(),
    };
    assert!(!keys.is_empty(), "`{path}` has no keys");
    let mut rows = vec![["key", "default", "meaning"].map(String::from)];
    rows.extend(keys.iter().map(|key| row(key)));
    let has_defaults = rows[1..].iter().any(|[_, default, _]| default != "none");
    let mut lines: Vec<String> = rows
        .iter()
        .map(|[key, default, meaning]| {
            if has_defaults {
                format!("| {key} | {default} | {meaning} |\n")
            } else {
                format!("| {key} | {meaning} |\n")
            }
        })
        .collect();
    lines.insert(1, "|---".repeat(if has_defaults { 3 } else { 2 }) + "|\n");
    lines.concat()
}

fn with_tables(page: &str) -> String {
    let mut text = String::new();
    let mut lines = page.lines().peekable();
    while let Some(line) = lines.next() {
        text.extend([line, "\n"]);
        if let Some(marker) = line.strip_prefix("<!-- keys of ") {
            text += &table(marker.trim_end_matches(" -->"));
            while lines.next_if(|line| line.starts_with('|')).is_some() {}
        }
    }
    text
}

#[test]
fn the_manual_has_the_keys_as_they_are_declared() {
    let mut tables = 0;
    for entry in fs::read_dir(root().join("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        let page = fs::read_to_string(&path).unwrap();
        tables += page.matches("<!-- keys of ").count();
        let expected = with_tables(&page);
        if page != expected {
            assert!(
                std::env::var_os("UPDATE_MANUAL").is_some(),
                "{path:?} is out of date: run `UPDATE_MANUAL=1 cargo test key_tables`"
            );
            fs::write(&path, expected).unwrap();
        }
    }
    assert!(tables > 15);
}
