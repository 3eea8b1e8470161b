//! The names of tables.

use std::collections::BTreeMap;
use std::ops::Range;

use super::syntax::{Key, Problems, Span};
use crate::model::TableId;

/// What `with` takes besides a name.
pub const PARTNER_WORDS: [&str; 7] = ["body", "wall", "left", "right", "top", "bottom", "obstacle"];

#[derive(Clone, Debug)]
pub struct Named {
    pub table: TableId,
    /// The obstacles that `inside` means; `None` if nothing can be inside this table's items.
    pub enclosures: Option<Range<usize>>,
}

#[derive(Default)]
pub struct Names(BTreeMap<String, Named>);

impl Names {
    pub fn declare(&mut self, key: &Key<Option<String>>, meaning: Named, problems: &mut Problems) {
        let Some(name) = &key.value else { return };
        let mut reserved = PARTNER_WORDS.into_iter().chain(["other"]);
        if name.is_empty() {
            problems.reject(
                key.span,
                "`name` is empty",
                "write a name, or remove the key",
            );
        } else if reserved.any(|word| word.eq_ignore_ascii_case(name)) {
            let hint = format!(
                "rules reserve these words: {}, other",
                PARTNER_WORDS.join(", ")
            );
            problems.reject(
                key.span,
                format!("a table cannot be named \"{name}\""),
                hint,
            );
        } else if self.0.insert(name.clone(), meaning).is_some() {
            problems.reject(
                key.span,
                format!("two tables are named `{name}`"),
                "give each its own name",
            );
        }
    }

    /// `words` are what else may stand where the name does.
    pub fn lookup(
        &self,
        name: &str,
        span: Span,
        words: &[&str],
        problems: &mut Problems,
    ) -> Option<&Named> {
        if let Some(named) = self.0.get(name) {
            return Some(named);
        }
        let known = self
            .0
            .keys()
            .map(String::as_str)
            .chain(words.iter().copied());
        let hint = problems.suggest(name, known);
        problems.error(span, format!("no table is named `{name}`"), hint)
    }

    /// The table of bodies that a key names.
    pub fn body_table(&self, key: &Key<Option<String>>, problems: &mut Problems) -> Option<usize> {
        let name = key.as_ref()?;
        match self.lookup(name, key.span, &[], problems)?.table {
            TableId::Bodies(table) => Some(table),
            TableId::Obstacles(_) => problems.error(
                key.span,
                format!("`{name}` is an obstacle"),
                "name a table of balls or blocks",
            ),
        }
    }

    /// The obstacles that an `inside` key names.
    pub fn enclosures(
        &self,
        key: &Key<Option<String>>,
        problems: &mut Problems,
    ) -> Option<Range<usize>> {
        let name = key.as_ref()?;
        let enclosures = self
            .lookup(name, key.span, &[], problems)?
            .enclosures
            .clone();
        enclosures.or_else(|| {
            problems.error(
                key.span,
                format!("nothing can be inside `{name}`"),
                "name a ring or polygon",
            )
        })
    }
}
