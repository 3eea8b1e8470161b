//! `--set KEY=VALUE`: edits the parsed TOML before it is read as a scene.

use std::borrow::Cow;

use carom_base::formula::{Syntax, SyntaxKind, parse};
use carom_base::span::Span;

use super::formulas::each_of;
use super::problems::Problems;
use super::tree::{Node, Spanned, Toml, TomlTable};

/// Tables that a scene may have many of, and which a path must therefore pick from.
const REPEATED: [&str; 11] = [
    "link", "force", "audio", "draw", "chart", "ball", "block", "body", "obstacle", "rule", "text",
];

/// Everything that `setting` adds gets its `span`.
pub fn apply<'a>(
    root: &mut Toml<'a>,
    setting: &'a str,
    span: Span,
    problems: &mut Problems,
) -> Option<()> {
    let Some((path, text)) = setting.split_once('=') else {
        return problems.error(
            span,
            "`--set` needs KEY=VALUE",
            "for example `--set canvas.clear=0.2`",
        );
    };
    let value = Toml::parse(text.trim(), span).unwrap_or(Toml::String(text.into()));
    let steps: Vec<&str> = path.split('.').map(str::trim).collect();
    if steps.len() > 8 {
        return problems.error(
            span,
            "no key of a scene lies this deep",
            "for example `--set ball.0.count=500`",
        );
    }
    let is_var = steps.len() > 1 && steps[steps.len() - 2] == "vars";
    let names_var = root
        .get("vars")
        .is_some_and(|vars| vars.get_ref().get(text.trim()).is_some());
    let mut node = root;
    for (depth, &step) in steps.iter().enumerate() {
        let above = steps[..depth].join(".");
        node = match node {
            Toml::Table(table) => {
                let spelling = if step == "color" { "colour" } else { "color" };
                let is_respelt = matches!(step, "color" | "colour") && table.contains_key(spelling);
                let key = Spanned::new(
                    span,
                    Cow::Borrowed(if is_respelt { spelling } else { step }),
                );
                let empty = if depth == 0 && REPEATED.contains(&step) {
                    Toml::Array(Vec::new())
                } else {
                    Toml::Table(TomlTable::new())
                };
                let entry = table.entry(key).or_insert(Spanned::new(span, empty));
                if depth + 1 == steps.len() {
                    let is_text_var = is_var && gives_text(entry);
                    *entry = Spanned::new(span, value);
                    if is_text_var
                        && !names_var
                        && !gives_text(entry)
                        && !entry.get_ref().is_table()
                    {
                        *entry = plain_text(entry.get_ref().as_str().unwrap_or(text), span);
                    }
                    return Some(());
                }
                entry.get_mut()
            }
            Toml::Array(items) => {
                let names: Vec<_> = items
                    .iter()
                    .map(|item| item.get_ref().get("name")?.get_ref().as_str())
                    .collect();
                let found = names
                    .iter()
                    .position(|&name| name == Some(step))
                    .or_else(|| step.parse().ok());
                let Some(index) = found.filter(|&index| index < items.len()) else {
                    let numbers: Vec<String> =
                        (0..items.len().min(10)).map(|n| n.to_string()).collect();
                    let hint = problems.suggest(
                        step,
                        names
                            .into_iter()
                            .flatten()
                            .chain(numbers.iter().map(|n| &**n)),
                    );
                    return problems.error(
                        span,
                        format!("`{above}` has no item with the name or number `{step}`"),
                        hint,
                    );
                };
                if depth + 1 == steps.len() {
                    items[index] = Spanned::new(span, value);
                    return Some(());
                }
                items[index].get_mut()
            }
            _ => {
                return problems.error(
                    span,
                    format!("`{above}` is not a table"),
                    format!("set `{above}` as a whole"),
                );
            }
        };
    }
    Some(())
}

/// Whether the value of a var is text, by how it is written.
fn gives_text(value: &Node) -> bool {
    fn is_text(syntax: &Syntax) -> bool {
        match &syntax.kind {
            SyntaxKind::Call("if" | "pick", choices) => choices.iter().any(is_text),
            kind => matches!(kind, SyntaxKind::Text(_)),
        }
    }
    match value.get_ref().as_str() {
        Some(formula) => parse(formula).is_ok_and(|syntax| is_text(&syntax)),
        None => each_of(value).is_some_and(|all| all.iter().all(|one| one.get_ref().is_str())),
    }
}

/// `{ each = [text] }`, which unlike a formula can hold any quotes.
fn plain_text<'a>(text: &str, span: Span) -> Node<'a> {
    let only = Node::new(span, Toml::String(text.to_owned().into()));
    let each = (
        Spanned::new(span, "each".into()),
        Node::new(span, Toml::Array(vec![only])),
    );
    Node::new(span, Toml::Table(TomlTable::from([each])))
}
