//! Errors and warnings, for an editor to underline.

use std::path::Path;

use carom_base::error::Diagnostic;
use carom_media::files::MemoryFiles;
use serde_json::{Value, json};

/// The page's `Problem`. Its columns count UTF-16 code units, as JavaScript does.
pub fn problem(diagnostic: &Diagnostic) -> Value {
    let place = diagnostic.location.as_ref().map(|location| {
        let column = |byte: usize| location.text[..byte].encode_utf16().count();
        json!({
            "file": MemoryFiles::key(Path::new(&location.file)),
            "line": location.line,
            "from": column(location.marked.start),
            "to": column(location.marked.end),
        })
    });
    json!({
        "isError": diagnostic.is_error,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "place": place,
    })
}
