//! A value of a scene as text.

use carom_base::error::short;

use crate::syntax::{Node, Toml, number};

/// On one line, and the same however it was laid out.
pub fn written(node: &Node) -> String {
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
