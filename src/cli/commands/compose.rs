//! `carom compose`.

use clap::Args;
use std::path::{Path, PathBuf};

use carom_base::error::{Error, Result, counted, describe_io, printable};
use carom_base::shell::shell_word;
use carom_media::audio::Note;
use carom_media::decode;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::fresh;
use crate::compose::{self, LEAD_IN, Settings};
use crate::disk::files::{folder_of, make_folder};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  carom compose tune.mid -o tune.toml\n  carom compose tune.mid -o wide.toml --track 1 --duration 30 --size 1920x1080"
)]
pub struct Compose {
    /// A MIDI file
    tune: PathBuf,
    /// The scene to write, with its platforms in a CSV of the same name [default: the tune's name, as .toml]
    #[arg(long, short, value_name = "SCENE")]
    output: Option<PathBuf>,
    /// Play only this one of the tracks that have notes, from 1 [default: all but the drums]
    #[arg(long, value_name = "N", value_parser = parse_track)]
    track: Option<usize>,
    /// Another seed gives another course
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    seed: i64,
    /// Cut the clip at so many seconds
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    duration: Option<f64>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1080x1920")]
    size: (u32, u32),
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|&seconds: &f64| seconds > 0.0 && seconds.is_finite());
    seconds.ok_or_else(|| "write a number of seconds above 0, such as 30".to_owned())
}

fn size(text: &str) -> Result<(u32, u32), String> {
    const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or_else(|| {
        format!(
            "write a width and a height from {} to {}, such as 1920x1080",
            SIDES.start(),
            SIDES.end()
        )
    })
}

impl Compose {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let notes = self.notes()?;
        let named_after_tune =
            || PathBuf::from(self.tune.file_name().unwrap_or_default()).with_extension("toml");
        let scene = self.output.clone().unwrap_or_else(named_after_tune);
        let sheet = scene.with_extension("csv");
        fresh::refuse_folder(&scene)?;
        if scene == Path::new("-")
            || scene
                .extension()
                .is_none_or(|extension| !extension.eq_ignore_ascii_case("toml"))
        {
            let message = format!(
                "`compose` writes a scene, and `{}` does not end in .toml",
                scene.display()
            );
            return Err(Error::input(message)
                .hint("write `-o tune.toml`, and then `carom render tune.toml -o tune.mp4`"));
        }
        fresh::refuse_existing([scene.as_path()])?;
        let settings = Settings {
            seed: self.seed,
            duration: self.duration,
            size: self.size,
            track: self.track,
            tune_path: &way_to(&self.tune, folder_of(&scene))?,
            sheet_path: &as_text(Path::new(sheet.file_name().unwrap_or_default()))?,
        };
        let composition = compose::compose(notes, &settings)?;
        fresh::create_all(&[
            (sheet.clone(), composition.files.sheet.as_bytes()),
            (scene.clone(), composition.files.scene.as_bytes()),
        ])?;
        let word = |path: &Path| printable(shell_word(&path.to_string_lossy()));
        console.result(&format!(
            "wrote {} and {}: {} in {:.1} s, after a lead-in of {LEAD_IN} s; hear it with `carom render {} -o {}`",
            word(&scene),
            word(&sheet),
            counted(composition.bounces, "bounce", "bounces"),
            composition.seconds,
            word(&scene),
            word(&scene.with_extension("mp4")),
        ))?;
        Ok(Exit::Done)
    }

    fn notes(&self) -> Result<Vec<Note>> {
        const MAX_BYTES: u64 = 64 << 20;
        let unusable = |cause: String| {
            Error::input(format!("cannot use the tune `{}`", self.tune.display())).hint(cause)
        };
        let metadata = self
            .tune
            .metadata()
            .map_err(|cause| unusable(describe_io(&cause)))?;
        if !metadata.is_file() {
            return Err(unusable("it is not a plain file".to_owned()));
        } else if metadata.len() > MAX_BYTES {
            return Err(unusable("it is larger than the limit of 64 MiB".to_owned()));
        }
        let bytes = std::fs::read(&self.tune).map_err(|cause| unusable(describe_io(&cause)))?;
        decode::midi(&bytes)
            .and_then(|midi| midi.notes(self.track))
            .map_err(unusable)
    }
}

/// The path of `file` from `folder`, which is made if it is missing.
fn way_to(file: &Path, folder: &Path) -> Result<String> {
    let resolved = |folder: &Path| {
        folder
            .canonicalize()
            .map_err(|cause| Error::io("find", folder, cause))
    };
    make_folder(folder)?;
    let file = resolved(folder_of(file))?.join(file.file_name().unwrap_or_default());
    as_text(&pathdiff::diff_paths(&file, resolved(folder)?).unwrap_or(file))
}

fn as_text(path: &Path) -> Result<String> {
    let Some(text) = path.to_str() else {
        return Err(Error::input(format!(
            "a scene cannot name `{}`, which is not Unicode",
            path.display()
        ))
        .hint("rename it"));
    };
    Ok(if path.is_relative() {
        text.replace(std::path::MAIN_SEPARATOR, "/")
    } else {
        text.to_owned()
    })
}

fn parse_track(text: &str) -> std::result::Result<usize, &'static str> {
    text.parse().or(Err(
        "give the track's number, from 1; `--track 0` lists them",
    ))
}
