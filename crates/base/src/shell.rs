//! Commands that users are meant to paste.

/// `text` as one argument of a command, for this system's shell.
pub fn shell_word(text: &str) -> String {
    let is_like_a_flag = text.len() > 1 && text.starts_with('-');
    let text = if is_like_a_flag {
        &format!("./{text}")
    } else {
        text
    };
    if cfg!(windows) {
        windows_word(text)
    } else {
        unix_word(text)
    }
}

fn is_plain(text: &str, signs: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || signs.contains(c))
}

fn unix_word(text: &str) -> String {
    if is_plain(text, "_-./=") {
        return text.to_owned();
    }
    // Closing and opening the quotes breaks up what a CI runner would take for a command.
    let quoted = text.replace('\'', "'\\''").replace("##", "#''#");
    let visible = |character: char| {
        if !character.is_control() {
            return character.to_string();
        }
        let bytes = character.to_string().into_bytes();
        let octal: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
        format!("'$'{octal}''")
    };
    format!("'{}'", quoted.chars().map(visible).collect::<String>())
}

/// Double quotes work in both cmd and PowerShell. Where PowerShell would expand something in them, only it is served.
fn windows_word(text: &str) -> String {
    if is_plain(text, "_-./\\:=") {
        text.to_owned()
    } else if text.contains(['$', '`']) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        // A backslash before the closing quote would take its meaning away.
        let final_backslashes = &text[text.trim_end_matches('\\').len()..];
        format!("\"{}{final_backslashes}\"", text.replace('"', "\"\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_words_are_quoted_as_its_shells_need() {
        assert_eq!(windows_word(r"C:\scenes\a.toml"), r"C:\scenes\a.toml");
        assert_eq!(
            windows_word(r"my scenes\it's.toml"),
            r#""my scenes\it's.toml""#
        );
        assert_eq!(windows_word(r"my goldens\"), r#""my goldens\\""#);
        assert_eq!(windows_word("it's $5"), "'it''s $5'");
    }
}
