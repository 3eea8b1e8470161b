//! Writes random scenes with links and forces. Their bodies start where the links fit.

use super::dice::Dice;

pub fn random(seed: i64) -> String {
    let dice = &mut Dice::new(seed);
    under(dice.chance(0.4), seed, dice)
}

pub fn random_exact(seed: i64) -> String {
    under(false, seed, &mut Dice::new(seed))
}

fn under(is_rigid: bool, seed: i64, dice: &mut Dice) -> String {
    let is_passive = dice.chance(0.5);
    let mut text = format!(
        "seed = {seed}\ncanvas = {{ width = 300, height = 300 }}\ntime.duration = 2\n[world]\nmax_bodies = 12\n"
    );
    text += &dice.one("solver", &[if is_rigid { "'rigid'" } else { "'exact'" }]);
    text += &dice.maybe(0.7, "gravity", &["200", "980", "[400, -700]"]);
    text += &dice.maybe(0.5, "restitution", &["0", "0.3", "0.9"]);
    text += &dice.maybe(0.15, "collisions", &["'pass'"]);
    text += &dice.one("max_speed", &["1500"]);
    if is_rigid {
        text += &dice.maybe(0.5, "friction", &["0.1", "1"]);
        text += &dice.maybe(0.15, "drag", &["0.3", "5"]);
    }
    if dice.chance(0.4) {
        text += "[[obstacle]]\n";
        text += dice.pick(&[
            "shape = 'disc'\nradius = 15\n",
            "shape = 'rect'\nsize = [50, 14]\n",
        ]);
        text += &dice.maybe(if is_passive { 0.0 } else { 0.4 }, "spin", &["90", "-400"]);
    }
    for name in ["a", "b"] {
        text += &bodies(dice, is_rigid, is_passive, name);
    }
    for ends in [
        dice.pick(&["chain = 'a'\n", "from = 'a'\nto = 'b'\n"]),
        dice.pick(&[
            "from = [150, 20]\nto = 'a[0]'\n",
            "from = 'b[0]'\nto = 'a'\n",
            "",
        ]),
    ] {
        text += &link(dice, is_rigid, ends);
    }
    if dice.chance(0.4) {
        text += "[[force]]\n";
        text += &if is_passive || dice.chance(0.5) {
            dice.one("attraction", &["1e6", "-1e6"])
        } else {
            dice.one(
                "acceleration",
                &[
                    "['-3 * vy', '3 * vx']",
                    "['9 * (150 - x)', '400 * sin(400 * time)']",
                ],
            )
        };
    }
    if seed % 7 == 0 {
        text += "[[force]]\nbody = 'a'\ntoward = 'b'\npair = '20 * (60 - distance)'\nrange = 60\n";
    }
    if !is_passive {
        text += "[[rule]]\n";
        text += dice.pick(&[
            "with = 'body'\ncooldown = 0.05\n",
            "on = 'age'\nbody = 'b'\nevery = 0.3\n",
        ]);
        text += dice.pick(&[
            "remove = 'target'\n",
            "boost = 1.2\n",
            "grow = 1\n",
            "set.vx = 'random(-900, 900)'\n",
            "set.mass = 'random(0.1, 2)'\n",
            "spawn.from = 'a'\n",
            "become = 'a'\n",
        ]);
    }
    text
}

fn bodies(dice: &mut Dice, is_rigid: bool, is_passive: bool, name: &str) -> String {
    let mut text = if is_rigid && dice.chance(0.4) {
        "[[block]]\n".to_owned() + &dice.one("size", &["16", "[30, 8]"])
    } else {
        "[[ball]]\n".to_owned() + &dice.one("radius", &["6", "12", "{ min = 5, max = 14 }"])
    };
    text += &format!("name = '{name}'\n");
    text += &dice.one("count", &["2", "3", "5"]);
    text += &dice.one("speed", &["0", "100", "{ min = 0, max = 900 }"]);
    text += &dice.maybe(0.2, "mass", &["0.05", "3"]);
    text += &dice.maybe(0.1, "fixed", &["true"]);
    text += &dice.maybe(0.1, "rotates", &["false"]);
    if !is_passive {
        text += &dice.maybe(0.15, "lifetime", &["0.4", "1.3"]);
        text += &dice.maybe(0.2, "rate", &["5", "60"]);
    }
    text
}

fn link(dice: &mut Dice, is_rigid: bool, ends: &str) -> String {
    if ends.is_empty() {
        return String::new();
    }
    let mut text = format!("[[link]]\n{ends}");
    text += dice.pick(&[
        "",
        "",
        "kind = 'rope'\n",
        "kind = 'spring'\nstiffness = 10\n",
        "kind = 'spring'\nstiffness = 20\nlength = 60\ndamping = 0.2\n",
    ]);
    text += &dice.maybe(0.2, "breaks", &["300", "1e4"]);
    if is_rigid {
        text += &dice.maybe(0.3, "to_at", &["[4, 0]"]);
    }
    text
}
