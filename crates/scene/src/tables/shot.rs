//! The keys of `[[shot]]`.

use carom_model::{Bounds, Pacing, Transition};
use serde_json::{Value as Json, json};

use crate::keys::vars::VarsKey;
use crate::syntax::{Node, Problems, Slot, Unchecked, Value, keywords, table};

keywords!(Transition { Cut = "cut", Fade = "fade", Slide = "slide" });

table! {
    ShotKeys {
        /// What later shots, and `--set`, call it.
        name: Option<String>;
        /// The file of its scene. Default: the scene is written in the shot.
        scene: Option<String>;
        /// In place of `scene`: the name of an earlier shot, whose very motion is shown again.
        replay: Option<String>;
        /// As `--seed`. Default: the film's, or else the scene's.
        seed: Option<i64>;
        /// As `--set`, as in `{ "camera.zoom" = 2 }`.
        set: Option<AnyTable>;
        /// Values for the scene's `[vars]`, as formulas of the film.
        vars: VarsKey, = {};
        /// By table: a formula that says which rows of its `data` to keep.
        rows: Option<AnyTable>;
        /// Its length in seconds, whatever a `stop` says. Default: the scene's, or that of `from` to `to`.
        duration: Option<f64>, in Bounds::POSITIVE;
        /// The simulated time at which it begins. Default: the scene's start.
        from: Option<Unchecked>, in Bounds::FINITE;
        /// The simulated time at which it ends. Default: the scene's end.
        to: Option<Unchecked>, in Bounds::FINITE;
        /// A steady pace, in place of the scene's `time.speed`, pauses and slow motion.
        speed: Option<f64>, in Pacing::SPEEDS;
        /// Into this shot: `"cut"`, `"fade"` or `"slide"`; or `{ kind = "fade", duration = 0.5 }`.
        transition: TransitionValue, = "cut";
    }
}

table! {
    TransitionKeys {
        /// `"cut"`, `"fade"` or `"slide"`.
        kind: Transition, = "fade";
        /// The two shots overlap for so many seconds.
        duration: f64, in Bounds::real(0.0, 3600.0), = 0.5;
    }
}

#[derive(Clone, Debug)]
pub struct TransitionValue {
    pub kind: Transition,
    pub seconds: f64,
}

impl Value for TransitionValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        let keys = match node.get_ref().is_table() {
            true => TransitionKeys::read(node, slot, problems)?,
            false => {
                let mut keys = TransitionKeys::default();
                keys.kind.value = Transition::read(node, slot, problems)?;
                keys
            }
        };
        if *keys.kind == Transition::Cut {
            problems.no_effect(keys.duration.span, "duration", "a cut takes no time");
            return Some(TransitionValue {
                kind: Transition::Cut,
                seconds: 0.0,
            });
        }
        Some(TransitionValue {
            kind: *keys.kind,
            seconds: *keys.duration,
        })
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [Transition::schema(bounds), TransitionKeys::schema(bounds)] })
    }
}

/// Its keys are the user's, and are read once the shot's scene is known.
#[derive(Clone, Debug)]
pub struct AnyTable;

impl Value for AnyTable {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<AnyTable> {
        node.get_ref()
            .as_table()
            .map(|_| AnyTable)
            .or_else(|| slot.mismatch(node, "a table", problems))
    }

    fn schema(_: Bounds) -> Json {
        json!({ "type": "object" })
    }
}
