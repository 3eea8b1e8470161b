//! Gives the bodies that are present at time 0 their positions.

use std::ops::Range;

use super::body::WrittenBodies;
use super::syntax::Problems;
use crate::error::counted;
use crate::geom::{DiscIndex, Rect, TOUCHING, Vec2};
use crate::model::{Arena, Body, Emitter, Fit, Motion, Obstacle, Side, Template};

/// Draws for one body before the room counts as full.
const MAX_ATTEMPTS: u64 = 20_000;

/// Written positions are placed as their tables are added, and the others at the end.
pub struct Placer<'a> {
    arena: &'a Arena,
    /// By id; those of `later` have no position yet.
    bodies: Vec<Body>,
    is_placed: Vec<bool>,
    /// The solid bodies that are placed.
    index: DiscIndex,
    /// Tables that are still to be placed, with the ids of their bodies.
    later: Vec<(WrittenBodies, Range<usize>)>,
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
    pub fn new(arena: &'a Arena, expected: usize) -> Placer<'a> {
        Placer {
            arena,
            bodies: Vec::with_capacity(expected),
            is_placed: Vec::new(),
            index: DiscIndex::new(expected),
            later: Vec::new(),
            emitters: Vec::new(),
            attempts_left: 200 * MAX_ATTEMPTS,
        }
    }

    pub fn add(&mut self, written: &WrittenBodies, problems: &mut Problems) -> Option<()> {
        let template = &written.template;
        let is_emitter = template.count > 0 && (written.start > 0.0 || written.rate.is_some());
        let at_start = if is_emitter {
            u64::from(written.start == 0.0)
        } else {
            template.count
        };
        let has_fixed_position = !template.has_random_position();
        let mut warned = Warned::default();
        let first = self.bodies.len();
        // A table that only spawns is checked by its first body.
        for index in 0..template.count.max(1) {
            let mut body = template.body(index);
            self.check_fit(written, &body, problems)?;
            if has_fixed_position {
                body.start.position =
                    self.position_within_walls(written, &body, &mut warned, problems)?;
            }
            if has_fixed_position && template.count > 0 && !warned.of_overlap {
                warned.of_overlap = self.warn_of_overlap(written, &body, is_emitter, problems);
            }
            if index >= at_start {
                continue;
            }
            self.bodies.push(body);
            self.is_placed.push(false);
            if has_fixed_position && !is_emitter {
                self.place(self.bodies.len() - 1, body.start.position);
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
            self.later.push((written.clone(), first..self.bodies.len()));
        }
        Some(())
    }

    /// Returns the bodies by id, and what is left to emit.
    pub fn finish(mut self, problems: &mut Problems) -> (Vec<Body>, Vec<Emitter>) {
        let mut later = std::mem::take(&mut self.later);
        later.sort_by_key(|(written, _)| written.template.has_random_position());
        for (written, ids) in later {
            let table = written.template.table as usize;
            let placed = ids
                .clone()
                .take_while(|&id| {
                    let template = &written.template;
                    let fits = template.fits(template.has_random_position());
                    fits.iter().any(|&fit| self.find_spot(template, id, fit))
                })
                .count();
            match self
                .emitters
                .binary_search_by_key(&table, |emitter| emitter.table)
            {
                // An emitter's first body may wait.
                Ok(emitter) => self.emitters[emitter].first = placed as u64,
                Err(_) if placed < ids.len() => report_no_room(&written, placed, problems),
                Err(_) => {}
            }
        }
        let mut is_placed = self.is_placed.into_iter();
        self.bodies.retain(|_| is_placed.next() == Some(true));
        self.bodies.shrink_to_fit();
        (self.bodies, self.emitters)
    }

    /// Places a body on the first free spot that its template proposes; false if there is none.
    fn find_spot(&mut self, template: &Template, id: usize, fit: Fit) -> bool {
        let body = self.bodies[id];
        self.attempts_left += 20;
        let attempts = if template.has_random_position() {
            MAX_ATTEMPTS.min(self.attempts_left)
        } else {
            1
        };
        for attempt in 0..attempts {
            self.attempts_left -= 1;
            if let Some(position) = template.propose(&body, attempt, self.arena, 0.0, fit)
                && self.is_free(&body, position, fit)
            {
                self.place(id, position);
                return true;
            }
        }
        false
    }

    fn place(&mut self, id: usize, position: Vec2) {
        self.bodies[id].start.position = position;
        self.is_placed[id] = true;
        if !self.bodies[id].passes {
            self.index.insert(id, position, self.bodies[id].reach());
        }
    }

    /// Whether a body overlaps none of the solid obstacles for which `counts` holds.
    fn is_clear_of_obstacles(
        &self,
        body: &Body,
        motion: &Motion,
        fit: Fit,
        counts: fn(&Obstacle) -> bool,
    ) -> bool {
        let arena = self.arena;
        let mut is_clear = true;
        arena.pieces_near(Rect::around(motion.position, body.reach()), |piece| {
            let obstacle = &arena.obstacles[arena.pieces[piece].0];
            if !obstacle.passes && counts(obstacle) {
                is_clear &= arena.clearance(piece, body, motion, 0.0, fit).distance >= -TOUCHING;
            }
        });
        is_clear
    }

    fn is_free(&self, body: &Body, position: Vec2, fit: Fit) -> bool {
        let motion = Motion {
            position,
            ..body.start
        };
        let overlaps = |id: usize| {
            let other = &self.bodies[id];
            body.clearance(&motion, other, &other.start).distance < -TOUCHING
        };
        let is_clear_of_bodies = body.passes || !self.index.any(position, body.reach(), overlaps);
        is_clear_of_bodies && self.is_clear_of_obstacles(body, &motion, fit, |_| true)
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
            let is_blocked =
                !self.is_clear_of_obstacles(body, &body.start, Fit::Exact, Obstacle::is_static);
            if is_blocked {
                problems.warn(
                    span,
                    "an emitter's spot overlaps an obstacle",
                    "its bodies wait for as long as that is there",
                );
            }
            return is_blocked;
        }
        if self.is_free(body, body.start.position, Fit::Exact) {
            return false;
        }
        let what = if self.is_clear_of_obstacles(body, &body.start, Fit::Exact, |_| true) {
            "another"
        } else {
            "an obstacle"
        };
        let hint =
            "the exact solver lets them pass until they are apart; the rigid one eases them apart";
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
            let width = 2.0 * body.extent(near.inward(), body.start.angle);
            let room = self.arena.depth(far, Vec2::ZERO);
            if is_closed && width > room + TOUCHING {
                let message = format!(
                    "a body {width} px across cannot fit between the {} and {} walls",
                    near.word(),
                    far.word()
                );
                let hint = format!(
                    "they are {room} px apart: make the body smaller or the canvas larger, or open a wall"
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
        warned: &mut Warned,
        problems: &mut Problems,
    ) -> Option<Vec2> {
        let position = written.template.written_position(body.index.into(), 0)?;
        let span = written.spans.position;
        let subject = || format!("a body at ({}, {})", position.x, position.y);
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
    let bodies = if written.template.is_block() {
        counted(count, "block", "blocks")
    } else {
        counted(count, "ball", "balls")
    };
    let message = format!("no room for {bodies}: only {fitted} fitted");
    let hint =
        "use fewer or smaller ones or more room, or pack them with a `layout`, such as \"hex\"";
    problems.reject(written.spans.count, message, hint);
}
