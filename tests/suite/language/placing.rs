//! Rules never put a body across something solid or out of the world, and never run away.

use crate::support::*;

#[test]
fn a_ball_that_is_nudged_into_the_side_of_a_full_box_stays_in_it() {
    for nudge in [10, 35, 45] {
        let balls =
            last(&motion_case("moved-through-wall").replace("y + 10", &format!("y + {nudge}")));
        assert!(
            balls
                .iter()
                .flat_map(|ball| ball.position())
                .all(|part| (229.9..370.1).contains(&part)),
            "{nudge}"
        );
    }
}

#[test]
fn a_ball_can_still_be_sent_beyond_an_obstacle() {
    assert_eq!(
        last(&motion_case("moved-through-wall").replace("y + 10", "500"))[7].position(),
        [300.0, 500.0]
    );
}

#[test]
fn a_ball_that_is_spawned_at_a_spot_in_a_full_box_is_not_put_outside() {
    let text = motion_case("moved-through-wall").replace(
        "set = { y = \"y + 10\" }",
        "spawn = { from = 'b', set = { x = 300, y = 380 } }",
    );
    assert_eq!(last(&text).len(), 9);
}

#[test]
fn balls_that_wrap_round_the_edges_are_never_lost() {
    assert!(
        states(&motion_case("wrapped-by-rule"))
            .iter()
            .all(|state| state.bodies().len() == 400)
    );
}

#[test]
fn linked_balls_grow_only_until_they_touch() {
    for ball in last(&motion_case("linked-balls-grow")) {
        assert_close(ball.radius(), 20.0, 1.0);
    }
}

#[test]
fn an_age_first_fires_after_its_period() {
    let text = motion_case("cell-division");
    let counts = |text: &str| [0, 49, 50, 100].map(|frame| states(text)[frame].bodies().len());
    assert_eq!(counts(&text), [1, 1, 2, 4]);
    assert_eq!(
        counts(&text.replace("every=1", "every=1\nat=0\ntimes=1")),
        [2, 2, 2, 2]
    );
}

#[test]
fn a_field_is_capped_only_by_a_max_speed_that_is_written() {
    let text = motion_case("field-speed-cap");
    assert_close(last(&text)[0].velocity()[0], 200_000.0, 1e-3);
    assert_close(
        last(&format!("world.max_speed = 5000\n{text}"))[0].velocity()[0],
        5000.0,
        1e-3,
    );
}
