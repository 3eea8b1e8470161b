//! Rapier, set up for pixels. It runs in seconds and radians; what goes in and out is in the scene's units.

use rapier2d_f64::prelude::*;

use super::RATE;
use super::hooks::{Hooks, Owner, index};
use crate::geom::{Piece, Vec2, arc_directions, vec2};
use crate::scene::{Body, Motion, Obstacle, Scene, Side, Surface};
use crate::sim::solver::{Other, RESTING_DROP};

pub type Handle = RigidBodyHandle;

/// Substeps of the contact solver in each step.
const SUBSTEPS: usize = 4;
/// The stiffness of contacts, Hz. Rapier's 30 would let a deep heap overlap by pixels.
const CONTACT_FREQUENCY: f64 = 240.0;
/// How far a ring's chords may stray from its circle, px.
const RING_ERROR: f64 = 0.01;
/// Up to this restitution, a ball's bounces are left as Rapier finds them.
const DULL: f64 = 0.25;
const SCENERY: Group = Group::GROUP_1;
const SOLID: Group = Group::GROUP_2;
const PASSING: Group = Group::GROUP_3;

pub struct Engine {
    world: PhysicsWorld,
    /// One second in the scene's unit.
    second: f64,
    /// That of the smaller bodies, which sets every tolerance, px.
    pub typical_radius: f64,
    /// By obstacle, for those that are solid and still there.
    obstacles: Vec<Option<ColliderHandle>>,
    turning: Vec<(usize, Handle)>,
    hooks: Hooks,
}

/// Two things that pushed on each other in the last step.
#[derive(Clone, Copy)]
pub struct Push {
    pub slot: usize,
    pub other: Other,
    /// Which segment of a line or polygon; otherwise 0.
    pub segment: u32,
    /// At the start of the step, from the other toward the body in `slot`.
    pub normal: Vec2,
    pub point: Vec2,
    pub gap: f64,
}

/// The speed under which a contact is resting, in the units of `acceleration` and `step`.
pub fn resting_speed(acceleration: f64, step: f64) -> f64 {
    (acceleration * RESTING_DROP)
        .sqrt()
        .max(2.0 * acceleration * step)
}

/// The steady acceleration that gives a free body its true velocity at the end of the next step.
fn free_acceleration(body: &Body, velocity: Vec2, second: f64) -> Vec2 {
    let decay = body.drag * second / RATE;
    let share = if decay > 0.0 {
        -libm::expm1(-decay) / decay
    } else {
        1.0
    };
    (body.acceleration - velocity * body.drag) * share
}

impl Engine {
    pub fn new(scene: &Scene) -> Engine {
        let later = scene
            .groups
            .iter()
            .filter_map(|group| Some(group.template.as_ref()?.body(0).core()));
        let mut radii: Vec<f64> = scene.bodies.iter().map(Body::core).chain(later).collect();
        radii.sort_unstable_by(f64::total_cmp);
        let typical_radius = radii.get(radii.len() / 10).copied().unwrap_or(20.0);

        let mut world = PhysicsWorld::new();
        // Each body has its own acceleration, applied as a force.
        world.gravity = Vector::ZERO;
        let settings = &mut world.integration_parameters;
        settings.dt = 1.0 / RATE;
        settings.num_solver_iterations = SUBSTEPS;
        // Rapier's tolerances suit bodies of about half a length unit.
        settings.length_unit = 4.0 * typical_radius;
        settings.normalized_max_linear_velocity = Real::MAX;
        settings.contact_softness.natural_frequency = CONTACT_FREQUENCY;
        settings.static_contact_softness.natural_frequency = CONTACT_FREQUENCY;

        let mut engine = Engine {
            world,
            second: scene.clock.second,
            typical_radius,
            obstacles: Vec::new(),
            turning: Vec::new(),
            hooks: Hooks::default(),
        };
        for (&side, surface) in Side::ALL.iter().zip(scene.arena.walls) {
            let Some(surface) = surface else { continue };
            let on_wall = side.inward() * -scene.arena.depth(side, Vec2::ZERO);
            let wall = scenery(SharedShape::halfspace(vector(side.inward())), surface)
                .translation(vector(on_wall));
            let collider = engine.world.insert_collider(wall, None);
            engine.hooks.register(
                collider,
                Owner {
                    who: Other::Wall(side),
                    resting_speed: 0.0,
                    ring: None,
                },
            );
        }
        for (index, obstacle) in scene.arena.obstacles.iter().enumerate() {
            let collider = (!obstacle.passes).then(|| engine.add_obstacle(index, obstacle));
            engine.obstacles.push(collider);
        }
        engine
    }

