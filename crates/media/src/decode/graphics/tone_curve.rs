//! The curves of an ICC profile.

use moxcms::ToneReprCurve;

/// By ICC.1:2022, 10.6 and 10.18.
pub fn evaluate(curve: &ToneReprCurve, x: f64) -> Option<f64> {
    match curve {
        ToneReprCurve::Lut(table) => Some(match table[..] {
            [] => x,
            [gamma] => libm::pow(x, f64::from(gamma) / 256.0),
            _ => {
                let place = x * (table.len() - 1) as f64;
                let low = f64::from(table[place.floor() as usize]);
                let high = f64::from(table[place.ceil() as usize]);
                (low + (high - low) * place.fract()) / 65535.0
            }
        }),
        ToneReprCurve::Parametric(parameters) => {
            let parameters: Vec<f64> = parameters.iter().map(|&value| value.into()).collect();
            let [gamma, a, b, c, d, e, f] = match parameters[..] {
                [gamma] => [gamma, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
                [gamma, a, b] => [gamma, a, b, 0.0, -b / a, 0.0, 0.0],
                [gamma, a, b, c] => [gamma, a, b, 0.0, -b / a, c, c],
                [gamma, a, b, c, d] => [gamma, a, b, c, d, 0.0, 0.0],
                _ => parameters.try_into().ok()?,
            };
            Some(if x >= d {
                libm::pow((a * x + b).max(0.0), gamma) + e
            } else {
                c * x + f
            })
        }
    }
}
