//! The whole of a checked scene.

use carom_base::color::Rgba;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use carom_base::geom::Vec2;
use carom_base::random::Seed;

use crate::arena::Arena;
use crate::body::{Body, MassLaw, SpeedLimits};
use crate::commands::{Inspection, LoadReport};
use crate::eval::{ItemVar, Texts, TrackedQuantities, VarRows};
use crate::force::Force;
use crate::link::{LinkKind, LinkTable};
use crate::rule::{Backing, Mastering, Rule};
use crate::solver::{SolverKind, SolverSetup};
use crate::spawn::Template;
use crate::style::SceneStyle;
use crate::style::{Camera, Canvas, Coloring, Gradient, Live, LivePaint, Paint};
use crate::table::Unions;
use crate::table::{Ignores, TableId};
use crate::time::{Clock, Pacing};
use crate::units::Units;

pub struct Scene {
    /// The file's name, for messages.
    pub name: String,
    pub seed: i64,
    pub canvas: Canvas,
    pub units: Units,
    pub clock: Clock,
    pub pacing: Pacing,
    pub arena: Arc<Arena>,
    pub max_bodies: usize,
    /// One for each `[[ball]]`, then each `[[block]]`, then each `[[body]]`.
    pub body_tables: Vec<BodyTable>,
    /// The `count` of each `[[obstacle]]`.
    pub obstacle_counts: Vec<u64>,
    pub unions: Unions,
    /// The bodies that are present at time 0, by id.
    pub bodies: Vec<Body>,
    pub emitters: Vec<Emitter>,
    /// For each table that a rule has items `become`.
    pub joinings: BTreeMap<TableId, Joining>,
    /// The vars at time 0: the scene's, those of `bodies`, and those of the obstacles.
    pub vars: Vec<f64>,
    pub body_vars: VarRows,
    pub obstacle_vars: VarRows,
    pub texts: Texts,
    pub tracked: TrackedQuantities,
    pub rules: Vec<Rule>,
    pub backings: Vec<Backing>,
    pub mastering: Mastering,
    pub physics: Physics,
    pub style: SceneStyle,
    /// The simulated time at which it ends, if a shot says so and rules decide how long the clip takes to get there.
    pub ends_at: Option<f64>,
    /// If it has any it is a film, and what it draws and plays itself lies over them.
    pub shots: Vec<Shot>,
    pub inspection: Inspection,
    pub report: LoadReport,
}

/// A scene in a film.
pub struct Shot {
    pub name: String,
    pub scene: Arc<Scene>,
    /// Those of the film.
    pub frames: Range<u32>,
    /// How it takes over from the shot before, in its first `overlap` frames.
    pub transition: Transition,
    pub overlap: u32,
    /// What lies beside it, where it has another shape than the film.
    pub margin: Rgba,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transition {
    Cut,
    Fade,
    Slide,
}

/// What holds for all bodies, and what acts between them.
pub struct Physics {
    /// Whether solid parts or `stick` make welds, which no `[[link]]` stands for.
    pub has_welds: bool,
    pub solver: SolverKind,
    /// Multiplies the steps and the kicks a second.
    pub precision: u32,
    pub mass_law: MassLaw,
    pub speeds: SpeedLimits,
    pub gravity: Vec2,
    pub ignores: Ignores,
    pub links: Vec<LinkTable>,
    pub forces: Vec<Force>,
}

/// A table of bodies.
#[derive(Default)]
pub struct BodyTable {
    /// For a table of parts.
    pub ownership: Option<Ownership>,
    pub has_parts: bool,
    /// How far the solid parts of its bodies reach, if they have any.
    pub part_reach: Option<f64>,
    pub count: u32,
    /// Kept only where bodies may be made later or may join the table.
    pub template: Option<Box<Template>>,
    /// With a template: its first body, and a few of those that are born after time 0, as they would be at that time.
    pub first: Option<Box<Body>>,
    pub later: Vec<Body>,
}

/// What an item takes from a table that it joins.
pub struct Joining {
    pub seed: Seed,
    pub count: u64,
    pub coloring: Coloring,
    pub opacity: Live,
    pub vars: Vec<ItemVar>,
}

/// Whom the items of a table of parts are fixed to.
#[derive(Clone, Copy, Debug)]
pub struct Ownership {
    pub table: usize,
    /// The `i` of the one body that gets them all.
    pub only: Option<u32>,
}

impl Ownership {
    /// The `i` of each part of the owner with this `index`. `counts` are those written for the owners and the parts.
    pub fn parts_of(self, index: u32, counts: [u32; 2]) -> Range<u64> {
        let [index, owners, parts] = [index, counts[0], counts[1]].map(u64::from);
        match self.only {
            Some(only) => 0..if u64::from(only) == index { parts } else { 0 },
            None if owners <= 1 => index * parts..(index + 1) * parts,
            None => index..index + u64::from(index < parts || index >= owners),
        }
    }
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

impl Scene {
    pub fn solver_setup(&self) -> SolverSetup {
        SolverSetup {
            name: self.name.clone(),
            kind: self.physics.solver,
            second: self.clock.second,
            units: self.units.clone(),
            size: self.canvas.size,
            precision: self.physics.precision,
            speeds: self.physics.speeds,
            arena: self.arena.clone(),
            ignores: self.physics.ignores.clone(),
            body_count: self.bodies.len(),
            has_drives: self.has_mechanics(),
            has_joints: self.physics.has_welds
                || self
                    .physics
                    .links
                    .iter()
                    .any(|link| link.kind != LinkKind::Spring),
            has_growth: self.has_growth(),
            has_moving_obstacles: self
                .arena
                .obstacles
                .iter()
                .any(|obstacle| !obstacle.is_static()),
        }
    }

