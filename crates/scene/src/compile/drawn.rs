//! The names that only drawings and charts have.

use carom_base::formula::{Expr, FormulaError, Syntax, SyntaxKind, Type, Typed};
use carom_model::{Conversion, Property, Quantity};

use super::items::Resolver;
use super::place::{Site, When};

impl Resolver<'_> {
    /// `None` if `syntax` is none of them.
    pub fn drawn_name(&self, syntax: &Syntax) -> Option<Result<Typed<Quantity>, FormulaError>> {
        if let Some((_, kept)) = syntax
            .split_first()
            .filter(|(first, _)| *first == "then" && !self.seen().tables.has("then"))
        {
            return Some(self.then(&kept));
        }
        let drawn = self.scope.drawn?;
        match syntax.kind {
            SyntaxKind::Name("value") if drawn.has_value => {
                Some(Ok(Typed::number(Expr::Name(Quantity::Then(0)))))
            }
            SyntaxKind::Name("age") if !self.scope.has_own_age() => None,
            SyntaxKind::Name(word @ ("i" | "n" | "age"))
                if !self.is_in_aggregate && self.site.when != When::Load =>
            {
                Some(Ok(Typed::number(Quantity::own(Property::named(word)?))))
            }
            _ => None,
        }
    }

    /// It is compiled once for each rule that leaves the drawing.
    fn then(&self, kept: &Syntax) -> Result<Typed<Quantity>, FormulaError> {
        let rules = self.scope.drawn.map_or(&[][..], |drawn| drawn.rules);
        let site = Site {
            when: When::Frame,
            conversion: Conversion::NONE,
            ..self.site.clone()
        };
        let mut formulas = Vec::new();
        let mut kind: Option<Type> = None;
        for scope in rules {
            let formula = scope.compile(kept, "then", kind, &site)?;
            kind = Some(formula.kind);
            formulas.push(formula);
        }
        let Some(kind) = kind else {
            let hint =
                "give a [[draw]] table a `name` and `count = 0`, and a rule `draw = \"NAME\"`";
            return Err(FormulaError::new(
                &kept.place,
                "only a drawing that a rule leaves has a `then`",
                hint,
            ));
        };
        let thens = &mut self.scope.symbols.gathered.borrow_mut().thens;
        thens.push(formulas);
        Ok(Typed {
            expr: Expr::Name(Quantity::Then(thens.len() - 1)),
            kind,
        })
    }
}
