//! Rapier, set up for pixels. It runs in seconds and radians; what goes in and out is in the scene's units.

use carom_base::geom::{self, Piece, Vec2, vec2};
use carom_model::{
    Arena, Body, Form, Motion, Obstacle, STEPS_PER_SECOND, Side, SolverSetup, TableId,
};

use super::colliders::{
    PASSING, SCENERY, SOLID, body_shape, point, pose, scenery, shape_of, vector, with_surface,
};
use super::hooks::{Hooks, Owner, index};
use super::ring_normal::RingChords;
use super::{bounce, drag, look_ahead};
use crate::rigid::push::ContactImpulse;
use crate::rigid::tuning::{JOINTED_SUBSTEPS, Pace, SUBSTEPS, resting_speed};
use crate::solver::ContactTarget;

use rapier2d_f64::prelude::*;

pub type Handle = RigidBodyHandle;
pub type JointHandle = ImpulseJointHandle;

/// The stiffness of contacts, Hz. Rapier's 30 would let a deep heap overlap by pixels.
const CONTACT_FREQUENCY: f64 = 240.0;
/// How fast a joint may be drawn back to its length, px/s. At Rapier's own limit, a loaded rope stays stretched.
const JOINT_RECOVERY: f64 = 2000.0;

pub struct Engine {
    pub world: PhysicsWorld,
    /// What fixed points are on; made when first needed.
    ground: Option<Handle>,
    /// The pace of the next step. `whole_pace` is that of a step that is not split.
    pub pace: Pace,
    pub whole_pace: Pace,
    /// Whether any surface so far has friction.
    pub has_friction: bool,

    /// By obstacle, for those that are solid and still there.
    obstacles: Vec<Option<ColliderHandle>>,
    /// The obstacles that move, with their kinematic bodies.
    moving: Vec<Kinematic>,
    hooks: Hooks,
}

#[derive(Clone)]
struct Kinematic {
    obstacle: usize,
    handle: Handle,
    /// The sizes that its collider has.
    form: Form,
}

/// What is left out is Rapier's scratch space, which holds nothing from one step to the next.
impl Clone for Engine {
    fn clone(&self) -> Engine {
        let world = PhysicsWorld {
            gravity: self.world.gravity,
            integration_parameters: self.world.integration_parameters,
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            impulse_joints: self.world.impulse_joints.clone(),
            multibody_joints: self.world.multibody_joints.clone(),
            soft_bodies: self.world.soft_bodies.clone(),
            ..PhysicsWorld::new()
        };
        Engine {
            world,
            obstacles: self.obstacles.clone(),
            moving: self.moving.clone(),
            hooks: self.hooks.clone(),
            ..*self
        }
    }
}

impl Engine {
    pub fn new(setup: &SolverSetup) -> Engine {
        let mut world = PhysicsWorld::new();
        // Each body has its own acceleration, applied as a force.
        world.gravity = Vector::ZERO;
        let settings = &mut world.integration_parameters;
        let precision = f64::from(setup.precision);
        let pace = Pace {
            rate: STEPS_PER_SECOND * precision,
            second: setup.second,
        };
        settings.num_solver_iterations = if setup.has_joints {
            JOINTED_SUBSTEPS
        } else {
            SUBSTEPS
        };

        // Rapier's tolerances suit bodies of about half a length unit.
        settings.length_unit = 4.0 * setup.small_radius;
        settings.normalized_max_linear_velocity = Real::MAX;
        if setup.has_joints {
            settings.normalized_max_corrective_velocity =
                JOINT_RECOVERY * precision / settings.length_unit;
        }
        settings.contact_softness.natural_frequency = CONTACT_FREQUENCY * precision;
        settings.static_contact_softness.natural_frequency = CONTACT_FREQUENCY * precision;

        let obstacles = setup
            .arena
            .obstacles
            .iter()
            .map(|obstacle| obstacle.surface);
        let mut surfaces = obstacles.chain(setup.arena.walls.into_iter().flatten());
        let mut engine = Engine {
            world,
            ground: None,
            pace,
            whole_pace: pace,
            has_friction: surfaces.any(|surface| surface.friction > 0.0),
            obstacles: Vec::new(),
            moving: Vec::new(),
            hooks: Hooks::default(),
        };
        engine.hooks.ignores = setup.ignores.clone();
        for (side, surface) in Side::ALL.into_iter().zip(setup.arena.walls) {
            let Some(surface) = surface else { continue };
            let on_wall = side.inward() * -setup.arena.depth(side, Vec2::ZERO);
            let wall = scenery(SharedShape::halfspace(vector(side.inward())), surface)
                .translation(vector(on_wall));
            let collider = engine.world.insert_collider(wall, None);
            engine.hooks.register(
                collider,
                Owner {
                    who: ContactTarget::Wall(side),
                    resting_speed: 0.0,
                    ring: None,
                    is_curve: false,
                    is_resized: false,
                    table: None,
                },
            );
        }
        for (index, obstacle) in setup.arena.obstacles.iter().enumerate() {
            let collider = (!obstacle.passes).then(|| engine.add_obstacle(index, obstacle));
            engine.obstacles.push(collider);
        }
        engine
    }

