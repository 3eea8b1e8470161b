//! The `carom` program.

fn main() -> std::process::ExitCode {
    carom::__main(0).into()
}
