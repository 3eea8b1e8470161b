//! What formulas read of the world.

use carom_base::color::Rgba;
use carom_base::geom::{Vec2, vec2};
use carom_base::random::Seed;
use carom_model::{
    Aggregate, Facts, Formula, Group, Item, LivePaint, NEVER, Paint, Property, SceneValue, Texts,
};

use super::state::State;

impl State {
    fn potential_energy(&self, slot: usize) -> f64 {
        let motion = self.solver.motion(slot, self.reading_time());
        self.population
            .body(slot)
            .potential_energy(&motion, self.scene.datum())
            + self.stored_energy(slot)
    }

    pub(crate) fn position_of(&self, item: Item) -> Vec2 {
        vec2(
            self.property(item, Property::X),
            self.property(item, Property::Y),
        )
    }

    /// As [`State::position_of`], but not brought back onto a canvas that wraps.
    pub(crate) fn unwrapped_position(&self, item: Item) -> Vec2 {
        match item {
            Item::Body(slot) => self.solver.motion(slot, self.reading_time()).position,
            _ => self.position_of(item),
        }
    }

    pub fn paint_of(&self, item: Item) -> Option<Paint> {
        match item {
            Item::Body(slot) => Some(self.population.body(slot).paint),
            Item::Obstacle(index) => Some(self.scenery().obstacle(index).paint),
            _ => None,
        }
    }

    /// The colour that `paint` gives an item now, or else the formula that says so.
    #[inline]
    pub(crate) fn plain_color(&self, paint: Paint, item: Item) -> Result<Rgba, &Formula> {
        let index = match paint {
            Paint::Fixed(color) => return Ok(color),
            Paint::Live(index) => index as usize,
        };
        Ok(match (&self.scene.style.paints[index], item) {
            (LivePaint::Formula(formula), _) => return Err(formula),
            (LivePaint::Gradient(gradient), _) => gradient.map.at(0.5),
            (LivePaint::Time { map, period }, _) => map.cycle(self.time / period),
            (LivePaint::Speed { map, min, max }, Item::Body(slot)) => {
                map.at((self.motion(slot).velocity.length() - min) / (max - min))
            }
            (LivePaint::Speed { map, .. }, _) => map.at(0.0),
            (LivePaint::Picture { .. }, Item::Body(slot)) => {
                let color = self
                    .prepass_results
                    .picture_colors
                    .get(index)
                    .and_then(|by_id| by_id.get(self.population.id(slot)));
                color.copied().unwrap_or_default()
            }
            (LivePaint::Picture { .. }, _) => Rgba::default(),
        })
    }
}

impl Facts for State {
    fn value(&self, value: SceneValue) -> f64 {
        let clock = self.scene.clock;
        match value {
            SceneValue::Time => self.time,
            SceneValue::Frame => self.frame(),
            SceneValue::Clip => self.clip() / clock.second,
            SceneValue::ClipTime => self.clip(),
            SceneValue::ClipSince(rule) => self.firings[rule]
                .last_clip
                .map_or(NEVER, |last| self.clip() - last),
            SceneValue::Var(var) => self.vars[var as usize],
            SceneValue::Count(group) => self.tally(group).count as f64,
            SceneValue::Hits(group) => self.tally(group).hits as f64,
            SceneValue::GravityX => self.gravity.x,
            SceneValue::GravityY => self.gravity.y,
            SceneValue::Impulse(struck) => self.scenery().impulse(struck),
            SceneValue::Link(table, number, value) => self.link_value(table, number, value),
            SceneValue::Fired(rule) => self.firings[rule].count as f64,
            SceneValue::When(rule) => self.firings[rule].first.unwrap_or(NEVER),
            SceneValue::Since(rule) => self.firings[rule]
                .last
                .map_or(NEVER, |last| self.time - last),
        }
    }

    #[inline]
    fn property(&self, item: Item, property: Property) -> f64 {
        match (item, property) {
            (Item::None | Item::KeyResolver, _) => 0.0,
            (Item::Departed(record), _) => self.rosters.last_value(record, property),
            (_, Property::Color) => self
                .paint_of(item)
                .and_then(|paint| self.plain_color(paint, item).ok())
                .map_or(0.0, Rgba::to_number),
            (_, Property::Owner) => self.owner_of(item).to_number(),
            (Item::Body(slot), Property::Id) => self.population.id(slot) as f64,
            (Item::Body(slot), Property::Var(var)) => self.population.vars.get(slot, var),
            (Item::Body(slot), Property::Age | Property::Bounces | Property::SinceHit) => {
                self.population.history(slot).property(property, self.time)
            }
            (Item::Body(slot), Property::Potential) => self.potential_energy(slot),
            (Item::Body(slot), Property::X | Property::Y) => {
                let position = self
                    .wrap()
                    .on_canvas(self.solver.motion(slot, self.reading_time()).position);
                if property == Property::X {
                    position.x
                } else {
                    position.y
                }
            }
            (Item::Body(slot), _) if property.is_of_forces() => self.force_property(slot, property),
            (Item::Body(slot), _) => {
                let motion = || self.solver.motion(slot, self.reading_time());
                self.population
                    .body(slot)
                    .property(property, motion, self.scene.datum())
            }
            (Item::Obstacle(index), Property::Var(var)) => self.obstacle_vars.get(index, var),
            (Item::Obstacle(index), Property::Age | Property::Bounces | Property::SinceHit) => {
                self.obstacle_histories[index].property(property, self.time)
            }
            (Item::Obstacle(index), _) => {
                self.scenery()
                    .obstacle(index)
                    .property(property, index, self.reading_time())
            }
        }
    }

    fn color_formula(&self, item: Item) -> Option<&Formula> {
        self.plain_color(self.paint_of(item)?, item).err()
    }

    fn members(&self, group: Group) -> Vec<Item> {
        match group {
            Some(_) => self.rosters.members(group),
            None => self
                .population
                .living()
                .map(|(slot, _)| Item::Body(slot))
                .collect(),
        }
    }

    fn first(&self, group: Group) -> Item {
        self.rosters.first(group)
    }

    fn nth(&self, group: Group, index: u64) -> Item {
        u32::try_from(index).map_or(Item::None, |index| self.rosters.nth(group, index))
    }

    fn running(&self, aggregate: &Aggregate) -> Option<f64> {
        self.totals.get(&aggregate.id).map(|total| total.total())
    }

    fn smoothed(&self, id: usize, item: Item, index: f64) -> Option<f64> {
        let followers = &self.visuals.as_ref()?.smoothed[id];
        Some(followers.get(&(self.id_of(item), index as u64))?.value)
    }

    fn texts(&self) -> &Texts {
        &self.scene.texts
    }

    fn seed(&self) -> Seed {
        Seed::new(self.scene.seed)
    }
}
