//! How one item looks in this frame.

use carom_base::color::Rgba;
use carom_model::{Formula, Imagery, Item, Outline, Scene, Shadow, Subject, TableId};
use carom_sim::Appearance;

use super::mark::{ImageFill, Tint};

#[derive(Clone, Default)]
pub struct ItemLooks {
    pub opacity: f64,
    pub glow: f64,
    pub outline_width: f32,
    pub outline: Tint,
    pub fill: Option<Tint>,
    pub image: Option<ImageFill>,
    pub adds: bool,
    pub shine: f64,
    pub squashes: bool,
    pub shadow: Option<Shadow>,
}

impl ItemLooks {
    pub fn own(opacity: f32, glow: f64, outline: Outline) -> ItemLooks {
        ItemLooks {
            opacity: opacity.into(),
            glow,
            outline_width: outline.width,
            outline: outline.color.into(),
            ..ItemLooks::default()
        }
    }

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
        let subject = Subject::of(item);
        let number = |formula: &Option<Formula>, own: f64| {
            formula
                .as_ref()
                .map_or(Some(own), |formula| appearance.number(formula, item))
        };
        if let Some(looks) = scene.style.looks.get(&table) {
            self.opacity = number(&looks.opacity, self.opacity)?;
        }
        if let Some(looks) = scene.style.looks.get(&origin) {
            self.glow = number(&looks.glow, self.glow)?;
            self.outline_width = number(&looks.outline_width, self.outline_width.into())? as f32;
            if let Some(paint) = looks.outline_color {
                self.outline = Tint::of(paint, subject, scene, appearance)?;
            }
            if let Some(paint) = looks.fill {
                self.fill = Some(Tint::of(paint, subject, scene, appearance)?);
            }
            if let Some(imagery) = &looks.image {
                self.image = Some(image_fill(imagery, subject, appearance)?);
            }
            self.adds = looks.adds;
            self.shine = looks.shine;
            self.squashes = looks.squash > 0.0;
            self.shadow = looks.shadow;
        }
        (self.opacity > 0.0).then_some(self)
    }

    pub fn plain_outline(&self) -> Outline {
        Outline {
            color: self.outline.color,
            width: self.outline_width,
        }
    }

    pub fn fill_color(&self) -> Rgba {
        self.fill
            .as_ref()
            .map(|fill| fill.color)
            .unwrap_or_default()
    }
}

pub fn image_fill(
    imagery: &Imagery,
    subject: Subject,
    appearance: &Appearance,
) -> Option<ImageFill> {
    Some(ImageFill::of(
        imagery,
        imagery.place(appearance.number(&imagery.choice, subject)?),
    ))
}
