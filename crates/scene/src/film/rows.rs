//! A shot's `rows`.

use std::collections::BTreeMap;
use std::sync::Arc;

use carom_base::formula::{Type, is_true};
use carom_media::decode::Sheet;

use crate::compile::{Row, Scope, Symbols, When};
use crate::syntax::{Node, Problems, Slot, Value};

/// By the name of each table that has data: its whole sheet, and the rows that make items.
pub type KeptRows = BTreeMap<String, (Arc<Sheet>, Vec<usize>)>;

/// The rows for which `formula` holds. `film` has the answers of the earlier shots.
pub fn select(
    formula: &Node,
    table: &str,
    sheet: &Sheet,
    film: &Symbols,
    problems: &mut Problems,
) -> Option<Vec<usize>> {
    let slot = Slot {
        table: "rows",
        ..Slot::new(table)
    };
    let text = String::read(formula, slot, problems)?;
    let mut rows = Vec::new();
    for index in 0..sheet.rows {
        let row = Some(Row {
            index,
            sheet: Some(sheet),
        });
        let scope = Scope {
            row,
            ..Scope::of_scene(film, film.seed.named("rows").nth(index as u64))
        };
        let compiled = scope.formula(
            &text,
            Some(Type::Number),
            &slot.site(formula.span(), When::Load),
        );
        let compiled = compiled.map_or_else(
            |mistake| problems.mistake(formula.span(), &text, mistake),
            Some,
        )?;
        rows.extend(film.work_out(&compiled).is_ok_and(is_true).then_some(index));
    }
    if rows.is_empty() {
        return problems.error(
            formula.span(),
            format!("this keeps no row of `{table}`"),
            "at least one must go on",
        );
    }
    Some(rows)
}
