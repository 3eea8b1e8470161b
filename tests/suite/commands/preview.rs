//! The preview's server. Its page is tested in `browser`.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use crate::support::*;

pub struct Preview {
    child: Child,
    /// `127.0.0.1:PORT`.
    pub host: String,
}

impl Preview {
    pub fn start(folder: &Folder) -> Preview {
        let mut child = folder
            .command("preview a.toml --port 0 --no-open --quiet")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let address = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        assert_has(&address, "http://127.0.0.1:");
        Preview {
            child,
            host: address["http://".len()..].trim_end_matches('/').to_owned(),
        }
    }

    fn get(&self, path: &str, host: &str) -> (u16, Vec<u8>) {
        self.send(&format!("GET {path}"), &format!("Host: {host}"))
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.get(path, &self.host).1).unwrap_or_default()
    }

    #[cfg(unix)]
    fn post(&self, path: &str) -> u16 {
        self.send(&format!("POST {path}"), &format!("Host: {}", self.host))
            .0
    }

    /// The state, once a version other than `old` is simulated to its end.
    fn finished(&self, old: &Value) -> Value {
        wait_until(|| {
            let state = self.json("/state");
            state["version"] != old["version"]
                && state["isLoading"] == false
                && state["scene"]["ready"] == state["scene"]["frames"]
        });
        self.json("/state")
    }

    fn picture(&self, path: &str) -> Option<image::RgbaImage> {
        let bytes = self.get(path, &self.host).1;
        Some(image::load_from_memory(&bytes).ok()?.into_rgba8())
    }

    fn send(&self, request: &str, headers: &str) -> (u16, Vec<u8>) {
        let mut stream = std::net::TcpStream::connect(&self.host).unwrap();
        let mut reply = Vec::new();
        write!(
            stream,
            "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        stream.read_to_end(&mut reply).unwrap();
        let body = reply
            .windows(4)
            .position(|bytes| bytes == b"\r\n\r\n")
            .unwrap()
            + 4;
        (
            String::from_utf8_lossy(&reply[9..12]).parse().unwrap(),
            reply[body..].to_vec(),
        )
    }

    fn frame(&self, number: usize) -> Option<image::RgbaImage> {
        self.picture(&format!("/frame/{number}"))
    }

    fn state(&self) -> String {
        String::from_utf8(self.get("/state", &self.host).1).unwrap()
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn its_pixels_are_the_renderers_in_any_order() {
    let text = BUSY.replace("frames = 20", "frames = 400");
    let folder = Folder::with(&text);
    let drawn = frames(&text);
    let preview = Preview::start(&folder);
    for number in [5, 6, 399, 170, 171, 180, 0, 6] {
        assert!(
            preview.frame(number).as_ref() == Some(&drawn[number]),
            "frame {number}"
        );
    }
    assert!(preview.frame(400).is_none());
}

#[test]
fn it_follows_saves_and_keeps_the_last_good_scene() {
    let folder = Folder::with(BUSY);
    let preview = Preview::start(&folder);
    folder.write("a.toml", "[[ball]]\nraduis = 3");
    wait_until(|| preview.state().contains("did you mean `radius`?"));
    assert!(preview.frame(0) == Some(first_frame(BUSY)));
    folder.write("swap", "[[ball]]");
    std::fs::rename(folder.path("swap"), folder.path("a.toml")).unwrap();
    wait_until(|| preview.frame(0) == Some(first_frame("[[ball]]")));
    assert_has(&preview.state(), "\"error\":null");
}

#[test]
fn it_refuses_foreign_hosts_and_serves_no_file() {
    let folder = Folder::with(BUSY);
    let preview = Preview::start(&folder);
    assert_eq!(
        preview
            .get("/", &preview.host.replace("127.0.0.1", "localhost"))
            .0,
        200
    );
    for host in [
        "example.invalid",
        "127.0.0.1.example.invalid",
        "localhost:80@example.invalid",
        "",
    ] {
        assert_eq!(preview.get("/state", host).0, 403);
    }
    for path in ["/a.toml", "/../a.toml", "/frame/../a.toml"] {
        assert_eq!(preview.get(path, &preview.host).0, 404);
    }
    folder
        .run(&format!(
            "preview a.toml --no-open --port {}",
            preview.host.split(':').nth(1).unwrap()
        ))
        .expect(3, &["cannot listen"]);
    folder
        .run("preview missing.toml --no-open")
        .expect(2, &["cannot read"]);
}

#[test]
fn it_refuses_requests_from_other_sites() {
    let folder = Folder::with(BUSY);
    let preview = Preview::start(&folder);
    let status = |request: &str, more: &str| {
        preview
            .send(request, &format!("Host: {}\r\n{more}", preview.host))
            .0
    };
    for foreign in [
        "Origin: http://example.invalid",
        "Origin: null",
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
    ] {
        for request in ["POST /try?value=5", "GET /state", "GET /frame/0", "GET /"] {
            assert_eq!(status(request, foreign), 403, "{request} {foreign}");
        }
    }
    assert_eq!(preview.json("/state")["triedSeed"], Value::Null);
    assert_eq!(
        status(
            "GET /",
            "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document"
        ),
        200
    );
    assert_eq!(
        status(
            "POST /try?value=5",
            &format!("Origin: http://{}", preview.host)
        ),
        200
    );
    assert_eq!(status("GET /scripts/..%2Fa.toml", "Accept: */*"), 404);
}

#[test]
fn many_connections_at_once_are_all_answered() {
    let folder = Folder::with(BUSY);
    let preview = Preview::start(&folder);
    let _idle: Vec<_> = (0..20)
        .map(|_| std::net::TcpStream::connect(&preview.host).unwrap())
        .collect();
    let drawn = frames(BUSY);
    std::thread::scope(|scope| {
        for (number, expected) in drawn.iter().enumerate() {
            let preview = &preview;
            scope.spawn(move || assert!(preview.frame(number).as_ref() == Some(expected)));
        }
    });
}

/// Each takes long enough to leave checkpoints: of a replay, of a solver, and of trails that last.
#[test]
fn frames_from_checkpoints_are_the_renderers() {
    let heap = "world = { gravity = 500, friction = 0.5, restitution = 0.4 }\nball = [{ count = 150, radius = 4, rate = 60, color = '#f008' }]";
    for more in [
        "canvas.clear = 0.5",
        "canvas.clear = 0.5\nforce = [{ acceleration = ['50 * sin(90 * time)', 0] }]",
        "canvas.clear = 0\ncanvas.samples = 3",
        "canvas.clear = 0.4\ntime.start = 0.5\ncamera = { position = ['100 + 20 * time', 80], zoom = 1.5, smooth = 0.3 }",
        "rule = [{ on = 'time', at = 1, pause = 0.5 }, { on = 'time', at = 3, stop = 0.1 }]",
    ] {
        let text =
            format!("canvas.width = 200\ncanvas.height = 150\ntime.duration = 4\n{more}\n{heap}");
        let folder = Folder::with(&text);
        let preview = Preview::start(&folder);
        let drawn = frames(&text);
        preview.frame(0);
        assert_eq!(
            preview.finished(&Value::Null)["scene"]["frames"],
            drawn.len()
        );
        for number in [drawn.len() - 1, 150, 149, 151, 60, 110, 3] {
            let quick = preview
                .picture(&format!("/frame/{number}?quick=true"))
                .unwrap();
            let is_near = |(one, other): (&u8, &u8)| one.abs_diff(*other) <= 1;
            assert!(
                quick.iter().zip(drawn[number].iter()).all(is_near),
                "{more}: frame {number}"
            );
            assert!(
                preview.frame(number).as_ref() == Some(&drawn[number]),
                "{more}: frame {number}"
            );
        }
    }
}

#[test]
fn only_a_change_to_the_looks_reuses_the_motion() {
    let mut text = "canvas = { width = 200, height = 150 }\ntime.frames = 60\nvars = { hue = 10, pull = 500 }
        world = { gravity = 'pull', friction = 0.5 }\nball = [{ count = 30, radius = 6, color = 'hsl({hue} 80% 50%)' }]\n"
        .to_owned();
    let folder = Folder::with(&text);
    let preview = Preview::start(&folder);
    let mut state = preview.finished(&Value::Null);
    for (old, new, is_reused) in [
        ("hue = 10", "hue = 200", true),
        ("radius = 6,", "radius = 6, glow = 5,", true),
        ("\ntime", "\ntext = [{ text = '{count}' }]\ntime", true),
        ("pull = 500", "pull = 400", false),
        ("height = 150", "height = 150, clear = 0.5", true),
        // These moments were not recorded.
        ("clear = 0.5", "clear = 0.5, samples = 3", false),
        (
            "\ntime",
            "\nrule = [{ with = 'wall', if = \"color == 'red'\", boost = 2 }]\ntime",
            false,
        ),
        ("'hsl({hue} 80% 50%)'", "'red'", false),
    ] {
        assert_has(&text, old);
        text = text.replace(old, new);
        folder.write("a.toml", &text);
        state = preview.finished(&state);
        assert_eq!(state["scene"]["reusesMotion"], is_reused, "{new}");
        assert!(preview.frame(59).as_ref() == frames(&text).last(), "{new}");
    }
}

#[test]
#[cfg(unix)]
fn what_is_tried_is_what_its_command_renders() {
    let text = "vars = { girth = 5, title = \"'a'\" }\ntime.frames = 9\nball = [{ count = 9, radius = 'girth' }]\ntext = [{ text = '{title}' }]";
    let folder = Folder::with(text);
    let preview = Preview::start(&folder);
    let first = preview.finished(&Value::Null);
    for change in [
        "value=7",
        "var=girth&value=12.5",
        "var=title&value='b+%22%24c'",
    ] {
        assert_eq!(preview.post(&format!("/try?{change}")), 200);
    }
    for mistake in ["value=seven", "var=nothing&value=1"] {
        assert_eq!(preview.post(&format!("/try?{mistake}")), 400);
    }
    let state = preview.finished(&first);
    let command = state["command"].as_str().unwrap();
    assert_has(
        command,
        "carom render a.toml --seed 7 --set vars.girth=12.5 --set ",
    );
    Run::of(&mut folder.shell(&format!("{command} --frames 8 -o a.png"))).expect(0, &[]);
    let rendered = image::open(folder.path("a.png")).unwrap().into_rgba8();
    assert!(preview.frame(8) == Some(rendered));
    assert_eq!(folder.text("a.toml"), text);

    preview.post("/try?var=girth&value=-1");
    wait_until(|| preview.json("/state")["error"].is_string());
    assert_eq!(preview.json("/state")["command"], command);
    for reset in ["", "var=girth", "var=title"] {
        preview.post(&format!("/try?{reset}"));
    }
    assert_eq!(preview.finished(&state)["command"], "carom render a.toml");
}

const BOUNCE: &str = "time = { fps = 10, duration = 2.5 }\nrule = [{ name = 'ding', with = 'wall', play = 'C4', add = { lives = -1 } }]
    ball = [{ position = [100, 50] }, { name = 'hero', position = [480, 200], velocity = [95, 0], vars = { lives = 1 } }]";

/// The scene must last 2.5 s, as [`BOUNCE`] does.
fn assert_sounds_as_rendered(preview: &Preview, folder: &Folder) {
    wait_until(|| preview.get("/sound/2", &preview.host).0 == 200);
    let heard: Vec<u8> = (0..4)
        .flat_map(|second| preview.get(&format!("/sound/{second}"), &preview.host).1)
        .collect();
    folder.ok("render a.toml -o a.wav");
    assert_eq!(heard.len(), 4 * 120_000);
    assert!(heard.iter().any(|&byte| byte != 0) && folder.read("a.wav").ends_with(&heard));
}

#[test]
fn it_has_the_sound_of_a_render_and_marks_what_happens() {
    let folder = Folder::with(BOUNCE);
    let preview = Preview::start(&folder);
    preview.finished(&Value::Null);
    assert_sounds_as_rendered(&preview, &folder);

    // The wall is 100 px away, so the hit comes at 1.05 s.
    let timeline = preview.json("/timeline");
    let bins = timeline["bins"].as_array().unwrap();
    let marked: Vec<usize> = (0..bins.len())
        .filter(|&bin| bins[bin] != json!({ "hits": 0, "rules": [] }))
        .collect();
    assert_eq!(marked, [11]);
    assert_eq!(bins[11]["hits"], 1);
    assert_has(&bins[11]["rules"].to_string(), "ding");
}

#[test]
fn it_has_the_loudness_and_the_reverb_of_a_render() {
    let folder = Folder::with(&format!(
        "sound = {{ reverb = 0.4, loudness = -16 }}\n{BOUNCE}"
    ));
    let preview = Preview::start(&folder);
    assert_sounds_as_rendered(&preview, &folder);
}

#[test]
fn a_body_is_found_by_a_point_or_by_its_id() {
    let folder = Folder::with(BOUNCE);
    let preview = Preview::start(&folder);
    preview.finished(&Value::Null);
    let hero = preview.json("/body/10?x=560&y=205");
    assert_eq!(
        json!([hero["table"], hero["id"], hero["speed"], hero["vars"]]),
        json!(["hero", 1, 95.0, [["lives", "1"]]])
    );
    assert_eq!(
        preview.json("/body/20?id=1")["vars"],
        json!([["lives", "0"]])
    );
    let other = preview.json("/body/0?x=100&y=73&reach=4");
    assert_eq!(
        json!([other["table"], other["vars"]]),
        json!(["ball.0", []])
    );
    assert_eq!(preview.json("/body/0?x=100&y=75&reach=4"), Value::Null);
}

#[test]
fn a_run_that_fails_keeps_its_earlier_frames() {
    let text = "time.duration = 2\nball = [{ name = 'a' }]\nrule = [{ on = 'time', at = 1, target = 'a', set = { x = '1 / (time - 1)' } }]";
    let folder = Folder::with(text);
    let preview = Preview::start(&folder);
    wait_until(|| preview.json("/state")["scene"]["failure"].is_string());
    assert!(preview.frame(40).is_some());
    assert_eq!(preview.get("/frame/60", &preview.host).0, 500);
}

#[test]
fn a_film_is_served_with_its_shots_and_follows_every_file() {
    let folder = Folder::with(
        "shot = [{ duration = 0.2 }, { name = 'fight', scene = 'b.toml', transition = { duration = 0.1 } }]",
    );
    folder.write(
        "b.toml",
        "include = 'c.toml'\ntime.duration = 1\nuse = [{ file = 'd.toml' }]",
    );
    folder.write(
        "c.toml",
        "canvas = { width = 200, height = 100, clear = 0.4 }",
    );
    folder.write(
        "d.toml",
        "ball = [{ position = [50, 50], speed = 300 }]\nrule = [{ play = 'C4' }]",
    );
    let preview = Preview::start(&folder);
    let mut state = Value::Null;
    for (name, from, to) in [
        ("c.toml", "", ""),
        ("c.toml", "0.4", "0.5"),
        ("d.toml", "300", "200"),
    ] {
        if !from.is_empty() {
            folder.write(name, folder.text(name).replace(from, to));
        }
        state = preview.finished(&state);
        assert_eq!(
            state["scene"]["shots"][1],
            json!({ "name": "fight", "start": 5 })
        );
        for frame in [40, 7] {
            folder.ok(&format!("render a.toml --frames {frame} -o a.png"));
            assert!(preview.picture(&format!("/frame/{frame}")) == Some(folder.png("a.png")));
        }
    }
    wait_until(|| preview.get("/sound/0", &preview.host).0 == 200);
    assert_eq!(preview.json("/body/20?id=0")["id"], 0);
}