    fn add_obstacle(&mut self, index: usize, obstacle: &Obstacle) -> ColliderHandle {
        let collider = scenery(shape_of(obstacle, 0.0), obstacle.surface);
        let pose = pose(obstacle.pose_at(0.0));
        let ring = RingChords::of(obstacle, 0.0, self.pace.second);
        let hooks = if ring.is_some() {
            ActiveHooks::MODIFY_SOLVER_CONTACTS
        } else {
            ActiveHooks::empty()
        };
        let collider = if obstacle.is_static() {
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
            self.moving.push(Kinematic {
                obstacle: index,
                handle: body,
                form: obstacle.form_at(0.0),
            });
            collider
        };
        self.hooks.register(
            collider,
            Owner {
                who: ContactTarget::Obstacle(index),
                resting_speed: 0.0,
                ring,
                is_resized: false,
                is_curve: matches!(obstacle.pieces[0], Piece::Arc { .. } | Piece::Ellipse(_)),
                table: Some(obstacle.table_id()),
            },
        );
        collider
    }

    pub fn insert(&mut self, slot: usize, body: &Body) -> Handle {
        self.has_friction |= body.friction > 0.0;
        let pull = body.acceleration.length() * self.pace.second * self.pace.second;

        // Sweeps against moving obstacles stay off: they take one at its next pose, and hold back what it has just struck.
        let mut rigid = RigidBodyBuilder::dynamic()
            // Otherwise spin is limited to 45° a step, which brakes a small ball that rolls.
            .allow_fast_rotation(true)
            .angular_damping(drag::angular_damping(body, self.whole_pace))
            // With nothing to hold it down, a slow body is not at rest.
            .can_sleep(pull > 0.0)
            .build();
        if body.is_fixed {
            rigid.set_body_type(RigidBodyType::Fixed, false);
        }
        if !body.rotates {
            rigid.lock_rotations(true, false);
        }
        set_sleep_threshold(
            &mut rigid,
            pull,
            self.world.integration_parameters.length_unit,
        );
        let mut hooks = ActiveHooks::empty();
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, bounce::applies(body));
        hooks.set(
            ActiveHooks::FILTER_CONTACT_PAIRS,
            !self.hooks.ignores.is_empty(),
        );
        let groups = if body.passes {
            (PASSING, SCENERY)
        } else {
            (SOLID, SCENERY | SOLID)
        };
        let collider = with_surface(body_shape(body), body.restitution, body.friction, groups)
            .active_hooks(hooks);
        let (handle, collider) = self.world.insert(rigid, collider);
        self.hooks.register(
            collider,
            Owner {
                who: ContactTarget::Body(slot),
                resting_speed: resting_speed(pull, 1.0 / self.whole_pace.rate),
                ring: None,
                is_curve: false,
                is_resized: false,
                table: Some(body.table_id()),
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
        rigid.set_position(pose(geom::Pose::new(motion.position, motion.angle)), true);

        rigid.set_soft_ccd_prediction(look_ahead::WHOLE_PATH);
        self.set_velocity(handle, &motion);
        self.set_force(handle, body, motion.velocity);
    }

    /// After a change to its acceleration, which says when it is at rest.
    pub fn retune(&mut self, handle: Handle, body: &Body) {
        let pull = body.acceleration.length() * self.pace.second * self.pace.second;
        let length_unit = self.world.integration_parameters.length_unit;
        let rigid = &mut self.world.bodies[handle];
        *rigid.activation_mut() = if pull > 0.0 {
            RigidBodyActivation::active()
        } else {
            RigidBodyActivation::cannot_sleep()
        };
        set_sleep_threshold(rigid, pull, length_unit);
        let collider = self.collider(handle);
        let resting_speed = resting_speed(pull, 1.0 / self.whole_pace.rate);
        self.hooks.register(
            collider,
            Owner {
                resting_speed,
                ..self.hooks.owner(collider)
            },
        );
    }

    /// For a body whose acceleration, and that of its spin, change at each kick. It never sleeps.
    pub fn drive(&mut self, handle: Handle, body: &Body, motion: &Motion, turning: f64) {
        self.retune(handle, body);
        let second = self.pace.second;
        let rigid = &mut self.world.bodies[handle];
        *rigid.activation_mut() = RigidBodyActivation::cannot_sleep();
        rigid.reset_torques(false);
        rigid.add_torque(
            turning.to_radians() * body.inertia() * second * second,
            false,
        );
        self.world
            .islands
            .wake_up(&mut self.world.bodies, handle, true);
        self.set_velocity(handle, motion);
        self.set_force(handle, body, motion.velocity);
    }

    pub fn ground(&mut self) -> Handle {
        *self
            .ground
            .get_or_insert_with(|| self.world.bodies.insert(RigidBodyBuilder::fixed()))
    }

    pub fn substeps(&self) -> usize {
        self.world.integration_parameters.num_solver_iterations
    }

    /// For a body, or for an obstacle. Its contacts are looked at again.
    pub fn set_table(&mut self, collider: ColliderHandle, table: TableId) {
        self.hooks.register(
            collider,
            Owner {
                table: Some(table),
                ..self.hooks.owner(collider)
            },
        );
        let shape = self.world.colliders[collider].shared_shape().clone();
        self.world.colliders[collider].set_shape(shape);
    }

    /// `None` for one that deflects nothing.
    pub fn obstacle_collider(&self, obstacle: usize) -> Option<ColliderHandle> {
        self.obstacles[obstacle]
    }

    pub fn let_past(&mut self, first: Handle, second: Handle, is_let: bool) {
        let pair = (index(self.collider(first)), index(self.collider(second)));
        if is_let {
            self.hooks.through.insert(pair)
        } else {
            self.hooks.through.remove(&pair)
        };
    }

    /// Sets a body's acceleration and its drag, for the next step.
    pub fn set_force(&mut self, handle: Handle, body: &Body, velocity: Vec2) {
        if self.world.bodies[handle].is_sleeping() {
            return;
        }
        let force = drag::free_acceleration(body, velocity, self.pace)
            * (body.mass * self.pace.second * self.pace.second);
        self.world.bodies[handle].reset_forces(false);
        self.world.bodies[handle].add_force(vector(force), false);
    }

    pub fn set_velocity(&mut self, handle: Handle, motion: &Motion) {
        self.world.bodies[handle].set_linvel(vector(motion.velocity * self.pace.second), false);
        self.world.bodies[handle].set_angvel((motion.spin * self.pace.second).to_radians(), false);
    }

    pub fn set_position(&mut self, handle: Handle, position: Vec2) {
        self.world.bodies[handle].set_translation(vector(position), false);
    }

    pub fn set_angle(&mut self, handle: Handle, angle: f64) {
        self.world.bodies[handle]
            .set_rotation(pose(geom::Pose::new(Vec2::ZERO, angle)).rotation, false);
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
                who: ContactTarget::Body(slot),
                ..self.hooks.owner(collider)
            },
        );
    }

    pub fn remove(&mut self, handle: Handle) {
        let collider = index(self.collider(handle));
        self.hooks
            .through
            .retain(|pair| pair.0 != collider && pair.1 != collider);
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

    pub fn has_curves(&self) -> bool {
        self.hooks.has_curves
    }

    pub fn moving_obstacles(&self) -> impl Iterator<Item = usize> {
        self.moving.iter().map(|moving| moving.obstacle)
    }

    pub fn has_moving_obstacles(&self) -> bool {
        !self.moving.is_empty()
    }

    /// One step, to the time `end`.
    pub fn step(&mut self, arena: &Arena, end: f64) {
        self.world.integration_parameters.dt = 1.0 / self.pace.rate;
        self.hooks.rate = self.pace.rate;
        look_ahead::choose(&mut self.world, self.pace.rate);
        for moving in &mut self.moving {
            let obstacle = &arena.obstacles[moving.obstacle];
            self.world.bodies[moving.handle]
                .set_next_kinematic_position(pose(obstacle.pose_at(end)));
            let Some(collider) =
                self.obstacles[moving.obstacle].filter(|_| obstacle.trajectory.is_some())
            else {
                continue;
            };
            let is_resized =
                std::mem::replace(&mut moving.form, obstacle.form_at(end)) != moving.form;
            if is_resized {
                self.world.colliders[collider].set_shape(shape_of(obstacle, end));
            }
            let ring = RingChords::of(obstacle, end, self.pace.second);
            self.hooks.register(
                collider,
                Owner {
                    ring,
                    is_resized,
                    ..self.hooks.owner(collider)
                },
            );
        }
        self.world.step_with_events(&self.hooks, &());
    }

    /// Where the last step has taken a body. The angle is counted on from `before`, so that it does not wrap round.
    pub fn motion(&self, handle: Handle, before: &Motion) -> Motion {
        let rigid = &self.world.bodies[handle];
        let spin = rigid.angvel().to_degrees() / self.pace.second;
        let turned = vec2(rigid.rotation().re, rigid.rotation().im)
            .unrotate(Vec2::from_degrees(before.angle));
        let mut angle = before.angle;
        if turned.y.abs() >= 1e-14 || turned.x < 0.0 {
            angle += libm::atan2(turned.y, turned.x).to_degrees();
        }
        let expected = before.angle + (before.spin + spin) / 2.0 * self.pace.step();
        let whole_turns = ((expected - angle) / 360.0).round();
        if whole_turns != 0.0 {
            angle += 360.0 * whole_turns;
        }
        Motion {
            position: point(rigid.translation()),
            velocity: point(rigid.linvel()) / self.pace.second,
            angle,
            spin,
        }
    }

    /// The pushes of one pair come together.
    pub fn pushes(&self) -> impl Iterator<Item = ContactImpulse> {
        self.world
            .narrow_phase
            .contact_pairs()
            .flat_map(move |pair| {
                pair.manifolds()
                    .iter()
                    .filter_map(move |manifold| self.push(pair, manifold))
            })
    }

    /// `None` if the manifold carried no force.
    fn push(&self, pair: &ContactPair, manifold: &ContactManifold) -> Option<ContactImpulse> {
        let first = self.hooks.owner(pair.collider1);
        let second = self.hooks.owner(pair.collider2);
        // A surface that swells into a body has no speed that Rapier knows of, so it moves the body without any force.
        let is_resized =
            (first.is_resized || second.is_resized) && !manifold.data.solver_contacts.is_empty();
        let loaded = manifold
            .points
            .iter()
            .filter(|point| point.data.impulse > 0.0 || (is_resized && point.dist < 0.0));
        let contact = loaded.min_by(|a, b| a.dist.total_cmp(&b.dist))?;
        let pose = self.world.colliders.get(pair.collider1)?.position();
        let local = manifold
            .subshape_pos1()
            .map_or(contact.local_p1, |part| part * contact.local_p1);
        let normal = point(manifold.data.normal);
        let (slot, other, normal) = match (first.who, second.who) {
            (ContactTarget::Body(first), ContactTarget::Body(slot)) if slot < first => {
                (slot, ContactTarget::Body(first), normal)
            }
            (ContactTarget::Body(slot), other) => (slot, other, -normal),
            (other, ContactTarget::Body(slot)) => (slot, other, normal),
            _ => return None,
        };
        let segment = if first.is_curve || second.is_curve {
            0
        } else {
            manifold.subshape1.max(manifold.subshape2)
        };
        Some(ContactImpulse {
            slot,
            other,
            segment,
            normal,
            point: point(pose * local),
            gap: contact.dist,
            impulse: manifold
                .points
                .iter()
                .map(|point| point.data.impulse)
                .sum::<f64>()
                / self.pace.second,
        })
    }

    pub fn collider(&self, handle: Handle) -> ColliderHandle {
        self.world.bodies[handle].colliders()[0]
    }
}

/// `pull` is the size of its acceleration, px/s².
fn set_sleep_threshold(rigid: &mut RigidBody, pull: f64, length_unit: f64) {
    if pull > 0.0 {
        rigid.activation_mut().normalized_linear_threshold = (0.002 * pull / length_unit).min(0.1);
    }
}
