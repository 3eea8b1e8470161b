//! Plays one version of a film.

use std::rc::Rc;
use std::sync::{Arc, Mutex};

use carom_base::error::{Error, Result};
use carom_base::sync::lock;
use carom_play::preview::{FilmLookAhead, FilmSound, FilmViewer, Pick, Picture, Progress};
use carom_play::{Animation, FrameSource};
use serde_json::Value;

use crate::session::Session;

type Workers<'a> = (FilmLookAhead<'a>, FilmSound<'a>, FilmViewer<'a>);

self_cell::self_cell!(
    struct Running {
        owner: Rc<Animation>,
        #[not_covariant]
        dependent: Workers,
    }
);

pub struct FilmSession {
    running: Running,
    progress: Arc<Mutex<Progress>>,
}

impl FilmSession {
    pub fn new(film: Rc<Animation>, progress: Arc<Mutex<Progress>>) -> Result<FilmSession> {
        let running = Running::try_new(film, |film| {
            let source = FrameSource::new(film, 1.0)?;
            *lock(&progress) = Progress::of_clip(source.length);
            Ok::<_, Error>((
                FilmLookAhead::new(source),
                FilmSound::new(source),
                FilmViewer::new(source),
            ))
        })?;
        Ok(FilmSession { running, progress })
    }
}

impl Session for FilmSession {
    fn step(&mut self) -> Result<bool> {
        self.running
            .with_dependent_mut(|_, (look_ahead, sound, _)| {
                let has_looked = look_ahead.step(&self.progress)?;
                Ok(sound.step(&self.progress)? || has_looked)
            })
    }

    fn picture(
        &mut self,
        number: u32,
        scale: f64,
        _: bool,
        _: &dyn Fn() -> bool,
    ) -> Result<Option<Picture>> {
        self.running
            .with_dependent_mut(|_, (_, _, viewer)| viewer.picture(number, scale).map(Some))
    }

    fn body(&mut self, number: u32, pick: Pick) -> Result<Option<Value>> {
        self.running
            .with_dependent(|_, (_, _, viewer)| viewer.body(number, pick).map(Some))
    }
}
