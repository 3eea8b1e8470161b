//! Which contacts a run needs to be told of.

use super::log::Record;
use super::solver::Watch;
use crate::model::{Partner, Scene, TableId, TextPart, Trigger};

/// Contacts cost time, so the solver reports only those that something asks for.
pub fn watch(scene: &Scene, record: Record) -> Watch {
    let mut watch = Watch {
        hits: record.events,
        passing_pairs: record.events,
        enclosures: record.events,
    };
    for rule in &scene.rules {
        match rule.trigger {
            Trigger::Hit(partner) => {
                watch.hits = true;
                watch.passing_pairs |= matches!(
                    partner,
                    Partner::Anything | Partner::AnyBody | Partner::Table(TableId::Bodies(_))
                );
            }
            Trigger::Exit(partner) => {
                watch.enclosures |= matches!(partner, Partner::AnyObstacle | Partner::Table(_));
            }
        }
    }
    for part in scene.captions.iter().flat_map(|caption| &caption.parts) {
        if let TextPart::Hits(table) = part {
            watch.hits = true;
            watch.passing_pairs |= !matches!(table, Some(TableId::Obstacles(_)));
        }
    }
    watch
}
