//! Draws frames: the only code that knows tiny-skia.
//!
//! The picture is cut into bands of fixed height, which threads draw independently. Each band keeps its own trail.

mod brush;
mod disc;
mod layer;
mod outlines;
mod painter;
mod shot;
mod sprite;

pub use shot::Shot;

use rayon::prelude::*;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use crate::color::Rgba;
use crate::frame::Frame;
use crate::model::{Canvas, Scene};

use brush::Brush;
use layer::{Coverage, Fade, Ink, LANES, Layer};
use outlines::Outlines;
use painter::Painter;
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
        Memory {
            fade,
            lifetime: fade.lifetime(),
        }
    }

    /// The first frame that has to be drawn for `frame` to come out right.
    pub fn first_needed(&self, frame: u32) -> u32 {
        match self.lifetime {
            None => 0,
            Some(1) => frame,
            Some(lifetime) => {
                (frame - frame % (Self::LIFETIMES_PER_PERIOD * lifetime)).saturating_sub(lifetime)
            }
        }
    }

    /// The frames from `frame` until the next trail takes over, if that is running: 0 if it does so now.
    fn until_handover(&self, frame: u32) -> Option<u32> {
        let lifetime = self
            .lifetime
            .filter(|&lifetime| lifetime > 1 && frame > 0)?;
        Some(frame.next_multiple_of(Self::LIFETIMES_PER_PERIOD * lifetime) - frame)
            .filter(|&left| left <= lifetime)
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
    /// The trail that is shown, and the one that will take over.
    trails: [Layer; 2],
    /// The frame that would follow on from what they hold.
    expected: u32,
}

/// A shot that is ready to draw, with its contents listed by band.
struct Sheet {
    shot: Shot,
    /// By sample, then by band.
    marks: Vec<Vec<Vec<u32>>>,
    has_glow: bool,
    scenery: Vec<(Arc<Sprite>, Rgba)>,
    scenery_by_band: Vec<Vec<u32>>,
}

/// What a thread needs while it draws a band. The layers are clean between frames.
#[derive(Default)]
struct Scratch {
    top: Layer,
    /// A copy of the trail with the streaking bodies on it, which are shown but not kept.
    streaking: Layer,
    glowing: Layer,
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
            trails: Default::default(),
            expected: 0,
        };
        let bands = (0..height).step_by(BAND).map(band).collect();
        let outlines = Outlines::new(scene, scale, size);
        Renderer {
            canvas: scene.canvas,
            size,
            memory: Memory::new(&scene.canvas),
            outlines,
            bands,
        }
    }

    /// Draws `shots`, and writes those that are shown into `frames`, one each.
    ///
    /// From call to call, every shown frame must follow all those from its [`Memory::first_needed`].
    pub fn draw(&mut self, shots: Vec<Shot>, frames: &mut [Frame]) {
        let sheets: Vec<Sheet> = shots
            .into_par_iter()
            .map(|shot| self.prepare(shot))
            .collect();
        let width = self.size.0 as usize;
        let mut targets: Vec<Vec<&mut [[u8; 4]]>> = self.bands.iter().map(|_| Vec::new()).collect();
        for (frame, sheet) in frames
            .iter_mut()
            .zip(sheets.iter().filter(|sheet| sheet.shot.is_shown))
        {
            frame.number = sheet.shot.frame;
            for (pixels, band) in frame.pixels.chunks_mut(BAND * width).zip(&mut targets) {
                band.push(pixels);
            }
        }
        self.bands
            .par_iter_mut()
            .zip(targets)
            .with_max_len(1)
            .for_each(|(band, targets)| {
                SCRATCH.with_borrow_mut(|scratch| {
                    let mut targets = targets.into_iter();
                    for sheet in &sheets {
                        let target = if sheet.shot.is_shown {
                            targets.next()
                        } else {
                            None
                        };
                        band.draw(sheet, &self.canvas, self.memory, scratch, width, target);
                    }
                });
            });
    }

    fn prepare(&self, mut shot: Shot) -> Sheet {
        let dressed: Vec<&mut Mark> = shot
            .samples
            .iter_mut()
            .flatten()
            .filter(|mark| mark.details.is_some())
            .collect();
        let has_glow = dressed.iter().any(|mark| mark.glows());
        dressed
            .into_par_iter()
            .for_each(|mark| self.outlines.dress(mark));
        let rows = |mark: &Mark| {
            disc::pixels_within(mark.disc.centre.y, mark.reach(), self.size.1 as usize)
        };
        let marks = shot
            .samples
            .iter()
            .map(|marks| self.list_by_band(marks.iter().map(rows)))
            .collect();
        let scenery = if shot.is_shown {
            self.outlines.scenery(&shot)
        } else {
            Vec::new()
        };
        let scenery_by_band = self.list_by_band(scenery.iter().map(|(sprite, _)| sprite.rows()));
        Sheet {
            shot,
            marks,
            has_glow,
            scenery,
            scenery_by_band,
        }
    }

    fn list_by_band(&self, rows: impl Iterator<Item = Range<usize>>) -> Vec<Vec<u32>> {
        let mut lists = vec![Vec::new(); self.bands.len()];
        for (rows, index) in rows.zip(0..).filter(|(rows, _)| !rows.is_empty()) {
            for list in lists[rows.start / BAND..rows.end.div_ceil(BAND)].iter_mut() {
                list.push(index);
            }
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
        let frame = sheet.shot.frame;
        let columns = width.div_ceil(LANES);
        let Scratch {
            top,
            streaking,
            glowing,
            blur,
            sample,
            lines,
        } = scratch;
        for line in lines.iter_mut() {
            line.resize(columns, [0; LANES]);
        }
        if canvas.shutter > 0.0 {
            for layer in [&mut *blur, sample].into_iter() {
                layer.resize(columns, BAND);
            }
        }
        let brush = Brush {
            tables: &disc::TABLES,
            rows: self.rows.clone(),
            lines,
        };
        let mut painter = Painter {
            sheet,
            canvas,
            band: self.rows.start / BAND,
            brush,
            blur,
            sample,
        };
        if std::mem::replace(&mut self.expected, frame + 1) != frame {
            self.trails[1].clear();
        }
        let handover = memory.until_handover(frame);
        if handover == Some(0) {
            self.trails.swap(0, 1);
            self.trails[1].clear();
        }
        let has_streaks = canvas.has_streaks();
        let trails = &mut self.trails[..1 + usize::from(handover.is_some_and(|left| left > 0))];
        for trail in trails.iter_mut() {
            trail.resize(columns, BAND);
            trail.fade(memory.fade);
            if has_streaks {
                painter.streaks(trail)
            } else {
                painter.bodies(trail, true)
            }
        }
        if let Some(pixels) = target {
            top.resize(columns, BAND);

            painter.bodies(top, false);
            for (sprite, color) in sheet.scenery_by_band[painter.band]
                .iter()
                .map(|&index| &sheet.scenery[index as usize])
            {
                painter.brush.sprite(top, sprite, Ink::new(*color));
            }
            let mut shown = &trails[0];
            if has_streaks {
                streaking.resize(columns, BAND);
                streaking.lay(shown);
                painter.bodies(streaking, true);
                shown = streaking;
            }
            if sheet.has_glow {
                glowing.resize(columns, BAND);
                painter.glows(glowing);
            }
            shown.export(
                top,
                sheet.has_glow.then_some(glowing),
                canvas.background,
                pixels,
                width,
            );
            streaking.clear();
        }
        if has_streaks {
            for trail in trails.iter_mut() {
                painter.resting_bodies(trail);
            }
        }
    }
}
