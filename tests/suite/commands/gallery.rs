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
