//! From text to a tree of TOML values, and a hash of that tree.

use std::ops::Range;

use carom_base::hash::Hasher128;
use carom_base::span::{SourceId, Span};
use toml::de::{DeTable, DeValue};

use super::problems::Problems;
use super::tree::Node;
use super::tree::Toml;
use super::value::number;

/// The tree of `text`, which is `source`.
pub fn parse<'a>(text: &'a str, source: SourceId, problems: &mut Problems) -> Option<Node<'a>> {
    let (table, errors) = DeTable::parse_recoverable(text);
    if !errors.is_empty() {
        report(&errors, text, source, problems);
        return None;
    }
    let span_of = |bytes: Range<usize>| Span::new(source, bytes);
    let root = Toml::from_parsed(DeValue::Table(table.into_inner()), &span_of);
    Some(Node::new(span_of(0..0), root))
}

/// One slip often causes several errors in its line; the first says it best.
fn report(errors: &[toml::de::Error], text: &str, source: SourceId, problems: &mut Problems) {
    let mut reported = 0..0;
    for error in errors {
        let span = error.span().unwrap_or(0..0);
        if reported.contains(&span.start) {
            continue;
        }
        let following = text
            .get(span.start..)
            .unwrap_or_default()
            .chars()
            .take(1000);
        let rest_of_line: String = following.take_while(|&c| c != '\n').collect();
        reported = span.start..span.start + rest_of_line.len() + 1;
        let hint = look_alike_hint(&rest_of_line)
            .or_else(|| look_alike_hint(start_of_line(text, span.start)))
            .unwrap_or_else(|| syntax_hint(error, text, &rest_of_line).to_owned());
        problems.reject(
            Span::new(source, span),
            format!("not valid TOML: {}", error.message()),
            hint,
        );
    }
}

fn syntax_hint(error: &toml::de::Error, text: &str, rest_of_line: &str) -> &'static str {
    if rest_of_line.contains('`') || text.starts_with("```") {
        "remove the ``` lines of a Markdown code block"
    } else if error.message().contains("escape") {
        "write LaTeX, or a path with `\\`, in single quotes"
    } else if error.message().contains("duplicate") {
        "a key or [table] may appear only once"
    } else {
        "a line is `key = value`, a [table] or a # comment; text needs quotes, and 0.5 its zero"
    }
}

/// Comments, layout, the order of keys and `4` against `4.0` make no difference.
pub fn hash_values(value: &Toml, hash: &mut Hasher128) {
    let text = |hash: &mut Hasher128, text: &str| {
        hash.update(text.as_bytes());
        hash.update(&[0xff]);
    };
    match value {
        Toml::Table(table) => {
            for (key, value) in table {
                text(hash, key.get_ref());
                hash_values(value.get_ref(), hash);
            }
            text(hash, "}");
        }
        Toml::Array(items) => {
            for item in items.iter() {
                hash_values(item.get_ref(), hash);
            }
            text(hash, "]");
        }
        Toml::String(string) => text(hash, string),
        Toml::Boolean(flag) => hash.update(&[u8::from(*flag)]),
        // Large seeds differ in digits that a float would lose.
        Toml::Integer(int) if int.as_str().len() > 15 => text(hash, int.as_str()),
        _ => hash.update(&number(value).unwrap_or(0.0).to_le_bytes()),
    }
}

/// Characters that word processors and input methods put in place of TOML's: each, its name, and the plain one.
const LOOK_ALIKES: [(char, &str, &str); 15] = [
    ('“', "a curly quote", "a straight quote, \""),
    ('”', "a curly quote", "a straight quote, \""),
    ('„', "a curly quote", "a straight quote, \""),
    ('‘', "a curly quote", "a straight quote, '"),
    ('’', "a curly quote", "a straight quote, '"),
    ('，', "a full-width comma", "a plain comma"),
    ('、', "an ideographic comma", "a plain comma"),
    ('＝', "a full-width equals sign", "="),
    ('［', "a full-width bracket", "["),
    ('］', "a full-width bracket", "]"),
    ('。', "an ideographic full stop", "a plain point"),
    ('−', "a typographic minus", "-"),
    ('–', "an en dash", "-"),
    ('\u{a0}', "a no-break space", "a plain space"),
    ('\u{3000}', "a full-width space", "a plain space"),
];

/// For the first of them that is not in a string or a comment.
fn look_alike_hint(text: &str) -> Option<String> {
    let outside_strings: String = text.split('"').step_by(2).collect();
    let code = outside_strings.split('#').next()?;
    let (character, name, plain) = code
        .chars()
        .find_map(|found| LOOK_ALIKES.iter().find(|known| known.0 == found))?;
    Some(format!(
        "`{character}` (U+{:04X}) is {name}: type {plain}",
        u32::from(*character)
    ))
}

fn start_of_line(text: &str, offset: usize) -> &str {
    let before = text.get(..offset).unwrap_or_default();
    let line = before.rsplit('\n').next().unwrap_or_default();
    if line.len() < 1000 { line } else { "" }
}
