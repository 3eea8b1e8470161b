//! Text files.

/// UTF-8, or UTF-16 with a byte order mark as PowerShell and Excel write it. The error is the first bad line.
pub fn text(bytes: &[u8]) -> Result<String, usize> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        let before = text
            .split(char::REPLACEMENT_CHARACTER)
            .next()
            .unwrap_or_default();
        return Err(before.split('\n').count());
    }
    Ok(text.into_owned())
}
