//! The second format: a summary to read, the scene as it was accepted, and one binary file with the rest.

use std::path::Path;

use carom_base::hash::hash_64;
use carom_play::hashing::{Hashes, Hashing};
use serde::{Deserialize, Serialize};

use super::manifest::{self, Flaw, HEADING, Manifest, Origin, SUMMARY, plain_text};

pub const FORMAT: u32 = 2;
pub const DATA: &str = "frames.bin";
pub const SCENE: &str = "scene.txt";
/// The zero byte tells Git that the file is not text.
const MAGIC: &[u8] = b"carom golden 2\0";

/// What happens in a clip.
#[derive(Default, Serialize, Deserialize)]
pub struct EventSummary {
    pub born: u64,
    pub removed: u64,
    pub hits: u64,
    pub sounds: u64,
    /// Empty where there are fewer.
    pub first_events: [String; 5],
}

#[derive(Serialize, Deserialize)]
struct Summary {
    format: u32,
    carom: String,
    /// The scene file, relative to this folder. It says whose golden this is, and is never compared.
    scene: String,
    #[serde(flatten)]
    facts: Facts,
}

/// The binary file has a hash of these.
#[derive(Serialize, Deserialize)]
struct Facts {
    width: u32,
    height: u32,
    scale: f64,
    fps: f64,
    frames: usize,
    pictures: Vec<u32>,
    #[serde(flatten)]
    events: EventSummary,
    pixels: String,
    motion: String,
    sound: String,
}

impl Facts {
    fn hash(&self) -> u64 {
        let EventSummary {
            born,
            removed,
            hits,
            sounds,
            first_events,
        } = &self.events;
        let numbers = (
            self.width,
            self.height,
            self.scale,
            self.fps,
            self.frames,
            born,
            removed,
            hits,
            sounds,
        );
        hash_64(&encode(&(
            numbers,
            &self.pictures,
            first_events,
            &self.pixels,
            &self.motion,
            &self.sound,
        )))
    }
}

/// It follows [`MAGIC`] in Postcard's encoding, and a hash of both follows it.
#[derive(Serialize, Deserialize)]
struct Data<F, O> {
    facts_hash: u64,
    text_hash: u64,
    frames: F,
    origin: O,
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data can be written to memory")
}

/// The name and the bytes of each file but the pictures. The summary comes last.
pub fn files(
    manifest: &Manifest,
    origin: &Origin,
    events: EventSummary,
    scene: String,
) -> [(&'static str, Vec<u8>); 3] {
    let overall = Hashes::overall(&manifest.frames);
    let facts = Facts {
        width: manifest.size.0,
        height: manifest.size.1,
        scale: origin.scale,
        fps: origin.fps,
        frames: manifest.frames.len(),
        pictures: manifest.pictures.clone(),
        events,
        pixels: format!("{:016x}", overall.pixels),
        motion: format!("{:016x}", overall.motion),
        sound: format!("{:016x}", overall.sound),
    };
    let data = Data {
        facts_hash: facts.hash(),
        text_hash: hash_64(origin.text.as_bytes()),
        frames: &manifest.frames,
        origin,
    };
    let mut bytes = [MAGIC, &encode(&data)].concat();
    bytes.extend(hash_64(&bytes).to_le_bytes());
    let summary = Summary {
        format: FORMAT,
        carom: manifest.carom.clone(),
        scene,
        facts,
    };
    // The pictures take one line, and the events one each.
    let keys = toml::to_string(&summary).unwrap_or_default();
    let (before, after) = keys.split_once("\nfirst_events = ").unwrap_or_default();
    let (_, after) = after.split_once('\n').unwrap_or_default();
    let events: String = summary
        .facts
        .events
        .first_events
        .iter()
        .map(|event| format!("  \"{event}\",\n"))
        .collect();
    let text = format!(
        "{HEADING} This is its summary; {DATA} has the hashes of each frame.\n{before}\nfirst_events = [\n{events}]\n{after}"
    );
    [
        (SCENE, origin.text.clone().into_bytes()),
        (DATA, bytes),
        (SUMMARY, text.into_bytes()),
    ]
}

/// `summary` is the text of that file.
pub fn read(folder: &Path, summary: &str) -> Result<Manifest, Flaw> {
    let summary_path = folder.join(SUMMARY);
    let Summary { carom, facts, .. } =
        toml::from_str(summary).map_err(|cause| Flaw::damaged(&summary_path, cause.message()))?;
    let read_part = |name: &str| {
        manifest::read(&folder.join(name)).map_err(|flaw| match flaw {
            Flaw::Missing => Flaw::Damaged(format!(
                "`{}` is missing, so the golden is half-written",
                folder.join(name).display()
            )),
            flaw => flaw,
        })
    };
    let data = decode(&read_part(DATA)?)
        .ok_or_else(|| Flaw::damaged(&folder.join(DATA), "it is cut short or altered"))?;
    let text = plain_text(&String::from_utf8_lossy(&read_part(SCENE)?));
    let mismatch = format!(
        "it does not belong with {DATA}, so it was edited, or the golden is half-written or merged"
    );
    if data.facts_hash != facts.hash() {
        return Err(Flaw::damaged(&summary_path, mismatch));
    }
    if data.text_hash != hash_64(text.as_bytes()) {
        return Err(Flaw::damaged(&folder.join(SCENE), mismatch));
    }
    let origin = Some(Origin {
        text,
        ..data.origin
    });
    Ok(Manifest {
        carom,
        size: (facts.width, facts.height),
        pictures: facts.pictures,
        frames: data.frames,
        hashing: Hashing::CURRENT,
        origin,
    })
}

fn decode(bytes: &[u8]) -> Option<Data<Vec<Hashes>, Origin>> {
    let (body, hash) = bytes.split_last_chunk()?;
    if hash_64(body) != u64::from_le_bytes(*hash) {
        return None;
    }
    postcard::from_bytes(body.strip_prefix(MAGIC)?).ok()
}
