//! Files by their path, whether they lie on the disk or in a git revision.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::format::{Diagnostic, Folders, Imports as _, Source};

pub trait Files {
    /// What messages call a path.
    fn name(&self, path: &Path) -> String;

    /// `None` if there is no such file. One that is there but cannot be had is an error.
    fn read(&self, path: &Path) -> Result<Option<Source>, Diagnostic>;

    /// What lies directly in `folder`, by name. A folder that is not there has nothing.
    fn list(&self, folder: &Path) -> Result<Vec<(PathBuf, Kind)>, Diagnostic>;

    /// In bytes, if that is known without reading the file.
    fn size(&self, _path: &Path) -> Option<u64> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    LinkToFolder,
    Submodule,
}

/// A path among some files.
#[derive(Clone)]
pub struct Place {
    pub files: Rc<dyn Files>,
    pub path: PathBuf,
    /// The same path as `-I` takes it.
    pub on_disk: PathBuf,
}

impl Place {
    pub fn on_disk(path: &Path) -> Self {
        Self { files: Rc::new(Disk), path: path.to_owned(), on_disk: path.to_owned() }
    }

    pub fn name(&self) -> String {
        self.files.name(&self.path)
    }

    pub fn join(&self, path: impl AsRef<Path>) -> Self {
        let (path, on_disk) = (self.path.join(&path), self.on_disk.join(&path));
        Self { files: self.files.clone(), path, on_disk }
    }

    pub fn parent(&self) -> Option<Self> {
        let (path, on_disk) = (self.path.parent()?.to_owned(), folder_of(&self.on_disk).to_owned());
        Some(Self { files: self.files.clone(), path, on_disk })
    }

    pub fn read(&self) -> Result<Option<Source>, Diagnostic> {
        self.files.read(&self.path)
    }

    pub fn list(&self) -> Result<Vec<(PathBuf, Kind)>, Diagnostic> {
        self.files.list(&self.path)
    }

    /// All that is `wanted` below this folder, other than folders, by its path from here. Like
    /// git, this follows no link to a folder.
    pub fn walk(&self, wanted: impl Fn(&Path) -> bool) -> Result<Vec<(PathBuf, Kind)>, Diagnostic> {
        let (mut found, mut folders) = (Vec::new(), vec![PathBuf::new()]);
        while let Some(folder) = folders.pop() {
            for (name, kind) in self.join(&folder).list()? {
                match folder.join(&name) {
                    _ if name.as_os_str().as_encoded_bytes().starts_with(b".") => {}
                    path if !wanted(&path) => {}
                    path if kind == Kind::Folder => folders.push(path),
                    path => found.push((path, kind)),
                }
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(found)
    }
}

pub struct Disk;

impl Files for Disk {
    fn name(&self, path: &Path) -> String {
        path.display().to_string()
    }

    fn read(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        Folders::only(Path::new("")).open(&path.to_string_lossy(), "")
    }

    fn list(&self, folder: &Path) -> Result<Vec<(PathBuf, Kind)>, Diagnostic> {
        let describe = |entry: std::io::Result<std::fs::DirEntry>| {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_dir() => Kind::Folder,
                kind if kind.is_symlink() && entry.path().is_dir() => Kind::LinkToFolder,
                _ => Kind::File,
            };
            Ok((entry.file_name().into(), kind))
        };
        let entries = std::fs::read_dir(Path::new(".").join(folder));
        if entries.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            return Ok(Vec::new());
        }
        entries.and_then(|entries| entries.map(describe).collect()).map_err(|error| {
            Diagnostic::in_file(
                &self.name(folder),
                format_args!("cannot list this folder: {error}"),
            )
        })
    }

    fn size(&self, path: &Path) -> Option<u64> {
        path.metadata().ok().map(|it| it.len())
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
