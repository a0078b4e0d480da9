//! A compiled schema: one file and all that it imports.

use std::collections::HashSet;
use std::ops::Index;
use std::sync::OnceLock;

use prost_reflect::FileDescriptor;

use super::compile::{self, Blocks, Declared, Files, Unit};
use super::model::{Enum, EnumId, Kind, Message, Syntax};
use crate::format::{Compiled, Diagnostic, Imports, Location, Origin, Source, TypeId};

/// Index it with a [`TypeId`] for a message, or an [`EnumId`] for an enum.
#[derive(Debug)]
pub struct Schema {
    files: Files,
    blocks: Blocks,
    warnings: OnceLock<Vec<Diagnostic>>,
    types: OnceLock<Vec<TypeId>>,
}

impl Schema {
    /// Takes `.proto` source, a descriptor set, or one file's descriptor in base64.
    pub fn compile(source: &Source, imports: &dyn Imports) -> Result<Self, Diagnostic> {
        let cache = imports.cache();
        let files = Files::load(source, imports, &cache)?;
        let units: Vec<&Unit> = files.0.iter().map(|file| &*file.unit).collect();
        let blocks = Blocks::new(&units, &cache.part())?;
        Ok(Self { files, blocks, warnings: OnceLock::new(), types: OnceLock::new() })
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        self.warnings.get_or_init(|| self.files.left_out())
    }

    /// The messages that can be a payload's type: the file's own, then those of its imports.
    pub fn types(&self) -> &[TypeId] {
        self.types.get_or_init(|| self.list_types())
    }

    fn list_types(&self) -> Vec<TypeId> {
        let imported = self.files.0.iter().filter(|file| !file.is_own && file.is_offered);
        let declared = self.own().chain(imported.map(|file| &file.unit.declared));
        let ids = declared.flat_map(|declared| declared.all_messages.clone()).map(TypeId);
        ids.filter(|&id| !self[id].is_map_entry).collect()
    }

    /// The only top-level message of the file, or the only one that no other uses.
    pub fn default_type(&self) -> Option<TypeId> {
        let candidates: Vec<_> = match self.own().any(|file| !file.messages.is_empty()) {
            true => self.own().flat_map(|file| &file.messages).copied().collect(),
            false => self.indexed_file().messages.clone(),
        };
        let mut used = HashSet::new();
        for &candidate in &candidates {
            let mut pending = vec![candidate];
            while let Some(id) = pending.pop() {
                pending.extend(&self[id].nested);
                let kinds = self[id].fields.iter().map(|field| field.kind);
                used.extend(kinds.filter(|&kind| kind != Kind::Message(candidate)));
            }
        }
        let mut unused = candidates.into_iter().filter(|&id| !used.contains(&Kind::Message(id)));
        unused.next().filter(|_| unused.next().is_none())
    }

    #[inline]
    pub fn type_name(&self, id: TypeId) -> &str {
        &self[id].full_name
    }

    /// The message with this full name, in any file.
    pub fn find(&self, full_name: &str) -> Option<TypeId> {
        self.files.0.iter().rev().find_map(|file| match file.unit.types.get(full_name)? {
            &Kind::Message(id) => Some(id),
            Kind::Enum(_) | Kind::Scalar(_) => None,
        })
    }

    /// The message that an `Any` names, such as `type.googleapis.com/shop.Order`.
    pub(super) fn type_of_url(&self, url: &str) -> Option<TypeId> {
        self.find(url.rsplit('/').next()?)
    }

    /// Every message of every file, map entries included.
    pub fn messages(&self) -> impl Iterator<Item = (TypeId, &Message)> {
        let ids = self.files.0.iter().flat_map(|file| file.unit.declared.all_messages.clone());
        ids.map(TypeId).map(|id| (id, &self[id]))
    }

    /// What each file declares, and how the file comes to be in the schema.
    pub fn declarations(&self) -> impl Iterator<Item = (Origin, &Declared)> {
        let (mut declarations, mut exported) = (Vec::new(), HashSet::new());
        // Each file stands after those that it imports.
        for file in self.files.0.iter().rev() {
            let origin = match file {
                _ if file.is_own => Origin::Own,
                _ if file.is_bundled => Origin::Bundled,
                _ if exported.contains(&file.unit.first) => Origin::Exported,
                _ => Origin::Imported,
            };
            if origin != Origin::Imported {
                exported.extend(file.unit.exports().map(|unit| unit.first));
            }
            declarations.push((origin, &file.unit.declared));
        }
        declarations.into_iter().rev()
    }

    /// Empty if the file has none.
    pub fn package(&self) -> &str {
        self.files.root().file.proto.package()
    }

    pub fn package_location(&self) -> Location {
        self.files.root().file.package_location()
    }

    pub fn syntax(&self) -> Syntax {
        self.files.root().file.syntax
    }

    /// The file as protoc would describe it, options included; `dependencies()` gives its imports.
    ///
    /// Options that no import declares are left out. An editions file stands as proto2 with its
    /// features as options: good for comparing, but not for another program to read with.
    pub fn descriptor(&self) -> Result<FileDescriptor, Diagnostic> {
        compile::describe(&self.files)
    }

    /// A kind as a schema spells it.
    pub fn kind_name(&self, kind: Kind) -> &str {
        match kind {
            Kind::Scalar(scalar) => scalar.name(),
            Kind::Enum(id) => &self[id].full_name,
            Kind::Message(id) => &self[id].full_name,
        }
    }

    /// The root file; in a descriptor set, each file that no other imports.
    fn own(&self) -> impl Iterator<Item = &Declared> {
        self.files.0.iter().filter(|file| file.is_own).map(|file| &file.unit.declared)
    }

    /// The file whose messages a prefix counts: the root, unless that only re-exports another.
    pub(super) fn indexed_file(&self) -> &Declared {
        let mut unit = self.files.root();
        loop {
            let (declared, mut exports) = (&unit.declared, unit.exports());
            let is_empty = declared.messages.is_empty() && declared.enums.is_empty();
            match exports.next() {
                Some(only) if is_empty && exports.next().is_none() => unit = only,
                _ => return declared,
            }
        }
    }
}

impl Index<TypeId> for Schema {
    type Output = Message;

    #[inline]
    fn index(&self, id: TypeId) -> &Message {
        self.blocks.message(id)
    }
}

impl Index<EnumId> for Schema {
    type Output = Enum;

    #[inline]
    fn index(&self, id: EnumId) -> &Enum {
        self.blocks.enumeration(id)
    }
}

impl Compiled for Schema {
    fn warnings(&self) -> &[Diagnostic] {
        self.warnings()
    }

    fn named_types(&self) -> Vec<(TypeId, &str)> {
        self.types().iter().map(|&id| (id, self.type_name(id))).collect()
    }

    fn root(&self) -> Option<TypeId> {
        self.default_type()
    }

    fn declares(&self, id: TypeId) -> bool {
        self.own().any(|declared| declared.all_messages.contains(&id.0))
    }
}
