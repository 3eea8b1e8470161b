//! `[controls]`.

use crate::support::*;

const VARS: &str = "vars = { tilt = 30, icy = false, who = \"'Ann'\" }\ntime.frames = 2\nball = [{ radius = 'tilt' }]\n";

#[test]
fn a_control_that_cannot_work_is_refused_at_its_place() {
    for (control, wanted) in [
        ("tlit = { min = 0, max = 1 }", "did you mean `tilt`?"),
        ("tilt = { min = 0 }", "needs a `min`, and a `max` above it"),
        ("tilt = { min = 5, max = 5 }", "a `max` above it"),
        ("tilt = { min = 0, max = 9, step = 0 }", "`step`"),
        (
            "tilt = { min = 0, max = 9, lable = 'a' }",
            "did you mean `label`?",
        ),
        ("tilt = { max = 9, choices = [1] }", "not both"),
        ("tilt = { choices = [] }", "at least one item"),
        (
            "tilt = { choices = [1, 2], names = ['a'] }",
            "one name for each",
        ),
        ("tilt = {}", "give `min` and `max`"),
        ("tilt = { choices = ['a'] }", "numbers as `choices`"),
        ("who = { min = 0, max = 1 }", "give texts as `choices`"),
        ("icy = true", "a table"),
    ] {
        let run = Folder::with(&format!("{VARS}controls.{control}"))
            .run("check a.toml")
            .expect(2, &[wanted, "a.toml:4"]);
        assert_eq!(run.err.matches("error").count(), 1, "{}", run.err);
    }
}

#[test]
fn controls_change_nothing_that_is_rendered() {
    let controlled = format!(
        "{VARS}controls = {{ tilt = {{ min = 0, max = 9 }}, icy = {{}}, who.choices = ['Bo'] }}"
    );
    assert!(frames(&controlled) == frames(VARS));
    for scene in [
        "use = [{ file = 'p.toml' }]",
        "vars.tilt = 5\ncontrols.tilt.choices = [5, 6]\nshot = [{ scene = 'p.toml', vars.icy = 7 }]",
    ] {
        let folder = Folder::with(scene);
        folder.write("p.toml", &controlled);
        assert_eq!(folder.ok("check a.toml").err, "");
    }
}
