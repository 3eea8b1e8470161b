//! `carom trace`.

use carom_play::Animation;
use carom_sim::State;
use clap::Args;
use std::fmt::Write;
use std::path::PathBuf;

use carom_base::error::{Result, short};
use carom_model::{Dimension, Facts, Property, Units};
use carom_physics::ContactTarget;
use carom_scene::LoadOptions;
use carom_sim::{BodyState, Event, EventKind, Record, World};

use crate::cli::console::Console;
use crate::cli::csv::{answer_cell, row, text_cell};
use crate::cli::exit::Exit;
use crate::cli::inputs::{Overrides, queries};
use crate::disk::SceneFile;
use crate::pipeline::Selection;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  carom trace a.toml > motion.csv\n  carom trace a.toml --frames last\n  carom trace a.toml --events\n  carom trace a.toml --show energy \"mean(bodies, speed)\""
)]
pub struct Trace {
    /// A scene file, or - for standard input
    scene: PathBuf,
    /// Only these frames: A-B, A-, N or last
    #[arg(long, value_name = "RANGE")]
    frames: Option<Selection>,
    /// List hits, exits, births and removals, from time 0 to the last selected frame
    #[arg(long)]
    events: bool,
    /// Print a column for each of these formulas, in place of the bodies
    #[arg(long, value_name = "FORMULA", num_args = 1.., conflicts_with = "events")]
    show: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
}

impl Trace {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let options = LoadOptions {
            queries: queries("--show", &self.show, false),
            ..self.overrides.options(None)
        };
        let animation = Animation::load(&SceneFile::new(&self.scene).read()?, &options)?;
        console.report(&animation.scene.report.warnings);
        let prepass = animation.prepass()?;
        let frames = self
            .frames
            .unwrap_or(Selection::ALL)
            .resolve(&animation.scene.name, prepass.frames)?;
        let mut worlds = animation.worlds(Record {
            events: self.events,
            ..Record::default()
        });
        let mut rows = self.header();
        let progress = console.progress(&animation.scene.name, "frames");
        let is_piped = !std::io::IsTerminal::is_terminal(&std::io::stdout());
        // The formulas of a film are its own, and not those of a shot.
        let mut film = (animation.scene.is_film() && !self.show.is_empty())
            .then(|| prepass.world(Record::default()));
        let first = if self.events {
            0
        } else {
            animation
                .shot(animation.scene.shot_at(frames.start))?
                .1
                .start
        };
        for frame in first..frames.end {
            let (world, own_frame) = match &mut film {
                Some(world) => (world, frame),
                None => worlds.open(frame)?,
            };
            let advanced = world.advance_to_frame(own_frame);
            for event in world.take_events() {
                event_row(&mut rows, &event, &world.state().scene.units);
            }
            if !self.events && frames.contains(&frame) && advanced.is_ok() {
                self.frame_rows(&mut rows, frame, world);
            }
            if frame % 64 == 0
                || frame + 1 == frames.end
                || rows.len() > 1 << 16
                || advanced.is_err()
            {
                progress.set(frame, frames.end);
                let print = || console.data(rows.as_bytes());
                if is_piped {
                    print()
                } else {
                    progress.pause(print)
                }?;
                rows.clear();
            }
            advanced?;
        }
        drop(progress);
        console.report(&worlds.warnings());
        Ok(Exit::Done)
    }

    fn header(&self) -> String {
        if self.events {
            "time,kind,id,other,x,y,speed\n".to_owned()
        } else if self.show.is_empty() {
            "frame,time,id,x,y,vx,vy,radius,mass,angle,spin,color,kinetic,potential\n".to_owned()
        } else {
            "frame,time,".to_owned() + &row(self.show.iter().map(|formula| text_cell(formula)))
        }
    }

    fn frame_rows(&self, rows: &mut String, frame: u32, world: &World) {
        let state = world.state();
        if self.show.is_empty() {
            state
                .bodies()
                .for_each(|seen| body_row(rows, frame, state, &seen));
        } else {
            let _ = write!(
                rows,
                "{frame},{},{}",
                short(state.time_in_units()),
                row(state.answers().iter().map(answer_cell))
            );
        }
    }
}

/// Each number is followed by a comma. Adding zero turns −0 into 0.
fn numbers(rows: &mut String, values: &[f64]) {
    for value in values.iter() {
        rows.extend([&short(value + 0.0), ","]);
    }
}

fn end_row(rows: &mut String) {
    rows.pop();
    rows.push('\n');
}

fn body_row(rows: &mut String, frame: u32, state: &State, seen: &BodyState) {
    let value = |property: Property| {
        let value = state.property(seen.item, property);
        state.scene.units.to_scene(property.dimension(), value)
    };
    let _ = write!(
        rows,
        "{frame},{},{},",
        short(state.time_in_units()),
        seen.id
    );
    let before_color = [
        Property::X,
        Property::Y,
        Property::Vx,
        Property::Vy,
        Property::Radius,
        Property::Mass,
        Property::Angle,
        Property::Spin,
    ];
    numbers(rows, &before_color.map(value));
    let _ = write!(rows, "{},", seen.color);
    numbers(rows, &[Property::Kinetic, Property::Potential].map(value));
    end_row(rows);
}

fn event_row(rows: &mut String, event: &Event, units: &Units) {
    let kind = match event.kind {
        EventKind::Hit => "hit",
        EventKind::Exit => "exit",
        EventKind::Spawn => "spawn",
        EventKind::Remove => "remove",
    };
    let other = event.other.map_or_else(String::new, |other| match other {
        ContactTarget::Body(id) => id.to_string(),
        ContactTarget::Wall(side) => side.word().to_owned(),
        ContactTarget::Obstacle(index) => format!("obstacle:{index}"),
    });
    let _ = write!(
        rows,
        "{},{kind},{},{other},",
        short(units.to_scene(Dimension::TIME, event.time)),
        event.id.map_or_else(String::new, |id| id.to_string())
    );
    let position = units.pair_to_scene(Dimension::POINT, event.position);
    numbers(rows, &[position.x, position.y]);
    let speed = event
        .speed
        .map(|speed| units.to_scene(Dimension::SPEED, speed));
    rows.extend([&speed.map_or_else(String::new, short), "\n"]);
}
