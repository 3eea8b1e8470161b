//! Any text either gives an error that can be shown, or loads and runs for a few frames.
//!
//!     mkdir -p fuzz/corpus/scene && cargo +nightly fuzz run scene fuzz/corpus/scene scenes
#![no_main]

const FRAMES: usize = 3;
/// Larger scenes are only loaded: they are slow by right, and would hide a hang.
const MAX_BODIES: usize = 300;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<carom::Scene>() {
        Ok(scene) if is_brief(text) => run(&scene),
        Ok(_) => {}
        Err(error) => assert!(error.to_string().contains("error")),
    }
});

/// These keys make carom run the whole scene before its first frame.
fn is_brief(text: &str) -> bool {
    !text.contains("stop") && !text.contains("image")
}

fn run(scene: &carom::Scene) {
    for state in scene.states().take(FRAMES) {
        // Too many collisions is an orderly end.
        let Ok(state) = state else { return };
        if state.bodies().len() > MAX_BODIES {
            return;
        }
        for body in state.bodies() {
            let values = [body.position(), body.velocity()].concat();
            assert!(values.iter().all(|value| value.is_finite()), "{body:?}");
        }
    }
    for frame in scene.frames().take(FRAMES) {
        // So is a picture past the limit.
        let Ok(frame) = frame else { return };
        let pixels = frame.width() as usize * frame.height() as usize;
        assert_eq!(frame.rgba().len(), 4 * pixels);
    }
}
