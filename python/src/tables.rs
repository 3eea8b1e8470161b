//! The columns of a trace.

use carom_base::error::{Diagnostic, Result};
use carom_play::Animation;
use carom_play::trace::{BODY_COLUMNS, Tracer, value_of};
use carom_sim::{Answer, Record};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::memory::FreeMemory;

/// What a row of bodies takes, with room for its lists to grow and for Python's copy of its colour.
const ROW_BYTES: f64 = 400.0;

pub enum Column {
    Whole(Vec<i64>),
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

pub type Table = Vec<(String, Column)>;

pub fn of_bodies(animation: &Animation, frames: &[u32]) -> Result<(Table, Vec<Diagnostic>)> {
    let free = FreeMemory::now();
    let mut tracer = Tracer::new(animation, Record::default());
    let (mut numbers, mut times, mut ids, mut colors) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut values = BODY_COLUMNS.map(|_| Vec::new());
    for &frame in frames {
        let state = tracer.state_at(frame)?;
        free.after(
            (ids.len() as f64 + state.tally(None).count as f64) * ROW_BYTES,
            "ask for fewer `frames`",
        )?;
        for seen in state.bodies() {
            numbers.push(frame.into());
            times.push(state.time_in_units());
            ids.push(seen.id as i64);
            colors.push(seen.color.to_string());
            for (column, (_, property)) in values.iter_mut().zip(BODY_COLUMNS) {
                column.push(value_of(state, &seen, property));
            }
        }
    }
    let mut table = vec![
        ("frame", Column::Whole(numbers)),
        ("time", Column::Numbers(times)),
        ("id", Column::Whole(ids)),
    ];
    for ((name, _), column) in BODY_COLUMNS.into_iter().zip(values) {
        if name == "kinetic" {
            table.push(("color", Column::Texts(std::mem::take(&mut colors))));
        }
        table.push((name, Column::Numbers(column)));
    }
    let table = table
        .into_iter()
        .map(|(name, column)| (name.to_owned(), column));
    Ok((table.collect(), tracer.warnings()))
}

/// `formulas` are the queries that the scene was loaded with.
pub fn of_formulas(
    animation: &Animation,
    frames: &[u32],
    formulas: Vec<String>,
) -> Result<(Table, Vec<Diagnostic>)> {
    let mut tracer = Tracer::for_formulas(animation)?;
    let mut times = Vec::new();
    // A formula always gives numbers, or always texts.
    let mut answers = vec![(Vec::new(), Vec::new()); formulas.len()];
    for &frame in frames {
        let state = tracer.state_at(frame)?;
        times.push(state.time_in_units());
        for (answer, (numbers, texts)) in state.answers().into_iter().zip(&mut answers) {
            match answer {
                Answer::Number(number) => numbers.push(number),
                Answer::Text(text) => texts.push(text),
            }
        }
    }
    let mut table = vec![
        (
            "frame".to_owned(),
            Column::Whole(frames.iter().map(|&frame| frame.into()).collect()),
        ),
        ("time".to_owned(), Column::Numbers(times)),
    ];
    for (formula, (numbers, texts)) in formulas.into_iter().zip(answers) {
        let column = if texts.is_empty() {
            Column::Numbers(numbers)
        } else {
            Column::Texts(texts)
        };
        table.push((formula, column));
    }
    Ok((table, tracer.warnings()))
}

pub fn to_dict(py: Python, table: Table) -> PyResult<Bound<PyDict>> {
    let columns = PyDict::new(py);
    for (name, column) in table {
        match column {
            Column::Whole(values) => columns.set_item(name, values.into_pyarray(py)),
            Column::Numbers(values) => columns.set_item(name, values.into_pyarray(py)),
            Column::Texts(values) => columns.set_item(
                name,
                py.import("numpy")?.call_method1("array", (values, "U"))?,
            ),
        }?;
    }
    Ok(columns)
}
