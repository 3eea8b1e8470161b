//! The preview's page, in a real browser.

#![cfg(unix)]

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use std::time::{Duration, Instant};

use crate::commands::preview::Preview;
use crate::support::webdriver::{Browser, ODD_LINE};
use crate::support::*;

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
        .expect("$('#frame').textContent > 10 && $('#solver').textContent == '· exact solver' && $('#seed').value == '0'");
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
    browser.expect("$('#error').hidden && $('#seed').value == '4'");
    browser.press(" ");
    std::thread::sleep(Duration::from_secs(2));
    println!(
        "two seconds of play went from frame 201 to {}",
        browser.eval("$('#frame').textContent")
    );
    browser.expect("$('#frame').textContent != 201");
}

const PLAYGROUND: &str = "canvas = { width = 1080, height = 1920, background = '#123' }\ntime = { fps = 60, duration = 20 }
    vars = { girth = 150, glowing = false }\nrule = [{ with = 'wall', play = 'C4' }]
    ball = [{ name = 'big', position = [540, 960], radius = 'girth', glow = '30 * glowing', vars = { lives = 3 } },
        { position = [100, 100], velocity = [2000, 0], color = 'gold' }]";

fn open(preview: &Preview) -> Browser {
    let browser = Browser::open(&format!("http://{}/", preview.host));
    browser.expect("$('#frame').textContent > 5");
    browser
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn seeds_and_vars_are_tried_and_bodies_inspected() {
    let folder = Folder::with(PLAYGROUND);
    let preview = Preview::start(&folder);
    let browser = open(&preview);
    browser.expect("$('#picture').height < 900 && $('#picture').height >= box('#picture').height");

    browser.drag("#next-seed", [0, 0]);
    browser.expect(
        "$('#command').textContent == 'carom render a.toml --seed 1' && $('#seed').value == 1",
    );
    browser.drag("#var-glowing", [0, 0]);
    browser.eval("($('#var-girth').focus(), $('#var-girth').select())");
    browser.press("200\u{e007}");
    let command = "carom render a.toml --seed 1 --set vars.girth=200 --set vars.glowing=true";
    browser.expect(&format!("$('#command').textContent == '{command}'"));
    for focus in ["#var-girth", "#seed", "#scrub", "#play"] {
        browser.eval(&format!("$('{focus}').focus()"));
        for label in ["Play", "Pause"] {
            browser.press(" ");
            browser.expect(&format!("$('#play').textContent == '{label}'"));
        }
    }
    browser.press(" ");
    browser.eval("window.height = box('#picture').height");
    browser.drag("#picture", [0, 0]);
    browser.expect("/^tablebigid0i0position540.0, 960.0speed0 px.slives3$/.test($('#body').textContent) && !$('#halo').hidden");
    browser.expect("(([, x, y]) => Math.hypot(x - 540, y - 960) < 6)($('#point').textContent.match(/x (.*), y (.*)/))");
    browser.expect("box('#picture').height == height && $('#body-id').value == '0'");
    assert_eq!(browser.eval("$('#command').textContent"), command);
    assert_eq!(folder.text("a.toml"), PLAYGROUND);
    browser.photograph("preview-trying");

    let metrics = json!({ "width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": false });
    browser.emulate("setDeviceMetricsOverride", metrics);
    browser.expect(
        "document.documentElement.scrollWidth <= innerWidth && box('#picture').height > 400",
    );
    browser.photograph("preview-phone");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn controls_are_sliders_checkboxes_and_menus() {
    let folder = Folder::with(
        "vars = { hidden = 1, paint = \"'tomato'\", icy = false, girth = 30 }
        ball = [{ radius = 'girth', color = '{paint}' }]
        [controls]
        girth = { min = 10, max = 60, label = 'Size of <b>the ball</b>' }
        icy = {}
        paint = { choices = ['gold', 'tomato', 'teal'] }",
    );
    let preview = Preview::start(&folder);
    let browser = open(&preview);
    browser.expect("[...document.querySelectorAll('#vars label')].map(label => label.textContent) == 'Size of <b>the ball</b>,icy,paint'");
    browser.expect("$('#var-paint').selectedIndex == 1 && $('#vars output').value == '30'");

    // The keys are → and ↓.
    browser.eval("$('#var-girth').focus()");
    browser.press("\u{e014}");
    browser.drag("#var-icy", [0, 0]);
    browser.eval("$('#var-paint').focus()");
    browser.press("\u{e015}");
    let command = json!(
        r#"carom render a.toml --set vars.girth=30.1 --set vars.icy=true --set 'vars.paint="'\''teal'\''"'"#
    );
    browser.expect(&format!(
        "$('#command').textContent == {command} && $('#vars output').value == '30.1'"
    ));
    browser.photograph("preview-controls");

    browser.eval("document.querySelectorAll('#vars .reset').forEach(button => button.click())");
    browser.expect(
        "$('#command').textContent == 'carom render a.toml' && $('#var-girth').value == 30",
    );
    browser.expect("!$('#var-icy').checked && $('#var-paint').selectedIndex == 1");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn sound_keeps_step_with_the_playback_and_can_be_muted() {
    let folder = Folder::with(PLAYGROUND);
    let preview = Preview::start(&folder);
    let browser = open(&preview);
    // Notes, for each source, the time of the clip at which its start is heard. That should be a whole second.
    browser.eval(
        "(start => { window.heard = []; window.stops = 0;
            AudioBufferSourceNode.prototype.start = function (when, offset) {
                heard.push($('#scrub').value / 60 + when - offset - this.context.currentTime + this.context.outputLatency);
                start.call(this, when, offset);
            };
            AudioBufferSourceNode.prototype.stop = () => stops++;
        })(AudioBufferSourceNode.prototype.start)",
    );
    browser.drag("#name", [0, 0]);
    browser.expect("$('#mute').textContent == 'Mute' && heard.filter(time => Math.abs(time - Math.round(time)) < 0.06).length >= 4");
    browser.eval("stops = 0");
    browser.drag("#mute", [0, 0]);
    browser.expect("$('#mute').textContent == 'Unmute' && stops > 0");
    browser.eval("(heard = [], window.muted = +$('#scrub').value)");
    browser.expect("Math.abs($('#scrub').value - muted) > 90 && heard.length == 0");
    let colors = "new Set(new Uint32Array($('#marks').getContext('2d').getImageData(0, 0, 9999, 99).data.buffer)).size";
    browser.expect(&format!("{colors} > 3"));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn ten_tabs_follow_a_save_keep_their_frames_and_see_the_server_stop() {
    let folder = Folder::with(BUSY);
    let preview = Preview::start(&folder);
    let browser = open(&preview);
    let mut tabs = Vec::new();
    for frame in 0..10 {
        let tab = browser.send("POST", "/window/new", json!({ "type": "window" }));
        browser.send("POST", "/window", json!({ "handle": tab["handle"] }));
        browser.send(
            "POST",
            "/url",
            json!({ "url": format!("http://{}/", preview.host) }),
        );
        browser.expect("$('#last').textContent == 19");
        browser.press(&format!("\u{e011}{}", "\u{e014}".repeat(frame)));
        browser.expect(&format!("$('#frame').textContent == {frame}"));
        tabs.push(tab);
    }
    folder.write(
        "a.toml",
        format!("seed = 77\n{}", BUSY.replace("seed", "# seed")),
    );
    for (frame, tab) in tabs.iter().enumerate() {
        browser.send("POST", "/window", json!({ "handle": tab["handle"] }));
        browser.expect("$('#seed').value == 77");
        browser.send("POST", "/refresh", json!({}));
        browser.expect(&format!("$('#last').textContent == 19 && $('#frame').textContent == {frame} && $('#play').textContent == 'Play'"));
    }
    folder.write("a.toml", "oops = 1");
    browser.expect("$('#error').textContent.includes('oops')");
    drop(preview);
    browser.expect("$('#error').textContent.includes('has stopped')");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn it_says_when_it_waits_for_the_simulation() {
    let folder = Folder::with(
        "time.duration = 600\nworld = { friction = 0.1, precision = 4 }\nball = [{ count = 400, radius = 4, speed = 100 }]",
    );
    let preview = Preview::start(&folder);
    let browser = open(&preview);
    browser.press("\u{e010}");
    browser.expect("$('#busy').textContent.startsWith('Simulating')");
    browser.press("\u{e011}");
    browser.expect("$('#frame').textContent == 0 && $('#busy').hidden");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_new_file_reloads_and_a_typo_keeps_the_trial() {
    let text = "[vars]\ngirth = 50\n[[ball]]\nradius = 'girth'\nposition = [300, 200]\nimage = 'flags/*.svg'";
    let flag = |color: &str| {
        format!("<svg viewBox='0 0 1 1'><rect width='1' height='1' fill='{color}'/></svg>")
    };
    let folder = Folder::with(text);
    folder.write("flags/b.svg", flag("red"));
    let preview = Preview::start(&folder);
    let browser = open(&preview);
    let middle = "$('canvas').getContext('2d').getImageData(300, 200, 1, 1).data.join()";
    browser.expect(&format!("{middle} == '255,0,0,255'"));
    folder.write("flags/a.svg", flag("blue"));
    browser.expect(&format!("{middle} == '0,0,255,255'"));

    browser.eval("($('#var-girth').focus(), $('#var-girth').select())");
    browser.press("70\u{e007}");
    browser.expect("$('#command').textContent.endsWith('vars.girth=70')");
    for typo in [
        text.replace("[vars]", "[varz]"),
        text.replace("girth =", "grith ="),
    ] {
        folder.write("a.toml", typo);
        browser.expect("!$('#error').hidden");
        folder.write("a.toml", text);
        browser.expect("$('#error').hidden && $('#var-girth').value == 70 && $('#command').textContent.endsWith('vars.girth=70')");
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn all_of_the_sound_is_played_from_the_start_and_round_the_loop() {
    let folder = Folder::with(
        "canvas = { width = 64, height = 64 }\ntime.duration = 1.5\nball = [{}]\nrule = [{ on = 'time', at = 0, play = 'C4' }]",
    );
    let preview = Preview::start(&folder);
    let browser = open(&preview);
    browser.press("\u{e011}");
    browser.expect("$('#frame').textContent == 0 && $('#mute').textContent == 'Mute'");
    browser.eval(
        "(start => { window.started = [];
            AudioBufferSourceNode.prototype.start = function (when, offset) {
                started.push({ when, offset, length: this.buffer.duration });
                start.call(this, when, offset);
            };
        })(AudioBufferSourceNode.prototype.start)",
    );
    browser.press(" ");
    browser.expect("started.length > 0 && started[0].offset == 0 && started[0].length == 1");
    // The last piece of a lap is half a second long. A stall of the machine may break a lap, so any one will do.
    browser.expect("started.some((piece, index, all) => index > 0 && all[index - 1].length == 0.5 && piece.offset == 0 && Math.abs(piece.when - all[index - 1].when - 0.5) < 1e-4)");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_place_is_kept_while_the_clip_changes_its_length() {
    let lasting = |frames: &str| {
        format!(
            "time.frames = 200\nball = [{{}}]\nrule = [{{ on = 'time', at = '{frames} / 50', stop = 0 }}]"
        )
    };
    let folder = Folder::with(&lasting("100.5"));
    let preview = Preview::start(&folder);
    let browser = open(&preview);
    browser.press("\u{e010}");
    for (frames, shown) in [("100.5", 100), ("150.5", 150), ("60.5", 60)] {
        folder.write("a.toml", lasting(frames));
        browser.expect(&format!(
            "$('#last').textContent == {shown} && $('#frame').textContent == {shown}"
        ));
    }
    browser.press("\u{e012}");
    for (frames, shown) in [("60.5", 59), ("20.5", 20), ("150.5", 59)] {
        folder.write("a.toml", lasting(frames));
        browser.expect(&format!(
            "$('#last').textContent == Math.floor({frames}) && $('#frame').textContent == {shown}"
        ));
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn controls_get_their_keys_and_all_can_be_seen_on_any_screen() {
    let long = "\"10 + 20 * abs(sin(30)) + min(width, height) / 100 + pick(1, 2, 3, 4)\"";
    let text = PLAYGROUND.replace(
        "glowing = false",
        &format!("glowing = false, spare = {long}"),
    );
    let folder = Folder::with(&text);
    let preview = Preview::start(&folder);
    let browser = open(&preview);
    browser.press("\u{e011}");
    for (control, flag) in [("#var-glowing", "glowing=true"), ("#next-seed", "--seed 1")] {
        browser.eval(&format!("$('{control}').focus()"));
        browser.press(" ");
        browser.expect(&format!(
            "$('#command').textContent.includes('{flag}') && $('#play').textContent == 'Play'"
        ));
    }
    browser.eval("$('#copy').focus()");
    browser.press("\u{e004}1");
    browser.expect("$('#body').textContent.startsWith('tableball.1id1')");
    browser.press("\u{e015}");
    browser.expect("$('#body').textContent.startsWith('tablebigid0')");

    for width in [1200, 390] {
        browser.resize(width);
        browser.eval("($('#play').focus(), $('#var-spare').focus())");
        browser.expect("(field => field.scrollWidth <= field.clientWidth && field.scrollHeight <= field.clientHeight + 1)($('#var-spare'))");
        browser.expect("box('#picture').top >= 0 && box('#picture').bottom <= innerHeight && box('#var-spare').bottom <= innerHeight + 1");
        browser.expect("(({ x, y }) => document.elementFromPoint(x + 9, y + 9).id == 'var-spare')(box('#var-spare'))");
        browser.photograph(&format!("preview-formula-{width}"));
    }
    folder.write("a.toml", text + "\n[[obstacle]]\nzzzzzz = 1");
    browser.expect("$('#error').textContent.includes('expected one of') && $('#error').scrollWidth <= $('#error').clientWidth");
    browser.eval("$('#error').focus()");
    browser.press("\u{e014}\u{e014}");
    browser.eval("$('#next').focus()");
    browser.press(" ");
    browser.expect("$('#frame').textContent == 1");
    browser.photograph("preview-error-phone");
}
