//! What the tests share: a folder to run the program in, and independent readers for what it writes.

pub mod listening;
pub mod webdriver;

use carom::{Body, Frame, Scene, State};
use image::RgbaImage;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const SOLVERS: [&str; 3] = ["exact", "rigid", "grains"];
/// A small scene with trails and collisions.
pub const BUSY: &str = r#"canvas = { width = 96, height = 64, clear = 0.4 }
time.frames = 20
ball = [{ count = 6, radius = { min = 3, max = 8 }, speed = 120, color = ["red", "green", "blue"] }]
"#;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A scene of `tests/motion`, which says at its top what is expected of it.
pub fn motion_case(name: &str) -> String {
    fs::read_to_string(root().join(format!("tests/motion/{name}.toml"))).unwrap()
}

pub fn example(name: &str) -> String {
    fs::read_to_string(root().join(format!("scenes/{name}.toml"))).unwrap()
}

pub fn scene(text: &str) -> Scene {
    text.parse().unwrap()
}

pub fn states(text: &str) -> Vec<State> {
    scene(text).states().map(Result::unwrap).collect()
}

pub fn last(text: &str) -> Vec<Body> {
    scene(text)
        .states()
        .last()
        .unwrap()
        .unwrap()
        .bodies()
        .to_vec()
}

pub fn frames(text: &str) -> Vec<RgbaImage> {
    scene(text)
        .frames()
        .map(|frame| picture(&frame.unwrap()))
        .collect()
}

pub fn first_frame(text: &str) -> RgbaImage {
    picture(&scene(text).frames().next().unwrap().unwrap())
}

pub fn picture(frame: &Frame) -> RgbaImage {
    RgbaImage::from_raw(frame.width(), frame.height(), frame.rgba().to_vec()).unwrap()
}

/// The area that black covers on white, px².
pub fn ink(picture: &RgbaImage) -> f64 {
    picture
        .pixels()
        .map(|pixel| f64::from(255 - pixel.0[1]) / 255.0)
        .sum()
}

pub fn speed(body: &Body) -> f64 {
    body.velocity()[0].hypot(body.velocity()[1])
}

pub fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Kinetic and potential, the latter from the line y = `floor`.
pub fn energy(bodies: &[Body], gravity: f64, floor: f64) -> f64 {
    bodies
        .iter()
        .map(|body| {
            body.mass() * (speed(body).powi(2) / 2.0 + gravity * (floor - body.position()[1]))
        })
        .sum()
}

pub fn worst_overlap(bodies: &[Body]) -> f64 {
    let mut sorted: Vec<&Body> = bodies.iter().collect();
    sorted.sort_by(|a, b| a.position()[0].total_cmp(&b.position()[0]));
    let widest = 2.0 * bodies.iter().map(Body::radius).fold(0.0, f64::max);
    let mut worst = 0f64;
    for (index, a) in sorted.iter().enumerate() {
        for b in sorted[index + 1..]
            .iter()
            .take_while(|b| b.position()[0] - a.position()[0] < widest)
        {
            worst = worst.max(a.radius() + b.radius() - distance(a.position(), b.position()));
        }
    }
    worst
}

/// How far any ball pokes through the walls of a canvas.
pub fn worst_poke(bodies: &[Body], [width, height]: [f64; 2]) -> f64 {
    let poke = |body: &Body| {
        let [x, y] = body.position();
        assert!(x.is_finite() && y.is_finite() && speed(body).is_finite());
        body.radius() - x.min(y).min(width - x).min(height - y)
    };
    bodies.iter().map(poke).fold(0.0, f64::max)
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "`{wanted}` is not in:\n{text}");
}

/// Seeded random numbers for property tests (Knuth's MMIX generator).
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, min: f64, max: f64) -> f64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        min + (max - min) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.between(0.0, items.len() as f64) as usize]
    }
}

#[derive(Debug)]
pub struct Event {
    pub time: f64,
    pub kind: String,
    pub id: usize,
    pub other: String,
    pub position: [f64; 2],
    pub speed: f64,
}

