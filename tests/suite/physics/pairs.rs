//! Forces between pairs of bodies.

use crate::support::*;

#[test]
fn charges_that_meet_head_on_turn_where_their_energy_is_spent() {
    for text in under_each_solver(
        "time = { fps = 1000, duration = 2.5 }\nforce = [{ body = 'a', toward = 'b', pair = '1e5 * body.q * other.q / distance^2' }]
        ball = [{ name = 'a', radius = 1, mass = 1, position = [100, 200], velocity = [200, 0], vars.q = 2 },
            { name = 'b', radius = 1, mass = 3, position = [400, 200], vars.q = 4 }]",
    ) {
        let rows = shown(&text, ["b.x - a.x", "momentum.x"]);
        // The kinetic energy about the centre of mass, with a reduced mass of 3/4, becomes potential.
        let closest = 8e5 / (0.75 * 200.0 * 200.0 / 2.0 + 8e5 / 300.0);
        let found = rows.iter().map(|row| row[0]).fold(f64::MAX, f64::min);
        assert_close(found / closest, 1.0, bound(&text, 1e-3, 1e-2));
        assert_close(rows[1900][1], 200.0, bound(&text, 1e-9, 1e-2));
    }
}

#[test]
fn each_pair_within_range_counts_once() {
    for (tables, is_counted) in [
        ("", (|_, _| true) as fn(bool, bool) -> bool),
        ("body = 'a',", |one, other| one && other),
        ("body = 'a', toward = 'b',", |one, other| one != other),
        ("toward = 'a',", |one, other| one || other),
    ] {
        let text = format!(
            "time.frames = 1\nforce = [{{ {tables} pair = '1000 / distance^2', range = 70 }}]
            ball = [{{ name = 'a', count = 60, radius = 3 }}, {{ name = 'b', count = 50, radius = 3 }}]"
        );
        let bodies = last(&text);
        let mut expected = 0.0;
        for (first, second) in
            (0..110).flat_map(|first| (0..first).map(move |second| (first, second)))
        {
            let apart = distance(bodies[first].position(), bodies[second].position());
            if apart < 70.0 && is_counted(first < 60, second < 60) {
                expected += 1000.0 * (1.0 / apart - 1.0 / 70.0);
            }
        }
        assert_close(shown_last(&text, ["potential"])[0] / expected, 1.0, 1e-7);
    }
}

#[test]
fn lennard_jones_particles_keep_their_energy() {
    let text = "canvas = { width = 260, height = 260 }\ntime = { fps = 10, duration = 3 }\nworld = { collisions = 'pass', mass = 'equal' }
        ball = [{ count = 100, radius = 2, layout = 'hex', spacing = 22.5, speed = 120 }]
        force = [{ pair = '24 * 4000 / distance * (2 * (20 / distance)^12 - (20 / distance)^6)', range = 50 }]";
    let rows = shown(text, ["energy", "kinetic"]);
    assert!(rows[rows.len() - 1][1] < 0.8 * rows[0][1]);
    for [energy, kinetic] in &rows {
        assert_close(*energy, rows[0][0], 1e-3 * kinetic);
    }
}

#[test]
fn a_mistake_in_a_pair_is_named() {
    for (scene, code, message) in [
        ("force = [{ pair = 'contact.x' }]", 2, "only a hit"),
        (
            "vars.distance = 3\nforce = [{ pair = 'distance' }]",
            2,
            "another name",
        ),
        (
            "force = [{ acceleration = ['distance', 0] }]",
            2,
            "unknown name `distance`",
        ),
        (
            "force = [{ pair = 'sqrt(-distance)' }]",
            3,
            "sqrt(-distance)",
        ),
        (
            "force = [{ attraction = 1, range = 9 }]",
            0,
            "it needs a `pair`",
        ),
    ] {
        Folder::with(&format!("ball = [{{ count = 2 }}]\n{scene}"))
            .run("trace a.toml --frames 1")
            .expect(code, &[message]);
    }
}
