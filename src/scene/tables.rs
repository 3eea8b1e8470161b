//! Every key of the scene format, with its type, limits, default and description.

use serde_json::{Value as Json, json};
use std::marker::PhantomData;

use super::source::{Problems, Span};
use super::value::{Bounds, Key, Node, OneOr, Slot, Value, keywords, table};
use super::vary::Vary;
use crate::color::{ColorMap, Rgba};

pub const VERSION: u64 = 1;
pub const MAX_FRAMES: u64 = 1_000_000;
pub const MAX_BODIES: u64 = 2_000_000;
pub const MAX_OBSTACLES: u64 = 100_000;

const FRACTION: Bounds = Bounds::real(0.0, 1.0);
const NOT_NEGATIVE: Bounds = Bounds::real(0.0, 1e9);
const POSITIVE: Bounds = Bounds::real(1e-9, 1e9);
const RADIUS: Bounds = Bounds::real(0.05, 1e9);
const LENGTH: Bounds = Bounds::real(0.1, 1e9);
const COUNTING: Bounds = Bounds::whole(1, 1_000_000_000);

keywords!(Unit { Second = "second", Frame = "frame" });
keywords!(Collisions { Bounce = "bounce", Pass = "pass" });
keywords!(MassLaw { Area = "area", Volume = "volume", Equal = "equal" });
keywords!(SolverChoice { Auto = "auto", Exact = "exact", Rigid = "rigid" });
keywords!(LayoutKind { Grid = "grid", Hex = "hex", Triangle = "triangle" });
keywords!(ShapeKind { Disc = "disc", Ring = "ring", Polygon = "polygon", Line = "line" });
keywords!(Trigger { Hit = "hit", Exit = "exit" });
keywords!(Removal { Body = "body", Other = "other" });
keywords!(ColorBy { Index = "index", Speed = "speed", Time = "time" });
keywords!(Align { Left = "left", Center = "center", Right = "right" });
keywords!(
    /// An edge of the canvas.
    Side { Left = "left", Right = "right", Top = "top", Bottom = "bottom" }
);

table! {
    /// A carom scene.
    SceneTable {
        /// The version of the scene format.
        version: f64, in Bounds::whole(1, VERSION), = 1;
        /// Decides every random value.
        seed: i64, = 0;
        /// The picture.
        canvas: CanvasTable, = {};
        /// Frame rate, length and the unit of time.
        time: TimeTable, = {};
        /// Physics that applies to every body.
        world: WorldTable, = {};
        /// The four edges of the canvas.
        walls: WallsTable, = {};
        /// Each table makes `count` balls.
        ball: Repeated<BodyTable>, = [];
        /// Each table makes `count` moving rectangles.
        block: Repeated<BodyTable>, = [];
        /// Fixed or turning scenery that nothing can push.
        obstacle: Repeated<ObstacleTable>, = [];
        /// What happens when a body hits or leaves something.
        rule: Repeated<RuleTable>, = [];
        /// Captions and counters.
        text: Repeated<TextTable>, = [];
        /// Settings for `carom test`.
        test: TestTable, = {};
    }
}

table! {
    CanvasTable {
        /// Width of the world in pixels.
        width: f64, in COUNTING, = 600;
        /// Height of the world in pixels.
        height: f64, in COUNTING, = 400;
        /// Any CSS colour, "transparent" included.
        background: Rgba, = "white";
        /// Opacity of the clear before each frame: 1 leaves no trail, 0 never erases; otherwise at least 0.001.
        clear: f64, in FRACTION, = 1;
        /// A line drawn inside the edge; it does not move the walls.
        border: Option<BorderTable>;
        /// Times that bodies are drawn per frame; above 1 a trail is a smooth streak. 8 by default with `shutter`.
        samples: f64, in Bounds::whole(1, 64), = 1;
        /// Motion blur: the part of a frame's time that is averaged.
        shutter: f64, in FRACTION, = 0;
    }
}

table! {
    BorderTable {
        /// Any CSS colour.
        color: Rgba, = "black";
        /// Pixels.
        width: f64, in NOT_NEGATIVE, = 1;
    }
}

table! {
    TimeTable {
        /// Frames per second; 50 is the most that a GIF plays faithfully.
        fps: f64, in Bounds::real(0.01, 1000.0), = 50;
        /// Length in seconds, unless `frames` is given.
        duration: f64, in POSITIVE, = 5;
        /// Length in frames, instead of `duration`.
        frames: Option<f64>, in Bounds::whole(1, MAX_FRAMES);
        /// The unit of every time, rate, speed and acceleration other than `fps` and `duration`.
        unit: Unit, = "second";
    }
}

