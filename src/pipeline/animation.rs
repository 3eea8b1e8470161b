//! A scene that is ready to run.

use std::sync::{Arc, OnceLock};

use carom_base::error::Result;
use carom_model::Scene;
use carom_render::View;
use carom_sim::Prepass;

use super::frame_source::FrameSource;

/// A scene, and what its prepass found once that was needed.
pub struct Animation {
    pub scene: Arc<Scene>,
    prepass: OnceLock<Result<Prepass>>,
}

impl Animation {
    pub fn new(scene: Arc<Scene>) -> Animation {
        Animation {
            scene,
            prepass: OnceLock::new(),
        }
    }

    pub fn prepass(&self) -> Result<&Prepass> {
        let outcome = self.prepass.get_or_init(|| Prepass::new(&self.scene));
        outcome.as_ref().map_err(Clone::clone)
    }

    pub fn frame_source(&self, scale: f64) -> Result<FrameSource<'_>> {
        Ok(FrameSource {
            scene: &self.scene,
            view: View::new(&self.scene.canvas, scale)?,
            prepass: self.prepass()?,
        })
    }
}
