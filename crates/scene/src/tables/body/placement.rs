//! Gives the bodies that are present at time 0 their positions.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use carom_base::error::counted;
use carom_base::geom::{DiscIndex, Rect, TOUCHING, Vec2};
use carom_model::{
    Arena, Body, BodySize, Emitter, Fault, Ignores, Motion, Obstacle, Side, Template, VarRows,
};

use super::build::WrittenBodies;
use crate::compile::{StartItems, StartWorld, Symbols};
use crate::syntax::Problems;

/// Draws for one body before the room counts as full.
const MAX_ATTEMPTS: u64 = 20_000;

/// Written positions are placed as their tables are added, and the others when [`Placer::place_others`] is called.
pub struct Placer<'a> {
    arena: &'a Arena,
    symbols: &'a Symbols,
    ignores: &'a Ignores,
    /// Bodies of these pairs of tables may be written overlapping.
    hinged: Ignores,
    obstacles: &'a StartItems<Obstacle>,
    /// In the order in which they were added; those of `later` have no position yet.
    bodies: StartItems<Body>,
    is_placed: Vec<bool>,
    /// By table: how far the solid parts of its bodies reach. Random positions leave room for them.
    pub part_reaches: BTreeMap<usize, f64>,
    /// The solid bodies that are placed.
    index: DiscIndex,
    /// Tables that are still to be placed, with the places of their bodies and the id of the first.
    later: Vec<(WrittenBodies, Range<usize>, usize)>,
    emitters: Vec<Emitter>,
    /// Bounds the wait for an error: a nearly full room is refused before it has taken minutes to fill.
    attempts_left: u64,
}

/// Each warning is given once for a table.
#[derive(Default)]
struct Warned {
    of_wall: bool,
    of_overlap: bool,
}

