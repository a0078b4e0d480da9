//! The modes and settings that a run may disturb, saved before it does, so that even after
//! `kill -9` they can be put back.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::{FileError, MigrateError, Result};
use super::pool::Pool;
use super::setup::{self, IMPORT};
use crate::registry::{Level, Registry, RegistryError, Settings};
use crate::system::{Lock, WholeFile};

const FORMAT: &str = "wirelens-journal";
const VERSION: u64 = 1;

pub struct Journal {
    path: PathBuf,
    content: JournalFile,
}

#[derive(Serialize, Deserialize)]
struct JournalFile {
    format: String,
    version: u64,
    target: String,
    /// Whether the run sets IMPORT.
    imports: bool,
    subjects: Vec<SavedSubject>,
}

/// A subject or a context as it was before the run.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedSubject {
    pub name: String,
    pub mode: Option<String>,
    pub settings: Settings,
}

impl Journal {
    /// In the working folder, under a name that depends only on the target.
    pub fn default_path(target: &dyn Registry) -> PathBuf {
        format!("{FORMAT}-{:08x}.json", crc32c::crc32c(target.address().as_bytes())).into()
    }

    pub fn begin(
        path: &Path,
        target: &dyn Registry,
        imports: bool,
        subjects: Vec<SavedSubject>,
    ) -> Result<Self> {
        let (format, address) = (FORMAT.to_owned(), target.address().to_owned());
        let content = JournalFile { format, version: VERSION, target: address, imports, subjects };
        let write = || WholeFile::write_durably(path, &serde_json::to_vec_pretty(&content)?);
        write().map_err(|error| FileError::JournalUnwritten(error).at(path))?;
        Ok(Self { path: path.to_owned(), content })
    }

    /// Keeps other runs to this target out.
    pub fn lock(path: &Path) -> Result<Lock> {
        Lock::beside(path).ok_or_else(|| FileError::TargetBusy.at(path))
    }

    /// Puts back the modes and levels that a killed run left, and says whether there was one.
    pub fn recover(path: &Path, target: &dyn Registry, pool: Pool) -> Result<bool> {
        let Some(journal) = Self::find(path, target)? else { return Ok(false) };
        journal.put_back(target, |_| true, pool).map(|()| true)
    }

    fn find(path: &Path, target: &dyn Registry) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let content = std::fs::read_to_string(path)
            .and_then(|text| Ok(serde_json::from_str::<JournalFile>(&text)?));
        let content = content.map_err(|error| FileError::NoJournal(error).at(path))?;
        if (content.format.as_str(), content.version) != (FORMAT, VERSION) {
            return Err(FileError::JournalVersion(FORMAT, VERSION).at(path));
        }
        if content.target != target.address() {
            return Err(FileError::ForeignJournal(content.target).at(path));
        }
        Ok(Some(Self { path: path.to_owned(), content }))
    }

    /// Puts back the subjects that `may_be_disturbed`, and ends the journal if that works for all.
    pub fn put_back(
        self,
        target: &dyn Registry,
        may_be_disturbed: impl Fn(&str) -> bool,
        pool: Pool,
    ) -> Result<()> {
        let entries: Vec<_> =
            self.content.subjects.iter().filter(|it| may_be_disturbed(&it.name)).collect();
        // One subject's refusal is no reason to leave the others, but a server that is down is.
        let outcomes = pool.map("restoring", &entries, |entry| match self.restore(target, entry) {
            Err(error @ MigrateError::Registry(RegistryError::Failed { .. })) => Err(error),
            outcome => Ok(outcome),
        });
        outcomes.and_then(|all| all.into_iter().collect::<Result<()>>()).map_err(|error| {
            MigrateError::NotRestored { cause: error.into(), journal: self.path.clone() }
        })?;
        std::fs::remove_file(&self.path)
            .map_err(|error| FileError::JournalLeft(error).at(&self.path))
    }

    /// Undoes only what a run leaves behind, so that what someone has set since then stays.
    fn restore(
        &self,
        target: &dyn Registry,
        SavedSubject { name, mode, settings }: &SavedSubject,
    ) -> Result<()> {
        let current = target.settings(name)?;
        let is_disturbed = current.level == Some(Level::None) || current == Settings::default();
        // Older servers drop the mode with the config, and what is inherited may be READONLY.
        if self.content.imports
            && is_disturbed
            && current != *settings
            && target.mode(name)?.is_none()
        {
            target.set_mode(name, Some(IMPORT))?;
        }
        let settled =
            if is_disturbed { setup::settle(target, name, &current, settings) } else { Ok(()) };
        if self.content.imports {
            let current = target.mode(name)?;
            if current != *mode && current.is_none_or(|current| current == IMPORT) {
                target.set_mode(name, mode.as_deref())?;
            }
        }
        settled
    }
}