    fn add_obstacle(&mut self, index: usize, obstacle: &Obstacle) -> ColliderHandle {
        let collider = scenery(shape_of(obstacle), obstacle.surface);
        let pose = pose(obstacle.position, obstacle.angle);
        let ring = match obstacle.pieces[0] {
            Piece::Arc { radius, tip } => {
                Some((tip, arc_directions(tip, radius, RING_ERROR)[1].dot(tip)))
            }
            Piece::Segment(..) => None,
        };
        let hooks = if ring.is_some() {
            ActiveHooks::MODIFY_SOLVER_CONTACTS
        } else {
            ActiveHooks::empty()
        };
        let collider = if obstacle.spin == 0.0 {
            self.world
                .insert_collider(collider.position(pose).active_hooks(hooks), None)
        } else {
            let body = RigidBodyBuilder::kinematic_position_based()
                .pose(pose)
                .can_sleep(false);
            let (body, collider) = self.world.insert(
                body,
                collider.active_hooks(hooks | ActiveHooks::FILTER_CONTACT_PAIRS),
            );
            self.turning.push((index, body));
            collider
        };
        self.hooks.register(
            collider,
            Owner {
                who: Other::Obstacle(index),
                resting_speed: 0.0,
                ring,
            },
        );
        collider
    }

    pub fn insert(&mut self, slot: usize, body: &Body) -> Handle {
        let pull = body.acceleration.length() * self.second * self.second;
        // Rapier divides the spin by 1 + damping × step, which this makes exactly e^(−k × step).
        let damping = libm::expm1((body.drag * self.second / RATE).min(100.0)) * RATE;
        // Sweeps against turning obstacles stay off: they take one at its next pose, and hold back what it has just struck.
        let mut rigid = RigidBodyBuilder::dynamic()
            .angular_damping(damping)
            // With nothing to hold it down, a slow body is not at rest.
            .can_sleep(pull > 0.0)
            .build();
        if pull > 0.0 {
            let threshold = &mut rigid.activation_mut().normalized_linear_threshold;
            *threshold = (0.002 * pull / self.world.integration_parameters.length_unit).min(0.1);
        }
        // Contacts with hooks are worked out afresh in every step, so the balls of a dull heap go without.
        let needs_hooks = body.restitution > if body.half_size.is_some() { 0.0 } else { DULL };
        let groups = if body.passes {
            (PASSING, SCENERY)
        } else {
            (SOLID, SCENERY | SOLID)
        };
        let collider = with_surface(body_shape(body), body.restitution, body.friction, groups)
            .active_hooks(if needs_hooks {
                ActiveHooks::MODIFY_SOLVER_CONTACTS
            } else {
                ActiveHooks::empty()
            });
        let (handle, collider) = self.world.insert(rigid, collider);
        self.hooks.register(
            collider,
            Owner {
                who: Other::Body(slot),
                resting_speed: resting_speed(pull, 1.0 / RATE),
                ring: None,
            },
        );
        self.update(handle, body, body.start);
        handle
    }

    pub fn update(&mut self, handle: Handle, body: &Body, motion: Motion) {
        let collider = self.collider(handle);
        self.world.colliders[collider].set_shape(body_shape(body));
        self.world.colliders[collider].set_mass(body.mass);
        let rigid = &mut self.world.bodies[handle];
        rigid.recompute_mass_properties_from_colliders(&self.world.colliders);
        rigid.set_position(pose(motion.position, motion.angle), true);

        rigid.set_soft_ccd_prediction(1e9);
        self.set_velocity(handle, &motion);
        self.set_force(handle, body, motion.velocity);
    }

    /// Rapier's own damping acts only after a body has moved, which would carry it too far, so drag is part of this.
    pub fn set_force(&mut self, handle: Handle, body: &Body, velocity: Vec2) {
        if self.world.bodies[handle].is_sleeping() {
            return;
        }
        let force = free_acceleration(body, velocity, self.second)
            * (body.mass * self.second * self.second);
        self.world.bodies[handle].reset_forces(false);
        self.world.bodies[handle].add_force(vector(force), false);
    }