impl<'a> Placer<'a> {
    pub fn new(
        arena: &'a Arena,
        obstacles: &'a StartItems<Obstacle>,
        symbols: &'a Symbols,
        ignores: &'a Ignores,
        hinged: Ignores,
        expected: usize,
    ) -> Placer<'a> {
        let mut bodies = StartItems::default();
        bodies.items.reserve(expected);
        Placer {
            arena,
            hinged,
            symbols,
            ignores,
            obstacles,
            bodies,
            is_placed: Vec::new(),
            part_reaches: BTreeMap::new(),
            index: DiscIndex::new(expected),
            later: Vec::new(),
            emitters: Vec::new(),
            attempts_left: 200 * MAX_ATTEMPTS,
        }
    }

    pub fn world(&self) -> StartWorld<'_> {
        StartWorld::new(self.symbols)
            .with_obstacles(self.obstacles, &self.arena.obstacles)
            .with_bodies(&self.bodies)
    }

    /// `first_id` is that of its first body.
    pub fn add(
        &mut self,
        written: &WrittenBodies,
        first_id: usize,
        problems: &mut Problems,
    ) -> Option<()> {
        let template = &written.template;
        let is_emitter = written.is_emitter();
        let at_start = written.at_start();
        let mut warned = Warned::default();
        let first = self.bodies.items.len();
        // A table that only spawns is checked by its first body. What reads the scene can be checked only at its birth.
        let is_foreseeable =
            !written.reads.scene && (template.count > 0 || written.reads.is_constant());
        for index in 0..if is_foreseeable {
            template.count.max(1)
        } else {
            at_start
        } {
            let id = first_id + index as usize;
            let (body, vars) = self.make(written, index, id, &mut warned, problems)?;
            if !template.has_random_position() && template.count > 0 && !warned.of_overlap {
                warned.of_overlap = self.warn_of_overlap(written, &body, is_emitter, problems);
            }
            if index >= at_start {
                continue;
            }
            let position = body.start.position;
            self.bodies
                .push(body, &vars, template.table as usize, id, written.is_named);
            self.is_placed.push(false);
            if !template.has_random_position() && !is_emitter {
                self.place(self.bodies.items.len() - 1, position);
            }
        }
        if is_emitter {
            self.emitters.push(Emitter {
                table: template.table as usize,
                first: 0,
                start: written.start,
                rate: written.rate.unwrap_or(f64::INFINITY),
            });
        }
        if self.is_placed.get(first) == Some(&false) {
            self.later
                .push((written.clone(), first..self.bodies.items.len(), first_id));
        }
        Some(())
    }

    /// A body and its vars. It has its position only if that is not random.
    fn make(
        &self,
        written: &WrittenBodies,
        index: u64,
        id: usize,
        warned: &mut Warned,
        problems: &mut Problems,
    ) -> Option<(Body, Vec<f64>)> {
        let template = &written.template;
        let world = self.world();
        let resolver = template.resolver(index, id, &world);
        let vars = resolver.vars();
        let mut body = template.body(&resolver);
        let position = template
            .written_position(&resolver, 0)
            .filter(|_| !template.has_random_position());
        // One that reads a position still to be drawn is worked out again then.
        if let Some(fault) = resolver
            .take_fault()
            .filter(|_| position.is_some() || !template.reads_position)
        {
            return problems.fault(&fault, &format!(" for item {index}"));
        }
        if let Some(error) = resolver.outline_error.get() {
            let whom = if template.count > 1 {
                format!(" for item {index}")
            } else {
                String::new()
            };
            return problems.error(
                written.spans.outline,
                error.message().to_owned() + &whom,
                error.hint(),
            );
        }
        self.check_fit(written, &body, problems)?;
        if let Some(position) = position {
            body.start.position =
                self.position_within_walls(written, &body, position, warned, problems)?;
        }
        Some((body, vars))
    }

    pub fn emitters(&self) -> &[Emitter] {
        &self.emitters
    }

    /// Whether every body of a table that has been added has its position.
    pub fn has_placed(&self, table: usize) -> bool {
        self.later
            .iter()
            .all(|(written, ..)| written.template.table as usize != table)
    }

    pub fn place_others(&mut self, problems: &mut Problems) {
        let mut later = std::mem::take(&mut self.later);
        later.sort_by_key(|(written, ..)| written.template.has_random_position());
        for (written, places, first_id) in later {
            let template = &written.template;
            let mut placed = 0;
            for (place, id) in places.clone().zip(first_id..) {
                match self.find_spot(template, place, id) {
                    Some(Ok(())) => placed += 1,
                    Some(Err(fault)) => {
                        return problems
                            .fault(&fault, &format!(" for item {placed}"))
                            .unwrap_or_default();
                    }
                    None => break,
                }
            }
            if written.is_emitter() {
                // An emitter's first body may wait.
                let emitter = self
                    .emitters
                    .iter_mut()
                    .rfind(|emitter| emitter.table == template.table as usize);
                emitter
                    .into_iter()
                    .for_each(|emitter| emitter.first = placed as u64);
            } else if placed < places.len() {
                report_no_room(&written, placed, problems);
            }
        }
    }

    /// Returns the bodies and their vars by id, and what is left to emit.
    pub fn finish(mut self) -> (Vec<Body>, VarRows, Vec<Emitter>) {
        let StartItems {
            items: mut bodies,
            mut vars,
            ..
        } = self.bodies;
        self.emitters.sort_by_key(|emitter| emitter.table);
        if self.is_placed.contains(&false) || !bodies.is_sorted_by_key(|body| body.table) {
            let mut places: Vec<usize> = (0..bodies.len())
                .filter(|&place| self.is_placed[place])
                .collect();
            places.sort_by_key(|&place| bodies[place].table);
            vars = vars.selected(places.iter().copied());
            bodies = places
                .into_iter()
                .map(|place| bodies[place].clone())
                .collect();
        }
        bodies.shrink_to_fit();
        (bodies, vars, self.emitters)
    }

    /// Places a body on the first free spot that its template proposes; `None` if there is none.
    fn find_spot(
        &mut self,
        template: &Template,
        place: usize,
        id: usize,
    ) -> Option<Result<(), Fault>> {
        let mut body = self.bodies.items[place].clone();
        self.attempts_left += 20;
        let attempts = if template.has_random_position() {
            MAX_ATTEMPTS.min(self.attempts_left)
        } else {
            1
        };
        let world = self.world();
        let resolver = template.resolver(body.index.into(), id, &world);
        resolver.vars();
        let room = self.with_room(&body);
        let found = (0..attempts).find_map(|attempt| {
            let position = template.propose(&resolver, &room, attempt, self.arena, 0.0)?;
            self.is_free(&room, position)
                .then_some((attempt + 1, position))
        });
        let mut fault = resolver.take_fault();
        let mut vars = Vec::new();
        if let Some((_, position)) = found.filter(|_| template.reads_position) {
            body.start.position = position;
            let placed = template.resolver(body.index.into(), id, &world);
            body = template.body_at(&body, &placed);
            vars = placed.vars();
            fault = placed.take_fault();
        }
        drop(resolver);
        self.attempts_left -= found.map_or(attempts, |found| found.0);
        if let Some(fault) = fault {
            return Some(Err(fault));
        }
        self.bodies.items[place] = body;
        self.bodies.vars.set(place, &vars);
        self.place(place, found?.1);
        Some(Ok(()))
    }

    fn place(&mut self, place: usize, position: Vec2) {
        self.bodies.items[place].start.position = position;
        self.is_placed[place] = true;
        let body = &self.bodies.items[place];
        if !body.passes {
            let (wrap, reach) = (self.arena.wrap, self.with_room(body).reach());
            for laps in
                wrap.laps_onto_canvas(Rect::around(position, reach.min(wrap.shortest_period())))
            {
                self.index.insert(place, position + wrap.shift(laps), reach);
            }
        }
    }

    fn with_room<'b>(&self, body: &'b Body) -> Cow<'b, Body> {
        body.with_room_for_parts(self.part_reaches.get(&(body.table as usize)).copied())
    }

    /// Whether a body overlaps none of the solid obstacles for which `counts` holds.
    fn is_clear_of_obstacles(
        &self,
        body: &Body,
        motion: &Motion,
        counts: fn(&Obstacle) -> bool,
    ) -> bool {
        let arena = self.arena;
        let mut is_clear = true;
        arena.pieces_near(Rect::around(motion.position, body.reach()), |piece| {
            let obstacle = &arena.obstacles[arena.pieces[piece].0];
            if !obstacle.passes
                && counts(obstacle)
                && !self.ignores.has(body.table_id(), obstacle.table_id())
            {
                is_clear &= arena.clearance(piece, body, motion, 0.0).distance >= -TOUCHING;
            }
        });
        is_clear
    }

    fn is_free(&self, body: &Body, position: Vec2) -> bool {
        self.is_free_except(None, body, position)
    }

    /// With `allowed`, the position is a written one, which need leave no room for the parts of others.
    fn is_free_except(&self, allowed: Option<&Ignores>, body: &Body, position: Vec2) -> bool {
        let motion = Motion {
            position,
            ..body.start
        };
        let wrap = self.arena.wrap;
        let overlaps = |place: usize| {
            let other = &self.bodies.items[place];
            let other = if allowed.is_some() {
                Cow::Borrowed(other)
            } else {
                self.with_room(other)
            };
            body.clearance(&motion, &other, &other.start.near(position, wrap))
                .distance
                < -TOUCHING
                && !self.ignores.has(body.table_id(), other.table_id())
                && !allowed.is_some_and(|allowed| allowed.has(body.table_id(), other.table_id()))
        };
        let mut all_laps = wrap.laps_onto_canvas(Rect::around(
            position,
            body.reach().min(wrap.shortest_period()),
        ));
        let is_clear_of_bodies = body.passes
            || !all_laps.any(|laps| {
                self.index
                    .any(position + wrap.shift(laps), body.reach(), overlaps)
            });
        is_clear_of_bodies && self.is_clear_of_obstacles(body, &motion, |_| true)
    }

    /// Returns whether there was an overlap.
    fn warn_of_overlap(
        &self,
        written: &WrittenBodies,
        body: &Body,
        is_emitter: bool,
        problems: &mut Problems,
    ) -> bool {
        let span = written.spans.position;
        if is_emitter {
            let is_blocked = !self.is_clear_of_obstacles(body, &body.start, Obstacle::is_static);
            if is_blocked {
                problems.warn(
                    span,
                    "an emitter's spot overlaps an obstacle",
                    "its bodies wait for as long as that is there",
                );
            }
            return is_blocked;
        }
        if self.is_free_except(Some(&self.hinged), body, body.start.position) {
            return false;
        }
        let what = if self.is_clear_of_obstacles(body, &body.start, |_| true) {
            "another"
        } else {
            "an obstacle"
        };
        let hint =
            "the exact solver lets them pass until they are apart; the others ease them apart";
        problems.warn(span, format!("a body is written overlapping {what}"), hint);
        true
    }

    fn check_fit(
        &self,
        written: &WrittenBodies,
        body: &Body,
        problems: &mut Problems,
    ) -> Option<()> {
        for [near, far] in [[Side::Left, Side::Right], [Side::Top, Side::Bottom]] {
            let is_closed = self.arena.walls[near as usize].is_some()
                && self.arena.walls[far as usize].is_some();
            let width = body.extent(near.inward(), body.start.angle)
                + body.extent(far.inward(), body.start.angle);
            let room = self.arena.depth(far, Vec2::ZERO);
            if is_closed && width > room + TOUCHING {
                let message = format!(
                    "a body {} across cannot fit between the {} and {} walls",
                    self.symbols.units.spell_length(width),
                    near.word(),
                    far.word()
                );
                let hint = format!(
                    "they are {} apart: make the body smaller or the canvas larger, or open a wall",
                    self.symbols.units.spell_length(room)
                );
                return problems.error(written.spans.size, message, hint);
            }
        }
        Some(())
    }

    /// The written position, moved inside any wall that the body pokes through.
    fn position_within_walls(
        &self,
        written: &WrittenBodies,
        body: &Body,
        position: Vec2,
        warned: &mut Warned,
        problems: &mut Problems,
    ) -> Option<Vec2> {
        let span = written.spans.position;
        let subject = || format!("a body at {}", self.symbols.units.spell_point(position));
        for side in self.arena.solid_sides() {
            let wall = side.word();
            if self.arena.depth(side, position) < 0.0 {
                let hint = format!(
                    "move it onto the canvas, or write `{wall} = {{ open = true }}` in [walls]"
                );
                return problems.error(
                    span,
                    format!("{} is behind the {wall} wall", subject()),
                    hint,
                );
            }
            if self.arena.wall_gap(side, body, position) < -TOUCHING && !warned.of_wall {
                warned.of_wall = true;
                problems.warn(
                    span,
                    format!("{} pokes through the {wall} wall", subject()),
                    "it has been moved inside",
                );
            }
        }
        Some(self.arena.moved_inside(body, position))
    }
}

fn report_no_room(written: &WrittenBodies, fitted: usize, problems: &mut Problems) {
    let count = written.template.count;
    let bodies = match written.template.size {
        BodySize::Ball { .. } => counted(count, "ball", "balls"),
        BodySize::Block { .. } => counted(count, "block", "blocks"),
        BodySize::Compound(_) => counted(count, "body", "bodies"),
    };
    let message = format!("no room for {bodies}: only {fitted} fitted");
    let hint =
        "use fewer or smaller ones or more room, or pack them with a `layout`, such as \"hex\"";
    problems.reject(written.spans.count, message, hint);
}
