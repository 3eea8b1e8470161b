//! Which stretches of an MP4's samples are played. symphonia does not tell.
//!
//! An edit list leaves out an encoder's lead-in, and what a program has trimmed without encoding again (ISO 14496-12, 8.6.6).

use std::io::{Read, Seek, SeekFrom};

/// The index of an hour of video is far smaller.
const MAX_INDEX_BYTES: u64 = 64 << 20;

/// A stretch of a recording, in samples.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    /// Where it lies among the file's samples; `None` for a silence.
    pub start: Option<u64>,
    /// It ends sooner if the file's samples do.
    pub length: u64,
}

/// `None` unless the file is an MP4 that says what to play of that track.
pub fn of_mp4(file: impl Read + Seek, track_id: u32, rate: u32) -> Option<Vec<Edit>> {
    let movie = read_movie_box(file)?;
    edit_list(&movie, track_id, rate).or_else(|| gapless_tag(&movie))
}

/// Where an MP4 says that its samples end. That is past the end of a file that is cut short.
pub fn end_of_samples(file: &mut (impl Read + Seek)) -> Option<u64> {
    let (start, length) = find_box(file, b"mdat")?;
    start.checked_add(length)
}

fn read_movie_box(mut file: impl Read + Seek) -> Option<Vec<u8>> {
    let (start, length) = find_box(&mut file, b"moov")?;
    let mut body = Vec::new();
    file.seek(SeekFrom::Start(start)).ok()?;
    let mut rest = file.take(length.min(MAX_INDEX_BYTES));
    rest.read_to_end(&mut body).ok()?;
    Some(body)
}

/// The start and the length of the body of the file's first box that is named `wanted`.
fn find_box(file: &mut (impl Read + Seek), wanted: &[u8]) -> Option<(u64, u64)> {
    let mut position = 0;
    loop {
        let mut header = [0; 16];
        file.seek(SeekFrom::Start(position)).ok()?;
        file.read_exact(&mut header).ok()?;
        let (name, header_length, length) = box_header(&header)?;
        if !name.iter().all(u8::is_ascii_lowercase) {
            return None;
        }
        if name == wanted {
            return Some((position + header_length, length - header_length));
        }
        position = position.checked_add(length)?;
    }
}

/// A box's name, the length of its header, and its whole length. One that runs to the end of the file says 0.
fn box_header(bytes: &[u8]) -> Option<(&[u8], u64, u64)> {
    let (header_length, length) = match number(bytes, 0, 4)? {
        0 => (8, u64::MAX),
        1 => (16, number(bytes, 8, 8)?),
        length => (8, length),
    };
    (length >= header_length).then_some((bytes.get(4..8)?, header_length, length))
}

/// The bodies of the boxes in `rest` that are named `wanted`.
fn children<'a>(mut rest: &'a [u8], wanted: &[u8]) -> Vec<&'a [u8]> {
    let mut found = Vec::new();
    while let Some((name, header_length, length)) = box_header(rest) {
        let (whole, after) = rest.split_at(length.min(rest.len() as u64) as usize);
        if name == wanted {
            found.push(&whole[header_length as usize..]);
        }
        rest = after;
    }
    found
}

fn descendant<'a>(parent: &'a [u8], path: &[&[u8]]) -> Option<&'a [u8]> {
    path.iter()
        .try_fold(parent, |parent, name| children(parent, name).pop())
}

/// Big-endian.
fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    let digits = bytes.get(at..at + width)?.iter();
    Some(digits.fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

/// The bytes of each time in a box, which depend on its version.
fn time_width(body: &[u8]) -> usize {
    if body.first() == Some(&1) { 8 } else { 4 }
}

/// What follows the two dates in a header box: the ticks of a second, or a track's id.
fn after_dates(header: &[u8]) -> Option<u64> {
    number(header, 4 + 2 * time_width(header), 4).filter(|&value| value > 0)
}

fn edit_list(movie: &[u8], track_id: u32, rate: u32) -> Option<Vec<Edit>> {
    let track = children(movie, b"trak").into_iter().find(|track| {
        descendant(track, &[b"tkhd"]).and_then(after_dates) == Some(track_id.into())
    })?;
    let movie_second = after_dates(descendant(movie, &[b"mvhd"])?)?;
    let media_second = after_dates(descendant(track, &[b"mdia", b"mdhd"])?)?;
    let samples =
        |ticks: u64, second: u64| (ticks as f64 * f64::from(rate) / second as f64).round() as u64;
    let list = descendant(track, &[b"edts", b"elst"])?;
    let width = time_width(list);
    let mut edits = Vec::new();
    for entry in list.get(8..)?.chunks_exact(2 * width + 4) {
        let is_silence = entry[width].cast_signed() < 0;
        let start = samples(number(entry, width, width)?, media_second);
        edits.push(Edit {
            start: (!is_silence).then_some(start),
            length: match number(entry, 0, width)? {
                // A file that is written as a stream cannot know its length.
                0 if !is_silence => u64::MAX,
                ticks => samples(ticks, movie_second),
            },
        });
    }
    (!edits.is_empty()).then_some(edits)
}

/// Apple's encoders write a tag in place of an edit list: four numbers in hexadecimal, of which the second is the
/// lead-in and the fourth the length.
fn gapless_tag(movie: &[u8]) -> Option<Vec<Edit>> {
    let tags = descendant(
        descendant(movie, &[b"udta", b"meta"])?.get(4..)?,
        &[b"ilst"],
    )?;
    let tag = children(tags, b"----")
        .into_iter()
        .find(|tag| descendant(tag, &[b"name"]).is_some_and(|name| name.ends_with(b"iTunSMPB")))?;
    let text = str::from_utf8(descendant(tag, &[b"data"])?.get(8..)?).ok()?;
    let field = |index: usize| u64::from_str_radix(text.split_whitespace().nth(index)?, 16).ok();
    Some(vec![Edit {
        start: Some(field(1)?),
        length: field(3).filter(|&length| length > 0)?,
    }])
}
