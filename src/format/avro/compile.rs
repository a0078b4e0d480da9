//! The steps from a schema file to a [`Schema`].

use std::collections::HashSet;

use super::names::{NeighbourFiles, Neighbours};
use super::schema::{Kind, Schema};
use super::{build, form, idl, logical, review};
use crate::format::json::{Dialect, Document};
use crate::format::{Diagnostic, Imports, Source, TypeId};

impl Schema {
    /// Takes a schema or a protocol in JSON, or IDL if the source's name ends in `.avdl`.
    pub fn compile(source: &Source, imports: &dyn Imports) -> Result<Self, Diagnostic> {
        if !idl::is_idl(source) {
            return Self::from_document(&Document::parse(source, Dialect::Avro)?, imports);
        }
        let (document, warnings) = idl::convert(source, imports)?;
        let mut schema = Self::from_document(&document, imports)?;
        schema.warnings.extend(warnings);
        Ok(schema)
    }

    pub fn from_document(document: &Document, imports: &dyn Imports) -> Result<Self, Diagnostic> {
        let neighbour_files = NeighbourFiles::new();
        let mut draft = build::draft(document, Neighbours::new(imports, &neighbour_files))?;
        draft.schema.settle();
        Ok(review::review(draft))
    }

    /// Works out what depends on other nodes, now that all are there.
    fn settle(&mut self) {
        for id in 0..self.nodes.len() {
            let node = &self.nodes[id];
            let declared = logical::from_avro(node).ok().flatten();
            self.nodes[id].logical = declared.or_else(|| logical::from_connect(self, node));
        }
        for id in 0..self.nodes.len() {
            let tagging = form::tagging(self, self.branches(&TypeId(id)));
            if let Kind::Union(union) = &mut self.nodes[id].kind {
                union.tagging = tagging;
            }
        }
        form::measure(&mut self.nodes);
        if self.declared_root.is_none() {
            self.guessed_root = self.sole_unused_record();
        }
    }

    fn sole_unused_record(&self) -> Option<TypeId> {
        let mut used = HashSet::new();
        for &owner in &self.named {
            let Kind::Record(fields) = &self[owner].kind else { continue };
            let mut parts: Vec<_> = fields.iter().map(|field| field.ty).collect();
            while let Some(part) = parts.pop() {
                match &self[part].kind {
                    Kind::Array(inner) | Kind::Map(inner) => parts.push(*inner),
                    Kind::Union(union) => parts.extend(&union.branches),
                    _ => used.extend((part != owner).then_some(part)),
                }
            }
        }
        let is_record = |id: &TypeId| matches!(self[*id].kind, Kind::Record(_));
        let mut unused =
            self.named.iter().copied().filter(is_record).filter(|id| !used.contains(id));
        unused.next().filter(|_| unused.next().is_none())
    }
}
