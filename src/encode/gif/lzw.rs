//! GIF's LZW, fed with runs. It leaps along a run of one entry, where the usual coder, at a table lookup for each
//! pixel, spends nearly all its time.

use crate::encode::bits::Bits;

const MAX_CODES: u16 = 4096;
/// The format lets a full table be used for ever, but stb_image, which many games and tools decode with, gives up after
/// 4,096 more codes.
const MAX_LATE_CODES: u32 = 4090;
const SLOTS: usize = 1 << 14;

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
    next_code: u16,
    /// Bits in a code.
    width: u32,
}

impl Table {
    fn restart(&mut self, first_width: u32) {
        self.slots.fill(0);
        for codes in self.repeats.iter_mut() {
            codes.truncate(1);
        }
        self.next_code = (1 << first_width) + 2;
        self.width = first_width + 1;
    }

    /// The code of `prefix` followed by `entry`, or else the slot where it would go.
    #[inline(always)]
    fn find(&self, prefix: u16, entry: u8) -> Result<u16, usize> {
        let key = u32::from(prefix) << 8 | u32::from(entry);
        let mut slot = (key.wrapping_mul(0x9e37_79b1) >> 18) as usize;
        loop {
            match self.slots[slot % SLOTS] {
                0 => return Err(slot % SLOTS),
                found if found >> 12 == key => return Ok(found as u16 & 4095),
                _ => slot += 1,
            }
        }
    }
}

/// The table, and the codes so far.
struct Coder<'a> {
    table: Table,
    out: Bits<'a>,
    first_width: u32,
    restarts: bool,
    /// Since the table became full.
    late_codes: u32,
}

impl Coder<'_> {
    /// Writes a string that `entry` follows. `slot` is where their join belongs, unless it has a code already.
    #[inline(always)]
    fn put(
        &mut self,
        code: u16,
        entry: u8,
        slot: Option<usize>,
        is_repeat: bool,
        codes_in_run: &mut u32,
    ) {
        let table = &mut self.table;
        self.out.put((code.into(), table.width));
        *codes_in_run += 1;
        if table.next_code < MAX_CODES {
            if let Some(slot) = slot {
                table.slots[slot] =
                    (u32::from(code) << 8 | u32::from(entry)) << 12 | u32::from(table.next_code);
                if is_repeat {
                    table.repeats[usize::from(entry)].push(table.next_code);
                }
            }
            table.width += u32::from(table.next_code == 1 << table.width);
            table.next_code += 1;
        } else if !self.restarts
            && *codes_in_run <= MAX_CODES_IN_RUN
            && self.late_codes < MAX_LATE_CODES
        {
            self.late_codes += 1;
        } else {
            self.late_codes = 0;
            self.out.put((1 << self.first_width, table.width));
            table.restart(self.first_width);
            *codes_in_run = 0;
        }
    }
}

/// The size of the first codes, and then the codes. `parse` puts every string but the last, which it returns.
fn encode(
    entry_runs: &[EntryRun],
    restarts: bool,
    parse: impl FnOnce(&mut Coder) -> u16,
) -> Vec<u8> {
    let last_entry = entry_runs.iter().map(|run| run.entry).max().unwrap_or(0);
    let first_width = (last_entry | 2).ilog2() + 1;
    let clear = 1u64 << first_width;
    let repeats = (0..=last_entry).map(|entry| vec![entry.into()]).collect();
    let mut table = Table {
        slots: Box::new([0; SLOTS]),
        repeats,
        next_code: 0,
        width: 0,
    };
    table.restart(first_width);
    // A full table that lacks a run's entry takes a code for each pixel; fresh memory costs nothing until it is used.
    let most_codes: usize = entry_runs
        .iter()
        .map(|run| run.length.min(2 * MAX_CODES_IN_RUN + 16384) as usize)
        .sum();
    let mut buffer = vec![0; 2 * most_codes + (1 << 16)];
    let mut coder = Coder {
        table,
        out: Bits::new(&mut buffer),
        first_width,
        restarts,
        late_codes: 0,
    };
    coder.out.put((first_width.into(), 8));
    coder.out.put((clear, coder.table.width));
    let last = parse(&mut coder);
    let Coder { table, mut out, .. } = coder;
    out.put((last.into(), table.width));
    // A decoder adds a code for that last string too, which may widen the next.
    out.put((
        clear + 1,
        (table.width + u32::from(table.next_code == 1 << table.width)).min(12),
    ));
    let length = out.len();
    buffer.truncate(length);
    buffer.shrink_to_fit();
    buffer
}

