//! Scenery that nothing can push: a shape, and a pose at each time.

use std::sync::Arc;

use carom_base::geom::convex::Hull;
use carom_base::geom::{
    Gap, Piece, Pose, Rect, Region, Vec2, nearest_on_ellipse, polygon_contains, simplified, vec2,
};

use super::morph::{self, MAX_CHANGING_SIDES};
use super::shape::Shape;
use super::trajectory::{Form, MotionBounds, Parameter, Trajectory};
use crate::eval::Property;
use crate::style::{Outline, Paint};
use crate::table::TableId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub restitution: f64,
    pub slip: f64,
    pub friction: f64,
    /// It counts only where it is above `friction`.
    pub static_friction: f64,
}

#[derive(Clone, Debug)]
pub struct Obstacle {
    /// The table that it is a member of now, the one that made it, and its place in that.
    pub table: usize,
    pub origin: usize,
    pub index: u32,
    pub shape: Shape,
    /// The shape's centre line.
    pub pieces: Arc<[Piece]>,
    /// How many of the first of them make closed lines.
    pub closed_pieces: usize,
    /// The sizes that `pieces` and `half_width` have.
    pub form: Form,
    /// A rule may change the number of its sides.
    pub morphs: bool,
    /// How far the surface is from the pieces, px.
    pub half_width: f64,
    pub position: Vec2,
    /// Degrees at time 0.
    pub angle: f64,
    /// Degrees per unit of time.
    pub spin: f64,
    /// If it has keyframes, or a rule may change it. Then this takes the place of the three above.
    pub trajectory: Option<Box<Trajectory>>,
    /// When a rule last changed its trajectory or its table.
    pub changed_at: f64,
    /// When it will have shrunk to nothing, once a run has found that.
    pub vanishes_at: Option<f64>,
    pub surface: Surface,
    /// How fast its surface runs clockwise, while it stays put.
    pub belt: f64,
    pub passes: bool,
    /// It is drawn under the bodies and their trails.
    pub is_behind: bool,
    pub paint: Paint,
    pub glow: f64,
    pub opacity: f32,
    pub outline: Outline,
    /// Index into the scene's labels.
    pub label: Option<u32>,
}

impl Obstacle {
    pub fn table_id(&self) -> TableId {
        TableId::Obstacles(self.table)
    }

    #[inline]
    pub fn pose_at(&self, time: f64) -> Pose {
        match &self.trajectory {
            Some(trajectory) => trajectory.pose(time),
            None => Pose::new(self.position, self.angle + self.spin * time),
        }
    }

    pub fn position_at(&self, time: f64) -> Vec2 {
        if self.trajectory.is_some() {
            self.pose_at(time).position
        } else {
            self.position
        }
    }

    /// Degrees per unit of time.
    pub fn spin_at(&self, time: f64) -> f64 {
        self.trajectory
            .as_ref()
            .map_or(self.spin, |trajectory| trajectory.spin(time))
    }

    pub fn form_at(&self, time: f64) -> Form {
        let Some(trajectory) = &self.trajectory else {
            return self.form;
        };
        let mut form = trajectory.form(time);
        if !self.morphs {
            form.sides = self.form.sides;
        }
        if self.shape.has_size() {
            form.radius = form.size.x.max(form.size.y) / 2.0;
        } else {
            form.size = self.form.size * self.scale(form);
        }
        form
    }

    fn scale(&self, form: Form) -> f64 {
        if self.form.radius > 0.0 {
            form.radius / self.form.radius
        } else {
            1.0
        }
    }

    /// The obstacle's trajectory, which it is first given if it has none.
    pub fn trajectory_mut(&mut self) -> &mut Trajectory {
        if self.trajectory.is_none() && self.shape.is_ring() {
            // Its gap may open, so it needs ends.
            self.pieces = Shape::Ring {
                radius: self.form.radius.max(1.0),
                thickness: 0.0,
                gap: 180.0,
            }
            .pieces()
            .into();
        }
        let Form {
            radius,
            gap,
            size,
            sides,
        } = self.form;
        let values = [
            self.position.x,
            self.position.y,
            self.angle,
            self.spin,
            radius,
            gap,
            size.x,
            size.y,
            sides,
        ];
        self.trajectory
            .get_or_insert_with(|| Box::new(Trajectory::fixed(values)))
    }

