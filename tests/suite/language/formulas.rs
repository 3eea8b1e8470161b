//! The formula language, and the keys that take it.

use crate::support::*;

const ONE: &str =
    "time.frames = 1\nball = [{ name = 'a', position = [100, 50], velocity = [30, 40] }]\n";

#[test]
fn operators_and_functions_give_what_the_manual_says() {
    let cases = [
        ("1 + 2 * 3", 7.0),
        ("0 + -2^2", -4.0),
        ("2^3^2", 512.0),
        ("2^-1", 0.5),
        ("(-7) % 3", 2.0),
        ("7 % -3", -2.0),
        ("8 / 4 / 2", 1.0),
        ("1 < 2 and not 2 <= 1", 1.0),
        ("0 or 3 > 4", 0.0),
        ("'a' == 'a'", 1.0),
        ("'a' != 'a'", 0.0),
        ("if(0, 1 / 0, 5)", 5.0),
        ("pick(4, 10, 20, 30)", 20.0),
        ("pick(-1, 10, 20, 30)", 30.0),
        ("abs(-3) * sign(-9)", -3.0),
        ("min(4, 2, 3) + max(4, 2, 9)", 11.0),
        ("clamp(12, 0, 10)", 10.0),
        ("lerp(10, 20, 0.25)", 12.5),
        ("floor(-1.5) + ceil(1.2) + round(2.5)", 3.0),
        ("sqrt(2)", 2f64.sqrt()),
        ("exp(1.5)", 1.5f64.exp()),
        ("ln(10)", 10f64.ln()),
        ("hypot(3, 4)", 5.0),
        ("sin(30) + cos(60) + tan(45)", 2.0),
        ("asin(0.5) + acos(0.5)", 90.0),
        ("atan2(1, -1)", 135.0),
        ("pi", std::f64::consts::PI),
        ("width * height", 240_000.0),
        ("a.speed", 50.0),
        ("kinetic", 1250.0),
        ("momentum.x + momentum.y", 70.0),
        ("a.size.x", 40.0),
        ("a.since_hit", 1e9),
    ];
    let formulas = cases.map(|case| case.0);
    for (found, (formula, expected)) in shown_last(ONE, formulas).into_iter().zip(cases) {
        assert!((found - expected).abs() < 1e-12, "{formula} gives {found}");
    }
}

#[test]
fn noise_is_smooth_and_random_values_are_even_and_stay_put() {
    let text = "time.duration = 20\nworld.collisions = 'pass'\nball = [{ name = 'a', count = 2000, vars.u = 'random(0, 1)' }]";
    let rows = shown(
        text,
        ["noise(time)", "random(0, 1)", "mean(a, u)", "mean(a, u^2)"],
    );
    for pair in rows.windows(2) {
        // The blend's steepest slope is 15/8, over a rise of at most 2.
        assert!(pair[0][0].abs() <= 1.0 && (pair[1][0] - pair[0][0]).abs() <= 0.02 * 3.75);
        assert_eq!(pair[0][1], pair[1][1]);
    }
    assert!(rows.iter().any(|row| row[0] > 0.4) && rows.iter().any(|row| row[0] < -0.4));
    assert_close(rows[0][2], 0.5, 0.02);
    assert_close(rows[0][3], 1.0 / 3.0, 0.02);
}

#[test]
fn tables_are_summed_ranked_and_indexed() {
    let text = "time.frames = 1
        [[ball]]\nname = 'red-team'\ncount = 4\nradius = '5 + i'\nvars.points = { each = [3, 9, 9, 1] }
        [[ball]]\nname = 'nobody'\ncount = 0";
    let formulas = [
        "sum(table('red-team'), points)",
        "mean(bodies, radius)",
        "highest(bodies, points)",
        "lowest(bodies, points)",
        "best(bodies, points).id",
        "best(bodies, points, 2).id",
        "best(bodies, points, 4).id",
        "table('red-team')[2].radius",
        "sum(bodies, i * rank(bodies, points))",
        "count['red-team']",
        "sum(nobody, x) + mean(nobody, x)",
    ];
    assert_eq!(
        shown_last(text, formulas),
        [22.0, 6.5, 9.0, 1.0, 1.0, 2.0, 3.0, 7.0, 17.0, 4.0, 0.0]
    );
}

#[test]
fn an_item_that_is_gone_reads_as_it_last_was() {
    for text in under_each_solver(
        "time.duration = 2\nball = [{ name = 'a', position = [100, 50], velocity = [30, 0], lifetime = 1 }]",
    ) {
        let [x, indexed, count] = shown_last(&text, ["a.x", "a[0].x", "count.a"]);
        assert_close(x, 130.0, bound(&text, 1e-6, 1e-4));
        assert_eq!([indexed, count], [x, 0.0]);
    }
}

