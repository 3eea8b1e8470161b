//! What users made with release 0.1.0 still gives the same bits. See `tests/released/README.md`.

use carom_base::hash::hash_64;

use crate::support::*;

#[path = "../released/api.rs"]
mod api;

const WAV_HEADER: usize = 44;

#[test]
fn released_goldens_pass() {
    let released = root().join("tests/released");
    let report = Folder::new();
    let mut command = report.command("test scenes --golden golden --report");
    command.arg(report.path("report")).current_dir(released);
    Run::of(&mut command).expect(0, &["82 passed, 0 failed"]);
}

#[test]
fn released_events_and_sounds_are_the_same() {
    let released = root().join("tests/released");
    let table = std::fs::read_to_string(released.join("hashes.csv")).unwrap();
    let hash = |bytes: &[u8]| format!("{:016x}", hash_64(bytes));
    let folder = Folder::new();
    let mut sounds = 0;
    for row in table.lines().skip(1) {
        let [name, events, sound] = row.split(',').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let scene = released.join(format!("scenes/{name}.toml"));
        let trace = Run::of(folder.command("trace --events").arg(&scene)).expect(0, &[]);
        assert_eq!(hash(trace.out.as_bytes()), events, "the events of {name}");
        if !sound.is_empty() {
            Run::of(folder.command("render -o a.wav").arg(&scene)).expect(0, &[]);
            assert_eq!(
                hash(&folder.read("a.wav")[WAV_HEADER..]),
                sound,
                "the sound of {name}"
            );
            sounds += 1;
        }
    }
    assert!(sounds > 15);
}
