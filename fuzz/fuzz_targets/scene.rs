//! Any text either loads or gives an error that can be shown.
//!
//!     mkdir -p fuzz/corpus/scene && cargo +nightly fuzz run scene fuzz/corpus/scene scenes
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = text.parse::<carom::Scene>() {
        assert!(error.to_string().contains("error"));
    }
});
