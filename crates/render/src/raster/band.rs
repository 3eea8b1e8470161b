//! Some rows of the picture, and their trail.

use std::cell::RefCell;
use std::ops::Range;

use carom_base::color::Rgba;
use carom_base::pixels::{Ground, LANES, Rows, Version};
use carom_model::Canvas;

use super::buffer::{Backdrop, Ink, PaintBuffer};
use super::coverage::{BAND, Coverage, Stencil, TABLES};
use super::memory::TrailMemory;
use super::paint::{Brush, Painter, Seams};
use super::prepared::PreparedFrame;
use super::shader::Shader;

pub struct Band {
    canvas: Canvas,
    memory: TrailMemory,
    width: usize,
    rows: Range<usize>,
    pub trails: BandTrails,
    /// Of its pixels in the step that was drawn last.
    version: Version,
    /// A background that is not one colour, and a copy of it that the layers under the trails are painted on.
    backdrop: Option<[PaintBuffer; 2]>,
}

#[derive(Clone, Default)]
pub struct BandTrails {
    /// The trail that is shown, and the one that will take over.
    buffers: [PaintBuffer; 2],
    /// The frame that would follow on from what they hold.
    expected: u32,
}

impl BandTrails {
    pub fn clear(&mut self) {
        self.buffers.iter_mut().for_each(PaintBuffer::clear);
    }

    pub fn bytes(&self) -> usize {
        self.buffers.iter().map(PaintBuffer::bytes).sum()
    }
}

/// What a thread needs while it draws a band. The buffers are clean between frames.
#[derive(Default)]
struct Scratch {
    below: PaintBuffer,
    above: PaintBuffer,
    /// A copy of the trail with the streaking bodies on it, which are shown but not kept.
    streaking: PaintBuffer,
    blur: PaintBuffer,
    sample: PaintBuffer,
    line: Vec<Coverage>,
    stencils: [Stencil; 2],
    seams: Seams,
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

impl Band {
    pub fn new(canvas: Canvas, memory: TrailMemory, width: usize, rows: Range<usize>) -> Band {
        Band {
            canvas,
            memory,
            backdrop: None,
            width,
            rows,
            trails: BandTrails::default(),
            version: Version::unique(),
        }
    }

