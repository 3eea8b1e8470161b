//! Cells of the CSV that `trace --show` and `find` print.

use carom_base::error::{short, without_ci_commands};
use carom_sim::Answer;

/// Text stays text: a spreadsheet would run one that starts like a formula.
pub fn text_cell(text: &str) -> String {
    let mark = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        "'"
    } else {
        ""
    };
    format!("{mark}{}", without_ci_commands(text))
}

pub fn answer_cell(answer: &Answer) -> String {
    match answer {
        Answer::Number(value) if value.is_nan() => "nan".to_owned(),
        // Adding zero turns −0 into 0.
        Answer::Number(value) => short(value + 0.0),
        Answer::Text(text) => text_cell(text),
    }
}

/// With quotes where a cell needs them, and a line ending.
pub fn row(cells: impl IntoIterator<Item = String>) -> String {
    let quoted = |cell: String| {
        if cell.contains([',', '"', '\n', '\r']) {
            format!("\"{}\"", cell.replace('"', "\"\""))
        } else {
            cell
        }
    };
    cells.into_iter().map(quoted).collect::<Vec<_>>().join(",") + "\n"
}
