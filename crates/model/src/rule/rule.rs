//! A rule is a trigger and a list of actions.

use carom_base::random::Seed;

use super::sound::Play;
use crate::bounds::Bounds;
use crate::eval::SceneValue;
use crate::eval::{Formula, MotorPart, Property};
use crate::side::Side;
use crate::style::{Burst, Coloring};
use crate::table::TableId;
use crate::table::Unions;
use crate::time::Ease;
use crate::units::Dimension;

#[derive(Clone, Debug)]
pub struct Rule {
    /// For messages.
    pub title: String,
    pub trigger: Trigger,
    /// The table whose items it is for. With `None` it is for any body, or for the scene if its trigger needs no item.
    pub body: Option<TableId>,
    /// The rule's `if`.
    pub condition: Option<Formula>,
    /// Firings to skip.
    pub after: u64,
    /// The most firings in all.
    pub times: u64,
    pub cooldown: Option<Formula>,
    pub target: Target,
    /// `set`, and then `add`. They come before the other actions.
    pub assignments: Vec<Assignment>,
    /// How long a change to an obstacle takes, and how it goes.
    pub over: Formula,
    pub ease: Ease,
    /// Whether a body takes that long to change its size too.
    pub swells: bool,
    /// The two bodies become one, before any other action. The older is then the target.
    pub merges: bool,
    /// These run for each target, in order.
    pub item_actions: Vec<ItemAction>,
    /// These run once for a firing, after those.
    pub scene_actions: Vec<SceneAction>,
    pub seed: Seed,
    /// Whether any of its formulas calls `random`.
    pub is_random: bool,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    /// A contact begins.
    Hit(Partner),
    /// Two things are in contact and the rule's `if` holds, whichever came last.
    Touch(Partner),
    /// The body has left the canvas, or a closed obstacle.
    Exit(Partner),
    Time(Schedule),
    Age(Schedule),
    Birth,
    Removal,
    /// The rule's `if` turns true.
    Condition,
}

impl Trigger {
    /// `None` unless it is a contact.
    pub fn partner(&self) -> Option<Partner> {
        match *self {
            Trigger::Hit(partner) | Trigger::Touch(partner) | Trigger::Exit(partner) => {
                Some(partner)
            }
            _ => None,
        }
    }
}

/// With `every`, there is one time in `at`.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub at: Vec<Formula>,
    pub every: Option<Formula>,
}

/// What a body has to meet for a rule to fire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Partner {
    Anything,
    AnyBody,
    AnyWall,
    Wall(Side),
    AnyObstacle,
    Table(TableId),
}

/// Whom a rule acts on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Body,
    Other,
    /// Of the body, which is a part.
    Owner,
    /// All its members, or the one with this `i`.
    Table(TableId, Option<u32>),
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub setting: Setting,
    pub value: Formula,
    /// `add`, and not `set`.
    pub is_added: bool,
}

/// What `set` and `add` can change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    SceneVar(u32),
    GravityX,
    GravityY,
    /// Of every link of the `[[link]]` with this index.
    Motor(usize, MotorPart),
    /// A property of the target.
    Own(Property),
}

impl Setting {
    /// `stroke_of` is as for [`SceneValue::dimension`].
    pub fn dimension(self, stroke_of: impl Fn(usize) -> Dimension) -> Dimension {
        match self {
            Setting::SceneVar(_) => Dimension::NONE,
            Setting::GravityX => SceneValue::GravityX.dimension(stroke_of),
            Setting::GravityY => SceneValue::GravityY.dimension(stroke_of),
            Setting::Motor(link, part) => part.dimension(stroke_of(link)),
            Setting::Own(property) => property.dimension(),
        }
    }

    /// What it may be set to. An obstacle may shrink to nothing.
    pub fn bounds(self, is_body: bool) -> Bounds {
        match self {
            Setting::SceneVar(_) | Setting::Own(Property::Var(_)) => Bounds::FINITE,
            Setting::Own(Property::Radius) if is_body => Bounds::RADIUS,
            Setting::Motor(_, MotorPart::Force) => Bounds::real(0.0, 1e15),
            Setting::Own(Property::Mass) => Bounds::real(1e-15, 1e15),
            Setting::Own(Property::Speed | Property::Friction | Property::Drag) => {
                Bounds::NOT_NEGATIVE
            }
            Setting::Own(Property::Restitution) => Bounds::FRACTION,
            _ => Bounds::ANY,
        }
    }
}

