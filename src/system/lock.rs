//! One process at a time for a file that is read, and later replaced whole.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::interrupt;
use super::location::Location;

/// A lock on a file would go with it when it is replaced, so this is on a hidden one beside it.
/// That is removed at the end, and one that `kill -9` has left stands in nobody's way.
pub struct Lock(Option<(File, PathBuf)>);

impl Lock {
    /// `None` if another process has it. A place where no lock can be had is no reason to refuse
    /// work: if it cannot be written, the write will say so.
    pub fn beside(guarded: &Path) -> Option<Self> {
        let guarded = match Location::of(guarded) {
            Ok(Location::File(real)) => real,
            Ok(Location::Stream(_)) | Err(_) => return Some(Self(None)),
        };
        let name = guarded.file_name().unwrap_or_default().display();
        let path = guarded.with_file_name(format!(".{name}.lock"));
        let opened = File::options().write(true).create(true).truncate(false).open(&path);
        let Ok(file) = opened.or_else(|_| File::open(&path)) else { return Some(Self(None)) };
        let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if is_held || file.metadata().is_ok_and(|it| it.len() > 0) {
            return None;
        }
        interrupt::unfinished_files().push(path.clone());
        Some(Self(Some((file, path))))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let Some((file, path)) = &self.0 else { return };
        interrupt::forget_file(path);
        if fs::remove_file(path).is_ok() {
            // Tells a process that has opened it already that it guards nothing any more.
            let _ = file.set_len(1);
        }
    }
}