/// Each string is the longest that has a code.
pub fn compress(entry_runs: &[EntryRun], restarts: bool) -> Vec<u8> {
    encode(entry_runs, restarts, |coder| {
        let mut string = None;
        for &EntryRun { entry, length } in entry_runs {
            let mut left = length as usize;
            let mut codes_in_run = 0;
            while left > 0 {
                let mut code = string.unwrap_or(0);
                let mut is_repeat = false;
                if string.is_none() {
                    let repeats = &coder.table.repeats[usize::from(entry)];
                    let leap = left.min(repeats.len());
                    code = repeats[leap - 1];
                    left -= leap;
                    is_repeat = true;
                }
                let vacancy = loop {
                    if left == 0 {
                        break None;
                    }
                    match coder.table.find(code, entry) {
                        Ok(longer) => (code, left) = (longer, left - 1),
                        Err(slot) => break Some(slot),
                    }
                };
                string = vacancy.is_none().then_some(code);
                if vacancy.is_some() {
                    coder.put(code, entry, vacancy, is_repeat, &mut codes_in_run);
                }
            }
        }
        string.unwrap_or(0)
    })
}

/// A string is cut short where that lets the next one reach further. It is slower, and often 1% or 2% smaller.
pub fn compress_looking_ahead(entry_runs: &[EntryRun], restarts: bool) -> Vec<u8> {
    const MOST_CUT: u32 = 7;
    let mut total = 0;
    let ends: Vec<u32> = entry_runs
        .iter()
        .map(|run| {
            total += run.length;
            total
        })
        .collect();
    let stretch_at = |pixel: u32| ends.partition_point(|&end| end <= pixel);
    // The end and the code of the longest string from `start` that stops by `limit`.
    let longest = |table: &Table, start: u32, limit: u32| {
        let mut index = stretch_at(start);
        let repeats = &table.repeats[usize::from(entry_runs[index].entry)];
        let mut end = ends[index].min(limit).min(start + repeats.len() as u32);
        let mut code = repeats[(end - start - 1) as usize];
        while end < limit {
            index += usize::from(end == ends[index]);
            let Ok(longer) = table.find(code, entry_runs[index].entry) else {
                break;
            };
            end += 1;
            code = longer;
        }
        (end, code)
    };
    encode(entry_runs, restarts, |coder| {
        let mut start = 0;
        let mut codes_in_run = 0;
        loop {
            let (furthest, code) = longest(&coder.table, start, total);
            if furthest == total {
                return code;
            }
            let cuts = furthest.saturating_sub(MOST_CUT).max(start + 1)..=furthest;
            let end = cuts
                .max_by_key(|&cut| longest(&coder.table, cut, total).0)
                .unwrap_or(furthest);
            let code = longest(&coder.table, start, end).1;
            let next = stretch_at(end);
            let entry = entry_runs[next].entry;
            let is_repeat = coder.table.repeats[usize::from(entry)].last() == Some(&code);
            codes_in_run *= u32::from(next == stretch_at(start));
            coder.put(
                code,
                entry,
                coder.table.find(code, entry).err(),
                is_repeat,
                &mut codes_in_run,
            );
            start = end;
        }
    })
}

/// A full table is given up once a single run has taken this many codes from it.
const MAX_CODES_IN_RUN: u32 = 256;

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
