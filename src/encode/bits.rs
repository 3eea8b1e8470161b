//! Packs codes of any width into bytes, as deflate and LZW both do.

/// Writes bits from the lowest up, into a buffer that has eight bytes to spare.
pub struct Bits<'a> {
    buffer: &'a mut [u8],
    position: usize,
    pending: u64,
    count: u32,
}

impl<'a> Bits<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Bits<'a> {
        Bits {
            buffer,
            position: 0,
            pending: 0,
            count: 0,
        }
    }

    /// At most 56 bits.
    #[inline(always)]
    pub fn put(&mut self, (bits, count): (u64, u32)) {
        self.pending |= bits << self.count;
        self.count += count;
        self.buffer[self.position..self.position + 8].copy_from_slice(&self.pending.to_le_bytes());
        self.position += self.count as usize / 8;
        self.pending >>= self.count & !7;
        self.count &= 7;
    }

    /// Bytes used so far.
    pub fn len(&self) -> usize {
        self.position + usize::from(self.count > 0)
    }
}
