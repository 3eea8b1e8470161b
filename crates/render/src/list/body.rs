//! Bodies as they look.

use carom_base::color::Rgba;
use carom_base::geom::{Compound, Disc, Laps, Pose, Rect, Vec2, ellipse_points};
use carom_model::BodyShape;
use carom_model::{Clock, Outline, Scene, Shadow, TableId};
use carom_sim::{Appearance, BodyState, State};

use super::marks::{
    Blend, Extent, ImageFill, ItemLooks, Label, Room, Shading, Tint, is_hollow, label_color,
};
use super::squash::Squash;
use crate::view::View;

/// A body, in pixels of the picture; or under a moving camera, at first in those of the world.
pub struct BodyFigure {
    /// Its body's id; where the canvas wraps, one for each copy of that. They come in order.
    pub id: usize,
    pub disc: Disc,
    pub color: Rgba,
    /// From 255 at rest to 0 at two pixels of the scene in a frame. Only streaks need it.
    pub stillness: u8,
    /// `None` for a plain ball, which keeps a million of them small.
    pub details: Option<Box<Details>>,
}

pub struct Details {
    pub outline: Outline,
    pub glow: f64,
    /// In pixels of the world.
    pub shadow: Option<Shadow>,
    pub trail: bool,
    pub turn: Vec2,
    pub shape: BodyShape,
    pub squash: Option<Squash>,
    pub label: String,
    pub label_color: Rgba,
    pub opacity: f64,
    pub blend: Blend,
    /// If it has any: of its fill, of the picture over that, of its shine, and of its outline.
    pub shadings: Option<Box<[Option<Shading>; 4]>>,
    /// It has no fill under its picture.
    pub is_bare: bool,
}

impl Details {
    pub fn is_disc(&self) -> bool {
        self.shape.is_round() && self.squash.is_none()
    }
}

impl BodyFigure {
    /// About how much memory one takes while it waits to be drawn, bytes.
    pub const BYTES: usize = size_of::<BodyFigure>() + 8;

    /// How far from its centre it draws.
    pub fn reach(&self) -> f64 {
        let Some(details) = &self.details else {
            return self.disc.radius;
        };
        (details.shape.reach(self.disc.radius) + details.glow)
            * details.squash.map_or(1.0, Squash::stretch)
    }

    /// Where a point of it is drawn.
    pub fn squashed(&self, point: Vec2) -> Vec2 {
        match self.details.as_ref().and_then(|details| details.squash) {
            Some(squash) => self.disc.centre + squash.apply(point - self.disc.centre),
            None => point,
        }
    }

    /// The colour of the body's glow and streak: its fill's, or a hollow body's outline's.
    pub fn main_color(&self) -> Rgba {
        match self.outline() {
            Some(outline) if is_hollow(self.color, outline) => outline.color,
            _ => self.color,
        }
    }

    pub fn outline(&self) -> Option<Outline> {
        let outline = self.details.as_ref()?.outline;
        (outline.width > 0.0).then_some(outline)
    }

    /// The width of its halo.
    pub fn glow(&self) -> f64 {
        self.details.as_ref().map_or(0.0, |details| details.glow)
    }

    /// The opacity of a plain ball is in its colour.
    pub fn opacity(&self) -> f64 {
        self.details.as_ref().map_or(1.0, |details| details.opacity)
    }

    pub fn label(&self) -> Option<Label> {
        let details = self
            .details
            .as_ref()
            .filter(|details| !details.label.is_empty())?;
        let inset = f64::from(details.outline.width);
        let room = match &details.shape {
            BodyShape::Ball => Room::Disc(self.disc.radius - inset),
            BodyShape::Block { half_size } => Room::Rectangle(*half_size - Vec2::splat(inset)),
            BodyShape::Compound { compound, scale } => {
                // In a hoop, the label has the hole.
                let hole = compound.gap(Vec2::ZERO).distance;
                Room::Disc(hole.max(2.0 * compound.half_thickness) * scale - inset)
            }
        };
        Some(Label {
            text: details.label.clone(),
            centre: self.disc.centre,
            turn: details.turn,
            room,
        })
    }

    /// Its edge, `inset` by so much, with chords that stray no more than `error`.
    pub fn contours(&self, inset: f64, error: f64) -> Vec<Vec<Vec2>> {
        let details = self.details.as_deref();
        let pose = Pose {
            position: self.disc.centre,
            turn: details.map_or(Vec2::X, |details| details.turn),
        };
        let shape = details.map_or(&BodyShape::Ball, |details| &details.shape);
        let mut contours = match shape {
            BodyShape::Ball | BodyShape::Block { .. }
                if inset >= shape.inner_radius(self.disc.radius) =>
            {
                Vec::new()
            }
            BodyShape::Ball => vec![ellipse_points(Vec2::splat(self.disc.radius - inset), error)],
            BodyShape::Block { half_size } => {
                let half = *half_size - Vec2::splat(inset);
                vec![
                    Rect {
                        min: -half,
                        max: half,
                    }
                    .corners()
                    .into(),
                ]
            }
            BodyShape::Compound { compound, scale } => match inset / scale {
                0.0 => compound.region.mapped(|point| point * *scale).contours,
                inset if inset < compound.reach => {
                    compound
                        .region
                        .inset(inset)
                        .mapped(|point| point * *scale)
                        .contours
                }
                _ => Vec::new(),
            },
        };
        contours
            .iter_mut()
            .flatten()
            .for_each(|point| *point = self.squashed(pose.to_world(*point)));
        contours
    }

