//! Works on one version of a film.

use std::sync::Mutex;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use carom_base::error::{Error, Result};
use carom_base::geom::{Vec2, vec2};
use carom_base::sync::lock;
use carom_encode::png;
use carom_play::{Animation, FrameSeeker, FrameSource, Listener, Lossy};
use carom_sim::{Record, Supervisor};

use super::inspection;
use super::progress::{MOST_SOUND, Progress};
use super::viewer::{Order, Picture};

/// Runs until `supervisor` stops it, or a shot fails.
pub fn serve(
    animation: &Animation,
    progress: &Mutex<Progress>,
    supervisor: &Supervisor,
    inbox: &Receiver<Order>,
) -> Result<()> {
    let source = FrameSource::new(animation, 1.0)?;
    *lock(progress) = Progress::of_clip(source.length);
    let fail = |error: Error| lock(progress).failure = Some(error.to_string());
    std::thread::scope(|scope| {
        scope.spawn(|| look_ahead(source, progress, supervisor).map_err(fail));
        scope.spawn(|| mix(source, progress, supervisor).map_err(fail));
        let mut seeker = source.seeker();
        while !supervisor.is_stopped() {
            // The page may have hung up, or may do so meanwhile.
            match inbox.recv_timeout(Duration::from_millis(20)) {
                Ok(Order::Picture {
                    number,
                    scale,
                    reply,
                    ..
                }) if !reply.is_closed() => {
                    drop(reply.send(picture(animation, &mut seeker, number, scale)));
                }
                Ok(Order::Body {
                    number,
                    pick,
                    reply,
                }) => {
                    drop(
                        reply.send(
                            animation
                                .world_at(number)
                                .map(|world| inspection::body(world.state(), pick)),
                        ),
                    );
                }
                _ => {}
            }
        }
    });
    Ok(())
}

fn look_ahead(
    source: FrameSource,
    progress: &Mutex<Progress>,
    supervisor: &Supervisor,
) -> Result<()> {
    let mut worlds = source.animation.worlds(Record {
        hits: true,
        ..Record::default()
    });
    for frame in (0..source.length).take_while(|_| !supervisor.is_stopped()) {
        let (world, own_frame) = worlds.open(frame)?;
        world.advance_to_frame(own_frame)?;
        let mut progress = lock(progress);
        if own_frame == 0 {
            progress.timeline.begin_shot();
        }
        // What happened before a shot begins has no place on the timeline.
        progress
            .timeline
            .note(Some(frame).filter(|_| own_frame > 0), world.state());
        progress.ready = frame + 1;
    }
    lock(progress).warnings = worlds
        .warnings()
        .iter()
        .map(|warning| warning.render(false))
        .collect();
    Ok(())
}

fn mix(source: FrameSource, progress: &Mutex<Progress>, supervisor: &Supervisor) -> Result<()> {
    let heard = source
        .length
        .min((MOST_SOUND as f64 * source.scene.clock.fps).ceil() as u32);
    let write = &mut |samples: &[i16]| {
        lock(progress).add_sound(samples);
        if supervisor.is_stopped() {
            Err(Error::failed("the run was stopped"))
        } else {
            Ok(())
        }
    };
    if source.scene.has_sound() {
        source.listen(Listener {
            frames: 0..heard,
            lossy: Lossy::Decoded,
            write,
        })?;
        lock(progress).is_sound_whole = true;
    }
    Ok(())
}

fn picture<'a>(
    animation: &'a Animation,
    seeker: &mut FrameSeeker<'a>,
    number: u32,
    scale: f64,
) -> Result<Picture> {
    if seeker.view.scale != scale {
        *seeker = FrameSource::new(animation, scale)?.seeker();
    }
    let frame = seeker.frame(number)?;
    let (shot, _) = animation.shot(animation.scene.shot_at(number))?;
    let view = seeker.view_of(shot)?.through(
        seeker
            .world(number)
            .and_then(|world| world.state().framing()),
        &shot.scene.canvas,
    );
    let margin = (vec2(frame.width.into(), frame.height.into()) - view.bounds().max) / 2.0;
    Ok(Picture {
        png: png::still(&frame, !animation.scene.background().is_opaque(), None),
        is_exact: true,
        corners: [Vec2::ZERO - margin, view.bounds().max + margin]
            .map(|corner| view.to_world(corner)),
    })
}
