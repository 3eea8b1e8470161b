//! The arrays that there are.

use std::str::FromStr;

use carom_base::error::{Error, Result, printable};
use carom_model::Scene;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArrayKind {
    Frames,
    Masks,
    Flow,
    Boxes,
    States,
    Events,
}

impl ArrayKind {
    pub const ALL: [ArrayKind; 6] = [
        ArrayKind::Frames,
        ArrayKind::Masks,
        ArrayKind::Flow,
        ArrayKind::Boxes,
        ArrayKind::States,
        ArrayKind::Events,
    ];

    pub fn name(self) -> &'static str {
        match self {
            ArrayKind::Frames => "frames",
            ArrayKind::Masks => "masks",
            ArrayKind::Flow => "flow",
            ArrayKind::Boxes => "boxes",
            ArrayKind::States => "states",
            ArrayKind::Events => "events",
        }
    }

    /// Whether it says where in the picture the bodies are.
    pub fn needs_silhouettes(self) -> bool {
        matches!(self, ArrayKind::Masks | ArrayKind::Flow | ArrayKind::Boxes)
    }

    pub fn check(self, scene: &Scene) -> Result<()> {
        if scene.is_film() && self.needs_silhouettes() {
            let message = format!(
                "a film has no `{}`, since its shots overlap and each has its own bodies",
                self.name()
            );
            return Err(Error::input(message).hint("ask for those of a shot's scene"));
        }
        Ok(())
    }
}

impl FromStr for ArrayKind {
    type Err = String;

    fn from_str(name: &str) -> Result<ArrayKind, String> {
        let is_named = |kind: &ArrayKind| kind.name().eq_ignore_ascii_case(name.trim());
        ArrayKind::ALL.into_iter().find(is_named).ok_or_else(|| {
            let known = ArrayKind::ALL.map(ArrayKind::name).join(", ");
            format!(
                "there is no array named `{}`: choose from {known}",
                printable(name)
            )
        })
    }
}
