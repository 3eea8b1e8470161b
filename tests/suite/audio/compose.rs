//! `carom compose`.

use crate::support::listening::*;
use crate::support::*;

const LEAD_IN: f64 = 1.0;

/// Composes `a.toml`, and returns the times of its hits.
fn hits(folder: &Folder, flags: &str) -> Vec<f64> {
    folder.ok(&format!("compose a.mid -o a.toml {flags}"));
    let run = folder.ok("trace a.toml --events");
    assert_eq!(run.err, "");
    let time_of_hit = |line: &str| {
        assert_has(line, ",hit,");
        line.split(',').next().unwrap().parse().unwrap()
    };
    run.out.lines().skip(1).map(time_of_hit).collect()
}

fn with_tune(tracks: &[MidiTrack]) -> Folder {
    let folder = Folder::new();
    folder.write("a.mid", midi_file(tracks));
    folder
}

/// Runs, chords, rests and changes of tempo. With it, the time of each note in seconds.
fn random_tune(random: &mut Random, count: usize) -> (Vec<MidiTrack>, Vec<f64>) {
    let mut notes = Vec::new();
    let mut tempos = Vec::new();
    let mut times = Vec::new();
    let mut tick = 0;
    let mut time = 0.0;
    while notes.len() < count {
        let beat = random.pick(&[500_000, 500_000, 410_000, 730_000]);
        tempos.push(tempo(tick, beat));
        let gaps: &[u32] = random.pick(&[
            &[61][..],
            &[75],
            &[125],
            &[0, 0, 10, 250],
            &[62, 125, 250, 500, 1000],
            &[30, 61, 61, 61, 9000],
        ]);
        for _ in 0..random.pick(&[3, 12, 60]) {
            let gap = random.pick(gaps);
            tick += gap;
            time += f64::from(gap) * f64::from(beat) / 5e8;
            notes.push((tick, 100, random.between(40.0, 90.0) as u8, 100));
            times.push(time);
        }
    }
    (vec![tempos, midi_track(0, &notes)], times)
}

#[test]
fn every_hit_of_a_random_tune_is_on_its_note_and_there_is_no_other() {
    for seed in 0..24 {
        let (tracks, mut times) =
            random_tune(&mut Random(seed), if seed == 0 { 2000 } else { 200 });
        times.dedup_by(|next, first| *next - *first <= 0.06 + 1e-9);
        let hits = hits(&with_tune(&tracks), &format!("--seed {seed}"));
        assert_eq!(hits.len(), times.len(), "{seed}");
        for (hit, time) in hits.into_iter().zip(times) {
            assert_close(hit, LEAD_IN + time, 1e-4);
        }
    }
}

#[test]
fn every_note_sounds_at_its_time() {
    let starts = [200, 245, 700, 761, 5000];
    let folder = with_tune(&[midi_track(0, &starts.map(|start| (start, 1, 81, 100)))]);
    assert_eq!(hits(&folder, "").len(), 4);
    let [samples, _] = channels(&folder, "--set rule.0.instrument=sine --set sound.reverb=0");
    for start in [200, 700, 761, 5000].map(|start| LEAD_IN + f64::from(start) / 1000.0) {
        assert_close(first_sound(&samples, start - 0.005) / RATE, start, 1e-4);
    }
    // The second note shares the first bounce, and lasts for 0.03 s and its release.
    assert!(
        peak(between(&samples, 1.26, 1.275)) > 0.3 && peak(between(&samples, 1.296, 1.69)) == 0.0
    );
}

#[test]
fn the_bounces_are_true_ones() {
    let (tracks, _) = random_tune(&mut Random(5), 40);
    let folder = with_tune(&tracks);
    let aimed = hits(&folder, "");
    let text = folder.text("a.toml");
    let unaimed: Vec<&str> = text
        .lines()
        .filter(|line| !line.starts_with("set.v"))
        .collect();
    folder.write("a.toml", unaimed.join("\n"));
    let events = folder.ok("trace a.toml --events").out;
    assert!(events.lines().count() > 4);
    for (line, time) in events.lines().skip(1).zip(aimed).take(4) {
        assert_close(line.split(',').next().unwrap().parse().unwrap(), time, 2e-3);
    }
}

