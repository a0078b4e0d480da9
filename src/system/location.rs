//! Where a path leads, through symbolic links.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// A stream that the process was given, by its descriptor: `/dev/stdout`, `/dev/fd/63`.
    /// The file behind it is the shell's, and must be neither replaced nor cut.
    Stream(u32),
    /// A name without links. The file itself need not exist.
    File(PathBuf),
}

impl Location {
    pub const STDIN: Self = Self::Stream(0);
    pub const STDOUT: Self = Self::Stream(1);
    pub const STDERR: Self = Self::Stream(2);

    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                return fs::canonicalize(path).map(Self::File);
            };
            let folder = fs::canonicalize(folder)?;
            if let Some(descriptor) = name.to_str().and_then(|name| name.parse().ok())
                && lists_descriptors(&folder)
            {
                return Ok(Self::Stream(descriptor));
            }
            let named = folder.join(name);
            match fs::read_link(&named) {
                Ok(target) => path = folder.join(target),
                Err(_) => return Ok(Self::File(fs::canonicalize(&named).unwrap_or(named))),
            }
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }

    /// A second handle on a standard stream, which shares the stream's position.
    #[cfg(unix)]
    pub fn standard_stream(&self) -> Option<io::Result<fs::File>> {
        use std::os::fd::AsFd as _;

        let handle = match self {
            Self::Stream(0) => io::stdin().as_fd().try_clone_to_owned(),
            Self::Stream(1) => io::stdout().as_fd().try_clone_to_owned(),
            Self::Stream(2) => io::stderr().as_fd().try_clone_to_owned(),
            Self::Stream(_) | Self::File(_) => return None,
        };
        Some(handle.map(Into::into))
    }

    #[cfg(not(unix))]
    pub fn standard_stream(&self) -> Option<io::Result<fs::File>> {
        None
    }
}

fn lists_descriptors(folder: &Path) -> bool {
    let own = Path::new("/proc").join(std::process::id().to_string());
    folder == "/dev/fd" || (folder.starts_with(own) && folder.ends_with("fd"))
}