table! {
    WorldTable {
        /// Acceleration of every body; a plain number g means [0, g].
        gravity: OneOr<f64, [f64; 2]>, = [0, 0];
        /// With "pass", bodies go through each other and still hit walls and obstacles.
        collisions: Collisions, = "bounce";
        /// The default for bodies: the part of the closing speed that a bounce keeps.
        restitution: f64, in FRACTION, = 1;
        /// The default mass: "area" is (r/20)², "volume" (r/20)³ and "equal" 1.
        mass: MassLaw, = "area";
        /// The default Coulomb friction of bodies.
        friction: f64, in NOT_NEGATIVE, = 0;
        /// The default drag of bodies.
        drag: f64, in NOT_NEGATIVE, = 0;
        /// "exact" for true collision times; "rigid" for friction, blocks and heaps; "auto" chooses.
        solver: SolverChoice, = "auto";
        /// Neither `boost` nor a turning obstacle takes a body past this speed; 100,000 px/s by default.
        max_speed: Option<f64>, in POSITIVE;
        /// `spawn` does nothing while this many bodies are alive.
        max_bodies: f64, in Bounds::whole(0, MAX_BODIES), = 10000;
    }
}

/// `[walls]` has the keys of one side, and the four sides.
macro_rules! wall_table {
    ($name:ident { $($sides:tt)* }) => {
        table! {
            $name {
                /// Bodies pass, and are removed once they are gone for good.
                open: bool, = false;
                /// The smaller of this and the body's multiplies the speed across the wall.
                restitution: f64, in FRACTION, = 1;
                /// Multiplies the speed along the wall at each bounce (exact solver only).
                slip: f64, in FRACTION, = 1;
                /// Coulomb friction (rigid solver only).
                friction: f64, in NOT_NEGATIVE, = 0;
                $($sides)*
            }
        }
    };
}

wall_table!(SideTable {});
wall_table!(WallsTable {
    /// The left wall alone.
    left: SideTable, = {};
    /// The right wall alone.
    right: SideTable, = {};
    /// The top wall alone.
    top: SideTable, = {};
    /// The bottom wall alone.
    bottom: SideTable, = {};
});

/// A table that makes a number of items, which it may lay out.
macro_rules! counted_table {
    ($name:ident, $most:expr, { $($keys:tt)* }) => {
        table! {
            $name {
                /// For rules, counters, `--set` and messages.
                name: Option<String>;
                /// How many the table makes. For bodies, 0 makes a template for `spawn`.
                count: f64, in Bounds::whole(0, $most), = 1;
                /// Arranges the items, starting at `position`.
                layout: Option<LayoutKind>;
                /// Distance between neighbouring centres in a layout: a number or [across, down].
                spacing: Option<OneOr<f64, [f64; 2]>>;
                /// Items per row of a grid or hex layout.
                columns: Option<f64>, in COUNTING;
                /// Degrees by which the layout is turned about `position`.
                layout_angle: f64, = 0;
                /// Degrees, clockwise.
                angle: Vary, = 0;
                /// Degrees per unit of time, clockwise.
                spin: Vary, = 0;
                /// Width of a soft halo, in pixels.
                glow: Vary, in NOT_NEGATIVE, = 0;
                $($keys)*
            }
        }
    };
}