    pub fn set_velocity(&mut self, handle: Handle, motion: &Motion) {
        self.world.bodies[handle].set_linvel(vector(motion.velocity * self.second), false);
        self.world.bodies[handle].set_angvel((motion.spin * self.second).to_radians(), false);
    }

    pub fn keep_awake(&mut self, handle: Handle) {
        self.world.bodies[handle]
            .activation_mut()
            .time_since_can_sleep = 0.0;
    }

    pub fn renumber(&mut self, handle: Handle, slot: usize) {
        let collider = self.collider(handle);
        self.hooks.register(
            collider,
            Owner {
                who: Other::Body(slot),
                ..self.hooks.owner(collider)
            },
        );
    }

    pub fn remove(&mut self, handle: Handle) {
        let collider = index(self.collider(handle));
        self.hooks.through.retain(|pair| pair.0 != collider);
        self.world.remove_body(handle);
    }

    pub fn remove_obstacle(&mut self, obstacle: usize) {
        if let Some(collider) = self.obstacles[obstacle].take() {
            self.hooks.through.retain(|pair| pair.1 != index(collider));
            self.world.remove_collider(collider);
        }
    }

    pub fn let_through(&mut self, body: Handle, obstacle: usize, is_let: bool) {
        let Some(pair) =
            self.obstacles[obstacle].map(|collider| (index(self.collider(body)), index(collider)))
        else {
            return;
        };
        if is_let {
            self.hooks.through.insert(pair)
        } else {
            self.hooks.through.remove(&pair)
        };
    }

    pub fn has_rings(&self) -> bool {
        self.hooks.has_rings
    }

    pub fn has_turning_obstacles(&self) -> bool {
        !self.turning.is_empty()
    }

    /// One step, to the time `end`.
    pub fn step(&mut self, scene: &Scene, end: f64) {
        // A fast body looks along its path for contacts, so that it meets even other fast bodies at their surface.
        // For the slow bodies of a heap that would double the cost of a step, and the usual margin is enough.
        let margin = self.world.integration_parameters.prediction_distance();
        let reach = |body: &RigidBody| {
            if body.linvel().length() / RATE > margin / 2.0 {
                1e9
            } else {
                0.0
            }
        };
        let awake = self
            .world
            .islands
            .active_bodies()
            .filter_map(|handle| Some((handle, self.world.bodies.get(handle)?)));
        let changes = awake
            .filter(|(_, body)| body.soft_ccd_prediction() != reach(body))
            .map(|(handle, body)| (handle, reach(body)));
        for (handle, reach) in changes.collect::<Vec<_>>() {
            self.world.bodies[handle].set_soft_ccd_prediction(reach);
        }
        for &(index, handle) in &self.turning {
            let obstacle = &scene.arena.obstacles[index];
            self.world.bodies[handle].set_next_kinematic_position(pose(
                obstacle.position,
                obstacle.angle + obstacle.spin * end,
            ));
        }
        self.world.step_with_events(&self.hooks, &());
    }

    /// Where the last step has taken a body.
    ///
    /// Rapier moves a body at the velocity that each substep ends with, not at its mean. That would cost a thrown ball
    /// half a pixel of height a second, so a body that nothing has touched is put back on its parabola.
    pub fn follow(&mut self, handle: Handle, body: &Body, before: &Motion) -> Motion {
        let mut after = self.motion(handle, before.angle);
        let step = self.second / RATE;
        let change = free_acceleration(body, before.velocity, self.second) * step;
        if (after.velocity - before.velocity - change).length_squared()
            < 1e-12 * change.length_squared()
        {
            after.position -= change * (step / (2 * SUBSTEPS) as f64);
            self.world.bodies[handle].set_translation(vector(after.position), false);
        }
        after
    }

    /// The angle is counted on from `last_angle`, so that it does not wrap round.
    fn motion(&self, handle: Handle, last_angle: f64) -> Motion {
        let rigid = &self.world.bodies[handle];
        let turned =
            vec2(rigid.rotation().re, rigid.rotation().im).unrotate(Vec2::from_degrees(last_angle));
        Motion {
            position: point(rigid.translation()),
            velocity: point(rigid.linvel()) / self.second,
            angle: if turned.y.abs() < 1e-14 {
                last_angle
            } else {
                last_angle + libm::atan2(turned.y, turned.x).to_degrees()
            },
            spin: rigid.angvel().to_degrees() / self.second,
        }
    }

