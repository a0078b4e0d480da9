//! Finding fields and enum values by name.

use std::collections::HashSet;

use super::schema::{Schema, Type};
use crate::format::TypeId;

impl Schema {
    /// The types that declare each of `names` in turn, as far as any does.
    pub fn owners(&self, root: TypeId, names: &[&str]) -> Vec<&str> {
        let (mut owners, mut pending) = (Vec::new(), vec![root]);
        // Typedefs can share containers, so each is looked into once for each name.
        let mut seen = HashSet::new();
        while let (Some(id), Some(name)) = (pending.pop(), names.get(owners.len())) {
            match self.get(id) {
                _ if !seen.insert((id, owners.len())) => {}
                &Type::Typedef(inner) | &Type::List(inner) | &Type::Set(inner) => {
                    pending.push(inner);
                }
                &Type::Map(key, value) => pending.extend([key, value]),
                Type::Struct(body) if let Some(field) = body.by_name(name) => {
                    owners.push(self.type_name(id));
                    pending = vec![field.type_id];
                }
                Type::Enum(values) if values.by_name(name).is_some() => {
                    owners.push(self.type_name(id));
                    break;
                }
                _ => {}
            }
        }
        owners
    }
}