#[test]
fn vars_reshape_a_scene_from_the_command_line() {
    let folder = Folder::with("vars = { layers = 3, side = 'layers * 100' }\ncanvas.width = 'side'\ntime.frames = 'layers'
        ball = [{ count = 'layers^2', radius = 'width / 100' }]");
    folder
        .run("check a.toml")
        .expect(0, &["300×400", "3 frames", "9 "]);
    folder
        .run("check a.toml --set vars.layers=5")
        .expect(0, &["500×400", "5 frames", "25 "]);
}

#[test]
fn the_keys_of_an_item_read_each_other_in_any_order() {
    let bodies = last("time.frames = 1\n[[ball]]\ncount = 3\nmass = 'hp * radius'\nradius = 'x / 20'\nposition = ['100 * n', 200]
        vars = { hp = 'base + i', base = 2 }");
    let found: Vec<_> = bodies
        .iter()
        .map(|body| [body.radius(), body.mass()])
        .collect();
    assert_eq!(found, [[5.0, 10.0], [10.0, 30.0], [15.0, 60.0]]);
}

#[test]
fn a_stream_keeps_a_take_when_a_table_is_named() {
    let trace = |keys: &str| {
        Folder::with(&format!("[[ball]]\ncount = 5\nspeed = 99\n{keys}"))
            .ok("trace a.toml --frames last")
            .out
    };
    assert_eq!(trace(""), trace("name = 'cue'\nstream = 'ball.0'"));
    assert_eq!(trace("name = 'old'"), trace("name = 'cue'\nstream = 'old'"));
    assert_ne!(trace(""), trace("name = 'cue'"));
}

#[test]
fn placeholders_draw_as_the_text_that_they_stand_for() {
    let picture = |text: &str| {
        first_frame(&format!(
            "vars = {{ score = 1234567, part = 0.256, who = \"'Ann'\" }}
        ball = [{{ name = 'red-team', count = 2 }}]\ntext = [{{ text = \"{text}\" }}]"
        ))
    };
    for (written, plain) in [
        ("{score:,} {score}", "1,234,567 1234567"),
        ("{part} {part:.1} {part:.0%}", "0.26 0.3 26%"),
        ("{count:03} {-count:+} {count:+}", "002 -2 +2"),
        ("{who}: {if(count == 1, 'ball', 'balls')}", "Ann: balls"),
        ("{time} {count.red-team}", "0.00 2"),
        ("{-0.001}", "0.00"),
    ] {
        assert!(picture(written) == picture(plain), "{written}");
    }
}

#[test]
fn a_mistake_is_marked_in_its_formula() {
    for (keys, marked, message) in [
        (
            "radius = '8 + 2 * radus'",
            "radus",
            "did you mean `radius`?",
        ),
        ("radius = 'sqr(4)'", "sqr", "did you mean `sqrt`?"),
        ("radius = '(1 + 2'", "(", "never closed"),
        ("radius = '2 ** 3'", "**", "write `^`"),
        (
            "radius = \"1 + 'red'\"",
            "'red'",
            "this is text, where a number is needed",
        ),
        ("radius = 'mass + 1'", "mass", "depends on itself"),
        ("radius = '1 + frame'", "frame", "can change the motion"),
        ("count = '1 + time'", "time", "worked out once"),
        ("label = 'at {spede:.1}'", "spede", "did you mean `speed`?"),
        ("label = 'at {speed:x}'", ":x", "is not a format"),
        ("speed = '1 + other.x'", "other", "only when a rule fires"),
        ("vars = { index = 1 }", "index", "built in"),
    ] {
        let column = keys.rfind(marked).unwrap() + 1;
        let place = format!("a.toml:2:{column}");
        Folder::with(&format!("[[ball]]\n{keys}"))
            .run("check a.toml")
            .expect(2, &[message, &place]);
    }
}

#[test]
fn formulas_have_limits() {
    let radius = |formula: String| {
        Folder::with(&format!("[[ball]]\nradius = '{formula}'")).run("check a.toml")
    };
    radius(format!("{}9{}", "(".repeat(60), ")".repeat(60))).expect(0, &[]);
    radius(format!("{}9{}", "(".repeat(65), ")".repeat(65))).expect(2, &["nests too deeply"]);
    radius("0+".repeat(2047) + "9").expect(0, &[]);
    radius("0+".repeat(2048) + "9").expect(2, &["4096 characters"]);
}

#[test]
fn a_value_out_of_bounds_names_its_formula_time_and_item() {
    let text = "[[ball]]\n[[rule]]\non = 'age'\nat = 1.5\nset.radius = 'radius - 30'";
    Folder::with(text)
        .run("trace a.toml")
        .expect(3, &["at 1.500 s", "radius - 30", "-10", "body 0"]);
    Folder::with("[[ball]]\ncount = 3\nradius = '2 - i'")
        .run("check a.toml")
        .expect(2, &["2 - i", "item 2"]);
}

#[test]
fn what_cannot_do_as_its_author_hopes_is_pointed_out() {
    for (text, code, message) in [
        (
            "[[ball]]\nradius = '10 + time'",
            0,
            "`time` is always 0 here",
        ),
        (
            "[[ball]]\n[[rule]]\non = 'time'\nat = 20\nboost = 2\ntarget = 'a'\n[[ball]]\nname = 'a'",
            0,
            "the scene ends at 5",
        ),
        (
            "[[ball]]\n[[rule]]\nname = 'land'\nstop = 0",
            0,
            "`stop = 0.02` or more",
        ),
        (
            "[[obstacle]]\nshape = 'text'\nsize = 90\ntext = '{fired.r}'\n[[rule]]\nname = 'r'",
            2,
            "made once",
        ),
        (
            "vars.s = 1\n[[text]]\ntext = '{vars.s}'",
            2,
            "by its name alone",
        ),
    ] {
        Folder::with(text)
            .run("check a.toml")
            .expect(code, &[message]);
    }
}

#[test]
fn a_word_where_a_number_belongs_is_told_what_to_write() {
    for (scene, hint) in [
        ("ball = [{ shadow = 'navy' }]", "{ color = \"navy\" }"),
        ("text = [{ text = 'a', weight = 'bold' }]", "700 bold"),
        (
            "sound.reverb = 'hall'\nrule = [{ play = 'pop' }]",
            "0.5 a hall",
        ),
    ] {
        Folder::with(scene).run("check a.toml").expect(2, &[hint]);
    }
}

#[test]
fn a_var_is_set_only_if_the_scene_declares_or_uses_it() {
    let check = |scene: &str| {
        let folder = Folder::with(scene);
        folder.write("own.toml", "vars.pace = 1\nball = [{ speed = 'pace' }]");
        folder.write("reads.toml", "ball = [{ speed = 'pace' }]");
        folder.write("other.toml", "text = [{ text = 'pace' }]");
        folder.run("check a.toml --set vars.pace=3")
    };
    for scene in [
        "vars.pace = 1\n[[ball]]",
        "include = 'own.toml'",
        "ball = [{ speed = '2 * pace' }]",
        "text = [{ text = '{pace}' }]",
        "ball = [{}]\nrule = [{ add.pace = 1 }]",
        "use = [{ file = 'reads.toml' }]",
        "shot = [{ scene = 'other.toml' }, { scene = 'own.toml' }]",
        "shot = [{ scene = 'reads.toml' }]",
        "shot = [{ scene = 'other.toml', duration = 'pace' }]",
    ] {
        check(scene).expect(0, &[]);
    }
    for (scene, hint) in [
        ("vars.place = 1 # not pace\n[[ball]]", "`place`"),
        ("text = [{ text = 'What a pace!' }]", "declare it"),
        ("shot = [{ scene = 'other.toml' }]", "declare it"),
        ("use = [{ file = 'own.toml' }]", "`use.NAME.vars.pace`"),
    ] {
        check(scene).expect(2, &["no var named `pace`", hint]);
    }
}

/// Random runs of the language's own words: each loads and runs, or gives an error.
#[test]
fn no_formula_causes_a_panic() {
    let words: Vec<&str> = "1 0 1e9 0.5 - + * / % ^ ( ( ) ) [ ] , , . . < == and not if pick random noise sum best rank table \
        a b bodies x i hp who color data other body contact count hits since fired r time size 'a' 'é' { } : é"
        .split(' ').collect();
    let whole = [
        "a.x",
        "a[i].hp",
        "best(b, x, hp).who",
        "rank(bodies, x)",
        "other.color",
        "pick(hp, a, b).x",
        "1 / 0",
        "hp",
        "sqrt(-1)",
    ];
    let random = &mut Random(13);
    let mut loaded = 0;
    for _ in 0..3000 {
        let parts = (0..random.pick(&[1, 1, 2, 3, 5, 8])).map(|_| {
            if random.between(0.0, 1.0) < 0.3 {
                random.pick(&whole)
            } else {
                random.pick(&words)
            }
        });
        let formula = parts.collect::<Vec<_>>().join(" ");
        let keys = [
            format!("speed = \"{formula}\""),
            format!("label = \"{{{formula}}}\""),
            format!("color = \"{{{formula}}}\""),
            format!("glow = \"{formula}\""),
            format!("[[rule]]\nset.hp = \"{formula}\""),
            format!(
                "[[rule]]\non = 'condition'\nbody = 'a'\nif = \"{formula}\"\nremove = 'target'"
            ),
        ];
        let text = format!("canvas = {{ width = 32, height = 32 }}\ntime = {{ fps = 5, frames = 2 }}\n[[rule]]\nname = 'r'
            [[ball]]\nname = 'b'\nradius = 3\nspeed = 200\nvars.who = \"'x'\"\n[[ball]]\nname = 'a'\nradius = 3\nvars.hp = 2\n{}",
            keys[random.between(0.0, 6.0) as usize]);
        if let Ok(scene) = text.parse::<carom::Scene>() {
            loaded += usize::from(scene.frames().all(|frame| frame.is_ok()));
        }
    }
    assert!(loaded > 200, "{loaded}");
}
