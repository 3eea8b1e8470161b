//! Drives a real headless Chromium. Screenshots are left in `output/screenshots`.

#![cfg(unix)]

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use crate::support::*;

pub const ODD_NAME: &str = "<b>&'\"50%::#?";
pub const ODD_LINE: &str = "# </pre><script>document.title = 'run'</script> &amp;";

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

impl Browser {
    pub fn open(url: &str) -> Browser {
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

    pub fn send(&self, method: &str, path: &str, body: Value) -> Value {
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
    pub fn eval(&self, expression: &str) -> Value {
        let script = format!(
            "const $ = s => document.querySelector(s), css = s => getComputedStyle($(s)); const box = s => $(s).getBoundingClientRect(); return {expression}"
        );
        self.send(
            "POST",
            "/execute/sync",
            json!({ "script": script, "args": [] }),
        )
    }

    /// Waits for the condition. A page may be laid out anew between two calls, so what is compared is read in one.
    #[track_caller]
    pub fn expect(&self, condition: &str) {
        let began = Instant::now();
        while self.eval(condition) != true {
            assert!(
                began.elapsed().as_secs() < 30,
                "{condition}: {}",
                self.eval(condition)
            );
        }
    }

    pub fn press(&self, keys: &str) {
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

    pub fn emulate(&self, command: &str, params: Value) {
        self.send(
            "POST",
            "/goog/cdp/execute",
            json!({ "cmd": format!("Emulation.{command}"), "params": params }),
        );
    }

    /// From the middle of an element, by so many pixels.
    pub fn drag(&self, selector: &str, by: [i32; 2]) {
        self.move_pointer("mouse", selector, by);
    }

    fn move_pointer(&self, kind: &str, selector: &str, [x, y]: [i32; 2]) {
        let element = self.eval(&format!(
            "($('{selector}').scrollIntoView({{ block: 'center' }}), $('{selector}'))"
        ));
        let moves = json!([{ "type": "pointerMove", "origin": element, "x": 0, "y": 0 }, { "type": "pointerDown", "button": 0 }, { "type": "pointerMove", "origin": "pointer", "x": x, "y": y }, { "type": "pointerUp", "button": 0 }]);
        self.send(
            "POST",
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": kind, "parameters": { "pointerType": kind }, "actions": moves }] }),
        );
    }

    /// A screen of this width. One of up to 700 px is a phone's, and takes touches.
    pub fn resize(&self, width: u32) {
        let is_phone = width <= 700;
        let metrics =
            json!({ "width": width, "height": 844, "deviceScaleFactor": 1, "mobile": is_phone });
        self.emulate("setDeviceMetricsOverride", metrics);
        self.emulate("setTouchEmulationEnabled", json!({ "enabled": is_phone }));
        self.expect(&format!("innerWidth == {width}"));
    }

    /// As [`Browser::drag`], with a finger.
    pub fn swipe(&self, selector: &str, by: [i32; 2]) {
        self.move_pointer("touch", selector, by);
    }

    pub fn go_dark(&self) {
        let light = self.eval("css('body').backgroundColor");
        let params = json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] });
        self.emulate("setEmulatedMedia", params);
        self.expect(&format!("css('body').backgroundColor != {light}"));
    }

    pub fn photograph(&self, name: &str) {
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
