//! Draws the frames of one version of a scene, on a thread of its own.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};

use crate::encode::png;
use crate::error::Result;
use crate::pipeline::{Animation, FrameSeeker, FrameSource};

/// Recent frames are kept up to this many bytes, so that stepping back and looping need no new simulation.
const CACHE_BYTES: usize = 64 << 20;
const CACHE_FRAMES: usize = 4096;

type Order = (u32, Sender<Result<Vec<u8>>>);

/// Its thread stops, even in the middle of a long seek, once this is dropped.
pub struct Session {
    orders: Sender<Order>,
    _alive: Arc<()>,
}

impl Session {
    pub fn start(animation: Animation) -> Session {
        let (orders, inbox) = channel();
        let alive = Arc::new(());
        let watch = Arc::downgrade(&alive);
        std::thread::spawn(move || {
            animation
                .frame_source(1.0)
                .map(|source| work(source, &inbox, &watch))
        });
        Session {
            orders,
            _alive: alive,
        }
    }

    /// The frame arrives as a PNG file; nothing does if there is no such frame, or the session ends first.
    pub fn order(&self, frame: u32) -> Receiver<Result<Vec<u8>>> {
        let (reply, answer) = channel();
        let _ = self.orders.send((frame, reply));
        answer
    }
}

fn work(source: FrameSource, inbox: &Receiver<Order>, alive: &Weak<()>) {
    let mut seeker = FrameSeeker::new(source);
    let mut cache = VecDeque::<(u32, Vec<u8>)>::new();
    let mut cached_bytes = 0;
    for (number, reply) in inbox.iter().filter(|order| order.0 < source.prepass.frames) {
        if let Some((_, png)) = cache.iter().find(|entry| entry.0 == number) {
            let _ = reply.send(Ok(png.clone()));
            continue;
        }
        let mut steps =
            std::iter::from_fn(|| (alive.strong_count() > 0).then(|| seeker.work_toward(number)));
        let Some(drawn) = steps.find_map(Result::transpose) else {
            return;
        };
        let png = drawn
            .map(|frame| png::still(&frame, !source.scene.canvas.background.is_opaque(), None));
        match &png {
            Ok(png) => {
                cached_bytes += png.len();
                cache.push_back((number, png.clone()));
            }
            Err(_) => seeker = FrameSeeker::new(source),
        }
        while cached_bytes > CACHE_BYTES || cache.len() > CACHE_FRAMES {
            cached_bytes -= cache.pop_front().map_or(0, |(_, png)| png.len());
        }
        let _ = reply.send(png);
    }
}
