//! Finding fields and symbols by name, and what a schema says of a record's fields.

use serde_json::Value;

use super::read::Reader;
use super::schema::{Field, Kind, Logical, Schema};
use super::write;
use crate::format::column::Column;
use crate::format::{Style, TypeId};
use crate::wire::{Cursor, JsonSink};

impl Schema {
    /// The types that declare each of `names` in turn, as far as any does.
    pub fn owners(&self, root: TypeId, names: &[&str]) -> Vec<&str> {
        let (mut owners, mut candidates) = (Vec::new(), self.named_within(root));
        for name in names {
            let declares = |&id: &TypeId| {
                self.field(id, name).is_some()
                    || self[id].symbols().iter().any(|symbol| symbol.name.as_str() == *name)
            };
            candidates.retain(declares);
            let Some(&owner) = candidates.first() else { break };
            owners.push(self.type_name(owner));
            let fields = candidates.iter().filter_map(|&id| self.field(id, name));
            candidates = fields.flat_map(|field| self.named_within(field.ty)).collect();
            candidates.sort_unstable();
            candidates.dedup();
        }
        owners
    }

    /// The fields of the record that `root` has in its field `member`.
    pub fn columns(&self, root: TypeId, member: &str) -> Option<Vec<Column>> {
        let holder = self.branches(&root).iter().find_map(|&id| self.field(id, member))?;
        let column = |field: &Field| Column {
            name: field.name.to_string(),
            is_optional: self.is_nullable(field.ty),
            is_bulky: self.branches(&field.ty).iter().any(|&id| self.is_bulky(id)),
            default: self.plain_default(field),
        };
        let fields = self.branches(&holder.ty).iter().find_map(|&id| self.fields(id))?;
        Some(fields.iter().map(column).collect())
    }

    fn is_bulky(&self, id: TypeId) -> bool {
        match self[id].logical {
            Some(Logical::Decimal { precision, .. }) => precision.is_none_or(|digits| digits > 38),
            Some(Logical::Bits { length }) => length.is_none_or(|bits| bits > 128),
            _ => matches!(self[id].kind, Kind::Array(_) | Kind::Map(_) | Kind::Record(_)),
        }
    }

    fn plain_default(&self, field: &Field) -> Option<Value> {
        let bytes = write::default_bytes(self, field.ty, &field.default.as_ref()?.json).ok()?;
        let (reader, mut json) = (Reader { schema: self, style: Style::Plain }, Vec::new());
        reader
            .value(&self[field.ty], &mut Cursor::new(&bytes), &mut JsonSink::new(&mut json))
            .ok()?;
        serde_json::from_slice(&json).ok()
    }

    fn fields(&self, id: TypeId) -> Option<&[Field]> {
        if let Kind::Record(fields) = &self[id].kind { Some(fields) } else { None }
    }

    fn field(&self, record: TypeId, name: &str) -> Option<&Field> {
        self.fields(record)?.iter().find(|field| field.name.as_str() == name)
    }

    /// The type itself, or those that its unions, arrays and maps hold.
    fn named_within(&self, id: TypeId) -> Vec<TypeId> {
        match &self[id].kind {
            Kind::Array(inner) | Kind::Map(inner) => self.named_within(*inner),
            Kind::Union(union) => {
                union.branches.iter().flat_map(|&branch| self.named_within(branch)).collect()
            }
            _ => vec![id],
        }
    }
}
