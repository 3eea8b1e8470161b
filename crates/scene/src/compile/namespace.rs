//! Names, by the copy of a part that they are written in. A span says which copy that is, since each is read anew.

use std::collections::BTreeMap;
use std::ops::Range;

use carom_base::random::Seed;
use carom_base::span::{SourceId, Span};
use carom_model::TableId;

use super::frame::PartFrame;

/// One copy that a `[[use]]` makes. The scene itself counts as the first.
pub struct UsedPart {
    /// The one that has that `[[use]]`.
    pub parent: usize,
    /// The name of the `[[use]]` and where it is written, if it has one.
    pub name: Option<(String, Span)>,
    pub copy: u64,
    pub copies: u64,
    /// What comes before its names in messages, such as `funnels[1].`.
    pub prefix: String,
    /// The source of its random values.
    pub seed: Seed,
    pub frame: PartFrame,
    /// By heading: the number that its first table has among the scene's.
    pub firsts: BTreeMap<&'static str, usize>,
}

pub struct UsedParts {
    pub all: Vec<UsedPart>,
    by_file: BTreeMap<u32, usize>,
}

/// What a name of one copy is called in a part that uses it, or in the scene.
pub struct OuterName {
    pub part: usize,
    pub path: String,
    /// If it stands for several copies: where the outermost `[[use]]` is named.
    pub shared_at: Option<Span>,
}

impl UsedParts {
    pub fn new(seed: Seed) -> UsedParts {
        let scene = UsedPart {
            parent: 0,
            name: None,
            copy: 0,
            copies: 1,
            prefix: String::new(),
            seed,
            frame: PartFrame::default(),
            firsts: BTreeMap::new(),
        };
        UsedParts {
            all: vec![scene],
            by_file: BTreeMap::new(),
        }
    }

    /// `files` are the numbers of its own file, and of those that it includes.
    pub fn add(&mut self, part: UsedPart, files: Range<usize>) -> usize {
        self.by_file
            .extend(files.map(|file| (file as u32, self.all.len())));
        self.all.push(part);
        self.all.len() - 1
    }

    pub fn at(&self, place: Span) -> usize {
        match place.source {
            SourceId::File(file) => self.by_file.get(&file).copied().unwrap_or(0),
            _ => 0,
        }
    }

    /// A `[[use]]` of one copy may be named with or without `[0]`.
    pub fn outer_names(&self, mut part: usize, name: &str) -> Vec<OuterName> {
        let [mut indexed, mut shortest, mut shared] = [name; 3].map(str::to_owned);
        let mut names = Vec::new();
        while let UsedPart {
            name: Some((name, span)),
            copy,
            copies,
            parent,
            ..
        } = &self.all[part]
        {
            indexed = format!("{name}[{copy}].{indexed}");
            shortest = if *copies == 1 {
                format!("{name}.{shortest}")
            } else {
                format!("{name}[{copy}].{shortest}")
            };
            shared = format!("{name}.{shared}");
            part = *parent;
            names.extend([&indexed, &shortest].map(|path| OuterName {
                part,
                path: path.clone(),
                shared_at: None,
            }));
            names.extend((shared != shortest).then(|| OuterName {
                part,
                path: shared.clone(),
                shared_at: Some(*span),
            }));
        }
        names
    }
}

/// The names of one kind of thing, by part.
pub struct Namespace<T>(BTreeMap<usize, BTreeMap<String, T>>);

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Namespace(BTreeMap::new())
    }
}

impl<T: Clone> Namespace<T> {
    /// False if the part that `place` is in has that name already.
    pub fn declare(&mut self, parts: &UsedParts, place: Span, name: &str, value: T) -> bool {
        let part = parts.at(place);
        for outer in parts
            .outer_names(part, name)
            .into_iter()
            .filter(|outer| outer.shared_at.is_none())
        {
            self.0
                .entry(outer.part)
                .or_default()
                .insert(outer.path, value.clone());
        }
        self.0
            .entry(part)
            .or_default()
            .insert(name.to_owned(), value)
            .is_none()
    }

    pub fn seen_from<'a>(&'a self, parts: &'a UsedParts, part: usize) -> Visible<'a, T> {
        Visible {
            names: self,
            parts,
            part,
        }
    }
}

/// The names of one part, and then those of the parts round it.
pub struct Visible<'a, T> {
    names: &'a Namespace<T>,
    parts: &'a UsedParts,
    part: usize,
}

impl<'a, T> Visible<'a, T> {
    fn layers(&self) -> impl Iterator<Item = &'a BTreeMap<String, T>> + use<'a, T> {
        let Visible { names, parts, part } = *self;
        let outward = std::iter::successors(Some(part), move |&part| {
            (part > 0).then(|| parts.all[part].parent)
        });
        outward.filter_map(move |part| names.0.get(&part))
    }

    pub fn get(&self, name: &str) -> Option<&'a T> {
        self.layers().find_map(|names| names.get(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Whether the part itself has it.
    pub fn has_own(&self, name: &str) -> bool {
        self.names
            .0
            .get(&self.part)
            .is_some_and(|names| names.contains_key(name))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a T)> + use<'a, T> {
        self.layers()
            .flatten()
            .map(|(name, value)| (name.as_str(), value))
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a, T> {
        self.iter().map(|(name, _)| name)
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}

/// Everything that has a name.
#[derive(Default)]
pub struct Namespaces {
    pub tables: Namespace<TableId>,
    /// These three give the index of a `[[rule]]`, a `[[draw]]` and a `[[link]]`.
    pub rules: Namespace<usize>,
    pub drawings: Namespace<usize>,
    pub links: Namespace<usize>,
    /// The place of each of `[vars]`.
    pub vars: Namespace<u32>,
    /// The text of each of `[formulas]`, and where it is written.
    pub formulas: Namespace<(String, Span)>,
    /// The number of copies that each `[[use]]` makes.
    pub uses: Namespace<u64>,
}

/// [`Namespaces`], as they are seen from one place.
pub struct Seen<'a> {
    pub tables: Visible<'a, TableId>,
    pub rules: Visible<'a, usize>,
    pub drawings: Visible<'a, usize>,
    pub links: Visible<'a, usize>,
    pub vars: Visible<'a, u32>,
    pub formulas: Visible<'a, (String, Span)>,
    pub uses: Visible<'a, u64>,
}

impl Namespaces {
    pub fn seen_from<'a>(&'a self, parts: &'a UsedParts, place: Span) -> Seen<'a> {
        let part = parts.at(place);
        Seen {
            tables: self.tables.seen_from(parts, part),
            rules: self.rules.seen_from(parts, part),
            drawings: self.drawings.seen_from(parts, part),
            links: self.links.seen_from(parts, part),
            vars: self.vars.seen_from(parts, part),
            formulas: self.formulas.seen_from(parts, part),
            uses: self.uses.seen_from(parts, part),
        }
    }
}
