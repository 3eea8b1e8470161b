//! Warns if a scene from `carom compose` has been edited so that its ball misses the beat.

use carom_base::geom::{Vec2, vec2};
use carom_base::span::Span;
use carom_media::decode::Sheet;
use carom_model::{Scene, TableId};

use crate::compile::Symbols;
use crate::keys::table_node;
use crate::syntax::{Node, Problems};

/// How far from its first platform the ball may be on the first note, px. The sheet's rounding makes far less.
const TOLERANCE: f64 = 0.25;

/// Such a scene is known by its sheet of platforms, which has the time of each note and of the next.
pub fn warn_if_out_of_time(scene: &Scene, root: &Node, symbols: &Symbols, problems: &mut Problems) {
    for (&table, contents) in &symbols.contents {
        let Some(cause) = contents
            .sheet
            .as_ref()
            .and_then(|sheet| why_out_of_time(scene, table, sheet))
        else {
            continue;
        };
        let data = table_node(root, table).and_then(|node| node.get_ref().get("data"));
        problems.warn(
            data.map_or(Span::NONE, Node::span),
            format!("this composed scene is out of time: {cause}"),
            "undo that edit, or compose again; `--size` sets the size of the picture",
        );
    }
}

fn why_out_of_time(scene: &Scene, table: TableId, sheet: &Sheet) -> Option<&'static str> {
    let column = |name: &str| {
        let found = sheet.columns.iter().find(|column| column.name == name)?;
        found.numbers.as_ref().ok()
    };
    let first_note = column("time")?[0];
    column("next_time")
        .and(column("next_x"))
        .and(column("next_y"))?;
    let obstacles = scene.arena.obstacles.iter();
    let platforms: Vec<_> = obstacles.filter(|one| one.table_id() == table).collect();
    let (ball, first) = scene.bodies.first().zip(platforms.first())?;
    let flown =
        ball.start.velocity * first_note + ball.acceleration * (first_note * first_note / 2.0);
    let pose = first.pose_at(0.0);
    let landing = (ball.start.position + flown - pose.position).unrotate(pose.turn);
    let half_size = first.form_at(0.0).size / 2.0;
    let gap = landing.abs() - half_size - vec2(0.0, ball.radius);
    if gap.x > 0.0 || gap.y.abs() > TOLERANCE {
        return Some("with this gravity, ball and platforms, the ball misses the first note");
    }
    let is_on_canvas = |at: Vec2| at.min(scene.canvas.size) == at;
    let all_fit = platforms
        .iter()
        .all(|platform| is_on_canvas(platform.position_at(0.0)));
    (!all_fit).then_some("the canvas is too small for the platforms")
}
