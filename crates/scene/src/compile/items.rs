//! The values of items, of rules and of the scene, and where each may be read.

use super::namespace::Seen;
use std::ops::Range;

use carom_base::formula::{Expr, FormulaError, Type, Typed};
use carom_model::{
    ContactValue, Dimension, ForceKind, PROPERTIES, Property, Quantity, SceneValue, TableId, Term,
};

use super::place::{Among, RuleItems, Scope, Site, When};
use crate::suggest::suggest;

type Resolved = Result<Typed<Quantity>, FormulaError>;

/// Compiles one formula, or all those of one text.
pub struct Resolver<'a> {
    pub scope: Scope<'a>,
    pub site: &'a Site<'a>,
    /// The number of the last call of `random`.
    pub draws: u32,
    pub is_in_aggregate: bool,
    /// Whether it is a key that sets up an obstacle.
    pub is_obstacle_birth: bool,
    /// How many named formulas it is in, and the characters of all that it has been in.
    pub depth: usize,
    pub expanded: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(scope: Scope<'a>, site: &'a Site<'a>) -> Resolver<'a> {
        let is_obstacle_birth = site.when == When::Birth && scope.own.may_be_obstacle();
        Resolver {
            scope,
            site,
            draws: site.part << 12,
            is_in_aggregate: false,
            is_obstacle_birth,
            depth: 0,
            expanded: 0,
        }
    }

    pub fn seen(&self) -> Seen<'a> {
        self.scope.symbols.seen_from(self.site.place)
    }

    /// What reads one of the engine's values in the scene's units, and in the frame of the part that it stands in.
    pub fn in_units(&self, term: Term, dimension: Dimension) -> Term {
        let (symbols, place) = (self.scope.symbols, self.site.place);
        symbols
            .conversion_at(place, dimension)
            .term_to_scene(symbols.frame_at(place).unturned(term))
    }

    /// A number of the item whose names are bare, in the scene's units.
    pub fn own_number(&self, property: Property) -> Term {
        self.in_units(Quantity::own(property), property.dimension())
    }

    pub fn check_not_loading(&self, word: &str, place: &Range<usize>) -> Result<(), FormulaError> {
        if self.site.when != When::Load {
            return Ok(());
        }
        let message = format!(
            "`{}` is worked out once, on loading, so it cannot read `{word}`",
            self.site.key
        );
        let hint = match (self.site.table, self.site.key) {
            ("time", "speed") | ("[[audio]]", "volume") => {
                "to change it over time, write keyframes: `{ keys = [[1, 1], [2, 0.2]] }`"
            }
            _ => "it can read the scene's vars, `width` and `height`",
        };
        Err(FormulaError::new(place, message, hint))
    }

    pub fn note_force_read(&self, word: &str, place: &Range<usize>) -> Result<(), FormulaError> {
        if self.site.when == When::Birth {
            let message = format!(
                "`{}` is worked out at a birth, before `{word}` is known",
                self.site.key
            );
            let hint = "forces can be read by rules, texts, drawings, charts and tests";
            return Err(FormulaError::new(place, message, hint));
        }
        self.scope.symbols.gathered.borrow_mut().tracked.forces = true;
        Ok(())
    }

    pub fn scene_value(&self, value: SceneValue, word: &str, place: &Range<usize>) -> Resolved {
        self.check_not_loading(word, place)?;
        let tracked = &mut self.scope.symbols.gathered.borrow_mut().tracked;
        match value {
            SceneValue::Time
                if self.site.table == "[[obstacle]]"
                    && ["position", "angle", "radius", "size", "gap"].contains(&self.site.key) => {}
            SceneValue::Time | SceneValue::Frame | SceneValue::Clip if self.is_obstacle_birth => {
                let message = format!(
                    "an obstacle's `{}` is worked out once, so it cannot follow `{word}`",
                    self.site.key
                );
                return Err(FormulaError::new(
                    place,
                    message,
                    "`position`, `angle`, `radius`, `size` and `gap` can be formulas of `time`",
                ));
            }
            SceneValue::Hits(_) | SceneValue::Fired(_) | SceneValue::Since(_)
                if self.is_obstacle_birth && self.site.key == "text" =>
            {
                let message =
                    format!("an obstacle's letters are made once, so they cannot follow `{word}`");
                return Err(FormulaError::new(
                    place,
                    message,
                    "use its `label`, or a [[text]]",
                ));
            }
            SceneValue::Frame | SceneValue::Clip if self.site.when != When::Frame => {
                let message = format!(
                    "`{}` can change the motion, so it cannot read `{word}`",
                    self.site.key
                );
                return Err(FormulaError::new(
                    place,
                    message,
                    "read `time`, which does not depend on `fps`",
                ));
            }
            SceneValue::Hits(group) => {
                tracked.hits.insert(group);
            }
            SceneValue::Impulse(_) => tracked.impulses = true,
            _ => {}
        }
        let dimension = value.dimension(|link| self.scope.symbols.strokes[link]);
        Ok(Typed::number(
            self.in_units(Quantity::scene(value), dimension),
        ))
    }

    fn rule_items(&self, word: &str, place: &Range<usize>) -> Result<RuleItems, FormulaError> {
        self.check_not_loading(word, place)?;
        let is_left = self
            .scope
            .drawn
            .is_some_and(|drawn| !drawn.rules.is_empty());
        let hint = if is_left {
            format!("write `then.{word}`, for what it was when the rule left this drawing")
        } else {
            "a rule can keep it in a var, with `set`".to_owned()
        };
        self.scope.rule.ok_or_else(|| {
            FormulaError::new(
                place,
                format!("`{word}` has a meaning only when a rule fires"),
                hint,
            )
        })
    }

    pub fn rule_item(&self, word: &str, place: &Range<usize>) -> Result<Quantity, FormulaError> {
        let items = self.rule_items(word, place)?;
        match word {
            "body" if items.body == Among::Nothing => Err(FormulaError::new(
                place,
                "this rule has no body",
                "add `body = \"TABLE\"`, or read `TABLE.x`",
            )),
            "body" => Ok(Quantity::Body),
            _ if !items.is_contact && !items.is_pair => Err(FormulaError::new(
                place,
                "only a hit or an exit has an `other`",
                "name its table, as in `TABLE.x`",
            )),
            _ if items.other == Among::Nothing => Err(FormulaError::new(
                place,
                "the other is a wall, which has no values",
                "`contact.x` and `contact.y` say where it was met",
            )),
            _ => Ok(Quantity::Other),
        }
    }

    pub fn contact_value(&self, value: ContactValue, word: &str, place: &Range<usize>) -> Resolved {
        if !self.rule_items(word, place)?.is_contact {
            return Err(FormulaError::new(
                place,
                format!("only a hit or an exit has `{word}`"),
                "read `x`, `y`, `vx` or `vy`",
            ));
        }
        self.scope.symbols.gathered.borrow_mut().tracked.touches = true;
        let term = Expr::Name(Quantity::Contact(value));
        Ok(Typed::number(self.in_units(term, value.dimension())))
    }

    /// What is known of `item`; with `None`, of the one whose names are bare.
    fn among(
        &self,
        item: &Option<Term>,
        word: &str,
        place: &Range<usize>,
    ) -> Result<Among, FormulaError> {
        self.check_not_loading(word, place)?;
        Ok(match (item, self.scope.rule) {
            (None, _) if self.scope.own == Among::Nothing => {
                let table = self.seen().tables.names().next().unwrap_or("TABLE");
                let hint = format!("say whose, as in `{table}.{word}` or `mean({table}, {word})`");
                let hint = if self.scope.rule.is_some() {
                    hint + "; or give the rule a `body`"
                } else {
                    hint
                };
                return Err(FormulaError::new(
                    place,
                    format!("`{word}` is a value of an item, and there is none here"),
                    hint,
                ));
            }
            (None, _) => self.scope.own,
            (Some(Expr::Name(Quantity::First(group) | Quantity::Nth(group, _))), _) => {
                Among::of(*group)
            }
            (Some(Expr::Name(Quantity::Aggregate(aggregate))), _) => Among::of(aggregate.group),
            (Some(Expr::Name(Quantity::Body)), Some(items)) => items.body,
            (Some(Expr::Name(Quantity::Other)), Some(items)) => items.other,
            (Some(Expr::Name(Quantity::Property(part, Property::Owner))), _) => self
                .among(&part.as_deref().cloned(), word, place)?
                .owner(self.scope.symbols),
            _ => Among::Anything,
        })
    }

    pub fn property(&self, item: Option<Term>, word: &str, place: &Range<usize>) -> Resolved {
        let symbols = self.scope.symbols;
        let among = self.among(&item, word, place)?;
        let vars = || {
            among
                .contents(symbols)
                .into_iter()
                .flat_map(|contents| &contents.vars)
        };
        // The keys of a material cannot read each other at a birth.
        let is_known = if word == "owner" {
            among.may_be_part(symbols)
        } else {
            let is_force = Property::yielding(word).is_some_and(Property::is_of_forces);
            is_force || item.is_some() || self.site.when != When::Birth
        };
        let yielding =
            Property::yielding(word).filter(|_| is_known && !vars().any(|name| name == word));
        let (property, kind) = match (
            Property::named(word).or(yielding),
            symbols.item_vars.get(word),
        ) {
            (Some(Property::Color), _) => (Property::Color, Type::Color),
            (Some(Property::Owner), _) => (Property::Owner, Type::Item),
            (Some(property), _) => (property, Type::Number),
            (None, Some(&(var, kind))) if vars().any(|name| name == word) => {
                (Property::Var(var), kind)
            }
            (None, Some(_)) => {
                return Err(FormulaError::new(
                    place,
                    format!("this item has no var named `{word}`"),
                    "another table has: add it to this one's `vars`, or say whose is meant",
                ));
            }
            (None, None) => {
                let known = vars()
                    .map(String::as_str)
                    .chain(PROPERTIES.map(|known| known.0))
                    .chain(["ax", "ay", "travel"])
                    .chain(ForceKind::ALL.map(ForceKind::word));
                return Err(FormulaError::new(
                    place,
                    format!("unknown name `{word}`"),
                    suggest(word, known),
                ));
            }
        };
        if property.is_of_forces() {
            self.note_force_read(word, place)?;
            if !among.may_be_body() {
                let hint = "nothing can push it; `impulse.TABLE` sums what it has taken";
                return Err(FormulaError::new(
                    place,
                    format!("an obstacle has no `{word}`"),
                    hint,
                ));
            }
        }
        let gathered = &mut *symbols.gathered.borrow_mut();
        gathered.tracked.bounces |= property == Property::Bounces;
        gathered.tracked.since_hit |= property == Property::SinceHit;
        if property == Property::Color && self.site.when != When::Frame {
            gathered.color_reads.push((self.site.place, among.table()));
        }
        let term = Expr::Name(Quantity::Property(item.map(Box::new), property));
        Ok(Typed {
            expr: self.in_units(term, property.dimension()),
            kind,
        })
    }

    pub fn data(&self, item: Option<Term>, name: &str, place: &Range<usize>) -> Resolved {
        let symbols = self.scope.symbols;
        let among = self.among(&item, &format!("data.{name}"), place)?;
        let sheets: Vec<_> = among
            .contents(symbols)
            .into_iter()
            .filter_map(|contents| contents.sheet.as_deref())
            .collect();
        let Some(sheet) = sheets.first() else {
            return Err(FormulaError::new(
                place,
                "this item has no data",
                "its table needs a `data` key, with a sheet that can be read",
            ));
        };
        let Some(column) = sheets.iter().find_map(|sheet| sheet.column(name)) else {
            let hint = suggest(
                name,
                sheet.columns.iter().map(|column| column.name.as_str()),
            );
            return Err(FormulaError::new(
                place,
                format!(
                    "the header (row {}) has no column named `{name}`",
                    sheet.header_row
                ),
                hint,
            ));
        };
        let kind = if column.numbers.is_ok() {
            Type::Number
        } else {
            Type::Text
        };
        Ok(Typed {
            expr: Expr::Name(Quantity::Data(
                item.map(Box::new),
                symbols.column(&column.name, kind),
            )),
            kind,
        })
    }

    /// Which cell makes a column text.
    pub fn why_not_numbers(&self, name: &str) -> Option<String> {
        let symbols = self.scope.symbols;
        let contents = self
            .scope
            .own
            .contents(symbols)
            .into_iter()
            .chain(symbols.contents.values());
        let mut columns = contents.filter_map(|contents| contents.sheet.as_ref()?.column(name));
        columns.find_map(|column| {
            Some(format!(
                "in the column `{name}`, {}",
                column.numbers.as_ref().err()?
            ))
        })
    }

    /// The table of obstacles whose key this is.
    pub fn obstacle_table(&self) -> Option<TableId> {
        self.scope
            .own
            .table()
            .filter(|_| self.is_obstacle_birth && !self.is_in_aggregate)
    }
}
