//! The vars that `--set` or a cell gives to a film. Only the scenes of its shots say what they are.

use crate::keys::{repeated, text_of, vars};
use crate::syntax::overrides::{gives_text, is_set, plain_text};
use crate::syntax::{Node, Problems, Toml};

/// Whether `--set` or a cell gives a var to the film, or to one of its shots.
pub fn has_any(root: &Node) -> bool {
    let tables = repeated(root, "shot").iter().chain([root]);
    tables
        .flat_map(vars::entries)
        .any(|(_, _, value)| is_set(value.span()))
}

/// The vars that the scene of a shot declares, each with whether it is text.
pub type Declared = Vec<(String, bool)>;

pub fn declared_in(tree: &Node) -> Declared {
    vars::entries(tree)
        .into_iter()
        .map(|(name, _, value)| (name.to_owned(), gives_text(value)))
        .collect()
}

/// Refuses a var that the film does not declare, if every shot that has it gives it another value.
pub fn check_taken(root: &Node, declared: &[Declared], problems: &mut Problems) {
    let shots = repeated(root, "shot");
    for (name, span, _) in vars::entries(root) {
        let gives = |shot: &Node| vars::entries(shot).iter().any(|entry| entry.0 == name);
        let is_taken = shots
            .iter()
            .zip(declared)
            .any(|(shot, declared)| !gives(shot) && declared.iter().any(|var| var.0 == name));
        let Some(index) = shots.iter().position(gives) else {
            continue;
        };
        if is_set(span) && !is_taken {
            let shot = text_of(&shots[index], "name").map_or(index.to_string(), str::to_owned);
            problems.reject(
                span,
                format!("no shot takes `{name}` from the film, since each gives its own"),
                format!("set `shot.{shot}.vars.{name}`, or declare `{name}` in the film's `[vars]` and pass it on"),
            );
        }
    }
}

/// What is set for a text var of a shot's scene is text, unless it begins with the name of a shot or of a var of the film.
pub fn keep_as_text(root: &mut Node, declared: &[Declared]) {
    let of_shots = repeated(root, "shot")
        .iter()
        .filter_map(|shot| text_of(shot, "name"));
    let of_vars = vars::entries(root).into_iter().map(|entry| entry.0);
    let names: Vec<String> = of_shots.chain(of_vars).map(str::to_owned).collect();
    make_text(root, &declared.concat(), &names);
    let shots = root
        .get_mut()
        .as_table_mut()
        .and_then(|root| root.get_mut("shot"));
    if let Some(Toml::Array(shots)) = shots.map(Node::get_mut) {
        for (shot, declared) in shots.iter_mut().zip(declared) {
            make_text(shot, declared, &names);
        }
    }
}

fn make_text(table: &mut Node, declared: &Declared, names: &[String]) {
    let vars = table
        .get_mut()
        .as_table_mut()
        .and_then(|table| table.get_mut("vars")?.get_mut().as_table_mut());
    for (key, value) in vars.into_iter().flatten() {
        let is_text = declared
            .iter()
            .any(|(name, is_text)| *is_text && name == key.get_ref());
        if !is_text || !is_set(value.span()) || gives_text(value) {
            continue;
        }
        let text = match value.get_ref() {
            Toml::String(text) => text.to_string(),
            Toml::Integer(number) => number.to_string(),
            _ => continue,
        };
        let first = text.split('.').next().unwrap_or_default().trim();
        if !names.iter().any(|name| name == first) {
            *value = plain_text(&text, value.span());
        }
    }
}
