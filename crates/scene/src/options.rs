//! What a command changes in a scene, and asks of it.

use carom_base::shell::shell_word;

use crate::syntax::overrides::Cell;

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub seed: Option<i64>,
    /// `KEY=VALUE`, applied in order.
    pub settings: Vec<String>,
    /// Those of one row of a series. They are applied after `settings`.
    pub cells: Vec<Cell>,
    /// If the scene is to be drawn, its picture's size is checked at this scale.
    pub scale: Option<f64>,
    pub queries: Vec<Query>,
}

impl LoadOptions {
    /// With the seed as the last.
    pub fn all_settings(&self) -> Vec<String> {
        let seed = self.seed.map(|seed| format!("seed={seed}"));
        self.settings.iter().cloned().chain(seed).collect()
    }

    /// Each `--set`, and then each query, as it stands on the command line.
    pub fn as_typed(&self) -> Vec<String> {
        let settings = self
            .all_settings()
            .into_iter()
            .map(|setting| format!("--set {setting}"));
        settings
            .chain(
                self.queries
                    .iter()
                    .map(|query| format!("{} {}", query.flag, query.text)),
            )
            .collect()
    }

    /// The flags that give these options on a command line, each after a space.
    pub fn flags(&self) -> String {
        let seed = self.seed.map(|seed| format!(" --seed {seed}"));
        let settings = self
            .settings
            .iter()
            .map(|setting| format!(" --set {}", shell_word(setting)));
        seed.into_iter().chain(settings).collect()
    }
}

/// A formula that a command asks about.
#[derive(Clone, Debug)]
pub struct Query {
    /// The option that gave it.
    pub flag: &'static str,
    pub text: String,
    /// If not, it may also be text or a colour.
    pub is_number: bool,
}
