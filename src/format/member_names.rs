//! The names of members that a schema declares. JSON spells those like the keys of a map, so only
//! this tells the two apart.

use std::collections::HashSet;

use serde_json::Value;

use super::plan::Plan;
use super::schema::{Model, Schema};
use super::{connect, json};

#[derive(Default)]
pub struct MemberNames(HashSet<String>);

impl Schema {
    /// At any depth. There are none where the schema cannot describe JSON.
    pub fn member_names(&self) -> MemberNames {
        let mut names = self.model.parts().compiled.member_names();
        if let Model::KeyValue { sides, .. } = &self.model {
            names.extend(sides.iter().flat_map(|side| side.member_names().0));
        }
        MemberNames(names)
    }
}

impl MemberNames {
    /// Those of Connect's envelope, if `plan` takes `body` for one: `schema`, and `payload`.
    pub fn of_envelope(plan: Plan<'_>, body: &[u8]) -> Option<Self> {
        let unwraps = matches!(plan, Plan::Json(None) | Plan::Connect(_));
        unwraps.then(|| connect::own_member_names(body)).flatten().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// How many members of this JSON text have one of the names.
    pub fn count_in(&self, text: &[u8]) -> u64 {
        json::parse_keeping_last(text).map_or(0, |value| self.count_below(&value))
    }

    fn count_below(&self, value: &Value) -> u64 {
        match value {
            Value::Array(items) => items.iter().map(|item| self.count_below(item)).sum(),
            Value::Object(members) => (members.iter())
                .map(|(name, value)| u64::from(self.contains(name)) + self.count_below(value))
                .sum(),
            _ => 0,
        }
    }
}
