//! The header of an array in NumPy's format, version 1.0. Its values follow in row-major order.

/// `descr` is its type as Python writes it, such as `'<f4'`.
pub fn header(descr: &str, shape: &[usize]) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    const ALIGNMENT: usize = 64;
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let text = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': ({shape})}}");
    let before = MAGIC.len() + 2;
    let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let padded = format!("{text:width$}\n", width = length - 1);
    [MAGIC, &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}
