//! The report, the gallery and the preview in a real headless Chromium, driven through WebDriver.
//!
//! Screenshots are left in `output/screenshots`.
#![cfg(unix)]

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::preview::Preview;
use crate::support::*;

const ODD_NAME: &str = "<b>&'\"50%::#?";
const ODD_LINE: &str = "# </pre><script>document.title = 'run'</script> &amp;";

struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

impl Browser {
    fn open(url: &str) -> Browser {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is on PATH");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let port = lines
            .find_map(|line| {
                line.split_once("successfully on port ")?
                    .1
                    .trim_end_matches('.')
                    .parse()
                    .ok()
            })
            .unwrap();
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --window-size=1280,900";
        let is_root = Run::of(Command::new("id").arg("-u")).out.trim() == "0";
        let arguments: Vec<&str> = flags
            .split_whitespace()
            .chain(is_root.then_some("--no-sandbox"))
            .collect();
        let mut browser = Browser {
            driver,
            port,
            session: String::new(),
        };
        let options = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": arguments } } } });
        browser.session = format!(
            "/{}",
            browser.send("POST", "", options)["sessionId"]
                .as_str()
                .expect("Chromium starts")
        );
        browser.send("POST", "/url", json!({ "url": url }));
        browser
    }

    fn send(&self, method: &str, path: &str, body: Value) -> Value {
        let mut stream = std::net::TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let body = body.to_string();
        let head = format!(
            "{method} /session{}{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {}",
            self.session,
            body.len()
        );
        stream
            .write_all(format!("{head}\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut reply = BufReader::new(stream);
        let headers: Vec<String> = reply
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let length = headers.iter().find_map(|line| {
            line.to_lowercase()
                .strip_prefix("content-length:")?
                .trim()
                .parse()
                .ok()
        });
        serde_json::from_reader::<_, Value>(reply.take(length.unwrap())).unwrap()["value"].take()
    }

    /// `$` is `querySelector`, `css` gives an element's computed style, and `box` its place.
    fn eval(&self, expression: &str) -> Value {
        let script = format!(
            "const $ = s => document.querySelector(s), css = s => getComputedStyle($(s)); const box = s => $(s).getBoundingClientRect(); return {expression}"
        );
        self.send(
            "POST",
            "/execute/sync",
            json!({ "script": script, "args": [] }),
        )
    }

    #[track_caller]
    fn expect(&self, condition: &str) {
        let began = Instant::now();
        while self.eval(condition) != true {
            assert!(
                began.elapsed().as_secs() < 30,
                "{condition}: {}",
                self.eval(condition)
            );
        }
    }

    fn press(&self, keys: &str) {
        let strokes: Vec<Value> = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })))
            .collect();
        self.send(
            "POST",
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": strokes }] }),
        );
    }

    fn emulate(&self, command: &str, params: Value) {
        self.send(
            "POST",
            "/goog/cdp/execute",
            json!({ "cmd": format!("Emulation.{command}"), "params": params }),
        );
    }

    /// From the middle of an element, by so many pixels.
    fn drag(&self, selector: &str, [x, y]: [i32; 2]) {
        let element = self.eval(&format!(
            "($('{selector}').scrollIntoView({{ block: 'center' }}), $('{selector}'))"
        ));
        let moves = json!([{ "type": "pointerMove", "origin": element, "x": 0, "y": 0 }, { "type": "pointerDown", "button": 0 }, { "type": "pointerMove", "origin": "pointer", "x": x, "y": y }, { "type": "pointerUp", "button": 0 }]);
        self.send(
            "POST",
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": moves }] }),
        );
    }

    fn go_dark(&self) {
        let light = self.eval("css('body').backgroundColor");
        let params = json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] });
        self.emulate("setEmulatedMedia", params);
        assert_ne!(self.eval("css('body').backgroundColor"), light);
    }

    fn photograph(&self, name: &str) {
        let folder = root().join("output/screenshots");
        let picture = self.send("GET", "/screenshot", json!({}));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(
            folder.join(format!("{name}.png")),
            BASE64_STANDARD.decode(picture.as_str().unwrap()).unwrap(),
        )
        .unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.send("DELETE", "", json!({}));
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}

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
    let left = |role: &str| browser.eval(&format!("$('.{role} img').getBoundingClientRect().left"));
    assert_ne!(left("expected"), left("actual"));

    browser.go_dark();
    browser.press("2");
    assert_eq!(left("expected"), left("actual"));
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
fn the_preview_plays_steps_reloads_and_recovers() {
    let text = example("thirty-balls");
    let folder = Folder::with(&text);
    let preview = Preview::start(&folder);
    let browser = Browser::open(&format!("http://{}/", preview.host));
    let shows = |text: &str, frame: usize| {
        let expected =
            BASE64_STANDARD.encode(scene(text).frames().nth(frame).unwrap().unwrap().rgba());
        let pixels = "btoa(Array.from($('canvas').getContext('2d').getImageData(0, 0, 400, 400).data, byte => String.fromCharCode(byte)).join(''))";
        wait_until(|| browser.eval(pixels) == expected);
        browser.expect(&format!("$('#frame').textContent == {frame}"));
    };
    browser
        .expect("$('#frame').textContent > 10 && $('#solver').textContent == 'exact' && $('#seed').textContent == '0'");
    browser.press(" \u{e010}");
    shows(&text, 499);
    browser.eval("($('#scrub').value = 200, $('#scrub').dispatchEvent(new Event('input')))");
    browser.press("\u{e014}\u{e014}\u{e012}");
    shows(&text, 201);
    browser.expect("$('#time').textContent == '4.02'");
    browser.photograph("preview");

    folder.write("a.toml", format!("oops = 1 {ODD_LINE}\n{text}"));
    browser
        .expect("!$('#error').hidden && $('#error').textContent.includes('</pre><script>') && document.title != 'run'");
    shows(&text, 201);
    browser.go_dark();
    browser.photograph("preview-error-dark");

    // Reported, not asserted: a busy machine may take any time.
    let edited = format!(
        "seed = 4\n{}",
        text.replace("clear = 0.4", "background = 'black'\nclear = 0.4")
    );
    folder.write("swap", &edited);
    let saved = Instant::now();
    std::fs::rename(folder.path("swap"), folder.path("a.toml")).unwrap();
    browser.expect("$('canvas').getContext('2d').getImageData(2, 2, 1, 1).data[1] < 200");
    println!("a save showed after {:?}", saved.elapsed());
    shows(&edited, 201);
    browser.expect("$('#error').hidden && $('#seed').textContent == '4'");
    browser.press(" ");
    std::thread::sleep(Duration::from_secs(2));
    println!(
        "two seconds of play went from frame 201 to {}",
        browser.eval("$('#frame').textContent")
    );
    browser.expect("$('#frame').textContent != 201");
}
