//! The times at which the camera and the charts take in the world.

use std::sync::Arc;

use crate::state::State;
use crate::visuals::Reading;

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
        let charts = if visuals.charts.is_empty() {
            f64::INFINITY
        } else {
            clock.time(visuals.chart_frame.into())
        };
        Some([camera, charts])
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
        visuals.chart_frame += 1;
    }
}