    /// Where a body has no potential energy.
    pub fn datum(&self) -> Vec2 {
        self.units.datum(self.canvas.size)
    }

    /// Whether any rule has `play`.
    pub fn plays(&self) -> bool {
        self.rules.iter().any(|rule| rule.play().is_some())
    }

    pub fn is_film(&self) -> bool {
        !self.shots.is_empty()
    }

    /// The place among its shots of the latest that has begun by a frame.
    pub fn shot_at(&self, frame: u32) -> usize {
        self.shots
            .partition_point(|shot| shot.frames.start <= frame)
            .max(1)
            - 1
    }

    /// The colour behind the whole picture. It is opaque only if all of every frame is.
    pub fn background(&self) -> Rgba {
        let colors = || {
            self.shots
                .iter()
                .flat_map(|shot| [shot.scene.canvas.background, shot.margin])
        };
        colors()
            .find(|color| !color.is_opaque())
            .or(colors().next())
            .unwrap_or(self.canvas.background)
    }

    pub fn has_sound(&self) -> bool {
        self.plays()
            || !self.backings.is_empty()
            || self.shots.iter().any(|shot| shot.scene.has_sound())
    }

    /// Whether its sound can be mixed only once it has run to its end.
    pub fn is_mixed_afterwards(&self) -> bool {
        self.is_film() || self.mastering.loudness.is_some()
    }

    /// Whether a rule may end it before its last frame.
    pub fn can_stop(&self) -> bool {
        self.ends_at.is_some() || self.rules.iter().any(|rule| rule.stop().is_some())
    }

    /// Whether a rule may pause it or slow it down.
    pub fn can_delay(&self) -> bool {
        self.rules.iter().any(Rule::delays)
    }

    pub fn has_squash(&self) -> bool {
        self.style.looks.values().any(|looks| looks.squash > 0.0)
    }

    pub fn has_moving_camera(&self) -> bool {
        self.style.camera.as_ref().is_some_and(Camera::moves)
    }

    #[inline]
    pub fn gradient(&self, paint: Paint) -> Option<&Arc<Gradient>> {
        let Paint::Live(index) = paint else {
            return None;
        };
        if let LivePaint::Gradient(gradient) = &self.style.paints[index as usize] {
            Some(gradient)
        } else {
            None
        }
    }

    pub fn has_mechanics(&self) -> bool {
        self.has_links() || !self.physics.forces.is_empty()
    }

    pub fn has_links(&self) -> bool {
        self.physics.has_welds || !self.physics.links.is_empty()
    }

    pub fn has_growth(&self) -> bool {
        self.rules.iter().any(Rule::resizes)
    }

    pub fn written_count(&self, table: TableId) -> u64 {
        match table {
            TableId::Bodies(table) => self.body_tables[table].count.into(),
            TableId::Obstacles(table) => self.obstacle_counts[table],
        }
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
    pub fn typical_bodies(&self) -> impl Iterator<Item = &Body> {
        self.bodies
            .iter()
            .chain(self.body_tables.iter().flat_map(|table| &table.later))
    }
}
