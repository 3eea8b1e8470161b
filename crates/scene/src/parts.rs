//! Adds the tables of each used part to the scene's tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use carom_base::formula::Type;
use carom_base::geom::{Vec2, vec2};
use carom_base::random::ItemSeed;
use carom_base::span::Span;
use carom_media::decode::Sheet;
use carom_model::Vary;

use crate::compile::{PairKind, Row, Scope, Symbols, UsedPart};
use crate::documents::Documents;
use crate::keys::declare::{declare_names, item_tables};
use crate::keys::{repeated, text_of, units, vars};
use crate::syntax::overrides::gives_text;
use crate::syntax::tables::unknown_key;
use crate::syntax::{Node, Problems, Slot, Toml, TomlKey, TomlTable, Value};
use crate::tables::part::{MAX_COPIES, UseKeys};
use crate::tables::scene_keys;

/// What a part gives.
const GIVEN: [&str; 10] = [
    "ball", "block", "body", "obstacle", "link", "force", "rule", "draw", "text", "chart",
];

struct Expansion<'a, 'd, 't> {
    root: &'a mut Node<'t>,
    documents: &'a mut Documents<'d, 't>,
    symbols: &'a mut Symbols,
    problems: &'a mut Problems,
}

/// `symbols` has the scene's own names and vars, and gets those of the parts. `None` if one cannot be used.
pub fn add_parts<'t>(
    root: &mut Node<'t>,
    documents: &mut Documents<'_, 't>,
    symbols: &mut Symbols,
    problems: &mut Problems,
) -> Option<()> {
    let uses = repeated(root, "use").to_vec();
    if uses.is_empty() {
        return Some(());
    }
    let mut expansion = Expansion {
        root,
        documents,
        symbols,
        problems,
    };
    expansion.add_all(&uses)?;
    expansion.add_unions();
    declare_names(root, symbols, problems);
    Some(())
}

