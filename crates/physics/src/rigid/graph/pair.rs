//! Two things that can touch, or that a link joins.

use carom_base::geom::{GOLDEN_ANGLE, Gap, Laps, Piece, Vec2};
use carom_model::{BodyShape, Motion, Mount, PosedShape, Side};

use super::clearance::Clearance;
use super::sliding::Sliding;
use crate::collision;
use crate::links::Link;
use crate::scenery::Scenery;
use carom_base::geom::convex::{ContactPoint, MAX_POINTS, with_hull};

#[derive(Clone)]
pub struct Outline {
    pub shape: BodyShape,
    pub radius: f64,
    /// For a part that passes. It has its owner's very path, and lies off that.
    pub mount: Option<Box<Mount>>,
}

impl Outline {
    #[inline]
    pub fn reach(&self) -> f64 {
        self.shape.reach(self.radius)
            + self
                .mount
                .as_ref()
                .map_or(0.0, |mount| mount.offset.length())
    }

    /// Whether turning leaves it where it is.
    #[inline]
    pub fn is_round(&self) -> bool {
        self.shape.is_round() && self.mount.is_none()
    }

    /// That of its own centre, where its path has `motion`.
    #[inline]
    pub fn own_motion(&self, motion: &Motion) -> Motion {
        self.mount
            .as_ref()
            .map_or(*motion, |mount| mount.motion(motion))
    }

    #[inline]
    pub fn inner_radius(&self) -> f64 {
        self.shape.inner_radius(self.radius)
    }

    #[inline]
    pub fn posed(&self, motion: &Motion) -> PosedShape<'_> {
        let motion = self.own_motion(motion);
        PosedShape::new(&self.shape, self.radius, motion.position, motion.angle)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PairKind {
    Bodies,
    Wall(Side),
    /// By its index in the arena.
    Piece(usize),
    /// A rope is a contact: its gap is its slack. Links are named by id.
    Rope(usize),
    /// A rod or a hinge.
    Joint(usize),
    Sensor(Sensor),
}

/// A meeting that is only reported. No motion may depend on whether there are any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sensor {
    Bodies,
    Obstacle(usize),
    Enclosure(usize),
    Edge(Side),
    /// For a part that passes.
    Wall(Side),
}

impl PairKind {
    pub fn is_contact(self) -> bool {
        !matches!(self, PairKind::Joint(_) | PairKind::Sensor(_))
    }

    pub fn is_link(self) -> bool {
        matches!(self, PairKind::Rope(_) | PairKind::Joint(_))
    }
}

#[derive(Clone)]
pub struct Pair {
    /// Of two bodies that can touch, the older is first. The ground is second.
    pub bodies: [usize; 2],
    pub kind: PairKind,
    /// Of a contact: the number of the convex piece of each body.
    pub convexes: [u16; 2],
    /// Where the canvas wraps: the laps that bring the first body to what it meets.
    pub laps: Laps,
    /// The link of a rope or a joint. Its ends name bodies by their indexes, and not by slot.
    pub link: Option<Box<Link>>,
    /// A bit for each point that rests, and so is left to the support solver.
    pub resting: u8,
    /// A bit for each point that an impact has left closing, and that must rest however fast it is.
    pub jammed: u8,
    /// They stay jammed until then at least. Otherwise neighbours could free and jam each other in turn, at one instant.
    pub jammed_until: f64,
    /// Nothing has struck it since `forces` were found.
    pub is_undisturbed: bool,
    /// By point: the forces along the normal and the tangent, and the torque against rolling.
    pub forces: [[f64; 3]; MAX_POINTS],
    /// The mean of the normal forces together, over the present step.
    pub load: f64,
    /// When it last bounced.
    pub last_impact: f64,
    /// For a sensor: what it looks for has happened, and is not over.
    pub is_sensing: bool,
    /// Only an event that bears this number is still true.
    pub prediction: u64,
    pub clearance: Clearance,
    pub sliding: Sliding,
}

impl Pair {
    pub fn new(bodies: [usize; 2], kind: PairKind) -> Pair {
        Pair {
            bodies,
            kind,
            convexes: [0; 2],
            laps: [0; 2],
            link: None,
            resting: 0,
            jammed: 0,
            jammed_until: f64::NEG_INFINITY,
            is_undisturbed: false,
            forces: [[0.0; 3]; MAX_POINTS],
            load: 0.0,
            last_impact: f64::NEG_INFINITY,
            is_sensing: false,
            prediction: 0,
            clearance: Clearance::default(),
            sliding: Sliding::default(),
        }
    }

    pub fn other(&self, body: usize) -> usize {
        self.bodies[usize::from(self.bodies[0] == body)]
    }

    /// A point that no longer rests loses its forces.
    pub fn set_resting(&mut self, resting: u8) {
        let ended = self.resting & !resting;
        for number in (0..MAX_POINTS).filter(|number| ended & 1 << number != 0) {
            self.forces[number] = [0.0; 3];
        }
        self.resting = resting;
        if resting == 0 {
            self.load = 0.0;
        }
    }

