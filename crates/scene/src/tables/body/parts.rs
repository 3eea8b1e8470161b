//! What a table of parts may not have, and the room that its owners need for it.

use carom_base::span::Span;
use carom_model::{Facts, Template};

use super::keys::BodyKeys;
use crate::syntax::Problems;

/// This many parts of a table stand for all.
const SAMPLES: u64 = 256;

pub fn check_keys(keys: &BodyKeys, passes: bool, problems: &mut Problems) {
    let of_motion = [
        ("velocity", keys.velocity.span),
        ("speed", keys.speed.span),
        ("spin", keys.spin.span),
        ("acceleration", keys.acceleration.span),
        ("fixed", keys.fixed.span),
        ("rotates", keys.rotates.span),
        ("inside", keys.inside.span),
        ("start", keys.start.span),
        ("rate", keys.rate.span),
    ];
    for (key, span) in of_motion.into_iter().filter(|key| key.1 != Span::NONE) {
        problems.reject(
            span,
            format!("`{key}` does not apply to a part"),
            "a part is born with its owner and moves with it: write that there",
        );
    }
    let of_matter = [
        ("mass", keys.mass.span),
        ("inertia", keys.inertia.span),
        ("restitution", keys.restitution.span),
        ("friction", keys.friction.span),
        ("drag", keys.drag.span),
    ];
    for (key, span) in of_matter.into_iter().filter(|_| passes) {
        problems.no_effect(span, key, "a part that passes changes no motion");
    }
}

/// How far the parts of a table reach from the origin of their owners.
pub fn reach(template: &Template, world: &dyn Facts) -> f64 {
    let reach_of = |index: u64| {
        let resolver = template.resolver(index, 0, world);
        resolver.vars();
        template
            .written_position(&resolver, 0)
            .unwrap_or_default()
            .length()
            + template.body(&resolver).reach()
    };
    (0..template.count.clamp(1, SAMPLES))
        .map(reach_of)
        .fold(0.0, f64::max)
}
