//! Items from the rows of a CSV file.

use crate::support::*;

const SCENE: &str = r#"time.frames = 1
[[ball]]
name = "teams"
data = "teams.csv"
position = ["data.x", "data['Top edge']"]
color = "{data.color}"
"#;
const CLEAN: &str = "name,x,Top edge,color\nZoë,100.5,50,red\nBo,200,60.25,#00f\n";

fn folder_with(csv: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with(SCENE);
    folder.write("teams.csv", csv);
    folder
}

#[test]
fn a_sheet_gives_the_same_items_however_it_is_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{}", CLEAN.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ", "),
        CLEAN.replace(',', ";").replace('.', ","),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("```csv\n{CLEAN}\n```\n"),
        format!("Teams, 2026\n\n{CLEAN}\n,,,\n"),
        format!("Teams,,,\n,,,\n{}", CLEAN.replace("\nBo", "\n\nBo")),
        CLEAN.replace("name,x", "NAME,X"),
        CLEAN
            .replace("100.5", "\"100,5\"")
            .replace("60.25", "\"60,25\""),
    ];
    for csv in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let formulas = [
            "count",
            "teams.data.name",
            "teams.x",
            "teams[1].y",
            "teams[1].color",
        ];
        let cells = shown_cells(&folder_with(&csv), &formulas);
        assert_eq!(
            cells,
            [["2", "Zoë", "100.5", "60.25", "#0000ff"]],
            "{}",
            String::from_utf8_lossy(&csv)
        );
    }
}

#[test]
fn a_sheet_that_will_not_do_has_its_row_and_cause_named() {
    for (csv, texts) in [
        (CLEAN.replace("200", "n/a"), &["row 3", "n/a"][..]),
        (CLEAN.replace("200", ""), &["row 3", "empty"]),
        (
            CLEAN.replace("Top edge", "Top"),
            &["no column named `Top edge`"],
        ),
        (CLEAN.replace("60.25", "60,25"), &["row 3"]),
        (String::new(), &["teams.csv", "empty"]),
    ] {
        folder_with(csv).run("check a.toml").expect(2, texts);
    }
}

#[test]
fn each_column_settles_its_own_decimal_mark() {
    let folder = Folder::with(
        "time.frames = 1\nball = [{ name = 'a', data = 'a.csv', mass = 'data.mass' }]",
    );
    for (csv, mass) in [
        ("note,mass\n\"3,4\",1.125\nB,2.250", "1.125"),
        ("name\tmass\nA\t1.125\nB\t2.250", "1.125"),
        ("name;mass\nA;1,125\nB;2,250", "1.125"),
        ("x;mass\n0.5;1.125\n1;2.250", "1.125"),
        ("x;mass\n0,5;1.125\n1;2.25", "1.125"),
        ("name;mass\nA;1.125\nB;2.250,5", "1125"),
        ("name,mass\nA,\"1,125\"\nB,\"2,250,000\"", "1125"),
    ] {
        folder.write("a.csv", csv);
        assert_eq!(shown_cells(&folder, &["a[0].mass"]), [[mass]], "{csv}");
    }
    for csv in [
        "name;mass\nA;1.125\nB;2.250",
        "x;mass\n3,4;1.125\n1;2.250",
        "x,mass\n3.4,\"1,125\"\n1,2",
    ] {
        folder.write("a.csv", csv);
        folder
            .run("check a.toml")
            .expect(2, &["`mass`, row 2", "1.125", "1125"]);
    }
}

#[test]
fn count_takes_fewer_rows_and_never_more() {
    let folder = folder_with(CLEAN);
    assert_eq!(
        folder
            .ok("trace a.toml --set ball.0.count=1")
            .out
            .lines()
            .count(),
        2
    );
    folder
        .run("check a.toml --set ball.0.count=3")
        .expect(2, &["only 2 rows"]);
}

#[test]
fn each_goes_round_numbers_pairs_and_colours() {
    let text = "time.frames = 1\nworld.collisions = 'pass'\n[[ball]]\ncount = 3\nradius = { each = [5, 6] }
        position = { each = [[10, 20], [30, 40]] }\ncolor = { each = ['red', 'lime'] }";
    let found: Vec<_> = last(text)
        .iter()
        .map(|body| (body.radius(), body.position()))
        .collect();
    assert_eq!(
        found,
        [
            (5.0, [10.0, 20.0]),
            (6.0, [30.0, 40.0]),
            (5.0, [10.0, 20.0])
        ]
    );
    assert_eq!(last_colors(text), ["#ff0000", "#00ff00", "#ff0000"]);
}
