//! The whole of a checked scene.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::arena::Arena;
use super::body::{Body, MassLaw, Template};
use super::canvas::Canvas;
use super::clock::Clock;
use super::paint::{LivePaint, Paint};
use super::rule::{BodyAction, Rule};
use super::sound::Sound;
use super::speeds::SpeedLimits;
use super::text::{Caption, TextPart};
use crate::color::Rgba;
use crate::error::Diagnostic;

pub struct Scene {
    /// The file's name, for messages.
    pub name: String,
    pub seed: i64,
    pub canvas: Canvas,
    pub clock: Clock,
    pub arena: Arena,
    pub solver: SolverKind,
    pub solver_reason: String,
    /// Multiplies the steps a second of the rigid solver.
    pub precision: u32,
    pub mass_law: MassLaw,
    pub speeds: SpeedLimits,
    pub max_bodies: usize,
    /// One for each `[[ball]]`, then each `[[block]]`.
    pub body_tables: Vec<BodyTable>,
    pub obstacle_tables: usize,
    /// Those present at time 0, by id.
    pub bodies: Vec<Body>,
    pub emitters: Vec<Emitter>,
    pub rules: Vec<Rule>,
    pub sounds: Vec<Sound>,
    pub paints: Vec<LivePaint>,
    pub labels: Vec<Vec<TextPart>>,
    pub captions: Vec<Caption>,
    /// The frames to keep as golden pictures, if the scene names them.
    pub kept_frames: Option<Vec<u32>>,
    /// A hash of every value, and of the files that the scene names.
    pub fingerprint: u128,
    pub warnings: Vec<Diagnostic>,
    /// The pictures, fonts and sounds that it names.
    pub assets: Vec<PathBuf>,
}

/// A table of bodies.
pub struct BodyTable {
    pub count: u32,
    /// Kept only where bodies may be made later or may join the table.
    pub template: Option<Box<Template>>,
}

/// The bodies of a table that are born after time 0.
#[derive(Clone, Copy, Debug)]
pub struct Emitter {
    pub table: usize,
    /// The first that is not in [`Scene::bodies`].
    pub first: u64,
    pub start: f64,
    /// Infinite if all come at once.
    pub rate: f64,
}
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolverKind {
    Exact,
    Rigid,
}

impl SolverKind {
    pub fn name(self) -> &'static str {
        match self {
            SolverKind::Exact => "exact",
            SolverKind::Rigid => "rigid",
        }
    }
}

impl Scene {
    /// Whether a rule may end it before its last frame.
    pub fn can_stop(&self) -> bool {
        self.rules.iter().any(Rule::stops)
    }

    pub fn has_growth(&self) -> bool {
        self.rules.iter().any(|rule| rule.growth().is_some())
    }

    pub fn template(&self, table: usize) -> Option<&Template> {
        self.body_tables[table].template.as_deref()
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.body_tables
            .iter()
            .filter_map(|table| table.template.as_deref())
    }

    /// The bodies at time 0, and a few of each table whose bodies are born later.
    pub fn typical_bodies(&self) -> impl Iterator<Item = Body> {
        const FEW: u64 = 16;
        let mut later = Vec::new();
        for emitter in &self.emitters {
            let count = u64::from(self.body_tables[emitter.table].count);
            later.push((emitter.table, emitter.first..count.min(FEW)));
        }
        for spawn in self.rules.iter().filter_map(Rule::spawn) {
            let first = u64::from(self.body_tables[spawn.table].count);
            later.push((spawn.table, first..first + FEW));
        }
        let made_later = later.into_iter().flat_map(|(table, indexes)| {
            let template = self.template(table);
            indexes.filter_map(move |index| Some(template?.body(index)))
        });
        self.bodies.iter().copied().chain(made_later)
    }

    /// The opaque colours that it names, which a palette should hold exactly.
    pub fn flat_colors(&self) -> Vec<Rgba> {
        let mut colors = BTreeSet::from([self.canvas.background]);
        colors.extend(self.canvas.border.map(|border| border.color));
        let body_paints = self.bodies.iter().map(|body| body.paint);
        let obstacle_paints = self.arena.obstacles.iter().map(|obstacle| obstacle.paint);
        for paint in body_paints.chain(obstacle_paints) {
            if let Paint::Fixed(color) = paint {
                colors.insert(color);
            }
        }
        colors.extend(self.bodies.iter().map(|body| body.outline.color));
        colors.extend(self.captions.iter().map(|caption| caption.color));
        for template in self.templates() {
            colors.extend(template.coloring.colors(template.count));
            colors.insert(template.outline_color);
        }
        for action in self.rules.iter().flat_map(Rule::body_actions) {
            if let BodyAction::Color(coloring) = action {
                colors.extend(coloring.colors(0));
            }
        }
        colors
            .into_iter()
            .filter(|color| color.is_opaque())
            .collect()
    }
}
