//! Every public item, used as a user's program may use it. A change that breaks this file breaks those programs.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use carom::{Body, Error, ErrorKind, Frame, Render, Scene, State};

const TEXT: &str = "canvas = { width = 60, height = 40 }
time = { fps = 10, frames = 6 }
ball = [{ position = [10, 20], velocity = [30, 0], radius = 5, mass = 2, angle = 10, spin = 100, color = 'red' }]";

fn is_plain_data<T: Clone + Debug + Send + Sync + Unpin + 'static>() {}
fn is_an_error<T: std::error::Error + Display>() {}
fn is_a_keyword<T: Copy + Eq>() {}
fn sendable<T: Send>(value: T) -> T {
    value
}

#[test]
fn the_types_keep_their_traits() {
    is_plain_data::<Scene>();
    is_plain_data::<State>();
    is_plain_data::<Body>();
    is_plain_data::<Frame>();
    is_plain_data::<Render>();
    is_plain_data::<Error>();
    is_plain_data::<ErrorKind>();
    is_an_error::<Error>();
    is_a_keyword::<ErrorKind>();
    assert_eq!(format!("{:?}", ErrorKind::ClosedPipe), "ClosedPipe");
}

#[test]
fn states_give_the_motion() -> Result<(), Error> {
    let scene: Scene = TEXT.parse()?;
    let states: Vec<State> = sendable(scene.states()).collect::<Result<_, Error>>()?;
    let time: f64 = states[5].time();
    let bodies: &[Body] = states[5].bodies();
    let id: usize = bodies[0].id();
    let position: [f64; 2] = bodies[0].position();
    let velocity: [f64; 2] = bodies[0].velocity();
    let radius: f64 = bodies[0].radius();
    let mass: f64 = bodies[0].mass();
    let angle: f64 = bodies[0].angle();
    let spin: f64 = bodies[0].spin();
    assert_eq!((states.len(), time, id), (6, 0.5, 0));
    assert_eq!((position, velocity), ([25.0, 20.0], [30.0, 0.0]));
    assert_eq!([radius, mass, angle, spin], [5.0, 2.0, 60.0, 100.0]);
    Ok(())
}

#[test]
fn frames_give_the_pixels() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let folder = tempfile::tempdir()?;
    let path: PathBuf = folder.path().join("a.toml");
    std::fs::write(&path, TEXT)?;
    let scene = Scene::load(&path)?;
    let frame: Frame = sendable(scene.frames()).next().ok_or("no frame")??;
    let width: u32 = frame.width();
    let height: u32 = frame.height();
    let rgba: &[u8] = frame.rgba();
    assert_eq!((width, height), (60, 40));
    assert_eq!(rgba[4 * (20 * 60 + 10)..][..4], [255, 0, 0, 255]);
    let saved: Result<(), Error> = frame.save(folder.path().join("a.png"));
    saved?;
    assert!(folder.path().join("a.png").is_file());
    Ok(())
}

#[test]
fn a_render_writes_files() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let scene: Scene = TEXT.parse()?;
    let render: Render = Render::new(&scene).scale(0.5f64).jobs(1usize);
    render
        .clone()
        .frames(..)
        .to(folder.path().join("all"))
        .to(folder.path().join("a.gif"))
        .run()?;
    render
        .clone()
        .frames(1u32..3)
        .to(folder.path().join("two"))
        .run()?;
    render
        .frames(2..=4)
        .to(folder.path().join("three").as_path())
        .run()?;
    let count = |name: &str| folder.path().join(name).read_dir().map(Iterator::count);
    assert_eq!([count("all")?, count("two")?, count("three")?], [6, 2, 3]);
    assert!(folder.path().join("a.gif").is_file());
    Ok(())
}

#[test]
fn errors_have_kinds() {
    let error: Error = "[[ball]]\nraduis = 1".parse::<Scene>().unwrap_err();
    let exit_code = match error.kind() {
        ErrorKind::Input => 2,
        ErrorKind::Failed => 3,
        ErrorKind::ClosedPipe => 0,
        _ => 1,
    };
    assert_eq!(exit_code, 2);
    assert!(error.to_string().contains("radius"));
}

#[test]
#[should_panic(expected = "no such scene.toml")]
fn a_scene_can_be_guarded() {
    let _by_text: fn(&'static str) = carom::golden::assert_scene;
    carom::golden::assert_scene(Path::new("no such scene.toml"));
}

#[test]
fn a_scene_is_changed_and_asked_about() -> Result<(), Error> {
    is_plain_data::<carom::Event>();
    is_plain_data::<carom::Value>();
    let scene = Scene::from_files(
        "in/a.toml",
        [("in/a.toml", "include = 'b.toml'"), ("in/b.toml", TEXT)],
    )?;
    let scene: Scene = scene.with_settings(["time.frames=20"])?.with_seed(3)?;
    let warnings: Vec<String> = scene.warnings();
    assert_eq!(
        (scene.seed(), scene.frame_count()?, warnings.len()),
        (3, 20, 0)
    );
    assert_eq!(
        scene.frame(4)?.rgba(),
        scene.frames().nth(4).unwrap()?.rgba()
    );
    assert!(scene.frame(20).is_err() && scene.frame(u32::MAX).is_err());

    // From x = 10 at 30 px/s, a ball of radius 5 meets the wall at 60 after 1.5 s.
    let events: Vec<carom::Event> = scene.with_settings(["time.fps=7"])?.events()?;
    let hit = events.iter().find(|event| event.kind() == "hit").unwrap();
    assert_eq!(
        (hit.frame(), hit.id(), hit.other()),
        (Some(11), Some(0), Some("right"))
    );
    assert_eq!(
        (hit.time(), hit.position(), hit.speed()),
        (1.5, [55.0, 20.0], Some(30.0))
    );
    let rows = scene.evaluate(["mean(bodies, x)", "'a' + 'b'"])?;
    assert_eq!(
        rows[5],
        [
            carom::Value::Number(25.0),
            carom::Value::Text("ab".to_owned())
        ]
    );
    let _: Render = Render::new(&scene).quality(50);
    Ok(())
}
