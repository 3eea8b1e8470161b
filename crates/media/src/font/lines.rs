//! Breaks text into lines (UAX #14), and a line into runs of one direction (UAX #9) and one script (UAX #24).

use std::ops::Range;

use icu_segmenter::LineSegmenter;
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

/// Its runs are in order from left to right.
pub struct Line<'a> {
    pub(super) runs: Vec<Run<'a>>,
}

/// What can be shaped at once, if one font has it all.
pub(super) struct Run<'a> {
    pub text: &'a str,
    pub is_right_to_left: bool,
}

impl<'a> Line<'a> {
    /// One line for each paragraph.
    pub fn unwrapped(text: &'a str) -> Vec<Line<'a>> {
        let whole = |paragraph: &'a str| {
            Line::of(&ParagraphBidiInfo::new(paragraph, None), 0..paragraph.len())
        };
        text.split('\n').map(whole).collect()
    }

    /// Each line is as long as `fits` allows. A word that does not fit by itself is broken between characters.
    pub(super) fn wrapped(text: &'a str, fits: impl Fn(&Line) -> bool) -> Vec<Line<'a>> {
        // Thai, Lao, Khmer and Burmese have no spaces, so their words are looked up.
        let segmenter = LineSegmenter::new_dictionary(Default::default());
        let mut lines = Vec::new();
        for text in text.split('\n') {
            let paragraph = ParagraphBidiInfo::new(text, None);
            let line = |bytes: Range<usize>| {
                let end = bytes.start + text[bytes.clone()].trim_end().len();
                Line::of(&paragraph, bytes.start..end)
            };
            let breaks: Vec<usize> = segmenter.segment_str(text).collect();
            let mut taken = 0..0;
            for word in breaks.windows(2).map(|pair| pair[0]..pair[1]) {
                let ends: Vec<usize> = if fits(&line(word.clone())) {
                    vec![word.end]
                } else {
                    let characters = text[word.clone()].grapheme_indices(true);
                    characters
                        .map(|(at, one)| word.start + at + one.len())
                        .collect()
                };
                for end in ends {
                    if !taken.is_empty() && !fits(&line(taken.start..end)) {
                        lines.push(line(taken.clone()));
                        taken.start = taken.end;
                    }
                    taken.end = end;
                }
            }
            lines.push(line(taken));
        }
        lines
    }

    /// Directions are settled for the whole paragraph, so a line that starts with a foreign word keeps its own.
    fn of(paragraph: &ParagraphBidiInfo<'a>, bytes: Range<usize>) -> Line<'a> {
        let mut runs = Vec::new();
        if bytes.is_empty() {
            return Line { runs };
        }
        let (levels, ranges) = paragraph.visual_runs(bytes);
        for range in ranges {
            let is_right_to_left = levels[range.start].is_rtl();
            let mut parts = split_by_script(&paragraph.text[range]);
            if is_right_to_left {
                parts.reverse();
            }
            runs.extend(parts.into_iter().map(|text| Run {
                text,
                is_right_to_left,
            }));
        }
        Line { runs }
    }
}

/// Spaces, digits, punctuation and marks stay with the letters before them.
fn split_by_script(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut current = None;
    for (at, character) in text.char_indices() {
        let script = character.script();
        if matches!(script, Script::Common | Script::Inherited | Script::Unknown) {
            continue;
        }
        if current
            .replace(script)
            .is_some_and(|before| before != script)
        {
            parts.push(&text[start..at]);
            start = at;
        }
    }
    parts.push(&text[start..]);
    parts
}
