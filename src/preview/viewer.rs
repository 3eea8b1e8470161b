//! Answers the page's orders for pictures and bodies, in one run.

use carom_base::error::Result;
use carom_base::geom::Vec2;
use carom_base::pixels::Frame;
use carom_base::sync::lock;
use carom_encode::png;
use carom_render::{Trails, View};

use super::checkpoints::Checkpoints;
use super::inspection::{self, Pick};
use super::lookahead::Run;
use super::playhead::{Playhead, Position};

use serde_json::Value;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;

/// So many tabs can play at once, each carrying on from its last frame.
const MOST_PLAYHEADS: usize = 4;
/// A trail that shows for more frames than this has checkpoints of its own.
const LONG_TRAIL: u32 = 40;
const MOST_TRAIL_BYTES: usize = 200_000_000;
/// A window has been resized once its new view has been the only one for this long.
const SETTLING: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);

pub type Reply<T> = oneshot::Sender<Result<T>>;

pub enum Order {
    Picture {
        number: u32,
        scale: f64,
        is_quick: bool,
        reply: Reply<Picture>,
    },
    Body {
        number: u32,
        pick: Pick,
        reply: Reply<Value>,
    },
}

pub struct Picture {
    pub png: Vec<u8>,
    /// Whether it is sure to have the very pixels of a render.
    pub is_exact: bool,
    pub corners: [Vec2; 2],
}

pub struct Viewer<'r, 'a> {
    run: &'r Run<'a>,
    /// The playheads not in use, the latest last.
    playheads: Mutex<Vec<Playhead<'a>>>,
    trails: Mutex<Option<(View, Checkpoints<Trails>)>>,
    /// The view of the latest picture, and since when it has been so.
    latest_view: Mutex<Option<(View, Instant)>>,
}

impl<'r, 'a> Viewer<'r, 'a> {
    pub fn new(run: &'r Run<'a>) -> Viewer<'r, 'a> {
        Viewer {
            run,
            playheads: Mutex::default(),
            trails: Mutex::default(),
            latest_view: Mutex::default(),
        }
    }

    pub fn answer(&self, order: Order) {
        match order {
            Order::Picture {
                number,
                scale,
                is_quick,
                reply,
            } => {
                let picture = self.picture(number, scale, is_quick, &|| !reply.is_closed());
                self.send(reply, picture);
            }
            Order::Body {
                number,
                pick,
                reply,
            } => {
                let next = number + self.run.memory.lead + 1;
                let position = Position::at(self.run, None, next, &|| !reply.is_closed());
                self.send(
                    reply,
                    position.map(|position| inspection::body(position.world.state(), pick)),
                );
            }
        }
    }

    /// A run that has stopped gives no answer, so that the order goes to the next.
    fn send<T>(&self, reply: Reply<T>, answer: Result<T>) {
        if !self.run.supervisor.is_stopped() {
            let _ = reply.send(answer);
        }
    }

    /// A quick one leaves out the trail that has faded below half a level.
    fn picture(
        &self,
        number: u32,
        scale: f64,
        is_quick: bool,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Picture> {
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

        outcome?;
        let png = png::still(&frame[0], !run.scene.canvas.background.is_opaque(), None);
        Ok(Picture {
            png,
            is_exact,
            corners,
        })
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
            *latest = Some((view, Instant::now()));
        }
    }

    /// If trails are long, draws them ahead in the view that is in use, until the run is stopped.
    pub fn draw_trails_ahead(&self) -> Result<()> {
        let run = self.run;
        if run.memory.redrawn.is_some()
            || run
                .memory
                .showing
                .is_some_and(|showing| showing <= LONG_TRAIL)
        {
            return Ok(());
        }
        let mut playhead: Option<Playhead> = None;
        while !run.supervisor.is_stopped() {
            let is_new = |&(view, since): &(View, Instant)| {
                playhead
                    .as_ref()
                    .is_none_or(|playhead| playhead.view != view && since.elapsed() > SETTLING)
            };
            let new_view = lock(&self.latest_view).filter(is_new);
            if let Some((view, _)) = new_view {
                playhead = Some(Playhead::new(run, view));
                *lock(&self.trails) = Some((view, Checkpoints::new(MOST_TRAIL_BYTES)));
            }
            let ready = lock(run.progress).ready;
            let is_behind = |playhead: &&mut Playhead| {
                ready > 0 && playhead.drawn.end < ready + run.memory.lead
            };
            match playhead.as_mut().filter(is_behind) {
                Some(playhead) => self.draw_next_trail(playhead)?,
                None => std::thread::sleep(POLL),
            }
        }
        Ok(())
    }

    fn draw_next_trail(&self, playhead: &mut Playhead<'a>) -> Result<()> {
        let began = Instant::now();
        playhead.draw_to(self.run, playhead.drawn.end, &mut [], &|| true)?;
        if let Some((_, checkpoints)) = lock(&self.trails).as_mut()
            && checkpoints.note_work(began.elapsed())
        {
            let trails = playhead.trails();
            let bytes = trails.bytes();
            checkpoints.add(playhead.drawn.end, trails, bytes);
        }
        Ok(())
    }
}
