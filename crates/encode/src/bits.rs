//! Packs codes of any width into bytes, as deflate and LZW both do.

/// How far the writing has come.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    position: usize,
    pending: u64,
    count: u32,
}

impl Cursor {
    /// Bytes used so far.
    pub fn len(self) -> usize {
        self.position + usize::from(self.count > 0)
    }
}

/// Writes bits from the lowest up.
pub struct Bits<'a> {
    buffer: &'a mut [u8],
    pub cursor: Cursor,
}

impl<'a> Bits<'a> {
    /// Goes on from `cursor`, with room for so many more bytes. What `buffer` holds past the cursor does not matter,
    /// so it can be used again without being cleared.
    #[inline(always)]
    pub fn resume(buffer: &'a mut Vec<u8>, cursor: Cursor, room: usize) -> Bits<'a> {
        let needed = cursor.position + room + 16;
        if buffer.len() < needed {
            buffer.resize(needed, 0);
        }
        Bits { buffer, cursor }
    }

    /// At most 56 bits.
    #[inline(always)]
    pub fn put(&mut self, (bits, count): (u64, u32)) {
        let cursor = &mut self.cursor;
        cursor.pending |= bits << cursor.count;
        cursor.count += count;
        self.buffer[cursor.position..][..8].copy_from_slice(&cursor.pending.to_le_bytes());
        cursor.position += cursor.count as usize / 8;
        cursor.pending >>= cursor.count & !7;
        cursor.count &= 7;
    }
}
