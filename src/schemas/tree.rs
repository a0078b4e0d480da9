//! The files of one side, each read once, and where each finds what it needs.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files::{Kind, Place};
use super::index::Index;
use crate::format::{Cache, Declaration, Diagnostic, Need, Needs, Source};

pub struct Tree {
    /// What the compilers have made of its files.
    pub cache: Cache,
    /// The folder that the side is, or that its file lies in.
    home: Place,
    /// `home` and the `-I` folders, in order.
    searched: Vec<Place>,
    /// The files at any depth below `home` that are found by what they define, if the side is a folder.
    definers: Vec<Place>,
    /// By the name of the place at which each was sought.
    read: RefCell<HashMap<String, Option<Source>>>,
    /// By the name of each source: where it was first found.
    places: RefCell<HashMap<String, Place>>,
    needs: RefCell<HashMap<String, Option<Rc<Needs>>>>,
    /// By the name of a folder, for the files directly in it.
    types_in: RefCell<HashMap<String, Rc<Index>>>,
    anywhere: OnceCell<Index>,
    /// The names of the files that met a need.
    imported: RefCell<BTreeSet<String>>,
}

/// A file that another needs.
pub struct Import {
    pub source: Source,
    /// What `-I` must name besides, for a command that reads one file to find this too.
    pub include: Option<PathBuf>,
}

impl Tree {
    pub fn new(
        home: Place,
        searched: Vec<Place>,
        below: &[(PathBuf, Kind)],
        cache: &Cache,
    ) -> Self {
        Self {
            cache: cache.clone(),
            definers: with_extension(&["avsc", "avpr", "json"], &home, below),
            home,
            searched,
            read: RefCell::default(),
            places: RefCell::default(),
            needs: RefCell::default(),
            types_in: RefCell::default(),
            anywhere: OnceCell::new(),
            imported: RefCell::default(),
        }
    }

    pub fn read(&self, place: &Place) -> Result<Option<Source>, Diagnostic> {
        let name = place.name();
        if let Some(known) = self.read.borrow().get(&name) {
            return Ok(known.clone());
        }
        let found = place.read()?;
        found.iter().for_each(|source| self.settle(source, place));
        self.read.borrow_mut().insert(name, found.clone());
        Ok(found)
    }

    /// Says where a source lies, so that it finds the files beside it.
    pub fn settle(&self, source: &Source, place: &Place) {
        self.places.borrow_mut().entry(source.name.clone()).or_insert_with(|| place.clone());
    }

    /// `None` if the file does not parse.
    pub fn needs(&self, source: &Source) -> Option<Rc<Needs>> {
        let mut known = self.needs.borrow_mut();
        known
            .entry(source.name.clone())
            .or_insert_with(|| Needs::of(source, &self.cache).map(Rc::new))
            .clone()
    }

    pub fn declarations(&self, source: &Source) -> Option<Vec<Declaration>> {
        self.needs(source)?.declarations(source, &self.cache)
    }

