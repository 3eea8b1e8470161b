//! The times at which the camera, the charts and `smooth` take in the world.

use carom_model::{Evaluator, Facts, Property, Quantity, Smoothed, Smoothing, Subject};
use std::sync::Arc;

use super::drawings::Instance;
use crate::state::State;
use crate::visuals::Reading;
use crate::visuals::Spring;

impl State {
    /// The next time of the clip at which the camera or a chart has to look.
    pub(crate) fn next_look(&self) -> Option<f64> {
        let [camera, charts] = self.next_looks()?;
        Some(camera.min(charts))
    }

    pub(super) fn next_looks(&self) -> Option<[f64; 2]> {
        let visuals = self.visuals.as_ref()?;
        let clock = self.scene.clock;
        let camera = visuals.follower.as_ref().map_or(f64::INFINITY, |follower| {
            follower.next_step() * clock.second
        });
        let charts = if visuals.charts.is_empty() && visuals.smoothed.is_empty() {
            f64::INFINITY
        } else {
            clock.time(visuals.next_frame.into())
        };
        Some([camera, charts])
    }

    /// Takes each value of a smoothing on by one frame. One that is new begins at its target.
    fn follow(&mut self, smoothing: &Smoothing) {
        let Some(visuals) = &self.visuals else { return };
        let evaluator = Evaluator::new(&*self);
        let step = |subject: Subject| {
            let value_of = |term| evaluator.term(term, smoothing.seed, subject);
            let target = Some(value_of(&smoothing.target)).filter(|target| target.is_finite())?;
            let index = evaluator.term(&Quantity::own(Property::Index), smoothing.seed, subject);
            let key = (self.id_of(subject.item), index as u64);
            let before = visuals.smoothed[smoothing.id].get(&key);
            Some((
                key,
                before.map_or(Spring::at_rest(target), |spring| {
                    spring.after(1.0 / self.scene.clock.fps, target, smoothing.seconds)
                }),
            ))
        };
        let springs = match smoothing.of {
            Smoothed::Scene => step(Subject::default()).into_iter().collect(),
            Smoothed::Members(group) => self
                .members(group)
                .into_iter()
                .map(Subject::of)
                .filter_map(step)
                .collect(),
            Smoothed::Drawing(index) => self
                .instances(index)
                .iter()
                .map(Instance::subject)
                .filter_map(step)
                .collect(),
        };
        if let Some(visuals) = &mut self.visuals {
            visuals.smoothed[smoothing.id] = springs;
        }
    }

    /// At the time that [`State::next_look`] gave.
    pub(crate) fn look(&mut self) {
        let Some([camera_due, charts_due]) = self.next_looks() else {
            return;
        };
        let scene = Arc::clone(&self.scene);
        let target = scene
            .style
            .camera
            .as_ref()
            .filter(|_| camera_due <= charts_due)
            .map(|camera| self.target(camera));
        if target.is_none() {
            scene
                .tracked
                .smoothings
                .iter()
                .for_each(|smoothing| self.follow(smoothing));
        }
        let readings: Vec<Reading> = scene
            .style
            .charts
            .iter()
            .filter(|_| target.is_none())
            .map(|chart| self.chart_reading(chart))
            .collect();
        let time = self.time_in_units();
        let Some(visuals) = &mut self.visuals else {
            return;
        };
        if let Some((follower, target)) = visuals.follower.as_mut().zip(target) {
            return follower.step(target);
        }
        // A run that is made to find the axes has none yet.
        for (index, &axes) in self.prepass_results.axes.iter().enumerate() {
            visuals.charts[index].add(
                &scene.style.charts[index],
                axes,
                (time, scene.clock.fps),
                &readings[index],
            );
        }
        visuals.next_frame += 1;
    }
}
