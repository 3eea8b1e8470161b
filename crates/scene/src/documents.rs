//! Reads a file of TOML as one tree with the files that it includes.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use carom_base::span::{SourceId, Span};
use typed_arena::Arena;

use crate::assets::Assets;
use crate::options::LoadOptions;
use crate::syntax::overrides::{self, REPEATED};
use crate::syntax::{
    DeclaredKey, NamedFile, Node, OneOr, Problems, Slot, Source, Toml, TomlTable, Value, number,
    parse,
};
use crate::tables::{VERSION, scene_keys};

/// Files that name files, in a chain.
const MAX_DEPTH: usize = 16;
/// In one load. A file counts each time that it is included, used or shot.
pub const MAX_FILES: usize = 20_000;
const MAX_BYTES: usize = 64 << 20;

/// Keeps the texts that trees borrow from.
pub type TextStore = Arena<Arc<String>>;

pub struct Documents<'a, 't> {
    source: &'t Source,
    store: &'t TextStore,
    pub assets: &'a mut Assets,
    bytes: usize,
}

impl<'a, 't> Documents<'a, 't> {
    pub fn new(source: &'t Source, store: &'t TextStore, assets: &'a mut Assets) -> Self {
        assets.begin_load();
        Documents {
            source,
            store,
            assets,
            bytes: 0,
        }
    }

    /// The scene's own tree, as `options` change it.
    pub fn scene(&mut self, options: &'t LoadOptions, problems: &mut Problems) -> Option<Node<'t>> {
        let mut root = parse(&self.source.text, SourceId::Scene, problems)?;
        // What is included can be set too, so that comes between the settings of `include` and the others.
        self.apply(&mut root, options, true, problems);
        self.include(&mut root, problems)?;
        self.apply(&mut root, options, false, problems);
        is_known_version(&root, problems).then_some(root)
    }

    fn apply(
        &self,
        root: &mut Node<'t>,
        options: &'t LoadOptions,
        is_for_include: bool,
        problems: &mut Problems,
    ) {
        let is_due = |key: &str| {
            (key.split(['=', '.']).next().map(str::trim) == Some("include")) == is_for_include
        };
        for (index, setting) in options.all_settings().into_iter().enumerate() {
            if is_due(&setting) {
                let setting = self.store.alloc(Arc::new(setting));
                overrides::apply(root.get_mut(), setting, Span::of_option(index), problems);
            }
        }
        for (cell, index) in options
            .cells
            .iter()
            .zip(0..)
            .filter(|(cell, _)| is_due(&cell.key))
        {
            overrides::apply_cell(
                root.get_mut(),
                cell,
                Span::new(SourceId::Cell(index), 0..0),
                problems,
            );
        }
    }

    /// The tree of the file that is called `name` at `span`.
    pub fn open(&mut self, name: &str, span: Span, problems: &mut Problems) -> Option<Node<'t>> {
        let mut root = self.open_alone(name, span, problems)?;
        self.include(&mut root, problems)?;
        Some(root)
    }

    /// Adds to a table what its `include` names.
    pub fn include(&mut self, root: &mut Node<'t>, problems: &mut Problems) -> Option<()> {
        self.include_unseen(root, &mut BTreeSet::new(), problems)
    }

    /// A file that two others include is taken once.
    fn include_unseen(
        &mut self,
        root: &mut Node<'t>,
        seen: &mut BTreeSet<PathBuf>,
        problems: &mut Problems,
    ) -> Option<()> {
        let table = root.get_mut().as_table_mut()?;
        let Some(list) = table.remove("include") else {
            return Some(());
        };
        OneOr::<String, Vec<String>>::read(&list, Slot::new("include"), problems)?;
        let mut included = TomlTable::new();
        for item in list
            .get_ref()
            .as_array()
            .unwrap_or(std::slice::from_ref(&list))
        {
            let name = item.get_ref().as_str()?;
            let mut other = self.open_alone(name, item.span(), problems)?;
            if seen.insert(plain_path(&self.assets.path_of(name, item.span()))) {
                self.include_unseen(&mut other, seen, problems)?;
                merge(&mut included, other, Winner::Added);
            }
        }
        merge(
            table,
            Node::new(list.span(), Toml::Table(included)),
            Winner::Present,
        );
        Some(())
    }

