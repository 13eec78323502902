//! Limits how much of an appended file a power cut can lose.

use std::{
    fs::File,
    path::Path,
    sync::mpsc::{RecvTimeoutError, Sender, channel},
    thread,
    time::Duration,
};

const PERIOD: Duration = Duration::from_secs(1);

/// Flushes a file to the disk every second and when it is dropped, on a thread of its own, so that
/// no writer waits.
pub(super) struct Flusher {
    _alive: Sender<()>,
}

impl Flusher {
    /// Where flushing fails, the system still writes the file in its own time.
    pub fn start(path: &Path) -> Self {
        let (_alive, dropped) = channel();
        // Opened anew, since a clone of the writer's handle would share its lock and outlast it.
        if let Ok(file) = File::options().write(true).open(path) {
            let _ = thread::Builder::new().spawn(move || {
                while dropped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                    let _ = file.sync_data();
                }
                let _ = file.sync_data();
            });
        }
        Self { _alive }
    }
}
