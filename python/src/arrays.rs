//! The arrays of a batch, and of a scene's sound.

use carom_base::error::{Error, Result};
use carom_media::audio::SAMPLE_RATE;
use carom_play::arrays::{ArrayKind, Batch, BodyLabel, Labels, Pictures, pack_event};
use carom_play::{Animation, FrameSource, Listener, Lossy};
use numpy::{Element, IntoPyArray, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::memory::FreeMemory;
use crate::messages::Places;
use crate::workers::Workers;

const HINT: &str = "ask for fewer seeds or frames, or a smaller `scale`; `iter_batches` and `iter_frames` give a part at a time";

/// There must be a seed. The events are bytes, for `numpy.frombuffer`.
pub fn of_batch<'py>(
    py: Python<'py>,
    batch: &Batch,
    frames: Option<Vec<u32>>,
    workers: &Workers,
    places: &Places,
) -> PyResult<Bound<'py, PyDict>> {
    let failed = |error| places.error(&error);
    let bytes_of_pixel = |kind: &ArrayKind| match kind {
        ArrayKind::Frames | ArrayKind::Masks => 4.0,
        ArrayKind::Flow => 8.0,
        ArrayKind::Boxes | ArrayKind::States | ArrayKind::Events => 0.0,
    };
    let free = FreeMemory::now();
    let check = |batch_of_shape: &Batch| {
        let shape = workers
            .run(py, batch.supervisor, || batch_of_shape.shape())?
            .map_err(failed)?;
        let length = frames.as_ref().map_or(shape.frames as usize, Vec::len);
        let dimensions = [
            batch.seeds.len(),
            length,
            shape.size.1 as usize,
            shape.size.0 as usize,
        ];
        let pixels: f64 = dimensions.iter().map(|&count| count as f64).product();
        let spare = free
            .after(
                pixels * batch.kinds.iter().map(bytes_of_pixel).sum::<f64>(),
                HINT,
            )
            .map_err(failed)?;
        PyResult::Ok((dimensions, shape.frames, spare))
    };
    // The first seed alone mostly shows at once that a result is too large.
    let first = Batch {
        seeds: &batch.seeds[..1],
        ..*batch
    };
    let (dimensions, longest, spare) = check(&first).and_then(|_| check(batch))?;
    if let Some(last) = frames
        .iter()
        .flatten()
        .last()
        .filter(|&&last| last >= longest)
    {
        let hint = format!("frames count from 0, and the last is {}", longest - 1);
        return Err(failed(
            Error::input(format!("there is no frame {last}")).hint(hint),
        ));
    }
    let frames = frames.unwrap_or_else(|| (0..dimensions[1] as u32).collect());

    let arrays = PyDict::new(py);
    let shape_of = |kind: ArrayKind, channels: &[usize]| {
        let is_wanted = batch.kinds.contains(&kind);
        is_wanted.then(|| (kind.name(), [&dimensions, channels].concat()))
    };
    let mut pixels = add_zeros::<u8>(&arrays, shape_of(ArrayKind::Frames, &[4]))?.readwrite();
    let mut masks = add_zeros::<i32>(&arrays, shape_of(ArrayKind::Masks, &[]))?.readwrite();
    let mut flow = add_zeros::<f32>(&arrays, shape_of(ArrayKind::Flow, &[2]))?.readwrite();
    let count = batch.seeds.len();
    let by_seed = shares(pixels.as_slice_mut()?, count)
        .zip(shares(masks.as_slice_mut()?, count))
        .zip(shares(flow.as_slice_mut()?, count))
        .map(|((frames, masks), flow)| Pictures {
            frames,
            masks,
            flow,
        });
    // A list that grows may take twice its size.
    let fill = || batch.fill(&frames, by_seed, spare.0 / 4);
    let (lengths, labels): (Vec<usize>, Vec<Labels>) = workers
        .run(py, batch.supervisor, fill)?
        .map_err(failed)?
        .into_iter()
        .unzip();

    let bodies = labels.iter().map(Labels::body_count).max().unwrap_or(0);
    let body_shape = [count, frames.len(), bodies];
    if batch
        .kinds
        .iter()
        .any(|kind| [ArrayKind::Boxes, ArrayKind::States].contains(kind))
    {
        let rows: f64 = body_shape.iter().map(|&count| count as f64).product();
        spare
            .after(rows * size_of::<BodyLabel>() as f64, HINT)
            .map_err(failed)?;
    }
    for kind in batch.kinds {
        match kind {
            ArrayKind::Boxes => {
                add_bodies(&arrays, *kind, body_shape, &labels, |body| body.bounds)?
            }
            ArrayKind::States => {
                add_bodies(&arrays, *kind, body_shape, &labels, |body| body.state)?
            }
            ArrayKind::Events => {
                arrays.set_item(kind.name(), events(batch.seeds, &labels).into_pyarray(py))?
            }
            ArrayKind::Frames | ArrayKind::Masks | ArrayKind::Flow => {}
        }
    }
    arrays.set_item("seeds", batch.seeds.to_vec().into_pyarray(py))?;
    arrays.set_item(
        "lengths",
        Vec::from_iter(lengths.into_iter().map(|length| length as i64)).into_pyarray(py),
    )?;
    places.warn(py, labels.iter().flat_map(|labels| &labels.warnings))?;
    Ok(arrays)
}

