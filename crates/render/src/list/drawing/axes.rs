//! The x and y axes of the world, with round ticks. Their size in the picture does not change with the camera's zoom.

use std::sync::Arc;

use carom_base::geom::{Pose, Rect, Vec2, vec2};
use carom_media::font::{Align, Line, Typeface};
use carom_model::Dimension;

use super::figures::add_lines;
use super::instance::DrawingInstance;
use super::style::Style;
use crate::list::marks::{Figure, FigurePart, Mark, Writing, ticks};

/// These are in ems: half the length of a tick, and the least room for each number across and up.
const TICK: f64 = 0.3;
const ROOM: [f64; 2] = [5.0, 3.5];

/// A text, the middle of its line at the end that is aligned, and that end.
type Label = (String, Vec2, Align);

impl DrawingInstance<'_, '_> {
    /// They cross at the drawing's position, or keep to the edge of the picture where that is out of sight.
    pub fn add_axes(
        &self,
        size: f64,
        typeface: &Arc<Typeface>,
        mut style: Style,
        marks: &mut Vec<Mark>,
    ) {
        let (view, units) = (self.view(), &self.viewpoint.state.scene.units);
        let em = size * self.pixel();
        style.thickness *= self.pixel();
        let shown =
            Rect::of([view.bounds().min, view.bounds().max].map(|corner| view.to_world(corner)));
        let inner = shown.grown(-style.thickness / 2.0);
        let crossing = style.pose.position.max(inner.min).min(inner.max);
        let width_of = |text: &str| em * typeface.width(&Line::unwrapped(text));
        let ticks_along = |axis: usize| -> Vec<(f64, String)> {
            let conversion = units.conversion(Dimension::POINT.component(axis));
            let ends = [shown.min, shown.max].map(|corner| [corner.x, corner.y][axis]);
            let [first, second] = ends.map(|end| conversion.to_scene(end));
            let room = ROOM[axis] * em.max(4.0 * self.pixel());
            let all = ticks(
                [first.min(second), first.max(second)],
                (ends[1] - ends[0]) / room,
            );
            all.into_iter()
                .map(|(value, text)| (conversion.to_engine(value), text))
                .collect()
        };
        let (across, up) = (ticks_along(0), ticks_along(1));
        let mut lines = vec![
            [vec2(shown.min.x, crossing.y), vec2(shown.max.x, crossing.y)],
            [vec2(crossing.x, shown.min.y), vec2(crossing.x, shown.max.y)],
        ];
        let tick =
            |centre: Vec2, along: Vec2| [-1.0, 1.0].map(|side| centre + along * (side * TICK * em));
        lines.extend(
            across
                .iter()
                .map(|&(x, _)| tick(vec2(x, crossing.y), Vec2::X.perp())),
        );
        lines.extend(up.iter().map(|&(y, _)| tick(vec2(crossing.x, y), Vec2::X)));
        add_lines(lines, &style, marks);

        // Numbers stand below and to the left, where there is room for them.
        let widest = up
            .iter()
            .map(|(_, text)| width_of(text))
            .fold(0.0, f64::max);
        let row = crossing.y
            + if crossing.y + 1.6 * em <= shown.max.y {
                em
            } else {
                -em
            };
        let (column, align) = if crossing.x - widest - em >= shown.min.x {
            (crossing.x - 0.6 * em, Align::Right)
        } else {
            (crossing.x + 0.6 * em, Align::Left)
        };
        let name = |axis: &str| format!("{axis} ({})", units.length_name);
        let end_of_y = if units.are_written {
            shown.min.y + em
        } else {
            shown.max.y - em
        };
        let mut labels: Vec<Label> = vec![
            (name("x"), vec2(shown.max.x - 0.4 * em, row), Align::Right),
            (
                name("y"),
                vec2(
                    column
                        .max(crossing.x + 0.6 * em)
                        .min(shown.max.x - width_of(&name("y"))),
                    end_of_y,
                ),
                Align::Left,
            ),
        ];
        let is_off_axis = |at: f64, axis: f64| (at - axis).abs() > em;
        let across = across
            .into_iter()
            .filter(|&(x, _)| is_off_axis(x, crossing.x));
        let up = up.into_iter().filter(|&(y, _)| is_off_axis(y, crossing.y));
        labels.extend(across.map(|(x, text)| (text, vec2(x, row), Align::Center)));
        labels.extend(up.map(|(y, text)| (text, vec2(column, y), align)));

        let mut taken: Vec<Rect> = Vec::new();
        for (text, place, align) in labels.into_iter().filter(|_| em > 0.0) {
            let width = width_of(&text);
            let left = place.x - width * align.share();
            let area = Rect::of([
                vec2(left, place.y - em / 2.0),
                vec2(left + width, place.y + em / 2.0),
            ]);
            if shown.union(area) == shown
                && !taken.iter().any(|other| other.grown(0.3 * em).meets(area))
            {
                let writing = Writing::centred(text, Pose::new(place, 0.0), em, align, typeface);
                let figure = Figure::Writing(writing, FigurePart::Whole);
                marks.push(
                    style
                        .pen
                        .mark(3 + taken.len() as u32, figure, style.tint.color),
                );
                taken.push(area);
            }
        }
    }
}
