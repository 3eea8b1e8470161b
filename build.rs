//! The program holds the examples, so it is built again when one changes.

fn main() {
    println!("cargo::rerun-if-changed=scenes");
}
