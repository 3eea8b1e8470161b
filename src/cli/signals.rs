//! Ends the program when it is told to, leaving no scratch file or child behind.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on a first Ctrl-C only sets the flag that this returns.
pub fn defer_interruption() -> &'static AtomicBool {
    IS_DEFERRED.store(true, Ordering::Relaxed);
    &IS_INTERRUPTED
}

/// Without the handlers the program still ends, only less tidily, so failing to set them is no error.
pub fn end_cleanly() {
    let _ = ctrlc::set_handler(|| {
        if !IS_DEFERRED.load(Ordering::Relaxed) || IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            end()
        }
    });
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        let hang_up = (!ignores_hang_ups()).then_some(SIGHUP);
        if let Ok(mut signals) =
            signal_hook::iterator::Signals::new(hang_up.into_iter().chain([SIGTERM]))
        {
            std::thread::spawn(move || signals.forever().next().map(|_| end()));
        }
    }
}

fn end() -> ! {
    crate::disk::cleanup::abandon_work();
    std::process::exit(130)
}

/// `nohup` has them ignored, which a handler would undo. Linux says so; elsewhere, it shows in that `nohup` takes the
/// terminal away.
#[cfg(unix)]
fn ignores_hang_ups() -> bool {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored & 1 << (signal_hook::consts::SIGHUP - 1) != 0,
        None => !std::io::stdout().is_terminal() && !std::io::stderr().is_terminal(),
    }
}
