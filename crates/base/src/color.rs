//! Colours and colour maps, in 8-bit sRGB with straight alpha.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rgba(pub [u8; 4]);

impl Rgba {
    pub const BLACK: Rgba = Rgba([0, 0, 0, 255]);
    pub const WHITE: Rgba = Rgba([255; 4]);

    /// Reads a CSS colour. Every colour without alpha becomes transparent black.
    pub fn parse(text: &str) -> Option<Rgba> {
        // CSS has both spellings, and the parser only one.
        let color = color::parse_color(&text.trim().to_ascii_lowercase().replace("grey", "gray"))
            .ok()?
            .to_alpha_color::<color::Srgb>()
            .to_rgba8();
        Some(if color.a == 0 {
            Rgba::default()
        } else {
            Rgba([color.r, color.g, color.b, color.a])
        })
    }

    /// The hue is in degrees, the alpha from 0 to 1, and the others in percent.
    pub fn from_hsl([hue, saturation, lightness, alpha]: [f64; 4]) -> Rgba {
        let hsl =
            [hue % 360.0, saturation.clamp(0.0, 100.0), lightness, alpha].map(|part| part as f32);
        let color = color::AlphaColor::<color::Hsl>::new(hsl).to_rgba8();
        if color.a == 0 {
            Rgba::default()
        } else {
            Rgba([color.r, color.g, color.b, color.a])
        }
    }

    /// The alpha is from 0 to 1, and the others are levels.
    pub fn from_rgb([red, green, blue, alpha]: [f64; 4]) -> Rgba {
        Rgba([red, green, blue, 255.0].map(|level| level.round() as u8))
            .thinned(alpha.clamp(0.0, 1.0))
    }

    /// As formulas hold it.
    pub fn to_number(self) -> f64 {
        u32::from_be_bytes(self.0).into()
    }

    pub fn from_number(number: f64) -> Rgba {
        Rgba((number as u32).to_be_bytes())
    }

    /// With a `share` of its alpha.
    pub fn thinned(self, share: f64) -> Rgba {
        if share == 1.0 {
            return self;
        }
        let [r, g, b, alpha] = self.0;
        match (f64::from(alpha) * share).round() as u8 {
            0 => Rgba::default(),
            alpha => Rgba([r, g, b, alpha]),
        }
    }

    pub fn alpha(self) -> u8 {
        self.0[3]
    }

    pub fn is_opaque(self) -> bool {
        self.alpha() == 255
    }

    /// Brightness, 0 to 255, by the weights of BT.601.
    pub fn luma(self) -> u32 {
        let [r, g, b, _] = self.0.map(u32::from);
        (77 * r + 150 * g + 29 * b) >> 8
    }

    /// Mixed premultiplied, so that a transparent end lends no colour.
    pub fn mix(self, other: Rgba, amount: f64) -> Rgba {
        let weights = [
            f64::from(self.alpha()) * (1.0 - amount),
            f64::from(other.alpha()) * amount,
        ];
        let alpha = weights[0] + weights[1];
        let channel = |c: usize| {
            (f64::from(self.0[c]) * weights[0] + f64::from(other.0[c]) * weights[1]) / alpha
        };
        Rgba([channel(0), channel(1), channel(2), alpha].map(|value| value.round() as u8))
    }
}

/// `#rrggbb`, or `#rrggbbaa` if not opaque.
impl fmt::Display for Rgba {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let packed = u32::from_be_bytes(self.0);
        if self.is_opaque() {
            write!(f, "#{:06x}", packed >> 8)
        } else {
            write!(f, "#{packed:08x}")
        }
    }
}

/// Evenly spaced colours and the blends between them.
#[derive(Clone, Debug)]
pub struct ColorMap {
    stops: Arc<[Rgba]>,
    kind: MapKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum MapKind {
    /// The user's own colours.
    List,
    /// Hues that join up.
    Wheel,
    /// From one end of a scale to the other.
    Ramp,
}

impl ColorMap {
    pub const NAMES: [&str; 7] = [
        "rainbow", "viridis", "plasma", "inferno", "magma", "turbo", "coolwarm",
    ];

    /// `stops` must not be empty.
    pub fn list(stops: &[Rgba]) -> ColorMap {
        ColorMap {
            stops: stops.into(),
            kind: MapKind::List,
        }
    }

    pub fn named(name: &str) -> Option<ColorMap> {
        let from_hex = |stops: &[u32]| {
            stops
                .iter()
                .map(|rgb| Rgba((rgb << 8 | 255).to_be_bytes()))
                .collect()
        };
        let sampled = |gradient: colorous::Gradient| {
            (0..256)
                .map(|i| gradient.eval_rational(i, 256))
                .map(|c| Rgba([c.r, c.g, c.b, 255]))
                .collect()
        };
        let name = name.to_ascii_lowercase();
        let stops = match name.as_str() {
            "rainbow" => from_hex(&[
                0xff3b3b, 0xff8a1f, 0xffd21f, 0x9be52a, 0x2bd96a, 0x1fd6d6, 0x2f93ff, 0x6a5cff,
                0xb84dff, 0xff47b3,
            ]),
            // Nine points of Moreland's diverging map.
            "coolwarm" => from_hex(&[
                0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d,
                0xb40426,
            ]),
            "viridis" => sampled(colorous::VIRIDIS),
            "plasma" => sampled(colorous::PLASMA),
            "inferno" => sampled(colorous::INFERNO),
            "magma" => sampled(colorous::MAGMA),
            "turbo" => sampled(colorous::TURBO),
            _ => return None,
        };
        Some(ColorMap {
            stops,
            kind: if name == "rainbow" {
                MapKind::Wheel
            } else {
                MapKind::Ramp
            },
        })
    }

    pub fn stops(&self) -> &[Rgba] {
        &self.stops
    }

    fn at_stop(&self, place: f64) -> Rgba {
        let stop = |index: usize| self.stops[index % self.stops.len()];
        stop(place as usize).mix(stop(place as usize + 1), place.fract())
    }

    /// From the first colour at 0 to the last at 1.
    pub fn at(&self, fraction: f64) -> Rgba {
        self.at_stop(fraction.clamp(0.0, 1.0) * (self.stops.len() - 1) as f64)
    }

    /// Repeats once per turn without a jump: round a list or wheel, up and down a ramp.
    pub fn cycle(&self, turns: f64) -> Rgba {
        let phase = turns - turns.floor();
        match self.kind {
            MapKind::Ramp => self.at(1.0 - (2.0 * phase - 1.0).abs()),
            MapKind::List | MapKind::Wheel => self.at_stop(phase * self.stops.len() as f64),
        }
    }

    /// The colour of item `n` of `count`. With no count, each item is far in the map from those just before it.
    pub fn spread(&self, n: u64, count: u64) -> Rgba {
        const GOLDEN_TURN: f64 = 0.618_033_988_749_895;
        match (count, self.kind) {
            (0, MapKind::List) => self.stops[(n % self.stops.len() as u64) as usize],
            (0, _) => self.cycle(n as f64 * GOLDEN_TURN),
            (_, MapKind::Wheel) => self.cycle((n % count) as f64 / count as f64),
            _ => self.at_stop(
                (n % count * (self.stops.len() as u64 - 1)) as f64 / (count - 1).max(1) as f64,
            ),
        }
    }
}