    /// Takes a background that is not one colour, and draws it alone into `target`.
    pub fn set_backdrop(&mut self, shader: &Shader, target: Rows) {
        let columns = self.width.div_ceil(LANES);
        let paint = shaded(shader, columns, self.rows.clone());
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.above.resize(columns, BAND);
            paint.export(
                &mut scratch.above,
                None,
                None,
                self.canvas.background,
                target,
                self.width,
            );
        });
        let underlay = paint.as_underlay();
        self.backdrop = Some([paint, underlay]);
    }

    /// `last` is the step that was drawn before the batch. `targets` has this band of each frame that is shown, and `ground` is the
    /// picture of the backdrop, if there is one.
    pub fn draw_all(
        &mut self,
        last: Option<&PreparedFrame>,
        batch: &[PreparedFrame],
        targets: Vec<Rows>,
        ground: Option<&Ground>,
    ) {
        let mut targets = targets.into_iter();
        let befores = std::iter::once(last).chain(batch.iter().map(Some));
        SCRATCH.with_borrow_mut(|scratch| {
            for (prepared, before) in batch.iter().zip(befores) {
                if !before.is_some_and(|before| self.stays_the_same(before, prepared)) {
                    self.version = Version::unique();
                }
                let target = prepared.frame.and_then(|_| targets.next());
                // Frames are used again and again, so one may still have these very pixels.
                let target = target.and_then(|rows| {
                    (std::mem::replace(rows.version, self.version) != self.version).then_some(rows)
                });
                self.draw(prepared, scratch, target, ground);
            }
        });
    }

    /// Whether the band is sure to show in the step `now` what it did in the one `before`.
    fn stays_the_same(&self, before: &PreparedFrame, now: &PreparedFrame) -> bool {
        let has_no_fading_trail = self.memory.fade.keeps_all() && self.memory.redrawn.is_none()
            || self.trails.buffers.iter().all(PaintBuffer::is_clean);
        has_no_fading_trail && now.has_same_marks_alone(before, self.rows.start / BAND)
    }

    fn draw(
        &mut self,
        prepared: &PreparedFrame,
        scratch: &mut Scratch,
        target: Option<Rows>,
        ground: Option<&Ground>,
    ) {
        let canvas = self.canvas;
        let columns = self.width.div_ceil(LANES);
        let Scratch {
            below,
            above,
            streaking,
            blur,
            sample,
            line,
            stencils,
            seams,
        } = scratch;
        line.resize(columns, [0; LANES]);
        for stencil in stencils.iter_mut() {
            stencil.resize(columns);
        }
        if canvas.shutter > 0.0 {
            blur.resize(columns, BAND);
            sample.resize(columns, BAND);
        }
        let brush = Brush {
            tables: &TABLES,
            rows: self.rows.clone(),
            line,
            stencils,
            seams,
        };
        let band = self.rows.start / BAND;
        let mut painter = Painter {
            samples: &prepared.exposure.samples,
            canvas: &canvas,
            band,
            brush,
            blur,
            sample,
        };

        let running = self.hand_over(prepared.step);
        let trails = &mut self.trails.buffers[..running];
        for trail in trails.iter_mut() {
            trail.resize(columns, BAND);
            for exposure in prepared
                .earlier
                .iter()
                .skip_while(|exposure| !exposure.reaches(band))
            {
                painter.add_to_trail(trail, exposure, self.memory.fade);
                if canvas.has_streaks() {
                    painter.resting_bodies(trail);
                }
            }
            painter.add_to_trail(trail, &prepared.exposure, self.memory.fade);
        }
        if let Some(target) = target {
            let mut shown = &trails[0];
            if canvas.has_streaks() {
                streaking.resize(columns, BAND);
                streaking.lay(shown);
                painter.bodies(streaking, true);
                shown = streaking;
            }
            let (mut under, mut backdrop) = (None, None);
            if let (Some([paint, underlay]), Some(Ground::Picture(picture))) =
                (&mut self.backdrop, ground)
            {
                let pixels = &picture.pixels()[self.rows.start * self.width..];
                (under, backdrop) = (Some(underlay), Some(Backdrop { paint, pixels }));
            } else if prepared.below_trails.in_band(band).next().is_some() {
                below.resize(columns, BAND);
                under = Some(below);
            }
            if let Some(under) = &mut under {
                painter.layers(under, &prepared.below_trails);
            }
            above.resize(columns, BAND);
            painter.layers(above, &prepared.above_trails);
            shown.export(
                above,
                under,
                backdrop,
                prepared.background,
                target,
                self.width,
            );
            streaking.clear();
        }
        if canvas.has_streaks() {
            for trail in trails {
                painter.resting_bodies(trail);
            }
        }
    }

    /// Lets the second trail take over when that is due. Returns how many trails run in this frame.
    fn hand_over(&mut self, frame: u32) -> usize {
        if self.memory.redrawn.is_some() {
            self.trails.buffers[0].clear();
            return 1;
        }
        if self.trails.expected != frame {
            self.trails.buffers[1].clear();
        }
        self.trails.expected = frame + 1;
        match self.memory.until_handover(frame) {
            None => 1,
            Some(0) => {
                self.trails.buffers.swap(0, 1);
                self.trails.buffers[1].clear();
                1
            }
            Some(_) => 2,
        }
    }
}

fn shaded(shader: &Shader, columns: usize, rows: Range<usize>) -> PaintBuffer {
    let mut buffer = PaintBuffer::default();
    buffer.resize(columns, BAND);
    for (row, y) in rows.enumerate() {
        for column in 0..columns {
            buffer.paint_shaded(
                row,
                column,
                &[255; LANES],
                &shader.span(y, column),
                Ink::new(Rgba::WHITE),
            );
        }
    }
    buffer
}
