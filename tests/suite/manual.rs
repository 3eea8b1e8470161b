//! The examples in the README and the manual.

use crate::support::*;

fn page(name: &str) -> String {
    std::fs::read_to_string(root().join(name)).unwrap()
}

/// The fenced blocks of one language.
fn blocks(name: &str, language: &str) -> Vec<String> {
    page(name)
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
        .collect()
}

#[test]
fn every_scene_in_the_manual_is_free_of_errors_and_warnings() {
    let pages = [
        "README.md",
        "docs/scenes.md",
        "docs/rules.md",
        "docs/looks.md",
    ]
    .map(|name| blocks(name, "toml"));
    // Each of the tutorial's steps adds to those before it.
    let steps = blocks("docs/tutorial.md", "toml");
    let scenes: Vec<String> = pages
        .concat()
        .into_iter()
        .chain((1..=steps.len()).map(|count| steps[..count].concat()))
        .collect();
    assert!(scenes.len() >= 11);
    for text in scenes.iter() {
        assert_eq!(
            Folder::with(text)
                .ok("render a.toml -o a.png --frames 30 --scale 0.2")
                .err,
            ""
        )
    }
    assert!(page("README.md").contains(&example("thirty-balls")));
}

#[test]
fn the_manual_mentions_every_key_and_flag() {
    let folder = Folder::new();
    let manual = ["scenes", "rules", "looks", "commands", "testing"]
        .map(|name| page(&format!("docs/{name}.md")))
        .concat();
    let mut open =
        vec![serde_json::from_str::<serde_json::Value>(&folder.ok("schema").out).unwrap()];
    while let Some(node) = open.pop() {
        for key in node["properties"]
            .as_object()
            .into_iter()
            .flat_map(|keys| keys.keys())
        {
            assert!(
                [format!("`{key}`"), format!("{key} ="), format!("[{key}]")]
                    .iter()
                    .any(|form| manual.contains(form)),
                "{key}"
            );
        }
        open.extend(
            node.as_object()
                .into_iter()
                .flat_map(|map| map.values())
                .chain(node.as_array().into_iter().flatten())
                .cloned(),
        );
    }
    for command in ["render", "trace", "test", "gallery", "new", "preview"] {
        let help = folder.ok(&format!("{command} --help")).out;
        for flag in help
            .split_whitespace()
            .filter(|word| word.starts_with("--"))
        {
            assert_has(&manual, flag);
        }
    }
}

#[test]
#[cfg(unix)]
fn the_recipes_in_the_manual_work() {
    let folder = Folder::new();
    let recipe = blocks("docs/testing.md", "sh").concat();
    folder.write("scenes/a.toml", BUSY);
    Run::of(&mut folder.shell(&recipe)).expect(1, &["no golden yet"]);
    assert_eq!(folder.list("output"), ["gallery", "junit.xml", "report"]);
    folder.ok("test --update");
    Run::of(&mut folder.shell(&recipe)).expect(0, &[]);
    Run::of(&mut folder.shell(&blocks("docs/machines.md", "sh").concat()))
        .expect(0, &["film.gif: 300 frames"]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs ffmpeg"]
fn the_tutorial_ends_with_a_short_that_has_sound() {
    let folder = Folder::new();
    folder.write("short.toml", blocks("docs/tutorial.md", "toml").concat());
    Run::of(&mut folder.shell(&blocks("docs/tutorial.md", "sh").concat()))
        .expect(0, &["overlay.mov"]);
    assert_has(
        &crate::video::probe(&folder, "short.mp4"),
        "width=1080\nheight=1920\n",
    );
    let sound = crate::video::decode(&folder, "short.mp4", crate::video::SOUND);
    // The ball escapes, and so ends the clip early.
    assert!((5..19).contains(&(sound.len() / 96_000)) && sound.iter().any(|&byte| byte != 0));
}
