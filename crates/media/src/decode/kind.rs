//! Tells a file of a kind that carom does not read from a damaged one.

use file_format::FileFormat;

/// The kind of a file, in words; `None` if that is unknown, or one of `expected`.
pub fn other_than(expected: &[FileFormat], bytes: &[u8]) -> Option<String> {
    let format = FileFormat::from_bytes(bytes);
    let is_unknown = matches!(format, FileFormat::ArbitraryBinaryData | FileFormat::Empty);
    if is_unknown || expected.contains(&format) {
        return None;
    }
    Some(format!(
        "a file of the kind {} ({})",
        format.extension().to_uppercase(),
        format.name()
    ))
}