counted_table!(BodyTable, MAX_BODIES, {
    /// Pixels.
    radius: Vary, in RADIUS, = 20;
    /// A number or [width, height], in pixels.
    size: OneOr<Vary, [Vary; 2]>, in LENGTH, = 40;
    /// The centre, [x, y]; by default anywhere free.
    position: Option<[Vary; 2]>;
    /// [x, y] per unit of time; or give `speed`.
    velocity: [Vary; 2], = [0, 0];
    /// Pixels per unit of time, toward `direction`.
    speed: Option<Vary>, in NOT_NEGATIVE;
    /// Degrees clockwise from +x; random by default.
    direction: Option<Vary>;
    /// Added to gravity.
    acceleration: [Vary; 2], = [0, 0];
    /// By default as `world.mass` says.
    mass: Option<Vary>, in Bounds::real(1e-15, 1e15);
    /// By default `world.restitution`.
    restitution: Option<Vary>, in FRACTION;
    /// A pair passes if either body says "pass". By default `world.collisions`.
    collisions: Option<Collisions>;
    /// A colour, a list to pick from at random, or a table for a colour map or picture.
    color: ColorValue, = "royalblue";
    /// A line inside the edge.
    outline: Option<OutlineTable>;
    /// With false, the body leaves no trail.
    trail: bool, = true;
    /// `grow` stops here.
    max_radius: Option<Vary>, in RADIUS;
    /// Name of a ring or polygon that random positions must lie in.
    inside: Option<String>;
    /// When the first body is due.
    start: f64, in NOT_NEGATIVE, = 0;
    /// Bodies per unit of time; by default all come at once.
    rate: Option<f64>, in POSITIVE;
    /// Time from birth to removal; by default for ever.
    lifetime: Option<Vary>, in POSITIVE;
    /// Coulomb friction. By default `world.friction`.
    friction: Option<Vary>, in NOT_NEGATIVE;
    /// Drag k slows a free body as e^(−kt). By default `world.drag`.
    drag: Option<Vary>, in NOT_NEGATIVE;
    /// Text at the centre; {id} is the body's id and {n} its place in its table, from 1.
    label: Option<String>;
});

table! {
    OutlineTable {
        /// Any CSS colour.
        color: Rgba, = "black";
        /// Pixels.
        width: Vary, in NOT_NEGATIVE, = 1;
    }
}

counted_table!(ObstacleTable, MAX_OBSTACLES, {
    /// Required.
    shape: Option<ShapeKind>;
    /// Of a disc; to the middle of a ring's stroke; to a polygon's corners.
    radius: Option<Vary>, in RADIUS;
    /// Width of the stroke, in pixels.
    thickness: Vary, in LENGTH, = 4;
    /// Degrees of a ring left open, centred on `angle`.
    gap: Vary, in Bounds::real(0.0, 360.0), = 0;
    /// Of a regular polygon.
    sides: Option<Vary>, in Bounds::whole(3, 10_000);
    /// The corners of a polygon or line, relative to `position`.
    points: Option<Vec<[Vary; 2]>>;
    /// By default the centre of the canvas, or [0, 0] where there are `points`.
    position: Option<[Vary; 2]>;
    /// A colour, a list to pick from at random, or a colour map by index or time.
    color: ColorValue, = "gray";
    /// The smaller of this and the body's multiplies the speed across the contact.
    restitution: Vary, in FRACTION, = 1;
    /// Multiplies the speed along the surface at each bounce (exact solver only).
    slip: Vary, in FRACTION, = 1;
    /// Coulomb friction (rigid solver only).
    friction: Vary, in NOT_NEGATIVE, = 0;
    /// With "pass" it is drawn and fires rules, but deflects nothing.
    collisions: Collisions, = "bounce";
});

table! {
    RuleTable {
        /// "hit": a contact begins. "exit": the body has left the canvas, or the ring or polygon named in `with`.
        on: Trigger, = "hit";
        /// Name of the table whose bodies the rule is for; by default any.
        body: Option<String>;
        /// "body", "wall", "left", "right", "top", "bottom", "obstacle" or a table's name; by default anything.
        with: Option<String>;
        /// The rule skips this many firings.
        after: f64, in Bounds::whole(0, 1_000_000_000), = 0;
        /// Name of the table that the body joins, for rules, counters and colour.
        r#become: Option<String>;
        /// As a ball's `color`; "other" takes the colour of what was hit.
        color: Option<RuleColorValue>;
        /// Pixels added to the radius.
        grow: Option<f64>;
        /// Multiplies the body's speed.
        boost: Option<f64>, in NOT_NEGATIVE;
        /// Makes new bodies.
        spawn: Option<SpawnTable>;
        /// Removes the body, or what it hit or left.
        remove: Option<Removal>;
        /// Notes to play in turn, such as ["C4", "Eb4", "G4"], or a WAV file.
        play: Option<OneOr<String, Vec<String>>>;
        /// The scene ends this long after the first firing.
        stop: Option<f64>, in NOT_NEGATIVE;
    }
}

table! {
    SpawnTable {
        /// Name of the table that describes the new bodies. Required.
        from: Option<String>;
        /// How many.
        count: f64, in Bounds::whole(0, MAX_BODIES), = 1;
        /// Puts them at the nearest free spot beside the body.
        here: bool, = false;
    }
}