/// The events of one `kind`, from `carom trace --events`.
pub fn events(text: &str, kind: &str) -> Vec<Event> {
    let run = Folder::with(text).ok("trace a.toml --events");
    let event = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        let number = |index: usize| cells[index].parse().unwrap_or(f64::NAN);
        Event {
            time: number(0),
            kind: cells[1].into(),
            id: number(2) as usize,
            other: cells[3].into(),
            position: [number(4), number(5)],
            speed: number(6),
        }
    };
    run.out
        .lines()
        .skip(1)
        .map(event)
        .filter(|event| event.kind == kind)
        .collect()
}

/// Each body's colour in the last frame, from `carom trace`.
pub fn last_colors(text: &str) -> Vec<String> {
    Folder::with(text)
        .ok("trace a.toml --frames last")
        .out
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(11).unwrap().to_owned())
        .collect()
}

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            code: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }

    /// Checks the exit code, and that each of `texts` was printed.
    #[track_caller]
    pub fn expect(self, code: i32, texts: &[&str]) -> Run {
        let all = format!("{}{}", self.out, self.err);
        assert_eq!(
            self.code,
            code,
            "{}",
            all.chars().take(3000).collect::<String>()
        );
        for text in texts.iter() {
            assert_has(&all, text);
        }
        self
    }
}

/// A scratch folder to run `carom` in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// With `text` as `a.toml`.
    pub fn with(text: &str) -> Folder {
        let folder = Folder::new();
        folder.write("a.toml", text);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn png(&self, name: &str) -> RgbaImage {
        image::load_from_memory(&self.read(name))
            .unwrap()
            .into_rgba8()
    }

    /// Sorted, hidden files included.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).into_iter().flatten();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null());
        for variable in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "GITHUB_WORKSPACE",
            "CAROM_UPDATE",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(variable);
        }
        command
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_carom"));
        command.args(line.split_whitespace());
        command
    }

    /// A shell with `carom` on its path.
    pub fn shell(&self, script: &str) -> Command {
        let here = Path::new(env!("CARGO_BIN_EXE_carom"))
            .parent()
            .unwrap()
            .to_owned();
        let path = std::env::var_os("PATH").unwrap_or_default();
        let mut command = self.program("bash");
        command.args(["-ec", script]).env(
            "PATH",
            std::env::join_paths([here].into_iter().chain(std::env::split_paths(&path))).unwrap(),
        );
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Run {
        self.run(line).expect(0, &[])
    }
}

/// Waits, for at most a minute.
#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = std::time::Instant::now();
    while !is_done() {
        assert!(began.elapsed().as_secs() < 60, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

pub struct Gif {
    /// What a player shows, and for how many hundredths of a second.
    pub frames: Vec<(RgbaImage, u16)>,
    pub repeat: gif::Repeat,
}

impl Gif {
    pub fn decode(bytes: &[u8]) -> Gif {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);

        options.check_frame_consistency(true);
        let mut decoder = options.read_info(bytes).unwrap();
        let mut screen = RgbaImage::new(decoder.width().into(), decoder.height().into());
        let mut frames = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let place = |index: u32| {
                (
                    u32::from(frame.left) + index % u32::from(frame.width),
                    u32::from(frame.top) + index / u32::from(frame.width),
                )
            };
            let pixels = || frame.buffer.as_chunks::<4>().0.iter().zip((0..).map(place));
            for (pixel, (x, y)) in pixels().filter(|(pixel, _)| pixel[3] > 0) {
                screen.put_pixel(x, y, image::Rgba(*pixel));
            }
            frames.push((screen.clone(), frame.delay));
            if frame.dispose == gif::DisposalMethod::Background {
                for (_, (x, y)) in pixels() {
                    screen.put_pixel(x, y, image::Rgba([0; 4]));
                }
            }
        }
        Gif {
            frames,
            repeat: decoder.repeat(),
        }
    }

    /// One picture for each fiftieth of a second.
    pub fn at_50_fps(&self) -> Vec<&RgbaImage> {
        self.frames
            .iter()
            .flat_map(|(picture, delay)| std::iter::repeat_n(picture, usize::from(delay / 2)))
            .collect()
    }
}

