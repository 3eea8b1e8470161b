//! The slow motion that rules ask for.
//!
//! *Paced* time is that of the clip as `time.speed` alone would have it. Both are in the scene's unit, and without pauses.

/// The world slows down over this share of the duration, and speeds up again over as much.
const EASING_SHARE: f64 = 0.2;
/// In each, the speed is steady over so many parts.
const PARTS: u32 = 32;

#[derive(Clone, Default)]
pub struct SlowMotion {
    /// Those of the latest slow motion, in order. The last goes on without end.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    paced: f64,
    clip: f64,
    /// From here to the next.
    speed: f64,
}

impl SlowMotion {
    /// It takes over from one that is under way, at the speed that this has reached.
    pub fn begin(&mut self, mut paced: f64, speed: f64, duration: f64) {
        let before = self.node(|node| node.paced <= paced).speed;
        let mut clip = self.clip_at(paced);
        let easing = |from: f64, to: f64| {
            (0..PARTS).map(move |part| {
                let share = (f64::from(part) + 0.5) / f64::from(PARTS);
                let eased = share * share * (3.0 - 2.0 * share);
                (
                    from + (to - from) * eased,
                    EASING_SHARE * duration / f64::from(PARTS),
                )
            })
        };
        let middle = (speed, (1.0 - 2.0 * EASING_SHARE) * duration);
        self.nodes.clear();
        for (speed, length) in easing(before, speed)
            .chain([middle])
            .chain(easing(speed, 1.0))
            .chain([(1.0, 0.0)])
        {
            self.nodes.push(Node { paced, clip, speed });
            paced += speed * length;
            clip += length;
        }
    }

    fn node(&self, is_reached: impl Fn(&Node) -> bool) -> Node {
        let reached = self
            .nodes
            .get(self.nodes.partition_point(is_reached).max(1) - 1);
        reached.copied().unwrap_or(Node {
            paced: 0.0,
            clip: 0.0,
            speed: 1.0,
        })
    }

    pub fn paced_at(&self, clip: f64) -> f64 {
        let node = self.node(|node| node.clip <= clip);
        node.paced + (clip - node.clip) * node.speed
    }

    pub fn clip_at(&self, paced: f64) -> f64 {
        let node = self.node(|node| node.paced <= paced);
        node.clip + (paced - node.paced) / node.speed
    }
}
