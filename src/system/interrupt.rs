//! Ctrl-C, SIGTERM and SIGHUP. By default they delete unfinished files and end the process.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};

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
    LISTENING.call_once(|| drop(start_listener()));
}

#[cfg(unix)]
fn start_listener() -> io::Result<()> {
    let hangup = may_catch_hangup().then_some(signal_hook::consts::SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| on_signal())).map(drop)
}

/// `nohup` has SIGHUP ignored, which a handler would undo. Only Linux tells that to safe code.
#[cfg(unix)]
fn may_catch_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    ignored.is_some_and(|ignored| ignored & 1 << (signal_hook::consts::SIGHUP - 1) == 0)
}

/// Here signal-hook can only set a flag.
#[cfg(not(unix))]
fn start_listener() -> io::Result<()> {
    let has_come = std::sync::Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, has_come.clone())?;
    }
    let watch = move || {
        loop {
            std::thread::sleep(std::time::Duration::from_millis(50));
            if has_come.swap(false, SeqCst) {
                on_signal();
            }
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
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
