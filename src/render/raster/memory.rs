//! Keeps a frame from depending on all the frames before it.

use super::layer::Fade;
use crate::model::Canvas;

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
}

impl TrailMemory {
    const LIFETIMES_PER_PERIOD: u32 = 8;

    pub fn new(canvas: &Canvas) -> TrailMemory {
        let fade = Fade::new(canvas.clear);
        TrailMemory {
            fade,
            lifetime: fade.lifetime(),
        }
    }

    /// The first frame that has to be drawn for `frame` to come out right.
    pub fn first_needed(&self, frame: u32) -> u32 {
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
        };
        let starts = [0, 79, 80, 159, 160].map(|frame| memory.first_needed(frame));
        assert_eq!(starts, [0, 0, 70, 70, 150]);
        assert_eq!(
            [69, 70, 80].map(|frame| memory.until_handover(frame)),
            [None, Some(10), Some(0)]
        );
    }
}
