//! How a number is printed in a text.

use std::fmt::Write;

const MAX_DIGITS: usize = 30;

/// What follows the colon in `{score:+08,.2%}`. Each part is optional.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Format {
    has_plus: bool,
    /// The least number of characters, made up with zeros.
    width: usize,
    has_commas: bool,
    decimals: Decimals,
    is_percent: bool,
    /// As in 6.67e-11.
    is_scientific: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Decimals {
    /// None for a whole number, and two for any other.
    #[default]
    NoneOrTwo,
    Exactly(usize),
    /// As many as tell the number from every other.
    Shortest,
}

impl Format {
    pub fn with_decimals(count: usize) -> Format {
        Format {
            decimals: Decimals::Exactly(count),
            ..Format::default()
        }
    }

    pub fn scientific() -> Format {
        Format {
            is_scientific: true,
            ..Format::default()
        }
    }

    pub fn shortest() -> Format {
        Format {
            decimals: Decimals::Shortest,
            ..Format::default()
        }
    }

    pub fn parse(text: &str) -> Option<Format> {
        let mut rest = text.trim();
        let mut format = Format {
            has_plus: take(&mut rest, '+'),
            ..Format::default()
        };
        if take(&mut rest, '0') {
            format.width = take_count(&mut rest)?;
        }
        format.has_commas = take(&mut rest, ',');
        if take(&mut rest, '.') {
            format.decimals = Decimals::Exactly(take_count(&mut rest)?);
        }
        format.is_percent = take(&mut rest, '%');
        format.is_scientific = !format.is_percent && take(&mut rest, 'e');
        // Python's and C's letter for a plain number says nothing more.
        matches!(rest, "" | "f" | "d").then_some(format)
    }

    /// `value` must be finite.
    pub fn write(self, value: f64, out: &mut String) {
        let size = value.abs() * if self.is_percent { 100.0 } else { 1.0 };
        let start = out.len();
        let _ = match self.decimals {
            Decimals::Exactly(count) if self.is_scientific => write!(out, "{size:.count$e}"),
            _ if self.is_scientific => write!(out, "{size:.2e}"),
            Decimals::NoneOrTwo if size.fract() != 0.0 => write!(out, "{:.2}", rounded(size, 2)),
            Decimals::NoneOrTwo | Decimals::Shortest => write!(out, "{size}"),
            Decimals::Exactly(count) => write!(out, "{:.count$}", rounded(size, count)),
        };
        let is_zero = out[start..].bytes().all(|digit| b"0.".contains(&digit));
        if self.has_commas && !self.is_scientific {
            let whole_digits = out[start..].find('.').unwrap_or(out.len() - start);
            for digits_after in (3..whole_digits).step_by(3) {
                out.insert(start + whole_digits - digits_after, ',');
            }
        }
        let sign = match (value < 0.0 && !is_zero, self.has_plus) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        };
        let zeros = self.width.saturating_sub(sign.len() + out.len() - start);
        out.insert_str(start, &"0".repeat(zeros));
        out.insert_str(start, sign);
        if self.is_percent {
            out.push('%');
        }
    }
}

/// Halves go up, as with `round`. Printing alone would take them to the even digit.
fn rounded(size: f64, decimals: usize) -> f64 {
    /// Past this, a product has too few bits left to tell a half.
    const MAX_SCALED: f64 = 1e15;
    let scale = (0..decimals).fold(1.0, |scale, _| scale * 10.0);
    if size * scale < MAX_SCALED {
        (size * scale).round() / scale
    } else {
        size
    }
}

fn take(rest: &mut &str, sign: char) -> bool {
    let after = rest.strip_prefix(sign);
    *rest = after.unwrap_or(rest);
    after.is_some()
}

fn take_count(rest: &mut &str) -> Option<usize> {
    let after = rest.trim_start_matches(|next: char| next.is_ascii_digit());
    let count = rest[..rest.len() - after.len()].parse().ok()?;
    *rest = after;
    (count <= MAX_DIGITS).then_some(count)
}
