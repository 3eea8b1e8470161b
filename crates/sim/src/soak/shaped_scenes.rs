//! Writes random scenes with bodies of any shape, parts, machines, and the actions that join and break bodies.

use super::dice::Dice;

const SHAPES: [&str; 10] = [
    "radius = 10\n",
    "shape = 'rect'\nsize = [30, 10]\ncorner = 5\n",
    "shape = 'ellipse'\nsize = [28, 14]\n",
    "shape = 'polygon'\nsides = { one_of = [3, 5, 12] }\nradius = 13\n",
    "shape = 'polygon'\npoints = [[-12, -12], [14, -12], [14, -5], [-5, -5], [-5, 16], [-12, 16]]\n",
    "shape = 'star'\nradius = 16\n",
    "shape = 'text'\ntext = \"{pick(i, 'A', 'e', 'T')}\"\nsize = 34\n",
    "shape = 'path'\npath = 'M0 0H24V24H0Z M5 5H19V19H5Z'\n",
    "shape = 'ring'\nradius = 14\ngap = 150\n",
    "shape = 'line'\npoints = [[-14, -8], [0, 8], [14, -8]]\n",
];

pub fn random(seed: i64) -> String {
    let dice = &mut Dice::new(seed);
    let is_passive = dice.chance(0.4);
    let mut text = format!(
        "seed = {seed}\ncanvas = {{ width = 300, height = 300 }}\ntime.duration = 2\n[world]\nsolver = 'rigid'\nmax_bodies = 24\nmax_speed = 1500\n"
    );
    text += &dice.maybe(0.7, "gravity", &["200", "980", "[400, -700]"]);
    text += &dice.maybe(0.6, "restitution", &["0", "0.3", "0.9"]);
    text += &dice.maybe(0.5, "friction", &["0.1", "1"]);
    let has_pen = dice.chance(0.5);
    if has_pen {
        text += &pen(dice, is_passive);
    }
    for name in ["a", "b"] {
        text += &format!("[[body]]\nname = '{name}'\n{}", dice.pick(&SHAPES));
        text += &dice.one("count", &["1", "2", "4"]);
        text += &dice.one("speed", &["0", "200", "{ min = 0, max = 1200 }"]);
        text += &dice.one("angle", &["0", "{ min = 0, max = 360 }"]);
        text += &dice.maybe(0.3, "spin", &["360", "-1500"]);
        text += &dice.maybe(0.15, "inertia", &["'hoop'", "'sphere'"]);
        text += &dice.maybe(0.15, "static_friction", &["1.5"]);
        text += if has_pen { "inside = 'pen'\n" } else { "" };
    }
    if dice.chance(0.3) {
        text += &format!(
            "[[body]]\nowner = 'a'\nposition = [16, 0]\n{}",
            dice.pick(&SHAPES)
        );
        text += &dice.maybe(0.4, "collisions", &["'pass'"]);
    }
    if dice.chance(0.35) {
        text += &link(dice, is_passive);
    }
    if dice.chance(0.6) {
        text += &rule(dice, is_passive);
    }
    text
}

fn pen(dice: &mut Dice, is_passive: bool) -> String {
    let mut text = "[[obstacle]]\nname = 'pen'\n".to_owned();
    text += dice.pick(&[
        "shape = 'ring'\nradius = 130\n",
        "shape = 'polygon'\nsides = 5\nradius = 140\nthickness = 1\n",
        "shape = 'star'\nradius = 148\ninner = 110\n",
    ]);
    if is_passive {
        return text;
    }
    let has_sides = text.contains("sides");
    text += dice.pick(&[
        "spin = 90\n",
        "belt = 200\nfriction = 0.5\n",
        "position = ['150 + 8 * sin(500 * time)', 150]\n",
    ]);
    if has_sides {
        text += "[[rule]]\nwith = 'pen'\ntarget = 'other'\ntimes = 5\nadd.sides = 1\n";
    }
    text
}

fn link(dice: &mut Dice, is_passive: bool) -> String {
    let kind = dice.pick(&["weld", "slider", "hinge", "rope"]);
    let mut text = format!("[[link]]\nname = 'joint'\nkind = '{kind}'\nto = 'b[0]'\n");
    text += match kind {
        "weld" => "from = 'a[0]'\n",
        "rope" => "from = 'a[0]'\nvia = [[150, 5]]\n",
        "slider" => "from = ['x', 'y']\ndirection = 30\n",
        _ => "from = ['x', 'y']\n",
    };
    if matches!(kind, "slider" | "hinge") {
        text += &dice.maybe(0.5, "limits", &["[-30, 45]"]);
        let odds = if is_passive { 0.0 } else { 0.6 };
        text += &dice.maybe(odds, "motor", &["{ speed = 120, force = 2000 }"]);
    }
    if dice.chance(0.3) {
        text += "[[rule]]\non = 'time'\nat = 1\ncut = 'joint'\n";
    }
    text
}

fn rule(dice: &mut Dice, is_passive: bool) -> String {
    let mut text = "[[rule]]\nbody = 'a'\n".to_owned() + &dice.one("on", &["'hit'", "'touch'"]);
    let mut actions = vec!["with = 'b'\nstick = true\n", "stick = true\nafter = 3\n"];
    if !is_passive {
        actions.extend([
            "with = 'b'\nmerge = true\n",
            "grow = 3\nover = 0.3\ntimes = 4\n",
            "set = { friction = 0.8, restitution = 0.2 }\n",
            "shatter = { count = 5, into = 'shards' }\n[[body]]\nname = 'shards'\ncount = 0\n",
        ]);
    }
    text += dice.pick(&actions);
    text
}
