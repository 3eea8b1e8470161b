//! What the names in a compiled formula stand for.

use carom_base::random::Seed;
use std::sync::Arc;

use carom_base::color::{ColorMap, Rgba};
use carom_base::formula::{Expr, Format, Type};

use super::item::Property;
use crate::side::Side;
use crate::table::{Group, TableId};
use crate::time::Keyframes;
use crate::units::Dimension;

pub type Term = Expr<Quantity>;

#[derive(Clone, Debug)]
pub enum Quantity {
    Scene(SceneValue),
    /// A property of an item; with `None`, of the one whose names are bare.
    Property(Option<Box<Term>>, Property),
    Data(Option<Box<Term>>, Arc<DataColumn>),
    /// The two items of a rule.
    Body,
    Other,
    Contact(ContactValue),
    /// The value in this place among those that a drawing keeps from its firing.
    Then(usize),
    /// The living member that joined first, or else the last to go.
    First(Group),
    /// The member with this `i`.
    Nth(Group, Box<Term>),
    /// A [`SceneValue::Link`] whose number is worked out.
    NthLink(usize, Box<Term>, LinkValue),
    Aggregate(Arc<Aggregate>),
    /// The colour that a text names.
    ColorOf(Box<Term>),
    /// A text. As a value, it is the colour that it spells.
    Text(Vec<TextPart>),
    /// A text. As a value, it is the number that stands for it.
    Joined(Vec<TextPart>),
    Smooth(Arc<Smoothing>),
    /// The colour that a function makes of four numbers.
    Channels(fn([f64; 4]) -> Rgba, Box<[Term; 4]>),
    /// The colour at a fraction of a map.
    Mapped(ColorMap, Box<Term>),
    Keyframes {
        clock: Box<Term>,
        keyframes: Keyframes<Term>,
        is_color: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SceneValue {
    Time,
    Frame,
    /// Seconds of film.
    Clip,
    Var(u32),
    Count(Group),
    Hits(Group),
    GravityX,
    GravityY,
    Impulse(ImpulseTarget),
    /// Of the `[[link]]` with this index: of its link with this number, or else of its oldest.
    Link(usize, Option<u32>, LinkValue),
    /// How often the rule with this index has fired.
    Fired(usize),
    /// The simulated time since the rule with this index last fired.
    Since(usize),
    /// The simulated time at which the rule with this index first fired.
    When(usize),
    /// The time of the clip since the rule with this index last fired.
    ClipSince(usize),
    /// The time of the clip since its start, in the scene's unit.
    ClipTime,
}

impl SceneValue {
    /// `stroke_of` gives that of how far the link with an index moves: an angle for a hinge, and else a length.
    pub fn dimension(self, stroke_of: impl Fn(usize) -> Dimension) -> Dimension {
        match self {
            SceneValue::Time | SceneValue::Since(_) | SceneValue::When(_) => Dimension::TIME,
            SceneValue::GravityX => Dimension::ACCELERATION.component(0),
            SceneValue::GravityY => Dimension::ACCELERATION.component(1),
            SceneValue::Impulse(_) => Dimension::IMPULSE,
            SceneValue::Link(link, _, value) => value.dimension(stroke_of(link)),
            SceneValue::Frame
            | SceneValue::Clip
            | SceneValue::ClipSince(_)
            | SceneValue::ClipTime
            | SceneValue::Var(_)
            | SceneValue::Count(_)
            | SceneValue::Hits(_)
            | SceneValue::Fired(_) => Dimension::NONE,
        }
    }
}

/// The two numbers of a motor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MotorPart {
    Speed,
    Force,
}

impl MotorPart {
    /// For a motor whose link moves by an angle or by a length, as `stroke` says.
    pub fn dimension(self, stroke: Dimension) -> Dimension {
        match self {
            MotorPart::Speed => stroke.per_time(),
            MotorPart::Force if stroke == Dimension::ANGLE => Dimension::ENERGY,
            MotorPart::Force => Dimension::FORCE,
        }
    }
}

/// What a formula can read of a `[[link]]`: how many links it has now, or a value of one of those.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkValue {
    Count,
    Length,
    /// A hinge's angle or a slider's travel.
    Travel,
    /// A hinge's angle, or the direction from any other link's first end to its second.
    Angle,
    /// The force that it carries.
    Force,
    /// What its motor is set to.
    Motor(MotorPart),
}

impl LinkValue {
    /// For a link that moves by an angle or by a length, as `stroke` says.
    pub fn dimension(self, stroke: Dimension) -> Dimension {
        match self {
            LinkValue::Count => Dimension::NONE,
            LinkValue::Length => Dimension::LENGTH,
            LinkValue::Travel => stroke,
            LinkValue::Angle => Dimension::ANGLE,
            LinkValue::Force => Dimension::FORCE,
            LinkValue::Motor(part) => part.dimension(stroke),
        }
    }
}

