//! The schemas below a folder, on the disk or at a git revision.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use globset::GlobSet;

use super::entry::{Uncompiled, Version};
use super::git::{Item, ItemKind, Revision};
use super::includes::Includes;
use super::neighbours::{SharedImports, parse};
use crate::format::{Diagnostic, Folders, Imports, Language, Source};

#[derive(Default)]
pub struct Folder {
    pub name: String,
    /// By their path within it.
    pub files: BTreeMap<PathBuf, Uncompiled>,
    /// The `.json` files that are no schemas.
    pub skipped: Vec<String>,
    /// The subfolders whose files are not listed, each with what it is.
    pub unentered: Vec<(PathBuf, &'static str)>,
}

impl Folder {
    pub fn on_disk(
        root: &Path,
        includes: &Includes,
        exclude: &GlobSet,
    ) -> Result<Self, Diagnostic> {
        let mut items = Vec::new();
        list(root, Path::new(""), &mut items)?;
        let searched = includes.for_folder(root);
        Self::gather(
            (root.display().to_string(), &searched),
            (items, exclude),
            // Opened as an import, a file has the name by which other files' findings know it.
            |path| Folders::only(root).open(&path.to_string_lossy(), ""),
            |path| Ok(Box::new(Folders::for_schema(&root.join(path), &searched))),
        )
    }

    pub fn in_git(
        revision: &Rc<Revision>,
        root: &Path,
        includes: &Includes,
        exclude: &GlobSet,
    ) -> Result<Self, Diagnostic> {
        let searched = includes.for_folder(&revision.on_disk(root));
        Self::gather(
            (revision.name(root), &searched),
            (revision.list(root)?, exclude),
            |path| revision.file(&root.join(path)),
            |path| Ok(Box::new(revision.imports(&root.join(path), &searched)?)),
        )
    }

    fn gather(
        (name, searched): (String, &[PathBuf]),
        (items, exclude): (Vec<Item>, &GlobSet),
        read: impl Fn(&Path) -> Result<Option<Source>, Diagnostic>,
        imports_for: impl Fn(&Path) -> Result<Box<dyn Imports>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut folder = Self { name, ..Self::default() };
        let mut by_folder = HashMap::new();
        for Item { path, kind } in items.iter().filter(|it| is_wanted(&it.path, exclude)) {
            match kind {
                ItemKind::LinkToFolder => {
                    folder.unentered.push((path.clone(), "a link to a folder"))
                }
                ItemKind::Submodule => folder.unentered.push((path.clone(), "a submodule")),
                ItemKind::File if Language::of_extension(path).is_none() => {}
                ItemKind::File => {
                    let Some(source) = read(path)? else { continue };
                    if is_other_json(path, &source) {
                        folder.skipped.push(source.name);
                        continue;
                    }
                    let shared = match by_folder.get(&path.parent()) {
                        Some(shared) => Rc::clone(shared),
                        None => SharedImports::new(imports_for(path)?),
                    };
                    let imports = shared.imports_of(&source);
                    by_folder.insert(path.parent(), shared);
                    let is_implied = searched.len() == 1 && path.iter().count() == 1;
                    let include = if is_implied { Vec::new() } else { searched.to_vec() };
                    folder.files.insert(path.clone(), Uncompiled::File(source, imports, include));
                }
            }
        }
        Ok(folder)
    }

    /// `None` if there is no such file.
    pub fn compile(&self, path: &Path) -> Result<Option<Version<'_>>, Diagnostic> {
        self.files.get(path).map(Uncompiled::compile).transpose().map_err(|mut problem| {
            // Data files have these extensions too.
            if path.extension().is_some_and(|it| it == "json" || it == "pb" || it == "binpb") {
                let advice =
                    format!("if {} is no schema, leave it out with --exclude", path.display());
                problem.message = format!("{} ({advice})", problem.message);
            }
            problem
        })
    }
}

/// Like git, this does not follow a link to a folder.
fn list(root: &Path, within: &Path, items: &mut Vec<Item>) -> Result<(), Diagnostic> {
    let folder = root.join(within);
    let failure = |error| {
        let message = format_args!("cannot list this folder: {error}");
        Diagnostic::in_file(&folder.display().to_string(), message)
    };
    for entry in std::fs::read_dir(&folder).map_err(failure)? {
        let entry = entry.map_err(failure)?;
        let path = within.join(entry.file_name());
        match entry.file_type().map_err(failure)?.is_dir() {
            true if is_hidden(&path) => {}
            true => list(root, &path, items)?,
            false if entry.path().is_dir() => {
                items.push(Item { path, kind: ItemKind::LinkToFolder })
            }
            false => items.push(Item { path, kind: ItemKind::File }),
        }
    }
    Ok(())
}

fn is_wanted(path: &Path, exclude: &GlobSet) -> bool {
    !is_hidden(path) && !path.ancestors().any(|part| exclude.is_match(part))
}

fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// A file that does not parse may be a broken schema, and must be reported.
fn is_other_json(path: &Path, source: &Source) -> bool {
    Language::of_extension(path) == Some(None)
        && parse(source).is_some_and(|document| !Language::is_like_a_schema(&document))
}
