//! usage: carom-web-bindgen MODULE.wasm FOLDER
//!
//! It stands in for the `wasm-bindgen` program, whose version must be that of the library: here `Cargo.lock` fixes both.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("give a .wasm file and a folder".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}
