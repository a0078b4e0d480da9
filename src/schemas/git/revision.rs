//! One commit of the repository around the working folder.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::paths::{normal, slashed};
use super::program::{self, Entry, GitError, Objects, Reply};
use crate::format::{Diagnostic, Source};
use crate::schemas::files::{Disk, Files, Kind, Place};

/// Its paths are from the top of the repository.
pub struct Revision {
    /// `git:REV:`, which the names of its files start with.
    prefix: String,
    commit: String,
    top: PathBuf,
    objects: RefCell<Objects>,
    folders: RefCell<HashMap<PathBuf, Object>>,
    submodules: RefCell<HashMap<PathBuf, Rc<Self>>>,
    /// The targets of the links that are being followed.
    followed: RefCell<HashSet<PathBuf>>,
}

#[derive(Clone)]
pub enum Object {
    File(Source),
    Folder(Rc<BTreeMap<PathBuf, Entry>>),
    /// Behind a link that leads out of the repository.
    Outside,
    /// At this path within a submodule.
    InSubmodule(Submodule, PathBuf),
    Missing,
}

#[derive(Clone)]
pub struct Submodule {
    at: PathBuf,
    /// The one that the revision names.
    commit: String,
}

impl Revision {
    /// The revision and the path that `git:REV:PATH` names; `None` for any other text.
    /// It names nothing if REV is `HEAD` and the first commit is still to come.
    pub fn parse(spec: &str) -> Option<Result<Option<(Self, PathBuf)>, Diagnostic>> {
        let located = |revision: Self, path| {
            revision.locate(Path::new(path)).map(|path| Some((revision, path)))
        };
        Some(match spec.strip_prefix("git:")?.split_once(':') {
            Some((name, path)) if !name.is_empty() => match Self::open(name) {
                Ok(revision) => located(revision, path),
                Err(_) if name == "HEAD" && program::is_unborn() => Ok(None),
                Err(cause) => Err(Diagnostic::in_file(spec, cause)),
            },
            _ => Err(Diagnostic::in_file(spec, "expected git:REV:PATH, such as git:main:a.proto")),
        })
    }

    fn open(name: &str) -> Result<Self, GitError> {
        let (top, commit) = (program::top()?, program::commit(name)?);
        Ok(Self::new(format!("git:{name}:"), top, commit, Objects::start(None)?))
    }

    fn new(prefix: String, top: PathBuf, commit: String, objects: Objects) -> Self {
        let (folders, submodules, followed) = Default::default();
        Self { prefix, top, commit, objects: objects.into(), folders, submodules, followed }
    }

