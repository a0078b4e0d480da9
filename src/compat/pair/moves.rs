//! The files and the types that lie elsewhere in the new folder than in the old.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use crate::compat::scope::{Keys, declarations};
use crate::format::json::Place;
use crate::format::{Model, Origin};
use crate::schemas::Version;

/// What the two folders have at one path.
pub struct Changed<'f> {
    pub old: Option<Version<'f>>,
    pub new: Option<Version<'f>>,
    before: Outline,
    after: Outline,
}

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
    /// The other files that have some of it, under its old and its new keys.
    pub new_homes: BTreeMap<&'f Path, Keys>,
    /// All that it lost was found again.
    pub is_complete: bool,
}

/// What a file is known by, wherever it lies.
#[derive(Default)]
struct Outline {
    language: &'static str,
    keys: Vec<String>,
    /// Each with the key that it is another name of.
    aliases: Vec<(String, String)>,
    /// It names no types, and is known by its file name and its `$id`.
    is_indivisible: bool,
    /// It is a list of Avro types, for which no one of them stands.
    is_list: bool,
}

/// By language and name, both with and without their file name: the files that have gained a type
/// which answers to that name, and its key there.
type Gains<'a, 'f> = HashMap<(&'a str, &'a str, Option<&'f OsStr>), Vec<(&'f Path, &'a str)>>;

impl<'f> Changed<'f> {
    pub fn new(path: &Path, old: Option<Version<'f>>, new: Option<Version<'f>>) -> Self {
        let [before, after] =
            [&old, &new].map(|it| it.as_ref().map(|it| Outline::of(path, it)).unwrap_or_default());
        Self { old, new, before, after }
    }

    pub fn may_have_moves(&self) -> bool {
        self.before.keys != self.after.keys || self.before.aliases != self.after.aliases
    }

    fn gains(&self) -> impl Iterator<Item = (&str, &str)> {
        let known: HashSet<_> = self.before.aliases.iter().collect();
        let aliases = self.after.aliases.iter().filter(move |it| !known.contains(it));
        let aliases = aliases.map(|(alias, key)| (alias.as_str(), key.as_str()));
        self.after.beyond(&self.before).map(|key| (key, key)).chain(aliases)
    }
}

impl<'f> Moves<'f> {
    pub fn among(changed: &BTreeMap<&'f Path, Changed>) -> Self {
        let mut gains = Gains::new();
        for (&path, file) in changed {
            for (name, key) in file.gains() {
                for file_name in [path.file_name(), None] {
                    gains
                        .entry((file.after.language, name, file_name))
                        .or_default()
                        .push((path, key));
                }
            }
        }
        let mut moves = Self::default();
        for (&path, file) in changed {
            let mut departure = Departure::of(path, file, &gains);
            let stands_for_it = |&(&to, keys): &(&&'f Path, &Keys)| {
                changed[to].old.is_none()
                    && !moves.successors.contains(to)
                    && file.before.is_list == changed[to].after.is_list
                    && file.before.starts_with_one_of(keys)
                    && changed[to].after.starts_with_one_of(keys)
            };
            if file.new.is_none() {
                departure.successor =
                    departure.new_homes.iter().find(stands_for_it).map(|it| *it.0);
            }
            departure.new_homes.retain(|&new_home, _| {
                !file.before.is_indivisible && Some(new_home) != departure.successor
            });
            for (&new_home, keys) in &departure.new_homes {
                let had: HashSet<_> = changed[new_home].before.keys.iter().collect();
                let arrived = keys.iter().filter(|key| !had.contains(key)).cloned();
                moves.arrivals.entry(new_home).or_default().extend(arrived);
            }
            moves.successors.extend(departure.successor);
            moves.departures.insert(path, departure);
        }
        moves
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
    /// A key that several files have gained goes to the one of the same name, or else to none. An
    /// alias counts where no type has the name itself.
    fn of(path: &'f Path, Changed { before, after, .. }: &Changed, gains: &Gains<'_, 'f>) -> Self {
        let mut departure = Self { is_complete: !before.is_indivisible, ..Self::default() };
        for key in before.beyond(after) {
            let gainers = |file_name| gains.get(&(before.language, key, file_name));
            let mut gainers =
                gainers(path.file_name()).or(gainers(None)).cloned().unwrap_or_default();
            if gainers.iter().any(|it| it.1 == key) {
                gainers.retain(|it| it.1 == key);
            }
            match gainers[..] {
                [(new_home, _)] if new_home == path => {}
                [(new_home, new_key)] => {
                    let keys = departure.new_homes.entry(new_home).or_default();
                    keys.extend([key, new_key].map(str::to_owned));
                }
                _ => departure.is_complete = false,
            }
        }
        departure
    }
}

impl Outline {
    fn of(path: &Path, Version { entry, schema, file, .. }: &Version) -> Self {
        let own = declarations(schema, file, |it| matches!(it, Origin::Own | Origin::Bundled));
        let language = schema.title();
        if own.is_empty() || entry.names_its_root() {
            let id = match &schema.model {
                Model::Json(schema) => {
                    let root = schema.get(&Place::default());
                    root.and_then(|it| it["$id"].as_str().or(it["id"].as_str()))
                }
                _ => None,
            };
            let file_name = path.file_name().map(|it| it.to_string_lossy().into_owned());
            let keys = id.map(str::to_owned).into_iter().chain(file_name).collect();
            return Self { language, keys, is_indivisible: true, ..Self::default() };
        }
        let aliases =
            own.iter().flat_map(|it| it.aliases.iter().map(|alias| (alias.clone(), it.key.into())));
        let keys = own.iter().map(|it| it.key.to_owned()).collect();
        let is_list = matches!(&schema.model, Model::Avro(schema)
            if schema.declared_root().is_some_and(|root| schema.branches(&root) != [root]));
        Self { language, keys, aliases: aliases.collect(), is_indivisible: false, is_list }
    }

    /// In Avro the first type is the root.
    fn starts_with_one_of(&self, keys: &Keys) -> bool {
        self.is_indivisible || self.keys.first().is_some_and(|key| keys.contains(key))
    }

    /// The keys that `other` lacks.
    fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let known: HashSet<_> = other.keys.iter().collect();
        self.keys.iter().filter(move |key| !known.contains(key)).map(String::as_str)
    }
}
