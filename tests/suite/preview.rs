//! The preview's server. Its page is tested in `browser`.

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
        let mut stream = std::net::TcpStream::connect(&self.host).unwrap();
        let mut reply = Vec::new();
        write!(
            stream,
            "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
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
        image::load_from_memory(&self.get(&format!("/frame/{number}"), &self.host).1)
            .ok()
            .map(|picture| picture.into_rgba8())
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
