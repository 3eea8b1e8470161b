//! Commands that users are meant to paste.

/// `text` as one argument of a command, to paste into a shell.
pub fn shell_word(text: &str) -> String {
    let text = if text.len() > 1 && text.starts_with('-') {
        &format!("./{text}")
    } else {
        text
    };
    if !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "_-./=".contains(c))
    {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}
