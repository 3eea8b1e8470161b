//! `[test]`.

use carom_model::{Bounds, Check, Claim, TestPlan};

use crate::compile::When;
use crate::keys::MAX_FRAMES;
use crate::syntax::{Node, OneOr, Problems, Slot, Value, table};

use serde_json::Value as Json;

table! {
    TestKeys {
        /// The frames that the golden keeps as pictures. One that `stop` or `--set` has cut off stands for the last.
        /// Default: the first, middle and last.
        frames: Option<Vec<f64>>, in Bounds::whole(0, MAX_FRAMES - 1);
        /// [Formulas that must hold](testing.md#saying-what-a-scene-is-for) at the last frame.
        expect: Option<OneOr<Claims, Vec<Claims>>>;
        /// Formulas that must hold at every frame.
        always: Option<OneOr<Claims, Vec<Claims>>>;
        /// The golden is drawn at this scale. 0.25 keeps a 1080×1920 scene quick to test.
        scale: f64, in Bounds::real(0.001, 100.0), = 1;
    }
}

/// The kept frames are checked against `length`, if there is one.
pub fn read(keys: &TestKeys, length: Option<u32>, problems: &mut Problems) -> TestPlan {
    let mut checks = Vec::new();
    for (key, is_always) in [(&keys.always, true), (&keys.expect, false)] {
        for Claims { text, claims } in key.as_ref().map_or(&[][..], OneOr::all).iter().cloned() {
            checks.push(Check {
                is_always,
                text,
                claims,
            });
        }
    }
    TestPlan {
        frames: kept_frames(keys, length, problems),
        scale: *keys.scale,
        checks,
    }
}

fn kept_frames(keys: &TestKeys, length: Option<u32>, problems: &mut Problems) -> Option<Vec<u32>> {
    let mut frames: Vec<u32> = keys
        .frames
        .as_ref()?
        .iter()
        .map(|&frame| frame as u32)
        .collect();
    frames.sort_unstable();
    frames.dedup();
    if let Some((last, length)) = frames
        .last()
        .zip(length)
        .filter(|&(&last, length)| last >= length)
    {
        let hint = format!("frames count from 0, and the last is {}", length - 1);
        problems.reject(
            keys.frames.span,
            format!("the scene has no frame {last}"),
            hint,
        );
    }
    Some(frames)
}

/// One formula of `expect` or `always`.
#[derive(Clone, Debug)]
pub struct Claims {
    text: String,
    claims: Vec<Claim>,
}

impl Value for Claims {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Claims> {
        let text = String::read(node, slot, problems)?;
        let site = slot.site(node.span(), When::Frame);
        match slot.scope?.claims(&text, &site) {
            Ok(claims) => Some(Claims { text, claims }),
            Err(mistake) => problems.mistake(node.span(), &text, mistake),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        String::schema(bounds)
    }
}
