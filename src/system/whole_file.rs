//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::interrupt;

/// Writes beside the target, and takes its place on [`Self::commit`]. Until then the target is
/// as it was, so it may also be the input. Devices and pipes are written directly.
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
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok(Self { file: File::create(path)?, draft: None });
        }
        let target = real_path(path)?;
        let folder = target.parent().unwrap_or(&target);
        let mut unfinished = interrupt::unfinished_files();
        let (file, path) = tempfile::Builder::new()
            .prefix(".wirelens-")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        unfinished.push(path.to_path_buf());
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, draft: Some(Draft { path, target }) })
    }

    /// Whether writing one would replace the other, however they are spelt.
    pub fn is_same(one: &Path, other: &Path) -> bool {
        let is_replaced = |path: &PathBuf| path.is_file() || !path.exists();
        real_path(one)
            .is_ok_and(|one| is_replaced(&one) && real_path(other).is_ok_and(|other| one == other))
    }

    /// Adds to the file itself, for what must outlast a run that is killed.
    pub fn append(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::options().append(true).create(true).open(path)?, draft: None })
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
        drop(self.file);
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

/// Through symbolic links, so that a link stays one. The file itself need not exist.
pub(super) fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let path = std::path::absolute(path)?;
        let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
        Ok(folder.join(path.file_name().unwrap_or_default()))
    })
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
