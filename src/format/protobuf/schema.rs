//! A compiled schema: one file and all that it imports.

use std::collections::HashSet;
use std::ops::Index;
use std::sync::OnceLock;

use prost_reflect::FileDescriptor;

use super::compile::{self, Declared, Files, Model};
use super::layout::Layouts;
use super::model::{Enum, EnumId, Kind, Message, Syntax};
use crate::format::{Diagnostic, Imports, Location, Origin, Source, TypeId};

/// Index it with a [`TypeId`] for a message, or an [`EnumId`] for an enum.
#[derive(Debug)]
pub struct Schema {
    pub(super) files: Files,
    pub(super) model: Model,
    warnings: Vec<Diagnostic>,
    /// Built when the first value is written.
    pub(super) layouts: OnceLock<Result<Layouts, String>>,
}

impl Schema {
    /// Takes `.proto` source, a descriptor set, or one file's descriptor in base64.
    pub fn compile(source: &Source, imports: &dyn Imports) -> Result<Self, Diagnostic> {
        let files = Files::load(source, imports)?;
        let warnings = files.missing.iter().map(compile::left_out).collect();
        let model = Model::link(&files)?;
        Ok(Self { files, model, warnings, layouts: OnceLock::new() })
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The messages that can be a payload's type: the file's own, then those of its imports.
    pub fn types(&self) -> Vec<TypeId> {
        let files = self.files.all.iter().zip(&self.model.files);
        let imported = files.filter(|(file, _)| !file.is_own && file.is_offered);
        let declared = self.own().chain(imported.map(|(_, declared)| declared));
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

    pub fn type_name(&self, id: TypeId) -> &str {
        &self[id].full_name
    }

    /// The message with this full name, in any file.
    pub fn find(&self, full_name: &str) -> Option<TypeId> {
        self.model.message_ids.get(full_name).copied()
    }

    /// The message that an `Any` names, such as `type.googleapis.com/shop.Order`.
    pub(super) fn type_of_url(&self, url: &str) -> Option<TypeId> {
        self.find(url.rsplit('/').next()?)
    }

    /// Every message of every file, map entries included.
    pub fn messages(&self) -> impl Iterator<Item = (TypeId, &Message)> {
        self.model.messages.iter().enumerate().map(|(id, message)| (TypeId(id), message))
    }

    /// What each file declares, and how the file comes to be in the schema.
    pub fn declarations(&self) -> impl Iterator<Item = (Origin, &Declared)> {
        let files = &self.files.all;
        let mut origins = vec![Origin::Imported; files.len()];
        // Each file stands after those that it imports.
        for (at, file) in files.iter().enumerate().rev() {
            if file.is_own {
                origins[at] = Origin::Own;
            } else if file.is_bundled {
                origins[at] = Origin::Bundled;
            }
            if origins[at] != Origin::Imported {
                file.public_imports.iter().for_each(|&it| origins[it] = Origin::Exported);
            }
        }
        origins.into_iter().zip(&self.model.files)
    }

    /// Empty if the file has none.
    pub fn package(&self) -> &str {
        self.files.root().proto.package()
    }

    pub fn package_location(&self) -> Location {
        self.files.root().package_location()
    }

    pub fn syntax(&self) -> Syntax {
        self.files.root().syntax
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
        let files = self.files.all.iter().zip(&self.model.files);
        files.filter(|(file, _)| file.is_own).map(|(_, declared)| declared)
    }

    /// The file whose messages a prefix counts: the root, unless that only re-exports another.
    pub(super) fn indexed_file(&self) -> &Declared {
        let mut at = self.files.all.len() - 1;
        loop {
            let declared = &self.model.files[at];
            match self.files.all[at].public_imports[..] {
                [only] if declared.messages.is_empty() && declared.enums.is_empty() => at = only,
                _ => return declared,
            }
        }
    }
}

impl Index<TypeId> for Schema {
    type Output = Message;

    #[inline]
    fn index(&self, id: TypeId) -> &Message {
        &self.model.messages[id.0]
    }
}

impl Index<EnumId> for Schema {
    type Output = Enum;

    #[inline]
    fn index(&self, id: EnumId) -> &Enum {
        &self.model.enums[id.0]
    }
}
