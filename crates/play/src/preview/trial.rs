//! What a viewer has put in place of a scene's own values.

use std::collections::BTreeMap;

use carom_base::shell::shell_word;
use carom_scene::{LoadOptions, WrittenVar};

#[derive(Clone, Default, PartialEq)]
pub struct Trial {
    pub seed: Option<i64>,
    /// By name, as typed.
    pub vars: BTreeMap<String, String>,
}

impl Trial {
    /// Without a `text` it goes back to the scene's own.
    pub fn set_seed(&mut self, text: Option<&str>) -> Result<(), &'static str> {
        let seed = text.map(|text| text.trim().parse()).transpose();
        self.seed = seed.map_err(|_| "a seed is a whole number of up to 18 digits")?;
        Ok(())
    }

    /// `options` with this in them, for a scene that has these `vars`.
    pub fn applied(&self, options: &LoadOptions, vars: &[WrittenVar]) -> LoadOptions {
        let mut options = options.clone();
        options.seed = self.seed.or(options.seed);
        for var in vars {
            if let Some(text) = self.vars.get(&var.name) {
                let key = format!("vars.{}=", var.name);
                options
                    .settings
                    .retain(|setting| !setting.starts_with(&key));
                options.settings.push(var.setting(text));
            }
        }
        options
    }

    /// Forgets all vars but these. Only a sound scene shows that a var is gone: a typo can hide it too.
    pub fn keep_only(&mut self, vars: &[WrittenVar]) {
        self.vars
            .retain(|name, _| vars.iter().any(|var| var.name == *name));
    }
}

/// The command that renders the scene at `path` with these options.
pub fn render_command(path: &str, options: &LoadOptions) -> String {
    format!("carom render {}{}", shell_word(path), options.flags())
}
