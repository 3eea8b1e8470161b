//! The promises of ARCHITECTURE.md that can be read off the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::*;

/// The stages, from the bottom up. Each may import only those before it.
const STAGES: &str = "version sync dither simd spans shell error geom color formula frame picture font audio decode model scene sim render soundtrack compose encode pipeline \
    pages golden preview api cli";

/// By module, such as `sim::exact::grid`: the code of its file, without comments or tests.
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

fn all_imports() -> BTreeMap<String, BTreeSet<String>> {
    let mut modules = Modules::new();
    read_modules(&root().join("src"), "", &mut modules);
    modules.retain(|name, _| name != "lib" && name != "main");
    let all: BTreeMap<_, _> = modules
        .keys()
        .map(|module| (module.clone(), imports(module, &modules)))
        .collect();
    assert!(all["sim::world"].contains("sim::state") && all["sim::world"].contains("model"));
    all
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = all_imports();
    loop {
        let names: BTreeSet<String> = left.keys().cloned().collect();
        left.retain(|_, imported| !imported.is_disjoint(&names));
        if left.len() == names.len() {
            break;
        }
    }
    assert!(
        left.is_empty(),
        "these are in a circle, or import one: {:?}",
        left.keys()
    );
}

#[test]
fn imports_point_down_the_stages() {
    let rank = |module: &str| {
        let stage = module.split("::").next().unwrap();
        let rank = STAGES.split_whitespace().position(|known| known == stage);
        rank.unwrap_or_else(|| panic!("`{stage}` is no stage"))
    };
    for (module, imported) in all_imports() {
        for other in imported {
            assert!(rank(&other) <= rank(&module), "{module} imports {other}");
        }
    }
}

#[test]
fn the_model_knows_no_toml_and_the_renderer_no_world() {
    let mut modules = Modules::new();
    read_modules(&root().join("src"), "", &mut modules);
    for (stage, word) in [("model", "toml"), ("sim", "toml"), ("render", "World")] {
        for (name, code) in modules.iter().filter(|(name, _)| name.starts_with(stage)) {
            assert!(!code.contains(word), "{name} names {word}");
        }
    }
}

#[test]
fn every_file_of_tests_is_part_of_the_suite() {
    let folder = root().join("tests/suite");
    let main = fs::read_to_string(folder.join("main.rs")).unwrap();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name != "main" && path.extension().is_some_and(|extension| extension == "rs") {
            assert_has(&main, &format!("mod {name};"));
        }
    }
}
