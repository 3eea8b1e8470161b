//! Which contacts a run needs to be told of.

use carom_model::{DrawnShape, Force, Partner, Scene, TableId, Trigger};
use carom_physics::Watch;

use crate::log::Record;

/// Contacts cost time, so the solver reports only those that something asks for.
pub fn watch(scene: &Scene, record: Record) -> Watch {
    let tracked = &scene.tracked;
    let mut watch = Watch {
        hits: record.events
            || record.hits
            || tracked.bounces
            || tracked.since_hit
            || !tracked.hits.is_empty(),
        passing_pairs: (record.events && !record.is_brief)
            || tracked.since_hit
            || tracked
                .hits
                .iter()
                .any(|group| group.is_none_or(TableId::is_bodies)),
        enclosures: record.events && !record.is_brief,
        touches: tracked.touches,
        impulses: tracked.impulses,
        reactions: tracked.forces,
    };
    // A track has a corner at each bounce.
    watch.hits |= record.visuals
        && scene
            .style
            .drawings
            .iter()
            .any(|drawing| matches!(drawing.shape, DrawnShape::Track { .. }));
    if record.visuals && scene.has_squash() {
        (watch.hits, watch.touches) = (true, true);
    }
    // A bounce changes what such a field does.
    watch.hits |= scene.physics.forces.iter().any(Force::reads_velocity);
    for rule in &scene.rules {
        match rule.trigger {
            Trigger::Hit(partner) | Trigger::Touch(partner) => {
                watch.hits = true;
                watch.passing_pairs |= matches!(
                    partner,
                    Partner::Anything | Partner::AnyBody | Partner::Table(TableId::Bodies(_))
                );
            }
            Trigger::Exit(partner) => {
                watch.enclosures |= matches!(partner, Partner::AnyObstacle | Partner::Table(_))
            }
            // It is tested after each bounce, whatever else is watched.
            Trigger::Condition => watch.hits = true,
            _ => {}
        }
    }
    watch
}
