//! What formulas read of a named link.

use super::paths::path_of;
use std::ops::Range;

use carom_base::formula::{Expr, FormulaError, Syntax, SyntaxKind, Type, Typed, check_as};
use carom_model::{LinkValue, MotorPart, Quantity, SceneValue};

use super::items::Resolver;
use crate::suggest::suggest;

impl Resolver<'_> {
    /// For `base.member`; `None` unless `base` is `NAME` or `NAME[number]` of a link, with or without `.motor`.
    pub fn link_member(
        &mut self,
        base: &Syntax,
        member: &str,
        place: &Range<usize>,
    ) -> Option<Result<Typed<Quantity>, FormulaError>> {
        let (link, is_motor) = match &base.kind {
            SyntaxKind::Member(link, "motor") => (&**link, true),
            _ => (base, false),
        };
        let (name, number) = match &link.kind {
            SyntaxKind::Index(name, number) => (&**name, Some(&**number)),
            _ => (link, None),
        };
        let word = &path_of(name)?;
        let table = *self.seen().links.get(word)?;
        let value = match (is_motor, member) {
            (_, "speed") => LinkValue::Motor(MotorPart::Speed),
            (true, "force") => LinkValue::Motor(MotorPart::Force),
            (false, "force") => LinkValue::Force,
            (false, "length") => LinkValue::Length,
            (false, "angle") => LinkValue::Angle,
            (false, "travel") => LinkValue::Travel,
            _ => {
                let known = ["speed", "force", "length", "angle", "travel"];
                let hint = match member {
                    "tension" => format!("write `{word}.force`"),
                    _ => suggest(member, known.into_iter().take(if is_motor { 2 } else { 5 })),
                };
                return Some(Err(FormulaError::new(
                    place,
                    format!("unknown name `{member}`"),
                    hint,
                )));
            }
        };
        Some(self.link_value(table, number, value, word, place))
    }

    fn link_value(
        &mut self,
        table: usize,
        number: Option<&Syntax>,
        value: LinkValue,
        word: &str,
        place: &Range<usize>,
    ) -> Result<Typed<Quantity>, FormulaError> {
        if value == LinkValue::Force {
            self.note_force_read(word, place)?;
        }
        let Some(number) = number else {
            return self.scene_value(SceneValue::Link(table, None, value), word, place);
        };
        self.check_not_loading(word, place)?;
        let number = Box::new(check_as(number, Type::Number, self)?);
        let dimension = value.dimension(self.scope.symbols.strokes[table]);
        let term = Expr::Name(Quantity::NthLink(table, number, value));
        Ok(Typed::number(self.in_units(term, dimension)))
    }
}
