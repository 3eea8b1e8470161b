//! Sheets, as spreadsheets save them: which separator a CSV file has, and where the header is.

use super::numerals::{self, Clues, Notation};
use super::text::text;
use super::workbook;

const MAX_COLUMNS: usize = 1000;
/// The header is among this many rows from the top.
const MAX_TITLE_ROWS: usize = 20;

pub struct Sheet {
    /// As a spreadsheet numbers it.
    pub header_row: u64,
    pub rows: usize,
    /// The same for each row below the header.
    pub row_numbers: Vec<u64>,
    pub columns: Vec<Column>,
}

pub struct Column {
    pub name: String,
    pub cells: Vec<String>,
    /// Each cell that is a number.
    pub values: Vec<Option<f64>>,
    /// The error says which cell is not a number.
    pub numbers: Result<Vec<f64>, String>,
}

/// One that is not blank, without its empty cells at the end.
struct Row {
    number: u64,
    cells: Vec<String>,
    /// The cells that a workbook holds as numbers.
    values: Vec<Option<f64>>,
}

impl Sheet {
    /// With only these rows, by their places.
    pub fn selected(&self, rows: &[usize]) -> Sheet {
        fn pick<T: Clone>(all: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| all[row].clone()).collect()
        }
        let column = |column: &Column| Column {
            name: column.name.clone(),
            cells: pick(&column.cells, rows),
            values: pick(&column.values, rows),
            numbers: column
                .numbers
                .as_ref()
                .map(|numbers| pick(numbers, rows))
                .map_err(Clone::clone),
        };
        Sheet {
            header_row: self.header_row,
            rows: rows.len(),
            row_numbers: pick(&self.row_numbers, rows),
            columns: self.columns.iter().map(column).collect(),
        }
    }

    /// Spreadsheets and people are careless of letter case.
    pub fn column(&self, name: &str) -> Option<&Column> {
        let exact = self.columns.iter().find(|column| column.name == name);
        exact.or_else(|| {
            self.columns
                .iter()
                .find(|column| column.name.to_lowercase() == name.to_lowercase())
        })
    }
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn numerals(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| numerals::is_numeral(cell))
            .count()
    }
}

pub fn sheet(bytes: &[u8]) -> Result<Sheet, String> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(
            "it is an old workbook, or one with a password: save it as .xlsx or \"CSV UTF-8\""
                .to_owned(),
        );
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return of_rows(&workbook_rows(bytes)?, b',');
    }
    let text = text(bytes)
        .map_err(|line| format!("row {line} is not UTF-8 text: save it as \"CSV UTF-8\""))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (separator, text) = separator_of(&text);
    let mut rows = read_rows(&text, separator, usize::MAX)?;
    if separator == b',' {
        rejoin_decimal_commas(&mut rows);
    }
    of_rows(&rows, separator)
}

fn workbook_rows(bytes: &[u8]) -> Result<Vec<Row>, String> {
    let mut rows: Vec<Row> = Vec::new();
    let mut size = 0;
    for cell in workbook::cells(bytes)? {
        if cell.column >= MAX_COLUMNS {
            return Err(format!(
                "row {} has more than the limit of {MAX_COLUMNS} columns",
                cell.row
            ));
        }
        if rows.last().is_none_or(|row| row.number != cell.row) {
            rows.push(Row {
                number: cell.row,
                cells: Vec::new(),
                values: Vec::new(),
            });
        }
        let last = rows.len() - 1;
        let row = &mut rows[last];
        let length = row.cells.len().max(cell.column + 1);
        size += length - row.cells.len();
        if size > workbook::MAX_CELLS {
            return Err(workbook::too_large());
        }
        row.cells.resize(length, String::new());
        row.values.resize(length, None);
        (row.cells[cell.column], row.values[cell.column]) = (cell.text, cell.number);
    }
    Ok(rows)
}

fn of_rows(rows: &[Row], separator: u8) -> Result<Sheet, String> {
    let header = find_header(rows).ok_or("it is empty: write a header, and a row for each item")?;
    let body = &rows[header + 1..];
    check_shape(&rows[header], body)?;
    Ok(Sheet {
        header_row: rows[header].number,
        rows: body.len(),
        row_numbers: body.iter().map(|row| row.number).collect(),
        columns: columns(&rows[header], body, separator)?,
    })
}

/// With the text that it applies to. Excel reads a first line such as `sep=;`.
fn separator_of(text: &str) -> (u8, String) {
    if let [
        b's' | b'S',
        b'e' | b'E',
        b'p' | b'P',
        b'=',
        separator,
        b'\n',
        ..,
    ] = text.as_bytes()
    {
        return (*separator, text["sep=;".len()..].to_owned());
    }
    // Text may hold commas where they do not separate, and so may numbers, so they come last.
    let splits_most_rows = |&separator: &u8| {
        let rows = read_rows(text, separator, 5 * MAX_TITLE_ROWS).unwrap_or_default();
        let Some(header) = find_header(&rows).filter(|&header| rows[header].cells.len() > 1) else {
            return false;
        };
        let split = rows[header..]
            .iter()
            .filter(|row| row.cells.len() > 1)
            .count();
        let by_commas = read_rows(text, b',', header + 1).unwrap_or_default();
        let has_comma_header = by_commas[..header.min(by_commas.len())]
            .last()
            .is_some_and(|row| row.cells.len() > 1);
        split > 1 && !(has_comma_header && rows[header].numerals() == 0 && has_digit(&rows[header]))
    };
    let pads_rows = |&separator: &u8| {
        text.lines()
            .filter(|line| !line.is_empty())
            .all(|line| line.as_bytes().contains(&separator))
    };
    let separator = [b'\t', b';', b'|']
        .into_iter()
        .find(|separator| pads_rows(separator) || splits_most_rows(separator));
    (separator.unwrap_or(b','), text.to_owned())
}

