//! The cells of an `.xlsx` workbook.

use std::io::Cursor;

use calamine::{Data, Reader, SheetVisible, Xlsx, XlsxError};

pub const MAX_CELLS: usize = 5_000_000;
const MAX_TEXT_BYTES: usize = 64 << 20;

pub struct Cell {
    /// From 1.
    pub row: u64,
    /// From 0.
    pub column: usize,
    pub text: String,
    pub number: Option<f64>,
}

pub fn too_large() -> String {
    format!("it has more than the limit of {MAX_CELLS} cells, or of 64 MiB of text")
}

/// Those that are not empty, row by row, of the first sheet that is not hidden. A formula is its last result.
pub fn cells(bytes: &[u8]) -> Result<Vec<Cell>, String> {
    let damaged = |cause: XlsxError| {
        format!("it is not a whole .xlsx workbook ({cause}): save it as that, or as \"CSV UTF-8\"")
    };
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let first = workbook
        .sheets_metadata()
        .iter()
        .find(|sheet| sheet.visible == SheetVisible::Visible);
    let name = first.ok_or("all its sheets are hidden")?.name.clone();
    let mut reader = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
    let mut cells = Vec::new();
    let mut text_bytes = 0;
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (row, column) = cell.get_position();
        let (text, number) = match Data::from(cell.get_value().clone()) {
            Data::Float(number) => (number.to_string(), Some(number)),
            Data::Bool(flag) => (flag.to_string(), Some(f64::from(u8::from(flag)))),
            Data::DateTime(date) => {
                let (year, month, day, ..) = date.to_ymd_hms_milli();
                (format!("{year}-{month:02}-{day:02}"), None)
            }
            Data::Error(error) => return Err(format!("row {} has the error {error}", row + 1)),
            other => (other.to_string().trim().to_owned(), None),
        };
        text_bytes += text.len();
        if cells.len() == MAX_CELLS || text_bytes > MAX_TEXT_BYTES {
            return Err(too_large());
        }
        if !text.is_empty() {
            cells.push(Cell {
                row: u64::from(row) + 1,
                column: column as usize,
                text,
                number,
            });
        }
    }
    Ok(cells)
}
