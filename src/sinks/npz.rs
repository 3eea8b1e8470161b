//! NumPy's archive of arrays. Each is compressed as it is made, so that no picture is kept.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use carom_base::error::{Diagnostic, Result};
use carom_base::pixels::Frame;
use carom_encode::npy;
use carom_play::FrameSource;
use carom_play::arrays::{ArrayKind, BodyLabel, EVENT_FIELDS, Labels, label, pack_event};
use carom_render::Silhouettes;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::sink::{Sink, Written};
use crate::disk::files::Staged;

pub struct Npz<'a> {
    source: FrameSource<'a>,
    frames: Vec<u32>,
    kinds: &'a [ArrayKind],
    archive: Archive,
}

struct Archive {
    zip: ZipWriter<BufWriter<File>>,
    staged: Staged,
}

impl Archive {
    fn begin(&mut self, name: &str, descr: &str, shape: &[usize]) -> Result<()> {
        let options = SimpleFileOptions::DEFAULT
            .compression_method(zip::CompressionMethod::Deflated)
            .compression_level(Some(2))
            .large_file(true);
        let begun = self.zip.start_file(format!("{name}.npy"), options);
        begun.map_err(|cause| self.staged.error(io::Error::from(cause)))?;
        self.write(&npy::header(descr, shape))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.zip
            .write_all(bytes)
            .map_err(|cause| self.staged.error(cause))
    }

    fn commit(self) -> Result<u64> {
        let flushed = self
            .zip
            .finish()
            .map_err(io::Error::from)
            .and_then(|mut file| file.flush());
        flushed.map_err(|cause| self.staged.error(cause))?;
        self.staged.commit()
    }
}

impl<'a> Npz<'a> {
    pub fn new(
        source: FrameSource<'a>,
        frames: Range<u32>,
        kinds: &'a [ArrayKind],
        path: &Path,
    ) -> Result<Npz<'a>> {
        let staged = Staged::new(path)?;
        let zip = ZipWriter::new(BufWriter::new(staged.handle()?));
        let mut npz = Npz {
            source,
            frames: frames.collect(),
            kinds,
            archive: Archive { zip, staged },
        };
        if npz.has_frames() {
            npz.begin_pictures(ArrayKind::Frames, "'|u1'", &[4])?;
        }
        Ok(npz)
    }

    fn has_frames(&self) -> bool {
        self.kinds.contains(&ArrayKind::Frames)
    }

    /// Returns the pixels of one picture.
    fn begin_pictures(
        &mut self,
        kind: ArrayKind,
        descr: &str,
        channels: &[usize],
    ) -> Result<usize> {
        let (width, height) = (
            self.source.view.size.0 as usize,
            self.source.view.size.1 as usize,
        );
        let shape = [&[self.frames.len(), height, width], channels].concat();
        self.archive.begin(kind.name(), descr, &shape)?;
        Ok(width * height)
    }

    /// An archive takes one array at a time, so each of these has a run of its own.
    fn write_masks_or_flow(&mut self, kind: ArrayKind) -> Result<Vec<Diagnostic>> {
        let area = match kind {
            ArrayKind::Masks => self.begin_pictures(kind, "'<i4'", &[])?,
            _ => self.begin_pictures(kind, "'<f4'", &[2])?,
        };
        let paint = |_, now: &Silhouettes, next: Option<&Silhouettes>| {
            let words: Vec<[u8; 4]> = match next {
                None => {
                    let mut mask = vec![0; area];
                    now.paint_mask(&mut mask);
                    mask.into_iter().map(i32::to_le_bytes).collect()
                }
                Some(next) => {
                    let mut flow = vec![[0.0; 2]; area];
                    now.paint_flow(next, &mut flow);
                    flow.into_flattened()
                        .into_iter()
                        .map(f32::to_le_bytes)
                        .collect()
                }
            };
            self.archive.write(words.as_flattened())
        };
        Ok(label(self.source, &self.frames, &[kind], paint, |_, _| Ok(()))?.warnings)
    }

    /// `bytes_of` gives the `width` values of a living body, which take `size` bytes each. The others are zeros.
    fn write_bodies(
        &mut self,
        kind: ArrayKind,
        labels: &Labels,
        [width, size]: [usize; 2],
        bytes_of: fn(&BodyLabel) -> Vec<u8>,
    ) -> Result<()> {
        let count = labels.body_count();
        self.archive.begin(
            kind.name(),
            &format!("'<f{size}'"),
            &[self.frames.len(), count, width],
        )?;
        let mut bodies = labels.bodies.iter().peekable();
        for place in 0..self.frames.len() {
            let mut row = vec![0; count * width * size];
            while let Some(body) = bodies.next_if(|body| body.place == place) {
                row[body.id * width * size..][..width * size].copy_from_slice(&bytes_of(body));
            }
            self.archive.write(&row)?;
        }
        Ok(())
    }

    fn write_events(&mut self, labels: &Labels) -> Result<()> {
        let fields = EVENT_FIELDS.map(|(name, kind)| format!("('{name}', '{kind}')"));
        self.archive.begin(
            "events",
            &format!("[{}]", fields.join(", ")),
            &[labels.events.len()],
        )?;
        for events in labels.events.chunks(1024) {
            let mut bytes = Vec::new();
            events
                .iter()
                .for_each(|event| pack_event(self.source.scene.seed, event, &mut bytes));
            self.archive.write(&bytes)?;
        }
        Ok(())
    }
}

impl Sink for Npz<'_> {
    fn takes(&self, _: u32) -> bool {
        self.has_frames()
    }

    fn write(&mut self, frames: &[Frame]) -> Result<()> {
        let wanted = if self.has_frames() { frames } else { &[] };
        wanted
            .iter()
            .try_for_each(|frame| self.archive.write(frame.rgba()))
    }

    fn finish(mut self: Box<Self>, _: Option<&Path>) -> Result<Written> {
        let kinds = self.kinds;
        let wanted = |among: &[ArrayKind]| {
            Vec::from_iter(among.iter().copied().filter(|kind| kinds.contains(kind)))
        };
        let mut warnings = Vec::new();
        for kind in wanted(&[ArrayKind::Masks, ArrayKind::Flow]) {
            warnings = self.write_masks_or_flow(kind)?;
        }
        let lists = wanted(&[ArrayKind::Boxes, ArrayKind::States, ArrayKind::Events]);
        if !lists.is_empty() {
            let labels = label(
                self.source,
                &self.frames,
                &lists,
                |_, _, _| Ok(()),
                |_, _| Ok(()),
            )?;
            for kind in lists {
                match kind {
                    ArrayKind::Boxes => self.write_bodies(kind, &labels, [4, 4], |body| {
                        body.bounds.map(f32::to_le_bytes).concat()
                    }),
                    ArrayKind::States => self.write_bodies(kind, &labels, [7, 8], |body| {
                        body.state.map(f64::to_le_bytes).concat()
                    }),
                    _ => self.write_events(&labels),
                }?;
            }
            warnings = labels.warnings;
        }
        // A run that draws has reported them already.
        warnings.retain(|_| !self.has_frames());
        Ok(Written {
            bytes: self.archive.commit()?,
            warnings,
            advice: None,
        })
    }
}
