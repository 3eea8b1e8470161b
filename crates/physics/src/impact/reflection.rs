//! Bounces contacts that close at one instant, all together.
//!
//! This is one of the generalised reflections of Smith, Kaufman, Vouga, Tamstorf and Grinspun (2012). The impulses λ that
//! would just stop every contact are found together, and (1 + e) λ is applied. That favours no contact over another, and
//! for e = 1 it keeps the energy exactly. Friction follows, and can only take energy away.

use carom_base::geom::Vec2;

use super::mover::{Axis, Mover};
use super::{complementarity, routh};

/// Joints lock an axis if they leave it less than this share of its mobility.
const LOCKED: f64 = 1e-7;

/// Takes out of the velocities what would stretch a joint. It must be linear in them, but for a constant
/// that a motor or a moving end adds.
pub type HoldJoints<'a> = Option<&'a mut dyn FnMut(&mut [Mover])>;

#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub normal: Axis,
    pub tangent: Axis,
    pub friction: f64,
}

impl Impact {
    /// It pushes nothing.
    pub const NONE: Impact = Impact {
        normal: Axis::NONE,
        tangent: Axis::NONE,
        friction: 0.0,
    };

    pub fn new(
        movers: [usize; 2],
        normal: Vec2,
        arms: [Vec2; 2],
        surface_velocity: Vec2,
        friction: f64,
    ) -> Impact {
        let axis = |direction| Axis::new(movers, direction, arms, surface_velocity);
        Impact {
            normal: axis(normal),
            tangent: axis(normal.perp()),
            friction,
        }
    }
}

/// Returns the impulse along each normal. The two points of a face must be next to each other in `impacts`.
pub fn reflect(
    movers: &mut [Mover],
    impacts: &[Impact],
    restitution: f64,
    hold_joints: &mut HoldJoints,
) -> Vec<f64> {
    if let ([only], None) = (impacts, &hold_joints)
        && only.friction > 0.0
        && let Some(impulse) = reflect_off_centre(movers, only, restitution)
    {
        return vec![impulse];
    }
    let mut impulses = match impacts {
        [only] => {
            let mobility = mobility(movers, only.normal, hold_joints);
            vec![if mobility > 0.0 {
                (-only.normal.rate(movers) / mobility).max(0.0)
            } else {
                0.0
            }]
        }
        _ => {
            let normals: Vec<Axis> = impacts.iter().map(|impact| impact.normal).collect();
            let closing: Vec<f64> = normals.iter().map(|normal| -normal.rate(movers)).collect();
            complementarity::solve(&mobility_matrix(movers, &normals, hold_joints), &closing)
        }
    };
    for (impact, impulse) in impacts.iter().zip(&mut impulses) {
        *impulse *= 1.0 + restitution;
        impact.normal.push(movers, *impulse);
    }
    if let Some(hold) = hold_joints {
        hold(movers);
    }
    if impacts.iter().any(|impact| impact.friction > 0.0) {
        apply_friction(movers, impacts, &impulses, hold_joints);
    }
    impulses
}

/// Returns the normal impulse, or `None` where friction has no bearing on that, as between balls.
fn reflect_off_centre(movers: &mut [Mover], impact: &Impact, restitution: f64) -> Option<f64> {
    let Impact {
        normal,
        tangent,
        friction,
    } = *impact;
    let mobility = routh::Mobility {
        normal: normal.mobility(movers),
        tangent: tangent.mobility(movers),
        across: coupling(movers, &normal, &tangent),
    };
    let rates = [normal.rate(movers), tangent.rate(movers)];
    if rates[0] >= 0.0 || !mobility.is_coupled() {
        return None;
    }
    let [pressing, gripping] = routh::impulses(&mobility, rates, friction, restitution);
    normal.push(movers, pressing);
    tangent.push(movers, gripping);
    Some(pressing)
}

