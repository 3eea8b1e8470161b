//! `carom find`.

use crate::support::*;

const ESCAPE: &str = "time.duration = 10\nobstacle = [{ name = 'o', shape = 'ring', radius = 100, gap = 50, spin = 70 }]
    ball = [{ name = 'a', inside = 'o', radius = 8, speed = 300 }]\nrule = [{ on = 'exit', with = 'o', stop = 0 }]";

#[test]
fn it_finds_what_a_loop_over_trace_finds() {
    let folder = Folder::with(ESCAPE);
    let mut takes = Vec::new();
    for seed in 0..30 {
        let run = folder.ok(&format!(
            "trace a.toml --seed {seed} --frames last --show hits a.x"
        ));
        let cells: Vec<String> = run
            .out
            .lines()
            .nth(1)
            .unwrap()
            .split(',')
            .map(str::to_owned)
            .collect();
        if cells[1].parse::<f64>().unwrap() < 9.0 {
            takes.push((cells[2].parse::<u32>().unwrap(), seed, cells[3].clone()));
        }
    }
    takes.sort_by_key(|take| std::cmp::Reverse(take.0));
    let rows: String = takes
        .iter()
        .map(|(hits, seed, x)| format!("{seed},{hits},{x}\n"))
        .collect();
    for jobs in [1, 3] {
        let run = folder.ok(&format!("find a.toml --seeds 0-29 --where time<9 --maximize hits --show a.x --top 0 --jobs {jobs}"));
        assert_eq!(run.out, format!("seed,hits,a.x\n{rows}"));
        assert!(
            run.err
                .ends_with(&format!("carom render a.toml --seed {}\n", takes[0].1))
        );
    }
    assert_eq!(
        folder.ok("find a.toml --minimize hits").out.lines().count(),
        11
    );
}

#[test]
fn varied_keys_multiply_and_the_longest_throw_is_at_45_degrees() {
    let folder = Folder::with(
        "vars.reach = 0\ncanvas.width = 2000\nworld.gravity = 400
        ball = [{ name = 'shot', position = [10, 390], radius = 10, speed = 1, direction = 0 }]
        rule = [{ with = 'bottom', times = 1, set.reach = 'x - 10' }]",
    );
    let run = folder.ok("find a.toml --vary ball.shot.direction=-80..-10:2.5 --vary ball.shot.speed=100..400:150 --maximize round(reach) --top 1");
    assert_eq!(
        run.out,
        "seed,ball.shot.direction,ball.shot.speed,round(reach)\n0,-45,400,400\n"
    );
    run.expect(
        0,
        &[
            "87 takes",
            "--set ball.shot.direction=-45 --set ball.shot.speed=400",
        ],
    );
}

#[test]
fn takes_that_fail_are_skipped_and_no_take_is_exit_1() {
    let folder = Folder::with(ESCAPE);
    let run = folder
        .run("find a.toml --vary ball.a.radius=-2..2:1 --top 0")
        .expect(0, &["skipped 3 takes"]);
    assert_eq!(run.out, "seed,ball.a.radius\n0,1\n0,2\n");
    folder
        .run("find a.toml --seeds 0-9 --where hits<0")
        .expect(1, &["0 of 10"]);
    folder
        .run("find a.toml --where hit>3")
        .expect(2, &["did you mean `hits`?"]);
    folder
        .run("find a.toml --vary ball.a.radis=1..9:1")
        .expect(2, &["did you mean `radius`?"]);
    folder
        .run("find a.toml --seeds 0-999999999999")
        .expect(2, &["too many takes"]);
}

#[test]
fn text_stays_text_in_its_cell() {
    let folder = Folder::with("vars.who = \"'=1+1, \\\"x\\\"'\"\ntime.frames = 1\nball = [{}]");
    assert_eq!(shown_cells(&folder, &["who"]), [["'=1+1, \"x\""]]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_prints_the_best_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    // The warning shows that the search is about to begin.
    let folder = Folder::with(&format!("world.max_bodies = 5\n{ESCAPE}"));
    let mut command = folder.command("find a.toml --seeds 0-99999999 --maximize hits --top 3");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut errors = BufReader::new(child.stderr.take().unwrap());
    errors.read_line(&mut String::new()).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(1));
    Run::of(&mut folder.shell(&format!("kill -INT {}", child.id()))).expect(0, &[]);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().count(), 4);
}
