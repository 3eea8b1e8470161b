//! A scene in `[units]` and its twin in pixels move alike and look alike.
//!
//! Both are made from the pieces in `twins.txt`, where each number has its dimension. `L/T<90>` is a speed of 90 px/s
//! that a key is given, and `L/T[a.speed]` is what a formula reads, taken back to px/s. `~` varies a number at random.
//!
//! | letter | is |
//! |---|---|
//! | `L`, `T`, `M` | length, time and mass |
//! | `X`, `Y`; `DX`, `DY` | the coordinates of a point; the parts of a vector |
//! | `A`; `G` | an angle, clockwise; one with no sense |
//! | `SIGN` | a plain number that points down |

use std::collections::BTreeSet;

use carom_model::{PROPERTIES, YIELDING_PROPERTIES};
use image::{Rgba, RgbaImage};
use serde_json::Value as Json;

use crate::support::*;

const PIECES: &str = include_str!("twins.txt");
const HEIGHT: f64 = 400.0;

const HEADER: &str = "
time = { fps = 20, duration = 0.8, start = T<0.02~>, speed = { keys = [[T<0.1>, 1], [T<0.5~>, 1.2]] } }
walls = { bottom = { restitution = 0.9 } }
[world]
gravity = [DX/TT<5~>, DY/TT<100~>]
drag = 1/T<0.1~>
max_speed = L/T<260~>
[camera]
position = [X<303~>, \"Y<200 + 10 * T[time]>\"]
zoom = 0.9
";

/// What the piece that has a `[[use]]` uses.
const PART: &str = "
vars.seen = 0
ball = [{ name = 'rider', radius = L<7>, mass = M<2>, position = [X<280>, Y<170>], velocity = [DX/T<20>, DY/T<90>] }]
obstacle = [{ name = 'ramp', shape = 'rect', size = [L<90>, L<8>], position = [X<300>, Y<205>], angle = A<10> }]
rule = [{ body = 'rider', with = 'ramp', set.seen = 'X[x] + 3 * Y[y] + 5 * DY/T[vy]' }]
";

/// The size of the scene's units, in those of the twin.
#[derive(Clone, Copy, Debug)]
struct Scale {
    pixels: f64,
    origin: [f64; 2],
    seconds: f64,
    mass: f64,
    degrees: f64,
    /// −1 where y points up.
    down: f64,
}

impl Scale {
    const PIXELS: Scale = Scale {
        pixels: 1.0,
        origin: [0.0, 0.0],
        seconds: 1.0,
        mass: 1.0,
        degrees: 1.0,
        down: 1.0,
    };

    fn random(random: &mut Random) -> Scale {
        Scale {
            pixels: random.between(1.0, 9.0) * random.pick(&[10.0, 1e-10, 1e9]),
            origin: [random.between(-50.0, 400.0), random.between(0.0, 500.0)],
            seconds: random.pick(&[1.0, 1.0 / 86_400.0, 3e8]),
            mass: random.pick(&[1.0, 0.37, 6e26, 5e-30]),
            degrees: random.pick(&[1.0, 1f64.to_degrees()]),
            down: -1.0,
        }
    }

    fn table(self) -> String {
        if self.down > 0.0 {
            return String::new();
        }
        format!(
            "units = {{ width = {:e}, origin = [{:e}, {:e}], time = {:e}, angle = '{}' }}",
            600.0 / self.pixels,
            self.origin[0] / self.pixels,
            (HEIGHT - self.origin[1]) / self.pixels,
            1.0 / self.seconds,
            if self.degrees == 1.0 {
                "degree"
            } else {
                "radian"
            },
        )
    }

    /// The twin's value is the scene's × the first, plus the second.
    fn of(self, dimension: &str) -> (f64, f64) {
        let product = |letters: &str| -> f64 {
            let letters = letters
                .replace("SIGN", "-")
                .replace("DX", "L")
                .replace("DY", "-L");
            let factor = |letter: char| match letter {
                'L' | 'X' => self.pixels,
                'Y' => self.down * self.pixels,
                'T' => self.seconds,
                'M' => self.mass,
                'A' => self.down * self.degrees,
                'G' => self.degrees,
                '-' => self.down,
                '1' => 1.0,
                _ => panic!("`{dimension}` is no dimension"),
            };
            letters.chars().map(factor).product()
        };
        let (above, below) = dimension.split_once('/').unwrap_or((dimension, "1"));
        let offset = match dimension {
            "X" => self.origin[0],
            "Y" => self.origin[1],
            _ => 0.0,
        };
        (product(above) / product(below), offset)
    }

    fn written(self, dimension: &str, inner: &str) -> String {
        let turned = |ends: &str| {
            let (first, second) = ends.split_once(", ").unwrap();
            if self.down > 0.0 {
                [first, second]
            } else {
                [second, first]
            }
            .map(str::to_owned)
        };
        match dimension {
            "LIMITS" => format!(
                "[{}]",
                turned(inner).map(|end| self.written("A", &end)).join(", ")
            ),
            "BOTTOM" => self.written("Y", &turned(inner)[0]),
            _ => {
                let (factor, offset) = self.of(dimension);
                match inner.parse::<f64>() {
                    Ok(number) => format!("{:e}", (number - offset) / factor),
                    Err(_) => format!("((({inner}) - {offset:e}) / {factor:e})"),
                }
            }
        }
    }

    /// `text` with each mark worked out, the innermost first.
    fn apply(self, text: &str) -> String {
        let datum = if self.down > 0.0 {
            HEIGHT
        } else {
            self.origin[1]
        };
        let mut done = String::new();
        let mut openings = Vec::new();
        for character in text.replace("DATUM", &datum.to_string()).chars() {
            match character {
                '<' | '[' => {
                    let is_mark =
                        |letter: char| letter.is_ascii_uppercase() || "/1".contains(letter);
                    let start = done.trim_end_matches(is_mark).len();
                    openings.push((start, done.len()));
                    done.push(character);
                }
                '>' | ']' => match openings.pop().unwrap() {
                    (start, bracket) if start == bracket => done.push(character),
                    (start, bracket) => {
                        let mark = done.split_off(start);
                        let (dimension, inner) =
                            (&mark[..bracket - start], &mark[bracket - start + 1..]);
                        done += &if character == '>' {
                            self.written(dimension, inner)
                        } else {
                            let (factor, offset) = self.of(dimension);
                            format!("(({inner}) * {factor:e} + {offset:e})")
                        };
                    }
                },
                _ => done.push(character),
            }
        }
        let is_random_range = |line: &str| line.contains("{ max = ");
        // Where y or an angle is turned over, a range is written with `max` first, and the twin swaps its ends.
        let swapped = |line: &str| match line.split_once("{ max = ") {
            Some((before, after)) if self.down > 0.0 && is_random_range(line) => {
                format!("{before}{{ min = {}", after.replacen("min = ", "max = ", 1))
            }
            _ => line.to_owned(),
        };
        done.lines().map(swapped).collect::<Vec<_>>().join("\n")
    }
}

fn pieces() -> Vec<&'static str> {
    let all = PIECES.split("\n## ").skip(1);
    all.map(|piece| piece.split_once('\n').unwrap().1).collect()
}

