//! A body's motion between two events.

use carom_base::geom::Vec2;
use carom_model::Motion;

/// The solution of v′ = acceleration − drag × v, and the same for the spin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    /// When `start` held.
    pub since: f64,
    pub start: Motion,
    pub acceleration: Vec2,
    /// The acceleration of the spin, in degrees.
    pub turning: f64,
    pub drag: f64,
    /// Movement that carries no momentum, such as that out of an overlap.
    pub drift: Vec2,
    pub spin_drift: f64,
}

impl Path {
    /// The path that leads from one motion to the other in `duration`.
    pub fn between(start: Motion, end: Motion, since: f64, duration: f64) -> Path {
        Path {
            since,
            start,
            acceleration: (end.velocity - start.velocity) / duration,
            turning: (end.spin - start.spin) / duration,
            drag: 0.0,
            drift: (end.position - start.position) / duration
                - (start.velocity + end.velocity) / 2.0,
            spin_drift: (end.angle - start.angle) / duration - (start.spin + end.spin) / 2.0,
        }
    }

    #[inline]
    pub fn at(&self, time: f64) -> Motion {
        let Path {
            start,
            acceleration,
            turning,
            drag,
            ..
        } = *self;
        let elapsed = time - self.since;
        let (first, second) = decay_integrals(drag, elapsed);
        Motion {
            position: start.position
                + start.velocity * first
                + acceleration * second
                + self.drift * elapsed,
            velocity: start.velocity + (acceleration - start.velocity * drag) * first,
            angle: start.angle + start.spin * first + turning * second + self.spin_drift * elapsed,
            spin: start.spin + (turning - start.spin * drag) * first,
        }
    }

    /// The motion with the drift in its velocity, which is how fast its position really changes.
    #[inline]
    pub fn apparent(&self, time: f64) -> Motion {
        let motion = self.at(time);
        Motion {
            velocity: motion.velocity + self.drift,
            spin: motion.spin + self.spin_drift,
            ..motion
        }
    }
}

/// The first and the second integral of e^(−drag × t) up to `time`.
#[inline]
pub fn decay_integrals(drag: f64, time: f64) -> (f64, f64) {
    let decay = drag * time;
    if drag == 0.0 {
        (time, time * time / 2.0)
    } else if decay.abs() < 0.01 {
        // The closed form would cancel.
        let series = 0.5
            - decay * (1.0 / 6.0 - decay * (1.0 / 24.0 - decay * (1.0 / 120.0 - decay / 720.0)));
        (time * (1.0 - decay * series), time * time * series)
    } else {
        let first = -libm::expm1(-decay) / drag;
        (first, (time - first) / drag)
    }
}
