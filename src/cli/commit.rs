//! Puts a finished file in its place, in a step that Ctrl-C does not cut short.

use std::io;
use std::sync::RwLock;

use atomic_write_file::AtomicWriteFile;

/// Read-locked by each commit under way.
static COMMITS: RwLock<()> = RwLock::new(());

/// A draft has no name until now, and then a temporary one for as long as the disk takes. A signal waits for that.
pub(super) fn commit(file: AtomicWriteFile) -> io::Result<()> {
    #[cfg(unix)]
    defer_signals();
    let _under_way = COMMITS.read();
    file.commit()
}

#[cfg(unix)]
fn defer_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM};

    static STARTED: std::sync::Once = std::sync::Once::new();
    STARTED.call_once(|| {
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else {
            return;
        };
        std::thread::spawn(move || {
            for signal in &mut signals {
                let _none_under_way = COMMITS.write();
                signal_hook::low_level::emulate_default_handler(signal).ok();
            }
        });
    });
}
