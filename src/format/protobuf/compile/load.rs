//! Follows imports, and lists the files so that each comes after those that it needs.

use std::collections::{HashMap, HashSet};

use super::file::{File, tag};
use super::{binary, builtin};
use crate::format::{Diagnostic, Imports, Source};
use crate::wire::Limit;

#[derive(Debug, Default)]
pub struct Files {
    /// Never empty: the root is the last.
    pub all: Vec<File>,
    /// Imports that were not found, but may be there only to declare options.
    pub missing: Vec<Diagnostic>,
}

/// The warning for one of [`Files::missing`], once the schema has compiled without it.
pub fn left_out(missing: &Diagnostic) -> Diagnostic {
    let message = format_args!("{} (no field needs it, so it is left out)", missing.message);
    Diagnostic::new(missing.location.clone(), message)
}

impl Files {
    pub fn load(source: &Source, imports: &dyn Imports) -> Result<Self, Diagnostic> {
        let given = match binary::files(source)? {
            Some(files) => files,
            None => vec![File::parse(&source.name, source)?],
        };
        let imports_of = given.iter().flat_map(|it| [&it.proto.dependency, &it.option_imports]);
        let imported: HashSet<_> = imports_of.flatten().collect();
        let paths = given.iter().map(|file| file.proto.name().to_owned());
        let (inner, mut own): (Vec<_>, Vec<_>) = paths.partition(|path| imported.contains(path));
        if own.is_empty() {
            // They import each other, which loading them reports.
            own = inner;
        }
        let by_path = |mut file: File| {
            file.is_bundled = !builtin::has(file.proto.name());
            (file.proto.name().to_owned(), file)
        };
        let given = given.into_iter().map(by_path).collect();
        let mut loader = Loader {
            imports,
            given,
            files: Self::default(),
            by_path: HashMap::new(),
            by_name: HashMap::new(),
            chain: Vec::new(),
        };
        for path in own {
            if let Some(mut file) = loader.given.remove(&path) {
                file.is_own = true;
                loader.add(file)?;
            }
        }
        loader.add_what_any_may_hold()?;
        Ok(loader.files)
    }

    pub fn root(&self) -> &File {
        &self.all[self.all.len() - 1]
    }
}

struct Loader<'a> {
    imports: &'a dyn Imports,
    /// The files of a descriptor set that are not loaded yet, by path.
    given: HashMap<String, File>,
    files: Files,
    by_path: HashMap<String, usize>,
    /// One file may be imported under two paths.
    by_name: HashMap<String, usize>,
    /// The names of the files whose imports are being followed.
    chain: Vec<String>,
}

impl Loader<'_> {
    fn add(&mut self, mut file: File) -> Result<usize, Diagnostic> {
        self.chain.push(file.name().to_owned());
        let mut imported = Vec::new();
        let mut public = Vec::new();
        for (path, at) in file.proto.dependency.iter().zip(0..) {
            let Some(found) = self.import(path, &file, at)? else { continue };
            imported.push(found);
            if file.proto.public_dependency.contains(&at) {
                public.push(found);
            }
        }
        self.chain.pop();

        let visible = self.visible_through(&imported);
        let proto = &mut file.proto;
        let public_places = visible.iter().zip(0..).filter(|(found, _)| public.contains(found));
        proto.public_dependency = public_places.map(|(_, at)| at).collect();
        proto.weak_dependency.clear();
        proto.dependency =
            visible.iter().map(|&at| self.files.all[at].proto.name().to_owned()).collect();
        file.public_imports = public;

        let at = self.files.all.len();
        self.by_path.insert(file.proto.name().to_owned(), at);
        self.by_name.insert(file.name().to_owned(), at);
        self.files.all.push(file);
        Ok(at)
    }

    /// Loads the import that stands at `at` in `importer`.
    fn import(
        &mut self,
        path: &str,
        importer: &File,
        at: i32,
    ) -> Result<Option<usize>, Diagnostic> {
        if let Some(&loaded) = self.by_path.get(path) {
            return Ok(Some(loaded));
        }
        let error = |message: String| importer.diagnose(&[tag::FILE_IMPORT, at], message);
        Limit::ImportDepth
            .check(self.chain.len() as u64)
            .map_err(|over| error(over.to_string()))?;
        let file = self.open(path, importer.name())?;
        let name = file.as_ref().map_or(path, File::name);
        if let Some(start) = self.chain.iter().position(|open| open == name) {
            let circle = self.chain[start..].join(" imports ");
            return Err(error(format!("these imports form a circle: {circle} imports {name}")));
        }
        if let Some(file) = file {
            let loaded = self.by_name.get(file.name()).copied();
            return loaded.map_or_else(|| self.add(file), Ok).map(Some);
        }
        let next_step = match importer.is_from_text() {
            true => "name the folder that it lies under with -I",
            false => "build the descriptor set with --include_imports, or pass -I",
        };
        let missing = error(format!("cannot find the import {path:?}; {next_step}"));
        if !importer.has_custom_option && !importer.proto.weak_dependency.contains(&at) {
            return Err(missing);
        }
        self.files.missing.push(missing);
        Ok(None)
    }

    fn open(&mut self, path: &str, from: &str) -> Result<Option<File>, Diagnostic> {
        if let Some(file) = self.given.remove(path).or_else(|| builtin::of_protoc(path)) {
            return Ok(Some(file));
        }
        let Some(source) = self.imports.open(path, from)? else {
            return builtin::of_registries(path).transpose();
        };
        let mut file = match binary::files(&source)?.and_then(|mut files| files.pop()) {
            Some(described) => described.renamed(&source.name),
            None => File::parse(path, &source)?,
        };
        file.proto.name = Some(path.to_owned());
        Ok(Some(file))
    }

    /// The imports, and those of the files they re-export that prost-reflect would not look into:
    /// it follows `import public` for one step only.
    fn visible_through(&self, imported: &[usize]) -> Vec<usize> {
        let exports = |at: usize| self.files.all[at].public_imports.iter().copied();
        let mut seen = HashSet::new();
        let mut visible: Vec<_> = imported.iter().copied().filter(|&at| seen.insert(at)).collect();
        let mut pending: Vec<_> =
            visible.iter().flat_map(|&at| exports(at)).filter(|&at| seen.insert(at)).collect();
        while let Some(at) = pending.pop() {
            for further in exports(at).filter(|&further| seen.insert(further)) {
                visible.push(further);
                pending.push(further);
            }
        }
        visible
    }

    /// Slips the other well-known types in before the root, unless the schema has its own copies.
    fn add_what_any_may_hold(&mut self) -> Result<(), Diagnostic> {
        let is_copy = |file: &File| {
            file.proto.package() == "google.protobuf"
                && !file.proto.name().starts_with("google/protobuf/")
        };
        if !self.by_path.contains_key("google/protobuf/any.proto")
            || self.files.all.iter().any(is_copy)
        {
            return Ok(());
        }
        let root = self.files.all.pop();
        for path in builtin::HELD_BY_ANY.map(|name| format!("google/protobuf/{name}.proto")) {
            if !self.by_path.contains_key(&path)
                && let Some(mut file) = builtin::of_protoc(&path)
            {
                file.is_offered = false;
                self.add(file)?;
            }
        }
        self.files.all.extend(root);
        Ok(())
    }
}
