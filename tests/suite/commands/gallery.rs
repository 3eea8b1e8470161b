//! `carom gallery`. How its page behaves is tested in `browser`.

use crate::support::*;

#[test]
fn a_card_has_the_whole_opening_comment_and_the_page_its_title_and_flags() {
    let folder = Folder::new();
    folder.write("scenes/a.toml", format!("\u{feff}#:schema ./s.json\r\n\r\n# One\r\n#  two.\r\n#\r\n# Three.\r\n\r\n# Not this.\r\n{BUSY}"));
    folder.ok("gallery scenes --title <Mine> --seed 4 --set canvas.clear=1 --frames 10-99");
    let page = folder.text("output/gallery/index.html");
    for text in [
        "<h1>&lt;Mine&gt;</h1>",
        ">One two.\nThree.</p>",
        ">--seed 4 --set canvas.clear=1<",
        "frames 10 to 19 of 20",
    ] {
        assert_has(&page, text);
    }
    folder
        .run("gallery scenes --frames 50-")
        .expect(0, &["frames 19 to 19"]);
}

#[test]
fn a_broken_scene_gets_a_card_and_only_stale_animations_are_removed() {
    let folder = Folder::new();
    for name in ["a", "deep/50% b", "c"] {
        folder.write(&format!("scenes/{name}.toml"), BUSY);
    }
    folder.ok("gallery scenes");
    folder.write("output/gallery/mine.gif", "mine");
    std::fs::remove_dir_all(folder.path("scenes/deep")).unwrap();
    folder.write("scenes/a.toml", "[[ball]]\nradis = 3");
    folder
        .run("gallery scenes")
        .expect(2, &["did you mean `radius`?", "2 scenes"]);
    assert_has(
        &folder.text("output/gallery/index.html"),
        "did you mean `radius`?",
    );
    assert_eq!(
        folder.list("output/gallery"),
        ["c.gif", "index.html", "mine.gif"]
    );
    folder.run("gallery scene").expect(2, &["cannot read"]);
    assert_eq!(folder.list("output/gallery").len(), 3);
}

#[test]
fn a_render_of_the_users_is_neither_replaced_nor_removed() {
    let folder = Folder::with(BUSY);
    folder.write("b.toml", BUSY);
    folder.ok("render a.toml -o out/a.gif --frames 0-3");
    let render = folder.read("out/a.gif");
    folder
        .run("gallery a.toml -o out")
        .expect(2, &["a.gif` is not the gallery's"]);
    assert_eq!(folder.list("out"), ["a.gif"]);
    folder.ok("gallery b.toml -o out");
    folder.ok("render a.toml -o out/b.gif --frames 0-3");
    folder
        .run("gallery b.toml -o out")
        .expect(2, &["b.gif` is not the gallery's"]);
    folder.write("c.toml", BUSY);
    folder.ok("gallery c.toml -o out");
    assert!(folder.read("out/a.gif") == render && folder.read("out/b.gif") == render);
}

#[test]
#[cfg(unix)]
fn a_gallery_that_cannot_be_written_leaves_the_earlier_one_whole() {
    let folder = Folder::with(BUSY);
    folder.write("b.toml", example("thirty-balls"));
    folder.ok("gallery a.toml b.toml -o out --frames 0-3");
    let contents = || {
        Vec::from_iter(
            folder
                .list("out")
                .iter()
                .map(|name| folder.read(&format!("out/{name}"))),
        )
    };
    let before = contents();
    // There is room for the small scene and the page, but not for the other scene.
    let script = "trap '' XFSZ; ulimit -f 100; carom gallery a.toml b.toml -o out";
    Run::of(&mut folder.shell(script)).expect(3, &["cannot write"]);
    assert!(contents() == before);
}