#[test]
fn flags_choose_the_track_the_length_the_size_and_the_course() {
    let every = |gap: u32| {
        midi_track(
            0,
            &Vec::from_iter((0..20).map(|index| (index * gap, 100, 60, 100))),
        )
    };
    let tracks = [every(300), every(500)];
    let folder = with_tune(&tracks);
    assert_eq!(
        hits(&folder, "--track 2 --duration 3.2 --size 320x180").len(),
        5
    );
    folder
        .run("check a.toml")
        .expect(0, &["320×180", "192 frames"]);
    let sheet = |seed: &str| {
        let folder = with_tune(&tracks);
        folder.ok(&format!("compose a.mid --seed {seed}"));
        folder.text("a.csv")
    };
    assert!(sheet("1") == sheet("1") && sheet("1") != sheet("-2"));
    folder
        .run("compose a.mid -o b.toml --track 3")
        .expect(2, &["no track 3", "track 2 (20 notes)"]);
    folder
        .run("compose a.mid -o b.toml --duration 0.5")
        .expect(2, &["no note falls within"]);
    folder
        .run("compose a.mid -o b.mp4")
        .expect(2, &["carom render"]);
}

#[test]
fn it_overwrites_nothing_and_finds_its_files_under_any_names() {
    let folder = with_tune(&[midi_track(0, &[(0, 100, 60, 100)])]);
    for name in ["a.toml", "a.csv"] {
        folder.write(name, "mine");
        folder.run("compose a.mid").expect(2, &["already exists"]);
        assert_eq!(
            (folder.list(".").len(), folder.text(name)),
            (2, "mine".to_owned())
        );
        std::fs::remove_file(folder.path(name)).unwrap();
    }
    folder.write("in/it's{1}.mid", folder.read("a.mid"));
    folder.ok("compose in/it's{1}.mid -o out/deep/{x}'.toml");
    folder.ok("check out/deep/{x}'.toml");
}

#[test]
fn the_example_has_the_course_that_compose_gives() {
    let folder = Folder::new();
    folder.ok("new a.toml --from melody");
    folder.ok("compose melody.mid -o b.toml");
    assert_eq!(
        folder.text("b.csv").lines().collect::<Vec<_>>(),
        folder.text("melody.csv").lines().collect::<Vec<_>>()
    );
}

#[test]
fn a_longer_clip_has_no_more_notes() {
    let folder = Folder::new();
    folder.ok("new a.toml --from melody");
    folder.ok("compose melody.mid -o b.toml --duration 5");
    let hits = |flags: &str| {
        folder
            .ok(&format!("trace b.toml --events {flags}"))
            .out
            .matches("obstacle:")
            .count()
    };
    assert_eq!(hits("--set time.duration=60"), hits(""));
}

#[test]
fn an_edit_that_puts_a_composed_scene_out_of_time_is_warned_of() {
    let folder = Folder::new();
    let notes = [0, 400, 800, 1200].map(|start| (start, 200, 60, 100));
    folder.write("a.mid", midi_file(&[midi_track(0, &notes)]));
    folder.ok("compose a.mid");
    folder.ok("check a.toml --deny-warnings --set canvas.width=9000 --set time.fps=30");
    for edit in ["world.gravity=500", "canvas.height=200", "ball.0.radius=5"] {
        folder
            .run(&format!("check a.toml --set {edit}"))
            .expect(0, &["out of time", "compose again"]);
    }
}

#[test]
#[cfg(unix)]
fn a_run_that_is_killed_while_it_writes_can_be_repeated() {
    let folder = Folder::new();
    folder.write("a.mid", midi_file(&[midi_track(0, &[(0, 200, 60, 100)])]));
    for line in ["compose a.mid", "new b.toml --from melody"] {
        // A file of over 1 KiB, as either scene is, cannot be finished.
        let killed = Run::of(&mut folder.shell(&format!("ulimit -f 1; carom {line}")));
        assert_ne!(killed.code, 0);
        folder.ok(line);
    }
    std::fs::remove_file(folder.path("a.toml")).unwrap();
    folder.ok("compose a.mid");
    assert!(folder.list("").iter().all(|name| !name.ends_with(".tmp")));
}