    fn open_alone(&mut self, name: &str, span: Span, problems: &mut Problems) -> Option<Node<'t>> {
        let path = self.assets.path_of(name, span);
        self.check_way(&path, span, problems)?;
        let text = self.assets.scene_text(name, span, problems)?;
        self.bytes += text.len();
        if self.assets.opened.len() == MAX_FILES || self.bytes > MAX_BYTES {
            let hint = format!(
                "the limit is {MAX_FILES} files and 64 MiB, with each counted as often as it is read"
            );
            return problems.error(span, "the scene is made of too many files", hint);
        }
        let source = SourceId::File(self.assets.opened.len() as u32);
        self.assets.opened.push(NamedFile {
            path,
            text: text.clone(),
            named_at: span,
        });
        parse(self.store.alloc(text), source, problems)
            .filter(|root| is_known_version(root, problems))
    }

    /// Refuses a cycle, and a chain that is too long.
    fn check_way(&self, path: &str, span: Span, problems: &mut Problems) -> Option<()> {
        let mut way = vec![plain_path(path)];
        let mut place = span;
        while let SourceId::File(index) = place.source {
            let file = &self.assets.opened[index as usize];
            way.push(plain_path(&file.path));
            place = file.named_at;
        }
        way.extend(Path::new(&self.source.name).file_name().map(PathBuf::from));
        if let Some(again) = way[1..].iter().position(|earlier| *earlier == way[0]) {
            let names: Vec<_> = way[..again + 2]
                .iter()
                .rev()
                .map(|path| path.to_string_lossy())
                .collect();
            let message = format!(
                "these files name each other in a circle: {}",
                names.join(" → ")
            );
            return problems.error(span, message, "move what they share into another file");
        }
        if way.len() > MAX_DEPTH + 1 {
            return problems.error(
                span,
                "files nest too deeply",
                format!("the limit is {MAX_DEPTH} levels"),
            );
        }
        Some(())
    }
}

/// Without `.`, and without each `..` that follows a folder's name.
fn plain_path(path: &str) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in Path::new(path).components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(step),
        }
    }
    plain
}

/// Whose value a key keeps where two tables have it.
#[derive(Clone, Copy, PartialEq)]
pub enum Winner {
    Present,
    Added,
}

/// Adds the keys of one scene to another. Its `[[tables]]` come after those that are there, which so keep their
/// numbers and their random values.
pub fn merge<'t>(scene: &mut TomlTable<'t>, added: Node<'t>, winner: Winner) {
    if let Toml::Table(added) = added.into_inner() {
        merge_tables(scene, added, scene_keys(), true, winner);
    }
}

fn merge_tables<'t>(
    table: &mut TomlTable<'t>,
    added: TomlTable<'t>,
    declared: &[DeclaredKey],
    is_top: bool,
    winner: Winner,
) {
    for (key, value) in added {
        let name: &str = key.get_ref();
        let is_either = |pair: [&str; 2]| {
            pair.contains(&name).then(|| {
                pair.into_iter()
                    .find(|other| *other != name)
                    .unwrap_or_default()
                    .to_owned()
            })
        };
        // These are two ways to write one thing.
        let rival = is_either(["color", "colour"]).or(is_either(["duration", "frames"])
            .filter(|_| declared.iter().any(|key| key.name == "fps")));
        if let Some(rival) = rival.filter(|rival| table.contains_key(rival.as_str())) {
            match winner {
                Winner::Present => continue,
                Winner::Added => drop(table.remove(rival.as_str())),
            }
        }
        let Some(present) = table.get_mut(name) else {
            table.insert(key, value);
            continue;
        };
        let inner = declared
            .iter()
            .find(|key| key.name == name)
            .map_or(&[][..], |key| (key.keys)());
        // A value such as `{ min = 1, max = 2 }` is taken whole.
        let has_keys = !inner.is_empty() || (is_top && ["vars", "formulas"].contains(&name));
        let span = value.span();
        match (present.get_mut(), value.into_inner()) {
            (Toml::Array(items), Toml::Array(more)) if is_top && REPEATED.contains(&name) => {
                items.extend(more)
            }
            (Toml::Table(keys), Toml::Table(more)) if has_keys => {
                merge_tables(keys, more, inner, false, winner)
            }
            (_, value) if winner == Winner::Added => *present = Node::new(span, value),
            _ => {}
        }
    }
}

/// A newer format's keys would each be reported as unknown, so this is checked first.
fn is_known_version(root: &Node, problems: &mut Problems) -> bool {
    let Some(version) = root.get_ref().get("version") else {
        return true;
    };
    let is_newer = number(version.get_ref()).is_some_and(|version| version > VERSION as f64);
    if is_newer {
        let hint = format!(
            "this is carom {}, which reads version {VERSION}",
            carom_base::version::VERSION
        );
        problems.reject(version.span(), "this scene needs a newer carom", hint);
    }
    !is_newer
}
