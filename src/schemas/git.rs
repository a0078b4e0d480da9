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
    listings: RefCell<HashMap<PathBuf, Vec<Item>>>,
}

#[derive(Clone)]
pub enum Object {
    File(Source),
    /// With the id of its tree.
    Folder(String),
    /// Behind a link that leads out of the repository.
    Outside,
    Missing,
}

/// Something below a folder, other than a folder.
#[derive(Clone)]
pub struct Item {
    pub path: PathBuf,
    pub kind: ItemKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    File,
    LinkToFolder,
    Submodule,
}

impl Revision {
    /// The revision and the path that `git:REV:PATH` names; `None` for any other text.
    /// It names nothing if REV is `HEAD` and the first commit is still to come.
    pub fn parse(spec: &str) -> Option<Result<Option<(Self, PathBuf)>, Diagnostic>> {
        let rest = spec.strip_prefix("git:")?;
        let opened = match rest.split_once(':') {
            Some(("HEAD", _)) if is_unborn() => Ok(None),
            Some((revision, path)) if !revision.is_empty() => {
                Self::open(revision).map_err(|cause| Diagnostic::in_file(spec, cause)).and_then(
                    |revision| revision.locate(Path::new(path)).map(|path| Some((revision, path))),
                )
            }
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
        readings.iter().flatten().try_for_each(|reading| self.check_reach(reading))?;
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

    pub fn file(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        Ok(match normal(path).map(|path| self.get(&path)).transpose()? {
            Some(Object::File(source)) => Some(source),
            _ => None,
        })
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
            Some("tree") => Object::Folder(words.next().unwrap_or_default().to_owned()),
            Some("symlink") => Object::Outside,
            _ => Object::Missing,
        })
    }

    /// Fails if `path` only seems to be missing, because its content is kept somewhere else.
    pub fn check_reach(&self, path: &Path) -> Result<(), Diagnostic> {
        if matches!(self.get(path)?, Object::Outside) {
            let cause = "this link leads out of the repository; compare with a copy on the disk";
            return Err(self.failure(path, cause));
        }
        let holds_it = |it: &Item| it.kind == ItemKind::Submodule && path.starts_with(&it.path);
        match self.list(Path::new(""))?.into_iter().find(holds_it) {
            Some(it) => Err(self.failure(
                path,
                format_args!(
                    "{} is a submodule; run wirelens inside it, with one of its own revisions",
                    slashed(&it.path)
                ),
            )),
            None => Ok(()),
        }
    }

    /// Everything below `folder`, relative to it.
    pub fn list(&self, folder: &Path) -> Result<Vec<Item>, Diagnostic> {
        if let Some(known) = self.listings.borrow().get(folder) {
            return Ok(known.clone());
        }
        let Object::Folder(tree) = self.get(folder)? else { return Ok(Vec::new()) };
        let rows = git(&["ls-tree", "-r", "-z", "--full-tree", &tree]);
        let rows = rows.map_err(|cause| self.failure(folder, cause))?;
        let mut items = Vec::new();
        for (about, path) in rows.split_terminator('\0').filter_map(|row| row.split_once('\t')) {
            let kind = match about.split(' ').next() {
                Some("160000") => ItemKind::Submodule,
                Some("120000") if matches!(self.get(&folder.join(path))?, Object::Folder(_)) => {
                    ItemKind::LinkToFolder
                }
                _ => ItemKind::File,
            };
            items.push(Item { path: path.into(), kind });
        }
        self.listings.borrow_mut().insert(folder.to_owned(), items.clone());
        Ok(items)
    }

    /// Imports from `include`, which are paths on the disk, and then from the folder of `file`, all
    /// at this revision. Only the folders that the revision does not have are read from the disk.
    pub fn imports(
        self: &Rc<Self>,
        file: &Path,
        include: &[PathBuf],
    ) -> Result<impl Imports + use<>, Diagnostic> {
        let mut folders = Vec::new();
        for folder in include {
            folders.push(match self.inside(folder) {
                Some(inside) if matches!(self.get(&inside)?, Object::Folder(_)) => {
                    Searched::Tracked(inside)
                }
                _ => Searched::OnDisk(folder.clone()),
            });
        }
        let own = file.parent().map(|own| Searched::Tracked(own.to_owned()));
        folders.extend(own.filter(|own| !folders.contains(own)));
        Ok(AtRevision { revision: self.clone(), folders })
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
    folders: Vec<Searched>,
}

#[derive(PartialEq, Eq)]
enum Searched {
    Tracked(PathBuf),
    OnDisk(PathBuf),
}

impl Imports for AtRevision {
    fn open(&self, path: &str, from: &str) -> Result<Option<Source>, Diagnostic> {
        let beside_importer = match from.strip_prefix(&self.revision.prefix) {
            Some(tracked) => Path::new(tracked).parent().map(|it| Searched::Tracked(it.into())),
            None => Path::new(from).parent().map(|it| Searched::OnDisk(it.into())),
        };
        for folder in self.folders.iter().chain(&beside_importer) {
            let found = match folder {
                Searched::Tracked(folder) => self.revision.file(&folder.join(path))?,
                Searched::OnDisk(folder) => Folders::only(folder).open(path, "")?,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn all(&self, extension: &str) -> Result<Vec<Source>, Diagnostic> {
        let mut sources = Vec::new();
        for folder in &self.folders {
            match folder {
                Searched::OnDisk(folder) => sources.extend(Folders::only(folder).all(extension)?),
                Searched::Tracked(folder) => {
                    for Item { path, .. } in self.revision.list(folder)? {
                        if path.components().count() == 1
                            && path.extension().is_some_and(|e| e.eq_ignore_ascii_case(extension))
                        {
                            sources.extend(self.revision.file(&folder.join(path))?);
                        }
                    }
                }
            }
        }
        Ok(sources)
    }
}

/// The path from the top of the repository around the working folder, which is how a forge knows a
/// file. The name of anything that lies elsewhere stays as it is.
pub fn path_in_repository(name: &str) -> String {
    if let Some((_, path)) = name.strip_prefix("git:").and_then(|rest| rest.split_once(':')) {
        return path.to_owned();
    }
    let from_top = || {
        let here = Path::new(".").canonicalize().ok()?;
        let top = here.ancestors().find(|folder| folder.join(".git").exists())?;
        Some(slashed(Path::new(name).canonicalize().ok()?.strip_prefix(top).ok()?))
    };
    from_top().unwrap_or_else(|| name.trim_start_matches("./").to_owned())
}

/// Whether `HEAD` names a branch that has no commit yet.
fn is_unborn() -> bool {
    git(&["rev-parse", "--verify", "--quiet", "HEAD"]).is_err()
        && git(&["symbolic-ref", "--quiet", "HEAD"]).is_ok()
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
