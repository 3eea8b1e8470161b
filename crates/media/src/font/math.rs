//! Sets LaTeX mathematics, which RaTeX lays out as KaTeX would.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use carom_base::geom::{Rect, Vec2, signed_area, vec2};
use carom_base::sync::lock;
use ratex_font::{FontId, katex_ttf_glyph_char};
use ratex_layout::{
    FallbackGlyphMetrics, LayoutOptions, layout_with_fallback_metrics, to_display_list,
    validate_layout,
};
use ratex_types::color::Color;
use ratex_types::display_item::{DisplayItem, DisplayList};
use ratex_types::path_command::PathCommand;
use skrifa::outline::OutlinePen;

use super::face::Font;
use super::flatten::Flattener;
use super::lines::Line;
use super::typeface::{Align, Lettering, Typeface};

/// What stands between these two is the value of a formula, and never LaTeX.
pub const VALUE_MARKS: [char; 2] = ['\u{e000}', '\u{e001}'];

/// Below the middle of a capital letter, ems.
const BASELINE: f64 = 0.34;
/// Of a line that a path only strokes, as that of `\cancel`, ems.
const STROKE_WIDTH: f64 = 0.046;

pub struct MathError {
    pub message: String,
    /// Bytes of the source, if known.
    pub place: Option<Range<usize>>,
}

/// Why `source` cannot be set, if it cannot. It has no values.
pub fn check(source: &str) -> Result<(), MathError> {
    let is_plain = |item: &DisplayItem| {
        let (DisplayItem::GlyphPath { color, .. }
        | DisplayItem::Line { color, .. }
        | DisplayItem::Rect { color, .. }
        | DisplayItem::Path { color, .. }) = item;
        *color == Color::BLACK
    };
    if lay_out(source, HashMap::new())?.items.iter().all(is_plain) {
        return Ok(());
    }
    Err(MathError {
        message: "an equation has one colour, which is its `color`".to_owned(),
        place: None,
    })
}

/// It is aligned on the origin, and then moved by `place`. `fallback` has the letters that KaTeX's fonts lack. It is empty
/// unless `source` passes [`check`] with numbers for its values.
pub fn typeset(
    source: &str,
    fallback: &Typeface,
    align: Align,
    place: impl Fn(Vec2) -> Vec2,
) -> Lettering {
    let metrics = source.chars().filter(|character| !character.is_ascii());
    let metrics = metrics.map(|character| (character, metrics_of(character, fallback)));
    let list = lay_out(&with_values_escaped(source), metrics.collect()).unwrap_or_default();
    let offset = vec2(-align.share() * list.width, BASELINE - list.height);
    let contours = list
        .items
        .iter()
        .flat_map(|item| clockwise(contours_of(item, fallback)));
    let placed = |contour: Vec<Vec2>| {
        contour
            .into_iter()
            .map(|point| place(point + offset))
            .collect()
    };
    Lettering {
        contours: contours.map(placed).collect(),
        width: list.width,
        ..Lettering::default()
    }
}

fn metrics_of(character: char, typeface: &Typeface) -> FallbackGlyphMetrics {
    FallbackGlyphMetrics {
        width: typeface.width(&Line::unwrapped(&character.to_string())),
        height: 0.75,
        depth: 0.2,
    }
}

/// `metrics` are for the characters that KaTeX's fonts lack.
fn lay_out(
    source: &str,
    metrics: HashMap<char, FallbackGlyphMetrics>,
) -> Result<DisplayList, MathError> {
    let nodes = ratex_parser::parse(source).map_err(|error| MathError {
        message: error.message,
        place: error.loc.map(|place| place.start..place.end),
    })?;
    let boxes = layout_with_fallback_metrics(&nodes, &LayoutOptions::default(), metrics.into());
    validate_layout(&boxes).map_err(|message| MathError {
        message,
        place: None,
    })?;
    Ok(to_display_list(&boxes))
}

/// Each value becomes upright text, and a number has a true minus sign and power of ten.
fn with_values_escaped(source: &str) -> String {
    let mut parts = source.split(VALUE_MARKS[0]);
    let mut latex = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (value, rest) = part.rsplit_once(VALUE_MARKS[1]).unwrap_or((part, ""));
        let is_number = value.parse::<f64>().is_ok();
        let (value, power) = match value.split_once('e').filter(|_| is_number) {
            Some((digits, exponent)) => (digits, format!("${{}}\\times10^{{{exponent}}}$")),
            None => (value, String::new()),
        };
        let (sign, size) = match value.strip_prefix('-') {
            Some(size) if size.starts_with(|first: char| first.is_ascii_digit()) => ("$-$", size),
            _ => ("", value),
        };
        latex += &format!("{{\\text{{{sign}");
        for character in size.chars() {
            match character {
                '\\' => latex += "\\textbackslash{}",
                '^' => latex += "\\textasciicircum{}",
                '~' => latex += "\\textasciitilde{}",
                '{' | '}' | '$' | '&' | '#' | '%' | '_' => latex.extend(['\\', character]),
                _ => latex.push(character),
            }
        }
        latex += &power;
        latex += "}}";
        latex += rest;
    }
    latex
}

