//! Gives the pictures and the bodies of one run.

use std::sync::Mutex;
use std::time::Duration;

use carom_base::error::Result;
use carom_base::geom::Vec2;
use carom_base::pixels::Frame;
use carom_base::sync::lock;
use carom_render::{Trails, View};
use serde_json::Value;

use super::checkpoints::Checkpoints;
use super::inspection::{self, Pick};
use super::playhead::{Playhead, Position};
use super::run::Run;

/// So many tabs can play at once, each carrying on from its last frame.
const MOST_PLAYHEADS: usize = 4;
/// A trail that shows for more frames than this has checkpoints of its own.
const LONG_TRAIL: u32 = 40;
const MOST_TRAIL_BYTES: usize = 200_000_000;
/// A window has been resized once its new view has been the only one for this long.
const SETTLING: Duration = Duration::from_secs(1);

pub struct Picture {
    pub frame: Frame,
    /// Whether it is sure to have the very pixels of a render.
    pub is_exact: bool,
    /// The top left and the bottom right, in the world.
    pub corners: [Vec2; 2],
}

pub struct Viewer<'a> {
    run: &'a Run,
    /// The playheads not in use, the latest last.
    playheads: Mutex<Vec<Playhead<'a>>>,
    trails: Mutex<Option<(View, Checkpoints<Trails>)>>,
    /// The one that draws those.
    trail_playhead: Mutex<Option<Playhead<'a>>>,
    /// The view of the latest picture, and since when it has been so.
    latest_view: Mutex<Option<(View, Duration)>>,
}

impl<'a> Viewer<'a> {
    pub fn new(run: &'a Run) -> Viewer<'a> {
        Viewer {
            run,
            playheads: Mutex::default(),
            trails: Mutex::default(),
            trail_playhead: Mutex::default(),
            latest_view: Mutex::default(),
        }
    }

    /// The page's `Body`; `None` if it was no longer wanted.
    pub fn body(
        &self,
        number: u32,
        pick: Pick,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Option<Value>> {
        let next = number + self.run.memory.lead + 1;
        let mut position = Position::before(self.run, None, next);
        let is_there = position.advance_to(self.run, next, is_wanted)?;
        Ok(is_there.then(|| inspection::body(position.world.state(), pick)))
    }

    /// A quick one leaves out the trail that has faded below half a level. `None` if it was no longer wanted; asking
    /// again then carries on.
    pub fn picture(
        &self,
        number: u32,
        scale: f64,
        is_quick: bool,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Option<Picture>> {
        let run = self.run;
        let view = View::new(&run.scene.canvas, scale)?;
        self.note_view(view);
        let step = number + run.memory.lead;
        let first_needed = run.memory.first_needed(step);
        let first = match run.memory.showing.filter(|_| is_quick) {
            Some(showing) => first_needed.max(step.saturating_sub(showing)),
            None => first_needed,
        };

        let mut playhead = self.playhead_for(view, first, step);
        let mut frame = [Frame::blank(view.size)];
        let outcome = playhead.draw_to(run, step, &mut frame, is_wanted);
        let is_exact = playhead.drawn.start <= first_needed;
        let corners = playhead.corners(run);
        let mut playheads = lock(&self.playheads);
        playheads.push(playhead);
        if playheads.len() > MOST_PLAYHEADS {
            playheads.remove(0);
        }
        drop(playheads);

        let [frame] = frame;
        Ok(outcome?.then_some(Picture {
            frame,
            is_exact,
            corners,
        }))
    }

    /// One that can draw `step` with the trails from `first` on, and has the least to draw for it.
    fn playhead_for(&self, view: View, first: u32, step: u32) -> Playhead<'a> {
        let mut idle = lock(&self.playheads);
        let merit =
            |playhead: &Playhead| playhead.leads_to(first, step).then_some(playhead.drawn.end);
        let best = (0..idle.len())
            .filter(|&index| idle[index].view == view)
            .max_by_key(|&index| merit(&idle[index]));
        let found = best.map(|index| idle.remove(index));
        drop(idle);

        let mut playhead = found.unwrap_or_else(|| Playhead::new(self.run, view));
        if !playhead.leads_to(first, step) {
            playhead.restart(first);
        }
        let trails = lock(&self.trails)
            .as_ref()
            .filter(|trails| trails.0 == view)
            .and_then(|trails| trails.1.before(step));
        if let Some(trails) =
            trails.filter(|trails| trails.next > playhead.drawn.end + LONG_TRAIL / 4)
        {
            playhead.restore(&trails);
        }
        playhead
    }

    fn note_view(&self, view: View) {
        let mut latest = lock(&self.latest_view);
        if latest.is_none_or(|latest| latest.0 != view) {
            *latest = Some((view, (self.run.clock)()));
        }
    }

    /// Whether seeking would be slow without [`Viewer::draw_trail_ahead`].
    pub fn has_long_trails(&self) -> bool {
        let memory = self.run.memory;
        memory.redrawn.is_none() && memory.showing.is_none_or(|showing| showing > LONG_TRAIL)
    }

    /// Draws one more step of the trails in the view that is in use. Returns false if there is none to draw just now.
    pub fn draw_trail_ahead(&self) -> Result<bool> {
        let run = self.run;
        let began = (run.clock)();
        let mut playhead = lock(&self.trail_playhead);
        let is_new = |&(view, since): &(View, Duration)| {
            playhead
                .as_ref()
                .is_none_or(|playhead| playhead.view != view && began > since + SETTLING)
        };
        let new_view = lock(&self.latest_view).filter(is_new);
        if let Some((view, _)) = new_view {
            *playhead = Some(Playhead::new(run, view));
            *lock(&self.trails) = Some((view, Checkpoints::new(MOST_TRAIL_BYTES)));
        }
        let ready = lock(&run.progress).ready;
        let is_behind =
            |playhead: &&mut Playhead| ready > 0 && playhead.drawn.end < ready + run.memory.lead;
        let Some(playhead) = playhead.as_mut().filter(is_behind) else {
            return Ok(false);
        };
        playhead.draw_to(run, playhead.drawn.end, &mut [], &|| true)?;
        if let Some((_, checkpoints)) = lock(&self.trails).as_mut()
            && checkpoints.note_work((run.clock)() - began)
        {
            let trails = playhead.trails();
            let bytes = trails.bytes();
            checkpoints.add(playhead.drawn.end, trails, bytes);
        }
        Ok(true)
    }
}
