//! `include`.

use crate::support::*;

#[test]
fn an_included_file_is_as_if_written_after_the_scenes_own_tables() {
    let own = "canvas.width = 200\ntime.frames = 9\nvars.girth = { min = 5, max = 20 }\nball = [{ count = 3, radius = 'girth', speed = 99 }]";
    let folder = Folder::with(&format!(
        "include = ['style/one.toml', 'style/two.toml']\n{own}"
    ));
    folder.write("style/one.toml", "include = 'base.toml'\ncanvas = { width = 50, height = 70, background = 'red' }\nvars.girth = { each = [3] }");
    folder.write(
        "style/two.toml",
        "\u{feff}include = '../style/base.toml'\r\ncanvas.height = 150\r\ntime.duration = 3",
    );
    folder.write(
        "style/base.toml",
        "ball = [{ data = 'b.csv', radius = 'data.r', collisions = 'pass' }]",
    );
    folder.write("style/b.csv", "r\n4\n");
    let whole = own.replace("99 }]", "99 }, { radius = 4, collisions = 'pass' }]");
    folder.write(
        "whole.toml",
        format!("canvas.height = 150\ncanvas.background = 'red'\n{whole}"),
    );
    for name in ["a", "whole"] {
        folder.ok(&format!(
            "render {name}.toml -o {name}.gif --set ball.1.color=blue"
        ));
    }
    assert!(folder.read("a.gif") == folder.read("whole.gif"));
}

#[test]
fn a_mistake_is_shown_in_its_file_with_the_way_there() {
    let folder = Folder::with("\n\ninclude = 'style/one.toml'");
    folder.write("style/one.toml", "\ninclude = 'two.toml'");
    folder.write("style/two.toml", "[[ball]]\n\n\nradius = '2 * girht'");
    let wanted = ["two.toml:4:15", "one.toml:2", "reached from a.toml:3"];
    folder.run("check a.toml").expect(2, &wanted);
    Run::of(folder.command("test a.toml").env("GITHUB_ACTIONS", "true"))
        .expect(2, &["::error file=style/two.toml,line=4,"]);
    folder.write("style/two.toml", "include = '../a.toml'");
    folder
        .run("check a.toml")
        .expect(2, &["in a circle: a.toml → style"]);
    for level in 0..20 {
        folder.write(
            &format!("{level}.toml"),
            format!("include = '{}.toml'", level + 1),
        );
    }
    folder
        .run("check 0.toml")
        .expect(2, &["the limit is 16 levels"]);
}

#[test]
fn a_golden_names_the_included_file_that_changed() {
    let folder = Folder::with("include = 'b.toml'\ntime.frames = 3\nball = [{}]");
    folder.write("b.toml", "world.gravity = 10");
    folder.ok("test a.toml --update");
    folder.write("b.toml", "world.gravity = 20");
    folder
        .run("test a.toml")
        .expect(1, &["has changed: `b.toml`"]);
}

#[test]
fn a_mistake_in_a_shared_formula_names_where_it_is_written_and_used() {
    let folder = Folder::with(
        "include = 'brand.toml'\nball = [{ name = 'players' }]\ntext = [{ text = '{lead}' }]",
    );
    folder.write(
        "brand.toml",
        "[formulas]\nlead = '1 + top'\ntop = 'highest(playrs, y)'",
    );
    folder.run("check a.toml").expect(
        2,
        &[
            "a.toml:3",
            "written at brand.toml:3",
            "did you mean `players`?",
        ],
    );
}
