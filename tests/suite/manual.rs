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
        "docs/camera.md",
        "docs/drawings.md",
        "docs/links.md",
        "docs/sound.md",
        "docs/formulas.md",
        "docs/recipes.md",
        "docs/testing.md",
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
    assert!(page("README.md").contains(example("thirty-balls").split("\n[test]").next().unwrap()));
}

/// The section of a page that has `heading`, with its subsections.
fn section(name: &str, heading: &str) -> String {
    let page = page(&format!("docs/{name}.md"));
    let mut sections = page.split("\n## ");
    let found = sections.find(|section| section.lines().next().unwrap().contains(heading));
    found
        .unwrap_or_else(|| panic!("{name} has no section on {heading}"))
        .to_owned()
}

/// Whether `word` stands as a whole word in the `code` of a text, outside its fenced examples.
fn is_explained(text: &str, word: &str) -> bool {
    let prose: String = text.split("```").step_by(2).collect();
    let mut code = prose.split('`').skip(1).step_by(2);
    code.any(|code| {
        code.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))
            .any(|found| found == word)
    })
}

/// Every key at any depth below a node of the schema.
fn keys_below(node: &serde_json::Value, keys: &mut std::collections::BTreeSet<String>) {
    if let Some(properties) = node["properties"].as_object() {
        keys.extend(properties.keys().cloned());
    }
    let members = node
        .as_object()
        .into_iter()
        .flat_map(|members| members.values());
    for child in members.chain(node.as_array().into_iter().flatten()) {
        keys_below(child, keys);
    }
}

#[test]
fn each_key_is_explained_in_the_section_on_its_table() {
    let schema: serde_json::Value = serde_json::from_str(&Folder::new().ok("schema").out).unwrap();
    let conventions = section("scenes", "Conventions");
    let colors = section("looks", "Colours") + &section("formulas", "Keyframes");
    let layouts = section("scenes", "Layouts");
    let pictures = section("looks", "Pictures");
    for (table, node) in schema["properties"].as_object().unwrap() {
        let text = match table.as_str() {
            "version" | "seed" | "vars" => {
                assert!(is_explained(&conventions, table));
                continue;
            }
            "ball" | "block" | "obstacle" => {
                section("scenes", &format!("[[{table}]]"))
                    + &conventions
                    + &colors
                    + &layouts
                    + &pictures
            }
            "rule" => {
                page("docs/rules.md")
                    + &page("docs/sound.md")
                    + &section("drawings", "Bursts")
                    + &conventions
                    + &colors
            }
            "link" => section("links", "[[link]]") + &conventions + &colors,
            "force" => section("links", "[[force]]"),
            "audio" => section("sound", "[[audio]]") + &colors,
            "camera" => section("camera", "[camera]") + &conventions + &colors,
            "draw" => {
                section("drawings", "[[draw]]")
                    + &conventions
                    + &colors
                    + &pictures
                    + &section("looks", "[[text]]")
            }
            "chart" => section("drawings", "[[chart]]") + &conventions + &colors,
            "canvas" | "time" => section("scenes", &format!("[{table}]")) + &conventions + &colors,
            "text" => section("looks", "[[text]]") + &conventions + &colors,
            _ => section("scenes", &format!("[{table}]")) + &conventions,
        };
        let mut keys = Default::default();
        keys_below(node, &mut keys);
        assert!(!keys.is_empty());
        for key in keys {
            assert!(is_explained(&text, &key), "`{key}` of `{table}`");
        }
    }
}

#[test]
fn each_flag_is_explained() {
    let manual = page("docs/commands.md") + &page("docs/sound.md") + &page("docs/testing.md");
    for command in [
        "render", "trace", "find", "test", "gallery", "new", "compose", "preview",
    ] {
        let help = Folder::new().ok(&format!("{command} --help")).out;
        let flags: Vec<&str> = help
            .split_whitespace()
            .filter(|word| word.starts_with("--"))
            .map(|word| word.trim_end_matches(','))
            .collect();
        assert!(flags.len() > 2);
        for flag in flags {
            assert!(is_explained(&manual, flag), "{flag}");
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
