//! Works on one version of a film.

use std::sync::Mutex;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use carom_base::error::Result;
use carom_base::sync::lock;
use carom_play::preview::{FilmLookAhead, FilmSound, FilmViewer, Progress};
use carom_play::{Animation, FrameSource};
use carom_sim::Supervisor;

use super::order::{Order, PngPicture};

/// Runs until `supervisor` stops it, or a shot fails.
pub fn serve(
    animation: &Animation,
    progress: &Mutex<Progress>,
    supervisor: &Supervisor,
    inbox: &Receiver<Order>,
) -> Result<()> {
    let source = FrameSource::new(animation, 1.0)?;
    *lock(progress) = Progress::of_clip(source.length);
    let repeat = |step: &mut dyn FnMut() -> Result<bool>| {
        while !supervisor.is_stopped() {
            match step() {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => return lock(progress).failure = Some(error.to_string()),
            }
        }
    };
    let mut look_ahead = FilmLookAhead::new(source);
    let mut sound = FilmSound::new(source);
    let mut viewer = FilmViewer::new(source);
    std::thread::scope(|scope| {
        scope.spawn(|| repeat(&mut || look_ahead.step(progress)));
        scope.spawn(|| repeat(&mut || sound.step(progress)));
        while !supervisor.is_stopped() {
            // The page may have hung up, or may do so meanwhile.
            match inbox.recv_timeout(Duration::from_millis(20)) {
                Ok(Order::Picture {
                    number,
                    scale,
                    reply,
                    ..
                }) if !reply.is_closed() => {
                    let picture = viewer.picture(number, scale);
                    drop(reply.send(picture.map(|picture| PngPicture::new(picture, source.scene))));
                }
                Ok(Order::Body {
                    number,
                    pick,
                    reply,
                }) => drop(reply.send(viewer.body(number, pick))),
                _ => {}
            }
        }
    });
    Ok(())
}
