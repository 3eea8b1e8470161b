//! What the camera sees.

use carom_base::geom::{Vec2, vec2};
use carom_model::{Camera, Formula, Framing, Item};

use crate::state::State;

impl State {
    /// `None` if the scene has no camera.
    pub fn framing(&self) -> Option<Framing> {
        let camera = self.scene.style.camera.as_ref()?;
        let target = self.target(camera);
        let follower = self
            .visuals
            .as_ref()
            .and_then(|visuals| visuals.follower.as_ref());
        Some(follower.map_or(target, |follower| {
            self.confined(
                camera,
                follower.framing(self.clip() / self.scene.clock.second, target),
            )
        }))
    }

    /// How far all that is drawn is shaken from its place, in whole pixels of a picture at this `scale`.
    pub fn shake(&self, scale: f64) -> Vec2 {
        let now = self.clip() / self.scene.clock.second;
        let offset = self
            .visuals
            .as_ref()
            .map_or(Vec2::ZERO, |visuals| visuals.shake.offset(now))
            * scale;
        vec2(offset.x.round(), offset.y.round())
    }

    pub(super) fn target(&self, camera: &Camera) -> Framing {
        let appearance = self.appearance();
        let number = |formula: &Option<Formula>, default: f64| {
            formula
                .as_ref()
                .and_then(|formula| appearance.number(formula, Item::None))
                .unwrap_or(default)
        };
        let Framing { centre, zoom } = camera.default;
        let centre = vec2(
            number(&camera.position[0], centre.x),
            number(&camera.position[1], centre.y),
        );
        self.confined(
            camera,
            Framing {
                centre,
                zoom: number(&camera.zoom, zoom),
            },
        )
    }

    pub(super) fn confined(&self, camera: &Camera, framing: Framing) -> Framing {
        if camera.is_confined {
            framing.confined(self.scene.canvas.view, self.scene.canvas.size)
        } else {
            framing
        }
    }
}
