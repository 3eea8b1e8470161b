//! The keys of `[[body]]`, and of its short forms `[[ball]]` and `[[block]]`.

use carom_model::{Bounds, Dimension, Vary};
use serde_json::{Value as Json, json};

use crate::keys::{Collisions, ColorValue, MAX_BODIES, item_table};
use crate::syntax::{BirthText, Node, OneOr, Pair, Problems, Size, Slot, Value, keywords, table};

keywords!(
    enum BodyShapeKind {
        Disc = "disc",
        Rect = "rect",
        Ellipse = "ellipse",
        Polygon = "polygon",
        Star = "star",
        Path = "path",
        Text = "text",
        Image = "image",
        Ring = "ring",
        Line = "line",
    }
);

#[derive(Clone, Debug)]
pub struct Inertia(pub Vary);

const INERTIAS: [(&str, f64); 4] = [
    ("hoop", 1.0),
    ("disc", 0.5),
    ("sphere", 0.4),
    ("shell", 2.0 / 3.0),
];

impl Value for Inertia {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Inertia> {
        let is_named = |known: &&(&str, f64)| {
            node.get_ref()
                .as_str()
                .is_some_and(|word| known.0.eq_ignore_ascii_case(word.trim()))
        };
        match INERTIAS.iter().find(is_named) {
            Some(&(_, factor)) => Some(Inertia(Vary::Fixed(factor))),
            None => Vary::read(node, slot, problems).map(Inertia),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [{ "enum": INERTIAS.map(|known| known.0) }, Vary::schema(bounds)] })
    }
}

/// The position of a part counts from its owner.
fn position_dimension(table: &Node, _: Dimension) -> Dimension {
    match table.get_ref().get("owner") {
        Some(_) => Dimension::OFFSET,
        None => Dimension::POINT,
    }
}

item_table!(BodyKeys, MAX_BODIES, {
    /// A ball's radius, in pixels.
    radius: Vary, of Dimension::RADIUS, in Bounds::RADIUS, = 20;
    /// A block's size: a number or `[width, height]`.
    size: Size<Vary>, of Dimension::SIZE, in Bounds::LENGTH, = 40;
    /// One of the [shapes](bodies.md#shapes).
    shape: BodyShapeKind, = "disc";
    /// The radius of a rect's corners.
    corner: Vary, of Dimension::LENGTH, in Bounds::NOT_NEGATIVE, = 0;
    /// The width of the stroke of a ring or a line.
    thickness: Vary, of Dimension::SIZE, in Bounds::LENGTH, = 4;
    /// Degrees of a ring left open, centred on `angle`.
    gap: Vary, of Dimension::ARC, in Bounds::real(0.0, 360.0), = 0;
    /// The number of a regular polygon's sides, or of a star's tips (5).
    sides: Option<Vary>, in Bounds::whole(3, 10_000);
    /// The distance to the corners between a star's tips. Default: 0.45 of `radius`.
    inner: Option<Vary>, of Dimension::SIZE, in Bounds::RADIUS;
    /// The corners of a polygon or line, relative to `position`.
    points: Option<Vec<[Vary; 2]>>, of Dimension::OFFSET;
    /// SVG path data.
    path: Option<BirthText>;
    /// An SVG file, whose shapes are the path.
    file: Option<BirthText>;
    /// The letters that are the body.
    text: Option<BirthText>;
    /// A TTF or OTF file for `text`. Default: DejaVu Sans Bold, built in.
    font: Option<String>;
    /// Each letter of `text` is a body of its own.
    split: bool, = false;
    /// The centre, `[x, y]`. A random one is drawn again until nothing overlaps. Default: anywhere free.
    position: Option<Pair<Vary>>, of position_dimension;
    /// Degrees, clockwise.
    angle: Vary, of Dimension::ANGLE, = 0;
    /// `[x, y]`, in pixels per unit of time.
    velocity: Pair<Vary>, of Dimension::VELOCITY, = [0, 0];
    /// In place of `velocity`: pixels per unit of time, toward `direction`.
    speed: Option<Vary>, of Dimension::SPEED, in Bounds::NOT_NEGATIVE;
    /// Degrees clockwise from the right. Default: random.
    direction: Option<Vary>, of Dimension::ANGLE;
    /// The body's own acceleration, which is added to gravity.
    acceleration: Pair<Vary>, of Dimension::ACCELERATION, = [0, 0];
    /// The body's mass. Default: by `world.mass`.
    mass: Option<Vary>, of Dimension::MASS, in Bounds::real(1e-15, 1e15);
    /// The share of the closing speed that a bounce keeps. Default: `world.restitution`.
    restitution: Option<Vary>, in Bounds::FRACTION;
    /// Two bodies go through each other if either says `"pass"`. Default: `world.collisions`.
    collisions: Option<Collisions>;
    /// A colour, a list to pick from at random, or a [map or picture](looks.md#colours).
    color: ColorValue, = "royalblue", as Looks;
    /// A table's name, or a list of them: its members and these neither touch nor hit each other. It follows `become`; a
    /// body that then overlaps something solid passes through it until they are apart.
    ignores: Option<OneOr<String, Vec<String>>>;
    /// With `false`, the body leaves no trail.
    trail: bool, = true, as Looks;
    /// From 0 to 1: how much a hit [flattens it for a moment](looks.md#shine-and-squash). That is only drawn.
    squash: f64, in Bounds::FRACTION, = 0, as Looks;
    /// No hit, link or force moves the body, and it keeps its mass for [attraction](links.md#force). A rule can still `set`
    /// its position.
    fixed: bool, = false;
    /// With `false`, the body never turns.
    rotates: bool, = true;
    /// The radius at which `grow` stops.
    max_radius: Option<Vary>, of Dimension::SIZE, in Bounds::RADIUS;
    /// The `name` of a closed obstacle that random positions lie in. If that table makes several, it is the smallest where
    /// they share a centre, and else any.
    inside: Option<String>;
    /// The name of a table of bodies, or one body. Each item is then a [part](bodies.md#parts) that is fixed to one of them.
    owner: Option<String>;
    /// When the first body is due.
    start: f64, of Dimension::TIME, in Bounds::NOT_NEGATIVE, = 0;
    /// Makes the table an emitter: body n is due at `start` + n / `rate`, and waits for a free spot. A wait of over a second is a warning. Default: all at once.
    rate: Option<f64>, of Dimension::RATE, in Bounds::POSITIVE;
    /// The time from birth to removal. Default: for ever.
    lifetime: Option<Vary>, of Dimension::TIME, in Bounds::POSITIVE;
    /// Coulomb friction. Default: `world.friction`.
    friction: Option<Vary>, in Bounds::NOT_NEGATIVE;
    /// What friction holds with until the body slides. The larger of this and `friction` counts. Default: `world.static_friction`.
    static_friction: Option<Vary>, in Bounds::NOT_NEGATIVE;
    /// k in I = k·m·r², or `"hoop"` (1), `"disc"` (1/2), `"sphere"` (2/5) or `"shell"` (2/3). Default: that of a uniform plate.
    inertia: Option<Inertia>, in Bounds::real(1e-6, 1e6);
    /// Drag k slows travel and spin as e^(−kt). Default: `world.drag`.
    drag: Option<Vary>, of Dimension::RATE, in Bounds::NOT_NEGATIVE;
});
