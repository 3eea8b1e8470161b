//! Emitters and rules. Every test runs under both solvers.

use crate::support::*;

/// Two balls that meet head on at 0.8 s.
const PAIR: &str = "ball = [{ name = 'a', position = [200, 200], velocity = [100, 0], color = 'red' },
    { name = 'b', position = [400, 200], velocity = [-100, 0], color = 'blue' }, { name = 'c', count = 0, radius = 5, color = 'lime' }]";
/// A ball that hits a wall at 0.5 s, and then once a second.
const PING: &str = "ball = [{ name = 'a', position = [300, 200], velocity = [560, 0] }, { name = 'c', count = 0, radius = 5, position = [300, 50] }]";

/// Calls `test` with the scene under each solver, and how exactly that solver keeps time.
fn under_both(text: &str, test: impl Fn(&str, f64)) {
    test(&format!("world.solver = 'exact'\n{text}"), 1e-9);
    test(&format!("world.solver = 'rigid'\n{text}"), 0.02);
}

#[test]
fn one_collision_is_one_event_and_fires_for_each_ball() {
    for collisions in ["bounce", "pass"] {
        let text = format!(
            "world.collisions = '{collisions}'\ntime.duration = 1.5\n{PAIR}\nrule = [{{ color = 'other', grow = 2, spawn.from = 'c' }}]"
        );
        under_both(&text, |text, tolerance| {
            let hits: Vec<_> = events(text, "hit")
                .into_iter()
                .filter(|hit| hit.other == "1")
                .collect();
            assert_eq!((hits.len(), hits[0].id), (1, 0));
            assert_close(hits[0].time, 0.8, tolerance.min(0.001));
            assert_close(hits[0].speed, 200.0, 1e-6);
            assert_eq!(last_colors(text), ["#0000ff", "#ff0000", "#00ff00"]);
            let bodies = last(text);
            assert_eq!((bodies[0].radius(), bodies[1].radius()), (22.0, 22.0));
            assert_close(bodies[0].mass(), 1.21, 1e-12);
        });
    }
}

#[test]
fn rules_match_things_as_they_were_and_remove_last() {
    let rules = "rule = [{ body = 'a', with = 'b', remove = 'other', become = 'c' }, { body = 'a', boost = 2 }, { body = 'c', color = 'black' }]";
    under_both(&format!("time.duration = 1\n{PAIR}\n{rules}"), |text, _| {
        assert_eq!(last_colors(text), ["#00ff00"]);
        assert_close(last(text)[0].velocity()[0], -200.0, 0.5);
        assert_eq!(events(text, "remove")[0].id, 1);
    });
}

#[test]
fn filters_and_after_choose_the_firings() {
    let grown = |filter: &str, expected: f64| {
        under_both(
            &format!("time.duration = 4\n{PING}\nrule = [{{ {filter}, grow = 0.25 }}]"),
            |text, _| assert_eq!(last(text)[0].radius(), expected, "{text}"),
        );
    };
    grown("with = 'WALL'", 21.0);
    grown("with = 'left'", 20.5);
    grown("after = 3", 20.25);
    grown("with = 'body'", 20.0);
    grown("body = 'c'", 20.0);
}

#[test]
fn boost_stops_at_max_speed_and_growth_at_its_limits() {
    under_both(
        &format!("world.max_speed = 900\n{PING}\nrule = [{{ boost = 1.5 }}]"),
        |text, _| assert_close(speed(&last(text)[0]), 900.0, 1e-6),
    );
    under_both(&format!("{PING}\nrule = [{{ grow = -15 }}]"), |text, _| {
        assert_eq!(last(text)[0].radius(), 0.5)
    });
    under_both(
        &format!(
            "{}\nrule = [{{ grow = 15 }}]",
            PING.replace("'a',", "'a', max_radius = 33,")
        ),
        |text, _| assert_eq!(last(text)[0].radius(), 33.0),
    );
}

