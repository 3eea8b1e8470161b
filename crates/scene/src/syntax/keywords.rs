//! Keys whose value is one of a few words, in any letter case.

use serde_json::{Value as Json, json};

use super::problems::Problems;
use super::tree::Node;
use super::value::{Slot, Value};

/// Makes an enum readable by its words. With `enum` in front, it also declares it.
macro_rules! keywords {
    (enum $name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $name { $($variant),* }

        keywords!($name { $($variant = $word),* });
    };
    ($name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        impl $crate::syntax::Value for $name {
            fn read(
                node: &$crate::syntax::Node,
                slot: $crate::syntax::Slot,
                problems: &mut $crate::syntax::Problems,
            ) -> Option<Self> {
                let known = [$(($word, $name::$variant)),*];
                $crate::syntax::keywords::read(&known, node, slot, problems)
            }

            fn schema(_: carom_model::Bounds) -> serde_json::Value {
                $crate::syntax::keywords::schema(&[$($word),*])
            }
        }
    };
}

pub(crate) use keywords;

pub fn read<T: Copy>(
    known: &[(&str, T)],
    node: &Node,
    slot: Slot,
    problems: &mut Problems,
) -> Option<T> {
    let written = String::read(node, slot, problems)?;
    if let Some(&(_, value)) = known
        .iter()
        .find(|(word, _)| word.eq_ignore_ascii_case(written.trim()))
    {
        return Some(value);
    }
    let hint = problems
        .advice(slot.table, &format!("{} = {written}", slot.key))
        .unwrap_or_else(|| problems.suggest(&written, known.iter().map(|&(word, _)| word)));
    let message = format!("`{}` cannot be \"{written}\"", slot.key);
    problems.error(node.span(), message, hint)
}

/// The `enum` is for completion; the pattern admits the other letter cases.
pub fn schema(words: &[&str]) -> Json {
    let either_case = |letter: char| {
        if letter == '-' {
            letter.to_string()
        } else {
            format!("[{letter}{}]", letter.to_ascii_uppercase())
        }
    };
    let patterns: Vec<String> = words
        .iter()
        .map(|word| word.chars().map(either_case).collect())
        .collect();
    let pattern = format!("^({})$", patterns.join("|"));
    json!({ "type": "string", "anyOf": [{ "enum": words }, { "pattern": pattern }] })
}
