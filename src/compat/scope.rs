//! Which of the types and services of two schemas are compared.

use std::collections::{HashMap, HashSet};

use super::change::{Changes, Site};
use super::rule::Rule;
use crate::format::{Location, Model, Origin, Schema, TypeId, thrift};

/// The keys of declarations.
pub type Keys = HashSet<String>;

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Whole,
    /// Only the schemas' roots can be payloads, if both have one.
    Roots,
    /// These have left for other files, or come from them.
    AllBut(&'a Keys),
    /// These have moved from the old file to the new, which is not its successor.
    Only(&'a Keys),
}

/// What is compared of one schema.
pub enum Part<'s> {
    Root(TypeId),
    /// Top-level declarations, by name.
    Named(HashSet<&'s str>),
}

/// A type or a service at the top level of a file.
pub struct Declaration<'s> {
    name: &'s str,
    /// What it is called wherever it lies. Only in Thrift does its file show in its name.
    pub key: &'s str,
    location: &'s Location,
    /// The other keys that it answers to.
    pub aliases: &'s [String],
    origin: Origin,
}

impl Part<'_> {
    pub fn has(&self, name: &str) -> bool {
        matches!(self, Self::Named(names) if names.contains(name))
    }

    pub fn root(&self) -> Option<TypeId> {
        if let Self::Root(id) = *self { Some(id) } else { None }
    }
}

impl Scope<'_> {
    fn admits(self, declaration: &Declaration) -> bool {
        match self {
            Self::Whole | Self::Roots => true,
            Self::AllBut(keys) => !keys.contains(declaration.key),
            Self::Only(keys) => keys.contains(declaration.key),
        }
    }

    /// The old and the new part. What the old file declares is followed into the imports of the
    /// new, and listed if it has moved.
    pub fn parts<'s>(
        self,
        (old, new): (&'s Schema, &'s Schema),
        files: (&Location, &Location),
        changes: &mut Changes,
    ) -> [Part<'s>; 2] {
        if let (Self::Roots, Some(old), Some(new)) = (self, old.root, new.root) {
            return [Part::Root(old), Part::Root(new)];
        }
        let is_offered = |origin| origin != Origin::Imported;
        let mut before = declarations(old, files.0, is_offered);
        let mut after = declarations(new, files.1, is_offered);
        before.retain(|it| self.admits(it));
        let mut names: HashSet<_> =
            after.iter().filter(|it| self.admits(it)).map(|it| it.name).collect();
        // Imports may be far larger than the file, so they are searched only for what it has lost.
        let kept: HashSet<_> = after.iter().map(|it| it.key).collect();
        if before.iter().any(|it| !kept.contains(it.key)) {
            after.extend(declarations(new, files.1, |origin| !is_offered(origin)));
        }
        let by_key: HashMap<_, _> = after.iter().rev().map(|it| (it.key, it)).collect();
        for was in &before {
            let Some(is) = by_key.get(was.key) else { continue };
            names.insert(is.name);
            let has_left = matches!(is.origin, Origin::Exported | Origin::Imported);
            if (was.origin == Origin::Own && has_left) || matches!(self, Self::Only(_)) {
                let summary = format_args!("moved to {}", is.location.file);
                let places = (was.location, is.location);
                let path = was.key.rsplit('.').next().unwrap_or(was.key);
                changes.note(&Site::new(Rule::Changed, path, summary, places));
            }
        }
        [Part::Named(before.iter().map(|it| it.name).collect()), Part::Named(names)]
    }
}

/// Of two with one key, the file's own comes first. None in a language that names no types.
pub fn declarations<'s>(
    schema: &'s Schema,
    file: &Location,
    is_wanted: impl Fn(Origin) -> bool,
) -> Vec<Declaration<'s>> {
    let plain =
        |name, location, origin| Declaration { name, key: name, location, aliases: &[], origin };
    let mut all: Vec<_> = if let Model::Avro(schema) = &schema.model {
        let declaration = |id: TypeId| {
            let location = &schema[id].location;
            let origin = if location.file == file.file { Origin::Own } else { Origin::Exported };
            Declaration {
                aliases: &schema[id].aliases,
                ..plain(schema.type_name(id), location, origin)
            }
        };
        schema.types().into_iter().map(declaration).collect()
    } else if let Model::Protobuf(schema) = &schema.model {
        let mut all = Vec::new();
        for (origin, file) in schema.declarations().filter(|&(it, _)| is_wanted(it)) {
            let messages =
                file.messages.iter().map(|&id| (&schema[id].full_name, &schema[id].location));
            let enums = file.enums.iter().map(|&id| (&schema[id].full_name, &schema[id].location));
            let services = file
                .services
                .iter()
                .filter_map(|it| Some((&it.full_name, &it.methods.first()?.location)));
            all.extend(
                messages
                    .chain(enums)
                    .chain(services)
                    .map(|(name, location)| plain(name.as_str(), location, origin)),
            );
        }
        all
    } else if let Model::Thrift(schema) = &schema.model {
        let declaration = |(at, &id): (usize, &TypeId)| {
            let name = schema.type_name(id);
            let origin = if at < schema.own().len() { Origin::Own } else { Origin::Imported };
            let key = name.rsplit('.').next().unwrap_or(name);
            Declaration { key, ..plain(name, schema.location(id), origin) }
        };
        let is_no_alias =
            |(_, id): &(usize, &TypeId)| !matches!(schema.get(**id), thrift::Type::Typedef(_));
        schema.declared().iter().enumerate().filter(is_no_alias).map(declaration).collect()
    } else {
        Vec::new()
    };
    all.retain(|it| is_wanted(it.origin));
    all
}
