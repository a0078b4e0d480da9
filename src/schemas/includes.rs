//! The order in which a side searches the `-I` folders.
//!
//! All sides get the same folders. Each must take its own first, or it would be compiled with
//! another's imports, and a change to those would go unseen.

use std::path::{Path, PathBuf};

pub struct Includes<'a> {
    given: &'a [PathBuf],
    /// Where the sides that are on the disk really lie.
    sides: Vec<PathBuf>,
}

impl<'a> Includes<'a> {
    pub fn new<'s>(given: &'a [PathBuf], sides: impl IntoIterator<Item = &'s str>) -> Self {
        let sides = sides.into_iter().map(Path::new).filter(|path| path.exists());
        let home = |path: &Path| real(if path.is_dir() { path } else { folder_of(path) });
        Self { given, sides: sides.map(home).collect() }
    }

    /// Those that hold `home`, then `home` itself, then the rest. Of those, the ones that lie
    /// nearer to this side than to another come first, and those nearer to another last.
    pub fn for_folder(&self, home: &Path) -> Vec<PathBuf> {
        let own = real(home);
        let (near, mut far): (Vec<_>, Vec<_>) =
            self.given.iter().cloned().partition(|it| own.starts_with(real(it)));
        far.sort_by_cached_key(|folder| {
            let folder = real(folder);
            let shared =
                |side: &PathBuf| side.iter().zip(&folder).take_while(|(a, b)| a == b).count();
            let (mine, others) = (shared(&own), || self.sides.iter().map(shared));
            (others().any(|it| it > mine), others().all(|it| it >= mine))
        });
        let mut order = [near, vec![home.to_owned()], far].concat();
        order.dedup();
        order
    }

    /// The same, but a file's own folder goes without saying where it is the last.
    pub fn for_file(&self, file: &Path) -> Vec<PathBuf> {
        let mut order = self.for_folder(folder_of(file));
        order.pop_if(|last| last == folder_of(file));
        order
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Without links. A revision may have a folder that is no longer on the disk.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.file_name() {
        Some(name) => real(folder_of(path)).join(name),
        None => path.to_owned(),
    })
}
