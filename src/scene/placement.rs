//! Gives the bodies that are present at time 0 their positions.

use std::ops::Range;

use super::Emitter;
use super::arena::{Arena, Obstacle};
use super::bodies::{Body, Motion, Template};
use super::source::{Problems, Span};
use super::tables::Side;
use crate::error::counted;
use crate::geom::{Crowd, Rect, TOUCHING, Vec2};

/// Draws for one body before the room counts as full.
const MAX_ATTEMPTS: u64 = 20_000;

/// Written positions are placed as their tables are added, and the others at the end.
pub struct Placer<'a> {
    arena: &'a Arena,
    /// By id; those of `later` have no position yet.
    bodies: Vec<Body>,
    is_placed: Vec<bool>,
    crowd: Crowd,
    later: Vec<(Template, Range<usize>)>,
    emitters: Vec<Emitter>,
}

impl<'a> Placer<'a> {
    pub fn new(arena: &'a Arena, expected: usize) -> Placer<'a> {
        let bodies = Vec::with_capacity(expected);
        let crowd = Crowd::new(expected);
        Placer {
            arena,
            bodies,
            is_placed: Vec::new(),
            crowd,
            later: Vec::new(),
            emitters: Vec::new(),
        }
    }

    pub fn add(
        &mut self,
        template: &Template,
        group: usize,
        problems: &mut Problems,
    ) -> Option<()> {
        let table = &template.table;
        let count = template.count();
        let span = template.position_span();
        let is_emitter = count > 0 && (*table.start > 0.0 || table.rate.is_some());
        let mut has_warned = [false; 2];
        let first = self.bodies.len();
        for n in 0..count.max(1) {
            let mut body = template.body(n);
            self.check_fit(template, &body, problems)?;
            let written = template
                .written_position(n, 0)
                .filter(|_| !template.is_random());
            if let Some(written) = written {
                body.start.position =
                    self.check_walls(&body, written, span, &mut has_warned[0], problems)?;
            }
            let is_blocked =
                |body: &Body| !self.is_clear_of_obstacles(body, &body.start, |one| one.spin == 0.0);
            if is_emitter && written.is_some() && !has_warned[1] && is_blocked(&body) {
                has_warned[1] = true;
                problems.warn(
                    span,
                    "an emitter's spot overlaps an obstacle",
                    "its bodies wait for as long as that is there",
                );
            }
            if count == 0 || is_emitter && (n > 0 || *table.start > 0.0) {
                continue;
            }
            self.bodies.push(body);
            self.is_placed.push(false);
            if written.is_some() && !is_emitter {
                if !has_warned[1] && !self.is_free(&body, body.start.position) {
                    has_warned[1] = true;
                    let what = if self.is_clear_of_obstacles(&body, &body.start, |_| true) {
                        "another"
                    } else {
                        "an obstacle"
                    };
                    let hint = "the exact solver lets them pass until they are apart; the rigid one eases them apart";
                    problems.warn(span, format!("a body is written overlapping {what}"), hint);
                }
                self.settle(self.bodies.len() - 1, body.start.position);
            }
        }
        if is_emitter {
            self.emitters.push(Emitter {
                group,
                first: 0,
                start: *table.start,
                rate: table.rate.unwrap_or(f64::INFINITY),
            });
        }
        if self.is_placed.len() > first && !self.is_placed[first] {
            self.later
                .push((template.clone(), first..self.bodies.len()));
        }
        Some(())
    }

    /// Returns the bodies by id, and what is left to emit.
    pub fn finish(mut self, problems: &mut Problems) -> (Vec<Body>, Vec<Emitter>) {
        let mut later = std::mem::take(&mut self.later);
        later.sort_by_key(|(template, _)| template.is_random());
        // Bounds the wait for an error: a nearly full room is refused before it has taken minutes to fill.
        let mut attempts_left = 200 * MAX_ATTEMPTS;
        for (template, ids) in later {
            let group = self.bodies[ids.start].group as usize;
            let emitter = self
                .emitters
                .binary_search_by_key(&group, |emitter| emitter.group)
                .ok();
            for id in ids.clone() {
                let body = self.bodies[id];
                attempts_left += 20;
                let attempts = if template.is_random() {
                    MAX_ATTEMPTS.min(attempts_left)
                } else {
                    1
                };
                let spot = (0..attempts).find_map(|attempt| {
                    attempts_left -= 1;
                    template
                        .propose(&body, attempt, self.arena, 0.0)
                        .filter(|&at| self.is_free(&body, at))
                });
                match (spot, emitter) {
                    (Some(position), _) => self.settle(id, position),
                    (None, Some(_)) => continue,
                    (None, None) => {
                        no_room(&template, id - ids.start, problems);
                        break;
                    }
                }
                if let Some(emitter) = emitter {
                    self.emitters[emitter].first = 1;
                }
            }
        }
        let mut is_placed = self.is_placed.into_iter();
        self.bodies.retain(|_| is_placed.next() == Some(true));
        self.bodies.shrink_to_fit();
        (self.bodies, self.emitters)
    }

    fn settle(&mut self, id: usize, position: Vec2) {
        self.bodies[id].start.position = position;
        self.is_placed[id] = true;
        if !self.bodies[id].passes {
            self.crowd.insert(id, position, self.bodies[id].reach());
        }
    }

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
            is_clear &= obstacle.passes
                || !counts(obstacle)
                || arena.clearance(piece, body, motion, 0.0).distance >= -TOUCHING;
        });
        is_clear
    }

    fn is_free(&self, body: &Body, position: Vec2) -> bool {
        let motion = Motion {
            position,
            ..body.start
        };
        let overlaps = |id: usize| {
            body.clearance(&motion, &self.bodies[id], &self.bodies[id].start)
                .distance
                < -TOUCHING
        };
        (body.passes || !self.crowd.any(position, body.reach(), overlaps))
            && self.is_clear_of_obstacles(body, &motion, |_| true)
    }

    fn check_fit(&self, template: &Template, body: &Body, problems: &mut Problems) -> Option<()> {
        for [near, far] in [[Side::Left, Side::Right], [Side::Top, Side::Bottom]] {
            let is_closed = [near, far]
                .iter()
                .all(|&side| self.arena.walls[side as usize].is_some());
            let width = 2.0 * body.extent(near.inward(), body.start.angle);
            let room = self.arena.depth(far, Vec2::ZERO);
            if is_closed && width > room + TOUCHING {
                let table = &template.table;
                let message = format!(
                    "a body {width} px across cannot fit between the {} and {} walls",
                    near.word(),
                    far.word()
                );
                let hint = format!(
                    "they are {room} px apart: make the body smaller or the canvas larger, or open a wall"
                );
                return problems.error(
                    table.radius.span.or(table.size.span).or(table.span),
                    message,
                    hint,
                );
            }
        }
        Some(())
    }

    /// The written position, moved inside any wall that the body pokes through.
    fn check_walls(
        &self,
        body: &Body,
        written: Vec2,
        span: Span,
        has_warned: &mut bool,
        problems: &mut Problems,
    ) -> Option<Vec2> {
        let at = || format!("a body at ({}, {})", written.x, written.y);
        for side in self.arena.solid_sides() {
            let wall = side.word();
            if self.arena.depth(side, written) < 0.0 {
                let hint = format!(
                    "move it onto the canvas, or write `{wall} = {{ open = true }}` in [walls]"
                );
                return problems.error(span, format!("{} is behind the {wall} wall", at()), hint);
            }
            if self.arena.wall_gap(side, body, written) < -TOUCHING
                && !std::mem::replace(has_warned, true)
            {
                problems.warn(
                    span,
                    format!("{} pokes through the {wall} wall", at()),
                    "it has been moved inside",
                );
            }
        }
        Some(self.arena.moved_inside(body, written))
    }
}

fn no_room(template: &Template, fitted: usize, problems: &mut Problems) {
    let (one, many) = if template.is_block() {
        ("block", "blocks")
    } else {
        ("ball", "balls")
    };
    let message = format!(
        "no room for {}: only {fitted} fitted",
        counted(template.count(), one, many)
    );
    let hint =
        "use fewer or smaller ones or more room, or pack them with a `layout`, such as \"hex\"";
    problems.reject(
        template.table.count.span.or(template.position_span()),
        message,
        hint,
    );
}