    pub fn blend(&self) -> Blend {
        self.details
            .as_ref()
            .map_or(Blend::Over, |details| details.blend)
    }

    /// One that is in the world, in the picture. Unless it `is_whole`, it has no label and no shadings.
    pub fn through(&self, view: View, is_whole: bool) -> BodyFigure {
        let moved = |shading: &Option<Shading>| {
            shading.clone().map(|shading| Shading {
                extent: shading.extent.through(view),
                ..shading
            })
        };
        let details = |details: &Details| Details {
            outline: Outline {
                width: details.outline.width * view.scale as f32,
                ..details.outline
            },
            glow: view.length(details.glow),
            shape: details.shape.scaled(view.scale),
            label: if is_whole {
                details.label.clone()
            } else {
                String::new()
            },
            shadings: details
                .shadings
                .as_ref()
                .filter(|_| is_whole)
                .map(|shadings| Box::new(shadings.each_ref().map(moved))),
            ..*details
        };
        BodyFigure {
            disc: Disc {
                centre: view.to_picture(self.disc.centre),
                radius: view.length(self.disc.radius),
            },
            details: self.details.as_deref().map(details).map(Box::new),
            ..*self
        }
    }

    /// It keeps its proportions.
    fn resize(&mut self, radius: f64) {
        if self.disc.radius != radius {
            if let Some(details) = &mut self.details {
                details.shape = details.shape.scaled(radius / self.disc.radius);
            }
            self.disc.radius = radius;
        }
    }

    pub fn leaves_trail(&self) -> bool {
        self.details.as_ref().is_none_or(|details| details.trail)
    }
}

/// By id: those that reach into the picture; or with [`View::WORLD`], all.
pub fn body_figures(state: &State, view: View) -> Vec<BodyFigure> {
    let visible = view.bounds().grown(2.0);
    let is_unbounded = view == View::WORLD;
    let appearance = state.appearance();
    let zoom = state.framing().map_or(1.0, |framing| framing.zoom);
    let least_radius = view.length(state.scene.style.least_width / 2.0 / zoom);
    let mut figures = Vec::with_capacity(state.tally(None).count as usize);
    let mut add = |body: &BodyState| {
        let Some(mut figure) = figure(body, state, &appearance, view) else {
            return;
        };
        figure.resize((figure.disc.radius / body.body.enlargement).max(least_radius));
        if is_unbounded || Rect::around(figure.disc.centre, figure.reach()).meets(visible) {
            figures.push(figure);
        }
    };
    for body in state.bodies().filter(|body| !body.is_hidden) {
        if state.wrap().is_on() {
            copies(&body, state).iter().for_each(&mut add);
        } else {
            add(&body);
        }
    }
    figures
}

/// A body on each side of the seams that it is near. A copy keeps its id as it crosses, so that no streak leads from one
/// edge to the other.
fn copies<'a>(seen: &BodyState<'a>, state: &State) -> Vec<BodyState<'a>> {
    /// A live glow is taken to be no wider than this, px.
    const GLOW: f64 = 30.0;
    let (scene, wrap) = (&state.scene, state.wrap());
    let glow = f64::from(seen.body.glow).max(if scene.style.looks.is_empty() {
        0.0
    } else {
        GLOW
    });
    let travel = if scene.canvas.samples > 1 {
        seen.motion.velocity.length() * scene.pacing.top_speed() * scene.clock.time(1.0)
    } else {
        0.0
    };
    let reach = (seen.body.reach() + glow + travel + 1.0).min(wrap.shortest_period());
    let copy = |laps: Laps| BodyState {
        // There are at most three along each axis.
        id: 16 * seen.id + (4 * (laps[0] & 3) + (laps[1] & 3)) as usize,
        motion: seen.motion.shifted(seen.laps_away + wrap.shift(laps)),
        ..*seen
    };
    let area = Rect::around(seen.motion.position + seen.laps_away, reach);
    let mut copies: Vec<BodyState> = wrap.laps_onto_canvas(area).map(copy).collect();
    copies.sort_by_key(|copy| copy.id);
    copies
}

