//! When the world goes wrong: full disks, interruptions, closed pipes and special files.
#![cfg(unix)]

use std::io::Read;
use std::process::{Child, Stdio};

use crate::support::*;

/// Presses Ctrl-C, and returns the exit code.
pub fn interrupt(mut child: Child) -> Option<i32> {
    Run::of(std::process::Command::new("kill").args(["-INT", &child.id().to_string()])).expect(0, &[]);
    child.wait().unwrap().code()
}

#[test]
fn ctrl_c_leaves_the_earlier_file_and_nothing_else() {
    let folder = Folder::with(BUSY);
    folder.write("out/a.gif", "earlier");
    let child = folder.command("render a.toml -o out/a.gif -o frames --set time.frames=1000000").spawn().unwrap();
    wait_until(|| folder.list("frames").len() > 20);
    assert_eq!(interrupt(child), Some(130));
    assert_eq!((folder.list("out"), folder.text("out/a.gif")), (vec!["a.gif".to_owned()], "earlier".to_owned()));
    folder.list("frames").iter().for_each(|name| assert_eq!(folder.png(&format!("frames/{name}")).width(), 96));
}

#[test]
fn a_write_that_fails_leaves_the_earlier_file() {
    for name in ["a.gif", "a.apng", "a.wav"] {
        let folder = Folder::with(BUSY);
        folder.write(name, "earlier");
        // A limit on the size of files fails a write halfway, as a full disk does.
        Run::of(&mut folder.shell(&format!("trap '' XFSZ; ulimit -f 4; carom render a.toml -o {name}")))
            .expect(3, &["cannot write", name]);
        assert_eq!((folder.list("").len(), folder.text(name)), (2, "earlier".to_owned()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_an_unwritable_folder_are_named() {
    let folder = Folder::with(BUSY);
    folder.run("render a.toml -o /dev/full").expect(3, &["/dev/full", "No space left"]);
    Run::of(&mut folder.shell("carom trace a.toml > /dev/full")).expect(3, &["No space left"]);
    folder.run("render a.toml -o a.toml/x.gif").expect(3, &["a.toml"]);
    folder.run("render a.toml -o /proc/carom/x.gif").expect(3, &["/proc/carom"]);
}

#[test]
fn a_closed_pipe_ends_the_program_silently() {
    let folder = Folder::with(BUSY);
    let mut child = folder
        .command("trace a.toml --set time.frames=1000000")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
}

#[test]
fn fifos_and_links_are_written_through() {
    let folder = Folder::with(BUSY);
    let script = "carom render a.toml -o plain.gif
        mkfifo pipe.gif; cat pipe.gif > piped & carom render a.toml -o pipe.gif; wait; test -p pipe.gif
        ln -s linked link.gif; carom render a.toml -o link.gif; test -L link.gif
        carom render a.toml -o /dev/stdout | cat > printed";
    Run::of(&mut folder.shell(script)).expect(0, &[]);
    assert!(["piped", "linked", "printed"].iter().all(|name| folder.read(name) == folder.read("plain.gif")));
}
