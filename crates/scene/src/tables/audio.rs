//! `[[audio]]`.

use carom_base::error::short;
use carom_model::{Backing, Bounds, Play};

use crate::compile::Scope;
use crate::keys::Context;
use crate::syntax::{Node, PlannedInClip, Slot, Value, table};

table! {
    AudioKeys {
        /// A [recording](sound.md#recordings). Default: required.
        file: Option<String>;
        /// When it begins, in seconds of the clip.
        start: f64, in Bounds::NOT_NEGATIVE, = 0;
        /// Where in the file it begins, in seconds.
        offset: f64, in Bounds::NOT_NEGATIVE, = 0;
        /// From 0 to 10, where 1 is as recorded: a number, or [keyframes](formulas.md#keyframes) over the seconds of the
        /// clip.
        volume: PlannedInClip, in Bounds::real(0.0, Play::MAX_VOLUME), = 1;
        /// It fades in for so many seconds, and out before its own end or the clip's.
        fade: f64, in Bounds::real(0.0, 3600.0), = 0;
        /// At the end of the file it goes on from the file's beginning, with no gap.
        r#loop: bool, = false;
    }
}

pub fn read(node: &Node, context: &mut Context) -> Option<Backing> {
    let problems = &mut *context.problems;
    let scope = Scope::of_scene(context.symbols, context.symbols.seed.named("audio"));
    let slot = Slot {
        scope: Some(&scope),
        ..Slot::new("[[audio]]")
    };
    let keys = AudioKeys::read(node, slot, problems)?;
    let Some(name) = keys.file.as_ref() else {
        return problems.missing(
            keys.file.span,
            keys.span,
            "[[audio]] needs `file`",
            "add `file = \"song.mp3\"`",
        );
    };
    let recording = context.assets.recording(name, keys.file.span, problems)?;
    if *keys.offset >= recording.seconds() {
        let hint = format!("`{name}` lasts {} s", short(recording.seconds()));
        return problems.error(
            keys.offset.span,
            "`offset` is past the end of the recording",
            hint,
        );
    }
    let length = f64::from(context.clock.frames) / context.clock.fps;
    if *keys.start >= length {
        problems.warn(
            keys.start.span,
            "this recording is never heard",
            format!("the clip ends at {} s", short(length)),
        );
    }
    Some(Backing {
        recording,
        start: *keys.start,
        offset: *keys.offset,
        volume: keys.volume.value.0,
        fade: *keys.fade,
        loops: *keys.r#loop,
    })
}