    /// Whether it ties its bodies into one island.
    pub fn is_holding(&self) -> bool {
        self.resting != 0 || matches!(self.kind, PairKind::Joint(_))
    }

    pub fn has_one_point(&self, outlines: [&Outline; 2]) -> bool {
        outlines[0].shape.is_round()
            || self.kind.is_link()
            || (self.kind == PairKind::Bodies && outlines[1].shape.is_round())
    }

    /// No point has a smaller gap than this, leaving out those with a bit in `resting`.
    #[inline]
    pub fn least_gap(&self, resting: u8, outlines: [&Outline; 2], motions: [&Motion; 2]) -> f64 {
        self.clearance
            .bound(resting, |end| outlines[end].reach(), motions)
    }

    /// Between two balls, the manifold costs less than the bound would.
    pub fn keeps_clearance(&self, outlines: [&Outline; 2]) -> bool {
        self.kind == PairKind::Bodies
            && !(outlines[0].shape.is_round() && outlines[1].shape.is_round())
    }

    /// Its points are numbered below this.
    pub fn point_count(&self, outlines: [&Outline; 2], scenery: &Scenery) -> usize {
        let (corners, _) = outlines[0].shape.corners(self.convexes[0].into());
        match self.kind {
            _ if self.has_one_point(outlines) => 1,
            PairKind::Wall(_) => corners,
            PairKind::Piece(index)
                if matches!(
                    scenery.arena().pieces[index].1,
                    Piece::Arc { .. } | Piece::Ellipse(_)
                ) =>
            {
                corners + 1
            }
            _ => 3,
        }
    }

    /// Its `laps`, in px.
    #[inline]
    pub fn shift(&self, scenery: &Scenery) -> Vec2 {
        scenery.arena().wrap.shift(self.laps)
    }

    /// Visits the points of its manifold, each with its number, for bodies that are at `motions`.
    #[inline(always)]
    pub fn points(
        &self,
        outlines: [&Outline; 2],
        motions: [&Motion; 2],
        scenery: &Scenery,
        time: f64,
        mut visit: impl FnMut(usize, ContactPoint),
    ) {
        if self.laps != [0; 2] {
            let shift = self.shift(scenery);
            let motions = [&motions[0].shifted(shift), motions[1]];
            self.other_points(
                outlines,
                motions,
                scenery,
                time,
                &mut |number, mut point| {
                    point.positions[0] -= shift;
                    visit(number, point);
                },
            );
        } else if self.kind == PairKind::Bodies
            && outlines[0].shape.is_round()
            && outlines[1].shape.is_round()
        {
            let offset = motions[0].position - motions[1].position;
            let mut gap = Gap::to_point(offset).less(outlines[1].radius);
            if offset == Vec2::ZERO {
                gap.normal = self.parting_direction();
            }
            visit(
                0,
                ContactPoint::of_disc(motions[0].position, outlines[0].radius, gap),
            );
        } else {
            self.other_points(outlines, motions, scenery, time, &mut visit);
        }
    }

    /// For balls on the very same spot, which would otherwise all part along one line.
    #[cold]
    fn parting_direction(&self) -> Vec2 {
        Vec2::from_degrees(GOLDEN_ANGLE * (self.bodies[0] + 2 * self.bodies[1]) as f64)
    }

    fn other_points(
        &self,
        outlines: [&Outline; 2],
        motions: [&Motion; 2],
        scenery: &Scenery,
        time: f64,
        visit: &mut dyn FnMut(usize, ContactPoint),
    ) {
        let hull = |end: usize| {
            outlines[end]
                .posed(motions[end])
                .hull(self.convexes[end].into())
        };
        match (self.kind, &self.link) {
            (PairKind::Bodies, _) => with_hull(&hull(0), &hull(1), visit),
            (PairKind::Wall(side), _) => {
                collision::with_wall(&hull(0), scenery.arena(), side, visit)
            }
            (PairKind::Piece(index), _) => {
                let (owner, piece) = scenery.arena().pieces[index];
                collision::with_piece(&hull(0), scenery.obstacle(owner), piece, time, visit);
            }
            (PairKind::Rope(_), Some(rope)) => {
                let positions =
                    [0, 1].map(|end| motions[end].position + rope.ends[end].arm(motions[end]));
                let Gap { distance, normal } =
                    Gap::to_point(positions[1] - positions[0] + rope.laps_apart);
                let curvature = 1.0 / distance.max(1e-9);
                visit(
                    0,
                    ContactPoint {
                        positions,
                        normal,
                        gap: rope.length - distance,
                        curvature,
                        surface_velocity: Vec2::ZERO,
                        is_solid: true,
                    },
                );
            }
            _ => {}
        }
    }
}

/// How fast a point opens, for bodies that are at `motions`.
#[inline]
pub fn opening_speed(point: &ContactPoint, motions: [&Motion; 2]) -> f64 {
    let velocity = |end: usize| {
        motions[end].velocity
            + (point.positions[end] - motions[end].position).perp() * motions[end].spin.to_radians()
    };
    (velocity(0) - velocity(1) - point.surface_velocity).dot(point.normal)
}
