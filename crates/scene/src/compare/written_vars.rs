//! A scene's `[vars]` as they are written, for trying other values.

use serde::Serialize;

use super::written::written;
use crate::assets::Assets;
use crate::documents::{Documents, TextStore};
use crate::options::LoadOptions;
use crate::syntax::Toml;
use crate::syntax::{Problems, Slot, Source, Value, number};
use crate::tables::controls::{Control, Controls};

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WrittenVar {
    pub name: String,
    form: Form,
    /// A formula is without its quotes.
    text: String,
    /// What `[controls]` says of it.
    control: Option<Control>,
    /// Whether a viewer is offered it: with `[controls]`, only those that have one are.
    is_offered: bool,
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

/// In the order of `[controls]`, and then of `[vars]`. `None` if that is not TOML.
pub fn written_vars(source: &Source, options: &LoadOptions) -> Option<Vec<WrittenVar>> {
    let (store, mut assets) = (TextStore::new(), Assets::new(source));
    let root =
        Documents::new(source, &store, &mut assets).scene(options, &mut Problems::default())?;
    let table = root
        .get_ref()
        .get("vars")
        .and_then(|vars| vars.get_ref().as_table());
    let mut entries: Vec<_> = table.into_iter().flatten().collect();
    let controls = root
        .get_ref()
        .get("controls")
        .and_then(|node| Controls::read(node, Slot::new("controls"), &mut Problems::default()));
    let listed = controls.as_ref().map_or(&[][..], |controls| &controls.0);
    let place_of = |name: &str| listed.iter().position(|control| control.var == name);
    entries.sort_by_cached_key(|(name, _)| {
        (place_of(name.get_ref()).unwrap_or(usize::MAX), name.span())
    });
    let vars = entries.into_iter().map(|(name, node)| {
        let (form, text) = match (node.get_ref(), number(node.get_ref())) {
            (Toml::Boolean(flag), _) => (Form::Flag, flag.to_string()),
            (Toml::String(text), _) => (Form::Formula, text.to_string()),
            (_, Some(number)) => (Form::Number, number.to_string()),
            _ => (Form::Other, written(node)),
        };
        let control = place_of(name.get_ref()).map(|place| listed[place].clone());
        WrittenVar {
            is_offered: controls.is_none() || control.is_some(),
            control,
            name: name.get_ref().to_string(),
            form,
            text,
        }
    });
    Some(vars.collect())
}
