//! The files of one side, each read once, and where each finds what it needs.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files::{Kind, Place};
use crate::format::{Cache, Declaration, Diagnostic, Need, Needs, Source};

pub struct Tree {
    /// What the compilers have made of its files.
    pub cache: Cache,
    /// The folder that the side is, or that its file lies in.
    home: Place,
    /// `home` and the `-I` folders, in order.
    searched: Vec<Place>,
    /// The Avro files at any depth below `home`, if the side is a folder.
    avro_files: Vec<Place>,
    /// By the name of the place at which each was sought.
    read: RefCell<HashMap<String, Option<Source>>>,
    /// By the name of each source: where it was first found.
    places: RefCell<HashMap<String, Place>>,
    needs: RefCell<HashMap<String, Option<Rc<Needs>>>>,
    /// By the name of a folder, for the files directly in it.
    types_in: RefCell<HashMap<String, Rc<AvroTypes>>>,
    types_anywhere: OnceCell<AvroTypes>,
    /// The names of the files that met a need.
    imported: RefCell<BTreeSet<String>>,
}

/// A file that another needs.
pub struct Import {
    pub source: Source,
    /// What `-I` must name besides, for a command that reads one file to find this too.
    pub include: Option<PathBuf>,
}

/// Avro has no import statement, so its files are indexed by what they define.
#[derive(Default)]
struct AvroTypes {
    /// By the short name in small letters, with the full name.
    definers: HashMap<String, Vec<(String, Source)>>,
    /// These may define anything.
    broken: Vec<Source>,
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
            avro_files: avro_files(&home, below),
            home,
            searched,
            read: RefCell::default(),
            places: RefCell::default(),
            needs: RefCell::default(),
            types_in: RefCell::default(),
            types_anywhere: OnceCell::new(),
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

    /// From the searched folders, or else from the importer's own or one around it in the tree.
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
        Ok(None)
    }

    /// The files that define an Avro type: beside its user, in the first searched folder that has
    /// one, or else the nearest in the whole tree.
    fn definers(&self, name: &str, from: &str) -> Result<Vec<Import>, Diagnostic> {
        let own = self.folder_of(from);
        let mut found = Vec::new();
        for folder in own.iter().chain(&self.searched) {
            found.extend(self.types_in(folder)?.definers_of(name).cloned());
            if !found.is_empty() {
                break;
            }
        }
        if found.is_empty() {
            let own = own.map(|it| it.path).unwrap_or_default();
            let nearness = |source: &Source| {
                let folder = self.folder_of(&source.name).map(|it| it.path).unwrap_or_default();
                folder.iter().zip(&own).take_while(|(a, b)| a == b).count()
            };
            found.extend(self.types_anywhere()?.definers_of(name).cloned());
            let best = found.iter().map(nearness).max();
            found.retain(|it| Some(nearness(it)) == best);
        }
        let import = |source: Source| {
            let is_apart = |it: &Place| self.searched.iter().all(|known| known.path != it.path);
            Import {
                include: self.folder_of(&source.name).filter(is_apart).map(|it| it.on_disk),
                source,
            }
        };
        Ok(found.into_iter().map(import).collect())
    }

    /// The files that explain why an Avro type is not found: its namesakes, and the broken ones.
    pub fn clues(&self, name: &str, from: &str) -> Result<Vec<Source>, Diagnostic> {
        let mut clues = self.types_anywhere()?.clues(name);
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

    fn types_in(&self, folder: &Place) -> Result<Rc<AvroTypes>, Diagnostic> {
        let name = folder.name();
        if let Some(known) = self.types_in.borrow().get(&name) {
            return Ok(known.clone());
        }
        let types = Rc::new(self.index(&avro_files(folder, &folder.list()?))?);
        self.types_in.borrow_mut().insert(name, types.clone());
        Ok(types)
    }

    fn types_anywhere(&self) -> Result<&AvroTypes, Diagnostic> {
        match self.types_anywhere.get() {
            Some(known) => Ok(known),
            None => self.index(&self.avro_files).map(|it| self.types_anywhere.get_or_init(|| it)),
        }
    }

    fn index(&self, files: &[Place]) -> Result<AvroTypes, Diagnostic> {
        let mut types = AvroTypes::default();
        for place in files {
            let Some(source) = self.read(place)? else { continue };
            let Some(needs) = self.needs(&source) else {
                types.broken.push(source);
                continue;
            };
            for name in &needs.defined {
                types.definers.entry(key(name)).or_default().push((name.clone(), source.clone()));
            }
        }
        Ok(types)
    }
}

impl AvroTypes {
    fn namesakes(&self, name: &str) -> impl Iterator<Item = &(String, Source)> + use<'_> {
        self.definers.get(&key(name)).into_iter().flatten()
    }

    fn definers_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Source> {
        self.namesakes(name).filter(move |it| it.0 == name).map(|it| &it.1)
    }

    fn clues(&self, name: &str) -> Vec<Source> {
        self.namesakes(name).map(|it| &it.1).take(1).chain(self.broken.first()).cloned().collect()
    }
}

fn key(name: &str) -> String {
    name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase()
}

fn avro_files(folder: &Place, listed: &[(PathBuf, Kind)]) -> Vec<Place> {
    let is_avro = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("avsc"));
    let files = listed.iter().filter(|(path, kind)| *kind == Kind::File && is_avro(path));
    let paths: BTreeSet<_> = files.map(|(path, _)| path).collect();
    paths.into_iter().map(|path| folder.join(path)).collect()
}
