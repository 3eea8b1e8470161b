//! Bodies and obstacles as formulas see them.

use carom_base::geom::Vec2;

use crate::units::Dimension;

/// A formula holds one as a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    /// A wall, or what an empty table has. All its values are 0.
    #[default]
    None,
    /// The one whose keys are being worked out.
    KeyResolver,
    /// By slot.
    Body(usize),
    Obstacle(usize),
    /// By its place among the records of items that have left their tables.
    Departed(usize),
}

impl Item {
    const KINDS: usize = 5;

    pub fn to_number(self) -> f64 {
        let (kind, index) = match self {
            Item::None => (0, 0),
            Item::KeyResolver => (1, 0),
            Item::Body(slot) => (2, slot),
            Item::Obstacle(index) => (3, index),
            Item::Departed(index) => (4, index),
        };
        (index * Item::KINDS + kind) as f64
    }

    pub fn from_number(number: f64) -> Item {
        let index = number as usize / Item::KINDS;
        match number as usize % Item::KINDS {
            1 => Item::KeyResolver,
            2 => Item::Body(index),
            3 => Item::Obstacle(index),
            4 => Item::Departed(index),
            _ => Item::None,
        }
    }
}

/// A value that each item has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    X,
    Y,
    Vx,
    Vy,
    Speed,
    Radius,
    Mass,
    Angle,
    Spin,
    Color,
    Id,
    Gap,
    Width,
    Height,
    /// The item's place in the table that made it, from 0.
    Index,
    /// The item's place in the table that made it, from 1.
    Number,
    Age,
    Bounces,
    SinceHit,
    Kinetic,
    Potential,
    Friction,
    Restitution,
    Drag,
    Sides,
    /// Its displacement since birth, which a seam does not break.
    Travel(VectorPart),
    Ax,
    Ay,
    Force(ForceKind, VectorPart),
    /// The item that a part is fixed to.
    Owner,
    /// The table that made it, as [`crate::table::TableId::to_number`] gives it.
    Origin,
    /// By its place among the vars of all items.
    Var(u32),
}

/// Together they make a body's mass times its acceleration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ForceKind {
    Weight,
    Normal,
    Friction,
    Drag,
    /// From all links and motors.
    Tension,
    /// From every `[[force]]`.
    Field,
}

impl ForceKind {
    pub const ALL: [ForceKind; 6] = [
        ForceKind::Weight,
        ForceKind::Normal,
        ForceKind::Friction,
        ForceKind::Drag,
        ForceKind::Tension,
        ForceKind::Field,
    ];

