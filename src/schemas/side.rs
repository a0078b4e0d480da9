//! What an argument of `diff` stands for: a file, a folder, either at a git revision, or a subject.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use globset::GlobSet;

use super::entry::Uncompiled;
use super::files::{Place, folder_of};
use super::folder::Folder;
use super::git::{Object, Revision};
use super::includes::Includes;
use super::tree::Tree;
use crate::format::{Diagnostic, Schema, Source};
use crate::registry::{Registry, RegistryError};

#[derive(Debug, thiserror::Error)]
pub enum SideError {
    #[error(transparent)]
    Schema(#[from] Diagnostic),
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error(transparent)]
    Missing(#[from] Missing),
    #[error("{subject} has no version {number}; its versions are {live:?}")]
    NoVersion { subject: String, number: i64, live: Vec<i64> },
    #[error("{0} is a folder; name one schema in it")]
    IsFolder(String),
    #[error("{0} is not a folder; to compare files, give the old one first: OLD NEW")]
    NoFolder(String),
}

/// What was looked for, and where.
#[derive(Debug, thiserror::Error)]
pub enum Missing {
    #[error("there is no commit yet for {0}")]
    Commit(String),
    #[error("there is no file or folder {0}")]
    Path(String),
    #[error("there is nothing at {0}")]
    AtRevision(String),
    #[error("there is no schema in {0}")]
    Schemas(String),
    #[error("there is no file {spec}, and {address} has no subject {subject}")]
    Subject { spec: String, address: String, subject: String },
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
    /// With the versions before the last that were asked for, oldest first.
    Subject {
        name: String,
        earlier: Vec<Uncompiled>,
        last: Uncompiled,
    },
    Missing(Missing),
}

impl Sides<'_> {
    /// A subject without a version is its latest, or with `history` every live one.
    pub fn open(&self, spec: &str, history: bool, includes: &Includes) -> Result<Side, SideError> {
        if let Some(located) = Revision::parse(spec) {
            return match located? {
                Some((revision, path)) => self.at_revision(&Rc::new(revision), &path, includes),
                None => Ok(Side::Missing(Missing::Commit(spec.to_owned()))),
            };
        }
        let path = Path::new(spec);
        let searched = |home| includes.for_side(home).iter().map(|it| Place::on_disk(it)).collect();
        match self.registry {
            _ if path.is_dir() => self.below(&Place::on_disk(path), searched(path), includes),
            // What cannot even be looked at is not missing: reading it says why.
            _ if path.try_exists().unwrap_or(true) || path.is_symlink() => Ok(alone(
                Source::read(path)?,
                &Place::on_disk(path),
                searched(folder_of(path)),
                includes,
            )),
            Some(registry) => subject(registry, spec, history),
            None => Ok(Side::Missing(Missing::Path(spec.to_owned()))),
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

    /// A folder on the disk or at a revision, which must have a schema.
    pub fn folder(&self, spec: &str) -> Result<Folder, SideError> {
        match self.open(spec, false, &Includes::new(self.include, []))? {
            Side::Folder(folder) => Ok(folder),
            Side::Missing(what) => Err(what.into()),
            Side::File(_) | Side::Subject { .. } => Err(SideError::NoFolder(spec.to_owned())),
        }
    }

    fn at_revision(
        &self,
        revision: &Rc<Revision>,
        path: &Path,
        includes: &Includes,
    ) -> Result<Side, SideError> {
        let place = revision.place(path);
        let searched = |home| revision.places(&includes.for_side(home));
        match revision.get(path)? {
            Object::File(source) => {
                Ok(alone(source, &place, searched(folder_of(&place.on_disk))?, includes))
            }
            Object::Folder(_) => self.below(&place, searched(&place.on_disk)?, includes),
            Object::Missing | Object::Outside | Object::InSubmodule(..) => {
                Ok(Side::Missing(Missing::AtRevision(place.name())))
            }
        }
    }

    fn below(
        &self,
        home: &Place,
        searched: Vec<Place>,
        includes: &Includes,
    ) -> Result<Side, SideError> {
        Ok(match Folder::open(home, searched, &self.exclude, &includes.cache)? {
            folder if folder.is_empty() => Side::Missing(Missing::Schemas(folder.name)),
            folder => Side::Folder(folder),
        })
    }
}

fn alone(source: Source, place: &Place, searched: Vec<Place>, includes: &Includes) -> Side {
    let tree =
        Tree::new(place.parent().unwrap_or_else(|| place.clone()), searched, &[], &includes.cache);
    tree.settle(&source, place);
    Side::File(Uncompiled::File(source, tree.into()))
}

fn subject(registry: &dyn Registry, spec: &str, history: bool) -> Result<Side, SideError> {
    let is_version = |text: &str| text == "latest" || text.parse::<i64>().is_ok();
    let split = spec.rsplit_once('@').filter(|(_, version)| is_version(version));
    let (name, version) = split.map_or((spec, None), |(name, version)| (name, Some(version)));
    let (name, mut versions) = (name.to_owned(), registry.history(name)?.unwrap_or_default());
    if let Some(Ok(number)) = version.map(str::parse).filter(|_| !versions.is_empty()) {
        let live = versions.iter().flat_map(|it| it.version).collect();
        versions.retain(|it| it.version == Some(number));
        if versions.is_empty() {
            return Err(SideError::NoVersion { subject: name, number, live });
        }
    }
    let Some(last) = versions.pop().map(Uncompiled::Registered) else {
        let (spec, address) = (spec.to_owned(), registry.address().to_owned());
        return Ok(Side::Missing(Missing::Subject { spec, address, subject: name }));
    };
    versions.retain(|_| history && version.is_none());
    Ok(Side::Subject {
        name,
        earlier: versions.into_iter().map(Uncompiled::Registered).collect(),
        last,
    })
}

impl Side {
    /// The file, or the subject's last version.
    pub fn into_single(self) -> Result<Uncompiled, SideError> {
        match self {
            Self::File(entry) | Self::Subject { last: entry, .. } => Ok(entry),
            Self::Folder(folder) => Err(SideError::IsFolder(folder.name)),
            Self::Missing(what) => Err(what.into()),
        }
    }
}
