//! Resolves a `[[rule]]` table.

use std::sync::Arc;

use super::build::{Builder, Named};
use super::paint::Coloring;
use super::source::Span;
use super::tables::{Removal, RuleColorValue, RuleTable, Side, Trigger};
use super::value::{Key, OneOr};
use super::vary::Dice;

pub const RESERVED: [&str; 8] = [
    "body", "wall", "left", "right", "top", "bottom", "obstacle", "other",
];

#[derive(Clone, Debug)]
pub struct Rule {
    pub on: Trigger,
    /// The group whose bodies it is for.
    pub body: Option<usize>,
    pub with: Target,
    pub after: u64,
    /// The group to join.
    pub join: Option<usize>,
    pub color: Option<RuleColor>,
    pub grow: Option<f64>,
    pub boost: Option<f64>,
    pub spawn: Option<Spawn>,
    pub remove: Option<Removal>,
    /// Indexes into the scene's sounds, played in turn.
    pub play: Vec<usize>,
    pub stop: Option<f64>,
    pub dice: Dice,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Anything,
    AnyBody,
    AnyWall,
    Wall(Side),
    AnyObstacle,
    Group(usize),
    /// By the index of the `[[obstacle]]` table.
    Obstacles(usize),
}

#[derive(Clone, Debug)]
pub enum RuleColor {
    Other,
    Own(Coloring),
}

