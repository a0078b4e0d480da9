//! The documents that a JSON Schema refers to. They come from [`Imports`], never from a network.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use super::document::Document;
use super::document_parser::Dialect;
use super::outline::{step, steps};
use crate::format::{Diagnostic, Imports, Source};
use crate::wire::Limit;

/// A value in one of a schema's documents. The default is the schema itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub document: usize,
    pub pointer: String,
}

/// A `$ref`.
pub struct Reference {
    pub place: Place,
    pub written: String,
    /// The document that it leads to.
    pub uri: Url,
}

impl Reference {
    /// The paths that its document may have: as it is written, and in full.
    fn paths(&self) -> Vec<String> {
        let written = self.written.split('#').next().unwrap_or_default();
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        // In `file://a.json` the name stands where a host should, but people mean the file.
        let file = decoded.strip_prefix("file://").or(decoded.strip_prefix("file:"));
        let paths = [written, &decoded, self.uri.as_str()].into_iter().chain(file);
        let mut paths: Vec<_> = paths.map(str::to_owned).collect();
        paths.dedup();
        paths
    }

    /// What its document may be called, wherever it lies.
    fn file_names(&self) -> [String; 2] {
        [self.file_name(), self.file_name() + ".json"]
    }

    pub fn file_name(&self) -> String {
        let written = self.written.split('#').next().unwrap_or_default();
        percent_decode_str(written.rsplit('/').next().unwrap_or_default())
            .decode_utf8_lossy()
            .into()
    }
}

/// What ties a file to others.
pub struct Links {
    /// The URI that its `$id` gives it.
    pub id: Option<String>,
    /// For each other document that it refers to, the paths under which that is sought.
    pub referred: Vec<Vec<String>>,
}

impl Links {
    pub fn of(source: &Source) -> Result<Self, Diagnostic> {
        let (document, base) = (Document::parse(source, Dialect::Strict)?, base_of(source)?);
        let id = identify(document.value(), &base).filter(|it| it.scheme() != base.scheme());
        let (mut library, mut references) = (Library::default(), Vec::new());
        library.add(document.into(), base, &mut references);
        let mut seen = HashSet::new();
        references.retain(|it| !library.named.contains_key(&it.uri) && seen.insert(it.uri.clone()));
        let referred = references.iter().map(|it| [it.paths(), it.file_names().into()].concat());
        Ok(Self { id: id.map(String::from), referred: referred.collect() })
    }
}

#[derive(Debug, Default)]
pub struct Library {
    pub documents: Vec<Arc<Document>>,
    /// The URI by which each document was first reached.
    pub bases: Vec<Url>,
    /// Documents, and what `$id` and `$anchor` name.
    pub named: HashMap<Url, Place>,
}

impl Library {
    /// Loads `source` and what it refers to, and lists all references. One that leads nowhere is no
    /// error yet: the validator may know its target, or never follow it.
    pub fn load(
        source: &Source,
        imports: &dyn Imports,
    ) -> Result<(Self, Vec<Reference>), Diagnostic> {
        let cache = imports.cache();
        let parse = |it: &Source| cache.parsed(it, || Document::parse(it, Dialect::Strict));
        let (mut library, mut references) = (Self::default(), Vec::new());
        library.add(parse(source)?, base_of(source)?, &mut references);
        let mut loaded = HashMap::from([(source.name.clone(), 0)]);
        let (mut depths, mut next) = (vec![0], 0);
        while let Some(reference) = references.get(next) {
            next += 1;
            let Some(import) = library.open(reference, imports)? else { continue };
            let (from, uri) = (&reference.place, reference.uri.clone());
            if let Some(&document) = loaded.get(&import.name) {
                library.named.insert(uri, Place { document, pointer: String::new() });
                continue;
            }
            let depth = depths[from.document] + 1;
            Limit::ImportDepth.check(depth).map_err(|over| library.error(from, over))?;
            loaded.insert(import.name.clone(), depths.len());
            depths.push(depth);
            library.add(parse(&import)?, uri, &mut references);
        }
        Ok((library, references))
    }

