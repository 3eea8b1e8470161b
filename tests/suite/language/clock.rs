//! The clip's clock: `time.start`, `time.speed` and `pause`.

use crate::support::*;

/// It reaches the right wall at 1.05 s.
const BALL: &str = "canvas = { width = 200, height = 40 }\nball = [{ position = [85, 20], velocity = [100, 0], radius = 10, color = 'black' }]\n";

#[test]
fn start_and_speed_set_the_time_of_each_frame() {
    let rows = shown(
        &format!("{BALL}time = {{ fps = 10, duration = 2, start = 0.25, speed = 0.3 }}"),
        ["time", "clip", "bodies.x"],
    );
    assert_eq!(rows.len(), 20);
    for (frame, [time, clip, x]) in rows.into_iter().enumerate() {
        assert_close(clip, frame as f64 / 10.0, 1e-12);
        assert_close(time, 0.25 + 0.3 * clip, 1e-12);
        assert_close(x, 85.0 + 100.0 * time, 1e-9);
    }
}

#[test]
fn a_speed_that_changes_is_integrated() {
    // dt/dc = 1 + t, so t = e^c − 1.
    for [time, clip] in shown(
        &format!("{BALL}time = {{ fps = 10, duration = 1, speed.keys = [[0, 1], [2, 3]] }}"),
        ["time", "clip"],
    ) {
        assert_close(time, clip.exp_m1(), 1e-5);
    }
}

#[test]
fn a_pause_holds_the_state_after_the_bounce() {
    let text = format!(
        "{BALL}time = {{ fps = 10, duration = 3 }}\nrule = [{{ times = 1, pause = 1 }}, {{ times = 1, pause = 0.5 }}]"
    );
    for (text, tolerance) in under_each_solver(&text).iter().zip([1e-9, 0.006]) {
        for [clip, time, vx] in shown(text, ["clip", "time", "bodies.vx"]) {
            assert_close(time, clip.min(1.05).max(clip - 1.0), tolerance);
            assert_close(vx, if clip < 1.05 { 100.0 } else { -100.0 }, 0.1);
        }
    }
}

#[test]
fn stop_counts_simulated_time() {
    let text = format!(
        "{BALL}time = {{ fps = 10, duration = 30, speed = 0.5 }}\nrule = [{{ times = 1, pause = 1, stop = 0.52 }}]"
    );
    assert_close(shown_last(&text, ["clip"])[0], 4.1, 1e-9);
}

#[test]
fn a_late_start_has_the_trails_that_lead_into_it() {
    let text = BALL.replace("height = 40", "height = 40, clear = 0.2, samples = 3");
    let late = first_frame(&format!("{text}time = {{ fps = 10, start = 2 }}"));
    assert!(worst_difference(&late, &frames(&format!("{text}time.fps = 10"))[20]) <= 1);
}

#[test]
fn the_seamless_loop_has_no_seam() {
    let folder = Folder::with(&example("seamless-loop"));
    let count = states(&example("seamless-loop")).len();
    let render = "render a.toml --scale 0.5 --set time.duration=20";
    folder.ok(&format!("{render} -o first.png --frames 0"));
    folder.ok(&format!("{render} -o next.png --frames {count}"));
    folder.ok(&format!("{render} -o other.png --frames {}", count / 2));
    assert!(worst_difference(&folder.png("first.png"), &folder.png("next.png")) <= 1);
    assert!(worst_difference(&folder.png("first.png"), &folder.png("other.png")) > 100);
}

fn sound(text: &str) -> Vec<i16> {
    let folder = Folder::with(text);
    folder.ok("render a.toml -o a.wav");
    let samples = hound::WavReader::open(folder.path("a.wav"))
        .unwrap()
        .into_samples();
    samples.step_by(2).map(Result::unwrap).collect()
}

#[test]
fn a_sound_keeps_its_pitch_and_starts_at_the_clip_time_of_its_cause() {
    let rules = "rule = [{ times = 1, play = 'A4' }";
    let plain = sound(&format!("{BALL}{rules}]"));
    let note = &plain[50_400..90_400];
    assert!(note[40] != 0);
    for (more, onset) in [
        ("]\ntime.speed = 0.5", 100_800),
        (", { on = 'time', at = 0.5, pause = 0.25 }]", 62_400),
        ("]\ntime.start = 1", 2400),
    ] {
        let found = sound(&format!("{BALL}{rules}{more}"));
        assert!(found[..onset].iter().all(|&sample| sample == 0), "{more}");
        assert!(found[onset..onset + note.len()] == *note, "{more}");
    }
    let ringing = sound(&format!("{BALL}{rules}]\ntime.start = 1.25"));
    assert!(ringing[100..20_000] == note[9700..29_600]);
}

#[test]
fn a_pause_at_a_frames_very_time_shows_the_same_when_replayed() {
    let text = "time.fps = 60\ntime.duration = 14\nworld = { gravity = 1800, friction = 0.4, precision = 3 }
        ball = [{ name = 'a', velocity = [333, 0], spin = 100 }]\nrule = [{ on = 'time', at = 13, pause = 0.1, stop = 0.02 }]";
    // `impulse` rules a replay out.
    let simulated = shown(text, ["a.x", "a.vy", "a.angle + 0 * impulse.top"]);
    assert_eq!(shown(text, ["a.x", "a.vy", "a.angle"]), simulated);
}

#[test]
fn forces_act_in_the_events_of_a_scene_that_was_run_through_first() {
    let text = "canvas = { width = 200, height = 40 }\ntime.duration = 3
        ball = [{ position = [90, 20], velocity = [0, 0], radius = 10 }]
        force = [{ acceleration = ['600 * time', 0] }]\nrule = [{ on = 'time', at = 1.2, stop = 0.1 }]";
    let hits = events(text, "hit");
    assert_eq!(hits.len(), 1);
    // From rest it covers 100 t³ px, and the wall is 100 px away.
    assert_close(hits[0].time, 1.0, 0.01);
}
