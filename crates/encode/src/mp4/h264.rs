//! Encodes frames as H.264. A frame's record is its access unit, with start codes.

use carom_base::error::{Error, Result};
use carom_base::pixels::Frame;
use rusty_h264_common::{Profile, YuvPlanes};
use rusty_h264_encoder::{Encoder, EncoderConfig};

use crate::clip::{Clip, DEFAULT_QUALITY};
use crate::packer::Packer;
use crate::yuv::Planes;

const SECONDS_BETWEEN_KEY_FRAMES: f64 = 4.0;
/// Each level, and the macroblocks in a second that it allows (H.264, table A-1).
const LEVELS: [(u8, f64); 6] = [
    (30, 40_500.0),
    (31, 108_000.0),
    (40, 245_760.0),
    (42, 522_240.0),
    (51, 983_040.0),
    (52, f64::INFINITY),
];

pub struct H264Packer {
    encoder: Encoder,
    planes: Planes,
}

/// Its sides are even.
pub fn video_size(clip: &Clip) -> (usize, usize) {
    (
        clip.size.0.next_multiple_of(2) as usize,
        clip.size.1.next_multiple_of(2) as usize,
    )
}

fn failed(cause: impl std::fmt::Debug) -> Error {
    Error::failed(format!("the built-in H.264 encoder failed: {cause:?}")).hint("install ffmpeg")
}

impl H264Packer {
    pub fn new(clip: &Clip) -> Result<H264Packer> {
        let (width, height) = video_size(clip);
        let below_default =
            f64::from(DEFAULT_QUALITY) - f64::from(clip.quality.unwrap_or(DEFAULT_QUALITY));
        let blocks_in_second = (width.div_ceil(16) * height.div_ceil(16)) as f64 * clip.fps;
        // This one holds no frame back, so each has its record at once, in the order in which it is shown.
        let config = EncoderConfig {
            profile: Profile::Main,
            cabac: true,
            level_idc: LEVELS
                .iter()
                .find(|level| blocks_in_second <= level.1)
                .map_or(52, |level| level.0),
            qp: (24.0 + 0.3 * below_default).round() as u8,
            gop_size: (SECONDS_BETWEEN_KEY_FRAMES * clip.fps).ceil() as u32,
            framerate: clip.fps as f32,
            weightp: false,
            aq_strength: 0.0,
            ..EncoderConfig::baseline(width, height)
        };
        Ok(H264Packer {
            encoder: Encoder::new(config).map_err(failed)?,
            planes: Planes::new((width, height), clip.background, false),
        })
    }
}

impl Packer for H264Packer {
    fn pack(&mut self, frames: &[&Frame], records: &mut [Vec<u8>]) -> Result<()> {
        let (width, height) = (self.encoder.config().width, self.encoder.config().height);
        for (frame, record) in frames.iter().zip(records) {
            let (y, chroma) = self.planes.of(frame).split_at(width * height);
            let (u, v) = chroma.split_at(chroma.len() / 2);
            let planes = YuvPlanes {
                width,
                height,
                y,
                u,
                v,
                stride_y: width,
                stride_c: width / 2,
            };
            *record = self.encoder.encode_planes(&planes).map_err(failed)?;
        }
        Ok(())
    }
}
