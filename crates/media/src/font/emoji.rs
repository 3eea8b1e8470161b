//! Glyphs in colour: bitmaps, and the layers of a COLR table.

use std::sync::Arc;

use carom_base::geom::{Rect, vec2};

use crate::picture::Image;

use image::RgbaImage;
use skrifa::bitmap::{BitmapData, Origin};
use skrifa::color::{Brush, ColorPainter, ColorStop, CompositeMode, Extend};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::types::BoundingBox;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{
    BlendMode, Color, FillRule, GradientStop, LinearGradient, Mask, Paint, Path, PathBuilder,
    Pixmap, Point, RadialGradient, Shader, SpreadMode, SweepGradient, Transform,
};

#[derive(Clone)]
pub struct ColorGlyph {
    pub image: Arc<Image>,
    /// From its origin, in ems, with y down.
    pub area: Rect,
}

/// `None` for a glyph that has no colours.
pub fn read(data: &Arc<[u8]>, glyph: GlyphId, units_per_em: f64) -> Option<ColorGlyph> {
    let face = FontRef::from_index(data, 0).ok()?;
    layered(data, &face, glyph, units_per_em).or_else(|| bitmap(&face, glyph, units_per_em))
}

fn bitmap(face: &FontRef, glyph: GlyphId, units_per_em: f64) -> Option<ColorGlyph> {
    let bitmap = face
        .bitmap_strikes()
        .glyph_for_size(Size::unscaled(), glyph)?;
    let BitmapData::Png(png) = bitmap.data else {
        return None;
    };
    let image = Image::of_pixels(
        image::load_from_memory_with_format(png, image::ImageFormat::Png)
            .ok()?
            .into_rgba8(),
    );
    let pixels_per_em = Some(f64::from(bitmap.ppem_y)).filter(|&pixels| pixels > 0.0)?;
    let size = image.size / pixels_per_em;
    let outer = vec2(bitmap.bearing_x.into(), (-bitmap.bearing_y).into()) / units_per_em;
    let mut min = outer
        + vec2(
            bitmap.inner_bearing_x.into(),
            (-bitmap.inner_bearing_y).into(),
        ) / pixels_per_em;
    if bitmap.placement_origin == Origin::BottomLeft {
        min.y -= size.y;
    }
    Some(ColorGlyph {
        image: Arc::new(image),
        area: Rect {
            min,
            max: min + size,
        },
    })
}

fn layered(
    data: &Arc<[u8]>,
    face: &FontRef,
    glyph: GlyphId,
    units_per_em: f64,
) -> Option<ColorGlyph> {
    let em = units_per_em as f32;
    let advance = face
        .glyph_metrics(Size::unscaled(), LocationRef::default())
        .advance_width(glyph)
        .unwrap_or(em);
    let ample = BoundingBox {
        x_min: -em / 4.0,
        y_min: -em / 2.0,
        x_max: advance + em / 4.0,
        y_max: 1.25 * em,
    };
    let bounds = face
        .color_glyphs()
        .get(glyph)?
        .bounding_box(LocationRef::default(), Size::unscaled())
        .unwrap_or(ample);
    let area = Rect {
        min: vec2(bounds.x_min.into(), (-bounds.y_max).into()) / units_per_em,
        max: vec2(bounds.x_max.into(), (-bounds.y_min).into()) / units_per_em,
    };
    let data = data.clone();
    let draw = move |width, height| {
        paint(&data, glyph, bounds, width, height).unwrap_or_else(|| RgbaImage::new(width, height))
    };
    (area.size().x > 0.0 && area.size().y > 0.0).then(|| ColorGlyph {
        image: Arc::new(Image::of_drawing(area.size() * 128.0, Box::new(draw))),
        area,
    })
}

fn paint(
    data: &[u8],
    glyph: GlyphId,
    bounds: BoundingBox<f32>,
    width: u32,
    height: u32,
) -> Option<RgbaImage> {
    let face = FontRef::from_index(data, 0).ok()?;
    let across = width as f32 / (bounds.x_max - bounds.x_min);
    let down = height as f32 / (bounds.y_max - bounds.y_min);
    let colors = face
        .color_palettes()
        .get(0)?
        .colors()
        .iter()
        .map(|color| Color::from_rgba8(color.red, color.green, color.blue, color.alpha))
        .collect();
    let mut painter = Painter {
        face: face.clone(),
        colors,
        transforms: vec![Transform::from_row(
            across,
            0.0,
            0.0,
            -down,
            -bounds.x_min * across,
            bounds.y_max * down,
        )],
        clips: Vec::new(),
        layers: vec![(Pixmap::new(width, height)?, BlendMode::SourceOver)],
    };
    face.color_glyphs()
        .get(glyph)?
        .paint(LocationRef::default(), &mut painter)
        .ok()?;
    RgbaImage::from_raw(width, height, painter.layers.swap_remove(0).0.take())
}

/// Each list is a stack, and those of the transforms and the layers are never empty.
struct Painter<'a> {
    face: FontRef<'a>,
    colors: Vec<Color>,
    transforms: Vec<Transform>,
    clips: Vec<Mask>,
    layers: Vec<(Pixmap, BlendMode)>,
}

