//! Files as they were at a git revision, read through the `git` program.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::rc::Rc;

use crate::format::{Diagnostic, Folders, Imports, Source};

/// One commit of the repository around the working folder. Paths are from its top.
pub struct Revision {
    /// `git:REV:`, which the names of its files start with.
    prefix: String,
    commit: String,
    top: PathBuf,
    /// One `git cat-file` serves every read, so that a thousand files cost one process.
    batch: RefCell<(Child, BufReader<ChildStdout>)>,
    objects: RefCell<HashMap<PathBuf, Object>>,
    listings: RefCell<HashMap<PathBuf, Vec<PathBuf>>>,
}

#[derive(Clone)]
pub enum Object {
    File(Source),
    Folder,
    Missing,
}

impl Revision {
    /// The revision and the path that `git:REV:PATH` names; `None` for any other text.
    pub fn parse(spec: &str) -> Option<Result<(Self, PathBuf), Diagnostic>> {
        let rest = spec.strip_prefix("git:")?;
        let opened = match rest.split_once(':') {
            Some((revision, path)) if !revision.is_empty() => Self::open(revision)
                .map_err(|cause| Diagnostic::in_file(spec, cause))
                .and_then(|revision| revision.locate(Path::new(path)).map(|path| (revision, path))),
            _ => Err(Diagnostic::in_file(spec, "expected git:REV:PATH, such as git:main:a.proto")),
        };
        Some(opened)
    }

    fn open(revision: &str) -> Result<Self, String> {
        let top = git(&["rev-parse", "--show-toplevel"])?;
        let name = format!("{revision}^{{commit}}");
        let commit = git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &name]);
        let commit = commit.map_err(|_| {
            format!(
                "this repository has no revision {revision}; in a shallow clone, fetch it first"
            )
        })?;
        let mut batch = Command::new("git");
        batch.args(["cat-file", "--batch", "--follow-symlinks"]);
        batch.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = batch.spawn().map_err(|error| format!("cannot run git: {error}"))?;
        let replies = child.stdout.take().ok_or("cannot read from git")?;
        Ok(Self {
            prefix: format!("git:{revision}:"),
            commit: commit.trim_end().to_owned(),
            top: Path::new(top.trim_end_matches('\n')).canonicalize().map_err(|e| e.to_string())?,
            batch: RefCell::new((child, BufReader::new(replies))),
            objects: RefCell::default(),
            listings: RefCell::default(),
        })
    }

    /// As git reads it: from the top, unless it starts with a dot. A path that exists only from
    /// the working folder is taken from there, so that `--allow-new` does not hide a baseline.
    fn locate(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        let from_top = matches!(path.components().next(), Some(Component::Normal(_)) | None);
        let readings = [normal(path).filter(|_| from_top), self.inside(path)];
        for reading in readings.iter().flatten() {
            if !matches!(self.get(reading)?, Object::Missing) {
                return Ok(reading.clone());
            }
        }
        let first = readings.into_iter().flatten().next();
        first.ok_or_else(|| self.failure(path, "this path lies outside the repository"))
    }

    /// A path on the disk as the repository knows it, unless it lies outside.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let absolute = normal(&Path::new(".").canonicalize().ok()?.join(path))?;
        absolute.strip_prefix(&self.top).ok().map(Path::to_owned)
    }

    /// The way to a path of the repository from the working folder.
    pub fn on_disk(&self, path: &Path) -> PathBuf {
        match self.inside(path) {
            Some(same) if same == path && same.file_name().is_some() => same,
            _ => self.top.join(path),
        }
    }

    pub fn name(&self, path: &Path) -> String {
        format!("{}{}", self.prefix, slashed(path))
    }

    pub fn get(&self, path: &Path) -> Result<Object, Diagnostic> {
        if let Some(known) = self.objects.borrow().get(path) {
            return Ok(known.clone());
        }
        let object = self.ask(path).map_err(|error| self.failure(path, error))?;
        self.objects.borrow_mut().insert(path.to_owned(), object.clone());
        Ok(object)
    }

    fn ask(&self, path: &Path) -> io::Result<Object> {
        let request = format!("{}:{}", self.commit, slashed(path));
        if request.contains(['\n', '\0']) {
            return Err(io::Error::other("a path with a line break cannot be read from git"));
        }
        let (child, replies) = &mut *self.batch.borrow_mut();
        writeln!(child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, "{request}")?;
        let mut header = String::new();
        replies.read_line(&mut header)?;
        let mut words = header.split_whitespace().rev();
        let (size, kind) = (words.next(), words.next());
        if matches!(size, Some("missing" | "submodule")) {
            return Ok(Object::Missing);
        }
        let size = size.and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("git cat-file stopped answering"))?;
        let mut content = Vec::new();
        replies.by_ref().take(size).read_to_end(&mut content)?;
        replies.read_exact(&mut [0])?;
        Ok(match kind {
            Some("blob") => Object::File(Source::new(self.name(path), content)),
            Some("tree") => Object::Folder,
            _ => Object::Missing,
        })
    }

    /// Every file below `folder`, relative to it.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        if let Some(known) = self.listings.borrow().get(folder) {
            return Ok(known.clone());
        }
        let tree = format!("{}:{}", self.commit, slashed(folder));
        let names = git(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", &tree]);
        let names = names.map_err(|cause| self.failure(folder, cause))?;
        let paths: Vec<_> = names.split_terminator('\0').map(PathBuf::from).collect();
        self.listings.borrow_mut().insert(folder.to_owned(), paths.clone());
        Ok(paths)
    }

    /// Imports from `root`, then `include`, then the file's `own` folder, all at this revision.
    /// Only include folders that the revision does not have are read from the disk.
    pub fn imports(
        self: &Rc<Self>,
        root: Option<&Path>,
        include: &[PathBuf],
        own: Option<&Path>,
    ) -> Result<impl Imports + use<>, Diagnostic> {
        let (mut folders, mut untracked) = (Vec::from_iter(root.map(Path::to_owned)), Vec::new());
        for folder in include {
            match self.inside(folder) {
                Some(inside) if matches!(self.get(&inside)?, Object::Folder) => {
                    folders.push(inside)
                }
                _ => untracked.push(folder.clone()),
            }
        }
        folders.extend(own.map(Path::to_owned));
        folders.dedup();
        // The empty path has no folder of its own to add.
        let disk = Folders::for_schema(Path::new(""), &untracked);
        Ok(AtRevision { revision: self.clone(), folders, disk })
    }

    fn failure(&self, path: &Path, cause: impl Display) -> Diagnostic {
        Diagnostic::in_file(&self.name(path), cause)
    }
}