#[derive(Clone, Debug)]
pub enum ItemAction {
    /// Joins a table of its own kind.
    Become(TableId),
    Color(Coloring),
    /// Takes the colour of one of the rule's two items.
    TakeColor(Role),
    /// px.
    Grow(Formula),
    Boost(Formula),
    Remove(Role),
    Shatter(Shatter),
    /// Ends its links of the `[[link]]` with this index.
    Cut(usize),
    /// Leaves the drawing with this index.
    Draw(usize),
    Burst(Box<Burst>),
}

#[derive(Clone, Debug)]
pub enum SceneAction {
    Spawn(Spawn),
    Play(Play),
    /// The rule's two items stay as they met.
    Stick,
    /// Ends all the links of the `[[link]]` with this index.
    Cut(usize),
    /// Ends the scene after this long.
    Stop(Formula),
    /// Holds the world for so many seconds of the clip.
    Pause(Formula),
    /// Shakes the picture by so many pixels.
    Shake(Formula),
    /// Eases into slow motion and out again, over so many seconds of the clip.
    Slow {
        speed: Formula,
        duration: Formula,
    },
}

impl SceneAction {
    /// Whether it makes the clip take longer over the same motion.
    pub fn delays(&self) -> bool {
        matches!(self, SceneAction::Pause(_) | SceneAction::Slow { .. })
    }
}

/// One of the items of a firing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Body,
    Other,
    Target,
}

#[derive(Clone, Debug)]
pub struct Spawn {
    pub table: usize,
    pub count: Formula,
    /// Beside the body, and not where the table says.
    pub here: bool,
    /// Given to each child.
    pub presets: Vec<(Property, Formula)>,
}

#[derive(Clone, Debug)]
pub struct Shatter {
    /// The table that the shards belong to.
    pub table: usize,
    pub count: Formula,
}

impl Rule {
    pub fn shatter(&self) -> Option<&Shatter> {
        self.item_actions.iter().find_map(|action| match action {
            ItemAction::Shatter(shatter) => Some(shatter),
            _ => None,
        })
    }

    /// The tables of which it makes new bodies.
    pub fn born_tables(&self) -> impl Iterator<Item = usize> {
        self.spawn()
            .map(|spawn| spawn.table)
            .into_iter()
            .chain(self.shatter().map(|shatter| shatter.table))
    }

    /// Whether it runs once, and not for each item.
    pub fn is_for_scene(&self) -> bool {
        self.body.is_none() && matches!(self.trigger, Trigger::Time(_) | Trigger::Condition)
    }

    /// For a rule that no contact triggers: whether it runs for the items of `table`, or with `None` for the scene.
    pub fn is_for(&self, table: Option<TableId>, unions: &Unions) -> bool {
        match table {
            None => self.is_for_scene(),
            Some(table) => self
                .body
                .map_or(table.is_bodies() && !self.is_for_scene(), |body| {
                    unions.is_in(table, body)
                }),
        }
    }

    pub fn growth(&self) -> Option<&Formula> {
        self.item_actions.iter().find_map(|action| match action {
            ItemAction::Grow(growth) => Some(growth),
            _ => None,
        })
    }

    pub fn assigns(&self, setting: Setting) -> bool {
        self.assignments
            .iter()
            .any(|assignment| assignment.setting == setting)
    }

    pub fn resizes(&self) -> bool {
        self.merges || self.growth().is_some() || self.assigns(Setting::Own(Property::Radius))
    }

    /// Whether it changes a velocity or a mass outright.
    pub fn feeds_energy(&self) -> bool {
        let fed = [Property::Vx, Property::Vy, Property::Speed, Property::Mass];
        fed.into_iter()
            .any(|property| self.assigns(Setting::Own(property)))
            || self
                .item_actions
                .iter()
                .any(|action| matches!(action, ItemAction::Boost(_)))
    }

    pub fn delays(&self) -> bool {
        self.scene_actions.iter().any(SceneAction::delays)
    }

    pub fn joined_table(&self) -> Option<TableId> {
        self.item_actions.iter().find_map(|action| match action {
            ItemAction::Become(table) => Some(*table),
            _ => None,
        })
    }

    pub fn stop(&self) -> Option<&Formula> {
        self.scene_actions.iter().find_map(|action| match action {
            SceneAction::Stop(delay) => Some(delay),
            _ => None,
        })
    }

    pub fn play(&self) -> Option<&Play> {
        self.scene_actions.iter().find_map(|action| match action {
            SceneAction::Play(play) => Some(play),
            _ => None,
        })
    }

    pub fn spawn(&self) -> Option<&Spawn> {
        self.scene_actions.iter().find_map(|action| match action {
            SceneAction::Spawn(spawn) => Some(spawn),
            _ => None,
        })
    }
}
