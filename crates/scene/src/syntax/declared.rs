//! What `table!` declares of each key, for the code that goes through all of them.

#[derive(Clone, Copy)]
pub struct DeclaredKey {
    pub name: &'static str,
    /// The key's doc comment, in the manual's Markdown. A last sentence that begins with "Default:" explains the default.
    pub description: &'static str,
    /// As it is written in a scene; empty if it has none that can be written.
    pub default: &'static str,
    pub role: KeyRole,
    /// The keys of its value, if that is a table.
    pub keys: fn() -> &'static [DeclaredKey],
}

/// What a key does. It is declared with `as Looks`, and is [`KeyRole::Motion`] otherwise.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyRole {
    /// It may bear on the motion.
    Motion,
    /// It changes only the picture, the sound or the tests, so a preview need not simulate again.
    Looks,
    /// An action of a rule that may bear on the motion.
    Action,
    /// An action of a rule that changes only the picture or the sound.
    LooksAction,
}

impl KeyRole {
    pub fn moves_things(self) -> bool {
        matches!(self, KeyRole::Motion | KeyRole::Action)
    }

    pub fn is_action(self) -> bool {
        matches!(self, KeyRole::Action | KeyRole::LooksAction)
    }
}
