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

/// Adds the files that the manual's scenes name.
fn add_named_files(folder: &Folder) {
    for file in std::fs::read_dir(root().join("docs/files")).unwrap() {
        let file = file.unwrap();
        std::fs::copy(file.path(), folder.path("").join(file.file_name())).unwrap();
    }
    // A block that begins with a comment of one word is the file of that name.
    for text in blocks("docs/series.md", "toml") {
        let name = text.lines().next().and_then(|line| line.strip_prefix("# "));
        name.inspect(|name| folder.write(name, &text));
    }
}

#[test]
fn every_scene_in_the_manual_is_free_of_errors_and_warnings() {
    let files = std::fs::read_dir(root().join("docs")).unwrap();
    let pages: Vec<Vec<String>> = files
        .map(|file| format!("docs/{}", file.unwrap().file_name().display()))
        .filter(|name| name.ends_with(".md") && name != "docs/tutorial.md")
        .chain(["README.md".to_owned()])
        .map(|name| blocks(&name, "toml"))
        .collect();
    // Each of the tutorial's steps adds to those before it.
    let steps = blocks("docs/tutorial.md", "toml");
    let scenes: Vec<String> = pages
        .concat()
        .into_iter()
        .chain((1..=steps.len()).map(|count| steps[..count].concat()))
        .collect();
    assert!(scenes.len() >= 11);
    for text in scenes.iter() {
        let folder = Folder::with(text);
        add_named_files(&folder);
        assert_eq!(
            folder
                .ok("render a.toml -o a.png --frames 30 --scale 0.2")
                .err,
            ""
        );
    }
    assert!(page("README.md").contains(example("thirty-balls").split("\n[test]").next().unwrap()));
}

/// The section of a page that has `heading`, with its subsections.
fn section(name: &str, heading: &str) -> String {
    let page = page(&format!("docs/{name}.md"));
    let mut sections = page.split("\n## ").skip(1);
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
        let own = properties
            .iter()
            .filter(|(_, value)| value.get("$ref").is_none());
        keys.extend(own.map(|(key, _)| key.clone()));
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
    let pictures = section("looks", "Pictures") + &section("looks", "Shadows");
    for (table, node) in schema["properties"].as_object().unwrap() {
        let text = match table.as_str() {
            "version" | "seed" | "vars" => {
                assert!(is_explained(&conventions, table));
                continue;
            }
            "ball" | "block" | "body" | "obstacle" => {
                let short_form = table.replace("body", "ball");
                let shapes = if table == "body" {
                    section("bodies", "Shapes")
                } else {
                    String::new()
                };
                section("scenes", &format!("[[{short_form}]]"))
                    + &shapes
                    + &conventions
                    + &colors
                    + &layouts
                    + &pictures
            }
            "rule" => {
                page("docs/rules.md")
                    + &page("docs/sound.md")
                    + &section("drawings", "Bursts")
                    + &section("bodies", "Shattering")
                    + &conventions
                    + &colors
            }
            "link" => {
                section("links", "[[link]]")
                    + &section("bodies", "Machines")
                    + &conventions
                    + &colors
            }
            "include" | "formulas" => {
                assert!(is_explained(
                    &(page("docs/series.md") + &page("docs/formulas.md")),
                    table
                ));
                continue;
            }
            "controls" => {
                let keys = node["additionalProperties"]["properties"]
                    .as_object()
                    .unwrap();
                let text = section("preview", "Controls");
                assert!(keys.keys().all(|key| is_explained(&text, key)));
                continue;
            }
            "use" => section("series", "Parts") + &conventions,
            "shot" => section("series", "Films") + &conventions,
            "units" => section("units", "[units]"),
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
            "text" => section("looks", "[[text]]") + &conventions + &colors + &pictures,
            "sound" => section("sound", "Reverb and loudness"),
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
        &crate::files::video::probe(&folder, "short.mp4"),
        "width=1080\nheight=1920\n",
    );
    let sound = crate::files::video::decode(&folder, "short.mp4", crate::files::video::SOUND);
    // The ball escapes, and so ends the clip early.
    assert!((5..19).contains(&(sound.len() / 96_000)) && sound.iter().any(|&byte| byte != 0));
}

#[test]
#[cfg(unix)]
fn the_searches_and_tests_in_the_manual_work() {
    let folder = Folder::new();
    let near_miss = blocks("docs/recipes.md", "toml")
        .into_iter()
        .find(|text| text.contains("closest"));
    folder.write("near-miss.toml", near_miss.unwrap());
    let searches = [
        blocks("docs/commands.md", "sh"),
        blocks("docs/recipes.md", "sh"),
    ]
    .concat()
    .concat();
    Run::of(&mut folder.shell(&searches)).expect(
        0,
        &["carom render escape.toml", "carom render near-miss.toml"],
    );

    folder.write("scenes/a.toml", BUSY);
    let testing = page("docs/testing.md");
    let commands: Vec<&str> = testing
        .lines()
        .filter(|line| line.starts_with("    carom "))
        .collect();
    Run::of(&mut folder.shell(&commands.join("\n"))).expect(0, &["1 updated", "1 passed"]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs ffmpeg"]
fn the_first_commands_of_the_readme_and_of_sound_work() {
    for name in ["README.md", "docs/sound.md"] {
        let folder = Folder::new();
        folder.write(
            "tune.mid",
            std::fs::read(root().join("scenes/melody.mid")).unwrap(),
        );
        let script = blocks(name, "sh").concat();
        // Installing and the preview have tests of their own. A short stretch of each video will do.
        let commands: Vec<String> = script
            .lines()
            .filter(|line| line.starts_with("carom ") && !line.starts_with("carom preview"))
            .map(|line| line.replace("carom render ", "carom render --frames 0-9 "))
            .collect();
        Run::of(&mut folder.shell(&commands.join("\n"))).expect(0, &["tune.mp4"]);
    }
}

#[test]
#[cfg(unix)]
fn the_series_in_the_manual_is_rendered() {
    let folder = Folder::new();
    add_named_files(&folder);
    folder.write("teams.csv", blocks("docs/series.md", "csv").concat());
    let script = blocks("docs/series.md", "sh")
        .concat()
        .replace("render ", "render --frames 0-9 --scale 0.2 ");
    Run::of(&mut folder.shell(&script)).expect(0, &["out/second.gif", "out/3.gif"]);
}

#[test]
fn every_page_is_in_the_contents() {
    for file in std::fs::read_dir(root().join("docs")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".md") && name != "SUMMARY.md" {
            assert_has(&page("docs/SUMMARY.md"), &format!("]({name})"));
        }
    }
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let files = std::fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let pages = files
        .filter(|path| path.is_file())
        .chain(["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map(|name| root().join(name)));
    let anchor_of = |heading: &str| -> String {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for path in pages {
        let text = std::fs::read_to_string(&path).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            assert!(target.exists(), "{path:?}: {link}");
            if !anchor.is_empty() {
                let target = std::fs::read_to_string(target).unwrap();
                let mut headings = target.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|heading| anchor_of(heading) == anchor),
                    "{path:?}: {link}"
                );
            }
        }
    }
}
