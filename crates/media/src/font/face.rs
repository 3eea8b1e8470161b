//! One font file, at one weight.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use carom_base::geom::{Vec2, vec2};
use carom_base::sync::lock;

use super::emoji::{self, ColorGlyph};
use super::flatten::Flattener;

use skrifa::instance::{Location, LocationRef, Size};
use skrifa::outline::DrawSettings;
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag};

const WEIGHT: Tag = Tag::new(b"wght");

pub struct Font {
    data: Arc<[u8]>,
    shaping: harfrust::Font,
    location: Location,
    units_per_em: f64,
    pub has_colors: bool,
    color_glyphs: Mutex<HashMap<u32, Option<ColorGlyph>>>,
}

/// Lengths are ems.
pub struct Glyph {
    pub id: u32,
    /// The byte of the text that it stands for.
    pub place: usize,
    pub offset: Vec2,
    pub advance: f64,
}

impl Font {
    pub fn built_in() -> Arc<Font> {
        static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| {
            Arc::new(Font::new(dejavu::sans::bold()).expect("the built-in font is valid"))
        });
        FONT.clone()
    }

    /// The other built-in font. It is bold until it is given a weight, as the first is.
    pub fn inter() -> Arc<Font> {
        static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| {
            let bold = Font::new(damascene_fonts_inter::INTER_VARIABLE)
                .and_then(|font| font.at_weight(700.0));
            Arc::new(bold.expect("the built-in Inter is a variable font"))
        });
        FONT.clone()
    }

    /// `None` unless `data` is a TrueType or OpenType font with outlines or colour bitmaps.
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
        let has_outlines = face.outline_glyphs().format().is_some();
        let has_colors = [b"CBDT", b"sbix", b"COLR"]
            .iter()
            .any(|tag| face.table_data(Tag::new(tag)).is_some());
        if !(is_whole && units_per_em > 0.0 && (has_outlines || has_colors)) {
            return None;
        }
        Some(Font {
            data: data.into(),
            shaping: harfrust::Font::new(data.to_vec(), 0)?,
            location: Location::default(),
            units_per_em,
            has_colors,
            color_glyphs: Mutex::default(),
        })
    }

    /// `None` unless it is a variable font with a weight.
    pub fn at_weight(&self, weight: f32) -> Option<Font> {
        let axes = self.face().axes();
        axes.get_by_tag(WEIGHT)?;
        Some(Font {
            data: self.data.clone(),
            shaping: self
                .shaping
                .instance_builder()
                .variations([("wght", weight)])
                .build(),
            location: axes.location([(WEIGHT, weight)]),
            color_glyphs: Mutex::default(),
            ..*self
        })
    }

    fn face(&self) -> FontRef<'_> {
        FontRef::from_index(&self.data, 0).expect("checked when the font was made")
    }

    /// Tells whether it has a character.
    pub fn coverage(&self) -> impl Fn(char) -> bool {
        let map = self.face().charmap();
        move |character| map.map(character).is_some()
    }

    pub fn glyph_of(&self, character: char) -> Option<u32> {
        Some(self.face().charmap().map(character)?.to_u32())
    }

    /// Below the middle of a capital letter, ems.
    pub fn baseline(&self) -> f64 {
        let capital = self
            .face()
            .metrics(Size::unscaled(), &self.location)
            .cap_height;
        capital.map_or(0.73, |height| f64::from(height) / self.units_per_em) / 2.0
    }

    /// With kerning, ligatures and joining, from left to right.
    pub fn shape(&self, text: &str, is_right_to_left: bool, is_tabular: bool) -> Vec<Glyph> {
        let mut buffer = harfrust::Buffer::new();
        buffer.push_str(text);
        buffer.guess_segment_properties();
        buffer.set_direction(if is_right_to_left {
            harfrust::Direction::RightToLeft
        } else {
            harfrust::Direction::LeftToRight
        });
        let features =
            Vec::from_iter(is_tabular.then(|| harfrust::Feature::new(Tag::new(b"tnum"), 1, ..)));
        let options = harfrust::ShapeOptions::default().features(&features);
        if harfrust::shape(
            &harfrust::ShaperFont::new(&self.shaping),
            &mut buffer,
            options,
        )
        .is_err()
        {
            return Vec::new();
        }
        let em = 1.0 / self.units_per_em;
        let glyph = |(info, position): (&harfrust::GlyphInfo, &harfrust::GlyphPosition)| Glyph {
            id: info.glyph_id,
            place: info.cluster as usize,
            offset: vec2(position.x_offset.into(), -f64::from(position.y_offset)) * em,
            advance: f64::from(position.x_advance) * em,
        };
        buffer
            .glyph_infos()
            .iter()
            .zip(buffer.glyph_positions())
            .map(glyph)
            .collect()
    }

    /// The contours of a glyph that stands at `origin`, in ems.
    pub fn outline(&self, glyph: u32, origin: Vec2) -> Vec<Vec<Vec2>> {
        let mut pen = Flattener {
            contours: Vec::new(),
            origin,
            em: 1.0 / self.units_per_em,
        };
        if let Some(glyph) = self.face().outline_glyphs().get(GlyphId::new(glyph)) {
            // A damaged glyph leaves a blank, as it does in other programs.
            let _ = glyph.draw(
                DrawSettings::unhinted(Size::unscaled(), &self.location),
                &mut pen,
            );
        }
        pen.contours
    }

    pub fn color_glyph(&self, glyph: u32) -> Option<ColorGlyph> {
        if !self.has_colors {
            return None;
        }
        let read = || emoji::read(&self.data, GlyphId::new(glyph), self.units_per_em);
        lock(&self.color_glyphs)
            .entry(glyph)
            .or_insert_with(read)
            .clone()
    }
}
