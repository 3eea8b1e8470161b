//! What a command changes in a scene, and asks of it.

use carom_base::shell::shell_word;

use crate::syntax::Cell;
use crate::syntax::overrides::REPEATED;
use crate::tables::scene_keys;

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

/// The key that a column of a series sets, as `--set` takes it; `None` for a column that sets none.
pub fn key_of_column(name: &str) -> Option<String> {
    let mut steps: Vec<String> = name.split('.').map(|step| step.trim().to_owned()).collect();
    let first = steps[0].to_lowercase();
    let is_repeated = REPEATED.contains(&first.as_str());
    // `carom find` heads a column with a formula too, such as `time` or `ball.y`.
    let least_steps = match first.as_str() {
        "seed" | "include" => 1,
        _ if is_repeated => 3,
        _ => 2,
    };
    let is_plain = name
        .chars()
        .all(|next| next.is_alphanumeric() || "._- ".contains(next));
    if !is_plain || steps.len() < least_steps || !scene_keys().iter().any(|key| key.name == first) {
        return None;
    }
    // Only the names of tables and of vars are the user's own.
    for place in 0..steps.len() {
        if !((is_repeated && place == 1) || (place > 0 && steps[place - 1] == "vars")) {
            steps[place] = steps[place].to_lowercase();
        }
    }
    Some(steps.join("."))
}

/// The key that a column which sets none would set, but for a slip in its first word.
pub fn key_meant_by_column(name: &str) -> Option<String> {
    let (first, rest) = name.split_once('.')?;
    let is_close = |table: &str| strsim::osa_distance(&first.trim().to_lowercase(), table) == 1;
    let table = scene_keys().iter().find(|table| is_close(table.name))?;
    let key = key_of_column(&format!("{}.{rest}", table.name))?;
    let has_key = (table.keys)()
        .iter()
        .any(|known| key.split('.').skip(1).any(|step| step == known.name));
    (has_key || table.name == "vars").then_some(key)
}
