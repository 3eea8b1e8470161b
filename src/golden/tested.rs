//! A scene that is loaded to be tested.

use carom_base::error::Result;
use carom_play::hashing::Hashing;
use carom_play::{Animation, FrameSource};
use carom_scene::{LoadOptions, Source};

use carom_base::hash::Hasher64;

pub struct TestedScene {
    pub source: Source,
    pub options: LoadOptions,
    pub animation: Animation,
}

impl TestedScene {
    pub fn load(source: Source, options: LoadOptions) -> Result<TestedScene> {
        let animation = Animation::load(&source, &options)?;
        Ok(TestedScene {
            source,
            options,
            animation,
        })
    }

    pub fn frames(&self, hashing: Hashing) -> Result<FrameSource<'_>> {
        let own_scale = self.animation.scene.inspection.test.scale;
        FrameSource::new(&self.animation, hashing.scale.unwrap_or(own_scale))
    }

    /// Whether all its tables are written in its own file.
    pub fn is_self_contained(&self) -> bool {
        let scene = &self.animation.scene;
        !scene.is_film() && !scene.report.has_other_scenes
    }

    /// The frames to keep as pictures.
    pub fn kept_frames(&self) -> Result<Vec<u32>> {
        let length = self.animation.prepass()?.frames;
        let named = self
            .animation
            .scene
            .inspection
            .test
            .frames
            .clone()
            .unwrap_or(vec![0, length / 2, length - 1]);
        let mut kept: Vec<u32> = named
            .into_iter()
            .map(|frame| frame.min(length - 1))
            .collect();
        kept.dedup();
        Ok(kept)
    }

    /// The files that it names, each with a hash.
    pub fn files(&self) -> Vec<(String, u64)> {
        let name_of = |path: &std::path::PathBuf| {
            path.strip_prefix(&self.source.folder)
                .unwrap_or(path)
                .to_string_lossy()
                .replace('\\', "/")
        };
        let mut names: Vec<String> = self
            .animation
            .scene
            .report
            .assets
            .iter()
            .map(name_of)
            .collect();
        names.sort();
        names.dedup();
        names
            .into_iter()
            .filter_map(|name| Some((name.clone(), self.file_hash(&name)?)))
            .collect()
    }

    /// The hash of a file beside the scene; `None` if there is none.
    pub fn file_hash(&self, name: &str) -> Option<u64> {
        let path = Some(self.source.folder.join(name)).filter(|path| path.is_file())?;
        let mut hash = Hasher64::default();
        std::io::copy(&mut std::fs::File::open(path).ok()?, &mut hash).ok()?;
        Some(hash.digest())
    }
}