/// `None` if it cannot be seen.
#[inline]
fn figure(
    seen: &BodyState,
    state: &State,
    appearance: &Appearance,
    view: View,
) -> Option<BodyFigure> {
    let body = seen.body;
    let scene = &*state.scene;
    let mut looks = ItemLooks::own(body.opacity, body.glow.into(), body.outline);
    if !scene.style.looks.is_empty() {
        looks = looks.now(
            seen.item,
            body.table_id(),
            TableId::Bodies(body.origin as usize),
            scene,
            appearance,
        )?;
    }
    if let Some(&(table, place)) = body.picture.as_deref() {
        let imagery = scene.style.looks.get(&table)?.image.as_ref()?;
        looks.image = Some(ImageFill {
            is_upright: false,
            ..ImageFill::of(imagery, place)
        });
    }
    let dent = looks.squashes.then(|| state.dent(seen.item)).flatten();
    // The side that was hit stays where it is.
    let motion = dent.map_or(seen.motion, |(normal, depth)| {
        seen.motion
            .shifted(normal * -(depth * body.shape.inner_radius(body.radius) / body.enlargement))
    });
    let seen = &BodyState { motion, ..*seen };
    let squash = dent.map(|(normal, depth)| Squash {
        normal,
        factor: 1.0 - depth,
    });
    let is_plain = looks.outline_width == 0.0
        && squash.is_none()
        && !looks.adds
        && looks.image.is_none()
        && scene.gradient(body.paint).is_none()
        && looks.glow == 0.0
        && looks.shadow.is_none()
        && looks.shine == 0.0
        && body.trail
        && body.shape.is_round()
        && body.label.is_none();
    Some(BodyFigure {
        id: seen.id,
        disc: Disc {
            centre: view.to_picture(seen.motion.position),
            radius: view.length(body.radius),
        },
        color: if is_plain && looks.opacity < 1.0 {
            seen.color.thinned(looks.opacity)
        } else {
            seen.color
        },
        stillness: if scene.canvas.has_streaks() {
            stillness(seen, scene.clock)
        } else {
            0
        },
        details: if is_plain {
            None
        } else {
            Some(details(seen, &looks, squash, scene, appearance, view)?)
        },
    })
}

fn details(
    seen: &BodyState,
    looks: &ItemLooks,
    squash: Option<Squash>,
    scene: &Scene,
    appearance: &Appearance,
    view: View,
) -> Option<Box<Details>> {
    let body = seen.body;
    let label = match body.label {
        Some(label) => appearance.text(&scene.style.labels[label as usize], seen.item)?,
        None => String::new(),
    };
    let is_off_body = |compound: &Compound| compound.gap(Vec2::ZERO).distance > 0.0;
    let label_color = match &body.shape {
        BodyShape::Compound { compound, .. } if !label.is_empty() && is_off_body(compound) => {
            label_color(Rgba([0; 4]), looks.plain_outline(), scene.canvas.background)
        }
        _ => label_color(seen.color, looks.plain_outline(), scene.canvas.background),
    };
    Some(Box::new(Details {
        outline: Outline {
            width: looks.outline_width * view.scale as f32,
            color: looks.outline.color,
        },
        glow: view.length(looks.glow),
        shadow: looks.shadow,
        trail: body.trail,
        turn: Vec2::from_degrees(seen.motion.angle),
        shape: body.shape.scaled(view.scale),
        squash,
        label,
        label_color,
        opacity: looks.opacity,
        blend: Blend::of(looks.adds, scene),
        shadings: shadings(seen, looks, scene, view),
        is_bare: looks.image.as_ref().is_some_and(|image| image.is_bare),
    }))
}

fn shadings(
    BodyState {
        body,
        motion,
        color,
        ..
    }: &BodyState,
    looks: &ItemLooks,
    scene: &Scene,
    view: View,
) -> Option<Box<[Option<Shading>; 4]>> {
    let fill = Tint {
        color: *color,
        gradient: scene.gradient(body.paint).cloned(),
    };
    if fill.gradient.is_none()
        && looks.image.is_none()
        && looks.outline.gradient.is_none()
        && looks.shine == 0.0
    {
        return None;
    }
    let area = body.shape.picture_box(body.radius);
    let pose = Pose::new(motion.position, motion.angle);
    let extent = Extent {
        pose: Pose {
            position: pose.to_world(area.centre()),
            ..pose
        },
        half_size: area.size() / 2.0,
        is_round: body.shape.is_round(),
    }
    .through(view);
    Some(Box::new([
        fill.shading(extent, 1.0),
        looks.image.as_ref().map(|image| image.shading(extent, 1.0)),
        Shading::shine(looks.shine, extent, 1.0).filter(|_| extent.is_round),
        looks.outline.shading(extent, 1.0),
    ]))
}

fn stillness(BodyState { body, motion, .. }: &BodyState, clock: Clock) -> u8 {
    // How far from the centre its turning shows.
    let arm = if body.shape.is_round() && body.label.is_none() {
        0.0
    } else {
        body.reach()
    };
    let speed = motion.velocity.length() + arm * motion.spin.to_radians().abs();
    let pixels_per_frame = speed / clock.frames_per_unit();
    (255.0 * (2.0 - pixels_per_frame) / 1.9) as u8
}