table! {
    /// A colour map or a picture.
    ColorTable {
        /// What the colour follows.
        by: Option<ColorBy>;
        /// rainbow, viridis, plasma, inferno, magma, turbo, coolwarm, or a list of colours.
        map: ColorMap, = "rainbow";
        /// The speed at the start of the map.
        min: f64, in NOT_NEGATIVE, = 0;
        /// The speed at the end of the map. Required by "speed".
        max: Option<f64>, in POSITIVE;
        /// The time that one cycle takes; by default the length of the scene.
        period: Option<f64>, in POSITIVE;
        /// A PNG or JPEG file: each body takes the colour that lies under it at time `at`.
        image: Option<String>;
        /// When the bodies form the picture; by default in the last frame.
        at: Option<f64>, in NOT_NEGATIVE;
        /// [x, y, width, height] that the picture covers; by default the canvas.
        area: Option<[f64; 4]>;
    }
}

table! {
    TextTable {
        /// Required. {frame}, {time}, {count}, {hits}, {count.NAME} and {hits.NAME} are filled in.
        text: Option<String>;
        /// Where the middle of the first line's height is; by default at the top centre.
        position: Option<[f64; 2]>;
        /// The font's em, in pixels.
        size: f64, in Bounds::real(0.1, 100_000.0), = 24;
        /// Any CSS colour.
        color: Rgba, = "gray";
        /// Which part of each line is at `position`.
        align: Align, = "center";
        /// A TTF or OTF file; by default DejaVu Sans Bold, which is built in.
        font: Option<String>;
    }
}

table! {
    TestTable {
        /// The frames kept as golden pictures; by default the first, middle and last.
        frames: Option<Vec<f64>>, in Bounds::whole(0, MAX_FRAMES - 1);
    }
}

/// `[[tables]]`. They are only checked to be a list here, then read one at a time: a scene may have a million.
#[derive(Clone, Debug)]
pub struct Repeated<T>(PhantomData<T>);

impl<T: Value> Value for Repeated<T> {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        if node.get_ref().is_array() {
            return Some(Repeated(PhantomData));
        }
        let message = format!("`{}` must be a list of tables", slot.key);
        problems.error(
            node.span().into(),
            message,
            format!("write `[[{}]]`, with two pairs of brackets", slot.key),
        )
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "type": "array", "items": T::schema(bounds) })
    }
}

#[derive(Clone, Debug)]
pub enum ColorValue {
    Plain(OneOr<Rgba, Vec<Rgba>>),
    Table(Box<ColorTable>),
}

impl Value for ColorValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        if node.get_ref().is_table() {
            Some(ColorValue::Table(Box::new(ColorTable::read(
                node, slot, problems,
            )?)))
        } else {
            OneOr::read(node, slot, problems).map(ColorValue::Plain)
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [Rgba::schema(bounds), Vec::<Rgba>::schema(bounds), ColorTable::schema(bounds)] })
    }
}

#[derive(Clone, Debug)]
pub enum RuleColorValue {
    Other,
    Own(ColorValue),
}

impl Value for RuleColorValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        match node.get_ref().as_str() {
            Some(word) if word.eq_ignore_ascii_case("other") => Some(RuleColorValue::Other),
            _ => ColorValue::read(node, slot, problems).map(RuleColorValue::Own),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [{ "const": "other" }, ColorValue::schema(bounds)] })
    }
}

impl Value for ColorMap {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        match OneOr::<String, Vec<Rgba>>::read(node, slot, problems)? {
            OneOr::Many(stops) => Some(ColorMap::list(&stops)),
            OneOr::One(name) => ColorMap::named(&name).or_else(|| {
                let hint = problems.suggest(&name, ColorMap::NAMES);
                problems.error(
                    node.span().into(),
                    format!("there is no colour map named `{name}`"),
                    hint,
                )
            }),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [super::value::keyword_schema(&ColorMap::NAMES), Vec::<Rgba>::schema(bounds)] })
    }
}

/// The JSON Schema of a scene file.
pub fn schema() -> Json {
    let mut schema = SceneTable::schema(Bounds::ANY);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "carom scene".into();
    let tables = &mut schema["properties"];
    for (table, foreign) in [("ball", "size"), ("block", "radius")] {
        tables[table]["items"]["properties"]
            .as_object_mut()
            .map(|keys| keys.remove(foreign));
    }
    tables["obstacle"]["items"]["required"] = json!(["shape"]);
    tables["text"]["items"]["required"] = json!(["text"]);
    tables["rule"]["items"]["properties"]["spawn"]["required"] = json!(["from"]);
    schema
}