#[test]
fn a_ball_that_fills_its_ring_ends_calmly() {
    let text =
        "time.duration = 20\nworld.gravity = 500\nobstacle = [{ shape = 'ring', radius = 102 }]
        ball = [{ position = [320, 180], speed = 300 }]\nrule = [{ grow = 7 }]";
    under_both(text, |text, tolerance| {
        let all = states(text);
        assert!(all.iter().all(
            |state| distance(state.bodies()[0].position(), [300.0, 200.0])
                + state.bodies()[0].radius()
                < 100.0 + 1e-6 + 50.0 * tolerance
        ));
        assert_close(all[999].bodies()[0].radius(), 99.0, 0.01);
        assert!(speed(&all[999].bodies()[0]) < 600.0);
    });
}

#[test]
fn an_emitter_keeps_time_and_a_lifetime_ends() {
    let text = "time.duration = 3\nball = [{ count = 4, start = 0.5, rate = 4, lifetime = 1, radius = 5, position = [50, 200], velocity = [200, 0] }, { position = [300, 50] }]";
    under_both(text, |text, _| {
        let times = |kind| {
            events(text, kind)
                .iter()
                .map(|event| (event.id, event.time))
                .collect::<Vec<_>>()
        };
        assert_eq!(times("spawn"), [(1, 0.5), (2, 0.75), (3, 1.0), (4, 1.25)]);
        assert_eq!(times("remove"), [(1, 1.5), (2, 1.75), (3, 2.0), (4, 2.25)]);
        assert_eq!(states(text)[25].bodies()[1].position(), [50.0, 200.0]);
    });
}

#[test]
fn an_emitter_waits_until_its_spot_is_free() {
    under_both(
        "ball = [{ count = 5, rate = 100, radius = 10, position = [50, 200], velocity = [100, 0] }]",
        |text, _| {
            for (birth, n) in events(text, "spawn").iter().zip(1..) {
                assert_close(birth.time, 0.2 * f64::from(n), 0.01 * f64::from(n));
            }
            assert_eq!(last(text).len(), 5);
        },
    );
}

#[test]
fn spawning_stops_at_max_bodies_and_stays_beside_its_parent() {
    let text = "world.max_bodies = 50\nball = [{ name = 'a', radius = 6, speed = 400, position = [300, 200] }]\nrule = [{ spawn = { from = 'a', count = 3, here = true } }]";
    under_both(text, |text, tolerance| {
        assert_eq!(last(text).len(), 50);
        assert!(
            distance(
                events(text, "spawn")[0].position,
                events(text, "hit")[0].position
            ) < 12.1 + 200.0 * tolerance
        );
    });
}

#[test]
fn leaving_the_canvas_is_an_exit_and_then_a_removal() {
    let text = "walls.open = true\nball = [{ position = [300, 200], velocity = [320, 0] }, { position = [100, 20], velocity = [0, -200], acceleration = [0, 100] }]";
    under_both(text, |text, tolerance| {
        let exits = events(text, "exit");
        assert_eq!(
            exits
                .iter()
                .map(|exit| (exit.id, &*exit.other))
                .collect::<Vec<_>>(),
            [(1, "top"), (0, "right")]
        );
        assert_close(exits[1].time, 1.0, tolerance);
        // The second ball is coming back, so it stays.
        assert_eq!(
            last(text).iter().map(|body| body.id()).collect::<Vec<_>>(),
            [1]
        );
    });
}

#[test]
fn escaping_a_ring_removes_it_and_stops_the_clip() {
    let text = "time.duration = 60\nobstacle = [{ name = 'rings', shape = 'ring', count = 2, radius = { from = 50, by = 51 }, gap = 90 }]
        ball = [{ radius = 5, position = [300, 200], velocity = [100, 0] }]
        rule = [{ on = 'exit', with = 'rings', remove = 'other' }, { on = 'exit', with = 'rings', after = 1, stop = 0.5 }]";
    under_both(text, |text, _| {
        let exits = events(text, "exit");
        assert_eq!(
            (&*exits[0].other, &*exits[1].other),
            ("obstacle:0", "obstacle:1")
        );
        assert_close(exits[1].time, 1.01, 1e-6);
        let pictures = frames(text);
        assert_eq!(pictures.len(), 76);
        assert!(
            pictures[0].get_pixel(250, 200).0[0] < 255
                && pictures[75].get_pixel(250, 200).0 == [255; 4]
        );
    });
}