fn katex_font(name: &str) -> Option<Arc<Font>> {
    static FONTS: Mutex<BTreeMap<String, Option<Arc<Font>>>> = Mutex::new(BTreeMap::new());
    let read =
        || Font::new(&ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{name}.ttf"))?).map(Arc::new);
    lock(&FONTS)
        .entry(name.to_owned())
        .or_insert_with(read)
        .clone()
}

/// In ems, from the top left corner.
fn contours_of(item: &DisplayItem, fallback: &Typeface) -> Vec<Vec<Vec2>> {
    let rectangle = |min: Vec2, size: Vec2| {
        vec![
            Rect {
                min,
                max: min + size,
            }
            .corners()
            .to_vec(),
        ]
    };
    match *item {
        DisplayItem::GlyphPath {
            x,
            y,
            scale,
            ref font,
            char_code,
            ..
        } => {
            let character = katex_ttf_glyph_char(
                FontId::parse(font).unwrap_or(FontId::MainRegular),
                char_code,
            );
            let mut fonts = katex_font(font)
                .into_iter()
                .chain(fallback.fonts.iter().cloned());
            let found = fonts.find_map(|font| Some((font.glyph_of(character)?, font)));
            // Glyph 0 is a font's empty box.
            let (glyph, font) = found.unwrap_or((0, Font::built_in()));
            let mut contours = font.outline(glyph, Vec2::ZERO);
            for point in contours.iter_mut().flatten() {
                *point = vec2(x, y) + *point * scale;
            }
            contours
        }
        DisplayItem::Line {
            x,
            y,
            width,
            thickness,
            ..
        } => rectangle(vec2(x, y - thickness / 2.0), vec2(width, thickness)),
        DisplayItem::Rect {
            x,
            y,
            width,
            height,
            ..
        } => rectangle(vec2(x, y), vec2(width, height)),
        DisplayItem::Path {
            x,
            y,
            ref commands,
            fill: true,
            ..
        } => flattened(commands, vec2(x, y)),
        DisplayItem::Path {
            x, y, ref commands, ..
        } => {
            let stroke = |ends: &[Vec2]| {
                let across = (ends[1] - ends[0]).direction().perp() * (STROKE_WIDTH / 2.0);
                vec![
                    ends[0] - across,
                    ends[1] - across,
                    ends[1] + across,
                    ends[0] + across,
                ]
            };
            let lines = flattened(commands, vec2(x, y));
            lines
                .iter()
                .flat_map(|line| line.windows(2).map(stroke))
                .collect()
        }
    }
}

fn flattened(commands: &[PathCommand], origin: Vec2) -> Vec<Vec<Vec2>> {
    let mut pen = Flattener {
        contours: Vec::new(),
        origin,
        em: 1.0,
    };
    // The pen is for glyphs, whose y points up.
    for &command in commands {
        match command {
            PathCommand::MoveTo { x, y } => pen.move_to(x as f32, -y as f32),
            PathCommand::LineTo { x, y } => pen.line_to(x as f32, -y as f32),
            PathCommand::QuadTo { x1, y1, x, y } => {
                pen.quad_to(x1 as f32, -y1 as f32, x as f32, -y as f32)
            }
            PathCommand::CubicTo {
                x1,
                y1,
                x2,
                y2,
                x,
                y,
            } => pen.curve_to(
                x1 as f32, -y1 as f32, x2 as f32, -y2 as f32, x as f32, -y as f32,
            ),
            PathCommand::Close => pen
                .contours
                .last_mut()
                .into_iter()
                .for_each(|contour| contour.push(contour[0])),
        }
    }
    pen.contours
}

/// All items must wind one way, or they would leave holes where they overlap.
fn clockwise(mut contours: Vec<Vec<Vec2>>) -> Vec<Vec<Vec2>> {
    let area: f64 = contours.iter().map(|contour| signed_area(contour)).sum();
    if area < 0.0 {
        contours.iter_mut().for_each(|contour| contour.reverse());
    }
    contours
}
