//! Draws frames: the only code that knows tiny-skia.
//!
//! The picture is cut into bands of fixed height, which threads draw independently. Each band keeps its own trail.

mod brush;
mod disc;
mod layer;
mod outlines;
mod shot;
mod sprite;

pub use shot::Shot;

use rayon::prelude::*;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use crate::color::Rgba;
use crate::frame::Frame;
use crate::scene::{Canvas, Scene};

use brush::Brush;
use layer::{Coverage, Fade, LANES, Layer};
use outlines::Outlines;
use shot::Mark;
use sprite::Sprite;

/// Rows in a band: few enough that its layers stay in a core's cache.
const BAND: usize = 32;

/// How far back a frame's pixels depend on earlier frames.
///
/// Rounding lets a resting translucent pixel remember its start for ever. So a second, empty trail is started one
/// trail's lifetime before each multiple of a period, and takes over there. No frame then depends on more than a
/// period and a lifetime, and any range of frames can be drawn alone with the very pixels of a full render.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    fade: Fade,
    /// Frames; `None` if trails never fade.
    lifetime: Option<u32>,
}

impl Memory {
    const LIFETIMES_PER_PERIOD: u32 = 8;

    pub fn new(canvas: &Canvas) -> Memory {
        let fade = Fade::new(canvas.clear);
        Memory { fade, lifetime: fade.lifetime() }
    }

    /// The first frame that has to be drawn for `frame` to come out right.
    pub fn first_needed(&self, frame: u32) -> u32 {
        match self.lifetime {
            None => 0,
            Some(1) => frame,
            Some(lifetime) => (frame - frame % (Self::LIFETIMES_PER_PERIOD * lifetime)).saturating_sub(lifetime),
        }
    }

    /// The frames from `frame` until the next trail takes over, if that is running: 0 if it does so now.
    fn until_handover(&self, frame: u32) -> Option<u32> {
        let lifetime = self.lifetime.filter(|&lifetime| lifetime > 1 && frame > 0)?;
        Some(frame.next_multiple_of(Self::LIFETIMES_PER_PERIOD * lifetime) - frame).filter(|&left| left <= lifetime)
    }
}

pub struct Renderer<'a> {
    canvas: Canvas,
    size: (u32, u32),
    memory: Memory,
    outlines: Outlines<'a>,
    bands: Vec<Band>,
}

struct Band {
    rows: Range<usize>,
    trail: Layer,
    next_trail: Layer,
    /// The frame that would follow on from what `trail` holds.
    expected: u32,
}

/// A shot that is ready to draw, with its contents listed by band.
struct Sheet {
    shot: Shot,
    /// By sample, then by band.
    marks: Vec<Vec<Vec<u32>>>,
    scenery: Vec<(Arc<Sprite>, Rgba)>,
    scenery_by_band: Vec<Vec<u32>>,
}

