//! Follows imports, and lists the files so that each comes after those that it needs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::file::{File, tag};
use super::unit::{Imported, Unit, Units};
use super::{binary, builtin, link};
use crate::format::{Cache, Diagnostic, Imports, Source};
use crate::wire::Limit;

/// Never empty: the root is the last.
#[derive(Debug)]
pub struct Files(pub Vec<Member>);

/// A file, and its part in one schema.
#[derive(Debug)]
pub struct Member {
    pub unit: Arc<Unit>,
    /// The name under which it was first imported.
    pub path: String,
    /// What the user asked for, as opposed to an import.
    pub is_own: bool,
    /// It came in the descriptor set that the user named, and no compiler supplies it.
    pub is_bundled: bool,
    /// Whether its messages are worth listing as types of payloads.
    pub is_offered: bool,
}

impl Files {
    pub fn load(source: &Source, imports: &dyn Imports, cache: &Cache) -> Result<Self, Diagnostic> {
        let given = given(source, cache)?;
        let imports_of = given.iter().flat_map(|it| [&it.proto.dependency, &it.option_imports]);
        let imported: HashSet<_> = imports_of.flatten().collect();
        let paths = given.iter().map(|file| file.proto.name().to_owned());
        let (inner, mut own): (Vec<_>, Vec<_>) = paths.partition(|path| imported.contains(path));
        if own.is_empty() {
            // They import each other, which loading them reports.
            own = inner;
        }
        let mut loader = Loader {
            imports,
            cache,
            units: cache.part(),
            given: given.iter().map(|file| (file.proto.name(), file)).collect(),
            members: Vec::new(),
            by_path: HashMap::new(),
            by_name: HashMap::new(),
            chain: Vec::new(),
        };
        for path in own {
            if let Some(file) = loader.given.remove(path.as_str()) {
                loader.add(&path, file, !builtin::has(&path))?.is_own = true;
            }
        }
        loader.add_what_any_may_hold()?;
        Ok(Self(loader.members))
    }

    pub fn root(&self) -> &Unit {
        &self.0[self.0.len() - 1].unit
    }

    /// A warning for each import that was not found, and that the schema has compiled without.
    pub fn left_out(&self) -> Vec<Diagnostic> {
        let units = self.0.iter().map(|member| &member.unit);
        let missing = units.flat_map(|it| it.imports.missing().map(|at| it.file.lacks(&[at])));
        let warn = |missing: Diagnostic| {
            let message =
                format_args!("{} (no field needs it, so it is left out)", missing.message);
            Diagnostic::new(missing.location, message)
        };
        missing.map(warn).collect()
    }
}

/// The one file of a text, or all those of a descriptor set.
pub fn given(source: &Source, cache: &Cache) -> Result<Vec<Arc<File>>, Diagnostic> {
    let described: Arc<Option<Vec<Arc<File>>>> = cache.parsed(source, || {
        Ok(binary::files(source)?.map(|files| files.into_iter().map(Arc::new).collect()))
    })?;
    Option::clone(&described).map_or_else(|| Ok(vec![parsed(source, cache)?]), Ok)
}

/// A file as others import it. Of a descriptor set, that is the last.
pub fn parsed(source: &Source, cache: &Cache) -> Result<Arc<File>, Diagnostic> {
    let file = cache.parsed(source, || match binary::files(source)?.and_then(|mut it| it.pop()) {
        Some(described) => Ok(Arc::new(described.renamed(&source.name))),
        None => parsed_text(source, cache),
    });
    file.map(|it| Arc::clone(&*it))
}

/// Most files are the same on both sides of a change, and differ only in their names.
fn parsed_text(source: &Source, cache: &Cache) -> Result<Arc<File>, Diagnostic> {
    let text = Source { name: crc32c::crc32c(&source.bytes).to_string(), ..source.clone() };
    match cache.parsed(&text, || File::parse(source)) {
        Ok(file) if file.name() == source.name => Ok(file),
        Ok(twin) => Ok(Arc::new(twin.copy_for(source))),
        Err(_) => File::parse(source).map(Arc::new),
    }
}

