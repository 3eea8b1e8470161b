//! What a newcomer types first leads to the right key, and what cannot show is warned of.

use crate::support::*;

#[test]
fn a_likely_mistake_points_to_what_was_meant() {
    for (text, hint) in [
        ("[[ball]]\nx = 1", "`position = [x, y]`"),
        ("[[block]]\nvy = 1", "`velocity = [x, y]`"),
        ("[[ball]]\nbounce = 1", "`restitution`"),
        ("[[ball]]\nelasticity = 1", "`restitution`"),
        ("[[ball]]\ndiameter = 1", "`radius`"),
        ("[[ball]]\ntrail = 0.4", "`canvas.clear`"),
        ("[[ball]]\nliquid = true", "carom has no liquids"),
        ("[[ball]]\nsoft = true", "carom has no soft bodies"),
        ("[[block]]\nmotor = 1", "write a [[link]]"),
        ("[[ball]]\nrotor = 1", "expected one of"),
        ("[[ball]]\nrestitutoin = 1", "did you mean `restitution`"),
        (
            "[[ball]]\n[[rule]]\nadd.thickness = 1",
            "a rule cannot change `thickness`",
        ),
        ("[[block]]\nrotation = 1", "`angle`"),
        ("[[block]]\nstatic = true", "`fixed = true`"),
        ("[[rule]]\nsound = 'a.wav'", "`play`"),
        ("gravity = 980", "belongs in [world]"),
        ("width = 980", "belongs in [canvas]"),
        ("fps = 30", "belongs in [time]"),
        ("[[balls]]", "`[[ball]]`"),
        (
            "[[obstacle]]\nshape = 'disc'\nradius = 9\ngrow = 1",
            "[[rule]]",
        ),
        ("[time]\nduration = '3s'", "or a unit: 3"),
        ("[time]\nduration = '500 ms'", "or a unit: 0.5"),
        ("[test]\nframes = ['0 px']", "plain number"),
        ("[[ball]]\nposition = [1，2]", "full-width comma"),
        ("[[ball]]\ncolor = “red”", "curly quote"),
    ] {
        Folder::with(text).run("check a.toml").expect(2, &[hint]);
    }
}

#[test]
fn a_key_typed_as_a_flag_points_to_set() {
    let folder = Folder::with(BUSY);
    for (flag, setting) in [
        ("--fps 30", "time.fps=30"),
        ("--width=800", "canvas.width=800"),
        ("--duration 3", "time.duration=3"),
    ] {
        folder
            .run(&format!("render a.toml {flag}"))
            .expect(2, &[&format!("--set {setting}")]);
    }
}

#[test]
fn a_new_scene_that_a_run_over_its_folder_would_skip_is_warned_of() {
    let folder = Folder::new();
    folder.run("new abc").expect(0, &["warning", "abc.toml"]);
    assert!(!folder.ok("new abc.toml").err.contains("warning"));
}

#[test]
fn testing_from_below_the_project_says_where_the_scenes_are() {
    let folder = Folder::new();
    folder.write("scenes/a.toml", BUSY);
    folder.write("deep/er/file", "");
    Run::of(folder.command("test").current_dir(folder.path("deep/er")))
        .expect(2, &["er`", "run `carom test` there"]);
}

#[test]
fn what_cannot_show_is_warned_of_once() {
    let becoming = |key: &str| {
        format!("ball = [{{}}, {{ name = 'b', count = 0, {key} }}]\nrule = [{{ become = 'b' }}]")
    };
    for (text, cause) in [
        (
            "text = [{ text = 'a', position = [900, 200] }]".to_owned(),
            "outside the picture",
        ),
        (
            "time.frames = 10\nball = [{ start = 0.19 }]".to_owned(),
            "last frame",
        ),
        (becoming("label = 'x'"), "only `become`"),
        (becoming("outline = { width = 2 }"), "only `become`"),
        (becoming("lifetime = 1"), "only `become`"),
        (
            "text = [{ text = '球球' }, { text = '球' }]\nball = [{ label = '球' }]".to_owned(),
            "球",
        ),
    ] {
        let run = Folder::with(&text).run("check a.toml").expect(0, &[cause]);
        assert_eq!(run.err.matches("warning:").count(), 1, "{}", run.err);
    }
    assert_eq!(
        Folder::with("time.frames = 10\nball = [{ start = 0.18 }]")
            .ok("check a.toml")
            .err,
        ""
    );
}

#[test]
fn no_bundled_example_warns() {
    let run = Run::of(Folder::new().command("check").arg(root().join("scenes"))).expect(0, &[]);
    assert_eq!(run.err, "");
}

