//! A folder's schemas as a registry holds them: each under a subject, after those it refers to.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::entry::Uncompiled;
use super::folder::Folder;
use super::git::path_in_repository;
use super::side::SideError;
use crate::format::{Diagnostic, Need};
use crate::registry::Registry;
use crate::wire::Limit;

pub struct Subjects {
    /// Each comes after those that it refers to.
    pub in_order: Vec<Subject>,
    /// The names of the folder's schemas that have no subject.
    pub unassigned: Vec<String>,
}

pub struct Subject {
    pub name: String,
    /// It may lie outside the folder, if it is an import.
    pub schema: Uncompiled,
    /// The import, `$ref` or Avro type as a reference spells it, and the subject that it leads to.
    pub references: Vec<(String, String)>,
}

impl Subjects {
    /// `table` gives each subject's file, from the working folder. A file that it leaves out is the
    /// subject that it is named after, if that ends in `-key` or `-value`. An import without a
    /// subject has the one that the registry already knows it by, or else the name that it is
    /// imported by, as with Confluent's serializers.
    pub fn of(
        folder: &Folder,
        table: &BTreeMap<String, PathBuf>,
        registry: &dyn Registry,
    ) -> Result<Self, SideError> {
        if let Some(problem) = folder.lost.values().next() {
            return Err(problem.clone().into());
        }
        let look_alikes = folder.look_alikes.values().map(|(entry, _)| entry);
        let by_path: HashMap<_, _> = folder
            .files
            .values()
            .chain(look_alikes)
            .map(|it| (path_in_repository(it.name()), it))
            .collect();
        let mut roots = Vec::new();
        for (subject, path) in table {
            let path = path.to_string_lossy();
            let entry = by_path.get(&path_in_repository(&path)).ok_or_else(|| {
                let message = format_args!(
                    "[subjects] gives this file to {subject}, but it is not a schema in {}; \
                     correct that entry",
                    folder.name
                );
                Diagnostic::in_file(&path, message)
            })?;
            roots.push((subject.as_str(), *entry));
        }
        let listed: HashSet<_> = roots.iter().map(|(_, entry)| entry.name()).collect();
        for (path, entry) in folder.files.iter().filter(|(_, it)| !listed.contains(it.name())) {
            let stem = path.file_stem().and_then(|it| it.to_str());
            let subject = stem.filter(|it| it.ends_with("-key") || it.ends_with("-value"));
            roots.extend(subject.map(|subject| (subject, entry)));
        }
        let by_file = roots.iter().rev().map(|(name, it)| (it.name().into(), (*name).into()));
        let mut order =
            Order { registry, by_file: by_file.collect(), files: HashMap::new(), done: Vec::new() };
        for (subject, entry) in roots {
            order.visit(subject, entry, &mut Vec::new())?;
        }
        let names = folder.files.values().map(Uncompiled::name);
        let unassigned = names.filter(|&it| !order.by_file.contains_key(it)).map(str::to_owned);
        Ok(Self { unassigned: unassigned.collect(), in_order: order.done })
    }
}

struct Order<'a> {
    registry: &'a dyn Registry,
    /// The subject by which others refer to a file.
    by_file: HashMap<String, String>,
    /// The file of each subject that has been met.
    files: HashMap<String, String>,
    done: Vec<Subject>,
}

impl Order<'_> {
    /// `chain` has the subjects whose references are being followed.
    fn visit(
        &mut self,
        subject: &str,
        entry: &Uncompiled,
        chain: &mut Vec<String>,
    ) -> Result<(), SideError> {
        let refuse = |message: String| Err(Diagnostic::in_file(entry.name(), message).into());
        if let Some(start) = chain.iter().position(|it| it == subject) {
            let circle = chain[start..].join(" refers to ");
            return refuse(format!(
                "a registry does not accept circular references: {circle} refers to {subject}"
            ));
        }
        match self.files.insert(subject.to_owned(), entry.name().to_owned()) {
            Some(known) if known == entry.name() => return Ok(()),
            Some(rival) => {
                let advice = "give one of them another subject in [subjects]";
                return refuse(format!(
                    "this and {rival} both have the subject {subject}; {advice}"
                ));
            }
            None => {}
        }
        if let Err(over) = Limit::ImportDepth.check(chain.len() as u64) {
            return refuse(over.to_string());
        }
        chain.push(subject.to_owned());
        let (mut references, mut registered) = (Vec::new(), None);
        for (name, import) in imports(entry)? {
            let target = match self.by_file.get(import.name()) {
                Some(known) => known.clone(),
                None => {
                    if registered.is_none() {
                        registered = Some(self.registered_references(subject)?);
                    }
                    registered.as_ref().and_then(|it| it.get(&name)).unwrap_or(&name).clone()
                }
            };
            self.by_file.insert(import.name().to_owned(), target.clone());
            self.visit(&target, &import, chain)?;
            references.push((name, target));
        }
        chain.pop();
        self.done.push(Subject { name: subject.to_owned(), schema: entry.clone(), references });
        Ok(())
    }

    /// The subject behind each reference of the latest version.
    fn registered_references(&self, subject: &str) -> Result<HashMap<String, String>, SideError> {
        let latest = self.registry.versions(&self.registry.qualify(subject), false)?.pop();
        let references = latest.into_iter().flat_map(|it| it.definition.references);
        Ok(references.map(|it| (it.name, it.subject)).collect())
    }
}

/// What a file imports directly, by name. What is broken or missing is for its compiler to report.
fn imports(entry: &Uncompiled) -> Result<Vec<(String, Uncompiled)>, Diagnostic> {
    let Uncompiled::File(source, tree) = entry else { return Ok(Vec::new()) };
    let mut imports = Vec::new();
    for need in tree.needs(source).iter().flat_map(|it| &it.all).filter(|it| !it.is_built_in()) {
        let found = tree.find(need, &source.name)?.into_iter().next();
        let Some(import) = found.map(|it| it.source).filter(|it| it.name != source.name) else {
            continue;
        };
        let defined = tree.needs(&import).filter(|_| matches!(need, Need::Type(_)));
        let is_defined =
            |name: &&String| defined.as_ref().is_none_or(|it| it.defined.contains(name));
        let name = need.spellings().iter().find(is_defined).map_or(need.name(), String::as_str);
        imports.push((name.to_owned(), Uncompiled::File(import, tree.clone())));
    }
    Ok(imports)
}