#[derive(Clone, Copy, Debug)]
pub struct Spawn {
    pub group: usize,
    pub count: u64,
    pub here: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sound {
    /// Hz.
    Note(f64),
    /// Left and right samples.
    Recording(Arc<Vec<[f32; 2]>>),
}

impl Builder<'_> {
    pub(super) fn rule(&mut self, table: &RuleTable, index: usize) -> Rule {
        let with = self.target(table).unwrap_or(Target::Anything);
        let is_edge = matches!(with, Target::AnyWall | Target::Wall(_))
            || with == Target::Anything && *table.on == Trigger::Exit;
        let color = table.color.as_ref().map(|color| match color {
            RuleColorValue::Other => RuleColor::Other,
            RuleColorValue::Own(color) => RuleColor::Own(self.coloring(color, false)),
        });
        if is_edge && matches!(color, Some(RuleColor::Other)) {
            self.problems.idle(
                table.color.span,
                "color",
                "an edge of the canvas has no colour to take",
            );
        }
        if is_edge && *table.remove == Some(Removal::Other) {
            self.problems.idle(
                table.remove.span,
                "remove",
                "an edge of the canvas cannot be removed",
            );
        }
        let sides: Vec<Side> = Side::ALL
            .iter()
            .copied()
            .filter(|&side| !matches!(with, Target::Wall(one) if one != side))
            .collect();
        if is_edge
            && sides
                .iter()
                .all(|&side| self.walls[side as usize].is_some() == (*table.on == Trigger::Exit))
        {
            let hint = if *table.on == Trigger::Exit {
                "no body can leave through a solid wall"
            } else {
                "an open wall is never hit"
            };
            self.problems.warn(
                table.with.span.or(table.on.span),
                "this rule can never fire",
                hint,
            );
        }
        if with == Target::AnyObstacle && self.obstacle_count == 0 {
            self.problems.warn(
                table.with.span,
                "this rule can never fire",
                "the scene has no obstacle",
            );
        }
        if matches!(with, Target::AnyBody | Target::Group(_)) {
            self.pair_rule_span = self.pair_rule_span.or(table.with.span);
        }
        let RuleTable {
            r#become,
            grow,
            boost,
            spawn,
            remove,
            play,
            stop,
            ..
        } = table;
        let actions = [
            r#become.span,
            table.color.span,
            grow.span,
            boost.span,
            spawn.span,
            remove.span,
            play.span,
            stop.span,
        ];
        if actions.iter().all(|&span| span == Span::NONE) {
            self.problems.warn(
                table.span,
                "this rule does nothing",
                "add one of: become, color, grow, boost, spawn, remove, play, stop",
            );
        }
        let spawn = spawn.as_ref().and_then(|spawn| {
            let group = self.group_named(&spawn.from).or_else(|| {
                self.problems.missing(
                    spawn.from.span,
                    spawn.span,
                    "`spawn` needs `from`",
                    "name the table that describes the new bodies",
                )
            })?;
            Some(Spawn {
                group,
                count: *spawn.count as u64,
                here: *spawn.here,
            })
        });
        let sounds = match &**play {
            Some(OneOr::One(one)) => std::slice::from_ref(one),
            Some(OneOr::Many(many)) => many,
            None => &[],
        };
        Rule {
            on: *table.on,
            body: self.group_named(&table.body),
            with,
            after: *table.after as u64,
            join: self.group_named(r#become),
            color,
            grow: **grow,
            boost: **boost,
            spawn,
            remove: **remove,
            play: sounds
                .iter()
                .filter_map(|name| self.sound(name, play.span))
                .collect(),
            stop: **stop,
            dice: self.dice_for(&None, "rule", index),
        }
    }

    fn target(&mut self, table: &RuleTable) -> Option<Target> {
        let word = table.with.as_ref()?;
        let span = table.with.span;
        let target = match word.to_ascii_lowercase().as_str() {
            "body" => Target::AnyBody,
            "wall" => Target::AnyWall,
            "obstacle" => Target::AnyObstacle,
            lower => match Side::ALL.iter().find(|side| side.word() == lower) {
                Some(&side) => Target::Wall(side),
                None => match self.lookup(word, span, &RESERVED[..7])? {
                    Named::Group(group) => Target::Group(group),
                    Named::Obstacles { table, .. } => Target::Obstacles(table),
                },
            },
        };
        let has_no_inside = match target {
            Target::AnyBody | Target::Group(_) => true,
            Target::Obstacles(_) => matches!(
                self.names.get(word),
                Some(Named::Obstacles {
                    encloses: false,
                    ..
                })
            ),
            _ => false,
        };
        if *table.on == Trigger::Exit && has_no_inside {
            let hint = "name a ring or polygon, or leave `with` out for the canvas";
            return self
                .problems
                .error(span, format!("a body cannot exit `{word}`"), hint);
        }
        Some(target)
    }

    fn group_named(&mut self, key: &Key<Option<String>>) -> Option<usize> {
        let name = key.as_ref()?;
        match self.lookup(name, key.span, &[])? {
            Named::Group(group) => Some(group),
            Named::Obstacles { .. } => self.problems.error(
                key.span,
                format!("`{name}` is an obstacle"),
                "name a table of balls or blocks",
            ),
        }
    }

    fn sound(&mut self, name: &str, span: Span) -> Option<usize> {
        let sound = match note_frequency(name) {
            Some(frequency) => Sound::Note(frequency),
            None if name.contains(['.', '/']) => {
                Sound::Recording(self.assets.sound(name, span, &mut self.problems)?)
            }
            None => {
                let hint = "write a letter, `#` or `b` if needed, and an octave from 0 to 8, such as \"Eb4\"; or a .wav file";
                return self
                    .problems
                    .error(span, format!("`{name}` is not a note"), hint);
            }
        };
        Some(
            self.sounds
                .iter()
                .position(|known| *known == sound)
                .unwrap_or_else(|| {
                    self.sounds.push(sound);
                    self.sounds.len() - 1
                }),
        )
    }
}

/// Equal temperament with A4 at 440 Hz.
fn note_frequency(name: &str) -> Option<f64> {
    let (letter, accidental, octave) =
        match name.trim().to_lowercase().chars().collect::<Vec<_>>()[..] {
            [letter, octave] => (letter, 0.0, octave),
            [letter, '#' | '♯', octave] => (letter, 1.0, octave),
            [letter, 'b' | '♭', octave] => (letter, -1.0, octave),
            _ => return None,
        };
    let semitone = "c.d.ef.g.a.b".find(letter).filter(|_| letter != '.')? as f64 + accidental;
    Some(440.0 * libm::exp2(f64::from(octave.to_digit(9)?) - 4.0 + (semitone - 9.0) / 12.0))
}
