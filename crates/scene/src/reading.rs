//! From the tree of one scene to the model.

use carom_base::formula::Type;
use carom_base::span::Span;
use carom_model::{Bounds, Formula, NamedVar, Naming, Scene};

use crate::build::build;
use crate::compile::answers::ShotAnswers;
use crate::compile::{Scope, Symbols, When};
use crate::documents::Documents;
use crate::keys::declare::{KeepRows, declare_contents, declare_own};
use crate::keys::{BODY_KINDS, repeated, units};
use crate::options::{LoadOptions, Query};
use crate::parts::add_parts;
use crate::syntax::{Node, Problems, Slot};

/// How a scene is to be read.
pub struct Reading<'a> {
    /// See [`build`].
    pub scale: Option<f64>,
    pub is_retimed: bool,
    /// For a shot of a film.
    pub earlier_shots: Option<&'a ShotAnswers>,
    pub keep_rows: KeepRows<'a>,
}

/// A scene whose formulas can still be added to.
pub struct Draft {
    pub scene: Scene,
    pub symbols: Symbols,
}

impl Reading<'_> {
    pub fn read<'t>(
        &mut self,
        root: Node<'t>,
        documents: &mut Documents<'_, 't>,
        problems: &mut Problems,
    ) -> Option<Draft> {
        let spare = root
            .get_ref()
            .get("units")
            .map(|_| (root.clone(), problems.clone()));
        let draft = self.read_at_scale(root, 1.0, documents, problems)?;
        // Masses may come from formulas and sheets, so only a first reading can tell their size.
        match (units::mass_scale(&draft.scene), spare) {
            (1.0, _) | (_, None) => Some(draft),
            (mass_scale, Some((root, before))) => {
                *problems = before;
                self.read_at_scale(root, mass_scale, documents, problems)
            }
        }
    }

    fn read_at_scale<'t>(
        &mut self,
        mut root: Node<'t>,
        mass_scale: f64,
        documents: &mut Documents<'_, 't>,
        problems: &mut Problems,
    ) -> Option<Draft> {
        let mut symbols = declare_own(
            &root,
            mass_scale,
            self.earlier_shots.cloned().unwrap_or_default(),
            problems,
        );
        add_parts(&mut root, documents, &mut symbols, problems)?;
        self.read_declared(&root, symbols, documents, problems)
    }

    /// `symbols` has the names and the vars of `root`.
    pub fn read_declared(
        &mut self,
        root: &Node,
        mut symbols: Symbols,
        documents: &mut Documents,
        problems: &mut Problems,
    ) -> Option<Draft> {
        declare_contents(
            root,
            self.keep_rows,
            &mut symbols,
            documents.assets,
            problems,
        );
        let is_in_film = self.earlier_shots.is_some();
        let mut scene = build(
            root,
            self.scale,
            self.is_retimed,
            is_in_film,
            &mut symbols,
            documents.assets,
            problems,
        )?;
        scene.inspection.naming.body_kinds =
            BODY_KINDS.map(|kind| (kind, repeated(root, kind).len()));
        Some(Draft { scene, symbols })
    }
}

impl Draft {
    pub fn add_queries(&mut self, options: &LoadOptions, problems: &mut Problems) {
        let queries = options.queries.iter().zip(options.all_settings().len()..);
        self.scene.inspection.queries = queries
            .filter_map(|(query, index)| {
                compile_query(query, Span::of_option(index), &self.symbols, problems)
            })
            .collect();
    }

    /// Adds what is known only when every formula is compiled.
    pub fn finish(self) -> Scene {
        let Draft { mut scene, symbols } = self;
        scene.body_vars.widen(symbols.item_var_count());
        scene.obstacle_vars.widen(symbols.item_var_count());
        let named = |name: &String, var: u32, kind: Type| NamedVar {
            name: name.clone(),
            var,
            kind,
        };
        scene.inspection.naming = Naming {
            body_kinds: scene.inspection.naming.body_kinds,
            table_vars: symbols
                .contents
                .iter()
                .map(|(&table, contents)| (table, contents.vars.clone()))
                .collect(),
            tables: symbols.table_names.clone(),
            scene_vars: symbols
                .scene_vars
                .iter()
                .zip(0..)
                .map(|(declared, var)| named(&declared.name, var, declared.kind))
                .collect(),
            item_vars: symbols
                .item_vars
                .iter()
                .map(|(name, &(var, kind))| named(name, var, kind))
                .collect(),
        };
        let gathered = symbols.gathered.into_inner();
        Scene {
            vars: symbols.start_values,
            texts: symbols.texts,
            tracked: gathered.tracked,
            ..scene
        }
    }
}

fn compile_query(
    query: &Query,
    span: Span,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<Formula> {
    let scope = Scope::of_scene(symbols, symbols.seed.named("query"));
    let site = Slot {
        bounds: Bounds::FINITE,
        ..Slot::new(query.flag)
    }
    .site(span, When::Frame);
    let compiled = scope.formula(&query.text, query.is_number.then_some(Type::Number), &site);
    compiled.map_or_else(|mistake| problems.mistake(span, &query.text, mistake), Some)
}