    /// For a pair of bodies, `slot` is the lower. The pushes of one body and one obstacle come together.
    pub fn pushes(&self) -> impl Iterator<Item = Push> {
        let manifolds = self.world.narrow_phase.contact_pairs().flat_map(|pair| {
            pair.manifolds()
                .iter()
                .map(move |manifold| (pair, manifold))
        });
        manifolds.filter_map(|(pair, manifold)| {
            let contact = manifold
                .points
                .iter()
                .filter(|point| point.data.impulse > 0.0)
                .min_by(|a, b| a.dist.total_cmp(&b.dist))?;
            let pose = self.world.colliders.get(pair.collider1)?.position();
            let local = manifold
                .subshape_pos1()
                .map_or(contact.local_p1, |part| part * contact.local_p1);
            let normal = point(manifold.data.normal);
            let first = self.hooks.owner(pair.collider1);
            let second = self.hooks.owner(pair.collider2);
            let (slot, other, normal) = match (first.who, second.who) {
                (Other::Body(first), Other::Body(slot)) if slot < first => {
                    (slot, Other::Body(first), normal)
                }
                (Other::Body(slot), other) => (slot, other, -normal),
                (other, Other::Body(slot)) => (slot, other, normal),
                _ => return None,
            };
            let segment = if first.ring.or(second.ring).is_some() {
                0
            } else {
                manifold.subshape1.max(manifold.subshape2)
            };
            Some(Push {
                slot,
                other,
                segment,
                normal,
                point: point(pose * local),
                gap: contact.dist,
            })
        })
    }

    fn collider(&self, handle: Handle) -> ColliderHandle {
        self.world.bodies[handle].colliders()[0]
    }
}

fn vector(from: Vec2) -> Vector {
    Vector::new(from.x, from.y)
}

fn point(from: Vector) -> Vec2 {
    vec2(from.x + 0.0, from.y + 0.0)
}

fn pose(position: Vec2, degrees: f64) -> Pose {
    let turn = Vec2::from_degrees(degrees);
    Pose::from_parts(
        vector(position),
        Rotation::from_cos_sin_unchecked(turn.x, turn.y),
    )
}

fn body_shape(body: &Body) -> SharedShape {
    body.half_size.map_or_else(
        || SharedShape::ball(body.radius),
        |half| SharedShape::cuboid(half.x, half.y),
    )
}

/// Rapier's default is to average both coefficients.
fn with_surface(
    shape: SharedShape,
    restitution: f64,
    friction: f64,
    (member, meets): (Group, Group),
) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .restitution(restitution)
        .restitution_combine_rule(CoefficientCombineRule::Min)
        .friction(friction)
        .friction_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(
            InteractionGroups::all()
                .with_memberships(member)
                .with_filter(meets),
        )
}

fn scenery(shape: SharedShape, surface: Surface) -> ColliderBuilder {
    with_surface(
        shape,
        surface.restitution,
        surface.friction,
        (SCENERY, SOLID | PASSING),
    )
}

fn shape_of(obstacle: &Obstacle) -> SharedShape {
    let capsule = |start: Vec2, end: Vec2| {
        if start == end {
            (pose(start, 0.0), SharedShape::ball(obstacle.half_width))
        } else {
            (
                Pose::IDENTITY,
                SharedShape::capsule(vector(start), vector(end), obstacle.half_width),
            )
        }
    };
    let mut parts = Vec::new();
    for &piece in &obstacle.pieces {
        match piece {
            Piece::Segment(Vec2::ZERO, Vec2::ZERO) if obstacle.pieces.len() == 1 => {
                return SharedShape::ball(obstacle.half_width);
            }
            Piece::Segment(start, end) => parts.push(capsule(start, end)),
            Piece::Arc { radius, tip } => {
                let corners = arc_directions(tip, radius, RING_ERROR);
                parts.extend(
                    corners
                        .windows(2)
                        .map(|pair| capsule(pair[0] * radius, pair[1] * radius)),
                );
            }
        }
    }
    SharedShape::compound(parts)
}
