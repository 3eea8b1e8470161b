//! How a command ended.

use carom_base::error::{Error, ErrorKind};

/// In rising order of what matters most to report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done,
    Different,
    Failed,
    BadInput,
    Interrupted,
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Exit {
        match error.kind() {
            ErrorKind::Input => Exit::BadInput,
            ErrorKind::ClosedPipe => Exit::Done,
            _ => Exit::Failed,
        }
    }
}