#[test]
fn a_passable_obstacle_fires_once_and_deflects_nothing() {
    let text = "time.duration = 2.5\nball = [{ radius = 5, position = [300, 200], velocity = [100, 0] }]
        obstacle = [{ name = 'zone', shape = 'polygon', sides = 4, radius = 100, collisions = 'pass' }]";
    under_both(text, |text, _| {
        // It leaves through a corner, where two sides meet.
        let hits = events(text, "hit");
        let exits = events(text, "exit");
        assert_eq!(
            (hits.len(), exits.len(), last(text)[0].velocity()),
            (1, 1, [100.0, 0.0])
        );
        assert_close(hits[0].time, 1.0 - 0.07 * 2f64.sqrt(), 1e-6);
        assert_close(exits[0].time, 1.0, 1e-6);
    });
}

#[test]
fn resting_and_being_born_in_contact_are_not_hits() {
    let text = "world.gravity = 980\nworld.restitution = 0.5\nball = [{ position = [20, 380], velocity = [-50, 0] }]";
    under_both(text, |text, _| assert!(events(text, "hit").is_empty()));
}

#[test]
fn neither_the_frame_rate_nor_watching_changes_the_motion() {
    let unwatched = "time.duration = 4.1\nworld.gravity = 300\nwalls.bottom.open = true
        obstacle = [{ name = 'r', shape = 'ring', radius = 150, gap = 50, spin = 80 },
                    { shape = 'line', points = [[0, 200], [600, 200]], collisions = 'pass' }]
        ball = [{ name = 'a', count = 20, rate = 30, inside = 'r', radius = 8, speed = 300, lifetime = 3.9 },
                { count = 15, inside = 'r', radius = 4, speed = 200, collisions = 'pass', acceleration = [50, 0] }]";
    let with_rules = format!(
        "{unwatched}\nrule = [{{ with = 'r', grow = 0.2 }}, {{ on = 'exit', with = 'r', spawn.from = 'a' }}]"
    );
    let motion = |text: &str, frame: usize| {
        let bodies = states(text)[frame].bodies().to_vec();
        assert!(bodies.len() > 5);
        format!("{bodies:?}")
    };
    for text in [unwatched, &with_rules] {
        under_both(text, |text, _| {
            let usual = motion(text, 200);
            assert_ne!(motion(text, 199), usual);
            assert_eq!(motion(&format!("time.fps = 7\n{text}"), 28), usual);
            assert_eq!(
                motion(&format!("{text}\ntext = [{{ text = '{{hits}}' }}]"), 200),
                usual
            );
        });
    }
    // Rules that only paint make the solver look for every kind of contact.
    under_both(unwatched, |text, _| {
        let painted = format!(
            "{text}\nrule = [{{ color = 'red' }}, {{ on = 'exit', with = 'r', color = 'lime' }}]"
        );
        assert_ne!(last_colors(&painted), last_colors(text));
        assert_eq!(motion(&painted, 200), motion(text, 200));
    });
}

#[test]
fn thousands_of_short_lives_keep_their_ids() {
    let text = "time = { duration = 6, fps = 2 }\nball = [{ count = 6000, rate = 1000, lifetime = 0.05, radius = 3, speed = 200 }]\nrule = [{ color = 'red' }]";
    under_both(text, |text, _| {
        let ids: Vec<usize> = last(text).iter().map(|body| body.id()).collect();
        assert!(
            ids.iter().copied().eq(ids[0]..=5500) && (50..=51).contains(&ids.len()),
            "{ids:?}"
        );
    });
}

#[test]
fn a_boost_that_leaves_bodies_closing_still_fires_once() {
    let text = "time.duration = 0.34\nball = [{ name = 'a', position = [100, 200], velocity = [200, 0], mass = 10 }, { position = [200, 200] }]
        rule = [{ body = 'a', boost = 2.5 }]";
    under_both(text, |text, _| {
        assert_eq!(events(text, "hit").len(), 1);
        assert_close(last(text)[0].velocity()[0], 401.0, 1.0);
    });
}

