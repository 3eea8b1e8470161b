//! Sets lines of text in a list of fonts.

use std::ops::Range;
use std::sync::Arc;

use carom_base::geom::{Vec2, vec2};

use super::face::Font;
use super::lines::{Line, Run};
use crate::picture::Image;

use unicode_properties::{EmojiStatus, UnicodeEmoji};
use unicode_segmentation::UnicodeSegmentation;

/// From one line of text to the next, ems.
pub const LINE_HEIGHT: f64 = 1.2;

/// Which part of a line is at its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Center,
    Right,
}

impl Align {
    /// How much of a line lies before its position.
    pub fn share(self) -> f64 {
        match self {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        }
    }
}

#[derive(Clone)]
pub struct Typeface {
    /// Each is the fallback of the one before.
    pub fonts: Vec<Arc<Font>>,
    /// All digits have one width.
    pub is_tabular: bool,
}

/// Shaped text, in ems. x runs from 0 to `width`; y points down, and is 0 halfway up a capital letter.
#[derive(Default)]
pub struct Lettering {
    pub contours: Vec<Vec<Vec2>>,
    /// Where in `contours` each letter starts. A ligature, or a letter with its accents, is one.
    pub letters: Vec<usize>,
    pub emoji: Vec<Emoji>,
    pub width: f64,
}

#[derive(Clone)]
pub struct Emoji {
    pub image: Arc<Image>,
    /// The picture's top left, top right, bottom right and bottom left.
    pub corners: [Vec2; 4],
}

fn is_invisible(character: char) -> bool {
    matches!(character, '\n' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}')
}

/// Unicode says which characters are pictures unless marked as text, such as 😀, and which are the other way round, such as ©.
fn is_emoji_by_default(character: char) -> bool {
    matches!(
        character.emoji_status(),
        EmojiStatus::EmojiPresentation
            | EmojiStatus::EmojiPresentationAndModifierBase
            | EmojiStatus::EmojiPresentationAndEmojiComponent
            | EmojiStatus::EmojiPresentationAndModifierAndEmojiComponent
    )
}

impl Typeface {
    pub fn of(font: Arc<Font>) -> Typeface {
        Typeface {
            fonts: vec![font],
            is_tabular: false,
        }
    }

    /// The distinct characters of `text` that would show as an empty box.
    pub fn missing(&self, text: &str) -> Vec<char> {
        let coverages: Vec<_> = self.fonts.iter().map(|font| font.coverage()).collect();
        let mut missing: Vec<char> = text
            .chars()
            .filter(|&one| !is_invisible(one) && !coverages.iter().any(|has| has(one)))
            .collect();
        missing.sort_unstable();
        missing.dedup();
        missing
    }

    /// Lines of text, the first aligned on the origin, and then moved by `place`. The width is the widest line's, in ems.
    pub fn typeset(&self, lines: &[Line], align: Align, place: impl Fn(Vec2) -> Vec2) -> Lettering {
        let mut all = Lettering::default();
        for (number, line) in lines.iter().enumerate() {
            let Lettering {
                contours,
                letters,
                emoji,
                width,
            } = self.letter(line, true);
            let offset = vec2(-align.share() * width, LINE_HEIGHT * number as f64);
            let placed = |at: Vec2| place(at + offset);
            all.letters
                .extend(letters.into_iter().map(|start| all.contours.len() + start));
            all.contours.extend(
                contours
                    .into_iter()
                    .map(|contour| contour.into_iter().map(placed).collect()),
            );
            all.emoji.extend(emoji.into_iter().map(|one| Emoji {
                corners: one.corners.map(placed),
                ..one
            }));
            all.width = all.width.max(width);
        }
        all
    }

    /// The width of the widest line, in ems.
    pub fn width(&self, lines: &[Line]) -> f64 {
        let widths = lines.iter().map(|line| self.letter(line, false).width);
        widths.fold(0.0, f64::max)
    }

