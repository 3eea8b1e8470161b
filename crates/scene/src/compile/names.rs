//! What a word means in a formula.

use carom_base::formula::{Format, Operator};
use std::ops::Range;

use carom_base::formula::{
    Expr, FormulaError, Names, Syntax, SyntaxKind, Type, Typed, check_as, function_names, sum_of,
};
use carom_model::{
    AggregateKind, ContactValue, Dimension, ForceKind, ImpulseTarget, LinkValue, PROPERTIES,
    Property, Quantity, SceneValue, Side, TableId, Term, TextPart,
};

use super::items::Resolver;
use super::place::{Among, When};
use super::symbols::EarlyRead;
use crate::suggest::{did_you_mean, suggest};

type Resolved = Result<Typed<Quantity>, FormulaError>;

const SCENE_WORDS: [&str; 11] = [
    "time",
    "frame",
    "clip",
    "count",
    "hits",
    "width",
    "height",
    "pi",
    "kinetic",
    "potential",
    "energy",
];

/// Each is followed by a member, as here.
const PREFIXES: [(&str, &str); 10] = [
    ("view", "view.width"),
    ("then", "then.x"),
    ("gravity", "gravity.y"),
    ("momentum", "momentum.x"),
    ("impulse", "impulse.left"),
    ("fired", "fired.RULE"),
    ("since", "since.RULE"),
    ("contact", "contact.x"),
    ("data", "data.COLUMN"),
    ("size", "size.x"),
];

const OTHER_WORDS: [&str; 12] = [
    "body",
    "other",
    "bodies",
    "vx_before",
    "vy_before",
    "and",
    "or",
    "not",
    "true",
    "false",
    "index",
    "value",
];

const TABLE_FUNCTIONS: [&str; 7] = ["sum", "mean", "highest", "lowest", "best", "rank", "table"];

pub fn is_built_in(word: &str) -> bool {
    Property::named(word).is_some()
        || SCENE_WORDS.contains(&word)
        || OTHER_WORDS.contains(&word)
        || PREFIXES.iter().any(|prefix| prefix.0 == word)
}

/// Whether it is a value of a body that has an `.x` and a `.y`.
fn is_vector(word: &str) -> bool {
    word == "travel" || ForceKind::named(word).is_some()
}

impl Names for Resolver<'_> {
    type Name = Quantity;

    fn resolve(&mut self, syntax: &Syntax) -> Resolved {
        if let Some(resolved) = self
            .drawn_name(syntax)
            .or_else(|| self.row_name(syntax))
            .or_else(|| self.part_name(syntax))
            .or_else(|| self.shot_value(syntax))
        {
            return resolved;
        }
        let place = &syntax.place;
        match &syntax.kind {
            SyntaxKind::Name(word) => self.word(word, place),
            SyntaxKind::Member(base, member) => self.member(base, member, place),
            SyntaxKind::Index(base, index) => match index.kind {
                SyntaxKind::Text(member) => self.member(base, member, place),
                _ => {
                    let group = self.group(base)?;
                    let index = check_as(index, Type::Number, self)?;
                    self.scope
                        .symbols
                        .gathered
                        .borrow_mut()
                        .tracked
                        .indexed
                        .insert(group);
                    Ok(item(Quantity::Nth(group, Box::new(index))))
                }
            },
            SyntaxKind::Method(_, name, _) => {
                let message =
                    format!("only the name of an earlier shot can stand before `.{name}(…)`");
                Err(FormulaError::new(
                    place,
                    message,
                    match self.scope.symbols.shots.is_empty() {
                        true => format!(
                            "a function stands first, as in `{name}(TABLE, formula)`; and a shot can be read only by those after it"
                        ),
                        false => suggest("", self.scope.symbols.shots.keys().map(String::as_str)),
                    },
                ))
            }
            SyntaxKind::Call("text", arguments) => self.text_call(arguments, place),
            SyntaxKind::Call("smooth", arguments) => self.smooth(arguments, place),
            SyntaxKind::Call("table", _) => Ok(item(Quantity::First(self.group(syntax)?))),
            SyntaxKind::Call(name, arguments) if TABLE_FUNCTIONS.contains(name) => {
                self.table_function(name, arguments, place)
            }
            SyntaxKind::Call(name, _) => {
                let hint = match *name {
                    "count" | "hits" => format!("write `{name}.TABLE`"),
                    _ => suggest(
                        name,
                        function_names()
                            .chain(TABLE_FUNCTIONS)
                            .chain(["text", "smooth"]),
                    ),
                };
                Err(FormulaError::new(
                    &(place.start..place.start + name.len()),
                    format!("there is no function named `{name}`"),
                    hint,
                ))
            }
            _ => Err(FormulaError::new(
                place,
                "this is not a name",
                "write a name here",
            )),
        }
    }

    fn text(&mut self, text: &str) -> f64 {
        self.scope.symbols.texts.number_of(text)
    }

    fn joined(&mut self, texts: Vec<Term>) -> Term {
        let part = |text| TextPart::Value(text, Type::Text, Format::default());
        Expr::Name(Quantity::Joined(texts.into_iter().map(part).collect()))
    }

    fn color_of(&mut self, text: Term, place: &Range<usize>) -> Result<Term, FormulaError> {
        let Expr::Constant(number) = text else {
            return Ok(Expr::Name(Quantity::ColorOf(Box::new(text))));
        };
        let text = self.scope.symbols.texts.get(number);
        let color = text.color.ok_or_else(|| {
            FormulaError::new(
                place,
                format!("`{}` is not a colour", text.text),
                "use a CSS colour, such as 'teal' or '#ff8800'",
            )
        })?;
        Ok(Expr::Constant(color.to_number()))
    }

    fn next_draw(&mut self) -> u32 {
        self.draws = self.draws.wrapping_add(1);
        self.draws
    }

    fn uses_radians(&self) -> bool {
        self.scope.symbols.units.uses_radians
    }

    fn why_text(&self, value: &Term) -> Option<String> {
        let Expr::Name(Quantity::Data(_, column)) = value else {
            return None;
        };
        self.why_not_numbers(&column.name)
    }
}

