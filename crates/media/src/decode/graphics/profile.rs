//! Converts from an ICC profile of primaries and tone curves to sRGB.
//!
//! moxcms reads the profile. Its own conversion rounds differently from one processor to the next, and these pixels
//! reach goldens, so the arithmetic is here.

use image::RgbaImage;
use moxcms::{ColorProfile, DataColorSpace, ToneReprCurve};

/// From XYZ under D50, which profiles convert to, to linear sRGB.
const XYZ_TO_SRGB: [[f64; 3]; 3] = [
    [3.134_186_4, -1.617_208_9, -0.490_694_1],
    [-0.978_748_5, 1.916_130_1, 0.033_433_3],
    [0.071_963_9, -0.228_993_9, 1.405_753_7],
];

struct Conversion {
    /// By channel, then by level: its share of the linear red, green and blue of sRGB.
    shares: [[[f64; 3]; 256]; 3],
    /// The linear value at which each level of sRGB gives way to the next.
    thresholds: [f64; 255],
}

/// A profile that cannot be read, that is of another kind or that is sRGB to within a level changes nothing.
pub fn convert_to_srgb(picture: &mut RgbaImage, profile: &[u8]) {
    let conversion = ColorProfile::new_from_slice(profile)
        .ok()
        .and_then(|profile| Conversion::new(&profile));
    let Some(conversion) = conversion.filter(|conversion| !conversion.is_negligible()) else {
        return;
    };
    for pixel in picture.pixels_mut() {
        let [red, green, blue, _] = pixel.0;
        pixel.0[..3].copy_from_slice(&conversion.apply([red, green, blue]));
    }
}

impl Conversion {
    fn new(profile: &ColorProfile) -> Option<Conversion> {
        let (curves, primaries) = match profile.color_space {
            DataColorSpace::Rgb => {
                let colorants = [
                    profile.red_colorant,
                    profile.green_colorant,
                    profile.blue_colorant,
                ];
                let in_srgb = |xyz: moxcms::Xyzd| {
                    XYZ_TO_SRGB.map(|row| row[0] * xyz.x + row[1] * xyz.y + row[2] * xyz.z)
                };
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
                let linear = linear(curve.as_ref()?, f64::from(level) / 255.0)?;
                *share = primary.map(|part| part * linear);
            }
        }
        let thresholds = std::array::from_fn(|level| srgb_to_linear((level as f64 + 0.5) / 255.0));
        Some(Conversion { shares, thresholds })
    }

    fn apply(&self, color: [u8; 3]) -> [u8; 3] {
        let [red, green, blue] =
            [0, 1, 2].map(|channel| self.shares[channel][usize::from(color[channel])]);
        [0, 1, 2].map(|channel| {
            let linear = red[channel] + green[channel] + blue[channel];
            self.thresholds
                .partition_point(|&threshold| threshold <= linear) as u8
        })
    }

    /// The sRGB profiles in use differ in their last digits, which shows only in the darkest channel of a vivid colour.
    /// So the test is of the greys, and of colours with some of every channel.
    fn is_negligible(&self) -> bool {
        let greys = (0..=255).map(|level| [level; 3]);
        let colors = (0..27)
            .map(|index| [index % 3, index / 3 % 3, index / 9].map(|step| [32, 128, 255][step]));
        let is_kept = |color: [u8; 3]| {
            self.apply(color)
                .iter()
                .zip(color)
                .all(|(new, old)| new.abs_diff(old) <= 1)
        };
        greys.chain(colors).all(is_kept)
    }
}

/// By ICC.1:2022, 10.6 and 10.18.
fn linear(curve: &ToneReprCurve, x: f64) -> Option<f64> {
    match curve {
        ToneReprCurve::Lut(table) => Some(match table[..] {
            [] => x,
            [gamma] => libm::pow(x, f64::from(gamma) / 256.0),
            _ => {
                let place = x * (table.len() - 1) as f64;
                let low = f64::from(table[place.floor() as usize]);
                let high = f64::from(table[place.ceil() as usize]);
                (low + (high - low) * place.fract()) / 65535.0
            }
        }),
        ToneReprCurve::Parametric(parameters) => {
            let parameters: Vec<f64> = parameters.iter().map(|&value| value.into()).collect();
            let [gamma, a, b, c, d, e, f] = match parameters[..] {
                [gamma] => [gamma, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
                [gamma, a, b] => [gamma, a, b, 0.0, -b / a, 0.0, 0.0],
                [gamma, a, b, c] => [gamma, a, b, 0.0, -b / a, c, c],
                [gamma, a, b, c, d] => [gamma, a, b, c, d, 0.0, 0.0],
                _ => parameters.try_into().ok()?,
            };
            Some(if x >= d {
                libm::pow((a * x + b).max(0.0), gamma) + e
            } else {
                c * x + f
            })
        }
    }
}

fn srgb_to_linear(value: f64) -> f64 {
    if value <= 0.04045 {
        value / 12.92
    } else {
        libm::pow((value + 0.055) / 1.055, 2.4)
    }
}
