//! GIF's LZW, fed with runs. It leaps along a run of one entry, where the usual coder, at a table lookup for each
//! pixel, spends nearly all its time.

use std::cell::RefCell;

use crate::bits::{Bits, Cursor};

const MAX_CODES: u16 = 4096;
/// The format lets a full table be used for ever, but stb_image, which many games and tools decode with, gives up after
/// 4,096 more codes.
const MAX_LATE_CODES: u32 = 4090;
/// A full table is given up once a single run has taken this many codes from it.
const MAX_CODES_IN_RUN: u32 = 256;
/// A fresh table's codes stand for 7 million pixels of one run, and a picture has under ten times that.
const MOST_CODES_FOR_RUN: u32 = 12 * (MAX_CODES as u32 + MAX_CODES_IN_RUN);
const SLOTS: usize = 1 << 15;

thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::default());

#[derive(Clone, Copy)]
pub struct EntryRun {
    pub entry: u8,
    pub length: u32,
}

/// The strings that have codes.
struct Table {
    /// Open addressing. A slot is a string's prefix and last entry over its code, or 0.
    slots: Box<[u32; SLOTS]>,
    /// By entry: the codes of that entry once, twice, three times and so on.
    repeats: Vec<Vec<u16>>,
    /// By entry: how many of those there are, and the last of them.
    longest_repeats: [u16; 256],
    last_repeats: [u16; 256],
    next_code: u16,
    /// Bits in a code.
    width: u32,
}

impl Table {
    fn new(first_width: u32) -> Table {
        let mut table = Table {
            slots: Box::new([0; SLOTS]),
            repeats: (0..1 << first_width).map(|entry| vec![entry]).collect(),
            longest_repeats: [1; 256],
            last_repeats: [0; 256],
            next_code: 0,
            width: 0,
        };
        table.restart(first_width);
        table
    }

    fn restart(&mut self, first_width: u32) {
        self.slots.fill(0);
        self.longest_repeats = [1; 256];
        self.last_repeats = std::array::from_fn(|entry| entry as u16);
        self.next_code = (1 << first_width) + 2;
        self.width = first_width + 1;
    }

    /// Gives the next code to `prefix` followed by `entry`.
    #[inline(always)]
    fn insert(&mut self, prefix: u16, entry: u8, slot: usize) {
        let code = self.next_code;
        self.slots[slot % SLOTS] =
            (u32::from(prefix) << 8 | u32::from(entry)) << 12 | u32::from(code);
        let entry = usize::from(entry);
        if prefix == self.last_repeats[entry] {
            self.last_repeats[entry] = code;
            self.repeats[entry].truncate(self.longest_repeats[entry].into());
            self.repeats[entry].push(code);
            self.longest_repeats[entry] += 1;
        }
        self.width += u32::from(code == 1 << self.width);
        self.next_code += 1;
    }

    /// The code of `prefix` followed by `entry`, or else the slot where it would go.
    #[inline(always)]
    fn find(&self, prefix: u16, entry: u8) -> Result<u16, usize> {
        let key = u32::from(prefix) << 8 | u32::from(entry);
        let mut slot = (key.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize;
        loop {
            match self.slots[slot % SLOTS] {
                0 => return Err(slot % SLOTS),
                found if found >> 12 == key => return Ok(found as u16 & 4095),
                _ => slot += 1,
            }
        }
    }
}

/// The table, and the string in hand.
struct Coder {
    table: Table,
    first_width: u32,
    restarts: bool,
    /// Since the table became full.
    late_codes: u32,
    /// The code of the pixels that are not written yet.
    string: Option<u16>,
}

impl Coder {
    /// Each string is the longest that has a code.
    #[inline(always)]
    fn add(&mut self, EntryRun { entry, length }: EntryRun, out: &mut Bits) {
        let mut left = length as usize;
        let mut codes_in_run = 0;
        if let Some(mut code) = self.string {
            let slot = loop {
                match self.table.find(code, entry) {
                    Ok(longer) if left == 1 => {
                        self.string = Some(longer);
                        return;
                    }
                    Ok(longer) => code = longer,
                    Err(slot) => break slot,
                }
                left -= 1;
            };
            self.put(code, entry, slot, &mut codes_in_run, out);
        }
        loop {
            let known = usize::from(self.table.longest_repeats[usize::from(entry)]);
            let code = self.table.repeats[usize::from(entry)][left.min(known) - 1];
            if left <= known {
                self.string = Some(code);
                return;
            }
            left -= known;
            let slot = self.table.find(code, entry).err().unwrap_or_default();
            self.put(code, entry, slot, &mut codes_in_run, out);
        }
    }

