//! Edits the parsed TOML before it is read as a scene: for `--set KEY=VALUE`, and for the cells of a series.

use std::borrow::Cow;

use carom_base::formula::{Syntax, SyntaxKind, parse};
use carom_base::span::{SourceId, Span};

use super::formulas::each_of;
use super::places::Cell;
use super::problems::Problems;
use super::tree::{Node, Spanned, Toml, TomlTable};

/// Tables that a scene may have many of, and which a path must therefore pick from.
pub const REPEATED: [&str; 13] = [
    "link", "force", "audio", "draw", "chart", "ball", "block", "body", "obstacle", "rule", "text",
    "use", "shot",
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
    let names_var = root
        .get("vars")
        .is_some_and(|vars| vars.get_ref().get(text.trim()).is_some());
    let entry = entry(root, path, span, problems)?;
    let is_text_var = is_var(path) && gives_text(entry);
    *entry = Spanned::new(span, value);
    if is_text_var && !names_var && !gives_text(entry) && !entry.get_ref().is_table() {
        *entry = plain_text(entry.get_ref().as_str().unwrap_or(text), span);
    }
    Some(())
}

pub fn apply_cell<'a>(
    root: &mut Toml<'a>,
    cell: &'a Cell,
    span: Span,
    problems: &mut Problems,
) -> Option<()> {
    let entry = entry(root, &cell.key, span, problems)?;
    let literal = cell
        .literal
        .as_ref()
        .and_then(|literal| Toml::parse(literal, span));
    let takes_text = ["text", "label", "title", "name"]
        .iter()
        .any(|key| cell.key.ends_with(&format!(".{key}")));
    let is_number = matches!(entry.get_ref(), Toml::Integer(_) | Toml::Float(_));
    if is_var(&cell.key) && is_number && cell.literal.is_none() {
        return problems.error(
            span,
            "this var is a number, and the cell is not",
            "write a plain number, or leave the cell empty",
        );
    }
    *entry = match literal {
        _ if is_var(&cell.key) && (cell.literal.is_none() || gives_text(entry)) => {
            plain_text(&format!("'{}'", cell.text), span)
        }
        Some(literal) if !takes_text => Spanned::new(span, literal),
        _ => Spanned::new(span, Toml::String(cell.text.as_str().into())),
    };
    Some(())
}

/// Whether `--set` or a cell wrote what is at `span`.
pub fn is_set(span: Span) -> bool {
    matches!(span.source, SourceId::Option(_) | SourceId::Cell(_))
}

fn is_var(path: &str) -> bool {
    path.rsplit('.')
        .nth(1)
        .is_some_and(|table| table.trim() == "vars")
}

/// The value at a path such as `ball.0.count`. It is an empty table if it was not there.
pub fn entry<'n, 'a>(
    root: &'n mut Toml<'a>,
    path: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<&'n mut Node<'a>> {
    let steps: Vec<&str> = path.split('.').map(str::trim).collect();
    if steps.len() > 8 {
        return problems.error(
            span,
            "no key of a scene lies this deep",
            "for example `--set ball.0.count=500`",
        );
    }
    let mut node = root;
    for (depth, &step) in steps.iter().enumerate() {
        let above = steps[..depth].join(".");
        node = match node {
            Toml::Table(table) => {
                let spelling = if step == "color" { "colour" } else { "color" };
                let is_respelt = matches!(step, "color" | "colour") && table.contains_key(spelling);
                let key = Spanned::new(
                    span,
                    Cow::from(if is_respelt { spelling } else { step }.to_owned()),
                );
                let empty = if depth == 0 && REPEATED.contains(&step) {
                    Toml::Array(Vec::new())
                } else {
                    Toml::Table(TomlTable::new())
                };
                let entry = table.entry(key).or_insert(Spanned::new(span, empty));
                if depth + 1 == steps.len() {
                    return Some(entry);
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
                    return Some(&mut items[index]);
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
    None
}

/// Whether the value of a var is text, by how it is written.
pub fn gives_text(value: &Node) -> bool {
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
pub fn plain_text<'a>(text: &str, span: Span) -> Node<'a> {
    let only = Node::new(span, Toml::String(text.to_owned().into()));
    let each = (
        Spanned::new(span, "each".into()),
        Node::new(span, Toml::Array(vec![only])),
    );
    Node::new(span, Toml::Table(TomlTable::from([each])))
}
