//! A whole clip, with the bytes that the program gives.

use std::io::Cursor;
use std::path::Path;
use std::rc::Rc;

use carom_base::error::{Error, Result};
use carom_base::pixels::Frame;
use carom_encode::{Packer, gif, png, yuv};
use carom_play::hashing::{self, Hashes, Hashing};
use carom_play::{Animation, FrameSeeker, FrameSource, Listener, Lossy};
use carom_sim::Record;
use serde_json::json;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

type Drawing<'a> = (FrameSource<'a>, FrameSeeker<'a>);

self_cell::self_cell!(
    struct Open {
        owner: Rc<Animation>,
        #[not_covariant]
        dependent: Drawing,
    }
);

#[wasm_bindgen]
pub struct Export {
    open: Open,
    planes: Option<yuv::Planes>,
    #[wasm_bindgen(readonly)]
    pub frames: u32,
    #[wasm_bindgen(readonly)]
    pub width: u32,
    #[wasm_bindgen(readonly)]
    pub height: u32,
}

impl Export {
    pub fn new(animation: Rc<Animation>, scale: f64) -> Result<Export> {
        let open = Open::try_new(animation, |animation| {
            let source = FrameSource::new(animation, scale)?;
            Ok::<_, Error>((source, source.seeker()))
        })?;
        let (frames, (width, height)) =
            open.with_dependent(|_, (source, _)| (source.length, source.view.size));
        Ok(Export {
            open,
            planes: None,
            frames,
            width,
            height,
        })
    }

    fn source(&self) -> FrameSource<'_> {
        self.open.with_dependent(|_, (source, _)| *source)
    }

    fn frame(&mut self, number: u32) -> Result<Frame> {
        self.open
            .with_dependent_mut(|_, (_, seeker)| seeker.frame(number))
    }
}

#[wasm_bindgen]
impl Export {
    pub fn png(&mut self, number: u32) -> Result<Vec<u8>, JsError> {
        Ok(png::compact(&self.frame(number)?))
    }

    /// The Y, U and V planes of a frame for video, whose sides are rounded up to even numbers.
    pub fn planes(&mut self, number: u32) -> Result<Vec<u8>, JsError> {
        let frame = self.frame(number)?;
        let size = [self.width, self.height].map(|side| side.next_multiple_of(2) as usize);
        let background = self.source().scene.background();
        let planes = self
            .planes
            .get_or_insert_with(|| yuv::Planes::new(size.into(), background, false));
        Ok(planes.of(&frame).to_vec())
    }

    /// Left and right in turn.
    pub fn sound(&self) -> Result<Vec<i16>, JsError> {
        let mut samples = Vec::new();
        self.source().listen(Listener {
            frames: 0..self.frames,
            lossy: Lossy::Decoded,
            write: &mut |more| {
                samples.extend(more);
                Ok(())
            },
        })?;
        Ok(samples)
    }

    /// `on_frame` is called with the number of frames that have been drawn.
    pub fn gif(&mut self, on_frame: &js_sys::Function) -> Result<Vec<u8>, JsError> {
        let clip = self.source().clip(&(0..self.frames));
        let mut encoder = gif::Encoder::new(&clip, Path::new("the GIF"), Cursor::new(Vec::new()));
        let (mut packer, mut records) = (gif::GifPacker::default(), [Vec::new()]);
        for number in (0..self.frames).filter(|&number| gif::keeps(&clip, number)) {
            packer.pack(&[&self.frame(number)?], &mut records)?;
            encoder.add(&records[0])?;
            let _ = on_frame.call1(on_frame, &(number + 1).into());
        }
        Ok(encoder.finish(|| Ok(Vec::new()))?.file)
    }

    /// Runs through the clip and draws nothing. Returns the number of bodies at its end.
    pub fn simulate(&self) -> Result<usize, JsError> {
        let mut worlds = self.source().animation.worlds(Record::default());
        for frame in 0..self.frames {
            worlds.at(frame)?;
        }
        Ok(worlds.at(self.frames - 1)?.state().bodies().count())
    }

    /// The hashes of the pixels, the motion and the sound, as the summary of a golden has them.
    pub fn hashes(&self) -> Result<String, JsError> {
        let run = hashing::run(self.source(), Hashing::CURRENT, |_| {})?;
        let Hashes {
            pixels,
            motion,
            sound,
        } = Hashes::overall(&run.hashes);
        let [pixels, motion, sound] = [pixels, motion, sound].map(|hash| format!("{hash:016x}"));
        Ok(json!({ "pixels": pixels, "motion": motion, "sound": sound }).to_string())
    }
}
