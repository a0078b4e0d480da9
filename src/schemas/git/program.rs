//! What is asked of the `git` program, in the repository around the working folder.

use std::collections::BTreeMap;
use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("cannot run git, which git:REV:PATH needs: {0}")]
    Run(#[from] io::Error),
    #[error("git says: {0}")]
    Says(String),
    #[error("this repository has no revision {0}; in a shallow clone, fetch it first")]
    NoRevision(String),
    #[error("{0} have no merge base; in a shallow clone, fetch their whole history first")]
    NoMergeBase(String),
    #[error("git lists this, but cannot give its content; fetch it, or repair the repository")]
    Lost,
    #[error("this submodule lacks its commit {0}; run `git fetch origin {0}` in it")]
    NoSubmoduleCommit(String),
    #[error("this submodule is not checked out; run `git submodule update --init`")]
    EmptySubmodule,
    #[error("a link with a line break in its path cannot be read from git")]
    LineBreak,
}

type Result<T> = std::result::Result<T, GitError>;

pub fn top() -> Result<PathBuf> {
    Ok(Path::new(&git(&["rev-parse", "--show-toplevel"])?).canonicalize()?)
}

/// The id of a commit, or of the merge base in `A...B`. As in git, a side left out is `HEAD`.
pub fn commit(revision: &str) -> Result<String> {
    let id = |name: &str| {
        let name = if name.is_empty() { "HEAD" } else { name };
        git(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ])
        .map_err(|_| GitError::NoRevision(name.to_owned()))
    };
    match revision.split_once("...") {
        Some((a, b)) => git(&["merge-base", &id(a)?, &id(b)?])
            .map_err(|_| GitError::NoMergeBase(format!("the two ends of {revision}"))),
        None => id(revision),
    }
}

/// Whether `HEAD` names a branch that has no commit yet.
pub fn is_unborn() -> bool {
    git(&["rev-parse", "--verify", "--quiet", "HEAD"]).is_err()
        && git(&["symbolic-ref", "--quiet", "HEAD"]).is_ok()
}

fn git(args: &[&str]) -> Result<String> {
    let done = Command::new("git").args(args).stdin(Stdio::null()).output()?;
    if !done.status.success() {
        return Err(GitError::Says(String::from_utf8_lossy(&done.stderr).trim().to_owned()));
    }
    Ok(String::from_utf8_lossy(&done.stdout).trim_end_matches('\n').to_owned())
}

/// One `git cat-file` serves every read, so that a thousand files cost one process.
pub struct Objects {
    child: Child,
    replies: BufReader<ChildStdout>,
}

pub enum Reply {
    Blob(Vec<u8>),
    Tree(BTreeMap<PathBuf, Entry>),
    /// A link that leads out of the repository.
    Outside,
    /// A link that leads nowhere, or into a submodule.
    Dangling,
}

/// What a tree holds under one name.
pub enum Entry {
    Blob(String),
    Tree(String),
    /// With the id of the blob that holds its target.
    Link(String),
    /// With the id of its commit.
    Submodule(String),
}

impl Objects {
    /// In the repository at `git_dir`, or else the one around the working folder.
    pub fn start(git_dir: Option<&Path>) -> Result<Self> {
        let mut batch = Command::new("git");
        batch.args(git_dir.into_iter().flat_map(|it| [Path::new("--git-dir"), it]));
        batch.args(["cat-file", "--batch", "--follow-symlinks"]);
        let mut child = batch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let replies = child.stdout.take().ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        Ok(Self { child, replies: BufReader::new(replies) })
    }

    /// `object` is an id, or `COMMIT:PATH`, and must be listed somewhere.
    pub fn get(&mut self, object: &str) -> Result<Reply> {
        if object.contains('\n') {
            return Err(GitError::LineBreak);
        }
        let requests = self.child.stdin.as_mut().ok_or(GitError::Lost)?;
        requests.write_all(format!("{object}\n").as_bytes()).map_err(|_| GitError::Lost)?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let mut words = header.split_whitespace().rev();
        let size: u64 = words.next().and_then(|size| size.parse().ok()).ok_or(GitError::Lost)?;
        let mut content = Vec::new();
        self.replies.by_ref().take(size).read_to_end(&mut content)?;
        self.replies.read_exact(&mut [0]).map_err(|_| GitError::Lost)?;
        Ok(match (words.next(), words.next()) {
            (Some("blob"), _) => Reply::Blob(content),
            (Some("tree"), Some(id)) => {
                Reply::Tree(entries(&content, id.len() / 2).ok_or(GitError::Lost)?)
            }
            (Some("symlink"), _) => Reply::Outside,
            _ => Reply::Dangling,
        })
    }
}

impl Drop for Objects {
    /// Waiting closes git's input, which ends it.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}

/// Each entry of a tree is `MODE NAME`, a zero byte, and the bytes of an id.
fn entries(mut tree: &[u8], id_size: usize) -> Option<BTreeMap<PathBuf, Entry>> {
    let mut entries = BTreeMap::new();
    while !tree.is_empty() {
        let (label, rest) = tree.split_at(memchr::memchr(0, tree)?);
        let (id, rest) = rest[1..].split_at_checked(id_size)?;
        let label = String::from_utf8_lossy(label);
        let (mode, name) = label.split_once(' ')?;
        let entry = match mode.trim_start_matches('0') {
            "40000" => Entry::Tree(hex::encode(id)),
            "120000" => Entry::Link(hex::encode(id)),
            "160000" => Entry::Submodule(hex::encode(id)),
            _ => Entry::Blob(hex::encode(id)),
        };
        entries.insert(name.into(), entry);
        tree = rest;
    }
    Some(entries)
}
