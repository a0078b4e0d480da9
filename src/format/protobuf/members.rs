//! Finding fields and enum values by name.

use super::model::{EnumId, Kind};
use super::schema::Schema;
use crate::format::TypeId;

impl Schema {
    /// The types that declare each of `names` in turn, as far as any does.
    pub fn owners(&self, root: TypeId, names: &[&str]) -> Vec<&str> {
        let mut next = Some(Kind::Message(root));
        let owner = |name: &&str| match next.take()? {
            Kind::Message(id) => {
                let named =
                    |id: TypeId| self[id].fields.iter().find(|it| it.name.as_str() == *name);
                // A path names a map's value by its key, and so passes over the entry.
                let id = match self[id].key_and_value().map(|(_, value)| value.kind) {
                    Some(Kind::Message(value)) => value,
                    Some(Kind::Enum(value)) => return self.enum_with(value, name),
                    Some(Kind::Scalar(_)) | None => id,
                };
                next = Some(named(id)?.kind);
                Some(self.type_name(id))
            }
            Kind::Enum(id) => self.enum_with(id, name),
            Kind::Scalar(_) => None,
        };
        names.iter().map_while(owner).collect()
    }

    fn enum_with(&self, id: EnumId, name: &str) -> Option<&str> {
        let has_it = self[id].values.iter().any(|value| value.name.as_str() == name);
        has_it.then_some(&self[id].full_name)
    }
}
