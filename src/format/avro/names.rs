//! Where named types are defined: in the schema's own file, or in the files beside it.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::schema::{Kind, split_name};
use crate::format::json::{Content, Dialect, Document, Json};
use crate::format::{Diagnostic, Imports, Source};
use crate::wire::Limit;

/// The JSON object that defines a record, an enum or a fixed.
#[derive(Clone)]
pub struct Definition<'a> {
    pub name: String,
    pub json: &'a Json,
    pub document: &'a Document,
}

impl Definition<'_> {
    /// Fails if `other` defines the same name as something else. Docs and spelling may differ.
    pub fn agree_with(&self, other: &Self) -> Result<(), Diagnostic> {
        if std::ptr::eq(self.json, other.json) || self.essence() == other.essence() {
            return Ok(());
        }
        let message = format_args!(
            "{} is defined here, and differently at {}; keep one of them, or rename the other",
            self.name,
            other.document.locate(other.json),
        );
        Err(self.document.diagnose(self.json, message))
    }

    fn essence(&self) -> Value {
        let mut essence = essence_of_members(self.json, split_name(&self.name).0);
        essence.remove("name");
        essence.into()
    }
}

/// A type with its named parts reduced to their full names.
fn essence_of(json: &Json, namespace: &str) -> Value {
    match (&json.content, json.as_str(), defined_name(json, namespace)) {
        (_, _, Some(name)) => name.into(),
        (_, Some(name), _) if Kind::primitive(name).is_none() => qualify(name, namespace).into(),
        (Content::Scalar(value), ..) => value.clone(),
        (Content::List(items), ..) => items.iter().map(|i| essence_of(i, namespace)).collect(),
        (Content::Object(_), ..) => match essence_of_members(json, namespace) {
            members if members.len() == 1 && members.contains_key("type") => {
                members["type"].clone()
            }
            members => members.into(),
        },
    }
}

fn essence_of_members(json: &Json, namespace: &str) -> serde_json::Map<String, Value> {
    let members = json.members().iter().filter_map(|(key, value)| match key.as_str() {
        "doc" | "namespace" => None,
        "type" | "items" | "values" | "fields" => Some((key.clone(), essence_of(value, namespace))),
        _ => Some((key.clone(), value.to_value())),
    });
    members.collect()
}

/// The full name that `name` stands for inside `namespace`.
pub fn qualify(name: &str, namespace: &str) -> String {
    if name.contains('.') || namespace.is_empty() {
        name.strip_prefix('.').unwrap_or(name).to_owned()
    } else {
        format!("{namespace}.{name}")
    }
}

/// A spelling of a full name that means the same in every namespace.
pub fn absolute(name: &str) -> String {
    if name.contains('.') { name.to_owned() } else { format!(".{name}") }
}

/// The full name that `json` defines, if it is a named type.
pub fn defined_name(json: &Json, enclosing: &str) -> Option<String> {
    matches!(json.text_of("type")?, "record" | "error" | "enum" | "fixed").then_some(())?;
    Some(qualify(json.text_of("name")?, json.text_of("namespace").unwrap_or(enclosing)))
}

/// Its `types` and its `messages` are both optional.
fn is_protocol(root: &Json) -> bool {
    root.get("protocol").is_some() && (root.get("types").is_some() || root.get("type").is_none())
}

/// The type that a file stands for. A protocol has none, unless it is IDL that names one.
pub fn main_type(root: &Json) -> Option<&Json> {
    if is_protocol(root) { root.get("schema") } else { Some(root) }
}

/// Every definition in a file, in order.
pub fn definitions(document: &Document) -> Result<Vec<Definition<'_>>, Diagnostic> {
    let mut found = Vec::new();
    each_type(document, &mut |json, namespace| {
        found.extend(defined_name(json, namespace).map(|name| Definition { name, json, document }));
    })?;
    Ok(found)
}

/// The types that a file defines, and those that it takes from others.
pub struct Names {
    pub defined: Vec<String>,
    /// Each by its full name, and then as it is written if that differs.
    pub borrowed: Vec<Vec<String>>,
}

impl Names {
    pub fn of(source: &Source) -> Result<Self, Diagnostic> {
        let document = Document::parse(source, Dialect::Avro)?;
        let (mut defined, mut borrowed) = (Vec::new(), Vec::new());
        each_type(&document, &mut |json, namespace| {
            let is_keyword =
                |it: &&str| Kind::primitive(it).is_some() || ["array", "map"].contains(it);
            let used = json.as_str().or(json.text_of("type")).filter(|it| !is_keyword(it));
            match (defined_name(json, namespace), used) {
                (Some(name), _) => defined.push(name),
                (None, Some(name)) => borrowed.push(vec![qualify(name, namespace), name.into()]),
                (None, None) => {}
            }
        })?;
        let (own, mut seen): (HashSet<_>, _) = (defined.iter().collect(), HashSet::new());
        borrowed.retain(|it| !it.iter().any(|name| own.contains(name)) && seen.insert(it.clone()));
        borrowed.iter_mut().for_each(Vec::dedup);
        Ok(Self { defined, borrowed })
    }
}

