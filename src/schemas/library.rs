//! Every schema of a file, a folder or a registry, for trying each in turn.

use std::path::Path;

use super::catalog::Catalog;
use super::entry::Uncompiled;
use super::includes::Includes;
use super::side::{Side, SideError, Sides};
use crate::format::{Diagnostic, Schema};
use crate::registry::RegistryError;

pub struct NamedSchema {
    /// As `--schema` takes it.
    pub name: String,
    pub schema: Schema,
}

#[derive(Default)]
pub struct Library {
    pub schemas: Vec<NamedSchema>,
    /// Each schema or folder that could not be had, with the reason.
    pub gaps: Vec<String>,
}

impl Library {
    /// Adds a file or a folder, on the disk or at a git revision, or a subject's versions.
    pub fn add_path(&mut self, sides: &Sides<'_>, path: &Path) -> Result<(), SideError> {
        match sides.open(&path.to_string_lossy(), true, &Includes::new(sides.include, []))? {
            Side::Folder(folder) => {
                self.gaps.extend(folder.lost.values().map(Diagnostic::to_string));
                let unentered = folder.unentered.iter();
                self.gaps.extend(unentered.map(|(at, what)| format!("{} is {what}", at.display())));
                folder.files.values().for_each(|file| self.add_or_miss(file));
            }
            Side::Subject { earlier, last, .. } => {
                earlier.iter().chain([&last]).rev().for_each(|version| self.add_or_miss(version));
            }
            side @ (Side::File(_) | Side::Missing(_)) => self.add(&side.into_single()?)?,
        }
        Ok(())
    }

    /// Adds the live versions of every subject, each subject's newest first.
    pub fn add_registries(&mut self, catalog: &Catalog) -> Result<(), RegistryError> {
        for version in catalog.every_version(&mut self.gaps)? {
            match version {
                Ok(it) => {
                    self.schemas.push(NamedSchema { name: it.spec(), schema: (*it.schema).clone() })
                }
                Err(unusable) => self.gaps.push(unusable.to_string()),
            }
        }
        Ok(())
    }

    fn add(&mut self, entry: &Uncompiled) -> Result<(), Diagnostic> {
        let (name, schema) = (entry.name().to_owned(), entry.compile()?.schema);
        self.schemas.push(NamedSchema { name, schema });
        Ok(())
    }

    fn add_or_miss(&mut self, entry: &Uncompiled) {
        if let Err(problem) = self.add(entry) {
            self.gaps.push(problem.to_string());
        }
    }
}