    /// Makes a regular polygon ready for a change of its sides.
    pub fn allow_morphing(&mut self) {
        if self.has(Parameter::Sides) {
            self.trajectory_mut();
            self.morphs = true;
            self.pieces = Shape::regular_polygon(MAX_CHANGING_SIDES.into(), 1.0, 0.0)
                .pieces()
                .into();
            self.closed_pieces = self.pieces.len();
        }
    }

    /// Whether one of its pieces is only held ready: the end of a ring that is shut, or a side that a polygon lacks.
    pub fn is_hidden(&self, piece: Piece, time: f64) -> bool {
        match piece {
            Piece::Segment(start, _) if self.morphs => {
                morph::side_number(start) >= self.form_at(time).sides
            }
            Piece::Segment(..) => self.shape.is_ring() && self.form_at(time).gap == 0.0,
            _ => false,
        }
    }

    /// Whether it has this number of its own, for a rule to change.
    pub fn has(&self, parameter: Parameter) -> bool {
        match parameter {
            Parameter::Radius => !self.shape.has_size(),
            Parameter::Width | Parameter::Height => self.shape.has_size(),
            Parameter::Gap => self.shape.is_ring(),
            Parameter::Sides => (1.0..=MAX_CHANGING_SIDES.into()).contains(&self.form.sides),
            _ => true,
        }
    }

    /// Whether no part of it ever moves.
    pub fn is_static(&self) -> bool {
        self.spin == 0.0 && self.trajectory.is_none()
    }

    /// Whether no part of it moves at either of two times.
    pub fn is_still(&self, times: [f64; 2]) -> bool {
        if self.trajectory.is_none() {
            return self.is_static();
        }
        times
            .into_iter()
            .map(|time| self.motion_bounds(time))
            .all(|motion_bounds| {
                motion_bounds.speed + motion_bounds.spin + motion_bounds.swell == 0.0
            })
    }

    pub fn changes_size(&self) -> bool {
        self.trajectory
            .as_ref()
            .is_some_and(|trajectory| trajectory.changes_size())
    }

    /// Whether its motion changes the ground that `piece` covers. A disc or a whole ring turns within itself.
    pub fn sweeps(&self, piece: Piece) -> bool {
        let is_round = match piece {
            Piece::Segment(start, end) => start == Vec2::ZERO && end == Vec2::ZERO,
            Piece::Arc { tip, .. } => tip == Vec2::X,
            Piece::Box(_) | Piece::Ellipse(_) => false,
        };
        self.trajectory.is_some() || (!self.is_static() && !is_round)
    }

    pub fn motion_bounds(&self, time: f64) -> MotionBounds {
        let steady = || MotionBounds {
            spin: self.spin.to_radians().abs(),
            lasts: f64::INFINITY,
            ..MotionBounds::default()
        };
        self.trajectory
            .as_ref()
            .map_or_else(steady, |trajectory| trajectory.motion_bounds(time))
    }

    /// One of its pieces, and the half width about it, as they are at `time`.
    #[inline]
    pub fn piece_at(&self, piece: Piece, time: f64) -> (Piece, f64) {
        match &self.trajectory {
            Some(trajectory) => self.resized(piece, trajectory.form(time)),
            None => (piece, self.half_width),
        }
    }

    /// Its pieces as written, without the ends of a ring that is whole for now, or the sides that a polygon lacks.
    pub fn pieces_in_use(&self, time: f64) -> &[Piece] {
        let Some(trajectory) = &self.trajectory else {
            return &self.pieces;
        };
        let form = trajectory.form(time);
        if self.shape.is_ring() && form.gap == 0.0 {
            &self.pieces[..1]
        } else if self.morphs {
            &self.pieces[..form.sides.ceil() as usize]
        } else {
            &self.pieces
        }
    }

    /// All its pieces, and the half width, as they are at `time`.
    pub fn pieces_at(&self, time: f64) -> (Arc<[Piece]>, f64) {
        let Some(trajectory) = self
            .trajectory
            .as_ref()
            .filter(|_| self.changes_size() || self.shape.is_ring() || self.morphs)
        else {
            return (self.pieces.clone(), self.half_width);
        };
        let form = trajectory.form(time);
        (
            self.pieces_in_use(time)
                .iter()
                .map(|&piece| self.resized(piece, form).0)
                .collect(),
            self.resized(self.pieces[0], form).1,
        )
    }