impl Painter<'_> {
    fn transform(&self) -> Transform {
        self.transforms[self.transforms.len() - 1]
    }

    fn clip_to(&mut self, path: Option<Path>) {
        let picture = &self.layers[0].0;
        let mut mask =
            Mask::new(picture.width(), picture.height()).expect("it is the size of a picture");
        match (path, self.clips.last()) {
            (Some(path), Some(outer)) => {
                mask = outer.clone();
                mask.intersect_path(&path, FillRule::Winding, true, self.transform());
            }
            (Some(path), None) => mask.fill_path(&path, FillRule::Winding, true, self.transform()),
            (None, _) => {}
        }
        self.clips.push(mask);
    }

    /// What asks for the colour of the text is black.
    fn color(&self, index: u16, alpha: f32) -> Color {
        let mut color = self
            .colors
            .get(usize::from(index))
            .copied()
            .unwrap_or(Color::BLACK);
        color.apply_opacity(alpha);
        color
    }

    fn shader(&self, brush: Brush) -> Option<Shader<'static>> {
        let stops = |stops: &[ColorStop]| {
            stops
                .iter()
                .map(|stop| {
                    GradientStop::new(stop.offset, self.color(stop.palette_index, stop.alpha))
                })
                .collect()
        };
        let point = |at: skrifa::raw::types::Point<f32>| Point::from_xy(at.x, at.y);
        let spread = |extend: Extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        let transform = self.transform();
        match brush {
            Brush::Solid {
                palette_index,
                alpha,
            } => Some(Shader::SolidColor(self.color(palette_index, alpha))),
            Brush::LinearGradient {
                p0,
                p1,
                color_stops,
                extend,
            } => LinearGradient::new(
                point(p0),
                point(p1),
                stops(color_stops),
                spread(extend),
                transform,
            ),
            Brush::RadialGradient {
                c0,
                r0,
                c1,
                r1,
                color_stops,
                extend,
            } => RadialGradient::new(
                point(c0),
                r0.max(0.0),
                point(c1),
                r1,
                stops(color_stops),
                spread(extend),
                transform,
            ),
            Brush::SweepGradient {
                c0,
                start_angle,
                end_angle,
                color_stops,
                extend,
            } => {
                // skrifa's angles run against those of the glyph's own axes.
                let mirrored = transform.pre_translate(c0.x, c0.y).pre_scale(1.0, -1.0);
                SweepGradient::new(
                    Point::zero(),
                    start_angle,
                    end_angle,
                    stops(color_stops),
                    spread(extend),
                    mirrored,
                )
            }
        }
    }
}

impl ColorPainter for Painter<'_> {
    fn push_transform(&mut self, by: skrifa::color::Transform) {
        self.transforms
            .push(self.transform().pre_concat(Transform::from_row(
                by.xx, by.yx, by.xy, by.yy, by.dx, by.dy,
            )));
    }

    fn pop_transform(&mut self) {
        self.transforms.truncate((self.transforms.len() - 1).max(1));
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        let mut pen = PathPen(PathBuilder::new());
        if let Some(outline) = self.face.outline_glyphs().get(glyph) {
            let _ = outline.draw(
                DrawSettings::unhinted(Size::unscaled(), LocationRef::default()),
                &mut pen,
            );
        }
        self.clip_to(pen.0.finish());
    }

    fn push_clip_box(&mut self, area: BoundingBox<f32>) {
        self.clip_to(
            tiny_skia::Rect::from_ltrb(area.x_min, area.y_min, area.x_max, area.y_max)
                .map(PathBuilder::from_rect),
        );
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush) {
        let shader = self.shader(brush);
        if let Some((shader, (layer, _))) = shader.zip(self.layers.last_mut())
            && let Some(all) =
                tiny_skia::Rect::from_xywh(0.0, 0.0, layer.width() as f32, layer.height() as f32)
        {
            layer.fill_rect(
                all,
                &Paint {
                    shader,
                    ..Paint::default()
                },
                Transform::identity(),
                self.clips.last(),
            );
        }
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        let mut layer = self.layers[0].0.clone();
        layer.fill(Color::TRANSPARENT);
        self.layers.push((layer, blend_mode(mode)));
    }

    fn pop_layer(&mut self) {
        if let [.., (under, _), (top, blend_mode)] = &mut self.layers[..] {
            crate::blend::composite(under, top, *blend_mode, 1.0);
            self.layers.pop();
        }
    }
}

/// In the order of the COLR table's numbers.
fn blend_mode(mode: CompositeMode) -> BlendMode {
    use BlendMode::*;
    let modes = [
        Clear,
        Source,
        Destination,
        SourceOver,
        DestinationOver,
        SourceIn,
        DestinationIn,
        SourceOut,
        DestinationOut,
        SourceAtop,
        DestinationAtop,
        Xor,
        Plus,
        Screen,
        Overlay,
        Darken,
        Lighten,
        ColorDodge,
        ColorBurn,
        HardLight,
        SoftLight,
        Difference,
        Exclusion,
        Multiply,
        Hue,
        Saturation,
        Color,
        Luminosity,
    ];
    modes.get(mode as usize).copied().unwrap_or(SourceOver)
}

struct PathPen(PathBuilder);

impl OutlinePen for PathPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.quad_to(cx, cy, x, y);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.0.cubic_to(ax, ay, bx, by, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
