//! Where a used part lies in the scene. Its numbers are shifted as units are converted, and are then turned.

use carom_base::formula::{Expr, product_of, sum_of};
use carom_base::geom::Vec2;
use carom_model::{ContactValue, Property, Quantity, SceneValue, Term, VectorPart};

/// In pixels of the scene, and as it lies before it is turned.
#[derive(Clone, Copy, Default)]
pub struct PartFrame {
    /// Where its (0, 0) is.
    pub origin: Vec2,
    /// Of its canvas.
    pub centre: Vec2,
    pub size: Vec2,
    /// Degrees, about `centre`.
    pub angle: f64,
}

/// A point turns about the centre of its part, and a vector only turns.
#[derive(Clone, Copy, PartialEq)]
pub enum PairKind {
    Point,
    Vector,
}

impl PartFrame {
    pub fn is_turned(self) -> bool {
        self.angle != 0.0
    }

    fn pivot(self, kind: PairKind) -> Vec2 {
        if kind == PairKind::Point {
            self.centre
        } else {
            Vec2::ZERO
        }
    }

    pub fn turn(self, pair: Vec2, kind: PairKind) -> Vec2 {
        if !self.is_turned() {
            return pair;
        }
        self.pivot(kind) + (pair - self.pivot(kind)).rotate(Vec2::from_degrees(self.angle))
    }

    /// [`PartFrame::turn`], as a part of a formula.
    pub fn turn_terms(self, [x, y]: [Term; 2], kind: PairKind) -> [Term; 2] {
        let (turn, shift) = (Vec2::from_degrees(self.angle), self.turn(Vec2::ZERO, kind));
        let mixed = |of_x: f64, of_y: f64, shift: f64| {
            let sum = sum_of(
                product_of(x.clone(), Expr::Constant(of_x)),
                product_of(y.clone(), Expr::Constant(of_y)),
            );
            sum_of(sum, Expr::Constant(shift))
        };
        [
            mixed(turn.x, -turn.y, shift.x),
            mixed(turn.y, turn.x, shift.y),
        ]
    }

    /// What reads one of the engine's values as it would be if the part were not turned.
    pub fn unturned(self, term: Term) -> Term {
        let Expr::Name(quantity) = &term else {
            return term;
        };
        if !self.is_turned() {
            return term;
        }
        if let Quantity::Property(_, Property::Angle) = quantity {
            return sum_of(term, Expr::Constant(-self.angle));
        }
        let Some((pair, axis, kind)) = pair_of(quantity) else {
            return term;
        };
        let back = PartFrame {
            angle: -self.angle,
            ..self
        };
        back.turn_terms(pair.map(Expr::Name), kind)[axis].clone()
    }
}

/// The pair that `quantity` is one of, and which.
fn pair_of(quantity: &Quantity) -> Option<([Quantity; 2], usize, PairKind)> {
    /// The first of `pairs` is a point.
    fn find<T: Copy + PartialEq>(
        pairs: &[[T; 2]],
        value: T,
        quantity: impl Fn(T) -> Quantity,
    ) -> Option<([Quantity; 2], usize, PairKind)> {
        let place = pairs.iter().position(|pair| pair.contains(&value))?;
        let kind = if place == 0 {
            PairKind::Point
        } else {
            PairKind::Vector
        };
        Some((
            pairs[place].map(quantity),
            usize::from(pairs[place][1] == value),
            kind,
        ))
    }
    let axes = [VectorPart::X, VectorPart::Y];
    match quantity {
        Quantity::Property(item, property) => {
            let mut pairs = vec![
                [Property::X, Property::Y],
                [Property::Vx, Property::Vy],
                [Property::Ax, Property::Ay],
                axes.map(Property::Travel),
            ];
            if let Property::Force(kind, _) = *property {
                pairs.push(axes.map(|axis| Property::Force(kind, axis)));
            }
            find(&pairs, *property, |property| {
                Quantity::Property(item.clone(), property)
            })
        }
        Quantity::Contact(value) => {
            use ContactValue::{NormalX, NormalY, VxBefore, VyBefore, X, Y};
            find(
                &[[X, Y], [NormalX, NormalY], [VxBefore, VyBefore]],
                *value,
                Quantity::Contact,
            )
        }
        Quantity::Scene(value @ (SceneValue::GravityX | SceneValue::GravityY)) => {
            let pair = [SceneValue::GravityX, SceneValue::GravityY].map(Quantity::Scene);
            Some((
                pair,
                usize::from(*value == SceneValue::GravityY),
                PairKind::Vector,
            ))
        }
        _ => None,
    }
}
