//! The colours that a scene names.

use std::collections::BTreeSet;

use carom_base::color::Rgba;

use crate::rule::ItemAction;
use crate::scene::Scene;
use crate::style::Paint;

impl Scene {
    /// The opaque colours that it names, which a palette should hold exactly.
    pub fn flat_colors(&self) -> Vec<Rgba> {
        let mut colors = BTreeSet::from([self.canvas.background]);
        colors.extend(
            self.style
                .charts
                .iter()
                .flat_map(|chart| &chart.series)
                .map(|series| series.color),
        );
        colors.extend(
            self.style
                .drawings
                .iter()
                .flat_map(|drawing| &drawing.coloring)
                .flat_map(|coloring| coloring.colors(0)),
        );
        colors.extend(self.shots.iter().flat_map(|shot| shot.scene.flat_colors()));
        let body_paints = self.bodies.iter().map(|body| body.paint);
        let obstacle_paints = self.arena.obstacles.iter().map(|obstacle| obstacle.paint);
        let of_captions = self.style.captions.iter().flat_map(|caption| {
            [
                Some(caption.color),
                caption.outline.as_ref().map(|outline| outline.1),
            ]
        });
        let others = of_captions
            .chain(self.style.looks.values().map(|looks| looks.fill))
            .chain([self.style.border.map(|border| border.1)])
            .flatten();
        for paint in body_paints.chain(obstacle_paints).chain(others) {
            if let Paint::Fixed(color) = paint {
                colors.insert(color);
            }
        }
        colors.extend(self.bodies.iter().map(|body| body.outline.color));
        colors.extend(
            self.arena
                .obstacles
                .iter()
                .map(|obstacle| obstacle.outline.color),
        );

        for link in &self.physics.links {
            colors.extend(link.coloring.colors(link.count));
        }
        for joining in self.joinings.values() {
            colors.extend(joining.coloring.colors(joining.count));
        }
        for template in self.templates() {
            colors.extend(template.coloring.colors(template.count));
            colors.insert(template.outline_color);
        }
        for action in self.rules.iter().flat_map(|rule| &rule.item_actions) {
            if let ItemAction::Color(coloring) = action {
                colors.extend(coloring.colors(0));
            }
        }
        colors
            .into_iter()
            .filter(|color| color.is_opaque())
            .collect()
    }
}
