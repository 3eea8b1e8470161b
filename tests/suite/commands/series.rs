//! `render --each` and `--seeds`.

use crate::support::*;

const SCENE: &str =
    "canvas = { width = 120, height = 80 }\ntime.frames = 12\nvars = { who = \"'x'\", girth = 9 }
    ball = [{ radius = 'girth', speed = 90 }]\ntext = [{ text = '{who}' }]";

fn assert_take(folder: &Folder, name: &str, flags: &str) {
    folder.ok(&format!("render a.toml -o alone.gif {flags}"));
    assert!(folder.read(name) == folder.read("alone.gif"), "{name}");
}

#[test]
fn each_row_is_what_its_flags_would_render() {
    let folder = Folder::with(SCENE);
    folder.write("t.csv", "\u{feff}Season 2\r\n\r\nName;Seed;vars.who;world.gravity\r\nfirst;3;Ann;1,125\r\n;;;\r\nsecond;8;1860;250\r\n");
    folder.write(
        "t.xlsx",
        std::fs::read(root().join("tests/files/teams.xlsx")).unwrap(),
    );
    for kind in ["csv", "xlsx"] {
        assert_eq!(
            folder
                .ok(&format!(
                    "render a.toml --each t.{kind} -o {kind}/{{name}}-{{seed}}.gif"
                ))
                .err,
            ""
        );
        assert_take(
            &folder,
            &format!("{kind}/first-3.gif"),
            "--seed 3 --set vars.who=Ann --set world.gravity=1.125",
        );
        assert_take(
            &folder,
            &format!("{kind}/second-8.gif"),
            "--seed 8 --set vars.who=1860 --set world.gravity=250",
        );
    }
    folder.ok("render a.toml --seeds -1-2");
    assert_take(&folder, "output/a/-1.gif", "--seed -1");
    assert_take(&folder, "output/a/2.gif", "--seed 2");
}

#[test]
fn a_workbook_is_a_tables_data() {
    let folder = Folder::with(
        "ball = [{ name = 'a', data = 't.xlsx', vars.g = \"data['world.gravity']\" }]",
    );
    folder.write(
        "t.xlsx",
        std::fs::read(root().join("tests/files/teams.xlsx")).unwrap(),
    );
    assert_eq!(
        shown_cells(&folder, &["a.g", "a[1].data.name", "a.data.day"])[0],
        ["1.125", "second", "2026-03-09"]
    );
    folder.write("t.xlsx", &folder.read("t.xlsx")[..900]);
    folder
        .run("check a.toml")
        .expect(2, &["not a whole .xlsx workbook"]);
}

#[test]
fn what_find_prints_is_a_series() {
    let folder = Folder::with(SCENE);
    let found = folder
        .ok("find a.toml --seeds 0-3 --vary vars.girth=5..6 --maximize hits --show time --top 2")
        .out;
    folder.write("best.csv", &found);
    assert_eq!(
        folder.ok("render a.toml --each best.csv -o {n}.gif").err,
        ""
    );
    let best: Vec<&str> = found.lines().nth(1).unwrap().split(',').collect();
    assert_take(
        &folder,
        "1.gif",
        &format!("--seed {} --set vars.girth={}", best[0], best[1]),
    );
}

#[test]
fn a_cell_is_never_a_formula_or_a_path() {
    let folder = Folder::with(SCENE);
    folder.write(
        "t.csv",
        "name,vars.who,text.0.text\n../up,girth,\n..,it's,\n/etc/x,,{girth}\nC:\\a##,,\n",
    );
    folder.ok("render a.toml --each t.csv -o out/{name}/last.png --frames last");
    assert_eq!(folder.list("out"), ["C__a##", "_", "_.._up", "_etc_x"]);
    for (name, text) in [("_.._up", "girth"), ("_", "it's"), ("_etc_x", "{{girth}}")] {
        let expected = frames(&SCENE.replace("'{who}'", &format!("{text:?}")))
            .pop()
            .unwrap();
        assert!(
            folder.png(&format!("out/{name}/last.png")) == expected,
            "{name}"
        );
    }
    folder.write("t.csv", "ball.0.speed,name\n5,a\ngirth * 2,b\n");
    folder
        .run("render a.toml --each t.csv")
        .expect(2, &["must be a number", "t.csv:3"]);
}

#[test]
fn nothing_is_written_unless_every_take_will_do() {
    let folder = Folder::with(SCENE);
    for (sheet, output, wanted) in [
        ("name,vars.girth\na,5\nb,-5\n", "{name}", "row 3 of t.csv"),
        (
            "name,seed\na,1\na,2\n",
            "{name}",
            "two outputs would be written",
        ),
        ("name,seed\na,1\n", "{nmae}", "is no column"),
        ("name,vars.grith\na,1\n", "{name}", "no var named `grith`"),
        ("name,vars.grith\na,1\n", "{name}", "did you mean `girth`?"),
        ("name,vars.girth\na,three\n", "{name}", "the cell is not"),
        ("name,seed\na,one\n", "{name}", "t.csv:2"),
    ] {
        folder.write("t.csv", sheet);
        folder
            .run(&format!("render a.toml --each t.csv -o out/{output}.gif"))
            .expect(2, &[wanted]);
        assert!(!folder.path("out").exists());
    }
    folder
        .run("render a.toml --seeds 0-99999999")
        .expect(2, &["too many takes"]);
    folder.write("t.csv", "name,girth\na,5\n");
    folder
        .run("render a.toml --each t.csv")
        .expect(0, &["name the column `vars.girth`"]);
}

#[test]
fn shards_share_out_the_takes_and_resume_keeps_what_is_current() {
    let folder = Folder::with(SCENE);
    let render = |flags: &str| {
        folder
            .ok(&format!(
                "render a.toml --seeds 0-5 -o out/{{seed}}.gif {flags}"
            ))
            .out
            .matches("kept")
            .count()
    };
    render("--shard 2/3");
    assert_eq!(folder.list("out"), [".carom", "2.gif", "3.gif"]);
    assert_eq!(render("--resume"), 2);
    folder.write("out/0.gif", "damaged");
    assert_eq!(render("--resume"), 5);
    assert_eq!(render("--resume --quality 50"), 0);
    folder.write("a.toml", SCENE.replace("90", "91"));
    assert_eq!(render("--resume --quality 50"), 0);
}
