//! Events as the records of a NumPy array.

use crate::trace::EventRow;

/// The name and the NumPy type of each field.
pub const EVENT_FIELDS: [(&str, &str); 9] = [
    ("seed", "<i8"),
    ("frame", "<i8"),
    ("time", "<f8"),
    ("kind", "<U6"),
    ("id", "<i8"),
    ("other", "<U20"),
    ("x", "<f8"),
    ("y", "<f8"),
    ("speed", "<f8"),
];

/// Appends its record. A missing frame or id is −1, and a missing speed NaN.
pub fn pack_event(seed: i64, event: &EventRow, bytes: &mut Vec<u8>) {
    bytes.extend(seed.to_le_bytes());
    bytes.extend(event.frame.map_or(-1, i64::from).to_le_bytes());
    bytes.extend(event.time.to_le_bytes());
    pack_text(event.kind, 6, bytes);
    bytes.extend(event.id.map_or(-1, |id| id as i64).to_le_bytes());
    pack_text(&event.other, 20, bytes);
    for value in [
        event.position[0],
        event.position[1],
        event.speed.unwrap_or(f64::NAN),
    ] {
        bytes.extend(value.to_le_bytes());
    }
}

/// NumPy's texts are UTF-32, padded with zeros.
fn pack_text(text: &str, length: usize, bytes: &mut Vec<u8>) {
    let signs = text.chars().map(u32::from).chain(std::iter::repeat(0));
    bytes.extend(signs.take(length).flat_map(u32::to_le_bytes));
}
