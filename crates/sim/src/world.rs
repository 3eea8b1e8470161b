//! Runs a scene: contacts and timers, in order of time.

use std::collections::BTreeSet;
use std::sync::Arc;

use carom_base::error::{Diagnostic, Error, Result};
use carom_base::geom::TOUCHING;
use carom_model::{Item, Scene, SceneAction};
use carom_physics::{Contact, ContactKind, ContactTarget};

use crate::log::{Cue, Event, Record};
use crate::prepass_results::{MotionSource, PrepassResults};
use crate::rules::{Rules, retry_growth, swell};
use crate::spawn::{Births, add_parts, edges};
use crate::state::State;
use crate::supervisor::Supervisor;
use crate::timers::Timer;
use crate::{choice, forces as mechanics};

/// A clone carries on with the very motion of the original.
#[derive(Clone)]
pub struct World {
    state: State,
    births: Births,
    rules: Rules,
    motion: MotionSource,
    /// How many have been taken.
    taken_cues: usize,
}

impl World {
    pub(super) fn new(
        scene: &Arc<Scene>,
        prepass_results: &Arc<PrepassResults>,
        record: Record,
    ) -> World {
        World::with_motion(scene, prepass_results, record, &prepass_results.motion)
    }

    /// A world at time 0 that needs no prepass: it has no picture colours and no axes.
    pub fn simulated(scene: &Arc<Scene>, record: Record) -> World {
        let prepass_results = PrepassResults::of_motion(MotionSource::Simulated, None);
        World::new(scene, &Arc::new(prepass_results), record)
    }

    fn with_motion(
        scene: &Arc<Scene>,
        prepass_results: &Arc<PrepassResults>,
        record: Record,
        motion: &MotionSource,
    ) -> World {
        let (solver, motion) = choice::solver(scene, motion, record);
        let mut state = State::new(scene, prepass_results, record, solver);
        let births = Births::new(&mut state);
        edges::plan_sweep(&mut state);
        if scene.has_mechanics() {
            state.timers.set(0.0, Timer::Links);
            state.timers.set(0.0, Timer::Kick);
            mechanics::plan_mechanisms(&mut state);
        }
        state.sample_tracks();
        if state.changes.is_some() {
            state.timers.set(0.0, Timer::Start);
            state.timers.set(0.0, Timer::Tick);
        }
        let rules = Rules::new(scene);
        if rules.touches.are_watched() {
            state.timers.set(0.0, Timer::Touches);
        }
        World {
            state,
            births,
            rules,
            motion,
            taken_cues: 0,
        }
    }

