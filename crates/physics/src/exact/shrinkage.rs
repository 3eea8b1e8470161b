//! A jam makes a ball a hair smaller. A rule that changes the ball gives it its full size again, if there is room.

use carom_base::geom::Rect;

use super::state::Exact;

impl Exact {
    /// For a ball whose path has just been given its full radius. With that it might overlap what it touches, and
    /// then pass through it.
    pub fn keep_shrinkage_if_needed(&mut self, slot: usize) {
        if self.details[slot].shrinkage == 0.0 {
            return;
        }
        if self.has_room(slot) {
            self.details[slot].shrinkage = 0.0;
        } else {
            self.paths[slot].radius -= self.details[slot].shrinkage;
        }
    }

    fn has_room(&mut self, slot: usize) -> bool {
        let path = self.paths[slot];
        let mut least_distance = f64::INFINITY;
        self.neighbours.clear();
        self.grid
            .near(path.position, path.radius, &mut self.neighbours);
        for other in self.neighbours.iter().map(|&other| other as usize) {
            if other != slot
                && !self.balls[slot].passes
                && !self.balls[other].passes
                && !self.ignore_each_other(slot, other)
            {
                let between_centres = self.paths[other].position_at(path.since) - path.position;
                least_distance =
                    least_distance.min(between_centres.length() - self.paths[other].radius);
            }
        }
        let arena = self.scenery.arena();
        arena.pieces_near(Rect::around(path.position, path.radius), |piece| {
            let (owner, piece) = arena.pieces[piece];
            if self.scenery.is_solid(owner, self.details[slot].table) {
                let gap = self
                    .scenery
                    .obstacle(owner)
                    .gap(piece, path.position, path.since);
                least_distance = least_distance.min(gap.distance);
            }
        });
        least_distance >= path.radius - self.slack()
    }
}