#[test]
#[cfg(unix)]
fn names_and_text_are_no_commands_to_a_ci_runner() {
    let folder = Folder::new();
    folder.write("scenes/##[error]a.toml", BUSY);
    folder.write(
        "scenes/b\n::error::b.toml",
        "'##[error]' = 1\n\"\\n::warning::\" = 2",
    );
    for line in [
        "check scenes",
        "test",
        "render scenes --frames 0 -o {scene}.gif",
    ] {
        let run = Run::of(folder.command(line).env("GITHUB_ACTIONS", "true"));
        for line in run.out.lines().chain(run.err.lines()) {
            let is_ours = line.starts_with("::error file=");
            assert!(
                !line.contains("##[") && (is_ours || !line.trim_start().starts_with("::")),
                "{line}"
            );
        }
    }
}

#[test]
fn what_a_run_fails_to_bring_about_is_warned_of() {
    let emitter = "ball = [{ name = 'a', count = 2000, radius = 2, position = [300, 200], speed = 100, rate = RATE }]";
    let playing = "ball = [{}]\nrule = [{ on = 'time', at = AT, play = 'C4' }]";
    for (text, warning) in [
        (emitter.replace("RATE", "100"), "`a` has fallen behind"),
        (emitter.replace("RATE", "5"), ""),
        (
            emitter.replace("rate = RATE", "start = 0.1") + "\nworld.solver = 'grains'",
            "fallen behind",
        ),
        (
            playing.replace("AT", "0.5, if = 'hits > 99'"),
            "`rule.0` never fires",
        ),
        (playing.replace("AT", "0.5"), ""),
    ] {
        let folder = Folder::with(&format!("time.duration = 2\n{text}"));
        let run = folder
            .run("render a.toml -o a.gif --scale 0.1")
            .expect(0, &[warning]);
        assert_eq!(
            run.err.contains("warning"),
            !warning.is_empty(),
            "{}",
            run.err
        );
        assert!(
            !folder
                .ok("render a.toml -o a.png --frames 3")
                .err
                .contains("warning")
        );
    }
}

#[test]
fn set_takes_plain_text_for_a_var_that_is_text() {
    let folder = Folder::with(
        "time.frames = 1\nvars = { who = \"'Ann'\", rival = \"'Bo'\", c = \"'red'\" }
        ball = [{ name = 'a', color = '{c}', vars.team = { each = ['x'] } }]",
    );
    for (setting, formula, expected) in [
        ("vars.who=Ember", "who", "Ember"),
        ("vars.who='Ember'", "who", "Ember"),
        ("vars.who=\"'Ember'\"", "who", "Ember"),
        ("vars.who=Côte d'Ivoire", "who", "Côte d'Ivoire"),
        ("vars.who=2026", "who", "2026"),
        ("vars.who=rival", "who", "Bo"),
        ("vars.who=pick(1, 'a', 'b')", "who", "b"),
        ("vars.c=#87ceeb", "a.color", "#87ceeb"),
        ("ball.a.vars.team=Red Sox", "a.team", "Red Sox"),
    ] {
        let mut command = folder.command("trace a.toml");
        let run = Run::of(command.args(["--set", setting, "--show", formula])).expect(0, &[]);
        assert_eq!(run.out.lines().last().unwrap(), format!("0,0,{expected}"));
    }
}

#[test]
fn show_takes_a_formula_that_starts_with_a_minus() {
    let folder = Folder::with("ball = [{ name = 'cue', velocity = [2, 3] }]");
    let run = folder.ok("trace a.toml --show -cue.vy cue.vx -1 -q --frames 0");
    assert_eq!(run.out.lines().last().unwrap(), "0,0,-3,2,-1");
    folder
        .run("trace a.toml --show --frames 0")
        .expect(2, &["--show"]);
}

#[test]
fn a_key_that_cannot_follow_a_changing_var_is_warned_of() {
    let scene = |rest: &str, action: &str| {
        Folder::with(&format!(
            "vars.sides = 3\nrule = [{{ add.sides = 1{action} }}]\n{rest}"
        ))
    };
    let polygon = "ball = [{}]\nobstacle = [{ shape = 'polygon', radius = 50, sides = 'sides' }]";
    scene(polygon, "")
        .run("check a.toml")
        .expect(0, &["`sides` is read only at birth"]);
    scene("ball = [{}]\nworld.gravity = 'sides'", "")
        .run("check a.toml")
        .expect(0, &["read only on loading"]);
    for (rest, action) in [
        ("ball = [{ radius = 'sides', count = 5, rate = 1 }]", ""),
        ("ball = [{ radius = 'sides' }]", ", set.radius = 'sides'"),
        ("ball = [{ count = 'sides', label = '{sides}' }]", ""),
    ] {
        scene(rest, action).ok("check a.toml --deny-warnings");
    }
}
