//! Errors and warnings, as Python has them.

use std::collections::BTreeSet;
use std::ffi::CString;

use carom_base::error::{Diagnostic, Error, printable};
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::{create_exception, prelude::*};

create_exception!(
    carom,
    SceneError,
    PyValueError,
    "A scene or an option is wrong, or the work could not be finished."
);
create_exception!(
    carom,
    SceneWarning,
    PyUserWarning,
    "Something in a scene is doubtful."
);

/// Says where a mistake is in the caller's own terms.
#[derive(Clone, Default)]
pub struct Places {
    /// The name of the scene's text.
    pub name: String,
    /// If that text was written from a dict: for each line, the path of its value.
    pub paths: Vec<String>,
}

impl Places {
    pub fn error(&self, error: &Error) -> PyErr {
        let mut messages: Vec<String> = error
            .diagnostics()
            .iter()
            .map(|one| self.text(one))
            .collect();
        // The items of one changed value all have its place.
        messages.dedup();
        SceneError::new_err(messages.join("\n\n"))
    }

    /// Gives each once, as from the line that called the package.
    pub fn warn<'a>(
        &self,
        py: Python,
        warnings: impl IntoIterator<Item = &'a Diagnostic>,
    ) -> PyResult<()> {
        /// Many seeds may each have a warning with numbers of its own.
        const MOST: usize = 20;
        let mut given = BTreeSet::new();
        for warning in warnings {
            if given.len() < MOST && given.insert(&warning.message) {
                let text = CString::new(self.text(warning).trim_start_matches("warning: "))?;
                PyErr::warn(py, &py.get_type::<SceneWarning>(), &text, 2)?;
            }
        }
        Ok(())
    }

    fn text(&self, diagnostic: &Diagnostic) -> String {
        let Some(place) = self.place(diagnostic) else {
            return diagnostic.render(false);
        };
        let is_about_own_line =
            |note: &String| note.contains(&format!(" {}:", self.name)) && !self.paths.is_empty();
        let named = Diagnostic {
            message: format!("{}: {}", printable(place), diagnostic.message),
            location: None,
            notes: diagnostic
                .notes
                .iter()
                .filter(|note| !is_about_own_line(note))
                .cloned()
                .collect(),
            ..diagnostic.clone()
        };
        named.render(false)
    }

    /// `None` if it is in a text that the caller wrote.
    fn place(&self, diagnostic: &Diagnostic) -> Option<String> {
        let location = diagnostic.location.as_ref()?;
        if location.file == self.name {
            return self.paths.get(location.line - 1).cloned();
        }
        let option = Some(&location.text).filter(|_| location.file == "command line")?;
        match option.strip_prefix("--set ") {
            Some(setting) => Some(setting.split('=').next()?.to_owned()),
            None => Some(format!("`{}`", option.strip_prefix("--show ")?)),
        }
    }
}
