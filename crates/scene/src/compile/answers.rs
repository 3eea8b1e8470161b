//! What the formulas of a film read of the shots that have been run.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use carom_base::formula::{FormulaError, Type};
use carom_media::decode::Sheet;

/// By the name of the shot.
pub type ShotAnswers = BTreeMap<String, Rc<Answers>>;

/// By what is asked about, and by the identity of the formula.
pub type Answers = BTreeMap<(About, String), Result<Answer, FormulaError>>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum About {
    Scene,
    /// The item of each row of the table with this name.
    Rows(String),
    /// An end of the stretch that a shot shows.
    Stretch,
}

pub struct Answer {
    pub kind: Type,
    /// For a question about rows.
    pub sheet: Option<Arc<Sheet>>,
    /// By row of that sheet. An answer about the scene has only row 0.
    pub values: BTreeMap<usize, AnswerValue>,
}

/// A text is kept as such, since each scene has its own numbers for texts.
pub enum AnswerValue {
    Number(f64),
    Text(Arc<str>),
}
