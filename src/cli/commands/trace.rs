//! `carom trace`.

use clap::Args;
use std::fmt::Write;
use std::path::PathBuf;

use carom_base::error::{Result, short};
use carom_play::Animation;
use carom_play::trace::{BODY_COLUMNS, EventRow, Tracer, value_of};
use carom_scene::LoadOptions;
use carom_sim::{BodyState, Record, State};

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
        let record = Record {
            events: self.events,
            ..Record::default()
        };
        let mut tracer = match self.show.is_empty() {
            true => Tracer::new(&animation, record),
            false => Tracer::for_formulas(&animation)?,
        };
        let mut rows = self.header();
        let progress = console.progress(&animation.scene.name, "frames");
        let is_piped = !std::io::IsTerminal::is_terminal(&std::io::stdout());
        for frame in tracer.first_needed(frames.start)?..frames.end {
            let advanced = tracer.state_at(frame).map(|state| {
                if !self.events && frames.contains(&frame) {
                    self.frame_rows(&mut rows, frame, state);
                }
            });
            for event in tracer.events.drain(..) {
                event_row(&mut rows, &event);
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
        console.report(&tracer.warnings());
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

    fn frame_rows(&self, rows: &mut String, frame: u32, state: &State) {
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

fn body_row(rows: &mut String, frame: u32, state: &State, seen: &BodyState) {
    let time = short(state.time_in_units());
    let _ = write!(rows, "{frame},{time},{}", seen.id);
    for (name, property) in BODY_COLUMNS {
        if name == "kinetic" {
            let _ = write!(rows, ",{}", seen.color);
        }
        rows.extend([",", &short(value_of(state, seen, property))]);
    }
    rows.push('\n');
}

fn event_row(rows: &mut String, event: &EventRow) {
    let EventRow { kind, other, .. } = event;
    let time = short(event.time);
    let id = event.id.map_or_else(String::new, |id| id.to_string());
    let [x, y] = event.position.map(short);
    let speed = event.speed.map_or_else(String::new, short);
    let _ = writeln!(rows, "{time},{kind},{id},{other},{x},{y},{speed}");
}
