//! A tree as the imports of one of its files.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::PathBuf;

use super::tree::{Import, Tree};
use crate::format::{Cache, Diagnostic, Imports, Need, Source};

/// Another version of a file, whose tree supplies the imports that its own cannot.
#[derive(Clone, Copy)]
pub struct Lender<'a> {
    pub tree: &'a Tree,
    pub user: &'a Source,
    /// The names of the borrower's files that count as missing.
    pub broken: &'a [String],
}

pub struct TreeImports<'a> {
    tree: &'a Tree,
    user: &'a Source,
    lender: Option<Lender<'a>>,
    include: RefCell<Vec<PathBuf>>,
}

impl<'a> TreeImports<'a> {
    pub fn new(tree: &'a Tree, user: &'a Source, lender: Option<Lender<'a>>) -> Self {
        Self { tree, user, lender, include: tree.include_for(user).into() }
    }

    /// The `-I` folders by which another command finds what has been found here.
    pub fn into_include(self) -> Vec<PathBuf> {
        self.include.into_inner()
    }

    fn find(&self, need: &Need, from: &str) -> Result<Vec<Source>, Diagnostic> {
        let mut found = self.tree.find(need, from)?;
        if let Some(Lender { tree, user, broken }) = self.lender {
            found.retain(|it| !broken.contains(&it.source.name));
            if found.is_empty() {
                found = tree.find(need, if from == self.user.name { &user.name } else { from })?;
            }
        }
        let mut folders = self.include.borrow_mut();
        let note_folder = |Import { source, include }| {
            let unlisted = include.filter(|it| !folders.contains(it));
            folders.extend(unlisted);
            source
        };
        Ok(found.into_iter().map(note_folder).collect())
    }
}

impl Imports for TreeImports<'_> {
    fn open(&self, path: &str, from: &str) -> Result<Option<Source>, Diagnostic> {
        Ok(self.find(&Need::File(vec![path.to_owned()]), from)?.pop())
    }

    fn cache(&self) -> Cache {
        self.tree.cache.clone()
    }

    /// Only the files that matter to this one, or a tree would take time by the square of its size.
    fn all(&self, _: &str) -> Result<Vec<Source>, Diagnostic> {
        let mut seen = HashSet::from([self.user.name.clone()]);
        let (mut files, mut clues, mut next) = (vec![self.user.clone()], Vec::new(), 0);
        while let Some(file) = files.get(next).cloned() {
            for need in self.tree.needs(&file).iter().flat_map(|it| &it.all) {
                let Need::Type(_) = need else { continue };
                let mut found = self.find(need, &file.name)?;
                if found.is_empty() {
                    clues.extend(self.tree.clues(need.name(), &file.name)?);
                }
                found.retain(|it| seen.insert(it.name.clone()));
                files.extend(found);
            }
            next += 1;
        }
        clues.retain(|it| seen.insert(it.name.clone()));
        Ok(files.into_iter().skip(1).chain(clues).collect())
    }
}
