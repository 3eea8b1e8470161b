//! Keeps a frame from depending on all the frames before it.

use carom_model::Scene;

use super::buffer::Fade;

/// How far back a frame's pixels depend on earlier frames.
///
/// Rounding lets a resting translucent pixel remember its start for ever. So a second, empty trail is started one
/// trail's lifetime before each multiple of a period, and takes over there. No frame then depends on more than a
/// period and a lifetime, and any range of frames can be drawn alone with the very pixels of a full render.
#[derive(Clone, Copy, Debug)]
pub struct TrailMemory {
    pub(super) fade: Fade,
    /// Frames; `None` if trails never fade.
    lifetime: Option<u32>,
    /// The frames after which less than half a level is left.
    pub showing: Option<u32>,
    /// Under a moving camera, the trails are drawn again for each frame, from this many before it.
    pub redrawn: Option<u32>,
    /// The frames before the clip's first whose trails lead into it. A *step* counts frames from the first of them.
    pub lead: u32,
}

impl TrailMemory {
    const LIFETIMES_PER_PERIOD: u32 = 8;

    pub fn new(scene: &Scene) -> TrailMemory {
        let clear = scene.canvas.clear;
        let fade = Fade::new(clear);
        let lifetime = fade.lifetime();

        let showing = || (libm::log(0.5 / 255.0) / libm::log(1.0 - clear)).ceil() as u32;
        let before = (-scene.pacing.clip_at(0.0) * scene.clock.frames_per_unit() + 1e-9) as u32;
        TrailMemory {
            fade,
            lifetime,
            showing: lifetime.map(|_| showing()),
            redrawn: scene.has_moving_camera().then(showing),
            lead: before.min(lifetime.unwrap_or(u32::MAX)),
        }
    }

    /// It is negative for a step that leads into the clip.
    pub fn frame_of(&self, step: u32) -> f64 {
        f64::from(step) - f64::from(self.lead)
    }

    /// The first step that has to be drawn for the step `frame` to come out right.
    pub fn first_needed(&self, frame: u32) -> u32 {
        if let Some(redrawn) = self.redrawn {
            return frame.saturating_sub(redrawn);
        }
        match self.lifetime {
            None => 0,
            Some(1) => frame,
            Some(lifetime) => {
                (frame - frame % (Self::LIFETIMES_PER_PERIOD * lifetime)).saturating_sub(lifetime)
            }
        }
    }

    /// The frames from `frame` until the next trail takes over, if that is running: 0 if it does so now.
    pub(super) fn until_handover(&self, frame: u32) -> Option<u32> {
        let lifetime = self
            .lifetime
            .filter(|&lifetime| lifetime > 1 && frame > 0)?;
        Some(frame.next_multiple_of(Self::LIFETIMES_PER_PERIOD * lifetime) - frame)
            .filter(|&left| left <= lifetime)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawing_starts_where_the_trail_in_use_was_started() {
        let memory = TrailMemory {
            fade: Fade::new(0.4),
            lifetime: Some(10),
            showing: Some(8),
            redrawn: None,
            lead: 0,
        };
        let starts = [0, 79, 80, 159, 160].map(|frame| memory.first_needed(frame));
        assert_eq!(starts, [0, 0, 70, 70, 150]);
        assert_eq!(
            [69, 70, 80].map(|frame| memory.until_handover(frame)),
            [None, Some(10), Some(0)]
        );
    }
}
