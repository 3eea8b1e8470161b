//! From the text of a value to a [`Formula`].

use carom_base::color::Rgba;
use carom_base::formula::{Expr, FormulaError, Names, Syntax, Type, check, check_as, parse};
use carom_model::{
    Claim, Evaluator, Formula, FormulaSource, ItemVar, Property, Quantity, Reads, Subject, Term,
    TextPart, Vary,
};

use super::channels;
use super::items::Resolver;
use super::place::{Scope, Site};
use super::start::StartWorld;
use super::symbols::MAX_ITEM_VARS;

impl Scope<'_> {
    /// Compiles a formula of the type that is `wanted`; with `None`, of any but an item.
    pub fn formula(
        &self,
        text: &str,
        wanted: Option<Type>,
        site: &Site,
    ) -> Result<Formula, FormulaError> {
        self.compile(&parse(text)?, text, wanted, site)
    }

    /// The parts of a formula that `and` joins, so that one which fails can be shown with its two sides.
    pub fn claims(&self, text: &str, site: &Site) -> Result<Vec<Claim>, FormulaError> {
        let mut claims = Vec::new();
        for part in parse(text)?.conjuncts() {
            let formula = self.compile(&part, text, Some(Type::Number), site)?;
            let side = |side: &Syntax| self.compile(side, text, None, site).ok();
            let sides = part
                .sides()
                .and_then(|[left, right]| Some([side(&left)?, side(&right)?]));
            claims.push(Claim { formula, sides });
        }
        Ok(claims)
    }

    pub fn compile(
        &self,
        syntax: &Syntax,
        text: &str,
        wanted: Option<Type>,
        site: &Site,
    ) -> Result<Formula, FormulaError> {
        let resolver = &mut Resolver::new(*self, site);
        let (term, kind) = match wanted {
            Some(kind) => (check_as(syntax, kind, resolver)?, kind),
            None => match check(syntax, resolver)? {
                typed if typed.kind == Type::Item => {
                    (check_as(syntax, Type::Number, resolver)?, Type::Number)
                }
                typed => (typed.expr, typed.kind),
            },
        };
        Ok(self.finish(site.conversion.term_to_engine(term), kind, text, site))
    }

    /// A text with placeholders.
    pub fn text(&self, text: &str, site: &Site) -> Result<Vec<TextPart>, FormulaError> {
        Resolver::new(*self, site).text_parts(text)
    }

    pub fn math(&self, text: &str, site: &Site) -> Result<Vec<TextPart>, FormulaError> {
        Resolver::new(*self, site).math_parts(text)
    }

    pub fn color(&self, text: &str, site: &Site) -> Result<Formula, FormulaError> {
        let resolver = &mut Resolver::new(*self, site);
        let parts = resolver.text_parts(text)?;
        let whole = 0..text.len();
        let term = match &parts[..] {
            [TextPart::Value(term, Type::Color, _)] => term.clone(),
            [TextPart::Value(term, Type::Text, _)] => colors_of(term.clone(), resolver, text)?,
            _ if can_spell_color(&parts) => {
                Expr::Name(channels::of(&parts).unwrap_or(Quantity::Text(parts)))
            }
            _ => {
                return Err(FormulaError::new(
                    &whole,
                    format!("`{text}` cannot spell a colour"),
                    "write it as in \"hsl({i * 10} 90% 60%)\"; `{ by = \"FORMULA\" }` maps a number to a colour",
                ));
            }
        };
        Ok(self.finish(term, Type::Color, text, site))
    }

    /// One that reads nothing is worked out here.
    pub fn finish(&self, mut term: Term, kind: Type, text: &str, site: &Site) -> Formula {
        let mut seed = self.seed.named(site.table).named(site.key);
        let reads = Reads::of(&term);
        if reads.random && self.rule.is_some() {
            // Rules that are alike are told apart by their order. Other rules may come and go without changing this one.
            let gathered = &mut *self.symbols.gathered.borrow_mut();
            gathered.random_formulas += 1;
            let earlier = gathered
                .draws
                .entry(seed.nth(site.part.into()).fraction().to_bits())
                .or_default();
            seed = seed.nth(*earlier);
            *earlier += 1;
        }
        let is_text = kind == Type::Text && matches!(term, Expr::Name(Quantity::Text(_)));
        if reads.is_constant() && !is_text {
            term = Expr::Constant(Evaluator::new(&StartWorld::new(self.symbols)).term(
                &term,
                seed,
                Subject::default(),
            ));
        }
        Formula::new(
            term,
            kind,
            FormulaSource {
                key: site.key.to_owned(),
                text: text.to_owned(),
                place: site.place,
                bounds: site.bounds,
                conversion: site.conversion,
                seed,
            },
        )
    }

    /// What reads the value that `formula` had at the item's birth; `None` if the scene has too many vars.
    pub fn kept_from_birth(&self, formula: Formula) -> Option<Term> {
        if formula.reads.is_lifelong() {
            return Some(formula.term.clone());
        }
        let var =
            Some(self.symbols.item_var_count()).filter(|&count| count < MAX_ITEM_VARS)? as u32;
        let gathered = &mut *self.symbols.gathered.borrow_mut();
        gathered.unnamed_count += 1;
        gathered.unnamed_vars.push(ItemVar {
            var,
            key: String::new(),
            value: Vary::Formula(formula),
        });
        Some(Quantity::own(Property::Var(var)))
    }
}

/// The colour that a text names. Each text that `if` or `pick` may choose is checked now.
fn colors_of(mut term: Term, resolver: &mut Resolver, text: &str) -> Result<Term, FormulaError> {
    let Expr::Call { arguments, .. } = &mut term else {
        return resolver.color_of(term, &(0..text.len()));
    };
    for choice in &mut arguments[1..] {
        *choice = colors_of(choice.clone(), resolver, text)?;
    }
    Ok(term)
}

/// Whether it is a colour with some plain number in each placeholder. With text in one, only a run can tell.
fn can_spell_color(parts: &[TextPart]) -> bool {
    let mut sample = String::new();
    for part in parts {
        match part {
            TextPart::Literal(literal) => sample += literal,
            TextPart::Value(_, Type::Number, format) => format.write(1.0, &mut sample),
            _ => return true,
        }
    }
    Rgba::parse(&sample).is_some()
}
