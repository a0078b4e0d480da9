//! What an argument of `diff` stands for: a file, a folder, either at a git revision, or a subject.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use globset::GlobSet;

use super::entry::Uncompiled;
use super::folder::Folder;
use super::git::{Object, Revision};
use super::includes::Includes;
use crate::format::{Diagnostic, Folders, Schema, Source};
use crate::registry::{Registry, RegistryError};

#[derive(Debug, thiserror::Error)]
pub enum SideError {
    #[error(transparent)]
    Schema(#[from] Diagnostic),
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error("{0}")]
    Unusable(String),
}

/// Where sides are looked for.
pub struct Sides<'a> {
    pub include: &'a [PathBuf],
    pub registry: Option<&'a dyn Registry>,
    /// The files of a folder to leave out, by their path within it.
    pub exclude: GlobSet,
}

pub enum Side {
    File(Uncompiled),
    Folder(Folder),
    /// With the versions asked for, oldest first.
    Subject(String, Vec<Uncompiled>),
    /// Says what was looked for, and where.
    Missing(String),
}

impl Sides<'_> {
    /// A subject without a version is its latest, or with `history` every live one.
    pub fn open(&self, spec: &str, history: bool, includes: &Includes) -> Result<Side, SideError> {
        if let Some(located) = Revision::parse(spec) {
            return match located? {
                Some((revision, path)) => self.at_revision(&Rc::new(revision), &path, includes),
                None => Ok(Side::Missing(format!("there is no commit yet for {spec}"))),
            };
        }
        let path = Path::new(spec);
        match self.registry {
            _ if path.is_dir() => Ok(Folder::on_disk(path, includes, &self.exclude)?.into()),
            // What cannot even be looked at is not missing: reading it says why.
            _ if path.try_exists().unwrap_or(true) || path.is_symlink() => {
                let include = includes.for_file(path);
                let imports = Rc::new(Folders::for_schema(path, &include));
                Ok(Side::File(Uncompiled::File(Source::read(path)?, imports, include)))
            }
            Some(registry) => subject(registry, spec, history),
            None => Ok(Side::Missing(format!("there is no file or folder {spec}"))),
        }
    }

    /// For the other commands: a file, `git:REV:PATH`, or `SUBJECT@VERSION`.
    pub fn schema(&self, path: &Path) -> Result<Schema, SideError> {
        let includes = Includes::new(self.include, []);
        Ok(match path.to_str().filter(|spec| spec.starts_with("git:") || spec.contains('@')) {
            Some(spec) => self.open(spec, false, &includes)?.into_single()?.compile()?.schema,
            None => Schema::load(path, self.include)?,
        })
    }

    fn at_revision(
        &self,
        revision: &Rc<Revision>,
        path: &Path,
        includes: &Includes,
    ) -> Result<Side, SideError> {
        Ok(match revision.get(path)? {
            Object::File(source) => {
                let include = includes.for_file(&revision.on_disk(path));
                let imports = revision.imports(path, &include)?;
                Side::File(Uncompiled::File(source, Rc::new(imports), include))
            }
            Object::Folder(_) => Folder::in_git(revision, path, includes, &self.exclude)?.into(),
            Object::Missing | Object::Outside => {
                revision.check_reach(path)?;
                Side::Missing(format!("there is nothing at {}", revision.name(path)))
            }
        })
    }
}

fn subject(registry: &dyn Registry, spec: &str, history: bool) -> Result<Side, SideError> {
    let is_version = |text: &str| text == "latest" || text.parse::<i64>().is_ok();
    let split = spec.rsplit_once('@').filter(|(_, version)| is_version(version));
    let (name, version) = split.map_or((spec, None), |(name, version)| (name, Some(version)));
    let address = registry.address();
    let Some(mut versions) = registry.history(name)? else {
        let missing = format!("there is no file {spec}, and {address} has no subject {name}");
        return Ok(Side::Missing(missing));
    };
    if let Some(Ok(number)) = version.map(str::parse) {
        let live: Vec<_> = versions.iter().flat_map(|it| it.version).collect();
        versions.retain(|it| it.version == Some(number));
        if versions.is_empty() {
            let message = format!("{name} has no version {number}; its versions are {live:?}");
            return Err(SideError::Unusable(message));
        }
    } else if version.is_some() || !history {
        versions.drain(..versions.len() - 1);
    }
    let entries = versions.into_iter().map(Uncompiled::Registered);
    Ok(Side::Subject(name.to_owned(), entries.collect()))
}

impl Side {
    /// The file, or the subject's last version.
    pub fn into_single(self) -> Result<Uncompiled, SideError> {
        let problem = match self {
            Self::File(entry) => return Ok(entry),
            Self::Subject(name, mut versions) => match versions.pop() {
                Some(entry) => return Ok(entry),
                None => format!("{name} has no version"),
            },
            Self::Folder(folder) => format!("{} is a folder; name one schema in it", folder.name),
            Self::Missing(what) => what,
        };
        Err(SideError::Unusable(problem))
    }
}

impl From<Folder> for Side {
    fn from(folder: Folder) -> Self {
        match folder.files.is_empty() && folder.unentered.is_empty() {
            true => Self::Missing(format!("there is no schema in {}", folder.name)),
            false => Self::Folder(folder),
        }
    }
}
