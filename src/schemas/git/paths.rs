//! Paths as a repository spells them.

use std::path::{Component, Path, PathBuf};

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

/// Without `.` and `..`; `None` if it climbs out of where it starts.
pub fn normal(path: &Path) -> Option<PathBuf> {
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

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
