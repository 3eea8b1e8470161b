//! A series: one scene, rendered for each row of a sheet and for each of some seeds.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use carom_base::error::{Diagnostic, Error, Result, printable};
use carom_media::decode::{Column, Sheet};
use carom_scene::{self as scene, Cell, LoadOptions, Source};

use super::output::{Output, placeholders};
use super::takes::Seeds;

/// What `-o` can hold beside the columns of a sheet.
const OWN_PLACEHOLDERS: [&str; 3] = ["scene", "seed", "n"];

const MAX_TAKES: u64 = 1_000_000;
/// Of a cell in a file's name.
const MAX_NAME_BYTES: usize = 100;

/// Its takes are numbered by row, and then by seed.
pub struct Series {
    options: LoadOptions,
    seeds: Option<Seeds>,
    rows: Option<Rows>,
}

struct Rows {
    file: String,
    sheet: Arc<Sheet>,
    /// The columns that set a key: each one's place, and the key as `--set` takes it.
    keys: Vec<(usize, String)>,
}

impl Series {
    /// With the warnings about the sheet.
    pub fn new(
        source: &Source,
        options: LoadOptions,
        sheet: Option<&Path>,
        seeds: Option<Seeds>,
    ) -> Result<(Series, Vec<Diagnostic>)> {
        let mut warnings = Vec::new();
        let rows = sheet
            .map(|path| Rows::read(path, source, &options, &mut warnings))
            .transpose()?;
        let series = Series {
            options,
            seeds,
            rows,
        };
        let has_seed = series.seeds.is_some() || series.options.seed.is_some();
        if has_seed && series.column("seed").is_some() {
            return Err(Error::input("the seed is given twice")
                .hint("remove the column `seed`, or the flag"));
        }
        if series.len() > MAX_TAKES {
            return Err(Error::input("this series has too many takes")
                .hint(format!("the limit is {MAX_TAKES}")));
        }
        Ok((series, warnings))
    }

    pub fn len(&self) -> u64 {
        let rows = self.rows.as_ref().map_or(1, |rows| rows.sheet.rows as u64);
        self.seed_count().saturating_mul(rows)
    }

    fn seed_count(&self) -> u64 {
        self.seeds.as_ref().map_or(1, Seeds::count)
    }

    fn row_of(&self, take: u64) -> usize {
        (take / self.seed_count()) as usize
    }

    fn column(&self, name: &str) -> Option<&Column> {
        self.rows.as_ref()?.sheet.column(name)
    }

    /// An empty cell leaves its key as the scene has it.
    pub fn options(&self, take: u64) -> LoadOptions {
        let mut options = self.options.clone();
        options.seed = self
            .seeds
            .as_ref()
            .map(|seeds| seeds.nth(take % seeds.count()))
            .or(options.seed);
        if let Some(rows) = &self.rows {
            let cells = rows
                .keys
                .iter()
                .map(|(column, key)| rows.cell(self.row_of(take), *column, key));
            options.cells = cells.filter(|cell| !cell.text.is_empty()).collect();
        }
        options
    }

    /// For messages.
    pub fn describe(&self, take: u64) -> String {
        let row = self.rows.as_ref().map(|rows| {
            format!(
                "row {} of {}",
                rows.sheet.row_numbers[self.row_of(take)],
                rows.file
            )
        });
        let seed = self
            .seeds
            .as_ref()
            .map(|seeds| format!("seed {}", seeds.nth(take % seeds.count())));
        format!(
            "in the take for {}",
            row.into_iter()
                .chain(seed)
                .collect::<Vec<_>>()
                .join(" and ")
        )
    }