/// Without a name and a shape, it is empty and is not added. NumPy makes it, and so raises if it cannot.
fn add_zeros<'py, T: Element>(
    arrays: &Bound<'py, PyDict>,
    wanted: Option<(&str, Vec<usize>)>,
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let py = arrays.py();
    let shape = wanted.as_ref().map_or(vec![0], |wanted| wanted.1.clone());
    let array = py
        .import("numpy")?
        .call_method1("zeros", (shape, T::get_dtype(py)))?;
    if let Some((name, _)) = wanted {
        arrays.set_item(name, &array)?;
    }
    Ok(array.cast_into()?)
}

/// So many equal parts, which may be empty.
fn shares<T>(mut all: &mut [T], count: usize) -> impl Iterator<Item = &mut [T]> {
    let length = all.len() / count.max(1);
    (0..count).map(move |_| all.split_off_mut(..length).unwrap_or_default())
}

fn add_bodies<T: Element + Copy, const N: usize>(
    arrays: &Bound<PyDict>,
    kind: ArrayKind,
    [seeds, frames, bodies]: [usize; 3],
    labels: &[Labels],
    values_of: fn(&BodyLabel) -> [T; N],
) -> PyResult<()> {
    let mut array =
        add_zeros::<T>(arrays, Some((kind.name(), vec![seeds, frames, bodies, N])))?.readwrite();
    for (rows, labels) in shares(array.as_slice_mut()?.as_chunks_mut().0, seeds).zip(labels) {
        for body in &labels.bodies {
            rows[body.place * bodies + body.id] = values_of(body);
        }
    }
    Ok(())
}

fn events(seeds: &[i64], labels: &[Labels]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (&seed, labels) in seeds.iter().zip(labels) {
        labels
            .events
            .iter()
            .for_each(|event| pack_event(seed, event, &mut bytes));
    }
    bytes
}

/// Left and right in turn, from −1 to 1.
pub fn sound(animation: &Animation) -> Result<Vec<f32>> {
    let source = FrameSource::new(animation, 1.0)?;
    let count =
        2.0 * (f64::from(source.length) / source.scene.clock.fps * f64::from(SAMPLE_RATE)).ceil();
    FreeMemory::now().after(4.0 * count, "shorten the clip")?;
    let mut samples = Vec::with_capacity(count as usize);
    source.listen(Listener {
        frames: 0..source.length,
        lossy: Lossy::Decoded,
        write: &mut |more| {
            samples.extend(more.iter().map(|&sample| f32::from(sample) / 32768.0));
            Ok(())
        },
    })?;
    Ok(samples)
}
