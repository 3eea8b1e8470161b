//! What every chart has round its data: a panel, a title, a legend, and axes with round ticks.

use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::geom::{Disc, Piece, Pose, Rect, Vec2, vec2};
use carom_media::font::{Align, Line};
use carom_model::Chart;

use crate::list::marks::{
    Blend, Figure, FigurePart, Mark, Movement, Owner, Pen, Space, Stroke, Writing, ticks,
};

pub struct ChartFrame<'a> {
    chart: &'a Chart,
    pen: Pen,
    pub marks: Vec<Mark>,
    /// The size of its numbers.
    pub em: f64,
    /// The colour of its text.
    pub ink: Rgba,
    /// Where the data go, and the values at its edges: across, and up.
    plot: Rect,
    ranges: [[f64; 2]; 2],
}

/// One of a chart's two axes.
pub struct Axis {
    pub range: [f64; 2],
    pub title: Option<String>,
    pub marking: Marking,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Marking {
    /// Round numbers. This unit follows the last, on the axis across.
    Numbers(&'static str),
    None,
    /// Room is left for the labels of bars, on the axis up.
    Labels,
}

/// The labels of bars have this share of a chart's width.
const LABELS_SHARE: f64 = 0.25;

impl<'a> ChartFrame<'a> {
    /// `axes` are across, and up.
    pub fn new(
        index: usize,
        chart: &'a Chart,
        title: Option<String>,
        axes: [Axis; 2],
        background: Rgba,
    ) -> ChartFrame<'a> {
        let size = chart.area.size();
        let is_light = background.is_opaque() && background.luma() > 140;
        let (panel, ink) = if is_light {
            (Rgba([255, 255, 255, 235]), Rgba([40, 46, 58, 255]))
        } else {
            (Rgba([22, 26, 36, 235]), Rgba([222, 227, 238, 255]))
        };
        let em = (size.y / 15.0).min(size.x / 26.0).clamp(9.0, 40.0);
        let mut frame = ChartFrame {
            chart,
            pen: Pen {
                space: Space::Picture,
                owner: Some((Owner::Chart, index)),
                blend: Blend::Over,
                opacity: 1.0,
            },
            marks: Vec::new(),
            em,
            ink,
            plot: chart.area.grown(-0.8 * em),
            ranges: [axes[0].range, axes[1].range],
        };
        let corner = em / 2.0;
        let pieces = Arc::from([Piece::Box(size / 2.0 - Vec2::splat(corner))]);
        let rounded = Stroke {
            pieces,
            half_width: corner,
            pose: Pose::new(chart.area.centre(), 0.0),
            movement: Movement::Free,
        };
        frame.add(Figure::Stroke(rounded, FigurePart::Whole), panel);
        frame.add_heading(title);
        frame.add_axis_titles(&axes);
        frame.add_axes([axes[0].marking, axes[1].marking]);
        frame
    }

    pub fn add(&mut self, figure: Figure, color: Rgba) {
        self.marks
            .push(self.pen.mark(self.marks.len() as u32, figure, color));
    }

    /// Where a value across and a value up lie. What is beyond the axes is held to them.
    pub fn place(&self, across: f64, up: f64) -> Vec2 {
        let share =
            |value: f64, [low, high]: [f64; 2]| ((value - low) / (high - low)).clamp(0.0, 1.0);
        let size = self.plot.size();
        vec2(
            self.plot.min.x + size.x * share(across, self.ranges[0]),
            self.plot.max.y - size.y * share(up, self.ranges[1]),
        )
    }

    fn width_of(&self, text: &str) -> f64 {
        self.chart.typeface.width(&Line::unwrapped(text)) * self.em
    }

    /// Beside the axis up, at the height `y`, and no larger than `size`.
    pub fn add_label(&mut self, text: &str, y: f64, size: f64, opacity: f64) {
        let (em, text) = (self.em, text.replace('\n', " "));
        let room = LABELS_SHARE * self.chart.area.size().x - em / 2.0;
        let size = size.min(em).min(em * room / self.width_of(&text));
        let position = vec2(self.plot.min.x - em / 2.0, y);
        self.write(
            text,
            position,
            size,
            Align::Right,
            self.ink.thinned(opacity),
        );
    }

    fn write(&mut self, text: String, position: Vec2, size: f64, align: Align, color: Rgba) {
        self.write_turned(text, Pose::new(position, 0.0), size, align, color);
    }

    fn write_turned(&mut self, text: String, pose: Pose, size: f64, align: Align, color: Rgba) {
        let writing = Writing::centred(text, pose, size, align, &self.chart.typeface);
        self.add(Figure::Writing(writing, FigurePart::Whole), color);
    }

    /// The title, and below it as many rows of the legend as leave half of the chart for the data.
    fn add_heading(&mut self, title: Option<String>) {
        let em = self.em;
        let room = self.plot.size().x;
        if let Some(title) = title.map(|title| title.replace('\n', " ")) {
            let size = (1.15 * em).min(em * room / self.width_of(&title));
            self.write(
                title,
                self.plot.min + vec2(0.0, em / 2.0),
                size,
                Align::Left,
                self.ink,
            );
            self.plot.min.y += 1.6 * em;
        }
        let mut across = 0.0;
        for series in self
            .chart
            .series
            .iter()
            .filter(|series| !series.name.is_empty())
        {
            let size = em.min(em * (room - em) / self.width_of(&series.name));
            let width = em + self.width_of(&series.name) * size / em;
            if across > 0.0 && across + width > room {
                if self.plot.min.y + 2.8 * em > self.chart.area.centre().y {
                    break;
                }
                across = 0.0;
                self.plot.min.y += 1.4 * em;
            }
            let start = self.plot.min + vec2(across, em / 2.0);
            self.add(
                Figure::Disc(Disc {
                    centre: start + vec2(0.35 * em, 0.0),
                    radius: 0.35 * em,
                }),
                series.color,
            );
            self.write(
                series.name.clone(),
                start + vec2(em, 0.0),
                size,
                Align::Left,
                self.ink,
            );
            across += width + em;
        }
        self.plot.min.y += if across > 0.0 { 1.8 * em } else { 0.4 * em };
    }

    fn add_axis_titles(&mut self, axes: &[Axis; 2]) {
        let em = self.em;
        let Rect { min, max } = self.plot;
        let middle = self.plot.centre();
        let places = [
            (
                Pose::new(vec2(middle.x + em, max.y - 0.4 * em), 0.0),
                max.x - min.x - 2.0 * em,
            ),
            (
                Pose::new(vec2(min.x + 0.4 * em, middle.y - em), -90.0),
                max.y - min.y - 2.0 * em,
            ),
        ];
        for (axis, (pose, room)) in axes.iter().zip(places) {
            if let Some(title) = axis.title.as_ref().map(|title| title.replace('\n', " ")) {
                let size = em.min(em * room.max(1.0) / self.width_of(&title));
                self.write_turned(title, pose, size, Align::Center, self.ink);
            }
        }
        self.plot.max.y -= if axes[0].title.is_some() {
            1.4 * em
        } else {
            0.0
        };
        self.plot.min.x += if axes[1].title.is_some() {
            1.4 * em
        } else {
            0.0
        };
    }

    fn add_axes(&mut self, markings: [Marking; 2]) {
        let em = self.em;
        let faint = self.ink.thinned(0.75);
        self.plot.max.y -= 1.1 * em;
        self.plot.min.y = self.plot.min.y.min(self.plot.max.y - 1.0);
        let mut up = Vec::new();
        if let Marking::Numbers(_) = markings[1] {
            up = ticks(self.ranges[1], self.plot.size().y / (2.0 * em));
        }
        let margin = if markings[1] == Marking::Labels {
            LABELS_SHARE * self.chart.area.size().x
        } else {
            up.iter()
                .map(|(_, text)| self.width_of(text))
                .fold(0.0, f64::max)
                + em / 2.0
        };
        self.plot.min.x += margin.min(self.plot.size().x / 2.0);
        self.plot.max.x -= em / 2.0;
        let Rect { min, max } = self.plot;
        let mut rules = Vec::new();
        for (value, text) in up {
            let y = self.place(0.0, value).y;
            rules.push([vec2(min.x, y), vec2(max.x, y)]);
            self.write(text, vec2(min.x - em / 2.0, y), em, Align::Right, faint);
        }
        self.add(Figure::Lines(rules, em / 32.0), self.ink.thinned(0.2));
        let mut across = Vec::new();
        if let Marking::Numbers(unit) = markings[0] {
            across = ticks(self.ranges[0], self.plot.size().x / (4.5 * em));
            across
                .last_mut()
                .into_iter()
                .for_each(|last| last.1 += unit);
        }
        let mut axes = vec![[min, vec2(min.x, max.y)], [vec2(min.x, max.y), max]];
        for (value, text) in across {
            let x = self.place(value, 0.0).x;
            axes.push([vec2(x, max.y), vec2(x, max.y + em / 4.0)]);
            let farthest = self.chart.area.max.x - self.width_of(&text) / 2.0 - em / 4.0;
            self.write(
                text,
                vec2(x.min(farthest), max.y + em),
                em,
                Align::Center,
                faint,
            );
        }
        self.add(Figure::Lines(axes, em / 24.0), faint);
    }
}
