//! A bounce of a ball that has a joint. Its impulse is solved together with the joints' own, or energy would be lost.
//!
//! The balls first bounce as if they were free, which says how fast the surfaces are to part. The joints then take
//! their share, and a second impulse, passed on through them, brings that speed back.

use carom_base::geom::Vec2;

use super::driving::Driving;
use crate::exact::balls::Balls;
use crate::exact::bounce::bounce;
use crate::exact::budget::LOOKS_PER_CONTACT;
use crate::exact::pinches::Pinches;
use crate::exact::schedule::Schedule;
use crate::exact::touch::touch;
use crate::scenery::Scenery;
use crate::solver::{ContactKind, ContactTarget, RESTING_DROP};

/// Joints lock a contact if they leave it less than this share of its mobility; for a surface that closes in, the second.
const LOCKED: f64 = 1e-5;
const PINCHED: f64 = 1e-3;

/// The balls of a contact, each with the direction in which it is pushed.
struct JointedImpact {
    balls: Vec<(usize, Vec2)>,
    assemblies: Vec<usize>,
}

pub fn is_jointed(driving: &Driving, slot: usize, other: ContactTarget) -> bool {
    let is_member = |slot: usize| driving.member(slot).is_some();
    !driving.assemblies.is_empty()
        && (is_member(slot) || matches!(other, ContactTarget::Body(other) if is_member(other)))
}

/// `piece` is only for an obstacle. Returns the closing speed if the contact is a hit.
pub fn bounce_jointed(
    balls: &mut Balls,
    scenery: &mut Scenery,
    pinches: &mut Pinches,
    driving: &mut Driving,
    schedule: &mut Schedule,
    (slot, other, piece): (usize, ContactTarget, usize),
) -> Option<f64> {
    let touch = touch(balls, scenery, slot, other, piece, ContactKind::Hit);
    let impact = jointed_impact(driving, slot, other, touch.normal);
    for &assembly in &impact.assemblies {
        driving.end_step(balls, assembly);
        driving.assemblies[assembly].hold_lengths();
        driving.write_paths(balls, assembly, |member| member.free + member.held);
        schedule.budget.effort +=
            driving.assemblies[assembly].joint_count() as u64 * LOOKS_PER_CONTACT / 2;
    }
    let surface = match other {
        ContactTarget::Obstacle(index) => scenery.obstacle(index).velocity_at(
            balls.path_at_piece(slot, scenery.arena(), piece).position,
            balls.now,
        ),
        _ => Vec2::ZERO,
    };
    let advance = surface.dot(touch.normal);
    let closing = advance - parting_speed(balls, &impact);
    let mobility = mobility(balls, driving, &impact, closing.max(0.0));
    let free_mobility: f64 = impact
        .balls
        .iter()
        .map(|ball| 1.0 / balls.states[ball.0].mass)
        .sum();
    let share = mobility / free_mobility;

    let mut speed = None;
    if advance > 0.0 && share < PINCHED {
        pinches.let_through(balls, scenery, slot, piece, surface.length());
    } else if share < LOCKED {
        impact.balls.iter().for_each(|ball| balls.shrink(ball.0));
    } else {
        let top_speed = top_member_speed(driving, &impact);
        speed = bounce(balls, scenery, pinches, slot, other, piece, share);
        let added = pass_on(balls, driving, &impact, mobility);
        hold_member_speeds(balls, driving, &impact, top_speed, advance != 0.0);
        match other {
            ContactTarget::Wall(side) if balls.watch.impulses => {
                scenery.add_wall_impulse(side, added)
            }
            ContactTarget::Obstacle(index) if balls.watch.impulses => {
                scenery.add_obstacle_impulse(index, added)
            }
            _ => {}
        }
    }
    for ball in pinches.slowed.drain(..) {
        schedule.predict(balls, scenery, ball);
    }
    impact
        .assemblies
        .iter()
        .for_each(|&assembly| driving.begin_step(balls, assembly));
    let effort = schedule.budget.effort;
    impact
        .assemblies
        .iter()
        .for_each(|&assembly| driving.predict_members(balls, scenery, schedule, assembly));
    schedule.budget.effort = effort;
    // A ball that hangs still has no acceleration, but its weight says what is too gentle to be a hit.
    let members = impact
        .balls
        .iter()
        .filter_map(|ball| driving.member(ball.0));
    let weight = members
        .map(|(assembly, place)| driving.assemblies[assembly].members[place].free.length())
        .fold(0.0, f64::max);
    speed.filter(|speed| speed * speed >= weight * RESTING_DROP)
}