    fn resized(&self, piece: Piece, form: Form) -> (Piece, f64) {
        let tip = || Vec2::from_degrees(form.gap / 2.0);
        let resized = match (&self.shape, piece) {
            (Shape::Disc { .. }, _) => return (piece, form.radius),
            (&Shape::Rect { corner, .. }, _) => {
                let corner = Shape::Rect {
                    size: form.size,
                    corner,
                }
                .half_width();
                return (Piece::Box(form.size / 2.0 - Vec2::splat(corner)), corner);
            }
            (Shape::Ring { .. }, Piece::Segment(end, _)) => {
                Piece::point(vec2(tip().x, tip().y.copysign(end.y)) * form.radius)
            }
            (_, Piece::Segment(start, _)) if self.morphs => {
                let number = morph::side_number(start);
                Piece::Segment(
                    morph::corner(number, form.sides) * form.radius,
                    morph::corner(number + 1.0, form.sides) * form.radius,
                )
            }
            (_, Piece::Segment(start, end)) => {
                Piece::Segment(start * self.scale(form), end * self.scale(form))
            }
            (_, Piece::Arc { .. }) => Piece::Arc {
                radius: form.radius,
                tip: tip(),
            },
            (_, Piece::Box(_) | Piece::Ellipse(_)) => Piece::Ellipse(form.size / 2.0),
        };
        (resized, self.half_width)
    }

    /// How fast a change of size carries the surface along `normal`, where that leaves `piece` at `foot`. Both are in
    /// its own frame.
    pub fn swelling(&self, piece: Piece, foot: Vec2, normal: Vec2, time: f64) -> f64 {
        let Some(trajectory) = self
            .trajectory
            .as_ref()
            .filter(|trajectory| trajectory.changes_size())
        else {
            return 0.0;
        };
        let form = trajectory.form(time);
        let rates = trajectory.form_rates(time);
        let scaling = foot * (rates.radius / form.radius);
        match (&self.shape, piece) {
            (Shape::Disc { .. }, _) => rates.radius,
            (&Shape::Rect { corner, .. }, _) => {
                let (shorter, rate) = if form.size.x < form.size.y {
                    (form.size.x, rates.size.x)
                } else {
                    (form.size.y, rates.size.y)
                };
                let corner_rate = if shorter < 2.0 * corner {
                    rate / 2.0
                } else {
                    0.0
                };
                normal
                    .abs()
                    .dot(rates.size / 2.0 - Vec2::splat(corner_rate))
                    + corner_rate
            }
            (Shape::Ellipse { .. }, _) => normal.dot(vec2(
                foot.x * rates.size.x / form.size.x,
                foot.y * rates.size.y / form.size.y,
            )),
            (Shape::Ring { .. }, Piece::Segment(end, _)) if form.gap > 0.0 => {
                normal.dot(scaling + foot.perp() * (end.y.signum() * rates.gap.to_radians() / 2.0))
            }
            (_, Piece::Segment(start, _)) if self.morphs => {
                let velocity =
                    morph::side_velocity(morph::side_number(start), form.sides, foot / form.radius);
                normal.dot(scaling + velocity * (form.radius * rates.sides))
            }
            _ => normal.dot(scaling),
        }
    }

    /// The velocity that its travel and its spin give to `point`.
    pub fn frame_velocity(&self, point: Vec2, time: f64) -> Vec2 {
        match &self.trajectory {
            Some(trajectory) => {
                trajectory.velocity(time)
                    + (point - self.position_at(time)).perp() * trajectory.spin(time).to_radians()
            }
            None => (point - self.position).perp() * self.spin.to_radians(),
        }
    }

    /// The velocity of its belt, where the surface has this outward `normal` and touches `point`. A closed stroke runs
    /// round as a whole, so its inside goes the same way as its outside.
    pub fn belt_velocity(&self, point: Vec2, normal: Vec2, time: f64) -> Vec2 {
        let is_inside =
            self.shape.encloses() && !self.shape.is_solid() && self.surrounds(point, time);
        normal.perp() * if is_inside { -self.belt } else { self.belt }
    }

