//! Packs codes of any width into bytes, as deflate and LZW both do.

/// How far the writing has come.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    position: usize,
    pending: u64,
    count: u32,
}

impl Cursor {
    pub fn bits(self) -> usize {
        8 * self.position + self.count as usize
    }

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

    /// Copies a stretch of the bits of `source`, which must have 8 bytes to spare after it.
    #[inline(always)]
    pub fn copy(&mut self, source: &[u8], bits: std::ops::Range<usize>) {
        for start in bits.clone().step_by(56) {
            let word = u64::from_le_bytes(*source[start / 8..].first_chunk().unwrap_or(&[0; 8]));
            let count = (bits.end - start).min(56) as u32;
            self.put((word >> (start % 8) & ((1 << count) - 1), count));
        }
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