/// Each number before a `~` is changed by up to 4%.
fn varied(text: &str, random: &mut Random) -> String {
    let mut parts: Vec<String> = text.split('~').map(str::to_owned).collect();
    for part in parts.iter_mut().rev().skip(1) {
        let number: f64 = part
            .split_off(part.rfind('<').unwrap() + 1)
            .parse()
            .unwrap();
        *part += &(number * random.between(0.96, 1.04)).to_string();
    }
    parts.concat()
}

/// The values of the formulas and of every body's motion at each frame, and the last picture.
fn outcome(text: &str, scale: Scale) -> (Vec<Vec<String>>, RgbaImage) {
    let lines = text.lines().filter_map(|line| line.strip_prefix("#= "));
    let of_bodies =
        ["X[x]", "Y[y]", "A[angle]", "L[radius]"].map(|value| format!("sum(bodies, {value})"));
    let written = lines
        .flat_map(|line| line.split(" ; "))
        .chain(of_bodies.iter().map(String::as_str));
    let formulas: Vec<String> = written.map(|formula| scale.apply(formula)).collect();
    let folder = Folder::with(&(scale.table() + "\n" + &scale.apply(text)));
    folder.write("part.toml", scale.table() + &scale.apply(PART));
    let picture = RgbaImage::from_fn(64, 64, |x, y| Rgba([4 * x as u8, 4 * y as u8, 0, 255]));
    picture.save(folder.path("picture.png")).unwrap();
    let cells = shown_cells(
        &folder,
        &formulas.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    folder.ok("render a.toml --frames last -o last.png");
    (cells, folder.png("last.png"))
}

#[test]
fn a_scene_in_units_moves_and_looks_as_its_twin_in_pixels() {
    let pieces = pieces();
    for seed in 0..4 * pieces.len() {
        let random = &mut Random(seed as u64);
        let first = seed % pieces.len();
        let second = (first + random.between(1.0, pieces.len() as f64) as usize) % pieces.len();
        let text = varied(
            &[HEADER, pieces[first], "\n", pieces[second]].concat(),
            random,
        );
        let text = format!("seed = {seed}{text}");
        let scale = Scale::random(random);
        let (expected, expected_picture) = outcome(&text, Scale::PIXELS);
        let (found, picture) = outcome(&text, scale);
        assert_eq!(found.len(), expected.len(), "seed {seed}, {scale:?}");
        for (frame, rows) in found.iter().zip(&expected).enumerate() {
            for (column, cells) in rows.0.iter().zip(rows.1).enumerate() {
                let [found, expected] = [cells.0, cells.1].map(|cell| cell.parse::<f64>().unwrap());
                assert!(
                    (found - expected).abs() <= 1e-6 * (expected.abs() + 10.0),
                    "seed {seed}, frame {frame}, formula {column}: {found} for {expected}, {scale:?}"
                );
            }
        }
        let difference = worst_difference(&picture, &expected_picture);
        assert!(
            difference <= 16,
            "seed {seed}: pixels differ by {difference}, {scale:?}"
        );
    }
}

/// Adds the path of each key below `schema` that takes a number, with only the last two parts of a longer one.
fn add_numeric_keys(schema: &Json, path: &str, keys: &mut BTreeSet<String>) {
    const OF_ANY_VALUE: [&str; 5] = ["keys", "each", "one_of", "step", "from"];
    if schema.get("minimum").is_some() {
        keys.insert(path.to_owned());
    }
    let forms = schema["anyOf"]
        .as_array()
        .into_iter()
        .flatten()
        .chain(schema.get("items"));
    forms.for_each(|form| add_numeric_keys(form, path, keys));
    let Some(properties) = schema["properties"].as_object() else {
        return;
    };
    if path != "link" && OF_ANY_VALUE.iter().any(|&key| properties.contains_key(key)) {
        return;
    }
    for (key, value) in properties {
        add_numeric_keys(value, &below(path, key), keys);
    }
}

fn below(path: &str, key: &str) -> String {
    match (path.rsplit('.').next().unwrap(), key) {
        ("", "ball" | "block") => "body".to_owned(),
        ("", _) => key.to_owned(),
        (table, "colour" | "fill" | "background") => format!("{table}.color"),
        ("left" | "right" | "top" | "bottom", _) => format!("walls.{key}"),
        (table, _) => format!("{table}.{key}"),
    }
}

fn add_written_keys(value: &toml::Value, path: &str, keys: &mut BTreeSet<String>) {
    keys.insert(path.to_owned());
    for item in value.as_array().into_iter().flatten() {
        add_written_keys(item, path, keys);
    }
    for (key, value) in value.as_table().into_iter().flatten() {
        add_written_keys(value, &below(path, key), keys);
    }
}

#[test]
fn the_twins_have_every_key_and_name_that_may_have_a_dimension() {
    /// Counts, ratios, pixels of the picture and seconds of the clip. So are all the keys of the tables that follow.
    const PLAIN: &str = "version draw.shine obstacle.shine time.frames camera.size camera.smooth image.by rule.after rule.if rule.pan rule.times
        rule.volume shatter.count text.weight world.friction world.max_bodies world.precision world.restitution
        world.static_friction";
    const PLAIN_TABLES: [&str; 9] = [
        "audio", "sound", "play", "chart", "test", "canvas", "border", "walls", "units",
    ];
    let mut numeric = BTreeSet::new();
    add_numeric_keys(&carom_scene::schema(), "", &mut numeric);
    let text = Scale::PIXELS.apply(&(HEADER.to_owned() + &pieces().join("\n")).replace('~', ""));
    let mut written: BTreeSet<String> = PLAIN.split_whitespace().map(str::to_owned).collect();
    add_written_keys(&toml::from_str(&text).unwrap(), "", &mut written);
    let is_plain = |key: &&String| PLAIN_TABLES.contains(&key.split('.').next().unwrap());
    let missing: Vec<&String> = numeric
        .difference(&written)
        .filter(|key| !is_plain(key))
        .collect();
    assert!(missing.is_empty(), "`twins.txt` lacks {missing:?}");
    for (name, _) in PROPERTIES
        .iter()
        .chain(&YIELDING_PROPERTIES)
        .filter(|known| known.0 != "color")
    {
        let is_read =
            [']', ' ', '.', ')', '\n'].map(|end| PIECES.contains(&format!(".{name}{end}")));
        assert!(
            is_read.contains(&true),
            "`twins.txt` does not read `{name}`"
        );
    }
}
