//! The schemas below a folder, on the disk or at a git revision.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use globset::GlobSet;
use serde_json::Value;

use super::git::{Object, Revision};
use crate::format::{Diagnostic, Folders, Imports, Source, json};

const EXTENSIONS: [&str; 8] =
    ["avsc", "avdl", "proto", "thrift", "json", "desc", "protoset", "binpb"];

/// A `.json` file with none of these at its top is taken for something other than a schema.
const SCHEMA_MEMBERS: [&str; 15] = [
    "$schema",
    "$ref",
    "$defs",
    "definitions",
    "type",
    "properties",
    "required",
    "items",
    "enum",
    "const",
    "allOf",
    "anyOf",
    "oneOf",
    "schema",
    "schemaInfo",
];

pub struct Folder {
    pub name: String,
    /// As `-I` takes it.
    pub root: PathBuf,
    /// By their path within it, each with its imports.
    pub files: BTreeMap<PathBuf, (Source, Rc<dyn Imports>)>,
    /// The `.json` files that are no schemas.
    pub skipped: Vec<String>,
}

impl Folder {
    /// Imports are sought in the folder itself before `include`, which both sides share.
    pub fn on_disk(
        root: &Path,
        include: &[PathBuf],
        exclude: &GlobSet,
    ) -> Result<Self, Diagnostic> {
        let mut paths = Vec::new();
        list(root, Path::new(""), &mut paths)?;
        let searched: Vec<_> = [root.to_owned()].into_iter().chain(include.to_vec()).collect();
        Self::gather(
            (root.display().to_string(), root),
            (paths, exclude),
            // Opened as an import, a file has the name by which other files' findings know it.
            |path| {
                Folders::for_schema(Path::new(""), &searched[..1]).open(&path.to_string_lossy(), "")
            },
            |path| Ok(Box::new(Folders::for_schema(&root.join(path), &searched))),
        )
    }

    pub fn in_git(
        revision: &Rc<Revision>,
        root: &Path,
        include: &[PathBuf],
        exclude: &GlobSet,
    ) -> Result<Self, Diagnostic> {
        Self::gather(
            (revision.name(root), &revision.on_disk(root)),
            (revision.list(root)?, exclude),
            |path| match revision.get(&root.join(path))? {
                Object::File(source) => Ok(Some(source)),
                _ => Ok(None),
            },
            |path| Ok(Box::new(revision.imports(Some(root), include, root.join(path).parent())?)),
        )
    }

    fn gather(
        (name, root): (String, &Path),
        (paths, exclude): (Vec<PathBuf>, &GlobSet),
        read: impl Fn(&Path) -> Result<Option<Source>, Diagnostic>,
        imports_for: impl Fn(&Path) -> Result<Box<dyn Imports>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut folder =
            Self { name, root: root.to_owned(), files: BTreeMap::new(), skipped: Vec::new() };
        let mut shelves = HashMap::new();
        for path in paths.iter().filter(|path| is_wanted(path, exclude)) {
            let Some(source) = read(path)? else { continue };
            if extension(path) == "json" && is_other_json(&source) {
                folder.skipped.push(source.name);
                continue;
            }
            let shelf = match shelves.get(&path.parent()) {
                Some(shelf) => Rc::clone(shelf),
                None => Rc::new(Shelf { imports: imports_for(path)?, index: OnceCell::new() }),
            };
            shelves.insert(path.parent(), shelf.clone());
            let imports = Rc::new(Neighbours { shelf, user: source.clone() });
            folder.files.insert(path.clone(), (source, imports));
        }
        Ok(folder)
    }
}

/// Like git, this does not follow a link to a folder.
fn list(root: &Path, within: &Path, paths: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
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
            true => list(root, &path, paths)?,
            false => paths.push(path),
        }
    }
    Ok(())
}

fn is_wanted(path: &Path, exclude: &GlobSet) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
        && !is_hidden(path)
        && !path.ancestors().any(|part| exclude.is_match(part))
}

fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn parse(source: &Source) -> Option<Value> {
    json::parse(source.text().ok()?.as_bytes()).ok()
}

/// A file that does not parse may be a broken schema, and must be reported.
fn is_other_json(source: &Source) -> bool {
    parse(source).is_some_and(|document| {
        document.is_object() && SCHEMA_MEMBERS.iter().all(|member| document.get(member).is_none())
    })
}

/// What the files of one subfolder share.
struct Shelf {
    imports: Box<dyn Imports>,
    index: OnceCell<Result<AvroIndex, Diagnostic>>,
}

/// Avro has no import statement, so its compiler searches every file around. This offers it only
/// those that could matter, or a folder would take time by the square of its size.
struct Neighbours {
    shelf: Rc<Shelf>,
    user: Source,
}

impl Imports for Neighbours {
    fn open(&self, path: &str, from: &str) -> Result<Option<Source>, Diagnostic> {
        self.shelf.imports.open(path, from)
    }

    fn all(&self, extension: &str) -> Result<Vec<Source>, Diagnostic> {
        let Shelf { imports, index } = &*self.shelf;
        let Some(user) = parse(&self.user) else { return imports.all(extension) };
        let index = index.get_or_init(|| imports.all(extension).map(AvroIndex::of));
        Ok(index.as_ref().map_err(Clone::clone)?.needed_by(Names::of(&user).used))
    }
}

struct AvroIndex {
    /// With the short names that each uses.
    files: Vec<(Source, Vec<String>)>,
    definers: HashMap<String, Vec<usize>>,
}

impl AvroIndex {
    fn of(sources: Vec<Source>) -> Self {
        let mut index = Self { files: Vec::new(), definers: HashMap::new() };
        for (number, source) in sources.into_iter().enumerate() {
            let Names { defined, used } = Names::of(&parse(&source).unwrap_or_default());
            defined
                .into_iter()
                .for_each(|name| index.definers.entry(name).or_default().push(number));
            index.files.push((source, used));
        }
        index
    }

    fn needed_by(&self, mut names: Vec<String>) -> Vec<Source> {
        let mut needed = BTreeSet::new();
        while let Some(name) = names.pop() {
            for &number in self.definers.get(&name).into_iter().flatten() {
                if needed.insert(number) {
                    names.extend_from_slice(&self.files[number].1);
                }
            }
        }
        needed.into_iter().map(|number| self.files[number].0.clone()).collect()
    }
}

/// The names of types in an Avro file, without their namespaces.
#[derive(Default)]
struct Names {
    defined: Vec<String>,
    used: Vec<String>,
}

impl Names {
    fn of(document: &Value) -> Self {
        let short = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
        let (mut names, mut pending) = (Self::default(), vec![document]);
        while let Some(value) = pending.pop() {
            if matches!(value["type"].as_str(), Some("record" | "error" | "enum" | "fixed")) {
                names.defined.extend(value["name"].as_str().map(short));
            }
            names.used.extend(value.as_str().map(short));
            pending.extend(value.as_array().into_iter().flatten());
            let holders = ["type", "types", "fields", "items", "values"];
            pending.extend(holders.iter().filter_map(|member| value.get(member)));
        }
        names
    }
}
