//! The units that a scene is written in.
//!
//! The engine works in pixels from the top left corner, degrees clockwise, and the time of a clip at full speed. A value
//! is converted as a key gives it, and back as a formula or a command reads it.

use carom_base::error::short;
use carom_base::formula::{Expr, Operator};
use carom_base::geom::{Vec2, vec2};

use crate::bounds::Bounds;

/// What a number measures: the powers of the base units, and how it depends on the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dimension {
    length: i32,
    time: i32,
    mass: i32,
    angle: i32,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Scalar,
    /// A scalar that is raised to the least that its key takes, if it is above 0.
    Size,
    /// The radius of a body, which keeps any value above 0. The body is enlarged instead, so formulas read it as written.
    Radius,
    /// A scalar whose sign changes when y is turned over: the y of a vector, or an angle.
    Mirrored,
    /// The two coordinates of a point.
    X,
    Y,
    /// Pairs, whose numbers have the forms above.
    Vector,
    Point,
}

impl Dimension {
    /// A count, a ratio, or what stays in pixels.
    pub const NONE: Dimension = Dimension::new(0, 0, 0);
    pub const LENGTH: Dimension = Dimension::new(1, 0, 0);
    pub const SIZE: Dimension = Dimension::LENGTH.with(Form::Size);
    pub const RADIUS: Dimension = Dimension::LENGTH.with(Form::Radius);
    pub const POINT: Dimension = Dimension::LENGTH.with(Form::Point);
    pub const OFFSET: Dimension = Dimension::LENGTH.vector();
    pub const TIME: Dimension = Dimension::new(0, 1, 0);
    pub const RATE: Dimension = Dimension::new(0, -1, 0);
    pub const SPEED: Dimension = Dimension::new(1, -1, 0);
    pub const VELOCITY: Dimension = Dimension::SPEED.vector();
    pub const ACCELERATION: Dimension = Dimension::new(1, -2, 0).vector();
    pub const MASS: Dimension = Dimension::new(0, 0, 1);
    pub const IMPULSE: Dimension = Dimension::new(1, -1, 1);
    pub const FORCE: Dimension = Dimension::new(1, -2, 1);
    /// Also that of the size of a torque.
    pub const ENERGY: Dimension = Dimension::new(2, -2, 1);
    pub const STIFFNESS: Dimension = Dimension::new(0, -2, 1);
    pub const DAMPING: Dimension = Dimension::new(0, -1, 1);
    /// The length of an arrow for one unit of force.
    pub const LENGTH_PER_FORCE: Dimension = Dimension::new(0, 2, -1);
    /// That of Newton's G.
    pub const ATTRACTION: Dimension = Dimension::new(3, -2, -1);
    /// An angle that has no sense, such as the gap in a ring.
    pub const ARC: Dimension = Dimension {
        angle: 1,
        ..Dimension::NONE
    };
    pub const ANGLE: Dimension = Dimension::ARC.with(Form::Mirrored);
    pub const SPIN: Dimension = Dimension::ANGLE.per_time();

    const fn new(length: i32, time: i32, mass: i32) -> Dimension {
        Dimension {
            length,
            time,
            mass,
            angle: 0,
            form: Form::Scalar,
        }
    }

    const fn with(self, form: Form) -> Dimension {
        Dimension { form, ..self }
    }

    pub const fn vector(self) -> Dimension {
        self.with(Form::Vector)
    }

    /// For what is in pixels, whatever else it is in.
    pub const fn per_length(self) -> Dimension {
        Dimension {
            length: self.length - 1,
            ..self
        }
    }

    pub const fn per_time(self) -> Dimension {
        Dimension {
            time: self.time - 1,
            ..self
        }
    }

    /// That of one number in a list: x is 0, and y is 1. A width and a height may follow those of a point.
    pub const fn component(self, index: usize) -> Dimension {
        self.with(match (self.form, index) {
            (Form::Point, 0) => Form::X,
            (Form::Point, 1) => Form::Y,
            (Form::Vector, 1) => Form::Mirrored,
            (Form::Point | Form::Vector, _) => Form::Scalar,
            (form, _) => form,
        })
    }

