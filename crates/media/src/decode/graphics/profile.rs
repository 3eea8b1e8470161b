//! Converts from an ICC profile to sRGB.
//!
//! moxcms reads the profile. Its own conversion rounds differently from one processor to the next, and these pixels
//! reach goldens, so the arithmetic is here.

use image::RgbaImage;
use moxcms::{ColorProfile, DataColorSpace};

use super::lookup::Lookup;
use super::tone_curve;

/// From XYZ under D50, which profiles convert to, to linear sRGB.
const XYZ_TO_SRGB: [[f64; 3]; 3] = [
    [3.134_186_4, -1.617_208_9, -0.490_694_1],
    [-0.978_748_5, 1.916_130_1, 0.033_433_3],
    [0.071_963_9, -0.228_993_9, 1.405_753_7],
];

pub struct Conversion {
    source: Source,
    /// The linear value at which each level of sRGB gives way to the next.
    thresholds: [f64; 255],
}

enum Source {
    /// By channel, then by level: its share of the linear red, green and blue of sRGB.
    Primaries(Box<[[[f64; 3]; 256]; 3]>),
    Table(Box<Lookup>),
}

/// A profile that cannot be read, that is of another kind or that is sRGB to within a level changes nothing.
pub fn convert_to_srgb(picture: &mut RgbaImage, profile: &[u8]) {
    let conversion = Conversion::new(profile, 3);
    let Some(conversion) = conversion.filter(|conversion| !conversion.is_negligible()) else {
        return;
    };
    for pixel in picture.pixels_mut() {
        let converted = conversion.apply(&pixel.0[..3]);
        pixel.0[..3].copy_from_slice(&converted);
    }
}

fn linear_srgb([x, y, z]: [f64; 3]) -> [f64; 3] {
    XYZ_TO_SRGB.map(|row| row[0] * x + row[1] * y + row[2] * z)
}

impl Source {
    fn of_primaries(profile: &ColorProfile) -> Option<Source> {
        let (curves, primaries) = match profile.color_space {
            DataColorSpace::Rgb => {
                let colorants = [
                    profile.red_colorant,
                    profile.green_colorant,
                    profile.blue_colorant,
                ];
                let in_srgb = |xyz: moxcms::Xyzd| linear_srgb([xyz.x, xyz.y, xyz.z]);
                (
                    [&profile.red_trc, &profile.green_trc, &profile.blue_trc],
                    colorants.map(in_srgb),
                )
            }
            DataColorSpace::Gray => (
                [&profile.gray_trc; 3],
                [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
            ),
            _ => return None,
        };
        let mut shares = [[[0.0; 3]; 256]; 3];
        for ((by_level, curve), primary) in shares.iter_mut().zip(curves).zip(primaries) {
            for (share, level) in by_level.iter_mut().zip(0..) {
                let linear = tone_curve::evaluate(curve.as_ref()?, f64::from(level) / 255.0)?;
                *share = primary.map(|part| part * linear);
            }
        }
        Some(Source::Primaries(Box::new(shares)))
    }
}

impl Conversion {
    /// From three `channels` of light, or four of ink.
    pub fn new(profile: &[u8], channels: usize) -> Option<Conversion> {
        let profile = ColorProfile::new_from_slice(profile).ok()?;
        let source = match Lookup::new(&profile, channels) {
            Some(lookup) => Source::Table(Box::new(lookup)),
            None => Source::of_primaries(&profile).filter(|_| channels == 3)?,
        };
        let thresholds = std::array::from_fn(|level| srgb_to_linear((level as f64 + 0.5) / 255.0));
        Some(Conversion { source, thresholds })
    }

    pub fn apply(&self, levels: &[u8]) -> [u8; 3] {
        let linear = match &self.source {
            Source::Table(lookup) => linear_srgb(lookup.xyz(levels)),
            Source::Primaries(shares) => {
                let [red, green, blue] =
                    [0, 1, 2].map(|channel| shares[channel][usize::from(levels[channel])]);
                [0, 1, 2].map(|channel| red[channel] + green[channel] + blue[channel])
            }
        };
        linear.map(|value| {
            self.thresholds
                .partition_point(|&threshold| threshold <= value) as u8
        })
    }

    /// The sRGB profiles in use differ in their last digits, which shows only in the darkest channel of a vivid colour.
    /// So the test is of the greys, and of colours with some of every channel.
    fn is_negligible(&self) -> bool {
        let greys = (0..=255).map(|level| [level; 3]);
        let colors = (0..27)
            .map(|index| [index % 3, index / 3 % 3, index / 9].map(|step| [32, 128, 255][step]));
        let is_kept = |color: [u8; 3]| {
            self.apply(&color)
                .iter()
                .zip(color)
                .all(|(new, old)| new.abs_diff(old) <= 1)
        };
        greys.chain(colors).all(is_kept)
    }
}

fn srgb_to_linear(value: f64) -> f64 {
    if value <= 0.04045 {
        value / 12.92
    } else {
        libm::pow((value + 0.055) / 1.055, 2.4)
    }
}
