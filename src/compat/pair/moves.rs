//! The files and the types that lie elsewhere in the new folder than in the old.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use crate::compat::scope::{Keys, declarations};
use crate::format::json::Place;
use crate::format::{Diagnostic, Model, Origin};
use crate::schemas::{Folder, Version};

#[derive(Default)]
pub struct Moves<'f> {
    /// By the path in the old folder.
    departures: HashMap<&'f Path, Departure<'f>>,
    /// The added files that stand for a removed one.
    successors: HashSet<&'f Path>,
    /// What each new file has from others than the one that it stands for.
    arrivals: HashMap<&'f Path, Keys>,
}

/// Where the content of one old file has gone.
#[derive(Default)]
pub struct Departure<'f> {
    /// The added file that stands for it.
    pub successor: Option<&'f Path>,
    /// The other files that have some of it.
    pub new_homes: BTreeMap<&'f Path, Keys>,
    /// All that it lost was found again.
    pub is_complete: bool,
}

/// What a file is known by, wherever it lies.
#[derive(Default)]
struct Outline {
    language: &'static str,
    keys: Vec<String>,
    /// It names no types, and is known by its file name and its `$id`.
    is_indivisible: bool,
}

/// The files that have gained a key, by language and key, both with and without their file name.
type Gains<'a, 'f> = HashMap<(&'a str, &'a str, Option<&'f OsStr>), Vec<&'f Path>>;

impl<'f> Moves<'f> {
    pub fn between(old: &'f Folder, new: &'f Folder) -> Result<Self, Diagnostic> {
        let mut changed = BTreeMap::new();
        for path in old.files.keys().chain(new.files.keys()).collect::<BTreeSet<_>>() {
            let [before, after] =
                [old, new].map(|it| it.files.get(path).map(|it| &it.source().bytes));
            if before != after {
                let outline = |folder: &Folder| {
                    folder
                        .compile(path)
                        .map(|it| it.map(|it| Outline::of(path, &it)).unwrap_or_default())
                };
                changed.insert(path.as_path(), (outline(old)?, outline(new)?));
            }
        }
        let mut gains = Gains::new();
        for (&path, (before, after)) in &changed {
            for key in after.beyond(before) {
                for file_name in [path.file_name(), None] {
                    gains.entry((after.language, key, file_name)).or_default().push(path);
                }
            }
        }
        let mut moves = Self::default();
        for (&path, (before, after)) in &changed {
            let mut departure = Departure::of(path, (before, after), &gains);
            // Each must have the other's first type, which in Avro is the root.
            let stands_for_it = |new_home: &Path, keys: &Keys| {
                let leads = |it: &Outline| {
                    it.is_indivisible || it.keys.first().is_some_and(|key| keys.contains(key))
                };
                !old.files.contains_key(new_home)
                    && !moves.successors.contains(new_home)
                    && leads(before)
                    && leads(&changed[new_home].1)
            };
            if !new.files.contains_key(path) {
                let new_home = departure
                    .new_homes
                    .iter()
                    .find(|(new_home, keys)| stands_for_it(new_home, keys));
                departure.successor = new_home.map(|(&new_home, _)| new_home);
            }
            departure.new_homes.retain(|&new_home, _| {
                !before.is_indivisible && Some(new_home) != departure.successor
            });
            for (&new_home, keys) in &departure.new_homes {
                moves.arrivals.entry(new_home).or_default().extend(keys.iter().cloned());
            }
            moves.successors.extend(departure.successor);
            moves.departures.insert(path, departure);
        }
        Ok(moves)
    }

    pub fn departure(&self, old: &Path) -> Option<&Departure<'f>> {
        self.departures.get(old)
    }

    pub fn is_successor(&self, new: &Path) -> bool {
        self.successors.contains(new)
    }

    /// What is in only one of these two files because it moved from or to a third.
    pub fn past(&self, old: &Path, new: &Path) -> Keys {
        let left = self.departure(old).into_iter().flat_map(|it| it.new_homes.values());
        left.chain(self.arrivals.get(new)).flatten().cloned().collect()
    }
}

impl<'f> Departure<'f> {
    /// A key that several files have gained goes to the one of the same name, or else to none.
    fn of(path: &'f Path, (before, after): (&Outline, &Outline), gains: &Gains<'_, 'f>) -> Self {
        let mut departure = Self { is_complete: !before.is_indivisible, ..Self::default() };
        for key in before.beyond(after) {
            let gainers = |file_name| gains.get(&(before.language, key, file_name));
            match gainers(path.file_name()).or(gainers(None)).map(Vec::as_slice) {
                Some(&[new_home]) => {
                    departure.new_homes.entry(new_home).or_default().extend([key.to_owned()])
                }
                _ => departure.is_complete = false,
            }
        }
        departure
    }
}

impl Outline {
    fn of(path: &Path, Version { entry, schema, file }: &Version) -> Self {
        let mut own = declarations(schema, file);
        own.retain(|it| matches!(it.origin, Origin::Own | Origin::Bundled));
        let is_indivisible = own.is_empty() || entry.names_its_root();
        let keys = if is_indivisible {
            let id = match &schema.model {
                Model::Json(schema) => {
                    schema.get(&Place::default()).and_then(|it| it["$id"].as_str())
                }
                _ => None,
            };
            id.into_iter()
                .chain(path.file_name().and_then(OsStr::to_str))
                .map(str::to_owned)
                .collect()
        } else {
            own.iter().map(|it| it.key.to_owned()).collect()
        };
        Self { language: schema.title(), keys, is_indivisible }
    }

    /// The keys that `other` lacks.
    fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let known: HashSet<_> = other.keys.iter().collect();
        self.keys.iter().filter(move |key| !known.contains(key)).map(String::as_str)
    }
}
