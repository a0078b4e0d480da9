//! Ctrl-C and SIGTERM. By default they delete unfinished files and end the process.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The shell's convention for a process ended by Ctrl-C.
pub const EXIT_CODE: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);
static UNFINISHED_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// While one of these lives, the first signal only sets [`requested`], so that the work can wind
/// down and tidy up. A second signal still ends the process.
pub struct Deferral(());

pub fn defer() -> Deferral {
    listen();
    DEFERRALS.fetch_add(1, SeqCst);
    Deferral(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, SeqCst);
    }
}

pub fn requested() -> bool {
    REQUESTED.load(SeqCst)
}

/// Files to delete if a signal ends the process. The handler waits while the list is held.
pub(super) fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    listen();
    UNFINISHED_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn forget_file(path: &Path) {
    unfinished_files().retain(|listed| listed != path);
}

fn listen() {
    static LISTENING: Once = Once::new();
    // Without a handler the signal ends the process as usual, which is no reason to refuse work.
    LISTENING.call_once(|| drop(ctrlc::set_handler(on_signal)));
}

fn on_signal() {
    if !REQUESTED.swap(true, SeqCst) && DEFERRALS.load(SeqCst) > 0 {
        return;
    }
    let files = unfinished_files();
    for path in files.iter() {
        let _ = std::fs::remove_file(path);
    }
    std::process::exit(EXIT_CODE.into());
}
