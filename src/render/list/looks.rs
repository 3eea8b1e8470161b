//! How one item looks in this frame.

use crate::model::{Formula, Item, Outline, Paint, Scene, TableId};
use crate::sim::Appearance;

pub struct ItemLooks {
    pub opacity: f64,
    pub glow: f64,
    pub outline: Outline,
    pub fill: Option<Paint>,
}

impl ItemLooks {
    /// The item's own, with what is live put in their place; `None` if it cannot be seen. Opacity is that of the `table`
    /// that it is in, and the rest that of its `origin`.
    pub fn now(
        mut self,
        item: Item,
        table: TableId,
        origin: TableId,
        scene: &Scene,
        appearance: &Appearance,
    ) -> Option<ItemLooks> {
        let number = |formula: &Option<Formula>, own: f64| {
            formula
                .as_ref()
                .map_or(Some(own), |formula| appearance.number(formula, item))
        };
        if let Some(looks) = scene.looks.get(&table) {
            self.opacity = number(&looks.opacity, self.opacity)?;
        }
        if let Some(looks) = scene.looks.get(&origin) {
            self.glow = number(&looks.glow, self.glow)?;
            self.outline.width = number(&looks.outline_width, self.outline.width.into())? as f32;
            self.outline.color = looks
                .outline_color
                .map_or(Some(self.outline.color), |paint| {
                    appearance.color(paint, item)
                })?;
            self.fill = looks.fill;
        }
        (self.opacity > 0.0).then_some(self)
    }
}
