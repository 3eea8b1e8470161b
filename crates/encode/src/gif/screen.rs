//! The picture that a player has, for frames that come as changes.

use super::histogram::TRANSPARENT;
use super::indexed::{IndexedFrame, UNCHANGED};

/// A gap between two changes of up to this many pixels keeps its entries, since painting it again may be shorter.
const SHORT_GAP: u16 = 4;

pub struct Screen {
    width: u16,
    /// By pixel.
    entries: Vec<u8>,
}

impl Screen {
    pub fn new((width, height): (u32, u32)) -> Screen {
        Screen {
            width: width as u16,
            entries: vec![TRANSPARENT; width as usize * height as usize],
        }
    }

    /// Shows `changes`. Returns the picture before and after, with all that is far from a change made transparent in both,
    /// which is how a GIF says that it stays.
    pub fn apply(&mut self, changes: &IndexedFrame) -> [IndexedFrame; 2] {
        let [mut before, mut after] =
            [(); 2].map(|()| IndexedFrame(Vec::with_capacity(changes.0.len())));
        let mut push = |start: u16, end: u16, old: u8, new: u8| {
            before.push(start, end, old.into());
            after.push(start, end, new.into());
        };
        for (runs, row) in changes
            .rows(self.width)
            .zip(self.entries.chunks_mut(self.width.into()))
        {
            // The row is written up to `done`.
            let (mut start, mut done) = (0, 0);
            for run in runs {
                let columns = std::mem::replace(&mut start, run.end)..run.end;
                for x in columns.take_while(|_| run.entry != UNCHANGED) {
                    let new = run.entry as u8;
                    let old = std::mem::replace(&mut row[usize::from(x)], new);
                    if old == new {
                        continue;
                    }
                    if done > 0 && x - done <= SHORT_GAP {
                        (done..x)
                            .for_each(|x| push(x, x + 1, row[usize::from(x)], row[usize::from(x)]));
                    } else if done < x {
                        push(done, x, TRANSPARENT, TRANSPARENT);
                    }
                    push(x, x + 1, old, new);
                    done = x + 1;
                }
            }
            if done < self.width {
                push(done, self.width, TRANSPARENT, TRANSPARENT);
            }
        }
        [before, after]
    }

    pub fn whole(&self) -> IndexedFrame {
        let mut frame = IndexedFrame::default();
        for row in self.entries.chunks(self.width.into()) {
            for (&entry, x) in row.iter().zip(0..) {
                frame.push(x, x + 1, entry.into());
            }
        }
        frame
    }
}
