//! The sparks of bursts. Times are those of `State::effect_time`.

use std::collections::VecDeque;
use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::geom::Vec2;
use carom_model::{Burst, SparkShape};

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
pub struct SparkBurst {
    pub born: f64,
    pub ends: f64,
    pub adds: bool,
    pub shape: SparkShape,
    pub sparks: Vec<Spark>,
}

impl SparkBurst {
    fn weight(&self) -> usize {
        self.sparks.len() * self.shape.weight() as usize
    }
}

/// The oldest first.
#[derive(Clone, Default)]
pub struct Sparks {
    spark_bursts: VecDeque<Arc<SparkBurst>>,
    count: usize,
}

impl Sparks {
    pub fn add(&mut self, spark_burst: Arc<SparkBurst>) {
        self.expire(spark_burst.born);
        self.count += spark_burst.weight();
        self.spark_bursts.push_back(spark_burst);
        while self.count > Burst::MAX_SPARKS as usize {
            self.remove_oldest();
        }
    }

    pub fn expire(&mut self, now: f64) {
        while self
            .spark_bursts
            .front()
            .is_some_and(|spark_burst| spark_burst.ends <= now)
        {
            self.remove_oldest();
        }
    }

    fn remove_oldest(&mut self) {
        self.count -= self
            .spark_bursts
            .pop_front()
            .map_or(0, |spark_burst| spark_burst.weight());
    }

    /// Each counts by the weight of its shape.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn spark_bursts(&self) -> impl Iterator<Item = &SparkBurst> {
        self.spark_bursts.iter().map(|spark_burst| &**spark_burst)
    }
}
