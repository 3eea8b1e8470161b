//! The report and the gallery, in a real browser.

#![cfg(unix)]

use serde_json::json;

use crate::support::webdriver::{Browser, ODD_LINE, ODD_NAME};
use crate::support::*;

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_report_stands_alone_and_works_by_keyboard() {
    let folder = Folder::new();
    let scene = format!("scenes/{ODD_NAME}.toml");
    folder.write(&scene, example("two-balls"));
    folder.ok("test --update");
    folder.write(
        &scene,
        example("two-balls") + "[[rule]]\nwith = 'wall'\nboost = 1.02",
    );
    folder.write("scenes/broken.toml", format!("oops = 1 {ODD_LINE}"));
    folder.run("test").expect(2, &[]);
    folder.write("alone.html", folder.read("output/report/index.html"));
    let browser = Browser::open(&format!("file://{}", folder.path("alone.html").display()));
    assert_eq!(browser.eval("$('h2').textContent"), ODD_NAME);
    assert_has(
        browser.eval("$('.details').textContent").as_str().unwrap(),
        ODD_LINE,
    );
    browser.expect("document.title != 'run' && document.images.length == 3 && [...document.images].every(i => i.naturalWidth == 400)");
    browser.expect(
        "$('rect.same').getAttribute('width') == 92 && $('rect.motion').getAttribute('x') == 92",
    );
    browser.expect("$('.number').textContent == 92 && $('ins').textContent.includes('[[rule]]')");
    browser.press("\u{e014}\u{e014}\u{e012}");
    browser.expect("$('.number').textContent == 93");
    browser.photograph("report");
    browser.expect("box('.expected img').right <= box('.actual img').left");

    browser.go_dark();
    browser.press("2");
    browser.expect("box('.expected img').left == box('.actual img').left");
    browser.eval("$('.handle').focus()");
    browser.press("\u{e014}\u{e014}");
    browser.expect("css('.actual .pane').clipPath.includes('54%')");
    browser.photograph("report-swipe-dark");
    browser.press("3");
    browser.expect("css('.expected').opacity == 0 && css('.actual').opacity == 1");
    browser.expect("css('.expected').opacity == 1 && css('.actual').opacity == 0");
    browser.press("1+++jj");
    browser
        .expect("$('.diff img').width == 1600 && css('.diff img').imageRendering == 'pixelated'");
    browser.expect("document.activeElement.querySelector('h2').textContent == 'broken'");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_report_fits_boxes_zooms_and_pans_a_portrait_scene_on_any_screen() {
    let folder = Folder::new();
    let text = "canvas = { width = 1080, height = 1920, background = '#123' }\ntime.frames = 9\nball = [{ radius = 200, position = [500, 500] }]\n";
    folder.write("scenes/tall.toml", text);
    folder.ok("test --update");
    folder.write("scenes/tall.toml", format!("{text}obstacle = [{{ shape = 'rect', size = 1, position = [700.5, 1500.5], opacity = 'frame > 3' }}]"));
    folder.run("test").expect(1, &[]);
    for (name, width, least_width) in [("desktop", 1280, 280), ("phone", 390, 280)] {
        let browser = Browser::open(&format!(
            "file://{}",
            folder.path("output/report/index.html").display()
        ));
        browser.emulate(
            "setDeviceMetricsOverride",
            json!({ "width": width, "height": 844, "deviceScaleFactor": 1, "mobile": false }),
        );
        browser.expect(
            "$('.number').textContent == 4 && document.documentElement.scrollWidth <= innerWidth",
        );
        browser.expect(&format!("box('.diff img').width >= {least_width} && box('.diff img').bottom <= box('.diff .pane').bottom + 1 && box('.diff img').top >= box('.diff .pane').top - 1"));
        browser.expect("box('.box').width >= 12 && Math.abs((box('.box').top + 7 - box('.diff img').top) / box('.diff img').height - 1500 / 1920) < 0.01");
        browser.photograph(&format!("report-{name}"));
        // The change stays in the middle at every zoom, until the picture is dragged.
        let is_off_by = |x: i32| {
            format!(
                "Math.abs(box('.box').left + box('.box').width / 2 - box('.diff .pane').left - box('.diff .pane').width / 2 - {x}) < 3"
            )
        };
        for _ in 0..4 {
            browser.press("+");
            browser.expect(&is_off_by(0));
        }
        browser.drag(".diff .pane", [40, 0]);
        browser.expect(&is_off_by(40));
        browser.press("+");
        browser.expect(&is_off_by(80));
        browser.press("02");
        browser.drag(".handle", [-60, 0]);
        browser.expect("Math.abs(box('.actual').left + box('.actual').width / 2 - 60 - box('.handle').left - 22) < 3");
        browser.photograph(&format!("report-swipe-{name}"));
    }
}

/// The report on a scene that was accepted as `old`, and is now `new`.
fn report_on(folder: &Folder, old: &str, new: &str) -> Browser {
    folder.write("scenes/a.toml", old);
    folder.ok("test --update");
    folder.write("scenes/a.toml", new);
    folder.run("test").expect(1, &[]);
    Browser::open(&format!(
        "file://{}",
        folder.path("output/report/index.html").display()
    ))
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_report_shows_whole_pictures_and_follows_the_strip_the_change_and_a_finger() {
    let folder = Folder::new();
    let text = "canvas = { width = 201, height = 100 }\ntime.frames = 60\nball = [{ position = [20, 50], velocity = [150, 0], radius = 4 }]";
    let browser = report_on(
        &folder,
        text,
        &text.replace("radius", "color = 'gold', radius"),
    );
    for width in [1280, 1001, 390] {
        browser.resize(width);
        for role in ["expected", "actual"] {
            let [picture, pane] = ["img", ".pane"].map(|part| format!("box('.{role} {part}')"));
            browser.expect(&format!("{picture}.left >= {pane}.left + 1 && {picture}.right <= {pane}.right - 0.99 && {picture}.bottom <= {pane}.bottom - 0.99 && css('.{role} .sheet').outlineWidth == '1px'"));
        }
        browser.drag(".strip", [0, 0]);
        browser.expect("$('.number').textContent == 30 && $('.scrub').value == 30");
        browser.eval("window.fitted = box('.diff img').width");
        browser.press("+");
        browser.expect("box('.diff img').width > fitted");
        browser.press("++");
        browser.expect("Math.abs(box('.box').left + box('.box').width / 2 - box('.diff .pane').left - box('.diff .pane').width / 2) < 3");
        browser.photograph(&format!("report-zoomed-{width}"));
        browser.press("0");
        browser.eval("$('.scrub').focus()");
        browser.press("\u{e011}\u{e014}");
        browser.expect("$('.number').textContent == 1 && $('.scrub').value == 1");
    }
    browser.expect("[...document.querySelectorAll('button')].every(one => Math.min(one.offsetWidth, one.offsetHeight) >= 44)");
    browser.press("++");
    browser
        .eval("(window.furthest = 0, addEventListener('pointercancel', () => furthest = scrollY))");
    browser.swipe(".diff .pane", [0, 150]);
    browser.expect("scrollY < furthest");
    browser.press("02");
    browser.swipe(".handle", [190, 0]);
    browser
        .expect("$('.handle').ariaValueNow == 100 && document.documentElement.scrollWidth <= 390");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_change_of_sound_can_be_heard() {
    let folder = Folder::new();
    let text = "time.duration = 6\nball = [{}]\nrule = [{ on = 'time', at = 2, play = 'C4' }]";
    let browser = report_on(&folder, text, &text.replace("C4", "D4"));
    browser.eval("window.players = [...document.querySelectorAll('audio')]");
    browser.expect("players.length == 2 && players.every(one => one.duration == 4) && players[0].src != players[1].src");
    browser.expect("document.querySelectorAll('template').length == 1 && $('.excerpt').textContent.includes('expected, from 1.00 s')");
    browser.eval("players[1].focus()");
    browser.press(" ");
    browser.expect("!players[1].paused");
    browser.photograph("report-sound");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_gallery_shows_each_scene_and_says_what_it_cut() {
    let folder = Folder::new();
    folder.write(
        &format!("scenes/{ODD_NAME}.toml"),
        format!("{ODD_LINE}\n{BUSY}"),
    );
    folder.write("scenes/deep/growing-ball.toml", example("growing-ball"));
    folder.write("scenes/tumbling-blocks.toml", example("tumbling-blocks"));
    folder
        .run("gallery scenes")
        .expect(0, &["3 scenes", "shrunk"]);
    let browser = Browser::open(&format!(
        "file://{}",
        folder.path("output/gallery/index.html").display()
    ));
    assert_eq!(browser.eval("$('h2').textContent"), ODD_NAME);
    assert_eq!(
        browser.eval("$('code').textContent"),
        format!("{ODD_LINE}\n{BUSY}")
    );
    browser.expect(
        "document.title != 'run' && document.images.length == 3 && [...document.images].every(i => i.naturalWidth > 0)",
    );
    browser.expect("/shrunk to 300×533 and cut to frames 0 to 479/.test($('.note').textContent)");
    let is_still = "$('img').currentSrc.startsWith('data:')";
    browser.expect(&format!("!{is_still}"));
    browser.press("\u{e004}\u{e004}\u{e007}");
    browser.expect(&format!(
        "{is_still} && !document.images[1].currentSrc.startsWith('data:')"
    ));
    browser.press("\u{e007}");
    browser.expect(&format!("!{is_still}"));
    browser.emulate(
        "setEmulatedMedia",
        json!({ "features": [{ "name": "prefers-reduced-motion", "value": "reduce" }] }),
    );
    browser.expect(&format!(
        "{is_still} && $('#all').textContent == 'Play all'"
    ));
    browser.press("\u{e004}\u{e007}");
    browser.expect("$('details').open");
    browser.photograph("gallery");
    browser.go_dark();
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_scene_in_the_gallery_can_be_heard() {
    let folder = Folder::with(&format!(
        "{}rule = [{{ play = 'C4' }}]",
        BUSY.replace("20", "300")
    ));
    folder.ok("gallery a.toml -o out");
    folder.ok("render a.toml -o a.wav");
    assert!(folder.read("out/a.wav") == folder.read("a.wav"));
    let browser = Browser::open(&format!(
        "file://{}",
        folder.path("out/index.html").display()
    ));
    for width in [1280, 390] {
        browser.resize(width);
        browser.eval("$('.listen').focus()");
        browser.press("\u{e007}");
        browser.expect("!$('audio').paused && $('.listen').textContent == 'Stop the sound' && $('img').naturalWidth == 96");
        browser.photograph(&format!("gallery-sound-{width}"));
        browser.drag(".stage button", [0, 0]);
        browser.expect("$('audio').paused && document.documentElement.scrollWidth <= innerWidth");
    }
}