impl Drop for Revision {
    /// Waiting closes git's input, which ends it.
    fn drop(&mut self) {
        let _ = self.batch.get_mut().0.wait();
    }
}

struct AtRevision {
    revision: Rc<Revision>,
    folders: Vec<PathBuf>,
    disk: Folders,
}

impl Imports for AtRevision {
    fn open(&self, path: &str, from: &str) -> Result<Option<Source>, Diagnostic> {
        let importer = from.strip_prefix(&self.revision.prefix).map(Path::new);
        let folders = self.folders.iter().map(PathBuf::as_path);
        for folder in folders.chain(importer.and_then(Path::parent)) {
            if let Some(path) = normal(&folder.join(path))
                && let Object::File(source) = self.revision.get(&path)?
            {
                return Ok(Some(source));
            }
        }
        self.disk.open(path, if importer.is_some() { "" } else { from })
    }

    fn all(&self, extension: &str) -> Result<Vec<Source>, Diagnostic> {
        let mut sources = Vec::new();
        for folder in &self.folders {
            for name in self.revision.list(folder)? {
                if name.components().count() == 1
                    && name.extension().is_some_and(|e| e.eq_ignore_ascii_case(extension))
                    && let Object::File(source) = self.revision.get(&folder.join(name))?
                {
                    sources.push(source);
                }
            }
        }
        sources.extend(self.disk.all(extension)?);
        Ok(sources)
    }
}

fn git(args: &[&str]) -> Result<String, String> {
    let done = Command::new("git").args(args).stdin(Stdio::null()).output();
    let done = done.map_err(|error| format!("cannot run git, which this form needs: {error}"))?;
    if !done.status.success() {
        return Err(format!("git says: {}", String::from_utf8_lossy(&done.stderr).trim()));
    }
    Ok(String::from_utf8_lossy(&done.stdout).into_owned())
}

/// Without `.` and `..`; `None` if it climbs out of where it starts.
fn normal(path: &Path) -> Option<PathBuf> {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => normal.pop().then_some(())?,
            other => normal.push(other),
        }
    }
    Some(normal)
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