    /// As it was at this revision. `None` if it is a plain folder now, or gone.
    fn submodule(&self, module: &Submodule) -> Result<Option<Rc<Self>>, Diagnostic> {
        let Submodule { at, commit } = module;
        let top = self.top.join(at);
        if top.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            return Err(self.failure(at, GitError::EmptySubmodule));
        }
        let (known, git_dir) = (self.submodules.borrow().get(at).cloned(), top.join(".git"));
        if known.is_some() || !git_dir.exists() {
            return Ok(known);
        }
        let mut objects = Objects::start(Some(&git_dir)).map_err(|it| self.failure(at, it))?;
        if objects.get(commit).is_err() {
            return Err(self.failure(at, GitError::NoSubmoduleCommit(commit.to_owned())));
        }
        let submodule =
            Rc::new(Self::new(format!("{}/", self.name(at)), top, commit.clone(), objects));
        self.submodules.borrow_mut().insert(at.to_owned(), submodule.clone());
        Ok(Some(submodule))
    }

    /// Where `path` lies in a submodule's own commit, or else on the disk.
    fn beyond(&self, path: &Path, found: &Object) -> Result<Place, Diagnostic> {
        let on_disk = self.top.join(path);
        if let Object::InSubmodule(module, within) = found
            && let Some(files) = self.submodule(module)?
        {
            return Ok(Place { files, path: within.to_owned(), on_disk });
        }
        Ok(Place::on_disk(&on_disk))
    }

    /// As git reads it: from the top, unless it starts with a dot. A path that exists only from
    /// the working folder is taken from there, so that `--allow-new` does not hide a baseline.
    fn locate(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        let from_top = matches!(path.components().next(), Some(Component::Normal(_)) | None);
        let readings = [normal(path).filter(|_| from_top), self.inside(path)];
        for reading in readings.iter().flatten() {
            let cause = match self.get(reading)? {
                Object::Missing => continue,
                Object::File(_) | Object::Folder(_) => return Ok(reading.clone()),
                Object::Outside => {
                    "this link leads out of the repository; compare with a copy on the disk".into()
                }
                Object::InSubmodule(Submodule { at, .. }, _) => format!(
                    "{} is a submodule; run wirelens inside it, with one of its own revisions",
                    slashed(&at)
                ),
            };
            return Err(self.failure(reading, cause));
        }
        let first = readings.into_iter().flatten().next();
        first.ok_or_else(|| self.failure(path, "this path is outside the repository"))
    }

    /// A path on the disk as the repository knows it, unless it lies outside.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let absolute = normal(&Path::new(".").canonicalize().ok()?.join(path))?;
        absolute.strip_prefix(&self.top).ok().map(Path::to_owned)
    }

    pub fn place(self: &Rc<Self>, path: &Path) -> Place {
        let on_disk = match self.inside(path) {
            Some(same) if same == path && same.file_name().is_some() => same,
            _ => self.top.join(path),
        };
        Place { files: self.clone(), path: path.to_owned(), on_disk }
    }

    /// Where this revision has these folders of the disk. What it lacks is read from the disk, and
    /// last, so that a folder of today hides none of the revision's own.
    pub fn places(self: &Rc<Self>, folders: &[PathBuf]) -> Result<Vec<Place>, Diagnostic> {
        let (mut tracked, mut untracked) = (Vec::new(), Vec::new());
        for folder in folders {
            let inside = self.inside(folder);
            let found = inside.as_deref().map(|it| self.get(it)).transpose()?;
            let is_tracked = match &found {
                Some(Object::InSubmodule(module, _)) => self.submodule(module)?.is_some(),
                found => matches!(found, Some(Object::Folder(_))),
            };
            if let Some(path) = inside.as_ref().filter(|_| is_tracked) {
                tracked.push(Place { on_disk: folder.clone(), ..self.place(path) });
                continue;
            }
            if let (Some(path), Some(Object::Missing)) = (inside, found) {
                tracked.extend(
                    self.in_moved_submodule(&path).or_else(|| self.before_renaming(folder)),
                );
            }
            untracked.push(Place::on_disk(folder));
        }
        Ok([tracked, untracked].concat())
    }

    /// `path` in a submodule that this revision had elsewhere, which is known by its commit.
    fn in_moved_submodule(self: &Rc<Self>, path: &Path) -> Option<Place> {
        let is_module =
            |it: &&Path| it.parent().is_some() && self.top.join(it).join(".git").exists();
        let at = path.ancestors().find(is_module)?;
        let all = self.place(Path::new("")).walk(|_| true).ok()?;
        let files =
            all.iter().filter(|(_, kind)| *kind == Kind::Submodule).find_map(|(old, _)| {
                let Object::InSubmodule(module, _) = self.get(old).ok()? else { return None };
                self.submodule(&Submodule { at: at.to_owned(), ..module }).ok()?
            })?;
        Some(Place {
            files,
            path: path.strip_prefix(at).ok()?.into(),
            on_disk: self.top.join(path),
        })
    }

    /// The folder of this revision that had most of the files of `folder`, and has lost them.
    fn before_renaming(self: &Rc<Self>, folder: &Path) -> Option<Place> {
        let present = Place::on_disk(folder).walk(|_| true).ok()?;
        let mut votes = BTreeMap::<PathBuf, usize>::new();
        for (path, _) in self.place(Path::new("")).walk(|_| true).ok()? {
            let holds_it = |home: &&Path| {
                let within = path.strip_prefix(home).unwrap_or(&path);
                present.binary_search_by(|it| it.0.as_path().cmp(within)).is_ok()
            };
            for home in path.ancestors().filter(holds_it) {
                if !self.top.join(&path).exists() {
                    *votes.entry(home.to_owned()).or_default() += 1;
                }
            }
        }
        votes.into_iter().max_by_key(|&(_, count)| count).map(|(home, _)| self.place(&home))
    }

    pub fn get(&self, path: &Path) -> Result<Object, Diagnostic> {
        if let Some(known) = self.folders.borrow().get(path) {
            return Ok(known.clone());
        }
        let by_path = || format!("{}:{}", self.commit, slashed(path));
        let mut link = None;
        let wanted = match path.parent().zip(path.file_name()) {
            None if path.has_root() => return Ok(Object::Outside),
            None => format!("{}^{{tree}}", self.commit),
            Some((folder, name)) => match self.get(folder)? {
                Object::Folder(entries) => match entries.get(Path::new(name)) {
                    Some(Entry::Blob(id) | Entry::Tree(id)) => id.clone(),
                    Some(Entry::Link(target)) => {
                        link = Some((folder, target.clone()));
                        by_path()
                    }
                    Some(Entry::Submodule(commit)) => {
                        let module = Submodule { at: path.to_owned(), commit: commit.clone() };
                        return Ok(Object::InSubmodule(module, PathBuf::new()));
                    }
                    None => return Ok(Object::Missing),
                },
                Object::File(_) => return Ok(Object::Missing),
                Object::InSubmodule(module, within) => {
                    return Ok(Object::InSubmodule(module, within.join(name)));
                }
                unreachable => return Ok(unreachable),
            },
        };
        let reply = self.objects.borrow_mut().get(&wanted);
        if let (Some((folder, target)), Ok(Reply::Dangling) | Err(GitError::Lost)) = (link, &reply)
            && let Some(found) = self.through_link(folder, &target)
        {
            return Ok(found);
        }
        Ok(match reply.map_err(|cause| self.failure(path, cause))? {
            Reply::Blob(content) => Object::File(Source::new(self.name(path), content)),
            Reply::Tree(entries) => {
                let folder = Object::Folder(entries.into());
                self.folders.borrow_mut().insert(path.to_owned(), folder.clone());
                folder
            }
            Reply::Outside => Object::Outside,
            Reply::Dangling => Object::Missing,
        })
    }

    /// git follows no link into a submodule. `target` is the blob of a link in `folder`.
    fn through_link(&self, folder: &Path, target: &str) -> Option<Object> {
        let Reply::Blob(target) = self.objects.borrow_mut().get(target).ok()? else { return None };
        let path = normal(&folder.join(&*String::from_utf8_lossy(&target)))?;
        // Links may lead in a circle.
        self.followed.borrow_mut().insert(path.clone()).then_some(())?;
        let found = self.get(&path).ok();
        self.followed.borrow_mut().remove(&path);
        found.filter(|it| matches!(it, Object::InSubmodule(..)))
    }

    fn failure(&self, path: &Path, cause: impl Display) -> Diagnostic {
        Diagnostic::unavailable(&self.name(path), cause)
    }
}