    /// Writes a string that `entry` follows. `slot` is where their join belongs.
    #[inline(always)]
    fn put(&mut self, code: u16, entry: u8, slot: usize, codes_in_run: &mut u32, out: &mut Bits) {
        let table = &mut self.table;
        out.put((code.into(), table.width));
        *codes_in_run += 1;
        if table.next_code < MAX_CODES {
            table.insert(code, entry, slot);
        } else if !self.restarts
            && *codes_in_run <= MAX_CODES_IN_RUN
            && self.late_codes < MAX_LATE_CODES
        {
            self.late_codes += 1;
        } else {
            self.late_codes = 0;
            out.put((1 << self.first_width, table.width));
            table.restart(self.first_width);
            *codes_in_run = 0;
        }
    }
}

/// The size of the first codes, and then the codes.
pub fn compress(entry_runs: &[EntryRun], restarts: bool) -> Vec<u8> {
    let last_entry = entry_runs.iter().map(|run| run.entry).max().unwrap_or(0);
    let first_width = (last_entry | 2).ilog2() + 1;
    let clear = 1u64 << first_width;
    let mut coder = Coder {
        table: Table::new(first_width),
        first_width,
        restarts,
        late_codes: 0,
        string: None,
    };
    BUFFER.with_borrow_mut(|buffer| {
        let mut out = Bits::resume(buffer, Cursor::default(), 4);
        out.put((first_width.into(), 8));
        out.put((clear, coder.table.width));
        let mut cursor = out.cursor;
        for runs in entry_runs.chunks(1024) {
            // No pixel takes more than one code.
            let pixels: usize = runs
                .iter()
                .map(|run| run.length.min(MOST_CODES_FOR_RUN) as usize)
                .sum();
            let mut out = Bits::resume(buffer, cursor, 2 * pixels + 8);
            for &run in runs {
                coder.add(run, &mut out);
            }
            cursor = out.cursor;
        }
        let table = &coder.table;
        let mut out = Bits::resume(buffer, cursor, 4);
        out.put((coder.string.unwrap_or(0).into(), table.width));
        // A decoder adds a code for that last string too, which may widen the next.
        out.put((
            clear + 1,
            (table.width + u32::from(table.next_code == 1 << table.width)).min(12),
        ));
        let length = out.cursor.len();
        buffer[..length].to_vec()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Until its table is full, LZW leaves a coder no choices.
    #[test]
    fn the_bytes_are_those_of_the_usual_coder() {
        for count in 1..700u32 {
            let run = |n: u32| EntryRun {
                entry: (n * n % 7 * 2 + n % 2) as u8,
                length: 1 + n.pow(3) % 11 * (n % 5),
            };
            let entry_runs: Vec<EntryRun> = (0..count).map(run).collect();
            let pixels: Vec<u8> = entry_runs
                .iter()
                .flat_map(|run| vec![run.entry; run.length as usize])
                .collect();
            let mut usual = gif::Frame {
                buffer: pixels.into(),
                ..Default::default()
            };
            usual.make_lzw_pre_encoded();
            assert_eq!(
                compress(&entry_runs, true),
                &usual.buffer[..],
                "{count} runs"
            );
        }
    }
}
