//! How simulated time goes with the time of the clip, pauses aside. Both are in the scene's unit.

use super::track::Track;
use crate::bounds::Bounds;

/// Where the speed changes, it is taken as steady over each of this many parts between two keys.
const PARTS: u32 = 256;
const MAX_NODES: usize = 2_000_000;

pub struct Pacing {
    /// In order. The first and the last go on without end.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    time: f64,
    clip: f64,
    /// From here to the next.
    speed: f64,
}

impl Pacing {
    pub const SPEEDS: Bounds = Bounds::real(0.001, 1000.0);

    pub fn steady(start: f64, speed: f64) -> Pacing {
        Pacing {
            nodes: vec![Node {
                time: start,
                clip: 0.0,
                speed,
            }],
        }
    }

    /// For a clip of `length` that begins at the time `start`; `None` if `speed` changes too often.
    pub fn varied(start: f64, speed: &Track, length: f64) -> Option<Pacing> {
        let slowness = |time: f64| 1.0 / speed.at(time).clamp(Self::SPEEDS.min, Self::SPEEDS.max);
        let mut pacing = Pacing { nodes: Vec::new() };
        let mut time = 0.0;
        let mut clip = 0.0;
        while time <= start || clip <= pacing.clip_at(start) + length {
            let trend = speed.trend(time);
            if trend.lasts.is_infinite() {
                pacing.nodes.push(Node {
                    time,
                    clip,
                    speed: 1.0 / slowness(time),
                });
                break;
            }
            let parts = if trend.top_rate > 0.0 { PARTS } else { 1 };
            let step = trend.lasts.max(1e-9) / f64::from(parts);
            for _ in 0..parts {
                // Gauss's rule of two points, which keeps clear of a jump at either end.
                let offset = step / 12f64.sqrt();
                let mean = (slowness(time + step / 2.0 - offset)
                    + slowness(time + step / 2.0 + offset))
                    / 2.0;
                pacing.nodes.push(Node {
                    time,
                    clip,
                    speed: 1.0 / mean,
                });
                time += step;
                clip += step * mean;
            }
            if pacing.nodes.len() > MAX_NODES {
                return None;
            }
        }
        let lead = pacing.clip_at(start);
        pacing.nodes.iter_mut().for_each(|node| node.clip -= lead);
        Some(pacing)
    }

    /// The same, for a clip that begins at another time.
    pub fn starting_at(&self, start: f64) -> Pacing {
        let lead = self.clip_at(start);
        Pacing {
            nodes: self
                .nodes
                .iter()
                .map(|node| Node {
                    clip: node.clip - lead,
                    ..*node
                })
                .collect(),
        }
    }

    fn node(&self, is_reached: impl Fn(&Node) -> bool) -> Node {
        self.nodes[self.nodes.partition_point(is_reached).max(1) - 1]
    }

    /// It is never before 0.
    pub fn time_at(&self, clip: f64) -> f64 {
        let node = self.node(|node| node.clip <= clip);
        (node.time + (clip - node.clip) * node.speed).max(0.0)
    }

    /// It is negative before the clip begins.
    pub fn clip_at(&self, time: f64) -> f64 {
        let node = self.node(|node| node.time <= time);
        node.clip + (time - node.time) / node.speed
    }

    pub fn top_speed(&self) -> f64 {
        self.nodes.iter().map(|node| node.speed).fold(0.0, f64::max)
    }
}