    /// The memory of a clone, in bytes, and rather too many than too few.
    pub fn footprint(&self) -> usize {
        self.state.footprint(&self.motion)
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Runs to the simulated time `until`: through the births and deaths at that very time, but not its contacts.
    pub fn advance(&mut self, until: f64) -> Result<()> {
        self.run_and_show(|world| world.run_through_pauses(until))
    }

    /// Runs to a time of the clip, which may fall in a pause.
    pub fn advance_clip(&mut self, clip: f64) -> Result<()> {
        self.run_and_show(|world| world.run_looking(clip))
    }

    /// If a replay cannot show where `run` leads, the scene is simulated after all.
    fn run_and_show(&mut self, run: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        let reached = self.state.shown_clip;
        let outcome = run(self);
        let state = &mut self.state;
        if state
            .solver
            .show(state.time, state.population.slots().len())
        {
            return outcome;
        }
        let supervisor = state.prepass_results.supervisor.as_ref();
        if let Some(supervisor) = supervisor.filter(|supervisor| !supervisor.allows_misses()) {
            supervisor.note_miss();
            return Err(Error::failed("the replay lacks an answer"));
        }
        let mut world = World::with_motion(
            &state.scene,
            &state.prepass_results,
            state.log.record,
            &MotionSource::Simulated,
        );
        // A second at a time, so that what is drawn only for a while does not pile up.
        while world.state.shown_clip < reached {
            world.run_looking(reached.min(world.state.shown_clip + state.scene.clock.second))?;
        }
        let outcome = run(&mut world);
        let cues = &mut world.state.log.cues;
        cues.drain(..self.taken_cues.min(cues.len()));
        world.taken_cues = self.taken_cues;
        *self = world;
        outcome
    }

    fn run_through_pauses(&mut self, until: f64) -> Result<()> {
        while self.run_or_pause(until)? {}
        self.state.shown_clip = self.state.running_clip();
        Ok(())
    }

    fn run_looking(&mut self, clip: f64) -> Result<()> {
        while let Some(due) = self.state.next_look().filter(|&due| due <= clip) {
            self.run_to_clip(due)?;
            self.state.look();
        }
        self.run_to_clip(clip)?;
        let now = self.state.effect_time();
        if let Some(visuals) = &mut self.state.visuals {
            visuals.placed.expire(now);
            visuals.sparks.expire(now);
        }
        Ok(())
    }

    fn run_to_clip(&mut self, clip: f64) -> Result<()> {
        loop {
            let paced = self
                .state
                .slow_motion
                .paced_at(clip - self.state.pauses.total);
            let until = self.state.scene.pacing.time_at(paced);
            if until < self.state.time || !self.run_or_pause(until)? {
                break;
            }
        }
        self.state.shown_clip = clip;
        Ok(())
    }

    /// True if a pause has begun on the way to `until`.
    fn run_or_pause(&mut self, until: f64) -> Result<bool> {
        self.state.is_acting = true;
        let outcome = self.run_to(until);
        self.state.is_acting = false;
        self.state.mechanics.potentials.take();
        self.state.started_solver.take();
        outcome?;
        let held = self.state.pauses.begin(until);
        self.state.time = held.unwrap_or(self.state.time);
        Ok(held.is_some())
    }

    fn run_to(&mut self, until: f64) -> Result<()> {
        loop {
            let supervisor = self.state.prepass_results.supervisor.as_ref();
            if supervisor.is_some_and(Supervisor::is_stopped) {
                return Err(Error::failed("the run was stopped"));
            }
            if self.state.scene.has_mechanics() {
                self.settle_mechanics()?;
            }
            let until = self
                .state
                .pauses
                .pending
                .map_or(until, |pause| pause.limit.min(until));
            let stop = self
                .state
                .timers
                .next_time()
                .map_or(until, |due| due.min(until));
            if let Some(mut contact) = self.state.solver.advance(stop)? {
                self.state.time = contact.time;
                contact.touch.point = self.state.wrap().on_canvas(contact.touch.point);
                self.handle_contact(&contact)?;
                continue;
            }
            self.state.time = stop;
            match self.state.timers.pop_due(stop) {
                Some(timer) => self.handle_timer(timer)?,
                None => return Ok(()),
            }
        }
    }

    /// It waits for the last timer of an instant, so that many changes cost no more than one.
    fn settle_mechanics(&mut self) -> Result<()> {
        let state = &mut self.state;
        state.mechanics.potentials.take();
        if state.timers.next_time().is_none_or(|due| due > state.time) {
            mechanics::settle(state)?;
        }
        Ok(())
    }

    pub fn advance_to_frame(&mut self, frame: u32) -> Result<()> {
        self.advance_clip(self.state.scene.clock.time(frame.into()))
    }

    /// When a `stop` rule ends the scene, once one has fired.
    pub fn end(&self) -> Option<f64> {
        self.rules.end()
    }

    /// Whether a `stop` rule has ended the scene before now.
    pub fn has_ended(&self) -> bool {
        self.end().is_some_and(|end| end < self.state.time)
    }

    /// Takes the events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.state.log.events)
    }