    /// That of the difference between two such values.
    pub const fn difference(self) -> Dimension {
        self.with(match self.form {
            Form::X | Form::Size | Form::Radius => Form::Scalar,
            Form::Y => Form::Mirrored,
            Form::Point => Form::Vector,
            form => form,
        })
    }
}

/// The engine's value is the written one × `factor` + `offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    pub factor: f64,
    offset: f64,
    raises_sizes: bool,
}

impl Conversion {
    pub const NONE: Conversion = Conversion {
        factor: 1.0,
        offset: 0.0,
        raises_sizes: false,
    };

    pub fn to_engine(self, written: f64) -> f64 {
        written * self.factor + self.offset
    }

    pub fn to_scene(self, value: f64) -> f64 {
        (value - self.offset) / self.factor + 0.0
    }

    /// [`Conversion::to_engine`], as a part of a formula.
    pub fn term_to_engine<N>(self, term: Expr<N>) -> Expr<N> {
        let scaled = applied(term, Operator::Multiply, self.factor, 1.0);
        applied(scaled, Operator::Add, self.offset, 0.0)
    }

    /// [`Conversion::to_scene`], as a part of a formula.
    pub fn term_to_scene<N>(self, term: Expr<N>) -> Expr<N> {
        let shifted = applied(term, Operator::Subtract, self.offset, 0.0);
        applied(shifted, Operator::Divide, self.factor, 1.0)
    }

    /// The value that a key within `bounds` gets for the converted `value`. A hair is a fair size in metres, and a
    /// solver needs it larger.
    pub fn raised(self, value: f64, bounds: Bounds) -> f64 {
        if self.raises_sizes && value > 0.0 {
            value.max(bounds.min)
        } else {
            value
        }
    }

    /// For a message. The digits that the conversion has spoilt are left out.
    pub fn spell(self, value: f64) -> String {
        short(self.rounded(value))
    }

    /// The engine's `bounds`, as the scene would write them.
    pub fn bounds_in_scene(self, bounds: Bounds) -> Bounds {
        let [first, second] = [bounds.min, bounds.max].map(|end| self.rounded(end));
        Bounds {
            min: first.min(second).max(f64::MIN),
            max: first.max(second).min(f64::MAX),
            ..bounds
        }
    }

    fn rounded(self, value: f64) -> f64 {
        if self == Conversion::NONE {
            return value;
        }
        significant(self.to_scene(value), 12)
    }
}

/// `term` as it is, if `operand` is the `neutral` one.
fn applied<N>(term: Expr<N>, operator: Operator, operand: f64, neutral: f64) -> Expr<N> {
    if operand == neutral {
        term
    } else {
        Expr::Chain(Box::new(term), vec![(operator, Expr::Constant(operand))])
    }
}

/// `value`, rounded to so many significant digits.
pub fn significant(value: f64, digits: usize) -> f64 {
    let decimals = digits - 1;
    format!("{value:.decimals$e}").parse().unwrap_or(value) + 0.0
}

#[derive(Clone, Debug, PartialEq)]
pub struct Units {
    /// Whether the scene has `[units]`, and y points up. If not, nothing is converted.
    pub are_written: bool,
    pub length_name: String,
    /// The pixels in one unit of length.
    pub pixels: f64,
    /// Where the scene's (0, 0) is, px.
    pub origin: Vec2,
    /// The seconds of the scene that pass in one of the clip.
    pub seconds: f64,
    /// The engine's mass for one unit. It is a power of two, so it changes no digit.
    pub mass: f64,
    pub uses_radians: bool,
}

impl Default for Units {
    fn default() -> Units {
        Units {
            are_written: false,
            length_name: "px".to_owned(),
            pixels: 1.0,
            origin: Vec2::ZERO,
            seconds: 1.0,
            mass: 1.0,
            uses_radians: false,
        }
    }
}