    /// The velocity that a change of size gives to the surface around `piece`, where that is nearest to `point`.
    pub fn swelling_velocity(&self, piece: Piece, point: Vec2, time: f64) -> Vec2 {
        let pose = self.pose_at(time);
        let local = pose.to_local(point);
        let Gap { distance, normal } = self.piece_at(piece, time).0.gap(local);
        normal.rotate(pose.turn) * self.swelling(piece, local - normal * distance, normal, time)
    }

    /// The velocity of the obstacle's material at `point`, which is on or near its surface.
    pub fn velocity_at(&self, point: Vec2, time: f64) -> Vec2 {
        let velocity = self.frame_velocity(point, time);
        if !self.changes_size() {
            return velocity;
        }
        velocity + self.swelling_velocity(self.nearest(point, time).0, point, time)
    }

    /// The piece that is nearest to `point`, and the gap to it. A ring's end goes before its arc.
    pub fn nearest(&self, point: Vec2, time: f64) -> (Piece, Gap) {
        let gaps = self
            .pieces
            .iter()
            .rev()
            .map(|&piece| (piece, self.gap(piece, point, time)));
        gaps.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
            .expect("every shape has a piece")
    }

    /// The greatest speed of its material within `distance` of `point`, from the first of `times` to the second.
    pub fn top_speed_near(&self, point: Vec2, distance: f64, times: [f64; 2]) -> f64 {
        if self.trajectory.is_none() {
            return self.frame_velocity(point, 0.0).length()
                + self.spin.to_radians().abs() * distance;
        }
        let top_speed = |time: f64| {
            let MotionBounds {
                speed, spin, swell, ..
            } = self.motion_bounds(time);
            speed + swell + spin * ((point - self.position_at(time)).length() + distance)
        };
        top_speed(times[0]).max(top_speed(times[1]))
    }

    /// From `point` to the surface around one of the pieces.
    pub fn gap(&self, piece: Piece, point: Vec2, time: f64) -> Gap {
        let pose = self.pose_at(time);
        let (piece, half_width) = self.piece_at(piece, time);
        let local = piece.gap(pose.to_local(point));
        Gap {
            distance: local.distance - half_width,
            normal: local.normal.rotate(pose.turn),
        }
    }

    /// All the ground that the surface around `piece` ever covers.
    pub fn swept_bounds(&self, piece: Piece) -> Rect {
        if let Some(trajectory) = &self.trajectory {
            return self.bounds_on_trajectory(piece, trajectory);
        }
        let bounds = if self.is_static() {
            piece.bounds(self.pose_at(0.0))
        } else {
            Rect::around(self.position, piece.radial_span().1)
        };
        bounds.grown(self.half_width)
    }

    fn bounds_on_trajectory(&self, piece: Piece, trajectory: &Trajectory) -> Rect {
        let pose = Pose::new(Vec2::ZERO, trajectory.value(Parameter::Angle, 0.0));
        let bounds_of = |form: Form| {
            let (piece, half_width) = self.resized(piece, form);
            let goes_round = trajectory.turns() || self.shape.is_ring() || self.morphs;
            let bounds = if goes_round {
                Rect::around(Vec2::ZERO, piece.radial_span().1)
            } else {
                piece.bounds(pose)
            };
            bounds.grown(half_width)
        };
        let [least, greatest] = trajectory.extreme_forms().map(bounds_of);
        let own = least.union(greatest);
        Rect {
            min: own.min + trajectory.positions().min,
            max: own.max + trajectory.positions().max,
        }
    }

    /// False if `piece` never comes within `reach` of `point`. The bounds of a ring or of a turning piece are mostly
    /// hollow, and this tells what is in the hollow.
    pub fn may_reach(&self, piece: Piece, point: Vec2, reach: f64) -> bool {
        if let (Some(trajectory), Piece::Segment(start, _), true) =
            (&self.trajectory, piece, self.morphs)
        {
            return morph::side_number(start) < trajectory[Parameter::Sides].range().1;
        }
        if self.trajectory.is_some() || (self.is_static() && matches!(piece, Piece::Segment(..))) {
            return true;
        }
        let distance = (point - self.position).length();
        let (inner, outer) = piece.radial_span();
        (inner - distance).max(distance - outer) <= reach + self.half_width
    }

    /// The distance from its position to the farthest point of the centre line.
    pub fn extent(&self, time: f64) -> f64 {
        self.pieces
            .iter()
            .map(|&piece| self.piece_at(piece, time).0.radial_span().1)
            .fold(0.0, f64::max)
    }

