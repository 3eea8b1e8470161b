//! Any text, put where a formula can stand, either gives an error that can be shown, or can be worked out.
//!
//!     cargo +nightly fuzz run formula -- -dict=fuzz/formula.dict
#![no_main]

const SCENE: &str = r#"
canvas = { width = 32, height = 32 }
time = { fps = 5, frames = 2 }
vars.score = 0
obstacle = [{ name = "o", shape = "disc", radius = 2 }]

[[rule]]
name = "r"

[[ball]]
name = "a"
count = 2
radius = 3
velocity = [90, 50]
vars = { hp = 2, who = "'Ann'" }
"#;

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (place, formula) = input;
    let keys = [
        "spin",
        "glow",
        "label",
        "color",
        "[[rule]]\nset.hp",
        "[[rule]]\non = 'condition'\nbody = 'a'\nadd.score = 1\nif",
        "[[text]]\ntext",
    ];
    let key = keys[usize::from(place) % keys.len()];
    match format!("{SCENE}{key} = \"{formula}\"").parse::<carom::Scene>() {
        // A value that is out of bounds is an orderly end.
        Ok(scene) => scene.frames().take_while(Result::is_ok).for_each(drop),
        Err(error) => assert!(error.to_string().contains("error")),
    }
});
