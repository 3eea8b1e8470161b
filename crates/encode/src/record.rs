//! Files of records. A record is one packed frame, and is stored after its length.

use std::io::{self, Read, Write};

pub fn write_record(file: &mut impl Write, record: &[u8]) -> io::Result<()> {
    file.write_all(&(record.len() as u32).to_le_bytes())?;
    file.write_all(record)
}

/// Puts the next record in place of what `record` holds.
pub fn read_record(file: &mut impl Read, record: &mut Vec<u8>) -> io::Result<()> {
    let mut length = [0; 4];
    file.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    record.clear();
    record.reserve(length);
    if file.take(length as u64).read_to_end(record)? == length {
        Ok(())
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}