fn has_digit(row: &Row) -> bool {
    row.cells
        .iter()
        .flat_map(|cell| cell.split(','))
        .any(numerals::is_numeral)
}

fn read_rows(text: &str, separator: u8, most: usize) -> Result<Vec<Row>, String> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|cause| cause.to_string())?;
        let (start, line) = record
            .position()
            .map_or((0, 1), |at| (at.byte() as usize, at.line()));
        // A record's position is that of the blank lines before it.
        let number = line
            + text[start..]
                .bytes()
                .take_while(|&byte| byte == b'\n')
                .count() as u64;
        let mut cells: Vec<String> = record.iter().map(str::to_owned).collect();
        cells.truncate(
            cells
                .iter()
                .rposition(|cell| !cell.is_empty())
                .map_or(0, |last| last + 1),
        );
        if cells.len() > MAX_COLUMNS {
            return Err(format!(
                "row {number} has more than the limit of {MAX_COLUMNS} columns"
            ));
        }
        let is_open = cells.last().is_some_and(|cell| cell.contains('\n'))
            && text.ends_with(&format!("{}\n", cells[cells.len() - 1]));
        if is_open {
            return Err(format!("a quote in row {number} is never closed"));
        }
        // Text that is copied from Markdown may bring the lines of its code fence.
        let is_fence = matches!(&cells[..], [cell] if cell.starts_with("```"));
        if !cells.is_empty() && !is_fence {
            rows.push(Row {
                number,
                cells,
                values: Vec::new(),
            });
        }
        if rows.len() >= most {
            break;
        }
    }
    Ok(rows)
}

/// A file of one column has no separator, so its decimal commas look like one.
fn rejoin_decimal_commas(rows: &mut [Row]) {
    let heading = rows
        .iter()
        .take_while(|row| row.cells.len() == 1 && row.numerals() == 0)
        .count();
    let is_one_number =
        |row: &Row| row.cells.len() <= 2 && numerals::is_numeral(&row.cells.join(","));
    if heading > 0 && rows[heading..].iter().all(is_one_number) {
        for row in &mut rows[heading..] {
            row.cells = vec![row.cells.join(",")];
        }
    }
}

/// Finds the index of the header row. What lies above it is a title.
fn find_header(rows: &[Row]) -> Option<usize> {
    let top = &rows[..rows.len().min(MAX_TITLE_ROWS)];
    let words = top
        .iter()
        .take_while(|row| {
            row.numerals() == 0 || row.filled() == 1 && !numerals::is_numeral(&row.cells.concat())
        })
        .count();
    let Some(first_wide) = top.iter().position(|row| row.filled() > 1) else {
        // One column: the header lies just above the numbers, or below a title and a blank row.
        let has_numbers =
            words > 0 && words < rows.len() && rows[words..].iter().all(|row| row.numerals() > 0);
        let is_title = rows.len() > 2
            && rows[1].number > rows[0].number + 1
            && rows[2].number == rows[1].number + 1;
        return (!rows.is_empty()).then_some(if has_numbers {
            words - 1
        } else {
            usize::from(is_title)
        });
    };
    // A title may hold the separator. Then a row of words follows it that is wider, or that comes after a blank row.
    let mut header = first_wide;
    while let [row, next, after, ..] = &top[header..] {
        let is_apart = next.number > row.number + 1 && after.number == next.number + 1;
        let is_words = next.filled() > 1 && next.numerals() == 0;
        let is_title = next.cells.len() > row.cells.len()
            || (after.numerals() > 0 && (is_apart || row.numerals() > 0));
        if !(is_words && is_title) {
            break;
        }
        header += 1;
    }
    Some(header)
}

fn check_shape(header: &Row, body: &[Row]) -> Result<(), String> {
    if header.numerals() == header.filled() {
        return Err(format!(
            "row {} has only numbers: add a header above it, with a name for each column",
            header.number
        ));
    }
    if body.is_empty() {
        return Err(format!(
            "there is no row below the header, which is row {}",
            header.number
        ));
    }
    match body.iter().find(|row| row.cells.len() > header.cells.len()) {
        Some(row) => Err(format!(
            "row {} has {} cells, but the header (row {}) has {}: name every column, and put quotes round a cell that holds the separator",
            row.number,
            row.cells.len(),
            header.number,
            header.cells.len()
        )),
        None => Ok(()),
    }
}

/// A column without a name is left out.
fn columns(header: &Row, body: &[Row], separator: u8) -> Result<Vec<Column>, String> {
    let file = Notation::of(body.iter().flat_map(|row| &row.cells));
    let mut columns: Vec<Column> = Vec::new();
    for (index, name) in header
        .cells
        .iter()
        .enumerate()
        .filter(|(_, name)| !name.is_empty())
    {
        if columns.iter().any(|column| column.name == *name) {
            return Err(format!(
                "the header (row {}) has two columns named `{name}`",
                header.number
            ));
        }
        let cells: Vec<String> = body
            .iter()
            .map(|row| row.cells.get(index).cloned().unwrap_or_default())
            .collect();
        let clues = Clues {
            column: Notation::of(cells.iter()),
            file,
            separator,
        };
        let read = |(cell, row): (&String, &Row)| {
            let stored = row.values.get(index).copied().flatten();
            stored
                .map_or_else(|| clues.read(cell), Ok)
                .map_err(|cause| format!("row {} {cause}", row.number))
        };
        let readings = || cells.iter().zip(body).map(read);
        let (values, numbers) = (readings().map(Result::ok).collect(), readings().collect());
        columns.push(Column {
            name: name.clone(),
            cells,
            values,
            numbers,
        });
    }
    Ok(columns)
}
