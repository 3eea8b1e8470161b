//! What the rigid solver knows of one body.

use carom_base::geom::Vec2;
use carom_model::{Body, BodyShape, Motion, PosedShape, TableId};

use super::pair::Outline;
use super::path::Path;
use crate::impact::Mover;

/// An island of more bodies than this is a crowd.
const CROWD: usize = 8;

#[derive(Clone)]
pub struct RigidBody {
    pub path: Path,
    pub outline: Outline,
    pub id: usize,
    pub slot: usize,
    pub born: f64,
    pub is_alive: bool,
    pub table: TableId,
    pub passes: bool,
    /// Its owner's id, or else its own. Those of one family never meet.
    pub family: usize,
    /// Bodies that welds hold together, directly or not, have the same one and never meet. It is the id of one of those welds.
    pub weldment: Option<usize>,
    /// The index of the owner of a part that passes; and for an owner, those of such parts.
    pub leader: Option<usize>,
    pub followers: Vec<usize>,
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
    pub restitution: f64,
    pub friction: f64,
    pub static_friction: f64,
    pub drag: f64,
    /// What gravity, springs and forces give it, and the same for its spin, in degrees.
    pub acceleration: Vec2,
    pub turning: f64,
    /// Those changed at the last kick, and so may at the next.
    pub is_driven: bool,

    /// Indexes of the pairs that it is in.
    pub pairs: Vec<usize>,
    pub range: Range,
    /// Its path is known up to this time.
    pub horizon: f64,
    /// The time of the event that will give it a new range, if that is in the queue.
    pub queued_range: f64,
    /// It is waiting for a new path and new predictions.
    pub is_changed: bool,
    /// It has been given its path, and is waiting for its predictions.
    pub is_gathered: bool,

    /// `None` in flight.
    pub island: Option<usize>,
    /// The number of bodies in its last island; 0 after a flight.
    pub island_size: usize,
    /// How often it has been bounced lately, and in which step that was last counted.
    pub bounces: (u32, u64),
    /// Since when it has been slow enough to sleep, and its speed then.
    pub quiet: (f64, f64),
}

/// A body's pairs are complete while its centre is within `margin` of `centre`, while it is turned within `turn_margin` of
/// `angle`, and until `expires`.
#[derive(Clone, Copy, Default)]
pub struct Range {
    pub centre: Vec2,
    pub margin: f64,
    /// Degrees. Only a body of several pieces has a limit, since which of them can meet something depends on its angle.
    pub angle: f64,
    pub turn_margin: f64,
    pub expires: f64,
}

impl Range {
    /// A shape, and how far any point of a body with this `outline` can get from that.
    pub fn sweep<'a>(&self, outline: &'a Outline) -> (PosedShape<'a>, f64) {
        if outline.shape.piece_count() > 1 {
            let travel = self.margin + self.turn_margin.to_radians() * outline.reach();
            (
                PosedShape::new(&outline.shape, outline.radius, self.centre, self.angle),
                travel,
            )
        } else {
            (
                PosedShape::new(&BodyShape::Ball, outline.reach(), self.centre, 0.0),
                self.margin,
            )
        }
    }
}

impl RigidBody {
    /// It stands for walls, obstacles and fixed points.
    pub fn ground() -> RigidBody {
        RigidBody {
            path: Path::default(),
            outline: Outline {
                shape: BodyShape::Ball,
                radius: 0.0,
                mount: None,
            },
            id: usize::MAX,
            slot: usize::MAX,
            born: f64::NEG_INFINITY,
            is_alive: false,
            table: TableId::Bodies(0),
            passes: false,
            family: usize::MAX,
            weldment: None,
            leader: None,
            followers: Vec::new(),
            inverse_mass: 0.0,
            inverse_inertia: 0.0,
            restitution: 1.0,
            friction: 0.0,
            static_friction: 0.0,
            drag: 0.0,
            acceleration: Vec2::ZERO,
            turning: 0.0,
            is_driven: false,
            pairs: Vec::new(),
            range: Range::default(),
            horizon: f64::INFINITY,
            queued_range: f64::INFINITY,
            is_changed: false,
            is_gathered: false,
            island: None,
            island_size: 0,
            bounces: (0, 0),
            quiet: (0.0, 0.0),
        }
    }

    pub fn take_properties(&mut self, body: &Body) {
        self.outline = Outline {
            shape: body.shape.clone(),
            radius: body.radius,
            mount: body.mount.clone().filter(|_| body.passes),
        };
        self.table = body.table_id();
        self.passes = body.passes;
        self.inverse_mass = body.inverse_mass();
        self.inverse_inertia = if body.is_fixed {
            0.0
        } else {
            body.inverse_inertia()
        };
        self.restitution = body.restitution;
        self.friction = body.friction;
        self.static_friction = body.static_friction;
        self.drag = body.drag;
        self.acceleration = body.acceleration;
    }

    pub fn is_fixed(&self) -> bool {
        self.inverse_mass == 0.0
    }

    pub fn is_in_crowd(&self) -> bool {
        self.island_size > CROWD
    }

    /// Puts it on the path of free flight.
    pub fn launch(&mut self, start: Motion, time: f64) {
        self.path = Path {
            since: time,
            start,
            acceleration: self.acceleration,
            turning: self.turning,
            drag: self.drag,
            ..Path::default()
        };
    }

    pub fn mover(&self, motion: &Motion) -> Mover {
        Mover {
            velocity: motion.velocity,
            spin: motion.spin.to_radians(),
            inverse_mass: self.inverse_mass,
            inverse_inertia: self.inverse_inertia,
        }
    }

    /// Its count of bounces, which is halved at each step.
    pub fn recent_bounces(&self, step: u64) -> u32 {
        self.bounces.0 >> (step - self.bounces.1).min(31)
    }
}
