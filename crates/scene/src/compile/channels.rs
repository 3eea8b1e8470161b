//! The usual colours with formulas in them, which need not be spelt out and read again for each item in each frame.

use carom_base::color::Rgba;
use carom_base::formula::{Expr, Format, Type, product_of};
use carom_model::{Quantity, Term, TextPart};

/// Stands for a placeholder.
const HOLE: &str = "\0";

/// `None` unless the parts are `hsl(…)` or `rgb(…)`, with a plain number or one placeholder for each channel.
pub fn of(parts: &[TextPart]) -> Option<Quantity> {
    let mut skeleton = String::new();
    let mut terms = Vec::new();
    for part in parts {
        match part {
            TextPart::Literal(text) => skeleton += &text.to_ascii_lowercase(),
            TextPart::Value(term, Type::Number, format) if *format == Format::default() => {
                skeleton += HOLE;
                terms.push(term.clone());
            }
            _ => return None,
        }
    }
    let (function, arguments) = skeleton.trim().strip_suffix(')')?.split_once('(')?;
    // What 1% is, in each channel.
    let (color_of, percents): (fn([f64; 4]) -> Rgba, _) = match function {
        "hsl" | "hsla" => (Rgba::from_hsl, [1.0, 1.0, 1.0, 0.01]),
        "rgb" | "rgba" => (Rgba::from_rgb, [2.55, 2.55, 2.55, 0.01]),
        _ => return None,
    };
    let mut terms = terms.into_iter();
    let mut channels: [Term; 4] = std::array::from_fn(|_| Expr::Constant(1.0));
    for (index, word) in arguments
        .split([' ', ',', '/'])
        .filter(|word| !word.is_empty())
        .enumerate()
    {
        let digits = word.trim_end_matches('%');
        let term = if digits == HOLE {
            terms.next()?
        } else {
            Expr::Constant(digits.parse().ok()?)
        };
        *channels.get_mut(index)? = if digits == word {
            term
        } else {
            product_of(term, Expr::Constant(*percents.get(index)?))
        };
    }
    Some(Quantity::Channels(color_of, Box::new(channels)))
}