/// Stops the sliding of each point or face, as far as Coulomb's law lets its normal impulse do that.
///
/// Each is worked out as if it were alone, so that none is favoured. Together they may overshoot, so they are applied only
/// as far as they take energy away.
fn apply_friction(
    movers: &mut [Mover],
    impacts: &[Impact],
    impulses: &[f64],
    hold_joints: &mut HoldJoints,
) {
    let mut grips: Vec<(Axis, f64, f64)> = Vec::new();
    let mut first = 0;
    for face in impacts.chunk_by(|a, b| {
        a.normal.movers == b.normal.movers && a.normal.direction == b.normal.direction
    }) {
        let loads = &impulses[first..first + face.len()];
        first += face.len();
        let limit = face[0].friction * loads.iter().sum::<f64>();
        if limit > 0.0 {
            let tangent = line_of_friction(movers, face, loads, limit);
            let (sliding, mobility) =
                (tangent.rate(movers), mobility(movers, tangent, hold_joints));
            grips.extend(
                (mobility > 0.0)
                    .then(|| (tangent, sliding, (-sliding / mobility).clamp(-limit, limit))),
            );
        }
    }
    let mut apply = |movers: &mut [Mover], share: f64| {
        grips
            .iter()
            .for_each(|(tangent, _, grip)| tangent.push(movers, grip * share));
        if let Some(hold) = hold_joints {
            hold(movers);
        }
    };
    apply(movers, 1.0);
    // The energy is a parabola in the share that is applied, and these are its slopes at 0 and at 1.
    let before: f64 = grips.iter().map(|(_, sliding, grip)| sliding * grip).sum();
    let after: f64 = grips
        .iter()
        .map(|(tangent, _, grip)| tangent.rate(movers) * grip)
        .sum();
    if grips.len() > 1 && after > 0.0 {
        apply(movers, -after / (after - before));
    }
}

/// Load shifts from one end of a face to the other, and that couple keeps friction from tipping the body. It counts as a
/// shift of the line along which friction acts. `limit` is the greatest impulse of friction.
fn line_of_friction(movers: &[Mover], face: &[Impact], loads: &[f64], limit: f64) -> Axis {
    let mut tangent = face[0].tangent;
    let [first, second] = tangent.movers.map(|mover| movers[mover].inverse_inertia);
    if let ([one, other], [one_load, other_load]) = (face, loads)
        && first + second > 0.0
    {
        let width = (one.normal.levers[0] - other.normal.levers[0]).abs();
        let most = one_load.min(*other_load) * width / limit;
        let shift = (-(tangent.levers[0] * first + tangent.levers[1] * second) / (first + second))
            .clamp(-most, most);
        tangent.levers = tangent.levers.map(|lever| lever + shift);
    }
    tangent
}

fn mobility(movers: &[Mover], axis: Axis, hold_joints: &mut HoldJoints) -> f64 {
    match hold_joints {
        None => axis.mobility(movers),
        Some(_) => mobility_matrix(movers, &[axis], hold_joints)[0],
    }
}

/// What a unit impulse along each axis adds to the rate of each.
fn mobility_matrix(movers: &[Mover], axes: &[Axis], hold_joints: &mut HoldJoints) -> Vec<f64> {
    let mut matrix = Vec::with_capacity(axes.len() * axes.len());
    let Some(hold) = hold_joints else {
        for axis in axes {
            matrix.extend(axes.iter().map(|other| coupling(movers, axis, other)));
        }
        return matrix;
    };
    let at_rest: Vec<Mover> = movers
        .iter()
        .map(|&mover| Mover {
            velocity: Vec2::ZERO,
            spin: 0.0,
            ..mover
        })
        .collect();
    let mut driven = at_rest.clone();
    hold(&mut driven);
    for (index, axis) in axes.iter().enumerate() {
        let mut response = at_rest.clone();
        axis.push(&mut response, 1.0);
        hold(&mut response);
        for (mover, driven) in response.iter_mut().zip(&driven) {
            mover.velocity -= driven.velocity;
            mover.spin -= driven.spin;
        }
        matrix.extend(
            axes.iter()
                .map(|other| other.rate(&response) + other.surface_speed),
        );
        let own = &mut matrix[index * axes.len() + index];
        if *own < LOCKED * axis.mobility(movers) {
            *own = 0.0;
        }
    }
    matrix
}

/// Two axes act on each other through each mover that they share.
fn coupling(movers: &[Mover], one: &Axis, other: &Axis) -> f64 {
    let mut sum = 0.0;
    for (end, other_end, sign) in [(0, 0, 1.0), (0, 1, -1.0), (1, 0, -1.0), (1, 1, 1.0)] {
        if one.movers[end] == other.movers[other_end] {
            let mover = &movers[one.movers[end]];
            sum += sign
                * (mover.inverse_mass * one.direction.dot(other.direction)
                    + mover.inverse_inertia * one.levers[end] * other.levers[other_end]);
        }
    }
    sum
}
