//! Writes the random scenes. Each feature of motion has its place here, with its harsh values.

use carom_model::SolverKind;

use super::dice::Dice;

/// What the parts of a scene have to agree on.
struct Plan {
    solver: SolverKind,
    /// Nothing feeds energy in.
    is_passive: bool,
    is_lossy: bool,
    has_enclosure: bool,
    has_inner_obstacle: bool,
    /// It has keyframes, rects, ellipses, paths, and rules that set values.
    is_animated: bool,
}

/// Under the exact solver or the rigid one.
pub fn random(seed: i64) -> String {
    let dice = &mut Dice::new(seed);
    let solver = if dice.chance(0.6) {
        SolverKind::Rigid
    } else {
        SolverKind::Exact
    };
    under(solver, seed, dice)
}

pub fn random_exact(seed: i64) -> String {
    under(SolverKind::Exact, seed, &mut Dice::new(seed))
}

pub fn random_grains(seed: i64) -> String {
    under(SolverKind::Grains, seed, &mut Dice::new(seed))
}

impl Plan {
    fn takes_steps(&self) -> bool {
        self.solver != SolverKind::Exact
    }
}

fn under(solver: SolverKind, seed: i64, dice: &mut Dice) -> String {
    let plan = &Plan {
        solver,
        is_passive: dice.chance(0.4),
        is_lossy: dice.chance(0.5),
        has_enclosure: dice.chance(0.5),
        has_inner_obstacle: dice.chance(0.4),
        is_animated: seed % 2 == 1,
    };
    let mut text =
        format!("seed = {seed}\ncanvas = {{ width = 300, height = 300 }}\ntime.duration = 2\n");
    text += &world(dice, plan);
    text += &walls(dice);
    if plan.has_enclosure {
        text += &enclosure(dice, plan);
    }
    if plan.has_inner_obstacle {
        text += &inner_obstacle(dice, plan);
    }
    text += &bodies(dice, plan, "a");
    text += &bodies(dice, plan, "b");
    for _ in 0..dice.pick(&[0, 1, 1, 2, 3]) {
        text += &rule(dice, plan);
    }
    for _ in 0..if plan.is_animated {
        dice.pick(&[0, 1, 2])
    } else {
        0
    } {
        text += &setting_rule(dice, plan);
    }
    text
}

fn world(dice: &mut Dice, plan: &Plan) -> String {
    let solver = match plan.solver {
        SolverKind::Exact => "exact",
        SolverKind::Rigid => "rigid",
        SolverKind::Grains => "grains",
    };
    let mut text = format!("[world]\nsolver = '{solver}'\nmax_bodies = 40\n");
    text += &dice.maybe(0.6, "gravity", &["200", "980", "3000", "[400, -700]"]);
    if plan.is_lossy {
        text += &dice.one("restitution", &["0", "0.3", "0.7", "0.95"]);
    }
    text += &dice.maybe(0.3, "mass", &["'equal'", "'volume'"]);
    text += &dice.maybe(0.1, "collisions", &["'pass'"]);
    // At the default, a crowd that is boosted truly collides millions of times a second.
    text += &dice.one("max_speed", &["500", "1500", "3000"]);
    if plan.takes_steps() {
        text += &dice.maybe(0.5, "friction", &["0.1", "0.5", "2"]);
        text += &dice.maybe(0.15, "drag", &["0.3", "5"]);
        text += &dice.maybe(0.15, "precision", &["2", "4"]);
    }
    text
}

fn walls(dice: &mut Dice) -> String {
    let mut text = "[walls]\n".to_owned();
    text += &dice.maybe(0.2, "bottom.open", &["true"]);
    text += &dice.maybe(0.2, "restitution", &["0", "0.8"]);
    text += &dice.maybe(0.15, "slip", &["0.5", "0.99"]);
    text
}

