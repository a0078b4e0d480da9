//! The imports of a file in a folder, with an index of the Avro types around it.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::Value;

use crate::format::{Diagnostic, Imports, Source, json};

pub fn parse(source: &Source) -> Option<Value> {
    json::parse(source.text().ok()?.as_bytes()).ok()
}

/// What the files of one subfolder share.
pub struct SharedImports {
    imports: Box<dyn Imports>,
    index: OnceCell<Result<AvroIndex, Diagnostic>>,
}

impl SharedImports {
    pub fn new(imports: Box<dyn Imports>) -> Rc<Self> {
        Rc::new(Self { imports, index: OnceCell::new() })
    }

    pub fn imports_of(self: &Rc<Self>, user: &Source) -> Rc<dyn Imports> {
        Rc::new(Neighbours { shared: self.clone(), user: user.clone() })
    }
}

/// Avro has no import statement, so its compiler searches every file around. This offers it only
/// those that could matter, or a folder would take time by the square of its size.
struct Neighbours {
    shared: Rc<SharedImports>,
    user: Source,
}

impl Imports for Neighbours {
    fn open(&self, path: &str, from: &str) -> Result<Option<Source>, Diagnostic> {
        self.shared.imports.open(path, from)
    }

    fn all(&self, extension: &str) -> Result<Vec<Source>, Diagnostic> {
        let SharedImports { imports, index } = &*self.shared;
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
