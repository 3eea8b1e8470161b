//! A scene's `[vars]` as they are written, for trying other values.

use serde::Serialize;

use super::written::written;
use crate::assets::Assets;
use crate::documents::{Documents, TextStore};
use crate::options::LoadOptions;
use crate::syntax::Toml;
use crate::syntax::{Problems, Source, number};

#[derive(Clone, Serialize)]
pub struct WrittenVar {
    pub name: String,
    form: Form,
    /// A formula is without its quotes.
    text: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Flag,
    Number,
    Formula,
    /// Such as a range to draw from.
    Other,
}

impl WrittenVar {
    /// What `--set` takes to make it `text`.
    pub fn setting(&self, text: &str) -> String {
        match self.form {
            // JSON's strings are TOML's too.
            Form::Formula => format!("vars.{}={}", self.name, serde_json::Value::from(text)),
            _ => format!("vars.{}={text}", self.name),
        }
    }
}

/// In the order of the file. `None` if that is not TOML.
pub fn written_vars(source: &Source, options: &LoadOptions) -> Option<Vec<WrittenVar>> {
    let (store, mut assets) = (TextStore::new(), Assets::new(source));
    let root =
        Documents::new(source, &store, &mut assets).scene(options, &mut Problems::default())?;
    let table = root
        .get_ref()
        .get("vars")
        .and_then(|vars| vars.get_ref().as_table());
    let mut entries: Vec<_> = table.into_iter().flatten().collect();
    entries.sort_by_key(|(name, _)| name.span());
    let vars = entries.into_iter().map(|(name, node)| {
        let (form, text) = match (node.get_ref(), number(node.get_ref())) {
            (Toml::Boolean(flag), _) => (Form::Flag, flag.to_string()),
            (Toml::String(text), _) => (Form::Formula, text.to_string()),
            (_, Some(number)) => (Form::Number, number.to_string()),
            _ => (Form::Other, written(node)),
        };
        WrittenVar {
            name: name.get_ref().to_string(),
            form,
            text,
        }
    });
    Some(vars.collect())
}