fn enclosure(dice: &mut Dice, plan: &Plan) -> String {
    let mut text = "[[obstacle]]\nname = 'pen'\n".to_owned();
    if plan.is_animated && dice.chance(0.7) {
        return text + &animated_enclosure(dice, plan);
    }
    if dice.chance(0.6) {
        text += "shape = 'ring'\n";
        text += &dice.maybe(0.3, "gap", &["10", "60"]);
    } else {
        text += "shape = 'polygon'\n";
        text += &dice.one("sides", &["4", "5", "8"]);
    }
    text += &dice.one("radius", &["70", "100", "140"]);
    text += &dice.maybe(0.4, "thickness", &["1", "12"]);
    if !plan.is_passive {
        text += &dice.maybe(0.5, "spin", &["40", "-200", "720"]);
    }
    text
}

fn inner_obstacle(dice: &mut Dice, plan: &Plan) -> String {
    let mut text = "[[obstacle]]\nname = 'inner'\n".to_owned();
    if plan.is_animated && dice.chance(0.7) {
        return text + &animated_obstacle(dice, plan);
    }
    text += dice.pick(&[
        "shape = 'disc'\nradius = 15\n",
        "shape = 'disc'\nradius = 2\ncount = 9\nlayout = 'hex'\nspacing = 30\n",
        "shape = 'line'\nposition = [150, 150]\npoints = [[-40, 0], [40, 0]]\nthickness = 2\n",
        "shape = 'line'\nposition = [150, 150]\npoints = [[-30, -20], [0, 20], [30, -20]]\n",
    ]);
    text += &dice.maybe(0.1, "collisions", &["'pass'"]);
    if !plan.is_passive {
        text += &dice.maybe(0.4, "spin", &["90", "-900"]);
    }
    text
}

fn bodies(dice: &mut Dice, plan: &Plan, name: &str) -> String {
    let mut text = if plan.solver == SolverKind::Rigid && dice.chance(0.4) {
        "[[block]]\n".to_owned()
            + &dice.one("size", &["6", "16", "[30, 8]", "[50, 3]"])
            + &dice.one("angle", &["0", "{ min = 0, max = 360 }"])
    } else {
        "[[ball]]\n".to_owned() + &dice.one("radius", &["2", "6", "12", "{ min = 3, max = 14 }"])
    };
    text += &format!("name = '{name}'\n");
    if plan.is_animated {
        text += "vars.hp = 3\n";
        text += &dice.maybe(0.15, "ignores", &["'a'", "'b'"]);
    }
    text += &dice.one("count", &["1", "2", "5", "10"]);
    text += &dice.one("speed", &["0", "100", "400", "{ min = 0, max = 1500 }"]);
    text += &dice.maybe(0.3, "spin", &["360", "-2000"]);
    text += &dice.maybe(0.15, "mass", &["0.01", "5", "300"]);
    text += &dice.maybe(0.15, "lifetime", &["0.4", "1.3"]);
    text += &dice.maybe(0.1, "acceleration", &["[300, 0]"]);
    text += &dice.maybe(0.3, "max_radius", &["20", "40"]);
    if plan.has_enclosure {
        text += "inside = 'pen'\n";
    }
    if !plan.is_passive {
        text += &dice.maybe(0.2, "rate", &["5", "60"]);
    }
    text
}

fn rule(dice: &mut Dice, plan: &Plan) -> String {
    let mut text = "[[rule]]\n".to_owned();
    text += &dice.maybe(0.4, "body", &["'a'", "'b'"]);
    let mut partners = vec!["'body'", "'wall'", "'b'"];
    if plan.has_enclosure {
        partners.push("'pen'");
    }
    if plan.has_inner_obstacle {
        partners.push("'inner'");
    }
    let partner = dice.maybe(0.6, "with", &partners);
    text += &partner;
    text += &dice.maybe(0.2, "after", &["3", "20"]);
    let mut actions = vec!["remove = 'body'", "become = 'b'", "boost = 0.8"];
    if !partner.is_empty() && !partner.contains("wall") {
        actions.push("remove = 'other'");
    }
    if !plan.is_passive {
        actions.extend([
            "grow = 0.5",
            "grow = 3",
            "grow = 3",
            "grow = -1",
            "boost = 1.1",
            "boost = 2",
        ]);
    }
    // A heap of many balls is beyond the exact solver, as the manual says.
    if !plan.is_passive && (plan.takes_steps() || !plan.is_lossy) {
        actions.extend([
            "spawn = { from = 'a' }",
            "spawn = { from = 'b', count = 2, here = true }",
        ]);
    }
    text + dice.pick(&actions) + "\n"
}

