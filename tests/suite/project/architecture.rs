//! The promises of ARCHITECTURE.md that can be read off the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::*;

/// The modules of the root crate, from the bottom up. Each may import only those before it.
const STAGES: &str = "disk compose sinks pipeline pages golden preview api cli";

const CRATES: [&str; 9] = [
    "base", "media", "model", "scene", "physics", "sim", "render", "encode", "play",
];

/// By module, such as `exact::geometry::grid`: the code of its file, without comments or tests.
type Modules = BTreeMap<String, String>;

fn read_modules(folder: &Path, prefix: &str, modules: &mut Modules) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        if path.is_dir() {
            read_modules(&path, &format!("{prefix}{stem}::"), modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
            let code: Vec<&str> = lines
                .filter(|line| !line.trim_start().starts_with("//"))
                .collect();
            let name = format!("{prefix}{stem}");
            modules.insert(name.trim_end_matches("::mod").to_owned(), code.join("\n"));
        }
    }
}

/// The modules that the `use` lines of `module` name. A name that a folder exports counts as that folder's `mod.rs`.
fn imports(module: &str, modules: &Modules) -> BTreeSet<String> {
    let parent = module.rsplit_once("::").map_or("", |(parent, _)| parent);
    let mut found = BTreeSet::new();
    for statement in modules[module].split(';') {
        let Some((_, tree)) = statement.rsplit_once("use ") else {
            continue;
        };
        let (stem, leaves) = tree.split_once('{').unwrap_or((tree, ""));
        for leaf in leaves.trim_end_matches('}').split(',') {
            if leaf.trim().is_empty() && !leaves.is_empty() {
                continue;
            }
            let written = format!("{stem}{}", leaf.trim());
            let written = written.split(" as ").next().unwrap();
            let mut path = match written.split_once("::") {
                Some(("crate", rest)) => rest.to_owned(),
                Some(("super", rest)) => format!("{parent}::{rest}"),
                _ => format!("{module}::{written}"),
            };
            while !modules.contains_key(&path)
                && let Some((shorter, _)) = path.rsplit_once("::")
            {
                path = shorter.to_owned();
            }
            if path != module && modules.contains_key(&path) {
                found.insert(path);
            }
        }
    }
    found
}

/// `source` is a crate's `src` folder, from the root of the repository.
fn modules_in(source: &str) -> Modules {
    let mut modules = Modules::new();
    read_modules(&root().join(source), "", &mut modules);
    modules
}

fn all_imports(source: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut modules = modules_in(source);
    modules.retain(|name, _| name != "lib" && name != "main");
    let all: BTreeMap<_, _> = modules
        .keys()
        .map(|module| (module.clone(), imports(module, &modules)))
        .collect();
    assert!(
        all.values().any(|imported| !imported.is_empty()),
        "no import was found in {source}"
    );
    all
}

fn source_of(name: &str) -> String {
    format!("crates/{name}/src")
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for source in CRATES.map(source_of).into_iter().chain(["src".to_owned()]) {
        let mut left = all_imports(&source);
        loop {
            let names: BTreeSet<String> = left.keys().cloned().collect();
            left.retain(|_, imported| !imported.is_disjoint(&names));
            if left.len() == names.len() {
                break;
            }
        }
        assert!(
            left.is_empty(),
            "in {source}, these are in a circle, or import one: {:?}",
            left.keys()
        );
    }
}

#[test]
fn imports_point_down_the_stages() {
    let rank = |module: &str| {
        let stage = module.split("::").next().unwrap();
        let rank = STAGES.split_whitespace().position(|known| known == stage);
        rank.unwrap_or_else(|| panic!("`{stage}` is no stage"))
    };
    for (module, imported) in all_imports("src") {
        for other in imported {
            assert!(rank(&other) <= rank(&module), "{module} imports {other}");
        }
    }
}

fn assert_never_named(name: &str, words: &[&str]) {
    for (module, code) in modules_in(&source_of(name)) {
        for word in words {
            assert!(
                !code.contains(word),
                "{module} in carom-{name} names {word}"
            );
        }
    }
}

#[test]
fn each_crate_knows_only_its_own_stage() {
    assert_never_named("scene", &["carom_sim", "carom_physics"]);
    assert_never_named(
        "physics",
        &["Formula", " Rule,", " Rule}", "Scene,", "Scene;"],
    );
    assert_never_named("render", &["World"]);
    assert_never_named("encode", &["carom_model"]);
    for name in CRATES.into_iter().filter(|&name| name != "scene") {
        assert_never_named(name, &["toml::"]);
    }
}

#[test]
fn the_crates_below_the_program_use_no_disk_process_or_clock() {
    for name in CRATES {
        assert_never_named(
            name,
            &[
                "std::fs",
                "std::process",
                "std::net",
                "Instant::",
                "SystemTime",
            ],
        );
    }
}

#[test]
fn every_file_of_tests_is_part_of_the_suite() {
    let modules = modules_in("tests/suite");
    for module in modules.keys().filter(|&module| module != "main") {
        let (parent, name) = module.rsplit_once("::").unwrap_or(("main", module));
        assert_has(&modules[parent], &format!("mod {name};"));
    }
}
