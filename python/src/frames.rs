//! An iterator over frames.

use std::sync::{Arc, Mutex};
use std::vec::IntoIter;

use carom_base::sync::lock;
use carom_play::{Animation, FrameSeeker, FrameSource};
use carom_sim::Supervisor;
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use crate::messages::Places;
use crate::workers::Workers;

self_cell::self_cell!(
    struct Open {
        owner: Arc<Animation>,
        #[not_covariant]
        dependent: FrameSeeker,
    }
);

#[pyclass(module = "carom._native")]
pub struct Frames {
    open: Mutex<Open>,
    numbers: IntoIter<u32>,
    workers: Workers,
    supervisor: Supervisor,
    places: Places,
}

impl Frames {
    pub fn new(
        py: Python,
        animation: Arc<Animation>,
        supervisor: Supervisor,
        places: Places,
        numbers: Vec<u32>,
        scale: f64,
    ) -> PyResult<Frames> {
        let workers = Workers::new(0)?;
        let open = || {
            Open::try_new(animation, |animation| {
                Ok(FrameSource::new(animation, scale)?.seeker())
            })
        };
        let open = workers
            .run(py, &supervisor, open)?
            .map_err(|error| places.error(&error))?;
        Ok(Frames {
            open: Mutex::new(open),
            numbers: numbers.into_iter(),
            workers,
            supervisor,
            places,
        })
    }
}

#[pymethods]
impl Frames {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray3<u8>>>> {
        let Some(number) = self.numbers.next() else {
            return Ok(None);
        };
        let draw = || lock(&self.open).with_dependent_mut(|_, seeker| seeker.frame(number));
        let frame = self
            .workers
            .run(py, &self.supervisor, draw)?
            .map_err(|error| self.places.error(&error))?;
        let shape = [frame.height as usize, frame.width as usize, 4];
        PyArray1::from_slice(py, frame.rgba())
            .reshape(shape)
            .map(Some)
    }
}