fn item(quantity: Quantity) -> Typed<Quantity> {
    Typed {
        expr: Expr::Name(quantity),
        kind: Type::Item,
    }
}

fn constant(value: f64) -> Resolved {
    Ok(Typed::number(Expr::Constant(value)))
}

impl Resolver<'_> {
    fn note_early_read(&self, word: &str) {
        let symbols = self.scope.symbols;
        let is_assigned = match self.seen().vars.get(word) {
            Some(&var) => symbols.scene_vars[var as usize].is_assigned,
            None => symbols.item_vars.contains_key(word) && symbols.assigned.contains(word),
        };
        // A var's first value and a table's count are plainly about the start.
        let is_about_start = self.site.table == "vars" || self.site.key == "count";
        if !is_assigned || is_about_start || self.scope.rule.is_some() {
            return;
        }
        let births_of = match (self.site.when, self.scope.own.table()) {
            (When::Load, _) => None,
            (When::Birth, Some(table)) if self.scope.drawn.is_none() => Some(table),
            _ => return,
        };
        symbols.gathered.borrow_mut().early_reads.push(EarlyRead {
            place: self.site.place,
            key: self.site.key.to_owned(),
            var: word.to_owned(),
            births_of,
        });
    }

    pub fn word(&mut self, word: &str, place: &Range<usize>) -> Resolved {
        let symbols = self.scope.symbols;
        match word {
            "pi" => return constant(std::f64::consts::PI),
            "width" => return constant(self.canvas_side(symbols.frame_at(self.site.place).size.x)),
            "height" => {
                return constant(self.canvas_side(symbols.frame_at(self.site.place).size.y));
            }
            "true" | "false" => return constant(f64::from(u8::from(word == "true"))),
            "time" => return self.scene_value(SceneValue::Time, word, place),
            "frame" => return self.scene_value(SceneValue::Frame, word, place),
            "clip" => return self.scene_value(SceneValue::Clip, word, place),
            "count" => return self.scene_value(SceneValue::Count(None), word, place),
            "hits" => return self.scene_value(SceneValue::Hits(None), word, place),
            "kinetic" | "potential" | "energy" => return self.energy(word, place),
            "body" | "other" => return self.rule_item(word, place).map(item),
            "distance" if self.scope.rule.is_some_and(|items| items.is_pair) => {
                return self.distance(place);
            }
            "vx_before" => return self.contact_value(ContactValue::VxBefore, word, place),
            "vy_before" => return self.contact_value(ContactValue::VyBefore, word, place),
            _ => {}
        }
        if let Some(text) = self.seen().formulas.get(word) {
            return self.named_formula(word, text, place);
        }
        self.note_early_read(word);
        if let Some(&var) = self.seen().vars.get(word) {
            let declared = &symbols.scene_vars[var as usize];
            declared.is_used.set(true);
            let expr = if declared.is_assigned && self.site.when != When::Load {
                Quantity::scene(SceneValue::Var(var))
            } else {
                Expr::Constant(symbols.start_values[var as usize])
            };
            return Ok(Typed {
                expr,
                kind: declared.kind,
            });
        }
        if Property::named(word).is_some() || symbols.item_vars.contains_key(word) {
            return self.property(None, word, place);
        }
        if let Some((_, example)) = PREFIXES.iter().find(|prefix| prefix.0 == word) {
            return Err(FormulaError::new(
                place,
                format!("`{word}` is no value by itself"),
                format!("write it as in `{example}`"),
            ));
        }
        if word == "bodies" || self.seen().tables.has(word) {
            return Ok(item(Quantity::First(self.group(&Syntax {
                kind: SyntaxKind::Name(word),
                place: place.clone(),
            })?)));
        }
        if Property::yielding(word)
            .is_some_and(|property| property.is_of_forces() || self.scope.own != Among::Nothing)
        {
            return self.property(None, word, place);
        }
        Err(FormulaError::new(
            place,
            format!("unknown name `{word}`"),
            self.hint_for(word),
        ))
    }

    /// It is in pixels for the keys that set up the picture and the units.
    fn canvas_side(&self, pixels: f64) -> f64 {
        match (self.site.table, self.site.key) {
            ("canvas", _) | ("camera", "size") | ("units", "width") => pixels,
            _ => self.scope.symbols.units.to_scene(Dimension::LENGTH, pixels),
        }
    }

    /// To let a var of that name win would change the law in silence.
    fn distance(&self, place: &Range<usize>) -> Resolved {
        let symbols = self.scope.symbols;
        if self.seen().vars.has("distance") || symbols.item_vars.contains_key("distance") {
            let message = "`distance` is both a var, and how far apart the two bodies are";
            return Err(FormulaError::new(
                place,
                message,
                "give the var another name",
            ));
        }
        let term = Expr::Name(Quantity::Then(0));
        Ok(Typed::number(self.in_units(term, Dimension::LENGTH)))
    }

    fn hint_for(&self, word: &str) -> String {
        let symbols = self.scope.symbols;
        if let Some(name) = self
            .seen()
            .tables
            .names()
            .find(|name| name.split(['-', ' ']).next() == Some(word))
        {
            return format!("a name that is not one word is written `table('{name}')`");
        }
        match word {
            "vars" => {
                return "a var is read by its name alone: `score`, not `vars.score`".to_owned();
            }
            "r" | "d" if self.scope.rule.is_some_and(|items| items.is_pair) => {
                return "did you mean `distance`?".to_owned();
            }
            "t" => return "did you mean `time`?".to_owned(),
            _ => {}
        }
        if self.seen().rules.has(word) {
            return format!("that is a rule: write `fired.{word}` or `since.{word}`");
        }
        let mut known: Vec<&str> = self.seen().vars.names().collect();
        known.extend(
            self.scope
                .own
                .contents(symbols)
                .into_iter()
                .flat_map(|contents| &contents.vars)
                .map(String::as_str),
        );
        known.extend(self.seen().tables.names());
        known.extend(
            PROPERTIES
                .iter()
                .map(|known| known.0)
                .filter(|_| self.scope.own != Among::Nothing),
        );
        known.extend(self.seen().formulas.names());
        known.extend(SCENE_WORDS);
        known.extend(PREFIXES.map(|prefix| prefix.0));
        known.extend(
            ["body", "other"]
                .iter()
                .filter(|_| self.scope.rule.is_some()),
        );
        did_you_mean(word, known).unwrap_or_else(|| match self.site.key {
            "shadow" => format!("a plain `shadow` is a blur in pixels; a colour is `shadow = {{ color = \"{word}\" }}`"),
            "weight" => "write a number: 400 is regular, and 700 bold".to_owned(),
            "reverb" => "write a number from 0 to 1: 0.2 is a room, and 0.5 a hall".to_owned(),
            _ => format!("declare it in `[vars]` or a table's `vars`; text needs single quotes, as in '{word}'"),
        })
    }

    pub fn member(&mut self, base: &Syntax, member: &str, place: &Range<usize>) -> Resolved {
        let symbols = self.scope.symbols;
        let unknown = |known: &[&str]| {
            Err(FormulaError::new(
                place,
                format!("unknown name `{member}`"),
                suggest(member, known.iter().copied()),
            ))
        };
        if let Some(resolved) = self.link_member(base, member, place) {
            return resolved;
        }
        match (&base.kind, member) {
            (SyntaxKind::Name("count"), _) if self.seen().links.has(member) => {
                let table = self.seen().links.get(member).copied().unwrap_or_default();
                self.scene_value(
                    SceneValue::Link(table, None, LinkValue::Count),
                    "count",
                    place,
                )
            }
            (SyntaxKind::Name(word @ ("count" | "hits")), _) => {
                let group = self.group_named(member, place)?;
                self.scene_value(
                    if *word == "count" {
                        SceneValue::Count(group)
                    } else {
                        SceneValue::Hits(group)
                    },
                    word,
                    place,
                )
            }
            (SyntaxKind::Name(word @ ("fired" | "since" | "when")), _)
                if !self.is_own_name(word) =>
            {
                let hint = || {
                    if self.seen().rules.is_empty() {
                        "give a rule a `name`".to_owned()
                    } else {
                        suggest(member, self.seen().rules.names())
                    }
                };
                let rule = *self.seen().rules.get(member).ok_or_else(|| {
                    FormulaError::new(place, format!("no rule is named `{member}`"), hint())
                })?;
                self.scene_value(
                    match *word {
                        "fired" => SceneValue::Fired(rule),
                        "since" => SceneValue::Since(rule),
                        _ => SceneValue::When(rule),
                    },
                    word,
                    place,
                )
            }
            (SyntaxKind::Name("view"), _) if !self.seen().tables.has("view") => {
                match (symbols.view, member) {
                    (Some(view), "width") => constant(view.x),
                    (Some(view), "height") => constant(view.y),
                    (Some(_), _) => unknown(&["width", "height"]),
                    (None, _) => Err(FormulaError::new(
                        place,
                        "the size of the picture is not known yet here",
                        "keep it in a var, and read that in `camera.size` too",
                    )),
                }
            }
            (SyntaxKind::Name("impulse"), _) => {
                let struck = self.struck(member, place)?;
                let ImpulseTarget::Table(table) = struck else {
                    return self.scene_value(SceneValue::Impulse(struck), "impulse", place);
                };
                let mut terms = Vec::new();
                for member in symbols.unions.members(TableId::Obstacles(table)) {
                    if let TableId::Obstacles(table) = member {
                        let value = SceneValue::Impulse(ImpulseTarget::Table(table));
                        terms.push((
                            Operator::Add,
                            self.scene_value(value, "impulse", place)?.expr,
                        ));
                    }
                }
                Ok(Typed::number(Expr::Chain(
                    Box::new(Expr::Constant(0.0)),
                    terms,
                )))
            }
            (SyntaxKind::Name("gravity"), "x") => {
                self.scene_value(SceneValue::GravityX, "gravity", place)
            }
            (SyntaxKind::Name("gravity"), "y") => {
                self.scene_value(SceneValue::GravityY, "gravity", place)
            }
            (SyntaxKind::Name("momentum"), "x" | "y") => {
                let velocity = if member == "x" {
                    Property::Vx
                } else {
                    Property::Vy
                };
                self.total(
                    carom_base::formula::product_of(
                        self.own_number(Property::Mass),
                        self.own_number(velocity),
                    ),
                    "momentum",
                    place,
                )
            }
            (SyntaxKind::Name("size"), "x" | "y") => {
                self.property(None, &format!("size.{member}"), place)
            }
            (SyntaxKind::Name("gravity" | "momentum" | "size"), _) => unknown(&["x", "y"]),
            (SyntaxKind::Name("contact"), _) => {
                let value = match member {
                    "x" => ContactValue::X,
                    "y" => ContactValue::Y,
                    "nx" => ContactValue::NormalX,
                    "ny" => ContactValue::NormalY,
                    "speed" => ContactValue::Speed,
                    _ => return unknown(&["x", "y", "nx", "ny", "speed"]),
                };
                self.contact_value(value, "contact", place)
            }
            (SyntaxKind::Name("data"), _) => self.data(None, member, place),
            (SyntaxKind::Member(owner, "data"), _) => {
                let owner = self.item(owner)?;
                self.data(Some(owner), member, place)
            }
            (SyntaxKind::Member(owner, "size"), _) => {
                let owner = self.item(owner)?;
                self.property(Some(owner), &format!("size.{member}"), place)
            }
            (SyntaxKind::Name(vector), "x" | "y")
                if is_vector(vector) && !self.seen().tables.has(vector) =>
            {
                self.property(None, &format!("{vector}.{member}"), place)
            }
            (SyntaxKind::Member(owner, vector), "x" | "y") if is_vector(vector) => {
                let owner = self.item(owner)?;
                self.property(Some(owner), &format!("{vector}.{member}"), place)
            }
            _ => {
                let owner = self.item(base)?;
                self.property(Some(owner), member, place)
            }
        }
    }

    /// `when` is no reserved word, so a table or a formula of the scene may have that name.
    fn is_own_name(&self, word: &str) -> bool {
        word == "when" && (self.seen().tables.has(word) || self.seen().formulas.has(word))
    }

    /// Before a point, the name of a table is no number, whatever else has that name.
    fn item(&mut self, syntax: &Syntax) -> Result<Term, FormulaError> {
        match syntax.kind {
            SyntaxKind::Name(word) if self.seen().tables.has(word) => {
                Ok(Expr::Name(Quantity::First(self.group(syntax)?)))
            }
            _ => check_as(syntax, Type::Item, self),
        }
    }

    fn struck(&self, name: &str, place: &Range<usize>) -> Result<ImpulseTarget, FormulaError> {
        let tables = self.seen().tables;
        if let Some(side) = Side::ALL.into_iter().find(|side| side.word() == name) {
            return Ok(ImpulseTarget::Wall(side));
        }
        match (name, tables.get(name)) {
            ("wall", _) => Ok(ImpulseTarget::AnyWall),
            ("obstacle", _) => Ok(ImpulseTarget::AnyObstacle),
            (_, Some(&TableId::Obstacles(table))) => Ok(ImpulseTarget::Table(table)),
            _ => {
                let obstacles = tables
                    .iter()
                    .filter(|(_, table)| !table.is_bodies())
                    .map(|(name, _)| name);
                let known = ["left", "right", "top", "bottom", "wall", "obstacle"]
                    .into_iter()
                    .chain(obstacles);
                Err(FormulaError::new(
                    place,
                    format!("`{name}` is no wall or table of obstacles"),
                    suggest(name, known),
                ))
            }
        }
    }

    /// Inside a formula over a table it is each member's own; elsewhere it is that of all bodies.
    fn energy(&mut self, word: &str, place: &Range<usize>) -> Resolved {
        let term = match word {
            "kinetic" => self.own_number(Property::Kinetic),
            "potential" => self.own_number(Property::Potential),
            _ => sum_of(
                self.own_number(Property::Kinetic),
                self.own_number(Property::Potential),
            ),
        };
        if self.is_in_aggregate || self.scope.is_over_table {
            Ok(Typed::number(term))
        } else {
            self.total(term, word, place)
        }
    }

    fn total(&mut self, term: Term, word: &str, place: &Range<usize>) -> Resolved {
        self.check_group(None, word, place)?;
        Ok(Typed::number(self.aggregate(
            AggregateKind::Sum,
            None,
            term,
        )))
    }

    fn table_function(
        &mut self,
        name: &str,
        arguments: &[Syntax],
        place: &Range<usize>,
    ) -> Resolved {
        let (table, formula, third) = match arguments {
            [table, formula] => (table, formula, None),
            [table, formula, third] if name == "best" => (table, formula, Some(third)),
            _ => {
                return Err(FormulaError::new(
                    place,
                    format!("`{name}` has the wrong number of values"),
                    format!("write `{name}(TABLE, formula)`"),
                ));
            }
        };
        let group = self.group(table)?;
        if name == "rank" && self.scope.own == Among::Nothing {
            return Err(FormulaError::new(
                place,
                "`rank` is the place of an item, and there is none here",
                "`best(TABLE, formula, 2)` is the item in second place",
            ));
        }
        let outer = (self.scope.own, self.is_in_aggregate);
        (self.scope.own, self.is_in_aggregate) = (Among::of(group), true);
        let inner = check_as(formula, Type::Number, self);
        (self.scope.own, self.is_in_aggregate) = outer;
        let kind = match name {
            "sum" => AggregateKind::Sum,
            "mean" => AggregateKind::Mean,
            "highest" => AggregateKind::Highest,
            "lowest" => AggregateKind::Lowest,
            "rank" => AggregateKind::Rank,
            _ => AggregateKind::Best(third.map_or(Ok(Expr::Constant(1.0)), |third| {
                check_as(third, Type::Number, self)
            })?),
        };
        Ok(Typed {
            expr: self.aggregate(kind, group, inner?),
            kind: if name == "best" {
                Type::Item
            } else {
                Type::Number
            },
        })
    }
}