    /// Takes the cues since the last call.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        self.taken_cues += self.state.log.cues.len();
        std::mem::take(&mut self.state.log.cues)
    }

    /// What the user should know about the run so far.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.state.solver.warnings();
        warnings.extend(self.state.mechanics.warning.clone());
        warnings.extend(self.state.hidden_warning.get().cloned());
        warnings.extend(self.births.warning.clone());
        warnings.extend(self.unheard_rules());
        warnings
    }

    /// A warning for each rule with a `play` that has not fired in any copy of its part, once the scene is at its end.
    fn unheard_rules(&self) -> Vec<Diagnostic> {
        let state = &self.state;
        let clock = state.scene.clock;
        let is_ending = self
            .end()
            .is_some_and(|end| end < state.time + clock.time(1.0));
        if !is_ending && state.shown_clip < clock.time((clock.frames - 1).into()) {
            return Vec::new();
        }
        let is_play = |action: &SceneAction| matches!(action, SceneAction::Play(_));
        let rules = state.scene.rules.iter().zip(&state.firings);
        let fired = rules.clone().filter(|(_, firings)| firings.count > 0);
        let mut settled: BTreeSet<_> = fired.map(|(rule, _)| &rule.title).collect();
        rules
            .filter(|(rule, _)| {
                rule.scene_actions.iter().any(is_play) && settled.insert(&rule.title)
            })
            .map(|(rule, _)| {
                let name = &state.scene.name;
                let message = format!(
                    "{name}: the rule {} never fires, so its `play` is not heard",
                    rule.title
                );
                Diagnostic::warning(message).hint("`carom trace --events` lists what does happen")
            })
            .collect()
    }

    fn handle_timer(&mut self, timer: Timer) -> Result<()> {
        let state = &mut self.state;
        match timer {
            Timer::Death(id) => {
                if let Some(slot) = state.population.slot_of(id) {
                    state.remove(slot);
                }
            }
            Timer::Sweep => edges::sweep(state),
            Timer::Emitter(emitter) => self.births.emit(state, emitter)?,
            Timer::Spawns => self.births.retry_spawns(state)?,
            Timer::Parts => add_parts(state)?,
            Timer::Touches => self.rules.tick_touches(state, &mut self.births)?,
            Timer::Swelling => swell(state),
            Timer::Growth => retry_growth(state),
            Timer::Vanishing(index) => {
                if state
                    .scenery()
                    .obstacle(index)
                    .vanishes_at
                    .is_some_and(|due| due <= state.time)
                {
                    state.remove_obstacle(index, Item::None);
                }
            }
            Timer::Links => return mechanics::settle(state),
            Timer::Mechanisms => {
                mechanics::plan_mechanisms(state);
                mechanics::update_ropes(state);
                return mechanics::update_motors(state);
            }
            Timer::Kick => return mechanics::kick(state, &self.motion),
            Timer::Track => {
                state.sample_tracks();
                return Ok(());
            }
            // Slots are not closed up after these, or a rule that only counts would change the order of events.
            Timer::Start | Timer::Rule(..) | Timer::Tick => {
                return self.rules.handle_timer(state, &mut self.births, timer);
            }
        }
        self.rules.settle(state, &mut self.births, false)?;
        if state.population.has_many_dead() {
            state.compact();
        }
        Ok(())
    }

    fn handle_contact(&mut self, contact: &Contact) -> Result<()> {
        let state = &mut self.state;
        state.log.hits += u64::from(contact.kind == ContactKind::Hit);
        if let (ContactKind::Exit, ContactTarget::Wall(side)) = (contact.kind, contact.other) {
            if edges::is_first_exit(state, contact.slot, side) {
                self.rules
                    .handle_contact(state, &mut self.births, contact)?;
            }
            edges::remove_if_gone(state, contact.slot, TOUCHING);
        } else {
            self.rules
                .handle_contact(state, &mut self.births, contact)?;
        }
        self.rules.settle(state, &mut self.births, false)
    }
}

#[cfg(test)]
mod tests {
    use carom_scene::{LoadOptions, Source, load};

    use super::*;

    const SCENE: &str = "walls.bottom.open = true
        world = { gravity = 400, restitution = 0.8, max_bodies = 60 }
        obstacle = [{ name = 'ring', shape = 'ring', radius = 170, gap = 25, spin = 60 },
            { name = 'pegs', shape = 'disc', count = 4, layout = 'grid', spacing = 70, radius = 6 }]
        ball = [{ name = 'a', count = 40, rate = 25, inside = 'ring', radius = 7, speed = 200, lifetime = 3 }]
        rule = [{ with = 'pegs', after = 30, remove = 'other' }, { with = 'ring', grow = 0.1 },
            { on = 'exit', with = 'ring', spawn = { from = 'a', count = 2 } }]";

    /// Everything that happens up to a frame, to the last bit.
    fn run_on(world: &mut World, frame: u32) -> String {
        world.advance_to_frame(frame).unwrap();
        let events = world.take_events();
        let bodies: Vec<_> = world
            .state()
            .bodies()
            .map(|body| (body.id, body.motion))
            .collect();
        assert!(events.len() > 100 && bodies.len() > 5);
        format!("{events:?} {bodies:?}")
    }

    #[test]
    fn a_clone_carries_on_as_the_original_does() {
        for solver in [
            "world.solver=exact",
            "world.solver=rigid",
            "world.friction=0.4",
            "world.solver=grains",
        ] {
            let source = Source::from_text(SCENE);
            let options = LoadOptions {
                settings: vec![solver.to_owned()],
                ..LoadOptions::default()
            };
            let scene = load(&source, &options).scene.unwrap();
            let mut original = World::simulated(
                &scene,
                Record {
                    events: true,
                    ..Record::default()
                },
            );
            let mut clones = Vec::new();
            // Between steps of the rigid solver, and on them.
            for time in [0.0, 0.7021, 1.5, 2.9013] {
                original.advance(time).unwrap();
                clones.push(original.clone());
            }
            let expected = run_on(&mut original, 220);
            for mut clone in clones {
                assert!(run_on(&mut clone, 220) == expected, "{solver}");
            }
        }
    }
}
