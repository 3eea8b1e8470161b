//! Turns a line of text into outlines. Installed fonts are never consulted.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use std::sync::{Arc, LazyLock};

use crate::geom::{Vec2, vec2};

/// From one line of text to the next, ems.
pub const LINE_HEIGHT: f64 = 1.2;

/// Which part of a line is at its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Center,
    Right,
}

pub struct Font {
    data: Arc<[u8]>,
    shaping: harfrust::Font,
    units_per_em: f64,
}

/// A shaped line, in ems. x runs from 0 to `width`; y points down, and is 0 halfway up a capital letter.
#[derive(Debug, Default)]
pub struct Lettering {
    pub contours: Vec<Vec<Vec2>>,
    pub width: f64,
}

impl Font {
    pub fn built_in() -> Arc<Font> {
        static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| {
            Arc::new(Font::new(dejavu::sans::bold()).expect("the built-in font is valid"))
        });
        FONT.clone()
    }

    /// `None` unless `data` is a TrueType or OpenType font with outlines.
    pub fn new(data: &[u8]) -> Option<Font> {
        let face = FontRef::from_index(data, 0).ok()?;
        let is_whole = face
            .table_directory
            .table_records()
            .iter()
            .all(|table| face.table_data(table.tag()).is_some());
        let units_per_em = f64::from(
            face.metrics(Size::unscaled(), LocationRef::default())
                .units_per_em,
        );
        face.outline_glyphs()
            .format()
            .filter(|_| is_whole && units_per_em > 0.0)?;
        Some(Font {
            data: data.into(),
            shaping: harfrust::Font::new(data.to_vec(), 0)?,
            units_per_em,
        })
    }

    fn face(&self) -> FontRef<'_> {
        FontRef::from_index(&self.data, 0).expect("checked when the font was made")
    }

    /// The distinct characters of `text` that would show as an empty box.
    pub fn missing(&self, text: &str) -> Vec<char> {
        let map = self.face().charmap();
        let is_invisible =
            |c: char| c == '\n' || matches!(c, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}');
        let mut missing: Vec<char> = text
            .chars()
            .filter(|&c| !is_invisible(c) && map.map(c).is_none())
            .collect();
        missing.sort_unstable();
        missing.dedup();
        missing
    }

    /// Lines of text, the first aligned on the origin, and then moved by `place`. The width is the widest line's, in ems.
    pub fn typeset(&self, text: &str, align: Align, place: impl Fn(Vec2) -> Vec2) -> Lettering {
        let mut all = Lettering::default();
        for (number, line) in text.split('\n').enumerate() {
            let Lettering { contours, width } = self.letter(line);
            let before = match align {
                Align::Left => 0.0,
                Align::Center => width / 2.0,
                Align::Right => width,
            };
            let offset = vec2(-before, LINE_HEIGHT * number as f64);
            all.contours.extend(
                contours
                    .into_iter()
                    .map(|contour| contour.into_iter().map(|at| place(at + offset)).collect()),
            );
            all.width = all.width.max(width);
        }
        all
    }

    /// Shapes one line, with kerning, ligatures and joining, and runs of either direction in reading order.
    fn letter(&self, line: &str) -> Lettering {
        let face = self.face();
        let glyphs = face.outline_glyphs();
        let shaper = harfrust::ShaperFont::new(&self.shaping);
        let capital = face
            .metrics(Size::unscaled(), LocationRef::default())
            .cap_height;
        let baseline = capital.map_or(0.73, |height| f64::from(height) / self.units_per_em) / 2.0;
        let mut pen = Flattener {
            contours: Vec::new(),
            origin: Vec2::ZERO,
            em: 1.0 / self.units_per_em,
        };
        let mut width = 0.0;
        let bidi = unicode_bidi::ParagraphBidiInfo::new(line, None);
        let (levels, runs) = if line.is_empty() {
            Default::default()
        } else {
            bidi.visual_runs(0..line.len())
        };
        for run in runs {
            let mut buffer = harfrust::Buffer::new();
            buffer.push_str(&line[run.clone()]);
            buffer.guess_segment_properties();
            buffer.set_direction(if levels[run.start].is_rtl() {
                harfrust::Direction::RightToLeft
            } else {
                harfrust::Direction::LeftToRight
            });
            if harfrust::shape(&shaper, &mut buffer, harfrust::ShapeOptions::default()).is_err() {
                continue;
            }
            for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
                pen.origin = vec2(width, baseline)
                    + vec2(place.x_offset.into(), -f64::from(place.y_offset)) * pen.em;
                if let Some(glyph) = glyphs.get(GlyphId::new(info.glyph_id)) {
                    // A damaged glyph leaves a blank, as it does in other programs.
                    let _ = glyph.draw(
                        DrawSettings::unhinted(Size::unscaled(), LocationRef::default()),
                        &mut pen,
                    );
                }
                width += f64::from(place.x_advance) * pen.em;
            }
        }
        Lettering {
            contours: pen.contours,
            width,
        }
    }
}

struct Flattener {
    contours: Vec<Vec<Vec2>>,
    origin: Vec2,
    /// Ems per font unit.
    em: f64,
}

impl Flattener {
    /// How far a chord may stray from its curve, in ems: a quarter of a pixel at size 500.
    const TOLERANCE: f64 = 0.0005;

    fn place(&self, x: f32, y: f32) -> Vec2 {
        self.origin + vec2(x.into(), (-y).into()) * self.em
    }

    /// A Bézier curve from the last point, by de Casteljau's construction.
    fn bezier(&mut self, controls: &[Vec2]) {
        let Some(contour) = self.contours.last_mut() else {
            return;
        };
        let points: Vec<Vec2> = contour
            .last()
            .iter()
            .copied()
            .chain(controls)
            .copied()
            .collect();
        let bend = points
            .windows(3)
            .map(|p| (p[0] - p[1] * 2.0 + p[2]).length())
            .fold(0.0, f64::max);
        let steps = (bend / (4.0 * Self::TOLERANCE))
            .sqrt()
            .ceil()
            .clamp(1.0, 32.0);
        for step in 1..=steps as u32 {
            let mut level = points.clone();
            for last in (1..level.len()).rev() {
                for i in 0..last {
                    level[i] = level[i] + (level[i + 1] - level[i]) * (f64::from(step) / steps)
                }
            }
            contour.push(level[0]);
        }
    }
}

impl OutlinePen for Flattener {
    fn move_to(&mut self, x: f32, y: f32) {
        self.contours.push(vec![self.place(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.bezier(&[self.place(x, y)]);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.bezier(&[self.place(cx, cy), self.place(x, y)]);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.bezier(&[self.place(ax, ay), self.place(bx, by), self.place(x, y)]);
    }

    fn close(&mut self) {}
}
