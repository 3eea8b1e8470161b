//! Runs that share a folder, and runs that end abruptly.
#![cfg(unix)]

use std::process::{Child, Command};

use crate::support::*;

const ENDLESS: &str = "render a.toml --set time.frames=1000000";

/// A render that is ended when the test is.
struct Running(Child);

impl Running {
    /// Returns once `out` holds a scratch file or a frame.
    fn start(folder: &Folder, flags: &str) -> Running {
        let running = Running(
            folder
                .command(&format!("{ENDLESS} {flags}"))
                .spawn()
                .unwrap(),
        );
        wait_until(|| {
            folder
                .list("out")
                .iter()
                .any(|name| !name.ends_with(".lock"))
        });
        running
    }

    fn signal(&mut self, name: &str) {
        Run::of(Command::new("kill").args([name, &self.0.id().to_string()])).expect(0, &[]);
        self.0.wait().unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_closed_terminal_leaves_nothing() {
    let folder = Folder::with(BUSY);
    // Under `nohup` the signal is rightly ignored, so its default is put back.
    let mut command = folder.shell(&format!(
        "exec env --default-signal=HUP carom {ENDLESS} -o out/a.gif"
    ));
    if !cfg!(target_os = "linux") {
        command = folder.command(&format!("{ENDLESS} -o out/a.gif"));
    }
    let mut running = Running(command.spawn().unwrap());
    wait_until(|| folder.list("out").len() > 1);
    running.signal("-HUP");
    assert_eq!(folder.list("out"), [""; 0]);
}

#[test]
fn the_next_render_clears_what_a_killed_one_left() {
    let folder = Folder::with(BUSY);
    Running::start(&folder, "-o out/a.gif").signal("-KILL");
    assert!(!folder.list("out").is_empty());
    folder.ok("render a.toml -o out/a.gif");
    assert_eq!(folder.list("out"), ["a.gif"]);
}

#[test]
fn resuming_leaves_the_scratch_files_of_a_live_run() {
    let folder = Folder::with(BUSY);
    let _running = Running::start(&folder, "-o out/a.gif");
    let hidden = folder.list("out");
    folder.ok("render a.toml -o out --resume");
    assert!(
        hidden
            .iter()
            .all(|name| folder.path("out").join(name).exists())
    );
}

#[test]
fn another_render_into_the_same_frames_is_refused_but_a_shard_is_not() {
    let folder = Folder::with(BUSY);
    let _running = Running::start(&folder, "-o out --shard 1/2");
    folder
        .run(&format!("{ENDLESS} -o out --seed 99"))
        .expect(3, &["another render"]);
    folder.ok(&format!("{ENDLESS} -o out --shard 2/100000"));
}

#[test]
fn the_file_at_the_end_of_a_chain_of_links_is_replaced() {
    let folder = Folder::with(BUSY);
    folder.write("far/end.gif", "earlier");
    Run::of(
        &mut folder
            .shell("ln -s end.gif far/b.gif; ln -s far/b.gif a.gif; carom render a.toml -o a.gif"),
    )
    .expect(0, &[]);
    assert!(folder.path("a.gif").is_symlink() && folder.path("far/b.gif").is_symlink());
    assert!(folder.read("far/end.gif").starts_with(b"GIF89a"));
}
