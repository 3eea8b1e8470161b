//! Ends the program when it is told to, leaving no scratch file or child behind.

/// Without the handlers the program still ends, only less tidily, so failing to set them is no error.
pub fn end_cleanly() {
    let _ = ctrlc::set_handler(|| end());
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        // `nohup` takes the terminal away and ignores hang-ups, which a handler would undo.
        let hang_up = std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(SIGHUP);
        if let Ok(mut signals) =
            signal_hook::iterator::Signals::new(hang_up.into_iter().chain([SIGTERM]))
        {
            std::thread::spawn(move || signals.forever().next().map(|_| end()));
        }
    }
}

fn end() -> ! {
    crate::encode::cleanup::abandon_work();
    std::process::exit(130)
}
