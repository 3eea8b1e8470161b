//! A user's picture, which can be had at any size.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use carom_base::color::Rgba;
use carom_base::geom::{OutlineError, Rect, Region, Vec2, vec2};
use carom_base::sync::lock;
use image::imageops::{FilterType, resize};
use image::{GrayImage, Luma, RgbaImage};

/// The most pixels that a drawing is made into, and that one picture keeps of its sizes.
const MAX_PIXELS: f64 = 34_000_000.0;
/// Up to this side, every size is made for itself. Above it, sizes that are not whole share one, px.
const SMALL: f64 = 128.0;

/// Draws at a width and a height, with premultiplied alpha.
pub type Draw = Box<dyn Fn(u32, u32) -> RgbaImage + Send + Sync>;

pub struct Image {
    /// The picture's own size, px.
    pub size: Vec2,
    /// Its file lacks its end, so some of it is filled in.
    pub is_cut_short: bool,
    source: Source,
    sizes: Mutex<Sizes>,
}

type Sizes = HashMap<(u32, u32), Arc<OnceLock<Arc<RgbaImage>>>>;

enum Source {
    /// With straight alpha.
    Pixels(Arc<RgbaImage>),
    Drawing(Draw),
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image ({}×{})", self.size.x, self.size.y)
    }
}

impl Image {
    /// `pixels` have straight alpha.
    pub fn of_pixels(pixels: RgbaImage) -> Image {
        Image {
            size: vec2(pixels.width().into(), pixels.height().into()),
            is_cut_short: false,
            source: Source::Pixels(Arc::new(pixels)),
            sizes: Mutex::default(),
        }
    }

    pub fn of_drawing(size: Vec2, draw: Draw) -> Image {
        Image {
            size,
            is_cut_short: false,
            source: Source::Drawing(draw),
            sizes: Mutex::default(),
        }
    }

    /// With straight alpha. A drawing is made 1,024 pixels long.
    pub fn pixels(&self) -> Arc<RgbaImage> {
        if let Source::Pixels(pixels) = &self.source {
            return pixels.clone();
        }
        let mut pixels = (*self.scaled(1024.0 / self.size.x.max(self.size.y))).clone();
        for pixel in pixels.pixels_mut().filter(|pixel| pixel.0[3] > 0) {
            let alpha = u32::from(pixel.0[3]);
            for level in &mut pixel.0[..3] {
                *level = ((u32::from(*level) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
        Arc::new(pixels)
    }

    /// The mean of its colours, and whether it is opaque throughout.
    pub fn tone(&self) -> (Rgba, bool) {
        let pixels = self.pixels();
        let mut sums = [0u64; 4];
        for pixel in pixels.pixels() {
            let [r, g, b, alpha] = pixel.0.map(u64::from);
            for (sum, value) in sums
                .iter_mut()
                .zip([r * alpha, g * alpha, b * alpha, alpha])
            {
                *sum += value;
            }
        }
        let mean = |channel: usize| (sums[channel] / sums[3].max(1)) as u8;
        (
            Rgba([mean(0), mean(1), mean(2), 255]),
            pixels.pixels().all(|pixel| pixel.0[3] == 255),
        )
    }

    /// What is at least half opaque, when the picture is `size` pixels large and centred on the origin.
    pub fn opaque_part(&self, size: Vec2) -> Result<Region, OutlineError> {
        /// The outline is traced on this many cells to a pixel, and on no more than the second along a side.
        const FINE: f64 = 3.0;
        const MOST_CELLS: f64 = 1536.0;
        let cells = size * FINE.min(MOST_CELLS / size.x.max(size.y));
        let [width, height] = [cells.x, cells.y].map(|side| side.round().max(1.0) as u32);
        let pixels = self.scaled(cells.x / self.size.x);
        let alpha = GrayImage::from_fn(pixels.width(), pixels.height(), |x, y| {
            Luma([pixels.get_pixel(x, y).0[3]])
        });
        let alpha = resize(&alpha, width, height, FilterType::Triangle);
        let cell = vec2(size.x / f64::from(width), size.y / f64::from(height));
        let mut runs = Vec::new();
        for (y, row) in (0..).zip(alpha.as_raw().chunks(width as usize)) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| (*a >= 128) == (*b >= 128)) {
                let min = vec2(x as f64, f64::from(y));
                x += run.len();
                runs.extend((run[0] >= 128).then(|| {
                    Rect {
                        min,
                        max: vec2(x as f64, min.y + 1.0),
                    }
                    .corners()
                    .to_vec()
                }));
            }
        }
        // The steps of the cells are within this tolerance of the slope that they stand for.
        let smooth = Region::filled(&Region::union(&runs).contours, 1.0)?;
        Ok(smooth.mapped(|point| vec2(point.x * cell.x, point.y * cell.y) - size / 2.0))
    }

    /// At about `scale` times its size, with premultiplied alpha. Pixels are only ever shrunk.
    pub fn scaled(&self, scale: f64) -> Arc<RgbaImage> {
        let size = self.size_for(scale);
        let mut sizes = lock(&self.sizes);
        let pixels = |&(width, height): &(u32, u32)| f64::from(width) * f64::from(height);
        if !sizes.contains_key(&size) && sizes.keys().map(pixels).sum::<f64>() > MAX_PIXELS {
            sizes.clear();
        }
        let entry = sizes.entry(size).or_default().clone();
        drop(sizes);
        entry.get_or_init(|| Arc::new(self.make(size))).clone()
    }

    fn size_for(&self, scale: f64) -> (u32, u32) {
        let longer = self.size.x.max(self.size.y);
        let mut side = longer * scale;
        // What grows or is zoomed would otherwise need another size for every frame.
        if side > SMALL && (side - side.round()).abs() > 1e-6 {
            let step = f64::from((side.min(1e9) as u32).next_power_of_two() / 16);
            side = (side / step).ceil() * step;
        }
        let largest = match self.source {
            Source::Pixels(_) => 1.0,
            Source::Drawing(_) => (MAX_PIXELS / (self.size.x * self.size.y))
                .sqrt()
                .min(16_384.0 / longer),
        };
        let size = self.size * (side / longer).min(largest);
        (
            size.x.round().max(1.0) as u32,
            size.y.round().max(1.0) as u32,
        )
    }

    fn make(&self, (width, height): (u32, u32)) -> RgbaImage {
        let mut pixels = match &self.source {
            Source::Drawing(draw) => return draw(width, height),
            Source::Pixels(pixels) => (**pixels).clone(),
        };
        for pixel in pixels.pixels_mut() {
            let alpha = u32::from(pixel.0[3]);
            for level in &mut pixel.0[..3] {
                *level = ((u32::from(*level) * alpha + 127) / 255) as u8;
            }
        }
        if pixels.dimensions() == (width, height) {
            pixels
        } else {
            resize(&pixels, width, height, FilterType::CatmullRom)
        }
    }
}