    /// Its name in formulas.
    pub fn word(self) -> &'static str {
        match self {
            ForceKind::Weight => "weight",
            ForceKind::Normal => "normal",
            ForceKind::Friction => "friction_force",
            ForceKind::Drag => "drag_force",
            ForceKind::Tension => "tension",
            ForceKind::Field => "field",
        }
    }

    pub fn named(word: &str) -> Option<ForceKind> {
        ForceKind::ALL.into_iter().find(|kind| kind.word() == word)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VectorPart {
    X,
    Y,
    Size,
}

impl VectorPart {
    pub fn of(self, vector: Vec2) -> f64 {
        match self {
            VectorPart::X => vector.x,
            VectorPart::Y => vector.y,
            VectorPart::Size => vector.length(),
        }
    }
}

/// With how each is written.
pub const PROPERTIES: [(&str, Property); 21] = [
    ("x", Property::X),
    ("y", Property::Y),
    ("vx", Property::Vx),
    ("vy", Property::Vy),
    ("speed", Property::Speed),
    ("radius", Property::Radius),
    ("mass", Property::Mass),
    ("angle", Property::Angle),
    ("spin", Property::Spin),
    ("color", Property::Color),
    ("id", Property::Id),
    ("gap", Property::Gap),
    ("size.x", Property::Width),
    ("size.y", Property::Height),
    ("i", Property::Index),
    ("n", Property::Number),
    ("age", Property::Age),
    ("bounces", Property::Bounces),
    ("since_hit", Property::SinceHit),
    ("kinetic", Property::Kinetic),
    ("potential", Property::Potential),
];

/// These reserve no name: a var or a table of the scene may have the same, and then wins.
pub const YIELDING_PROPERTIES: [(&str, Property); 8] = [
    ("travel", Property::Travel(VectorPart::Size)),
    ("travel.x", Property::Travel(VectorPart::X)),
    ("travel.y", Property::Travel(VectorPart::Y)),
    ("owner", Property::Owner),
    ("friction", Property::Friction),
    ("restitution", Property::Restitution),
    ("drag", Property::Drag),
    ("sides", Property::Sides),
];

impl Property {
    /// `ax`, `ay` and the forces. They reserve no name either.
    pub fn of_forces() -> impl Iterator<Item = Property> {
        let parts = [VectorPart::X, VectorPart::Y, VectorPart::Size];
        let forces = ForceKind::ALL
            .into_iter()
            .flat_map(move |kind| parts.map(|part| Property::Force(kind, part)));
        [Property::Ax, Property::Ay].into_iter().chain(forces)
    }

    pub fn is_of_forces(self) -> bool {
        matches!(self, Property::Ax | Property::Ay | Property::Force(..))
    }

    pub fn yielding(word: &str) -> Option<Property> {
        let force = |name: &str, part| Some(Property::Force(ForceKind::named(name)?, part));
        let known = YIELDING_PROPERTIES.iter().find(|known| known.0 == word);
        known
            .map(|known| known.1)
            .or(match (word, word.split_once('.')) {
                ("ax", _) => Some(Property::Ax),
                ("ay", _) => Some(Property::Ay),
                (_, Some((name, "x"))) => force(name, VectorPart::X),
                (_, Some((name, "y"))) => force(name, VectorPart::Y),
                _ => force(word, VectorPart::Size),
            })
    }

    pub fn named(word: &str) -> Option<Property> {
        let word = if word == "colour" { "color" } else { word };
        PROPERTIES
            .iter()
            .find(|known| known.0 == word)
            .map(|known| known.1)
    }

    pub fn dimension(self) -> Dimension {
        match self {
            Property::X => Dimension::POINT.component(0),
            Property::Y => Dimension::POINT.component(1),
            Property::Vx => Dimension::VELOCITY.component(0),
            Property::Vy => Dimension::VELOCITY.component(1),
            Property::Speed => Dimension::SPEED,
            Property::Radius | Property::Width | Property::Height => Dimension::SIZE,
            Property::Mass => Dimension::MASS,
            Property::Angle => Dimension::ANGLE,
            Property::Spin => Dimension::SPIN,
            Property::Gap => Dimension::ARC,
            Property::Age | Property::SinceHit => Dimension::TIME,
            Property::Kinetic | Property::Potential => Dimension::ENERGY,
            Property::Drag => Dimension::RATE,
            Property::Travel(VectorPart::Y) => Dimension::OFFSET.component(1),
            Property::Travel(_) => Dimension::LENGTH,
            Property::Ax => Dimension::ACCELERATION.component(0),
            Property::Ay => Dimension::ACCELERATION.component(1),
            Property::Force(_, VectorPart::Y) => Dimension::FORCE.vector().component(1),
            Property::Force(..) => Dimension::FORCE,
            Property::Color
            | Property::Id
            | Property::Index
            | Property::Number
            | Property::Bounces
            | Property::Friction
            | Property::Restitution
            | Property::Sides
            | Property::Owner
            | Property::Origin
            | Property::Var(_) => Dimension::NONE,
        }
    }

    /// Whether it stays as it was at birth.
    pub fn is_lifelong(self) -> bool {
        matches!(
            self,
            Property::Id | Property::Index | Property::Number | Property::Origin
        )
    }

    /// Whether only an event can change it.
    pub fn is_discrete(self) -> bool {
        self.is_lifelong() || matches!(self, Property::Var(_) | Property::Bounces | Property::Mass)
    }
}

/// The time since something that has not happened yet.
pub const NEVER: f64 = 1e9;

/// Stands for a var that an item does not have. No var can be set to it.
pub const LACKING: f64 = f64::NAN;

/// What has happened to an item.
#[derive(Clone, Copy, Debug)]
pub struct History {
    /// When it was born, or last joined another table.
    pub joined: f64,
    /// Negative until it is hit.
    pub last_hit: f64,
    pub bounces: u64,
}

impl History {
    pub fn starting(time: f64) -> History {
        History {
            joined: time,
            last_hit: -1.0,
            bounces: 0,
        }
    }

    /// 0 for a property that is not of its history.
    pub fn property(&self, property: Property, time: f64) -> f64 {
        match property {
            Property::Age => time - self.joined,
            Property::Bounces => self.bounces as f64,
            Property::SinceHit if self.last_hit < 0.0 => NEVER,
            Property::SinceHit => time - self.last_hit,
            _ => 0.0,
        }
    }
}

/// The vars of many items, in rows of equal length.
#[derive(Clone, Debug, Default)]
pub struct VarRows {
    width: usize,
    rows: usize,
    values: Vec<f64>,
}

impl VarRows {
    pub fn width(&self) -> usize {
        self.width
    }

    /// Makes room for at least `width` vars in each row.
    pub fn widen(&mut self, width: usize) {
        if width > self.width {
            let narrow = std::mem::replace(
                self,
                VarRows {
                    width,
                    ..VarRows::default()
                },
            );
            (0..narrow.rows).for_each(|item| self.push(narrow.row(item)));
        }
    }

    /// A short row lacks the rest.
    pub fn set(&mut self, item: usize, row: &[f64]) {
        self.widen(row.len());
        self.row_mut(item)[..row.len()].copy_from_slice(row);
    }

    /// A short row lacks the rest.
    pub fn push(&mut self, row: &[f64]) {
        self.widen(row.len());
        self.rows += 1;
        let end = self.values.len() + self.width;
        self.values.extend_from_slice(row);
        self.values.resize(end, LACKING);
    }

    pub fn row(&self, item: usize) -> &[f64] {
        &self.values[item * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, item: usize) -> &mut [f64] {
        &mut self.values[item * self.width..][..self.width]
    }

    /// 0 if the item lacks it.
    pub fn get(&self, item: usize, var: u32) -> f64 {
        self.row(item)
            .get(var as usize)
            .copied()
            .filter(|value| !value.is_nan())
            .unwrap_or(0.0)
    }

    /// Only these rows, in this order.
    pub fn selected(&self, items: impl Iterator<Item = usize>) -> VarRows {
        let mut rows = VarRows {
            width: self.width,
            ..VarRows::default()
        };
        items.for_each(|item| rows.push(self.row(item)));
        rows
    }
}
