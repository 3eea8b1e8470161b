//! A solver's answers, in bounded memory.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use carom_base::error::Diagnostic;
use carom_base::geom::Vec2;
use carom_model::{Motion, Scene, SolverKind};
use carom_physics::{Contact, ContactTarget, JointReport, Watch};

use carom_base::hash::hash_128;

/// Past this, nothing is kept.
const MOST_BYTES: usize = 400_000_000;
/// About what an entry takes in a hash map that has room to spare.
const ENTRY_BYTES: usize = 200;

/// A point in a run.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// The changes and the contacts so far.
    pub changes: u64,
    /// The time of the last contact, or the furthest that the solver has been asked to go since.
    pub time: f64,
}

#[derive(Clone, Copy)]
pub enum Question {
    ActingTime(f64),
    Motion(usize, f64),
    Near(Vec2, f64),
    IsPassing(usize, ContactTarget, f64),
}

#[derive(Clone, Debug)]
pub enum Reply {
    Time(f64),
    Motion(Motion),
    Slots(Vec<usize>),
    Truth(bool),
}

/// All that can be asked where the world stops to be looked at.
#[derive(Debug)]
pub struct Still {
    /// By slot.
    pub motions: Arc<[Motion]>,
    pub warnings: Vec<Diagnostic>,
}

/// All that the rest of a run needs to know of one kick. Working it out asks about every body, so none of that is kept.
#[derive(Clone, Debug)]
pub struct KickOutcome {
    /// What sets the time of the next.
    pub kinetic_energy: f64,
    pub change: f64,
    /// The ids of the springs that snap.
    pub snapped: BTreeSet<usize>,
}

/// It can be played up to where it has been recorded, while the recording goes on.
pub type SharedReplay = Arc<Mutex<Replay>>;

#[derive(Debug, Default)]
pub struct Replay {
    /// What the solver reported; `None` once it has outgrown its memory.
    watch: Option<Watch>,
    /// Each with the number of changes before it.
    pub contacts: Vec<(u64, Contact)>,
    replies: HashMap<u128, Reply>,
    stills: HashMap<[u64; 3], Arc<Still>>,
    last_motions: Option<Arc<[Motion]>>,
    kicks: Vec<KickOutcome>,
    /// While a kick is worked out, no reply is kept.
    is_in_kick: bool,
    /// Those that say anything, by the number of reports before them.
    joint_reports: HashMap<u64, JointReport>,
    bytes: usize,
}

impl Replay {
    /// `impulse` asks about every step, and not just every frame. Nor are reactions kept.
    pub fn suits(scene: &Scene) -> bool {
        let samples = f64::from(scene.canvas.samples) * f64::from(scene.clock.frames);
        let bytes = samples * (scene.bodies.len() * size_of::<Motion>()) as f64;
        let may_fit = bytes <= MOST_BYTES as f64
            || scene.can_stop()
            || scene.physics.solver != SolverKind::Exact;
        may_fit && !scene.tracked.impulses && !scene.tracked.forces
    }

    pub fn new(watch: Watch) -> Replay {
        Replay {
            watch: Some(watch),
            ..Replay::default()
        }
    }

    pub fn is_kept(&self) -> bool {
        self.watch.is_some()
    }

    /// Whether it has every contact that a run with this `watch` needs. Further ones do no harm.
    pub fn serves(&self, watch: Watch) -> bool {
        self.watch.is_some_and(|own| own.includes(watch))
    }

    /// Returns whether there is room for them.
    fn spend(&mut self, bytes: usize) -> bool {
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            *self = Replay::default();
        }
        self.is_kept()
    }

    pub fn add_contact(&mut self, changes: u64, contact: Contact) {
        if self.spend(2 * size_of::<Contact>()) {
            self.contacts.push((changes, contact));
        }
    }

    pub fn add_reply(&mut self, moment: Moment, question: Question, reply: Reply) {
        let listed = match &reply {
            Reply::Slots(slots) => size_of_val(&slots[..]),
            _ => 0,
        };
        if !self.is_in_kick && self.spend(ENTRY_BYTES + listed) {
            self.replies.insert(key(moment, question), reply);
        }
    }

    pub fn begin_kick(&mut self) {
        self.is_in_kick = true;
    }

    pub fn end_kick(&mut self, outcome: &KickOutcome) {
        self.is_in_kick = false;
        if self.spend(2 * size_of::<KickOutcome>() + ENTRY_BYTES * outcome.snapped.len()) {
            self.kicks.push(outcome.clone());
        }
    }

    /// The one with this number, from 0.
    pub fn kick(&self, number: u64) -> Option<KickOutcome> {
        self.kicks.get(number as usize).cloned()
    }

    pub fn add_joint_report(&mut self, number: u64, report: &JointReport) {
        if self.spend(ENTRY_BYTES * (1 + report.broken.len())) {
            self.joint_reports.insert(number, report.clone());
        }
    }

    pub fn joint_report(&self, number: u64) -> JointReport {
        self.joint_reports.get(&number).cloned().unwrap_or_default()
    }

    /// Motions that are the same as the last ones, as in a heap that sleeps, take no more room.
    pub fn add_still(
        &mut self,
        moment: Moment,
        time: f64,
        motions: Vec<Motion>,
        warnings: Vec<Diagnostic>,
    ) {
        let is_same = |last: &Arc<[Motion]>| last.iter().map(bits).eq(motions.iter().map(bits));
        let same = self.last_motions.take().filter(is_same);
        let bytes = if same.is_some() {
            0
        } else {
            size_of_val(&motions[..])
        };
        if self.spend(ENTRY_BYTES * (1 + warnings.len()) + bytes) {
            let motions = same.unwrap_or_else(|| motions.into());
            self.last_motions = Some(motions.clone());
            self.stills.insert(
                still_key(moment, time),
                Arc::new(Still { motions, warnings }),
            );
        }
    }

    pub fn reply(&self, moment: Moment, question: Question) -> Option<Reply> {
        self.replies.get(&key(moment, question)).cloned()
    }

    pub fn still(&self, moment: Moment, time: f64) -> Option<Arc<Still>> {
        self.stills.get(&still_key(moment, time)).cloned()
    }
}

/// In a pause, the solver may have been asked to go further than the `time` that is shown.
fn still_key(moment: Moment, time: f64) -> [u64; 3] {
    [moment.changes, moment.time.to_bits(), time.to_bits()]
}

fn bits(motion: &Motion) -> [u64; 6] {
    let Motion {
        position,
        velocity,
        angle,
        spin,
    } = *motion;
    [position.x, position.y, velocity.x, velocity.y, angle, spin].map(f64::to_bits)
}

fn key(moment: Moment, question: Question) -> u128 {
    let asked = match question {
        Question::ActingTime(time) => [0, time.to_bits(), 0, 0],
        Question::Motion(slot, time) => [1, slot as u64, time.to_bits(), 0],
        Question::Near(centre, radius) => {
            [2, centre.x.to_bits(), centre.y.to_bits(), radius.to_bits()]
        }
        Question::IsPassing(slot, other, overlap) => {
            let (kind, index) = match other {
                ContactTarget::Body(slot) => (3, slot),
                ContactTarget::Wall(side) => (4, side as usize),
                ContactTarget::Obstacle(index) => (5, index),
            };
            [kind, slot as u64, index as u64, overlap.to_bits()]
        }
    };
    let words = [
        moment.changes,
        moment.time.to_bits(),
        asked[0],
        asked[1],
        asked[2],
        asked[3],
    ];
    hash_128(words.map(u64::to_le_bytes).as_flattened())
}
