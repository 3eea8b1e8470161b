//! The text of a composed scene, and of the sheet that holds its platforms.

use carom_base::geom::{Rect, Vec2};

use super::course::{BALL_RADIUS, Bounce, Course, THICKNESS};
use super::settings::{Settings, WITHIN};

pub struct Files {
    pub scene: String,
    pub sheet: String,
}

/// `seconds` is the length of the clip.
pub fn files(course: &Course, seconds: f64, settings: &Settings) -> Files {
    let bounds = bounds(course);
    let origin = Vec2 {
        x: bounds.min.x.floor(),
        y: bounds.min.y.floor(),
    };
    let mut sheet =
        "time,pitch,x,y,angle,length,restitution,gravity,next_time,next_x,next_y\n".to_owned();
    for bounce in &course.bounces {
        sheet += &row(bounce, origin);
    }
    let lead_in = course.lead_in;
    let start = lead_in.position - origin;
    let size = bounds.max - origin;
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let track = settings
        .track
        .map_or(String::new(), |track| format!(", track = {track}"));
    let scene = format!(
        include_str!("scene.toml.in"),
        width = size.x.ceil(),
        height = size.y.ceil(),
        view_width = settings.size.0,
        view_height = settings.size.1,
        duration = (seconds * 1000.0).round() / 1000.0,
        gravity = lead_in.gravity,
        x = start.x,
        y = start.y,
        vx = lead_in.velocity.x,
        vy = lead_in.velocity.y,
        radius = BALL_RADIUS,
        thickness = THICKNESS,
        corner = THICKNESS / 2.0,
        // Braces in `data` would be read as formulas.
        sheet = quoted(&settings.sheet_path.replace('{', "{{").replace('}', "}}")),
        tune = quoted(settings.tune_path),
        track = track,
        within = WITHIN,
    );
    Files { scene, sheet }
}

/// The bounds of all that the ball passes, with room for the platforms.
fn bounds(course: &Course) -> Rect {
    const SPACING: f64 = 50.0;
    const MARGIN: f64 = 300.0;
    let flights = course
        .bounces
        .iter()
        .map(|bounce| bounce.flight)
        .chain([course.lead_in]);
    flights
        .flat_map(|flight| flight.samples(SPACING))
        .fold(Rect::EMPTY, |bounds, (_, position)| {
            bounds.union(Rect::around(position, MARGIN))
        })
}

fn row(bounce: &Bounce, origin: Vec2) -> String {
    let Bounce { platform, flight } = bounce;
    let centre = platform.centre - origin;
    let next = flight.last_position() - origin;
    let angle = libm::atan2(platform.normal.x, -platform.normal.y).to_degrees();
    format!(
        "{:.6},{},{:.4},{:.4},{angle:.4},{:.0},{:.4},{:.6},{:.6},{:.4},{:.4}\n",
        platform.beat.time,
        platform.beat.pitch,
        centre.x,
        centre.y,
        platform.length,
        platform.restitution,
        flight.gravity,
        flight.end,
        next.x,
        next.y,
    )
}