fn jointed_impact(
    driving: &Driving,
    slot: usize,
    other: ContactTarget,
    normal: Vec2,
) -> JointedImpact {
    let mut balls = vec![(slot, normal)];
    if let ContactTarget::Body(other) = other {
        balls.push((other, -normal));
    }
    let mut assemblies: Vec<usize> = balls
        .iter()
        .filter_map(|ball| Some(driving.member(ball.0)?.0))
        .collect();
    assemblies.dedup();
    JointedImpact { balls, assemblies }
}

/// Leaving aside the motion of an obstacle.
fn parting_speed(balls: &Balls, impact: &JointedImpact) -> f64 {
    impact
        .balls
        .iter()
        .map(|&(slot, direction)| balls.paths[slot].velocity_at(balls.now).dot(direction))
        .sum()
}

/// The parting speed that a unit impulse gives. Joints that cannot bear stopping the `closing` speed give way first.
fn mobility(balls: &Balls, driving: &mut Driving, impact: &JointedImpact, closing: f64) -> f64 {
    let restitution = impact
        .balls
        .iter()
        .map(|ball| balls.states[ball.0].restitution)
        .fold(1.0, f64::min);
    loop {
        for &index in &impact.assemblies {
            let struck = impact.balls.iter().filter_map(|&(slot, direction)| {
                let (assembly, place) = driving.balls[slot].member?;
                (assembly == index).then_some((place, direction))
            });
            driving.assemblies[index].respond(struck);
        }
        let of_ball = |&(slot, direction): &(usize, Vec2)| match driving.member(slot) {
            Some((assembly, place)) => driving.assemblies[assembly].members[place]
                .response
                .dot(direction),
            None => 1.0 / balls.states[slot].mass,
        };
        let mobility: f64 = impact.balls.iter().map(of_ball).sum();
        let impulse = (1.0 + restitution) * closing / mobility;
        if !impact
            .assemblies
            .iter()
            .any(|&index| driving.assemblies[index].give_way(impulse))
        {
            return mobility;
        }
    }
}

/// After the free bounce. Returns the second impulse.
fn pass_on(balls: &mut Balls, driving: &mut Driving, impact: &JointedImpact, mobility: f64) -> f64 {
    let wanted = parting_speed(balls, impact);
    for &index in &impact.assemblies {
        let assembly = &mut driving.assemblies[index];
        for member in &mut assembly.members {
            member.velocity = balls.paths[member.slot].velocity;
        }
        assembly.hold_lengths();
        for member in &assembly.members {
            balls.paths[member.slot].velocity = member.velocity;
        }
    }
    let impulse = (wanted - parting_speed(balls, impact)) / mobility;
    for &index in &impact.assemblies {
        for member in &mut driving.assemblies[index].members {
            member.velocity += member.response * impulse;
        }
    }
    for &(slot, direction) in impact
        .balls
        .iter()
        .filter(|ball| driving.balls[ball.0].member.is_none())
    {
        balls.paths[slot].velocity += direction * (impulse / balls.states[slot].mass);
    }
    impulse
}

fn top_member_speed(driving: &Driving, impact: &JointedImpact) -> f64 {
    let members = impact
        .assemblies
        .iter()
        .flat_map(|&index| &driving.assemblies[index].members);
    members
        .map(|member| member.velocity.length())
        .fold(0.0, f64::max)
}

/// Where `max_speed` applies, all members are slowed alike, which keeps their joints' lengths.
fn hold_member_speeds(
    balls: &Balls,
    driving: &mut Driving,
    impact: &JointedImpact,
    top_before: f64,
    is_surface_moving: bool,
) {
    let factor = balls.setup.speeds.max.max(top_before) / top_member_speed(driving, impact);
    if factor < 1.0 && (is_surface_moving || balls.setup.speeds.caps_collisions) {
        for &index in &impact.assemblies {
            let members = &mut driving.assemblies[index].members;
            members
                .iter_mut()
                .for_each(|member| member.velocity = member.velocity * factor);
        }
    }
}