struct Loader<'a> {
    imports: &'a dyn Imports,
    cache: &'a Cache,
    units: Arc<Units>,
    /// The files of a descriptor set that are not loaded yet, by path.
    given: HashMap<&'a str, &'a Arc<File>>,
    members: Vec<Member>,
    by_path: HashMap<String, Arc<Unit>>,
    /// One file may be imported under two paths.
    by_name: HashMap<String, Arc<Unit>>,
    /// The files whose imports are being followed.
    chain: Vec<Arc<File>>,
}

impl Loader<'_> {
    fn add(
        &mut self,
        path: &str,
        file: &Arc<File>,
        is_bundled: bool,
    ) -> Result<&mut Member, Diagnostic> {
        self.chain.push(Arc::clone(file));
        let imports = (0..file.proto.dependency.len()).map(|at| self.import(file, at));
        let imports: Vec<_> = imports.collect::<Result<_, _>>()?;
        self.chain.pop();

        let ids = imports.iter().map(|found| found.as_ref().map(|unit| unit.first)).collect();
        let link = || link::link(file, Imported(imports), &self.units).map(Arc::new);
        let unit = self.units.linked.get((Arc::as_ptr(file).addr(), ids), link)?;
        self.by_path.insert(path.to_owned(), Arc::clone(&unit));
        self.by_name.insert(file.name().to_owned(), Arc::clone(&unit));
        let (path, is_offered) = (path.to_owned(), path != "google/protobuf/descriptor.proto");
        Ok(self.members.push_mut(Member { unit, path, is_own: false, is_bundled, is_offered }))
    }

    /// Loads the import that stands at `at` in `importer`.
    fn import(&mut self, importer: &File, at: usize) -> Result<Option<Arc<Unit>>, Diagnostic> {
        let path = importer.proto.dependency[at].as_str();
        if let Some(loaded) = self.by_path.get(path) {
            return Ok(Some(Arc::clone(loaded)));
        }
        let error = |message: String| importer.diagnose(&[tag::FILE_IMPORT, at as i32], message);
        Limit::ImportDepth
            .check(self.chain.len() as u64)
            .map_err(|over| error(over.to_string()))?;
        let is_bundled = self.given.contains_key(path) && !builtin::has(path);
        let file = self.open(path, importer.name())?;
        let name = file.as_deref().map_or(path, File::name);
        if let Some(start) = self.chain.iter().position(|open| open.name() == name) {
            let circle: Vec<_> = self.chain[start..].iter().map(|open| open.name()).collect();
            let circle = circle.join(" imports ");
            return Err(error(format!("these imports form a cycle: {circle} imports {name}")));
        }
        let Some(file) = file else {
            // It may be there only to declare options.
            let is_weak = importer.proto.weak_dependency.contains(&(at as i32));
            let is_dispensable = importer.has_custom_option || is_weak;
            return if is_dispensable { Ok(None) } else { Err(importer.lacks(&[at])) };
        };
        Ok(Some(match self.by_name.get(file.name()) {
            Some(loaded) => Arc::clone(loaded),
            None => Arc::clone(&self.add(path, &file, is_bundled)?.unit),
        }))
    }

    fn open(&mut self, path: &str, from: &str) -> Result<Option<Arc<File>>, Diagnostic> {
        let given = self.given.remove(path).cloned();
        if let Some(file) = given.or_else(|| builtin::of_protoc(path, self.cache)) {
            return Ok(Some(file));
        }
        match self.imports.open(path, from)? {
            Some(source) => parsed(&source, self.cache).map(Some),
            None => builtin::of_registries(path).map(|it| parsed(&it, self.cache)).transpose(),
        }
    }

    /// Slips the other well-known types in before the root, unless the schema has its own copies.
    fn add_what_any_may_hold(&mut self) -> Result<(), Diagnostic> {
        let is_copy = |member: &Member| {
            member.unit.file.proto.package() == "google.protobuf"
                && !member.path.starts_with("google/protobuf/")
        };
        if !self.by_path.contains_key("google/protobuf/any.proto")
            || self.members.iter().any(is_copy)
        {
            return Ok(());
        }
        let root = self.members.pop();
        for path in builtin::HELD_BY_ANY.map(|name| format!("google/protobuf/{name}.proto")) {
            if !self.by_path.contains_key(&path)
                && let Some(file) = builtin::of_protoc(&path, self.cache)
            {
                self.add(&path, &file, false)?.is_offered = false;
            }
        }
        self.members.extend(root);
        Ok(())
    }
}
