//! The sparks of bursts. Times are of the clip.

use std::collections::VecDeque;
use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::geom::Vec2;
use carom_model::Burst;

/// As it was thrown.
pub struct Spark {
    pub position: Vec2,
    pub velocity: Vec2,
    pub gravity: Vec2,
    pub drag: f64,
    pub lifetime: f64,
    pub radius: f32,
    pub color: Rgba,
}

impl Spark {
    /// What its velocity and its gravity are multiplied by to give its travel, at `age` under a drag k:
    /// s = (1 − e^(−k age)) / k, and (age − s) / k.
    pub fn travel(drag: f64, age: f64) -> [f64; 2] {
        if drag * age < 1e-6 {
            return [age, age * age / 2.0];
        }
        let coasted = -libm::expm1(-drag * age) / drag;
        [coasted, (age - coasted) / drag]
    }
}

/// The sparks of one firing.
pub struct Volley {
    pub born: f64,
    pub ends: f64,
    pub adds: bool,
    pub sparks: Vec<Spark>,
}

/// The oldest first.
#[derive(Clone, Default)]
pub struct Sparks {
    volleys: VecDeque<Arc<Volley>>,
    count: usize,
}

impl Sparks {
    pub fn add(&mut self, volley: Arc<Volley>) {
        self.expire(volley.born);
        self.count += volley.sparks.len();
        self.volleys.push_back(volley);
        while self.count > Burst::MAX_SPARKS as usize {
            self.remove_oldest();
        }
    }

    pub fn expire(&mut self, now: f64) {
        while self
            .volleys
            .front()
            .is_some_and(|volley| volley.ends <= now)
        {
            self.remove_oldest();
        }
    }

    fn remove_oldest(&mut self) {
        self.count -= self
            .volleys
            .pop_front()
            .map_or(0, |volley| volley.sparks.len());
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn volleys(&self) -> impl Iterator<Item = &Volley> {
        self.volleys.iter().map(|volley| &**volley)
    }
}
