//! Numbers as spreadsheets write them, with a decimal point or a decimal comma.

/// Marks that only ever group thousands.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// The decimal marks that some cells prove: `1.5` and `1,234.5` prove the point, and `1.125` proves neither.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Point,
    Comma,
    Both,
    Unproven,
}

impl Notation {
    pub fn of<'a>(cells: impl Iterator<Item = &'a String>) -> Notation {
        let mut needs_point = false;
        let mut needs_comma = false;
        for cell in cells {
            let with_point = with_mark(cell, '.');
            let with_comma = with_mark(cell, ',');
            needs_point |= with_point.is_some() && with_comma.is_none();
            needs_comma |= with_comma.is_some() && with_point.is_none();
        }
        match (needs_point, needs_comma) {
            (true, false) => Notation::Point,
            (false, true) => Notation::Comma,
            (true, true) => Notation::Both,
            (false, false) => Notation::Unproven,
        }
    }
}

/// What settles whether a cell such as `1.125` has decimals or thousands.
#[derive(Clone, Copy)]
pub struct Clues {
    pub column: Notation,
    pub file: Notation,
    pub separator: u8,
}

impl Clues {
    /// The error goes on from "row 3".
    pub fn read(self, cell: &str) -> Result<f64, String> {
        if cell.eq_ignore_ascii_case("true") || cell.eq_ignore_ascii_case("false") {
            return Ok(f64::from(u8::from(cell.eq_ignore_ascii_case("true"))));
        }
        match (with_mark(cell, '.'), with_mark(cell, ',')) {
            (Some(point), Some(comma)) if point != comma => match self.column {
                Notation::Point => Ok(point),
                Notation::Comma => Ok(comma),
                Notation::Unproven if cell.contains('.') && self.expects_points() => Ok(point),
                Notation::Unproven if cell.contains(',') && self.expects_commas() => Ok(comma),
                Notation::Unproven | Notation::Both => Err(format!(
                    "has `{cell}`, which may be {point} or {comma}: save the column without thousands separators, and with fewer or more than three decimals"
                )),
            },
            (Some(value), _) | (_, Some(value)) => Ok(value),
            (None, None) if cell.is_empty() => Err("is empty".to_owned()),
            (None, None) => Err(format!(
                "has `{}`, which is not a plain number",
                cell.chars().take(40).collect::<String>()
            )),
        }
    }

    fn expects_points(self) -> bool {
        self.separator == b','
            || self.file == Notation::Point
            || (self.file == Notation::Unproven && self.separator != b';')
    }

    /// Spreadsheets separate by semicolons where the comma is the decimal mark.
    fn expects_commas(self) -> bool {
        self.file == Notation::Comma || (self.file == Notation::Unproven && self.separator == b';')
    }
}

pub fn is_numeral(cell: &str) -> bool {
    with_mark(cell, '.').or(with_mark(cell, ',')).is_some()
}

/// The number that `cell` is, if `mark` is the decimal mark. A code such as 007 is none.
fn with_mark(cell: &str, mark: char) -> Option<f64> {
    let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
    let sign = if cell.starts_with(['-', '−']) {
        -1.0
    } else {
        1.0
    };
    let (digits, divisor) = unsigned
        .strip_suffix('%')
        .map_or((unsigned, 1.0), |digits| (digits.trim_end(), 100.0));
    let (whole, rest) = digits.split_at(digits.find([mark, 'e', 'E']).unwrap_or(digits.len()));
    let is_grouping = |sign: char| sign == ',' || sign == '.' || SPACERS.contains(&sign);
    let groups: Vec<&str> = whole.split(is_grouping).collect();
    let is_grouped = groups.len() == 1
        || ((1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3));
    let whole = groups.concat();
    let is_code = whole.len() > 1 && whole.starts_with('0');
    if !is_grouped || is_code || !whole.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let value: f64 = format!("{whole}{}", rest.replacen(mark, ".", 1))
        .parse()
        .ok()?;
    let is_in_other_notation = mark == ',' && rest.contains('.');
    (value.is_finite() && !is_in_other_notation).then_some(sign * value / divisor + 0.0)
}