/// What a thread needs while it draws a band. The layers are clean between frames.
#[derive(Default)]
struct Scratch {
    top: Layer,
    blur: Layer,
    sample: Layer,
    lines: [Vec<Coverage>; 2],
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

impl<'a> Renderer<'a> {
    pub fn new(scene: &'a Scene, scale: f64, size: (u32, u32)) -> Renderer<'a> {
        let height = size.1 as usize;
        let band = |top: usize| Band {
            rows: top..height.min(top + BAND),
            trail: Layer::default(),
            next_trail: Layer::default(),
            expected: 0,
        };
        let (bands, outlines) = ((0..height).step_by(BAND).map(band).collect(), Outlines::new(scene, scale, size));
        Renderer { canvas: scene.canvas, size, memory: Memory::new(&scene.canvas), outlines, bands }
    }

    /// Draws `shots`, and writes those that are shown into `frames`, one each.
    ///
    /// From call to call, every shown frame must follow all those from its [`Memory::first_needed`].
    pub fn draw(&mut self, shots: Vec<Shot>, frames: &mut [Frame]) {
        let sheets: Vec<Sheet> = shots.into_par_iter().map(|shot| self.prepare(shot)).collect();
        let width = self.size.0 as usize;
        let mut targets: Vec<Vec<&mut [[u8; 4]]>> = self.bands.iter().map(|_| Vec::new()).collect();
        for (frame, sheet) in frames.iter_mut().zip(sheets.iter().filter(|sheet| sheet.shot.is_shown)) {
            frame.number = sheet.shot.frame;
            frame.pixels.chunks_mut(BAND * width).zip(&mut targets).for_each(|(pixels, band)| band.push(pixels));
        }
        self.bands.par_iter_mut().zip(targets).with_max_len(1).for_each(|(band, targets)| {
            SCRATCH.with_borrow_mut(|scratch| {
                let mut targets = targets.into_iter();
                for sheet in &sheets {
                    let target = if sheet.shot.is_shown { targets.next() } else { None };
                    band.draw(sheet, &self.canvas, self.memory, scratch, width, target);
                }
            });
        });
    }

    fn prepare(&self, mut shot: Shot) -> Sheet {
        let dressed: Vec<&mut Mark> = shot.samples.iter_mut().flatten().filter(|mark| mark.details.is_some()).collect();
        dressed.into_par_iter().for_each(|mark| self.outlines.dress(mark));
        let rows = |mark: &Mark| disc::pixels_within(mark.disc.centre.y, mark.reach(), self.size.1 as usize);
        let marks = shot.samples.iter().map(|marks| self.list_by_band(marks.iter().map(rows))).collect();
        let scenery = if shot.is_shown { self.outlines.scenery(&shot) } else { Vec::new() };
        let scenery_by_band = self.list_by_band(scenery.iter().map(|(sprite, _)| sprite.rows()));
        Sheet { shot, marks, scenery, scenery_by_band }
    }

    fn list_by_band(&self, rows: impl Iterator<Item = Range<usize>>) -> Vec<Vec<u32>> {
        let mut lists = vec![Vec::new(); self.bands.len()];
        for (rows, index) in rows.zip(0..).filter(|(rows, _)| !rows.is_empty()) {
            lists[rows.start / BAND..rows.end.div_ceil(BAND)].iter_mut().for_each(|list| list.push(index));
        }
        lists
    }
}

impl Band {
    fn draw(
        &mut self,
        sheet: &Sheet,
        canvas: &Canvas,
        memory: Memory,
        scratch: &mut Scratch,
        width: usize,
        target: Option<&mut [[u8; 4]]>,
    ) {
        let (frame, columns) = (sheet.shot.frame, width.div_ceil(LANES));
        let Scratch { top, blur, sample, lines } = scratch;
        lines.iter_mut().for_each(|line| line.resize(columns, [0; LANES]));
        if canvas.shutter > 0.0 {
            [&mut *blur, sample].into_iter().for_each(|layer| layer.resize(columns, BAND));
        }
        let brush = Brush { tables: &disc::TABLES, rows: self.rows.clone(), lines };
        let mut painter = Painter { sheet, canvas, band: self.rows.start / BAND, brush, blur, sample };
        if std::mem::replace(&mut self.expected, frame + 1) != frame {
            self.next_trail.clear();
        }
        let handover = memory.until_handover(frame);
        if handover == Some(0) {
            std::mem::swap(&mut self.trail, &mut self.next_trail);
            self.next_trail.clear();
        }
        let next_trail = handover.is_some_and(|left| left > 0).then_some(&mut self.next_trail);
        for trail in next_trail.into_iter().chain([&mut self.trail]) {
            trail.resize(columns, BAND);
            trail.fade(memory.fade);
            painter.bodies(trail, true);
        }
        let Some(pixels) = target else { return };
        top.resize(columns, BAND);
        painter.bodies(top, false);
        for (sprite, color) in sheet.scenery_by_band[painter.band].iter().map(|&index| &sheet.scenery[index as usize]) {
            painter.brush.sprite(top, sprite, *color);
        }
        self.trail.export(top, canvas.background, pixels, width);
    }
}

/// Paints the bodies of one frame in one band.
struct Painter<'a> {
    sheet: &'a Sheet,
    canvas: &'a Canvas,
    band: usize,
    brush: Brush<'a>,
    blur: &'a mut Layer,
    sample: &'a mut Layer,
}

impl Painter<'_> {
    /// Those that leave a trail, or those that do not.
    fn bodies(&mut self, layer: &mut Layer, with_trail: bool) {
        let (sheet, band, count) = (self.sheet, self.band, self.sheet.marks.len());
        let marks = |sample: usize| {
            let listed =
                sheet.marks[sample][band].iter().map(move |&index| &sheet.shot.samples[sample][index as usize]);
            listed.filter(move |mark| mark.leaves_trail() == with_trail)
        };
        if self.canvas.shutter > 0.0 && count > 1 {
            for sample in (0..count).filter(|&sample| marks(sample).next().is_some()) {
                self.brush.bodies(self.sample, marks(sample));
                self.blur.absorb_part(self.sample, count as u32);
            }
            layer.lay(self.blur);
            return self.blur.clear();
        }
        for sample in (0..count - 1).filter(|_| with_trail) {
            let strength = libm::pow(1.0 - self.canvas.clear, (count - 1 - sample) as f64 / count as f64);
            let later = &sheet.shot.samples[sample + 1];
            for mark in marks(sample) {
                let next = later.binary_search_by_key(&mark.id, |next| next.id).ok().map(|index| &later[index]);
                self.brush.streak(layer, mark, next, strength);
            }
        }
        self.brush.bodies(layer, marks(count - 1));
    }
}
