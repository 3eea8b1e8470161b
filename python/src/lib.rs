//! `carom._native`, which the Python package in `carom/` is a layer over.

mod arrays;
mod frames;
mod memory;
mod messages;
mod scene;
mod tables;
mod workers;

use std::io::Write;

use pyo3::prelude::*;

/// Runs the program with the arguments of this process but the first `skipped`, and returns its exit code.
#[pyfunction]
fn main(py: Python, skipped: usize) -> u8 {
    let code = py.detach(|| carom::__main(skipped));
    let _ = std::io::stdout().flush();
    code
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("__version__", carom_base::version::VERSION)?;
    module.add("SceneError", py.get_type::<messages::SceneError>())?;
    module.add("SceneWarning", py.get_type::<messages::SceneWarning>())?;
    module.add("EVENT_FIELDS", carom_play::arrays::EVENT_FIELDS.to_vec())?;
    module.add_class::<scene::Scene>()?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
