//! The schemas below a folder, on the disk or at a git revision.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use globset::GlobSet;

use super::entry::Uncompiled;
use super::files::{Kind, Place};
use super::recognise::{LARGEST_WITHOUT_EXTENSION, Recognised, may_be_schema, recognise};
use super::tree::Tree;
use crate::format::{Cache, Diagnostic, Language};

/// Its paths are from its own top.
#[derive(Default)]
pub struct Folder {
    pub name: String,
    pub files: BTreeMap<PathBuf, Uncompiled>,
    /// The schemas that are listed, but whose content cannot be had.
    pub lost: BTreeMap<PathBuf, Diagnostic>,
    /// What might be taken for a schema, with words that complete "which …".
    pub look_alikes: BTreeMap<PathBuf, (Uncompiled, &'static str)>,
    /// The subfolders whose files are not listed, each with what it is.
    pub unentered: Vec<(PathBuf, &'static str)>,
}

impl Folder {
    pub(super) fn open(
        home: &Place,
        searched: Vec<Place>,
        exclude: &GlobSet,
        cache: &Cache,
    ) -> Result<Self, Diagnostic> {
        let listed = home.walk(|path| !exclude.is_match(path))?;
        let tree = Rc::new(Tree::new(home.clone(), searched, &listed, cache));
        let mut folder = Self { name: home.name(), ..Self::default() };
        for (path, kind) in listed {
            match kind {
                Kind::LinkToFolder => folder.unentered.push((path, "a link to a folder")),
                Kind::Submodule => folder.unentered.push((path, "a submodule")),
                Kind::File if may_be_schema(&path) => folder.add(&home.join(&path), path, &tree),
                Kind::File | Kind::Folder => {}
            }
        }
        Ok(folder)
    }

    fn add(&mut self, place: &Place, path: PathBuf, tree: &Rc<Tree>) {
        let source = if Language::of_extension(&path).is_some() {
            let nowhere = || Diagnostic::in_file(&place.name(), "this link points to no file");
            match tree.read(place).and_then(|found| found.ok_or_else(nowhere)) {
                Ok(source) => source,
                Err(problem) => return drop(self.lost.insert(path, problem)),
            }
        } else if place.files.size(&place.path).is_none_or(|it| it <= LARGEST_WITHOUT_EXTENSION) {
            match place.read() {
                Ok(Some(source)) => source,
                Ok(None) => return,
                Err(problem) => return drop(self.lost.insert(path, problem)),
            }
        } else {
            return;
        };
        let recognised = recognise(&path, &source);
        tree.settle(&source, place);
        let entry = Uncompiled::File(source, tree.clone());
        match recognised {
            Recognised::Schema => drop(self.files.insert(path, entry)),
            Recognised::LookAlike(what) => drop(self.look_alikes.insert(path, (entry, what))),
            Recognised::Other => {}
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.lost.is_empty() && self.unentered.is_empty()
    }

    /// A file that is a schema on one side is one on all: `{}` may be its first version.
    pub fn agree_with(&mut self, other: &Self) {
        let is_schema = |path: &PathBuf, _: &mut _| other.files.contains_key(path);
        let schemas = self.look_alikes.extract_if(.., is_schema);
        self.files.extend(schemas.map(|(path, (entry, _))| (path, entry)));
    }
}

/// Adds the way out, for a file whose extension data has too.
pub fn advise_excluding(path: &Path, mut problem: Diagnostic) -> Diagnostic {
    let is_shared = path.extension().is_some_and(|it| it == "pb" || it == "binpb");
    if is_shared || Language::of_extension(path).flatten().is_none() {
        let advice = format!("if {} is not a schema, leave it out with --exclude", path.display());
        problem.message = format!("{} ({advice})", problem.message);
    }
    problem
}