fn animated_enclosure(dice: &mut Dice, plan: &Plan) -> String {
    if plan.is_passive {
        return dice.pick(&[
            "shape = 'ellipse'\nsize = [280, 160]\n",
            "shape = 'path'\npath = 'M0 0 C40 -60 100 -10 0 70 C-100 -10 -40 -60 0 0Z'\nsize = 280\n",
        ]).to_owned();
    }
    let mut text = dice.pick(&[
        "shape = 'ring'\nradius = { keys = [[0, 130], [1.5, 90]], ease = 'in-out' }\n",
        "shape = 'ring'\nradius = 120\ngap = { keys = [[0.5, 0], [1, 90]], repeat = 'mirror' }\n",
        "shape = 'polygon'\nsides = 5\nradius = { keys = [[0, 130], [0.4, 100]], repeat = 'mirror' }\n",
        "shape = 'ellipse'\nsize = { keys = [[0, [260, 160]], [2, [170, 250]]] }\n",
    ]).to_owned();
    text += &dice.maybe(
        0.3,
        "position",
        &["{ keys = [[0, [140, 150]], [0.2, [160, 145]]], ease = 'in-out', repeat = 'mirror' }"],
    );
    text + &dice.maybe(0.3, "spin", &["40", "-200"])
}

fn animated_obstacle(dice: &mut Dice, plan: &Plan) -> String {
    let mut text = dice
        .pick(&[
            "shape = 'rect'\nsize = [50, 14]\n",
            "shape = 'rect'\nsize = 12\ncorner = 3\ncount = 6\nlayout = 'grid'\n",
            "shape = 'ellipse'\nsize = [50, 8]\nthickness = 8\n",
        ])
        .to_owned();
    if !plan.is_passive {
        text += &dice.maybe(
            0.5,
            "position",
            &["{ keys = [[0, [130, 150]], [0.3, [170, 150]]], repeat = 'mirror' }"],
        );
        text += &dice.maybe(
            0.4,
            "angle",
            &["{ keys = [[0, 0], [0.5, 360]], ease = 'back', repeat = 'loop' }"],
        );
    }
    text
}

fn setting_rule(dice: &mut Dice, plan: &Plan) -> String {
    let trigger = dice.pick(&[
        "with = 'body'\ncooldown = 0.05",
        "on = 'age'\nevery = 0.3",
        "on = 'birth'",
        "on = 'condition'\nbody = 'a'\nif = 'y > 160'\ncooldown = 0.05",
        "on = 'time'\nat = 0.7\ntarget = 'b'",
    ]);
    let mut actions = vec!["add.hp = -1", "become = 'b'", "remove = 'target'"];
    if !plan.is_passive {
        actions.extend([
            "set = { vx = 'random(-900, 900)', spin = 500 }",
            "set.radius = 'random(2, 20)'",
            "set.mass = 'random(0.1, 2)'",
            "set.gravity.y = 'random(-900, 900)'",
        ]);
    }
    if !plan.is_passive && !plan.has_enclosure {
        actions.push("set = { x = 150, y = 'random(0, 300)' }");
    }
    let mut text = format!("[[rule]]\n{trigger}\n{}\n", dice.pick(&actions));
    if !plan.is_passive && plan.has_inner_obstacle && dice.chance(0.5) {
        text += "[[rule]]\nwith = 'inner'\ntarget = 'other'\ntimes = 6\n";
        text += dice.pick(&[
            "grow = -1\n",
            "add.angle = 40\n",
            "add.y = 3\nover = 0.02\n",
            "set.spin = -300\n",
        ]);
    }
    text
}