    /// Whether a disc lies wholly inside this closed shape, clear of its stroke; a ring's gap counts as closed.
    pub fn contains(&self, centre: Vec2, radius: f64, time: f64) -> bool {
        let local = self.pose_at(time).to_local(centre);
        let clearance = radius + self.half_width;
        let (first, corner) = self.piece_at(self.pieces[0], time);
        match first {
            Piece::Arc { radius, .. } => local.length() + clearance <= radius,
            Piece::Ellipse(semi) => nearest_on_ellipse(semi, local).gap.distance + clearance <= 0.0,
            Piece::Box(_) => first.gap(local).distance - corner + radius.max(0.0) <= 0.0,
            Piece::Segment(..) if self.morphs => {
                let (sides, _) = self.pieces_at(time);
                polygon_contains(&sides, local)
                    && sides
                        .iter()
                        .all(|side| side.gap(local).distance >= clearance)
            }
            Piece::Segment(..) => {
                let scale = self
                    .trajectory
                    .as_ref()
                    .map_or(1.0, |trajectory| self.scale(trajectory.form(time)));
                let local = local / scale;
                let is_clear = |piece: &Piece| piece.gap(local).distance * scale >= clearance;
                polygon_contains(&self.pieces[..self.closed_pieces], local)
                    && (clearance <= 0.0 || self.pieces.iter().all(is_clear))
            }
        }
    }

    /// Whether `point` is inside the centre line of this closed shape, or inside this rectangle.
    pub fn surrounds(&self, point: Vec2, time: f64) -> bool {
        self.contains(point, -self.half_width, time)
    }

    /// All that is solid of it, in its own frame.
    pub fn region(&self, time: f64) -> Region {
        /// How far its outline may stray, px.
        const ERROR: f64 = 0.025;
        let (pieces, half_width) = self.pieces_at(time);
        let mut hulls = Vec::new();
        let mut lines: Vec<Vec<Vec2>> = Vec::new();
        for &piece in pieces.iter() {
            match piece {
                Piece::Box(half_size) => hulls.push(Hull::rectangle(
                    Pose::new(Vec2::ZERO, 0.0),
                    half_size,
                    half_width,
                )),
                _ => match (lines.last_mut(), piece.points(ERROR)) {
                    (Some(line), points) if line.last() == points.first() => {
                        line.extend(&points[1..])
                    }
                    (_, points) => lines.push(points),
                },
            }
        }
        // Many short sides of a thick stroke would all cross each other.
        for mut line in lines {
            if line.len() > 2 && line.first() == line.last() {
                line = simplified(&line, ERROR, usize::MAX).unwrap_or(line);
                line.push(line[0]);
            }
            hulls.extend(
                line.windows(2)
                    .map(|ends| Hull::capsule(ends[0], ends[1], half_width)),
            );
        }
        Region::covered_by(hulls.into_iter())
    }

    /// As formulas read it. Its history, its vars and a live colour are kept elsewhere.
    pub fn property(&self, property: Property, id: usize, time: f64) -> f64 {
        let velocity = || {
            self.trajectory
                .as_ref()
                .map_or(Vec2::ZERO, |trajectory| trajectory.velocity(time))
        };
        match property {
            Property::X => self.position_at(time).x,
            Property::Y => self.position_at(time).y,
            Property::Vx => velocity().x,
            Property::Vy => velocity().y,
            Property::Speed => velocity().length(),
            Property::Radius => self.form_at(time).radius,
            Property::Gap => self.form_at(time).gap,
            Property::Sides => self.form_at(time).sides,
            Property::Width => self.form_at(time).size.x,
            Property::Height => self.form_at(time).size.y,
            Property::Angle => self
                .trajectory
                .as_ref()
                .map_or(self.angle + self.spin * time, |trajectory| {
                    trajectory.value(Parameter::Angle, time)
                }),
            Property::Spin => self.spin_at(time),
            Property::Friction => self.surface.friction,
            Property::Restitution => self.surface.restitution,
            Property::Color => self.paint.to_number(),
            Property::Id => id as f64,
            Property::Index => self.index.into(),
            Property::Number => f64::from(self.index) + 1.0,
            Property::Origin => TableId::Obstacles(self.origin).to_number(),
            _ => 0.0,
        }
    }
}
