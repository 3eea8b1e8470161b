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
        let read = |start: usize, count: usize| {
            let word = u64::from_le_bytes(*source[start / 8..].first_chunk().unwrap_or(&[0; 8]));
            (word >> (start % 8) & ((1 << count) - 1), count as u32)
        };
        // Up to the end of a byte, then whole bytes, and then the rest.
        let head = bits.len().min((8 - self.cursor.count as usize) % 8);
        self.put(read(bits.start, head));
        let (start, bytes) = (bits.start + head, (bits.len() - head) / 8);
        let from = &source[start / 8..][..bytes + 1];
        let to = &mut self.buffer[self.cursor.position..][..bytes];
        for ((byte, &low), &high) in to.iter_mut().zip(from).zip(&from[1..]) {
            *byte = (u16::from_le_bytes([low, high]) >> (start % 8)) as u8;
        }
        self.cursor.position += bytes;
        self.put(read(start + 8 * bytes, (bits.len() - head) % 8));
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