    /// Looks for a document that is not yet known, at last by its file name.
    fn open(
        &self,
        reference: &Reference,
        imports: &dyn Imports,
    ) -> Result<Option<Source>, Diagnostic> {
        if self.named.contains_key(&reference.uri) {
            return Ok(None);
        }
        let from = self.documents[reference.place.document].name();
        for path in reference.paths() {
            if let Some(source) = imports.open(&path, from)? {
                return Ok(Some(source));
            }
        }
        // A file of that name may be any other schema, unless its own `$id` says otherwise.
        let has_the_id = |source: &Source| {
            let document = Document::parse(source, Dialect::Strict);
            document.is_ok_and(|it| {
                identify(it.value(), &reference.uri).as_ref() == Some(&reference.uri)
            })
        };
        for name in reference.file_names() {
            if let Some(namesake) = imports.open(&name, from)?.filter(has_the_id) {
                return Ok(Some(namesake));
            }
        }
        Ok(None)
    }

    fn add(&mut self, document: Arc<Document>, base: Url, references: &mut Vec<Reference>) {
        let mut place = Place { document: self.documents.len(), pointer: String::new() };
        self.named.insert(base.clone(), place.clone());
        self.survey(document.value(), &base, &mut place, references);
        self.documents.push(document);
        self.bases.push(base);
    }

    fn survey(&mut self, value: &Value, base: &Url, place: &mut Place, found: &mut Vec<Reference>) {
        let id = identify(value, base);
        let base = id.as_ref().unwrap_or(base);
        let text = |keyword| value.get(keyword).and_then(Value::as_str);
        let anchor = text("$anchor").and_then(|anchor| base.join(&format!("#{anchor}")).ok());
        for name in id.iter().cloned().chain(anchor) {
            self.named.entry(name).or_insert_with(|| place.clone());
        }
        if let Some(written) = text("$ref")
            && let Ok(mut uri) = base.join(written)
        {
            uri.set_fragment(None);
            let place = Place { pointer: format!("{}/$ref", place.pointer), ..*place };
            found.push(Reference { place, written: written.to_owned(), uri });
        }
        let members = value.as_object().into_iter().flatten().map(|(name, it)| (step(name), it));
        let items = value.as_array().into_iter().flatten().enumerate();
        for (step, child) in members.chain(items.map(|(index, it)| (format!("/{index}"), it))) {
            let length = place.pointer.len();
            place.pointer.push_str(&step);
            self.survey(child, base, place, found);
            place.pointer.truncate(length);
        }
    }

    pub fn get(&self, place: &Place) -> Option<&Value> {
        self.documents.get(place.document)?.value().pointer(&place.pointer)
    }

    pub fn error(&self, place: &Place, message: impl std::fmt::Display) -> Diagnostic {
        self.documents[place.document].error(&place.pointer, message)
    }

    /// Where `reference` leads when it stands at `from`.
    pub fn resolve(&self, from: &Place, reference: &str) -> Option<Place> {
        let mut value = self.documents.get(from.document)?.value();
        let mut base = self.bases.get(from.document)?.clone();
        base = identify(value, &base).unwrap_or(base);
        for name in steps(&from.pointer) {
            value = value.pointer(&step(&name))?;
            base = identify(value, &base).unwrap_or(base);
        }
        let mut uri = base.join(reference).ok()?;
        let fragment = percent_decode_str(uri.fragment().unwrap_or_default());
        let fragment = fragment.decode_utf8().ok()?.into_owned();
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return self.named.get(&uri).cloned();
        }
        uri.set_fragment(None);
        let resource = self.named.get(&uri)?;
        let target = Place { pointer: format!("{}{fragment}", resource.pointer), ..*resource };
        self.get(&target).is_some().then_some(target)
    }
}

/// The URI that a schema gives itself.
fn identify(schema: &Value, base: &Url) -> Option<Url> {
    let id = schema.get("$id").or_else(|| schema.get("id"))?.as_str()?;
    base.join(id.trim_end_matches('#')).ok()
}

/// Relative references need an absolute base, with room above it for `..`.
fn base_of(source: &Source) -> Result<Url, Diagnostic> {
    let path = std::path::absolute(&source.name).ok();
    let mut url = path.and_then(|path| Url::from_file_path(path).ok()).ok_or_else(|| {
        Diagnostic::in_file(
            &source.name,
            "cannot follow references, since this file's location is unknown",
        )
    })?;
    // A URL may hold characters that a URI may not.
    let path = url.path().replace(['[', ']', '|', '^', '\\'], "_");
    url.set_path(&path);
    Ok(url)
}
