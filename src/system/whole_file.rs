//! A file that appears whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::interrupt;
use super::location::Location;

const DRAFT_PREFIX: &str = ".wirelens-";
const DRAFT_SUFFIX: &str = ".draft";

/// Writes beside the target, and takes its place on [`Self::commit`]. Until then the target is
/// as it was, so it may also be the input. Devices, pipes and streams are written directly.
pub struct WholeFile {
    file: File,
    draft: Option<Draft>,
}

struct Draft {
    path: tempfile::TempPath,
    target: PathBuf,
}

impl WholeFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        let target = match Location::of(path)? {
            Location::File(target) if existing.as_ref().is_none_or(fs::Metadata::is_file) => target,
            Location::File(_) | Location::Stream(_) => return Self::append(path),
        };
        let folder = target.parent().unwrap_or(&target);
        remove_abandoned_drafts(folder);
        let mut unfinished = interrupt::unfinished_files();
        let (file, path) = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .suffix(DRAFT_SUFFIX)
            .make_in(folder, create_locked)?
            .into_parts();
        unfinished.push(path.to_path_buf());
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, draft: Some(Draft { path, target }) })
    }

    /// Adds to the file itself, for what must outlast a run that is killed.
    pub fn append(path: &Path) -> io::Result<Self> {
        let open = || File::options().append(true).create(true).open(path);
        Ok(Self { file: Location::of(path)?.standard_stream().unwrap_or_else(open)?, draft: None })
    }

    /// Whether what is written stays unseen until [`Self::commit`].
    pub const fn is_draft(&self) -> bool {
        self.draft.is_some()
    }

    /// Returns once what was written is on the disk. Devices and pipes have no disk to wait for.
    pub fn sync(&self) -> io::Result<()> {
        if self.file.metadata()?.is_file() { self.file.sync_data() } else { Ok(()) }
    }

    pub fn commit(self) -> io::Result<()> {
        let Some(Draft { path, target }) = self.draft else {
            return Ok(());
        };
        // Without this, a crash just after the rename could lose the old content and the new.
        if target.exists() {
            self.file.sync_data()?;
        }
        let draft = path.to_path_buf();
        path.persist(target)?;
        interrupt::forget_file(&draft);
        Ok(())
    }

    /// Like `fs::write`, but whole or not at all, and on the disk when it returns.
    pub fn write_durably(path: &Path, content: &[u8]) -> io::Result<()> {
        let mut whole = Self::create(path)?;
        whole.write_all(content)?;
        whole.sync()?;
        whole.commit()
    }
}

/// The lock tells other runs that the draft is in use, and ends with the process however that
/// ends. Where locks do not work, no other run can take one either.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    let _ = file.lock();
    // Another run may have removed it before the lock. This error asks for another name.
    if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}

/// Removes what killed runs have left in `folder`. Failing to is no reason to refuse work.
fn remove_abandoned_drafts(folder: &Path) {
    static SEARCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut searched = SEARCHED.lock().unwrap_or_else(PoisonError::into_inner);
    if !searched.insert(folder.to_owned()) {
        return;
    }
    let is_draft = |name: &str| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