    pub fn check_pattern(&self, pattern: &Path) -> Result<()> {
        let text = pattern.to_string_lossy();
        let columns = self
            .rows
            .iter()
            .flat_map(|rows| &rows.sheet.columns)
            .map(|column| column.name.as_str())
            .filter(|name| !OWN_PLACEHOLDERS.contains(name));
        let known: Vec<String> = OWN_PLACEHOLDERS
            .into_iter()
            .chain(columns)
            .take(20)
            .map(|name| format!("{{{name}}}"))
            .collect();
        let hint = printable(format!(
            "it can hold {}. The columns of a workbook are those of its first sheet",
            known.join(", ")
        ));
        match placeholders(&text)
            .find(|name| !OWN_PLACEHOLDERS.contains(name) && self.column(name).is_none())
        {
            Some(name) => {
                Err(Error::input(format!("`{{{name}}}` in `{text}` is no column")).hint(hint))
            }
            None => Ok(()),
        }
    }

    /// `seed` is the one that the take turns out to have.
    pub fn output(&self, pattern: &Path, take: u64, scene: &Path, seed: i64) -> Result<Output> {
        let value = |name: &str| match (name, self.column(name)) {
            ("seed", _) => Some(seed.to_string().into()),
            (_, Some(column)) => Some(file_name(&column.cells[self.row_of(take)])),
            ("scene", _) => Some(scene.into()),
            ("n", _) => Some((take + 1).to_string().into()),
            _ => None,
        };
        Output::filled(pattern, &value)
    }
}

impl Rows {
    fn read(
        path: &Path,
        source: &Source,
        options: &LoadOptions,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Rows> {
        let sheet = scene::load_sheet(source.files.clone(), path)?;
        let file = printable(path.display());
        let vars = scene::written_vars(source, options).unwrap_or_default();
        let var_named = |name: &str| {
            let exact = vars.iter().find(|var| var.name == name);
            exact.or(vars.iter().find(|var| var.name.eq_ignore_ascii_case(name)))
        };
        let mut keys = Vec::new();
        for (place, Column { name, .. }) in sheet.columns.iter().enumerate() {
            if let Some(key) = scene::key_of_column(name) {
                let var = key.strip_prefix("vars.").and_then(var_named);
                keys.push((place, var.map_or(key, |var| format!("vars.{}", var.name))));
            } else if let Some(key) = scene::key_meant_by_column(name) {
                let message = printable(format!("{file}: the column `{name}` sets nothing"));
                let hint = printable(format!("did you mean `{key}`?"));
                warnings.push(Diagnostic::warning(message).hint(hint));
            } else if let Some(var) =
                var_named(name).filter(|var| sheet.column(&format!("vars.{}", var.name)).is_none())
            {
                let message = printable(format!(
                    "{file}: the column `{name}` does not set the var `{}`",
                    var.name
                ));
                warnings.push(
                    Diagnostic::warning(message)
                        .hint(format!("to set it, name the column `vars.{}`", var.name)),
                );
            }
        }
        Ok(Rows { file, sheet, keys })
    }

    fn cell(&self, row: usize, column: usize, key: &str) -> Cell {
        let column = &self.sheet.columns[column];
        let text = column.cells[row].clone();
        let flag = ["true", "false"]
            .into_iter()
            .find(|flag| flag.eq_ignore_ascii_case(&text));
        // A seed may have more digits than a float keeps.
        let whole = text
            .parse::<i64>()
            .ok()
            .filter(|whole| whole.to_string() == text);
        let number = whole
            .map(|whole| whole.to_string())
            .or(column.values[row].map(|value| format!("{value:e}")));
        Cell {
            key: key.to_owned(),
            literal: flag.map(str::to_owned).or(number),
            text,
            file: self.file.clone(),
            row: self.sheet.row_numbers[row],
        }
    }
}

/// A cell as a part of one file's name, on any system. It holds no separator, and never begins with a dot.
fn file_name(cell: &str) -> OsString {
    let options = sanitize_filename::Options {
        windows: true,
        truncate: false,
        replacement: "_",
    };
    let mut name = sanitize_filename::sanitize_with_options(cell, options);
    while name.len() > MAX_NAME_BYTES {
        name.pop();
    }
    if name.is_empty() || name.starts_with('.') {
        name.insert(0, '_');
    }
    name.into()
}