impl Files for Revision {
    fn name(&self, path: &Path) -> String {
        format!("{}{}", self.prefix, slashed(path))
    }

    fn read(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        let Some(path) = normal(path) else { return Disk.read(&self.top.join(path)) };
        match self.get(&path)? {
            Object::File(source) => Ok(Some(source)),
            found @ (Object::Outside | Object::InSubmodule(..)) => {
                self.beyond(&path, &found)?.read()
            }
            Object::Folder(_) | Object::Missing => Ok(None),
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<(PathBuf, Kind)>, Diagnostic> {
        let Some(folder) = normal(folder) else { return Ok(Vec::new()) };
        let entries = match self.get(&folder)? {
            Object::Folder(entries) => entries,
            found @ Object::InSubmodule(..) => return self.beyond(&folder, &found)?.list(),
            Object::File(_) | Object::Outside | Object::Missing => return Ok(Vec::new()),
        };
        let describe = |(name, entry): (&PathBuf, &Entry)| {
            let kind = match entry {
                Entry::Tree(_) => Kind::Folder,
                Entry::Submodule(_) => Kind::Submodule,
                Entry::Link(_) if matches!(self.get(&folder.join(name))?, Object::Folder(_)) => {
                    Kind::LinkToFolder
                }
                Entry::Link(_) | Entry::Blob(_) => Kind::File,
            };
            Ok((name.clone(), kind))
        };
        entries.iter().map(describe).collect()
    }
}