/// What takes impulses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImpulseTarget {
    Wall(Side),
    AnyWall,
    Table(usize),
    AnyObstacle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ContactValue {
    X,
    Y,
    NormalX,
    NormalY,
    Speed,
    VxBefore,
    VyBefore,
}

impl ContactValue {
    pub fn dimension(self) -> Dimension {
        match self {
            ContactValue::X => Dimension::POINT.component(0),
            ContactValue::Y => Dimension::POINT.component(1),
            ContactValue::NormalX => Dimension::NONE,
            ContactValue::NormalY => Dimension::NONE.vector().component(1),
            ContactValue::Speed => Dimension::SPEED,
            ContactValue::VxBefore => Dimension::VELOCITY.component(0),
            ContactValue::VyBefore => Dimension::VELOCITY.component(1),
        }
    }
}

/// A formula over a whole table.
#[derive(Debug)]
pub struct Aggregate {
    /// Counts the scene's aggregates.
    pub id: usize,
    pub kind: AggregateKind,
    pub group: Group,
    pub inner: Term,
    /// It reads nothing but each member's own vars and lifelong values, so it can be kept up to date as they change.
    pub is_running: bool,
    /// It reads `body`, `other`, the contact or `random`.
    pub reads_rule: bool,
}

#[derive(Debug)]
pub enum AggregateKind {
    Sum,
    Mean,
    Highest,
    Lowest,
    /// The member in this place, from 1.
    Best(Term),
    Rank,
}

/// A value that follows another gently.
#[derive(Debug)]
pub struct Smoothing {
    /// Counts those of the scene. One comes after those that it reads.
    pub id: usize,
    pub target: Term,
    /// It is within 5% of a jump after so many seconds of the clip.
    pub seconds: f64,
    /// The source of its `random`.
    pub seed: Seed,
    pub of: Smoothed,
}

/// What each has a smoothed value of its own.
#[derive(Clone, Copy, Debug)]
pub enum Smoothed {
    Scene,
    Members(Group),
    /// The copies of the drawing with this index.
    Drawing(usize),
}

/// The column of one name, in each table that has it.
#[derive(Debug)]
pub struct DataColumn {
    pub name: String,
    /// A number for each row; for text, the number that stands for it.
    pub tables: Vec<(TableId, Vec<f64>)>,
}

#[derive(Clone, Debug)]
pub enum TextPart {
    Literal(String),
    Value(Term, Type, Format),
    /// Item i gets the ith, round and round.
    Each(Vec<Vec<TextPart>>),
}

impl TextPart {
    fn terms(&self) -> Vec<&Term> {
        match self {
            TextPart::Literal(_) => Vec::new(),
            TextPart::Value(term, ..) => vec![term],
            TextPart::Each(texts) => texts.iter().flatten().flat_map(TextPart::terms).collect(),
        }
    }
}

impl Quantity {
    pub fn own(property: Property) -> Term {
        Expr::Name(Quantity::Property(None, property))
    }

    pub fn scene(value: SceneValue) -> Term {
        Expr::Name(Quantity::Scene(value))
    }

    /// The terms that it holds and that read the same item as it does.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Quantity::Scene(_)
            | Quantity::Body
            | Quantity::Other
            | Quantity::Contact(_)
            | Quantity::Then(_)
            | Quantity::First(_) => Vec::new(),
            Quantity::Property(item, _) | Quantity::Data(item, _) => {
                item.as_deref().into_iter().collect()
            }
            Quantity::Nth(_, term)
            | Quantity::NthLink(_, term, _)
            | Quantity::ColorOf(term)
            | Quantity::Mapped(_, term) => {
                vec![term]
            }
            Quantity::Aggregate(aggregate) => match &aggregate.kind {
                AggregateKind::Best(place) => vec![place],
                AggregateKind::Rank => vec![&aggregate.inner],
                _ => Vec::new(),
            },
            Quantity::Channels(_, terms) => terms.iter().collect(),
            Quantity::Smooth(smoothing) => vec![&smoothing.target],
            Quantity::Text(parts) | Quantity::Joined(parts) => {
                parts.iter().flat_map(TextPart::terms).collect()
            }
            Quantity::Keyframes {
                clock, keyframes, ..
            } => {
                let keys = keyframes
                    .keys
                    .iter()
                    .flat_map(|(time, value)| [time, value]);
                keys.chain([&**clock]).collect()
            }
        }
    }
}

impl AggregateKind {
    /// The total of no values.
    pub fn start(&self) -> f64 {
        match self {
            AggregateKind::Highest => f64::NEG_INFINITY,
            AggregateKind::Lowest => f64::INFINITY,
            _ => 0.0,
        }
    }

    pub fn combine(&self, total: f64, value: f64) -> f64 {
        match self {
            AggregateKind::Highest if value > total => value,
            AggregateKind::Lowest if value < total => value,
            AggregateKind::Highest | AggregateKind::Lowest => total,
            _ => total + value,
        }
    }
}
