//! `--set KEY=VALUE`: edits the parsed TOML before it is read as a scene.

use std::borrow::Cow;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::problems::Problems;

/// Tables that a scene may have many of, and which a path must therefore pick from.
const REPEATED: [&str; 10] = [
    "link", "force", "audio", "draw", "chart", "ball", "block", "obstacle", "rule", "text",
];

/// Everything that `setting` adds gets the span `place`.
pub fn apply<'a>(
    root: &mut DeValue<'a>,
    setting: &'a str,
    place: Range<usize>,
    problems: &mut Problems,
) -> Option<()> {
    let span = place.clone().into();
    let Some((path, text)) = setting.split_once('=') else {
        return problems.error(
            span,
            "`--set` needs KEY=VALUE",
            "for example `--set canvas.clear=0.2`",
        );
    };
    let value = match DeValue::parse(text.trim()) {
        Ok(value) => moved(value.into_inner(), &place),
        Err(_) => DeValue::String(text.into()),
    };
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
            DeValue::Table(table) => {
                let spelling = if step == "color" { "colour" } else { "color" };
                let is_respelt = matches!(step, "color" | "colour") && table.contains_key(spelling);
                let key = Spanned::new(
                    place.clone(),
                    Cow::Borrowed(if is_respelt { spelling } else { step }),
                );
                let empty = if depth == 0 && REPEATED.contains(&step) {
                    DeValue::Array(DeArray::new())
                } else {
                    DeValue::Table(DeTable::new())
                };
                let entry = table
                    .entry(key)
                    .or_insert(Spanned::new(place.clone(), empty));
                if depth + 1 == steps.len() {
                    *entry = Spanned::new(place, value);
                    return Some(());
                }
                entry.get_mut()
            }
            DeValue::Array(items) => {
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
                    items.as_mut()[index] = Spanned::new(place, value);
                    return Some(());
                }
                items.as_mut()[index].get_mut()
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

/// `value` with every span inside it replaced by `place`.
fn moved<'a>(value: DeValue<'a>, place: &Range<usize>) -> DeValue<'a> {
    let inner =
        |value: Spanned<DeValue<'a>>| Spanned::new(place.clone(), moved(value.into_inner(), place));
    match value {
        DeValue::Array(items) => DeValue::Array(items.into_iter().map(inner).collect()),
        DeValue::Table(table) => DeValue::Table(
            table
                .into_iter()
                .map(|(key, value)| (Spanned::new(place.clone(), key.into_inner()), inner(value)))
                .collect(),
        ),
        plain => plain,
    }
}
