//! Schema files, and the places where their imports are found.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::{Cache, Content};
use super::diagnostic::Diagnostic;
use crate::system::paths;

/// The content of one schema file, from a disk, a git revision or a registry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// What messages call it. For a file, its path as the user would type it.
    pub name: String,
    pub bytes: Arc<[u8]>,
}

impl Source {
    pub fn new(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self { name: name.into(), bytes: bytes.as_ref().into() }
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        paths::keep(path, "a schema");
        match std::fs::read(path) {
            Ok(bytes) => Ok(Self::new(name, bytes)),
            Err(error) => Err(Diagnostic::in_file(&name, format_args!("cannot read it: {error}"))),
        }
    }

    /// The content as text, without a byte-order mark.
    pub fn text(&self) -> Result<&str, Diagnostic> {
        let text = str::from_utf8(&self.bytes).map_err(|error| {
            let message = "this is not UTF-8 text; save the file as UTF-8";
            let readable = String::from_utf8_lossy(&self.bytes);
            Diagnostic::at(&self.name, &readable, error.valid_up_to(), message)
        })?;
        Ok(text.trim_start_matches('\u{feff}'))
    }

    /// The same with U+FFFD for what is not UTF-8, for languages whose comments may hold any bytes.
    pub fn lossy_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.bytes))
    }
}

impl Content for Source {
    fn name_and_bytes(&self) -> (&str, &Arc<[u8]>) {
        (&self.name, &self.bytes)
    }
}

/// How a file, and what it declares, comes to be in a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The user named it.
    Own,
    /// In a descriptor set, where another file imports it.
    Bundled,
    /// Imported, and offered to users as if it were the schema's own.
    Exported,
    Imported,
}

/// Finds the files that a schema refers to.
pub trait Imports {
    /// The file that the source named `from` imports as `path`, or `None` if there is none.
    /// The same file has the same [`Source::name`] however it is reached.
    fn open(&self, path: &str, from: &str) -> Result<Option<Source>, Diagnostic>;

    /// The files that may define a named type, for Avro, which has no import statement.
    /// Those whose names do not end in `extension` may be left out.
    fn all(&self, extension: &str) -> Result<Vec<Source>, Diagnostic>;

    /// Schemas that are compiled with the same cache share the work on their imports.
    fn cache(&self) -> Cache {
        Cache::default()
    }
}

/// The same imports, with a cache that outlives one schema.
pub struct Cached<'a>(pub &'a dyn Imports, pub &'a Cache);

impl Imports for Cached<'_> {
    fn open(&self, path: &str, from: &str) -> Result<Option<Source>, Diagnostic> {
        self.0.open(path, from)
    }

    fn all(&self, extension: &str) -> Result<Vec<Source>, Diagnostic> {
        self.0.all(extension)
    }

    fn cache(&self) -> Cache {
        self.1.clone()
    }
}

/// Imports from the disk: the `-I` folders in order, then the importing file's own.
#[derive(Clone, Debug, Default)]
pub struct Folders(Vec<PathBuf>);

impl Folders {
    /// `include`, and then the folder of `schema`.
    pub fn for_schema(schema: &Path, include: &[PathBuf]) -> Self {
        Self(include.iter().cloned().chain(schema.parent().map(Path::to_owned)).collect())
    }

    pub fn only(folder: &Path) -> Self {
        Self(vec![folder.to_owned()])
    }
}

impl Imports for Folders {
    fn open(&self, path: &str, from: &str) -> Result<Option<Source>, Diagnostic> {
        let folders = self.0.iter().map(PathBuf::as_path).chain(Path::new(from).parent());
        let found = folders.map(|folder| folder.join(path)).find(|path| path.is_file());
        found.map(|path| Source::read(&tidy(&path))).transpose()
    }

    fn all(&self, extension: &str) -> Result<Vec<Source>, Diagnostic> {
        let mut paths = Vec::new();
        for folder in &self.0 {
            let entries = std::fs::read_dir(Path::new(".").join(folder)).map_err(|error| {
                let message = format_args!("cannot list this folder: {error}");
                Diagnostic::in_file(&folder.display().to_string(), message)
            })?;
            let start = paths.len();
            for path in entries.flatten().map(|entry| tidy(&entry.path())) {
                let wanted = path.extension().is_some_and(|e| e.eq_ignore_ascii_case(extension));
                if wanted && path.is_file() && !paths[..start].contains(&path) {
                    paths.push(path);
                }
            }
            paths[start..].sort();
        }
        paths.iter().map(|path| Source::read(path)).collect()
    }
}

/// One name for a file however it was reached: relative to the working folder if it lies below.
fn tidy(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let here = Path::new(".").canonicalize().unwrap_or_default();
    real.strip_prefix(here).unwrap_or(&real).to_owned()
}

/// Imports held in memory under the names that import them, such as a registry's references.
#[derive(Clone, Debug, Default)]
pub struct Bundle(pub BTreeMap<String, Source>);

impl Imports for Bundle {
    fn open(&self, path: &str, _: &str) -> Result<Option<Source>, Diagnostic> {
        Ok(self.0.get(path).cloned())
    }

    fn all(&self, _: &str) -> Result<Vec<Source>, Diagnostic> {
        Ok(self.0.values().cloned().collect())
    }
}
