//! The Rust interface.

use carom::{ErrorKind, Render, Scene};

use crate::support::*;

#[test]
fn the_library_writes_what_the_program_does() {
    let folder = Folder::with(BUSY);
    let scene = Scene::load(folder.path("a.toml")).unwrap();
    Render::new(&scene)
        .scale(2.0)
        .frames(3..=9)
        .jobs(1)
        .to(folder.path("{scene}.gif"))
        .run()
        .unwrap();
    folder.ok("render a.toml --scale 2 --frames 3-9 -o b.gif");
    assert!(folder.read("a.gif") == folder.read("b.gif"));
    let frame = scene.frames().last().unwrap().unwrap();
    frame.save(folder.path("new/last.png")).unwrap();
    assert!(folder.png("new/last.png") == picture(&frame));
}

#[test]
fn errors_have_kinds_and_end_an_iteration() {
    assert_eq!(
        Scene::load("no such file").unwrap_err().kind(),
        ErrorKind::Input
    );
    assert_eq!(
        Render::new(&scene(BUSY))
            .scale(0.0)
            .to("x.gif")
            .run()
            .unwrap_err()
            .kind(),
        ErrorKind::Input
    );
    let pile = scene("world.solver = 'rigid'\nball = [{ count = 3000, position = [300, 200] }]");
    let kinds: Vec<_> = pile
        .states()
        .map(|state| state.err().map(|error| error.kind()))
        .collect();
    assert_eq!(kinds, [None, Some(ErrorKind::Failed)]);
}

/// `assert_scene` works in the current directory, so it is called in a process of its own: this test, run again.
#[test]
fn assert_scene_fails_until_its_golden_is_accepted() {
    if std::env::var_os("CAROM_TEST_CHILD").is_some() {
        return carom::golden::assert_scene("scenes/deep/a.toml");
    }
    let folder = Folder::new();
    let run = |update: &str| {
        let mut child = folder.program(std::env::current_exe().unwrap());
        Run::of(
            child
                .args([
                    "--exact",
                    "project::library::assert_scene_fails_until_its_golden_is_accepted",
                ])
                .env("CAROM_TEST_CHILD", "1")
                .env("CAROM_UPDATE", update),
        )
    };
    folder.write("scenes/deep/a.toml", BUSY);
    run("").expect(101, &["no golden yet", "CAROM_UPDATE=1"]);
    run("1").expect(0, &["1 passed"]);
    run("0").expect(0, &["1 passed"]);
    folder.ok("test");
    folder.write("scenes/deep/a.toml", BUSY.replace("red", "pink"));
    run("").expect(101, &["drawing changed", "index.html"]);
}
