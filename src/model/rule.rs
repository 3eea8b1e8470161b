//! A rule is a trigger and a list of actions.

use super::paint::Coloring;
use super::random::Seed;
use super::side::Side;
use super::table::TableId;

#[derive(Clone, Debug)]
pub struct Rule {
    pub trigger: Trigger,
    /// The table whose bodies it is for; `None` for any.
    pub body: Option<usize>,
    /// Firings to skip.
    pub after: u64,
    /// In the order in which they run.
    pub actions: Vec<Action>,
    pub seed: Seed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    /// A contact begins.
    Hit(Partner),
    /// The body has left the canvas, a ring or a polygon.
    Exit(Partner),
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

#[derive(Clone, Debug)]
pub enum Action {
    /// Runs for each body of a contact that matches the rule.
    Body(BodyAction),
    /// Runs once for a contact, after those.
    Scene(SceneAction),
}

#[derive(Clone, Debug)]
pub enum BodyAction {
    /// Joins a table of bodies.
    Become(usize),
    Color(Coloring),
    /// Takes the colour of what it met.
    TakeColor,
    /// px.
    Grow(f64),
    Boost(f64),
    Remove(Removal),
}

#[derive(Clone, Debug)]
pub enum SceneAction {
    Spawn(Spawn),
    /// Indexes into the scene's sounds, played in turn.
    Play(Vec<usize>),
    /// Ends the scene after this long.
    Stop(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Removal {
    Body,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Spawn {
    pub table: usize,
    pub count: u64,
    /// Beside the body, and not where the table says.
    pub here: bool,
}

impl Rule {
    pub fn body_actions(&self) -> impl Iterator<Item = &BodyAction> {
        self.actions.iter().filter_map(|action| match action {
            Action::Body(action) => Some(action),
            Action::Scene(_) => None,
        })
    }

    pub fn scene_actions(&self) -> impl Iterator<Item = &SceneAction> {
        self.actions.iter().filter_map(|action| match action {
            Action::Scene(action) => Some(action),
            Action::Body(_) => None,
        })
    }

    pub fn growth(&self) -> Option<f64> {
        self.body_actions().find_map(|action| match action {
            BodyAction::Grow(growth) => Some(*growth),
            _ => None,
        })
    }

    pub fn boosts(&self) -> bool {
        self.body_actions()
            .any(|action| matches!(action, BodyAction::Boost(_)))
    }

    pub fn stops(&self) -> bool {
        self.scene_actions()
            .any(|action| matches!(action, SceneAction::Stop(_)))
    }

    pub fn spawn(&self) -> Option<&Spawn> {
        self.scene_actions().find_map(|action| match action {
            SceneAction::Spawn(spawn) => Some(spawn),
            _ => None,
        })
    }
}