    /// What meets a need of the source named `from`. Only an Avro type can be in several files.
    pub fn find(&self, need: &Need, from: &str) -> Result<Vec<Import>, Diagnostic> {
        for name in need.spellings() {
            let found = match need {
                Need::File(_) | Need::BuiltIn(_) => Vec::from_iter(self.open(name, from)?),
                Need::Type(_) => self.definers(name, from)?,
            };
            if !found.is_empty() {
                self.imported.borrow_mut().extend(found.iter().map(|it| it.source.name.clone()));
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    /// From the searched folders, or else from the importer's own or one around it in the tree. A
    /// URI leads to the nearest JSON Schema that has it as its `$id`, unless several are as near.
    fn open(&self, path: &str, from: &str) -> Result<Option<Import>, Diagnostic> {
        for folder in &self.searched {
            if let Some(source) = self.read(&folder.join(path))? {
                return Ok(Some(Import { source, include: None }));
            }
        }
        let outer =
            |it: &Place| it.parent().filter(|it| it.on_disk.starts_with(&self.home.on_disk));
        for (depth, folder) in std::iter::successors(self.folder_of(from), outer).enumerate() {
            if let Some(source) = self.read(&folder.join(path))? {
                return Ok(Some(Import { source, include: (depth > 0).then_some(folder.on_disk) }));
            }
        }
        if !path.contains(':') {
            return Ok(None);
        }
        let identified = self.nearest(self.anywhere()?.identified_as(path), from);
        Ok(<[_; 1]>::try_from(identified).ok().map(|[source]| self.import(source)))
    }

    /// The files that define an Avro type: beside its user, in the first searched folder that has
    /// one, or else the nearest in the whole tree.
    fn definers(&self, name: &str, from: &str) -> Result<Vec<Import>, Diagnostic> {
        let mut found = Vec::new();
        for folder in self.folder_of(from).iter().chain(&self.searched) {
            found.extend(self.types_in(folder)?.definers_of(name).cloned());
            if !found.is_empty() {
                break;
            }
        }
        if found.is_empty() {
            found = self.nearest(self.anywhere()?.definers_of(name), from);
        }
        Ok(found.into_iter().map(|source| self.import(source)).collect())
    }

    /// Those whose folders have the most in common with that of the source named `from`.
    fn nearest<'s>(&self, sources: impl Iterator<Item = &'s Source>, from: &str) -> Vec<Source> {
        let folder = |name: &str| self.folder_of(name).map(|it| it.path).unwrap_or_default();
        let own = folder(from);
        let nearness =
            |it: &Source| folder(&it.name).iter().zip(&own).take_while(|(a, b)| a == b).count();
        let mut found: Vec<_> = sources.cloned().collect();
        let best = found.iter().map(nearness).max();
        found.retain(|it| Some(nearness(it)) == best);
        found
    }

    /// For a file that was found by what it defines.
    fn import(&self, source: Source) -> Import {
        let is_apart = |it: &Place| self.searched.iter().all(|known| known.path != it.path);
        let include = self.folder_of(&source.name).filter(is_apart).map(|it| it.on_disk);
        Import { source, include }
    }

    /// The files that explain why an Avro type is not found: its namesakes, and the broken ones.
    pub fn clues(&self, name: &str, from: &str) -> Result<Vec<Source>, Diagnostic> {
        let mut clues = self.anywhere()?.clues(name);
        for folder in self.searched.iter().chain(&self.folder_of(from)) {
            clues.extend(self.types_in(folder)?.clues(name));
        }
        Ok(clues)
    }

    /// The `-I` flags by which a command that reads only this file searches the same folders.
    pub fn include_for(&self, source: &Source) -> Vec<PathBuf> {
        let mut order: Vec<_> = self.searched.iter().map(|it| it.on_disk.clone()).collect();
        let own = self.folder_of(&source.name);
        order.pop_if(|last| own.is_some_and(|own| own.on_disk == *last));
        order
    }

    /// The files that both trees have so far imported from one and the same copy. Two files side
    /// by side are meant to share what lies around them.
    pub fn shared_with(&self, other: &Self) -> Vec<String> {
        let (mine, theirs) = (self.imported.borrow(), other.imported.borrow());
        let is_one_home = self.home.name() == other.home.name();
        let is_at_home =
            |name| self.folder_of(name).is_some_and(|it| it.on_disk == self.home.on_disk);
        mine.intersection(&theirs).filter(|it| !(is_one_home && is_at_home(it))).cloned().collect()
    }

    fn folder_of(&self, name: &str) -> Option<Place> {
        self.places.borrow().get(name)?.parent()
    }

    fn types_in(&self, folder: &Place) -> Result<Rc<Index>, Diagnostic> {
        let name = folder.name();
        if let Some(known) = self.types_in.borrow().get(&name) {
            return Ok(known.clone());
        }
        let types = Rc::new(self.index(&with_extension(&["avsc"], folder, &folder.list()?))?);
        self.types_in.borrow_mut().insert(name, types.clone());
        Ok(types)
    }

    fn anywhere(&self) -> Result<&Index, Diagnostic> {
        match self.anywhere.get() {
            Some(known) => Ok(known),
            None => self.index(&self.definers).map(|it| self.anywhere.get_or_init(|| it)),
        }
    }

    fn index(&self, files: &[Place]) -> Result<Index, Diagnostic> {
        let mut index = Index::default();
        for place in files {
            if let Some(source) = self.read(place)? {
                index.add(&source, self.needs(&source).as_deref());
            }
        }
        Ok(index)
    }
}

fn with_extension(extensions: &[&str], folder: &Place, listed: &[(PathBuf, Kind)]) -> Vec<Place> {
    let is_wanted = |path: &Path| {
        path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
    };
    let files = listed.iter().filter(|(path, kind)| *kind == Kind::File && is_wanted(path));
    let paths: BTreeSet<_> = files.map(|(path, _)| path).collect();
    paths.into_iter().map(|path| folder.join(path)).collect()
}
