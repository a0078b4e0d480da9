//! The order in which a side searches the `-I` folders.
//!
//! All sides get the same folders. Each must take its own first, or it would be compiled with
//! another's imports, and a change to those would go unseen.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files::folder_of;
use crate::format::Cache;

pub struct Includes<'a> {
    given: &'a [PathBuf],
    /// Where the sides that are on the disk really lie.
    sides: Vec<PathBuf>,
    /// What the compilers have made of the files of all sides.
    pub(super) cache: Cache,
}

impl<'a> Includes<'a> {
    pub fn new<'s>(given: &'a [PathBuf], sides: impl IntoIterator<Item = &'s str>) -> Self {
        let sides = sides.into_iter().map(Path::new).filter(|path| path.exists());
        let home = |path: &Path| real(if path.is_dir() { path } else { folder_of(path) });
        let cache = Cache::default();
        // It lasts for the run, at whose end freeing it piece by piece would only cost time.
        std::mem::forget(cache.clone());
        Self { given, sides: sides.map(home).collect(), cache }
    }

    /// Those that hold `home`, then `home` itself, then the rest. Of those, the ones that lie
    /// nearer to this side than to another come first, and those nearer to another last.
    pub fn for_side(&self, home: &Path) -> Vec<PathBuf> {
        let own = real(home);
        let own_copy = |it: &PathBuf| self.twin(it, &own).unwrap_or_else(|| it.clone());
        let (near, mut far): (Vec<_>, Vec<_>) =
            self.given.iter().map(own_copy).partition(|it| own.starts_with(real(it)));
        far.sort_by_cached_key(|folder| {
            let folder = real(folder);
            let shared =
                |side: &PathBuf| side.iter().zip(&folder).take_while(|(a, b)| a == b).count();
            let (mine, others) = (shared(&own), || self.sides.iter().map(shared));
            (others().any(|it| it > mine), others().all(|it| it >= mine))
        });
        let mut order = [near, vec![home.to_owned()], far].concat();
        let mut seen = HashSet::new();
        order.retain(|it| seen.insert(it.clone()));
        order
    }

    /// This side's own copy of a folder that belongs to another side: `old/lib` for
    /// `new/lib`, where the sides are `old/api` and `new/api`.
    fn twin(&self, folder: &Path, own: &Path) -> Option<PathBuf> {
        let folder = real(folder);
        let twin = self.sides.iter().filter(|&other| other != own).find_map(|other| {
            let mut around = own.ancestors().zip(other.ancestors());
            let (mine, theirs) = around.find(|(a, b)| a.file_name() != b.file_name())?;
            let is_mine = folder.starts_with(mine) && mine.starts_with(theirs);
            Some(mine.join(folder.strip_prefix(theirs).ok()?)).filter(|it| !is_mine && it.is_dir())
        })?;
        let within = twin.strip_prefix(real(Path::new("."))).ok();
        Some(within.filter(|it| it.file_name().is_some()).unwrap_or(&twin).to_owned())
    }
}

/// Without links. A revision may have a folder that is no longer on the disk.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.file_name() {
        Some(name) => real(folder_of(path)).join(name),
        None => path.to_owned(),
    })
}