impl Units {
    pub fn conversion(&self, dimension: Dimension) -> Conversion {
        self.conversion_from(self.origin, dimension)
    }

    /// For points that are written from another `origin`, px.
    pub fn conversion_from(&self, origin: Vec2, dimension: Dimension) -> Conversion {
        if !self.are_written {
            let offset = match dimension.form {
                Form::X => origin.x,
                Form::Y => origin.y,
                _ => 0.0,
            };
            return Conversion {
                offset,
                ..Conversion::NONE
            };
        }
        let degrees = if self.uses_radians {
            1f64.to_degrees()
        } else {
            1.0
        };
        let powers = [
            (self.pixels, dimension.length),
            (self.seconds, -dimension.time),
            (self.mass, dimension.mass),
            (degrees, dimension.angle),
        ];
        let mut factor = 1.0;
        for (unit, power) in powers {
            for _ in 0..power.abs() {
                factor = if power > 0 {
                    factor * unit
                } else {
                    factor / unit
                };
            }
        }
        let (factor, offset) = match dimension.form {
            Form::X => (factor, origin.x),
            Form::Y => (-factor, origin.y),
            Form::Mirrored => (-factor, 0.0),
            _ => (factor, 0.0),
        };
        Conversion {
            factor,
            offset,
            raises_sizes: dimension.form == Form::Size,
        }
    }

    /// The limits of a key, after conversion. One scene may hold both a star and a stone, so what goes with a mass has
    /// only to stay far from overflow.
    pub fn limits(&self, dimension: Dimension, bounds: Bounds) -> Bounds {
        if self.are_written && dimension.mass != 0 {
            bounds.widened(1e100)
        } else if self.are_written && dimension.form == Form::Radius {
            Bounds::real(1e-100, bounds.max)
        } else {
            bounds
        }
    }

    pub fn to_scene(&self, dimension: Dimension, value: f64) -> f64 {
        self.conversion(dimension).to_scene(value)
    }

    pub fn pair_to_scene(&self, dimension: Dimension, pair: Vec2) -> Vec2 {
        vec2(
            self.to_scene(dimension.component(0), pair.x),
            self.to_scene(dimension.component(1), pair.y),
        )
    }

    pub fn pair_to_engine(&self, dimension: Dimension, pair: Vec2) -> Vec2 {
        let along = |axis: usize| self.conversion(dimension.component(axis));
        vec2(along(0).to_engine(pair.x), along(1).to_engine(pair.y))
    }

    /// Where a body has no potential energy, on a canvas of this size.
    pub fn datum(&self, canvas: Vec2) -> Vec2 {
        if self.are_written {
            self.origin
        } else {
            vec2(0.0, canvas.y)
        }
    }

    /// For a message, such as "1.25 m".
    pub fn spell_length(&self, pixels: f64) -> String {
        let number = self.spell_number(self.to_scene(Dimension::LENGTH, pixels));
        format!("{number} {}", self.length_name)
    }

    /// For a message, such as "[1.25, 3]".
    pub fn spell_point(&self, point: Vec2) -> String {
        let Vec2 { x, y } = self.pair_to_scene(Dimension::POINT, point);
        format!("[{}, {}]", self.spell_number(x), self.spell_number(y))
    }

    fn spell_number(&self, number: f64) -> String {
        short(if self.are_written {
            significant(number, 5)
        } else {
            (number * 100.0).round() / 100.0 + 0.0
        })
    }

    /// For a message, such as "0.250 s". `seconds` are the engine's.
    pub fn spell_time(&self, seconds: f64, decimals: usize) -> String {
        if self.seconds == 1.0 {
            format!("{seconds:.decimals$} s")
        } else {
            format!(
                "{} s",
                short(significant(seconds * self.seconds, decimals + 1))
            )
        }
    }
}
