//! Times carom's deflate and LZW beside the crates that could take their place, on one core.
//!
//! usage: carom-codecs TITLE FOLDER, where the folder has a render's opaque PNG frames and its `a.gif`.

#![allow(dead_code, reason = "only a part of each borrowed module is timed")]

// carom-encode keeps its compressors private, so their files are compiled in here.
#[path = "../../../crates/encode/src/bits.rs"]
mod bits;
#[path = "../../../crates/encode/src/deflate/mod.rs"]
mod deflate;
#[path = "../../../crates/encode/src/gif/lzw.rs"]
mod lzw;
#[path = "../../../crates/encode/src/run_finder.rs"]
mod run_finder;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::time::Instant;

use carom_base::pixels::Frame;
use carom_base::simd;
use fearless_simd::{prelude::*, u8x16};
use lzw::EntryRun;

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let folder = Path::new(&arguments[2]);
    println!(
        "\n| {} | ms a frame | kB a frame |\n|---|---|---|",
        arguments[1]
    );
    time_deflate(&read_frames(folder));
    time_lzw(&read_entries(&folder.join("a.gif")));
}

/// Prints the least time of five rounds.
fn time<T>(name: &str, frames: &[T], mut compress: impl FnMut(&T) -> usize) {
    let mut least = f64::INFINITY;
    let mut bytes = 0;
    for _ in 0..5 {
        let began = Instant::now();
        bytes = frames.iter().map(&mut compress).sum();
        least = least.min(began.elapsed().as_secs_f64());
    }
    let count = frames.len() as f64;
    println!(
        "| {name} | {:.3} | {:.1} |",
        least * 1e3 / count,
        bytes as f64 / 1e3 / count
    );
}

/// From a frame to its zlib stream. carom filters as it goes, and the crates need the rows filtered first.
fn time_deflate(frames: &[Frame]) {
    let mut stream = Vec::new();
    time("carom's deflate", frames, |frame| {
        deflate::compress::compress(frame, false, &mut stream)
    });
    let length = (3 * frames[0].width as usize + 1) * frames[0].height as usize;
    let mut rows = vec![0; length];
    let mut buffer = vec![0; 2 * length];
    time("fdeflate", frames, |frame| {
        filter_up(frame, &mut rows);
        let mut compressor =
            fdeflate::Compressor::new(std::io::Cursor::new(&mut buffer[..])).unwrap();
        compressor.write_data(&rows).unwrap();
        compressor.finish().unwrap().position() as usize
    });
    time("of which filtering", frames, |frame| {
        filter_up(frame, &mut rows);
        std::hint::black_box(&rows).len()
    });
    for level in [1, 2] {
        time(&format!("zlib-rs, level {level}"), frames, |frame| {
            filter_up(frame, &mut rows);
            zlib_rs::compress_slice(&mut buffer, &rows, zlib_rs::DeflateConfig::new(level))
                .0
                .len()
        });
    }
}

/// The first row is given runs, as carom keeps its frames; the second has to find them.
fn time_lzw(frames: &[Vec<u8>]) {
    let runs_of = |entries: &Vec<u8>| -> Vec<EntryRun> {
        let run = |same: &[u8]| EntryRun {
            entry: same[0],
            length: same.len() as u32,
        };
        entries.chunk_by(u8::eq).map(run).collect()
    };
    let runs: Vec<Vec<EntryRun>> = frames.iter().map(runs_of).collect();
    time("carom's LZW", &runs, |runs| lzw::compress(runs, true).len());
    time("the same, from pixels", frames, |entries| {
        lzw::compress(&runs_of(entries), true).len()
    });
    let width = (frames.iter().flatten().max().unwrap() | 2).ilog2() as u8 + 1;
    time("weezl", frames, |entries| {
        weezl::encode::Encoder::new(weezl::BitOrder::Lsb, width)
            .encode(entries)
            .unwrap()
            .len()
    });
}

/// PNG's "up" filter, from RGBA to RGB, four pixels at a time. The width is a multiple of four.
fn filter_up(frame: &Frame, filtered: &mut [u8]) {
    const WITHOUT_ALPHA: [u8; 16] = [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0];
    let width = frame.width as usize;
    let zeros = vec![[0; 4]; width];
    let mut above = &zeros[..];
    simd::vectorized!(simd => {
        let order = u8x16::load_array(simd, WITHOUT_ALPHA);
        for (row, line) in frame.rows().zip(filtered.chunks_exact_mut(3 * width + 1)) {
            line[0] = 2;
            let pixels = row.as_flattened().as_chunks().0;
            let pairs = pixels.iter().zip(above.as_flattened().as_chunks().0);
            for ((own, over), out) in pairs.zip(line[1..].as_chunks_mut::<12>().0) {
                let difference = u8x16::load_array_ref(simd, own) - u8x16::load_array_ref(simd, over);
                out.copy_from_slice(&difference.swizzle_dyn(order).to_array()[..12]);
            }
            above = row;
        }
    });
}

fn read_frames(folder: &Path) -> Vec<Frame> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pictures =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "png"));
    pictures.map(|path| read_frame(&path)).collect()
}

fn read_frame(path: &Path) -> Frame {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap()))
        .read_info()
        .unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut rgb).unwrap();
    let mut frame = Frame::blank((info.width, info.height));
    for (pixel, &[r, g, b]) in frame.pixels_mut().iter_mut().zip(rgb.as_chunks().0) {
        *pixel = [r, g, b, 255];
    }
    frame
}

/// The palette entries of each frame.
fn read_entries(path: &Path) -> Vec<Vec<u8>> {
    let decoder = gif::DecodeOptions::new()
        .read_info(File::open(path).unwrap())
        .unwrap();
    decoder
        .into_iter()
        .map(|frame| frame.unwrap().buffer.into_owned())
        .collect()
}