/// Sorted.
pub fn example_names() -> Vec<String> {
    let mut names = scene_names("");
    names.extend(scene_names("parts/"));
    names.sort();
    names
}

/// Of the scenes in one folder below `scenes`, with that folder.
pub fn scene_names(folder: &str) -> Vec<String> {
    let files = fs::read_dir(root().join("scenes").join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    files
        .filter_map(|name| Some(format!("{folder}{}", name.strip_suffix(".toml")?)))
        .collect()
}

/// What `formulas` give at each frame, from `carom trace --show`.
#[track_caller]
pub fn shown_cells(folder: &Folder, formulas: &[&str]) -> Vec<Vec<String>> {
    let run = Run::of(folder.command("trace a.toml --show").args(formulas)).expect(0, &[]);
    let mut reader = csv::Reader::from_reader(run.out.as_bytes());
    let cells = |row: csv::StringRecord| row.iter().skip(2).map(str::to_owned).collect();
    reader.records().map(|row| cells(row.unwrap())).collect()
}

/// The numbers that `formulas` give at each frame of the scene `text`.
#[track_caller]
pub fn shown<const N: usize>(text: &str, formulas: [&str; N]) -> Vec<[f64; N]> {
    let rows = shown_cells(&Folder::with(text), &formulas);
    rows.iter()
        .map(|row| std::array::from_fn(|column| row[column].parse().unwrap()))
        .collect()
}

/// The numbers that `formulas` give at the last frame of the scene `text`.
#[track_caller]
pub fn shown_last<const N: usize>(text: &str, formulas: [&str; N]) -> [f64; N] {
    shown(text, formulas).pop().unwrap()
}

/// `text`, which must start with a key or table of its own, under each solver.
pub fn under_each_solver(text: &str) -> [String; 3] {
    SOLVERS.map(|solver| format!("world.solver = '{solver}'\n{text}"))
}

/// `text` under each solver that has links.
pub fn under_exact_and_rigid(text: &str) -> [String; 2] {
    let [exact, rigid, _] = under_each_solver(text);
    [exact, rigid]
}

/// The greatest difference in any channel of any pixel.
pub fn worst_difference(a: &RgbaImage, b: &RgbaImage) -> u8 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter()
        .zip(b.iter())
        .map(|(a, b)| a.abs_diff(*b))
        .max()
        .unwrap()
}

/// The centre of what is dark on white, px.
pub fn centre_of_ink(picture: &RgbaImage) -> [f64; 2] {
    let mut sums = [0.0; 2];
    for (x, y, pixel) in picture.enumerate_pixels() {
        let weight = f64::from(255 - pixel.0[1]) / 255.0;
        sums[0] += weight * (f64::from(x) + 0.5);
        sums[1] += weight * (f64::from(y) + 0.5);
    }
    sums.map(|sum| sum / ink(picture))
}

/// Checks that some frames, and a shard, of `a.toml` have the pixels of a full render on one thread.
#[track_caller]
pub fn assert_parts_equal_the_whole(folder: &Folder, flags: &str, frames: &str) {
    folder.ok(&format!("render a.toml {flags} -o all --jobs 1"));
    folder.ok(&format!(
        "render a.toml {flags} -o some --frames {frames} --jobs 3"
    ));
    folder.ok(&format!("render a.toml {flags} -o some --shard 2/3"));
    let mut names = folder.list("some");
    names.retain(|name| name.ends_with(".png"));
    assert!(names.len() > 10);
    for name in names {
        assert!(
            folder.png(&format!("all/{name}")) == folder.png(&format!("some/{name}")),
            "{name}"
        );
    }
}

/// The grain solver works in `f32` and bounces at its substeps, so it has bounds of its own.
pub fn bound(text: &str, usual: f64, for_grains: f64) -> f64 {
    if text.contains("'grains'") {
        for_grains
    } else {
        usual
    }
}
