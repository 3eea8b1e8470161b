//! The index of an MP4 file: its tracks, and where each sample is.

use mp4_atom::esds::{DecoderConfig, DecoderSpecific, EsDescriptor};
use mp4_atom::{
    Audio, Avc1, Avcc, Co64, Codec, Colr, Dinf, Dref, DrefEntry, Edts, Elst, ElstEntry, Encode,
    Esds, Ftyp, Hdlr, Mdhd, Mdia, Minf, Moov, Mp4a, Mvhd, Smhd, Stbl, Stsc, StscEntry, Stsd, Stss,
    Stsz, StszSamples, Stts, SttsEntry, Tkhd, Trak, Url, Visual, Vmhd,
};

use super::aac::{BITS_IN_SECOND, PACKET, Sound};
use super::h264::video_size;
use crate::clip::Clip;

/// The ticks in a second of the file's own clock.
const TIMESCALE: u32 = 48_000;

/// The samples of one track.
#[derive(Default)]
pub struct Samples {
    pub sizes: Vec<u32>,
    /// From the start of the file.
    pub offsets: Vec<u64>,
}

/// The boxes that come before the samples.
pub fn head(tracks: Vec<Trak>) -> mp4_atom::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let kind = Ftyp {
        major_brand: b"isom".into(),
        minor_version: 512,
        compatible_brands: [b"isom", b"iso2", b"avc1", b"mp41"].map(Into::into).into(),
    };
    kind.encode(&mut bytes)?;
    let mvhd = Mvhd {
        timescale: TIMESCALE,
        duration: tracks
            .iter()
            .map(|track| track.tkhd.duration)
            .max()
            .unwrap_or(0),
        rate: 1.into(),
        volume: 1.into(),
        next_track_id: 3,
        ..Mvhd::default()
    };
    Moov {
        mvhd,
        trak: tracks,
        ..Moov::default()
    }
    .encode(&mut bytes)?;
    Ok(bytes)
}

/// `key_frames` count from 1.
pub fn video_track(clip: &Clip, avcc: Avcc, samples: Samples, key_frames: Vec<u32>) -> Trak {
    let (width, height) = video_size(clip);
    let codec = Avc1 {
        visual: Visual {
            data_reference_index: 1,
            width: width as u16,
            height: height as u16,
            ..Visual::default()
        },
        avcc,
        // BT.709 in limited range, with sRGB's transfer curve.
        colr: Some(Colr::Nclx {
            colour_primaries: 1,
            transfer_characteristics: 13,
            matrix_coefficients: 1,
            full_range_flag: false,
        }),
        ..Avc1::default()
    };
    let (frames, seconds) = clip.rate(1_001_000);
    // A finer clock, as other programs write, for the players that round times to its ticks.
    let fineness = (10_000 / frames).max(1);
    let mut track = track(
        1,
        b"vide",
        Codec::Avc1(codec),
        samples,
        [frames * fineness, seconds * fineness].map(|ticks| ticks as u32),
    );
    (track.tkhd.width, track.tkhd.height) = ((width as u16).into(), (height as u16).into());
    track.mdia.minf.vmhd = Some(Vmhd::default());
    track.mdia.minf.stbl.stss = Some(Stss {
        entries: key_frames,
    });
    track
}

pub fn sound_track(sound: &Sound, samples: Samples) -> Trak {
    const AAC: u8 = 0x40;
    const AUDIO_STREAM: u8 = 5;
    let dec_config = DecoderConfig {
        object_type_indication: AAC,
        stream_type: AUDIO_STREAM,
        max_bitrate: BITS_IN_SECOND,
        avg_bitrate: BITS_IN_SECOND,
        dec_specific: Some(DecoderSpecific {
            raw: rusty_aac::audio_specific_config_bytes(sound.rate, 2),
            ..DecoderSpecific::default()
        }),
        ..DecoderConfig::default()
    };
    let codec = Mp4a {
        audio: Audio {
            data_reference_index: 1,
            channel_count: 2,
            sample_size: 16,
            sample_rate: (sound.rate as u16).into(),
        },
        esds: Esds {
            es_desc: EsDescriptor {
                es_id: 2,
                dec_config,
                ..EsDescriptor::default()
            },
        },
        btrt: None,
        taic: None,
    };
    let mut track = track(
        2,
        b"soun",
        Codec::Mp4a(codec),
        samples,
        [sound.rate, PACKET],
    );
    track.tkhd.volume = 1.into();
    track.tkhd.duration = u64::from(sound.samples) * u64::from(TIMESCALE) / u64::from(sound.rate);
    track.mdia.minf.smhd = Some(Smhd::default());
    // Players skip the first packet, or the sound would be 21 ms late.
    let entries = vec![ElstEntry {
        segment_duration: track.tkhd.duration,
        media_time: Some(PACKET.into()),
        media_rate: 1.into(),
    }];
    track.edts = Some(Edts {
        elst: Some(Elst { entries }),
    });
    track
}

/// A second has `timescale` ticks, and each sample `ticks`.
fn track(
    track_id: u32,
    handler: &[u8; 4],
    codec: Codec,
    samples: Samples,
    [timescale, ticks]: [u32; 2],
) -> Trak {
    let sample_count = samples.sizes.len() as u32;
    let duration = u64::from(sample_count) * u64::from(ticks);
    let each_alone = StscEntry {
        first_chunk: 1,
        samples_per_chunk: 1,
        sample_description_index: 1,
    };
    let stbl = Stbl {
        stsd: Stsd {
            codecs: vec![codec],
        },
        stts: Stts {
            entries: vec![SttsEntry {
                sample_count,
                sample_delta: ticks,
            }],
        },
        stsc: Stsc {
            entries: vec![each_alone],
        },
        stsz: Stsz {
            samples: StszSamples::Different {
                sizes: samples.sizes,
            },
        },
        co64: Some(Co64 {
            entries: samples.offsets,
        }),
        ..Stbl::default()
    };
    let in_this_file = Dinf {
        dref: Dref {
            entries: vec![DrefEntry::Url(Url::default())],
        },
    };
    Trak {
        tkhd: Tkhd {
            track_id,
            duration: duration * u64::from(TIMESCALE) / u64::from(timescale),
            enabled: true,
            in_movie: true,
            ..Tkhd::default()
        },
        mdia: Mdia {
            mdhd: Mdhd {
                timescale,
                duration,
                language: "und".to_owned(),
                ..Mdhd::default()
            },
            hdlr: Hdlr {
                handler: handler.into(),
                name: String::new(),
            },
            minf: Minf {
                dinf: in_this_file,
                stbl,
                ..Minf::default()
            },
        },
        ..Trak::default()
    }
}
