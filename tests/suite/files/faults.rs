//! When the world goes wrong: full disks, interruptions, closed pipes and special files.
#![cfg(unix)]

use std::io::Read;
use std::process::{Child, Stdio};

use crate::support::*;

/// Presses Ctrl-C, and returns the exit code.
pub fn interrupt(mut child: Child) -> Option<i32> {
    Run::of(std::process::Command::new("kill").args(["-INT", &child.id().to_string()]))
        .expect(0, &[]);
    child.wait().unwrap().code()
}

#[test]
fn ctrl_c_leaves_the_earlier_file_and_nothing_else() {
    let folder = Folder::with(BUSY);
    folder.write("out/a.gif", "earlier");
    let child = folder
        .command("render a.toml -o out/a.gif -o frames --set time.frames=1000000")
        .spawn()
        .unwrap();
    wait_until(|| folder.list("frames").len() > 20);
    assert_eq!(interrupt(child), Some(130));
    assert_eq!(
        (folder.list("out"), folder.text("out/a.gif")),
        (vec!["a.gif".to_owned()], "earlier".to_owned())
    );
    for name in folder.list("frames").iter() {
        assert_eq!(folder.png(&format!("frames/{name}")).width(), 96);
    }
}

#[test]
fn a_write_that_fails_leaves_the_earlier_file() {
    for name in ["a.gif", "a.apng", "a.wav"] {
        let folder = Folder::with(BUSY);
        folder.write(name, "earlier");
        // A limit on the size of files fails a write halfway, as a full disk does.
        Run::of(&mut folder.shell(&format!(
            "trap '' XFSZ; ulimit -f 4; carom render a.toml -o {name}"
        )))
        .expect(3, &["cannot write", name]);
        assert_eq!(
            (folder.list("").len(), folder.text(name)),
            (2, "earlier".to_owned())
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_an_unwritable_folder_are_named() {
    let folder = Folder::with(BUSY);
    folder
        .run("render a.toml -o /dev/full")
        .expect(3, &["/dev/full", "No space left"]);
    Run::of(&mut folder.shell("carom trace a.toml > /dev/full")).expect(3, &["No space left"]);
    folder
        .run("render a.toml -o a.toml/x.gif")
        .expect(3, &["a.toml"]);
    folder
        .run("render a.toml -o /proc/carom/x.gif")
        .expect(3, &["/proc/carom"]);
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
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 100])
        .unwrap();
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
    assert!(
        ["piped", "linked", "printed"]
            .iter()
            .all(|name| folder.read(name) == folder.read("plain.gif"))
    );
}

#[test]
fn a_closed_pipe_costs_no_other_output_and_hides_no_failure() {
    let folder = Folder::with(BUSY);
    let with_no_reader = |line: &str| {
        let (_, writer) = std::io::pipe().unwrap();
        folder
            .command(line)
            .stdout(writer)
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .code()
    };
    assert_eq!(with_no_reader("test a.toml --junit /dev/stdout"), Some(1));
    assert_eq!(
        with_no_reader("render a.toml -o /dev/stdout -o kept.gif"),
        Some(0)
    );
    assert_eq!(Gif::decode(&folder.read("kept.gif")).at_50_fps().len(), 20);
}

#[test]
fn nohup_outlives_a_hang_up_and_termination_is_tidy() {
    let script = "nohup carom render a.toml -o a.gif -o frames --set time.frames=1000000 &
    until [ -f frames/frame_00000.png ]; do sleep 0.01; done
    kill -HUP $!; sleep 0.3; kill -0 $!; echo alive
    kill -TERM $!; wait $!";
    let folder = Folder::with(BUSY);
    Run::of(&mut folder.shell(script)).expect(130, &["alive"]);
    assert_eq!(folder.list(""), ["a.toml", "frames"]);
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let script = "touch own.gif linked.gif; chmod 400 own.gif; chmod 600 linked.gif; ln -s linked.gif link.gif
    carom render a.toml -o own.gif -o link.gif; ls -l own.gif linked.gif";
    Run::of(&mut Folder::with(BUSY).shell(script)).expect(0, &["-r--------", "-rw-------"]);
}

#[test]
fn a_golden_may_keep_more_pictures_than_can_be_open() {
    let folder = Folder::with(&format!(
        "{}test.frames = {:?}",
        BUSY.replace("frames = 20", "frames = 60"),
        Vec::from_iter(0..60)
    ));
    Run::of(&mut folder.shell("ulimit -n 40; carom test a.toml --update")).expect(0, &[]);
    let files = folder.list("tests/golden/a");
    assert_eq!(
        files.iter().filter(|name| name.ends_with(".png")).count(),
        60
    );
}
