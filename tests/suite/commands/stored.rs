//! Goldens that earlier releases wrote still open. See `tests/stored/README.md`.

use crate::support::*;

fn test_stored(format: u32, flags: &str) -> Run {
    let report = Folder::new();
    let mut command = report.command(&format!(
        "test scenes --golden format-{format} {flags} --report"
    ));
    Run::of(
        command
            .arg(report.path("report"))
            .current_dir(root().join("tests/stored")),
    )
}

#[test]
fn goldens_of_each_format_pass() {
    for format in [1, 2] {
        test_stored(format, "").expect(0, &["3 passed, 0 failed"]);
    }
}

#[test]
fn goldens_of_each_format_tell_a_change_of_looks_from_one_of_motion() {
    for format in [1, 2] {
        test_stored(format, "--set ball.0.color=green")
            .expect(1, &["the drawing changed from frame 0", "3 failed"]);
        test_stored(format, "--set ball.0.radius=7")
            .expect(1, &["the motion changed from frame 0", "3 failed"]);
    }
}
