//! The keys for how bodies and obstacles look, besides their colour.

use carom_base::color::Rgba;
use carom_base::random::ItemSeed;
use carom_model::{Bounds, Formula, KeyResolver, Live, Looks, Paint, Recipe, TableId, Vary};

use super::context::Context;
use super::images::{self, ImageKeys};
use super::paint::{self, Blend, ColorValue};
use super::shadow::{self, ShadowValue};
use super::text;
use crate::compile::{Scope, StartWorld};
use crate::syntax::{Key, LiveText, table};

table! {
    OutlineKeys {
        /// A colour, keyframes, or a colour map by a formula.
        color: ColorValue, = "black";
        /// Pixels.
        width: Live, in Bounds::NOT_NEGATIVE, = 1;
    }
}

pub struct LookKeys<'a> {
    pub glow: &'a Key<Live>,
    pub shadow: &'a ShadowValue,
    pub shine: &'a Key<f64>,
    pub opacity: &'a Key<Live>,
    pub outline: &'a Key<Option<OutlineKeys>>,
    pub label: &'a Key<Option<LiveText>>,
    pub blend: Blend,
}

/// What each item keeps of its own.
pub struct OwnLooks {
    pub outline_color: Rgba,
    pub outline_width: Live,
    pub label: Option<u32>,
}

/// What is worked out for each frame goes to the scene.
pub fn read(
    keys: LookKeys,
    fill: Option<Paint>,
    is_disc: bool,
    table: TableId,
    context: &mut Context,
) -> OwnLooks {
    if !is_disc {
        context.problems.no_effect(
            keys.shine.span,
            "shine",
            "only a ball or a disc can be lit as a sphere",
        );
    }
    let outline = keys.outline.as_ref();
    let outline_paint = outline.map(|outline| paint::read_part(&outline.color, context));
    let outline_width = outline.map_or(Live::AtBirth(Vary::Fixed(0.0)), |outline| {
        outline.width.value.clone()
    });
    let looks = Looks {
        adds: keys.blend == Blend::Add,
        image: None,
        opacity: keys.opacity.formula(),
        glow: keys.glow.formula(),
        outline_width: outline_width.formula(),
        outline_color: outline_paint.filter(|paint| matches!(paint, Paint::Live(_))),
        fill,
        squash: 0.0,
        shine: if is_disc { **keys.shine } else { 0.0 },
        shadow: shadow::read(keys.shadow),
    };
    if !looks.is_empty() {
        context.parts.looks.insert(table, looks);
    }
    OwnLooks {
        outline_color: Rgba::from_number(outline_paint.map_or(0.0, Paint::to_number)),
        outline_width,
        label: text::read_label(keys.label, context),
    }
}

/// Reads the `image` of a table, whose items `recipe` makes. Returns their colours if none is written.
pub fn read_image(
    keys: ImageKeys,
    recipe: &dyn Recipe,
    scope: &Scope,
    context: &mut Context,
) -> Option<Formula> {
    let name_of = |name: &Formula, index: u64| {
        let world = StartWorld::new(scope.symbols);
        let resolver = KeyResolver::new(recipe, ItemSeed::new(scope.seed, index), 0, &world);
        resolver.vars();
        resolver.text(name)
    };
    let imagery = images::read(
        keys,
        scope.symbols.rows(recipe.table()),
        scope,
        name_of,
        context,
    )?;
    let color = imagery.is_bare.then(|| images::mean_color(&imagery));
    context.parts.looks.entry(recipe.table()).or_default().image = Some(imagery);
    color
}