    /// `text` in lines no wider than `width` ems.
    pub fn wrap<'a>(&self, text: &'a str, width: f64) -> Vec<Line<'a>> {
        Line::wrapped(text, |line| self.letter(line, false).width <= width)
    }

    /// Unless it `is_drawn`, it only has its width.
    fn letter(&self, line: &Line, is_drawn: bool) -> Lettering {
        let mut lettering = Lettering::default();
        let baseline = self
            .fonts
            .iter()
            .find(|font| !font.has_colors)
            .unwrap_or(&self.fonts[0])
            .baseline();
        for &Run {
            text,
            is_right_to_left,
        } in &line.runs
        {
            let mut stretches = self.stretches(text);
            if is_right_to_left {
                stretches.reverse();
            }
            for (font, bytes) in stretches {
                self.add_stretch(
                    &mut lettering,
                    &self.fonts[font],
                    &text[bytes],
                    is_right_to_left,
                    is_drawn.then_some(baseline),
                );
            }
        }
        lettering
    }

    /// With no `baseline`, only its width is added.
    fn add_stretch(
        &self,
        lettering: &mut Lettering,
        font: &Font,
        text: &str,
        is_right_to_left: bool,
        baseline: Option<f64>,
    ) {
        let digits = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        let digit_widths = self.is_tabular.then(|| {
            digits.map(|digit| {
                font.shape(digit, false, true)
                    .iter()
                    .map(|glyph| glyph.advance)
                    .sum::<f64>()
            })
        });
        let mut last_place = None;
        for mut glyph in font.shape(text, is_right_to_left, self.is_tabular) {
            if last_place.replace(glyph.place) != Some(glyph.place) {
                lettering.letters.push(lettering.contours.len());
            }
            // A font may have no digits of one width, or may kern them.
            let digit = text[glyph.place..]
                .chars()
                .next()
                .and_then(|first| first.to_digit(10));
            if let Some((widths, digit)) = digit_widths
                .zip(digit)
                .filter(|_| glyph.advance > 0.0 && !font.has_colors)
            {
                glyph.advance = widths.into_iter().fold(0.0, f64::max);
                glyph.offset.x = (glyph.advance - widths[digit as usize]) / 2.0;
            }
            if let Some(baseline) = baseline {
                let origin = vec2(lettering.width, baseline) + glyph.offset;
                match font.color_glyph(glyph.id) {
                    Some(colored) => lettering.emoji.push(Emoji {
                        image: colored.image,
                        corners: colored.area.corners().map(|corner| origin + corner),
                    }),
                    None => lettering.contours.extend(font.outline(glyph.id, origin)),
                }
            }
            lettering.width += glyph.advance;
        }
    }

    /// The font for each stretch of bytes.
    fn stretches(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        if self.fonts.len() == 1 {
            return vec![(0, 0..text.len())];
        }
        let coverages: Vec<_> = self.fonts.iter().map(|font| font.coverage()).collect();
        let mut stretches: Vec<(usize, Range<usize>)> = Vec::new();
        for (start, grapheme) in text.grapheme_indices(true) {
            let has_it = |font: &usize| {
                grapheme
                    .chars()
                    .all(|one| is_invisible(one) || coverages[*font](one))
            };
            // A font of emoji has digits too, for its keycaps.
            let is_plain = grapheme.is_ascii() || grapheme.contains('\u{fe0e}');
            let is_emoji =
                !is_plain && grapheme.contains(|one| one == '\u{fe0f}' || is_emoji_by_default(one));
            let is_suited = |font: &usize| {
                if self.fonts[*font].has_colors {
                    !is_plain
                } else {
                    !is_emoji
                }
            };
            let able = || (0..self.fonts.len()).filter(has_it);
            let font = able()
                .find(is_suited)
                .or(able().next())
                .unwrap_or(self.fonts.len() - 1);
            match stretches.last_mut().filter(|last| last.0 == font) {
                Some(last) => last.1.end += grapheme.len(),
                None => stretches.push((font, start..start + grapheme.len())),
            }
        }
        stretches
    }
}