impl<'t> Expansion<'_, '_, 't> {
    fn add_all(&mut self, uses: &[Node<'t>]) -> Option<()> {
        uses.iter()
            .enumerate()
            .try_for_each(|(index, node)| self.add_copies(node, index))
    }

    /// For the `[[use]]` with this index in its own file.
    fn add_copies(&mut self, node: &Node<'t>, index: usize) -> Option<()> {
        let data = text_of(node, "data").zip(node.get_ref().get("data"));
        let sheet: Option<Arc<Sheet>> = match data {
            Some((name, key)) => Some(self.documents.assets.sheet(
                name,
                key.span(),
                self.problems,
            )?),
            None => None,
        };
        let row = |index: u64| Row {
            index: index as usize,
            sheet: sheet.as_deref(),
        };
        let label = text_of(node, "name").map_or(format!("use.{index}"), str::to_owned);
        let keys = self.read_keys(node, &label, row(0))?;
        let rows = sheet.as_ref().map(|sheet| sheet.rows as u64);
        let copies = keys.count.map(|count| count as u64).or(rows).unwrap_or(1);
        if let Some(rows) = rows.filter(|&rows| copies > rows) {
            let message = format!("`count` is {copies}, but the data has only {rows} rows");
            return self.problems.error(
                keys.count.span,
                message,
                "lower it, or remove it to get a copy for each row",
            );
        }
        if let Some(name) = &*keys.name {
            vars::check_name(
                "part",
                false,
                name,
                keys.name.span,
                self.symbols,
                self.problems,
            )?;
            if !self
                .symbols
                .names
                .uses
                .declare(&self.symbols.parts, keys.name.span, name, copies)
            {
                return self.problems.error(
                    keys.name.span,
                    format!("two parts are named `{name}`"),
                    "give each its own name",
                );
            }
        }
        for copy in 0..copies {
            if self.symbols.parts.all.len() as u64 + (copies - copy) > MAX_COPIES + 1 {
                let hint = format!("the limit is {MAX_COPIES} copies, with those that parts use");
                return self.problems.error(
                    keys.count.span.or(keys.span),
                    "the scene has too many parts",
                    hint,
                );
            }
            self.add_copy(node, &label, row(copy), copies)?;
        }
        Some(())
    }

    fn scope<'s>(symbols: &'s Symbols, node: &Node, label: &str, row: Row<'s>) -> Scope<'s> {
        let seed = symbols
            .part_at(node.span())
            .seed
            .named("use")
            .named(label)
            .nth(row.index as u64);
        Scope {
            row: Some(row),
            ..Scope::of_scene(symbols, seed)
        }
    }

    fn read_keys(&mut self, node: &Node, label: &str, row: Row) -> Option<UseKeys> {
        let (scope, errors) = (
            Self::scope(self.symbols, node, label, row),
            self.problems.errors,
        );
        let keys = UseKeys::read(
            node,
            Slot {
                scope: Some(&scope),
                ..Slot::new("[[use]]")
            },
            self.problems,
        )?;
        self.problems.missing::<()>(
            keys.file.span,
            keys.span,
            "[[use]] needs `file`",
            "name a scene, as in `file = \"parts/funnel.toml\"`",
        );
        (self.problems.errors == errors).then_some(keys)
    }

    fn add_copy(&mut self, node: &Node<'t>, label: &str, row: Row, copies: u64) -> Option<()> {
        let keys = self.read_keys(node, label, row)?;
        let first_file = self.documents.assets.opened.len();
        let mut tree = self
            .documents
            .open(keys.file.as_ref()?, keys.file.span, self.problems)?;
        self.check(&tree, keys.file.span)?;
        let scope = Self::scope(self.symbols, node, label, row);
        let item = ItemSeed {
            index: row.index as u64,
            seed: scope.seed,
        };
        give_vars(node, &mut tree, &scope, item, self.problems)?;
        let mut number = |key: &str, value: &Vary| {
            if let Some(formula) = value
                .formulas()
                .into_iter()
                .find(|formula| formula.reads.scene)
            {
                let hint = "it can read `i`, `data`, vars, `width` and `height`";
                return self.problems.error(
                    formula.source.place,
                    "a part is placed once, on loading",
                    hint,
                );
            }
            vars::work_out_vary(value, key, item, self.symbols, self.problems)
        };
        let angle = number("angle", &keys.angle)?;
        let position = match &*keys.position {
            Some(pair) => Some(vec2(
                number("position.x", &pair.0[0])?,
                number("position.y", &pair.0[1])?,
            )),
            None => None,
        };
        let parent = self.symbols.parts.at(node.span());
        let part = UsedPart {
            parent,
            name: keys.name.value.map(|name| (name, keys.name.span)),
            copy: item.index,
            copies,
            prefix: format!(
                "{}{label}[{}].",
                self.symbols.parts.all[parent].prefix, item.index
            ),
            seed: item.seed,
            frame: Default::default(),
            firsts: GIVEN
                .into_iter()
                .map(|kind| (kind, repeated(self.root, kind).len()))
                .collect(),
        };
        let part = self
            .symbols
            .parts
            .add(part, first_file..self.documents.assets.opened.len());
        vars::declare_scene_vars(&tree, self.symbols, self.problems);
        self.place(part, node.span(), position, angle);
        let uses = repeated(&tree, "use").to_vec();
        for kind in GIVEN {
            if let Some(Toml::Array(tables)) = tree
                .get_mut()
                .as_table_mut()?
                .remove(kind)
                .map(Node::into_inner)
            {
                self.append(kind, tables, node.span());
            }
        }
        self.add_all(&uses)
    }

    /// Until now the part's frame has its top left corner at (0, 0).
    fn place(&mut self, part: usize, used_at: Span, position: Option<Vec2>, angle: f64) {
        let outer = self.symbols.frame_at(used_at);
        let frame = &mut self.symbols.parts.all[part].frame;
        let to_centre = frame.size / 2.0 - frame.origin;
        frame.centre = outer.turn(
            position.unwrap_or(outer.origin + to_centre),
            PairKind::Point,
        );
        frame.origin = frame.centre - to_centre;
        frame.angle = outer.angle + angle;
    }

    fn check(&mut self, tree: &Node, file: Span) -> Option<()> {
        let errors = self.problems.errors;
        let known: Vec<&str> = scene_keys().iter().map(|key| key.name).collect();
        for (key, value) in tree.get_ref().as_table()? {
            let name: &str = key.get_ref();
            if !known.contains(&name) {
                unknown_key(key, "the scene", &known, self.problems);
            } else if name == "shot" {
                self.problems
                    .reject(file, "a film cannot be a part", "use one of its scenes");
            } else if (GIVEN.contains(&name) || name == "use") && !value.get_ref().is_array() {
                self.problems.reject(
                    value.span(),
                    format!("`{name}` must be a list of tables"),
                    format!("write `[[{name}]]`, with two pairs of brackets"),
                );
            }
        }
        let scene = &self.symbols.units;
        if tree.get_ref().get("units").is_some() != scene.are_written
            || units::uses_radians(tree) != scene.uses_radians
        {
            self.problems.reject(
                file,
                "this part and the scene are in different units",
                "give [units] to both or to neither, with the same `angle`",
            );
        }
        (self.problems.errors == errors).then_some(())
    }

    fn append(&mut self, kind: &'static str, tables: Vec<Node<'t>>, span: Span) {
        let Some(root) = self.root.get_mut().as_table_mut() else {
            return;
        };
        let list = root
            .entry(TomlKey::new(span, kind.into()))
            .or_insert(Node::new(span, Toml::Array(Vec::new())));
        if let Toml::Array(list) = list.get_mut() {
            list.extend(tables);
        }
    }

    /// Adds an empty table for each name that stands for a table in several copies.
    fn add_unions(&mut self) {
        let mut unions = BTreeMap::new();
        for (table, node) in item_tables(self.root) {
            let names = text_of(node, "name").map(|name| {
                self.symbols
                    .parts
                    .outer_names(self.symbols.parts.at(node.span()), name)
            });
            for outer in names.into_iter().flatten() {
                unions.extend(
                    outer
                        .shared_at
                        .map(|span| ((outer.part, outer.path), (span, table.is_bodies()))),
                );
            }
        }
        for ((_, path), (span, is_bodies)) in unions {
            let keys = [
                ("name", Toml::String(path.into())),
                ("count", Toml::String("0".into())),
            ];
            let table: TomlTable = keys
                .into_iter()
                .map(|(key, value)| (TomlKey::new(span, key.into()), Node::new(span, value)))
                .collect();
            self.append(
                if is_bodies { "ball" } else { "obstacle" },
                vec![Node::new(span, Toml::Table(table))],
                span,
            );
        }
    }
}

/// Works out the `vars` of `node`, and puts them in place of those of `tree`.
pub fn give_vars<'t>(
    node: &Node,
    tree: &mut Node<'t>,
    scope: &Scope,
    item: ItemSeed,
    problems: &mut Problems,
) -> Option<()> {
    for (name, span, value) in vars::entries(node) {
        let value = vars::work_out(value, name, scope, item, problems)?;
        let declared = tree
            .get_mut()
            .as_table_mut()?
            .get_mut("vars")
            .and_then(|vars| vars.get_mut().as_table_mut()?.get_mut(name));
        let Some(declared) = declared else {
            let known = vars::entries(tree);
            let hint = if known.is_empty() {
                "declare it in that file's `[vars]`".to_owned()
            } else {
                problems.suggest(name, known.iter().map(|entry| entry.0))
            };
            return problems.error(span, format!("that scene has no var named `{name}`"), hint);
        };
        if gives_text(declared) && value.1 == Type::Number {
            return problems.error(
                span,
                format!("`{name}` is text there, and this is a number"),
                "write `text(…)` round it",
            );
        }
        *declared = vars::literal(value, scope.symbols, span);
    }
    Some(())
}
