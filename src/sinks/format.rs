//! The table of output formats. Whatever depends on the format reads it here.

use carom_base::error::Result;

use super::animated;
use super::built_in_mp4::BUILT_IN_MP4;
use super::records::RecordFormat;
use super::video::Container;

pub struct Format {
    /// In lower case, without the dot.
    pub extension: &'static str,
    pub encoder: Encoder,
    /// The options that have an effect on it.
    pub options: &'static [FormatOption],
}

/// How a format is made, which also decides what its shards are.
#[derive(Clone, Copy)]
pub enum Encoder {
    /// A PNG file for each frame.
    Stills,
    /// Each frame is packed by itself, and the records are then assembled.
    Records(RecordFormat),
    /// Through ffmpeg, with sound if the scene has any.
    Video(Container),
    /// The soundtrack alone.
    Sound,
    /// The scene itself, with a player.
    Page,
    /// NumPy arrays of the frames, and of what is in them.
    Arrays,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FormatOption {
    Quality,
    Loops,
    MaxSize,
    Dither,
    Arrays,
}

pub static FORMATS: [Format; 9] = [
    Format {
        extension: "gif",
        encoder: Encoder::Records(animated::GIF),
        options: &[
            FormatOption::Quality,
            FormatOption::Loops,
            FormatOption::MaxSize,
            FormatOption::Dither,
        ],
    },
    Format {
        extension: "png",
        encoder: Encoder::Stills,
        options: &[],
    },
    Format {
        extension: "apng",
        encoder: Encoder::Records(animated::APNG),
        options: &[FormatOption::Loops],
    },
    Format {
        extension: "mp4",
        encoder: Encoder::Video(Container::Mp4),
        options: &[FormatOption::Quality],
    },
    Format {
        extension: "webm",
        encoder: Encoder::Video(Container::WebM),
        options: &[FormatOption::Quality],
    },
    Format {
        extension: "mov",
        encoder: Encoder::Video(Container::Mov),
        options: &[FormatOption::Quality],
    },
    Format {
        extension: "wav",
        encoder: Encoder::Sound,
        options: &[],
    },
    Format {
        extension: "html",
        encoder: Encoder::Page,
        options: &[],
    },
    Format {
        extension: "npz",
        encoder: Encoder::Arrays,
        options: &[FormatOption::Arrays],
    },
];

/// It stands in for the table's MP4.
static MP4_WITHOUT_FFMPEG: Format = Format {
    extension: "mp4",
    encoder: Encoder::Records(BUILT_IN_MP4),
    options: &[FormatOption::Quality],
};

impl Format {
    /// The format as this machine can make it. The error is that it needs an ffmpeg that is not there.
    pub fn available(&'static self, with_sound: bool) -> Result<&'static Format> {
        match self.encoder {
            Encoder::Video(container) => match container.lack(with_sound)? {
                None => Ok(self),
                Some(lack) => self.without_ffmpeg().ok_or(lack),
            },
            _ => Ok(self),
        }
    }

    /// What stands in for it where there is no ffmpeg.
    pub fn without_ffmpeg(&self) -> Option<&'static Format> {
        matches!(self.encoder, Encoder::Video(Container::Mp4)).then_some(&MP4_WITHOUT_FFMPEG)
    }

    /// Whether it stands in for a format that ffmpeg would write.
    pub fn is_without_ffmpeg(&self) -> bool {
        std::ptr::eq(self, &MP4_WITHOUT_FFMPEG)
    }

    /// In any letter case.
    pub fn with_extension(extension: &str) -> Option<&'static Format> {
        FORMATS
            .iter()
            .find(|format| format.extension.eq_ignore_ascii_case(extension))
    }

    pub fn gif() -> &'static Format {
        Format::with_extension("gif").expect("the table has GIF")
    }

    pub fn png() -> &'static Format {
        Format::with_extension("png").expect("the table has PNG")
    }

    /// ".gif, .png or .wav".
    pub fn list() -> String {
        let [others @ .., last] = FORMATS
            .each_ref()
            .map(|format| format!(".{}", format.extension));
        format!("{} or {last}", others.join(", "))
    }
}
