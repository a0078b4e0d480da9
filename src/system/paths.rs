//! All the files of a run, checked together: none that is written is also another.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::location::Location;

static KEPT: Mutex<BTreeMap<PathBuf, &'static str>> = Mutex::new(BTreeMap::new());

/// For the code that loads a schema, an import, a certificate or the like, which no flag need
/// name: [`Paths::check`] lets no output be that file. `what` is, for one, "a schema".
pub fn keep(path: &Path, what: &'static str) {
    KEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), what);
}

/// What a command's flags say that it reads and writes.
#[derive(Default)]
pub struct Paths(Vec<Claim>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// The records that the run works on.
    Input,
    Write,
    /// Written whole or not at all, and fit to take the place of an input.
    Rewrite,
}

#[derive(Clone, Debug)]
pub struct Claim {
    access: Access,
    /// A flag, or a few words such as "an input".
    what: &'static str,
    /// A standard stream has none.
    path: Option<PathBuf>,
    location: Location,
}

#[derive(Debug, thiserror::Error)]
#[error("{written} is also {}; use a different file for each{}", other.what, reason(other))]
pub struct SameFile {
    written: Claim,
    other: Claim,
}

fn reason(other: &Claim) -> &'static str {
    match other.access {
        Access::Input => ", since the output could not replace the input",
        Access::Read | Access::Write | Access::Rewrite => "",
    }
}

impl Paths {
    /// A path that leads nowhere is left for whoever opens it to explain.
    pub fn file(&mut self, access: Access, what: &'static str, path: &Path) {
        let location = Location::of(path).unwrap_or_else(|_| Location::File(once_made(path)));
        self.0.push(Claim { access, what, path: Some(path.to_owned()), location });
    }

    pub fn stdin(&mut self) {
        self.stream(Access::Input, "standard input", Location::STDIN);
    }

    pub fn stdout(&mut self) {
        self.stream(Access::Write, "standard output", Location::STDOUT);
    }

    fn stream(&mut self, access: Access, what: &'static str, location: Location) {
        self.0.push(Claim { access, what, path: None, location });
    }

    /// Call once schemas and properties are loaded, and before anything is written.
    pub fn check(mut self) -> Result<(), Box<SameFile>> {
        let kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner).clone();
        kept.iter().for_each(|(path, what)| self.file(Access::Read, what, path));
        self.stream(Access::Write, "standard error", Location::STDERR);
        let claims: Vec<_> = self.0.iter().map(|claim| (claim, claim.identity())).collect();
        let written = claims.iter().filter(|(claim, _)| claim.is_written());
        for (written, identity) in written {
            for (other, other_identity) in &claims {
                let is_same_file = identity.is_some() && identity == other_identity;
                if !std::ptr::eq(*written, *other) && written.harms(other, is_same_file) {
                    let (written, other) = ((*written).clone(), (*other).clone());
                    return Err(Box::new(SameFile { written, other }));
                }
            }
        }
        Ok(())
    }
}

/// Where `path` will lead once the folders on its way have been made.
fn once_made(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    whole.components().fold(PathBuf::new(), |mut so_far, step| {
        match step {
            Component::ParentDir => _ = so_far.pop(),
            _ => so_far.push(step),
        }
        so_far.canonicalize().unwrap_or(so_far)
    })
}

#[derive(PartialEq)]
enum Identity<'a> {
    /// Device and inode, which hard links share.
    #[cfg(unix)]
    Inode(u64, u64),
    Name(&'a Path),
}

impl Claim {
    const fn is_written(&self) -> bool {
        matches!(self.access, Access::Write | Access::Rewrite)
    }

    /// `None` for a device, a pipe or a terminal, which holds nothing that could be lost.
    fn identity(&self) -> Option<Identity<'_>> {
        let found = match self.location.standard_stream() {
            Some(stream) => stream.and_then(|stream| stream.metadata()),
            None => self.path.as_ref()?.metadata(),
        };
        match (found, &self.location) {
            (Ok(found), _) if !found.is_file() && !found.is_dir() => None,
            #[cfg(unix)]
            (Ok(found), _) => {
                use std::os::unix::fs::MetadataExt as _;
                Some(Identity::Inode(found.dev(), found.ino()))
            }
            (_, Location::File(name)) => Some(Identity::Name(name)),
            (_, Location::Stream(_)) => None,
        }
    }

    fn harms(&self, other: &Self, is_same_file: bool) -> bool {
        let replaces_input = |output: &Self, input: &Self| {
            let is_file = matches!(output.location, Location::File(_));
            is_file && (output.access, input.access) == (Access::Rewrite, Access::Input)
        };
        match (&self.location, &other.location) {
            // Streams may share a file, as after 2>&1, and diagnostics may share a stream.
            (Location::Stream(one), Location::Stream(another)) if other.is_written() => {
                one == another && self.location != Location::STDERR
            }
            _ => is_same_file && !replaces_input(self, other),
        }
    }
}

impl Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.what)?;
        self.path.iter().try_for_each(|path| write!(f, " {}", path.display()))
    }
}
