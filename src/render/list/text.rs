//! Fills in the placeholders of captions and labels.

use crate::model::TextPart;
use crate::sim::{BodyState, State};

/// A label has a `body`, and a caption none.
pub fn fill_in(parts: &[TextPart], state: &State, frame: u32, body: Option<&BodyState>) -> String {
    let mut text = String::new();
    for part in parts {
        text += &match part {
            TextPart::Literal(literal) => literal.clone(),
            TextPart::Frame => frame.to_string(),
            TextPart::Time if state.scene.clock.second == 1.0 => format!("{:.2}", state.time()),
            TextPart::Time => state.time().to_string(),
            TextPart::Count(table) => state.tally(*table).count.to_string(),
            TextPart::Hits(table) => state.tally(*table).hits.to_string(),
            TextPart::Id => body.map_or(0, |body| body.id).to_string(),
            TextPart::Number => body
                .map_or(0, |body| u64::from(body.body.index) + 1)
                .to_string(),
        };
    }
    text
}