#[test]
fn shrinking_out_of_a_passing_contact_does_not_make_it_a_new_hit() {
    let gate =
        "obstacle = [{ shape = 'line', points = [[450, 0], [450, 400]], collisions = 'pass' }]";
    under_both(
        &format!("time.duration = 1\n{PING}\n{gate}\nrule = [{{ with = 'obstacle', grow = -4 }}]"),
        |text, _| {
            assert_eq!(
                last(text)[0].radius(),
                12.0,
                "once on the way out, and once on the way back"
            );
        },
    );
    under_both(
        &format!(
            "world.collisions = 'pass'\ntime.duration = 1.5\n{PAIR}\nrule = [{{ grow = -3 }}]"
        ),
        |text, _| {
            assert_eq!(
                (last(text)[0].radius(), events(text, "hit").len()),
                (17.0, 1)
            );
        },
    );
}

#[test]
fn what_can_never_happen_is_a_warning() {
    Folder::with("[[ball]]\n[[rule]]\nwith = 'body'\ngrow = 1")
        .run("check a.toml")
        .expect(0, &["only one body"]);
    let shut = "obstacle = [{ shape = 'ring', radius = 70, gap = 8, thickness = 24 }]";
    Folder::with(shut)
        .run("check a.toml")
        .expect(0, &["close its gap"]);
    let blocked = "ball = [{ count = 3, rate = 1, position = [300, 200] }]\nobstacle = [{ shape = 'disc', radius = 9 }]";
    Folder::with(blocked)
        .run("check a.toml")
        .expect(0, &["an emitter's spot overlaps an obstacle"]);
}

#[test]
fn spawned_bodies_carry_on_their_tables_numbering() {
    let text = "time.duration = 0.6\nrule = [{ with = 'right', spawn = { from = 'c', count = 2 } }]
        ball = [{ position = [300, 200], velocity = [560, 0] },
                { name = 'c', count = 2, radius = { from = 3, by = 1 }, position = [{ from = 20, by = 30 }, 50] }]";
    under_both(text, |text, _| {
        let radii: Vec<f64> = last(text).iter().map(|ball| ball.radius()).collect();
        assert_eq!(radii, [20.0, 3.0, 4.0, 5.0, 6.0]);
    });
}

#[test]
fn bodies_that_wait_count_toward_max_bodies() {
    // Each lives a quarter of a second on the one spot, so the queue would outlast the scene.
    let text = "time.duration = 4\nworld.max_bodies = 3
        ball = [{ position = [300, 200], velocity = [560, 0], lifetime = 0.9 },
                { name = 'c', count = 0, position = [300, 50], lifetime = 0.25 }]
        rule = [{ spawn = { from = 'c', count = 9 } }, { spawn = { from = 'c', count = 9 } }]";
    under_both(text, |text, _| assert_eq!(events(text, "spawn").len(), 2));
}

#[test]
fn nothing_is_spawned_on_the_far_side_of_a_stroke() {
    let text = "time.duration = 3\nworld.max_bodies = 60\nobstacle = [{ name = 'r', shape = 'ring', radius = 50, thickness = 1 }]
        ball = [{ name = 'a', radius = 4, position = [300, 200], speed = 200 }]
        rule = [{ with = 'r', spawn = { from = 'a', count = 20, here = true } }]";
    under_both(text, |text, _| {
        let balls = last(text);
        assert!(balls.len() > 20);
        assert!(
            balls
                .iter()
                .all(|ball| distance(ball.position(), [300.0, 200.0]) < 50.0)
        );
    });
}

#[test]
fn the_earliest_stop_ends_the_clip() {
    let text = format!(
        "{PING}\nrule = [{{ with = 'right', stop = 3 }}, {{ with = 'left', stop = 0.21 }}]"
    );
    under_both(&text, |text, _| assert_eq!(states(text).len(), 86));
}

#[test]
fn a_boost_slows_no_body_that_is_past_max_speed_already() {
    let text = format!("world.max_speed = 100\n{PING}\nrule = [{{ boost = 1.5 }}]");
    under_both(&text, |text, _| {
        assert_close(speed(&last(text)[0]), 560.0, 0.01)
    });
}

#[test]
fn a_hit_within_a_table_counts_once_for_it() {
    let counter = |text: &str| {
        frames(&format!("time.duration = 1\ntext = [{{ text = '{text}' }}]
            ball = [{{ name = 'a', count = 2, position = [{{ from = 200, by = 200 }}, 200], velocity = [{{ from = 100, by = -200 }}, 0] }}]")).pop()
    };
    assert!(counter("{hits.a}") == counter("1"));
}