/// Visits all that stands for a type, with the namespace around it.
fn each_type<'a>(
    document: &'a Document,
    visit: &mut dyn FnMut(&'a Json, &str),
) -> Result<(), Diagnostic> {
    let root = &document.root;
    let (top, namespace) = match is_protocol(root) {
        true => (root.get("types"), root.text_of("namespace").unwrap_or_default()),
        false => (Some(root), ""),
    };
    top.map_or(Ok(()), |top| descend(document, top, namespace, 0, visit))
}

fn descend<'a>(
    document: &'a Document,
    json: &'a Json,
    namespace: &str,
    depth: u64,
    visit: &mut dyn FnMut(&'a Json, &str),
) -> Result<(), Diagnostic> {
    Limit::SchemaNesting.check(depth).map_err(|over| document.diagnose(json, over))?;
    visit(json, namespace);
    let name = defined_name(json, namespace);
    let namespace = name.as_deref().map_or(namespace, |name| split_name(name).0);
    let parts: Vec<_> = match json.text_of("type") {
        Some("record" | "error") => {
            let fields = json.get("fields").and_then(Json::as_list).unwrap_or_default();
            fields.iter().filter_map(|field| field.get("type")).collect()
        }
        Some("array") => json.get("items").into_iter().collect(),
        Some("map") => json.get("values").into_iter().collect(),
        Some(_) => Vec::new(),
        None => json.as_list().unwrap_or_default().iter().chain(json.get("type")).collect(),
    };
    parts.into_iter().try_for_each(|part| descend(document, part, namespace, depth + 1, visit))
}

/// Holds the other files, which are read only once a name is missing from the schema's own.
pub type NeighbourFiles = OnceCell<Vec<Result<Arc<Neighbour>, Diagnostic>>>;

/// A file that is parsed and searched once, however many schemas use its types.
pub struct Neighbour {
    document: Document,
    /// The way from the root to each definition of a name, by places in lists and objects.
    routes: HashMap<String, Vec<Vec<usize>>>,
}

impl Neighbour {
    fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let document = Document::parse(source, Dialect::Avro)?;
        let defined = definitions(&document).unwrap_or_default().into_iter();
        let mut names: HashMap<_, _> =
            defined.map(|it| (std::ptr::from_ref(it.json), it.name)).collect();
        let mut routes: HashMap<_, Vec<_>> = HashMap::new();
        walk(&document.root, &mut Vec::new(), &mut |json, route| {
            if let Some(name) = names.remove(&std::ptr::from_ref(json)) {
                routes.entry(name).or_default().push(route.to_vec());
            }
        });
        Ok(Self { document, routes })
    }

    fn definitions_of(&self, name: &str) -> Vec<Definition<'_>> {
        let Self { document, routes } = self;
        let follow = |route: &Vec<usize>| {
            let json = route.iter().try_fold(&document.root, |json, &at| child(json, at))?;
            Some(Definition { name: name.to_owned(), json, document })
        };
        routes.get(name).into_iter().flatten().filter_map(follow).collect()
    }
}

fn walk(json: &Json, route: &mut Vec<usize>, visit: &mut impl FnMut(&Json, &[usize])) {
    visit(json, route);
    for (at, child) in (0..).map_while(|at| child(json, at)).enumerate() {
        route.push(at);
        walk(child, route, visit);
        route.pop();
    }
}

fn child(json: &Json, at: usize) -> Option<&Json> {
    match &json.content {
        Content::Scalar(_) => None,
        Content::List(items) => items.get(at),
        Content::Object(members) => members.get_index(at).map(|(_, value)| value),
    }
}

pub struct Neighbours<'a> {
    imports: &'a dyn Imports,
    neighbour_files: &'a NeighbourFiles,
    /// For the names that have been sought.
    by_name: HashMap<String, Vec<Definition<'a>>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(imports: &'a dyn Imports, neighbour_files: &'a NeighbourFiles) -> Self {
        Self { imports, neighbour_files, by_name: HashMap::new() }
    }

    /// The definition in `user`, the file that asks, or else the one that all files agree on.
    pub fn find(
        &mut self,
        name: &str,
        user: &Document,
    ) -> Result<Option<Definition<'a>>, Diagnostic> {
        if self.neighbour_files.get().is_none() {
            let (sources, cache) = (self.imports.all("avsc")?, self.imports.cache());
            let parsed = sources.iter().map(|it| cache.parsed(it, || Neighbour::parse(it)));
            self.neighbour_files.get_or_init(|| parsed.collect());
        }
        let files = self.files();
        let sought = || files.flat_map(|file| file.definitions_of(name)).collect();
        let candidates = self.by_name.entry(name.to_owned()).or_insert_with(sought);
        if let Some(own) = candidates.iter().find(|found| std::ptr::eq(found.document, user)) {
            return Ok(Some(own.clone()));
        }
        candidates.iter().skip(1).try_for_each(|other| other.agree_with(&candidates[0]))?;
        // They are all the same, and need not be compared at each further use.
        candidates.truncate(1);
        Ok(candidates.first().cloned())
    }

    fn files(&self) -> impl Iterator<Item = &'a Arc<Neighbour>> + use<'a> {
        self.neighbour_files.get().into_iter().flatten().flatten()
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.files().flat_map(|file| file.routes.keys())
    }

    /// Why a file beside the schema could not be searched.
    pub fn first_failure(&self) -> Option<&Diagnostic> {
        self.neighbour_files.get()?.iter().find_map(|file| file.as_ref().err())
    }
}
