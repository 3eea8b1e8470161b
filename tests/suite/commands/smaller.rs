//! The smaller commands.

use crate::support::*;

#[test]
fn trace_prints_the_promised_columns() {
    let folder = Folder::with(
        "time.unit = 'frame'\nworld.gravity = 0.5\nball = [{ position = [100, 100], velocity = [3, 0], mass = 2, color = '#ff000080' }]",
    );
    let header = "frame,time,id,x,y,vx,vy,radius,mass,angle,spin,color,kinetic,potential";
    assert_eq!(
        folder.ok("trace a.toml --frames 4").out,
        format!("{header}\n4,4,0,112,104,3,2,20,2,0,0,#ff000080,13,296\n")
    );
    folder.write(
        "a.toml",
        "ball = [{ position = [120, 100], velocity = [-100, 0], lifetime = 1.5 }]",
    );
    assert_eq!(
        folder.ok("trace a.toml --events").out,
        "time,kind,id,other,x,y,speed\n1,hit,0,left,20,100,100\n1.5,remove,0,,70,100,\n"
    );
    assert_eq!(
        folder
            .ok("trace a.toml --events --frames 0-40")
            .out
            .lines()
            .count(),
        1
    );
}

#[test]
fn new_offers_every_example_and_never_overwrites() {
    let folder = Folder::new();
    let listing = folder.ok("new --list").out;
    let mut names: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    names.sort();
    assert_eq!(names, example_names());
    let mut groups: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.split_whitespace().nth(1))
        .collect();
    groups.dedup();
    assert_eq!(
        groups,
        [
            "short",
            "game",
            "series",
            "part",
            "sand",
            "textbook",
            "collision",
            "crowd",
            "orbit",
            "basic"
        ]
    );
    for name in names {
        folder.ok(&format!("new copies/{name}.toml --from {name}"));
        assert_eq!(folder.text(&format!("copies/{name}.toml")), example(name));
    }
    folder.ok("check copies");
    folder.ok("new a.toml");
    assert_eq!(folder.ok("render a.toml").err, "");
    folder
        .run("new a.toml --from still")
        .expect(2, &["already exists"]);
    folder
        .run("new b.toml --from galtan")
        .expect(2, &["did you mean `galton`?"]);
}

#[test]
fn every_help_ends_with_examples() {
    let folder = Folder::new();
    for command in [
        "",
        "render",
        "check",
        "trace",
        "test",
        "gallery",
        "new",
        "preview",
        "join",
        "schema",
        "completions",
    ] {
        let help = folder.ok(&format!("{command} --help")).out;
        assert!(
            help.split_once("Examples:\n")
                .is_some_and(|(_, end)| end.lines().all(|line| line.starts_with("  carom "))),
            "{help}"
        );
    }
    folder.run("completions bash").expect(0, &["--max-size"]);
    folder
        .run("--version")
        .expect(0, &[env!("CARGO_PKG_VERSION")]);
}

#[test]
fn check_goes_on_after_a_bad_scene() {
    let folder = Folder::with("[[ball]]\nradius = 0");
    folder.write("b.toml", "[[ball]]\ncount = 3");
    let run = folder.run("check .").expect(2, &["a.toml:2:10"]);
    assert_has(
        &run.out,
        "600×400, 250 frames at 50 fps, 3 bodies, solver: exact",
    );
    assert!(!run.err.contains('\x1b'));
}

#[test]
#[ignore = "needs Python with jsonschema"]
fn an_independent_validator_agrees_with_the_schema() {
    let folder = Folder::new();
    folder.write("schema.json", folder.ok("schema").out);
    let script = r#"
import json, pathlib, sys, tomllib, jsonschema
schema = json.load(open("schema.json"))
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
scenes = pathlib.Path(sys.argv[1])
for path in [*scenes.glob("*.toml"), *scenes.glob("parts/*.toml")]:
    validator.validate(tomllib.loads(path.read_text()))
    print("valid", path.stem)
validator.validate({"ball": [{"colour": "red", "collisions": "PASS"}]})
for wrong in [{"ball": [{"raduis": 3}]}, {"ball": [{"size": 3}]}, {"canvas": {"clear": 2}}, {"obstacle": [{"shape": "rnig"}]}]:
    assert not validator.is_valid(wrong), wrong
radius = schema["properties"]["ball"]["items"]["properties"]["radius"]
assert radius["default"] == 20 and radius["description"]
"#;
    let run = Run::of(
        folder
            .program("python3")
            .args(["-c", script])
            .arg(root().join("scenes")),
    )
    .expect(0, &[]);
    assert_eq!(run.out.lines().count(), example_names().len());
}
